//! The entries in order of rank, and what each made against each other.

use super::page::pages;
use super::tables::Entrant;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::mixture::is_as_wide_as_a_mixture;
use crate::chart::pairs::{PairMap, read_numbers};
use crate::chart::theme::{
    ACCENTS, Estimate, Forest, ForestPanel, LegendKey, Note, Ramp, Scale, cut_rows, percent, signed,
};
use crate::error::Result;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let entrants = Entrant::all(data.results)?;
    let played: Vec<&Entrant> = entrants.iter().filter(|own| own.has_played()).collect();
    if !played.is_empty() {
        draw_ranks(data, &played, entrants.len() - played.len(), gallery)?;
        draw_meetings(data, played.iter().map(|own| own.number).collect(), gallery)?;
    }
    if !gallery.drawing.is_selection {
        gallery.drawing.pictures.extend(pages(data, &entrants)?);
    }
    Ok(())
}

fn draw_ranks(data: &Data, played: &[&Entrant], disqualified: usize, gallery: &mut Gallery) -> Result<()> {
    let [from, to] = ["from_round", "rounds"].map(|name| data.results.count(name));
    let mut rows: Vec<_> = played.iter().filter(|own| data.roster().shows(own.number)).collect();
    let left_out = match disqualified {
        0 => String::new(),
        1 => " One more entry is disqualified.".into(),
        more => format!(" {more} more entries are disqualified."),
    };
    let caption = format!(
        "Ranked by dominance: the mean share of the population in rounds {from} to {to}. Bars are 95% \
         intervals.{left_out}{}",
        cut_rows(&mut rows)
    );
    let tournaments = data.results.count("tournaments") as f64;
    let mixed = rows.iter().filter(|own| is_as_wide_as_a_mixture(own.dominance(), tournaments));
    let note = Note::on_mixed("Dominance", &data.roster().listed(mixed.map(|own| own.number)));
    let ranks = rows.iter().map(|own| own.rank()).collect();
    let shares: Vec<Estimate> = rows.iter().map(|own| own.dominance()).collect();
    let ends = shares.iter().flat_map(|own| [own.value, own.low, own.high]);
    let measures = vec![
        ForestPanel::new(Scale::places("Rank", played.len() as f64), ranks, |rank| format!("{rank:.0}")),
        ForestPanel::new(Scale::percent_covering("Dominance", ends), shares, percent),
    ];
    let names = rows.iter().map(|own| LegendKey::new(data.palette.name(own.number), ACCENTS[0]));
    let forest = Forest::new(names.collect(), measures).noting(note);
    gallery.add_forest("standings", "Standings", &caption, forest)
}

fn draw_meetings(data: &Data, order: Vec<usize>, gallery: &mut Gallery) -> Result<()> {
    let points = read_numbers(data, "meetings", ["entry", "foe"], "points")?;
    let decimals = if order.len() <= 14 { 2 } else { 1 };
    let map = PairMap {
        title: "Points against each entry",
        caption:
            "The points per fight that the row's entry earned against the column's entry. Rows and columns \
             are in order of rank."
                .into(),
        labels: ["Entry", "Foe"],
        ramp: Ramp::signed("Points per fight", points.concat(), data.palette.is_grey),
        order,
    };
    map.draw("meetings", data, gallery, &|own, foe| (points[own][foe], signed(points[own][foe], decimals)))
}
