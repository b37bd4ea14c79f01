//! The finished pictures, held until all are drawn so that an error leaves the folder as it was.

use super::PlotOptions;
use super::canvas::{Canvas, Rect};
use super::theme::figure::Figure;
use crate::error::{Cancel, Result};

/// Begins the names of the charts of one point of a sweep.
const POINT_PREFIX: &str = "point-";

pub(super) struct Gallery<'a> {
    pub options: &'a PlotOptions,
    pub size: Option<(u32, u32)>,
    /// Ends every caption: the replicates, the seed, and which points are shown.
    pub source: String,
    pub files: Vec<(String, Vec<u8>)>,
    prefix: String,
    cancel: &'a Cancel,
}

impl<'a> Gallery<'a> {
    pub fn new(options: &'a PlotOptions, source: String, cancel: &'a Cancel) -> Result<Gallery<'a>> {
        Ok(Gallery {
            options,
            size: options.pixels()?,
            source,
            files: Vec::new(),
            prefix: String::new(),
            cancel,
        })
    }

    /// Names the files after one point of a sweep, so that they sit beside the whole sweep's.
    pub fn name_after_point(&mut self, point: u32) {
        self.prefix = format!("{POINT_PREFIX}{point}-");
    }

    /// Whether a file is a picture of the same subject as these, and so gives way to them.
    pub fn replaces(&self, name: &str) -> bool {
        let has_same_subject = if self.prefix.is_empty() {
            !name.starts_with(POINT_PREFIX)
        } else {
            name.starts_with(&self.prefix)
        };
        has_same_subject && [".png", ".svg", ".gif"].iter().any(|ending| name.ends_with(ending))
    }

    /// Frames a figure, has `draw` fill the room for its data, and keeps it as `stem` with each ending.
    /// No text of the user's may go into `stem`.
    pub fn add(&mut self, stem: &str, figure: Figure, draw: impl FnOnce(&Canvas, Rect)) -> Result<()> {
        self.cancel.check()?;
        let title = figure.title.clone();
        let (canvas, body) = self.frame(figure, self.size);
        draw(&canvas, body);
        self.keep(stem, "png", canvas.png()?);
        if self.options.svg {
            self.keep(stem, "svg", canvas.svg(&title)?);
        }
        Ok(())
    }

    /// Draws a figure's frame, which under `--bare` is only its legend.
    pub fn frame(&self, figure: Figure, size: Option<(u32, u32)>) -> (Canvas, Rect) {
        if self.options.bare {
            return Figure { title: String::new(), caption: String::new(), ..figure }.frame("", size);
        }
        figure.frame(&self.source, size)
    }

    pub fn keep(&mut self, stem: &str, ending: &str, bytes: Vec<u8>) {
        self.files.push((format!("{}{stem}.{ending}", self.prefix), bytes));
    }
}
