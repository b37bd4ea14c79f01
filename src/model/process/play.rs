//! A process prepared for a sweep point, and its tournaments.

use std::ops::RangeInclusive;

use fearless_simd::Level;

use super::crowd::{Chances, CrowdProcess};
use super::crowd_generations::CrowdGenerations;
use super::crowd_table::TabledCrowd;
use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::{Neighbourhood, Torus};
use super::payoffs::PayoffUnits;
use super::population::{Kernel, Population, check};
use super::settings::{Fitness, Rule, Structure, UpdateSettings};
use super::space::SpaceProcess;
use super::space_generations::SpaceGenerations;
use super::vector::VectorLattice;
use crate::error::Cancel;
use crate::model::engine::{End, Graph, Halt, Stop, StopCheck};
use crate::model::random::Dice;

/// What all tournaments of a sweep point share.
pub(crate) struct Process {
    pub(super) model: UpdateModel,
    structure: Structure,
    torus: Option<Torus>,
    migration: f64,
}

/// The worst case of a linear fitness that can be negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NegativeFitness {
    pub strategy: usize,
    /// The strategy's payoff among neighbours that are all of the strategy `foe`.
    pub payoff: f64,
    pub foe: usize,
    /// The strongest selection that keeps fitness from being negative.
    pub most_selection: f64,
}

impl Process {
    /// Prepares a process. `payoffs` are the points per fight, by strategy and foe, of up to 256 strategies.
    pub fn new(
        settings: UpdateSettings,
        payoffs: &[Vec<f64>],
        mutation: f64,
        structure: Structure,
        migration: f64,
    ) -> Process {
        let (torus, most_terms) = match structure {
            Structure::Lattice { width, height, neighbours } => {
                (Some(Torus::new(width, height, neighbours)), neighbours + 1)
            }
            Structure::Crowd(agents) | Structure::Graph(agents) => (None, agents),
        };
        let model = UpdateModel { settings, payoffs: PayoffUnits::new(payoffs, most_terms), mutation };
        Process { model, structure, torus, migration }
    }

    /// Whether fitness can be negative where agents have from so few to so many `neighbours`.
    pub fn negative_fitness(&self, neighbours: RangeInclusive<u32>) -> Option<NegativeFitness> {
        let UpdateModel { settings, payoffs, .. } = &self.model;
        if !settings.rule.uses_fitness() || settings.fitness != Fitness::Linear {
            return None;
        }
        // A mean jumps between no neighbours and one. From there on it moves one way, as a sum does.
        let (fewest, most) = neighbours.into_inner();
        let cases = (0..payoffs.strategies).flat_map(|strategy| {
            [fewest, fewest.max(1).min(most), most]
                .map(|neighbours| (strategy, self.model.least_payoff(strategy, neighbours)))
        });
        let (strategy, payoff) = cases.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let foe = (0..payoffs.strategies).min_by_key(|&foe| payoffs.of(strategy)[foe])?;
        let worst = NegativeFitness { strategy, payoff, foe, most_selection: 1.0 / (1.0 - payoff) };
        (self.model.settings.linear_fitness(payoff) < 0.0).then_some(worst)
    }

    /// For a crowd with these `counts`, each change of an agent's strategy that one update might make: the strategy that
    /// it has, the one that it gets, and the chance of that. The rule must update one agent at a time.
    pub fn changes(&self, counts: &[u32]) -> Vec<(usize, usize, f64)> {
        let (mut chances, strategies) = (Chances::new(&self.model, counts), 0..counts.len());
        let pairs = strategies
            .clone()
            .filter(|&from| counts[from] > 0)
            .flat_map(|from| strategies.clone().map(move |to| (from, to)));
        pairs
            .filter(|(from, to)| from != to)
            .map(|(from, to)| (from, to, chances.of_change(from, to, counts)))
            .collect()
    }

