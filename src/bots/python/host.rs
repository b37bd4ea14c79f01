//! One Python process. `host/main.py` describes the exchange.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use rustix::io::Errno;

use super::launch::with_host;
use super::mailbox::{Mailbox, TRANSCRIPT_BYTES};
use super::notes::Notes;
use super::setup::HostSetup;
use crate::bots::call::{Call, Operation};
use crate::bots::declaration::{Code, Home, OutsideStrategy};
use crate::bots::fault::FaultKind;
use crate::bots::system::deadline::Deadline;
use crate::bots::system::doubt;
use crate::bots::system::limits::system_error;
use crate::bots::system::process::{ChildOutput, ChildProcess, Silence};
use crate::bots::system::reaper::Reaper;
use crate::bots::system::sandbox::{Confinement, agent_command};
use crate::bots::system::spinner::Spinner;
use crate::error::{Cancel, Error, Result};
use crate::model::game::Item;
use crate::model::strategy::outside_agents::Fault;
use crate::text::excerpt;

/// Room for the longest fault that the host words, with every character escaped.
const LONGEST_REPLY: usize = 64 << 10;

/// The byte that wakes the worker and asks for a line. It is a blank, so a spare one does not spoil the next setup.
const BELL: &[u8] = b" ";

/// How a batch of calls went.
pub(super) enum Ran {
    /// All calls were made. The items are those last played, promised and defended.
    Through([Item; 3]),
    /// The call at this index faulted, and those after it were not made. The items are of those before.
    Faulted(usize, Fault, [Item; 3]),
    /// The call at this index hung or ended the process. The host is of no more use.
    Crashed(usize, Fault),
}

/// What became of the call that a follower waited at.
pub(super) enum Followed {
    /// It is among so many calls that the leader has transcribed.
    Transcribed(u64),
    /// It raised an exception, and the leader waits to be resumed.
    Faulted(Fault),
    /// It hung or ended the process.
    Crashed(Fault),
}

pub(super) fn diverged() -> Error {
    Error::failed(
        "a Python host did not play the tournament that it was given; if rockbluff was upgraded, restart Python",
    )
}

pub(in crate::bots) struct Host {
    process: ChildProcess,
    interpreter: Option<String>,
    folder: PathBuf,
    /// The name and the home of the entry that has this host to itself.
    owner: Option<(String, Home)>,
    confinement: Option<Rc<Confinement>>,
    /// The sources that a confined host has loaded. It is not told of other entries'.
    modules: BTreeSet<String>,
    /// The fault that every call returns once an entry's host has been given up.
    pub(super) lost: Option<Fault>,
    mailbox: Mailbox,
    spinner: Spinner,
    /// The line with which the leader has paused, until it is resumed.
    pause: Option<Vec<u8>>,
    /// The strategy whose output the process is collecting, and the end of each other's.
    writer: usize,
    outputs: FxHashMap<usize, Vec<u8>>,
    /// The supplied files that the host has been sent.
    supplied: Vec<PathBuf>,
}

impl Host {
    pub(super) fn start(
        strategy: &OutsideStrategy,
        confinement: Option<Rc<Confinement>>,
        reaper: &Rc<Reaper>,
    ) -> Result<Host> {
        let mailbox =
            Mailbox::new().map_err(|cause| match cause.raw_os_error().map(Errno::from_raw_os_error) {
                Some(Errno::MFILE | Errno::NFILE) => system_error(cause),
                _ => Error::writing(&std::env::temp_dir(), cause),
            })?;
        let interpreter = interpreter_of(strategy);
        let spawn = |name: &str| {
            let confinement = confinement.as_deref();
            let python = confinement.and_then(Confinement::python).map_or(OsStr::new(name), AsRef::as_ref);
            let command = agent_command(python, &strategy.folder, confinement)?;
            ChildProcess::spawn(with_host(command, mailbox.descriptor()), ChildOutput::Pipe, reaper)
        };
        let chosen =
            interpreter.or(strategy.default_python.as_ref().map(|python| python.executable.as_str()));
        let spawned = match spawn(chosen.unwrap_or("python3"))? {
            Err(cause) if chosen.is_none() && cause.kind() == ErrorKind::NotFound => spawn("python")?,
            spawned => spawned,
        };
        let process = spawned.map_err(|cause| {
            Error::input(format!(
                "cannot run `{}`: {cause}; install Python 3.8 or later, or name one with `interpreter`",
                excerpt(chosen.unwrap_or("python3"))
            ))
        })?;
        Ok(Host {
            process,
            interpreter: interpreter.map(str::to_owned),
            folder: strategy.folder.clone(),
            owner: strategy.home.clone().map(|home| (strategy.name.clone(), home)),
            confinement,
            modules: BTreeSet::new(),
            lost: None,
            mailbox,
            spinner: Spinner::default(),
            pause: None,
            writer: 0,
            outputs: FxHashMap::default(),
            supplied: Vec::new(),
        })
    }

