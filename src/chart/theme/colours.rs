//! The colours that charts are drawn in.

use plotters::style::{RGBColor, WHITE};

use super::INK;
use crate::chart::canvas::grey_of;

/// Six of Okabe and Ito's colours and two of Paul Tol's, which are made for colour-blind readers, and
/// four that keep their distance from those and are dark enough for a line.
pub(crate) const COLOURS: [RGBColor; 12] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x1a, 0x11, 0x11),
    RGBColor(0x66, 0x55, 0x00),
    RGBColor(0x99, 0x77, 0xff),
    RGBColor(0xd9, 0xd0, 0x2b),
];

/// The colour of every strategy that has none of its own.
pub(crate) const OTHERS: RGBColor = RGBColor(0xb8, 0xbb, 0xc0);

/// Colours for things other than strategies, such as moves or causes of death.
pub(crate) const ACCENTS: [RGBColor; 3] =
    [RGBColor(0x35, 0x97, 0x8f), RGBColor(0x62, 0x1a, 0x70), RGBColor(0xd4, 0xa7, 0x4f)];

/// Colours for the lines of a key's values: from dark to light if those are in order, or too many to differ in hue.
pub(crate) fn line_colours(count: usize, is_ordered: bool) -> Vec<RGBColor> {
    // These avoid the four reserved colours, which the same figure may show.
    const HUES: [RGBColor; 7] =
        [ACCENTS[1], ACCENTS[0], ACCENTS[2], COLOURS[8], COLOURS[10], COLOURS[9], COLOURS[5]];
    if !is_ordered && count <= HUES.len() {
        return HUES[..count].into();
    }
    // The end of the gradient is too pale for a line.
    let shade =
        |line: usize| colorous::VIRIDIS.eval_continuous(0.85 * line as f64 / (count - 1).max(2) as f64);
    (0..count).map(shade).map(|colour| RGBColor(colour.r, colour.g, colour.b)).collect()
}

/// The colour that lies `share` of the way from one to another.
pub(crate) fn blend(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel =
        |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// Black or white, whichever is easier to read on this colour.
pub(crate) fn ink_on(colour: RGBColor) -> RGBColor {
    if grey_of(colour).0 < 135 { WHITE } else { INK }
}
