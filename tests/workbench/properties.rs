//! What holds for any scenario, tried on random ones.

use std::collections::HashMap;

use rockbluff::Dice;

use crate::audit::Rules;
use crate::common::{Lab, Row, having, numbers, rows};

const STRATEGIES: [&str; 11] = [
    "angel",
    "lucifer",
    "streetfighter",
    "wash",
    "random",
    "generous-tit-for-tat",
    "scapegoater",
    "handshake",
    "regret-matcher",
    "best-reply",
    "drifter",
];

fn pick<T: Copy>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.below(choices.len() as u32) as usize]
}

fn random_scenario(dice: &mut Dice) -> (String, Rules) {
    let schedule = pick(dice, &["ring", "round-robin", "chain", "lattice", "small-world", "scale-free"]);
    let (side, start) = (3 + dice.below(4), 1 + dice.below(12));
    let rules = Rules {
        schedule,
        capacity: side * side,
        start_points: start,
        spawn_points: start + 1 + dice.below(12),
        max_age: (schedule == "chain" || dice.below(2) == 0).then(|| dice.below(25)),
        displaces: dice.below(2) == 0,
        bouts: pick(dice, &[1, 1, 2, 5]),
    };
    let (Rules { capacity, spawn_points, bouts, .. }, rounds) = (rules, 1 + dice.below(12));
    let mut text = format!(
        "seed = {}\nreplicates = 7\nrounds = {}\nrecord.every = 1\nstop.fixation = {}\n\
         [strategies.drifter]\nattack = {{ stab = 0.3 }}\nevolve = true\n\
         [rules]\npreset = '{}'\nstart_points = {start}\nspawn_points = {spawn_points}\nbouts = {bouts}\n\
         max_age = {}\nwhen_full = '{}'\nnoise = {}\nmutation = {}\n",
        dice.bits() >> 1,
        rounds,
        dice.below(2) == 0,
        pick(dice, &["classic", "ucc2010"]),
        rules.max_age.map_or("'none'".into(), |age| age.to_string()),
        if rules.displaces { "displace" } else { "block" },
        pick(dice, &[0.0, 0.0, 0.1]),
        pick(dice, &[0.0, 0.0, 0.2, 1.0]),
    );
    text += &match schedule {
        "lattice" => format!(
            "[space]\nkind = 'lattice'\nwidth = {side}\nheight = {side}\nneighbours = 8\nmigration = {}\n",
            pick(dice, &[0.3, 2.5])
        ),
        "small-world" | "scale-free" => format!("[space]\nkind = '{schedule}'\nnodes = {capacity}\n"),
        _ => format!("schedule = '{schedule}'\ncapacity = {capacity}\n"),
    };
    // The first eight are machines, which alone take the fast path.
    let among = pick(dice, &[4, 8, 11]);
    let chosen: std::collections::BTreeSet<_> = (0..4).map(|_| pick(dice, &STRATEGIES[..among])).collect();
    for (index, name) in chosen.iter().enumerate() {
        let count = dice.below(capacity / chosen.len() as u32 + 1).max(u32::from(index == 0));
        text = format!("population.{name} = {count}\n{text}");
    }
    let names = Vec::from_iter(chosen);
    for event in 0..dice.below(5).saturating_sub(1) {
        text += &format!("[events.e{event}]\nround = {}\n", 1 + dice.below(rounds));
        let actions = [
            format!("add.{} = {}\n", pick(dice, &names), dice.below(capacity + 1)),
            format!("remove.{} = {}\n", pick(dice, &names), pick(dice, &["2", "'50%'", "'100%'"])),
            format!("set = {{ points.lie_win = [{}, -1], rules.noise = 0.05 }}\n", dice.below(9)),
        ];
        let which = 1 + dice.below(7);
        text.extend(
            (0..).zip(actions).filter(|(place, _)| which >> place & 1 == 1).map(|(_, action)| action),
        );
    }
    (text, rules)
}

fn for_random_scenarios(seed: u64, count: usize, test: impl Fn(&Lab, &Rules)) {
    let mut dice = Dice::new(seed);
    for _ in 0..count {
        let (scenario, rules) = random_scenario(&mut dice);
        println!("{scenario}");
        test(&Lab::ran(&scenario), &rules);
    }
}

