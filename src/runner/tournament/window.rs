//! Following a tournament through every round of the window that its measures are taken over.

use super::accounts::Accounts;
use super::rounds::RoundState;
use crate::model::engine::Census;
use crate::results::record::{Standing, WindowMeans};
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;

pub(super) struct Window<'a> {
    setup: &'a Setup,
    /// Where each half begins, and the round after the last. Of an odd number, the second half has more.
    bounds: [u32; 3],
    /// The first round that has not been added.
    next: u32,
    /// Each strategy's shares, added up for each half.
    shares: &'a mut [[f64; 2]],
    /// The living agents, added up.
    agents: u64,
    /// The parts of the opinions that were good, added up, and the number of rounds that had opinions.
    standing: (f64, u32),
    /// The fights of each pair of moves before the window, or until it begins, before the latest round.
    before: [u64; 9],
}

/// `sum` after so many additions of 1, each of them rounded as it would have been in its own round.
fn plus_ones(mut sum: f64, mut ones: u32) -> f64 {
    while ones > 0 {
        // Below the next power of two, such additions are exact.
        let power = (sum as u64 + 1).next_power_of_two() as f64;
        let exact = ((power - sum).ceil() as u32 - 1).min(ones - 1);
        (sum, ones) = (sum + f64::from(exact) + 1.0, ones - exact - 1);
    }
    sum
}

impl<'a> Window<'a> {
    /// `shares` has zeros for each strategy.
    pub fn new(setup: &'a Setup, shares: &'a mut [[f64; 2]]) -> Window<'a> {
        let (first, end) = (setup.measuring.from_round, setup.stop.rounds + 1);
        let bounds = [first, first + (end - first) / 2, end];
        Window { setup, bounds, next: first, shares, agents: 0, standing: (0.0, 0), before: [0; 9] }
    }

    /// The first round after this one that the window must see, even in a stalemate.
    #[inline]
    pub fn wanted_after(&self, round: u32) -> u32 {
        if round + 1 < self.bounds[0] { self.bounds[0] - 1 } else { u32::MAX }
    }

    /// How many of these `rounds` lie in each half.
    fn in_halves(&self, [first, end]: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|half| end.min(self.bounds[half + 1]).saturating_sub(first.max(self.bounds[half])))
    }

    /// Adds the rounds before this one that a stalemate passed over. One strategy had all the agents in them.
    #[cold]
    fn catch_up(&mut self, round: u32, state: &impl RoundState) {
        let passed = self.in_halves([self.next, round]);
        for (sums, count) in self.shares.iter_mut().zip(state.counts()).filter(|(_, count)| *count > 0) {
            *sums = [0, 1].map(|half| plus_ones(sums[half], passed[half]));
            self.agents += u64::from(count) * u64::from(round - self.next);
        }
    }

    /// Adds any round but the last.
    #[inline]
    pub fn add(&mut self, round: u32, state: &impl RoundState) {
        if round < self.bounds[0] {
            return state.census().into_iter().for_each(|census| self.before = census.fights_by_moves());
        }
        let (half, agents) = (usize::from(round >= self.bounds[1]), self.begin(round, state));
        let total = f64::from(agents.max(1));
        self.shares
            .iter_mut()
            .zip(state.counts())
            .for_each(|(sums, count)| sums[half] += f64::from(count) / total);
    }

    /// Adds all of a round in the window but its shares. Returns the number of agents.
    #[inline]
    fn begin(&mut self, round: u32, state: &impl RoundState) -> u32 {
        if round > self.next {
            self.catch_up(round, state);
        }
        if let Some(part) = state.good_part() {
            self.standing = (self.standing.0 + part, self.standing.1 + 1);
        }
        let agents = state.counts().sum::<u32>();
        (self.agents, self.next) = (self.agents + u64::from(agents), round + 1);
        agents
    }

    /// Adds the last round, whose shares hold to the end. Returns the window's fights, lies and trusts, and its means.
    pub fn finish(
        &mut self,
        round: u32,
        state: &impl RoundState,
        accounts: &Accounts,
        standings: &mut [Standing],
    ) -> ([u64; 3], WindowMeans) {
        let ([first, _, end], agents) = (self.bounds, state.counts().sum::<u32>());
        if round >= first {
            self.begin(round, state);
        }
        let [lengths, left] = [0, round].map(|start| self.in_halves([start, end]).map(f64::from));
        for ((standing, sums), count) in standings.iter_mut().zip(&*self.shares).zip(state.counts()) {
            let [first, second] =
                [0, 1].map(|half| sums[half] + left[half] * (f64::from(count) / f64::from(agents.max(1))));
            standing.dominance = (first + second) / (lengths[0] + lengths[1]);
            standing.trend =
                if lengths[0] > 0.0 { (second / lengths[1] - first / lengths[0]) as f32 } else { 0.0 };
        }
        let now = state.census().map_or([0; 9], Census::fights_by_moves);
        let moves: [u64; 9] = std::array::from_fn(|moves| now[moves] - self.before[moves]);
        let attacks: [u64; 3] = std::array::from_fn(|attack| moves[3 * attack..][..3].iter().sum());
        let fights = attacks.iter().sum();
        let counts = [fights, fights - attacks[0], moves[0] + moves[3] + moves[6]];
        // Stored experiments of the first method version must give their tables again when they grow.
        if self.setup.method_version == MethodVersion::First {
            return (counts, WindowMeans::default());
        }
        let has_fights = round >= first && fights > 0;
        // Round 0 has payoffs only where they take no fights.
        let paid_rounds = end - first.max(self.setup.has_fights().into());
        let agent_rounds = self.agents + u64::from(agents) * u64::from(end - self.next);
        let means = WindowMeans {
            size: Some(agent_rounds as f64 / f64::from(end - first) / f64::from(self.setup.rules.capacity)),
            payoff: match state.payoff_sum() {
                Some(sum) => Some(sum / f64::from(paid_rounds)),
                None => has_fights.then(|| accounts.points_in_window() / (2 * fights) as f64),
            },
            information: has_fights.then(|| information(attacks)),
            standing: (self.standing.1 > 0).then(|| self.standing.0 / f64::from(self.standing.1)),
        };
        (counts, means)
    }
}

/// 1 less the entropy of the attack moves, as a part of the most that three moves allow.
fn information(attacks: [u64; 3]) -> f64 {
    const LN_3: f64 = 1.098_612_288_668_109_8;
    let (fights, mut entropy) = (attacks.iter().sum::<u64>() as f64, 0.0);
    for count in attacks {
        if count > 0 {
            let part = count as f64 / fights;
            entropy -= part * libm::log(part);
        }
    }
    (1.0 - entropy / LN_3).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Dice;

    #[test]
    fn ones_added_at_once_are_rounded_as_they_are_one_by_one() {
        let dice = &mut Dice::new(1);
        for _ in 0..2000 {
            let sum = f64::from(dice.below(70)) + dice.fraction() * f64::from(dice.below(2));
            let ones = dice.below(5000);
            assert_eq!(plus_ones(sum, ones), (0..ones).fold(sum, |sum, _| sum + 1.0));
        }
    }
}
