//! Drawing a panel's axes, with as many ticks as there is room for.

use super::scale::Scale;
use super::{GRID, LABEL, SOFT_INK, TICK};
use crate::chart::canvas::{Canvas, Rect};

const TALLEST_COLUMN_NAME: f64 = 150.0;
const TICK_GAP: f64 = 9.0;
const TICK_LENGTH: f64 = 4.0;

/// The least distance between the middles of two lines of text.
pub(super) const PITCH: f64 = TICK.size + 0.5;

/// Ticks with their texts, broken into lines.
type Ticks = Vec<(f64, Vec<String>)>;

fn wrapped(ticks: Vec<(f64, String)>, room: f64, lines: usize) -> Ticks {
    let texts: Vec<&str> = ticks.iter().map(|(_, text)| text.as_str()).collect();
    ticks.iter().map(|(value, _)| *value).zip(TICK.wrap_apart(&texts, room, lines)).collect()
}

fn widest(ticks: &Ticks) -> f64 {
    TICK.widest(ticks.iter().flat_map(|(_, lines)| lines))
}

fn most_lines(ticks: &Ticks) -> usize {
    ticks.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0)
}

fn is_whole(ticks: &Ticks) -> bool {
    ticks.iter().flat_map(|(_, lines)| lines).all(|line| !line.contains('…'))
}

/// At most `most` ticks along an axis of this `length`, so that texts of this `extent` stay apart.
fn spaced(scale: &Scale, length: f64, most: usize, extent: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
    let fits = |ticks: &Vec<(f64, String)>| {
        let distance = |a: f64, b: f64| length * (scale.fraction(a) - scale.fraction(b)).abs();
        ticks.is_sorted_by(|(a, one), (b, other)| distance(*a, *b) >= (extent(one) + extent(other)) / 2.0)
    };
    let fewest = std::iter::once_with(|| scale.ticks(3)).flat_map(|ticks| {
        (2..=ticks.len()).map(move |stride| ticks.iter().step_by(stride).cloned().collect())
    });
    (3..=most.max(3)).rev().map(|most| scale.ticks(most)).chain(fewest).find(fits).unwrap_or_default()
}

/// Ticks whose texts fit side by side.
pub(super) fn level_ticks(scale: &Scale, width: f64, most: usize) -> Vec<(f64, String)> {
    spaced(scale, width, most, |text| TICK.width(text) + 12.0)
}

/// Slots get tick marks only if some have no text.
fn has_marks(scale: &Scale, ticks: &Ticks) -> bool {
    scale.is_numeric() || scale.slots().is_some_and(|names| names.len() > ticks.len())
}

/// An axis's label, in lines that fit along the axis.
pub(super) struct AxisLabel(Vec<String>);

impl AxisLabel {
    pub fn new(scale: &Scale, room: f64) -> AxisLabel {
        AxisLabel(LABEL.wrap(&scale.label, room, 3))
    }

    pub fn thickness(&self) -> f64 {
        if self.0.is_empty() { 0.0 } else { 7.875 + self.0.len() as f64 * LABEL.line_height() }
    }

    /// The label's centre: as near to `middle` as it can be while the label stays between two ends.
    fn centre(&self, middle: f64, [start, end]: [f64; 2]) -> f64 {
        let half = LABEL.widest(&self.0) / 2.0;
        middle.min(end - half).max(start + half)
    }

    pub fn draw_under(&self, canvas: &Canvas, rect: Rect, ends: [f64; 2], bottom: f64) {
        let y = bottom - 1.0 - self.0.len() as f64 * LABEL.line_height() / 2.0;
        canvas.lines(&self.0, (self.centre(rect.centre().0, ends), y), LABEL.centred());
    }

