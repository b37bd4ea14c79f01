//! How many threads the machine has cores and memory for.

use std::path::Path;
use std::sync::OnceLock;

use indicatif::DecimalBytes;
use sysinfo::System;

use crate::error::{Error, Result, option};
use crate::scenario::memory::Memory;
use crate::text::counted;

pub(crate) const MOST_THREADS: usize = 4096;

/// This many bytes always fit, and asking the system would take longer than a small experiment.
const NEGLIGIBLE: u64 = 64 << 20;

/// What a thread reserves without using it: the allocator's arena, and its stack.
const ADDRESSES_OF_A_THREAD: u64 = 70 << 20;

fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.trim().parse().ok().filter(|&number| number > 0)
}

/// The threads that were asked for, or else every core. A Slurm task can see cores that are not its own.
pub(crate) fn wanted_threads(asked: Option<usize>) -> Result<usize> {
    static CORES: OnceLock<usize> = OnceLock::new();
    let default = || {
        let allocated = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].into_iter().find_map(variable);
        let cores = || *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        allocated.map_or_else(cores, |cpus| cpus as usize).min(MOST_THREADS)
    };
    match asked.unwrap_or_else(default) {
        threads @ 1..=MOST_THREADS => Ok(threads),
        threads => Err(Error::in_option("threads", format!("expected 1 to {MOST_THREADS}, found {threads}"))),
    }
}

/// A bound on memory.
struct MemoryLimit {
    bytes: u64,
    name: &'static str,
    /// Whether the limit also counts what is only reserved, which for a growing list is up to as much again.
    counts_addresses: bool,
}

impl MemoryLimit {
    fn cost(&self, bytes: u64) -> u64 {
        if self.counts_addresses { 2 * bytes + ADDRESSES_OF_A_THREAD } else { bytes.max(1) }
    }
}

/// The tightest memory limit of this process's control groups and of the groups above them.
///
/// `membership` is the text of `/proc/self/cgroup`, and `root` is where the groups are mounted. A container may see
/// only its own group there, as the root, so a folder that is missing is skipped.
fn cgroup_limit(membership: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read =
            |group: &Path| std::fs::read_to_string(mount.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    membership.lines().filter_map(limit_of).min()
}

/// The name of a Slurm job's [`MemoryLimit`].
const JOB_LIMIT: &str = "the Slurm job may use";

fn limits() -> Vec<MemoryLimit> {
    let mut system = System::new();
    system.refresh_memory();
    // Slurm sets one of the two `MEM` variables. A task with both has inherited one, usually from an interactive job.
    let cpus = variable("SLURM_CPUS_ON_NODE").or(variable("SLURM_CPUS_PER_TASK"));
    let by_cpu = variable("SLURM_MEM_PER_CPU").and_then(|each| each.checked_mul(cpus?));
    let job = by_cpu.or(variable("SLURM_MEM_PER_NODE")).map(|megabytes| megabytes.saturating_mul(1 << 20));
    let membership = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let free = Some(system.available_memory() + system.free_swap()).filter(|&bytes| bytes > 0);
    let bounds = [
        (free, "the machine has free", false),
        (cgroup_limit(&membership, Path::new("/sys/fs/cgroup")), "the container or cgroup may use", false),
        (address_limit(), "`ulimit -v` or `ulimit -d` allows", true),
        (job, JOB_LIMIT, false),
    ];
    let limit = |(bytes, name, counts_addresses): (Option<u64>, _, _)| {
        Some(MemoryLimit { bytes: bytes?, name, counts_addresses })
    };
    bounds.into_iter().filter_map(limit).collect()
}

#[cfg(unix)]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(unix))]
fn address_limit() -> Option<u64> {
    None
}

/// The most threads, up to `wanted`, that can each hold `memory`, with a warning if those are fewer.
///
/// One thread is tried even where a full population would not fit, since it need not fill up.
pub(crate) fn affordable_threads(memory: Memory, wanted: usize) -> Result<(usize, Option<String>)> {
    if memory.at_capacity.saturating_mul(wanted as u64) < NEGLIGIBLE {
        return Ok((wanted, None));
    }
    threads_within(&limits(), memory, wanted)
}

/// Refuses a tournament whose founders do not fit in a Slurm job of this many `bytes`, wherever that will run.
pub(crate) fn check_job_memory(memory: Memory, bytes: u64) -> Result<()> {
    if memory.at_capacity < NEGLIGIBLE {
        return Ok(());
    }
    threads_within(&[MemoryLimit { bytes, name: JOB_LIMIT, counts_addresses: false }], memory, 1).map(drop)
}

fn threads_within(limits: &[MemoryLimit], memory: Memory, wanted: usize) -> Result<(usize, Option<String>)> {
    let room = |limit: &MemoryLimit, bytes| limit.bytes.saturating_sub(NEGLIGIBLE) / limit.cost(bytes);
    let shortage = |limit: &MemoryLimit, bytes| {
        let reserved = if limit.counts_addresses { " and reserves up to twice that" } else { "" };
        let [needed, allowed] = [bytes, limit.bytes].map(DecimalBytes);
        format!("a tournament needs about {needed} of memory{reserved}, and {} {allowed}", limit.name)
    };
    if let Some(limit) = limits.iter().find(|limit| room(limit, memory.at_start) == 0) {
        return Err(Error::input(format!("{}; use fewer agents or cells", shortage(limit, memory.at_start))));
    }
    let tightest =
        limits.iter().map(|limit| (room(limit, memory.at_capacity), limit)).min_by_key(|(room, _)| *room);
    let Some((room, limit)) = tightest.filter(|(room, _)| *room < wanted as u64) else {
        return Ok((wanted, None));
    };
    let (threads, cause) = (room.max(1), shortage(limit, memory.at_capacity));
    let count = counted(threads, "thread");
    let warning = format!("{cause}, so this plays on {count}, whatever {} says", option("threads"));
    Ok((threads as usize, Some(warning)))
}

/// Says how far `bytes` of results are from fitting in memory, if they do not.
pub(crate) fn lack_of_room(bytes: u64) -> Option<String> {
    let limit =
        (bytes >= NEGLIGIBLE).then(limits)?.into_iter().find(|limit| limit.bytes < limit.cost(bytes))?;
    let [needed, allowed] = [limit.cost(bytes), limit.bytes].map(DecimalBytes);
    Some(format!("about {needed} of memory, and {} {allowed}", limit.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_above_a_nested_cgroup_applies() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job_1/memory.max", "2000\n"),
            ("slurm/job_1/step_0/memory.max", "max\n"),
            ("slurm/job_2/memory.max", "10\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
            ("memory/job_3/memory.limit_in_bytes", "3000\n"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, text))
                .unwrap();
        }
        for (membership, limit) in [
            ("0::/slurm/job_1/step_0\n", Some(2000)),
            ("0::/user.slice\n", None),
            ("5:cpu:/slurm/job_2\n4:memory:/job_3/task_0\n0::/\n", Some(3000)),
            ("4:memory:/docker/unseen\n", Some(7000)),
            ("", None),
        ] {
            assert_eq!(cgroup_limit(membership, root.path()), limit, "{membership}");
        }
    }
}
