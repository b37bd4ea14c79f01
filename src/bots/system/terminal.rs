//! A pseudo-terminal for a child's output.
//!
//! C and Python flush each line that goes to a terminal, but nothing that goes to a pipe. So this
//! is what makes a bot that never flushes answer, however it was linked.

use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{grantpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

/// The reading and the writing end. Bytes pass unchanged.
pub(super) fn open_raw() -> io::Result<(OwnedFd, OwnedFd)> {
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
