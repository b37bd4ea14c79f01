//! The charts of a run, chosen from the shape of the points that the options select.

mod dimension;
mod effects;
mod grid;
mod one_axis;
mod phase_map;
mod pooling;
mod selection;
mod share_maps;
mod survey;
mod tally;

use super::gallery::Gallery;
use super::results::Results;
use super::single;
use crate::error::{Error, Result};
use crate::text::{counted, excerpt};
use grid::Grid;
use selection::Selection;
use survey::{FEW_POINTS, Survey};

/// A sweep's selected points, and the values that they have.
struct Sweep<'a> {
    results: &'a Results<'a>,
    selection: Selection,
    survey: Survey,
}

/// Keys are numbered by their place in the [`Selection`].
enum View {
    OneAxis { x: usize, panels: Option<usize> },
    Map { x: usize, y: usize, panels: Option<usize> },
    Rows { keys: Vec<usize>, panels: Option<usize> },
    Effects,
}

pub(super) fn draw(results: &Results, gallery: &mut Gallery) -> Result<()> {
    let selection = Selection::new(&results.manifest.shape, gallery.options)?;
    if selection.keys.is_empty() {
        return single::draw(results, 0, gallery);
    }
    let Some(survey) = Survey::take(results, &selection)? else { return Ok(()) };
    let sweep = Sweep { results, selection, survey };
    let varying = sweep.survey.varying();
    let fixed: Vec<usize> = (0..sweep.selection.keys.len()).filter(|key| !varying.contains(key)).collect();
    let (first_point, values) = &sweep.survey.first_points[0];
    let settings = sweep.settings(&fixed, values);
    if sweep.survey.points == 1 {
        if results.manifest.shape.points > 1 {
            gallery.name_after_point(*first_point);
        }
        gallery.source = format!("Point {first_point}, where {settings}: {}", gallery.source);
        return single::draw(results, *first_point, gallery);
    }

    let slice = if fixed.is_empty() { String::new() } else { format!(" where {settings}") };
    gallery.source = format!("{}{slice}, each of {}", counted(sweep.survey.points, "point"), gallery.source);
    match sweep.view()? {
        View::OneAxis { x, panels } => one_axis::draw(&sweep, Grid::for_lines(&sweep, x, panels), gallery)?,
        View::Rows { keys, panels } => one_axis::draw(&sweep, Grid::for_rows(&sweep, keys, panels), gallery)?,
        View::Map { x, y, panels } => {
            let grid = Grid::for_map(&sweep, x, y, panels)?;
            phase_map::draw(&results.palette, &grid, gallery)?;
            share_maps::draw(&results.palette, &grid, gallery)?;
        }
        View::Effects => effects::draw(&sweep, gallery)?,
    }
    if sweep.survey.points > FEW_POINTS as u64 {
        return Ok(());
    }
    let titled =
        sweep.survey.first_points.iter().map(|(point, values)| (*point, sweep.panel_title(&varying, values)));
    single::draw_side_by_side(results, &titled.collect::<Vec<_>>(), gallery)
}

impl Sweep<'_> {
    fn view(&self) -> Result<View> {
        let Selection { keys, x, y, .. } = &self.selection;
        let mut free = self.survey.varying();
        free.retain(|key| ![*x, *y].contains(&Some(*key)));
        let has_other_axis = x.is_some() || free.len() > 1;
        let panels = free.first().copied().filter(|key| {
            keys[*key].is_case() && has_other_axis && self.survey.values[*key].distinct.len() <= FEW_POINTS
        });
        free.retain(|key| Some(*key) != panels);
        Ok(match (*x, *y, &free[..]) {
            (Some(x), Some(y), _) | (None, Some(y), &[x, ..]) => View::Map { x, y, panels },
            (None, Some(y), []) => {
                return Err(Error::input(format!(
                    "--y {}: a map needs two keys that vary",
                    excerpt(&keys[y].name)
                )));
            }
            (Some(x), None, _) | (None, None, &[x]) => View::OneAxis { x, panels },
            (None, None, []) => View::OneAxis { x: 0, panels },
            (None, None, &[x, y]) if keys[x].is_crossed() || keys[y].is_crossed() => {
                View::Map { x, y, panels }
            }
            (None, None, _) if self.keys_of_few_rows().as_ref() == Some(&free) => {
                View::Rows { keys: free, panels }
            }
            (None, None, _) => View::Effects,
        })
    }

    /// The keys of a sample or table that vary.
    fn varying_together(&self) -> Vec<usize> {
        self.survey.varying().into_iter().filter(|key| !self.selection.keys[*key].is_crossed()).collect()
    }

    /// The keys that vary together, if in too few rows to tell the effect of one from another's.
    fn keys_of_few_rows(&self) -> Option<Vec<usize>> {
        Some(self.varying_together()).filter(|keys| keys.len() > 1 && self.survey.rows.len() <= FEW_POINTS)
    }

    /// These keys with a point's values, as in `case = calm, rules.noise = 0.1`.
    fn settings(&self, keys: &[usize], values: &[String]) -> String {
        let setting = |key: &usize| {
            format!("{} = {}", excerpt(self.selection.keys[*key].shown()), excerpt(&values[*key]))
        };
        keys.iter().map(setting).collect::<Vec<_>>().join(", ")
    }

    /// The same in short: a case goes by its name, and an unlabelled key by its last part if that is unique.
    fn panel_title(&self, keys: &[usize], values: &[String]) -> String {
        let name = |key: &usize| self.selection.keys[*key].name.as_str();
        let last_part = |key: &usize| name(key).rsplit('.').next().unwrap_or_default();
        let part = |key: &usize| match keys.iter().filter(|other| last_part(other) == last_part(key)).count()
        {
            _ if self.selection.keys[*key].is_case() => excerpt(&values[*key]),
            1 if self.selection.keys[*key].label.is_none() => {
                format!("{} = {}", excerpt(last_part(key)), excerpt(&values[*key]))
            }
            _ => self.settings(&[*key], values),
        };
        keys.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}
