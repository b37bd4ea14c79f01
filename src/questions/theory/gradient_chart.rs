//! The gradient of selection between each two strategies.

use std::collections::BTreeMap;

use plotters::style::{RGBColor, WHITE};

use super::wording;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::{number, remark_if};
use crate::chart::pairs::read_rows;
use crate::chart::theme::{INK, Legend, Note, Panel, Panels, SOFT_INK, Scale, Symbol};
use crate::error::Result;
use crate::order::Order;
use crate::results::stats::interval::Estimate;

/// The pairs of so many strategies fill a page.
const MOST_STRATEGIES: usize = 5;

/// The marks of a share that selection leads to, and of one that it leads away from.
const STABLE: &[(f64, RGBColor)] = &[(5.0, INK)];
const UNSTABLE: &[(f64, RGBColor)] = &[(5.0, INK), (3.5, WHITE)];

/// Where a gradient changes its sign between the ends, and whether it falls there.
fn crossings(path: &[(f64, f64)]) -> Vec<(f64, bool)> {
    let moving: Vec<(f64, f64)> = path.iter().copied().filter(|(_, gradient)| *gradient != 0.0).collect();
    let changes = moving.windows(2).filter(|step| (step[0].1 > 0.0) != (step[1].1 > 0.0));
    changes
        .map(|step| {
            (step[0].0 + (step[1].0 - step[0].0) * step[0].1 / (step[0].1 - step[1].1), step[0].1 > 0.0)
        })
        .collect()
}

pub(super) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    // Folders of earlier formats have no gradient.
    let Some(mut table) = data.table("gradient")? else { return Ok(()) };
    let mut shown = read_rows(data, "stationary", ["share"])?;
    shown.retain(|(own, _)| data.roster().shows_alone(*own));
    let cut = remark_if(
        shown.len() > MOST_STRATEGIES,
        format!(" The {MOST_STRATEGIES} strategies with the largest long-run shares are shown."),
    );
    shown.order_by_descending(|(_, [share])| *share);
    let rank = |strategy: usize| shown.iter().take(MOST_STRATEGIES).position(|(own, _)| *own == strategy);

    let (mut paths, agents) = (BTreeMap::<[usize; 2], Vec<(f64, f64)>>::new(), number(data, "agents"));
    let [strategy, foe, count, gradient] = table.columns(["strategy", "foe", "count", "gradient"])?;
    let (ends, mut bands) =
        (table.columns(["gradient_low", "gradient_high"]).ok(), BTreeMap::<_, Vec<(f64, Estimate)>>::new());
    while data.advance(&mut table)? {
        let pair = [data.strategy(&table, strategy)?, data.strategy(&table, foe)?];
        if matches!(pair.map(rank), [Some(own), Some(foe)] if own < foe) {
            let (share, value) = (table.number(count)? / agents, table.number(gradient)?);
            paths.entry(pair).or_default().push((share, value));
            if let Some([low, high]) = ends
                && let Some((low, high)) = table.optional(low)?.zip(table.optional(high)?)
            {
                bands.entry(pair).or_default().push((share, [value, low, high].into()));
            }
        }
    }
    if paths.is_empty() {
        return Ok(());
    }

    let gradients = paths.values().flatten().map(|(_, gradient)| *gradient);
    let flat = gradients.clone().all(|gradient| gradient == 0.0).then_some([-0.1, 0.1]);
    let ends = bands.values().flatten().flat_map(|(_, own)| [own.low, own.high]);
    let y = Scale::linear("Change in an update", gradients.chain(ends).chain(flat.into_iter().flatten()))
        .padded(0.06, 0.06);
    let x = Scale::percent(&match paths.keys().collect::<Vec<_>>()[..] {
        [[own, _]] => format!("Share of {}", data.palette.name(*own)),
        _ => "Share of the first".into(),
    });
    let x = x.with_headroom();
    let title =
        |[own, foe]: &[usize; 2]| format!("{} against {}", data.palette.name(*own), data.palette.name(*foe));
    let panels = Panels::new(paths.keys().map(|pair| Panel::new(title(pair), &x, &y)).collect());
    let paths = Vec::from_iter(paths);
    let has = |is_stable: bool| {
        paths.iter().flat_map(|(_, path)| crossings(path)).any(|(_, falls)| falls == is_stable)
    };
    let notes = [(true, STABLE, "stable mixture"), (false, UNSTABLE, "unstable mixture")];
    let notes = notes
        .into_iter()
        .filter(|(is_stable, ..)| has(*is_stable))
        .map(|(_, mark, text)| Note::on(Symbol::Discs(mark), text));
    let caption = format!(
        "The expected change in the first strategy's count in one update without mutation, under {}. It spreads where its \
         curve is above 0.{}{}{cut}",
        wording::crowd(data.results),
        if bands.is_empty() { "" } else { " Bands span 95% intervals." },
        wording::caveat(data.results)
    );
    let figure = panels.figure("Gradient of selection", &caption, Legend::NONE.noting(notes));
    gallery.add_panels("gradient", figure, &panels, &|panel, plot| {
        let (pair @ [own, _], path) = &paths[panel];
        bands.get(pair).inspect(|band| plot.band(band, data.palette.colour(*own)));
        plot.line(&[(0.0, 0.0), (1.0, 0.0)], SOFT_INK, 1.0);
        plot.curve(path, data.palette.line_colour(*own));
        for (share, is_stable) in crossings(path) {
            plot.canvas.discs(plot.spot((share, 0.0)), if is_stable { STABLE } else { UNSTABLE });
        }
    })
}
