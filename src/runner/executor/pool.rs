//! Thread pools, kept between experiments so that a small one does not spend its time starting threads.

use std::sync::{Mutex, MutexGuard};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

const MOST_IDLE: usize = 4;

/// With the process that started each, since a forked child has none of the threads.
static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// This process's idle pools. It never waits for the lock, which in a forked child nobody may be left to release.
fn idle() -> Option<MutexGuard<'static, Vec<(u32, ThreadPool)>>> {
    let (mut idle, process) = (IDLE.try_lock().ok()?, std::process::id());
    // Dropping a parent's pool would take the locks of its threads.
    idle.extract_if(.., |(owner, _)| *owner != process).for_each(std::mem::forget);
    Some(idle)
}

/// Lends `work` a pool of its own, whose jobs may therefore wait for each other.
pub(super) fn with_pool<T>(threads: usize, work: impl FnOnce(&ThreadPool) -> T) -> Result<T> {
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
