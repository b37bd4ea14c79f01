//! Refuses to confine a process on systems other than Linux.

use std::io;
use std::path::Path;
use std::process::Command;

use super::paths::Readable;

pub(super) fn check() -> io::Result<()> {
    Err(io::Error::other("this system is not Linux"))
}

pub(super) fn confine(_: &mut Command, _: &Readable, _: &Path) -> io::Result<()> {
    check()
}
