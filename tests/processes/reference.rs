//! The processes against exact values and published findings.

use std::collections::BTreeMap;

use rockbluff::rows::{FixationRow, InvasionRow, PayoffRow, SummaryRow, TimelineRow};
use rockbluff::{Experiment, InvadeOptions, Loader, Options, Results, Row, Scenario, TheoryOptions};
use serde::Deserialize;

use crate::common::{Lab, project_file};

#[derive(Deserialize)]
struct Reference {
    processes: Vec<Process>,
    duels: Vec<Duels>,
}

#[derive(Deserialize)]
struct Process {
    name: String,
    scenario: String,
    edges: Option<String>,
    shares: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
struct Duels {
    scenario: String,
    fights: u32,
    points: BTreeMap<String, BTreeMap<String, f64>>,
}

fn reference() -> Reference {
    toml::from_str(include_str!("../data/processes.toml")).unwrap()
}

fn play(experiment: Result<Experiment, rockbluff::Error>) -> Results {
    experiment.unwrap().play(&Options::new()).unwrap()
}

fn rows<R: Row>(scenario: &Scenario) -> Vec<R> {
    play(Experiment::run(scenario)).rows().unwrap()
}

#[test]
fn every_rule_gives_the_exact_expected_shares() {
    const REPLICATES: u32 = 20_000;
    let cases = reference().processes;
    assert_eq!(cases.len(), 7);
    for Process { name, scenario, edges, shares } in cases {
        let lab = Lab::new();
        lab.write("s.toml", format!("replicates = {REPLICATES}\n{scenario}"));
        lab.write("edges.txt", edges.unwrap_or_default());
        let summary: Vec<SummaryRow> = rows(&Loader::new().load(lab.path("s.toml")).unwrap());
        assert_eq!(summary.len(), shares.len());
        for row in summary {
            let error = row.share_sd.unwrap() / f64::from(REPLICATES).sqrt();
            assert!((row.share_mean - shares[&row.strategy]).abs() <= 4.0 * error, "{name}: {row:?}");
        }
    }
}

#[test]
fn machines_have_their_exact_payoffs() {
    for Duels { scenario, fights, points } in reference().duels {
        let loader =
            Loader::new().with("process.rule", "fermi").with("rules.bouts", fights).with("rounds", 1);
        let payoffs: Vec<PayoffRow> = rows(&loader.parse("duels", &scenario).unwrap());
        assert_eq!(payoffs.len(), points.len().pow(2));
        for row in payoffs {
            // The reference has eight decimals.
            assert!(row.exact && (row.points - points[&row.strategy][&row.foe]).abs() < 6e-9, "{row:?}");
        }
    }
}

#[test]
fn cooperators_settle_at_nowak_and_mays_share() {
    let loader = Loader::new().with("replicates", 4).with("record.every", 1).with("record.snapshots", 0);
    let timeline: Vec<TimelineRow> = rows(&loader.load(project_file("scenarios/nowak-may.toml")).unwrap());
    let settled = timeline.iter().filter(|row| row.strategy == "cooperate" && row.round > 100);
    let share = settled.map(|row| row.share_mean).sum::<f64>() / 200.0;
    assert!((0.313..0.320).contains(&share), "{share}");
}

#[test]
fn cooperators_are_favoured_where_the_benefit_passes_the_neighbours() {
    let loader = Loader::new().with("replicates", 300).with("sweep.space.neighbours", [2, 10]);
    let loader = loader
        .with("population.cooperate", 30)
        .with("population.defect", 30)
        .with("space.nodes", 60)
        .with("process.selection", 0.04);
    let summary: Vec<SummaryRow> = rows(&loader.load(project_file("scenarios/ohtsuki.toml")).unwrap());
    assert_eq!(summary.len(), 12);
    for row in summary.iter().filter(|row| row.strategy == "cooperate") {
        let has_few = row.keys.number("space.neighbours") == Some(2.0);
        assert!(if has_few { row.win_low > 0.5 } else { row.win_high < 0.5 }, "{row:?}");
    }
}

#[test]
fn invasions_under_fermi_have_the_chances_that_theory_gives() {
    let text = "replicates = 10000\nrounds = 100000\nprocess = { rule = 'fermi', selection = 0.15 }\n\
                rules.bouts = 3\npopulation = { angel = 4, lucifer = 4, tit-for-tat = 4 }";
    let noisy = || Loader::new().with("rules.noise", 0.2);
    for loader in [
        Loader::new(),
        noisy().with("process.self_play", true),
        noisy().with("process.payoff", "sum").with("process.selection", 0.02),
    ] {
        let scenario = loader.parse("s", text).unwrap();
        let invasions: Vec<InvasionRow> =
            play(Experiment::invade(&scenario, &InvadeOptions::default())).rows().unwrap();
        let few = loader.with("replicates", 2).parse("s", text).unwrap();
        let theory = play(Experiment::theory(&few, &TheoryOptions::default()));
        let chances: Vec<FixationRow> = theory.rows().unwrap();
        assert_eq!((invasions.len(), chances.len(), theory.warnings().len()), (6, 6, 0));
        for (found, FixationRow { resident, invader, probability, .. }) in invasions.iter().zip(chances) {
            assert_eq!((&found.resident, &found.invader, found.unfinished), (&resident, &invader, 0));
            let error = (probability * (1.0 - probability) / 10_000.0).sqrt();
            assert!(
                (found.probability - probability).abs() <= 4.0 * error,
                "{found:?} against {probability}"
            );
        }
    }
}

#[test]
fn the_better_paid_take_over_at_any_strength_of_selection() {
    let text = "replicates = 20\nrounds = 300\npopulation = { angel = 8, lucifer = 8 }\n\
                points = { truth_tie = [-1e6, -1e6], truth_lose = [-1e6, 1e6], lie_win = [1e6, -1e6], lie_tie = [1e6, 1e6] }\n\
                cases = { crowd = {}, lattice.space = { kind = 'lattice', width = 4, height = 4 }, \
                          graph.space = { kind = 'small-world', nodes = 16, neighbours = 4, rewiring = 0 } }\n\
                [sweep]\n'process.rule' = ['moran', 'death-birth', 'fermi', 'wright-fisher']\n\
                'process.selection' = [1, 1e6, 1.7e308]\n'process.payoff' = ['mean', 'sum']";
    let summary: Vec<SummaryRow> = rows(&Loader::new().parse("s", text).unwrap());
    assert_eq!(summary.len(), 2 * 72);
    for row in summary {
        assert_eq!(row.share_mean, f64::from(row.strategy == "lucifer"), "{row:?}");
    }
}
