//! Reading a result folder's CSV files, a row at a time.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::sheet::looks_like_formula;
use crate::error::{Error, Result};
use crate::text::excerpt;

/// A column of one [`Table`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column(usize);

/// A cursor over a CSV file: call [`Table::advance`], then read the cells of that row.
pub(crate) struct Table {
    path: PathBuf,
    reader: csv::Reader<File>,
    header: csv::StringRecord,
    row: csv::StringRecord,
}

impl Table {
    pub fn open(folder: &Path, name: &str) -> Result<Table> {
        let path = folder.join(name);
        let mut reader = csv::Reader::from_path(&path).map_err(|cause| Error::reading(&path, cause))?;
        let header = reader.headers().map_err(|cause| Error::reading(&path, cause))?.clone();
        Ok(Table { path, reader, header, row: csv::StringRecord::new() })
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        let index = self.header.iter().position(|title| title == name);
        index.map(Column).ok_or_else(|| Error::reading(&self.path, format!("it has no column `{name}`")))
    }

    pub fn columns<const N: usize>(&self, names: [&str; N]) -> Result<[Column; N]> {
        let mut columns = [Column(0); N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.column(name)?;
        }
        Ok(columns)
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.reader.read_record(&mut self.row).map_err(|cause| Error::reading(&self.path, cause))
    }

    /// The cell's text, less the apostrophe that kept it from being a formula.
    pub fn text(&self, column: Column) -> &str {
        let text = &self.row[column.0];
        text.strip_prefix('\'').filter(|_| looks_like_formula(text)).unwrap_or(text)
    }

    /// A finite number, or `None` for an empty cell.
    pub fn optional(&self, column: Column) -> Result<Option<f64>> {
        match self.text(column).trim() {
            "" => Ok(None),
            _ => self.number(column).map(Some),
        }
    }

    /// A finite number.
    pub fn number(&self, column: Column) -> Result<f64> {
        let number = self.text(column).trim().parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| self.error(column, "a number"))
    }

    pub fn count(&self, column: Column) -> Result<u64> {
        self.text(column).trim().parse().map_err(|_| self.error(column, "a whole number"))
    }

    /// Says that a cell of this row is not what was `expected`.
    pub fn error(&self, column: Column, expected: &str) -> Error {
        Error::input(format!(
            "{}:{}: {}: expected {expected}, found `{}`",
            self.path.display(),
            self.row.position().map_or(0, |position| position.line()),
            excerpt(&self.header[column.0]),
            excerpt(self.text(column)),
        ))
    }
}
