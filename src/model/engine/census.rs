//! The counters of a tournament.

use super::spare;

/// One strategy's totals since round 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct StrategyTotals {
    /// The founders, plus the agents that events have added, less those that they have removed.
    base: i64,
    pub births: u64,
    /// Deaths, indexed by `Cause`.
    pub deaths: [u64; 4],
    pub(super) blocked: u64,
}

impl StrategyTotals {
    pub fn all_deaths(&self) -> u64 {
        self.deaths.iter().sum()
    }

    pub fn count(&self) -> u32 {
        (self.base + self.births as i64 - self.all_deaths() as i64) as u32
    }
}

pub(crate) struct Census {
    pub totals: Vec<StrategyTotals>,
    /// Fights by `Pairing::both_moves`. Sixteen places need no bounds check.
    pub(super) moves: [u64; 16],
    /// Fights by attacker's strategy, defender's strategy, attack and defence. Empty if not kept.
    pub tally: Vec<u64>,
    /// Blocked births of attackers and defenders beyond those in `totals`, by their fights' place in the tally.
    pub(super) blocked: Vec<[u64; 2]>,
    /// By strategy, the agents that events have added and removed. It is empty before the first event.
    pub transfers: Vec<[u64; 2]>,
    /// The counts just after the latest events.
    pub after_events: Vec<u32>,
}

impl Drop for Census {
    fn drop(&mut self) {
        spare::keep(&mut self.totals);
        spare::keep(&mut self.tally);
    }
}

impl Census {
    /// A census of founders. With `tallies` it keeps the tally that every behaviour statistic comes from.
    pub fn new(population: impl IntoIterator<Item = u32>, tallies: bool) -> Census {
        let (mut totals, mut tally) = (spare::take_empty(), spare::take_empty());
        totals.extend(
            population
                .into_iter()
                .map(|initial| StrategyTotals { base: initial.into(), ..StrategyTotals::default() }),
        );
        let places = if tallies { totals.len().pow(2) * 9 } else { 0 };
        // A newly allocated tally takes memory only where it is used.
        if places > tally.capacity() {
            tally = vec![0; places];
        }
        tally.resize(places, 0);
        Census {
            moves: [0; 16],
            tally,
            totals,
            blocked: Vec::new(),
            transfers: Vec::new(),
            after_events: Vec::new(),
        }
    }

    /// Counts agents that an event adds and removes.
    pub(super) fn transfer(&mut self, kind: usize, [added, removed]: [u32; 2]) {
        self.totals[kind].base += i64::from(added) - i64::from(removed);
        let sums = &mut self.transfers[kind];
        *sums = [sums[0] + u64::from(added), sums[1] + u64::from(removed)];
    }

    /// The fights by `Pairing::both_moves`.
    pub fn fights_by_moves(&self) -> [u64; 9] {
        std::array::from_fn(|moves| self.moves[moves])
    }

    pub fn fights(&self) -> u64 {
        self.moves[..9].iter().sum()
    }

    /// A strategy's blocked births, if the tally is kept.
    #[inline]
    pub fn blocked(&self, kind: usize) -> u64 {
        if self.blocked.is_empty() {
            return self.totals[kind].blocked;
        }
        let (strategies, places) = (self.totals.len(), |pair: usize| &self.blocked[9 * pair..][..9]);
        let as_attacker = (0..strategies).flat_map(|foe| places(kind * strategies + foe)).map(|both| both[0]);
        let as_defender = (0..strategies).flat_map(|foe| places(foe * strategies + kind)).map(|both| both[1]);
        self.totals[kind].blocked + as_attacker.chain(as_defender).sum::<u64>()
    }

    /// Each strategy's births and deaths.
    pub fn turnover(&self) -> impl Iterator<Item = [u64; 2]> {
        self.totals.iter().map(|own| [own.births, own.all_deaths()])
    }

    pub fn counts(&self) -> impl Iterator<Item = u32> + Clone {
        self.totals.iter().map(StrategyTotals::count)
    }
}
