//! A tournament that a Python host plays by itself, with the compiled engine of the Python package.
//!
//! The host *leads*: it plays the whole tournament, calls the classes directly, and writes each answer into the mailbox as
//! one byte. rockbluff *follows*: it plays the same tournament from those bytes, which costs a few percent of the classes'
//! time. So only rockbluff records results, and the call that it waits at is the one that hangs or has crashed.
//!
//! The leader pauses when the transcript is full, after a fault, and at the end. It then writes a line, which is empty
//! except after a fault, and waits for a ring.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;

use super::earlier::{Abort, EarlierAttempts};
use super::host::{Followed, Host, diverged};
use super::mailbox::{Mailbox, TRANSCRIPT_BYTES};
use crate::bots::call::Call;
use crate::bots::declaration::OutsideStrategy;
use crate::bots::hosted::{DirectCaller, HostedClasses, Raised};
use crate::bots::one_by_one::{Caller, OneByOne};
use crate::bots::protocol::{Answer, Request};
use crate::error::{Cancel, Result};
use crate::model::engine::{Halt, Rules};
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents, Reply};

/// The upper half of a call's byte. It shows at once if the two sides do not play the same tournament.
#[inline(always)]
fn check_bits(call: &Call) -> u8 {
    (call.seat.slot as u8).wrapping_add(call.operation as u8) << 4
}

struct Leader<'a, C> {
    caller: DirectCaller<'a, C>,
    mailbox: &'a Mailbox,
    /// The host's ends of the pipes for rings and for lines.
    pipes: [File; 2],
    made: u64,
    living: &'a Cell<u32>,
}

impl<C> Leader<'_, C> {
    #[cold]
    fn pause(&mut self, line: &str) -> Result<(), Halt> {
        let [rings, lines] = &mut self.pipes;
        lines
            .write_all(format!("{line}\n").as_bytes())
            .and_then(|()| rings.read_exact(&mut [0]))
            .map_err(|_| Halt)
    }
}

impl<C: HostedClasses> Caller for Leader<'_, C> {
    #[inline(always)]
    fn make(&mut self, call: &Call) -> Reply<Answer> {
        let number = self.made;
        if number > 0 && number.is_multiple_of(TRANSCRIPT_BYTES as u64) {
            self.pause("")?;
        }
        if self.mailbox.is_called_off() {
            return Err(Halt);
        }
        match call.request {
            Request::Hi(_) => self.living.set(self.living.get() + 1),
            Request::Bye => self.living.set(self.living.get() - 1),
            _ => {}
        }
        self.made += 1;
        self.mailbox.begin_call(number);
        let answer = match self.caller.make(call) {
            Ok(answer) => answer,
            Err(Raised) => {
                let line = self.caller.classes.take_fault();
                self.pause(&line)?;
                self.mailbox.transcribe(number, 0);
                // Only the follower keeps faults.
                return Ok(Err(Fault { kind: String::new(), detail: String::new() }));
            }
        };
        let digits = match answer {
            Answer::Attacking(Attack { item, promise }) => 3 * promise as u8 + item as u8,
            Answer::Defending(item) => item as u8,
            Answer::Ok => 0,
        };
        self.mailbox.transcribe(number, check_bits(call) | digits);
        Ok(Ok(answer))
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
    let caller = DirectCaller::new(classes, rules);
    let mut agents = OneByOne::new(Leader { caller, mailbox, pipes: [rings?, lines?], made: 0, living });
    play(&mut agents, &|round| {
        mailbox.set_round(round);
        living.get() > 0
    });
    if !mailbox.is_called_off() {
        // If rockbluff has gone, the host ends all the same.
        let _ = agents.caller.pause("");
    }
    Ok(())
}

pub(super) struct Follower<'a> {
    host: &'a mut Host,
    strategies: &'a [Option<&'a OutsideStrategy>],
    cancel: &'a Cancel,
    earlier: &'a mut EarlierAttempts,
    /// The calls that have been followed, and those that are known to be in the transcript.
    followed: u64,
    transcribed: u64,
    /// Why a call returned [`Halt`].
    pub stop: Option<Abort>,
}

impl<'a> Follower<'a> {
    pub fn new(
        host: &'a mut Host,
        strategies: &'a [Option<&'a OutsideStrategy>],
        cancel: &'a Cancel,
        earlier: &'a mut EarlierAttempts,
    ) -> Self {
        Follower { host, strategies, cancel, earlier, followed: 0, transcribed: 0, stop: None }
    }

    /// Waits for the leader to make this call, and returns its fault, if any.
    #[cold]
    fn await_call(&mut self, call: &Call) -> Result<Option<Fault>, Abort> {
        match self.host.follow(call, self.followed, self.strategies, self.cancel)? {
            Followed::Transcribed(calls) => {
                self.transcribed = calls;
                Ok(None)
            }
            _ if self.host.has_mixed_output(self.strategies) => Err(self.earlier.after_mixed_output()),
            Followed::Crashed(fault) => Err(self.earlier.after_crash(*call, fault)),
            Followed::Faulted(fault) => {
                self.host.resume_leader();
                Ok(Some(fault))
            }
        }
    }

    #[cold]
    fn halt(&mut self, stop: impl Into<Abort>) -> Halt {
        self.stop = Some(stop.into());
        Halt
    }
}

impl Caller for Follower<'_> {
    #[inline(always)]
    fn make(&mut self, call: &Call) -> Reply<Answer> {
        let fault = match self.followed < self.transcribed {
            true => None,
            false => self.await_call(call).map_err(|stop| self.halt(stop))?,
        };
        self.followed += 1;
        if let Some(fault) = fault {
            return Ok(Err(fault));
        }
        let byte = self.host.transcribed(self.followed - 1);
        if byte & 0xf0 != check_bits(call) {
            return Err(self.halt(diverged()));
        }
        let [item, promise] = [byte % 16 % 3, byte % 16 / 3 % 3].map(|digit| Item::ALL[usize::from(digit)]);
        Ok(Ok(match call.request {
            Request::Attack(..) => Answer::Attacking(Attack { item, promise }),
            Request::Defend(..) => Answer::Defending(item),
            _ => Answer::Ok,
        }))
    }
}
