//! The findings say what the intervals support, and no more.

use rockbluff::rows::SummaryRow;
use rockbluff::{Experiment, Loader, MatrixOptions, Options, Results};

use crate::common::{Lab, having, lab_with, numbers, project_file};

fn ran(scenario: &str) -> String {
    let scenario = Loader::new().parse("s", &format!("rules.capacity = 20\n{scenario}")).unwrap();
    Experiment::run(&scenario).unwrap().play(&Options::new()).unwrap().findings().unwrap().join("\n")
}

#[track_caller]
fn assert_says(findings: &str, said: &[&str], unsaid: &[&str]) {
    said.iter().for_each(|words| assert!(findings.contains(words), "no `{words}` in:\n{findings}"));
    unsaid.iter().for_each(|words| assert!(!findings.contains(words), "`{words}` in:\n{findings}"));
}

#[test]
fn a_lead_is_claimed_only_where_the_intervals_show_it() {
    let rout = "population = { angel = 5, lucifer = 15 }\nrounds = 40";
    assert_says(&ran(rout), &["lucifer has the highest dominance", "clearly ahead of angel"], &["mixture"]);
    assert_says(&ran(&format!("replicates = 1\n{rout}")), &["No strategy clearly has"], &["clearly ahead"]);
    // Nobody is born in one round.
    let tie = ran("population = { angel = 10, dummy = 10 }\nrounds = 1");
    assert_says(
        &tie,
        &["angel and dummy tie for the highest dominance", "at 50.0%"],
        &["clearly", "mixture"],
    );
}

#[test]
fn takeovers_and_extinctions_are_not_passed_off_as_coexistence() {
    let drift = ran("population = { angel = 10, dummy = 10 }");
    assert_says(
        &drift,
        &["Every tournament ended with a single strategy", "no coexistence"],
        &["alive", "collapsed"],
    );
    let doom = ran("population = { angel = 10, dummy = 10 }\nrules.max_age = 0");
    assert_eq!(doom, "The whole population died out in each of 100 tournaments.");
}

#[test]
fn a_sweep_says_who_leads_where() {
    let findings = ran("rounds = 1\npopulation.angel = 6\nsweep.population.dummy = [14, 1, 2, 6, 12, 13]");
    let leads = [
        "dummy clearly has the highest dominance at 3 of 6 points (population.dummy = 12 to 14).",
        "angel clearly has the highest dominance at 2 of 6 points (population.dummy = 1 to 2).",
        "At 1 of 6 points (population.dummy = 6), no strategy's",
    ];
    assert_says(&findings, &leads, &["mixture"]);
}

/// A lie that loses costs so much at the second point that the agents kill each other, down to the last.
const LONE_SURVIVOR: &str = "replicates = 6\nrounds = 300\npopulation.drifter = 30\n\
    rules = { capacity = 30, start_points = 30, spawn_points = 60 }\n\
    strategies.drifter = { attack = 'uniform', defend = 'uniform' }\n";

#[test]
fn a_collapse_is_called_a_collapse_and_names_no_leader() {
    let lab = lab_with(&format!("{LONE_SURVIVOR}sweep.points.lie_lose.attacker = [0, -24]"));
    let findings = |folder: &str| rockbluff::open(lab.path(folder)).unwrap().findings().unwrap().join("\n");
    let printed = lab.ok("run s.toml --out sweep --no-charts").stdout;
    assert_says(
        &printed,
        &["agents", "collapsed in 6 of 6 tournaments", "from 30 to 1."],
        &["collapsed in 0"],
    );
    let said = [
        "At 1 of 2 points (points.lie_lose.attacker = -24), the population collapsed",
        "collapsed in 6 of 12 tournaments",
        "at the end is 1 to 30,",
    ];
    assert_says(&findings("sweep"), &said, &["clearly"]);

    let rivals = "--set population.drifter=29 --set population.random=1";
    lab.ok(&format!("run s.toml --out one --no-charts --set points.lie_lose.attacker=-24 {rivals} --set stop.fixation=false"));
    assert!(
        findings("one").starts_with("The population collapsed in each of 6 tournaments."),
        "{}",
        findings("one")
    );
    assert_says(&findings("one"), &["30 at the start, and on average 1 at the end"], &["clearly", "highest"]);

    let many =
        lab.ok("run s.toml --out many --no-charts --set 'sweep.rules.max_age=[1000, 2000, 3000, 4000]'");
    let led = many.stdout.lines().find(|line| line.starts_with("drifter")).unwrap().split_whitespace().nth(2);
    assert!(
        led == Some("4") && many.stdout.contains("No strategy is counted as leading at the 4 points"),
        "{}",
        many.stdout
    );
}

