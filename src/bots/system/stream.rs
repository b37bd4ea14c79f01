//! Reading what a child writes, without blocking.

use std::os::fd::OwnedFd;

use rustix::io::Errno;

const KEPT_TAIL: usize = 2000;

/// A stream from the child, and what has been read of it.
pub(super) struct Stream {
    pub file: OwnedFd,
    pub is_open: bool,
    pub bytes: Vec<u8>,
}

impl Stream {
    pub fn new(file: OwnedFd) -> Stream {
        Stream { file, is_open: true, bytes: Vec::new() }
    }

    /// Reads once, and says whether anything came.
    pub fn fill(&mut self) -> bool {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
        match rustix::io::read(&self.file, &mut buffer) {
            Ok((bytes, _)) if !bytes.is_empty() => {
                self.bytes.extend_from_slice(bytes);
                return true;
            }
            Err(Errno::AGAIN | Errno::INTR) => {}
            // A terminal ends with an error, a pipe with nothing.
            _ => self.is_open = false,
        }
        false
    }

    /// Like [`Stream::fill`], but keeps only the last [`KEPT_TAIL`] bytes.
    pub fn fill_tail(&mut self) -> bool {
        let came = self.fill();
        self.bytes.drain(..self.bytes.len().saturating_sub(KEPT_TAIL));
        came
    }

    /// Reads all that has been written so far, and keeps the end.
    pub fn catch_up(&mut self) {
        // These reads empty the largest pipe, yet end even if the child is still writing.
        for _ in 0..64 {
            if !self.fill_tail() {
                break;
            }
        }
    }

    /// The end of all that has been written, from the start of a line if it was cut.
    pub fn tail(&mut self) -> String {
        self.catch_up();
        let tail = String::from_utf8_lossy(&self.bytes);
        match tail.split_once('\n') {
            _ if self.bytes.len() < KEPT_TAIL => tail.into_owned(),
            Some((_, whole_lines)) if !whole_lines.trim().is_empty() => format!("…\n{whole_lines}"),
            _ => format!("…{tail}"),
        }
    }
}
