//! Which of a sweep point's mean shares are mixtures of takeovers, and in which rounds.

use std::ops::RangeInclusive;

use crate::chart::data::Data;
use crate::chart::mixture::LEAST_MIXED_SHARE;
use crate::chart::theme::{Estimate, Note, Roster};
use crate::error::Result;
use crate::questions::run::charts::readings::{self, Reading};
use crate::questions::run::charts::series::Series;
use crate::questions::run::charts::tally::Tally;
use crate::scenario::measure::Quantity;

/// The least spread from a share's 10th to its 90th percentile that marks a temporary mixture.
const LEAST_PASSING_SPREAD: f64 = 0.95;

/// The subjects whose mean of this quantity is a mixture of takeovers.
fn mixed(readings: &[Reading], quantity: Quantity) -> Vec<usize> {
    let readings = || readings.iter().filter(|reading| reading.quantity == quantity);
    let tallies: Vec<Tally> = readings().map(Tally::of).collect();
    let found = readings().zip(&tallies).filter(|(_, tally)| tally.is_mixture(&tallies));
    found.map(|(reading, _)| reading.subject).collect()
}

/// Names the mixtures among the means that a chart draws.
pub(crate) fn note_on_means(
    roster: &Roster,
    readings: &[Reading],
    is_drawn: impl Fn(Quantity, usize) -> bool,
) -> Vec<Note> {
    let note = |(quantity, name): (Quantity, &str)| {
        let subjects: Vec<_> =
            mixed(readings, quantity).into_iter().filter(|own| is_drawn(quantity, *own)).collect();
        Note::on_mixed(name, &roster.listed(subjects))
    };
    let quantities = [(Quantity::Dominance, "Dominance"), (Quantity::Share, "Final share")];
    quantities.into_iter().filter_map(note).collect()
}

/// The stretches of rounds in which a subject's mean share is a mixture of takeovers.
pub(super) struct Mixture(pub Vec<(usize, RangeInclusive<f64>)>);

impl Mixture {
    fn at(data: &Data, point: u32) -> Result<Mixture> {
        let columns = ["share_mean", "share_p10", "share_p90"];
        let Some(shares) = Series::read(data, "timeline", point, columns)? else {
            return Ok(Mixture(Vec::new()));
        };
        let ends = readings::at_point(data, readings::outcomes, point, &[Quantity::Share])?;
        let mixed = mixed(&ends, Quantity::Share);
        // Final shares that are mixtures have been so for as long as the tournaments have stayed apart.
        // The percentiles miss rare takeovers, which then pull the mean out from between them.
        let near = LEAST_MIXED_SHARE / 2.0;
        let is_apart =
            |[mean, low, high]: &[f64; 3]| high - low > 0.5 || (mean - high).max(low - mean) > near;
        // Both checks miss takeovers in a little over a tenth of the tournaments. So a round also counts as mixed if its
        // mean and percentiles are close to the final ones.
        let last_rows = shares.kept.last().map_or(&[][..], |(_, rows)| rows);
        let finals: Vec<_> = last_rows.iter().filter(|(strategy, _)| mixed.contains(strategy)).collect();
        let is_as_at_the_end = |(strategy, figures): &(usize, [f64; 3])| {
            let is_near =
                |last: &[f64; 3]| figures.iter().zip(last).all(|(own, last)| (own - last).abs() <= near);
            finals.iter().any(|(own, last)| own == strategy && is_near(last))
        };
        let is_mixed = |row: &(usize, [f64; 3])| is_apart(&row.1) || is_as_at_the_end(row);
        let apart = shares.kept.iter().rev().take_while(|(_, rows)| rows.iter().any(is_mixed));
        let ending =
            apart.last().map_or(shares.last_round(), |(round, _)| *round as f64)..=shares.last_round();
        let mut stretches: Vec<_> = mixed.iter().map(|&own| (own, ending.clone())).collect();

        // A temporary mixture shows only in the percentiles, which a group lacks.
        let curves = shares.curves(Estimate::from).into_iter();
        for curve in curves.filter(|curve| data.roster().drawn_as(curve.strategy) == curve.strategy) {
            let is_split = |(_, share): &(f64, Estimate)| share.high - share.low >= LEAST_PASSING_SPREAD;
            let split = curve.path.split(|at| !is_split(at)).filter(|rounds| rounds.len() > 1);
            stretches.extend(split.map(|rounds| (curve.strategy, rounds[0].0..=rounds[rounds.len() - 1].0)));
        }
        // Once all tournaments have ended they keep their shares, as far as any other panel goes on.
        for (_, rounds) in stretches.iter_mut().filter(|(_, rounds)| *rounds.end() == shares.last_round()) {
            *rounds = *rounds.start()..=f64::INFINITY;
        }
        Ok(Mixture(stretches))
    }

    pub fn has(&self, subject: usize, round: f64) -> bool {
        self.0.iter().any(|(own, rounds)| *own == subject && rounds.contains(&round))
    }

    /// The mixtures of each of the panels with these titles.
    pub fn of_panels(data: &Data, points: &[(u32, String)], titles: &[&str]) -> Result<Vec<Mixture>> {
        let drawn = points.iter().filter(|(_, title)| titles.contains(&title.as_str()));
        drawn.map(|(point, _)| Mixture::at(data, *point)).collect()
    }
}
