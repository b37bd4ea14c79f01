//! Each kernel against the plain rules.

use fearless_simd::Level;

use super::plain::Plain;
use super::*;
use crate::model::engine::Script;
use crate::model::process::Structure;
use crate::model::process::crowd::CrowdProcess;
use crate::model::process::migration::ProcessMigration;
use crate::model::process::neighbourhood::Torus;
use crate::model::process::population::Kernel;
use crate::model::process::space_generations::SpaceGenerations;
use crate::model::process::vector::VectorLattice;
use crate::model::samplers::Trials;

const FOUNDERS: [u32; 3] = [5, 3, 1];
const SAMPLES: u64 = 4000;

/// Settings with mutation rates. Strong selection shows overflow, and the last has agents without fitness.
pub(super) fn variants(rule: Rule) -> [(UpdateSettings, f64); 4] {
    [
        (settings(rule, 0.7), 0.0),
        (UpdateSettings { payoff: Aggregate::Sum, self_play: true, ..settings(rule, 0.3) }, 0.2),
        (UpdateSettings { self_play: true, ..settings(rule, 1e308) }, 0.05),
        (UpdateSettings { fitness: Fitness::Linear, ..settings(rule, 1.0) }, 0.1),
    ]
}

fn payoffs() -> [Vec<f64>; 3] {
    [vec![0.0, 0.0, 2.0], vec![0.0, 1.0, 0.5], vec![3.0, 0.0, 1.0]]
}

pub(super) fn after(
    rounds: u32,
    kernel: &mut dyn Kernel,
    mut population: Population,
    dice: &mut Dice,
) -> Population {
    (0..rounds).for_each(|_| kernel.play_round(&mut population, dice, &Cancel::default()).unwrap());
    population
}

/// Compares two rounds of `quick` with two plain ones. Among some thousand figures, none is five errors off.
fn agrees(process: &Process, graph: &Graph, migration: f64, quick: impl Fn(u64) -> Population) {
    let dice = &mut Dice::new(u64::MAX);
    let plain = |_| {
        let mut population = Population::new(&FOUNDERS);
        population.place(&Script::default(), dice, &Cancel::default()).unwrap();
        // Fixation ends a tournament, but changes none of the figures.
        after(2, &mut Plain { model: &process.model, graph, migration }, population, dice)
    };
    let ends: [Vec<_>; 2] = [(0..SAMPLES).map(quick).collect(), (0..SAMPLES).map(plain).collect()];
    let has_cells = !ends[0][0].cells.is_empty();
    let figure = |end: &Population, figure: usize| match figure {
        0..3 => end.births[figure] as f64,
        3..6 => end.deaths[figure - 3] as f64,
        6..9 => f64::from(end.counts[figure - 6].pow(2)),
        _ => {
            let alike = |cell: u32| {
                graph
                    .neighbours(cell)
                    .iter()
                    .filter(|&&other| end.cells[other as usize] == end.cells[cell as usize])
                    .count()
            };
            (0..graph.cells()).map(alike).sum::<usize>() as f64
        }
    };
    for number in 0..9 + usize::from(has_cells) {
        let [quick, plain] = ends.each_ref().map(|ends| estimate(ends.iter().map(|end| figure(end, number))));
        let is_near = (quick[0] - plain[0]).abs() <= 5.0 * (quick[1] + plain[1]).sqrt();
        assert!(is_near, "figure {number} of {:?}: {quick:?} for {plain:?}", process.model.settings);
    }
}

#[test]
fn a_crowd_plays_as_a_complete_graph_with_or_without_a_table() {
    let complete = Graph::from_edges(9, (0..9).flat_map(|a| (0..a).map(move |b| [a, b])));
    for (settings, mutation) in RULES.into_iter().flat_map(variants) {
        let process = Process::new(settings, &payoffs(), mutation, Structure::Crowd(9), 0.0);
        agrees(&process, &complete, 0.0, |seed| last(&process, &FOUNDERS, None, 2, seed));
        if !settings.rule.is_synchronous() {
            agrees(&process, &complete, 0.0, |seed| {
                let dice = &mut Dice::new(seed);
                after(
                    2,
                    &mut CrowdProcess::new(&process.model, &FOUNDERS, dice),
                    Population::new(&FOUNDERS),
                    dice,
                )
            });
        }
    }
}

