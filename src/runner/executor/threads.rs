//! Running one job on every thread, until all are done or one fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Cancel, Error, ErrorKind, Result};
use crate::runner::tournament::worker::Worker;
use crate::text::excerpt;

const TICK: Duration = Duration::from_millis(25);

#[derive(Clone)]
pub(crate) struct Executor {
    pub threads: usize,
    /// Whether an outside agent's fault fails the work.
    pub strict: bool,
    /// Whether entries are confined.
    pub sandbox: bool,
    /// The result folder, which confined entries must not read.
    pub out: Option<PathBuf>,
    pub cancel: Cancel,
}

/// Something to do often on the caller's thread while others work. An error stops them.
pub(crate) type Tick<'a> = Option<&'a mut dyn FnMut() -> Result<()>>;

/// Turns a panic, which a user's strategy may raise, into an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::failed(format!("Rust code panicked: {}", excerpt(text.unwrap_or("no message")))))
    })
}

impl Executor {
    /// What a thread needs to play games, until `stop` is set.
    pub fn worker(&self, stop: &Cancel) -> Worker {
        let mut worker = Worker::new(stop, self.strict);
        worker.hosts.set_sandbox(self.sandbox, self.out.as_deref());
        worker
    }

    /// This executor with no more threads than there are `tasks`.
    pub fn for_tasks(&self, tasks: u64) -> Executor {
        Executor { threads: (self.threads as u64).min(tasks).max(1) as usize, ..self.clone() }
    }

    /// Calls `job` once on each thread, with a flag that tells it to stop. The first error stops them all.
    pub fn on_each_thread(&self, job: impl Fn(&Cancel) -> Result<()> + Sync, mut tick: Tick) -> Result<()> {
        let (stop, mut failure) = (Cancel::default(), None::<Error>);
        if self.threads == 1 && tick.is_none() {
            failure = catch_panic(|| job(&self.cancel)).err();
        } else {
            with_pool(self.threads, |pool| {
                pool.in_place_scope(|scope| {
                    let (sender, results) = mpsc::channel();
                    for _ in 0..self.threads {
                        let (sender, stop, job) = (sender.clone(), &stop, &job);
                        // The receiver outlives the scope's jobs.
                        scope.spawn(move |_| drop(sender.send(catch_panic(|| job(stop)))));
                    }
                    drop(sender);
                    loop {
                        let result = match results.recv_timeout(TICK) {
                            Ok(result) => result,
                            Err(RecvTimeoutError::Timeout) => {
                                (self.cancel.check()).and_then(|()| tick.as_mut().map_or(Ok(()), catch_panic))
                            }
                            Err(RecvTimeoutError::Disconnected) => break,
                        };
                        if let Err(error) = result {
                            stop.cancel();
                            // The threads that this stops only say that they were stopped.
                            let first = failure.take().filter(|first| first.kind() != ErrorKind::Interrupted);
                            failure = first.or(Some(error));
                        }
                    }
                });
            })?;
        }
        // An agent that the same Ctrl-C reached has not failed.
        self.cancel.check()?;
        failure.map_or(Ok(()), Err)
    }

    /// Does the `tasks` on all threads, and gives their results to `take` in order.
    ///
    /// A thread waits for its turn before it goes on, so no more results are held than there are threads.
    pub fn in_order<Task: Sync, T>(
        &self,
        tasks: &[Task],
        work: impl Fn(&Task) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let (claimed, taken, turn_passed) = (AtomicUsize::new(0), Mutex::new((0, take)), Condvar::new());
        let job = |stop: &Cancel| loop {
            stop.check()?;
            let index = claimed.fetch_add(1, Ordering::Relaxed);
            let Some(task) = tasks.get(index) else { return Ok(()) };
            let result = work(task)?;
            let mut taken = taken.lock().unwrap_or_else(PoisonError::into_inner);
            while taken.0 != index {
                stop.check()?;
                taken = turn_passed.wait_timeout(taken, TICK).unwrap_or_else(PoisonError::into_inner).0;
            }
            (taken.1)(result)?;
            taken.0 += 1;
            turn_passed.notify_all();
        };
        self.for_tasks(tasks.len() as u64).on_each_thread(job, None)
    }
}

/// The most thread pools that are kept.
const MOST_IDLE: usize = 4;

/// Thread pools that are kept between experiments, so that a small one does not spend its time starting threads.
/// Each has the id of the process that started it, since a forked child has none of the threads.
static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// This process's idle pools. It never waits for the lock, which in a forked child nobody may be left to release.
fn idle() -> Option<MutexGuard<'static, Vec<(u32, ThreadPool)>>> {
    let (mut idle, process) = (IDLE.try_lock().ok()?, std::process::id());
    // Dropping a parent's pool would take the locks of its threads.
    idle.extract_if(.., |(owner, _)| *owner != process).for_each(std::mem::forget);
    Some(idle)
}

/// Lends `work` a pool of its own, whose jobs may therefore wait for each other.
fn with_pool<T>(threads: usize, work: impl FnOnce(&ThreadPool) -> T) -> Result<T> {
    let fits = |(_, pool): &mut (u32, ThreadPool)| pool.current_num_threads() == threads;
    let pool = match idle().and_then(|mut idle| idle.extract_if(.., fits).next()) {
        Some((_, pool)) => pool,
        None => (ThreadPoolBuilder::new().num_threads(threads).build())
            .map_err(|cause| Error::failed(format!("cannot start {threads} threads")).because(cause))?,
    };
    let result = work(&pool);
    if let Some(mut idle) = idle() {
        idle.insert(0, (std::process::id(), pool));
        idle.truncate(MOST_IDLE);
    }
    Ok(result)
}
