//! What is kept of finished tournaments.
//!
//! These types are the checkpoint's format: their fields' order and types are part of `FORMAT_VERSION`.

use serde::{Deserialize, Serialize};

use super::stats::ratio::Ratio;
use super::stats::survival::Watch;
use crate::model::engine::End;
use crate::model::engine::rules::Rules;
use crate::model::strategy::outside_agents::Fault;
use crate::scenario::setup::Setup;

/// Consecutive replicates of one sweep point.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub tournaments: Vec<TournamentRecord>,
    pub behaviour: BehaviourCounts,
}

/// One tournament. Time series are flat: by sample, and then by strategy.
#[derive(Serialize, Deserialize)]
pub(crate) struct TournamentRecord {
    pub rounds: u32,
    pub fights: u64,
    pub end: End,
    pub standings: Vec<Standing>,
    /// The counts at the pooled samples between round 0 and the last round.
    pub counts: Vec<u32>,
    /// Count, births and deaths at every single sample, if this replicate is recorded.
    pub history: Vec<[u64; 3]>,
    /// Each trait's mean and deviation at every pooled sample, round 0 and the last round included.
    pub traits: Vec<Option<[u32; 2]>>,
    /// A round, and for each cell 0 or its occupant's strategy plus one.
    pub snapshots: Vec<(u32, Vec<u8>)>,
    pub faults: Vec<FaultRecord>,
    /// A process's payoffs, by phase, strategy and foe. Only replicate 0 has them, stored after its chunk.
    #[serde(skip)]
    pub payoffs: Vec<Payoff>,
    /// The window's fights, lies and trusts. This is stored after the chunk too, and format 1 has no window.
    #[serde(skip)]
    pub window: Option<[u64; 3]>,
    /// The opinions, where there are reputations. They are stored after the chunk too.
    #[serde(skip)]
    pub opinions: OpinionRecord,
    /// More means over the window, stored after the chunk too.
    #[serde(skip)]
    pub means: WindowMeans,
    /// After each round with an event, each strategy's added and removed agents so far. They are stored after the chunk too.
    #[serde(skip)]
    pub transfers: Transfers,
    /// Whether the tournament stopped too early for its sweep point to have rates. It is set when a chunk is read.
    #[serde(skip)]
    pub is_cut_short: bool,
    /// Whether the tournament ended with agents whose numbers could never change. It is set only for making tables.
    #[serde(skip)]
    pub is_frozen: bool,
}

/// Some rounds in rising order, each with the agents of each strategy that had been added and removed by then.
pub(crate) type Transfers = Vec<(u32, Vec<[u64; 2]>)>;

/// The values of some measures. Each is None where it does not apply, or where an earlier format did not record it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowMeans {
    pub size: Option<f64>,
    pub payoff: Option<f64>,
    pub information: Option<f64>,
    pub standing: Option<f64>,
}

/// The parts of some opinions that are good, in billionths. A group without agents has None.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OpinionRecord {
    /// The opinions about each strategy, at the samples that the traits have.
    pub standing: Vec<Option<u32>>,
    /// The private opinions at the end, by the observers' strategy and then by that of the judged.
    pub by_pair: Vec<Option<u32>>,
}

/// The points a fight that one strategy earns from another in a standard process.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Payoff {
    pub points: f64,
    pub inexact: Option<Inexact>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inexact {
    /// The duels that the payoff was measured in, or 0 if it was computed.
    pub duels: u32,
    /// Half the width of the payoff's interval.
    pub margin: f64,
}

/// How a strategy ended a tournament.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub count: u32,
    pub births: u64,
    pub deaths: u64,
    /// The round of the strategy's last death or removal, which is its extinction only if `count` is 0.
    pub extinct_round: u32,
    /// If `count` is 0, the last round in which the strategy had agents. Only an event makes it less than `extinct_round`.
    #[serde(skip)]
    pub last_round_alive: u32,
    /// The strategy's mean share over the window, if the record has one.
    #[serde(skip)]
    pub dominance: f64,
    /// The mean share over the window's second half, less that over its first.
    #[serde(skip)]
    pub trend: f32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FaultRecord {
    pub round: u32,
    pub kind: usize,
    pub fault: Fault,
}

/// Behaviour, summed over tournaments in integers. All empty if it is not recorded.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct BehaviourCounts {
    /// The counts of each pair of moves between each pair of strategies, as in `Census::tally`.
    pub tally: Vec<u64>,
    /// For each strategy: births, births blocked, and deaths by cause.
    pub fates: Vec<[u64; 6]>,
    /// For each strategy: lies in attacks, and trusts in defences.
    pub rates: Vec<[Ratio; 2]>,
    /// Attacks, lies, defences and trusts since the last sample, by pooled sample after round 0 and then by strategy.
    pub honesty: Vec<[u64; 4]>,
    /// The units gained and lost, by strategy and then by foe, if events change the payoffs. Otherwise the tally gives them.
    #[serde(skip)]
    pub gains: Vec<[i128; 2]>,
}