#[test]
#[ignore = "slow"]
fn the_books_balance_and_capacity_is_never_passed() {
    for_random_scenarios(1, 120, |lab, rules| {
        let (runs, population) = (lab.rows("out/runs.csv"), lab.rows("out/population.csv"));
        for run in &runs {
            assert_eq!(
                run.number("initial") + run.number("births") - run.number("deaths") + run.number("added")
                    - run.number("removed"),
                run.number("final")
            );
            let own =
                having(&having(&population, "replicate", &run["replicate"]), "strategy", &run["strategy"]);
            assert_eq!(own.len() as f64, run.number("rounds_played") + 1.0);
            assert_eq!(own[own.len() - 1]["count"], run["final"]);
            let last_death = own
                .iter()
                .find(|row| row["deaths"] == run["deaths"] && row["removed"] == run["removed"])
                .unwrap();
            assert_eq!(&run["extinct_round"], if &run["final"] == "0" { &last_death["round"] } else { "" });
        }
        for census in
            population.chunk_by(|a, b| (&a["replicate"], &a["round"]) == (&b["replicate"], &b["round"]))
        {
            assert!(numbers(census, "count").iter().sum::<f64>() <= f64::from(rules.capacity));
        }
    });
}

#[test]
fn one_two_and_seven_threads_write_the_same_bytes() {
    for_random_scenarios(2, 25, |lab, _| {
        for threads in [1, 2, 7] {
            lab.ok(&format!("run s.toml --no-charts --replicates 60 --threads {threads} --out {threads}"));
            lab.assert_same_tables("1", &threads.to_string());
        }
    });
}

#[test]
fn a_replay_keeps_the_rules_and_ends_on_the_counts_of_its_run() {
    for_random_scenarios(3, 150, |lab, rules| {
        let (said, runs) =
            (lab.ok("replay out --replicate 5"), having(&lab.rows("out/runs.csv"), "replicate", "5"));
        let fights = rows(&said.stdout);
        assert_eq!((said.stderr.as_str(), fights.len() as f64), ("", runs[0].number("fights")));
        let last_round = fights.last().map_or(0.0, |last| last.number("round"));
        let events =
            if lab.path("out/events.csv").exists() { lab.rows("out/events.csv") } else { Vec::new() };
        audit_events(&events, &fights, &having(&lab.rows("out/population.csv"), "replicate", "5"), rules);
        for run in runs.iter().filter(|_| events.iter().all(|event| event.number("round") <= last_round)) {
            let count =
                fights.last().map_or(&run["initial"], |last| &last[&format!("count_{}", &run["strategy"])]);
            assert_eq!(count, &run["final"]);
        }
        rules.audit(&fights);
    });
}

/// Checks the points of each lie that wins, and the agents with which each round that has one event begins.
fn audit_events(events: &[Row], fights: &[Row], population: &[Row], rules: &Rules) {
    for fight in fights.iter().filter(|fight| &fight["attack_move"] != "truth" && &fight["outcome"] == "won")
    {
        let earlier = events.iter().rev().filter(|event| event.number("round") <= fight.number("round"));
        if let Some((_, points)) =
            earlier.into_iter().find_map(|event| event["set"].split_once("lie_win = ["))
        {
            assert_eq!(
                [&fight["attacker_change"], &fight["defender_change"]],
                [&points[..1], "-1"],
                "{fight:?}"
            );
        }
    }
    for event in events.iter().filter(|event| having(events, "round", &event["round"]).len() == 1) {
        let [before, after] =
            [1.0, 0.0].map(|back| having(population, "round", &(event.number("round") - back).to_string()));
        let mut agents = 0.0;
        for (before, after) in before.iter().zip(&after) {
            let quota = |column: &str| event[column].strip_prefix(&format!("{} = ", &before["strategy"]));
            let removed = match quota("remove") {
                Some("2") => before.number("count").min(2.0),
                Some("50%") => (before.number("count") / 2.0).ceil(),
                Some(_) => before.number("count"),
                None => 0.0,
            };
            let added = quota("add").map_or(0.0, |count| count.parse().unwrap());
            assert_eq!(
                ["added", "removed"].map(|column| after.number(column) - before.number(column)),
                [added, removed]
            );
            agents += before.number("count") + added - removed;
        }
        let Some(first) = fights.iter().find(|fight| fight["round"] == event["round"]) else { continue };
        let sides = |column: &str, is_counted: fn(&str) -> bool| -> f64 {
            ["attacker", "defender"]
                .map(|side| f64::from(is_counted(&first[&format!("{side}_{column}")])))
                .iter()
                .sum()
        };
        let growth = sides("child", |name| !name.is_empty())
            - sides("displaces", |name| !name.is_empty())
            - sides("death", |cause| !["", "displaced"].contains(&cause));
        let counted: f64 =
            before.iter().map(|own| first.number(&format!("count_{}", &own["strategy"]))).sum();
        assert_eq!(counted - growth, agents.min(rules.capacity.into()), "{first:?}");
    }
}

