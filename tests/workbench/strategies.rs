//! One contract for every built-in strategy, and the meaning of a declared machine.

use std::collections::{HashMap, HashSet};

use crate::common::{Lab, Row, having, rows};

/// A foe that plays the digits of `script` in turn: 0 is truth or trust, 1 stab or counter, 2 trap or parry.
fn scripted(script: &str) -> String {
    let state = |(index, digit): (usize, u8)| {
        let (attack, defend) =
            [("truth", "trust"), ("stab", "counter"), ("trap", "parry")][usize::from(digit - b'0')];
        format!(
            "states.s{index} = {{ attack = '{attack}', defend = '{defend}', on.else = 's{}' }}\n",
            (index + 1) % script.len()
        )
    };
    "[strategies.foe]\nstart = 's0'\n".to_owned() + &script.bytes().enumerate().map(state).collect::<String>()
}

fn own_move(fight: &Row, name: &str) -> char {
    match &fight[if &fight["attacker_strategy"] == name { "attack_move" } else { "defence_move" }] {
        "truth" | "trust" => '0',
        "stab" | "counter" => '1',
        _ => '2',
    }
}

/// The moves of `name` over one meeting with a scripted foe, in which `name` attacks first.
fn answers(name: &str, declared: &str, script: &str, fights: usize) -> String {
    let lab = Lab::ran(&format!(
        "rounds = 1\nreplicates = 40\npopulation = {{ {name} = 1, foe = 1 }}\n\
         rules = {{ start_points = 1000000, spawn_points = 2000000, bouts = {fights} }}\n{declared}\n{}",
        scripted(script)
    ));
    let mut meetings =
        (0..40).map(|replicate| rows(&lab.ok(&format!("replay out --replicate {replicate}")).stdout));
    let meeting = meetings.find(|meeting| &meeting[0]["attacker_strategy"] == name).unwrap();
    meeting[..fights].iter().map(|fight| own_move(fight, name)).collect()
}

fn catalogue() -> Vec<String> {
    let listing = Lab::new().ok("strategies").stdout;
    let described =
        |line: &str| line.split_once("  ").filter(|(_, about)| about.trim().len() > 10).unwrap().0.to_owned();
    listing.lines().skip(1).map(described).collect()
}

/// Answers to a script, worked by hand.
const CERTAIN: [(&str, &str, &str); 22] = [
    ("angel", "012012", "000000"),
    ("dummy", "012012", "000000"),
    ("lucifer", "012012", "111111"),
    ("streetfighter", "012012", "222222"),
    ("wash", "021000", "000212"),
    ("sceptic", "0120", "0202"),
    ("opportunist", "0120", "0101"),
    ("hypocrite", "0120", "1010"),
    ("cycler", "000111", "012012"),
    ("tit-for-tat", "0102200", "0010110"),
    ("suspicious-tit-for-tat", "0102200", "1010110"),
    ("tit-for-two-tats", "10122100", "00001110"),
    ("two-tits-for-tat", "0100020", "0011001"),
    ("grim", "002000", "000111"),
    ("win-stay-lose-shift", "0100120", "0011100"),
    ("prober", "0000100", "1011100"),
    ("con-artist", "000001000", "000111000"),
    ("handshake", "200100", "200011"),
    ("scapegoater", "01001200", "00100110"),
    ("outguesser", "0112000", "0022000"),
    ("best-reply", "111111", "002222"),
    ("crowd-reader", "000000", "001111"),
];

/// The chance of each move in the long run against a foe that always makes one.
const BY_CHANCE: [(&str, &str, [f64; 3]); 6] = [
    ("random", "0", [1.0 / 3.0; 3]),
    ("sneak", "0", [0.9, 0.1, 0.0]),
    ("generous-tit-for-tat", "1", [0.3, 0.7, 0.0]),
    ("regret-matcher", "0", [0.0, 1.0, 0.0]),
    ("crowd-regret", "0", [0.0, 1.0, 0.0]),
    (
        "nash",
        "0",
        [
            (49.0 / 138.0 + 29.0 / 86.0) / 2.0,
            (17.0 / 46.0 + 16.0 / 43.0) / 2.0,
            (19.0 / 69.0 + 25.0 / 86.0) / 2.0,
        ],
    ),
];

