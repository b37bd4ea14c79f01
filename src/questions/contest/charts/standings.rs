//! The entries in order of rank, and what each made against each other.

use super::page::pages;
use super::tables::Entrant;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::mixture::is_as_wide_as_a_mixture;
use crate::chart::pairs::{PairMap, read_square};
use crate::chart::theme::figure::Figure;
use crate::chart::theme::forest::{Forest, ForestPanel, cut_rows};
use crate::chart::theme::legend::{Legend, LegendKey};
use crate::chart::theme::notes::Note;
use crate::chart::theme::number::{percent, signed};
use crate::chart::theme::palette::ACCENTS;
use crate::chart::theme::ramp::Ramp;
use crate::chart::theme::scale::Scale;
use crate::error::Result;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let entrants = Entrant::all(data.results)?;
    let played: Vec<&Entrant> = entrants.iter().filter(|own| own.has_played()).collect();
    if !played.is_empty() {
        draw_ranks(data, played.clone(), entrants.len() - played.len(), gallery)?;
        draw_meetings(data, played.iter().map(|own| own.number).collect(), gallery)?;
    }
    if !gallery.drawing.is_selection {
        gallery.drawing.pictures.extend(pages(data, &entrants)?);
    }
    Ok(())
}

fn draw_ranks(
    data: &Data,
    mut rows: Vec<&Entrant>,
    disqualified: usize,
    gallery: &mut Gallery,
) -> Result<()> {
    let (last, [from, to]) =
        (rows.len() as f64, ["from_round", "rounds"].map(|name| data.results.count(name)));
    rows.retain(|own| data.roster().shows(own.number));
    let left_out = match disqualified {
        0 => String::new(),
        1 => " One more entry is disqualified.".into(),
        more => format!(" {more} more entries are disqualified."),
    };
    let caption = format!(
        "Ranked by dominance: the mean share of the living in rounds {from} to {to}. Bars are 95% intervals.{left_out}{}",
        cut_rows(&mut rows)
    );
    let shares = rows.iter().map(|own| {
        [own.standing.dominance, own.details.dominance_low, own.details.dominance_high]
            .map(|x| x.unwrap_or(f64::NAN))
    });
    let tournaments = data.results.count("tournaments") as f64;
    let mixed = rows
        .iter()
        .zip(shares.clone())
        .filter(|(_, own)| is_as_wide_as_a_mixture((*own).into(), tournaments));
    let mixed = data.roster().listed(mixed.map(|(own, _)| own.number));
    let ranks = rows
        .iter()
        .map(|Entrant { standing: own, .. }| [own.rank, own.rank_low, own.rank_high].map(f64::from).into());
    let measures = vec![
        ForestPanel {
            title: String::new(),
            scale: Scale::places("Rank", last),
            estimates: ranks.collect(),
            reference: None,
            write: |rank| format!("{rank:.0}"),
        },
        ForestPanel {
            title: String::new(),
            scale: Scale::percent_covering("Dominance", shares.clone().flatten()),
            estimates: shares.map(Into::into).collect(),
            reference: None,
            write: percent,
        },
    ];
    let forest = Forest::new(
        rows.iter().map(|own| LegendKey::new(data.palette.name(own.number), ACCENTS[0])).collect(),
        measures,
    );
    let legend = Legend::NONE.noting(Note::on_mixed("Dominance", &mixed));
    let figure = Figure { title: "Standings".into(), caption, legend, height: forest.height() };
    gallery.add("standings", figure, |canvas, body| forest.draw(canvas, body))
}

fn draw_meetings(data: &Data, order: Vec<usize>, gallery: &mut Gallery) -> Result<()> {
    let table = data.needed_table("meetings")?;
    let column = table.column("points")?;
    let points = read_square(data, table, ["entry", "foe"], f64::NAN, |row| {
        Ok(row.optional(column)?.unwrap_or(f64::NAN))
    })?;
    let decimals = if order.len() <= 14 { 2 } else { 1 };
    let map = PairMap {
        stem: "meetings",
        title: "Points against each entry",
        caption: "What the row's agents made a fight against the column's. Both are in order of rank.".into(),
        labels: ["Entry", "Foe"],
        ramp: Ramp::signed("Points a fight", points.concat()),
        order,
    };
    map.draw(data, gallery, |own, foe| (points[own][foe], signed(points[own][foe], decimals)))
}
