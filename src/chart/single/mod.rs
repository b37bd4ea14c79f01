//! The charts of one point.

pub(super) mod dominance;
mod growth;
mod tournaments;
mod win_rates;

use super::gallery::Gallery;
use super::results::Results;
use super::theme::scale::Scale;
use crate::error::Result;

pub(super) fn draw(results: &Results, point: u32, gallery: &mut Gallery) -> Result<()> {
    let charts = [dominance::draw, growth::draw, win_rates::draw, tournaments::draw];
    charts.iter().try_for_each(|chart| chart(results, point, gallery))
}

/// The horizontal axis of a time series.
pub(super) fn rounds_up_to(last: f64) -> Scale {
    if last > 0.0 { Scale::counts("Round", [last]) } else { Scale::names("Round", ["0"]) }
}