    pub fn draw_beside(&self, canvas: &Canvas, rect: Rect, ends: [f64; 2], left: f64) {
        let x = left - 1.5 + self.0.len() as f64 * LABEL.line_height() / 2.0;
        canvas.lines(&self.0, (x, self.centre(rect.centre().1, ends)), LABEL.centred().upward());
    }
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
        let thinned = |most: usize| level(wrapped(level_ticks(scale, width, most), f64::INFINITY, 1));
        let Some(names) = scale.slots() else { return thinned(((width / 45.0) as usize + 1).min(11)) };
        let slot = width / names.len().max(1) as f64;
        let whole = (slot > PITCH).then(|| wrapped(scale.ticks(names.len()), slot - 8.0, 3));
        if let Some(whole) = whole.filter(is_whole) {
            return level(whole);
        }
        if scale.words() == 0 && TICK.widest(names) < SHORT_NAME {
            return thinned((width / (TICK.widest(names) + 12.0)) as usize + 1);
        }
        let lines = ((slot / TICK.line_height()) as usize).clamp(1, 3);
        let ticks = spaced(scale, width, names.len(), |_| PITCH - 0.4);
        XAxis { scale, ticks: wrapped(ticks, TALLEST_COLUMN_NAME, lines), upright: true }
    }

    pub fn height(&self) -> f64 {
        let level = most_lines(&self.ticks) as f64 * TICK.line_height();
        TICK_GAP + if self.upright { widest(&self.ticks) } else { level }
    }

    /// How far a tick's text may reach past either end.
    pub fn overhang(&self) -> f64 {
        if has_marks(self.scale, &self.ticks) && !self.upright { widest(&self.ticks) / 2.0 } else { 0.0 }
    }

    pub fn draw(&self, canvas: &Canvas, rect: Rect, with_text: bool, with_grid: bool) {
        if self.scale.is_numeric() {
            canvas.line([(rect.left, rect.bottom()), (rect.right(), rect.bottom())], SOFT_INK, 1.0);
        }
        for (value, lines) in &self.ticks {
            let (x, y) = (rect.left + rect.width * self.scale.fraction(*value), rect.bottom());
            if self.scale.is_numeric() && with_grid {
                canvas.line([(x, rect.top), (x, y - 1.0)], GRID, 1.0);
            }
            if has_marks(self.scale, &self.ticks) {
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
}

pub(super) struct YAxis<'a> {
    scale: &'a Scale,
    ticks: Ticks,
}

impl<'a> YAxis<'a> {
    /// A name may be as wide as `room`.
    pub fn new(scale: &'a Scale, height: f64, room: f64) -> YAxis<'a> {
        let (most, lines) = match scale.slots() {
            Some(names) => {
                let lines = (height + 1.0) / names.len().max(1) as f64 / TICK.line_height();
                (names.len().min((height / TICK.size) as usize + 1), (lines as usize).clamp(1, 3))
            }
            None => (((height / 34.0) as usize + 1).min(8), 1),
        };
        YAxis { scale, ticks: wrapped(spaced(scale, height, most, |_| PITCH - 0.4), room, lines) }
    }

    /// The height at which every name is there in full.
    pub fn ample_height(scale: &Scale, room: f64) -> f64 {
        let names = scale.slots().unwrap_or_default();
        let lines = names.iter().map(|name| TICK.wrap(name, room, 3).len()).max().unwrap_or(0);
        scale.words() as f64 * (lines as f64 * TICK.line_height() + 2.0)
    }

    pub fn width(&self) -> f64 {
        if self.ticks.is_empty() { 0.0 } else { TICK_GAP + widest(&self.ticks) + 2.0 }
    }

    pub fn draw(&self, canvas: &Canvas, rect: Rect, with_text: bool) {
        for (value, lines) in &self.ticks {
            let y = rect.bottom() - rect.height * self.scale.fraction(*value);
            if self.scale.is_numeric() {
                canvas.line([(rect.left, y), (rect.right(), y)], GRID, 1.0);
            }
            if has_marks(self.scale, &self.ticks) {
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
}
