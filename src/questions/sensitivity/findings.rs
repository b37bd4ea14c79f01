//! The findings of `sensitivity`.

use super::rows::SensitivityRow;
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::{Score, lead, some_of, three_decimals};
use crate::scenario::measure::with_unit;
use crate::text::{excerpt, percent};

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let (rows, measure) =
        (results.rows::<SensitivityRow>()?, excerpt(&results.detail("measure").to_string()));
    let (shown, unshown): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.total_low > 0.0);
    let mut sentences = Vec::new();
    if !shown.is_empty() {
        let totals: Vec<Score> =
            rows.iter().map(|row| Score::new(&row.key, row.total, row.total_low, row.total_high)).collect();
        let keys = some_of(shown.iter().map(|row| excerpt(&row.key)));
        sentences.push(format!("The mean of {measure} is shown to depend on {keys}."));
        sentences.extend(lead(&totals, "key", "total Sobol index", three_decimals));
    }
    if !unshown.is_empty() {
        sentences.push(format!(
            "No effect on the mean of {measure} is shown for {}, but a total index of up to {} is not ruled out.",
            some_of(unshown.iter().map(|row| excerpt(&row.key))),
            three_decimals(unshown.iter().map(|row| row.total_high).fold(0.0, f64::max))
        ));
    }
    let number = |name| results.detail(name).number().unwrap_or(0.0);
    sentences.push(format!(
        "The mean is {}, and its standard deviation over the ranges is {}.",
        with_unit(&measure, number("mean")),
        with_unit(&measure, number("variance").sqrt())
    ));
    sentences.push(format!(
        "Noise between replicates has a standard deviation of {}. This noise is {} of the variance between \
         single tournaments, and the indices exclude it.",
        with_unit(&measure, number("noise").sqrt()),
        percent(number("noise_share"))
    ));
    Ok(sentences)
}
