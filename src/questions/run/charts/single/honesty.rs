//! Each strategy's lie rate and trust rate over rounds.

use std::collections::BTreeSet;

use super::layout::{events_at, rounds_up_to};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{ACCENTS, Legend, LegendKey, Panels, Pattern, Scale};
use crate::error::Result;
use crate::order::IntoTree;
use crate::questions::run::charts::series::Series;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let columns = ["lies", "attacks", "trusts", "defences"];
    let Some(mut counts) = Series::read(data, "honesty", point, columns)? else { return Ok(()) };
    let fighters = counts.rows().filter(|(_, [_, attacks, _, defences])| attacks + defences > 0.0);
    let all: BTreeSet<usize> = fighters.map(|(strategy, _)| *strategy).into_tree();
    let groups = data.palette.groups(all.iter().copied());
    let mut shown: Vec<(String, Vec<usize>)> =
        groups.into_iter().map(|group| (group.key.name, group.members)).collect();
    match shown.len() {
        0 => return Ok(()),
        1 if shown[0].1.len() == all.len() => {}
        _ => shown.insert(0, ("Whole population".into(), all.into_iter().collect())),
    }
    let (title, attacks, defences) = match data.results.counted_actions() {
        Some([others, first]) => ("Actions over time", others, first),
        None => ("Honesty over time", "lies".into(), "trust".into()),
    };
    let keys = [
        LegendKey::new(format!("{attacks}, as a share of attacks"), ACCENTS[1]).of_line(Pattern(0)),
        LegendKey::new(format!("{defences}, as a share of defences"), ACCENTS[0]).of_line(Pattern(1)),
    ];
    let events = events_at(data, [point])?;
    counts.hold_until(events.of_panel(0));
    let (x, y) = (rounds_up_to(counts.last_round()), Scale::percent("Rate").with_headroom());
    let panels = Panels::alike(shown.iter().map(|(name, _)| name), &x, &y).marking(events);
    let caption =
        "The fights of all tournaments still running are pooled. A line stops where no agent fought.";
    let figure = panels.figure(title, caption, Legend::Keys(keys.to_vec()));
    gallery.add_panels("honesty", figure, &panels, &|panel, plot| {
        // The lower line is thicker, so that it shows where the two rates are equal.
        for (line, (part, whole, weight)) in [(0, 1, 1.4), (2, 3, 0.9)].into_iter().enumerate() {
            let rate = |(round, rows): &(u64, Vec<(usize, [f64; 4])>)| {
                let members = || rows.iter().filter(|(strategy, _)| shown[panel].1.contains(strategy));
                let total = |column: usize| members().map(|(_, counts)| counts[column]).sum::<f64>();
                (*round as f64, total(part) / total(whole))
            };
            let path: Vec<_> = counts.kept.iter().map(rate).collect();
            plot.patterned_curve(&path, keys[line].colour, weight, Pattern(line));
        }
    })
}
