//! Reading a search's games back one chunk at a time, since a large budget has more of them than fit in memory.

use crate::error::Result;
use crate::runner::plan::decode;
use crate::runner::tabulator::Chunks;
use crate::runner::tournament::measured::Measured;

/// The games in some chunks, in order. They end early if a chunk cannot be read, which `finish` then reports.
pub(super) struct SavedGames<'a> {
    chunks: Chunks<'a>,
    current: std::vec::IntoIter<Measured>,
    outcome: Result<()>,
}

impl<'a> SavedGames<'a> {
    pub fn new(chunks: Chunks<'a>) -> SavedGames<'a> {
        SavedGames { chunks, current: Vec::new().into_iter(), outcome: Ok(()) }
    }

    pub fn has_more(&mut self) -> bool {
        while self.current.len() == 0 && self.outcome.is_ok() {
            let Some(chunk) = self.chunks.next() else { break };
            let games = chunk.and_then(|(_, bytes)| decode::<Vec<Measured>>(&bytes));
            self.outcome = games.map(|games| self.current = games.into_iter());
        }
        self.current.len() > 0
    }

    pub fn finish(self) -> Result<()> {
        self.outcome
    }
}

impl Iterator for SavedGames<'_> {
    type Item = Measured;

    fn next(&mut self) -> Option<Measured> {
        self.has_more().then(|| self.current.next())?
    }
}
