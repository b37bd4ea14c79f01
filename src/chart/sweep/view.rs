//! The selected points of a sweep: which view fits them, and what to call each.

use super::selection::Selection;
use super::survey::{FEW_POINTS, MOST_NAMES, SweepSurvey};
use crate::chart::data::Data;
use crate::chart::keys::is_in_slices;
use crate::chart::options::refusal;
use crate::error::Result;
use crate::scenario::shape::AxisSource;
use crate::text::{counted, excerpt};

/// A sweep's selected points, and the values that they have.
pub(crate) struct Sweep<'a> {
    pub data: &'a Data<'a>,
    pub selection: Selection,
    pub survey: SweepSurvey,
}

/// Keys are numbered by their place in the [`Selection`]. An axis of several keys has the rows of a table.
/// There is a panel for each combination of the values of `panels`.
pub(crate) enum View {
    Along { x: Vec<usize>, lines: Option<usize>, panels: Vec<usize> },
    Map { x: usize, y: usize, panels: Vec<usize> },
    Effects { keys: Vec<Vec<usize>>, panels: Vec<usize> },
}

impl View {
    pub fn panels(&self) -> &[usize] {
        let (View::Along { panels, .. } | View::Map { panels, .. } | View::Effects { panels, .. }) = self;
        panels
    }
}

