//! The charts of `matrix`, `invade`, `theory` and `compare`.

mod arrow;
mod comparison;
mod invasion_graph;
mod invasions;
mod matrix;
mod pairs;
mod simplex;
mod theory;

pub(super) use comparison::draw as compare;
pub(super) use invasions::draw as invade;
pub(super) use matrix::draw as matrix;
pub(super) use theory::draw as theory;

use super::results::Results;
use crate::text::{excerpt, grouped};

/// One of the manifest's details, as a caption shows it.
fn detail(results: &Results, key: &str) -> String {
    let value = results.manifest.details.get(key).unwrap_or_default();
    match (value.as_u64(), value.as_str()) {
        (Some(count), _) => grouped(count),
        (_, Some(text)) => text.into(),
        _ => excerpt(&value.to_string()),
    }
}
