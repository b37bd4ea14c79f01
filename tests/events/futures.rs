//! What an event changes, and what it leaves as it was.

use crate::common::{Lab, Row, having, lab_with, numbers, rows};

const FOUNDERS: &str = "replicates = 3\nrounds = 30\nrecord.every = 1\nstop.fixation = false\n";
const FOUR: &str =
    "population = { angel = 14, lucifer = 12, random = 5, tit-for-tat = 5, streetfighter = 0 }\n";
const LATTICE: &str = "space = { kind = 'lattice', width = 6, height = 6 }\n";

/// A scenario for each engine and kernel, with the keys that an event may set in it.
fn engines() -> Vec<(String, &'static str)> {
    let mut all = vec![
        (format!("{FOUR}rules.capacity = 60\n"), "detection.hit = 0.5, rules.bouts = 3"),
        (format!("{FOUR}rules = {{ capacity = 60, bouts = 3, noise = 0.1 }}\n"), "detection.hit = 0.5"),
        ("population = { angel = 14, lucifer = 12, streetfighter = 0 }\n".into(), "detection.hit = 0.5"),
        ("population = { best-reply = 14, lucifer = 12, streetfighter = 0 }\n".into(), "detection.hit = 0.5"),
        (format!("{FOUR}{LATTICE}"), "space.migration = 2.5"),
        (format!("{FOUR}rules.capacity = 60\nreputation.opinions = 'private'\n"), "reputation.norm = 'judging'"),
        (format!("{FOUR}process = {{ rule = 'fermi', fight_rounds = 1 }}\nreputation = {{}}\n"), "process.selection = 9"),
        ("population = { best-reply = 5, lucifer = 5, streetfighter = 0 }\nprocess = { rule = 'moran', duels = 3 }\nrules.bouts = 4\n".into(), "rules.bouts = 6"),
    ];
    for rule in ["moran", "death-birth", "fermi", "wright-fisher", "imitate-best"] {
        for space in ["", LATTICE, "space = { kind = 'scale-free', nodes = 36 }\n"] {
            all.push((format!("{FOUR}{space}process.rule = '{rule}'\n"), "rules.mutation = 0.3"));
        }
    }
    all
}

#[test]
fn a_tournament_is_unchanged_until_its_first_event_and_its_books_balance() {
    for (scenario, setting) in engines() {
        println!("{scenario}");
        let event = format!(
            "events.e = {{ round = 20, add.streetfighter = 7, set = {{ points.lie_win = [2.25, -1], {setting} }} }}"
        );
        let [plain, changed] = ["", &event].map(|event| Lab::ran(&format!("{FOUNDERS}{scenario}{event}")));
        let [plain, changed] = [&plain, &changed].map(|lab| lab.rows("out/population.csv"));
        let until = |rows: &[Row], end: f64| {
            Vec::from_iter(rows.iter().filter(|row| row.number("round") < end).map(|row| format!("{row:?}")))
        };
        assert_eq!(until(&plain, 20.0), until(&changed, 20.0));
        assert_eq!(
            numbers(&having(&having(&changed, "round", "20"), "strategy", "streetfighter"), "added"),
            [7.0; 3]
        );
        let founders = having(&changed, "round", "0");
        for row in &changed {
            let initial = having(&founders, "strategy", &row["strategy"])[0].number("count");
            assert_eq!(
                initial + row.number("births") - row.number("deaths") + row.number("added"),
                row.number("count")
            );
        }
    }
}

#[test]
fn killed_sharded_and_grown_runs_give_the_bytes_of_a_plain_run() {
    for engine in [
        "rules.capacity = 50",
        "process.rule = 'fermi'\nspace = { kind = 'small-world', nodes = 36, migration = 1.5 }",
    ] {
        let lab = lab_with(&format!(
            "rounds = 40\nreplicates = 600\n{FOUR}{engine}\nsweep.events.e.round = [10, 25]\n\
             events.e = {{ round = 1, add.streetfighter = '20%', set.points.lie_win = [2.5, -1] }}"
        ));
        let run = "run s.toml --no-charts --out";
        lab.ok(&format!("{run} whole"));
        lab.kill_thrice(run, "killed", "whole");
        lab.ok(&format!("{run} grown --replicates 70 --set sweep.events.e.round=[25]"));
        for shard in 1..=2 {
            lab.ok(&format!("{run} part{shard} --shard {shard}/2"));
        }
        lab.ok("merge part1 part2 --out merged --no-charts");
        lab.ok("run whole/experiment.toml --no-charts --out again");
        for folder in ["killed", "grown"] {
            lab.ok(&format!("{run} {folder}"));
        }
        for folder in ["killed", "grown", "merged", "again"] {
            lab.assert_same_tables("whole", folder);
        }
        lab.refused(
            &format!("{run} whole --set events.e.add.streetfighter=3"),
            &["events.e.add.streetfighter"],
        );
    }
}

