//! A summary of some results for a terminal: sentences and aligned tables.

use std::fmt::Display;

use comfy_table::{CellAlignment, Table, presets};

use crate::text::printable;

/// The text so far. Users' control characters are escaped as they are added.
#[derive(Default)]
pub(crate) struct Summary(pub String);

impl Summary {
    pub fn say(&mut self, line: impl Display) {
        self.0 += &printable(&format!("{line}\n"));
    }

    /// Adds aligned columns. `right` says which of them are numbers.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        right: [bool; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        self.add_table(&header, &right, &mut rows.into_iter().map(Vec::from));
    }

    /// Like [`Summary::table`], for columns whose number is not known beforehand.
    pub fn add_table(
        &mut self,
        header: &[&str],
        right: &[bool],
        rows: &mut dyn Iterator<Item = Vec<String>>,
    ) {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).add_row(header.iter().map(|title| printable(title)));
        table.add_rows(rows.map(|row| row.into_iter().map(|cell| printable(&cell))));
        for (column, &right) in table.column_iter_mut().zip(right) {
            let alignment = if right { CellAlignment::Right } else { CellAlignment::Left };
            column.set_padding((0, 2)).set_cell_alignment(alignment);
        }
        self.say(table.trim_fmt());
    }
}
