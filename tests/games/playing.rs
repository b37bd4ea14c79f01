//! Playing a `[game]`, against exact values and other implementations.

use crate::common::{Lab, Sample, having, lab_with, numbers, project_file};
use crate::{DILEMMA, THREE_ACTIONS};

const CLASSICS: [&str; 4] = ["tit-for-tat", "grim", "win-stay-lose-shift", "defect"];

/// What each of the classics earns against each, from their Markov chain, at noise 0.05 and 200 fights.
const NOISY_DILEMMA: [[f64; 4]; 4] = [
    [2.289671, 1.201984, 2.274361, 1.095761],
    [1.423609, 1.246500, 2.914956, 1.142526],
    [2.277306, 0.805550, 2.777355, 0.673695],
    [1.342136, 1.166211, 2.929910, 1.147500],
];

#[test]
fn the_noisy_dilemma_has_its_exact_payoffs_worked_out_and_played() {
    let lab = lab_with(&std::fs::read_to_string(project_file("scenarios/noisy-dilemma.toml")).unwrap());
    lab.ok("matrix s.toml --exact --no-charts --out exact");
    lab.ok("matrix s.toml --replicates 2000 --no-charts --out played");
    let [exact, played] = ["exact", "played"].map(|folder| lab.rows(&format!("{folder}/matrix.csv")));
    for (own, row) in CLASSICS.into_iter().zip(NOISY_DILEMMA) {
        for (foe, expected) in CLASSICS.into_iter().zip(row) {
            let [exact, played] =
                [&exact, &played].map(|rows| having(&having(rows, "strategy", own), "foe", foe).remove(0));
            assert!((exact.number("points_mean") - expected).abs() <= 5.1e-7, "{exact:?}");
            // The whole width of a 95% interval is about four standard errors.
            let width = played.number("points_high") - played.number("points_low");
            assert!((played.number("points_mean") - expected).abs() <= width, "{played:?}");
        }
    }
}

/// The figures are those of 10,000 tournaments of an independent implementation.
#[test]
fn two_actions_with_noise_agree_with_the_reference_under_the_life_cycle() {
    let lab = Lab::ran(
        "replicates = 10000\nrounds = 10\nstop.fixation = false\npopulation = { dove = 20, hawk = 10, mixer = 10 }\n\
         game = { actions = ['dove', 'hawk'], payoffs = [[2, 0], [4, -3]] }\n\
         rules = { capacity = 50, noise = 0.1, mutation = 0.02 }\n\
         strategies.mixer = { attack = { hawk = 0.3 }, defend = { hawk = 0.6 } }\n",
    );
    let runs = lab.rows("out/runs.csv");
    for (name, mean, sd) in
        [("dove", 22.8774, 4.09674), ("hawk", 13.9216, 3.86615), ("mixer", 13.1494, 4.087)]
    {
        let counts = numbers(&having(&runs, "strategy", name), "final");
        Sample::of(&counts).assert_agrees(Sample { mean, sd, size: 10_000.0 }, name);
    }
    let rate = having(&lab.rows("out/measures.csv"), "measure", "lie_rate").remove(0);
    let found = Sample { mean: rate.number("mean"), sd: rate.number("sd"), size: 10_000.0 };
    found.assert_agrees(Sample { mean: 0.3835, sd: 0.05039, size: 10_000.0 }, "lie_rate");
}

/// Szabó and Tőke (1998). The figures are those of a plain simulation on as many cells.
#[test]
fn cooperators_on_szabo_and_tokes_lattice_die_out_between_two_temptations() {
    let lab = Lab::ran(
        "replicates = 2\nrounds = 1500\nmeasure.from_round = 1000\npopulation = { c = '50%', d = '50%' }\n\
         game = { actions = ['c', 'd'], payoffs = [[1, 0], ['b', 0]] }\nsweep.game.parameters.b = [1.5, 1.83, 1.87]\n\
         process = { rule = 'fermi', selection = 10, payoff = 'sum', self_play = true }\n\
         space = { kind = 'lattice', width = 128, height = 128, neighbours = 4 }\n",
    );
    let shares = numbers(&having(&lab.rows("out/summary.csv"), "strategy", "c"), "dominance_mean");
    assert!(
        (shares[0] - 0.36).abs() < 0.01 && (shares[1] - 0.076).abs() < 0.02 && shares[2] < 0.001,
        "{shares:?}"
    );
}

