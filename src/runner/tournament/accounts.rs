//! The points of a tournament's fights. They are booked whenever the payoffs are about to change, so that each fight counts
//! with the payoffs that were in force.

use crate::model::engine::{Census, Intervention, Rules, Script};
use crate::results::record::exchange;
use crate::scenario::setup::{Member, Setup};

pub(super) struct Accounts<'a> {
    setup: &'a Setup,
    /// The rules in force, and the events that are still to come.
    rules: Rules,
    events: &'a [Intervention],
    /// The round after which the next booking is due.
    pub due: u32,
    /// The fights by pair of moves, and the units that costs have taken, as of the last booking.
    booked: ([u64; 9], i128),
    /// The units that all sides have made in the window.
    in_window: i128,
    /// The tally as of the last booking, if the gains by strategy are kept.
    tally: Option<Vec<u64>>,
}

impl<'a> Accounts<'a> {
    pub fn new(setup: &'a Setup, script: &'a Script) -> Accounts<'a> {
        let keeps_gains =
            setup.record.behaviour && setup.ever_has(|rules| rules.points != setup.rules.points);
        let (events, tally) = (&script.events[..], keeps_gains.then(Vec::new));
        let mut accounts =
            Accounts { setup, rules: setup.rules, events, due: 0, booked: ([0; 9], 0), in_window: 0, tally };
        accounts.plan_from(0);
        accounts
    }

    /// Sets the next booking: before the first event or the start of the window that comes after this `round`.
    fn plan_from(&mut self, round: u32) {
        let starts =
            self.events.first().map(|event| event.round).into_iter().chain([self.setup.measuring.from_round]);
        self.due = starts.filter(|&start| start > round).min().map_or(u32::MAX, |start| start - 1);
    }

    /// Books the fights up to the end of this `round`, and adds their points to any `gains` by strategy and foe.
    #[inline(never)]
    pub fn book(&mut self, round: u32, census: &Census, gains: &mut Vec<[i128; 2]>) {
        let now = (census.fights_by_moves(), self.costs(census));
        let (moves, costs) = std::mem::replace(&mut self.booked, now);
        if round >= self.setup.measuring.from_round {
            let units =
                |both: u8| self.rules.gains(both / 3, both % 3).into_iter().map(i128::from).sum::<i128>();
            let fought = (0..9).zip(now.0.iter().zip(moves)).filter(|(_, (now, before))| *now > before);
            self.in_window +=
                fought.map(|(both, (now, before))| i128::from(now - before) * units(both)).sum::<i128>()
                    - (now.1 - costs);
        }
        if let Some(tally) = &mut self.tally {
            let strategies = census.totals.len();
            tally.resize(census.tally.len(), 0);
            tally.iter_mut().zip(&census.tally).for_each(|(before, now)| *before = now - *before);
            gains.resize(strategies * strategies, [0; 2]);
            for (pair, sums) in gains.iter_mut().enumerate() {
                let (own, foe) = (pair / strategies, pair % strategies);
                let [_, gained, lost] = exchange(
                    tally,
                    strategies,
                    &self.rules,
                    self.setup.population[own].strategy.cost,
                    [own, foe],
                );
                *sums = [sums[0] + gained, sums[1] + lost];
            }
            tally.clone_from(&census.tally);
        }
        while let [event, later @ ..] = self.events
            && event.round == round + 1
        {
            (self.rules, self.events) = (event.regime.map_or(self.rules, |regime| regime.rules), later);
        }
        self.plan_from(round + 1);
    }

    /// The units that the strategies' costs have taken since round 0.
    fn costs(&self, census: &Census) -> i128 {
        let strategies = census.totals.len();
        let fights = |pair: usize| census.tally[9 * pair..][..9].iter().sum::<u64>();
        let costly =
            self.setup.population.iter().enumerate().filter(|(_, member)| member.strategy.cost > 0.0);
        let of_strategy = |(own, member): (usize, &Member)| {
            let fights: u64 = (0..strategies)
                .map(|foe| fights(own * strategies + foe) + fights(foe * strategies + own))
                .sum();
            i128::from(fights) * i128::from(self.setup.rules.units_of(member.strategy.cost))
        };
        costly.map(of_strategy).sum()
    }

    /// The points that all sides have made in the window, after their costs.
    pub fn points_in_window(&self) -> f64 {
        self.in_window as f64 / self.setup.rules.units_in_a_point()
    }
}