#[test]
fn the_summary_counts_the_agents_and_the_collapses_of_the_runs() {
    let lab = Lab::ran(
        "replicates = 40\nrounds = 25\npopulation = { random = 20, lucifer = 4 }\npoints.lie_lose = [-7, 0]\n\
         rules = { capacity = 24, mutation = 0.1, max_age = 60 }",
    );
    let runs = lab.rows("out/runs.csv");
    let totals = numbers(&runs, "final").chunks(2).map(|own| own[0] + own[1]).collect::<Vec<_>>();
    let collapsed = totals.iter().filter(|total| **total < 2.4).count();
    assert!((1..40).contains(&collapsed), "{totals:?}");
    for row in lab.rows("out/summary.csv") {
        let own = having(&runs, "strategy", &row["strategy"]);
        assert!((row.number("final_mean") - numbers(&own, "final").iter().sum::<f64>() / 40.0).abs() < 1e-9);
        assert_eq!((row.number("collapsed"), &row["initial"]), (collapsed as f64, &own[0]["initial"]));
    }
}

#[test]
fn frozen_tournaments_are_counted() {
    // Two liars of a kind always tie, and so have no children that could mutate.
    let lab = lab_with(
        "replicates = 5\nrounds = 10\nrules.mutation = 0.5\npopulation = { lucifer = 6, angel = 0 }",
    );
    for (flags, is_frozen) in [("", true), ("--set rules.noise=0.01", false)] {
        let printed = lab.ok(&format!("run s.toml --out out --force --no-charts {flags}")).stdout;
        let findings = rockbluff::open(lab.path("out")).unwrap().findings().unwrap().concat();
        assert_eq!(printed.contains("froze in 5 of 5 tournaments"), is_frozen, "{printed}");
        assert_eq!(findings.contains("froze in each of 5 tournaments"), is_frozen, "{findings}");
    }
}

#[test]
fn dominance_orders_the_ranking_the_overview_and_the_comparison() {
    // `lucifer` takes over in the end, but `saint` holds more of the population for most of the rounds.
    let lab = lab_with(
        "replicates = 20\nrounds = 36\nmeasure.from_round = 1\nrules.capacity = 200\n\
         population = { saint = 190, lucifer = 10 }\nstrategies.saint = {}",
    );
    let order = |text: &str, words: [&str; 2]| {
        let [first, second] =
            words.map(|word| text.find(word).unwrap_or_else(|| panic!("no {word} in {text}")));
        assert!(first < second, "{words:?} in {text}");
    };
    let ranking = lab.ok("run s.toml --out out --no-charts").stdout;
    let rows = lab.rows("out/summary.csv");
    assert!(rows[1].number("win_high") < rows[0].number("win_low"), "{rows:?}");
    let overview = lab
        .ok("run s.toml --out sweep --no-charts --set 'sweep.rules.max_age={from=101,to=107,step=1}'")
        .stdout;
    let findings = rockbluff::open(lab.path("out")).unwrap().findings().unwrap().concat();
    let comparison = lab.ok("compare out out --out same --no-charts").stdout;
    for text in [&ranking, &overview, &findings, &comparison] {
        order(text, ["dominance", "win rate"]);
        order(text, ["saint", "lucifer"]);
        assert!(!text.contains("go by"), "{text}");
    }
    let led = overview.lines().find(|line| line.starts_with("saint")).unwrap().split_whitespace().nth(2);
    assert_eq!(led, Some("7"), "{overview}");
}

