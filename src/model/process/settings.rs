//! What defines a process, apart from its payoffs.

/// Who is replaced, and by whose strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Rule {
    Moran,
    DeathBirth,
    Fermi,
    WrightFisher,
    ImitateBest,
}

impl Rule {
    pub fn uses_fitness(self) -> bool {
        matches!(self, Rule::Moran | Rule::DeathBirth | Rule::WrightFisher)
    }

    /// Whether a round updates all agents at once.
    pub fn is_synchronous(self) -> bool {
        matches!(self, Rule::WrightFisher | Rule::ImitateBest)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Fitness {
    /// exp(selection × payoff)
    Exponential,
    /// 1 - selection + selection × payoff
    Linear,
}

/// How an agent's payoff is made of what it earns from each neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Aggregate {
    Mean,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct UpdateSettings {
    pub rule: Rule,
    /// The strength of selection, which is finite and not negative.
    pub selection: f64,
    pub fitness: Fitness,
    pub payoff: Aggregate,
    /// Whether an agent also earns from itself.
    pub self_play: bool,
}

/// Who is whose neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Structure {
    /// So many agents, each a neighbour of all the others.
    Crowd(u32),
    /// The torus of `Graph::lattice`.
    Lattice { width: u32, height: u32, neighbours: u32 },
    /// So many cells of a graph that each tournament is given.
    Graph(u32),
}

impl Structure {
    pub fn agents(self) -> u32 {
        match self {
            Structure::Crowd(agents) | Structure::Graph(agents) => agents,
            Structure::Lattice { width, height, .. } => width * height,
        }
    }
}

impl UpdateSettings {
    /// A weight in proportion to fitness, among candidates whose highest payoff is `best`. That one weighs above 0.
    #[inline(always)]
    pub fn weight(&self, payoff: f64, best: f64) -> f64 {
        match self.fitness {
            Fitness::Exponential if payoff == best => 1.0,
            Fitness::Exponential => libm::exp(self.selection * (payoff - best)),
            Fitness::Linear if self.linear_fitness(best) <= 0.0 => 1.0,
            Fitness::Linear => self.linear_fitness(payoff).max(0.0),
        }
    }

    /// The chance of copying a neighbour whose payoff is higher by `lead`.
    #[inline(always)]
    pub fn fermi(&self, lead: f64) -> f64 {
        1.0 / (1.0 + libm::exp(-self.selection * lead))
    }

    /// Linear fitness, scaled down where strong selection could make it overflow.
    #[inline(always)]
    pub fn linear_fitness(&self, payoff: f64) -> f64 {
        let slope = self.selection.min(1.0);
        let base = (1.0 - self.selection) / self.selection.max(1.0);
        let fitness = base + slope * payoff;
        // 1 - 0.2 - 0.2 × 4 is 0, however it was rounded.
        if fitness.abs() <= 1e-14 * base.abs() { 0.0 } else { fitness }
    }
}
