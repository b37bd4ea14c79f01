//! The finished pictures, held until all are drawn so that an error leaves the folder as it was.

use super::PlotOptions;
use super::canvas::{Canvas, Rect};
use super::theme::figure::Figure;
use crate::error::{Cancel, Result};

pub(super) struct Gallery<'a> {
    size: Option<(u32, u32)>,
    with_svg: bool,
    cancel: &'a Cancel,
    /// Begins every file name.
    pub prefix: String,
    /// Ends every caption: the replicates, the seed, and which points are shown.
    pub source: String,
    pub files: Vec<(String, Vec<u8>)>,
}

impl<'a> Gallery<'a> {
    pub fn new(options: &PlotOptions, source: String, cancel: &'a Cancel) -> Result<Gallery<'a>> {
        let size = options.pixels()?;
        Ok(Gallery { size, with_svg: options.svg, cancel, prefix: String::new(), source, files: Vec::new() })
    }

    /// Frames a figure, has `draw` fill the room for its data, and keeps it as `stem` with each ending.
    pub fn add(
        &mut self,
        stem: &'static str,
        figure: Figure,
        draw: impl FnOnce(&Canvas, Rect),
    ) -> Result<()> {
        self.cancel.check()?;
        let (canvas, body) = figure.frame(&self.source, self.size);
        draw(&canvas, body);
        self.keep(stem, "png", canvas.png()?);
        if self.with_svg {
            self.keep(stem, "svg", canvas.svg(&figure.title)?);
        }
        Ok(())
    }

    pub fn keep(&mut self, stem: &'static str, ending: &str, bytes: Vec<u8>) {
        self.files.push((format!("{}{stem}.{ending}", self.prefix), bytes));
    }
}