#[test]
fn a_graph_with_a_hub_and_a_lone_agent_plays_by_the_plain_rules() {
    let graph = Graph::from_edges(9, [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [4, 6], [6, 7], [7, 8]]);
    for ((settings, mutation), migration) in
        RULES.into_iter().flat_map(variants).zip([0.0, 0.6, 2.5].into_iter().cycle())
    {
        let process = Process::new(settings, &payoffs(), mutation, Structure::Graph(9), migration);
        agrees(&process, &graph, migration, |seed| last(&process, &FOUNDERS, Some(&graph), 2, seed));
    }
}

#[test]
fn a_lattice_plays_by_the_plain_rules() {
    let shapes =
        [(3, 3, 4, 0.0), (9, 1, 8, 1.0), (3, 3, 4, 0.3), (3, 3, 8, 0.0), (9, 1, 4, 1.2)].into_iter().cycle();
    for ((settings, mutation), (width, height, neighbours, migration)) in
        RULES.into_iter().flat_map(variants).zip(shapes)
    {
        let process = Process::new(
            settings,
            &payoffs(),
            mutation,
            Structure::Lattice { width, height, neighbours },
            migration,
        );
        let graph = Graph::lattice(width, height, neighbours);
        agrees(&process, &graph, migration, |seed| last(&process, &FOUNDERS, None, 2, seed));
    }
}

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels
        .extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten());
    levels.push(best);
    levels
}

#[test]
fn vectors_give_the_plain_cells_on_every_instruction_set() {
    let dice = &mut Dice::new(1);
    for case in 0..600 {
        let (width, height) = (3 + dice.below([3, 140][case % 2]), 3 + dice.below(5));
        let (neighbours, strategies) = (4 + 4 * dice.below(2), 1 + dice.below(8) as usize);
        let kind = dice.below(5);
        let mut payoff = || match kind {
            0 => f64::from(dice.below(2)),
            1 => 0.1 * f64::from(dice.below(7)) - 0.3,
            2 => f64::from(dice.below(3)) * 1e6 + f64::from(dice.below(3)) * 0.001,
            3 => f64::from(dice.below(256)),
            _ => dice.fraction() - 0.5,
        };
        let payoffs: Vec<Vec<f64>> =
            (0..strategies).map(|_| (0..strategies).map(|_| payoff()).collect()).collect();
        let mut founders = vec![0; strategies];
        (0..width * height).for_each(|_| founders[dice.below(strategies as u32) as usize] += 1);
        let mut start = Population::new(&founders);
        start.place(&Script::default(), dice, &Cancel::default()).unwrap();

        let settings = UpdateSettings { self_play: dice.below(2) == 1, ..settings(Rule::ImitateBest, 0.0) };
        let mutation = if case % 5 == 0 { 0.1 } else { 0.0 };
        let process =
            Process::new(settings, &payoffs, mutation, Structure::Lattice { width, height, neighbours }, 0.0);
        let (model, torus) = (&process.model, &Torus::new(width, height, neighbours));
        let mutation_trials = || Trials::new(mutation, &mut Dice::new(0));
        let play = |kernel: &mut dyn Kernel| after(3, kernel, start.clone(), &mut dice.clone());
        let vectors = |level| {
            play(&mut VectorLattice::new(model, torus, mutation_trials(), ProcessMigration::None, level))
        };
        let mut ends: Vec<_> = levels().into_iter().map(vectors).collect();
        // The other kernels draw their mutants in another order.
        if mutation == 0.0 {
            ends.push(play(&mut Plain {
                model,
                graph: &Graph::lattice(width, height, neighbours),
                migration: 0.0,
            }));
            ends.push(play(&mut SpaceGenerations::new(
                model,
                torus,
                mutation_trials(),
                ProcessMigration::None,
            )));
        }
        assert!(
            ends.iter().all(|end| *end == ends[0]),
            "{width} × {height}, {neighbours} neighbours, {payoffs:?}"
        );
    }
}
