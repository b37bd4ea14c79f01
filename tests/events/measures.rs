//! Size, payoff, information, standing and persistence.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{Lab, Row, having, lab_with, numbers, rows};

fn measure(lab: &Lab, name: &str) -> Row {
    having(&lab.rows("out/measures.csv"), "measure", name).remove(0)
}

#[track_caller]
fn assert_mean(lab: &Lab, name: &str, values: &[f64]) {
    let (row, mean) = (measure(lab, name), values.iter().sum::<f64>() / values.len() as f64);
    assert_eq!(row.number("replicates"), values.len() as f64, "{name}");
    assert!((row.number("mean") - mean).abs() < 1e-8, "{name} is {mean}: {row:?}");
    let order = ["least", "low", "mean", "high", "greatest"].map(|column| row.number(column));
    assert!(order.is_sorted() && order[1] < order[3], "{row:?}");
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

const NAMES: [&str; 4] = ["angel", "lucifer", "random", "tit-for-tat"];

#[test]
fn each_measure_of_the_life_cycle_is_what_its_replays_give() {
    let scenarios = [
        "rules.capacity = 50",
        "rules = { capacity = 50, noise = 0.1, max_age = 30, bouts = 2 }\nstrategies.random.cost = 0.125",
        "space = { kind = 'lattice', width = 5, height = 10 }\nstrategies.angel.cost = 0.3\n\
         events.a = { round = 3, set.points.truth_tie = [1.5, 2] }\n\
         events.b = { round = 14, remove.lucifer = '100%', add.angel = 9, set.points.lie_win = [7, 0.01] }",
    ];
    for (scenario, first) in scenarios.into_iter().zip([11, 1, 7]) {
        let lab = Lab::ran(&format!(
            "rounds = 20\nreplicates = 4\nrecord.every = 1\nstop.fixation = false\nmeasure.from_round = {first}\n\
             groups.liars = ['lucifer', 'random']\npopulation = {{ angel = 12, lucifer = 3, random = 9, tit-for-tat = 9 }}\n{scenario}"
        ));
        let mut found: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for replicate in 0..4 {
            let all = rows(&lab.ok(&format!("replay out --replicate {replicate}")).stdout);
            let fights = Vec::from_iter(all.iter().filter(|fight| fight.number("round") >= first.into()));
            let ends = fights.chunk_by(|a, b| a["round"] == b["round"]).map(|round| round[round.len() - 1]);
            let agents = |fight: &Row| NAMES.map(|name| fight.number(&format!("count_{name}")));
            let part =
                |attack: &str| mean(fights.iter().map(|fight| f64::from(&fight["attack_move"] == attack)));
            let entropy: f64 = ["truth", "stab", "trap"]
                .map(part)
                .iter()
                .filter(|&&part| part > 0.0)
                .map(|part| -part * part.ln())
                .sum();
            let lasted = |places: &[usize]| {
                let is_alive = |fight: &Row| places.iter().any(|&place| agents(fight)[place] > 0.0);
                let names = |side: &str, fight: &Row| {
                    places.iter().any(|&place| NAMES[place] == &fight[&format!("{side}_strategy")])
                };
                // The counts of a fight are from after it, so a strategy's last agent may be in a fight that counts none.
                let last = all.iter().rposition(|fight| {
                    is_alive(fight) || names("attacker", fight) || names("defender", fight)
                });
                all[last.unwrap()].number("round") / 20.0
            };
            for (name, value) in [
                ("size", mean(ends.map(|fight| agents(fight).iter().sum::<f64>() / 50.0))),
                (
                    "payoff",
                    mean(fights.iter().flat_map(|fight| {
                        [fight.number("attacker_change"), fight.number("defender_change")]
                    })),
                ),
                ("information", 1.0 - entropy / 3f64.ln()),
                ("persistence.lucifer", lasted(&[1])),
                ("persistence.liars", lasted(&[1, 2])),
            ] {
                found.entry(name).or_default().push(value);
            }
        }
        found.iter().for_each(|(name, values)| assert_mean(&lab, name, values));
        assert_eq!(&measure(&lab, "standing")["mean"], "");
    }
}

#[test]
fn public_standing_is_what_a_replay_gives() {
    let scenario = "rounds = 20\nreplicates = 1\nrecord.every = 1\nrules.spawn_points = 9999\nrules.start_points = 999\n\
                    population = { angel = 10, discriminator = 10, lucifer = 10 }\nreputation.misjudged = 0.1\n";
    let (lab, mut is_good, mut parts) = (Lab::ran(scenario), BTreeMap::new(), Vec::new());
    for round in rows(&lab.ok("replay out").stdout).chunk_by(|a, b| a["round"] == b["round"]) {
        for (fight, side) in round.iter().flat_map(|fight| [(fight, "attacker"), (fight, "defender")]) {
            is_good.insert(fight[side].to_owned(), &fight[&format!("{side}_new_standing")] == "good");
        }
        parts.push(mean(is_good.values().map(|&good| f64::from(good))));
    }
    assert_mean(&lab, "standing", &[mean(parts.split_off(10))]);
}

/// Everyone sees every fight and makes no error, so the moves and the norms decide all opinions.
#[test]
fn private_standing_is_what_each_observer_makes_of_a_replay() {
    let lab = Lab::ran(
        "rounds = 20\nreplicates = 1\nrules = { start_points = 999, spawn_points = 9999, noise = 0.1 }\n\
         population = { angel = 30, discriminator = 30, lucifer = 10 }\nreputation.opinions = 'private'\n\
         strategies = { angel.norm = 'GGGGBGBG', discriminator.norm = 'GBGBBGBG', lucifer.norm = 'GGGGBBBB' }",
    );
    let norms =
        BTreeMap::from([("angel", b"GGGGBGBG"), ("discriminator", b"GBGBBGBG"), ("lucifer", b"GGGGBBBB")]);
    let fights = rows(&lab.ok("replay out").stdout);
    let agents = BTreeMap::from_iter(fights.iter().flat_map(|fight| {
        ["attacker", "defender"].map(|side| (&fight[side], &fight[&format!("{side}_strategy")]))
    }));
    let mut observers = Vec::from_iter(agents.values().map(|strategy| (norms[strategy], BTreeSet::new())));
    let mut parts = Vec::new();
    for round in fights.chunk_by(|a, b| a["round"] == b["round"]) {
        for fight in round {
            let sides = [&fight["attacker"], &fight["defender"]];
            let cheated =
                [&fight["attack_move"] != "truth", &fight["defence_move"] != "trust"].map(usize::from);
            for (norm, held_bad) in &mut observers {
                let was_bad = sides.map(|agent| usize::from(held_bad.remove(agent)));
                let is_bad =
                    |own: &usize| norm[4 * cheated[*own] + 2 * was_bad[*own] + was_bad[1 - own]] == b'B';
                held_bad.extend((0..2).filter(is_bad).map(|own| sides[own]));
            }
        }
        parts.push(mean(observers.iter().map(|(_, held_bad)| 1.0 - held_bad.len() as f64 / 70.0)));
    }
    assert!(observers.iter().any(|(_, held_bad)| *held_bad != observers[0].1), "all observers agree");
    assert_mean(&lab, "standing", &[mean(parts.split_off(10))]);
}

#[test]
fn private_standing_is_of_the_living_while_agents_die_and_are_born() {
    for (each, newborn) in [(20, "good"), (40, "bad"), (90, "good")] {
        let lab = Lab::ran(&format!(
            "rounds = 30\nreplicates = 1\nrecord.every = 1\nstop.fixation = false\nmeasure.from_round = 1\n\
             rules = {{ capacity = {}, max_age = 40, mutation = 0.1 }}\nevents.cull = {{ round = 9, remove.angel = '50%' }}\n\
             population = {{ angel = {each}, discriminator = {each}, lucifer = {each} }}\n\
             reputation = {{ opinions = 'private', observed = 0.8, misjudged = 0.1, newborn = '{newborn}' }}",
            3 * each
        ));
        let (counts, standings) = (lab.rows("out/population.csv"), lab.rows("out/standing.csv"));
        let of_round = |round: u32| {
            let [counts, standings] =
                [&counts, &standings].map(|table| having(table, "round", &round.to_string()));
            let living = counts.iter().filter(|own| own.number("count") > 0.0);
            let good = living.map(|own| {
                own.number("count") * having(&standings, "strategy", &own["strategy"])[0].number("mean")
            });
            good.sum::<f64>() / numbers(&counts, "count").iter().sum::<f64>()
        };
        assert_mean(&lab, "standing", &[mean((1..=30).map(of_round))]);
    }
}

#[test]
fn a_strategy_is_not_alive_in_the_round_of_an_event_that_takes_its_last_agents() {
    let life_cycle = "rules = { capacity = 20, start_points = 999, spawn_points = 9999 }";
    let [process, fought] = ["", "\nreputation.observed = 1"]
        .map(|more| format!("process = {{ rule = 'imitate-best' }}\npoints.truth_tie = [0, 0]{more}"));
    let out = "events.a = { round = 5, remove.angel = '100%' }";
    let displaced = "events.a = { round = 5, add.saint = 20 }";
    let cases = [
        (life_cycle, out.to_owned(), [5.0, 4.0]),
        (life_cycle, out.replace('5', "1"), [1.0, 0.0]),
        (life_cycle, displaced.into(), [5.0, 4.0]),
        (&process, displaced.into(), [5.0, 4.0]),
        (&fought, displaced.into(), [5.0, 4.0]),
        // These come back and go again, without playing and then for three rounds.
        (
            life_cycle,
            format!(
                "{out}\nevents.b = {{ round = 9, add.angel = 3 }}\nevents.c = {{ round = 9, remove.angel = 3 }}"
            ),
            [9.0, 4.0],
        ),
        (
            life_cycle,
            format!(
                "{out}\nevents.b = {{ round = 9, add.angel = 3 }}\nevents.c = {{ round = 12, remove.angel = 3 }}"
            ),
            [12.0, 11.0],
        ),
        // These come back, and die of age in that very round.
        (
            "rules = { capacity = 40, max_age = 1 }",
            "events.a = { round = 1, remove.angel = '100%' }\nevents.b = { round = 9, add.angel = 2 }".into(),
            [9.0, 9.0],
        ),
    ];
    for (model, events, rounds) in cases {
        let lab = Lab::ran(&format!(
            "rounds = 20\nreplicates = 2\npopulation = {{ angel = 10, saint = 10 }}\nstrategies.saint.attack = 'truth'\n{model}\n{events}"
        ));
        let angel = &having(&lab.rows("out/runs.csv"), "strategy", "angel")[0];
        assert_eq!(
            ["extinct_round", "last_round_alive"].map(|column| angel.number(column)),
            rounds,
            "{events}"
        );
        assert_eq!(measure(&lab, "persistence.angel").number("mean"), rounds[1] / 20.0, "{events}");
    }
}

#[test]
fn under_a_process_payoff_is_that_of_the_agents_and_holds_after_a_fixation() {
    let lab = Lab::ran(
        "rounds = 30\nreplicates = 6\nmeasure.from_round = 0\nprocess = { rule = 'moran', payoff = 'sum', selection = 0.01 }\n\
         game = { actions = ['c', 'd'], payoffs = [[3, -1], [5, 1]] }\npopulation = { c = 6, d = 4 }",
    );
    let of_replay = |replicate: u32| {
        let counts =
            numbers(&rows(&lab.ok(&format!("replay out --replicate {replicate}")).stdout), "count_c");
        let payoff = |c: f64| (3.0 * c * (c - 1.0) + 4.0 * c * (10.0 - c) + (10.0 - c) * (9.0 - c)) / 10.0;
        mean((0..=30).map(|round| payoff(counts[round.min(counts.len() - 1)])))
    };
    assert_mean(&lab, "payoff", &Vec::from_iter((0..6).map(of_replay)));
    assert_mean(&lab, "size", &[1.0; 6]);
    assert_eq!(["least", "greatest"].map(|column| measure(&lab, "payoff").number(column)), [-9.0, 45.0]);
    lab.refused(
        "threshold s.toml --key rules.noise --from 0 --to 1 --measure information --out t",
        &["plays no fights"],
    );
    lab.refused(
        "threshold s.toml --key rules.noise --from 0 --to 1 --measure standing --out t",
        &["[reputation]"],
    );
}

#[test]
fn a_life_cycle_that_is_cut_short_has_no_size_or_payoff_but_has_persistence() {
    let lab = Lab::ran(
        "rounds = 400\nreplicates = 5\nrules.capacity = 30\npopulation = { angel = 10, streetfighter = 10 }",
    );
    assert_eq!(
        ["size", "payoff", "information"].map(|name| measure(&lab, name).number("replicates")),
        [0.0; 3]
    );
    assert_eq!(measure(&lab, "persistence.angel").number("replicates"), 5.0);
}

/// Angels alone, who earn `r` in every fight.
const ANGELS: &str = "rounds = 4\nreplicates = 30\nrules.capacity = 6\npopulation = { c = 6, d = 0 }\n\
                      game = { actions = ['c', 'd'], payoffs = [['r', -20], [40, 0]], parameters.r = 3 }\n";

#[test]
fn payoff_is_in_points_wherever_it_is_used() {
    let lab = lab_with(ANGELS);
    let search =
        "threshold s.toml --key game.parameters.r --from 1 --to 30 --measure payoff --within 1 --out t";
    lab.refused(&format!("{search} --level 41"), &["between -20 and 40"]);
    assert!(lab.ok(&format!("{search} --level 12.5")).stdout.contains("crosses 12.5 points"));
    let found = &lab.rows("t/thresholds.csv")[0];
    assert!(found.number("low") <= 12.5 && 12.5 <= found.number("high"), "{found:?}");
    assert!(
        lab.rows("t/probes.csv")
            .iter()
            .all(|probe| (probe.number("mean") - probe.number("value")).abs() < 1e-8)
    );

    lab.ok("run s.toml --no-charts --out out --set cases.low.game.parameters.r=3 --set cases.high.game.parameters.r=33");
    assert!(lab.ok("compare out --measure payoff --baseline low --out c").stdout.contains("+30.000"));
    let gap = &having(&lab.rows("c/comparison.csv"), "measure", "payoff")[0];
    assert!(gap.number("difference") == 30.0 && (5.0..30.0).contains(&gap.number("low")), "{gap:?}");
    lab.ok("plot out --measure payoff");
    lab.ok("plot out --measure payoff --where case=low");
    lab.ok("plot out --measure size --measure persistence.all --group all=c,d");
    lab.refused("plot out --measure payoff --measure size", &["alone"]);

    lab.ok("run s.toml --no-charts --out out --force --replicates 500 --set \"precision={within=2,measures=['payoff']}\"");
    let precise = measure(&lab, "payoff");
    assert!(
        precise.number("high") - precise.number("low") <= 4.0
            && (31.0..500.0).contains(&precise.number("replicates")),
        "{precise:?}"
    );

    let said = lab.ok("sensitivity s.toml --measure payoff --no-charts --out s --replicates 2 --set sample={points=16,game.parameters.r={from=10,to=20}}");
    assert!(
        said.stdout.contains("The mean is 15") || said.stdout.contains("The mean is 14.9"),
        "{}",
        said.stdout
    );
}

#[test]
fn a_trend_across_an_event_asks_for_a_later_window_and_not_for_more_rounds() {
    let lab = lab_with(
        "rounds = 20\nreplicates = 3\nstop.fixation = false\npopulation = { angel = 9, grim = 9 }\n\
         events.e = { round = 16, remove.grim = '100%' }",
    );
    let said = lab.ok("run s.toml --no-charts --out out").stdout;
    assert!(said.contains("raise measure.from_round") && !said.contains("more rounds"), "{said}");
    let said = lab.ok("run s.toml --no-charts --out late --set measure.from_round=16").stdout;
    assert!(!said.contains("halves disagree"), "{said}");
}
