//! A line for each strategy, with its interval.

use super::arrangement::Panel;
use super::figure::Figure;
use super::legend::{Legend, LegendKey};
use super::marks::{Curve, Intervals, MOST_BANDS, Marks};
use super::notes::{Note, Symbol};
use super::palette::{ColourGroup, Palette};
use super::panels::EventMarks;
use super::pattern::Pattern;
use super::scale::Scale;
use super::{Panels, SOFT_INK};
use crate::chart::canvas::{Canvas, Rect};

/// More names than this along the foot of a lone panel go down its side instead. Several panels have room for half.
const MOST_COLUMNS: usize = 12;

/// A panel, with its curves and their marks.
pub(crate) type CurvePanel = (Panel, Vec<Curve>, Marks);

pub(crate) struct Curves<'a> {
    palette: &'a Palette,
    panels: Panels,
    contents: Vec<([Scale; 2], Vec<Curve>, Marks)>,
    has_panel_for_each_strategy: bool,
    /// A value to mark with a level line in every panel.
    reference: Option<f64>,
}

impl<'a> Curves<'a> {
    /// Curves in the given panels. One panel becomes one for each strategy if its curves would hide
    /// each other.
    pub fn new(palette: &'a Palette, parts: Vec<CurvePanel>) -> Curves<'a> {
        let [(panel @ Panel { x, y, .. }, curves, marks)] = &parts[..] else {
            return Curves::unsplit(palette, parts);
        };
        let measured: Vec<Curve> = curves.iter().filter(|curve| !curve.is_prediction).cloned().collect();
        if !is_crowded(panel, &measured, *marks) {
            return Curves::unsplit(palette, parts);
        }
        let split = palette.groups(curves.iter().map(|curve| curve.strategy)).into_iter().map(|group| {
            let members = curves.iter().filter(|curve| group.members.contains(&curve.strategy));
            (Panel::new(&group.key.name, x, y), members.cloned().collect(), *marks)
        });
        Curves { has_panel_for_each_strategy: true, ..Curves::unsplit(palette, split.collect()) }
    }

    /// Curves in exactly these panels, which are never split.
    pub fn unsplit(palette: &'a Palette, parts: Vec<CurvePanel>) -> Curves<'a> {
        let names = parts.iter().map(|(panel, ..)| slots(&panel.x)).max().unwrap_or(0);
        let lanes = parts.iter().map(|(_, curves, _)| curves.len()).max().unwrap_or(0);
        let has_many_names = names > MOST_COLUMNS / parts.len().clamp(1, 2);
        let is_sideways = has_many_names
            && parts.iter().all(|(panel, _, marks)| *marks == Marks::Dots && panel.x == parts[0].0.x);
        let (panels, contents): (Vec<Panel>, Vec<_>) = (parts.into_iter())
            .map(|(Panel { title, x, y }, curves, marks)| {
                let (axes, marks) = match slots(&x) {
                    _ if is_sideways => ([y.padded(0.04, 0.04), x.reversed()], Marks::Rows),
                    1 => ([x, y.with_headroom()], Marks::Dots),
                    _ => ([x, y.with_headroom()], marks),
                };
                (Panel::new(title, &axes[0], &axes[1]), (axes, curves, marks))
            })
            .unzip();
        let is_wide = contents.iter().any(|([x, _], _, marks)| *marks == Marks::Dots && slots(x) > 6);
        let (count, panels) = (panels.len(), Panels::new(panels));
        let panels = if is_sideways {
            let row = (8.0 * lanes.min(MOST_BANDS) as f64).max(21.0);
            panels.columns(count.div_ceil(count.div_ceil(4))).panel_height(names as f64 * row)
        } else if is_wide && count > 1 {
            panels.columns(1).panel_height(200.0)
        } else {
            panels
        };
        Curves { palette, panels, contents, has_panel_for_each_strategy: false, reference: None }
    }

    /// Curves in titled panels that have the same axes.
    pub fn alike(
        palette: &'a Palette,
        parts: impl IntoIterator<Item = (impl Into<String>, Vec<Curve>)>,
        x: &Scale,
        y: &Scale,
        marks: Marks,
    ) -> Curves<'a> {
        let parts = parts.into_iter().map(|(title, curves)| (Panel::new(title, x, y), curves, marks));
        Curves::new(palette, parts.collect())
    }

    /// The figure for these curves. Its caption goes on to say what the `intervals` are, if any are drawn.
    pub fn figure(&self, title: &str, caption: &str, intervals: &str) -> Figure {
        let is_drawn = |kind: Option<Intervals>| {
            let panels = self.contents.iter().filter(|(_, curves, marks)| marks.intervals(curves) == kind);
            let curves = panels.flat_map(|(_, curves, _)| curves);
            curves.flat_map(|curve| &curve.path).any(|(_, y)| y.low < y.high)
        };
        let mut caption = match (is_drawn(Some(Intervals::Bands)), is_drawn(Some(Intervals::Bars))) {
            (false, false) => caption.into(),
            (true, false) => format!("{caption} Bands span {intervals}."),
            (false, true) => format!("{caption} Error bars span {intervals}."),
            (true, true) => format!("{caption} Bands and error bars span {intervals}."),
        };
        if is_drawn(None) {
            caption += " A panel with many lines has no room for their bands.";
        }
        self.panels.figure(title, &caption, Legend::Keys(self.keys()).noting(self.notes()))
    }

    /// The colour groups that the legend names.
    fn named(&self) -> Vec<ColourGroup> {
        let curves = self.contents.iter().flat_map(|(_, curves, _)| curves);
        self.palette.groups(curves.map(|curve| curve.strategy).filter(|_| !self.has_panel_for_each_strategy))
    }

    fn keys(&self) -> Vec<LegendKey> {
        let has_lines = self.has_predictions()
            || self.contents.iter().any(|(.., marks)| matches!(marks, Marks::Line | Marks::DottedLine));
        let groups = self.named();
        let key = |ColourGroup { key, members }: &ColourGroup| {
            let key = LegendKey::new(&key.name, self.palette.line_colour(members[0]));
            let pattern = if groups.len() > 1 { self.palette.pattern(members[0]) } else { Pattern(0) };
            if has_lines { key.of_line(pattern) } else { key.of_marker(pattern) }
        };
        groups.iter().map(key).collect()
    }

    pub fn with_reference(self, reference: Option<f64>) -> Curves<'a> {
        Curves { reference, ..self }
    }

