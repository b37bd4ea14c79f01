//! How a search got better from generation to generation.

use super::rows::{ChampionRow, GenerationRow};
use super::state_diagram;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::detail;
use crate::chart::theme::{ACCENTS, Legend, LegendKey, OTHERS, Panels, Scale};
use crate::error::Result;
use crate::text::excerpt;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let (generations, reported) =
        (data.results.rows::<GenerationRow>()?, data.results.rows::<ChampionRow>()?);
    let path = |value: fn(&GenerationRow) -> Option<f64>| -> Vec<(f64, f64)> {
        generations.iter().map(|row| (row.generation.into(), value(row).unwrap_or(f64::NAN))).collect()
    };
    let (leader, offspring) = (path(|row| Some(row.leader)), path(|row| row.offspring));
    let scores = leader.iter().chain(&offspring).map(|(_, y)| *y);
    let values = scores.chain(reported.iter().flat_map(|row| [row.low, row.high]));
    let y = match detail(data, "goal").as_str() {
        "points" => Scale::linear("Points per fight", values).padded(0.03, 0.0),
        "win" => Scale::percent_covering("Tournaments won", values),
        "dominance" => Scale::percent_covering("Dominance", values),
        _ => Scale::percent_covering("Chance of taking over", values),
    };
    let last = generations.len() as f64;
    let panels = Panels::single(Scale::counts("Generation", [last]), y.with_headroom());
    let colours = [ACCENTS[1], ACCENTS[2]];
    let mut keys = vec![LegendKey::new("leader", ACCENTS[0]), LegendKey::new("mean of new machines", OTHERS)];
    for ((row, remark), colour) in reported.iter().zip(["", " (best built-in)"]).zip(colours) {
        let name = excerpt(data.shown_name(&row.strategy).unwrap_or_default());
        keys.push(LegendKey::new(name + remark, colour));
    }
    let caption = "The leader's score is from the games that chose it, so luck may flatter it. It drops where a new \
                   line of descent begins. The level lines are scores on fresh seeds, with 95% intervals.";
    let figure = panels.figure("The search", caption, Legend::Keys(keys));
    gallery.add_panels("search", figure, &panels, &|_, plot| {
        plot.line(&offspring, OTHERS, 1.2);
        for (row, colour) in reported.iter().zip(colours) {
            plot.band(&[0.0, last].map(|x| (x, [row.mean, row.low, row.high].into())), colour);
            plot.line(&[0.0, last].map(|x| (x, row.mean)), colour, 1.2);
        }
        plot.curve(&leader, ACCENTS[0]);
    })?;
    state_diagram::draw(data, gallery)
}