impl BehaviourCounts {
    pub fn clear(&mut self) {
        self.tally.clear();
        self.fates.clear();
        self.rates.clear();
        self.honesty.clear();
        self.gains.clear();
    }

    /// The fights of one strategy of a `pair` against the other in either role, and the units that it gained and lost.
    pub fn exchange(&self, setup: &Setup, pair @ [own, foe]: [usize; 2]) -> [i128; 3] {
        let (strategies, cost) = (setup.population.len(), setup.population[own].strategy.cost);
        let [fights, gained, lost] = exchange(&self.tally, strategies, &setup.rules, cost, pair);
        let [gained, lost] = self.gains.get(own * strategies + foe).copied().unwrap_or([gained, lost]);
        [fights, gained, lost]
    }

    pub fn merge(&mut self, other: &BehaviourCounts) {
        fn merge_all<T: Clone + Default>(sums: &mut Vec<T>, others: &[T], merge: impl Fn(&mut T, &T)) {
            if sums.len() < others.len() {
                sums.resize(others.len(), T::default());
            }
            sums.iter_mut().zip(others).for_each(|(sum, other)| merge(sum, other));
        }
        fn add<const N: usize>(sums: &mut [u64; N], others: &[u64; N]) {
            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += other);
        }
        merge_all(&mut self.tally, &other.tally, |sum, other| *sum += other);
        merge_all(&mut self.gains, &other.gains, |sums, others| {
            *sums = [sums[0] + others[0], sums[1] + others[1]]
        });
        merge_all(&mut self.fates, &other.fates, add);
        merge_all(&mut self.honesty, &other.honesty, add);
        merge_all(&mut self.rates, &other.rates, |sums, others| {
            sums.iter_mut().zip(others).for_each(|(a, b)| a.merge(b))
        });
    }
}

/// Who leads among some counts.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub total: u32,
    most: u32,
    /// The part of a win that each leader gets.
    win: f64,
}

impl Lead {
    pub fn among(counts: impl Iterator<Item = u32> + Clone) -> Lead {
        let (total, most) = (counts.clone().sum(), counts.clone().max().unwrap_or(0));
        Lead { total, most, win: 1.0 / counts.filter(|&count| count == most).count() as f64 }
    }

    pub fn share(self, count: u32) -> f64 {
        if count == 0 { 0.0 } else { f64::from(count) / f64::from(self.total) }
    }

    pub fn win(self, count: u32) -> f64 {
        if count > 0 && count == self.most { self.win } else { 0.0 }
    }
}

impl TournamentRecord {
    /// Who leads at the end of the tournament.
    pub fn lead(&self) -> Lead {
        Lead::among(self.standings.iter().map(|standing| standing.count))
    }

    /// The agents of the strategy `kind` that had been added and removed by the end of a `round`.
    pub fn transfers_by(&self, round: u32, kind: usize) -> [u64; 2] {
        let earlier = &self.transfers[..self.transfers.partition_point(|(own, _)| *own <= round)];
        earlier.last().and_then(|(_, totals)| totals.get(kind).copied()).unwrap_or_default()
    }

    /// How the lifetime of the strategy with this standing ended.
    pub fn watch(&self, standing: &Standing) -> Watch {
        match (standing.count, self.end) {
            (0, _) => Watch::Extinct(standing.extinct_round),
            (_, End::Fixation) => Watch::TookOver,
            _ => Watch::Censored(self.rounds),
        }
    }

    /// Roughly the bytes that the record takes in memory, with the text of its rows.
    pub fn size(&self) -> usize {
        const BYTES_OF_A_ROW: usize = 96;
        let snapshots = self.snapshots.iter().map(|(_, cells)| 2 * cells.len());
        let faults = self.faults.iter().map(|faulted| faulted.fault.detail.len());
        size_of::<TournamentRecord>()
            + size_of_val(&self.standings[..])
            + size_of_val(&self.counts[..])
            + size_of_val(&self.history[..])
            + size_of_val(&self.traits[..])
            + self.transfers.len() * self.standings.len() * size_of::<[u64; 2]>()
            + size_of_val(&self.opinions.standing[..])
            + size_of_val(&self.opinions.by_pair[..])
            + BYTES_OF_A_ROW * (self.standings.len() + self.history.len())
            + snapshots.chain(faults).sum::<usize>()
    }
}

/// The fights of strategy `own` against `foe` in either role, and the units it gained and lost in them after its `cost`.
pub(crate) fn exchange(
    tally: &[u64],
    strategies: usize,
    rules: &Rules,
    cost: f64,
    [own, foe]: [usize; 2],
) -> [i128; 3] {
    let mut totals = [0; 3];
    for (role, pair) in [own * strategies + foe, foe * strategies + own].into_iter().enumerate() {
        for (moves, &fights) in (0..9).zip(tally.iter().skip(9 * pair)) {
            let (fights, gain) = (
                i128::from(fights),
                i128::from(rules.gains(moves / 3, moves % 3)[role] - rules.units_of(cost)),
            );
            totals = [totals[0] + fights, totals[1] + fights * gain.max(0), totals[2] - fights * gain.min(0)];
        }
    }
    totals
}
