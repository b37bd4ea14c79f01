//! A replay as a table in memory.

use std::ops::ControlFlow;

use super::player::Replay;
use super::rows::{FightTaker, ReplayRows, put_fights_of};
use crate::error::{Cancel, Error, Message, Result};
use crate::results::cell::Cell;
use crate::results::table::{ColumnType, Table};
use crate::runner::executor::resources::lack_of_room;
use crate::scenario::setup::Setup;

/// Free memory is checked each time the table gains this many rows, since a tournament's length is not known.
const ROWS_BETWEEN_LOOKS: usize = 1 << 17;

#[derive(Default)]
struct Collector {
    table: Table,
    lack: Option<String>,
}

impl ReplayRows for Collector {
    fn set_header(&mut self, header: Vec<(String, ColumnType)>) {
        self.table = Table::with_columns(header);
    }

    fn put(&mut self, cell: Cell) {
        self.table.put(cell);
    }

    fn end_row(&mut self) -> ControlFlow<()> {
        let (rows, columns) = (self.table.len(), self.table.columns().len());
        if rows.is_multiple_of(ROWS_BETWEEN_LOOKS) {
            self.lack = lack_of_room((rows * columns * Table::BYTES_OF_A_CELL) as u64);
        }
        if self.lack.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn collect(fill: impl FnOnce(&mut Collector) -> Result<Vec<Message>>) -> Result<(Table, Vec<Message>)> {
    let mut collector = Collector::default();
    let warnings = fill(&mut collector)?;
    if let Some(lack) = collector.lack {
        return Err(Error::input(format!("the replay so far takes {lack}; write it to a file instead")));
    }
    Ok((collector.table, warnings))
}

/// A row for each fight that `play` gives.
pub(super) fn table_of_fights(
    setup: &Setup,
    play: &mut dyn FnMut(FightTaker) -> Result<()>,
) -> Result<Table> {
    collect(|rows| put_fights_of(setup, rows, play).map(|()| Vec::new())).map(|(table, _)| table)
}

impl Replay {
    /// Plays the tournament, and returns a row for each fight, or each round of a standard process, and warnings.
    pub fn table(&self, cancel: &Cancel) -> Result<(Table, Vec<Message>), Error> {
        match self.has_fights() {
            true => collect(|rows| self.put_fights(rows, cancel)),
            false => collect(|rows| self.put_rounds(rows, cancel)),
        }
    }

    /// Like [`Replay::table`], for the lines to and from outside agents.
    pub fn table_of_lines(&self, cancel: &Cancel) -> Result<(Table, Vec<Message>), Error> {
        collect(|rows| self.put_lines(rows, cancel))
    }
}
