//! Single tournaments side by side, which show the cycles that a mean hides.

use super::rounds_up_to;
use crate::chart::gallery::Gallery;
use crate::chart::results::Results;
use crate::chart::series::Series;
use crate::chart::theme::Estimate;
use crate::chart::theme::curves::{Marks, overlay};
use crate::chart::theme::figure::Figure;
use crate::chart::theme::legend::Legend;
use crate::chart::theme::panels::Panels;
use crate::chart::theme::scale::Scale;
use crate::error::Result;

const MOST_TOURNAMENTS: usize = 12;

pub(super) fn draw(results: &Results, point: u32, gallery: &mut Gallery) -> Result<()> {
    let (replicates, tournaments) = read(results, point)?;
    let Some(last) = tournaments.iter().map(Series::last_round).reduce(f64::max) else { return Ok(()) };
    let counts = tournaments.iter().flat_map(Series::rows).map(|(_, [count])| *count);
    let y = Scale::counts("Agents", counts).padded(0.02, 0.04);
    let titles = replicates.iter().map(|replicate| format!("Replicate {replicate}"));
    let panels = Panels::alike(titles, &rounds_up_to(last), &y);
    let figure = Figure {
        title: "Single tournaments".into(),
        caption: "The first recorded tournaments, not a selection. Lines stop where a tournament ended."
            .into(),
        legend: Legend::Keys(results.palette.keys(tournaments.iter().flat_map(Series::strategies))),
        height: panels.height(),
    };
    gallery.add("tournaments", figure, |canvas, body| {
        panels.draw(canvas, body, |panel, plot| {
            let curves = tournaments[panel].curves(|[count]| Estimate::bare(count));
            overlay(plot, &results.palette, &curves.iter().collect::<Vec<_>>(), Marks::Line);
        });
    })
}

fn read(results: &Results, point: u32) -> Result<(Vec<u64>, Vec<Series<1>>)> {
    let (mut replicates, mut tournaments) = (Vec::new(), Vec::new());
    let Some(mut table) = results.table("population.csv")? else { return Ok((replicates, tournaments)) };
    let [replicate, round, strategy, count] = table.columns(["replicate", "round", "strategy", "count"])?;
    while results.advance_within(&mut table, point)? {
        let number = table.count(replicate)?;
        if replicates.last() != Some(&number) {
            if replicates.len() == MOST_TOURNAMENTS {
                break;
            }
            replicates.push(number);
            tournaments.push(Series::new());
        }
        let row = (results.strategy(&table, strategy)?, [table.number(count)?]);
        tournaments[replicates.len() - 1].add(&table, round, row)?;
    }
    Ok((replicates, tournaments))
}
