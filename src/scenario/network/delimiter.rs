//! Detecting the delimiter of a plain table.

use super::header::titled_columns;
use crate::scenario::spreadsheet::{SheetRow, TOP, best_delimiter, is_number, lines_of_nodes};

/// The rows that are surely no comments.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = SheetRow> {
    lines_of_nodes(text, delimiter).filter(|line| !line.is_tagged)
}

/// The delimiter that shows a header, or else splits most rows.
pub(super) fn choose_delimiter(text: &str) -> u8 {
    let merit = |opening: &str, delimiter: u8| {
        let rows: Vec<SheetRow> = rows(opening, delimiter).take(1000).collect();
        let split: Vec<&[String]> =
            rows.iter().map(|row| &row.cells[..]).filter(|cells| splits(cells, delimiter)).collect();
        if cuts_wrongly(&split, delimiter) {
            return (false, 0);
        }
        // Lines of prose above a header would count for blanks.
        let header = rows.iter().take(TOP).position(|row| titled_columns(row).is_some());
        (delimiter != b' ' && header.is_some_and(|above| above + split.len() >= rows.len()), split.len())
    };
    best_delimiter(text, merit)
}

fn splits(cells: &[String], delimiter: u8) -> bool {
    let is_several_numbers =
        |cell: &str| cell.contains([' ', '\t']) && cell.split_whitespace().all(is_number);
    cells.len() > 1
        && !is_several_numbers(&cells[0])
        && !(delimiter == b'\t' && is_several_numbers(&cells[1]))
}

/// Whether every row is cut somewhere else than between its first two columns.
fn cuts_wrongly(rows: &[&[String]], delimiter: u8) -> bool {
    let ends_in_number = |cell: &str| cell.rsplit_once([' ', '\t']).is_some_and(|(_, last)| is_number(last));
    let all = |test: &dyn Fn(&str, &str) -> bool| rows.iter().all(|cells| test(&cells[0], &cells[1]));
    match delimiter {
        // `a b 0,5`
        b',' => all(&|a, b| a.split_whitespace().count() > 2 && ends_in_number(a) && is_number(b)),
        // `a,<tab>b`, or `a<tab>b 0.5` where `b` is a node elsewhere
        b'\t' => {
            let is_node = |word: &str| rows.iter().any(|cells| cells[0] == word);
            all(&|a, _| a.ends_with([',', ';']))
                || (all(&|a, b| !a.contains(' ') && ends_in_number(b))
                    && rows.iter().any(|cells| cells[1].split(' ').next().is_some_and(is_node)))
        }
        _ => false,
    }
}
