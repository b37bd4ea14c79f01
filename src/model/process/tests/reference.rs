//! Expected final shares from the exact Markov chain over every placing of the agents.

use super::*;
use crate::model::process::Structure;

/// Angel, lucifer and streetfighter under the classic points.
fn classic() -> Vec<Vec<f64>> {
    duels(&[|_| 0, |_| 1, |_| 2], 1, 0.0)
}

/// Classic points a fight between players that answer the foe's last move, which at first is taken as honest.
fn duels(players: &[fn(usize) -> usize], bouts: u32, noise: f64) -> Vec<Vec<f64>> {
    const POINTS: [[f64; 2]; 6] =
        [[3.0, 3.0], [2.0, -3.0], [-3.0, 4.0], [0.0, 0.0], [4.0, -5.0], [-3.0, 3.0]];
    let points =
        |attack: usize, defence: usize| POINTS[3 * usize::from(attack > 0) + (3 + attack - defence) % 3];
    let plays = |meant: usize, played: usize| if meant == played { 1.0 - noise } else { noise / 2.0 };
    let duel = |own: &fn(usize) -> usize, foe: &fn(usize) -> usize| {
        let (mut chances, mut total) = ([1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], 0.0);
        for _ in 0..bouts {
            chances = std::array::from_fn(|now| {
                (0..9)
                    .map(|was| chances[was] * plays(own(was % 3), now / 3) * plays(foe(was / 3), now % 3))
                    .sum()
            });
            let both_roles = |now: usize| points(now / 3, now % 3)[0] + points(now % 3, now / 3)[1];
            total += (0..9).map(|now| chances[now] * both_roles(now) / 2.0).sum::<f64>();
        }
        total / f64::from(bouts)
    };
    players.iter().map(|own| players.iter().map(|foe| duel(own, foe)).collect()).collect()
}

fn kite() -> Graph {
    Graph::from_edges(6, [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3], [3, 4], [4, 5]])
}

/// Checks the mean final shares. `expected` has each strategy's founders and final share.
fn holds(
    settings: UpdateSettings,
    payoffs: &[Vec<f64>],
    mutation: f64,
    graph: Option<Graph>,
    rounds: u32,
    expected: &[(u32, f64)],
) {
    let founders: Vec<u32> = expected.iter().map(|strategy| strategy.0).collect();
    let agents = founders.iter().sum();
    let structure = if graph.is_some() { Structure::Graph(agents) } else { Structure::Crowd(agents) };
    let process = Process::new(settings, payoffs, mutation, structure, 0.0);
    let ends: Vec<_> =
        (0..40_000).map(|seed| last(&process, &founders, graph.as_ref(), rounds, seed)).collect();
    for (strategy, (_, share)) in expected.iter().enumerate() {
        let [mean, variance] =
            estimate(ends.iter().map(|end| f64::from(end.counts[strategy]) / f64::from(agents)));
        assert!((mean - share).abs() < 4.0 * variance.sqrt(), "{mean} for {share}");
    }
}

#[test]
fn one_defector_among_ten_under_moran() {
    let linear = UpdateSettings { fitness: Fitness::Linear, ..settings(Rule::Moran, 1.0) };
    holds(linear, &[vec![3.0, 0.0], vec![5.0, 1.0]], 0.0, None, 2000, &[(9, 0.509039), (1, 0.490961)]);
}

#[test]
fn one_cooperator_on_a_cycle_under_death_birth() {
    let sums = UpdateSettings {
        fitness: Fitness::Linear,
        payoff: Aggregate::Sum,
        ..settings(Rule::DeathBirth, 0.1)
    };
    let cycle = Graph::from_edges(10, (0..10).map(|cell| [cell, (cell + 1) % 10]));
    holds(sums, &[vec![4.0, -1.0], vec![5.0, 0.0]], 0.0, Some(cycle), 2000, &[(1, 0.14936), (9, 0.85064)]);
}

#[test]
fn one_lucifer_among_ten_under_fermi() {
    let payoffs = duels(&[|_| 0, |_| 1], 1, 0.0);
    holds(settings(Rule::Fermi, 0.2), &payoffs, 0.0, None, 2000, &[(9, 0.638618), (1, 0.361382)]);
}

#[test]
fn fermi_with_mutation() {
    holds(
        settings(Rule::Fermi, 0.5),
        &classic(),
        0.05,
        None,
        3,
        &[(2, 0.346353), (2, 0.303666), (2, 0.349981)],
    );
}

#[test]
fn wright_fisher_with_bouts_and_noise() {
    let payoffs = duels(&[|last| last.min(1), |_| 1, |_| 0], 7, 0.05);
    let expected = [(3, 0.604566), (2, 0.345858), (1, 0.049576)];
    holds(settings(Rule::WrightFisher, 0.6), &payoffs, 0.0, None, 3, &expected);
}

#[test]
fn moran_on_a_kite() {
    let sums = UpdateSettings { payoff: Aggregate::Sum, ..settings(Rule::Moran, 0.4) };
    holds(sums, &classic(), 0.0, Some(kite()), 2, &[(2, 0.367219), (2, 0.264165), (2, 0.368616)]);
}

#[test]
fn imitate_best_on_a_kite() {
    let selfish = UpdateSettings { self_play: true, ..settings(Rule::ImitateBest, 0.05) };
    holds(selfish, &classic(), 0.0, Some(kite()), 2, &[(2, 0.535185), (2, 0.216667), (2, 0.248148)]);
}

#[test]
fn nowak_and_mays_cooperators_settle_at_their_share() {
    let sums =
        UpdateSettings { payoff: Aggregate::Sum, self_play: true, ..settings(Rule::ImitateBest, 0.05) };
    let lattice = Structure::Lattice { width: 400, height: 400, neighbours: 8 };
    let process = Process::new(sums, &[vec![1.0, 0.0], vec![1.85, 0.0]], 0.0, lattice, 0.0);
    let mut share = 0.0;
    let watch = |round, population: &Population, _| {
        share += f64::from(round > 100) * f64::from(population.counts[0]) / 160_000.0 / 200.0;
    };
    play(&process, &[144_000, 16_000], None, [300, 1], &Cancel::default(), watch).unwrap();
    assert!((share - 0.3165).abs() < 0.0015, "{share}");
}
