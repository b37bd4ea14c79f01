//! A tournament as its followers see it, whether it is of the life cycle or of a standard process.

use serde::{Deserialize, Serialize};

use crate::model::engine::{Census, End, Habitat, Halt, Stop, World};
use crate::model::process::{Course, FoughtProcess, Population};
use crate::model::strategy::genes::Trait;
use crate::model::strategy::machines::HasMachines;
use crate::model::trust::audience::OpinionScope;
use crate::results::record::{FaultRecord, Payoff, Standing};

/// Does something with a newly founded tournament. With outside agents it may be asked to start again.
pub(crate) trait Driver {
    type Output;

    /// The rule by which `drive` must end the tournament.
    fn stop(&self) -> Stop;

    fn drive(&mut self, tournament: &mut impl Tournament) -> Result<Self::Output, Halt>;
}

/// What came of one replicate.
#[derive(Serialize, Deserialize)]
pub(crate) struct Played<T> {
    pub output: T,
    /// The faults of the replicate's outside agents.
    pub faults: Vec<FaultRecord>,
    /// In replicate 0 of a process, the pilot payoffs by phase, strategy and foe. `faults` then has the pilot's too.
    pub payoffs: Vec<Payoff>,
}

pub(crate) trait Tournament {
    type State: RoundState;

    /// Plays to the end. `watch` sees round 0 and later ones, and is told of the last. It returns the next round that it must
    /// see. Rounds before that one are passed over only if nothing but the number of fights changes in them.
    fn follow(
        &mut self,
        stop: Stop,
        watch: impl FnMut(u32, &Self::State, Option<End>) -> u32,
    ) -> Result<End, Halt>;

    /// The same, for a `watch` that sees every round.
    fn play(
        &mut self,
        stop: Stop,
        mut watch: impl FnMut(u32, &Self::State, Option<End>),
    ) -> Result<End, Halt> {
        self.follow(stop, |round, state, end| {
            watch(round, state, end);
            round + 1
        })
    }
}

/// How a tournament stands after a round.
pub(crate) trait RoundState {
    /// The number of agents of each strategy.
    fn counts(&self) -> impl Iterator<Item = u32> + Clone;

    /// Each strategy's births and deaths since round 0.
    fn turnover(&self) -> impl Iterator<Item = [u64; 2]>;

    /// Each strategy's added and removed agents since round 0. It is empty before the first event.
    fn transfers(&self) -> &[[u64; 2]] {
        self.census().map_or(&[], |census| &census.transfers)
    }

    /// The number of agents of each strategy just after the latest events, before their round was played.
    fn counts_after_events(&self) -> &[u32] {
        self.census().map_or(&[], |census| &census.after_events)
    }

    /// Under a process, the sum over the window's rounds of the agents' mean payoff. It is complete after the last round.
    fn payoff_sum(&self) -> Option<f64> {
        None
    }

    /// The part of all opinions about the living that are good, where there are any.
    fn good_part(&self) -> Option<f64> {
        None
    }

    /// For each cell 0, or its occupant's strategy plus one.
    fn cells(&self) -> Vec<u8>;

    /// Adds the counts as taken from the agents themselves, against which the books can be checked.
    fn recount(&self, standings: &mut [Standing]) {
        standings.iter_mut().zip(self.counts()).for_each(|(standing, count)| standing.count += count);
    }

    /// The counters of fights, where there are fights.
    fn census(&self) -> Option<&Census> {
        None
    }

    fn traits(&self) -> Vec<Trait> {
        Vec::new()
    }

    /// Appends the parts of the opinions that are good, as `Audience::read` does.
    fn read_opinions(&self, _scope: OpinionScope, _parts: &mut Vec<Option<f64>>) {}
}

impl<C: HasMachines, H: Habitat> Tournament for World<C, H> {
    type State = Self;

    fn follow(
        &mut self,
        stop: Stop,
        mut watch: impl FnMut(u32, &Self, Option<End>) -> u32,
    ) -> Result<End, Halt> {
        World::play(self, stop, |world, end| watch(world.round, world, end))
    }
}

impl<C: HasMachines, H: Habitat> RoundState for World<C, H> {
    fn counts(&self) -> impl Iterator<Item = u32> + Clone {
        self.census.counts()
    }

    fn turnover(&self) -> impl Iterator<Item = [u64; 2]> {
        self.census.turnover()
    }

    fn cells(&self) -> Vec<u8> {
        self.occupants()
    }

    fn recount(&self, standings: &mut [Standing]) {
        for agent in &self.agents {
            standings[C::kind(&agent.state)].count += u32::from(agent.is_alive());
        }
    }

    fn census(&self) -> Option<&Census> {
        Some(&self.census)
    }

    fn good_part(&self) -> Option<f64> {
        self.deciders.audience()?.good_part()
    }

    fn traits(&self) -> Vec<Trait> {
        self.deciders.machines().traits(&self.agents)
    }

    fn read_opinions(&self, scope: OpinionScope, parts: &mut Vec<Option<f64>>) {
        self.deciders.audience().inspect(|audience| audience.read(scope, parts));
    }
}

impl Tournament for FoughtProcess<'_> {
    type State = Self;

    fn follow(
        &mut self,
        stop: Stop,
        mut watch: impl FnMut(u32, &Self, Option<End>) -> u32,
    ) -> Result<End, Halt> {
        FoughtProcess::play(self, stop, &mut |round, state, end| _ = watch(round, state, end))
    }
}

impl RoundState for FoughtProcess<'_> {
    fn counts(&self) -> impl Iterator<Item = u32> + Clone {
        self.arena.census().counts()
    }

    fn turnover(&self) -> impl Iterator<Item = [u64; 2]> {
        self.arena.census().turnover()
    }

    fn cells(&self) -> Vec<u8> {
        self.arena.cells()
    }

    fn census(&self) -> Option<&Census> {
        Some(self.arena.census())
    }

    fn payoff_sum(&self) -> Option<f64> {
        Some(self.payoff_sum)
    }

    fn good_part(&self) -> Option<f64> {
        self.good_part
    }

    fn read_opinions(&self, scope: OpinionScope, parts: &mut Vec<Option<f64>>) {
        parts.extend(self.opinions(scope));
    }
}

impl Tournament for Course<'_> {
    type State = Population;

    fn follow(
        &mut self,
        stop: Stop,
        mut watch: impl FnMut(u32, &Population, Option<End>) -> u32,
    ) -> Result<End, Halt> {
        Course::play(self, stop, |round, state, end| _ = watch(round, state, end))
    }
}

impl RoundState for Population {
    fn transfers(&self) -> &[[u64; 2]] {
        &self.transfers
    }

    fn counts_after_events(&self) -> &[u32] {
        &self.after_events
    }

    fn payoff_sum(&self) -> Option<f64> {
        Some(self.payoff_sum)
    }

    fn counts(&self) -> impl Iterator<Item = u32> + Clone {
        self.counts.iter().copied()
    }

    fn turnover(&self) -> impl Iterator<Item = [u64; 2]> {
        self.births.iter().zip(&self.deaths).map(|(&births, &deaths)| [births, deaths])
    }

    fn cells(&self) -> Vec<u8> {
        self.cells.iter().map(|strategy| strategy + 1).collect()
    }
}
