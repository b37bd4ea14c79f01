//! Limits, endings and refusals.

use super::*;
use crate::model::engine::{End, Halt};
use crate::model::process::Structure;

fn dilemma() -> [Vec<f64>; 2] {
    [vec![4.0, -1.0], vec![5.0, 0.0]]
}

#[test]
fn linear_fitness_may_be_zero_but_not_negative() {
    let worst = |rule, selection, payoff, neighbours| {
        let settings = UpdateSettings { fitness: Fitness::Linear, payoff, ..settings(rule, selection) };
        let found =
            Process::new(settings, &dilemma(), 0.0, Structure::Graph(9), 0.0).negative_fitness(neighbours)?;
        Some((found.strategy, found.foe, found.payoff, found.most_selection))
    };
    assert_eq!(worst(Rule::Moran, 0.2, Aggregate::Sum, 1..=4), None);
    assert_eq!(worst(Rule::Moran, 0.21, Aggregate::Sum, 1..=4), Some((0, 1, -4.0, 0.2)));
    assert_eq!(worst(Rule::Moran, 0.5, Aggregate::Mean, 0..=4), None);
    assert_eq!(worst(Rule::WrightFisher, 0.6, Aggregate::Mean, 0..=4), Some((0, 1, -1.0, 0.5)));
    assert_eq!(worst(Rule::Fermi, 9.0, Aggregate::Sum, 1..=4), None);
}

#[test]
fn a_lone_agent_never_changes() {
    let lone = [Structure::Crowd(1), Structure::Lattice { width: 1, height: 1, neighbours: 8 }];
    for (rule, structure) in RULES.into_iter().flat_map(|rule| lone.map(|structure| (rule, structure))) {
        let process = Process::new(settings(rule, 1.0), &dilemma(), 1.0, structure, 1.0);
        assert_eq!(last(&process, &[1, 0], None, 50, 1).births, [0, 0]);
    }
}

#[test]
fn a_single_strategy_never_changes() {
    for rule in RULES {
        let process = Process::new(settings(rule, 1.0), &[vec![1.0]], 0.5, Structure::Crowd(10), 0.0);
        assert_eq!(
            last(&process, &[10], None, 50, 1),
            Population { payoff_sum: 50.0, ..Population::new(&[10]) }
        );
    }
}

#[test]
fn fixation_ends_a_tournament_without_mutation_and_every_round_is_watched() {
    for (rule, mutation, end) in
        RULES.into_iter().flat_map(|rule| [(rule, 0.0, End::Fixation), (rule, 1e-9, End::Rounds)])
    {
        let (process, mut seen) =
            (Process::new(settings(rule, 5.0), &dilemma(), mutation, Structure::Crowd(20), 0.0), Vec::new());
        let watch = |round, _: &Population, end| seen.push((round, end));
        assert_eq!(play(&process, &[10, 10], None, [500, 1], &Cancel::default(), watch), Ok(end));
        let rounds = seen.len() as u32 - 1;
        assert_eq!(seen, Vec::from_iter((0..=rounds).map(|round| (round, (round == rounds).then_some(end)))));
    }
}

#[test]
fn cancelling_halts_before_the_next_round() {
    let (process, cancel) = (
        Process::new(settings(Rule::Fermi, 1.0), &dilemma(), 0.1, Structure::Crowd(20), 0.0),
        Cancel::default(),
    );
    let watch = |round, _: &Population, _| {
        assert_eq!(round, 0);
        cancel.cancel();
    };
    assert_eq!(play(&process, &[10, 10], None, [500, 1], &cancel, watch), Err(Halt));
}

#[test]
fn the_largest_sums_and_the_most_strategies_do_not_overflow() {
    let payoffs: Vec<Vec<f64>> = (0..250).map(|own| vec![if own == 249 { 1e9 } else { -1e9 }; 250]).collect();
    for rule in [Rule::WrightFisher, Rule::ImitateBest] {
        let sums = UpdateSettings { payoff: Aggregate::Sum, self_play: true, ..settings(rule, f64::MAX) };
        let process = Process::new(sums, &payoffs, 0.0, Structure::Crowd(10_000_000), 0.0);
        assert_eq!(last(&process, &[40_000; 250], None, 1, 1).counts[249], 10_000_000);
    }
    for rule in RULES {
        let process = Process::new(settings(rule, f64::MAX), &payoffs, 0.0, Structure::Crowd(500), 0.0);
        assert_eq!(last(&process, &[2; 250], None, 200, 1).counts[249], 500, "{rule:?}");
    }
}

#[test]
fn a_small_crowd_may_have_many_strategies() {
    for (strategies, agents) in [20, 70, 120, 250].into_iter().flat_map(|all| [2, 10, 50].map(|n| (all, n))) {
        let payoffs: Vec<Vec<f64>> = (0..strategies).map(|own| vec![own as f64; strategies]).collect();
        let process = Process::new(settings(Rule::Fermi, 9.0), &payoffs, 0.0, Structure::Crowd(agents), 0.0);
        let mut founders = vec![0; strategies];
        (founders[0], founders[strategies - 1]) = (agents - 1, 1);
        assert_eq!(last(&process, &founders, None, 200, 1).counts[strategies - 1], agents);
    }
}
