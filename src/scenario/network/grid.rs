//! Finding a matrix in a plain table: its labels, if it has any, and its entries.

use rustc_hash::{FxHashMap, FxHashSet};

use super::delimiter::{choose_delimiter, rows};
use super::edge_list::node_name;
use super::flaw::{Flaw, Parsed};
use super::header::{titled_columns, titles_go_on};
use super::listing::{are_distinct, check_edges};
use crate::scenario::spreadsheet::{SheetRow, TOP, is_number, opening};
use crate::text::{excerpt, fold};

/// The row and column of an entry that is not 0, and its value.
pub(super) type MatrixEntry = ([u32; 2], f64);

/// Where a matrix is in its file, and its labels.
pub(super) struct MatrixLayout {
    delimiter: u8,
    /// The offset of the first row of entries.
    pub start: usize,
    pub rows: usize,
    pub columns: usize,
    pub row_labels: Option<Vec<String>>,
    pub column_labels: Option<Vec<String>>,
    /// Whether two of the column labels are titles of an edge list, such as `source` and `target`.
    pub has_edge_titles: bool,
    /// Whether those titles start a longer series, such as `id1`, `id2` and `id3`.
    pub titles_go_on: bool,
}

impl MatrixLayout {
    /// Finds the matrix in `text`. With `must_be_square`, returns None early for what is plainly an edge list.
    pub fn of(text: &str, header: Option<bool>, must_be_square: bool) -> Option<MatrixLayout> {
        let delimiter = choose_delimiter(text);
        let top: Vec<SheetRow> = rows(opening(text), delimiter).take(TOP).collect();
        let widest = top.iter().map(|row| row.cells.len()).max()?;
        let has_words = |row: &SheetRow| row.cells[1..].iter().any(|cell| value(cell).is_none());
        let is_title = |pair: &[SheetRow]| match pair[0].cells.len() {
            1 => !is_number(&pair[0].cells[0]),
            length => {
                has_words(&pair[0])
                    && length + 1 < widest
                    && (delimiter != b' ' || has_words(&pair[1]) || pair[1].cells.len() + 1 >= widest)
            }
        };
        let titles = top.windows(2).take_while(|pair| is_title(pair)).count();
        let first = &top[titles];
        let is_long = || rows(opening(text), delimiter).nth(titles + widest.max(TOP) + 1).is_some();
        let has_edge_titles = titled_columns(first).is_some()
            && !first.cells[0].is_empty()
            && !top[titles + 1..].iter().all(|row| first.cells.contains(&row.cells[0]));
        if must_be_square && is_long() {
            return None;
        }
        // Each later row's first cell, offset and number of cells.
        let later: Vec<(String, usize, usize)> = rows(text, delimiter)
            .skip(titles + 1)
            .map(|row| (node_name(&row.cells[0]).into(), row.offset, row.cells.len()))
            .collect();
        let mut starts: Vec<String> = later.iter().map(|(start, ..)| start.clone()).collect();
        let width = later.iter().map(|&(.., width)| width).max().unwrap_or(0);
        let mut labels: Vec<String> = first.cells.iter().map(|cell| node_name(cell).into()).collect();
        let is_named =
            |starts: &[String]| starts.iter().any(|start| value(start).is_none()) && are_distinct(starts);
        if !header.unwrap_or_else(|| {
            (has_words(first) && are_distinct(&labels)) || are_numbers_of_columns(&labels, &starts, width)
        }) {
            starts.insert(0, labels.swap_remove(0));
            let (rows, row_labels) = (starts.len(), is_named(&starts).then_some(starts));
            let columns = width.max(first.cells.len()) - usize::from(row_labels.is_some());
            // A blank diagonal can leave the last column empty.
            let lacks_last = first.width == rows && columns + 1 == rows && row_labels.is_none();
            let columns = columns + usize::from(lacks_last);
            return Some(MatrixLayout {
                delimiter,
                start: first.offset,
                rows,
                columns,
                row_labels,
                column_labels: None,
                titles_go_on: false,
                has_edge_titles,
            });
        }
        let (rows, lacks_corner) = (starts.len(), width > labels.len());
        let has_row_labels = lacks_corner
            || labels[0].is_empty()
            || is_named(&starts)
            || (labels.len() == rows + 1 && are_distinct(&starts));
        if has_row_labels && !lacks_corner {
            labels.remove(0);
        }
        let (start, columns) = (later.first()?.1, labels.len());
        Some(MatrixLayout {
            delimiter,
            start,
            rows,
            columns,
            row_labels: has_row_labels.then_some(starts),
            column_labels: Some(labels),
            titles_go_on: titles_go_on(first),
            has_edge_titles,
        })
    }

