//! What the events of one tournament did to each strategy.

use super::rounds::RoundState;
use crate::model::engine::{Intervention, Script};
use crate::results::record::{Standing, Transfers};
use crate::scenario::setup::Setup;

/// An extinction by an event: the strategy lost its last agents before the event's round was played.
#[derive(Clone, Copy)]
struct Ousting {
    round: u32,
    last_round_alive: u32,
}

pub(super) struct EventLog<'a> {
    setup: &'a Setup,
    /// The events that are still to come.
    events: &'a [Intervention],
    transfers: Transfers,
    /// Each strategy's latest ousting. It is empty before the first event.
    oustings: Vec<Option<Ousting>>,
}

/// The last round in which a strategy was alive, if it has had no agents since its last death or removal.
fn last_round_alive(standing: &Standing, ousting: Option<Ousting>) -> u32 {
    let is_latest = |ousting: &Ousting| ousting.round == standing.extinct_round;
    ousting.filter(is_latest).map_or(standing.extinct_round, |ousting| ousting.last_round_alive)
}

impl<'a> EventLog<'a> {
    pub fn new(setup: &'a Setup, script: &'a Script) -> EventLog<'a> {
        EventLog { setup, events: &script.events, transfers: Transfers::new(), oustings: Vec::new() }
    }

    #[inline]
    pub fn is_due(&self, round: u32) -> bool {
        self.events.first().is_some_and(|event| event.round == round)
    }

    /// Notes a `round` that began with events. The `standings` must still be those of the round before.
    #[cold]
    pub fn note(&mut self, round: u32, state: &impl RoundState, standings: &mut [Standing]) {
        self.events = &self.events[self.events.partition_point(|event| event.round == round)..];
        self.oustings.resize(standings.len(), None);
        for (kind, (standing, [births, deaths])) in standings.iter_mut().zip(state.turnover()).enumerate() {
            let [added, removed] = self.transfers.last().map_or([0; 2], |(_, totals)| totals[kind]);
            if deaths == standing.deaths && state.transfers()[kind][1] == removed {
                continue;
            }
            if state.counts_after_events()[kind] == 0 && births == standing.births {
                let arrived = u64::from(self.setup.population[kind].count) + standing.births + added;
                // One event can add agents that another of the same round takes away. Those never play.
                let last_round_alive = match arrived > standing.deaths + removed {
                    true => round - 1,
                    false => last_round_alive(standing, self.oustings[kind]),
                };
                self.oustings[kind] = Some(Ousting { round, last_round_alive });
            }
            standing.extinct_round = round;
        }
        self.transfers.push((round, state.transfers().into()));
    }

    /// Completes the `standings` after the last round.
    #[inline]
    pub fn finish(self, standings: &mut [Standing]) -> Transfers {
        for (kind, standing) in standings.iter_mut().enumerate() {
            standing.last_round_alive =
                last_round_alive(standing, self.oustings.get(kind).copied().flatten());
        }
        self.transfers
    }
}
