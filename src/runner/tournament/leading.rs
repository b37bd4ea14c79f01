//! Carrying out an order to lead a tournament, in a Python host.

use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Arc;

use super::order::TournamentOrder;
use super::rounds::{RoundState, Tournament};
use super::worlds::{Blueprint, Cast, Itinerary, Lineage, WorldDriver, Worlds};
use crate::bots::{self, HostedClasses};
use crate::error::Cancel;
use crate::model::engine::{Habitat, Halt, Stop, World};
use crate::model::process::FoughtProcess;
use crate::model::strategy::machines::HasMachines;
use crate::model::strategy::mixed::Decider;
use crate::model::strategy::outside_agents::OutsideAgents;

/// Plays an itinerary and records nothing. The function hears of each round, with the strategies' counts.
struct Traveller<'a>(Itinerary, &'a dyn Fn(u32, &mut dyn Iterator<Item = u32>));

impl Traveller<'_> {
    fn play(&self, tournament: &mut impl Tournament, stop: Stop) -> Result<(), Halt> {
        tournament.play(stop, |round, state, _| self.1(round, &mut state.counts())).map(drop)
    }
}

impl WorldDriver for Traveller<'_> {
    type Output = ();

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<(), Halt> {
        match self.0 {
            Itinerary::Duel { fights } => world.duel(fights),
            Itinerary::LifeCycle(stop) => self.play(world, stop),
            Itinerary::Process { stop, update, fight_rounds } => {
                self.play(&mut FoughtProcess::new(world, update, fight_rounds, 0), stop)
            }
        }
    }

    fn itinerary(&self) -> Option<Itinerary> {
        Some(self.0)
    }
}

/// Plays the tournament of an `order` in a Python host. The `descriptors` are those of its mailbox, input and output.
pub fn lead_tournament(
    order: &str,
    descriptors: [BorrowedFd; 3],
    classes: &mut impl HostedClasses,
) -> io::Result<()> {
    let order = TournamentOrder::decode(order)?;
    bots::lead(descriptors, classes, &order.blueprint.rules, |agents, after_round| {
        order.play(agents, after_round)
    })
}

impl TournamentOrder<'_> {
    /// `has_living_agents` must hear of each round.
    fn play(&self, agents: &mut dyn OutsideAgents, has_living_agents: &dyn Fn(u32) -> bool) {
        let Blueprint { rules, script, lineages, .. } = &self.blueprint;
        let decider = |own: &Lineage| match (&own.machine, own.learning) {
            (Some(_), _) => Decider::Machine,
            (_, Some(_)) => Decider::Learner,
            _ => Decider::Outside,
        };
        let (deciders, cancel) =
            (&lineages.iter().map(decider).collect::<Vec<_>>(), Arc::new(Cancel::default()));
        let last_rules =
            script.events.iter().rev().find_map(|event| event.regime).map_or(*rules, |own| own.rules);
        // Once the classes have died out for good, the rest of the tournament needs no host.
        let after_round = |round: u32, counts: &mut dyn Iterator<Item = u32>| {
            let has_classes = has_living_agents(round)
                || counts.zip(deciders).any(|(count, own)| count > 0 && matches!(own, Decider::Outside));
            if !has_classes && last_rules.mutation == 0.0 && round >= script.last_round() {
                cancel.cancel();
            }
        };
        let on_fault = &mut |_, _, _| if self.is_strict { Err(Halt) } else { Ok(()) };
        let cast = Cast { deciders, outside_agents: Some(agents), tracer: None, on_fault };
        // The follower halts wherever this does, and knows why.
        let traveller = &mut Traveller(self.itinerary, &after_round);
        let _ = Worlds::new(&self.blueprint).play_mixed(self.seed, cast, &cancel, traveller);
    }
}
