//! A grid of panels with their axes, in as many columns as there is room for.

use super::arrangement::{Arrangement, Panel};
use super::figure::{BODY_WIDTH, Figure, Height, Need};
use super::legend::Legend;
use super::notes::draw_upright;
use super::plot::Plot;
use super::scale::Scale;
use super::{Note, Symbol, TICK};
use crate::chart::canvas::limits::Limits;
use crate::chart::canvas::{Canvas, Rect};

const MOST_COLUMNS: usize = 6;

/// Draws the data of the panel with this number.
pub(crate) type Fill<'a> = &'a dyn Fn(usize, &mut Plot);

/// The events that panels over rounds mark.
#[derive(Clone, Default)]
pub(crate) struct EventMarks {
    /// The rounds to mark in each panel. With fewer lists than panels, they repeat.
    pub rounds: Vec<Vec<f64>>,
    /// The events' names in the order in which they happen, as one text.
    pub names: String,
}

impl EventMarks {
    pub fn of_panel(&self, panel: usize) -> &[f64] {
        self.rounds.get(panel % self.rounds.len().max(1)).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Panels {
    panels: Vec<Panel>,
    /// The preferred number of columns.
    columns: usize,
    /// Whether the panels of a row belong together, so that it may be broken up but not mixed with the next.
    keeps_rows: bool,
    /// The height of one panel's data at the default size.
    panel_height: f64,
    /// Height over width, for panels that must keep their shape.
    aspect: Option<f64>,
    /// Room to keep free to the right of each panel: the first of these that there is room for.
    gutters: Vec<f64>,
    /// Whether each panel is filled by cells, which cannot be cut at an axis's limits.
    has_cells: bool,
    events: EventMarks,
}

impl Panels {
    pub fn new(panels: Vec<Panel>) -> Panels {
        let columns = match panels.len() {
            0 | 1 => 1,
            2 | 4 => 2,
            3 | 5..=9 => 3,
            _ => 4,
        };
        let own = Panels { panels, gutters: vec![0.0], ..Panels::default() };
        Panels { keeps_rows: false, ..own.columns(columns) }
    }

    /// Panels that differ only in their titles.
    pub fn alike(titles: impl IntoIterator<Item = impl Into<String>>, x: &Scale, y: &Scale) -> Panels {
        Panels::new(titles.into_iter().map(|title| Panel::new(title, x, y)).collect())
    }

    /// Panels of cells that have the same axes, with room for every name along them. They are taller than curves.
    pub fn of_maps(titles: Vec<String>, x: &Scale, y: &Scale) -> Panels {
        let panels = Panels::alike(titles, x, y);
        let panels = if x.words() > 12 { panels.columns(1 + usize::from(x.words() <= 18)) } else { panels };
        let panel_height = match y.words() {
            rows @ 9.. => rows as f64 * (TICK.line_height() + 2.0),
            _ => panels.panel_height * 1.25,
        };
        Panels { panel_height, has_cells: true, ..panels }
    }

    pub fn single(x: Scale, y: Scale) -> Panels {
        Panels::new(vec![Panel { title: String::new(), x, y }])
    }

    pub fn columns(self, columns: usize) -> Panels {
        let panel_height = match columns {
            1 => 380.0,
            2 if self.panels.len() == 2 => 300.0,
            2 => 210.0,
            3 if self.panels.len() == 3 => 230.0,
            3 => 160.0,
            _ => 125.0,
        };
        let keeps_rows = self.panels.len().is_multiple_of(columns);
        Panels { columns: columns.max(1), keeps_rows, panel_height, ..self }
    }

    pub fn panel_height(self, panel_height: f64) -> Panels {
        Panels { panel_height, ..self }
    }

    pub fn aspect(self, height_over_width: f64) -> Panels {
        Panels { aspect: Some(height_over_width), ..self }
    }

    pub fn gutters(self, gutters: Vec<f64>) -> Panels {
        Panels { gutters, ..self }
    }

    pub fn marking(self, events: EventMarks) -> Panels {
        Panels { events, ..self }
    }

    /// A figure that is as tall as these panels need.
    pub fn figure(&self, title: &str, caption: &str, legend: Legend) -> Figure {
        let note = (!self.events.names.is_empty()).then(|| Note::on(Symbol::Upright, &self.events.names));
        Figure::new(title, caption, legend.noting(note), self.height())
    }

    fn height(&self) -> Height {
        let panels = self.clone();
        Height::by_width(move |width| {
            let legible = panels.arrangements(width).filter(Arrangement::is_legible);
            let least = legible.map(|own| own.at_height(own.least_height()).total_height(own.least_height()));
            let best = panels.arrange(width, f64::INFINITY);
            let height = panels.wanted_height(&best, width);
            Need {
                least: least.fold(f64::INFINITY, f64::min),
                wanted: best.at_height(height).total_height(height),
            }
        })
    }

    /// The preferred height of one panel's data. A narrower panel is lower too, though not in proportion.
    fn wanted_height(&self, arrangement: &Arrangement, body_width: f64) -> f64 {
        const TALLEST_SHAPED_PANEL: f64 = 560.0;
        if let Some(aspect) = self.aspect {
            return (arrangement.width * aspect).clamp(arrangement.least_height(), TALLEST_SHAPED_PANEL);
        }
        let has_rows = self.panels.iter().any(|panel| panel.y.slots().is_some()) && !self.has_cells;
        let stacking = if has_rows { 1.0 } else { self.columns as f64 / arrangement.columns as f64 };
        let narrowing = (body_width / BODY_WIDTH * stacking).min(1.0);
        (self.panel_height * narrowing.powf(0.7)).max(arrangement.ample_height())
    }

    /// The possible arrangements, in order of preference.
    fn arrangements(&self, body_width: f64) -> impl Iterator<Item = Arrangement<'_>> {
        let more = self.columns + 1..=self.panels.len().min(MOST_COLUMNS);
        let keeps_rows =
            |columns: &usize| self.columns.is_multiple_of(*columns) || columns.is_multiple_of(self.columns);
        let columns =
            (1..=self.columns).rev().chain(more).filter(move |own| !self.keeps_rows || keeps_rows(own));
        self.gutters.iter().flat_map(move |&gutter| {
            let with =
                move |columns| Arrangement::new(&self.panels, columns, gutter, body_width, self.panel_height);
            columns.clone().map(with)
        })
    }

    /// The first arrangement with ample room, or else the one with the largest panels. A gutter is dropped last.
    fn arrange(&self, width: f64, height: f64) -> Arrangement<'_> {
        let has_gutter = |own: &Arrangement| own.gutter > 0.0 || self.gutters.len() == 1;
        let room =
            |own: &Arrangement| own.at_height(own.height_within(height).min(1e4)).height_within(height);
        let is_ample =
            |own: &Arrangement| own.is_ample() && has_gutter(own) && room(own) >= own.ample_height() - 0.5;
        self.arrangements(width).find(is_ample).unwrap_or_else(|| {
            let merit = |own: &Arrangement| {
                let size = own.width.min(room(own) / self.aspect.unwrap_or(0.6));
                (own.is_legible(), room(own) >= own.least_height() - 0.01, has_gutter(own), size as i64)
            };
            self.arrangements(width).max_by_key(merit).expect("there is always one column")
        })
    }

