//! What a finished search is called, and why it may have fallen short.

use super::crossing::{Bracket, Crossing, CrossingSearch};
use crate::error::option;
use crate::results::lead::at_points;
use crate::text::grouped;

/// The verdict on a search over the places up to `last`, and each crossing that it saw, with its estimate if it has one.
pub(super) fn of(search: &CrossingSearch, last: u32) -> (&'static str, Vec<(Option<f64>, Bracket)>) {
    match search.crossing() {
        Crossing::None(_) => ("none", Vec::new()),
        Crossing::Unclear => ("imprecise", Vec::new()),
        Crossing::Several(brackets) => ("several", brackets.into_iter().map(|own| (None, own)).collect()),
        Crossing::One { estimate, interval } => {
            let verdict = match interval.ends {
                // Nothing shows that the mean stays on its new side, so this may be a dip.
                [low, high] if low == 0 || high == last => "edge",
                _ if Shortfall::of(search).is_some() => "imprecise",
                _ => "found",
            };
            (verdict, vec![(Some(estimate), interval)])
        }
    }
}

/// Why a search ended without the answer that was asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shortfall {
    Budget,
    NoFights,
    /// Every place for a single crossing was ruled out.
    Contradiction,
}

impl Shortfall {
    pub fn of(search: &CrossingSearch) -> Option<Shortfall> {
        match search.crossing() {
            _ if !search.requests.is_empty() => Some(Shortfall::Budget),
            Crossing::Unclear => Some(Shortfall::NoFights),
            Crossing::One { .. } if !search.is_precise() => Some(Shortfall::Contradiction),
            _ => None,
        }
    }

    /// The warning for a shortfall at this many sweep `points` out of `all`.
    pub fn warning(self, points: u32, all: u32, budget: u32) -> String {
        let place = at_points(points, all);
        match self {
            Shortfall::Budget => format!(
                "the search ran out of tournaments{place}; raise {} above {} to continue, though no budget \
                 is enough if the mean stays exactly at the level",
                option("budget"),
                grouped(budget)
            ),
            Shortfall::NoFights => {
                format!("the search is imprecise{place}, because some values gave no fights to measure")
            }
            Shortfall::Contradiction => format!(
                "the search is imprecise{place}, because the results near the crossing contradict each other; \
                 the mean may cross more than once there, so search a narrower range"
            ),
        }
    }
}
