//! The number of agents of each strategy over rounds.

use super::layout::{Titled, events_of, hold_until, rounds_for};
use super::mixture::Mixture;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{Curves, Estimate, Marks, Scale};
use crate::error::Result;
use crate::questions::run::charts::series::Series;

pub(super) fn draw(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let columns = ["count_mean", "count_p10", "count_p90"];
    let (titles, counts) = Series::read_each(data, "timeline", points, columns)?;
    if counts.is_empty() {
        return Ok(());
    }
    let mut counts: Vec<_> = counts.into_iter().map(|counts| counts.shown(data.roster())).collect();
    let events = events_of(data, points, &titles)?;
    hold_until(&mut counts, &events);
    let mixtures = Mixture::of_panels(data, points, &titles)?;
    let y = Scale::counts("Agents", counts.iter().flat_map(Series::rows).flat_map(|(_, counts)| *counts));
    let curves = counts.iter().zip(&mixtures).map(|(counts, mixture)| {
        let mut curves = counts.curves(Estimate::from);
        for curve in &mut curves {
            curve.mixtures =
                curve.path.iter().map(|(round, _)| mixture.has(curve.strategy, *round)).collect();
        }
        curves
    });
    let chart = Curves::alike(
        &data.palette,
        titles.into_iter().zip(curves),
        &rounds_for(&counts, &events),
        &y,
        Marks::Line,
    )
    .marking(events);
    let groups = if data.roster().has_groups() { " A group's percentiles are not known." } else { "" };
    let figure = chart.figure(
        "Agents of each strategy",
        &format!("Means over tournaments; one that has ended keeps its last counts until all have.{groups}"),
        "the 10th to the 90th percentile",
    );
    gallery.add_curves("population", figure, &chart)
}
