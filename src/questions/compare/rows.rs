//! The tables of `compare`.

use crate::results::cell::Keys;
use crate::results::row::table;

table! {
    /// How one measure differs between two points: the second less the first.
    ComparisonRow in "comparison" {
        comparison: u32,
        first: String,
        second: String,
        keys: Keys,
        strategy: String,
        measure: String,
        first_mean: Option<f64>,
        second_mean: Option<f64>,
        difference: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
        differs: Option<bool>,
        first_point: u32,
        second_point: u32,
    }
}

table! {
    /// How a strategy's or a group's dominance differs between the two sides of a comparison.
    DominanceDifferenceRow in "dominance" {
        comparison: u32,
        strategy: String,
        first_mean: Option<f64>,
        second_mean: Option<f64>,
        difference: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
        differs: Option<bool>,
    }
}

table! {
    /// A setting that differs between the two sides of a comparison.
    SettingRow in "settings" {
        comparison: u32,
        setting: String,
        first: Option<String>,
        second: Option<String>,
    }
}
