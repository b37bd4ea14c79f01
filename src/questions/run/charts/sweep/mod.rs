//! The charts of a run, chosen from the shape of the sweep points that the options select.

mod agents;
mod curves;

mod grid;
mod maps;
mod measures;
mod phase_map;
mod predictions;
mod topic;

use self::grid::Grid;
use self::measures::Measures;
use self::topic::{OUTCOMES, Topic};
use super::{readings, single};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::sweep::selection::Selection;
use crate::chart::sweep::survey::{FEW_POINTS, SweepSurvey};
use crate::chart::sweep::view::{Sweep, View};
use crate::error::{Error, Result};

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let options = gallery.options;
    let (selection, measures) = (Selection::new(data.shape(), options)?, Measures::new(data, options)?);
    if selection.keys.is_empty() {
        return draw_point(data, 0, measures, gallery);
    }
    let survey = SweepSurvey::take(data, "summary", &selection)?;
    let sweep = Sweep { data, selection, survey };
    let (varying, (first_point, _)) = (sweep.survey.varying(), &sweep.survey.first_points[0]);
    if sweep.survey.points == 1 {
        if options.lines.is_some() {
            return Err(Error::in_option("lines", "only one point is selected, and a line needs more"));
        }
        gallery.source = format!("Point {first_point}, where {}: {}", sweep.fixed_settings(), gallery.source);
        return draw_point(data, *first_point, measures, gallery);
    }

    gallery.source = format!("{}, each of {}", sweep.source(), gallery.source);
    let (views, has_collapses) = (sweep.views()?, agents::note_sweep(&sweep, gallery)?);
    if let Some(measures) = measures {
        draw_measures(&sweep, &views[0], &measures, gallery)?;
        if is_finished(gallery) {
            return Ok(());
        }
    }
    views.iter().try_for_each(|view| draw_outcomes(&sweep, view, has_collapses, gallery))?;
    if sweep.survey.points > FEW_POINTS as u64 {
        return Ok(());
    }
    let titled =
        sweep.survey.first_points.iter().map(|(point, values)| (*point, sweep.panel_title(&varying, values)));
    single::draw_side_by_side(data, &titled.collect::<Vec<_>>(), gallery)
}

/// Measures are drawn alone, and leave the other charts as they are, unless charts are named.
fn is_finished(gallery: &mut Gallery) -> bool {
    gallery.drawing.is_selection = true;
    gallery.options.charts.is_empty()
}

fn draw_point(data: &Data, point: u32, measures: Option<Measures>, gallery: &mut Gallery) -> Result<()> {
    if gallery.options.theory.is_some() {
        return Err(predictions::needs_a_curve());
    }
    let headcount = agents::note_point(data, point, gallery)?;
    if let Some(measures) = measures {
        measures.draw_point(data, point, headcount.tournaments, gallery)?;
        if is_finished(gallery) {
            return Ok(());
        }
    }
    if data.shape().points > 1 {
        gallery.name_after_point(point);
    }
    single::draw(data, point, gallery)
}

fn draw_measures(sweep: &Sweep, view: &View, measures: &Measures, gallery: &mut Gallery) -> Result<()> {
    let mut grids = Grid::filled(sweep, view, readings::measures, &measures.quantities())?;
    predictions::add(sweep, view, &mut grids[0], gallery.options)?;
    let (grid, mut topic) = (&grids[0], measures.topic(sweep.data, |series| grids[0].has(series))?);
    topic.meaning += &measures.gaps([grid.points(), grid.tournaments()], |series| grid.basis(series));
    let drawn = grid.points_with(sweep, readings::measures, &topic.series)?;
    gallery.of_points(drawn, sweep.survey.points, |gallery| match view {
        View::Map { .. } => maps::draw_together(grid, &topic, gallery),
        _ => curves::draw(view, &grids, &topic, gallery),
    })
}

fn draw_outcomes(sweep: &Sweep, view: &View, has_collapses: bool, gallery: &mut Gallery) -> Result<()> {
    let mut grids = Grid::filled(sweep, view, readings::outcomes, &OUTCOMES)?;
    predictions::add(sweep, view, &mut grids[0], gallery.options)?;
    let (grid, selected) = (&grids[0], sweep.survey.points);
    if let View::Map { .. } = view {
        gallery.of_points(grid.points(), selected, |gallery| {
            phase_map::draw(&sweep.data.palette, grid, gallery)
        })?;
    }
    for topic in Topic::of_outcomes(&sweep.data.palette, |series| grid.has(series)) {
        let drawn = grid.points_with(sweep, readings::outcomes, &topic.series)?;
        gallery.of_points(drawn, selected, |gallery| match view {
            View::Map { .. } => maps::draw_each(grid, &topic, gallery),
            _ => curves::draw(view, &grids, &topic, gallery),
        })?;
    }
    match has_collapses {
        true => gallery.of_points(grid.points(), selected, |gallery| agents::draw(view, &grids, gallery)),
        false => Ok(()),
    }
}