impl Sweep<'_> {
    /// Whether the sweep point with these `values` is selected.
    pub fn includes(&self, values: &[String]) -> bool {
        is_in_slices(&self.selection.slices, |key| &values[key])
    }

    /// The keys that all selected sweep points have in common, with their values.
    pub fn fixed_settings(&self) -> String {
        let varying = self.survey.varying();
        let fixed: Vec<usize> = (0..self.selection.keys.len()).filter(|key| !varying.contains(key)).collect();
        self.settings(&fixed, &self.survey.first_points[0].1)
    }

    /// How a caption's last line begins: with the selected sweep points.
    pub fn source(&self) -> String {
        let slice =
            Some(self.fixed_settings()).filter(|own| !own.is_empty()).map(|own| format!(" where {own}"));
        format!("{}{}", counted(self.survey.points, "point"), slice.unwrap_or_default())
    }

    /// The view that fits best, and any other that adds to it.
    pub fn views(&self) -> Result<Vec<View>> {
        let Selection { keys, x, y, lines, .. } = &self.selection;
        let mut free = self.survey.varying();
        free.retain(|key| ![*x, *y, *lines].contains(&Some(*key)));
        let most_cases = if x.is_some() { 2 * FEW_POINTS } else { FEW_POINTS };
        let cases = free.first().copied().filter(|key| {
            keys[*key].is_case() && (x.is_some() || free.len() > 1) && self.count(*key) <= most_cases
        });
        free.retain(|key| Some(*key) != cases);
        let together = self.varying_together();
        let is_a_table = together.len() > 1 && together == free;
        let rows = View::Along { x: free.clone(), lines: *lines, panels: cases.into_iter().collect() };
        let has_few_rows = self.survey.rows.len() <= FEW_POINTS;
        let has_named_rows = is_a_table && (has_few_rows || self.is_in_a_short_table(free[0]));

        let unsliced = free.iter().find(|key| !self.selection.is_sliced(**key));
        let along = x.or(unsliced.or(free.first()).copied());
        let mut apart: Vec<usize> = free.iter().copied().filter(|key| self.is_kept_apart(*key)).collect();
        apart.retain(|key| Some(*key) != along);
        // Lines are there to be compared, so they are not averaged over a further key while that has room as panels.
        let further: Vec<usize> = free
            .iter()
            .copied()
            .filter(|key| Some(*key) != along && (keys[*key].is_crossed() || apart.contains(key)))
            .collect();
        if lines.is_some()
            && further.iter().chain(&cases).fold(1, |all: usize, key| all.saturating_mul(self.count(*key)))
                <= FEW_POINTS
        {
            apart = further;
        }
        let panels = |apart: &[usize]| cases.into_iter().chain(apart.iter().copied()).collect();
        Ok(vec![match (along, *y, *lines, &free[..]) {
            (None, Some(y), ..) => return Err(refusal("y", &keys[y].name, "a map needs two keys that vary")),
            (None, _, Some(lines), _) => {
                let cause = "no other key varies, to draw the lines along";
                return Err(refusal("lines", &keys[lines].name, cause));
            }
            (Some(x), Some(y), ..) => View::Map { x, y, panels: panels(&apart) },
            _ if x.is_none() && has_named_rows && (has_few_rows || lines.is_some()) => rows,
            (Some(x), _, Some(_), _) => View::Along { x: vec![x], lines: *lines, panels: panels(&apart) },
            (_, _, _, others) if x.is_some() || others.len() < 2 => {
                let lines = (!apart.is_empty()).then(|| apart.remove(0));
                View::Along { x: vec![along.unwrap_or(0)], lines, panels: panels(&apart) }
            }
            (_, _, _, &[x, y]) if keys[x].is_crossed() || keys[y].is_crossed() => {
                // Many names read better down the side.
                let (x, y) =
                    if keys[x].is_case() && self.count(x) > self.count(y).min(6) { (y, x) } else { (x, y) };
                View::Map { x, y, panels: panels(&[]) }
            }
            _ if has_named_rows => return Ok(vec![rows, self.effects()]),
            _ => self.effects(),
        }])
    }

    /// The view of each key's effect. The keys of a few rows share an axis, since their effects cannot be told apart.
    fn effects(&self) -> View {
        let together = Some(self.varying_together()).filter(|_| self.survey.rows.len() <= FEW_POINTS);
        let together = together.filter(|keys| keys.len() > 1);
        let mut keys = self.survey.varying();
        keys.retain(|key| together.as_ref().is_none_or(|together| !together.contains(key)));
        let (mut panels, mut keys): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|key| self.selection.is_sliced(*key));
        if keys.is_empty() && together.is_none() {
            keys.extend(panels.pop());
        }
        View::Effects { keys: keys.into_iter().map(|key| vec![key]).chain(together).collect(), panels }
    }

    /// Whether a key's values must not be averaged, even if it is on no axis.
    fn is_kept_apart(&self, key: usize) -> bool {
        self.selection.is_sliced(key) || self.selection.no_pooling && self.selection.keys[key].is_crossed()
    }

    fn count(&self, key: usize) -> usize {
        self.survey.values[key].distinct.len()
    }

    /// The keys of a sample or table that vary.
    pub fn varying_together(&self) -> Vec<usize> {
        self.survey.varying().into_iter().filter(|key| !self.selection.keys[*key].is_crossed()).collect()
    }

    /// Whether a key is a column of a table whose rows can each be named.
    pub fn is_in_a_short_table(&self, key: usize) -> bool {
        self.selection.keys[key].source == AxisSource::Table && self.survey.rows.len() <= MOST_NAMES
    }

    /// Whether most of a key's values are in just one row, where the other keys have values of their own.
    pub fn is_scattered(&self, key: usize) -> bool {
        let (together, rows) = (self.varying_together(), self.survey.rows.len());
        let rows = if rows <= MOST_NAMES { rows } else { self.survey.points as usize };
        let is_averaged = |other: &usize| *other != key && Some(*other) != self.selection.lines;
        together.contains(&key) && together.iter().any(is_averaged) && rows < 2 * self.count(key)
    }

    /// Some keys, as a message names them.
    pub fn names(&self, keys: &[usize]) -> String {
        let names = keys.iter().map(|key| format!("`{}`", excerpt(&self.selection.keys[*key].name)));
        names.collect::<Vec<_>>().join(" and ")
    }

    /// These keys with a sweep point's values, as in `case = calm, rules.noise = 0.1`.
    pub fn settings(&self, keys: &[usize], values: &[String]) -> String {
        let setting = |key: &usize| {
            let swept = &self.selection.keys[*key];
            format!("{} = {}", excerpt(swept.shown()), self.data.values.shown(&swept.name, &values[*key]))
        };
        keys.iter().map(setting).collect::<Vec<_>>().join(", ")
    }

    /// The settings in short: a case shows its name, and an unlabelled key its last part if that is unique.
    pub fn panel_title(&self, keys: &[usize], values: &[String]) -> String {
        let name = |key: &usize| self.selection.keys[*key].name.as_str();
        let last_part = |key: &usize| name(key).rsplit('.').next().unwrap_or_default();
        let part = |key: &usize| {
            let (swept, is_unique) = (
                &self.selection.keys[*key],
                keys.iter().filter(|other| last_part(other) == last_part(key)).count() == 1,
            );
            let shown = if is_unique && swept.label.is_none() { last_part(key) } else { swept.shown() };
            self.data.values.heading(&swept.name, shown, &values[*key])
        };
        keys.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}
