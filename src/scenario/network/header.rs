//! Finding an edge list's header, and the columns that it names.

use rustc_hash::FxHashSet;

use super::flaw::{Flaw, Parsed};
use super::options::{NetworkOptions, NodeColumns};
use crate::scenario::spreadsheet::{SheetRow, TOP, is_number};
use crate::text::{excerpt, fold};

/// Titles that mark a header row, less case and punctuation.
const TITLES: [[&str; 2]; 14] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["fromnode", "tonode"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
    ["fromnodeid", "tonodeid"],
    ["sourceid", "targetid"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["ego", "alter"],
];

pub(super) struct EdgeLayout {
    /// The number of rows above the edges, including the header.
    pub skipped: usize,
    pub columns: [usize; 2],
    /// Whether the scenario or the titles say that these are the columns.
    pub is_certain: bool,
    /// Whether the header has no title for the first column, as R writes it.
    pub has_row_names: bool,
}

pub(super) fn header_or_edge(line: &SheetRow) -> Flaw {
    let cause = "may be a header or an edge; say which with `header = true` or `false` under [space]";
    Flaw::at(line.offset, cause)
}

/// Finds the header and the node columns. `rows` are the first of the file, and at least one.
pub(super) fn layout(rows: &[SheetRow], delimiter: u8, options: &NetworkOptions) -> Parsed<EdgeLayout> {
    let titled = match &options.columns {
        Some(NodeColumns::Titles(titles)) => Some(row_with(titles, rows)?),
        _ if options.header == Some(false) => None,
        _ => titled_header(rows, delimiter, options.header)?,
    };
    let places = if let Some(NodeColumns::Places(places)) = options.columns { Some(places) } else { None };
    let (skipped, mut columns) = match titled {
        Some((index, columns)) => (index + 1, columns),
        None if options.header == Some(false) => (0, [0, 1]),
        None => untitled_header(rows, places, options.header.is_some()),
    };
    let has_row_names =
        skipped > 0 && has_row_names(&rows[skipped - 1], &rows[skipped..], options.columns.is_some())?;
    if has_row_names {
        columns = columns.map(|column| column + 1);
    }
    Ok(EdgeLayout {
        skipped,
        columns: places.unwrap_or(columns),
        is_certain: titled.is_some() || places.is_some(),
        has_row_names,
    })
}

/// A title without its case and punctuation.
pub(super) fn bare(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// Whether a bare title is that of the second node of an edge, such as `target`.
pub(super) fn is_of_a_second_end(title: &str) -> bool {
    TITLES.iter().any(|[_, second]| *second == title)
}

pub(super) fn titled_columns(line: &SheetRow) -> Option<[usize; 2]> {
    let titles: Vec<String> = line.cells.iter().map(|cell| bare(cell)).collect();
    let column = |title| titles.iter().position(|found| found == title);
    TITLES.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// Whether known titles such as `id1` and `id2` go on with `id3`, as the labels of a matrix do.
pub(super) fn titles_go_on(line: &SheetRow) -> bool {
    titled_columns(line).is_some_and(|[from, _]| {
        let first = bare(&line.cells[from]);
        line.cells.iter().filter(|title| are_of_a_series(&first, &bare(title))).count() > 2
    })
}

fn row_with(titles: &[String; 2], rows: &[SheetRow]) -> Parsed<(usize, [usize; 2])> {
    let found = rows.iter().take(TOP).enumerate().find_map(|(index, row)| {
        let column = |title: &String| row.cells.iter().position(|cell| fold(cell) == *title);
        Some((index, [column(&titles[0])?, column(&titles[1])?]))
    });
    let [a, b] = titles.each_ref().map(|title| excerpt(title));
    found.ok_or_else(|| {
        Flaw::at(rows[0].offset, format!("no header has the titles `{a}` and `{b}` of `space.columns`"))
    })
}

/// A row of known titles is the header unless there are edges above it, or its titles are nodes.
fn titled_header(
    rows: &[SheetRow],
    delimiter: u8,
    header: Option<bool>,
) -> Parsed<Option<(usize, [usize; 2])>> {
    let found =
        rows.iter().take(TOP).enumerate().find_map(|(index, row)| Some((index, titled_columns(row)?)));
    let Some((index, columns)) = found else { return Ok(None) };
    let (above, row) = (&rows[..index], &rows[index]);
    let below = || rows[index + 1..].iter().filter(|other| other.cells != row.cells);
    let alike = || above.iter().filter(|other| other.cells.len() == row.cells.len());
    if alike().any(|other| is_numeric(other, columns)) {
        let is_stray = header.is_none() && below().all(|other| is_numeric(other, columns));
        let cause = "a header belongs above the edges; if this is an edge, set `space.header = false`";
        return if is_stray { Err(Flaw::at(row.offset, cause)) } else { Ok(None) };
    }
    if has_word_above_numbers(row, below()) || (header.is_some() && index == 0) {
        return Ok(found);
    }
    let later: FxHashSet<&str> = below().flat_map(|other| &other.cells).map(String::as_str).collect();
    let is_node =
        |cell: &String| !is_number(cell) && (later.contains(cell.as_str()) || row.cells.contains(cell));
    let titles = columns.map(|column| row.cells[column].as_str());
    let recurring = titles.iter().filter(|title| later.contains(*title)).count();
    let others = || later.iter().copied().chain(alike().flat_map(|other| &other.cells).map(String::as_str));
    let is_of_a_series =
        are_of_a_series(titles[0], titles[1]) && others().any(|name| are_of_a_series(titles[0], name));
    if alike().any(|other| other.cells.iter().any(is_node))
        || (is_of_a_series && (recurring > 0 || index > 0))
    {
        return Ok(None);
    }
    // In a file with commas, a header is far likelier than that one title is also a leaf.
    let is_doubtful = is_of_a_series || recurring > usize::from(delimiter != b' ');
    let follows_pairs = index > 0 && alike().count() == index;
    if header.is_none() && (is_doubtful || follows_pairs) { Err(header_or_edge(row)) } else { Ok(found) }
}

/// The rows to skip and the likely columns, where no known titles tell.
fn untitled_header(rows: &[SheetRow], places: Option<[usize; 2]>, is_promised: bool) -> (usize, [usize; 2]) {
    let titles = rows.windows(2).take(TOP).take_while(|pair| pair[0].cells.len() == 1).count();
    let (row, below) = (&rows[titles], &rows[titles + 1..]);
    if numbers_its_rows(row) {
        return (titles + 1, [1, 2]);
    }
    let is_words = |line: &SheetRow| !line.cells.iter().any(|cell| is_number(cell));
    let are_numeric =
        |rows: &[SheetRow]| rows.iter().take(TOP - 1).all(|row| is_numeric(row, places.unwrap_or([0, 1])));
    let recurs = || below.iter().any(|other| other.cells.iter().any(|cell| row.cells.contains(cell)));
    let is_from_r = row.starts_quoted && below.iter().all(|other| other.cells.len() == row.cells.len() + 1);
    let stands_out =
        are_numeric(below) || is_from_r || (has_word_above_numbers(row, below.iter()) && !recurs());
    if is_promised || (!below.is_empty() && is_words(row) && stands_out) {
        (titles + 1, [0, 1])
    } else if rows[..titles].iter().all(is_words) && are_numeric(&rows[titles..]) {
        (titles, [0, 1])
    } else {
        (0, [0, 1])
    }
}

/// Whether the first column has row names, which R leaves untitled. An untitled column of weights looks similar.
fn has_row_names(header: &SheetRow, below: &[SheetRow], has_columns: bool) -> Parsed<bool> {
    let names: FxHashSet<&String> = below.iter().map(|row| &row.cells[0]).collect();
    let is_one_short = header.cells.len() > 1
        && below.iter().all(|row| row.width == header.width + 1 && row.cells.len() > 2);
    if below.is_empty() || !is_one_short || names.len() < below.len() {
        return Ok(false);
    }
    if header.starts_quoted && below.iter().all(|row| row.starts_quoted) {
        return Ok(true);
    }
    let counts_rows = (1..).zip(below).all(|(number, row)| row.cells[0].parse() == Ok(number));
    let is_weight =
        |cell: &String| cell.replace(',', ".").parse::<f64>().is_ok() && cell.contains(['.', ',']);
    match counts_rows && !below.iter().any(|row| is_weight(&row.cells[2])) {
        true if !has_columns => Err(Flaw::at(
            below[0].offset,
            "has one column more than the header; if the first counts the rows, set `space.columns = [2, 3]`, \
             and otherwise `[1, 2]`",
        )),
        counts_rows => Ok(counts_rows),
    }
}

/// Whether this is the header of a table whose first column is the row number, as pandas and R write it.
fn numbers_its_rows(line: &SheetRow) -> bool {
    let is_title = |cell: &String| !cell.is_empty() && !is_number(cell);
    let is_index = ["", "id", "index"].iter().any(|title| line.cells[0].eq_ignore_ascii_case(title));
    // Columns that pandas was given no names for are 0 and 1.
    is_index
        && line.cells.len() > 2
        && (line.cells[1..].iter().all(is_title) || line.cells[..3] == ["", "0", "1"])
}

pub(super) fn is_numeric(line: &SheetRow, columns: [usize; 2]) -> bool {
    columns.iter().all(|&column| line.cells.get(column).is_some_and(|cell| is_number(cell)))
}

fn has_word_above_numbers<'a>(row: &SheetRow, below: impl Iterator<Item = &'a SheetRow>) -> bool {
    let below: Vec<&SheetRow> = below.take(TOP).collect();
    let is_decimal = |cell: &String| is_number(&cell.replacen(',', ".", 1));
    let has_numbers = |column: usize| below.iter().all(|row| row.cells.get(column).is_some_and(is_decimal));
    let is_word = |cell: &String| cell.contains(char::is_alphabetic) && !is_number(cell);
    !below.is_empty()
        && row.cells.iter().enumerate().any(|(column, cell)| is_word(cell) && has_numbers(column))
}

/// Whether two names differ only in a final number or letter, as `node1` and `node12` do.
pub(super) fn are_of_a_series(a: &str, b: &str) -> bool {
    fn stem(name: &str) -> (&str, bool) {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = stem.len() < name.len();
        (if is_numbered { stem } else { name.strip_suffix(char::is_alphabetic).unwrap_or(name) }, is_numbered)
    }
    stem(a) == stem(b) && !stem(a).0.is_empty()
}
