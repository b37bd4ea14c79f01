//! What the user can choose about the charts.

use std::path::PathBuf;

use plotters::style::RGBColor;

use super::canvas::limits::{AxisLimit, Limits};
use crate::error::{Error, Result, option};
use crate::option_set::OptionKind::{Pairs, Range};
use crate::option_set::option_set;
use crate::text::{advice, excerpt, fold, swept_number};

/// The options that limit the axis across and the axis up.
pub(super) const LIMITS: [&str; 2] = ["x_limits", "y_limits"];

option_set! {
    /// Which charts of a result folder to draw, and how. The default draws those that fit its shape.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct PlotOptions {
        /// Draw only the chart with this file name, and leave the others unchanged.
        pub charts: Vec<String> => flag("chart", "NAME"),

        /// The swept key, or `case`, along the horizontal axis.
        pub x: Option<String> => flag("x", "KEY"),

        /// The swept key, or `case`, along the vertical axis of a map.
        pub y: Option<String> => flag("y", "KEY"),

        /// Draw only the sweep points where a swept key, or `case`, has this value.
        pub slices: Vec<String> => flag("where", "KEY=VALUE").kind(Pairs),

        /// Draw the charts of one sweep point, numbered as in summary.csv.
        pub point: Option<u32> => flag("point", "P"),

        /// Draw this measure, as a curve against one key or a heatmap against two.
        pub measures: Vec<String> => flag("measure", "M"),

        /// Draw a line for each value of this swept key, or of `case`. Any further key gets panels.
        pub lines: Option<String> => flag("lines", "KEY"),

        /// Draw the long-run shares in this result folder of `theory` as curves over the measured shares.
        pub theory: Option<PathBuf> => flag("theory", "DIR"),

        /// Keep every value of a key apart, instead of pooling nearby values in ranges.
        pub no_pooling: bool => switch("no-pooling"),

        /// Name a strategy or a group by this text in the charts and in the report's tables.
        pub renames: Vec<String> => flag("rename", "NAME=TEXT").kind(Pairs),

        /// Leave a strategy out of the charts.
        pub hidden: Vec<String> => flag("hide", "NAME"),

        /// Draw these strategies as one group, as in honest=grim,tit-for-tat.
        pub groups: Vec<String> => flag("group", "NAME=A,B").kind(Pairs),

        /// The size of each chart, as in 2400x1500, 86x60mm or 3.4x2.4in, or a width alone, as in 86mm.
        /// The default is 1800px.
        pub size: Option<String> => flag("size", "WxH"),

        /// The size of text in points. The default is 7 for a size in mm or inches. For a size in pixels,
        /// text scales with the chart.
        pub font_size: Option<String> => flag("font-size", "PT"),

        /// The resolution of PNG files, in dots per inch. The default is 300.
        pub dpi: Option<u32> => flag("dpi", "N"),

        /// The limits of the horizontal axis, for the charts that are named, as in 0,20 or 10%,auto.
        pub x_limits: Vec<String> => flag("x-limits", "LOW,HIGH").kind(Range),

        /// The limits of the vertical axis, for the charts that are named.
        pub y_limits: Vec<String> => flag("y-limits", "LOW,HIGH").kind(Range),

        /// Give a strategy, a swept value or a case this colour, as in angel=#0072b2 or case:calm=#0072b2.
        pub colours: Vec<String> => flag("colour", "NAME=#RRGGBB").alias("color").kind(Pairs),

        /// Name a key, `case` or a measure by this text in the charts. With KEY:VALUE=TEXT, name one swept value, case or event.
        pub labels: Vec<String> => flag("label", "KEY=TEXT").kind(Pairs),

        /// Draw in shades of grey, for print.
        pub greyscale: bool => switch("greyscale").alias("grayscale"),

        /// Leave out each chart's title and caption.
        pub bare: bool => switch("bare"),

        /// Leave out each chart's legend, for example where another panel has the same one.
        pub no_legend: bool => switch("no-legend"),

        /// Write each chart as SVG too.
        pub svg: bool => switch("svg"),

        /// Write each chart as a vector PDF too.
        pub pdf: bool => switch("pdf"),

        /// Animate a lattice's snapshots as a GIF too.
        pub gif: bool => switch("gif"),

        /// Draw the figures of lettered panels that this TOML file describes, or use its settings as a style.
        #[serde(skip_serializing)]
        pub figure: Option<PathBuf> => flag("figure", "FILE"),

        /// Draw into this folder, and leave the result folder as it is.
        #[serde(skip_serializing)]
        pub out: Option<PathBuf> => flag("out", "DIR"),
    }
}

