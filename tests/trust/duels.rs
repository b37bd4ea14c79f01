//! Exact payoffs with detection and costs.

use crate::common::{Row, having, lab_with};

const MACHINES: &str = "rules = { noise = 0.05, bouts = 7 }\ndetection = { hit = 0.7, false_alarm = 0.15 }\n\
    population = { watchman = 1, sneak = 1, moody = 1, tit-for-tat = 1, best-reply = 0 }\n\
    strategies.watchman.cost = 0.25\nstrategies.best-reply.cost = 1.5\n\
    [strategies.moody]\ncost = 0.1\nstart = 'calm'\n\
    states.calm = { attack.trap = 0.3, if_warned.defend = { counter = 0.5, parry = 0.2 }, on = { lost = 'cross', 'counter/truth' = 'cross' } }\n\
    states.cross = { attack = 'stab', defend = 'parry', if_warned.defend = 'trust', on.won = { calm = 0.5 } }\n";

fn payoff(rows: &[Row], strategy: &str, foe: &str) -> f64 {
    having(&having(rows, "strategy", strategy), "foe", foe)[0].number("points_mean")
}

#[test]
fn exact_payoffs_agree_with_sampled_duels() {
    let lab = lab_with(&format!("replicates = 20000\n{MACHINES}"));
    lab.ok("matrix s.toml --out sampled --no-charts");
    lab.ok("matrix s.toml --exact --out exact --no-charts");
    for (sampled, exact) in lab.rows("sampled/matrix.csv").iter().zip(lab.rows("exact/matrix.csv")) {
        let error = (sampled.number("points_high") - sampled.number("points_low")) / 2.0 / 1.96;
        assert!(
            (sampled.number("points_mean") - exact.number("points_mean")).abs() <= 4.0 * error,
            "{sampled:?} {exact:?}"
        );
        assert_eq!(
            exact.number("replicates") == 0.0,
            ![&exact["strategy"], &exact["foe"]].contains(&"best-reply")
        );
    }
}

#[test]
fn a_process_plays_on_the_payoffs_that_can_be_worked_out_by_hand() {
    let lab = lab_with(
        "rounds = 1\nprocess.rule = 'fermi'\ndetection = { hit = 0.7, false_alarm = 0.1 }\n\
         population = { watchman = 5, hypocrite = 5, best-reply = 5 }\nstrategies.watchman.cost = 0.25\nstrategies.best-reply.cost = 2",
    );
    lab.ok("run s.toml --out out --no-charts");
    let rows = lab.rows("out/payoffs.csv");
    let payoff = |own, foe| having(&having(&rows, "strategy", own), "foe", foe)[0].number("points");
    // A parry beats a stab by 3 and loses 3 to the truth. A trusted stab takes 5.
    assert!((payoff("watchman", "hypocrite") - ((3.0 + 0.7 * 3.0 - 0.3 * 5.0) / 2.0 - 0.25)).abs() < 1e-9);
    assert!((payoff("hypocrite", "watchman") - (3.0 - 0.7 * 3.0 + 0.3 * 4.0) / 2.0).abs() < 1e-9);
    assert!((payoff("watchman", "watchman") - ((0.9 * 6.0 + 0.1 * (2.0 - 3.0)) / 2.0 - 0.25)).abs() < 1e-9);
    assert_eq!(payoff("best-reply", "best-reply"), 1.0);
}

#[test]
fn a_game_of_many_actions_gives_what_its_first_three_give() {
    let strategies = "detection = { hit = 0.8, false_alarm = 0.3 }\nprocess.rule = 'moran'\npopulation = { b = 1, mixer = 1, guard = 1 }\n\
        strategies = { b.cost = 0.5, mixer.play = { b = 0.3, c = 0.2 }, guard = { cost = 0.1, if_warned.play = { c = 0.9 } } }\n";
    let lab = lab_with(&format!(
        "{strategies}game = {{ actions = ['a', 'b', 'c'], payoffs = [[3, 0, 1], [5, 1, -2], [2, 4, 0]] }}"
    ));
    lab.write("four.toml", format!(
        "{strategies}game = {{ actions = ['a', 'b', 'c', 'd'], payoffs = [[3, 0, 1, 9], [5, 1, -2, 9], [2, 4, 0, 9], [9, 9, 9, 9]] }}"
    ));
    lab.ok("matrix s.toml --exact --out three --no-charts");
    lab.ok("matrix four.toml --exact --out four --no-charts");
    assert_eq!(lab.read("three/matrix.csv"), lab.read("four/matrix.csv"));
}

#[test]
fn a_best_reply_heeds_warnings_and_earns_what_exploit_says() {
    let lab = lab_with(
        "detection = { hit = 0.9, false_alarm = 0.2 }\npopulation = { half = 1, watchman = 1 }\n\
         strategies = { half.attack.stab = 0.5, watchman.cost = 0.5 }\n",
    );
    lab.ok("exploit s.toml --fights 10 --out out --no-charts");
    let found = lab.rows("out/exploits.csv");
    let of = |name: &str, column: &str| having(&found, "strategy", name)[0].number(column);
    // It stabs for 4. Unwarned it counters, for 4 from the truth and 0 from a stab. Warned, a parry brings most.
    let defending = 0.5 * 0.8 * 4.0 + (0.5 * 0.9 * 3.0 - 0.5 * 0.2 * 3.0);
    assert!((of("half", "best_reply") - (4.0 + defending) / 2.0).abs() < 1e-9);
    assert!((of("watchman", "against_itself") - ((0.8 * 6.0 - 0.2) / 2.0 - 0.5)).abs() < 1e-9);
    lab.write(
        "both.toml",
        lab.read("s.toml").replace(
            "strategies = { half.attack.stab = 0.5, watchman.cost = 0.5 }",
            "strategies.half.attack.stab = 0.5",
        ) + &lab.read("out/replies.toml"),
    );
    lab.ok("matrix both.toml --exact --fights 10 --set population.reply-to-half=1 --set population.reply-to-watchman=1 --out m --no-charts");
    for name in ["half", "watchman"] {
        assert!(
            (payoff(&lab.rows("m/matrix.csv"), &format!("reply-to-{name}"), name) - of(name, "best_reply"))
                .abs()
                < 1e-9
        );
    }
}
