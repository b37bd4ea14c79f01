//! Stopping within a second of Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::failure::{Failure, Result};

/// Work normally stops in milliseconds. Whatever has not by now is cut off, which loses nothing saved.
const GRACE: Duration = Duration::from_millis(700);

/// Makes Ctrl-C, a scheduler's SIGTERM and a closed terminal's SIGHUP set `flag`.
pub(super) fn watch(flag: Arc<AtomicBool>) -> Result<()> {
    let failed = |cause| Failure::failed(format!("cannot watch for Ctrl-C: {cause}"));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone()).map_err(failed)?;
    }
    #[cfg(unix)]
    if !is_under_nohup() {
        signal_hook::flag::register(libc::SIGHUP, flag.clone()).map_err(failed)?;
    }
    // Passing a limit on file size is then an error with a message, like a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(failed)?;
    let enforce = move || {
        while !flag.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(50));
        }
        std::thread::sleep(GRACE);
        std::process::exit(announce_interruption().into());
    };
    std::thread::Builder::new().spawn(enforce).map(drop).map_err(failed)
}

#[cfg(unix)]
fn is_under_nohup() -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only writes the current one there.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Says that the command was interrupted, and returns its exit status.
pub(super) fn announce_interruption() -> u8 {
    super::console::remark(
        "interrupted; repeat the command to finish (the games that were finished are kept)",
    );
    130
}
