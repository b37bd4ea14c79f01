//! A process prepared for a sweep point, and the choice of its kernel.

use std::ops::RangeInclusive;

use fearless_simd::Level;

use super::coded_lattice::{CodedLattice, coded_neighbours};
use super::crowd::{Chances, CrowdProcess};
use super::crowd_generations::CrowdGenerations;
use super::crowd_table::TabledCrowd;
use super::migration::ProcessMigration;
use super::model::UpdateModel;
use super::neighbourhood::{Neighbourhood, Torus};
use super::payoffs::PayoffUnits;
use super::population::{Kernel, Population};
use super::settings::{Fitness, Rule, Structure, UpdateSettings};
use super::space::SpaceProcess;
use super::space_generations::SpaceGenerations;
use super::standings::{MOST_COPIED, Standings, busy_hubs};
use super::vector::VectorLattice;
use crate::error::Cancel;
use crate::model::engine::{Graph, Halt};
use crate::model::random::Dice;
use crate::model::samplers::Trials;

/// What all tournaments of a sweep point share.
pub(crate) struct Process {
    pub(super) model: UpdateModel,
    pub(super) structure: Structure,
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
        let (each, more) = match (structure, rule) {
            (Structure::Crowd(_), _) => (0, 0),
            // The hubs of a graph may get copies of all that is kept for its cells.
            (Structure::Graph(cells), Rule::Moran) => {
                (41 + moving, 40 * (u64::from(cells).pow(2) / 8).min(MOST_COPIED as u64))
            }
            (_, Rule::Moran) => (41 + moving, 0),
            (Structure::Lattice { width, .. }, Rule::ImitateBest) => (10 + moving, 27 * u64::from(width)),
            _ => (10 + moving, 0),
        };
        (1 << 20) + each * u64::from(structure.agents()) + more
    }

    /// The quickest kernel that can play the `population`. A table of a crowd's states is only worth making for a process
    /// that `is_first` in its tournament, since a thread keeps one table.
    pub(super) fn kernel<'a>(
        &'a self,
        population: &mut Population,
        graph: Option<&'a Graph>,
        is_first: bool,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<Box<dyn Kernel + 'a>, Halt> {
        let (model, rule, counts) = (&self.model, self.model.settings.rule, &population.counts);
        if let Structure::Crowd(agents) = self.structure {
            return Ok(if agents < 2 {
                Box::new(Alone)
            } else if rule.is_synchronous() {
                Box::new(CrowdGenerations::new(model))
            } else if is_first && let Some(tabled) = TabledCrowd::new(model, counts, dice) {
                Box::new(tabled)
            } else {
                Box::new(CrowdProcess::new(model, counts, dice))
            });
        }
        let (cells, strategies) = (&mut population.cells, model.payoffs.strategies);
        let migration = ProcessMigration::new(self.migration, cells.len(), dice);
        let mutation = Trials::new(model.mutation, dice);
        let Some(torus) = &self.torus else {
            return self.kernel_in(
                graph.expect("a process on a graph is given one"),
                mutation,
                migration,
                cells,
                cancel,
            );
        };
        Ok(match coded_neighbours(self.structure, rule, strategies) {
            Some(4) => Box::new(CodedLattice::<4>::new(model, torus, cells, mutation, migration)),
            Some(_) => Box::new(CodedLattice::<8>::new(model, torus, cells, mutation, migration)),
            None if VectorLattice::serves(self.structure, rule, strategies) => {
                Box::new(VectorLattice::new(model, torus, mutation, migration, Level::new()))
            }
            None => self.kernel_in(torus, mutation, migration, cells, cancel)?,
        })
    }

    fn kernel_in<'a>(
        &'a self,
        space: impl Neighbourhood + 'a,
        mutation: Trials,
        migration: ProcessMigration,
        cells: &mut [u8],
        cancel: &Cancel,
    ) -> Result<Box<dyn Kernel + 'a>, Halt> {
        let model = &self.model;
        if model.settings.rule.is_synchronous() {
            return Ok(Box::new(SpaceGenerations::new(model, space, mutation, migration)));
        }
        let standings = Standings::new(model, space, busy_hubs(model, space, cells.len()), cells, cancel)?;
        Ok(Box::new(SpaceProcess { standings, mutation, migration }))
    }
}

/// The kernel of a lone agent, which never changes.
struct Alone;

impl Kernel for Alone {
    fn play_round(&mut self, _: &mut Population, _: &mut Dice, _: &Cancel) -> Result<(), Halt> {
        Ok(())
    }
}
