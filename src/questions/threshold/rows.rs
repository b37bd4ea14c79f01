//! The tables of `threshold`.

use crate::results::cell::Keys;
use crate::results::row::table;

table! {
    /// Where a measure's mean crosses a level at one sweep point. A point with several crossings has a row for each.
    ThresholdRow in "thresholds" {
        point: u32,
        keys: Keys,
        key: String,
        measure: String,
        level: f64,
        estimate: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
        tournaments: u32,
        verdict: String,
        direction: Option<String>,
    }
}

table! {
    /// The measure at one value that the search for a threshold tried.
    ProbeRow in "probes" {
        point: u32,
        keys: Keys,
        value: f64,
        scanned: bool,
        tournaments: u32,
        mean: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
    }
}
