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
    /// Stands for a column of counts for each of some names. Each title is this one, followed by the name.
    CountOfEach,
    /// The same for numbers with decimals.
    RealOfEach,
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

    /// The table's header. `keys` are those of the sweep, and `names` are for the kinds with a column for each.
    pub fn header(&'static self, keys: &[String], names: &[String]) -> TableHeader {
        let titles = self.columns.iter().flat_map(|&(title, kind)| match kind {
            ColumnKind::Keys => keys.to_vec(),
            ColumnKind::CountOfEach | ColumnKind::RealOfEach => {
                names.iter().map(|name| format!("{title}{name}")).collect()
            }
            _ => vec![title.into()],
        });
        TableHeader { schema: self, titles: titles.collect() }
    }

    /// What the column under a `title` holds, unless it is a key's.
    pub fn kind_of(&self, title: &str) -> Option<ColumnKind> {
        self.columns.iter().find_map(|&(own, kind)| match kind {
            ColumnKind::CountOfEach => title.starts_with(own).then_some(ColumnKind::Whole),
            ColumnKind::RealOfEach => title.starts_with(own).then_some(ColumnKind::Real),
            _ => (title == own).then_some(kind),
        })
    }
}

/// A table with the titles that it has in one experiment.
pub(crate) struct TableHeader {
    pub schema: &'static Schema,
    pub titles: Vec<String>,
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
    fn add_text(&mut self, file: &str, text: &str);
}
