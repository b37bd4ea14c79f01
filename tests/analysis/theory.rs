use crate::common::{Lab, having, numbers};
use crate::{CYCLE, assert_near, assert_says, lab_with};

/// Works out the theory in the folder `out`, and returns what was printed.
fn theory(lab: &Lab, flags: &str) -> String {
    lab.ok(&format!("theory s.toml --no-charts --force --out out --replicates 2 --rounds 20 {flags}")).stdout
}

fn stationary(lab: &Lab) -> Vec<f64> {
    numbers(&lab.rows("out/stationary.csv"), "share")
}

fn has_exact_values(preset: &str, rest_point: [f64; 3], equilibrium: [f64; 8], shares: [f64; 3]) {
    let lab = lab_with(CYCLE);
    let said = theory(&lab, &format!("--agents 50 --selection 0.05 --set rules.preset={preset}"));
    assert!(said.contains("only approximates the simulation") && !said.contains("degenerate"), "{said}");
    let rest_points = lab.rows("out/rest_points.csv");
    assert_near(&numbers(&rest_points, "share"), &[[1.0; 3], rest_point].concat(), 1e-9);
    let equilibria = lab.rows("out/equilibria.csv");
    let columns =
        ["truth", "stab", "trap", "trust", "counter", "parry", "attacker_points", "defender_points"];
    assert_eq!(columns.map(|column| numbers(&equilibria, column)), equilibrium.map(|value| vec![value]));
    // The reference has eight decimals, and the file nine.
    assert_near(&stationary(&lab), &shares, 5.5e-9);
}

#[test]
fn classic_has_the_exact_values() {
    has_exact_values(
        "classic",
        [155.0 / 447.0, 166.0 / 447.0, 42.0 / 149.0],
        [
            49.0 / 138.0,
            17.0 / 46.0,
            19.0 / 69.0,
            29.0 / 86.0,
            16.0 / 43.0,
            25.0 / 86.0,
            41.0 / 86.0,
            1.0 / 23.0,
        ],
        [0.48106194, 0.23501083, 0.28392723],
    );
}

#[test]
fn ucc2010_has_the_exact_values() {
    has_exact_values(
        "ucc2010",
        [1.0 / 3.0, 14.0 / 45.0, 16.0 / 45.0],
        [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 18.0 / 55.0, 16.0 / 55.0, 21.0 / 55.0, 12.0 / 55.0, 0.0],
        [0.34456196, 0.30514364, 0.3502944],
    );
}

#[test]
fn stationary_shares_hold_at_the_extremes() {
    let lab = lab_with(CYCLE);
    // Without selection all fix alike. Under the strongest, each falls to the next with certainty.
    for flags in ["--selection 0", "--agents 10000000 --selection 1000000"] {
        theory(&lab, flags);
        assert_near(&stationary(&lab), &[1.0 / 3.0; 3], 1e-9);
    }
    // In a large population an invader with a lead of d fixes with a chance of 1 - exp(-0.05 d).
    theory(&lab, "--agents 10000000");
    let stays = [1.0f64, 3.5, 2.5].map(|lead| 1.0 / (1.0 - (-0.05 * lead).exp()));
    assert_near(&stationary(&lab), &stays.map(|stay| stay / stays.iter().sum::<f64>()), 1e-4);
}

#[test]
fn of_two_that_repel_each_other_the_safer_holds_although_both_chances_underflow() {
    let lab = lab_with("[population]\nangel = 1\nlucifer = 1\n[points]\ntruth_tie = [9, 9]");
    theory(&lab, "--agents 100000 --selection 100");
    assert_eq!(numbers(&lab.rows("out/fixation.csv"), "probability"), [0.0, 0.0]);
    assert_eq!(stationary(&lab), [1.0, 0.0]);
    let kinds: Vec<String> =
        lab.rows("out/rest_points.csv").iter().map(|row| row["stability"].into()).collect();
    assert_eq!(kinds, ["stable", "stable", "unstable", "unstable"]);
}

#[test]
fn a_degenerate_table_is_said_to_be_so() {
    let keys = ["truth_tie", "truth_win", "truth_lose", "lie_tie", "lie_win", "lie_lose"];
    let table = keys.map(|key| format!("{key} = [0, 0]\n")).concat();
    let lab = lab_with(&format!("{CYCLE}nash = 1\n[points]\n{table}"));
    assert_says(&theory(&lab, ""), "degenerate");
    assert_eq!(numbers(&lab.rows("out/equilibria.csv"), "component"), [0.0; 9]);
    assert_eq!(numbers(&lab.rows("out/rest_points.csv"), "ends_a_line"), [1.0; 4]);
    assert_near(&stationary(&lab), &[0.25; 4], 1e-9);
}

