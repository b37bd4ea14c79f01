//! The program agents of one tournament, one process each.

use std::collections::VecDeque;
use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declaration::OutsideStrategy;
use super::fault::FaultKind;
use super::protocol::{Answer, Request};
use super::system::deadline::Deadline;
use super::system::doubt;
use super::system::limits::LINGERING;
use super::system::process::{ChildOutput, ChildProcess, Silence};
use super::system::reaper::Reaper;
use super::system::sandbox::{Confinement, agent_command};
use crate::error::{Cancel, Result};
use crate::model::random::Seed;
use crate::model::strategy::outside_agents::{Fault, Seat};
use crate::text::excerpt;

const LONGEST_REPLY: usize = 1024;
/// The time to exit after `BYE`.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// The time to exit for a strategy that has ignored `BYE` before, so that each death does not hold up a birth.
const SHORT_TIME_TO_EXIT: Duration = Duration::from_millis(20);

struct Program<'a> {
    strategy: &'a OutsideStrategy,
    /// A fault takes the place of the process, and is the answer to any later request.
    process: Result<ChildProcess, Fault>,
    is_starting: bool,
}

/// A program that was sent `BYE`.
struct Exiting {
    process: ChildProcess,
    deadline: Deadline,
    /// The program's strategy, or None if it never answered and so may only be slow to start.
    kind: Option<usize>,
}

pub(super) struct Programs<'a> {
    reaper: &'a Rc<Reaper>,
    /// Each strategy's confinement, indexed by `Seat::kind`.
    confinements: &'a [Option<Rc<Confinement>>],
    cancel: &'a Cancel,
    seed: Seed,
    by_slot: FxHashMap<u32, Program<'a>>,
    most_alive: usize,
    /// The dismissed programs. The tournament goes on while they exit.
    leaving: VecDeque<Exiting>,
    /// The strategies that ignore `BYE`.
    ignoring_bye: FxHashSet<usize>,
    line: Vec<u8>,
    /// The end of the stderr of the last agent of an entry that had written any when it left.
    pub output: String,
}

impl<'a> Programs<'a> {
    pub fn new(
        reaper: &'a Rc<Reaper>,
        confinements: &'a [Option<Rc<Confinement>>],
        cancel: &'a Cancel,
        seed: Seed,
    ) -> Self {
        Programs {
            reaper,
            confinements,
            cancel,
            seed,
            by_slot: FxHashMap::default(),
            most_alive: 0,
            leaving: VecDeque::new(),
            ignoring_bye: FxHashSet::default(),
            line: Vec::new(),
            output: String::new(),
        }
    }

    pub fn arrive(&mut self, seat: Seat, strategy: &'a OutsideStrategy, words: &[String]) -> Result<()> {
        self.cancel.check()?;
        self.most_alive = self.most_alive.max(self.by_slot.len() + 1);
        self.await_exits(self.most_alive + LINGERING - self.by_slot.len() - 1)?;
        // 31 bits fit the seed of any language's generator, and a C `int`.
        let seed = self.seed.number(seat.name.0).dice().bits() >> 33;
        let confinement = self.confinements[seat.kind].as_deref();
        let spawn = |reaper| {
            let mut command = agent_command(words[0].as_ref(), &strategy.folder, confinement)?;
            command.args(&words[1..]).env("ROCKBLUFF_SEED", seed.to_string());
            ChildProcess::spawn(command, ChildOutput::Terminal, reaper)
        };
        let spawned =
            spawn(self.reaper).or_else(|_| self.await_exits(0).and_then(|()| spawn(self.reaper)))?;
        let process = spawned.map_err(|cause| {
            let advice = match cause.kind() {
                NotFound if !words[0].contains('/') => {
                    "; it is not on PATH, and a program in the scenario's folder needs `./` in front"
                }
                NotFound if strategy.folder.join(&words[0]).is_file() => {
                    "; the file is there, so what its `#!` line names is missing, or it was built for another system"
                }
                PermissionDenied if confinement.is_some() => {
                    "; it is not executable, or the sandbox does not let it run what its `#!` line names"
                }
                PermissionDenied => "; is it executable (`chmod +x`)?",
                _ => "",
            };
            let what = format!("cannot run `{}`: {cause}{advice}", excerpt(&words[0]));
FaultKind::Start.fault(what, "", &strategy.folder, confinement)
        });
        self.by_slot.insert(seat.slot, Program { strategy, process, is_starting: true });
        self.send(seat, &Request::Hi(seat.name));
        Ok(())
    }