#[test]
fn one_command_finds_ohtsukis_critical_benefit() {
    let lab = lab_with(&std::fs::read_to_string(project_file("scenarios/ohtsuki.toml")).unwrap());
    lab.ok("threshold s.toml --key game.parameters.b --from 1 --to 9 --measure win.cooperate --within 0.5 --no-charts \
            --out out --set space.neighbours=4 --set space.nodes=40 --set population.cooperate=20 --set population.defect=20");
    // On a regular graph of N cells with k neighbours it is (N - 2) / (N / k - 2): Taylor, Day and Wild (2007).
    let [found] = &lab.rows("out/thresholds.csv")[..] else { panic!("one crossing") };
    assert!((found.number("low")..found.number("high")).contains(&(38.0 / 8.0)), "{found:?}");
    assert!(found.number("high") - found.number("low") <= 1.0, "{found:?}");
}

fn exact_payoffs(scenario: &str) -> Vec<f64> {
    let lab = lab_with(scenario);
    lab.ok("matrix s.toml --exact --fights 2 --no-charts --out out");
    numbers(&lab.rows("out/matrix.csv"), "points_mean")
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], within: f64) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(found.len() == expected.len() && is_near, "{found:?} against {expected:?}");
}

#[test]
fn noise_uniform_and_nash_keep_to_the_declared_actions() {
    assert_near(&exact_payoffs(&format!("{DILEMMA}rules.noise = 1\npopulation.defect = 2")), &[3.0], 1e-9);
    for strategy in ["random = 2", "own = 2\nstrategies.own.play = 'uniform'"] {
        assert_near(&exact_payoffs(&format!("{DILEMMA}population.{strategy}")), &[9.0 / 4.0], 1e-8);
    }
    assert_near(&exact_payoffs(&format!("{DILEMMA}population.nash = 2")), &[1.0], 1e-9);
    let slipped = (0.9 + 0.0 + 1.7 + 1.2) / 4.0;
    assert_near(
        &exact_payoffs(&format!("{THREE_ACTIONS}rules.noise = 1\npopulation.a = 2")),
        &[slipped],
        1e-8,
    );
}

#[test]
fn learners_heirs_and_champions_never_make_a_third_move() {
    // Every declared pair of actions earns 1, so any other move would show.
    let flat = "game = { actions = ['x', 'y'], payoffs = [[1, 1], [1, 1]] }\nreplicates = 3\nrounds = 30\n\
                rules = { noise = 0.2, capacity = 40, bouts = 3 }\nstop.fixation = false\n\
                strategies.heir = { play = 'uniform', evolve = { step = 0.5 } }\n\
                population = { best-reply = 4, regret-matcher = 4, crowd-reader = 4, crowd-regret = 4, heir = 4 }\n";
    let lab = Lab::ran(flat);
    lab.write("replay.csv", lab.ok("replay out --replicate 1").stdout);
    let fights = lab.rows("replay.csv");
    assert!(fights.len() > 500);
    for fight in fights {
        assert!(
            ["x", "y"].contains(&&fight["attack_move"]) && ["x", "y"].contains(&&fight["defence_move"]),
            "{fight:?}"
        );
        assert_eq!([fight.number("attacker_change"), fight.number("defender_change")], [1.0; 2]);
    }

    let lab = lab_with(&format!("{DILEMMA}replicates = 4\npopulation = {{ cooperate = 2, grim = 2 }}\n"));
    lab.ok("exploit s.toml --fights 10 --no-charts --out replies");
    assert_near(&numbers(&lab.rows("replies/exploits.csv"), "best_reply"), &[5.0, 3.2], 1e-9);
    lab.ok("search s.toml --goal points --generations 3 --states 3 --fights 10 --no-charts --out search");
    for file in ["replies/replies.toml", "search/champion.toml"] {
        lab.write("pasted.toml", lab.read("s.toml") + &lab.read(file));
        lab.ok("check pasted.toml");
    }
}

