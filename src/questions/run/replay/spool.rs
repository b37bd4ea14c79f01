//! Holding a replay back while its tournament may still be started again, as one with outside agents may.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::ControlFlow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::model::engine::Halt;

/// Passes items on to `take`, at once or at the end.
pub(super) struct Spool<'a, T> {
    take: &'a mut dyn FnMut(&T) -> ControlFlow<()>,
    /// The file that holds items back, and the number of items in it.
    file: Option<(BufWriter<File>, u64)>,
    /// Why the replay was stopped: at the wish of `take`, or by an error.
    pub stop: Option<Result<()>>,
}

fn failed(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::writing(&std::env::temp_dir(), cause)
}

impl<'a, T: Serialize + DeserializeOwned> Spool<'a, T> {
    pub fn new(take: &'a mut dyn FnMut(&T) -> ControlFlow<()>, holds_back: bool) -> Result<Self> {
        let file = holds_back.then(tempfile::tempfile).transpose().map_err(failed)?;
        Ok(Spool { take, file: file.map(|file| (BufWriter::new(file), 0)), stop: None })
    }

    /// Forgets the items that are held back.
    pub fn restart(&mut self) -> Result<(), Halt> {
        if let (Some((file, count)), None) = (&mut self.file, &self.stop) {
            *count = 0;
            self.stop = file.rewind().err().map(|cause| Err(failed(cause)));
        }
        if self.stop.is_some() { Err(Halt) } else { Ok(()) }
    }

    pub fn push(&mut self, item: &T) -> Result<(), Halt> {
        if self.stop.is_none() {
            self.stop = self.pass_on(item).map(ControlFlow::break_value).transpose();
        }
        if self.stop.is_some() { Err(Halt) } else { Ok(()) }
    }

    fn pass_on(&mut self, item: &T) -> Result<ControlFlow<()>> {
        let Some((file, count)) = &mut self.file else { return Ok((self.take)(item)) };
        let bytes = postcard::to_allocvec(item).map_err(failed)?;
        *count += 1;
        file.write_all(&bytes.len().to_le_bytes()).and_then(|()| file.write_all(&bytes)).map_err(failed)?;
        Ok(ControlFlow::Continue(()))
    }

    pub fn finish(&mut self) -> Result<()> {
        let Some((mut file, count)) = self.file.take() else { return Ok(()) };
        file.rewind().map_err(failed)?;
        let mut reader = BufReader::new(file.get_ref());
        let mut next = || -> io::Result<T> {
            let mut length = [0; size_of::<usize>()];
            reader.read_exact(&mut length)?;
            let mut bytes = vec![0; usize::from_le_bytes(length)];
            reader.read_exact(&mut bytes)?;
            postcard::from_bytes(&bytes).map_err(io::Error::other)
        };
        for _ in 0..count {
            if (self.take)(&next().map_err(failed)?).is_break() {
                break;
            }
        }
        Ok(())
    }
}
