//! Single tournaments side by side, which show the cycles that a mean hides.

use super::layout::{events_at, hold_until, rounds_for};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{Curves, Estimate, Marks, Scale};
use crate::error::Result;
use crate::questions::run::charts::series::Series;

const MOST_TOURNAMENTS: usize = 9;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let (replicates, mut tournaments) = read(data, point)?;
    if tournaments.is_empty() {
        return Ok(());
    }
    let events = events_at(data, [point])?;
    hold_until(&mut tournaments, &events);
    let counts = tournaments.iter().flat_map(Series::rows).map(|(_, [count])| *count);
    let (x, y) = (rounds_for(&tournaments, &events), Scale::counts("Agents", counts));
    let titles = replicates.iter().map(|replicate| format!("Replicate {replicate}"));
    let curves = tournaments.iter().map(|counts| counts.curves(|[count]| Estimate::without_interval(count)));
    let chart = Curves::alike(&data.palette, titles.zip(curves), &x, &y, Marks::Line).marking(events);
    let caption = "The first recorded tournaments, not a selection. Lines stop where a tournament ended.";
    gallery.add_curves("tournaments", chart.figure("Single tournaments", caption, ""), &chart)
}

fn read(data: &Data, point: u32) -> Result<(Vec<u64>, Vec<Series<1>>)> {
    let (mut replicates, mut tournaments) = (Vec::new(), Vec::new());
    let Some(mut table) = data.table("population")? else { return Ok((replicates, tournaments)) };
    let [replicate, round, strategy, count] = table.columns(["replicate", "round", "strategy", "count"])?;
    while data.advance_within(&mut table, point)? {
        let number = table.count(replicate)?;
        if replicates.last() != Some(&number) {
            if replicates.len() == MOST_TOURNAMENTS {
                break;
            }
            replicates.push(number);
            tournaments.push(Series::default());
        }
        let row = (data.strategy(&table, strategy)?, [table.number(count)?]);
        tournaments[replicates.len() - 1].add(&table, round, row)?;
    }
    Ok((replicates, tournaments.into_iter().map(|counts| counts.shown(data.roster())).collect()))
}