#[test]
fn a_machine_names_actions_and_compares_payoffs() {
    let against_defect = |on: &str| {
        let machine = format!(
            "start = 'a'\nstates.a = {{ play = 'cooperate', on = {{ {on} = 'b' }} }}\nstates.b.play = 'defect'"
        );
        exact_payoffs(&format!(
            "{DILEMMA}population = {{ defect = 1, own = 1 }}\n[strategies.own]\n{machine}"
        ))[2]
    };
    let keys = ["defect", "'cooperate/defect'", "lost", "'attacking:defect'", "won", "cooperate"];
    assert_near(&keys.map(against_defect), &[0.5, 0.5, 0.5, 0.25, 0.0, 0.0], 1e-9);
}

#[test]
fn payoffs_of_any_size_keep_seven_digits() {
    for size in [1e-3, 1.0, 1e12] {
        let payoffs =
            [std::f64::consts::PI, -1.0 / 3.0, 0.001_234_567, 2.0_f64.sqrt()].map(|payoff| payoff * size);
        let [a, b, c, d] = payoffs;
        let game = format!("game = {{ actions = ['x', 'y'], payoffs = [[{a:e}, {b:e}], [{c:e}, {d:e}]] }}\n");
        // The tables have nine decimals.
        assert_near(
            &exact_payoffs(&format!("{game}population = {{ x = 1, y = 1 }}")),
            &payoffs,
            1e-7 * a + 5e-10,
        );
    }
}

#[test]
fn a_game_of_250_actions_plays_under_every_process() {
    let actions = Vec::from_iter((0..250).map(|action| format!("a{action:03}")));
    let payoffs = Vec::from_iter((0..250).map(|own| vec![own; 250]));
    let lab = Lab::ran(&format!(
        "replicates = 3\nrounds = 3000\ngame = {{ actions = {actions:?}, payoffs = {payoffs:?} }}\nprocess.selection = 5\n\
         population = {{ a000 = 20, a100 = 20, mixer = 20 }}\nstrategies.mixer.play = {{ a249 = 0.5, a001 = 0.5 }}\n\
         sweep.process.rule = ['moran', 'death-birth', 'fermi', 'wright-fisher', 'imitate-best']"
    ));
    assert_eq!(numbers(&having(&lab.rows("out/payoffs.csv"), "strategy", "mixer"), "points"), [125.0; 15]);
    assert_eq!(numbers(&having(&lab.rows("out/summary.csv"), "strategy", "mixer"), "share_mean"), [1.0; 5]);
}

#[cfg(unix)]
#[test]
fn a_python_class_is_told_of_decimals() {
    let lab = lab_with(
        "game = { actions = ['a', 'b', 'c'], payoffs = [[0.25, 0.25, 0.25], [0.25, 0.25, 0.25], [0.25, 0.25, 0.25]] }\n\
         replicates = 1\nrounds = 5\nstop.fixation = false\npopulation = { a = 2, bot = 2 }\n\
         strategies.bot = { python = 'bot.py:Auditor', timeout = 60 }\n",
    );
    lab.write(
        "bot.py",
        "class Auditor:\n    fights = 0\n    def Attack(self, foe): return 'Rock', 'Rock'\n\
         \x20   def Defend(self, foe, promise): return promise\n    def Results(self, *report):\n\
         \x20       self.fights += 1\n        assert self.points == 10 + self.fights / 4, self.points\n",
    );
    lab.ok("run s.toml --no-charts --out out");
    assert!(having(&lab.rows("out/behaviour.csv"), "strategy", "bot")[0].number("attacks") > 0.0);
}