    pub(super) fn serves(&self, strategy: &OutsideStrategy) -> bool {
        strategy.is_python()
            && self.interpreter.as_deref() == interpreter_of(strategy)
            && self.folder == strategy.folder
            && self.owner.as_ref().map(|(name, home)| (name, home))
                == strategy.home.as_ref().map(|home| (&strategy.name, home))
    }

    /// Kills the process if it is one entry's own, and returns whether it was.
    pub(super) fn give_up(&mut self, cause: &Fault) -> bool {
        if self.owner.is_some() {
            self.process.kill();
            let what = cause.detail.lines().next().unwrap_or_default();
            let detail = format!("it was lost with its entry's process, when for another agent {what}");
            self.lost = Some(Fault { kind: cause.kind.clone(), detail });
        }
        self.owner.is_some()
    }

    /// Starts a tournament in a fresh copy of the interpreter.
    pub(super) fn begin(
        &mut self,
        strategies: &[Option<&OutsideStrategy>],
        setup: HostSetup,
        cancel: &Cancel,
    ) -> Result<()> {
        let served: Vec<_> =
            strategies.iter().map(|strategy| strategy.filter(|strategy| self.serves(strategy))).collect();
        let modules = if self.confinement.is_some() { &self.modules } else { &setup.tracker.modules };
        let line = setup.line(&served, &mut self.supplied, modules);
        self.mailbox.clear();
        self.pause = None;
        self.process.send(line.as_bytes());
        let deadline = Deadline::after(self.patience(strategies));
        let what = loop {
            match self.process.receive(LONGEST_REPLY, cancel, || deadline.has_passed())? {
                Ok(b"ready") => {
                    self.process.replace_stderr(Vec::new());
                    self.outputs.clear();
                    // The leader starts only now, so that its agents' output is not discarded with Python's start-up output.
                    if setup.order.is_some() {
                        self.resume_leader();
                    }
                    return Ok(());
                }
                Ok(b"cannot fork") => return Err(system_error(Errno::AGAIN.into())),
                // A wrapper or `sitecustomize` may print before the host has taken the stream over.
                Ok(_) if !deadline.has_passed() => {}
                Err(Silence::Ended(how)) => break how,
                _ => break "did not get ready within `startup_timeout`".to_owned(),
            }
        };
        let name = excerpt(self.interpreter.as_deref().unwrap_or("Python"));
        let fault = self.fault(FaultKind::Start, format!("{name} {what}"));
        // What lies in an entry's folder can keep Python from starting.
        if !self.give_up(&fault) {
            return Err(Error::input(fault.detail));
        }
        self.lost = Some(fault);
        Ok(())
    }

    /// The time limit for the host's own work.
    fn patience(&self, strategies: &[Option<&OutsideStrategy>]) -> Duration {
        let served = strategies.iter().flatten().filter(|strategy| self.serves(strategy));
        served.map(|strategy| strategy.startup_timeout).max().unwrap_or_default()
    }

    /// Attributes the process's output from now on to this strategy.
    pub(super) fn set_writer(&mut self, kind: usize) {
        if kind != self.writer {
            let output = self.process.replace_stderr(self.outputs.remove(&kind).unwrap_or_default());
            self.outputs.insert(std::mem::replace(&mut self.writer, kind), output);
        }
    }