#[test]
fn no_tournament_ends_before_its_last_event_and_events_go_by_round_and_name() {
    let lab = Lab::ran(
        "rounds = 50\nreplicates = 2\nrecord.every = 1\nrules = { capacity = 10, when_full = 'block' }\n\
         population = { angel = 10, lucifer = 0, streetfighter = 0 }\n\
         events.z = { round = 5, remove.angel = '100%' }\n\
         events.b = { round = 30, add.lucifer = 10 }\n\
         events.a = { round = 30, add.streetfighter = 4 }",
    );
    assert_eq!(
        Vec::from_iter(lab.rows("out/events.csv").iter().map(|row| row["event"].to_owned())),
        ["z", "a", "b"]
    );
    let runs = having(&lab.rows("out/runs.csv"), "replicate", "0");
    assert_eq!((&runs[0]["end"], runs[0].number("rounds_played")), ("fixation", 30.0));
    let columns = ["final", "added", "removed", "deaths"].map(|column| numbers(&runs, column));
    assert_eq!(columns, [[0.0, 10.0, 0.0], [0.0, 10.0, 4.0], [10.0, 0.0, 0.0], [0.0, 0.0, 4.0]]);
    assert_eq!([&runs[0]["extinct_round"], &runs[2]["extinct_round"]], ["5", "30"]);
}

#[test]
fn a_process_plays_on_the_payoffs_in_force() {
    let lab = Lab::ran(
        "rounds = 40\nreplicates = 5\nrecord.every = 1\nprocess = { rule = 'fermi', selection = 50 }\n\
         game = { actions = ['c', 'd'], payoffs = [['r', 'r'], [1, 1]], parameters.r = 2 }\npopulation = { c = 20, d = 20 }\n\
         events.turn = { round = 20, set.game.parameters.r = 0, add.d = 5 }\nevents.idle = { round = 30, set.process.selection = 60 }",
    );
    let (timeline, payoffs) =
        (having(&lab.rows("out/timeline.csv"), "strategy", "c"), lab.rows("out/payoffs.csv"));
    assert_eq!(
        [19, 40].map(|round| timeline[round.min(timeline.len() - 1)].number("count_mean")),
        [40.0, 0.0]
    );
    assert_eq!(numbers(&payoffs, "points"), [2.0, 2.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    assert_eq!(numbers(&payoffs, "from_round"), [1.0, 1.0, 1.0, 1.0, 20.0, 20.0, 20.0, 20.0]);
    let rounds = rows(&lab.ok("replay out").stdout);
    assert_eq!([19, 20].map(|round| rounds[round].number("added_d")), [0.0, 5.0]);
}

#[test]
fn the_size_of_an_event_is_one_threshold() {
    let lab = lab_with(
        "rounds = 10\nrules.capacity = 40\nprocess = { rule = 'fermi', selection = 0 }\npopulation = { angel = '100%', lucifer = 0 }\n\
         events.liars = { round = 10, add.lucifer = 1 }",
    );
    lab.ok("threshold s.toml --key events.liars.add.lucifer --from 0% --to 100% --measure share.lucifer --level 0.26 --within 5% --no-charts --out out");
    let found = &lab.rows("out/thresholds.csv")[0];
    // Without selection the mean share stays as it is put, and 26.25% is the first part that rounds to 11 agents.
    assert!(found.number("low") <= 26.25 && 26.25 <= found.number("high"), "{found:?}");
}

#[cfg(unix)]
#[test]
fn a_class_arrives_and_is_told_of_the_points_in_force() {
    let lab = lab_with(
        "rounds = 6\nreplicates = 1\nrules.spawn_points = 1000\npopulation = { angel = 3, bot = 0 }\n\
         strategies.bot = { python = 'bot.py:Bot', timeout = 60 }\nevents.in = { round = 2, add.bot = 2 }\n\
         events.up = { round = 4, set.points.truth_tie = [0.25, 0.25] }\nevents.out = { round = 6, remove.bot = 1 }",
    );
    lab.write("bot.py", "class Bot:\n    def Attack(self, foe):\n        return 'Rock', 'Rock'\n    def Defend(self, foe, promise):\n        return promise\n    def Results(self, *fight, point_change):\n        assert point_change == (3 if self.points <= 22 else 0.25)\n");
    lab.ok("run s.toml --no-charts --out out");
    let bot = &having(&lab.rows("out/runs.csv"), "strategy", "bot")[0];
    assert_eq!(["added", "removed", "final"].map(|column| bot.number(column)), [2.0, 1.0, 1.0]);
}

#[test]
fn a_stalemate_is_passed_over_with_the_rows_that_playing_it_gives() {
    let spaces = [
        "rules.capacity = 30",
        "rules = { capacity = 30, schedule = 'round-robin', bouts = 3 }",
        LATTICE,
        "space = { kind = 'scale-free', nodes = 60 }",
    ];
    for space in spaces {
        let lab = lab_with(&format!(
            "rounds = 900\nreplicates = 12\nstop.fixation = false\nmeasure.from_round = 7\n\
             population = {{ lucifer = 12, streetfighter = 12 }}\n{space}\nrecord.replicates = 3"
        ));
        lab.ok("run s.toml --no-charts --out passed");
        // An event in the last round that changes nothing makes every round be played.
        lab.ok("run s.toml --no-charts --out played --set events.e={round=900,add.lucifer=0}");
        let [passed, mut played] = ["passed", "played"].map(|folder| lab.tables(folder));
        assert!(
            numbers(&lab.rows("passed/summary.csv"), "frozen")[0] > 0.0 || space.contains("scale"),
            "{space}"
        );
        for (name, table) in
            passed.iter().filter(|(name, _)| !["summary.csv", "nodes.csv"].contains(&name.as_str()))
        {
            assert!(played.remove(name).as_ref() == Some(table), "{name} differs with {space}");
        }
    }
}
