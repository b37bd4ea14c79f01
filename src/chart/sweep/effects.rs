//! The effect of each key, averaged over all the others.

use super::Sweep;
use super::grid::{Grid, SHARE, WINS};
use crate::chart::gallery::Gallery;
use crate::chart::theme::curves::Curves;
use crate::chart::theme::panels::Panel;
use crate::chart::theme::scale::Scale;
use crate::error::Result;

const MOST_KEYS: usize = 24;

pub(super) fn draw(sweep: &Sweep, gallery: &mut Gallery) -> Result<()> {
    let keys = sweep.survey.varying();
    let mut grids: Vec<Grid> =
        keys.iter().take(MOST_KEYS).map(|key| Grid::for_lines(sweep, *key, None)).collect();
    Grid::fill(sweep, &mut grids)?;
    let mut note =
        "Each panel averages over the other parameters, so it hides their interactions.".to_owned();
    if grids.iter().any(|grid| grid.x.is_binned()) {
        note += " Nearby values are pooled in equal ranges.";
    }
    note.extend(grids.iter().filter(|grid| !grid.x.is_binned()).map(|grid| grid.x.note.as_str()));
    if keys.len() > MOST_KEYS {
        note += &format!(" The first {MOST_KEYS} of {} parameters are shown.", keys.len());
    }
    for outcome in [&SHARE, &WINS] {
        let part = |grid: &Grid| {
            let (x, places, marks) = grid.x.for_lines();
            let panel = Panel { title: String::new(), x, y: Scale::percent(outcome.label) };
            (panel, grid.curves(0, outcome, &places), marks)
        };
        let chart = Curves::new(&sweep.results.palette, grids.iter().map(part).collect());
        let title = format!("{}: the effect of each parameter", outcome.title);
        let figure =
            chart.figure(&title, &format!("{} {note}", outcome.meaning), "95% intervals of the average");
        gallery.add(&format!("effects-{}", outcome.stem), figure, |canvas, body| chart.draw(canvas, body))?;
    }
    Ok(())
}
