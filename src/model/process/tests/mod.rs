mod edges;
mod fast_paths;
mod kernels;
mod plain;
mod reference;

use super::{Aggregate, Course, Fitness, Population, Process, Rule, UpdateSettings};
use crate::error::Cancel;
use crate::model::engine::{End, Graph, Halt, Script, Stop};
use crate::model::random::Dice;

const RULES: [Rule; 5] = [Rule::Moran, Rule::DeathBirth, Rule::Fermi, Rule::WrightFisher, Rule::ImitateBest];

fn settings(rule: Rule, selection: f64) -> UpdateSettings {
    UpdateSettings {
        rule,
        selection,
        fitness: Fitness::Exponential,
        payoff: Aggregate::Mean,
        self_play: false,
    }
}

fn play(
    process: &Process,
    founders: &[u32],
    graph: Option<&Graph>,
    [rounds, seed]: [u32; 2],
    cancel: &Cancel,
    watch: impl FnMut(u32, &Population, Option<End>),
) -> Result<End, Halt> {
    let (processes, script, dice) =
        (std::slice::from_ref(process), &Script::default(), Dice::new(seed.into()));
    Course { processes, founders, script, graph, measured_from: 1, dice, cancel }
        .play(Stop { rounds, fixation: true, stable: None }, watch)
}

fn last(process: &Process, founders: &[u32], graph: Option<&Graph>, rounds: u32, seed: u64) -> Population {
    let mut last = None;
    let watch = |_, population: &Population, end: Option<_>| last = end.map(|_| population.clone());
    play(process, founders, graph, [rounds, seed as u32], &Cancel::default(), watch).unwrap();
    last.unwrap()
}

/// The mean, and the square of its standard error.
fn estimate(values: impl ExactSizeIterator<Item = f64>) -> [f64; 2] {
    let n = values.len() as f64;
    let [sum, squares] =
        values.fold([0.0; 2], |[sum, squares], value| [sum + value, squares + value * value]);
    [sum / n, (squares - sum * sum / n).max(0.0) / (n - 1.0) / n]
}
