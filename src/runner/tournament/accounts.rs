//! The points of a tournament's fights. They are booked whenever the payoffs are about to change, so that each fight counts
//! with the payoffs that were in force.

use crate::model::engine::{Census, Rules, Script};
use crate::results::record::exchange;
use crate::scenario::setup::Setup;

/// Consecutive rounds with the same payoffs, which lie either all in the window or all before it.
struct Period {
    last_round: u32,
    is_in_window: bool,
    rules: Rules,
    /// The units that both sides of a fight make together, by pair of moves.
    joint_gains: [i64; 9],
}

/// What fights are worth in every tournament of a sweep point.
pub(super) struct Tariff {
    periods: Vec<Period>,
    /// Each strategy that has a cost, with the units that it pays for a fight.
    costs: Vec<(usize, i64)>,
    /// Whether the gains by strategy must be booked too, because no single table of payoffs gives them afterwards.
    books_gains: bool,
}

impl Tariff {
    pub fn new(setup: &Setup, script: &Script) -> Tariff {
        let period = |first_round: u32, last_round: u32, rules: Rules| Period {
            last_round,
            is_in_window: first_round >= setup.measuring.from_round,
            rules,
            joint_gains: std::array::from_fn(|both| rules.gains(both as u8 / 3, both as u8 % 3).iter().sum()),
        };
        let mut changes: Vec<(u32, Option<&Rules>)> = script
            .events
            .iter()
            .filter_map(|event| Some((event.round, Some(&event.regime.as_ref()?.rules))))
            .collect();
        let window = setup.measuring.from_round;
        changes.insert(changes.partition_point(|&(round, _)| round < window), (window, None));
        let (mut periods, mut first_round, mut rules) = (Vec::new(), 1, setup.rules);
        for (round, new_rules) in changes {
            if round > first_round {
                periods.push(period(first_round, round - 1, rules));
                first_round = round;
            }
            rules = *new_rules.unwrap_or(&rules);
        }
        periods.push(period(first_round, u32::MAX, rules));
        let costs = setup.population.iter().map(|member| setup.rules.units_of(member.strategy.cost));
        Tariff {
            periods,
            costs: costs.enumerate().filter(|&(_, units)| units != 0).collect(),
            books_gains: setup.record.behaviour && setup.ever_has(|rules| rules.points != setup.rules.points),
        }
    }

    /// The units that the strategies' costs have taken since round 0.
    fn costs_so_far(&self, census: &Census) -> i128 {
        let strategies = census.totals.len();
        let fights = |pair: usize| census.tally[9 * pair..][..9].iter().sum::<u64>();
        let of_strategy = |&(own, units): &(usize, i64)| {
            let fights: u64 = (0..strategies)
                .map(|foe| fights(own * strategies + foe) + fights(foe * strategies + own))
                .sum();
            i128::from(fights) * i128::from(units)
        };
        self.costs.iter().map(of_strategy).sum()
    }
}

pub(super) struct Accounts<'a> {
    setup: &'a Setup,
    tariff: &'a Tariff,
    /// The period under way, and the later ones.
    periods: &'a [Period],
    /// The fights by pair of moves, and the units that costs have taken, as of the last booking.
    booked: ([u64; 9], i128),
    /// The units that all sides have made in the window.
    in_window: i128,
    /// The tally as of the last booking, if the gains by strategy are booked.
    tally: Vec<u64>,
}

impl<'a> Accounts<'a> {
    pub fn new(setup: &'a Setup, tariff: &'a Tariff) -> Accounts<'a> {
        let periods = &tariff.periods;
        Accounts { setup, tariff, periods, booked: ([0; 9], 0), in_window: 0, tally: Vec::new() }
    }

    /// Whether a period ends with this `round`.
    #[inline]
    pub fn is_due(&self, round: u32) -> bool {
        self.periods[0].last_round == round
    }

    /// Closes the period under way, and adds the points of its fights to any `gains` by strategy and foe.
    #[inline(never)]
    pub fn book(&mut self, census: &Census, gains: &mut Vec<[i128; 2]>) {
        let period = self.periods.split_off_first().expect("the last period ends with the tournament");
        let (moves, costs) = (census.fights_by_moves(), self.tariff.costs_so_far(census));
        if period.is_in_window {
            let made = |both: usize| {
                i128::from((moves[both] - self.booked.0[both]) as i64) * i128::from(period.joint_gains[both])
            };
            self.in_window += (0..9).map(made).sum::<i128>() - (costs - self.booked.1);
        }
        self.booked = (moves, costs);
        if self.tariff.books_gains {
            self.book_gains(&period.rules, census, gains);
        }
    }

    #[cold]
    fn book_gains(&mut self, rules: &Rules, census: &Census, gains: &mut Vec<[i128; 2]>) {
        let (strategies, tally) = (census.totals.len(), &mut self.tally);
        tally.resize(census.tally.len(), 0);
        tally.iter_mut().zip(&census.tally).for_each(|(before, now)| *before = now - *before);
        gains.resize(strategies * strategies, [0; 2]);
        for (pair, sums) in gains.iter_mut().enumerate() {
            let (own, foe) = (pair / strategies, pair % strategies);
            let cost = self.setup.population[own].strategy.cost;
            let [_, gained, lost] = exchange(tally, strategies, rules, cost, [own, foe]);
            *sums = [sums[0] + gained, sums[1] + lost];
        }
        tally.clone_from(&census.tally);
    }

    /// The points that all sides have made in the window, after their costs.
    pub fn points_in_window(&self) -> f64 {
        self.in_window as f64 / self.setup.rules.units_in_a_point()
    }
}
