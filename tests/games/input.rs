//! Mistakes in a `[game]`, and the ways to type the same one.

use crate::DILEMMA;
use crate::common::{Lab, lab_with};

fn game(payoffs: &str, rest: &str) -> String {
    format!(
        "population = {{ hawk = 2, dove = 2 }}\n[game]\nactions = ['hawk', 'dove']\npayoffs = {payoffs}\n{rest}"
    )
}

#[track_caller]
fn assert_refused(scenario: &str, words: &[&str]) {
    let lab = lab_with(scenario);
    lab.refused("run s.toml --out out", words);
    assert!(!lab.path("out").exists());
}

#[test]
fn a_mistake_gets_its_line_and_cause_before_any_play() {
    let b = "parameters = { b = 2 }\n";
    assert_refused(&game("[\n[1, 2],\n['b +', 0]]", b), &["s.toml:6", "game.payoffs.dove.hawk", "it ends"]);
    assert_refused(&game("[\n[1, 2],\n[3]]", ""), &["s.toml:6", "has 1 payoff", "2 actions"]);
    assert_refused(&game("[[1, 2]]", ""), &["s.toml:4", "has 1 row"]);
    assert_refused(&game("[['b', 2], ['bb', 0]]", b), &["s.toml:4", "no parameter `bb`", "`b`"]);
    assert_refused(&game("[[1, 2], [nan, 0]]", ""), &["s.toml:4", "not a finite number"]);
    let swept = "[sweep]\ngame.parameters.b = [1, 2, 3]";
    assert_refused(
        &game("[['1 / (b - 3)', 2], [3, 0]]", swept),
        &["s.toml:4", "divides by zero", "game.parameters.b = 3"],
    );
    assert_refused(&game("[[1, 2], [3, 0]]", swept), &["s.toml:6", "game.parameters.b"]);
    assert_refused(
        &game("[[1, 2], [3, 0]]", "[points]\nlie_win = [1, 1]"),
        &["s.toml:5", "cannot be used with [game]"],
    );
}

#[test]
fn an_action_is_not_named_like_a_strategy_or_a_machines_word() {
    for (name, cause) in
        [("Grim", "strategy"), ("own", "strategy"), ("lost", "meaning of its own"), ("X", "twice")]
    {
        let game = format!("[game]\nactions = ['x', '{name}']\npayoffs = [[1, 2], [3, 4]]");
        assert_refused(
            &format!("population = {{ x = 2, own = 2 }}\nstrategies.own.play = 'x'\n{game}"),
            &["s.toml:", cause],
        );
    }
}

#[test]
fn a_strategy_or_a_rule_that_needs_other_actions_is_refused() {
    assert_refused(
        &format!("{DILEMMA}population.streetfighter = 2"),
        &["s.toml:2", "streetfighter", "third"],
    );
    assert_refused(
        &format!("{DILEMMA}population.own = 2\nstrategies.own.attack = 'stab'"),
        &["s.toml:3", "cooperate"],
    );
    assert_refused(
        &format!("{DILEMMA}population.bot = 2\nstrategies.bot.command = ['cat']"),
        &["bot", "three"],
    );
    let four = format!(
        "game = {{ actions = ['a', 'b', 'c', 'd'], payoffs = {:?} }}\npopulation.a = 2\n",
        [[1; 4]; 4]
    );
    assert_refused(&four, &["s.toml:1", "process"]);
    assert_refused(&format!("{four}population.grim = 2\nprocess.rule = 'moran'"), &["grim", "one state"]);
    lab_with(&format!("{four}process.rule = 'moran'")).refused("exploit s.toml", &["4"]);
}

#[test]
fn two_actions_in_points_are_refused_where_a_third_move_would_be_played() {
    let points = "[points]\ntruth_tie = [3, 3]\ntruth_lose = [0, 5]\nlie_win = [5, 0]\nlie_tie = [1, 1]\n";
    let lab =
        Lab::ran(&format!("replicates = 2\nrounds = 2\npopulation = {{ angel = 2, lucifer = 2 }}\n{points}"));
    for line in [
        "run s.toml --set rules.noise=0.1",
        "run s.toml --set population.random=2",
        "search s.toml --goal points",
    ] {
        lab.refused(line, &["third move", "payoffs = [[3, 0], [5, 1]]"]);
    }
}

#[test]
fn formulas_numbers_tables_and_letter_case_give_the_same_tournaments() {
    let lab = Lab::new();
    let spellings = [
        game("[[0.2, 2], [0, 1]]", ""),
        game("[['0.3 − C', 'v'], ['0', 'v ÷ 2']]", "parameters = { V = 2, c = 0.1 }"),
        game("{ Dove = [0, 1.0], hawk = { dove = 2, HAWK = 2e-1 } }", ""),
    ];
    for (number, scenario) in spellings.iter().enumerate() {
        lab.write(
            "s.toml",
            format!("replicates = 3\nrounds = 40\nrules = {{ noise = 0.1, capacity = 20 }}\n{scenario}"),
        );
        lab.ok(&format!("run s.toml --no-charts --out out{number}"));
        lab.assert_same_tables("out0", &format!("out{number}"));
    }
}
