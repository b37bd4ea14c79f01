//! A tournament that a Python host plays by itself, with the compiled engine of the Python package.
//!
//! The host *leads*: it plays the whole tournament, calls the classes directly, and writes each answer into the mailbox as
//! one byte. rockbluff *follows*: it plays the same tournament from those bytes, which costs a few percent of the classes'
//! time. So only rockbluff records results, and the call that it waits at is the one that hangs or has crashed.
//!
//! The leader starts at a ring. It pauses when the transcript is full, after a fault, and at the end. It then writes a line,
//! which is empty except after a fault, and waits for another ring.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;

use super::earlier::{Abort, EarlierAttempts};
use super::host::{Followed, Host, diverged};
use super::mailbox::{Mailbox, TRANSCRIPT_BYTES};
use crate::bots::call::{Call, Operation};
use crate::bots::declaration::OutsideStrategy;
use crate::bots::hosted::{DirectCaller, HostedClasses};
use crate::bots::one_by_one::{Caller, OneByOne};
use crate::bots::protocol::{Answer, Request};
use crate::error::Cancel;
use crate::model::engine::{Halt, Rules};
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents};

/// The upper half of a call's byte. It shows at once if the two sides do not play the same tournament.
#[inline(always)]
fn check_bits(call: &Call) -> u8 {
    (call.seat.slot as u8).wrapping_add(call.operation as u8) << 4
}

struct TranscriptWriter<'a, C> {
    caller: DirectCaller<'a, C>,
    mailbox: &'a Mailbox,
    /// The host's ends of the pipes for rings and for lines.
    pipes: [File; 2],
    made: u64,
    has_raised: bool,
    living: &'a Cell<u32>,
}

impl<C> TranscriptWriter<'_, C> {
    /// Returns whether the follower still wants the tournament.
    #[cold]
    fn pause(&mut self, line: &str) -> bool {
        let [rings, lines] = &mut self.pipes;
        let has_rung =
            lines.write_all(format!("{line}\n").as_bytes()).and_then(|()| rings.read_exact(&mut [0]));
        has_rung.is_ok() && !self.mailbox.is_called_off()
    }
}

impl<C: HostedClasses> Caller for TranscriptWriter<'_, C> {
    #[inline(always)]
    fn make(&mut self, call: Call) -> Option<Answer> {
        let (number, check) = (self.made, check_bits(&call));
        let is_full = number.is_multiple_of(TRANSCRIPT_BYTES as u64) && number > 0;
        if self.mailbox.is_called_off() || (is_full && !self.pause("")) {
            return None;
        }
        match call.request {
            Request::Hi(_) => self.living.set(self.living.get() + 1),
            Request::Bye => self.living.set(self.living.get() - 1),
            _ => {}
        }
        self.mailbox.begin_call(number);
        let Ok(answer) = self.caller.make(call) else {
            self.has_raised = true;
            return None;
        };
        let digits = match answer {
            Answer::Attacking(Attack { item, promise }) => (promise as u8) << 2 | item as u8,
            Answer::Defending(item) => item as u8,
            Answer::Ok => 0,
        };
        self.mailbox.transcribe(number, check | digits);
        self.made = number + 1;
        Some(answer)
    }

    fn failure(&mut self) -> Result<Fault, Halt> {
        let line = std::mem::take(&mut self.has_raised).then(|| self.caller.classes.take_fault());
        if !line.is_some_and(|line| self.pause(&line)) {
            return Err(Halt);
        }
        self.mailbox.transcribe(self.made, 0);
        self.made += 1;
        // Only the follower keeps faults.
        Ok(Fault { kind: String::new(), detail: String::new() })
    }
}

/// Leads a tournament in a Python host. The `descriptors` are those of its mailbox, its input and its output.
///
/// `play` gets the agents, and a function to call after each round, which returns whether any of them lives.
pub(crate) fn lead<C: HostedClasses>(
    descriptors: [BorrowedFd; 3],
    classes: &mut C,
    rules: &Rules,
    play: impl FnOnce(&mut dyn OutsideAgents, &dyn Fn(u32) -> bool),
) -> io::Result<()> {
    let [shared, rings, lines] =
        descriptors.map(|descriptor| descriptor.try_clone_to_owned().map(File::from));
    let (mailbox, living) = (&Mailbox::of(shared?)?, &Cell::new(0));
    let mut rings = rings?;
    rings.read_exact(&mut [0])?;
    let caller = DirectCaller::new(classes, rules);
    let mut agents = OneByOne::new(TranscriptWriter {
        caller,
        mailbox,
        pipes: [rings, lines?],
        made: 0,
        has_raised: false,
        living,
    });
    play(&mut agents, &|round| {
        mailbox.set_round(round);
        living.get() > 0
    });
    if !mailbox.is_called_off() {
        agents.caller.pause("");
    }
    Ok(())
}

pub(super) struct TranscriptReader<'a> {
    host: &'a mut Host,
    strategies: &'a [Option<&'a OutsideStrategy>],
    cancel: &'a Cancel,
    earlier: &'a mut EarlierAttempts,
    /// The calls that have been followed, and those that are known to be in the transcript.
    followed: u64,
    transcribed: u64,
    /// Why the latest call had no answer: its fault, or why the tournament must stop.
    fault: Option<Fault>,
    pub stop: Option<Abort>,
}

impl<'a> TranscriptReader<'a> {
    pub fn new(
        host: &'a mut Host,
        strategies: &'a [Option<&'a OutsideStrategy>],
        cancel: &'a Cancel,
        earlier: &'a mut EarlierAttempts,
    ) -> Self {
        TranscriptReader {
            host,
            strategies,
            cancel,
            earlier,
            followed: 0,
            transcribed: 0,
            fault: None,
            stop: None,
        }
    }

    /// Waits for the leader to make this call. Returns whether it has an answer.
    #[cold]
    #[inline(never)]
    fn await_call(&mut self, call: Call) -> bool {
        self.stop = Some(match self.host.follow(&call, self.followed, self.strategies, self.cancel) {
            Err(error) => error.into(),
            Ok(Followed::Transcribed(calls)) => {
                self.transcribed = calls;
                return true;
            }
            Ok(_) if self.host.has_mixed_output(self.strategies) => self.earlier.after_mixed_output(),
            Ok(Followed::Crashed(fault)) => self.earlier.after_crash(call, fault),
            Ok(Followed::Faulted(fault)) => {
                self.host.resume_leader();
                (self.fault, self.followed) = (Some(fault), self.followed + 1);
                return false;
            }
        });
        false
    }
}

impl Caller for TranscriptReader<'_> {
    #[inline(always)]
    fn make(&mut self, call: Call) -> Option<Answer> {
        let (check, operation) = (check_bits(&call), call.operation);
        if self.followed >= self.transcribed && !self.await_call(call) {
            return None;
        }
        let byte = self.host.transcribed(self.followed);
        self.followed += 1;
        let item = |bits: u8| match bits % 4 {
            0 => Item::Rock,
            1 => Item::Paper,
            _ => Item::Scissors,
        };
        (byte & 0xf0 == check).then(|| match operation {
            Operation::Attack => Answer::Attacking(Attack { item: item(byte), promise: item(byte >> 2) }),
            Operation::Defend => Answer::Defending(item(byte)),
            _ => Answer::Ok,
        })
    }

    fn failure(&mut self) -> Result<Fault, Halt> {
        self.fault.take().ok_or_else(|| {
            self.stop.get_or_insert_with(|| diverged().into());
            Halt
        })
    }
}
