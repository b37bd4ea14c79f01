//! How many slots a key's values get. More numbers than that are pooled in as many ranges.

use super::survey::{FEW_POINTS, MOST_DISTINCT, MOST_NAMES};
use super::view::Sweep;
use crate::error::{Error, Result, option};
use crate::scenario::shape::AxisSource;
use crate::text::grouped;

/// A value that occurs this often can stand on its own.
const ENOUGH_REPEATS: u64 = 4;

const MOST_SLOTS_OF_A_LINE: usize = 400;
const MOST_SLOTS_OF_A_MAP: usize = 256;

/// The most lines in a panel, and the most panels.
pub(super) const MOST_APART: usize = 24;

/// The slots along a line. It needs many sweep points in each, or the scatter from the other keys drowns it.
pub(super) fn slots_of_a_line(sweep: &Sweep, key: usize, room: usize) -> Result<usize> {
    let (swept, values) = (&sweep.selection.keys[key], &sweep.survey.values[key]);
    // A lone key has no such scatter, and a handful of rows is too few to average it away.
    let is_alone = sweep.varying_together() == [key];
    let is_level = swept.source == AxisSource::Table && (is_alone || is_repeated(sweep, key));
    let slots = match is_chosen(sweep, key) || is_level || values.range.is_none() {
        true => MOST_SLOTS_OF_A_LINE,
        false if is_alone || sweep.survey.rows.len() <= FEW_POINTS => ranges(sweep).clamp(FEW_POINTS, 25),
        false => ranges(sweep).clamp(3, 25),
    };
    within(sweep, key, slots, room)
}

/// The slots along a map. Repeated values stay apart, since ranges between them would be empty stripes.
pub(super) fn slots_of_a_map(sweep: &Sweep, key: usize, room: usize) -> Result<usize> {
    let values = &sweep.survey.values[key];
    let is_level = values.distinct.len() <= MOST_SLOTS_OF_A_MAP && is_repeated(sweep, key);
    match is_chosen(sweep, key) || is_level || values.range.is_none() {
        true => within(sweep, key, MOST_SLOTS_OF_A_MAP, room),
        false => within(sweep, key, ranges(sweep).clamp(4, 50), room),
    }
}

/// The number of lines: one for each value, or for each of a few ranges of a sample's values.
pub(super) fn slots_of_lines(sweep: &Sweep, key: usize) -> Result<usize> {
    let values = &sweep.survey.values[key];
    let is_drawn_at_random = !is_chosen(sweep, key) && values.range.is_some();
    match values.distinct.len() {
        count if count > FEW_POINTS && is_drawn_at_random && !sweep.selection.no_pooling => {
            Ok(ranges(sweep).clamp(2, 4))
        }
        ..=MOST_APART => Ok(MOST_APART),
        _ => Err(Error::input(format!(
            "the values of {} would need more than {MOST_APART} lines; choose fewer with {}",
            sweep.names(&[key]),
            option("slices")
        ))),
    }
}

/// Whether the user picked a key's values: in a sweep, a short table, or slices.
fn is_chosen(sweep: &Sweep, key: usize) -> bool {
    sweep.selection.keys[key].is_crossed() || sweep.is_in_a_short_table(key) || sweep.selection.is_sliced(key)
}

fn is_repeated(sweep: &Sweep, key: usize) -> bool {
    ENOUGH_REPEATS * sweep.survey.values[key].distinct.len() as u64 <= sweep.survey.points
}

/// The `usual` number of slots, or all that it takes to pool nothing.
fn within(sweep: &Sweep, key: usize, usual: usize, room: usize) -> Result<usize> {
    let values = &sweep.survey.values[key];
    let is_words = values.range.is_none() || sweep.selection.keys[key].is_case();
    let most = room.min(if is_words { MOST_NAMES } else { MOST_DISTINCT - 1 });
    if sweep.selection.no_pooling && values.distinct.len() > most {
        let (name, most, slices) = (sweep.names(&[key]), grouped(most as u64), option("slices"));
        let cause =
            format!("{name} has more than the {most} values that fit this chart; choose fewer with {slices}");
        return Err(Error::in_option("no_pooling", cause));
    }
    Ok(if sweep.selection.no_pooling { most } else { usual.min(most) })
}

/// The number of ranges to pool in. More sweep points give both more ranges and more sweep points in each.
fn ranges(sweep: &Sweep) -> usize {
    sweep.survey.points.isqrt() as usize / 2
}
