//! Drawing a panel's axes, with as many ticks as there is room for.

use super::scale::Scale;
use super::{GRID, LABEL, SOFT_INK, TICK};
use crate::chart::canvas::{Canvas, Rect};

const TALLEST_COLUMN_NAME: f64 = 150.0;
const WIDEST_ROW_NAME: f64 = 230.0;
const AXIS_LABEL: f64 = 26.0;
const TICK_GAP: f64 = 9.0;
const TICK_LENGTH: f64 = 4.0;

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

pub(super) struct XAxis<'a> {
    scale: &'a Scale,
    ticks: Ticks,
    upright: bool,
}

impl<'a> XAxis<'a> {
    pub fn new(scale: &'a Scale, width: f64) -> XAxis<'a> {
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

    pub fn height(&self) -> f64 {
        let lines = self.ticks.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
        let text = if self.upright { widest(&self.ticks) } else { lines as f64 * TICK.line_height() };
        TICK_GAP + text + label_room(self.scale)
    }

    pub fn draw(&self, canvas: &Canvas, rect: Rect, with_text: bool, with_grid: bool) {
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

    pub fn label(&self, canvas: &Canvas, rect: Rect, bottom: f64) {
        let text = LABEL.shorten(&self.scale.label, rect.width + AXIS_LABEL);
        canvas.text(&text, (rect.centre().0, bottom - LABEL.size * 0.7), LABEL.centred());
    }
}

pub(super) struct YAxis<'a> {
    scale: &'a Scale,
    ticks: Ticks,
}

impl<'a> YAxis<'a> {
    pub fn new(scale: &'a Scale, height: f64) -> YAxis<'a> {
        let (most, lines) = match scale.slots() {
            Some(names) => {
                let has_two_lines = height / names.len().max(1) as f64 >= 2.0 * TICK.line_height();
                ((height / TICK.size) as usize, 1 + usize::from(has_two_lines))
            }
            None => (((height / 34.0) as usize + 1).min(8), 1),
        };
        YAxis { scale, ticks: wrapped(scale.ticks(most), WIDEST_ROW_NAME, lines) }
    }

    pub fn width(&self) -> f64 {
        if self.ticks.is_empty() {
            0.0
        } else {
            TICK_GAP + widest(&self.ticks) + label_room(self.scale) + 2.0
        }
    }

    pub fn draw(&self, canvas: &Canvas, rect: Rect, with_text: bool) {
        for (value, lines) in &self.ticks {
            let y = rect.bottom() - rect.height * self.scale.fraction(*value);
            if self.scale.is_numeric() {
                canvas.line([(rect.left, y), (rect.right(), y)], GRID, 1.0);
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

    pub fn label(&self, canvas: &Canvas, rect: Rect, left: f64) {
        let text = LABEL.shorten(&self.scale.label, rect.height + 2.0 * AXIS_LABEL);
        canvas.text(&text, (left + LABEL.size / 2.0, rect.centre().1), LABEL.centred().upward());
    }
}
