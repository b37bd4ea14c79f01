//! `search`.

use crate::common::{Lab, Row, Sample, having, numbers};
use crate::{agrees, lab_with};

const FIELD: &str = "rounds = 15\nrules = { capacity = 24, noise = 0.02 }\n\
                     population = { angel = 5, lucifer = 5, streetfighter = 5, wash = 5 }\n";

/// Searches, and writes `with.toml`: the scenario and the champion. Returns the champion's row and the built-in's.
fn search(lab: &Lab, flags: &str) -> [Row; 2] {
    lab.ok(&format!("search s.toml --out out --no-charts --force {flags}"));
    lab.write("with.toml", lab.read("s.toml") + &lab.read("out/champion.toml"));
    lab.rows("out/champion.csv").try_into().unwrap()
}

fn states(lab: &Lab) -> usize {
    lab.read("out/champion.toml").matches(".states.").count().max(1)
}

#[test]
fn the_champion_of_duels_has_the_points_that_matrix_gives_it_and_beats_every_built_in() {
    let lab = lab_with("population = { grim = 1, sneak = 1, prober = 1, handshake = 1, outguesser = 1 }\n");
    let [champion, rival] = search(&lab, "--goal points --fights 30 --generations 120 --states 5");
    lab.ok("matrix with.toml --exact --fights 30 --set population.champion=1 --out matrix --no-charts");
    let rows = having(&lab.rows("matrix/matrix.csv"), "strategy", "champion");
    let against_the_field =
        rows.iter().filter(|row| &row["foe"] != "champion").map(|row| row.number("points_mean")).sum::<f64>()
            / 5.0;
    assert!(
        (champion.number("mean") - against_the_field).abs() < 1e-8 && champion["low"] == champion["high"]
    );
    assert!(champion.number("mean") > rival.number("high") && states(&lab) <= 5, "{champion:?}, {rival:?}");
    let declared: toml::Table = lab.read("out/champion.toml").parse().unwrap();
    assert_eq!(
        (declared.len(), declared["strategies"].as_table().unwrap().keys().collect::<Vec<_>>()),
        (1, vec![&"champion".into()])
    );
    let leaders = numbers(&lab.rows("out/search.csv"), "leader");
    assert!(leaders.len() == 120 && leaders[119] > leaders[0]);
    lab.ok("plot out");
    assert!(lab.path("out/search.png").exists() && lab.path("out/champion.png").exists());
}

#[test]
fn a_separate_run_gives_the_reported_wins_and_dominance() {
    let lab = lab_with(FIELD);
    let lattice = "--set 'space={kind=\"lattice\",width=6,height=4}'";
    for (goal, column, flags) in
        [("win", "win", ""), ("dominance", "dominance", lattice), ("win", "win", "--set process.rule=fermi")]
    {
        let [champion, rival] =
            search(&lab, &format!("--goal {goal} --count 4 --generations 4 --states 3 {flags}"));
        lab.ok(&format!("run with.toml --set population.champion=4 --replicates 1000 --out run --no-charts --force {flags}"));
        let measured = &having(&lab.rows("run/measures.csv"), "measure", &format!("{column}.champion"))[0];
        let sample = |mean| Sample { mean, sd: measured.number("sd"), size: 1000.0 };
        sample(measured.number("mean")).assert_agrees(sample(champion.number("mean")), goal);
        assert!(champion.number("high") >= rival.number("low") && champion["goal"] == *goal);
    }
}

#[test]
fn invade_gives_the_reported_chance_of_taking_over() {
    let lab = lab_with("rounds = 40\nrules.capacity = 6\npopulation = { angel = 1, lucifer = 1 }\n");
    let [champion, _] = search(&lab, "--goal invade --generations 3 --states 2");
    lab.ok("invade with.toml --set population.champion=1 --replicates 4000 --out invade --no-charts");
    let chances = numbers(&having(&lab.rows("invade/invasion.csv"), "invader", "champion"), "probability");
    let said =
        lab.ok("search s.toml --goal invade --generations 1 --states 1 --rounds 1 --out short --no-charts");
    assert!(said.stderr.contains("raise `rounds`") && lab.rows("short/champion.csv")[0].number("high") > 0.5);
    assert!(agrees(Sample::of(&chances).mean, &champion, ["mean", "high"]), "{champion:?}, {chances:?}");
}

#[test]
fn states_that_do_not_matter_are_pruned() {
    // Stabbing and countering is all that there is to do against an angel.
    let lab = lab_with("population.angel = 1\n");
    let [champion, _] = search(&lab, "--goal points --generations 10 --start con-artist");
    assert_eq!((states(&lab), &champion["mean"]), (1, "4"));
    // Here its last state never comes into play, and one generation is unlikely to find that out.
    lab.write("start.toml", "[strategies.x]\nstart = 'a'\nstates.a = { attack = 'stab', defend = 'counter', on.trap = 'b' }\nstates.b = {}");
    search(&lab, "--goal points --generations 1 --start start.toml");
    assert_eq!(states(&lab), 1);
}

#[test]
fn it_repeats_on_any_threads_and_after_kills_but_not_from_another_seed() {
    let (lab, line) = (
        lab_with(&FIELD.replace("wash", "best-reply")),
        "search s.toml --goal win --count 4 --generations 6 --no-charts --out",
    );
    lab.ok(&format!("{line} plain --threads 1"));
    lab.kill_thrice(line, "killed", "plain");
    assert!(lab.ok(&format!("{line} killed")).stderr.contains("already done"));
    lab.assert_same_tables("plain", "killed");
    assert_eq!(lab.read("plain/champion.toml"), lab.read("killed/champion.toml"));
    lab.ok(&format!("{line} other --seed 2"));
    assert_ne!(lab.read("plain/search.csv"), lab.read("other/search.csv"));
    lab.refused(&format!("{line} plain --states 4"), &["--states: 8 there, 4 here"]);
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn the_field_may_have_a_bot() {
    let lab = lab_with("population.bot = 1\nstrategies.bot.python = 'bot.py:Bot'\n");
    lab.write(
        "bot.py",
        "class Bot:\n    def Attack(self, foe):\n        return 'Rock', 'Rock'\n\n    def Defend(self, foe, promise):\n        return promise\n\n    def Results(self, *fight):\n        pass\n",
    );
    assert_eq!(&search(&lab, "--goal points --fights 4 --generations 2 --states 2")[0]["mean"], "4");
}

#[test]
fn mistakes_are_named() {
    let lab = lab_with(FIELD);
    for (flags, words) in [
        ("--goal winning", &["points, win, dominance or invade"][..]),
        ("--goal win", &["20 founders and the 10 of --count", "capacity of 24"]),
        ("--goal points --shard 1/2", &["--shard"]),
        ("--goal points --count 3", &["--count", "--goal points"]),
        ("--goal invade --fights 3", &["--fights"]),
        ("--goal points --states 65", &["--states", "1 to 64"]),
        ("--goal points --generations 0", &["--generations"]),
        ("--goal points --start grimm", &["--start", "`grim`"]),
        ("--goal points --start best-reply", &["not a finite-state machine"]),
        ("--goal points --start prober --states 2", &["5 states", "--states"]),
        ("--goal points --start gone.toml", &["gone.toml"]),
        ("--goal points --set 'sweep.rules.bouts=[1,2]'", &["--point"]),
    ] {
        lab.refused(&format!("search s.toml {flags}"), words);
    }
}
