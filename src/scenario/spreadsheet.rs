//! Rows of delimited text, as spreadsheets save them.

/// A row that has something in it, less its trailing empty cells.
pub(super) struct Line {
    /// Where it starts in the text.
    pub offset: usize,
    pub cells: Vec<String>,
}

/// Skips empty rows, comments and Excel's `sep=` line. With a blank as `delimiter`, runs of blanks are one.
pub(super) fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text in memory that is already UTF-8 gives a flexible reader nothing to fail on.
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(move |record| {
        let start = record.position()?.byte() as usize;
        let offset = text.len() - text.get(start..)?.trim_start_matches('\n').len();
        let cells = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let mut cells: Vec<String> = cells.take_while(|cell| !is_comment(cell)).map(Into::into).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let first = cells.first()?;
        let is_aside = (first.starts_with(['#', '%']) && !is_error(first)) || first.starts_with("sep=");
        (!is_aside).then_some(Line { offset, cells })
    })
}

fn is_comment(cell: &str) -> bool {
    cell == "#" || cell.starts_with("# ")
}

/// Whether a cell is a formula's error, such as `#N/A` or `#DIV/0!`, and so no comment.
pub(super) fn is_error(cell: &str) -> bool {
    let is_shouted = !cell.contains(|c: char| c.is_lowercase() || c == ' ');
    cell.starts_with('#') && is_shouted && (cell.ends_with(['!', '?']) || ["#N/A", "#NV"].contains(&cell))
}
