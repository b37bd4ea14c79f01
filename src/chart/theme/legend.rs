//! The legend, which sits between the title and the data.

use plotters::style::RGBColor;

use super::axis::level_ticks;
use super::notes::{self, Note};
use super::pattern::Pattern;
use super::ramp::Ramp;
use super::{NOTE, SOFT_INK, TICK};
use crate::chart::canvas::{Bitmap, Canvas, Rect, Spot};

const SWATCH: f64 = 14.0;
/// The length of a line's sample, which shows a dash on each side of its marker.
const SAMPLE: f64 = 42.0;
const SWATCH_GAP: f64 = 6.0;
const KEY_GAP: f64 = 20.0;
const ROW: f64 = 22.0;
const BAR: f64 = 300.0;
const SHORTEST_BAR: f64 = 170.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LegendKey {
    pub name: String,
    pub colour: RGBColor,
    sample: KeySample,
}

/// What stands before a key's name.
#[derive(Clone, Copy, Debug, PartialEq)]
enum KeySample {
    Swatch,
    Marker(Pattern),
    Line(Pattern),
}

impl LegendKey {
    pub fn new(name: impl Into<String>, colour: RGBColor) -> LegendKey {
        LegendKey { name: name.into(), colour, sample: KeySample::Swatch }
    }

    pub fn of_line(self, pattern: Pattern) -> LegendKey {
        LegendKey { sample: KeySample::Line(pattern), ..self }
    }

    pub fn of_marker(self, pattern: Pattern) -> LegendKey {
        LegendKey { sample: KeySample::Marker(pattern), ..self }
    }

    fn indent(&self) -> f64 {
        SWATCH_GAP + if matches!(self.sample, KeySample::Line(_)) { SAMPLE } else { SWATCH }
    }

    fn draw_sample(&self, canvas: &Canvas, (left, top): Spot) {
        let middle = top + SWATCH / 2.0;
        match self.sample {
            KeySample::Swatch => canvas.block(Rect { left, top, width: SWATCH, height: SWATCH }, self.colour),
            KeySample::Marker(pattern) => {
                pattern.mark(canvas, (left + SWATCH / 2.0, middle), 5.0, self.colour)
            }
            KeySample::Line(pattern) => {
                canvas.dashed(pattern.dashes(), || {
                    canvas.line([(left + 1.0, middle), (left + SAMPLE, middle)], self.colour, 2.0)
                });
                pattern.mark(canvas, (left + SAMPLE / 2.0, middle), 3.7, self.colour);
            }
        }
    }

    fn width(&self) -> f64 {
        self.indent() + TICK.width(&self.name) + KEY_GAP
    }
}

pub(crate) enum Legend {
    Keys(Vec<LegendKey>),
    Ramp(Ramp),
    /// A legend after a heading, which names what its keys are values of.
    Headed(String, Box<Legend>),
    Noted(Box<Legend>, Vec<Note>),
}

impl Legend {
    pub const NONE: Legend = Legend::Keys(Vec::new());

    pub fn headed(self, heading: &str) -> Legend {
        match self {
            Legend::Noted(legend, notes) => legend.headed(heading).noting(notes),
            legend => Legend::Headed(format!("{heading}:"), Box::new(legend)),
        }
    }

    pub fn noting(self, notes: impl IntoIterator<Item = Note>) -> Legend {
        let notes: Vec<Note> = notes.into_iter().collect();
        if notes.is_empty() { self } else { Legend::Noted(Box::new(self), notes) }
    }

    /// Keeps only the notes, which no other panel's legend can stand in for.
    pub fn without_keys(self) -> Legend {
        match self {
            Legend::Noted(legend, notes) => Legend::Noted(Box::new(legend.without_keys()), notes),
            Legend::Headed(_, legend) => legend.without_keys(),
            _ => Legend::NONE,
        }
    }

    /// Where the legend starts after a heading: beside the heading, unless that would make the legend taller.
    fn after(&self, heading: &str, width: f64) -> Spot {
        let indent = TICK.width(heading) + 2.0 * SWATCH_GAP;
        let fits = indent < 0.6 * width && self.height(width - indent) <= self.height(width);
        if fits && self.height(width) < 2.0 * ROW { (indent, 0.0) } else { (0.0, ROW) }
    }

