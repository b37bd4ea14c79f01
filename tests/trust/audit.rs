//! A second reading of the rules, which checks replays fight by fight.

use std::collections::HashMap;

use crate::common::{Lab, Row, having, lab_with, numbers, rows};

const SIDES: [&str; 2] = ["attacker", "defender"];

const POPULATION: &str = "rounds = 40\nstop.fixation = false\npopulation = { penitent = 8, guard = 8, lucifer = 6, sneak = 6 }\n\
    strategies.sneak.cost = 0.125\n\
    strategies.guard = { cost = 0.5, if_warned.defend = 'parry', if_foe_bad = { attack = 'trap', defend = 'counter' } }\n";

fn replay(lab: &Lab, flags: &str) -> Vec<Row> {
    lab.ok("run s.toml --out replayed --replicates 8 --no-charts");
    rows(&lab.ok(&format!("replay replayed {flags}")).stdout)
}

fn cell<'a>(fight: &'a Row, side: usize, column: &str) -> &'a str {
    &fight[&format!("{}_{column}", SIDES[side])]
}

fn move_of(fight: &Row, side: usize) -> &str {
    &fight[["attack_move", "defence_move"][side]]
}

fn cheated(fight: &Row, side: usize) -> bool {
    !["truth", "trust"].contains(&move_of(fight, side))
}

#[test]
fn public_standings_follow_the_norm_and_moves_follow_the_conditions() {
    let settings = [
        ("GBGBBGBG", "good", "both", ""),
        ("GGGBBGBB", "bad", "both", "rules.bouts = 3\n"),
        (
            "BGGBGBBG",
            "good",
            "attacker",
            "space = { kind = 'lattice', width = 7, height = 6, migration = 0.3 }\n",
        ),
        ("GGGGBGBG", "good", "both", "process = { rule = 'wright-fisher', fight_rounds = 4 }\n"),
    ];
    for (norm, newborn, judged, more) in settings {
        let lab = lab_with(&format!(
            "{POPULATION}{more}detection = {{ hit = 0.6, false_alarm = 0.2 }}\n\
             reputation = {{ norm = '{norm}', newborn = '{newborn}', judged = '{judged}' }}"
        ));
        let (fights, mut standings) = (replay(&lab, ""), HashMap::<&str, &str>::new());
        assert!(fights.len() > 500);
        for fight in &fights {
            let before = [0, 1].map(|side| *standings.get(&fight[SIDES[side]]).unwrap_or(&newborn));
            for side in 0..2 {
                assert_eq!(cell(fight, side, "standing"), before[side], "{fight:?}");
                let [is_bad, foe_is_bad] = [side, 1 - side].map(|own| before[own] == "bad");
                let expected = match cell(fight, side, "strategy") {
                    "guard" if side == 1 && &fight["warned"] == "1" => "parry",
                    "guard" if foe_is_bad => ["trap", "counter"][side],
                    "penitent" if foe_is_bad && !is_bad => ["stab", "counter"][side],
                    "guard" | "penitent" => ["truth", "trust"][side],
                    _ => move_of(fight, side),
                };
                assert_eq!(move_of(fight, side), expected, "{fight:?}");
                let case =
                    4 * usize::from(cheated(fight, side)) + 2 * usize::from(is_bad) + usize::from(foe_is_bad);
                let verdict = if norm.as_bytes()[case] == b'G' { "good" } else { "bad" };
                let after = if side == 1 && judged == "attacker" { before[side] } else { verdict };
                assert_eq!(cell(fight, side, "new_standing"), after, "{fight:?}");
                standings.insert(&fight[SIDES[side]], after);
            }
        }
    }
}

/// Where all see everything, private opinions can be followed from the fights alone.
#[test]
fn private_opinions_follow_each_strategys_own_norm() {
    let lab = lab_with(&format!(
        "{POPULATION}rules = {{ noise = 0.1, start_points = 9000, spawn_points = 20000 }}\ndetection = {{}}\n\
         strategies.penitent.norm = 'judging'\nreputation = {{ opinions = 'private', norm = 'L1' }}"
    ));
    let fights = replay(&lab, "");
    let agents: HashMap<&str, &str> =
        fights.iter().map(|fight| (&fight["attacker"], cell(fight, 0, "strategy"))).collect();
    let mut is_bad = HashMap::<[&str; 2], bool>::new();
    for fight in &fights {
        let names = SIDES.map(|side| &fight[side]);
        let word = |is_bad: &HashMap<_, _>, observer: usize, judged: usize| {
            if is_bad.get(&[names[observer], names[judged]]) == Some(&true) { "bad" } else { "good" }
        };
        for side in 0..2 {
            assert_eq!(cell(fight, side, "standing"), word(&is_bad, 1 - side, side), "{fight:?}");
            assert_eq!(cell(fight, side, "own_standing"), word(&is_bad, side, side), "{fight:?}");
        }
        for (&observer, &strategy) in &agents {
            let norm = if strategy == "penitent" { b"GBGBBGBG" } else { b"GGGGBGBB" };
            let before = names.map(|name| usize::from(is_bad.get(&[observer, name]) == Some(&true)));
            for side in 0..2 {
                let case = 4 * usize::from(cheated(fight, side)) + 2 * before[side] + before[1 - side];
                is_bad.insert([observer, names[side]], norm[case] == b'B');
            }
        }
    }
    lab.ok("run s.toml --replicates 1 --out out --no-charts");
    let good_part = |observers: Option<&str>, judged: &str| {
        let counted = is_bad
            .iter()
            .filter(|([by, of], _)| observers.is_none_or(|own| agents[by] == own) && agents[of] == judged);
        counted.clone().filter(|(_, is_bad)| !**is_bad).count() as f64 / counted.count() as f64
    };
    let (pairs, last) = (lab.rows("out/opinions.csv"), having(&lab.rows("out/standing.csv"), "round", "40"));
    assert_eq!((pairs.len(), last.len()), (16, 4));
    for row in pairs {
        assert!(
            (row.number("mean") - good_part(Some(&row["strategy"]), &row["foe"])).abs() < 1e-8,
            "{row:?}"
        );
    }
    for row in last {
        assert!((row.number("mean") - good_part(None, &row["strategy"])).abs() < 1e-8, "{row:?}");
    }
}

