//! Which of an experiment's tournaments a replay asks for.

use crate::error::Error;
use crate::error::{Result, option};
use crate::text::{excerpt, fold};

/// The most games that a message lists.
const LISTED: usize = 24;

pub(crate) struct Choice {
    pub point: u32,
    pub replicate: u32,
    /// Which game, where a point has several that each have replicates.
    pub game: Option<String>,
    /// Says which game was taken, if there were several and none was named.
    pub note: Option<String>,
}

fn below(what: &str, chosen: u32, count: u32) -> Result<u32> {
    match chosen < count {
        true => Ok(chosen),
        false => Err(Error::input(format!("there is no {what} {chosen}; they run from 0 to {}", count - 1))
            .at_key(what)),
    }
}

impl Choice {
    pub fn point_among(&self, points: u32) -> Result<u32> {
        below("point", self.point, points)
    }

    pub fn check_replicate(&self, replicates: u32) -> Result<()> {
        below("replicate", self.replicate, replicates).map(drop)
    }

    /// The place of the chosen game among those with these `titles`. It is the first unless one is named.
    pub fn game_among(&mut self, titles: impl Iterator<Item = String>) -> Result<usize> {
        let titles: Vec<String> = titles.collect();
        let rest = if titles.len() > LISTED { ", and more" } else { "" };
        let all = titles
            .iter()
            .take(LISTED)
            .map(|title| format!("`{}`", excerpt(title)))
            .collect::<Vec<_>>()
            .join(", ")
            + rest;
        match (&self.game, titles.first()) {
            (_, None) => Err(Error::input(format!("it has no tournaments at point {}", self.point))),
            (Some(typed), _) => titles.iter().position(|title| fold(title) == fold(typed)).ok_or_else(|| {
                Error::in_option(
                    "game",
                    format!("there is no game `{}`; the games are {all}", excerpt(typed)),
                )
            }),
            (None, Some(_)) => {
                self.note = (titles.len() > 1).then(|| {
                    format!("this is the first of several games; {} chooses among {all}", option("game"))
                });
                Ok(0)
            }
        }
    }

    /// Refuses a game, where a point has only one.
    pub fn refuse_game(&self) -> Result<()> {
        let cause = "a point and a replicate are enough to choose one of these tournaments; leave it out";
        self.game.as_ref().map_or(Ok(()), |_| Err(Error::in_option("game", cause)))
    }
}
