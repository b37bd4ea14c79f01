//! One duel, fight by fight, in which Python objects of the caller's own may play. It serves the Python package.

use std::sync::Arc;

use super::fight::Trace;
use super::table::table_of_fights;
use crate::bots::HostedClasses;
use crate::error::{Cancel, Error, Result};
use crate::model::engine::{Halt, Rules};
use crate::model::strategy::mixed::FightTrace;
use crate::results::table::Table;
use crate::runner::study::Study;
use crate::runner::tournament::duel::{PlayedDuel, legs};
use crate::runner::tournament::life_cycle::{LifeCycle, Observers};
use crate::runner::tournament::worker::Worker;
use crate::scenario::Scenario;
use crate::scenario::definition::Definition;
use crate::scenario::play::Play;

/// One side of a [`SingleDuel`].
pub enum Duellist {
    /// A strategy that the scenario or the catalogue has.
    Named(String),
    /// A Python object, with the name that tables give its strategy.
    Instance(String),
}

/// A duel between two newborn agents.
pub struct SingleDuel {
    /// The two sides. The first attacks first, and each is the kind of its place here.
    pub sides: [Duellist; 2],
    /// The sweep point whose rules apply, if the scenario has several.
    pub point: Option<u32>,
    /// The fights, or None for as many as the matrix would have.
    pub fights: Option<u32>,
}

impl SingleDuel {
    /// Plays the duel on this thread, and returns the columns of a replay. It ends as interrupted if a call to the
    /// `instances` fails.
    pub fn play(
        &self,
        scenario: &Scenario,
        mut instances: Option<&mut dyn HostedClasses>,
        cancel: &Cancel,
    ) -> Result<Table, Error> {
        let study = Study::new(scenario, self.point)?;
        if !study.setup.move_names().allows_machines() {
            return Err(Error::input(
                "a game of more than three actions has no fights, so it has no duel to show",
            ));
        }
        let mut duel =
            PlayedDuel { fights: study.fights(self.fights, Rules::MOST)?, points: study.setup.rules.points };
        let strategy = |side: &Duellist| match side {
            Duellist::Named(name) => study.strategy_named(name),
            Duellist::Instance(name) => Ok(Definition::provided(name, "", Play::Instance)),
        };
        let pair: [Arc<Definition>; 2] = [strategy(&self.sides[0])?, strategy(&self.sides[1])?];
        // The seed is that of the same duel in the matrix's first replicate.
        let is_second_leg = u64::from(pair[0].folded > pair[1].folded);
        let is_one_strategy = pair[0].folded == pair[1].folded
            && self.sides.iter().all(|side| matches!(side, Duellist::Named(_)));
        let [setup, _] = legs(&study.setup.with_pair(pair)?, [0, usize::from(!is_one_strategy)]);
        let seed = setup.seed(scenario.shape.seed ^ is_second_leg.reverse_bits());
        let leg = LifeCycle::new(setup, seed);
        table_of_fights(&leg.setup, &mut |take| {
            let (mut trace, mut is_stopped) = (Trace::new(&leg.setup), false);
            let mut tracer = |fight: &FightTrace| {
                is_stopped = take(&trace.follow(fight)).is_break();
                if is_stopped { Err(Halt) } else { Ok(()) }
            };
            // With a wire, no call to another process waits. So no duel starts again, which an instance would notice.
            let observers = Observers { tracer: Some(&mut tracer), wire: Some(&mut |_, _, _| {}) };
            let played =
                leg.play_mixed(0, &mut Worker::new(cancel, true), observers, instances.take(), &mut duel);
            if is_stopped { Ok(()) } else { played.map(drop) }
        })
    }
}