    /// About the most bytes that a tournament takes, without its graph.
    pub fn memory(structure: Structure, rule: Rule, migration: f64) -> u64 {
        let moving = if migration > 0.0 { 8 } else { 0 };
        // A lattice's vector kernel takes less, unless the lattice is only a few rows high.
        let (each, rows) = match (structure, rule) {
            (Structure::Crowd(_), _) => (0, 0),
            (_, Rule::Moran) => (41 + moving, 0),
            (Structure::Lattice { width, .. }, Rule::ImitateBest) => (10 + moving, 27 * u64::from(width)),
            _ => (10 + moving, 0),
        };
        (1 << 20) + each * u64::from(structure.agents()) + rows
    }

    /// Plays to the end. `founders` are by strategy, and as many in all as the structure has agents. `graph`
    /// is for [`Structure::Graph`]. `watch` sees round 0 and every later one, and is told of the last.
    pub fn play(
        &self,
        founders: &[u32],
        graph: Option<&Graph>,
        stop: Stop,
        mut dice: Dice,
        cancel: &Cancel,
        mut watch: impl FnMut(u32, &Population, Option<End>),
    ) -> Result<End, Halt> {
        let agents = self.structure.agents();
        assert_eq!((founders.len(), founders.iter().sum()), (self.model.payoffs.strategies, agents));
        let mut population = Population::new(founders);
        let mut kernel = self.kernel(&mut population, graph, &mut dice, cancel)?;
        let mut stop_check = StopCheck::new(stop, founders.iter().copied(), self.model.mutation > 0.0);
        let mut round = 0;
        watch(round, &population, None);
        loop {
            check(cancel)?;
            round += 1;
            kernel.play_round(&mut population, &mut dice, cancel)?;
            let end = stop_check.end_after(round, population.counts.iter().copied());
            watch(round, &population, end);
            if let Some(end) = end {
                return Ok(end);
            }
        }
    }

    /// Places the founders, and picks the quickest kernel that can play them.
    fn kernel<'a>(
        &'a self,
        population: &mut Population,
        graph: Option<&'a Graph>,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<Box<dyn Kernel + 'a>, Halt> {
        let (model, rule, counts) = (&self.model, self.model.settings.rule, &population.counts);
        if let Structure::Crowd(agents) = self.structure {
            return Ok(if agents < 2 {
                Box::new(Alone)
            } else if rule.is_synchronous() {
                Box::new(CrowdGenerations::new(model))
            } else if let Some(tabled) = TabledCrowd::new(model, counts, dice) {
                Box::new(tabled)
            } else {
                Box::new(CrowdProcess::new(model, counts, dice))
            });
        }
        population.place(dice, cancel)?;
        let cells = &population.cells;
        let migration = ProcessMigration::new(self.migration, cells.len(), dice);
        match (&self.torus, VectorLattice::serves(self.structure, rule, model.payoffs.strategies)) {
            (Some(torus), Some(width)) => {
                Ok(Box::new(VectorLattice::new(model, torus, width, migration, Level::new(), dice)))
            }
            (Some(torus), None) => self.kernel_in(torus, migration, cells, dice, cancel),
            (None, _) => {
                let graph = graph.expect("a process on a graph is given one");
                self.kernel_in(graph, migration, cells, dice, cancel)
            }
        }
    }

    fn kernel_in<'a>(
        &'a self,
        space: impl Neighbourhood + 'a,
        migration: ProcessMigration,
        cells: &[u8],
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<Box<dyn Kernel + 'a>, Halt> {
        Ok(match self.model.settings.rule.is_synchronous() {
            true => Box::new(SpaceGenerations::new(&self.model, space, migration, dice)),
            false => Box::new(SpaceProcess::new(&self.model, space, migration, cells, dice, cancel)?),
        })
    }
}

/// The kernel of a lone agent, which never changes.
struct Alone;

impl Kernel for Alone {
    fn play_round(&mut self, _: &mut Population, _: &mut Dice, _: &Cancel) -> Result<(), Halt> {
        Ok(())
    }
}
