//! One child process: lines in and out without ever blocking, the end of its stderr, and its death.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::process::{Child, Command};
use std::rc::Rc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, open};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use rustix::pty::{grantpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use super::deadline::{Deadline, GLANCE};
use super::doubt;
use super::limits::{exhausted_limit, system_error};
use super::reaper::Reaper;
use super::stream::Stream;
use crate::error::{Cancel, Result};

/// A [`GLANCE`] once the child has closed its output, when its exit is usually moments away.
const SHORT_GLANCE: Duration = Duration::from_micros(500);

/// How a child's standard output reaches us.
#[derive(Clone, Copy)]
pub(in crate::bots) enum ChildOutput {
    Pipe,
    /// C and Python flush each line that goes to a terminal, so even a bot that never flushes answers.
    Terminal,
}

/// Why no line came.
#[derive(Debug)]
pub(in crate::bots) enum Silence {
    Late,
    TooLong,
    /// How the child ended, as in "exited with status 3".
    Ended(String),
}

/// A running child. Dropping it kills the child's whole process group.
pub(in crate::bots) struct ChildProcess {
    child: Child,
    reaper: Rc<Reaper>,
    stdin: Option<OwnedFd>,
    stdout: Stream,
    stderr: Stream,
    unsent: VecDeque<u8>,
    /// The length of the line that `receive` last lent out of `stdout`.
    lent: usize,
}

impl ChildProcess {
    /// The inner error is the command's own, such as a missing file. The outer one is the system's.
    pub fn spawn(
        mut command: Command,
        output: ChildOutput,
        reaper: &Rc<Reaper>,
    ) -> Result<io::Result<ChildProcess>> {
        // Python orders its sets by this seed, also in a program that is written in Python.
        command.env("PYTHONHASHSEED", "0");
        let [stdin, stdout, stderr] = connect(&mut command, output).map_err(system_error)?;
        let key = stdout.as_raw_fd();
        reaper.watch(&mut command, key).map_err(system_error)?;
        match command.spawn() {
            Ok(child) => Ok(Ok(ChildProcess {
                child,
                reaper: Rc::clone(reaper),
                stdin: Some(stdin),
                stdout: Stream::new(stdout),
                stderr: Stream::new(stderr),
                unsent: VecDeque::new(),
                lent: 0,
            })),
            Err(cause) => {
                reaper.forget(key).map_err(system_error)?;
                if exhausted_limit(&cause).is_some() { Err(system_error(cause)) } else { Ok(Err(cause)) }
            }
        }
    }

    /// Writes what fits now. The rest goes out while we wait for the reply.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        let Some(stdin) = self.stdin.as_ref().filter(|_| !self.unsent.is_empty()) else { return };
        match rustix::io::write(stdin, self.unsent.make_contiguous()) {
            Ok(written) => drop(self.unsent.drain(..written)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            // Whether a write or the child's exit comes first is luck, so only its output counts.
            Err(_) => self.unsent.clear(),
        }
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
        self.unsent.clear();
    }

    /// Looks for output without waiting, and says whether there is any that `receive` has not given.
    pub fn has_output(&mut self) -> bool {
        self.stdout.bytes.len() > self.lent || self.stdout.fill()
    }

    /// Waits for a line of at most `longest` bytes, asking `is_late` whenever there is none yet.
    pub fn receive(
        &mut self,
        longest: usize,
        cancel: &Cancel,
        mut is_late: impl FnMut() -> bool,
    ) -> Result<Result<&[u8], Silence>> {
        self.stdout.bytes.drain(..std::mem::take(&mut self.lent));
        let mut was_late = false;
        loop {
            let end = self.stdout.bytes.iter().take(longest + 1).position(|&byte| byte == b'\n');
            match end {
                Some(end) if self.unsent.is_empty() => {
                    self.lent = end + 1;
                    return Ok(Ok(&self.stdout.bytes[..end]));
                }
                None if self.stdout.bytes.len() > longest => return Ok(Err(Silence::TooLong)),
                _ if was_late => return Ok(Err(Silence::Late)),
                _ => cancel.check()?,
            }
            // One last look after the deadline, in case it was we who were held up.
            was_late = is_late();
            let patience = if was_late { Duration::ZERO } else { GLANCE };
            if !self.exchange(end.is_none(), patience)?
                && let Some(ending) = self.ending()
            {
                self.unsent.clear();
                if end.is_none() && !self.stdout.fill() {
                    doubt::raise(doubt::AFTER_AN_EXIT);
                    return Ok(Err(Silence::Ended(ending)));
                }
            }
        }
    }

    /// Waits until a stream is ready and serves it. Says whether standard output brought anything.
    fn exchange(&mut self, wants_output: bool, patience: Duration) -> Result<bool> {
        let input = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        let streams = [
            (wants_output && self.stdout.is_open).then(|| (self.stdout.file.as_fd(), PollFlags::IN)),
            self.stderr.is_open.then(|| (self.stderr.file.as_fd(), PollFlags::IN)),
            input.map(|file| (file.as_fd(), PollFlags::OUT)),
        ];
        let mut polled: Vec<_> =
            streams.iter().flatten().map(|&(file, event)| PollFd::from_borrowed_fd(file, event)).collect();
        let patience = if self.stdout.is_open { patience } else { patience.min(SHORT_GLANCE) };
        match poll(&mut polled, Timespec::try_from(patience).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(cause) => return Err(system_error(cause.into())),
        }
        let mut events = polled.iter().map(|file| !file.revents().is_empty());
        let [stdout, stderr, stdin] = streams.map(|stream| stream.is_some() && events.next() == Some(true));
        if stderr {
            self.stderr.fill_tail();
        }
        if stdin {
            self.send(&[]);
        }
        Ok(stdout && self.stdout.fill())
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// How the child ended, if it has. It stays unreaped, so that its group's id stays ours.
    fn ending(&self) -> Option<String> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let Ok(status) = waitid(WaitId::Pid(self.pid()), options) else { return Some("exited".to_owned()) };
        let status = status?;
        doubt::raise_if_signalled(status.terminating_signal(), status.exit_status());
        Some(match status.terminating_signal() {
            None => format!("exited with status {}", status.exit_status().unwrap_or_default()),
            Some(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => format!("was killed by {name}"),
                None => format!("was killed by signal {signal}"),
            },
        })
    }

    /// Whether the child has ended. If not, makes room for what it is writing.
    pub fn has_ended(&mut self) -> bool {
        let has_ended = self.ending().is_some();
        if !has_ended {
            self.stderr.fill_tail();
        }
        has_ended
    }

    /// Lets the child run until it exits or `deadline` passes, and ignores its standard output.
    pub fn await_exit(&mut self, deadline: Deadline, cancel: &Cancel) -> Result<()> {
        while self.ending().is_none() && !deadline.has_passed() {
            cancel.check()?;
            self.stdout.bytes.clear();
            self.lent = 0;
            self.exchange(true, GLANCE)?;
        }
        Ok(())
    }

    /// The start of a line that never ended.
    pub fn unfinished_line(&self) -> String {
        String::from_utf8_lossy(&self.stdout.bytes[self.lent..]).into_owned()
    }

    /// The end of what the child has written to its stderr so far.
    pub fn stderr_tail(&mut self) -> String {
        self.stderr.tail()
    }

    /// Returns the stderr collected so far, and goes on collecting after `earlier`, which an earlier call returned.
    pub fn replace_stderr(&mut self, earlier: Vec<u8>) -> Vec<u8> {
        self.stderr.catch_up();
        std::mem::replace(&mut self.stderr.bytes, earlier)
    }

    /// Kills the child's whole process group.
    pub fn kill(&mut self) {
        // Both calls fail only if the target is gone already. The child may have left its group.
        let _ = kill_process_group(self.pid(), Signal::KILL);
        let _ = self.child.kill();
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        self.kill();
        let _ = self.reaper.forget(self.stdout.file.as_raw_fd());
        let _ = self.child.wait();
    }
}

/// Gives `command` its three streams and returns our ends of them.
fn connect(command: &mut Command, output: ChildOutput) -> io::Result<[OwnedFd; 3]> {
    let pipe = || io::pipe().map(|(reader, writer)| (OwnedFd::from(reader), OwnedFd::from(writer)));
    let (stdin, stderr) = (pipe()?, pipe()?);
    let stdout = match output {
        ChildOutput::Pipe => pipe()?,
        ChildOutput::Terminal => open_terminal()?,
    };
    command.stdin(stdin.0).stdout(stdout.1).stderr(stderr.1);
    let ours = [stdin.1, stdout.0, stderr.0];
    ours.iter().try_for_each(|file| ioctl_fionbio(file, true))?;
    Ok(ours)
}

/// The reading and the writing end of a pseudo-terminal, through which bytes pass unchanged.
fn open_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let reader = open("/dev/ptmx", flags, Mode::empty())?;
    grantpt(&reader)?;
    unlockpt(&reader)?;
    let writer = open(ptsname(&reader, Vec::new())?, flags, Mode::empty())?;
    let mut settings = tcgetattr(&writer)?;
    settings.make_raw();
    tcsetattr(&writer, OptionalActions::Now, &settings)?;
    Ok((reader, writer))
}
