//! What the charts of single sweep points share: their panels, and the axis of rounds.

use crate::chart::theme::{Scale, extent};
use crate::questions::run::charts::series::Series;

/// A sweep point, and the title of its panel.
pub(crate) type Titled = (u32, String);

/// The horizontal axis of a time series.
pub(super) fn rounds_up_to(last: f64) -> Scale {
    if last > 0.0 { Scale::counts("Round", [last]) } else { Scale::names("Round", ["0"]) }
}

/// The axis of rounds, logarithmic if these series move and then settle early: a few long tournaments
/// would otherwise squeeze all that happens against the start.
pub(super) fn rounds_for<const N: usize>(series: &[Series<N>]) -> Scale {
    let [last, settled] =
        [Series::last_round, Series::settling_round].map(|round| extent(series.iter().map(round)).1);
    if last >= 50.0 && settled > 0.0 && settled < last / 8.0 {
        Scale::log_counts("Round (log scale)", last)
    } else {
        rounds_up_to(last)
    }
}
