//! How far the payoffs that a process played on may be off.

use serde::{Deserialize, Serialize};

use super::record::{Inexact, Payoff};
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;
use crate::text::{grouped, significant};

/// Each payoff of one or more phases, with the names of its strategy and its foe.
pub(crate) fn named<'a>(
    setup: &'a Setup,
    payoffs: &'a [Payoff],
) -> impl Iterator<Item = ([&'a str; 2], &'a Payoff)> {
    setup.names().flat_map(|own| setup.names().map(move |foe| [own, foe])).cycle().zip(payoffs)
}

/// The payoff with the widest interval, among the inexact ones that all tournaments share.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PayoffError(Option<(Inexact, String)>);

impl PayoffError {
    pub fn of(setup: &Setup, payoffs: &[Payoff]) -> PayoffError {
        let each = named(setup, payoffs).filter_map(|(names, payoff)| Some((payoff.inexact?, names)));
        // An error that each tournament makes anew is inside the intervals.
        let is_shared =
            |inexact: &Inexact| inexact.duels == 0 || setup.method_version == MethodVersion::First;
        let worst =
            each.filter(|(inexact, _)| is_shared(inexact)).max_by(|a, b| a.0.margin.total_cmp(&b.0.margin));
        PayoffError(worst.map(|(inexact, [own, foe])| (inexact, format!("{own} against {foe}"))))
    }

    pub fn merge(&mut self, other: PayoffError) {
        let margin = |error: &PayoffError| error.0.as_ref().map(|(inexact, _)| inexact.margin);
        if margin(&other) > margin(self) {
            *self = other;
        }
    }

    pub fn warning(&self) -> Option<String> {
        let (Inexact { duels, margin }, pair) = self.0.as_ref()?;
        // Duels that all ended alike show no error.
        let margin = significant(Some(*margin).filter(|&own| own > 0.0)?, 2);
        if *duels == 0 {
            return Some(format!(
                "some payoffs are not exact, since the calculation converges slowly for large machines; \
                 the largest error is at most ±{margin} points per fight ({pair})"
            ));
        }
        Some(format!(
            "an earlier release measured some payoffs once for all tournaments, so the intervals leave out \
             their error, which is up to ±{margin} points per fight (95%, {} duels of {pair})",
            grouped(*duels)
        ))
    }
}
