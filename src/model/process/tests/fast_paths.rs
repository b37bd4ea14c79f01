//! Each fast path against the general one, draw for draw, and the mean payoff of every kernel.

use super::kernels::{after, variants};
use super::plain::Plain;
use super::{RULES, play, settings};
use crate::error::Cancel;
use crate::model::engine::graph::Graph;
use crate::model::engine::{End, Script};
use crate::model::process::coded_lattice::coded_neighbours;
use crate::model::process::fitness_tree::FitnessTree;
use crate::model::process::migration::ProcessMigration;
use crate::model::process::neighbourhood::{Neighbourhood, Torus};
use crate::model::process::space::SpaceProcess;
use crate::model::process::standings::{Standings, busy_hubs};
use crate::model::process::{Population, Process, Rule, Structure};
use crate::model::random::Dice;
use crate::model::samplers::Trials;

fn random_payoffs(strategies: usize, dice: &mut Dice) -> Vec<Vec<f64>> {
    let are_whole = dice.below(2) == 0;
    let mut payoff = || if are_whole { f64::from(dice.below(4)) } else { 3.0 * dice.fraction() };
    (0..strategies).map(|_| (0..strategies).map(|_| payoff()).collect()).collect()
}

fn random_founders(strategies: usize, agents: u32, dice: &mut Dice) -> Vec<u32> {
    let mut founders = vec![0; strategies];
    (0..agents).for_each(|_| founders[dice.below(strategies as u32) as usize] += 1);
    founders
}

/// The population and the next draw after three rounds of the process's own kernel, and after three of the general one
/// without copies for hubs and with levels in its tree.
fn quick_and_general(
    process: &Process,
    space: impl Neighbourhood,
    graph: Option<&Graph>,
    migration: f64,
    dice: &mut Dice,
) -> [(Population, u64); 2] {
    let (model, cancel) = (&process.model, &Cancel::default());
    let mut start =
        Population::new(&random_founders(model.payoffs.strategies, process.structure.agents(), dice));
    start.place(&Script::default(), dice, cancel).unwrap();
    let [quick_dice, dice] = &mut [dice.clone(), dice.clone()];
    let mut quick = process.kernel(&mut start, graph, true, quick_dice, cancel).unwrap();
    let migration = ProcessMigration::new(migration, start.cells.len(), dice);
    let mut standings = Standings::new(model, space, Vec::new(), &mut start.cells, cancel).unwrap();
    standings.current().tree.iter_mut().for_each(FitnessTree::keep_levels);
    let mut general = SpaceProcess { standings, mutation: Trials::new(model.mutation, dice), migration };
    [
        (after(3, &mut *quick, start.clone(), quick_dice), quick_dice.bits()),
        (after(3, &mut general, start, dice), dice.bits()),
    ]
}

#[test]
fn a_lattice_of_codes_and_a_tree_without_levels_draw_what_the_general_kernel_draws() {
    let (dice, mut coded) = (&mut Dice::new(1), 0);
    let cases = [Rule::Fermi, Rule::DeathBirth, Rule::Moran].into_iter().flat_map(variants).cycle();
    for (settings, mutation) in cases.take(360) {
        let (neighbours, strategies) = (4 + 4 * dice.below(2), 1 + dice.below(5) as usize);
        let (width, migration) = (3 + dice.below(60), [0.0, 0.0, 0.4, 2.5][dice.below(4) as usize]);
        let height = 3 + dice.below(5000 / width);
        let structure = Structure::Lattice { width, height, neighbours };
        coded += u32::from(coded_neighbours(structure, settings.rule, strategies).is_some());
        let process =
            Process::new(settings, &random_payoffs(strategies, dice), mutation, structure, migration);
        let [quick, general] =
            quick_and_general(&process, &Torus::new(width, height, neighbours), None, migration, dice);
        assert!(
            quick == general,
            "{structure:?}, {settings:?}, {strategies} strategies, migration {migration}"
        );
    }
    assert!(coded > 150, "{coded}");
}