/// Says why one use of an option cannot be met.
pub(crate) fn refusal(name: &str, typed: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("{} {}: {cause}", option(name), excerpt(typed))).blaming(name, Some(typed))
}

impl PlotOptions {
    /// The limits of the horizontal axis and of the vertical axis.
    pub(super) fn limits(&self) -> Result<[Option<Limits>; 2]> {
        let read = |name: &str, typed: &[String]| {
            let refused = |cause: &str| refusal(name, &typed.join(","), cause);
            match typed.iter().map(|end| limit(end)).collect::<Option<Vec<_>>>().as_deref() {
                Some([]) => Ok(None),
                Some([_, _]) if self.charts.is_empty() && self.measures.is_empty() => Err(refused(&format!(
                    "the charts have different axes, so name one with {} or {}",
                    option("charts"),
                    option("measures")
                ))),
                Some(&[low, high]) => Ok(Some(Limits::new([low, high]))),
                _ => Err(refused("expected LOW,HIGH with decimal points, as in 0,2.5 or 10%,auto")),
            }
        };
        Ok([read(LIMITS[0], &self.x_limits)?, read(LIMITS[1], &self.y_limits)?])
    }

    /// Each `--colour`, with its strategy's place among `names`.
    pub(super) fn chosen_colours(&self, names: &[String]) -> Result<Vec<(usize, RGBColor)>> {
        let choice = |typed: &String| {
            let refused = |cause: &str| refusal("colours", typed, cause);
            let parts =
                typed.rsplit_once('=').and_then(|(name, code)| Some((name, hex_colour(code.trim())?)));
            let (name, colour) =
                parts.ok_or_else(|| refused("expected NAME=#RRGGBB, as in angel=#0072b2"))?;
            let strategy = names.iter().position(|known| fold(known) == fold(name));
            let unknown = || refused(&format!("this folder has no such strategy; {}", advice(name, names)));
            Ok((strategy.ok_or_else(unknown)?, colour))
        };
        self.colours.iter().filter(|typed| !is_of_a_value(typed, names)).map(choice).collect()
    }

    /// Whether any option picks among the points of a sweep by their keys.
    pub(crate) fn names_keys(&self) -> bool {
        self.x.is_some() || self.y.is_some() || self.lines.is_some() || !self.slices.is_empty()
    }
}

/// Whether what was `typed` for `--label` or `--colour` is about a value, and not about one of these `names`.
pub(crate) fn is_of_a_value(typed: &str, names: &[String]) -> bool {
    let subject = typed.split('=').next().unwrap_or_default();
    subject.contains(':')
        && names.iter().all(|name| !fold(subject).ends_with(&fold(name)) || !name.contains(':'))
}

/// One end of an axis, which the user may leave to the chart.
fn limit(typed: &str) -> Option<Option<AxisLimit>> {
    let text = fold(typed).replace('−', "-");
    if text.is_empty() || text == "auto" {
        return Some(None);
    }
    let number = swept_number(&text).filter(|number| number.abs() < 1e100)?;
    Some(Some(AxisLimit { number, is_percentage: text.ends_with('%') }))
}

pub(super) fn hex_colour(code: &str) -> Option<RGBColor> {
    let digits = code
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(RGBColor(red, green, blue))
}
