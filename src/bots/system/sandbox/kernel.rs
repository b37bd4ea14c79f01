//! Has Linux enforce a confinement, with Landlock.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags, open};
use rustix::io::Errno;

use super::paths::Readable;
use super::seccomp;

/// The Landlock ABI of Linux 6.7, the first that can deny TCP.
const OLDEST: ABI = ABI::V4;
/// Features newer than [`OLDEST`], up to this ABI, are used where the kernel has them.
const NEWEST: ABI = ABI::V10;

/// A ruleset that allows nothing.
fn ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .handle_access(AccessNet::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()
}

/// Confines the calling thread for good. It neither allocates nor locks.
fn enforce(ruleset: RulesetCreated, filter: &seccomp::Filter) -> io::Result<()> {
    // A setuid program could otherwise be run confined, and Landlock refuses that unless this succeeds.
    ruleset.no_new_privs(true).restrict_self().map_err(|_| io::Error::last_os_error())?;
    filter.install()
}

/// Tests confinement on a thread that then ends, since a container may forbid what its kernel has.
pub(super) fn check() -> io::Result<()> {
    let ruleset = ruleset().map_err(|_| io::Error::other("this kernel's Landlock is missing or too old"))?;
    let trial = std::thread::Builder::new().spawn(move || enforce(ruleset, &seccomp::Filter::new()))?;
    trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn allow(ruleset: &mut RulesetCreated, path: &Path, access: BitFlags<AccessFs>) -> io::Result<()> {
    match open(path, OFlags::PATH | OFlags::CLOEXEC | OFlags::NOFOLLOW, Mode::empty()) {
        Ok(file) => ruleset.add_rule(PathBeneath::new(file, access)).map(drop).map_err(io::Error::other),
        Err(Errno::NOENT | Errno::ACCESS) => Ok(()),
        Err(cause) => Err(cause.into()),
    }
}

/// Has `command` confine its process, which also inherits no open file but its three streams.
pub(super) fn confine(command: &mut Command, readable: &Readable, scratch: &Path) -> io::Result<()> {
    let mut ruleset = ruleset().map_err(io::Error::other)?;
    let stream = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let everything = AccessFs::from_all(NEWEST) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    (readable.whole.iter().map(|path| (path.as_path(), AccessFs::from_read(NEWEST))))
        .chain(readable.listed.iter().map(|path| (path.as_path(), AccessFs::ReadDir.into())))
        .chain([(Path::new("/dev/null"), stream), (scratch, everything)])
        .try_for_each(|(path, access)| allow(&mut ruleset, path, access))?;
    let (mut ruleset, filter) = (Some(ruleset), seccomp::Filter::new());
    let in_child = move || {
        let mut ruleset = ruleset.take().ok_or(Errno::INVAL)?;
        // `/dev/stdout` leads to a program's own pseudo-terminal. A pipe needs no rule, and takes none.
        // SAFETY: the child's standard output is open.
        let output = unsafe { std::os::fd::BorrowedFd::borrow_raw(libc::STDOUT_FILENO) };
        let _ = (&mut ruleset).add_rule(PathBeneath::new(output, stream));
        // SAFETY: this takes no pointer, and closes nothing before the program runs.
        if unsafe { libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC) }
            != 0
        {
            return Err(io::Error::last_os_error());
        }
        enforce(ruleset, &filter)
    };
    // SAFETY: `in_child` neither allocates nor locks, and makes only system calls.
    unsafe { command.pre_exec(in_child) };
    Ok(())
}
