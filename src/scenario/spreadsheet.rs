//! Rows of delimited text, as spreadsheets, R and Python save them.
//!
//! The `csv` crate reads the cells. It knows nothing of comments, so those are first overwritten with line
//! feeds, which leaves every offset as it was.

use std::io::Cursor;

/// The byte that stands in for a delimiter inside brackets. Decoded text never has it.
const MASK: u8 = 0;

/// A row that has something in it, less its trailing empty cells.
pub(crate) struct SheetRow {
    /// The row's byte offset in the text.
    pub offset: usize,
    pub cells: Vec<String>,
    /// The number of cells, with the trailing empty ones.
    pub width: usize,
    pub starts_quoted: bool,
    /// Whether the row starts like `#tea`, and so may be a comment or a name.
    pub is_tagged: bool,
    /// Whether a quote is not closed, and has swallowed the lines below.
    pub has_open_quote: bool,
}

/// The rows of `text`, without empty rows, comments and Excel's `sep=` line. With a blank as `delimiter`, a run
/// of blanks and tabs is one delimiter.
pub(crate) fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = SheetRow> {
    Cleaner::new(text, delimiter, false).lines().filter(|line| !line.is_tagged)
}

/// Like [`lines`], but keeps tagged rows, keeps `(0, 1)` in one cell, and drops NetworkX's `{attributes}`.
pub(crate) fn lines_of_nodes(text: &str, delimiter: u8) -> impl Iterator<Item = SheetRow> {
    Cleaner::new(text, delimiter, true).lines()
}

/// The whole lines at the start of a text, enough to tell its layout.
pub(crate) fn opening(text: &str) -> &str {
    &text[..line_end(text, text.len().min(1 << 19))]
}

/// Each line that is not empty, trimmed, and where it starts.
pub(crate) fn plain_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let with_offset = |next: &mut usize, line| {
        let offset = std::mem::replace(next, *next + str::len(line));
        Some((offset, str::trim(line)))
    };
    text.split_inclusive('\n').scan(0, with_offset).filter(|(_, line)| !line.is_empty())
}

/// Whether a cell is a formula's error, such as `#N/A` or `#DIV/0!`, and so no comment.
pub(crate) fn is_error(cell: &str) -> bool {
    let is_shouted = || !cell.contains(|c: char| c.is_lowercase() || c == ' ');
    cell.starts_with('#') && is_shouted() && (cell.ends_with(['!', '?']) || ["#N/A", "#NV"].contains(&cell))
}

pub(crate) fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

fn line_end(text: &str, from: usize) -> usize {
    text.as_bytes()[from..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |length| from + length)
}

struct Cleaner<'a> {
    text: &'a str,
    bytes: Vec<u8>,
    delimiter: u8,
    has_python_values: bool,
    /// Where the first row with an open quote starts.
    open_quote: Option<usize>,
}

impl<'a> Cleaner<'a> {
    fn new(text: &'a str, delimiter: u8, has_python_values: bool) -> Self {
        Cleaner { text, bytes: text.into(), delimiter, has_python_values, open_quote: None }
    }

    fn lines(mut self) -> impl Iterator<Item = SheetRow> {
        let mut start = 0;
        while start < self.text.len() {
            start = self.clean_row(start) + 1;
        }
        let Cleaner { text, bytes, delimiter, open_quote, .. } = self;
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let (mut reader, mut record) = (builder.from_reader(Cursor::new(bytes)), csv::StringRecord::new());
        // Text in memory that is already UTF-8 gives a flexible reader nothing to fail on.
        let rows = std::iter::from_fn(move || {
            reader.read_record(&mut record).ok().filter(|&found| found)?;
            let start = record.position()?.byte() as usize;
            let gap = reader.get_ref().get_ref()[start..].iter().take_while(|&&byte| byte == b'\n').count();
            let unmasked = |cell: &str| match cell.as_bytes().contains(&MASK) {
                true => cell.replace(char::from(MASK), &char::from(delimiter).to_string()),
                false => cell.to_owned(),
            };
            let cells = record.iter().map(str::trim).filter(|cell| delimiter != b' ' || !cell.is_empty());
            Some((start + gap, cells.map(unmasked).collect::<Vec<_>>()))
        });
        rows.filter_map(move |(offset, mut cells)| {
            let width = cells.len();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            let first = cells.first()?;
            let written = text.get(offset..)?.trim_start_matches(' ');
            let line = SheetRow {
                offset,
                width,
                starts_quoted: written.starts_with('"'),
                is_tagged: first.starts_with('#')
                    && written.trim_start().starts_with('#')
                    && !is_error(first),
                has_open_quote: open_quote == Some(offset),
                cells,
            };
            (!line.cells[0].starts_with("sep=")).then_some(line)
        })
    }

