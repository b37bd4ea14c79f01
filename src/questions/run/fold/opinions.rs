//! Reputations: the tables `standing` and `opinions`.

use super::carried::CarriedSeries;
use super::point::Point;
use crate::model::strategy::machine::CERTAIN;
use crate::questions::run::rows::{OpinionRow, ReputationRow};
use crate::results::record::OpinionRecord;
use crate::results::sink::Sink;
use crate::results::stats::moments::Moments;

#[derive(Default)]
pub(super) struct OpinionFold {
    standing: CarriedSeries<Moments>,
    by_pair: Vec<Moments>,
}

fn add(values: &mut Moments, billionths: &Option<u32>) {
    billionths.inspect(|&part| values.add(f64::from(part) / f64::from(CERTAIN)));
}

/// The number of tournaments that have a value, and their mean with its interval.
fn figures(values: &Moments) -> (u32, [Option<f64>; 3]) {
    let found = values.cautious_mean();
    (values.count as u32, [found.value, found.low, found.high].map(Some))
}

impl OpinionFold {
    pub fn add(&mut self, point: &Point, OpinionRecord { standing, by_pair }: &OpinionRecord) {
        self.standing.add(standing, point.setup.population.len(), add);
        self.by_pair.resize(by_pair.len(), Moments::default());
        self.by_pair.iter_mut().zip(by_pair).for_each(|(values, part)| add(values, part));
    }

    /// The longest tournament took `rounds`.
    pub fn finish(&self, point: &Point, rounds: u32, sink: &mut dyn Sink) {
        let setup = &point.setup;
        for (round, sample) in setup.record.pooled.up_to(rounds).zip(&self.standing.samples) {
            for (name, (replicates, [mean, low, high])) in setup.names().zip(sample.iter().map(figures)) {
                let (keys, strategy) = (point.keys(), name.into());
                sink.push(ReputationRow {
                    point: point.number,
                    keys,
                    round,
                    strategy,
                    replicates,
                    mean,
                    low,
                    high,
                });
            }
        }
        let pairs = setup.names().flat_map(|own| setup.names().map(move |foe| [own, foe]));
        for (pair, (replicates, [mean, low, high])) in pairs.zip(self.by_pair.iter().map(figures)) {
            let (keys, [strategy, foe]) = (point.keys(), pair.map(String::from));
            sink.push(OpinionRow { point: point.number, keys, strategy, foe, replicates, mean, low, high });
        }
    }
}
