//! What is settled about a tournament before it starts: its events, and the cells of some founders.

use super::rules::Rules;

/// So many agents, or a part of some whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Quota {
    Agents(u32),
    /// A part in billionths of a percent, so that a half is rounded up exactly.
    Part(u64),
}

impl Quota {
    pub const PERCENT: f64 = 1e9;

    /// The number of agents, if a part is of this `whole`.
    pub fn of(self, whole: u32) -> u32 {
        const WHOLE: u64 = 100 * Quota::PERCENT as u64;
        match self {
            Quota::Agents(agents) => agents,
            Quota::Part(part) => ((part * u64::from(whole) + WHOLE / 2) / WHOLE) as u32,
        }
    }
}

/// What one event does, just before its round is played. Strategies go by their kind.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Intervention {
    pub round: u32,
    /// The settings from then on, if the event changes any.
    pub regime: Option<Regime>,
    pub removals: Vec<(usize, Quota)>,
    pub additions: Vec<(usize, u32)>,
}

/// The settings that an event can change.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Regime {
    /// These count in the units of the tournament's first rules.
    pub rules: Rules,
    pub migration: f64,
    pub selection: f64,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Script {
    /// The events, in the order in which they happen.
    pub events: Vec<Intervention>,
    /// The founders whose cells are chosen, each as its cell and its kind, in the order of the cells.
    pub places: Vec<(u32, u8)>,
    /// By kind, the `Pairing::both_moves` of every fight between two of its agents, if that is known.
    pub own_moves: Vec<Option<u8>>,
}

impl Intervention {
    /// The kind of each added agent.
    pub fn newcomers(&self) -> Vec<u8> {
        self.additions
            .iter()
            .flat_map(|&(kind, count)| std::iter::repeat_n(kind as u8, count as usize))
            .collect()
    }
}

impl Script {
    /// The round of the last event, or 0 without any.
    pub fn last_round(&self) -> u32 {
        self.events.last().map_or(0, |event| event.round)
    }

    /// The founders of each kind that have no chosen cell.
    pub fn unplaced(&self, founders: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut counts: Vec<u32> = founders.collect();
        self.places.iter().for_each(|&(_, kind)| counts[usize::from(kind)] -= 1);
        counts
    }

    /// Inserts the chosen founders among the `others`, which are in the order of the remaining cells.
    pub fn insert_placed<T: Copy>(&self, others: &mut Vec<T>, founder: impl Fn(u8) -> T) {
        if self.places.is_empty() {
            return;
        }
        let cells = others.len() + self.places.len();
        let (mut placed, mut rest) = (self.places.iter().peekable(), std::mem::take(others).into_iter());
        let occupant = |cell| {
            placed.next_if(|(own, _)| *own == cell).map(|&(_, kind)| founder(kind)).or_else(|| rest.next())
        };
        others.extend((0..cells as u32).filter_map(occupant));
    }
}