/// Sums, keyed by table, leading cells and column.
fn count_behaviour(fights: &[Row]) -> HashMap<String, f64> {
    let mut sums = HashMap::new();
    let mut add = |key: String, amount: f64| *sums.entry(key).or_default() += amount;
    for fight in fights {
        for (side, other, all, some) in
            [("attacker", "defender", "attacks", "lies"), ("defender", "attacker", "defences", "trusts")]
        {
            let cell = |column: &str| &fight[&format!("{side}_{column}")];
            let (own, foe) = (cell("strategy"), &fight[&format!("{other}_strategy")]);
            let counts = match side {
                "attacker" => fight["attack_item"] != fight["promise"],
                _ => fight["defence_item"] == fight["promise"],
            };
            for table in [format!("behaviour {own}"), format!("honesty {} {own}", &fight["round"])] {
                add(format!("{table} {all}"), 1.0);
                add(format!("{table} {some}"), f64::from(counts));
            }
            let change: f64 = cell("change").parse().unwrap();
            for (column, amount) in [
                ("fights", 1.0),
                ("points_gained", change.max(0.0)),
                ("points_lost", -change.min(0.0)),
                ("points_net", change),
            ] {
                add(format!("exchanges {own} {foe} {column}"), amount);
            }
            add(format!("behaviour {} births", cell("child")), 1.0);
            add(format!("behaviour {own} births_blocked"), cell("blocked").parse().unwrap());
            add(format!("behaviour {} deaths_displaced", cell("displaces")), 1.0);
            add(format!("behaviour {own} deaths_{}", cell("death")), f64::from(cell("death") != "displaced"));
        }
    }
    sums
}

#[test]
fn behaviour_statistics_equal_those_counted_from_replays() {
    let behaviour =
        "attacks lies defences trusts births births_blocked deaths_points deaths_age deaths_displaced";
    let tables = [
        ("behaviour", "strategy", behaviour),
        ("honesty", "round strategy", "attacks lies defences trusts"),
        ("exchanges", "strategy foe", "fights points_gained points_lost points_net"),
    ];
    for_random_scenarios(4, 40, |lab, _| {
        let replays =
            (0..7).flat_map(|replicate| rows(&lab.ok(&format!("replay out --replicate {replicate}")).stdout));
        let counted = count_behaviour(&replays.collect::<Vec<_>>());
        for (table, keys, columns) in tables {
            for (row, column) in lab
                .rows(&format!("out/{table}.csv"))
                .iter()
                .flat_map(|row| columns.split(' ').map(move |c| (row, c)))
            {
                let key = format!(
                    "{table} {} {column}",
                    keys.split(' ').map(|key| &row[key]).collect::<Vec<_>>().join(" ")
                );
                // Agents that an event displaces are in no fight.
                if column != "deaths_displaced" || !lab.read("s.toml").contains("add.") {
                    assert_eq!(row.number(column), counted.get(&key).copied().unwrap_or(0.0), "{key}");
                }
            }
        }
    });
}

fn percentile(values: &mut [f64], fraction: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let place = fraction * (values.len() - 1) as f64;
    values[place as usize] * (1.0 - place.fract()) + values[place.ceil() as usize] * place.fract()
}

#[test]
fn the_timeline_pools_every_tournament_and_those_that_ended_keep_their_counts() {
    for_random_scenarios(5, 30, |lab, _| {
        let (population, timeline) = (lab.rows("out/population.csv"), lab.rows("out/timeline.csv"));
        let longest = numbers(&population, "round").into_iter().fold(0.0, f64::max);
        assert_eq!(timeline[timeline.len() - 1].number("round"), longest);
        for row in &timeline {
            let (mut counts, mut shares) = (vec![], vec![]);
            for tournament in population.chunk_by(|a, b| a["replicate"] == b["replicate"]) {
                let round = row.number("round").min(tournament[tournament.len() - 1].number("round"));
                let census = having(tournament, "round", &round.to_string());
                counts.push(having(&census, "strategy", &row["strategy"])[0].number("count"));
                shares
                    .push(counts[counts.len() - 1] / numbers(&census, "count").iter().sum::<f64>().max(1.0));
            }
            for (name, values) in [("count", &mut counts), ("share", &mut shares)] {
                let expected =
                    [values.iter().sum::<f64>() / 7.0, percentile(values, 0.1), percentile(values, 0.9)];
                for (figure, expected) in ["mean", "p10", "p90"].into_iter().zip(expected) {
                    assert!(
                        (row.number(&format!("{name}_{figure}")) - expected).abs() < 2e-9,
                        "{name}_{figure} {row:?}"
                    );
                }
            }
        }
    });
}
