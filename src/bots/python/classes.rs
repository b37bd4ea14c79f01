//! The Python agents of one tournament, at one round trip a fight.
//!
//! Calls that return nothing wait for the next one that does, and an attack brings the defence
//! along. The order of calls never changes, so neither do the results. If a call that waited turns
//! out to fault, the tournament has gone on wrongly and is played again, one round trip a call. A
//! call that hangs or kills the process takes all agents' memories with it, so then too the
//! tournament is played again, with the culprit dying in place of that call.
//!
//! Output can be told apart only between round trips. So a fault that may show another strategy's
//! lines also has the tournament played again, one round trip a call.
//!
//! Entries each have a host of their own, and no call waits. A hang or a crash then kills all of that
//! entry's agents, and nothing is played again.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::earlier::{Abort, EarlierAttempts};
use super::host::{Host, Ran};
use super::mailbox::LARGEST_BATCH;
use super::setup::HostSetup;
use super::tracker::Tracker;
use super::transcript::TranscriptReader;
use crate::bots::call::{Call, Operation};
use crate::bots::declaration::OutsideStrategy;
use crate::bots::one_by_one::OneByOne;
use crate::bots::protocol::{Answer, Request};
use crate::bots::system::reaper::Reaper;
use crate::bots::system::sandbox::Confinement;
use crate::error::{Cancel, Error, Result};
use crate::model::engine::Halt;
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents, Seat};
use crate::model::trust::signals::Signals;
use crate::text::excerpt;

struct Instance {
    host: usize,
    calls: u64,
    /// The agent's fault, which is the answer to any later request.
    fault: Option<Fault>,
}

pub(in crate::bots) struct Classes<'a> {
    strategies: &'a [Option<&'a OutsideStrategy>],
    cancel: &'a Cancel,
    earlier: &'a mut EarlierAttempts,
    crashes_passed: usize,
    /// Whether the strategy whose fault was missed has faulted in this attempt.
    missed_again: bool,
    hosts: Vec<Host>,
    /// Whether calls may wait. Then there is only one host.
    batches: bool,
    waiting: Vec<Call>,
    fetched_defence: Option<Result<Answer, Fault>>,
    by_slot: FxHashMap<u32, Instance>,
}

