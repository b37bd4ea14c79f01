//! Rows as CSV that is the same on every run and safe to open in a spreadsheet.

use std::io::Write as _;

use super::cell::{Billionths, Cell, CellSink};
use super::digits::write_whole;
use crate::text::looks_like_formula;

/// Rows of CSV. Tables are mostly numbers, which need no look for characters to quote.
#[derive(Default)]
pub(crate) struct CsvText {
    /// Each cell of the row under way has a comma after it.
    pub bytes: Vec<u8>,
    pub rows: u64,
    quoter: csv_core::Writer,
}

impl CellSink for CsvText {
    #[inline(always)]
    fn put(&mut self, cell: Cell) {
        match cell {
            Cell::Empty => self.bytes.push(b','),
            Cell::Whole(whole) => self.put_whole(whole),
            Cell::Real(_) => write!(self.bytes, "{cell},").unwrap_or_default(),
            Cell::Text(text) => self.put_text(text),
        }
    }

    #[inline(always)]
    fn put_whole(&mut self, whole: i64) {
        write_whole(whole, b',', &mut self.bytes);
    }

    #[inline(always)]
    fn put_rounded(&mut self, number: Billionths) {
        number.write(b',', &mut self.bytes);
    }
}

impl CsvText {
    /// Writes a cell of text, with an apostrophe in front if it could be taken for a formula.
    fn put_text(&mut self, text: &str) {
        if looks_like_formula(text) {
            self.put_quoted(&format!("'{text}"));
        } else if self.quoter.should_quote(text.as_bytes()) {
            self.put_quoted(text);
        } else {
            self.bytes.extend_from_slice(text.as_bytes());
            self.bytes.push(b',');
        }
    }

    /// Writes a cell of text, in quotes if it needs them.
    #[cold]
    fn put_quoted(&mut self, text: &str) {
        let start = self.bytes.len();
        // Room for every byte doubled, two quotes and the comma.
        self.bytes.resize(start + 2 * text.len() + 3, 0);
        let end = start + self.quoter.field(text.as_bytes(), &mut self.bytes[start..]).2;
        let end = end + self.quoter.delimiter(&mut self.bytes[end..]).1;
        self.bytes.truncate(end);
    }

    pub fn end_row(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
        self.rows += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_a_formula() {
        let texts = ["=1+1", "@x", "-3", "-3+A1", "'=x", "a,b"];
        let mut row = CsvText::default();
        texts.into_iter().for_each(|text| row.put(Cell::Text(text)));
        row.end_row();
        assert_eq!(String::from_utf8(row.bytes).unwrap(), "'=1+1,'@x,-3,'-3+A1,''=x,\"a,b\"\n");
    }
}
