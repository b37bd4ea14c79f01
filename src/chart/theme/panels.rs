//! A grid of panels with their axes. Panels that have the same axis label it once.

use super::figure::BODY_WIDTH;
use super::plot::Plot;
use super::scale::Scale;
use super::{GRID, HEADING, LABEL, SOFT_INK, TICK};
use crate::chart::canvas::{Canvas, Rect};

const TICK_LENGTH: f64 = 4.0;
const TICK_GAP: f64 = 9.0;
const AXIS_LABEL: f64 = 26.0;
const COLUMN_GAP: f64 = 34.0;
const ROW_GAP: f64 = 18.0;
const WIDEST_ROW_NAME: f64 = 230.0;
const TALLEST_COLUMN_NAME: f64 = 150.0;

pub(in crate::chart) struct Panel {
    pub title: String,
    pub x: Scale,
    pub y: Scale,
}

pub(in crate::chart) struct Panels {
    panels: Vec<Panel>,
    columns: usize,
    /// The height of one panel's data at the default size.
    panel_height: f64,
    /// Height over width, for panels that must keep their shape.
    aspect: Option<f64>,
    /// Room kept free to the right of each panel.
    gutter: f64,
}

/// The room around each panel's data.
struct Spacing {
    left: f64,
    between_columns: f64,
    right: f64,
    above: f64,
    between_rows: f64,
    below: f64,
}

impl Panels {
    pub fn new(panels: Vec<Panel>) -> Panels {
        let columns = match panels.len() {
            0 | 1 => 1,
            2 | 4 => 2,
            3 | 5..=9 => 3,
            _ => 4,
        };
        Panels { panels, columns, panel_height: 0.0, aspect: None, gutter: 0.0 }.columns(columns)
    }

    /// Panels that differ only in their titles.
    pub fn alike(titles: impl IntoIterator<Item = impl Into<String>>, x: &Scale, y: &Scale) -> Panels {
        let panel = |title: String| Panel { title, x: x.clone(), y: y.clone() };
        Panels::new(titles.into_iter().map(Into::into).map(panel).collect())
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
        Panels { columns: columns.max(1), panel_height, ..self }
    }

    pub fn panel_height(self, panel_height: f64) -> Panels {
        Panels { panel_height, ..self }
    }

    pub fn taller(self, factor: f64) -> Panels {
        Panels { panel_height: self.panel_height * factor, ..self }
    }

    pub fn aspect(self, height_over_width: f64) -> Panels {
        Panels { aspect: Some(height_over_width), ..self }
    }

    pub fn gutter(self, gutter: f64) -> Panels {
        Panels { gutter, ..self }
    }

    /// The height to ask of the figure.
    pub fn height(&self) -> f64 {
        const TALLEST_SHAPED_PANEL: f64 = 560.0;
        let (spacing, width) = self.spacing(BODY_WIDTH);
        let shaped = self.aspect.map(|aspect| (width * aspect).min(TALLEST_SHAPED_PANEL));
        self.height_of_margins(&spacing) + self.rows() as f64 * shaped.unwrap_or(self.panel_height)
    }

    /// Draws the axes, and has `fill` draw the data of each panel in turn.
    pub fn draw(&self, canvas: &Canvas, body: Rect, mut fill: impl FnMut(usize, &mut Plot)) {
        let Some(first) = self.panels.first() else { return };
        let (spacing, room) = self.spacing(body.width);
        let height = ((body.height - self.height_of_margins(&spacing)) / self.rows() as f64).max(1.0);
        let width = self.aspect.map_or(room, |aspect| room.min(height / aspect));
        let height = self.aspect.map_or(height, |aspect| width * aspect);
        let left = body.left + spacing.left + (room - width) * self.columns as f64 / 2.0;
        let place = |column: usize, row: usize| Rect {
            left: left + column as f64 * (width + spacing.between_columns),
            top: body.top + spacing.above + row as f64 * (height + spacing.between_rows),
            width,
            height,
        };
        let (shares_x, shares_y) = self.shared_axes();
        for (index, Panel { title, x, y }) in self.panels.iter().enumerate() {
            let rect = place(index % self.columns, index / self.columns);
            let title = HEADING.wrap(title, width + self.gutter + 12.0, 2);
            let title_middle = rect.top - 8.0 - title.len() as f64 * HEADING.line_height() / 2.0;
            canvas.lines(&title, (rect.left, title_middle), HEADING);
            let (across, up) = (XAxis::new(x, room), YAxis::new(y, height));
            across.draw(
                canvas,
                rect,
                !shares_x || index + self.columns >= self.panels.len(),
                !y.is_numeric(),
            );
            up.draw(canvas, rect, !shares_y || index % self.columns == 0, !x.is_numeric());
            fill(index, &mut Plot::new(canvas, rect, x, y));
            if !shares_x {
                across.label(canvas, rect, rect.bottom() + spacing.below);
            }
            if !shares_y {
                up.label(canvas, rect, rect.left - spacing.left);
            }
        }
        let last = place(self.columns - 1, self.rows() - 1);
        let all = Rect::between((left, body.top + spacing.above), (last.right(), last.bottom()));
        if shares_x {
            XAxis::new(&first.x, room).label(canvas, all, all.bottom() + spacing.below);
        }
        if shares_y {
            YAxis::new(&first.y, height).label(canvas, all, all.left - spacing.left);
        }
    }

