//! How long each strategy lasts.

use super::layout::rounds_for;
use super::lifetimes::regroup;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::Estimate;
use crate::chart::theme::curves::{Curves, Marks};
use crate::chart::theme::scale::Scale;
use crate::error::Result;
use crate::questions::run::charts::series::Series;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let columns = ["survival", "survival_low", "survival_high"];
    let Some(mut survival) = Series::read(data, "extinction", point, columns)? else { return Ok(()) };
    regroup(data, point, &mut survival)?;
    let mut curves = survival.curves(Estimate::from);
    for curve in &mut curves {
        let steps = curve.path.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
        curve.path = curve.path.iter().copied().take(1).chain(steps).collect();
    }
    let (x, y) = (rounds_for(&[survival]), Scale::percent("Chance of not yet being extinct"));
    let chart = Curves::alike(&data.palette, [("", curves)], &x, &y, Marks::Line);
    let figure = chart.figure(
        "Survival of each strategy",
        "Kaplan–Meier estimates. Only a strategy's last dying out counts, and a tournament that it ends \
         alive is censored unless it took over.",
        "95% intervals",
    );
    gallery.add("extinction", figure, |canvas, body| chart.draw(canvas, body))
}
