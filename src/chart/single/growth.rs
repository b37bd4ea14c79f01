//! The number of agents of each strategy over rounds.

use super::rounds_up_to;
use crate::chart::gallery::Gallery;
use crate::chart::results::Results;
use crate::chart::series::Series;
use crate::chart::theme::Estimate;
use crate::chart::theme::curves::{Curves, Marks};
use crate::chart::theme::figure::Figure;
use crate::chart::theme::scale::Scale;
use crate::error::Result;

pub(super) fn draw(results: &Results, point: u32, gallery: &mut Gallery) -> Result<()> {
    let columns = ["count_mean", "count_p10", "count_p90"];
    let Some(counts) = Series::read(results, "timeline.csv", point, columns)? else { return Ok(()) };
    let curves = counts.curves(Estimate::from);
    let y = Scale::counts("Agents", counts.rows().flat_map(|(_, counts)| *counts)).padded(0.015, 0.04);
    let chart = Curves::new(&results.palette, &curves, rounds_up_to(counts.last_round()), y, Marks::Line);
    let figure = Figure {
        title: "Population growth".into(),
        caption: "Lines are means over tournaments, and bands run from the 10th to the 90th percentile. A \
                  tournament that has ended keeps its last counts."
            .into(),
        legend: chart.legend(),
        height: chart.height(),
    };
    gallery.add("population", figure, |canvas, body| chart.draw(canvas, body))
}
