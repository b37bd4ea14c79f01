//! Strategies ranked by their dominance, with how often they win beside that.

use super::mixture::note_on_means;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{Forest, ForestPanel, cut_rows, percent};
use crate::error::Result;
use crate::order::Order;
use crate::questions::run::charts::readings;
use crate::scenario::measure::Quantity::{self, Dominance, Share, Win};

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let readings = readings::at_point(data, readings::outcomes, point, &[Win, Share, Dominance])?;
    let of = |quantity: Quantity, subject: usize| {
        let found = readings.iter().find(|own| (own.quantity, own.subject) == (quantity, subject));
        found.map_or([f64::NAN; 3].into(), |own| own.estimate)
    };
    let wins = || readings.iter().filter(|own| own.quantity == Win);
    let mut rows: Vec<usize> =
        wins().map(|own| own.subject).filter(|own| data.roster().shows(*own)).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let order = |quantity, a: usize, b: usize| of(quantity, b).value.total_cmp(&of(quantity, a).value);
    rows.order_by(|a, b| order(Dominance, *a, *b).then(order(Win, *a, *b)).then(order(Share, *a, *b)));
    let left_out = cut_rows(&mut rows);
    let column =
        |label, quantity| ForestPanel::percent(label, rows.iter().map(|own| of(quantity, *own)).collect());
    let (mut measures, mut title) = (vec![column("Tournaments won", Win)], "Win rates");
    let mut caption = "The strategy with most agents in the last round wins, and a tie is shared.".to_owned();
    // Format 1 has no dominance.
    if rows.iter().any(|own| of(Dominance, *own).value.is_finite()) {
        measures.insert(0, column("Dominance", Dominance));
        caption
            .insert_str(0, "Ranked by dominance, a strategy's mean share over the window of rounds (by default their second half). ");
        title = "Dominance and win rates";
    }
    let unwon = 1.0 - wins().map(|own| own.estimate.value).sum::<f64>();
    if unwon > 0.0005 {
        caption += &format!(" Nobody wins the {} of tournaments in which everyone died.", percent(unwon));
    }
    caption += &format!(" Bars are 95% intervals.{left_out}");
    let forest = Forest::new(rows.iter().map(|own| data.palette.key(*own)).collect(), measures);
    let notes =
        note_on_means(data.roster(), &readings, |quantity, own| quantity == Dominance && rows.contains(&own));
    gallery.add_forest("win-rates", title, &caption, forest.noting(notes))
}
