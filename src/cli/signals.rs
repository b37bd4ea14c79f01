//! Stopping within a second of Ctrl-C.

use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::{Cancel, Error, Result};

/// Work normally stops in milliseconds. Whatever has not by now is cut off, which loses nothing saved.
const GRACE: Duration = Duration::from_millis(700);

/// Makes Ctrl-C, and a scheduler's SIGTERM, set `cancel`.
pub(super) fn watch(cancel: &Cancel) -> Result<()> {
    let failed = |cause| Error::failed(format!("cannot watch for Ctrl-C: {cause}"));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, cancel.0.clone()).map_err(failed)?;
    }
    // Passing a limit on file size is then an error with a message, like a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).map_err(failed)?;
    let cancel = cancel.clone();
    let enforce = move || {
        while !cancel.is_set() {
            std::thread::sleep(Duration::from_millis(50));
        }
        std::thread::sleep(GRACE);
        std::process::exit(announce_interruption().into());
    };
    std::thread::Builder::new().spawn(enforce).map(drop).map_err(failed)
}

/// Returns the exit status.
pub(super) fn announce_interruption() -> u8 {
    super::console::remark(
        "interrupted; repeat the command to finish (`run` keeps its finished tournaments)",
    );
    130
}
