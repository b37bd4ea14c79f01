//! Matrix Market: a banner, a line of sizes, and then the entries.

use super::flaw::{Flaw, Parsed};
use super::listing::{Listing, check_edges, check_nodes, counted_from_one, is_nonzero, size};
use crate::scenario::spreadsheet::plain_lines;
use crate::text::grouped;

pub(super) fn is_declared(text: &str) -> bool {
    banner(text).is_some()
}

/// The words of the first line. Network Repository writes it with one `%`, not two.
fn banner(text: &str) -> Option<Vec<String>> {
    let line =
        plain_lines(text).next()?.1.strip_prefix('%')?.trim_start_matches(['%', ' ']).to_ascii_lowercase();
    Some(line.strip_prefix("matrixmarket")?.split_whitespace().map(Into::into).collect())
}

/// Reads a Matrix Market file. A matrix that is not square is a network of two sides: its rows, then its columns.
pub(super) fn read(text: &str) -> Parsed<Listing> {
    let banner = banner(text).unwrap_or_default();
    let says = |word: &str| banner.iter().any(|own| own == word);
    let mut lines = plain_lines(text).filter(|(_, line)| !line.starts_with('%'));
    let (start, sizes) = lines.next().ok_or_else(|| Flaw::whole("has no line of sizes"))?;
    let sizes: Option<Vec<u64>> = sizes.split_whitespace().map(size).collect();
    let (rows, columns, listed) = match (sizes.as_deref(), says("array")) {
        (Some(&[rows, columns]), true) => (rows, columns, None),
        (Some(&[rows, columns, entries]), false) => (rows, columns, Some(entries)),
        (_, true) => return Err(Flaw::at(start, "expected the numbers of rows and columns")),
        (_, false) => {
            let cause = format!("expected the numbers of rows, columns and entries; {PLAIN}");
            return Err(Flaw::at(start, cause));
        }
    };
    let first_column = if rows == columns { 0 } else { rows };
    let nodes = check_nodes(first_column.saturating_add(columns), start)?;
    check_edges(listed.unwrap_or(0), start)?;
    // A symmetric matrix lists only its lower triangle, and a skew one omits the diagonal too.
    let triangle =
        (says("symmetric") || says("hermitian")).then_some(0).or(says("skew-symmetric").then_some(1));
    if triangle.is_some() && rows != columns {
        return Err(Flaw::at(start, "a symmetric matrix must be square"));
    }
    let expected =
        listed.unwrap_or(triangle.map_or(rows * columns, |gap| rows * (rows + 1 - 2 * gap.min(rows)) / 2));
    let found = lines.clone().count() as u64;
    if found != expected {
        let (expected, found) = (grouped(expected), grouped(found));
        return Err(Flaw::at(start, format!("declares {expected} entries, but {found} follow; {PLAIN}")));
    }

    let (rows, columns, first_column) = (rows as u32, columns as u32, first_column as u32);
    let mut listing = Listing::numbered(nodes);
    let first_row = |column: u32| triangle.map_or(0, |gap| column + gap as u32);
    let mut places = (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| [row, column]));
    for (offset, line) in lines {
        let mut words = line.split_whitespace();
        let [row, column] = match listed.is_none().then(|| places.next()).flatten() {
            Some(place) => place,
            None => [
                counted_from_one(words.next(), rows, offset)?,
                counted_from_one(words.next(), columns, offset)?,
            ],
        };
        if says("pattern") || !is_zero(words, offset)? {
            listing.join([row, first_column + column], offset)?;
        }
    }
    if first_column > 0 {
        listing.remark_on_sides([rows, columns]);
    }
    Ok(listing)
}

const PLAIN: &str = "if this is a plain list of edges, set `space.format = \"edge-list\"`";

/// Whether an entry has a value, and all its parts are 0.
fn is_zero<'a>(parts: impl Iterator<Item = &'a str>, offset: usize) -> Parsed<bool> {
    let mut zero = None;
    for part in parts {
        // Fortran writes 1.0D+00.
        let value = part.parse::<f64>().or_else(|_| part.replace(['D', 'd'], "e").parse()).ok();
        let is_edge = is_nonzero(value, part, offset)?;
        zero = Some(zero.unwrap_or(true) && !is_edge);
    }
    Ok(zero.unwrap_or(false))
}
