//! A topic along one key, case by case or row by row, or along each key in turn.

use super::grid::Grid;
use super::topic::Topic;
use crate::chart::gallery::Gallery;
use crate::chart::labels::heading_of;
use crate::chart::sweep::view::View;
use crate::chart::theme::marks::Marks;
use crate::chart::theme::{Curve, CurvePanel, Curves, Legend, Palette, Panel, Scale};
use crate::error::Result;
use crate::text::excerpt;

pub(super) fn draw(view: &View, grids: &[Grid], topic: &Topic, gallery: &mut Gallery) -> Result<()> {
    let first = &grids[0];
    let (prefix, title, note, intervals) = match view {
        View::Effects { keys, .. } => {
            let title = format!("{}: the effect of each parameter", topic.title);
            ("effects", title, note_on_effects(grids, keys.len()), "95% intervals of the average")
        }
        _ => {
            let subject = if first.x.keys.len() > 1 { "combination of values" } else { &first.x.name };
            ("sweep", format!("{} by {subject}", topic.title), first.note(), "95% intervals")
        }
    };
    let mut caption = format!("{}{note}", topic.meaning);
    let lines = first.y.as_ref().map(|lines| Palette::of_keys(&lines.keys_of_lines()));
    let chart = match &lines {
        None if grids.len() == 1 || first.panel_titles().len() == 1 => {
            Curves::new(topic.palette, by_series(grids, topic))
        }
        None => Curves::unsplit(topic.palette, by_series(grids, topic)).in_rows_of(grids.len()),
        Some(lines) => {
            let leaders = topic.series.iter().filter(|(number, _)| topic.palette.is_leader(*number)).count();
            if leaders < topic.series.len() {
                caption += &format!(" The leading {leaders} of {} are shown.", topic.series.len());
            }
            let chart = Curves::unsplit(lines, by_lines(first, topic));
            if first.panel_titles().len() > 1 && leaders > 1 { chart.in_rows_of(leaders) } else { chart }
        }
    };
    if chart.has_predictions() {
        caption += &first.predictions.note;
    }
    let mut figure = chart.figure(&title, &caption, intervals);
    figure.legend = match &first.y {
        Some(lines) => figure.legend.headed(lines.name.trim_end_matches(" (log scale)")),
        None if topic.heading(topic.series[0].0).is_empty() => Legend::NONE.noting(chart.notes()),
        None => figure.legend,
    };
    let stem = topic.stem.map_or("measure".into(), |stem| format!("{prefix}-{stem}"));
    gallery.add_curves(&stem, figure, &chart)
}

fn part(grid: &Grid, title: &str, y: &Scale, curves: Vec<Curve>) -> CurvePanel {
    let (x, _, marks) = grid.axis();
    let marks = if curves.iter().any(|curve| curve.is_prediction) { Marks::Scatter } else { marks };
    (Panel::new(title, &x, y), curves, marks)
}

/// A panel for each grid and each of its panels that has sweep points, with the `curves` of that one.
pub(super) fn curve_panels(
    grids: &[Grid],
    y: &Scale,
    curves: &dyn Fn(&Grid, usize) -> Vec<Curve>,
) -> Vec<CurvePanel> {
    let mut parts = Vec::new();
    for (panel, title) in grids[0].panel_titles().iter().enumerate() {
        let filled = grids.iter().filter(|grid| grid.has_points(panel));
        parts.extend(filled.map(|grid| part(grid, title, y, curves(grid, panel))));
    }
    parts
}

/// Panels with a curve for each series.
fn by_series(grids: &[Grid], topic: &Topic) -> Vec<CurvePanel> {
    let curves = |grid: &Grid, panel| {
        topic.series.iter().flat_map(|(number, series)| grid.curves(panel, 0, *series, *number)).collect()
    };
    scaled(topic, curve_panels(grids, &Scale::hidden(), &curves))
}

/// A panel for each of the grid's panels and each series, with a curve for each value of the second key.
fn by_lines(grid: &Grid, topic: &Topic) -> Vec<CurvePanel> {
    let mut parts = Vec::new();
    for (panel, title) in grid.panel_titles().iter().enumerate().filter(|(panel, _)| grid.has_points(*panel))
    {
        for (number, series) in topic.series.iter().filter(|(number, _)| topic.palette.is_leader(*number)) {
            let curves = (0..grid.rows()).flat_map(|line| grid.curves(panel, line, *series, line));
            let title = heading_of(&[title, topic.heading(*number)]);
            parts.push(part(grid, &title, &Scale::hidden(), curves.collect()));
        }
    }
    scaled(topic, parts)
}

/// Gives all panels one axis, which covers their curves and intervals.
fn scaled(topic: &Topic, mut parts: Vec<CurvePanel>) -> Vec<CurvePanel> {
    let estimates = parts.iter().flat_map(|(_, curves, _)| curves).flat_map(|curve| &curve.path);
    let ends = estimates.flat_map(|(_, y)| [y.value, y.low, y.high]);
    let y = if topic.is_in_points() {
        Scale::linear(&topic.label, ends)
    } else {
        Scale::percent_covering(&topic.label, ends)
    };
    parts.iter_mut().for_each(|(panel, ..)| panel.y = y.clone());
    parts
}

fn note_on_effects(grids: &[Grid], keys: usize) -> String {
    let mut note =
        " Each panel averages over the other parameters, so it hides their interactions.".to_owned();
    let (pooled, whole): (Vec<_>, Vec<_>) = grids.iter().map(|grid| &grid.x).partition(|x| x.is_binned());
    if !pooled.is_empty() {
        let names: Vec<&str> = pooled.iter().map(|x| x.name.as_str()).collect();
        note += &format!(" Nearby values of {} are pooled in equal ranges.", excerpt(&names.join(", ")));
    }
    note.extend(whole.iter().map(|x| x.note.as_str()));
    if keys > grids.len() {
        note += &format!(" The first {} of {keys} parameters are shown.", grids.len());
    }
    note
}