#[test]
fn copies_for_hubs_change_no_draw() {
    let (dice, mut most_hubs) = (&mut Dice::new(1), 0);
    for (settings, mutation) in variants(Rule::Moran).into_iter().cycle().take(24) {
        let (hubs, cells, strategies) =
            (1 + dice.below(3), 500 + dice.below(200), 2 + dice.below(2) as usize);
        let spokes = (1..cells).map(|leaf| [leaf, leaf.saturating_sub(1) % hubs]);
        let graph =
            Graph::from_edges(cells, spokes.chain((0..20).map(|_| [dice.below(cells), dice.below(cells)])));
        let migration = [0.0, 0.1, 1.5][dice.below(3) as usize];
        let process = Process::new(
            settings,
            &random_payoffs(strategies, dice),
            mutation,
            Structure::Graph(cells),
            migration,
        );
        most_hubs = most_hubs.max(busy_hubs(&process.model, &graph, cells as usize).len());
        let [quick, general] = quick_and_general(&process, &graph, Some(&graph), migration, dice);
        assert!(quick == general, "{hubs} hubs, {settings:?}, migration {migration}");
    }
    assert!(most_hubs >= 2);
}

#[test]
fn every_kernel_adds_up_the_mean_payoff_of_the_agents_after_each_round() {
    let dice = &mut Dice::new(1);
    for (case, (settings, mutation)) in (0..400).zip(RULES.into_iter().flat_map(variants).cycle()) {
        let (width, height, neighbours) =
            (2 + dice.below([20, 300][usize::from(case % 7 == 0)]), 3 + dice.below(6), 4 + 4 * dice.below(2));
        let (strategies, agents) = (1 + dice.below(6) as usize, width * height);
        let (structure, graph) = match dice.below(4) {
            0 => {
                (Structure::Crowd(9), Graph::from_edges(9, (0..9).flat_map(|a| (0..a).map(move |b| [a, b]))))
            }
            1 => (Structure::Graph(agents), Graph::scale_free(agents, 2, dice)),
            _ => {
                (Structure::Lattice { width, height, neighbours }, Graph::lattice(width, height, neighbours))
            }
        };
        let migration = [0.0, 0.0, 0.5, 2.0][dice.below(4) as usize];
        let process =
            Process::new(settings, &random_payoffs(strategies, dice), mutation, structure, migration);
        let (plain, mut sum) = (Plain { model: &process.model, graph: &graph, migration }, 0.0);
        let watch = |round: u32, population: &Population, end: Option<End>| {
            let lined_up = (0..).zip(&population.counts).flat_map(|(own, &count)| vec![own; count as usize]);
            let cells =
                if population.cells.is_empty() { lined_up.collect() } else { population.cells.clone() };
            sum += f64::from(if end.is_some() { 6 - round } else { round.min(1) }) * plain.mean(&cells);
            assert!(
                end.is_none() || (population.payoff_sum - sum).abs() < 1e-9,
                "{structure:?}, {settings:?}"
            );
        };
        let founders = random_founders(strategies, structure.agents(), dice);
        play(&process, &founders, Some(&graph), [5, case], &Cancel::default(), watch).unwrap();
    }
}

#[test]
fn the_mean_payoff_of_a_tall_lattice_of_one_kind_does_not_overflow() {
    for height in [30, 31, 32, 63, 200] {
        let structure = Structure::Lattice { width: 5, height, neighbours: 8 };
        let payoffs = [vec![0.0, 0.0], vec![0.0, 3.0]];
        let process = Process::new(settings(Rule::ImitateBest, 0.0), &payoffs, 1e-12, structure, 0.0);
        let (graph, mut sum) = (Graph::lattice(5, height, 8), 0.0);
        let each =
            Plain { model: &process.model, graph: &graph, migration: 0.0 }
                .mean(&vec![1; 5 * height as usize]);
        let watch = |_, population: &Population, _| sum = population.payoff_sum;
        play(&process, &[0, 5 * height], Some(&graph), [5, 1], &Cancel::default(), watch).unwrap();
        assert!(each > 0.0 && (sum - 5.0 * each).abs() < 1e-9, "{height}: {sum}");
    }
}
