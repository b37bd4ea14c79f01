//! Playing and reading games that each give only a few numbers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::executor::Player;
use super::plan::{decode, encode};
use super::tabulator::{Chunks, Findings};
use super::tournament::measured::Incidents;
use super::tournament::worker::Worker;
use crate::error::Result;
use crate::model::strategy::outside_agents::Fault;
use crate::results::fault_row::GameFaultRow;
use crate::results::payoff_error::PayoffError;
use crate::results::sink::Sink;

struct ListingPlayer<T, F> {
    play: F,
    games: Vec<T>,
}

/// A player whose chunk is a list of games. `play` gives all the games of one replicate.
pub(crate) fn player<'a, T: Serialize + 'a>(
    play: impl FnMut(u32, &mut Worker) -> Result<Vec<T>> + 'a,
) -> Box<dyn Player + 'a> {
    Box::new(ListingPlayer { play, games: Vec::new() })
}

impl<T: Serialize, F: FnMut(u32, &mut Worker) -> Result<Vec<T>>> Player for ListingPlayer<T, F> {
    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<usize> {
        let games = (self.play)(replicate, worker)?;
        let bytes = size_of_val(&games[..]);
        self.games.extend(games);
        Ok(bytes)
    }

    fn take_chunk(&mut self) -> Result<Vec<u8>> {
        encode(&std::mem::take(&mut self.games))
    }
}

/// Reads the games of some chunks in order, holding one chunk at a time. If a chunk cannot be read, the games end
/// early and `finish` returns the error.
pub(crate) struct SavedGames<'a, T> {
    chunks: Chunks<'a>,
    current: std::vec::IntoIter<T>,
    outcome: Result<()>,
}

impl<'a, T: DeserializeOwned> SavedGames<'a, T> {
    pub fn new(chunks: Chunks<'a>) -> Self {
        SavedGames { chunks, current: Vec::new().into_iter(), outcome: Ok(()) }
    }

    pub fn has_more(&mut self) -> bool {
        while self.current.len() == 0 && self.outcome.is_ok() {
            let Some(chunk) = self.chunks.next() else { break };
            let games = chunk.and_then(|(_, bytes)| decode::<Vec<T>>(&bytes));
            self.outcome = games.map(|games| self.current = games.into_iter());
        }
        self.current.len() > 0
    }

    pub fn finish(self) -> Result<()> {
        self.outcome
    }
}

impl<T: DeserializeOwned> Iterator for SavedGames<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.has_more().then(|| self.current.next())?
    }
}

/// All the games in these chunks, in order.
pub(crate) fn games<T: DeserializeOwned>(chunks: Chunks) -> Result<Vec<T>> {
    let mut saved = SavedGames::new(chunks);
    let games = saved.by_ref().collect();
    saved.finish().map(|()| games)
}

/// What came up in some games, besides their values.
#[derive(Default)]
pub(crate) struct GameTotals {
    tournaments: u64,
    faults: u64,
    payoff_error: PayoffError,
}

impl GameTotals {
    /// Counts this many `games`, and writes their faults.
    pub fn add(
        &mut self,
        games: u64,
        incidents: Incidents,
        title: impl Fn() -> String,
        replicate: u32,
        sink: &mut dyn Sink,
    ) {
        let Incidents { faults, payoff_error } = incidents;
        self.merge(GameTotals { tournaments: games, faults: faults.len() as u64, payoff_error });
        for (round, strategy, Fault { kind, detail }) in faults {
            sink.push(GameFaultRow { game: title(), replicate, round, strategy, kind, detail });
        }
    }

    pub fn merge(&mut self, other: GameTotals) {
        self.tournaments += other.tournaments;
        self.faults += other.faults;
        self.payoff_error.merge(other.payoff_error);
    }

    pub fn report(self, findings: &mut Findings) {
        findings.set("tournaments", self.tournaments);
        findings.set("faults", self.faults);
        findings.warnings.extend(self.payoff_error.warning());
    }
}
