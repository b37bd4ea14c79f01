//! The charts of one point, some of which can also show a few points side by side.

mod animation;
mod behaviour;
mod deaths;
mod dominance;
mod exchanges;
mod extinction;
mod growth;
mod honesty;
mod lattice;
mod snapshots;
mod tournaments;
mod traits;
mod win_rates;

use super::gallery::Gallery;
use super::results::Results;
use super::series::Series;
use super::theme::scale::{Scale, extent};
use crate::error::Result;

/// A point, and the title of its panel.
pub(super) type Titled = (u32, String);

pub(super) fn draw(results: &Results, point: u32, gallery: &mut Gallery) -> Result<()> {
    win_rates::draw(results, point, gallery)?;
    draw_side_by_side(results, &[(point, String::new())], gallery)?;
    let charts =
        [tournaments::draw, extinction::draw, behaviour::draw, honesty::draw, exchanges::draw, deaths::draw];
    charts.iter().try_for_each(|chart| chart(results, point, gallery))
}

pub(super) fn draw_side_by_side(results: &Results, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let charts = [dominance::draw, growth::draw, snapshots::draw, animation::draw, traits::draw];
    charts.iter().try_for_each(|chart| chart(results, points, gallery))
}

/// The horizontal axis of a time series.
fn rounds_up_to(last: f64) -> Scale {
    if last > 0.0 { Scale::counts("Round", [last]) } else { Scale::names("Round", ["0"]) }
}

/// The same, but logarithmic if these series move and then settle early: a few long tournaments
/// would otherwise squeeze all that happens against the start.
fn rounds_for<const N: usize>(series: &[Series<N>]) -> Scale {
    let [last, settled] =
        [Series::last_round, Series::settling_round].map(|round| extent(series.iter().map(round)).1);
    if last >= 50.0 && settled > 0.0 && settled < last / 8.0 {
        Scale::log_counts("Round (log scale)", last)
    } else {
        rounds_up_to(last)
    }
}
