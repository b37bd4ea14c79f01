//! Tables with a row for each strategy or each pair of them, and the heatmap of one.

use super::data::{Data, Numbers, StrategyRow};
use super::gallery::Gallery;
use super::theme::{BLANK, HeatmapCells, Legend, Panels, Ramp, Scale, Symbol, cut_rows};
use crate::error::Result;
use crate::results::cursor::Cursor;

/// The rows of a table that has a `strategy` column, in the file's order.
pub(crate) fn read_rows<const N: usize>(
    data: &Data,
    file: &str,
    names: [&str; N],
) -> Result<Vec<StrategyRow<N>>> {
    let mut table = data.needed_table(file)?;
    let (strategy, numbers) = (table.column("strategy")?, Numbers::find(&table, names)?);
    let mut rows = Vec::new();
    while data.advance(&mut table)? {
        rows.push((data.strategy(&table, strategy)?, numbers.read(&table)?));
    }
    Ok(rows)
}

/// A square of `absent`, in which each row of `table` sets the cell that its two `keys` name.
pub(crate) fn read_square<T: Clone>(
    data: &Data,
    mut table: Cursor,
    keys: [&str; 2],
    absent: T,
    read: impl Fn(&Cursor) -> Result<T>,
) -> Result<Vec<Vec<T>>> {
    let ([row, column], size) = (table.columns(keys)?, data.shape().strategies.len());
    let mut square = vec![vec![absent; size]; size];
    while data.advance(&mut table)? {
        square[data.strategy(&table, row)?][data.strategy(&table, column)?] = read(&table)?;
    }
    Ok(square)
}

/// A square of the numbers in one column. An empty cell and a missing pair are NaN.
pub(crate) fn read_numbers(data: &Data, file: &str, keys: [&str; 2], column: &str) -> Result<Vec<Vec<f64>>> {
    let table = data.needed_table(file)?;
    let column = table.column(column)?;
    read_square(data, table, keys, f64::NAN, |row| Ok(row.optional(column)?.unwrap_or(f64::NAN)))
}

/// Gives a pair's value, or NaN, and its text.
type PairCell<'a> = &'a dyn Fn(usize, usize) -> (f64, String);

pub(crate) struct PairMap<'a> {
    pub title: &'a str,
    pub caption: String,
    /// The labels of the rows and of the columns.
    pub labels: [&'a str; 2],
    pub ramp: Ramp,
    /// The strategies, from the top and from the left.
    pub order: Vec<usize>,
}

impl PairMap<'_> {
    /// Draws the strategies that are not hidden, or the first of them if they are too many.
    pub fn draw(mut self, stem: &str, data: &Data, gallery: &mut Gallery, cell: PairCell) -> Result<()> {
        self.order.retain(|own| data.roster().shows(*own));
        self.caption += &cut_rows(&mut self.order);
        self.draw_all(stem, data, gallery, cell)
    }

    pub fn draw_all(self, stem: &str, data: &Data, gallery: &mut Gallery, cell: PairCell) -> Result<()> {
        let PairMap { title, caption, labels, ramp, order } = self;
        if order.is_empty() {
            return Ok(());
        }
        let [rows, columns] =
            labels.map(|label| Scale::names(label, order.iter().map(|one| data.palette.name(*one))));
        let count = order.len() as f64;
        let panel =
            Panels::single(columns, rows.reversed()).panel_height(count * (420.0 / count).clamp(21.0, 90.0));
        let figure = panel.figure(title, &caption, Legend::Ramp(ramp.clone()));
        gallery.add_panels(stem, figure, &panel, &|_, plot| {
            let pairs = order.iter().flat_map(|row| order.iter().map(move |column| cell(*row, *column)));
            let cells = pairs.map(|(value, text)| match value.is_nan() {
                true => (BLANK, String::new()),
                false => (ramp.colour(value), text),
            });
            HeatmapCells::new(order.len(), cells).draw(plot, 0.0, &[], Symbol::Hatching);
        })
    }
}
