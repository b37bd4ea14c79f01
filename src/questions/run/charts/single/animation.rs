//! A lattice's snapshots as an animated GIF.

use std::collections::BTreeSet;

use plotters::style::{RGBColor, WHITE};
use rustc_hash::FxHashMap;

use super::lattice::{Board, LatticeHistory};
use super::layout::Titled;
use crate::chart::canvas::SIGNATURE;
use crate::chart::canvas::sheet::SheetFormat;
use crate::chart::data::Data;
use crate::chart::fit::{Fitted, fit};
use crate::chart::gallery::Gallery;
use crate::chart::theme::{BLANK, INK, OTHERS, Palette, blend};
use crate::error::{Error, Result};
use crate::order::IntoTree;

const MOST_FRAMES: usize = 256;
const MOST_INKS: usize = 256;

/// Frames are smaller than charts, to keep the file small.
const PIXELS_WIDE: f64 = 1125.0;

/// How long frames are shown, in hundredths of a second.
const FRAME_TIME: u16 = 12;
const LAST_FRAME_TIME: u16 = 200;

pub(super) fn draw(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    if !gallery.options.gif || !gallery.wants("snapshots") {
        return Ok(());
    }
    let lattices = LatticeHistory::read_each(data, points, MOST_FRAMES / points.len().next_power_of_two())?;
    let rounds: BTreeSet<u64> =
        lattices.iter().flat_map(|lattice| &lattice.rounds.kept).map(|(round, _)| *round).into_tree();
    let Some(last) = rounds.last() else { return Ok(()) };
    let board_at =
        |round| Board::new(&data.palette, lattices.iter().map(|lattice| lattice.at(round)).collect(), None);
    let has_default_size = gallery.options.size.is_none() && gallery.format.pixels_per_unit.is_none();
    let width = if has_default_size { PIXELS_WIDE } else { gallery.format.width };
    let format = SheetFormat { width, ..gallery.format };
    let Fitted { figure, sheet, .. } = fit(gallery.dressed(board_at(*last).figure()), &format)
        .map_err(|need| Error::in_option("gif", format!("the animation {need}")))?;
    let (Ok(width), Ok(height)) = (sheet.pixels().0.try_into(), sheet.pixels().1.try_into()) else {
        return Err(Error::in_option("gif", "an animation cannot have so many pixels"));
    };

    let failed = |cause| Error::failed(format!("cannot encode the animation: {cause}"));
    let mut inks = Inks::new(&data.palette);
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, inks.colours.as_flattened()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let comment = gif::Extension::Comment.into();
    encoder.write_raw_extension(comment, &[SIGNATURE.as_bytes()]).map_err(failed)?;
    for round in &rounds {
        data.cancel.check()?;
        let (canvas, body) = figure.frame(sheet);
        board_at(*round).draw(&canvas, body);
        let pixels: Vec<u8> =
            canvas.rgb()?.as_chunks().0.iter().map(|colour| inks.nearest(*colour)).collect();
        let delay = if round == last { LAST_FRAME_TIME } else { FRAME_TIME };
        let frame = gif::Frame { delay, ..gif::Frame::from_indexed_pixels(width, height, pixels, None) };
        encoder.write_frame(&frame).map_err(failed)?;
    }
    gallery.drawing.keep("snapshots", "gif", encoder.into_inner().map_err(failed)?);
    Ok(())
}

/// One fixed set of colours for all frames, so that strategies keep theirs exactly and nothing flickers.
struct Inks {
    colours: Vec<[u8; 3]>,
    found: FxHashMap<[u8; 3], u8>,
}

impl Inks {
    /// The colours of cells, their mixtures where cells are smaller than pixels, and the greys of text.
    fn new(palette: &Palette) -> Inks {
        let cells: Vec<RGBColor> = [OTHERS, BLANK].into_iter().chain(palette.colours()).collect();
        let mixtures = (0..cells.len()).flat_map(|a| cells[a + 1..].iter().map(move |b| (a, *b)));
        let greys = (0..=31).map(|step| blend(INK, WHITE, f64::from(step) / 31.0));
        // Mixtures come last, since they are what a crowded GIF can best do without.
        let mixtures = mixtures.map(|(a, b)| blend(cells[a], b, 0.5));
        let colours = greys.chain(cells.iter().copied()).chain(mixtures).take(MOST_INKS);
        let colours = colours.map(|RGBColor(red, green, blue)| [red, green, blue]).collect();
        Inks { colours, found: FxHashMap::default() }
    }

    fn nearest(&mut self, colour: [u8; 3]) -> u8 {
        *self.found.entry(colour).or_insert_with(|| {
            let distance = |ink: [u8; 3]| -> u32 {
                ink.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
            };
            (0..self.colours.len()).min_by_key(|ink| distance(self.colours[*ink])).unwrap_or(0) as u8
        })
    }
}
