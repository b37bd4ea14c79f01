//! Running one job on every thread, until all are done or one fails.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::arena::Worker;
use crate::error::{Cancel, Error, ErrorKind, Result};
use crate::outside;
use crate::scenario::Scenario;

pub(crate) const MOST_THREADS: usize = 4096;

/// Who plays: how many threads, and what stops them.
#[derive(Clone)]
pub(crate) struct Crew {
    pub threads: usize,
    pub strict: bool,
    pub cancel: Cancel,
}

/// Every core, or as many as Slurm has given this job: a task can see cores that are not its own.
fn default_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let allocated = |name| std::env::var(name).ok()?.trim().parse().ok().filter(|&cpus: &usize| cpus > 0);
    ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].into_iter().find_map(allocated).unwrap_or(cores)
}

impl Crew {
    /// Checks that the scenario's outside agents start, and fits the threads to what they need.
    pub fn hire(scenario: &Scenario, threads: Option<usize>, strict: bool, cancel: &Cancel) -> Result<Crew> {
        let mut threads = threads.unwrap_or_else(|| default_threads().min(MOST_THREADS));
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::input(format!("threads: expected 1 to {MOST_THREADS}, found {threads}")));
        }
        if !scenario.survey.outsiders.is_empty() {
            threads = outside::affordable_threads(scenario.survey.program_agents, threads)?;
        }
        outside::probe(&scenario.survey.outsiders, cancel)?;
        Ok(Crew { threads, strict, cancel: cancel.clone() })
    }

    /// Calls `job` once on each thread, and `tick` often on this one. The first error stops them all.
    pub fn work(
        &self,
        job: impl Fn(&mut Worker) -> Result<()> + Sync,
        mut tick: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        /// Stops the other threads if a user's strategy panics.
        struct StopOnPanic<'a>(&'a Cancel);
        impl Drop for StopOnPanic<'_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.cancel();
                }
            }
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool =
            pool.map_err(|cause| Error::failed(format!("cannot start {} threads: {cause}", self.threads)))?;
        let (stop, mut failure) = (Cancel::default(), None::<Error>);
        pool.in_place_scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..self.threads {
                let (sender, stop, job) = (sender.clone(), &stop, &job);
                scope.spawn(move |_| {
                    let _guard = StopOnPanic(stop);
                    let result = job(&mut Worker::new(stop, self.strict));
                    // The receiver outlives the scope's jobs.
                    let _ = sender.send(result);
                });
            }
            drop(sender);
            loop {
                let result = match results.recv_timeout(Duration::from_millis(25)) {
                    Ok(result) => result,
                    Err(RecvTimeoutError::Timeout) => self.cancel.check().and_then(|()| tick()),
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                if let Err(error) = result {
                    stop.cancel();
                    // The threads that this stops only say that they were stopped.
                    failure =
                        failure.take().filter(|first| first.kind() != ErrorKind::Interrupted).or(Some(error));
                }
            }
        });
        // An agent that the same Ctrl-C reached has not failed.
        self.cancel.check()?;
        failure.map_or(Ok(()), Err)
    }
}
