//! Points with decimals, and the `trap_` keys.

use rockbluff::Loader;

use crate::common::{Lab, Stone, having, numbers, rows};

const PAIR: &str = "rounds = 1\nreplicates = 1\npopulation.own = 2\n";

#[test]
fn each_pair_of_moves_can_have_points_of_its_own() {
    let table = "[points]\ntruth_tie = [0.001, -0.001]\ntruth_lose = [0.2, -0.2]\ntruth_win = [0.3, -0.3]\n\
                 lie_win = [0.4, -0.4]\nlie_tie = [0.5, -0.5]\nlie_lose = [0.6, -0.6]\n\
                 trap_lose = [0.7, -0.7]\ntrap_win = [0.8, -0.8]\ntrap_tie = [1.925, -1.925]";
    let mut expected = [0.001, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.925].into_iter();
    for attack in ["truth", "stab", "trap"] {
        for (defence, gain) in ["trust", "counter", "parry"].into_iter().zip(&mut expected) {
            let lab = Lab::ran(&format!(
                "{PAIR}strategies.own = {{ attack = '{attack}', defend = '{defence}' }}\n{table}"
            ));
            let fight = &rows(&lab.ok("replay out").stdout)[0];
            let found =
                ["attacker_change", "defender_change", "attacker_points"].map(|column| fight.number(column));
            assert_eq!(found, [gain, -gain, (10_000.0 + 1000.0 * gain) / 1000.0], "{attack}, {defence}");
            assert_eq!(lab.rows("out/exchanges.csv")[0].number("points_gained"), 2.0 * gain);
        }
    }
}

#[test]
fn decimals_add_up_exactly() {
    // Each agent fights twice a round, so a hundred tenths bring it from 10 points to 20 in round 50.
    let lab = Lab::ran("rounds = 60\nreplicates = 1\npopulation.angel = 2\npoints.truth_tie = [0.1, 0.1]");
    let fights = rows(&lab.ok("replay out").stdout);
    assert_eq!(&fights.iter().find(|fight| !fight["attacker_child"].is_empty()).unwrap()["fight"], "100");
}

#[test]
fn a_trap_follows_its_twin_and_then_changes_no_seed() {
    let base =
        "replicates = 3\nrounds = 9\npopulation = { random = 20, nash = 20 }\npoints.lie_win = [6, -2]\n";
    let lab = Lab::ran(base);
    lab.write("twin.toml", format!("{base}points.trap_win.attacker = 6.0\npoints.trap_tie = [0, 0]"));
    lab.ok("run twin.toml --out twin --no-charts");
    lab.assert_same_tables("out", "twin");
    lab.ok("run s.toml --out apart --no-charts --set points.trap_win.attacker=1.5");
    lab.ok("compare out apart --out compared --no-charts");
    let settings = lab.rows("compared/settings.csv");
    assert_eq!(settings.len(), 1);
    assert_eq!([&settings[0]["setting"], &settings[0]["second"]], ["points.trap_win", "[1.5,-2]"]);
}

#[test]
fn a_tenth_of_the_points_gives_learners_and_theory_a_tenth_of_the_payoffs() {
    let lab = Lab::new();
    let base = "replicates = 2\npopulation = { best-reply = 1, lucifer = 1, angel = 1 }\n";
    lab.write("whole.toml", base);
    let tenths = "[points]\ntruth_tie = [0.3, 0.3]\ntruth_win = [0.2, -0.3]\ntruth_lose = [-0.3, 0.4]\n\
                  lie_win = [0.4, -0.5]\nlie_lose = [-0.3, 0.3]";
    lab.write("tenths.toml", format!("{base}{tenths}"));
    for name in ["whole", "tenths"] {
        lab.ok(&format!("theory {name}.toml --out {name} --no-charts --rounds 5"));
    }
    for (file, column, factor) in [
        ("matrix", "points_mean", 10.0),
        ("equilibria", "attacker_points", 10.0),
        ("equilibria", "stab", 1.0),
    ] {
        let [whole, tenths] =
            ["whole", "tenths"].map(|name| numbers(&lab.rows(&format!("{name}/{file}.csv")), column));
        assert!(whole.len() == tenths.len() && whole.iter().any(|value| *value != 0.0));
        assert!(
            whole.iter().zip(&tenths).all(|(a, b)| (a - factor * b).abs() < 1e-8),
            "{whole:?}, {tenths:?}"
        );
    }
}

#[test]
fn a_range_of_points_has_decimals_only_if_it_asks_for_them() {
    let values = |design: &str| {
        let lab = Lab::ran(&format!("rounds = 1\nreplicates = 1\npopulation.angel = 2\n{design}"));
        numbers(&having(&lab.rows("out/runs.csv"), "replicate", "0"), "points.lie_win.attacker")
    };
    for (range, expected) in [
        ("from = 1, to = 2, count = 4", &[1.0, 2.0][..]),
        ("from = 1, to = 2, count = 4, decimals = 2", &[1.0, 1.33, 1.67, 2.0]),
        ("from = 1.5, to = 2.5, count = 4", &[1.5, 1.833, 2.167, 2.5]),
        ("from = 1, to = 2, step = 0.25", &[1.0, 1.25, 1.5, 1.75, 2.0]),
    ] {
        assert_eq!(values(&format!("sweep.'points.lie_win.attacker' = {{ {range} }}")), expected);
    }
    let sample =
        |range: &str| values(&format!("[sample]\npoints = 20\n'points.lie_win.attacker' = {{ {range} }}"));
    assert_eq!(sample("from = 1, to = 2").len(), 2);
    for range in ["from = 1, to = 2, decimals = 3", "from = 1.001, to = 2"] {
        let values = sample(range);
        assert!(values.len() == 20 && values.iter().all(|value| (1.0..=2.0).contains(value)), "{values:?}");
    }
}

#[test]
fn a_fourth_decimal_is_refused_and_so_is_any_for_programs_and_rust() {
    let lab = Lab::new();
    lab.write("s.toml", format!("{PAIR}strategies.own.command = ['bot']\npoints.trap_win = [0.5, 1]"));
    lab.refused("run s.toml", &["s.toml:3", "population.own", "points as whole numbers"]);
    lab.refused("run --set points.lie_win.attacker=1.0005", &["at most three decimals", "1.0005"]);
    let decimal = Loader::new().with("points.lie_tie", [0.5, 0.5]).strategy("own", || Stone);
    assert!(decimal.parse("s", PAIR).unwrap_err().to_string().contains("points as whole numbers"));
    assert!(decimal.parse("s", "population.angel = 2").unwrap().setting(0).is_err());
}