    fn rows(&self) -> usize {
        self.panels.len().div_ceil(self.columns).max(1)
    }

    fn shared_axes(&self) -> (bool, bool) {
        let neighbours = || self.panels.windows(2);
        (neighbours().all(|pair| pair[0].x == pair[1].x), neighbours().all(|pair| pair[0].y == pair[1].y))
    }

    fn height_of_margins(&self, spacing: &Spacing) -> f64 {
        spacing.above + (self.rows() - 1) as f64 * spacing.between_rows + spacing.below
    }

    /// The spacing in a body of this width, and the width that it leaves each panel.
    fn spacing(&self, body_width: f64) -> (Spacing, f64) {
        let most = |size: &dyn Fn(&Panel) -> f64| self.panels.iter().map(size).fold(0.0, f64::max);
        let (shares_x, shares_y) = self.shared_axes();
        let left = most(&|panel| YAxis::new(&panel.y, self.panel_height).width());
        let overhang = most(&|panel| if panel.x.is_numeric() { COLUMN_GAP / 2.0 } else { 0.0 });
        let between_columns = self.gutter + COLUMN_GAP / 2.0 + if shares_y { overhang * 1.6 } else { left };
        let right = self.gutter.max(overhang);
        let columns = self.columns as f64;
        let width = ((body_width - left - right - (columns - 1.0) * between_columns) / columns).max(1.0);
        let title_lines =
            most(&|panel| HEADING.wrap(&panel.title, width + self.gutter + 12.0, 2).len() as f64);
        let above = 8.0 + title_lines * HEADING.line_height();
        let below = most(&|panel| XAxis::new(&panel.x, width).height());
        let between_rows = above + if shares_x { ROW_GAP - 6.0 } else { below + ROW_GAP - 6.0 };
        (Spacing { left, between_columns, right, above, between_rows, below }, width)
    }
}

fn label_room(scale: &Scale) -> f64 {
    if scale.label.is_empty() { 0.0 } else { AXIS_LABEL }
}

/// Ticks with their texts, broken into lines.
type Ticks = Vec<(f64, Vec<String>)>;

fn wrapped(ticks: Vec<(f64, String)>, room: f64, lines: usize) -> Ticks {
    ticks.into_iter().map(|(value, text)| (value, TICK.wrap(&text, room, lines))).collect()
}

fn widest(ticks: &Ticks) -> f64 {
    TICK.widest(ticks.iter().flat_map(|(_, lines)| lines))
}

struct XAxis<'a> {
    scale: &'a Scale,
    ticks: Ticks,
    upright: bool,
}

