//! How many candidates and games a search spends. Every number here is part of what a seed gives.

/// A trial is a few games of one candidate. The other numbers of each stage are trials a candidate.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub games_of_a_trial: u32,
    pub offspring: usize,
    /// The parents, and as many of the best offspring, are scored again in each generation.
    pub parents: usize,
    pub again: u32,
    /// A choice among many is narrowed to a few, and those are then told apart.
    pub screening: u32,
    pub selection: u32,
    pub report: u32,
    /// The default number of generations.
    pub generations: u32,
}

impl Effort {
    /// The effort where scores are computed exactly, so that one trial is enough.
    pub const EXACT: Effort = Effort {
        games_of_a_trial: 1,
        offspring: 40,
        parents: 8,
        again: 0,
        screening: 1,
        selection: 1,
        report: 1,
        generations: 200,
    };

    pub const SAMPLED: Effort =
        Effort { games_of_a_trial: 4, again: 4, screening: 6, selection: 100, report: 250, ..Effort::EXACT };

    /// The effort with outside agents, which are a hundred to ten thousand times as slow.
    pub const OUTSIDE: Effort = Effort {
        games_of_a_trial: 1,
        offspring: 16,
        parents: 4,
        again: 2,
        screening: 1,
        selection: 12,
        report: 100,
        generations: 20,
    };

    /// The number of candidates that screening leaves.
    pub const FINALISTS: usize = 3;

    /// The most candidates that one step of pruning screens.
    pub const MOST_MERGES: usize = 64;

    pub fn trials_of_a_choice(self, among: usize) -> u64 {
        among as u64 * u64::from(self.screening) + Effort::FINALISTS as u64 * u64::from(self.selection)
    }

    /// The trials that it takes to find which of so many `conditions` a champion can do without.
    pub fn trials_of_conditions(self, conditions: usize) -> u64 {
        conditions as u64 * u64::from(self.selection)
    }

    /// No search plays more trials than this to evolve and prune its champion.
    pub fn most_trials(self, generations: u32, states: usize, founders: usize) -> u64 {
        let (offspring, parents) = (self.offspring as u64, self.parents as u64);
        let evolving = founders as u64
            + u64::from(generations) * (offspring + parents + 2 * parents * u64::from(self.again));
        let merging: u64 =
            (2..=states).map(|left| self.trials_of_a_choice(Effort::MOST_MERGES.min(left * left))).sum();
        evolving + parents * u64::from(self.selection) + merging + self.trials_of_a_choice(6 * states + 1)
    }
}
