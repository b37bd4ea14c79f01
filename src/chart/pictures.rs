//! The finished pictures, held until all are drawn so that an error leaves the folder as it was.

use std::collections::BTreeSet;

use super::canvas::{Canvas, code};
use super::options::PlotOptions;
use super::relabelling::Relabelling;
use crate::error::{Result, option};
use crate::text::excerpt;

/// The prefix of the chart names of one sweep point.
pub(super) const POINT_PREFIX: &str = "point-";

/// A chart, an animation, a report or a page about one bot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The name that its file has in a result folder, such as `dominance.png`.
    pub name: String,
    /// That file's contents.
    pub bytes: Vec<u8>,
}

/// The start and the end of the file names of single bots' pages.
pub(crate) const PAGE_PREFIX: &str = "entry-";
pub(crate) const PAGE_ENDING: &str = ".html";

fn is_page(file: &str) -> bool {
    file.starts_with(PAGE_PREFIX) && file.ends_with(PAGE_ENDING)
}

pub(crate) fn is_picture(name: &str) -> bool {
    [".png", ".svg", ".pdf", ".gif"].iter().any(|ending| name.ends_with(ending)) || is_page(name)
}

/// A picture's name without its ending.
pub(super) fn stem(name: &str) -> &str {
    name.rsplit_once('.').filter(|_| is_picture(name)).map_or(name, |(stem, _)| stem)
}

/// The pictures of one subject: all the results, or one point of a sweep.
#[derive(Default)]
pub(crate) struct Drawing {
    pub pictures: Vec<Picture>,
    pub warnings: Vec<String>,
    /// Whether the pictures were asked for by name, and so are not all that the subject has.
    pub is_selection: bool,
    /// The names that the pictures use, for the report.
    pub relabelling: Relabelling,
    pub(super) prefix: String,
    undrawable: BTreeSet<String>,
}

impl Drawing {
    pub(super) fn of_selection(is_selection: bool) -> Drawing {
        Drawing { is_selection, ..Drawing::default() }
    }

    /// Whether a file is a picture of the same subject as this drawing, which then replaces it.
    pub fn replaces(&self, name: &str) -> bool {
        is_picture(name)
            && if self.is_selection {
                self.pictures.iter().any(|picture| stem(&picture.name) == stem(name))
            } else if self.prefix.is_empty() {
                !name.starts_with(POINT_PREFIX)
            } else {
                name.starts_with(&self.prefix)
            }
    }

    pub(crate) fn keep(&mut self, stem: &str, ending: &str, bytes: Vec<u8>) {
        self.pictures.push(Picture { name: format!("{}{stem}.{ending}", self.prefix), bytes });
    }

    /// Keeps a canvas in each format that was asked for.
    pub(super) fn add(
        &mut self,
        stem: &str,
        title: &str,
        canvas: &Canvas,
        options: &PlotOptions,
    ) -> Result<()> {
        if options.greyscale {
            canvas.turn_grey();
        }
        self.keep(stem, "png", canvas.png()?);
        if options.svg {
            self.keep(stem, "svg", canvas.svg(title)?);
        }
        if options.pdf {
            self.keep(stem, "pdf", canvas.pdf(title)?);
        }
        self.undrawable.extend(canvas.undrawable());
        if let Some(flaw) = canvas.sheet.has_font_size.then(|| canvas.flaw()).flatten() {
            let [size, font_size, renames, labels] = ["size", "font_size", "renames", "labels"].map(option);
            self.warnings.push(format!(
                "in {}{stem}, {flaw}; enlarge {size}, lower {font_size}, or give shorter names with {renames} or {labels}",
                self.prefix
            ));
        }
        Ok(())
    }

    /// Adds the warning about all the texts that the font cannot draw.
    pub(super) fn finished(mut self) -> Drawing {
        const MOST_SHOWN: usize = 8;
        let Some(first) = self.undrawable.first().and_then(|text| text.chars().next()) else { return self };
        let shown = self.undrawable.iter().take(MOST_SHOWN).map(|text| format!("`{}`", excerpt(text)));
        let more = (self.undrawable.len() > MOST_SHOWN).then(|| "and more".into());
        self.warnings.push(format!(
            "the font cannot draw {}; PNG and PDF files show each character's code, as in {}, and SVG files keep \
             the text; give other names with {} or {}",
            shown.chain(more).collect::<Vec<_>>().join(", "),
            code(first),
            option("renames"),
            option("labels"),
        ));
        self
    }
}
