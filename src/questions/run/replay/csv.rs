//! A replay as CSV.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use super::player::Replay;
use super::rows::ReplayRows;
use crate::error::{Cancel, Error, Message, Result};
use crate::results::cell::{Cell, CellSink};
use crate::results::csv_text::CsvText;
use crate::results::table::ColumnType;

/// Writes a header and rows, and keeps the first failure.
struct Printer<W: Write> {
    writer: BufWriter<W>,
    /// The header waits here for the first row, so that a replay that is refused prints nothing.
    unwritten: CsvText,
    failure: Option<std::io::Error>,
}

impl<W: Write> ReplayRows for Printer<W> {
    fn set_header(&mut self, header: Vec<(String, ColumnType)>) {
        header.iter().for_each(|(title, _)| self.put(Cell::Text(title)));
        self.unwritten.end_row();
    }

    fn put(&mut self, cell: Cell) {
        self.unwritten.put(cell);
    }

    fn end_row(&mut self) -> ControlFlow<()> {
        self.unwritten.end_row();
        self.failure = self.failure.take().or_else(|| self.writer.write_all(&self.unwritten.bytes).err());
        self.unwritten.bytes.clear();
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn print<W: Write>(
    out: W,
    fill: impl FnOnce(&mut Printer<W>) -> Result<Vec<Message>>,
) -> Result<Vec<Message>> {
    let writer = BufWriter::with_capacity(1 << 16, out);
    let mut printer = Printer { writer, unwritten: CsvText::default(), failure: None };
    let (warnings, Printer { mut writer, unwritten, failure }) = (fill(&mut printer)?, printer);
    let written =
        failure.map_or_else(|| writer.write_all(&unwritten.bytes).and_then(|()| writer.flush()), Err);
    written.map(|()| warnings).map_err(|cause| Error::writing(Path::new("the replay"), cause))
}

impl Replay {
    /// Plays the tournament, and writes a CSV row for each fight. Returns warnings.
    pub fn write_fights(&self, out: impl Write, cancel: &Cancel) -> Result<Vec<Message>, Error> {
        print(out, |printer| self.put_fights(printer, cancel))
    }

    /// Plays the tournament, and writes a CSV row for each round. Returns warnings.
    pub fn write_rounds(&self, out: impl Write, cancel: &Cancel) -> Result<Vec<Message>, Error> {
        print(out, |printer| self.put_rounds(printer, cancel))
    }

    /// Plays the tournament, and writes a CSV row for each line to or from an outside agent. Returns warnings.
    pub fn write_lines(&self, out: impl Write, cancel: &Cancel) -> Result<Vec<Message>, Error> {
        print(out, |printer| self.put_lines(printer, cancel))
    }
}