/// Plays the scenario of the README's first command, with its rounds multiplied by `times`.
fn built_in(times: u32, replicates: u32) -> Results {
    let text = std::fs::read_to_string(project_file("scenarios/default.toml")).unwrap();
    let rounds = text.parse::<toml::Table>().unwrap()["rounds"].as_integer().unwrap() as u32;
    let loader = Loader::new().with("rounds", times * rounds).with("replicates", replicates);
    Experiment::run(&loader.parse("default", &text).unwrap()).unwrap().play(&Options::new()).unwrap()
}

#[test]
fn the_built_in_scenario_has_no_caveat_and_the_same_dominance_at_four_times_its_rounds() {
    let (usual, longer) = (built_in(1, 200), built_in(4, 50));
    assert!(usual.notes().is_empty() && usual.warnings().is_empty(), "{:?}", usual.notes());
    let [usual, longer] = [usual, longer].map(|results| results.rows::<SummaryRow>().unwrap());
    for (usual, longer) in usual.iter().zip(&longer) {
        let mean = usual.dominance_mean.unwrap();
        assert!(
            (longer.dominance_low.unwrap()..longer.dominance_high.unwrap()).contains(&mean),
            "{usual:?} {longer:?}"
        );
        assert!([usual, longer].iter().all(|row| (row.frozen, row.collapsed) == (Some(0), Some(0))));
    }
}

#[test]
fn a_precision_that_is_missed_is_told_in_few_digits() {
    let findings =
        ran("replicates = 10\nrounds = 1\nprecision.within = 1e-30\npopulation = { angel = 5, dummy = 5 }");
    assert_says(&findings, &["is within ±0.126, not ±1e-30;"], &[]);
}

#[test]
fn a_matrix_names_ties_and_the_foes_of_its_leader() {
    let findings = |population: &str| {
        let (scenario, mut options) =
            (Loader::new().parse("s", population).unwrap(), MatrixOptions::default());
        options.exact = true;
        Experiment::matrix(&scenario, &options)
            .unwrap()
            .play(&Options::new())
            .unwrap()
            .findings()
            .unwrap()
            .join("\n")
    };
    assert_says(
        &findings("population = { angel = 1, dummy = 1 }"),
        &["angel and dummy tie", "at 3.000."],
        &[],
    );
    let cycle =
        findings("population = { angel = 1, lucifer = 1, streetfighter = 1, dummy = 1, hypocrite = 1 }");
    assert_says(&cycle, &["lucifer has the highest", "lucifer clearly earns less than streetfighter"], &[]);
}

#[test]
fn the_report_opens_with_the_findings_and_keeps_the_warnings() {
    let scenario =
        "replicates = 10\nrounds = 3\nprecision.within = 0.001\npopulation = { angel = 5, wash = 5 }";
    let lab = lab_with(scenario);
    lab.ok("run s.toml --out out --no-charts");
    let opened = rockbluff::open(lab.path("out")).unwrap();
    let in_memory =
        Experiment::run(&Loader::new().parse("s", scenario).unwrap()).unwrap().play(&Options::new()).unwrap();
    assert_eq!(opened.findings().unwrap(), in_memory.findings().unwrap());
    assert_eq!(lab.read("out/methods.md"), in_memory.methods().unwrap());
    let warning = opened.findings().unwrap().pop().unwrap();
    assert!(
        warning.starts_with(Results::WARNING) && warning.contains("ran out before the precision"),
        "{warning}"
    );
}

#[test]
fn folders_of_the_first_release_have_findings_and_methods() {
    for folder in ["single", "sweep", "inputs", "python", "matrix", "invade", "theory", "compare", "shard-1"]
    {
        let results = rockbluff::open(project_file("tests/data/format-1").join(folder)).unwrap();
        let (findings, methods) = (results.findings().unwrap().concat(), results.methods().unwrap());
        assert!(findings.len() > 40 && methods.contains("## Statistics"), "{folder}: {findings}\n{methods}");
        let has_dominance = methods.contains("dominance is its");
        assert!(!findings.contains("dominance") && !has_dominance && !methods.contains("NaN"), "{folder}");
    }
}
