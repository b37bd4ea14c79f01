//! A heatmap of each of a topic's series over two keys.

use super::grid::Grid;
use super::topic::{SweepSeries, Topic};
use crate::chart::gallery::Gallery;
use crate::chart::labels::{heading_of, remark_if};
use crate::chart::theme::{HeatmapCells, Legend, Note, Ramp, Scale, TICK, extent, mark_of_mixtures, signed};
use crate::error::Result;

struct Map {
    title: String,
    values: Vec<f64>,
    mixtures: Vec<bool>,
}

/// Draws a figure for each of the grid's panels.
pub(super) fn draw_each(grid: &Grid, topic: &Topic, gallery: &mut Gallery) -> Result<()> {
    let (Some(stem), cases) = (topic.maps, grid.panel_titles()) else { return Ok(()) };
    let title = format!("{} of each {}", topic.title, topic.subject);
    for (panel, case) in cases.iter().enumerate() {
        let (stem, title) = match cases.len() {
            1 => (stem.into(), title.clone()),
            _ => (format!("{stem}-{}", panel + 1), format!("{title}: {case}")),
        };
        let maps = maps(grid, topic, panel, "");
        gallery.of_points(grid.points_in(panel), grid.points(), |gallery| {
            draw(grid, topic, &maps, &stem, &title, gallery)
        })?;
    }
    Ok(())
}

/// Draws the maps of all panels in one figure.
pub(super) fn draw_together(grid: &Grid, topic: &Topic, gallery: &mut Gallery) -> Result<()> {
    let cases = grid.panel_titles();
    let maps = cases.iter().enumerate().flat_map(|(panel, case)| maps(grid, topic, panel, case));
    draw(grid, topic, &maps.collect::<Vec<_>>(), "measure", &topic.title, gallery)
}

/// The maps of one panel. The strategies without a colour share one map, of the sum of their shares.
fn maps(grid: &Grid, topic: &Topic, panel: usize, case: &str) -> Vec<Map> {
    let plays = |series: SweepSeries| grid.cells(panel).any(|cell| grid.tally(cell, series).points > 0.0);
    let numbers = topic.series.iter().filter(|(_, series)| plays(*series)).map(|(number, _)| *number);
    let maps = topic.palette.groups(numbers).into_iter().map(|group| {
        let members = topic.series.iter().filter(|(number, _)| group.members.contains(number));
        let members: Vec<SweepSeries> = members.map(|(_, series)| *series).collect();
        let total = |cell| {
            let shares = members.iter().map(|series| grid.tally(cell, *series).mean());
            shares.filter(|share| share.is_finite()).reduce(|a, b| a + b).unwrap_or(f64::NAN)
        };
        let name = if let [only] = group.members[..] { topic.heading(only) } else { &group.key.name };
        let is_mixture = |cell| members.iter().any(|own| grid.is_mixture(cell, *own));
        Map {
            title: heading_of(&[case, name]),
            values: grid.cells(panel).map(total).collect(),
            mixtures: grid.cells(panel).map(is_mixture).collect(),
        }
    });
    maps.collect()
}

fn draw(
    grid: &Grid,
    topic: &Topic,
    maps: &[Map],
    stem: &str,
    title: &str,
    gallery: &mut Gallery,
) -> Result<()> {
    if maps.is_empty() {
        return Ok(());
    }
    let values = || maps.iter().flat_map(|map| map.values.iter().copied());
    let ramp = Ramp::rising(if topic.is_in_points() {
        Scale::linear(&topic.label, values())
    } else {
        Scale::percent(&topic.label)
    });
    let has_gaps = maps.iter().flat_map(|map| &map.values).any(|value| value.is_nan());
    let gaps = remark_if(has_gaps, format!(" Grey cells have no value for that {}.", topic.subject));
    let has_mixtures = maps.iter().any(|map| map.mixtures.contains(&true));
    let mark = mark_of_mixtures(grid.x.len(), grid.rows());
    let legend = Legend::Ramp(ramp.clone()).noting(has_mixtures.then(|| Note::on_mixtures(mark)));
    let panels = grid.map_panels(maps.iter().map(|map| map.title.clone()).collect());
    let write: fn(f64) -> String = match topic.is_in_points() {
        true => |points| signed(points, 2),
        false => |share| format!("{:.0}", share * 100.0),
    };
    let widest = TICK.widest(<[f64; 2]>::from(extent(values())).map(write));
    let caption = format!("{}{gaps}{}", topic.meaning, grid.note());
    gallery.add_panels(stem, panels.figure(title, &caption, legend), &panels, &|panel, plot| {
        let Map { values, mixtures, .. } = &maps[panel];
        HeatmapCells::of_values(grid.x.len(), values, &ramp, write).draw(plot, widest, mixtures, mark);
    })
}