    pub(super) fn output(&mut self) -> String {
        self.process.stderr_tail()
    }

    /// Whether there is output that cannot be told apart by strategy, since several share the process.
    pub(super) fn has_mixed_output(&mut self, strategies: &[Option<&OutsideStrategy>]) -> bool {
        strategies.iter().flatten().count() > 1 && !self.output().is_empty()
    }

    /// The interpreter as a result folder names it. An absolute path loses the part that it shares with the
    /// scenario's folder, which would say where the author keeps files.
    fn interpreter_label(&self) -> Option<String> {
        let path = std::path::Path::new(self.interpreter.as_ref()?);
        let mut above = self.folder.ancestors().filter(|above| above.parent().is_some());
        Some(above.find_map(|above| path.strip_prefix(above).ok()).unwrap_or(path).to_string_lossy().into())
    }

    pub(super) fn take_notes(&mut self) -> Result<Notes> {
        let mut notes =
            Notes::parse(&self.mailbox.take_notes().map_err(system_error)?, self.interpreter_label());
        if let Some(confinement) = &self.confinement {
            self.modules.extend(notes.keep_readable(confinement, &self.folder));
        }
        self.owner.iter().for_each(|(_, home)| notes.move_to(home));
        Ok(notes)
    }

    /// Makes the calls in one round trip. Each has its own time limit.
    pub(super) fn run(
        &mut self,
        calls: &[Call],
        strategies: &[Option<&OutsideStrategy>],
        cancel: &Cancel,
    ) -> Result<Ran> {
        let is_eager = self.spinner.is_eager();
        if self.mailbox.post(calls.iter().map(Call::record), is_eager) && is_eager {
            self.spinner.spin(|| self.mailbox.is_answered());
            if self.mailbox.is_answered() {
                return Ok(Ran::Through(self.mailbox.items()));
            }
            self.process.send(BELL);
        } else {
            self.process.send(BELL);
            self.spinner.spin(|| self.process.has_output());
        }
        self.await_line(calls, strategies, cancel)
    }

    fn await_line(
        &mut self,
        calls: &[Call],
        strategies: &[Option<&OutsideStrategy>],
        cancel: &Cancel,
    ) -> Result<Ran> {
        let strategy = |call: &Call| strategies[call.seat.kind].expect("only outside agents are called");
        let mut timed: Option<(Option<usize>, Deadline)> = None;
        let is_late = || {
            let index = self.mailbox.running();
            match timed {
                Some((timed_index, deadline)) if timed_index == index => deadline.has_passed(),
                _ => {
                    let call = &calls[index.unwrap_or(0)];
                    let (limit, _) = strategy(call).limit(call.is_starting() || index.is_none());
                    timed = Some((index, Deadline::after(limit)));
                    false
                }
            }
        };
        let reply = self.process.receive(LONGEST_REPLY, cancel, is_late)?;
        let items = self.mailbox.items();
        let reply = match reply {
            Ok([]) if self.mailbox.is_answered() => return Ok(Ran::Through(items)),
            reply => reply.map(serde_json::from_slice::<(FaultKind, String)>),
        };
        let culprit = match reply {
            Err(Silence::Late) => timed.and_then(|(index, _)| index),
            _ => self.mailbox.running(),
        };
        let Some(index) = culprit.or(self.owner.as_ref().map(|_| 0)) else {
            return Err(self.blameless(reply.err()));
        };
        Ok(match reply {
            Ok(Ok((kind, what))) => Ran::Faulted(index, self.fault(kind, what), items),
            reply => Ran::Crashed(index, self.crash(&calls[index], strategy(&calls[index]), reply.err())),
        })
    }

    /// The error for a `silence` that began in no agent's call.
    fn blameless(&mut self, silence: Option<Silence>) -> Error {
        let how = if let Some(Silence::Ended(how)) = &silence { how } else { "stopped answering" };
        let what = format!("Python {how} between two calls, so no agent can be blamed");
        Error::failed(self.fault(FaultKind::Exit, what).detail)
    }