impl<'a> XAxis<'a> {
    fn new(scale: &'a Scale, width: f64) -> XAxis<'a> {
        const SHORT_NAME: f64 = 46.0;
        let level = |ticks| XAxis { scale, ticks, upright: false };
        let spaced = |most: usize| wrapped(scale.ticks(most), f64::INFINITY, 1);
        let Some(names) = scale.slots() else {
            let fits = |ticks: &Ticks| (widest(ticks) + 14.0) * (ticks.len() as f64 - 1.0) <= width;
            let most = ((width / 45.0) as usize + 1).min(11);
            return level((3..=most).rev().map(spaced).find(fits).unwrap_or_else(|| spaced(3)));
        };
        let slot = width / names.len().max(1) as f64;
        let whole = wrapped(scale.ticks(names.len()), slot - 8.0, 3);
        if whole.iter().flat_map(|(_, lines)| lines).all(|line| !line.contains('…')) {
            return level(whole);
        }
        let widest_name = TICK.widest(names);
        if widest_name < SHORT_NAME && names.iter().all(|name| !name.contains(char::is_alphabetic)) {
            return level(spaced((width / (widest_name + 12.0)) as usize));
        }
        let lines = if slot > 2.0 * TICK.line_height() { 2 } else { 1 };
        let ticks = wrapped(scale.ticks((width / TICK.size) as usize), TALLEST_COLUMN_NAME, lines);
        XAxis { scale, ticks, upright: true }
    }

    fn height(&self) -> f64 {
        let lines = self.ticks.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
        let text = if self.upright { widest(&self.ticks) } else { lines as f64 * TICK.line_height() };
        TICK_GAP + text + label_room(self.scale)
    }

    fn draw(&self, canvas: &Canvas, rect: Rect, with_text: bool, with_grid: bool) {
        if self.scale.is_numeric() {
            canvas.line([(rect.left, rect.bottom()), (rect.right(), rect.bottom())], SOFT_INK, 1.0);
        }
        for (value, lines) in &self.ticks {
            let (x, y) = (rect.left + rect.width * self.scale.fraction(*value), rect.bottom());
            if self.scale.is_numeric() {
                if with_grid {
                    canvas.line([(x, rect.top), (x, y - 1.0)], GRID, 1.0);
                }
                canvas.line([(x, y), (x, y + TICK_LENGTH)], SOFT_INK, 1.0);
            }
            if with_text && self.upright {
                canvas.lines(lines, (x, y + TICK_GAP), TICK.right().upward());
            } else if with_text {
                let middle = y + TICK_GAP - 2.0 + lines.len() as f64 * TICK.line_height() / 2.0;
                canvas.lines(lines, (x, middle), TICK.centred());
            }
        }
    }

    fn label(&self, canvas: &Canvas, rect: Rect, bottom: f64) {
        let text = LABEL.shorten(&self.scale.label, rect.width + COLUMN_GAP);
        canvas.text(&text, (rect.centre().0, bottom - LABEL.size * 0.7), LABEL.centred());
    }
}

struct YAxis<'a> {
    scale: &'a Scale,
    ticks: Ticks,
}

impl<'a> YAxis<'a> {
    fn new(scale: &'a Scale, height: f64) -> YAxis<'a> {
        let (most, lines) = match scale.slots() {
            Some(names) => {
                let has_two_lines = height / names.len().max(1) as f64 >= 2.0 * TICK.line_height();
                ((height / TICK.size) as usize, 1 + usize::from(has_two_lines))
            }
            None => (((height / 34.0) as usize + 1).min(8), 1),
        };
        YAxis { scale, ticks: wrapped(scale.ticks(most), WIDEST_ROW_NAME, lines) }
    }

    fn width(&self) -> f64 {
        if self.ticks.is_empty() {
            0.0
        } else {
            TICK_GAP + widest(&self.ticks) + label_room(self.scale) + 2.0
        }
    }

    fn draw(&self, canvas: &Canvas, rect: Rect, with_text: bool, with_ticks: bool) {
        for (value, lines) in &self.ticks {
            let y = rect.bottom() - rect.height * self.scale.fraction(*value);
            if self.scale.is_numeric() && y < rect.bottom() - 0.5 || with_ticks && self.scale.is_numeric() {
                canvas.line([(rect.left, y), (rect.right(), y)], GRID, 1.0);
            }
            if self.scale.is_numeric() {
                canvas.line([(rect.left - TICK_LENGTH, y), (rect.left, y)], SOFT_INK, 1.0);
            }
            if with_text {
                canvas.lines(lines, (rect.left - TICK_GAP, y), TICK.right());
            }
        }
        if self.scale.is_numeric() {
            canvas.line([(rect.left, rect.top), (rect.left, rect.bottom())], SOFT_INK, 1.0);
        }
    }

    fn label(&self, canvas: &Canvas, rect: Rect, left: f64) {
        let text = LABEL.shorten(&self.scale.label, rect.height + 2.0 * AXIS_LABEL);
        canvas.text(&text, (left + LABEL.size / 2.0, rect.centre().1), LABEL.centred().upward());
    }
}
