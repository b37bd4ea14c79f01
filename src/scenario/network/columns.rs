//! Signs that an edge list without known titles has its nodes elsewhere than where they are assumed.

use rustc_hash::FxHashSet;

use super::flaw::{Flaw, Parsed};
use super::header::{are_of_a_series, bare, is_of_a_second_end};
use crate::scenario::spreadsheet::{SheetRow, is_number};
use crate::text::excerpt;

/// Columns past this many are not suspected of holding nodes.
const SEARCHED: usize = 8;

/// Titles of columns that hold an edge's attributes, and never its nodes.
const ATTRIBUTES: [&str; 22] = [
    "amount",
    "capacity",
    "cost",
    "count",
    "date",
    "distance",
    "duration",
    "edgeweight",
    "freq",
    "frequency",
    "length",
    "probability",
    "rating",
    "score",
    "sign",
    "similarity",
    "strength",
    "time",
    "timestamp",
    "type",
    "value",
    "weight",
];

/// Refuses a table in which an `assumed` column holds weights or the like, as when the column of sources was lost.
pub(super) fn check_for_attributes(
    header: Option<&SheetRow>,
    rows: &[SheetRow],
    assumed: [usize; 2],
    has_row_names: bool,
) -> Parsed<()> {
    let Some(first) = header.or(rows.first()) else { return Ok(()) };
    // A header may lack the title of the first column, and a line of one cell is the title of the file.
    let header = header.filter(|header| header.cells.len() > 1);
    let titles = assumed.map(|column| header?.cells.get(column - usize::from(has_row_names)));
    let is_attribute = |title: &&String| {
        let title = bare(title);
        ATTRIBUTES.iter().any(|known| title.strip_prefix(known).is_some_and(|rest| ["", "s"].contains(&rest)))
    };
    let is_lone_end = |title: &&String| is_of_a_second_end(&bare(title));
    let columns = assumed.map(|index| EdgeColumn::of(rows, index));
    let weights = (0..2).find(|&side| columns[side].has_fractions() && !columns[1 - side].has_fractions());
    let cause =
        match (titles.into_iter().flatten().find(is_attribute), titles[0].filter(is_lone_end), weights) {
            (Some(title), ..) => format!("the column `{}` does not seem to hold nodes", excerpt(title)),
            (_, Some(title), _) => {
                format!("has the column `{}`, but none for the other end of the edges", excerpt(title))
            }
            (.., Some(side)) => {
                format!("column {} has fractions, so it seems to hold weights", assumed[side] + 1)
            }
            _ => return Ok(()),
        };
    let advice = "an edge needs two nodes, so title their columns `source` and `target`, or name them with `space.columns`";
    Err(Flaw::at(first.offset, format!("{cause}; {advice}")))
}

/// Refuses `rows` that have a likelier reading than edges between the `assumed` columns.
pub(super) fn check_columns(
    text: &str,
    rows: &[SheetRow],
    assumed: [usize; 2],
    delimiter: u8,
    may_be_matrix: bool,
) -> Parsed<()> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(SEARCHED);
    if width < 3 {
        return Ok(());
    }
    let columns: Vec<EdgeColumn> = (0..width).map(|index| EdgeColumn::of(rows, index)).collect();
    let settle = |[a, b]: [usize; 2]| format!("`space.columns = [{}, {}]`", a + 1, b + 1);
    let cause = if may_be_matrix && is_like_a_matrix(rows, &columns) {
        return Err(matrix_or_edges(rows[0].offset));
    } else if delimiter == b' ' && has_blanks_in_names(text, rows, &columns) {
        format!(
            "has more than two names a line, so names may contain spaces; separate the columns with commas \
             or tabs, or say which words are the nodes, as with {}",
            settle(assumed)
        )
    } else if let Some(likelier) = likelier_columns(&columns, assumed) {
        format!(
            "it is not clear which columns hold the nodes; say so with {} or {}",
            settle(likelier),
            settle(assumed)
        )
    } else {
        return Ok(());
    };
    Err(Flaw::at(rows[0].offset, cause))
}

/// Whether titles such as `id1,id2,id3` stand above a diagonal of zeros, as in a matrix with a stray row or column.
pub(super) fn starts_as_a_matrix(header: &SheetRow, rows: &[SheetRow]) -> bool {
    let is_zero =
        |index: usize| rows.get(index).and_then(|row| row.cells.get(index)?.parse().ok()) == Some(0.0);
    let is_label =
        |index: usize| header.cells.get(index).is_some_and(|title| are_of_a_series(&header.cells[0], title));
    (0..3).all(|index| is_label(index) && is_zero(index))
}

pub(super) fn matrix_or_edges(offset: usize) -> Flaw {
    Flaw::at(
        offset,
        "may be a matrix or an edge list; say which with `space.format`: \"adjacency-matrix\", \
         \"biadjacency-matrix\" if rows and columns are different nodes, or \"edge-list\"",
    )
}