impl<'a> Classes<'a> {
    pub fn new(
        strategies: &'a [Option<&'a OutsideStrategy>],
        cancel: &'a Cancel,
        earlier: &'a mut EarlierAttempts,
        may_batch: bool,
    ) -> Self {
        Classes {
            strategies,
            cancel,
            batches: may_batch && earlier.missed.is_none() && !earlier.had_mixed_output,
            earlier,
            crashes_passed: 0,
            missed_again: false,
            hosts: Vec::new(),
            waiting: Vec::new(),
            fetched_defence: None,
            by_slot: FxHashMap::default(),
        }
    }

    /// Takes the hosts that the strategies need out of `idle`, or starts them.
    pub fn begin(
        &mut self,
        idle: &mut Vec<Host>,
        reaper: &Rc<Reaper>,
        confinements: &[Option<Rc<Confinement>>],
        setup: HostSetup,
    ) -> Result<()> {
        for (strategy, confinement) in self.strategies.iter().zip(confinements) {
            let Some(strategy) = strategy.filter(|strategy| strategy.is_python()) else { continue };
            if self.hosts.iter().any(|host| host.serves(strategy)) {
                continue;
            }
            let context = |error: Error| error.within(format!("strategy `{}`", excerpt(&strategy.name)));
            let mut host = match idle.iter().position(|host| host.serves(strategy)) {
                Some(index) => idle.swap_remove(index),
                None => Host::start(strategy, confinement.clone(), reaper).map_err(context)?,
            };
            let seed = setup.seed.number(self.hosts.len() as u64);
            host.begin(self.strategies, HostSetup { seed, ..setup }, self.cancel).map_err(context)?;
            self.hosts.push(host);
        }
        self.batches &= self.hosts.len() == 1;
        Ok(())
    }

    /// Plays the `tournament` that the only host leads. If it halts for the host's sake, `stop` says why.
    pub fn follow<T>(
        &mut self,
        tournament: &mut dyn FnMut(&mut dyn OutsideAgents) -> Result<T, Halt>,
        stop: &mut Option<Abort>,
    ) -> Result<T, Halt> {
        let mut agents = OneByOne::new(TranscriptReader::new(
            &mut self.hosts[0],
            self.strategies,
            self.cancel,
            self.earlier,
        ));
        let played = tournament(&mut agents);
        *stop = agents.caller.stop;
        played
    }

    pub fn arrive(&mut self, seat: Seat, strategy: &OutsideStrategy, points: i64) -> Result<(), Abort> {
        let host =
            self.hosts.iter().position(|host| host.serves(strategy)).expect("`begin` started its host");
        self.by_slot.insert(seat.slot, Instance { host, calls: 0, fault: None });
        let call = Call { points, ..self.next_call(seat, Request::Hi(seat.name)) };
        self.make(call, None).map(drop)
    }

    /// Makes a request. `defender` is the Python agent, if any, that will be asked next if this attack succeeds.
    pub fn ask(
        &mut self,
        seat: Seat,
        request: Request,
        defender: Option<(Seat, Signals)>,
    ) -> Result<Result<Answer, Fault>, Abort> {
        let call = self.next_call(seat, request);
        match (self.fetched_defence.take(), &self.by_slot[&seat.slot].fault) {
            (Some(defence), _) => Ok(defence),
            (None, Some(fault)) => Ok(Err(fault.clone())),
            (None, None) => self.make(call, defender),
        }
    }

    pub fn leave(&mut self, seat: Seat) -> Result<(), Abort> {
        let mut call = self.next_call(seat, Request::Bye);
        if self.by_slot[&seat.slot].fault.is_some() || self.pass_crash(&call).is_some() {
            call.operation = Operation::Abandon;
        }
        self.make(call, None).map(drop)
    }

    /// Makes the calls that still wait, and checks that the faults of earlier attempts were repeated.
    pub fn confirm(&mut self) -> Result<(), Abort> {
        if !self.waiting.is_empty() {
            self.flush(0)?;
        }
        let missed = self.earlier.missed.as_ref().filter(|_| !self.missed_again);
        self.next_crash().or(missed).map_or(Ok(()), |unrepeated| Err(self.did_not_repeat(unrepeated)))
    }

    /// Records what the hosts loaded, and returns whether the versions of those files are certain.
    ///
    /// With `idle`, the hosts first end the tournament in good order and are kept. Else they are killed.
    pub fn end(self, mut idle: Option<&mut Vec<Host>>, tracker: &mut Tracker) -> Result<bool> {
        let mut is_certain = true;
        for mut host in self.hosts {
            let has_ended =
                idle.is_some() && host.lost.is_none() && host.end(self.strategies, self.cancel)?;
            is_certain &= tracker.record(&host.take_notes()?)?;
            if let Some(idle) = idle.as_mut().filter(|_| has_ended) {
                idle.push(host);
            }
        }
        Ok(is_certain)
    }

    /// The end of what the classes printed.
    pub fn output(&mut self) -> String {
        self.hosts.iter_mut().map(Host::output).collect()
    }

    fn instance(&mut self, seat: Seat) -> &mut Instance {
        self.by_slot.get_mut(&seat.slot).expect("only agents that have arrived are called")
    }

    fn next_call(&mut self, seat: Seat, request: Request) -> Call {
        let instance = self.instance(seat);
        instance.calls += 1;
        Call::new(seat, instance.calls - 1, request)
    }

    fn make(
        &mut self,
        call: Call,
        defender: Option<(Seat, Signals)>,
    ) -> Result<Result<Answer, Fault>, Abort> {
        let host = self.instance(call.seat).host;
        if let Some(fault) = self.hosts[host].lost.clone().or_else(|| self.pass_crash(&call)) {
            return Ok(Err(self.record_fault(call.seat, fault)));
        }
        self.waiting.push(call);
        // Two places stay free, for an attack and its defence.
        if self.batches && !call.wants_answer() && self.waiting.len() + 2 <= LARGEST_BATCH {
            return Ok(Ok(Answer::Ok));
        }
        let response = defender.and_then(|defender| self.response(defender, call.seat));
        self.waiting.extend(response);
        let Flushed { items: [item, promise, defence], fault } = self.flush(host)?;
        self.fetched_defence = match fault {
            None => response.map(|_| Ok(Answer::Defending(defence))),
            Some((seat, fault)) if seat != call.seat => Some(Err(fault)),
            Some((_, fault)) => return Ok(Err(fault)),
        };
        Ok(Ok(match call.request {
            Request::Attack(..) => Answer::Attacking(Attack { item, promise }),
            Request::Defend(..) => Answer::Defending(defence),
            _ => Answer::Ok,
        }))
    }

    /// The defender's next call, if it can go along with the attack.
    fn response(&self, (defender, signals): (Seat, Signals), attacker: Seat) -> Option<Call> {
        let instance = &self.by_slot[&defender.slot];
        let call = Call::new(
            defender,
            instance.calls,
            Request::Defend(attacker.name, Item::Rock, signals.cues(1, false)),
        );
        let is_sound = instance.fault.is_none() && !self.is_next_crash(&call);
        (self.batches && is_sound).then_some(Call {
            operation: Operation::Respond,
            is_warned_of_a_lie: signals.warned_if[1],
            ..call
        })
    }

    fn flush(&mut self, host: usize) -> Result<Flushed, Abort> {
        let host = &mut self.hosts[host];
        if !self.batches {
            host.set_writer(self.waiting[0].seat.kind);
        }
        let flushed = match host.run(&self.waiting, self.strategies, self.cancel)? {
            Ran::Through(items) => Flushed { items, fault: None },
            _ if self.batches && host.has_mixed_output(self.strategies) => {
                return Err(self.earlier.after_mixed_output());
            }
            Ran::Faulted(index, fault, items) => {
                let call = self.waiting[index];
                if self.batches && !call.wants_answer() {
                    self.earlier.missed = Some((call, fault));
                    return Err(Abort::Again);
                }
                Flushed { items, fault: Some((call.seat, self.record_fault(call.seat, fault))) }
            }
            Ran::Crashed(index, fault) => {
                if host.give_up(&fault) {
                    let seat = std::mem::take(&mut self.waiting)[index].seat;
                    let fault = Some((seat, self.record_fault(seat, fault)));
                    return Ok(Flushed { items: [Item::Rock; 3], fault });
                }
                if let Some(unrepeated) = self.next_crash() {
                    return Err(self.did_not_repeat(unrepeated));
                }
                return Err(self.earlier.after_crash(self.waiting[index], fault));
            }
        };
        self.waiting.clear();
        Ok(flushed)
    }

    fn record_fault(&mut self, seat: Seat, fault: Fault) -> Fault {
        self.missed_again |=
            self.earlier.missed.as_ref().is_some_and(|(call, _)| call.seat.kind == seat.kind);
        self.instance(seat).fault.insert(fault).clone()
    }

    fn next_crash(&self) -> Option<&(Call, Fault)> {
        self.earlier.crashes.get(self.crashes_passed)
    }

    fn is_next_crash(&self, call: &Call) -> bool {
        self.next_crash().is_some_and(|(crash, _)| call.repeats(crash))
    }

    /// The fault of a call that crashed an earlier attempt, and so must not be made.
    fn pass_crash(&mut self, call: &Call) -> Option<Fault> {
        self.is_next_crash(call).then(|| {
            self.crashes_passed += 1;
            self.earlier.crashes[self.crashes_passed - 1].1.clone()
        })
    }

    fn did_not_repeat(&self, (call, fault): &(Call, Fault)) -> Abort {
        let strategy =
            self.strategies[call.seat.kind].map_or(String::new(), |strategy| excerpt(&strategy.name));
        Abort::Error(Error::failed(format!(
            "{} of strategy `{strategy}` had a fault that needs the tournament to be played again, but the \
             tournament did not repeat itself. Every agent in it must take its randomness from `random`, \
             numpy's global generator or ROCKBLUFF_SEED, and must not depend on the clock or on files \
             that change. The fault: {}",
            call.seat.name, fault.detail
        )))
    }
}

struct Flushed {
    /// The items as they stood at the end or at the fault, since an attack holds even if the defence faults.
    items: [Item; 3],
    fault: Option<(Seat, Fault)>,
}
