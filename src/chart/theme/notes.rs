//! Notes under a legend. They say what a reader must know even of a chart without its caption.

use plotters::style::{RGBColor, WHITE};

use super::colours::OTHERS;
use super::hatching::hatch;
use super::{INK, NOTE, SOFT_INK};
use crate::chart::canvas::{Canvas, Rect, Spot};

const SYMBOL: f64 = 14.0;
const SYMBOL_GAP: f64 = 6.0;
const NOTE_GAP: f64 = 20.0;
const MOST_LINES: usize = 4;

/// The mark that a note explains.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Symbol {
    Ring,
    Hatching,
    /// Discs on top of one another, each with its radius.
    Discs(&'static [(f64, RGBColor)]),
    Bar,
    Line,
    /// The mark of an event.
    Upright,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Note {
    symbol: Option<Symbol>,
    text: String,
}

impl Note {
    pub fn new(text: impl Into<String>) -> Note {
        Note { symbol: None, text: text.into() }
    }

    /// Says whose means of a quantity are mixtures, if any are, where no mark shows it.
    pub fn on_mixed(quantity: &str, names: &str) -> Option<Note> {
        let text = format!("{quantity} is the mean of a mixture of takeovers for {names}.");
        (!names.is_empty()).then_some(Note { symbol: None, text })
    }

    pub fn on(symbol: Symbol, text: &str) -> Note {
        Note { symbol: Some(symbol), text: text.into() }
    }

    /// Explains the mark of a mean that is far from most of the tournaments behind it.
    pub fn on_mixtures(symbol: Symbol) -> Note {
        Note::on(symbol, "mean of a mixture of takeovers")
    }

    fn indent(&self) -> f64 {
        self.symbol.map_or(0.0, |_| SYMBOL + SYMBOL_GAP)
    }
}

/// Each note's corner and lines, and the height of them all. Notes share a row while they fit.
fn lay_out(notes: &[Note], width: f64) -> (Vec<(Spot, Vec<String>)>, f64) {
    let (mut placed, mut x, mut y, mut bottom) = (Vec::new(), 0.0, 0.0, 0.0);
    for note in notes {
        let needed = note.indent() + NOTE.width(&note.text);
        if x > 0.0 && x + needed > width {
            (x, y) = (0.0, bottom);
        }
        let lines = NOTE.wrap(&note.text, width - note.indent(), MOST_LINES);
        bottom = y + lines.len() as f64 * NOTE.line_height() + 4.0;
        placed.push(((x, y), lines));
        x += needed + NOTE_GAP;
    }
    (placed, bottom)
}

pub(super) fn height(notes: &[Note], width: f64) -> f64 {
    lay_out(notes, width).1
}

pub(super) fn draw(notes: &[Note], canvas: &Canvas, (left, top): Spot, width: f64) {
    for (note, ((x, y), lines)) in notes.iter().zip(lay_out(notes, width).0) {
        let square = Rect { left: left + x, top: top + y, width: SYMBOL, height: SYMBOL };
        note.symbol.into_iter().for_each(|symbol| draw_symbol(canvas, symbol, square));
        let middle = square.centre().1 + (lines.len() as f64 - 1.0) * NOTE.line_height() / 2.0;
        canvas.lines(&lines, (square.left + note.indent(), middle), NOTE);
    }
}

fn draw_symbol(canvas: &Canvas, symbol: Symbol, square: Rect) {
    let (x, y) = square.centre();
    match symbol {
        Symbol::Ring => canvas.discs((x, y), &[(5.0, SOFT_INK), (3.2, WHITE)]),

        Symbol::Discs(layers) => canvas.discs((x, y), layers),
        Symbol::Bar => canvas.line([(square.left + 2.0, y), (square.right() - 2.0, y)], INK, 4.0),
        Symbol::Line => canvas.line([(square.left, y), (square.right(), y)], SOFT_INK, 1.6),
        Symbol::Upright => draw_upright(canvas, x, square),
        Symbol::Hatching => {
            canvas.block(square, OTHERS);
            hatch(canvas, square, SYMBOL / 2.0, &|_| Some(OTHERS));
        }
    }
}

/// A dashed line down through `rect`, with a pale edge that shows it on any colour.
pub(super) fn draw_upright(canvas: &Canvas, x: f64, rect: Rect) {
    for dash in 0..(rect.height / 8.0).ceil() as u32 {
        let top = rect.top + 8.0 * f64::from(dash);
        for (colour, width) in [(WHITE, 2.6), (INK, 1.2)] {
            canvas.line([(x, top), (x, (top + 5.0).min(rect.bottom()))], colour, width);
        }
    }
}
