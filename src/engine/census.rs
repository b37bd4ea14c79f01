//! The counters of a tournament.

/// One strategy's totals since round 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Ledger {
    pub initial: u32,
    pub births: u64,
    /// Indexed by `Cause`.
    pub deaths: [u64; 4],
    pub blocked: u64,
}

impl Ledger {
    pub fn all_deaths(&self) -> u64 {
        self.deaths.iter().sum()
    }

    pub fn count(&self) -> u32 {
        (u64::from(self.initial) + self.births - self.all_deaths()) as u32
    }
}

pub(crate) struct Census {
    pub ledgers: Vec<Ledger>,
    pub fights: u64,
    /// Fights by attacker's strategy, defender's strategy, attack and defence. Empty if not kept.
    pub tally: Vec<u64>,
}

impl Census {
    /// `tallies` keeps the counter that every behaviour statistic comes from.
    pub fn new(population: impl IntoIterator<Item = u32>, tallies: bool) -> Census {
        let ledgers: Vec<_> =
            population.into_iter().map(|initial| Ledger { initial, ..Ledger::default() }).collect();
        Census { fights: 0, tally: vec![0; if tallies { ledgers.len().pow(2) * 9 } else { 0 }], ledgers }
    }

    pub fn counts(&self) -> impl Iterator<Item = u32> + Clone {
        self.ledgers.iter().map(Ledger::count)
    }
}