/// Answers when every foe is bad and every defender is warned, and the agent is bad itself.
const INFORMED: [(&str, &str); 5] =
    [("discriminator", "11"), ("penitent", "00"), ("enforcer", "22"), ("wary", "01"), ("watchman", "02")];
const SIGNALS: &str =
    "detection = { hit = 1, false_alarm = 1 }\nreputation = { newborn = 'bad', observed = 0 }";

#[test]
fn every_built_in_makes_its_expected_moves() {
    for name in catalogue() {
        if let Some((_, expected)) = INFORMED.iter().find(|(own, _)| *own == name) {
            assert_eq!(answers(&name, SIGNALS, "00", 2), *expected, "{name}");
            continue;
        }
        if let Some((_, script, expected)) = CERTAIN.iter().find(|(own, ..)| *own == name) {
            assert_eq!(answers(&name, "", script, script.len()), *expected, "{name}");
            continue;
        }
        let (_, script, odds) =
            BY_CHANCE.iter().find(|(own, ..)| *own == name).unwrap_or_else(|| panic!("no moves for {name}"));
        let later = &answers(&name, "", script, 3002)[2..];
        for (digit, odds) in ['0', '1', '2'].into_iter().zip(odds) {
            let found = later.matches(digit).count() as f64;
            assert!(
                (found - 3000.0 * odds).abs() <= 4.0 * (3000.0 * odds * (1.0 - odds)).sqrt(),
                "{name} {digit}: {found}"
            );
        }
    }
}

#[test]
fn every_built_in_repeats_itself_among_all_the_others() {
    let names = catalogue();
    assert!(names.len() >= 20);
    let population: String = names.iter().map(|name| format!("{name} = 4\n")).collect();
    let lab = Lab::ran(&format!(
        "rounds = 10\nreplicates = 20\nrules = {{ noise = 0.05, bouts = 4 }}\ndetection.hit = 0.5\nreputation = {{}}\n[population]\n{population}"
    ));
    lab.ok("run s.toml --out alone --no-charts --threads 1");
    lab.assert_same_tables("out", "alone");
    assert_eq!(lab.ok("replay out --replicate 19").stderr, "");
    assert!(
        lab.rows("out/behaviour.csv")
            .iter()
            .all(|row| row.number("attacks") > 100.0 && &row["deaths_fault"] == "0")
    );
}

#[test]
fn the_toml_shown_for_a_machine_plays_as_it_does() {
    for (name, script, expected) in CERTAIN {
        let shown = Lab::new().ok(&format!("strategies {name}")).stdout;
        if shown.starts_with("[strategies.") {
            assert_eq!(
                answers("copy", &shown.replacen(name, "copy", 1), script, script.len()),
                expected,
                "{name}"
            );
        } else {
            assert!(["best-reply", "crowd-reader"].contains(&name), "{shown}");
        }
    }
}

#[test]
fn the_most_specific_key_decides_whatever_the_order() {
    // Attacking with the truth and being countered fits all four keys.
    let keys = ["'truth/counter' = 'a'", "counter = 'b'", "lost = 'c'", "else = 'd'"];
    let states = "states.a.defend = 'counter'\nstates.b.defend = 'parry'\nstates.c.attack = 'stab'\nstates.d.attack = 'trap'";
    for (dropped, expected) in ["010", "020", "001", "002", "000"].into_iter().enumerate() {
        for keys in [keys[dropped..].to_vec(), keys[dropped..].iter().rev().copied().collect()] {
            let own = format!(
                "[strategies.own]\nstart = 'first'\nstates.first.on = {{ {} }}\n{states}",
                keys.join(", ")
            );
            assert_eq!(answers("own", &own, "1", 3), expected, "{keys:?}");
        }
    }
}