fn assert_rate(hits: usize, trials: usize, chance: f64, what: &str) {
    let error = (chance * (1.0 - chance) / trials as f64).sqrt();
    assert!(
        trials > 500 && (hits as f64 / trials as f64 - chance).abs() < 4.0 * error,
        "{what}: {hits} of {trials}"
    );
}

#[test]
fn warnings_follow_the_choice_before_noise() {
    let lab = lab_with(
        "rounds = 200\npopulation = { angel = 15, lucifer = 15 }\ndetection = { hit = 0.7, false_alarm = 0.1 }\n\
         rules = { noise = 0.4, start_points = 9000, spawn_points = 20000 }",
    );
    let fights = replay(&lab, "");
    for (strategy, chance) in [("angel", 0.1), ("lucifer", 0.7)] {
        let own = having(&fights, "attacker_strategy", strategy);
        assert_rate(having(&own, "warned", "1").len(), own.len(), chance, strategy);
    }
}

#[test]
fn public_errors_have_their_chances() {
    let lab = lab_with(
        "rounds = 400\npopulation.random = 30\nrules = { start_points = 9000, spawn_points = 20000 }\n\
         reputation = { norm = 'scoring', observed = 0.8, misperceived = 0.1, misjudged = 0.25 }",
    );
    let fights = replay(&lab, "");
    for (side, role) in SIDES.into_iter().enumerate() {
        let is_right = |fight: &&Row, column| (cell(fight, side, column) == "bad") == cheated(fight, side);
        let wrong_before: Vec<&Row> = fights.iter().filter(|fight| !is_right(fight, "standing")).collect();
        let mended = wrong_before.iter().filter(|fight| is_right(fight, "new_standing")).count();
        assert_rate(mended, wrong_before.len(), 0.8 * (0.9 * 0.75 + 0.1 * 0.25), role);
    }
}

#[test]
fn costs_are_in_the_points_and_in_the_exchanges() {
    let lab = lab_with(&format!("{POPULATION}reputation = {{}}\ndetection.hit = 0.5\nrules.capacity = 40"));
    let (fights, mut points, mut net) = (replay(&lab, ""), HashMap::new(), HashMap::new());
    for (fight, side) in fights.iter().flat_map(|fight| [(fight, 0), (fight, 1)]) {
        let (strategy, change) =
            (cell(fight, side, "strategy"), cell(fight, side, "change").parse::<f64>().unwrap());
        let cost = HashMap::from([("guard", 0.5), ("sneak", 0.125)]).get(strategy).copied().unwrap_or(0.0);
        if !cheated(fight, 0) && !cheated(fight, 1) {
            assert_eq!(change, 3.0 - cost);
        }
        let own = points.entry(&fight[SIDES[side]]).or_insert(10.0);
        *own = if cell(fight, side, "child").is_empty() { *own + change } else { 10.0 };
        assert_eq!(cell(fight, side, "points").parse(), Ok(*own), "{fight:?}");
        assert!(*own > 0.0 || !cell(fight, side, "death").is_empty());
        *net.entry(strategy).or_insert(0.0) += change;
    }
    lab.ok("run s.toml --replicates 1 --out out --no-charts");
    for (strategy, net) in net {
        assert_eq!(
            numbers(&having(&lab.rows("out/exchanges.csv"), "strategy", strategy), "points_net")
                .iter()
                .sum::<f64>(),
            net
        );
    }
}

#[test]
fn a_replay_ends_as_its_run_did() {
    for more in [
        "reputation = { opinions = 'private', observed = 0.5, misjudged = 0.1 }\nrules = { capacity = 150, mutation = 0.1 }",
        "reputation.misperceived = 0.1\nstrategies.guard.if_both_bad.attack = 'uniform'\nrules = { bouts = 4, noise = 0.05, capacity = 50 }",
        "reputation.opinions = 'private'\nprocess = { rule = 'moran', fight_rounds = 1 }\nrules.mutation = 0.1",
    ] {
        let population = POPULATION.replace("strategies.guard = { cost = 0.5, if_warned.defend = 'parry', if_foe_bad = { attack = 'trap', defend = 'counter' } }", "strategies.guard.if_warned.defend.parry = 0.5");
        let lab = Lab::ran(&format!("replicates = 2\n{population}detection.hit = 0.5\n{more}"));
        let said = lab.ok("replay out --replicate 1");
        assert!(!said.stderr.contains("does not end"), "{}", said.stderr);
        assert_eq!(
            rows(&said.stdout).len() as f64,
            having(&lab.rows("out/runs.csv"), "replicate", "1")[0].number("fights")
        );
    }
}
