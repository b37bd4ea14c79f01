//! What all charts against swept keys share: choosing the sweep points, the view that fits them, and its axes.

pub(crate) mod dimension;
pub(crate) mod layout;
pub(super) mod main_result;
mod pooling;
pub(crate) mod selection;
pub(crate) mod survey;
pub(crate) mod view;
