//! Reading a table a row at a time, wherever it is kept.

use std::path::Path;

use super::cell::Cell;
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::scenario::inputs::Paths;
use crate::text::excerpt;

/// Where a [`TableSource`] has its tables.
pub(crate) enum TablePlace<'a> {
    /// In the source itself, which can be packed as these bytes.
    Memory(Vec<u8>),
    /// In the folder with this absolute path.
    Folder(&'a Path),
}

/// Keeps the tables of some results: memory, or a folder.
pub(crate) trait TableSource: Send + Sync {
    /// Opens a table, or returns `None` if there is no such table.
    fn open(&self, table: &str) -> Result<Option<Cursor<'_>>>;

    /// The names of the tables, sorted.
    fn tables(&self) -> Vec<String>;

    /// The text of a file that is not a table.
    fn text(&self, file: &str) -> Result<Option<String>>;

    fn place(&self) -> TablePlace<'_>;

    /// The scenario that is kept with the tables.
    fn scenario(&self) -> Result<Scenario> {
        Err(Error::input("these results have no scenario"))
    }

    /// Where the copies of the scenario's agents' files are.
    fn copies(&self) -> Option<Paths> {
        None
    }
}

pub(crate) trait Rows {
    /// Moves to the next row, if there is one.
    fn advance(&mut self) -> Result<bool>;

    /// A file's cells are all text until they are asked for as numbers.
    fn cell(&self, column: usize) -> Cell<'_>;

    fn file(&self) -> &Path;

    fn line(&self) -> u64;
}

/// A column of one [`Cursor`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column(pub usize);

/// A position in a table. Call [`Cursor::advance`], and then read the cells of that row.
pub(crate) struct Cursor<'a> {
    pub header: Vec<String>,
    rows: Box<dyn Rows + 'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(header: Vec<String>, rows: impl Rows + 'a) -> Cursor<'a> {
        Cursor { header, rows: Box::new(rows) }
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        let index = self.header.iter().position(|title| title == name);
        index.map(Column).ok_or_else(|| self.unreadable(format!("it has no column `{name}`")))
    }

    pub fn columns<const N: usize>(&self, names: [&str; N]) -> Result<[Column; N]> {
        let mut columns = [Column(0); N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.column(name)?;
        }
        Ok(columns)
    }

    pub fn advance(&mut self) -> Result<bool> {
        self.rows.advance()
    }

    pub fn cell(&self, column: Column) -> Cell<'_> {
        self.rows.cell(column.0)
    }

    /// The cell of a column of text.
    pub fn text(&self, column: Column) -> &str {
        if let Cell::Text(text) = self.cell(column) { text } else { "" }
    }

    pub fn is_empty(&self, column: Column) -> bool {
        match self.cell(column) {
            Cell::Text(text) => text.trim().is_empty(),
            cell => cell == Cell::Empty,
        }
    }

    /// A finite number, or `None` for an empty cell.
    pub fn optional(&self, column: Column) -> Result<Option<f64>> {
        (!self.is_empty(column)).then(|| self.number(column)).transpose()
    }

    /// A finite number.
    pub fn number(&self, column: Column) -> Result<f64> {
        self.cell(column).number().ok_or_else(|| self.error(column, "a number"))
    }

    pub fn whole<T: TryFrom<i64>>(&self, column: Column) -> Result<T> {
        let whole = match self.cell(column) {
            Cell::Whole(whole) => Some(whole),
            _ => self.text(column).trim().parse().ok(),
        };
        whole.and_then(|whole| whole.try_into().ok()).ok_or_else(|| self.error(column, "a whole number"))
    }

    pub fn count(&self, column: Column) -> Result<u64> {
        self.whole(column)
    }

    /// Says that a cell of this row is not what was `expected`.
    pub fn error(&self, column: Column, expected: &str) -> Error {
        let (title, found) = (&self.header[column.0], excerpt(&self.cell(column).to_string()));
        let cause = format!("{}: expected {expected}, found `{found}`", excerpt(title));
        Error::in_line(self.rows.file(), self.rows.line(), cause).at_key(title)
    }

    pub fn file(&self) -> &Path {
        self.rows.file()
    }

    pub fn line(&self) -> u64 {
        self.rows.line()
    }

    /// Says that the table as a whole is wrong.
    pub fn unreadable(&self, cause: String) -> Error {
        Error::reading(self.rows.file(), cause)
    }
}