#[test]
fn the_dynamics_follow_the_logistic_curve_where_a_lead_is_constant() {
    let lab = lab_with("[population]\nangel = 9\nlucifer = 1\n[points]\ntruth_tie = [0, 0]");
    theory(&lab, "");
    let rows = having(&lab.rows("out/replicator.csv"), "strategy", "lucifer");
    let logistic = numbers(&rows, "time").into_iter().map(|time| 1.0 / (1.0 + 9.0 * (-4.0 * time).exp()));
    assert_eq!(rows.len(), 401);
    assert_near(&numbers(&rows, "share"), &logistic.collect::<Vec<_>>(), 1e-8);
}

#[test]
fn the_simplex_has_the_tournaments_that_run_plays() {
    let lab = Lab::ran(&format!("replicates = 2\nrounds = 20\n{CYCLE}"));
    let played = numbers(&lab.rows("out/population.csv"), "count");
    theory(&lab, "");
    assert_eq!(numbers(&lab.rows("out/tournaments.csv"), "count"), played);
}

#[test]
fn impossible_settings_of_the_fermi_rule_are_refused() {
    for (flag, value) in
        [("--agents", "1"), ("--selection", "-1"), ("--selection", "nan"), ("--selection", "inf")]
    {
        lab_with(CYCLE).refused(&format!("theory s.toml {flag} {value}"), &[flag]);
    }
}

#[test]
fn the_theory_has_the_scenarios_meetings_and_names_the_winner_of_run() {
    let lab = Lab::ran("replicates = 2\nrounds = 300\npopulation = { grim = 500, lucifer = 500 }");
    assert!(having(&lab.rows("out/summary.csv"), "strategy", "lucifer")[0].number("dominance_mean") > 0.99);
    assert_says(&theory(&lab, ""), "duels of 1 fight");
    assert!(stationary(&lab)[1] > 0.99);
    theory(&lab, "--fights 200");
    assert!(stationary(&lab)[0] > 0.99);
}

#[test]
fn duels_follow_the_bouts_wherever_the_scenario_chooses_its_meetings() {
    let lab = lab_with("replicates = 2\npopulation = { grim = 5, lucifer = 5 }");
    for command in ["matrix s.toml", "exploit s.toml", "search s.toml --goal points --generations 1"] {
        for (flags, fights) in [
            ("", 200),
            ("--set rules.bouts=1", 1),
            ("--set rules.bouts=6", 6),
            ("--set process.rule=moran", 1),
            ("--set rules.bouts=6 --fights 9", 9),
        ] {
            lab.ok(&format!("{command} {flags} --out out --force --no-charts"));
            assert_eq!(
                rockbluff::open(lab.path("out")).unwrap().count("fights"),
                fights,
                "{command} {flags}"
            );
        }
    }
    lab.refused("exploit s.toml --set rules.bouts=200000", &["rules.bouts is 200,000", "--fights"]);
    lab.refused("matrix s.toml --fights 4294967295", &["--fights"]);
}

#[test]
fn one_machine_under_two_names_has_equal_shares() {
    let machine = "{ attack = 'uniform', defend = 'uniform' }";
    let lab = lab_with(&format!(
        "rules.bouts = 2\npopulation = {{ a = 50, b = 50 }}\nstrategies = {{ a = {machine}, b = {machine} }}"
    ));
    assert_eq!(lab.ok("theory s.toml --seed 3 --out out --no-charts").stderr.matches("warning").count(), 0);
    for column in ["share", "share_low", "share_high"] {
        assert_near(&numbers(&lab.rows("out/stationary.csv"), column), &[0.5; 2], 1e-9);
    }
}

#[test]
fn sampled_payoffs_give_the_shares_intervals_that_hold() {
    // With one foe these two learn alike, so each has half.
    let lab =
        lab_with("rules = { bouts = 4, noise = 0.1 }\npopulation = { best-reply = 5, crowd-reader = 5 }");
    let rows: Vec<_> = (1..=20)
        .map(|seed| {
            lab.ok(&format!("theory s.toml --seed {seed} --replicates 30 --out out --force --no-charts"));
            lab.rows("out/stationary.csv").remove(0)
        })
        .collect();
    let held = rows.iter().filter(|row| (row.number("share_low")..=row.number("share_high")).contains(&0.5));
    assert!(held.count() >= 18 && rows.iter().any(|row| row.number("share") > 0.9), "{rows:?}");
    let said = lab.ok("theory s.toml --out out --force --no-charts --set population.lucifer=5 --fights 200");
    assert_says(&said.stdout, "95% interval");
    assert_says(&said.stderr, "what crowd-reader would learn from others");
}
