//! Plays a tournament that has outside agents, as often as it takes to get it right.

use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use super::attempt::BotAttempt;
use super::declaration::{Outline, OutsideStrategy};
use super::fault::tidy;
use super::programs::Programs;
use super::protocol::Wire;
use super::provenance::Provenance;
use super::python::{Abort, Classes, EarlierAttempts, Host, HostSetup, Tracker};
use super::system::doubt;
pub(crate) use super::system::limits::affordable_threads;
use super::system::limits::system_error;
use super::system::reaper::Reaper;
use super::system::sandbox::Sandbox;
use crate::error::{Cancel, Error, Result};
use crate::model::engine::{Halt, Rules};
use crate::model::random::Seed;
use crate::model::strategy::outside_agents::OutsideAgents;

/// The processes that one thread keeps between tournaments. Dropping it ends them all.
pub(crate) struct Hosts {
    pub(super) cancel: Cancel,
    idle: Vec<Host>,
    reaper: Option<Rc<Reaper>>,
    /// None if entries run unconfined.
    sandbox: Option<Sandbox>,
    tracker: Tracker,
    outline: Outline,
    /// The order with which a host can lead the next tournament.
    order: Option<String>,
    exaggerates: bool,
    output: String,
}

impl Hosts {
    /// Starts no process until a tournament needs it. Entries are confined by default.
    pub fn new(cancel: Cancel) -> Hosts {
        let (idle, reaper, tracker, output) = Default::default();
        let (sandbox, outline) = (Some(Sandbox::hiding(None)), Outline::SCRIPTED);
        Hosts { cancel, idle, reaper, sandbox, tracker, outline, order: None, exaggerates: false, output }
    }

    /// Fails on a system that cannot confine entries.
    pub fn check_sandbox() -> Result<()> {
        Sandbox::check()
    }

    /// Says, before any tournament, whether entries are confined, and which folder holds the `results`.
    pub fn set_sandbox(&mut self, is_on: bool, results: Option<&Path>) {
        self.sandbox = is_on.then(|| Sandbox::hiding(results));
    }

    /// Sets the outline of the tournaments that follow, and the `order` with which a host can lead the next one.
    pub fn prepare_for(&mut self, outline: Outline, order: Option<String>) {
        (self.outline, self.order) = (outline, order);
    }

    /// While set, a Python generator that a bot left unseeded often gives its extremes.
    pub(super) fn exaggerate_unseeded(&mut self, exaggerates: bool) {
        self.exaggerates = exaggerates;
    }

    /// The end of what an entry printed in the last game, if no other outside strategy played in it.
    pub(super) fn take_output(&mut self) -> String {
        std::mem::take(&mut self.output)
    }

    /// What was found wrong with the classes in scripted fights, since the last call.
    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.tracker.warnings).into_iter().collect()
    }

    /// If an agent has failed since the last call, the time by which a signal that caused it would have come here too.
    pub fn take_doubt(&mut self) -> Option<Instant> {
        doubt::take()
    }

    /// The files and versions that were loaded since the last call, less those already reported.
    pub fn take_provenance(&mut self) -> Provenance {
        self.tracker.take()
    }

    /// Runs `tournament` with the outside agents of `strategies`, which is indexed by `Seat::kind`.
    ///
    /// `tournament` may be called again, and must then start afresh; the lines on `wire` start over
    /// with it. A [`Halt`] of its own is taken for cancellation.
    pub fn play<T>(
        &mut self,
        strategies: &[Option<&OutsideStrategy>],
        rules: &Rules,
        seed: Seed,
        mut wire: Option<Wire<'_>>,
        tournament: &mut dyn FnMut(&mut dyn OutsideAgents) -> Result<T, Halt>,
    ) -> Result<T> {
        let reaper = match &mut self.reaper {
            Some(reaper) => reaper,
            none => none.insert(Rc::new(Reaper::start().map_err(system_error)?)),
        };
        // Batching can cost a second attempt, and programs are slow and often do not repeat.
        let is_shared_class = |strategy: &&OutsideStrategy| strategy.is_python() && strategy.home.is_none();
        let may_batch = wire.is_none() && strategies.iter().flatten().all(is_shared_class);
        let (mut earlier, mut may_start_over) = (EarlierAttempts::default(), true);
        let mut order = self.order.take().filter(|_| may_batch);
        loop {
            // Only a first attempt is led. After a crash, only rockbluff knows which call must be left out.
            let order = order.take();
            let confinements = strategies.iter().map(|strategy| match (&mut self.sandbox, strategy) {
                (Some(sandbox), Some(strategy)) => sandbox.prepare(strategy),
                _ => Ok(None),
            });
            let confinements = confinements.collect::<Result<Vec<_>>>()?;
            let mut classes = Classes::new(strategies, &self.cancel, &mut earlier, may_batch);
            let (outline, exaggerates, tracker) = (&self.outline, self.exaggerates, &self.tracker);
            let setup = HostSetup {
                rules,
                outline,
                seed: seed.label("python"),
                exaggerates,
                tracker,
                order: order.as_deref(),
            };
            classes.begin(&mut self.idle, reaper, &confinements, setup)?;
            let programs = Programs::new(reaper, &confinements, &self.cancel, seed.label("programs"));
            let mut attempt = BotAttempt {
                strategies,
                programs,
                classes,
                wire: &mut wire,
                units_in_a_point: rules.units_in_a_point(),
                stop: None,
            };
            let played = match order {
                Some(_) => attempt.classes.follow(tournament, &mut attempt.stop),
                None => tournament(&mut attempt),
            };
            let BotAttempt { mut programs, mut classes, stop, .. } = attempt;
            // A tournament that halts itself at a fault leaves the hosts sound, and their logs are wanted.
            let (played, are_hosts_sound) = match (played, stop) {
                (Ok(result), _) => match classes.confirm() {
                    Ok(()) => (Ok(result), true),
                    Err(stop) => (Err(stop), false),
                },
                (Err(Halt), Some(stop)) => (Err(stop), false),
                (Err(Halt), None) => (Err(Error::interrupted().into()), !self.cancel.is_set()),
            };
            if let [Some(OutsideStrategy { home: Some(_), folder, .. }), None] = strategies {
                let output = classes.output() + &programs.output;
                self.output = tidy(output, folder, confinements[0].as_deref()).trim_end().into();
            }
            let is_certain = classes.end(are_hosts_sound.then_some(&mut self.idle), &mut self.tracker)?;
            match played {
                Err(Abort::Error(error)) => return Err(error),
                // A file changed during the attempt, so nobody knows which version played.
                _ if !is_certain && std::mem::take(&mut may_start_over) => {
                    earlier = EarlierAttempts::default()
                }
                Ok(result) => return programs.await_exits(0).map(|()| result),
                Err(Abort::Again) => {}
            }
        }
    }
}