struct EdgeColumn<'a> {
    cells: Vec<&'a str>,
    values: FxHashSet<&'a str>,
    /// Whether every value is a word, and none a number.
    is_words: bool,
}

impl<'a> EdgeColumn<'a> {
    fn of(rows: &'a [SheetRow], index: usize) -> Self {
        let cells: Vec<&str> =
            rows.iter().map(|row| row.cells.get(index).map_or("", String::as_str)).collect();
        let values: FxHashSet<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let is_word = |cell: &&str| cell.contains(char::is_alphabetic) && !is_number(cell);
        EdgeColumn { is_words: !values.is_empty() && values.iter().all(is_word), cells, values }
    }

    /// The share of the two columns' values that are in both.
    fn overlap(&self, other: &EdgeColumn) -> f64 {
        let shared = self.values.intersection(&other.values).count();
        shared as f64 / (self.values.len() + other.values.len() - shared).max(1) as f64
    }

    /// The share of rows that would be self-loops.
    fn loops(&self, other: &EdgeColumn) -> f64 {
        self.cells.iter().zip(&other.cells).filter(|(a, b)| a == b).count() as f64 / self.cells.len() as f64
    }

    /// Whether the column has only numbers, and some with decimals. Three digits after the mark may be thousands.
    fn has_fractions(&self) -> bool {
        let number =
            |cell: &str| cell.replacen(',', ".", 1).parse::<f64>().ok().filter(|number| number.is_finite());
        let is_fraction = |cell: &&str| {
            let may_be_grouped =
                !cell.starts_with('0') && cell.rsplit(['.', ',']).next().is_some_and(|end| end.len() == 3);
            number(cell).is_some_and(|number| number.fract() != 0.0) && !may_be_grouped
        };
        self.values.iter().all(|cell| number(cell).is_some()) && self.values.iter().any(is_fraction)
    }

    fn counts_rows(&self) -> bool {
        (0..2).any(|first| (first..).zip(&self.cells).all(|(number, cell)| cell.parse() == Ok(number)))
    }
}

fn is_like_a_matrix(rows: &[SheetRow], columns: &[EdgeColumn]) -> bool {
    let value =
        |cell: &str| if cell.is_empty() { Some(0.0) } else { cell.replacen(',', ".", 1).parse::<f64>().ok() };
    let count = |column: &EdgeColumn, wanted: f64| {
        column.cells.iter().filter(|cell| value(cell) == Some(wanted)).count()
    };
    let (zeros, ones) = (count(&columns[1], 0.0), count(&columns[1], 1.0));
    let is_sparse = (2 * zeros >= rows.len() || zeros + ones == rows.len())
        && columns[2..].iter().any(|column| count(column, 0.0) > 0);
    let has_labels = columns.len() > 3 && columns[0].is_words && columns[0].values.len() == rows.len();
    rows.len() > 1
        && (is_sparse || has_labels)
        && columns[1..].iter().all(|column| column.cells.iter().all(|cell| value(cell).is_some()))
}

/// Whether names seem to have blanks. NetworkX writes nothing between its two nodes and their `{attributes}`.
fn has_blanks_in_names(text: &str, rows: &[SheetRow], columns: &[EdgeColumn]) -> bool {
    let has_attributes =
        |row: &SheetRow| text[row.offset..].lines().next().is_some_and(|line| line.trim_end().ends_with('}'));
    let is_quoted = rows.iter().all(|row| row.starts_quoted);
    let has_word_pairs = columns.len() > 3
        && columns[0].is_words
        && columns[2].is_words
        && (columns[3].is_words || columns[0].overlap(&columns[2]) > 0.0);
    rows.iter().any(|row| row.cells.len() > 2 && has_attributes(row)) || (has_word_pairs && !is_quoted)
}

/// A likelier pair of node columns, if any. The two ends of edges share many values, yet are seldom equal. A time
/// or a row number shares few with either, and small weights often equal a node.
fn likelier_columns(columns: &[EdgeColumn], assumed: [usize; 2]) -> Option<[usize; 2]> {
    let [first, second] = [columns.get(assumed[0])?, columns.get(assumed[1])?];
    let (overlap, loops) = (first.overlap(second), first.loops(second));
    let pairs = (0..columns.len()).flat_map(|a| (a + 1..columns.len()).map(move |b| [a, b]));
    pairs.filter(|&pair| pair != assumed).find(|&[a, b]| {
        let (is_next, [a, b]) = (b == a + 1, [&columns[a], &columns[b]]);
        let (shared, are_words) = (a.overlap(b), a.is_words && b.is_words);
        let is_clearly_better = shared > 2.0 * overlap && (shared >= 0.2 || are_words);
        let has_fewer_loops = loops > 0.0 && a.loops(b) == 0.0 && shared >= overlap;
        let follows_row_numbers = is_next && are_words && first.counts_rows();
        (is_next || are_words)
            && a.loops(b) <= 0.01
            && (is_clearly_better || has_fewer_loops || follows_row_numbers)
    })
}
