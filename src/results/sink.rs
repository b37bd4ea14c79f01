//! Where rows go as they are made.

use super::cell::CellSink;
use super::csv_text::CsvText;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    Whole,
    /// A whole number, or an empty cell.
    OptionalWhole,
    Real,
    Text,
    /// Stands for a column of text for `case` and for each swept key.
    Keys,
}

/// A table's name and columns.
pub(crate) struct Schema {
    pub name: &'static str,
    pub columns: &'static [(&'static str, ColumnKind)],
}

impl Schema {
    pub fn file(&self) -> String {
        format!("{}.csv", self.name)
    }

    pub fn header(&self, keys: &[String]) -> Vec<String> {
        let titles = self.columns.iter().flat_map(|&(title, kind)| match kind {
            ColumnKind::Keys => keys.to_vec(),
            _ => vec![title.into()],
        });
        titles.collect()
    }
}

/// Takes rows cell by cell, so that a large sweep is never held whole on its way to a file.
pub(crate) trait Sink: CellSink {
    fn start_row(&mut self, schema: &'static Schema);

    fn end_row(&mut self);

    /// Where a table's rows end up, if that is CSV. Writing straight to it saves a call for each cell.
    fn csv_text(&mut self, _schema: &'static Schema) -> Option<&mut CsvText> {
        None
    }

    /// Adds to a file that is no table.
    fn add_text(&mut self, file: &'static str, text: &str);
}
