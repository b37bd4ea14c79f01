//! The system's limits on open files, pseudo-terminals and processes.

use std::io;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::error::{Error, Result};
use crate::text::grouped;

/// How many dismissed programs a thread lets linger beyond its largest population.
pub(in crate::bots) const LINGERING: usize = 8;

const FILES_A_PROGRAM: u64 = 3;
/// The open files of a reaper, a Python host, and a child that is being started.
const FILES_A_THREAD: u64 = 16;
/// The open files of the standard streams and the result folder.
const FILES_A_RUN: u64 = 32;
/// The processes of a reaper, and of a Python host with its worker.
const PROCESSES_A_THREAD: u64 = 3;

/// The most threads, up to `wanted`, that can each keep `program_agents` programs alive.
///
/// Raises the soft limit on open files as far as that needs. Gives one thread even where that might
/// not fit, since a population need not reach its capacity.
pub(crate) fn affordable_threads(program_agents: u32, wanted: usize) -> Result<usize> {
    let programs = if program_agents == 0 { 0 } else { u64::from(program_agents) + LINGERING as u64 };
    let files = programs * FILES_A_PROGRAM + FILES_A_THREAD;
    let allowed = raise_open_files(files.saturating_mul(wanted as u64).saturating_add(FILES_A_RUN));
    let bounds = [
        Some(allowed.saturating_sub(FILES_A_RUN) / files),
        free_terminals().and_then(|free| free.checked_div(programs)),
        getrlimit(Resource::Nproc).current.map(|limit| limit / (programs + PROCESSES_A_THREAD)),
    ];
    Ok(bounds.into_iter().flatten().fold(wanted as u64, u64::min).max(1) as usize)
}

/// Raises the soft limit on open files toward `needed`, and returns the limit that then holds.
fn raise_open_files(needed: u64) -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    let mut target = needed.min(maximum.unwrap_or(u64::MAX));
    // macOS refuses values that its hard limit seems to allow.
    while target > current && setrlimit(Resource::Nofile, Rlimit { current: Some(target), maximum }).is_err()
    {
        target /= 2;
    }
    target.max(current)
}

fn terminal_setting(name: &str) -> Option<u64> {
    std::fs::read_to_string(format!("/proc/sys/kernel/pty/{name}")).ok()?.trim().parse().ok()
}

fn free_terminals() -> Option<u64> {
    if cfg!(target_os = "macos") {
        // The default of kern.tty.ptmx_max.
        return Some(511);
    }
    Some(terminal_setting("max")?.saturating_sub(terminal_setting("reserve")? + terminal_setting("nr")?))
}

/// Describes the limit if `cause` says that the system has run out of something, which is no agent's fault.
pub(super) fn exhausted_limit(cause: &io::Error) -> Option<String> {
    let shown = |limit: Option<u64>| limit.map_or("set by the system".to_owned(), grouped);
    Some(match Errno::from_io_error(cause)? {
        Errno::MFILE => format!(
            "open files ran out: the limit is {} (`ulimit -n`), and each program needs {FILES_A_PROGRAM}",
            shown(getrlimit(Resource::Nofile).current)
        ),
        Errno::NFILE => {
            "open files ran out: the limit is the whole system's (`sysctl fs.file-max`)".to_owned()
        }
        Errno::NOSPC | Errno::NXIO => format!(
            "pseudo-terminals ran out: the limit is {} (`sysctl kernel.pty.max`), and each program needs one",
            shown(terminal_setting("max"))
        ),
        Errno::AGAIN => format!(
            "processes ran out: the limit is {} (`ulimit -u`), or a container's own",
            shown(getrlimit(Resource::Nproc).current)
        ),
        Errno::NOMEM => "memory ran out".to_owned(),
        _ => return None,
    })
}

/// The error for a system call that failed through no fault of an agent.
pub(in crate::bots) fn system_error(cause: io::Error) -> Error {
    Error::failed(match exhausted_limit(&cause) {
        Some(limit) => format!(
            "{limit}; raise the limit, or lower `rules.capacity` or {}",
            crate::error::option("threads")
        ),
        None => format!("cannot run outside agents: {cause}"),
    })
}
