//! Playing the worlds of the life cycle, with whatever agents a sweep point has.

use super::order::TournamentOrder;
use super::rounds::Played;
use super::worker::Worker;
use super::worlds::{Blueprint, Cast, WorldDriver, Worlds};
use crate::bots::declaration::{Outline, OutsideStrategy};
use crate::bots::{HostedClasses, Wire, WithInstances};
use crate::error::{Error, Result, option};
use crate::model::engine::{Halt, Script};
use crate::model::random::Seed;
use crate::model::strategy::mixed::{Decider, Tracer};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents};
use crate::results::record::FaultRecord;
use crate::scenario::play::Play;
use crate::scenario::setup::Setup;

/// Ways to follow a tournament. None of them changes it.
#[derive(Default)]
pub(crate) struct Observers<'a> {
    pub tracer: Option<&'a mut Tracer<'a>>,
    pub wire: Option<Wire<'a>>,
}

pub(crate) struct LifeCycle {
    pub setup: Setup,
    seed: Seed,
    worlds: Worlds,
}

impl LifeCycle {
    /// The replicates get their seeds from `seed`.
    pub fn new(setup: Setup, seed: Seed) -> LifeCycle {
        let worlds = Worlds::new(&Blueprint::new(&setup, setup.script().into()));
        LifeCycle { setup, seed, worlds }
    }

    pub fn script(&self) -> &Script {
        &self.worlds.script
    }

    /// Founds a replicate's world and hands it to `driver`.
    pub fn play<D: WorldDriver>(
        &self,
        replicate: u32,
        worker: &mut Worker,
        observers: Observers,
        driver: &mut D,
    ) -> Result<Played<D::Output>> {
        let seed = self.seed.number(replicate.into());
        let all =
            |fits: fn(&Play) -> bool| self.setup.population.iter().all(|member| fits(&member.strategy.play));
        let output = if observers.tracer.is_some() {
            return self.play_mixed(replicate, worker, observers, None, driver);
        } else if all(|play| matches!(play, Play::Machine(_))) {
            self.worlds.play_machines(seed, &worker.cancel, driver)
        } else if self.worlds.response_table.is_none()
            && all(|play| matches!(play, Play::Machine(_) | Play::Learner(_)))
        {
            self.worlds.play_learners(seed, &worker.cancel, driver)
        } else {
            return self.play_mixed(replicate, worker, observers, None, driver);
        };
        Ok(Played {
            output: output.map_err(|Halt| Error::interrupted())?,
            faults: Vec::new(),
            payoffs: Vec::new(),
        })
    }

    /// Like [`LifeCycle::play`], with the `instances` that play the strategies of the sort [`Play::Instance`].
    pub fn play_mixed<D: WorldDriver>(
        &self,
        replicate: u32,
        Worker { hosts, cancel, strict, .. }: &mut Worker,
        Observers { mut tracer, wire }: Observers,
        mut instances: Option<&mut dyn HostedClasses>,
        driver: &mut D,
    ) -> Result<Played<D::Output>> {
        let (seed, Setup { population, rules, stop, .. }) = (self.seed.number(replicate.into()), &self.setup);
        let strategies = population.iter().map(|member| &member.strategy);
        let deciders = strategies.clone().map(|strategy| match &strategy.play {
            Play::Machine(_) => Decider::Machine,
            Play::Mixed(_) => unreachable!("a game of many actions has no fights"),
            Play::Learner(_) => Decider::Learner,
            Play::Rust(strategy) => Decider::Rust(strategy.as_ref()),
            Play::Outside(_) | Play::Instance => Decider::Outside,
        });
        let deciders: Vec<Decider> = deciders.collect();
        let outside: Vec<Option<&OutsideStrategy>> =
            strategies.clone().map(|strategy| strategy.outside()).collect();
        let has_outside = outside.iter().any(Option::is_some);
        let can_be_led = strategies.clone().all(|own| match &own.play {
            Play::Outside(strategy) => strategy.engine().is_some(),
            play => matches!(play, Play::Machine(_) | Play::Learner(_)),
        });
        let order = driver.itinerary().filter(|_| has_outside && can_be_led).map(|itinerary| {
            let blueprint = Blueprint::new(&self.setup, self.worlds.script.clone());
            TournamentOrder { blueprint, seed, itinerary, is_strict: *strict }.encode()
        });

        let mut faults = Vec::new();
        let mut attempt = |outside_agents: Option<&mut dyn OutsideAgents>| {
            faults.clear();
            let on_fault = &mut |round, kind, fault: Fault| {
                faults.push(FaultRecord { round, kind, fault });
                if *strict { Err(Halt) } else { Ok(()) }
            };
            let (is_instance, mut both): (Vec<bool>, _);
            let outside_agents: Option<&mut dyn OutsideAgents> = match instances.as_deref_mut() {
                None => outside_agents.map(|agents| agents as _),
                Some(instances) => {
                    is_instance = strategies.clone().map(|own| matches!(own.play, Play::Instance)).collect();
                    both = WithInstances::new(
                        instances,
                        &is_instance,
                        rules,
                        outside_agents.map(|agents| agents as _),
                    );
                    Some(&mut both)
                }
            };
            let tracer = tracer.as_deref_mut().map(|tracer| tracer as _);
            self.worlds.play_mixed(
                seed,
                Cast { deciders: &deciders, outside_agents, tracer, on_fault },
                cancel,
                driver,
            )
        };
        let output = if has_outside {
            let counts = population.iter().map(|member| member.count).collect();
            hosts.prepare_for(Outline { rounds: stop.rounds, counts }, order);
            hosts.play(&outside, rules, seed.label("guests"), wire, &mut |agents| attempt(Some(agents)))
        } else {
            attempt(None).map_err(|Halt| Error::interrupted())
        };
        match faults.first().filter(|_| *strict) {
            None => Ok(Played { output: output?, faults, payoffs: Vec::new() }),
            Some(FaultRecord { round, kind, fault }) => Err(Error::failed(format!(
                "an agent of {} faulted in round {round} of replicate {replicate} ({}): {}\nFix the agent, \
                 or pass {} to let each fault kill its agent and continue.",
                population[*kind].strategy.name,
                fault.kind,
                fault.detail,
                option("strict=false")
            ))
            .at_key("strict")),
        }
    }
}
