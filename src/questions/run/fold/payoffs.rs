//! What a process played on: the table `payoffs`.

use super::point::Point;
use crate::questions::run::rows::PayoffRow;
use crate::results::payoff_error::named;
use crate::results::record::Payoff;
use crate::results::sink::Sink;

pub(super) fn add_rows(point: &Point, payoffs: &[Payoff], sink: &mut dyn Sink) {
    for ([strategy, foe], payoff) in named(&point.setup, payoffs) {
        sink.push(PayoffRow {
            point: point.number,
            keys: point.keys(),
            strategy: strategy.into(),
            foe: foe.into(),
            points: payoff.points,
            exact: payoff.inexact.is_none(),
        });
    }
}
