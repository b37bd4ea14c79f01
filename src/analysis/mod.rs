//! Comparing strategies and populations: `matrix`, `invade`, `theory` and `compare`.

pub(crate) mod compare;
mod contrasts;
mod fermi;
pub(crate) mod fixtures;
pub(crate) mod invasion;
pub(crate) mod matrix;
pub(crate) mod rest_points;
mod settings;
pub(crate) mod study;
pub(crate) mod theory;
