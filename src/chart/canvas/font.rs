//! The embedded font: measuring text, and fitting it into a width.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded font is valid"))
});

pub(super) const FONT_UNITS_PER_EM: f64 = 2048.0;

/// How far the baseline lies under the middle of a line, in ems.
pub(super) const BASELINE: f64 = 0.35;

/// How a text is set.
#[derive(Clone, Copy)]
pub(in crate::chart) struct Type {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
    pub align: HPos,
    /// Whether it reads from the bottom up.
    pub upward: bool,
}

impl Type {
    pub const fn new(size: f64, colour: RGBColor) -> Type {
        Type { size, bold: false, colour, align: HPos::Left, upward: false }
    }

    pub const fn bold(self) -> Type {
        Type { bold: true, ..self }
    }

    pub const fn coloured(self, colour: RGBColor) -> Type {
        Type { colour, ..self }
    }

    pub const fn centred(self) -> Type {
        Type { align: HPos::Center, ..self }
    }

    pub const fn right(self) -> Type {
        Type { align: HPos::Right, ..self }
    }

    pub const fn upward(self) -> Type {
        Type { upward: true, ..self }
    }

    pub const fn line_height(self) -> f64 {
        self.size * 1.25
    }

    pub(super) fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// Each glyph with its distance from the start, and the width of them all.
    pub(super) fn set(self, text: &str) -> (Vec<(GlyphId, f64)>, f64) {
        let (face, scale) = (self.face(), self.size / FONT_UNITS_PER_EM);
        let mut glyphs: Vec<(GlyphId, f64)> = Vec::new();
        let mut caret = 0.0;
        for glyph in text.chars().map(|c| face.glyph_id(c)) {
            let kerning = glyphs.last().map_or(0.0, |(before, _)| face.kern_unscaled(*before, glyph));
            caret += f64::from(kerning) * scale;
            glyphs.push((glyph, caret));
            caret += f64::from(face.h_advance_unscaled(glyph)) * scale;
        }
        (glyphs, caret)
    }

    pub fn width(self, text: &str) -> f64 {
        self.set(&one_line(text)).1
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Cuts the middle out of a text that is too wide, since names often differ only at the end.
    pub fn shorten(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let letters: Vec<char> = text.chars().collect();
        let keeping = |kept: usize| -> String {
            let (head, tail) = (&letters[..kept - kept / 3], &letters[letters.len() - kept / 3..]);
            head.iter().chain(&['…']).chain(tail).collect()
        };
        let lengths: Vec<usize> = (1..letters.len()).collect();
        keeping(lengths.partition_point(|kept| self.width(&keeping(*kept)) <= room))
    }

    /// Breaks a text into at most `most` lines, after blanks, hyphens and underscores.
    pub fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_inclusive([' ', '-', '_']) {
            let is_last = lines.len() >= most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(format!("{line}{word}").trim_end()) <= room => {
                    *line += word
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().map(|line| self.shorten(line.trim_end(), room)).collect()
    }
}

/// Text with nothing in it that would break a line or an XML file.
pub(super) fn one_line(text: &str) -> String {
    crate::text::printable(text).replace('\n', " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Type = Type::new(14.0, RGBColor(0, 0, 0));

    #[test]
    fn a_shortened_name_fits_and_keeps_both_ends() {
        let short = PLAIN.shorten("généreux-tit-for-tat-with-a-long-memory-17", 120.0);
        assert!(short.starts_with("génér") && short.ends_with("-17") && short.contains('…'), "{short}");
        assert!(PLAIN.width(&short) <= 120.0);
    }

    #[test]
    fn wrapping_breaks_between_words_and_keeps_to_its_lines() {
        let room = PLAIN.width("tit-for-");
        assert_eq!(PLAIN.wrap("tit-for-tat", room, 2), ["tit-for-", "tat"]);
        assert_eq!(PLAIN.wrap(&"word ".repeat(50), room, 3).len(), 3);
    }
}