    /// Erases the comments and masks the tuples of the row at `start`. Returns where the row ends.
    fn clean_row(&mut self, start: usize) -> usize {
        let (text, mut end) = (self.text, line_end(self.text, start));
        if self.is_comment(&text[start..end]) {
            return self.erase(start, end);
        }
        let (mut at, mut cell, mut is_fresh) = (start, start, true);
        // After one search along the line has failed, more would make it quadratic.
        let (mut seeks_tuples, mut seeks_attributes) = (self.has_python_values, self.has_python_values);
        let mut seeks_number = true;
        while at < end {
            let byte = self.bytes[at];
            let follows_blank = at > start && text.as_bytes()[at - 1].is_ascii_whitespace();
            if byte == self.delimiter || (byte == b'\t' && self.delimiter == b' ') {
                self.bytes[at] = self.delimiter;
                (cell, is_fresh, seeks_number) = (at + 1, true, true);
            } else if byte == b'"' && is_fresh {
                // The reader sees a quote only as a cell's first byte.
                self.bytes.swap(cell, at);
                at = self.closing_quote(at, start, end);
                end = if at < end { end } else { line_end(text, at) };
            } else if byte == b'#' && text[at + 1..end].chars().next().is_none_or(char::is_whitespace) {
                if is_fresh || (follows_blank && seeks_number && is_number(text[cell..at].trim())) {
                    return self.erase(at, end);
                }
                seeks_number = false;
            } else if byte == b'{' && (is_fresh || follows_blank) && at > start && seeks_attributes {
                if is_dictionary(&text[at..end]) {
                    return self.erase(at, end);
                }
                seeks_attributes = false;
            } else if byte == b'(' && seeks_tuples {
                let closing = self.mask_tuple(at, end);
                (at, seeks_tuples) = (closing.unwrap_or(at), closing.is_some());
            }
            is_fresh &= byte == self.delimiter || byte.is_ascii_whitespace();
            at += 1;
        }
        end
    }

    fn is_comment(&self, line: &str) -> bool {
        let line = line.trim_start();
        let Some(rest) = line.strip_prefix('#') else { return line.starts_with('%') };
        let first = line.split([char::from(self.delimiter), '\t']).next().unwrap_or(line);
        let could_be_name = rest.starts_with(char::is_alphanumeric) && !line.contains('"');
        !is_error(first.trim()) && !could_be_name
    }

    fn erase(&mut self, from: usize, end: usize) -> usize {
        self.bytes[from..end].fill(b'\n');
        end
    }

    /// Finds the end of the cell that opens at `opening`, and respells R's `\"` as `""` on the way.
    fn closing_quote(&mut self, opening: usize, row: usize, line_end: usize) -> usize {
        let delimiter = self.delimiter;
        let ends_cell = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == delimiter || byte == b'\n');
        let mut at = opening + 1;
        while at < self.bytes.len() {
            let after = self.bytes.get(at + 2);
            match (self.bytes[at], self.bytes.get(at + 1)) {
                (b'\\', Some(b'"')) if delimiter == b' ' || !(ends_cell(after) || after == Some(&b'"')) => {
                    self.bytes[at] = b'"';
                    at += 2;
                }
                (b'"', Some(b'"')) => at += 2,
                (b'"', next) if at < line_end || ends_cell(next) => return at,
                (b'"', _) => break,
                _ => at += 1,
            }
        }
        self.open_quote.get_or_insert(row);
        at
    }

    /// Hides the delimiters inside the brackets that open at `opening`, if they close on this line.
    fn mask_tuple(&mut self, opening: usize, end: usize) -> Option<usize> {
        let mut depth = 0;
        let length = self.bytes[opening..end].iter().position(|&byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        })?;
        let is_hidden = |byte: u8| byte == self.delimiter && matches!(byte, b' ' | b',');
        let inside = self.bytes[opening..][..length].iter_mut();
        inside.filter(|byte| is_hidden(**byte)).for_each(|byte| *byte = MASK);
        Some(opening + length)
    }
}

/// Whether the rest of a line is a Python dictionary, unlike a name in braces.
fn is_dictionary(rest: &str) -> bool {
    rest.starts_with("{}") || rest.split('}').next().is_some_and(|inside| inside.contains([':', '=']))
}

/// How far down a header may be, below a title and notes.
pub(crate) const TOP: usize = 30;

/// The delimiter with the greatest `merit`, which judges the opening of the text. A blank stands for blanks and tabs.
pub(crate) fn best_delimiter<M: Ord>(text: &str, merit: impl Fn(&str, u8) -> M) -> u8 {
    // The last of equals wins: blanks may be inside names, and commas inside numbers.
    [b'|', b' ', b',', b';', b'\t'].into_iter().max_by_key(|&own| merit(opening(text), own)).unwrap_or(b' ')
}
