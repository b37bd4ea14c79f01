//! What the user can choose about the charts.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::text::excerpt;

const SIDES: RangeInclusive<u32> = 300..=8000;

/// Which charts of a result folder to draw, and how. The default draws those that fit its shape.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct PlotOptions {
    /// The swept key, or `case`, along the horizontal axis
    #[arg(long, value_name = "KEY")]
    pub x: Option<String>,

    /// The swept key, or `case`, up the vertical axis of a map
    #[arg(long, value_name = "KEY")]
    pub y: Option<String>,

    /// Draw only the points where a swept key, or `case`, has this value; can be repeated
    #[arg(long = "where", value_name = "KEY=VALUE")]
    pub slices: Vec<String>,

    /// Draw the charts of one point of a sweep, numbered as in summary.csv
    #[arg(long, value_name = "P")]
    pub point: Option<u32>,

    /// The size of each chart in pixels, as in 2400x1500 [default: 1800 wide, and as tall as it needs]
    #[arg(long, value_name = "WxH")]
    pub size: Option<String>,

    /// Write each chart as SVG too
    #[arg(long)]
    pub svg: bool,

    /// Animate a lattice's snapshots as a GIF too
    #[arg(long)]
    pub gif: bool,
}

impl PlotOptions {
    pub(super) fn pixels(&self) -> Result<Option<(u32, u32)>> {
        let Some(size) = &self.size else { return Ok(None) };
        let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
        let sides =
            size.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
        sides.map(Some).ok_or_else(|| {
            Error::input(format!(
                "--size {}: expected a width and a height from {} to {} pixels, as in 2400x1500",
                excerpt(size),
                SIDES.start(),
                SIDES.end()
            ))
        })
    }

    /// Whether any option picks among the points of a sweep by their keys.
    pub(super) fn names_keys(&self) -> bool {
        self.x.is_some() || self.y.is_some() || !self.slices.is_empty()
    }
}
