//! A measure's mean at one sweep point, and the trait that reads such means from a table.

use crate::chart::data::Data;
use crate::error::Result;
use crate::results::cursor::Cursor;
use crate::results::stats::interval::Estimate;
use crate::scenario::measure::Quantity;

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub quantity: Quantity,
    /// The subject's number in the roster, or 0 for a measure of whole tournaments.
    pub subject: usize,
    pub replicates: f64,
    pub estimate: Estimate,
    /// The standard deviation among tournaments, or NaN.
    pub deviation: f64,
    /// The least and the greatest value that a tournament can give.
    pub bounds: [f64; 2],
}

pub(super) trait Reader {
    /// What the reader finds at one sweep point.
    type Found;

    /// Takes the current row.
    fn add(&mut self, data: &Data, table: &Cursor) -> Result<()>;

    /// Ends a sweep point, and returns what was found there.
    fn finish(&mut self, data: &Data) -> Self::Found;
}