    pub fn send(&mut self, seat: Seat, request: &Request) {
        if let Some(Program { strategy, process: Ok(process), .. }) = self.by_slot.get_mut(&seat.slot) {
            self.line.clear();
            request.write(strategy.dialect, None, &mut self.line);
            process.send(&self.line);
        }
    }

    /// Waits for the reply to a request that was sent. `heard` gets the line, right or wrong.
    pub fn receive(
        &mut self,
        seat: Seat,
        request: &Request,
        heard: impl FnOnce(&str),
    ) -> Result<Result<Answer, Fault>> {
        let program = self.by_slot.get_mut(&seat.slot).expect("only agents that have arrived are asked");
        let process = match &mut program.process {
            Ok(process) => process,
            Err(fault) => return Ok(Err(fault.clone())),
        };
        let (strategy, is_starting) = (program.strategy, std::mem::take(&mut program.is_starting));
        let deadline = Deadline::after(strategy.limit(is_starting).0);
        let (kind, what) = match process.receive(LONGEST_REPLY, self.cancel, || deadline.has_passed())? {
            Ok(line) => {
                let line = String::from_utf8_lossy(line);
                heard(&line);
                if let Some(answer) = request.read(strategy.dialect, &line) {
                    return Ok(Ok(answer));
                }
                // The program's stderr is the same on every run only once it has finished writing.
                let what = format!("got `{}`", excerpt(line.trim_end()));
                self.line.clear();
                Request::Bye.write(strategy.dialect, None, &mut self.line);
                process.send(&self.line);
                process.await_exit(Deadline::after(TIME_TO_EXIT), self.cancel)?;
                (FaultKind::Reply, what)
            }
            Err(silence) => {
                let limit = strategy.limit_in_words(is_starting);
                let (kind, mut what) = match silence {
                    Silence::TooLong => {
                        (FaultKind::Reply, format!("got a line of over {LONGEST_REPLY} bytes"))
                    }
                    Silence::Ended(how) => (FaultKind::Exit, format!("it {how}")),
                    Silence::Late => (FaultKind::Timeout, format!("no line came within {limit}")),
                };
                let start = process.unfinished_line();
                if !start.is_empty() {
                    what += &format!("; it had written `{}`", excerpt(&start));
                }
                (kind, what)
            }
        };
        doubt::raise(doubt::AFTER_A_FAULT);
        let what = format!("expected `{}` after {}, but {what}", request.expected(), request.verb());
        let confinement = self.confinements[seat.kind].as_deref();
        let fault = kind.fault(what, &process.stderr_tail(), &strategy.folder, confinement);
        program.process = Err(fault.clone());
        Ok(Err(fault))
    }

    pub fn leave(&mut self, seat: Seat) -> Result<()> {
        while let Some(oldest) = self.leaving.front_mut()
            && (oldest.deadline.has_passed() || oldest.process.has_ended())
        {
            self.await_exits(self.leaving.len() - 1)?;
        }
        if let Some(Program { strategy, process: Ok(process), .. }) = self.by_slot.get_mut(&seat.slot)
            && let Some(output) = strategy.home.as_ref().map(|_| process.stderr_tail())
            && !output.is_empty()
        {
            self.output = output;
        }
        self.send(seat, &Request::Bye);
        if let Some(Program { process: Ok(mut process), is_starting, .. }) = self.by_slot.remove(&seat.slot) {
            process.close_input();
            let ignores_bye = self.ignoring_bye.contains(&seat.kind);
            let deadline = Deadline::after(if ignores_bye { SHORT_TIME_TO_EXIT } else { TIME_TO_EXIT });
            self.leaving.push_back(Exiting { process, deadline, kind: (!is_starting).then_some(seat.kind) });
        }
        Ok(())
    }

    /// Waits until at most `spared` dismissed programs are left, and kills those that take too long.
    pub fn await_exits(&mut self, spared: usize) -> Result<()> {
        while self.leaving.len() > spared
            && let Some(mut exiting) = self.leaving.pop_front()
        {
            exiting.process.await_exit(exiting.deadline, self.cancel)?;
            self.ignoring_bye.extend(exiting.kind.filter(|_| !exiting.process.has_ended()));
        }
        Ok(())
    }
}
