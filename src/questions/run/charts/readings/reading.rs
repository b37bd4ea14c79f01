//! A measure's mean at one point, and what reads such means from a table.

use crate::chart::data::Data;
use crate::error::Result;
use crate::results::cursor::Cursor;
use crate::results::stats::interval::Estimate;
use crate::scenario::measure::Quantity;

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub quantity: Quantity,
    /// Its number in the roster, and 0 for a measure of whole tournaments.
    pub subject: usize,
    pub replicates: f64,
    pub estimate: Estimate,
    /// The standard deviation among tournaments, or NaN.
    pub deviation: f64,
}

pub(super) trait Reader {
    /// What it finds at one point.
    type Found;

    /// Takes the current row.
    fn add(&mut self, data: &Data, table: &Cursor) -> Result<()>;

    /// Ends a point.
    fn finish(&mut self, data: &Data) -> Self::Found;
}