    pub(super) fn height(&self, width: f64) -> f64 {
        match self {
            Legend::Keys(keys) => {
                places(keys, width).iter().map(|(_, top)| top + ROW + 6.0).fold(0.0, f64::max)
            }
            Legend::Headed(heading, legend) => legend.after(heading, width).1 + legend.height(width),
            Legend::Noted(legend, notes) => legend.height(width) + notes::height(notes, width),
            Legend::Ramp(ramp) => bar(ramp, width).bottom() + 28.0,
        }
    }

    pub(super) fn draw(&self, canvas: &Canvas, (left, top): Spot, width: f64) {
        match self {
            Legend::Keys(keys) => {
                let names: Vec<&str> = keys.iter().map(|key| key.name.as_str()).collect();
                let names = TICK.wrap_apart(&names, width - keys.first().map_or(0.0, LegendKey::indent), 1);
                for ((key, name), (x, y)) in keys.iter().zip(names).zip(places(keys, width)) {
                    let (left, top) = (left + x, top + y);
                    key.draw_sample(canvas, (left, top));
                    let at = (left + key.indent(), top + SWATCH / 2.0);
                    canvas.lines(&name, at, TICK);
                }
            }
            Legend::Headed(heading, legend) => {
                canvas.text(&TICK.shorten(heading, width), (left, top + SWATCH / 2.0), TICK);
                let (x, y) = legend.after(heading, width);
                legend.draw(canvas, (left + x, top + y), width - x);
            }
            Legend::Noted(legend, notes) => {
                legend.draw(canvas, (left, top), width);
                notes::draw(notes, canvas, (left, top + legend.height(width)), width);
            }
            Legend::Ramp(ramp) => draw_ramp(canvas, ramp, (left, top), width),
        }
    }
}

/// The keys' places: in one row if they fit, and otherwise in as many aligned columns as fit.
fn places(keys: &[LegendKey], width: f64) -> Vec<Spot> {
    let column_widths = |rows: usize| -> Vec<f64> {
        keys.chunks(rows).map(|column| column.iter().map(LegendKey::width).fold(0.0, f64::max)).collect()
    };
    let fits = |rows: &usize| column_widths(*rows).iter().sum::<f64>() <= width + KEY_GAP;
    let rows = (1..keys.len()).find(fits).unwrap_or(keys.len().max(1));
    let widths = column_widths(rows);
    (0..keys.len()).map(|key| (widths[..key / rows].iter().sum(), (key % rows) as f64 * ROW)).collect()
}

/// Where a ramp's colours go: beside its label, or else under it.
fn bar(ramp: &Ramp, width: f64) -> Rect {
    let overhang = TICK.widest(ramp.scale.ticks(7).iter().map(|(_, text)| text)) / 2.0;
    let beside = TICK.width(&ramp.scale.label) + 16.0;
    let (left, top) = if width - beside - overhang < SHORTEST_BAR { (overhang, ROW) } else { (beside, 0.0) };
    Rect { left, top, width: BAR.min(width - left - overhang), height: SWATCH }
}

fn draw_ramp(canvas: &Canvas, ramp: &Ramp, (left, top): Spot, width: f64) {
    const SHADES: usize = 256;
    canvas.text(&TICK.shorten(&ramp.scale.label, width), (left, top + SWATCH / 2.0), TICK);
    let bar = bar(ramp, width);
    let bar = Rect { left: left + bar.left, top: top + bar.top, ..bar };
    let shade = |index: usize| ramp.colour(ramp.scale.value_at(index as f64 / (SHADES - 1) as f64));
    canvas.image(bar, Bitmap { columns: SHADES, cells: (0..SHADES).map(shade).collect() });
    for (value, text) in level_ticks(&ramp.scale, bar.width, 7) {
        let x = bar.left + bar.width * ramp.scale.fraction(value);
        canvas.line([(x, bar.bottom()), (x, bar.bottom() + 3.0)], SOFT_INK, 1.0);
        canvas.text(&text, (x, bar.bottom() + 13.0), NOTE.centred());
    }
}
