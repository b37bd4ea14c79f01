//! Pure estimators. `docs/statistics.md` states each one's method.

pub(crate) mod cautious;
pub(crate) mod interval;
pub(crate) mod ladder;
pub(crate) mod moments;
pub(crate) mod ratio;
pub(crate) mod special;
pub(crate) mod spread;
pub(crate) mod survival;
