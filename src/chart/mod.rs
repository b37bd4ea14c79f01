//! The canvas, the theme, figure files, and the parts of charts that several questions use.

pub(crate) mod arrow;
pub(crate) mod canvas;
pub(crate) mod data;
pub(crate) mod document;
mod drawing;
mod figures;
pub(crate) mod fit;
pub(crate) mod gallery;
pub(crate) mod invasion_graph;
pub(crate) mod keys;
pub(crate) mod labels;
pub(crate) mod markdown;
pub(crate) mod mixture;
pub(crate) mod naming;
pub(crate) mod options;
pub(crate) mod pairs;
pub(crate) mod pictures;
pub(crate) mod relabelling;
mod size;
pub(crate) mod sweep;
pub(crate) mod theme;
pub(crate) mod values;

pub(crate) use drawing::{ChartSet, Drawable};
pub(crate) use figures::DrawRequest;
pub use options::PlotOptions;
pub use pictures::Picture;
pub(crate) use pictures::{Drawing, is_picture};