    /// The fault of a `call` that ended in `silence`, or else in a line that is not the host's.
    fn crash(&mut self, call: &Call, strategy: &OutsideStrategy, silence: Option<Silence>) -> Fault {
        let (kind, what) = match silence {
            Some(Silence::Late) => {
                let limit = strategy.limit_in_words(call.is_starting());
                (FaultKind::Timeout, format!("{} took longer than {limit}", call.method()))
            }
            Some(Silence::Ended(how)) => (FaultKind::Exit, format!("Python {how} during {}", call.method())),
            _ => (FaultKind::Reply, format!("{} wrote to the host's own pipe", call.method())),
        };
        self.fault(kind, what)
    }

    #[inline(always)]
    pub(super) fn transcribed(&self, call: u64) -> u8 {
        self.mailbox.transcribed(call)
    }

    pub(super) fn resume_leader(&mut self) {
        self.pause = None;
        self.process.send(BELL);
    }

    /// Waits until the leader has made the `call` with this `number`.
    pub(super) fn follow(
        &mut self,
        call: &Call,
        number: u64,
        strategies: &[Option<&OutsideStrategy>],
        cancel: &Cancel,
    ) -> Result<Followed> {
        let strategy = strategies[call.seat.kind].expect("only outside agents are called");
        let mut timed = (self.mailbox.leader_progress(), None);
        loop {
            let mut silence = None;
            if self.pause.is_none() {
                // This always sleeps once, so that the two sides do not compete for the mailbox.
                let is_over = || {
                    let now = self.mailbox.leader_progress();
                    let limit =
                        || Deadline::after(strategy.limit(call.is_starting() || now.begun <= number).0);
                    match timed {
                        (then, Some(deadline)) if then == now => {
                            now.transcribed > number || Deadline::has_passed(deadline)
                        }
                        (_, earlier) => {
                            timed = (now, Some(limit()));
                            now.transcribed > number && earlier.is_some()
                        }
                    }
                };
                match self.process.receive(LONGEST_REPLY, cancel, is_over)? {
                    Ok(line) => self.pause = Some(line.into()),
                    Err(cause) => silence = Some(cause),
                }
            }
            let now = self.mailbox.leader_progress();
            if now.transcribed > number {
                return Ok(Followed::Transcribed(now.transcribed));
            }
            let has_begun = now.begun > number;
            match (self.pause.as_deref(), silence) {
                (Some([]), _) if !has_begun && number.is_multiple_of(TRANSCRIPT_BYTES as u64) => {
                    self.resume_leader()
                }
                (Some(_), _) if !has_begun => return Err(diverged()),
                (Some(line), _) => {
                    return Ok(match serde_json::from_slice(line) {
                        Ok((kind, what)) => Followed::Faulted(self.fault(kind, what)),
                        Err(_) => Followed::Crashed(self.crash(call, strategy, None)),
                    });
                }
                (None, Some(Silence::Late)) if now != timed.0 => {}
                (None, silence) if has_begun => {
                    return Ok(Followed::Crashed(self.crash(call, strategy, silence)));
                }
                (None, silence) => return Err(self.blameless(silence)),
            }
        }
    }

    /// Ends the tournament, and says whether the host can play another.
    pub(super) fn end(&mut self, strategies: &[Option<&OutsideStrategy>], cancel: &Cancel) -> Result<bool> {
        self.mailbox.post([Operation::End.record()].into_iter(), false);
        self.process.send(BELL);
        let deadline = Deadline::after(self.patience(strategies));
        loop {
            match self.process.receive(LONGEST_REPLY, cancel, || deadline.has_passed())? {
                // A leader's last pause may not have been heard yet.
                Ok([]) if !deadline.has_passed() => {}
                reply => return Ok(matches!(reply, Ok(b"ended"))),
            }
        }
    }

    fn fault(&mut self, kind: FaultKind, what: String) -> Fault {
        doubt::raise(doubt::AFTER_A_FAULT);
        kind.fault(what, &self.process.stderr_tail(), &self.folder, self.confinement.as_deref())
    }
}

fn interpreter_of(strategy: &OutsideStrategy) -> Option<&str> {
    match &strategy.code {
        Code::Python { interpreter, .. } => interpreter.as_deref(),
        Code::Program(_) => None,
    }
}
