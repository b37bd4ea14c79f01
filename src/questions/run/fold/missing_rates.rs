//! The sweep points whose rates are empty because tournaments stopped before their last round.

use crate::results::measures::CutShort;
use crate::scenario::setup::Setup;
use crate::text::{counted, grouped};

#[derive(Clone, Copy, Default)]
pub(crate) struct MissingRates {
    points: u64,
    cut_short: CutShort,
}

impl MissingRates {
    /// Takes what was `cut_short` at the point of this `setup`.
    pub(super) fn at(setup: &Setup, cut_short: CutShort) -> MissingRates {
        // A process has no rates to lose.
        match setup.process.is_none() && cut_short != [0; 2] {
            true => MissingRates { points: 1, cut_short },
            false => MissingRates::default(),
        }
    }

    pub(super) fn merge(&mut self, other: MissingRates) {
        self.points += other.points;
        self.cut_short.iter_mut().zip(other.cut_short).for_each(|(own, other)| *own += other);
    }

    /// A sentence for a run of so many `points`, with the keys that give the rates.
    pub fn note(&self, points: u32) -> Option<String> {
        let (cause, keys) = match self.cut_short {
            [0, 0] => return None,
            [_, 0] => ("a fixation", "stop.fixation = false"),
            [0, _] => ("stop.stable", "stop.stable = false"),
            _ => ("a fixation or stop.stable", "stop.fixation = false and stop.stable = false"),
        };
        let extent = match points {
            1 => String::new(),
            _ => format!(" at {} of {}", grouped(self.points), counted(points, "point")),
        };
        Some(format!(
            "The window's lie and trust rates are left empty{extent}, because {cause} ended {} early. To measure \
             them, set {keys}.",
            counted(self.cut_short.iter().sum::<u64>(), "tournament")
        ))
    }
}
