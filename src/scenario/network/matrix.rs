//! Adjacency matrices in plain text, with or without labels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::matrix_or_edges;
use super::flaw::{Flaw, Parsed};
use super::grid::{MatrixEntry, MatrixLayout};
use super::listing::{Listing, cells_by_name, check_nodes};
use super::options::NetworkOptions;
use crate::scenario::spreadsheet::is_number;
use crate::text::{excerpt, fold};

/// With no more columns than this, a square of numbers could well be a few weighted edges.
const FEW: usize = 4;

pub(super) fn read(text: &str, header: Option<bool>) -> Parsed<Listing> {
    let grid = MatrixLayout::of(text, header, false).ok_or_else(|| Flaw::whole("has no rows"))?;
    square(&grid, &grid.entries(text)?)
}

/// Reads a biadjacency matrix: rows are the nodes of one side, and columns those of the other.
pub(super) fn read_two_mode(text: &str, header: Option<bool>) -> Parsed<Listing> {
    let grid = MatrixLayout::of(text, header, false).ok_or_else(|| Flaw::whole("has no rows"))?;
    check_nodes((grid.rows + grid.columns) as u64, grid.start)?;
    let side = |labels: &Option<Vec<String>>, count| {
        labels.as_deref().map_or_else(|| (0..count as u32).collect(), cells_by_name)
    };
    let (mut listing, rows) = (Listing::default(), grid.rows as u32);
    listing.cells = side(&grid.row_labels, grid.rows);
    listing.cells.extend(side(&grid.column_labels, grid.columns).iter().map(|cell| rows + cell));
    for ([row, column], _) in grid.entries(text)? {
        listing.join([row, rows + column], grid.start)?;
    }
    listing.remark_on_sides([rows, grid.columns as u32]);
    Ok(listing)
}

/// The matrix, if the text is one beyond doubt. `None` leaves it to be read as an edge list.
pub(super) fn read_if_evident(text: &str, options: &NetworkOptions) -> Parsed<Option<Listing>> {
    let Some(grid) = MatrixLayout::of(text, options.header, true) else { return Ok(None) };
    if grid.has_edge_titles && (options.is_of_format_2 || grid.rows != grid.columns) {
        return Ok(None);
    }
    if grid.rows != grid.columns || grid.same_labels().is_some() || !grid.has_labels_of_r() {
        check_stray_labels(&grid)?;
    }
    if grid.rows != grid.columns || grid.rows < 2 {
        return Ok(None);
    }
    let has_same_labels = grid.same_labels().is_some();
    let is_named = has_same_labels
        && (grid.rows > FEW || grid.row_labels.iter().flatten().any(|label| !is_number(label)));
    let entries = match grid.entries(text) {
        Ok(entries) if is_named => return square(&grid, &entries).map(Some),
        Err(flaw) if is_named && grid.rows > 2 => return Err(flaw),
        Ok(entries) if grid.rows > 2 || has_same_labels => entries,
        _ => return Ok(None),
    };
    let values: FxHashMap<[u32; 2], f64> = entries.iter().copied().collect();
    let is_binary = entries.iter().all(|&(_, value)| value == 1.0);
    let is_symmetric =
        entries.iter().all(|([row, column], value)| values.get(&[*column, *row]) == Some(value));
    let is_hollow = entries.iter().all(|([row, column], _)| row != column);
    let is_large = grid.rows > FEW;
    let has_other_labels = grid.row_labels.is_some()
        && grid.column_labels.is_some()
        && !has_same_labels
        && !grid.has_labels_of_r();
    let is_evident = is_binary || (is_symmetric && is_hollow) || (is_large && (is_symmetric || is_hollow));
    let may_be_edges = grid.has_edge_titles && !grid.titles_go_on;
    match is_evident && !has_other_labels {
        _ if may_be_edges && is_evident => Err(matrix_or_edges(grid.start)),
        _ if may_be_edges => Ok(None),
        true => square(&grid, &entries).map(Some),
        false if is_evident || is_hollow || is_large => Err(matrix_or_edges(grid.start)),
        false => Ok(None),
    }
}

fn square(grid: &MatrixLayout, entries: &[MatrixEntry]) -> Parsed<Listing> {
    if grid.rows != grid.columns {
        let cause = format!(
            "has {} rows and {} columns; if they are different nodes, \
                 set `space.format = \"biadjacency-matrix\"`",
            grid.rows, grid.columns
        );
        return Err(Flaw::at(grid.start, cause));
    }
    let rows_of_columns = grid.same_labels();
    if let (Some(rows), Some(columns), None) = (&grid.row_labels, &grid.column_labels, &rows_of_columns) {
        // Columns with other labels are matched by position, which no label may contradict.
        let known: FxHashSet<&String> = rows.iter().collect();
        let misplaced =
            rows.iter().zip(columns).find(|(row, column)| row != column && known.contains(column));
        if let Some(label) = misplaced.map(|(_, label)| excerpt(label)) {
            let cause = format!(
                "the rows and columns have different labels, and `{label}` is not in the same place in both"
            );
            return Err(Flaw::at(grid.start, cause));
        }
    }
    let mut listing = Listing::numbered(check_nodes(grid.rows as u64, grid.start)?);
    listing.label(grid.row_labels.as_ref().or(grid.column_labels.as_ref()).map_or(&[], Vec::as_slice));
    for &([row, column], _) in entries {
        let other = rows_of_columns.as_ref().map_or(column, |rows| rows[column as usize]);
        listing.join([row, other], grid.start)?;
    }
    Ok(listing)
}

/// Refuses a matrix with a row or a column too many, which would otherwise pass for an edge list.
fn check_stray_labels(grid: &MatrixLayout) -> Parsed<()> {
    let (Some(rows), Some(columns)) = (&grid.row_labels, &grid.column_labels) else { return Ok(()) };
    let [row_set, column_set] = [rows, columns].map(|labels| labels.iter().collect::<FxHashSet<_>>());
    // The columns 0, 1 and 2 of an edge list from pandas are also the numbers of its first rows.
    let shared =
        row_set.intersection(&column_set).filter(|label| grid.columns > FEW || !is_number(label)).count();
    let stray = |labels: &[String], others: &FxHashSet<&String>| {
        labels.iter().find(|label| !others.contains(label)).map(|label| excerpt(label))
    };
    let cause = match (stray(rows, &column_set), stray(columns, &row_set)) {
        _ if shared < 3 || 2 * shared <= grid.columns => return Ok(()),
        (Some(row), _) => format!("the row `{row}` has no column"),
        (_, Some(column)) => format!("the column `{column}` has no row"),
        _ if rows.len() != columns.len() => "a label is there twice".into(),
        _ => match rows.last().filter(|last| ["total", "sum", "all"].contains(&fold(last).as_str())) {
            Some(last) => format!("`{}` may be a total rather than a node", excerpt(last)),
            None => return Ok(()),
        },
    };
    Err(Flaw::whole(format!("looks like an adjacency matrix, but {cause}; fix that, or set `space.format`")))
}
