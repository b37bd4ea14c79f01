//! Tables with a row for each strategy or each pair of them, and the heatmap of one.

use super::canvas::Bitmap;
use super::data::{Data, Numbers, StrategyRow};
use super::gallery::Gallery;
use super::theme::BLANK;
use super::theme::figure::Figure;
use super::theme::forest::cut_rows;
use super::theme::heatmap::{HeatmapCells, draw_marked, table_panel};
use super::theme::legend::Legend;
use super::theme::ramp::Ramp;
use super::theme::scale::Scale;
use crate::error::Result;
use crate::results::cursor::Cursor;

/// The rows of a table that has a `strategy` column, in the file's order.
pub(crate) fn read_rows<const N: usize>(
    data: &Data,
    file: &str,
    names: [&str; N],
) -> Result<Vec<StrategyRow<N>>> {
    let mut table = data.needed_table(file)?;
    let (strategy, numbers, mut rows) =
        (table.column("strategy")?, Numbers::find(&table, names)?, Vec::new());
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

pub(crate) struct PairMap<'a> {
    pub stem: &'a str,
    pub title: &'a str,
    pub caption: String,
    /// Of the rows and of the columns.
    pub labels: [&'a str; 2],
    pub ramp: Ramp,
    /// The strategies, from the top and from the left.
    pub order: Vec<usize>,
}

impl PairMap<'_> {
    /// `cell` gives a pair's value, or NaN, and its text.
    pub fn draw(
        self,
        data: &Data,
        gallery: &mut Gallery,
        cell: impl Fn(usize, usize) -> (f64, String),
    ) -> Result<()> {
        let PairMap { stem, title, mut caption, labels, ramp, mut order } = self;
        order.retain(|own| data.roster().shows(*own));
        caption += &cut_rows(&mut order);
        if order.is_empty() {
            return Ok(());
        }
        let [rows, columns] =
            labels.map(|label| Scale::names(label, order.iter().map(|one| data.palette.name(*one))));
        let (panel, cell) = (table_panel(columns, rows), &cell);
        let cells: Vec<_> =
            order.iter().flat_map(|row| order.iter().map(move |column| cell(*row, *column))).collect();
        let figure = Figure {
            title: title.into(),
            caption,
            legend: Legend::Ramp(ramp.clone()),
            height: panel.height(),
        };
        gallery.add(stem, figure, |canvas, body| {
            panel.draw(canvas, body, |_, plot| {
                let colours =
                    cells.iter().map(|(value, _)| if value.is_nan() { BLANK } else { ramp.colour(*value) });
                let texts = cells.iter().map(|(value, text)| if value.is_nan() { "" } else { text }.into());
                let colours = Bitmap { columns: order.len(), cells: colours.collect() };
                draw_marked(plot, HeatmapCells { colours, texts: texts.collect(), widest: 0.0 }, &[]);
            });
        })
    }
}
