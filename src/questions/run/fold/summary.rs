//! How each strategy ends: the tables `summary` and `extinction`.

use super::point::Point;
use crate::questions::run::headcount::is_collapse;
use crate::questions::run::rows::{ExtinctionRow, SummaryRow};
use crate::results::measures::Means;
use crate::results::record::TournamentRecord;
use crate::results::sink::Sink;
use crate::results::stats::survival::Lifetimes;
use crate::scenario::measure::Quantity;

#[derive(Clone, Default)]
struct Endings {
    survivals: u64,
    agents: u64,
    lifetimes: Lifetimes,
}

#[derive(Default)]
pub(super) struct SummaryFold {
    strategies: Vec<Endings>,
    collapsed: u32,
    frozen: u32,
}

impl SummaryFold {
    pub fn add(&mut self, point: &Point, record: &TournamentRecord) {
        self.strategies.resize_with(record.standings.len(), Endings::default);
        let mut alive = 0;
        for (endings, standing) in self.strategies.iter_mut().zip(&record.standings) {
            endings.survivals += u64::from(standing.count > 0);
            endings.agents += u64::from(standing.count);
            endings.lifetimes.add(record.watch(standing));
            alive += u64::from(standing.count);
        }
        let founders = point.setup.population.iter().map(|member| u64::from(member.count)).sum();
        self.collapsed += u32::from(is_collapse(founders, alive));
        self.frozen += u32::from(record.is_frozen);
    }

    /// The longest tournament took `rounds`.
    pub fn finish(&self, point: &Point, rounds: u32, means: &Means, sink: &mut dyn Sink) {
        let setup = &point.setup;
        let [shares, wins, dominance] = [Quantity::Share, Quantity::Win, Quantity::Dominance]
            .map(|quantity| means.of_strategies(quantity));
        let measured = shares.zip(wins).zip(dominance);
        for ((member, Endings { survivals, agents, .. }), ((shares, wins), dominance)) in
            setup.population.iter().zip(&self.strategies).zip(measured)
        {
            // A row is of all its replicates, and those of format 1 have no dominance.
            let dominance = (dominance.count == wins.count).then(|| dominance.cautious_mean());
            let replicates = wins.count as f64;
            let (win, share) = (wins.cautious_mean(), shares.cautious_mean());
            sink.push(SummaryRow {
                point: point.number,
                keys: point.keys(),
                strategy: member.strategy.name.clone(),
                replicates: wins.count as u32,
                win_rate: win.value,
                win_low: win.low,
                win_high: win.high,
                share_mean: share.value,
                share_low: share.low,
                share_high: share.high,
                survival: *survivals as f64 / replicates,
                share_sd: Some(shares.deviation()),
                win_sd: Some(wins.deviation()),
                dominance_mean: dominance.map(|found| found.value),
                dominance_low: dominance.map(|found| found.low),
                dominance_high: dominance.map(|found| found.high),
                initial: Some(member.count),
                final_mean: Some(*agents as f64 / replicates),
                collapsed: Some(self.collapsed),
                frozen: Some(self.frozen),
            });
        }
        let samples = || setup.record.pooled.up_to(rounds);
        let founded =
            setup.population.iter().zip(&self.strategies).filter(|(member, _)| setup.ever_starts(member));
        let mut curves: Vec<_> =
            founded.map(|(member, endings)| (member, endings.lifetimes.curve(samples()))).collect();
        for round in samples() {
            for (member, curve) in &mut curves {
                let Some(step) = curve.next() else { continue };
                sink.push(ExtinctionRow {
                    point: point.number,
                    keys: point.keys(),
                    round,
                    strategy: member.strategy.name.clone(),
                    at_risk: step.at_risk,
                    extinct: step.extinct,
                    censored: step.censored,
                    survival: step.estimate.value,
                    survival_low: Some(step.estimate.low),
                    survival_high: Some(step.estimate.high),
                });
            }
        }
    }
}
