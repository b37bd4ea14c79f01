//! The embedded font: measuring text, and fitting it into a width.

use std::collections::HashMap;

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;
use unicode_normalization::UnicodeNormalization;

use super::geometry::{Rect, Spot};
use super::shaping::{FACES, FONT_UNITS_PER_EM, Face};
use crate::text::printable;

/// How far the baseline lies under the middle of a line, in ems.
pub(super) const BASELINE: f64 = 0.35;

/// The style of a text: its size, weight, colour, alignment and direction.
#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
    pub align: HPos,
    /// Whether the text reads from the bottom up.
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

    pub(super) fn face(self) -> &'static Face {
        &FACES[usize::from(self.bold)]
    }

    pub fn width(self, text: &str) -> f64 {
        self.face().set(&one_line(text)).width * self.size / FONT_UNITS_PER_EM
    }

    /// The room that a text takes, one em high.
    pub fn bounds(self, text: &str, (x, y): Spot) -> Rect {
        let (width, half) = (self.width(text), self.size / 2.0);
        let before = width * share_before_anchor(self.align);
        match self.upward {
            true => Rect::between((x - half, y + before - width), (x + half, y + before)),
            false => Rect::between((x - before, y - half), (x - before + width, y + half)),
        }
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

    /// Splits a text where a line may end: after blanks, hyphens, underscores, the dots of a key, and codes.
    fn words(self, text: &str) -> impl Iterator<Item = &str> {
        let mut rest = text;
        std::iter::from_fn(move || {
            let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
            let found = pairs.find(|&(before, (_, after))| match before {
                ' ' | '-' | '_' => true,
                '.' => after.is_alphabetic(),
                _ => self.face().lacks(before) && after != ' ',
            });
            let word;
            (word, rest) = rest.split_at(found.map_or(rest.len(), |(_, (end, _))| end));
            Some(word).filter(|word| !word.is_empty())
        })
    }

    /// Breaks a text into at most `most` lines.
    pub fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in self.words(text) {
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

    /// Wraps each name, and numbers those that differ only in what had to be cut out.
    pub fn wrap_apart(self, names: &[&str], room: f64, most: usize) -> Vec<Vec<String>> {
        let wrapped: Vec<_> = names.iter().map(|name| self.wrap(name, room, most)).collect();
        // For each wrapping: the first name that gave it, whether another did too, and the last number given out.
        let mut sources: HashMap<&[String], (&str, bool, usize)> = HashMap::new();
        for (lines, name) in wrapped.iter().zip(names) {
            let (first, is_shared, _) = sources.entry(lines).or_insert((name, false, 0));
            *is_shared |= first != name;
        }
        let apart = |(lines, name): (&Vec<String>, &&str)| match sources.get_mut(&lines[..]) {
            Some((_, true, number)) => {
                *number += 1;
                self.wrap(&format!("{name}\u{a0}#{number}"), room, most)
            }
            _ => lines.clone(),
        };
        wrapped.iter().zip(names).map(apart).collect()
    }
}

/// How much of a text's width lies before its anchor.
pub(super) fn share_before_anchor(align: HPos) -> f64 {
    match align {
        HPos::Left => 0.0,
        HPos::Center => 0.5,
        HPos::Right => 1.0,
    }
}

/// Text with nothing in it that would break a line or an XML file, and with accents joined to their letters.
pub(super) fn one_line(text: &str) -> String {
    let text = if text.is_ascii() { printable(text) } else { printable(&text.nfc().collect::<String>()) };
    text.replace('\n', " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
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
    fn names_that_are_cut_to_the_same_are_numbered() {
        let names = ["aaaaaaaaaaaaaaaaXbbbbbbbbbbbbbbbb", "short", "aaaaaaaaaaaaaaaaYbbbbbbbbbbbbbbbb"];
        let shown = PLAIN.wrap_apart(&names, 120.0, 1).concat();
        assert!(shown[0].ends_with("#1") && shown[1] == "short" && shown[2].ends_with("#2"), "{shown:?}");
    }

    #[test]
    fn wrapping_breaks_between_words_and_keeps_to_its_lines() {
        let room = PLAIN.width("tit-for-");
        assert_eq!(PLAIN.wrap("tit-for-tat", room, 2), ["tit-for-", "tat"]);
        assert_eq!(PLAIN.wrap(&"word ".repeat(50), room, 3).len(), 3);
    }
}
