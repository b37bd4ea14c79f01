//! The table of `sensitivity`.

use crate::results::row::table;

table! {
    /// The Sobol indices of a sampled key.
    SensitivityRow in "sensitivity" {
        key: String,
        first: f64,
        first_low: f64,
        first_high: f64,
        total: f64,
        total_low: f64,
        total_high: f64,
    }
}
