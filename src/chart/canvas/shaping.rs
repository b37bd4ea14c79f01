//! Text as glyphs from left to right, with codes in place of the characters that the font lacks.

use std::ops::Range;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};
use harfrust::{Buffer, ClusterLevel, Direction, ShapeOptions, ShaperFont};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

pub(super) const FONT_UNITS_PER_EM: f64 = 2048.0;

pub(super) struct Face {
    pub name: &'static str,
    pub bytes: &'static [u8],
    pub outlines: FontRef<'static>,
}

/// The regular face, and then the bold face.
pub(super) static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
    use dejavu::sans_condensed::{bold, regular};
    [("DejaVuSansCondensed", regular()), ("DejaVuSansCondensed-Bold", bold())].map(|(name, bytes)| Face {
        name,
        bytes,
        outlines: FontRef::try_from_slice(bytes).expect("the embedded font is valid"),
    })
});

/// A placed glyph. Its position is in font units.
pub(super) struct Glyph {
    pub id: GlyphId,
    pub along: f64,
    pub rise: f64,
    /// The bytes of the text that the glyph stands for, maybe together with its neighbours.
    pub source: Range<usize>,
    /// The character that the glyph shows, if it is part of a code.
    pub in_code: Option<char>,
}

#[derive(Default)]
pub(super) struct ShapedLine {
    pub glyphs: Vec<Glyph>,
    pub width: f64,
}

/// The code that is drawn for a character that the font lacks. Boxes would all look alike.
pub(crate) fn code(character: char) -> String {
    format!("‹{:X}›", u32::from(character))
}

/// Whether a text is laid out from the right: only if no word in it runs from the left, as the chart's own words do.
pub(super) fn is_right_to_left(text: &str) -> bool {
    let classes = || text.chars().map(bidi_class);
    classes().any(|class| matches!(class, BidiClass::R | BidiClass::AL))
        && classes().all(|class| class != BidiClass::L)
}

impl Face {
    pub fn lacks(&self, character: char) -> bool {
        !character.is_ascii() && self.outlines.glyph_id(character).0 == 0
    }

    pub fn advance(&self, glyph: GlyphId) -> f64 {
        self.outlines.h_advance_unscaled(glyph).into()
    }

    pub fn set(&self, text: &str) -> ShapedLine {
        let mut line = ShapedLine::default();
        let is_complex = |c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL | BidiClass::NSM);
        // A layout measures thousands of texts, and few have marks or letters that join.
        if text.is_ascii() || !text.chars().any(is_complex) {
            text.char_indices().for_each(|(start, character)| self.add(&mut line, start, character));
            return line;
        }
        let base = if is_right_to_left(text) { Level::rtl() } else { Level::ltr() };
        let (levels, runs) = ParagraphBidiInfo::new(text, Some(base)).visual_runs(0..text.len());
        runs.into_iter().for_each(|run| self.add_run(&mut line, text, levels[run.start], run));
        line
    }

    fn add(&self, line: &mut ShapedLine, start: usize, character: char) {
        let mut push = |shown: char, in_code: Option<char>| {
            let (id, source) = (self.outlines.glyph_id(shown), start..start + character.len_utf8());
            let kerning = line.glyphs.last().map_or(0.0, |last| self.outlines.kern_unscaled(last.id, id));
            let along = line.width + f64::from(kerning);
            line.glyphs.push(Glyph { id, along, rise: 0.0, source, in_code });
            line.width = along + self.advance(id);
        };
        match self.lacks(character) {
            true => code(character).chars().for_each(|shown| push(shown, Some(shown))),
            false => push(character, None),
        }
    }

    /// Shapes a part of the text that runs one way.
    fn add_run(&self, line: &mut ShapedLine, text: &str, level: Level, run: Range<usize>) {
        let font = harfrust::Font::new(self.bytes, 0).expect("the embedded font is valid");
        let mut buffer = Buffer::new();
        buffer.push_str(&text[run.clone()]);
        buffer.set_cluster_level(ClusterLevel::MonotoneCharacters);
        buffer.set_direction(if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&font), &mut buffer, ShapeOptions::default())
            .expect("the buffer has text and a direction");
        let starts: Vec<usize> =
            buffer.glyph_infos().iter().map(|glyph| run.start + glyph.cluster as usize).collect();
        for ((glyph, place), &start) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()).zip(&starts)
        {
            let end = starts.iter().copied().filter(|next| *next > start).min().unwrap_or(run.end);
            if glyph.glyph_id == 0 {
                if line.glyphs.last().is_none_or(|last| !(start..end).contains(&last.source.start)) {
                    text[start..end].char_indices().for_each(|(at, own)| self.add(line, start + at, own));
                }
                continue;
            }
            line.glyphs.push(Glyph {
                id: GlyphId(glyph.glyph_id as u16),
                along: line.width + f64::from(place.x_offset),
                rise: place.y_offset.into(),
                source: start..end,
                in_code: None,
            });
            line.width += f64::from(place.x_advance);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(text: &str) -> Vec<GlyphId> {
        FACES[0].set(text).glyphs.iter().map(|glyph| glyph.id).collect()
    }

    fn one_by_one(characters: &str) -> Vec<GlyphId> {
        characters.chars().map(|character| FACES[0].outlines.glyph_id(character)).collect()
    }

    #[test]
    fn hebrew_runs_from_the_right_and_its_numbers_from_the_left() {
        assert_eq!(glyphs("x \u{5d0}\u{5d1} 12"), one_by_one("x 12 \u{5d1}\u{5d0}"));
        assert_eq!(glyphs("\u{5d0}\u{5d1} (12)!"), one_by_one("!(12) \u{5d1}\u{5d0}"));
    }

    #[test]
    fn arabic_letters_join() {
        // Sin, lam, alef and mim become an initial sin, a final lam-alef and a lone mim.
        assert_eq!(glyphs("\u{633}\u{644}\u{627}\u{645}"), one_by_one("\u{645}\u{fefc}\u{feb3}"));
    }

    #[test]
    fn a_character_that_the_font_lacks_shows_its_code() {
        assert_eq!(glyphs("a天使"), one_by_one("a‹5929›‹4F7F›"));
        assert_eq!(glyphs("\u{5d0}天"), one_by_one("\u{5d0}‹5929›"));
        assert_ne!(glyphs("कि"), glyphs("की"));
    }
}
