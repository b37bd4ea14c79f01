//! Reputations: each strategy's standing over rounds, and what the strategies think of each other.

use super::layout::{Titled, events_of, hold_until, rounds_up_to};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::pairs::PairMap;
use crate::chart::theme::number::whole_percent;
use crate::chart::theme::{Curves, Estimate, Marks, Ramp, Scale, extent};
use crate::error::Result;
use crate::questions::run::charts::series::Series;

pub(super) fn draw_standing(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let (titles, mut series) = Series::read_each(data, "standing", points, ["mean", "low", "high"])?;
    for (_, rows) in series.iter_mut().flat_map(|own| &mut own.kept) {
        rows.retain(|(strategy, _)| data.roster().shows_alone(*strategy));
    }
    if series.iter().flat_map(Series::rows).next().is_none() {
        return Ok(());
    }
    let events = events_of(data, points, &titles)?;
    hold_until(&mut series, &events);
    let x = rounds_up_to(extent(series.iter().map(Series::last_round)).1);
    let y = Scale::percent("Opinions that are good").with_headroom();
    let curves = titles.iter().copied().zip(series.iter().map(|own| own.curves(Estimate::from)));
    let chart = Curves::alike(&data.palette, curves, &x, &y, Marks::Line).marking(events);
    let groups = if data.roster().has_groups() { " Groups are left out." } else { "" };
    let caption = format!(
        "Opinions about each strategy's agents, averaged over the tournaments in which it lives.{groups}"
    );
    let figure = chart.figure("Standing over time", &caption, "95% intervals");
    gallery.of_points(titles.len() as u64, points.len() as u64, |gallery| {
        gallery.add_curves("standing", figure, &chart)
    })
}

pub(super) fn draw_pairs(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let Some(mut table) = data.table("opinions")? else { return Ok(()) };
    let ([strategy, foe, mean], mut parts) =
        (table.columns(["strategy", "foe", "mean"])?, std::collections::BTreeMap::new());
    while data.advance_within(&mut table, point)? {
        let pair = [data.strategy(&table, strategy)?, data.strategy(&table, foe)?];
        parts.extend(table.optional(mean)?.map(|part| (pair, part)));
    }
    let is_shown = |&[own, foe]: &[usize; 2]| own == foe && data.roster().shows_alone(own);
    let order: Vec<usize> = parts.keys().copied().filter(is_shown).map(|[own, _]| own).collect();
    let part = |own: usize, foe: usize| parts.get(&[own, foe]).copied().unwrap_or(f64::NAN);
    let mut caption = String::from(
        "How many of the row's private opinions about the column's agents are good at the end, averaged over the \
         tournaments in which both live.",
    );
    if order.iter().any(|&own| order.iter().any(|&foe| part(own, foe).is_nan())) {
        caption += " Pairs in empty cells never lasted together.";
    }
    let ramp = Ramp::rising(Scale::percent("Good opinions"));
    let map =
        PairMap { title: "Who thinks well of whom", caption, labels: ["Observer", "Judged"], ramp, order };
    map.draw("opinions", data, gallery, &|own, foe| (part(own, foe), whole_percent(part(own, foe))))
}