    /// The panels within the canvas's limits.
    fn limited(&self, canvas: &Canvas) -> Panels {
        let mut limited = self.clone();
        let axes: [fn(&mut Panel) -> &mut Scale; 2] = [|panel| &mut panel.x, |panel| &mut panel.y];
        for (axis, limits) in axes.into_iter().zip(&canvas.limits) {
            let Some(limits) = limits else { continue };
            let mut scales: Vec<&mut Scale> = limited.panels.iter_mut().map(axis).collect();
            limits.refusal.set(self.limit(&mut scales, limits).err());
        }
        limited
    }

    fn limit(&self, scales: &mut [&mut Scale], limits: &Limits) -> Result<(), &'static str> {
        if self.has_cells {
            return Err("the axes are those of cells; keep fewer of the points instead");
        }
        if !scales.is_sorted_by(|a, b| a.has_the_unit_of(b)) {
            return Err("the panels have different quantities on this axis");
        }
        scales.iter_mut().try_for_each(|scale| scale.within(limits).map(|limited| **scale = limited))
    }

    /// Draws the axes, and has `fill` draw the data of each panel in turn.
    /// Returns the panels' places, and the gutter that there was room for.
    pub fn draw(&self, canvas: &Canvas, body: Rect, fill: Fill) -> (Vec<Rect>, f64) {
        if self.panels.is_empty() {
            return (Vec::new(), 0.0);
        }
        let shown = self.limited(canvas);
        let mut arrangement = shown.arrange(body.width, body.height);
        // The labels depend on the height, and the height on the labels' lines.
        for _ in 0..2 {
            arrangement = arrangement.at_height(arrangement.height_within(body.height));
        }
        let (width, height) = (arrangement.width, arrangement.height_within(body.height));
        let width = self.aspect.map_or(width, |aspect| width.min(height / aspect));
        let places =
            arrangement.draw(canvas, body, (width, self.aspect.map_or(height, |aspect| width * aspect)));
        for (index, ((all, shown), &rect)) in self.panels.iter().zip(&shown.panels).zip(&places).enumerate() {
            let draw = || fill(index, &mut Plot::new(canvas, rect, [&all.x, &all.y], [&shown.x, &shown.y]));
            if canvas.limits.iter().any(Option::is_some) {
                canvas.clipped(rect, &draw)
            } else {
                draw()
            }
            let rounds = self.events.of_panel(index).iter();
            for part in rounds.map(|&round| shown.x.fraction(round)).filter(|part| (0.0..=1.0).contains(part))
            {
                draw_upright(canvas, rect.left + rect.width * part, rect);
            }
        }
        (places, arrangement.gutter)
    }
}
