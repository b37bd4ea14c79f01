//! The table `timeline`: counts and shares over rounds, pooled over replicates.

use super::point::Point;
use crate::questions::run::rows::TimelineRow;
use crate::results::record::TournamentRecord;
use crate::results::sink::Sink;
use crate::results::stats::spread::Spread;

const WHOLE_SHARE: f64 = 1e9;

/// One strategy's counts and shares at one sample.
#[derive(Clone, Default)]
struct StrategySample {
    counts: Spread,
    shares: Spread,
}

impl StrategySample {
    fn merge(&mut self, other: &StrategySample) {
        self.counts.merge(&other.counts);
        self.shares.merge(&other.shares);
    }
}

/// The pooled counts. Both lists are ordered by sample, and then by strategy.
#[derive(Default)]
pub(super) struct Timeline {
    /// Tournaments that went on after the sample.
    running: Vec<StrategySample>,
    /// Tournaments that ended since the sample before. Their last counts hold for all later samples.
    ended: Vec<StrategySample>,
}

fn add(cells: &mut Vec<StrategySample>, sample: usize, counts: impl ExactSizeIterator<Item = u32> + Clone) {
    let (first, total) = (sample * counts.len(), counts.clone().sum::<u32>().max(1));
    if cells.len() < first + counts.len() {
        cells.resize_with(first + counts.len(), StrategySample::default);
    }
    for (cell, count) in cells[first..].iter_mut().zip(counts) {
        cell.counts.add(count);
        cell.shares.add((f64::from(count) * WHOLE_SHARE / f64::from(total) + 0.5) as u32);
    }
}

impl Timeline {
    pub fn add(&mut self, point: &Point, records: &[TournamentRecord]) {
        // Every replicate starts alike, so one stands for all.
        if self.running.is_empty() {
            add(&mut self.running, 0, point.setup.population.iter().map(|member| member.count));
        }
        let (strategies, mut running) = (point.setup.population.len(), Vec::with_capacity(records.len()));
        for record in records {
            let samples = record.counts.chunks_exact(strategies);
            add(&mut self.ended, samples.len() + 1, record.standings.iter().map(|standing| standing.count));
            running.push(samples);
        }
        // Samples are added one at a time, so that a sample's histograms stay in the cache.
        let mut sample = 0;
        while !running.is_empty() {
            sample += 1;
            running.retain_mut(|samples| {
                samples.next().map(|counts| add(&mut self.running, sample, counts.iter().copied())).is_some()
            });
        }
    }

    /// The longest tournament took `rounds`.
    pub fn finish(self, point: &Point, rounds: u32, sink: &mut dyn Sink) {
        let (setup, mut running, mut ended) =
            (&point.setup, self.running.into_iter(), self.ended.into_iter());
        let mut finished = vec![StrategySample::default(); setup.population.len()];
        for round in setup.record.pooled.up_to(rounds) {
            for (name, finished) in setup.names().zip(&mut finished) {
                finished.merge(&ended.next().unwrap_or_default());
                let mut cell = running.next().unwrap_or_default();
                cell.merge(finished);
                let [count_mean, count_p10, count_p90] = cell.counts.mean_and_band();
                let [share_mean, share_p10, share_p90] = cell.shares.mean_and_band().map(|x| x / WHOLE_SHARE);
                sink.push(TimelineRow {
                    point: point.number,
                    keys: point.keys(),
                    round,
                    strategy: name.into(),
                    count_mean,
                    count_p10,
                    count_p90,
                    share_mean,
                    share_p10,
                    share_p90,
                });
            }
        }
    }
}