    pub fn marking(self, events: EventMarks) -> Curves<'a> {
        Curves { panels: self.panels.marking(events), ..self }
    }

    pub fn has_predictions(&self) -> bool {
        self.contents.iter().flat_map(|(_, curves, _)| curves).any(|curve| curve.is_prediction)
    }

    /// Explains the marks of any mixtures and predictions.
    pub fn notes(&self) -> Vec<Note> {
        let has_mixtures = self
            .contents
            .iter()
            .flat_map(|(_, curves, _)| curves)
            .any(|curve| curve.mixtures.contains(&true));
        let sorts =
            [Note::on(Symbol::Discs(&[(3.3, SOFT_INK)]), "measured"), Note::on(Symbol::Line, "theory")];
        has_mixtures
            .then(|| Note::on_mixtures(Symbol::Ring))
            .into_iter()
            .chain(sorts.into_iter().filter(|_| self.has_predictions()))
            .collect()
    }

    /// Keeps panels that belong together in one row, if they are few and make up whole rows.
    pub fn in_rows_of(self, columns: usize) -> Curves<'a> {
        let is_free = self.contents.iter().all(|([x, y], ..)| slots(y) == 0 && x.words() <= MOST_COLUMNS / 2);
        match is_free && (2..=4).contains(&columns) && self.contents.len().is_multiple_of(columns) {
            true => Curves { panels: self.panels.columns(columns), ..self },
            false => self,
        }
    }

    pub fn draw(&self, canvas: &Canvas, body: Rect) {
        let is_patterned = self.named().len() > 1;
        self.panels.draw(canvas, body, &|panel, plot| {
            let (axes, curves, marks) = &self.contents[panel];
            if let Some(level) = self.reference.filter(|_| *marks != Marks::Rows) {
                plot.line(&[0.0, 1.0].map(|end| (axes[0].value_at(end), level)), SOFT_INK, 1.0);
            }
            marks.draw(plot, axes, self.palette, curves, is_patterned);
        });
    }
}

fn slots(scale: &Scale) -> usize {
    scale.slots().map_or(0, <[String]>::len)
}

/// Whether there are too many curves or names, bands that would blur together, or a line wholly under another.
fn is_crowded(Panel { x, y, .. }: &Panel, curves: &[Curve], marks: Marks) -> bool {
    let mean_band = |curve: &Curve| {
        let bands = curve.path.iter().filter(|(_, estimate)| estimate.has_interval());
        bands.map(|(_, estimate)| y.fraction(estimate.high) - y.fraction(estimate.low)).sum::<f64>()
            / curve.path.len() as f64
    };
    let is_hidden = |under: usize| curves[under + 1..].iter().any(|over| over.hides(&curves[under], y));
    match curves.len() {
        0 | 1 => false,
        many if many > MOST_BANDS => true,
        _ if marks == Marks::Dots || slots(x) == 1 => slots(x) > MOST_COLUMNS,
        _ => curves.iter().map(mean_band).sum::<f64>() > 1.0 || (0..curves.len()).any(is_hidden),
    }
}
