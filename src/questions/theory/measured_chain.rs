//! The Markov chain of a crowd whose payoffs were measured, and its tables with their intervals.

use super::chain::CrowdChain;
use super::rows::{CrowdPayoffRow, MeasuredFixationRow, MeasuredGradientRow, StationaryRow};
use crate::error::{Cancel, Result};
use crate::model::random::Seed;
use crate::model::theory::crowd_rule::stationary;
use crate::model::theory::share_bounds::{bootstrap, normal};
use crate::results::sink::Sink;
use crate::results::stats::moments::Moments;
use crate::runner::study::Study;

/// Past so many mixtures, the bootstrap makes only as many draws as it must.
const FEW_MIXTURES: usize = 20_000;

/// The points a fight of two strategies at one count, over the replicates.
#[derive(Clone, Copy, Default)]
pub(super) struct CountPayoffs {
    points: [Moments; 2],
    /// The first strategy's points less the second's. Both come from the same fights, so they err together.
    lead: Moments,
}

impl CountPayoffs {
    pub fn add(&mut self, points: [f64; 2]) {
        self.points.iter_mut().zip(points).for_each(|(moments, points)| moments.add(points));
        self.lead.add(points[0] - points[1]);
    }

    /// The mean points, with the lead moved by so many of its margins.
    fn shifted(&self, margins: f64) -> [f64; 2] {
        let shift = if margins == 0.0 { 0.0 } else { margins * self.lead.margin() / 2.0 };
        [self.points[0].mean() + shift, self.points[1].mean() - shift]
    }
}

pub(super) struct MeasuredChain<'a> {
    pub study: &'a Study,
    pub chain: &'a CrowdChain,
    pub pairs: &'a [[usize; 2]],
    /// The mixtures by pair, and then by the count of its first strategy.
    pub mixtures: &'a [CountPayoffs],
    /// What makes a payoff of points a fight.
    pub scale: f64,
}

impl MeasuredChain<'_> {
    /// The place of the mixture in which `count` agents play `own`, and whether `own` is the second strategy in it.
    fn place(&self, [own, foe]: [usize; 2], count: u32) -> (usize, bool) {
        let (agents, is_second) = (self.chain.rule.agents, own > foe);
        let pair = self.pairs.partition_point(|pair| *pair < [own.min(foe), own.max(foe)]);
        (
            pair * (agents as usize - 1) + if is_second { agents - count } else { count } as usize - 1,
            is_second,
        )
    }

    /// The payoffs of the `pair` at a `count` of its first strategy. `margins` says how far to move each mixture's lead.
    fn payoffs(&self, pair: [usize; 2], count: u32, margins: &dyn Fn(usize) -> f64) -> [f64; 2] {
        let (place, is_second) = self.place(pair, count);
        let [first, second] = self.mixtures[place].shifted(margins(place)).map(|points| points * self.scale);
        if is_second { [second, first] } else { [first, second] }
    }

    fn rivals(&self) -> impl Iterator<Item = [usize; 2]> {
        self.study.pairs().filter(|[own, foe]| own != foe)
    }

    /// The long-run shares, followed by the fixation chances by resident and invader.
    fn long_run(&self, margins: &dyn Fn(usize) -> f64, cancel: &Cancel) -> Result<Vec<f64>> {
        let strategies = self.study.setup.population.len();
        let (mut rates, mut chances) = (vec![vec![0.0; strategies]; strategies], Vec::new());
        for [resident, invader] in self.rivals() {
            cancel.check()?;
            rates[resident][invader] = self
                .chain
                .rule
                .log_fixation_by_steps(&|count| self.payoffs([invader, resident], count, margins));
            chances.push(libm::exp(rates[resident][invader]));
        }
        Ok([stationary(rates), chances].concat())
    }

    pub fn write(&self, cancel: &Cancel, sink: &mut dyn Sink) -> Result<()> {
        let (study, has_intervals) = (self.study, self.study.replicates() > 1);
        self.rivals().for_each(|pair| self.write_pair(pair, sink));
        let (found, mut dice) = (
            self.long_run(&|_| 0.0, cancel)?,
            Seed::new(study.scenario.shape.seed).label("stationary").dice(),
        );
        let bounds = bootstrap(&found, self.mixtures.len() > FEW_MIXTURES, &mut || {
            let margins: Vec<f64> = self.mixtures.iter().map(|_| normal(&mut dice) / 1.96).collect();
            has_intervals.then(|| self.long_run(&|place| margins[place], cancel)).transpose()
        })?;
        let mut figures = found.into_iter().zip(bounds.into_iter().map(|ends| ends.map(Some)));
        for (name, (share, [share_low, share_high])) in study.setup.names().zip(&mut figures) {
            sink.push(StationaryRow { strategy: name.into(), share, share_low, share_high });
        }
        for (pair, (probability, [probability_low, probability_high])) in self.rivals().zip(figures) {
            let [resident, invader] = pair.map(|place| study.name(place));
            sink.push(MeasuredFixationRow {
                resident,
                invader,
                probability,
                probability_low,
                probability_high,
            });
        }
        Ok(())
    }

    /// Writes the payoffs and the gradient of the `pair`'s first strategy.
    fn write_pair(&self, pair: [usize; 2], sink: &mut dyn Sink) {
        let (agents, names) = (self.chain.rule.agents, || pair.map(|place| self.study.name(place)));
        for count in 1..agents {
            let ([strategy, foe], (place, is_second)) = (names(), self.place(pair, count));
            let points = self.mixtures[place].points[usize::from(is_second)];
            let [points_low, points_high] =
                [-1.0, 1.0].map(|side| Some(points.mean() + side * points.margin()));
            sink.push(CrowdPayoffRow {
                strategy,
                foe,
                count,
                points_mean: points.mean(),
                points_low,
                points_high,
            });
        }
        for count in self.chain.counts() {
            let at = |margins: f64| match (1..agents).contains(&count) {
                true => self.chain.rule.gradient_from(self.payoffs(pair, count, &|_| margins), count),
                false => 0.0,
            };
            let ([strategy, foe], ends) =
                (names(), (self.study.replicates() > 1).then(|| [at(-1.0), at(1.0)]));
            let (gradient_low, gradient_high) = ends.map(|[a, b]| (a.min(b), a.max(b))).unzip();
            sink.push(MeasuredGradientRow {
                strategy,
                foe,
                count,
                gradient: at(0.0),
                gradient_low,
                gradient_high,
            });
        }
    }
}