    pub fn entries(&self, text: &str) -> Parsed<Vec<MatrixEntry>> {
        let (mut entries, labels) = (Vec::new(), usize::from(self.row_labels.is_some()));
        let own_columns = self.same_labels();
        for (row, line) in rows(text, self.delimiter).filter(|line| line.offset >= self.start).enumerate() {
            let (cells, width) = (&line.cells[labels..], line.width - labels);
            let is_of_a_triangle = self.rows == self.columns && (width == row || width == row + 1);
            if cells.len() > self.columns || (width < self.columns && !is_of_a_triangle) {
                let cause = format!("has {width} entries in a matrix of {} columns", self.columns);
                return Err(Flaw::at(line.offset, cause));
            }
            for (column, cell) in cells.iter().enumerate() {
                let is_diagonal = own_columns.as_ref().map_or(column, |rows| rows[column] as usize) == row;
                let is_struck_out =
                    || self.rows == self.columns && ["na", "nan", "n/a", "x"].contains(&fold(cell).as_str());
                let refusal = || {
                    Flaw::at(line.offset, format!("`{}` is not a number; write 0 for no edge", excerpt(cell)))
                };
                let value = value(cell)
                    .or_else(|| (is_diagonal && is_struck_out()).then_some(0.0))
                    .ok_or_else(refusal)?;
                entries.extend((value != 0.0).then_some(([row as u32, column as u32], value)));
            }
            check_edges(entries.len() as u64, line.offset)?;
        }
        Ok(entries)
    }

    /// For each column the row with its label, if they have the same labels in any order.
    pub fn same_labels(&self) -> Option<Vec<u32>> {
        let (rows, columns) = (self.row_labels.as_ref()?, self.column_labels.as_ref()?);
        let places: FxHashMap<&String, u32> = rows.iter().zip(0..).collect();
        let could_match = rows.len() == columns.len() && are_distinct(columns);
        could_match.then(|| columns.iter().map(|label| places.get(label).copied()).collect())?
    }

    /// Whether the columns have R's labels for the rows: `V1` or `X1` for row 1, and `Old.Town` for `Old Town`.
    pub fn has_labels_of_r(&self) -> bool {
        let bare = |label: &String| fold(label).replace(|c: char| !c.is_alphanumeric(), "");
        let mut pairs = self.row_labels.iter().flatten().zip(self.column_labels.iter().flatten());
        pairs.all(|(row, column)| {
            bare(column).strip_suffix(&bare(row)).is_some_and(|start| ["", "v", "x"].contains(&start))
        })
    }
}

/// Whether a first row of numbers labels the columns, given how the other rows start and their greatest width.
fn are_numbers_of_columns(first: &[String], starts: &[String], width: usize) -> bool {
    let are_starts = |labels: &[String]| {
        labels.iter().collect::<FxHashSet<_>>() == starts.iter().collect() && are_distinct(labels)
    };
    let count = |labels: &[String]| {
        labels.len() > 2
            && (0..2).any(|from| (from..).zip(labels).all(|(number, label)| label.parse() == Ok(number)))
    };
    match is_number(&first[0]) {
        true => (width > first.len() && are_starts(first)) || (starts.len() == first.len() && count(first)),
        false => are_starts(&first[1..]) || count(&first[1..]) && first[0].is_empty(),
    }
}

fn value(cell: &str) -> Option<f64> {
    if let Ok(number) = cell.parse::<f64>() {
        return (!number.is_nan()).then_some(number);
    }
    match fold(cell).as_str() {
        "" | "-" | "false" => Some(0.0),
        "true" => Some(1.0),
        word => word.replace(',', ".").replace('−', "-").parse().ok(),
    }
}
