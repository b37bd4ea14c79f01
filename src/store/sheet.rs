//! Writing CSV that is the same on every run and safe to open in a spreadsheet.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::file::WholeFile;
use crate::error::{Error, Result};
use crate::stats::interval::Estimate;

/// Whether a spreadsheet would take `text`, less any leading apostrophes, for a formula.
pub(super) fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
        && text.parse::<f64>().is_err()
}

/// One CSV row under construction.
#[derive(Clone, Default)]
pub(crate) struct Row {
    cells: csv::ByteRecord,
    scratch: String,
}

impl Row {
    /// Starts again from the first `cells` cells, which many rows share.
    pub fn keep(&mut self, cells: usize) -> &mut Row {
        self.cells.truncate(cells);
        self
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Adds text, with an apostrophe in front if it could be taken for a formula.
    pub fn text(&mut self, text: &str) -> &mut Row {
        if looks_like_formula(text) {
            self.cells.push_field(format!("'{text}").as_bytes());
        } else {
            self.cells.push_field(text.as_bytes());
        }
        self
    }

    pub fn texts<S: AsRef<str>>(&mut self, texts: impl IntoIterator<Item = S>) -> &mut Row {
        texts.into_iter().fold(self, |row, text| row.text(text.as_ref()))
    }

    pub fn int(&mut self, value: impl itoa::Integer) -> &mut Row {
        self.cells.push_field(itoa::Buffer::new().format(value).as_bytes());
        self
    }

    pub fn ints(&mut self, values: &[impl itoa::Integer]) -> &mut Row {
        values.iter().fold(self, |row, &value| row.int(value))
    }

    pub fn reals(&mut self, values: &[f64]) -> &mut Row {
        values.iter().fold(self, |row, &value| row.real(value))
    }

    /// Adds a number rounded to nine decimals, or an empty cell for NaN.
    pub fn real(&mut self, value: f64) -> &mut Row {
        const SCALE: u64 = 1_000_000_000;
        if value.abs() >= 1e9 || value.is_nan() {
            return self.exact(value);
        }
        let scaled = (value.abs() * SCALE as f64).round() as u64;
        let mut digits = itoa::Buffer::new();
        self.scratch.clear();
        self.scratch.push_str(if value < 0.0 && scaled > 0 { "-" } else { "" });
        self.scratch.push_str(digits.format(scaled / SCALE));
        if !scaled.is_multiple_of(SCALE) {
            self.scratch.push('.');
            self.scratch.push_str(digits.format(SCALE + scaled % SCALE)[1..].trim_end_matches('0'));
        }
        self.cells.push_field(self.scratch.as_bytes());
        self
    }

    /// Adds three cells: the value, and its interval's low and high ends.
    pub fn estimate(&mut self, estimate: Estimate) -> &mut Row {
        self.real(estimate.value).real(estimate.low).real(estimate.high)
    }

    /// Adds a number with all its digits, or an empty cell if it is not finite.
    pub fn exact(&mut self, value: f64) -> &mut Row {
        self.scratch.clear();
        if value.is_finite() && value != 0.0 && value.abs() < 1e-9 {
            let _ = write!(self.scratch, "{value:e}");
        } else if value.is_finite() {
            let _ = write!(self.scratch, "{}", value + 0.0);
        }
        self.cells.push_field(self.scratch.as_bytes());
        self
    }
}

/// A CSV file or stream.
pub(crate) struct Sheet<W: Write = WholeFile> {
    writer: csv::Writer<W>,
    path: PathBuf,
}

impl<W: Write> Sheet<W> {
    /// `path` only names the destination in errors.
    pub fn new<S: AsRef<str>>(to: W, path: &Path, header: impl IntoIterator<Item = S>) -> Result<Self> {
        let writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(to);
        let mut sheet = Sheet { writer, path: path.into() };
        sheet.add(Row::default().texts(header))?;
        Ok(sheet)
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        self.writer.write_byte_record(&row.cells).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Flushes. Merely dropping a sheet would hide a full disk.
    pub fn into_inner(self) -> Result<W> {
        let failed = |cause: &io::Error| Error::writing(&self.path, cause);
        self.writer.into_inner().map_err(|error| failed(error.error()))
    }
}

impl Sheet {
    /// Begins a file that appears only on [`Sheet::commit`].
    pub fn create<S: AsRef<str>>(path: &Path, header: impl IntoIterator<Item = S>) -> Result<Sheet> {
        Sheet::new(WholeFile::create(path)?, path, header)
    }

    pub fn commit(self) -> Result<()> {
        self.into_inner()?.commit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(row: &Row) -> String {
        let mut sheet = Sheet::new(Vec::new(), Path::new(""), vec!["h"; row.len()]).unwrap();
        sheet.add(row).unwrap();
        String::from_utf8(sheet.into_inner().unwrap()).unwrap().lines().nth(1).unwrap().into()
    }

    #[test]
    fn numbers_are_short_and_plain() {
        let mut row = Row::default();
        row.real(0.1 + 0.2).real(-2.5).real(-1e-12).real(f64::NAN).real(7.0).real(1e-6).exact(1e-30);
        assert_eq!(written(&row), "0.3,-2.5,0,,7,0.000001,1e-30");
    }

    #[test]
    fn text_never_becomes_a_formula() {
        let mut row = Row::default();
        row.texts(["=1+1", "@x", "-3", "-3+A1", "'=x", "a,b"]);
        assert_eq!(written(&row), "'=1+1,'@x,-3,'-3+A1,''=x,\"a,b\"");
    }
}
