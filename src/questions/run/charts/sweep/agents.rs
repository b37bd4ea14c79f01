//! How many agents are alive at the end, which a chart of shares does not show.

use super::curves::curve_panels;
use super::grid::Grid;
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::sweep::view::{Sweep, View};
use crate::chart::theme::{
    Curve, Curves, Estimate, HeatmapCells, Legend, LegendKey, Note, Palette, Ramp, SOFT_INK, Scale, Symbol,
};
use crate::error::Result;
use crate::questions::run::charts::readings::{self, WantedPoints};
use crate::questions::run::headcount::{COLLAPSE, Headcount, range_of_means};
use crate::text::{counted, grouped, mean_count};

/// With more collapsed sweep points than this, or several keys, a note only counts them.
const MOST_NAMED: usize = 3;

const TITLE: &str = "Agents alive at the end";

/// Makes every chart of one sweep point say how many agents live, and whether the population collapsed.
pub(super) fn note_point(data: &Data, point: u32, gallery: &mut Gallery) -> Result<Headcount> {
    let mut found = Headcount::default();
    readings::headcounts(data, &WantedPoints::only(point), &mut |_, _, headcount| found = headcount)?;
    if let Some([founders, agents]) = found.means().map(|means| means.map(mean_count)) {
        gallery.source += &format!(" Agents: {founders} at the start, and on average {agents} at the end.");
    }
    gallery.note = collapses(found).map(|collapses| Note::new(collapses + "."));
    Ok(found)
}

fn collapses(headcount: Headcount) -> Option<String> {
    let (collapsed, all) = (headcount.collapsed(), counted(headcount.tournaments, "tournament"));
    (collapsed > 0).then(|| format!("The population collapsed in {} of {all}", grouped(collapsed)))
}

/// Makes every chart of a sweep say how many agents live, and where the population collapsed.
/// Returns whether it collapsed in any tournament.
pub(super) fn note_sweep(sweep: &Sweep, gallery: &mut Gallery) -> Result<bool> {
    let (mut total, mut ends) = (Headcount::default(), [f64::INFINITY, 0.0_f64]);
    let (varying, mut places, mut collapsed) = (sweep.survey.varying(), Vec::new(), 0_u64);
    sweep.with_points(|points| {
        readings::headcounts(sweep.data, points, &mut |_, values, headcount| {
            total.merge(headcount);
            ends = headcount.means().map_or(ends, |[_, agents]| [ends[0].min(agents), ends[1].max(agents)]);
            if headcount.has_collapsed() {
                collapsed += 1;
                places.extend((places.len() < MOST_NAMED).then(|| sweep.settings(&varying, values)));
            }
        })
    })?;
    if ends[0].is_finite() {
        gallery.source += &format!(" Agents at the end: on average {}.", range_of_means(ends));
    }
    let place = match collapsed {
        0 => None,
        all if all == sweep.survey.points => Some("at every point".into()),
        few if few <= MOST_NAMED as u64 && varying.len() == 1 => {
            Some(format!("where {}", places.join(" or where ")))
        }
        many => Some(format!("at {}", counted(many, "point"))),
    };
    let place = place.map(|place| format!(" Half or more collapsed {place}.")).unwrap_or_default();
    gallery.note = collapses(total).map(|collapses| Note::new(format!("{collapses}.{place}")));
    Ok(gallery.note.is_some())
}

pub(super) fn draw(view: &View, grids: &[Grid], gallery: &mut Gallery) -> Result<()> {
    let first = &grids[0];
    let means = |grid: &Grid| {
        let cells = (0..grid.panel_titles().len()).flat_map(|panel| grid.cells(panel));
        cells.map(|cell| agents(grid, cell)).collect::<Vec<f64>>()
    };
    let means: Vec<f64> = grids.iter().flat_map(means).filter(|mean| mean.is_finite()).collect();
    if means.is_empty() {
        return Ok(());
    }
    let scale = Scale::counts("Agents", means);
    let caption = format!("Means over tournaments. A population has collapsed if it {COLLAPSE}.");
    let (stem, note) = match view {
        View::Map { .. } => return draw_map(first, scale, &(caption + &first.note()), gallery),
        View::Along { .. } => ("sweep-agents", first.note()),
        View::Effects { .. } => ("effects-agents", " Each panel averages over the other parameters.".into()),
    };
    let lines = first.y.as_ref();
    let keys = lines.map_or(vec![LegendKey::new("all strategies", SOFT_INK)], |own| own.keys_of_lines());
    let palette = Palette::of_keys(&keys);
    let chart = Curves::unsplit(&palette, curve_panels(grids, &scale, &curves));
    let mut figure = chart.figure(TITLE, &(caption + &note), "");
    figure.legend = lines.map_or(Legend::NONE, |lines| figure.legend.headed(&lines.name));
    gallery.add_curves(stem, figure, &chart)
}

/// The mean number of agents at the end, or NaN for a cell without sweep points.
fn agents(grid: &Grid, cell: usize) -> f64 {
    grid.headcount(cell).means().map_or(f64::NAN, |[_, agents]| agents)
}

fn draw_map(grid: &Grid, scale: Scale, caption: &str, gallery: &mut Gallery) -> Result<()> {
    let (panels, ramp) = (grid.map_panels(grid.panel_titles()), Ramp::rising(scale));
    let figure = panels.figure(TITLE, caption, Legend::Ramp(ramp.clone()));
    gallery.add_panels("agents-map", figure, &panels, &|panel, plot| {
        let values: Vec<f64> = grid.cells(panel).map(|cell| agents(grid, cell)).collect();
        HeatmapCells::of_values(grid.x.len(), &values, &ramp, mean_count).draw(
            plot,
            0.0,
            &[],
            Symbol::Hatching,
        );
    })
}

/// A curve for each row of a panel that has sweep points.
fn curves(grid: &Grid, panel: usize) -> Vec<Curve> {
    let curve = |row: usize| {
        let path = grid.row(panel, row).map(|(x, cell)| (x, Estimate::without_interval(agents(grid, cell))));
        Curve::new(row, path.collect())
    };
    (0..grid.rows()).map(curve).filter(|curve| !curve.path.is_empty()).collect()
}
