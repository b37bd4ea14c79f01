//! `[precision]`: playing more and more replicates of a sweep point, until its intervals are narrow enough.

use std::ops::Range;

use super::chunk::read_chunk;
use crate::error::Result;
use crate::results::measures::Means;
use crate::results::stats::ladder::next_rung;
use crate::results::stats::moments::Moments;
use crate::runner::executor::{Games, Player};
use crate::runner::plan::Stages;
use crate::runner::tabulator::Chunks;
use crate::scenario::measure::Measure;
use crate::scenario::setup::Setup;

pub(super) struct Ladder<'a> {
    games: &'a dyn Games,
    point: u32,
    setup: Setup,
    means: Means,
    stage: Range<u32>,
}

impl<'a> Ladder<'a> {
    pub fn new(games: &'a dyn Games, point: u32, setup: Setup) -> Ladder<'a> {
        let most = games.replicates(point);
        // Only some cases may have a precision.
        let end = if setup.measuring.precision.is_some() { next_rung(0, most) } else { most };
        Ladder { games, point, means: Means::new(setup.precise_measures()), setup, stage: 0..end }
    }
}

impl Stages for Ladder<'_> {
    fn stage(&self) -> Range<u32> {
        self.stage.clone()
    }

    fn player(&self) -> Result<Box<dyn Player + '_>> {
        self.games.player(self.point)
    }

    fn advance(&mut self, chunks: Chunks) -> Result<()> {
        self.stage.start = self.stage.end;
        let Some(precision) = &self.setup.measuring.precision else { return Ok(()) };
        for chunk in chunks {
            read_chunk(&chunk?.1, &self.setup)?.tournaments.iter().for_each(|record| self.means.add(record));
        }
        // A rate that still has no value after 100 tournaments is not waited for.
        let is_awaited = |(measure, values): &&(Measure, Moments)| {
            values.count > 0 || !measure.needs_play || self.stage.end < 100
        };
        let mut awaited = self.means.0.iter().filter(is_awaited);
        if awaited.any(|(measure, values)| values.cautious_margin(measure.bounds) > precision.within) {
            self.stage.end = next_rung(self.stage.end, self.games.replicates(self.point));
        }
        Ok(())
    }
}