#[test]
fn memory_is_exact_among_many_foes_and_reused_slots() {
    let lab = Lab::ran(
        "rounds = 8\nreplicates = 1\npopulation = { wash = 60, random = 60 }\n\
         rules = { schedule = 'round-robin', capacity = 120, start_points = 60, spawn_points = 160, mutation = 0.5 }",
    );
    let fights = rows(&lab.ok("replay out").stdout);
    let mut grudges: HashMap<&str, HashSet<&str>> = HashMap::new();
    for fight in &fights {
        for (own, foe, column, moves, loss) in [
            ("attacker", "defender", "attack_move", ["truth", "stab"], "lost"),
            ("defender", "attacker", "defence_move", ["trust", "parry"], "won"),
        ] {
            if &fight[&format!("{own}_strategy")] == "wash" {
                let grudges = grudges.entry(&fight[own]).or_default();
                assert_eq!(&fight[column], moves[usize::from(grudges.contains(&fight[foe]))], "{fight:?}");
                grudges.extend((&fight["outcome"] == loss).then(|| &fight[foe]));
            }
        }
    }
    assert!(
        grudges.len() > 120 && grudges.values().any(|foes| foes.len() > 32),
        "the test has lost its point"
    );
}

#[test]
fn shared_memory_and_crowd_learners_carry_over_to_strangers() {
    let lab = Lab::ran(
        "rounds = 1\nreplicates = 1\nrules = { start_points = 900, spawn_points = 9000, schedule = 'round-robin' }\n\
         population = { lucifer = 20, scapegoater = 1, tit-for-tat = 1, crowd-reader = 1, best-reply = 1 }",
    );
    let fights = rows(&lab.ok("replay out").stdout);
    for (name, carries_over) in
        [("scapegoater", true), ("tit-for-tat", false), ("crowd-reader", true), ("best-reply", false)]
    {
        let mut met = HashSet::new();
        let own = fights
            .iter()
            .filter(|fight| [&fight["attacker_strategy"], &fight["defender_strategy"]].contains(&name));
        let mut first_meetings = own.filter(|fight| {
            met.insert(&fight[if &fight["attacker_strategy"] == name { "defender" } else { "attacker" }])
        });
        assert_eq!(first_meetings.any(|fight| own_move(fight, name) != '0'), carries_over, "{name}");
    }
}

#[test]
fn names_do_not_give_strategies_away() {
    let lab = Lab::ran("rounds = 1\nreplicates = 1\npopulation = { angel = 400, dummy = 400 }");
    let angels = having(&rows(&lab.ok("replay out").stdout), "attacker_strategy", "angel");
    let early = angels.iter().filter(|fight| &fight["attacker"] <= "agent00400").count();
    assert!((172..=228).contains(&early), "{early} of 400 is four standard errors from half");
}

#[test]
fn a_declared_strategy_hides_a_built_in_and_variants_stay_apart() {
    assert_eq!(answers("angel", "[strategies.angel]\nattack = 'trap'", "0", 4), "2020");
    let lab = Lab::ran(
        "rounds = 1\npopulation = { a = 9, b = 9 }\nstrategies = { a.attack.stab = 1, b.attack.stab = 0 }",
    );
    assert_eq!(crate::common::numbers(&lab.rows("out/behaviour.csv"), "lie_rate"), [1.0, 0.0]);
}

#[test]
fn every_spelling_of_a_built_in_finds_the_strategy_that_hides_it() {
    let lab = Lab::ran(
        "rounds = 1\npopulation = { tit_for_tat = 5, frenchie = 5 }\n\
         strategies = { tit-for-tat.attack = 'trap', wash.attack = 'trap' }",
    );
    assert_eq!(crate::common::numbers(&lab.rows("out/behaviour.csv"), "lie_rate"), [1.0, 1.0]);
}
