//! `contest`: standings, pages, and carrying on.

mod practice;

use std::collections::BTreeMap;

use rockbluff::rows::StandingRow;
use rockbluff::{Cancel, ContestOptions, ErrorKind, Experiment, Loader, Options};

use crate::bot_lab::{BotLab, assert_has, bot};
use crate::common::{Row, Said, having, numbers, project_file, rows};

/// Flags for a contest that takes no time, with a limit that no load can reach.
const TINY: &str =
    "--replicates 2 --rounds 3 --practice 10 --timeout 60 --set rules.capacity=24 --set rules.bouts=1";

pub fn contest(lab: &BotLab, flags: &str) -> Said {
    lab.shell(&format!("rockbluff contest class {flags}"))
}

/// A table of the folder `out`, by entry.
pub fn by_entry(lab: &BotLab, table: &str) -> BTreeMap<String, Row> {
    lab.rows(&format!("out/{table}.csv")).into_iter().map(|row| (row["entry"].into(), row)).collect()
}

/// An entry that always defends with the promised item, and attacks with `item` after promising Rock.
fn attacker(item: &str) -> String {
    bot("", "promise").replace("(self.Defend(foe, 0),) * 2", &format!("'{item}', 'Rock'"))
}

fn angel_and_liar() -> BotLab {
    let lab = BotLab::new("");
    lab.write("class/angel/bot.py", attacker("Rock"));
    lab.write("class/liar.py", attacker("Paper"));
    lab
}

#[test]
fn the_replays_of_a_contest_show_the_fights_of_its_tables() {
    let lab = angel_and_liar();
    lab.write("class/broken.py", "not Python");
    let event = "--set events.e.round=2 --set events.e.set.points.lie_win.attacker=7";
    contest(&lab, &format!("--out out --no-charts {TINY} {event}")).exits(0);
    let replay = |replicate| lab.shell(&format!("rockbluff replay out --replicate {replicate}")).exits(0);
    let replays = [0, 1].map(replay);
    assert_eq!(replays[0].stderr, "");
    let fights: Vec<Row> = replays.iter().flat_map(|said| rows(&said.stdout)).collect();
    let changes = |[own, foe]: [&str; 2]| {
        let fights =
            having(&having(&fights, &format!("{own}_strategy"), "liar"), &format!("{foe}_strategy"), "angel");
        numbers(&fights, &format!("{own}_change"))
    };
    let changes = [["attacker", "defender"], ["defender", "attacker"]].map(changes).concat();
    assert!(changes.contains(&4.0) && changes.contains(&7.0));
    let meeting = &having(&having(&lab.rows("out/meetings.csv"), "entry", "liar"), "foe", "angel")[0];
    assert!((meeting.number("points") - changes.iter().sum::<f64>() / changes.len() as f64).abs() < 1e-8);
}

#[test]
#[ignore = "it plays a whole class"]
fn of_twelve_entries_the_broken_ones_come_last_and_no_page_has_anothers_text() {
    let lab = BotLab::new("");
    lab.shell(&format!("sh '{}' class", project_file("tests/agents/twelve.sh").display())).exits(0);
    let said = contest(&lab, "--out out --replicates 2 --rounds 4 --practice 400 --timeout 3").exits(0);
    assert_has(&said.stderr, &["Ignored (", "cleo.c, eli.c"]);

    let standings = lab.rows("out/standings.csv");
    assert!(
        lab.read("out/standings.csv")
            .starts_with("rank,entry,rank_low,rank_high,win_rate,dominance,faults,status\n")
    );
    let (played, broken) = standings.split_at(9);
    assert!(played.iter().all(|row| &row["status"] == "played" && &row["faults"] == "0"), "{played:?}");
    assert!(numbers(played, "dominance").is_sorted_by(|a, b| a >= b));
    for column in ["dominance", "win_rate"] {
        assert!((numbers(played, column).iter().sum::<f64>() - 1.0).abs() < 1e-6, "{played:?}");
    }
    let broken: Vec<_> = broken.iter().map(|row| [&row["rank"], &row["entry"], &row["status"]]).collect();
    assert_eq!(broken, ["hang", "late", "syntax"].map(|name| ["10", name, "disqualified"]));

    let entries = by_entry(&lab, "entries");
    assert_has(&entries["hang"]["reason"], &["fight 62 ", "Results took longer than 3 s"]);
    assert_has(&entries["late"]["reason"], &["fight 374 ", "AssertionError: worn out"]);
    assert_has(&entries["syntax"]["reason"], &["SyntaxError", "(syntax.py, line 2)"]);
    // Each got its own helper.
    assert_eq!(["gus", "hana"].map(|name| entries[name].number("lie_rate")), [0.0, 1.0]);
    for (name, row) in &entries {
        let page = lab.read(&format!("out/{}", &row["page"]));
        let has_secret = !["ada", "ben", "cleo", "dev", "eli"].contains(&name.as_str());
        assert_eq!(page.contains(&format!("SECRET-{name}")), has_secret, "{name}");
        assert!(!page.replace(&format!("SECRET-{name}"), "").contains("SECRET"), "{name}");
        assert_eq!(page.contains("worn out"), name == "late");
        assert!(!page.contains("href=") && !page.contains("src="), "{name}");
    }

    let page = lab.read("out/entry-gus.html");
    lab.shell("rm out/entry-gus.html out/standings.png && rockbluff plot out").exits(0);
    assert!(lab.read("out/entry-gus.html") == page && lab.path("out/standings.png").exists());
    assert_has(&lab.read("out/report.html"), &["href=\"entry-gus.html\"", "worn out"]);
}

#[test]
fn the_numbers_are_those_that_the_rules_give() {
    // In a round robin of one round, each pair of the four agents fights once in each role, and nobody dies.
    let lab = angel_and_liar();
    let rules = "[rules]\nschedule = 'round-robin'\nbouts = 1\nstart_points = 100\nspawn_points = 1000\n";
    lab.write("s.toml", format!("rounds = 1\npopulation.wash = 5\n{rules}"));
    let said = contest(
        &lab,
        "--scenario s.toml --founders 2 --replicates 3 --practice 1 --timeout 60 --out out --no-charts",
    );
    assert_has(&said.exits(0).stderr, &["take the place of the scenario's [population]"]);
    assert_eq!(
        lab.read("out/meetings.csv"),
        "entry,foe,fights,points,ahead,behind\nangel,angel,12,3,0,0\nangel,liar,24,-1,0,0\n\
         liar,angel,24,3.5,0,0\nliar,liar,12,-0.5,0,0\n"
    );
    assert!(
        lab.read("out/standings.csv")
            .ends_with("\n1,angel,1,2,0.5,0.5,0,played\n1,liar,1,2,0.5,0.5,0,played\n")
    );

    // A lie that kills its victim and costs nothing wins every time.
    let deadly = "--set points.lie_win=[0,-1000] --set rules.spawn_points=1000 --rounds 20 --founders 1 --replicates 7";
    contest(&lab, &format!("{deadly} --practice 1 --timeout 60 --out out --force --no-charts")).exits(0);
    assert!(lab.read("out/standings.csv").ends_with("\n1,liar,1,1,1,1,0,played\n2,angel,2,2,0,0,0,played\n"));
    let angel = &by_entry(&lab, "entries")["angel"];
    assert_eq!(
        ["died_out", "extinct_round", "deaths", "deaths_points"].map(|column| &angel[column]),
        ["1", "1", "7", "7"]
    );
}

#[test]
fn an_entry_that_ends_its_process_in_a_tournament_harms_only_itself() {
    // Practice has at most two agents at once. Playing the tournament again would fail, as one rival does not repeat.
    let lab = angel_and_liar();
    let crowded = "\n    def __init__(self): everyone.add(self)\n    def Defend(self, foe, promise):\n        \
                   if len(everyone) > 2: os.write(2, b'last words'); os._exit(3)\n        return 'Rock'\n";
    lab.write("class/shy.py", bot("import os, weakref\neveryone = weakref.WeakSet()", "0") + crowded);
    lab.write("class/wild.py", bot("import os", "['Rock', 'Paper'][os.urandom(1)[0] % 2]"));
    let said = contest(&lab, &format!("{} --out out", TINY.replace("practice 10", "practice 60"))).exits(0);
    assert_has(&said.stderr, &["6 faults", "ROCKBLUFF_SEED: wild"]);
    assert_eq!(having(&lab.faults("out"), "strategy", "shy").len(), 6);
    let shy = &by_entry(&lab, "standings")["shy"];
    assert_eq!([&shy["status"], &shy["faults"], &shy["dominance"]], ["played", "6", "0"]);
    assert_has(&lab.read("out/entry-shy.html"), &["last words", "lost with its entry's process"]);
    assert!(!lab.read("out/entry-liar.html").contains("last words"));
    assert_has(&lab.read("out/entry-wild.html"), &["cannot be reproduced"]);
}

#[test]
fn an_entry_that_rewrites_its_data_stops_nobody() {
    // It reads the file in every game, and has it changed behind Python's back.
    let (lab, busy) = (
        BotLab::new(""),
        "import os\nopen('notes.txt').read()\nos.posix_spawnp('sh', ['sh', '-c', 'echo >> notes.txt'], {}); os.wait()",
    );
    lab.write("class/busy/notes.txt", "");
    lab.write("class/busy/bot.py", bot(busy, "'Rock'"));
    contest(&lab, &format!("{TINY} --out out --no-charts --no-sandbox")).exits(0);
    assert_eq!(&by_entry(&lab, "standings")["busy"]["status"], "played");
    assert!(lab.read("class/busy/notes.txt").len() > 2);
}

#[test]
#[ignore = "slow"]
fn threads_interruptions_and_more_replicates_give_the_same_tables() {
    let (lab, examples) = (BotLab::new(""), project_file("examples"));
    lab.shell(&format!(
        "mkdir class && cp '{}/class/ben.sh' class && cp class/ben.sh class/twin.sh",
        examples.display()
    ))
    .exits(0);
    lab.write("class/dice.py", bot("import random", "random.choice(['Rock', 'Paper'])"));
    let mut options = ContestOptions::default();
    (options.practice, options.timeout) = (10, 60.0);
    let play = |out: &str, threads: usize, replicates: u32, stop_at: u64| {
        let loader = Loader::new()
            .with("rounds", 3)
            .with("rules.capacity", 9)
            .with("rules.bouts", 2)
            .with("replicates", replicates);
        let cancel = Cancel::default();
        let mut how = Options::folder(lab.path(out));
        (how.threads, how.charts, how.cancel) = (Some(threads), false, cancel.clone());
        let how = how.on_progress(move |now| {
            if now.played >= stop_at {
                cancel.cancel()
            }
        });
        Experiment::contest(&loader, lab.path("class"), &options)?.play(&how)
    };
    let whole = play("whole", 2, 5, u64::MAX).unwrap();
    assert_eq!((whole.played(), whole.rows::<StandingRow>().unwrap().len()), (3 + 5, 3));
    assert_eq!(play("parts", 1, 2, 3).unwrap_err().kind(), ErrorKind::Interrupted);
    let mut how = Options::folder(lab.path("parts"));
    how.charts = false;
    assert!(Experiment::open(&Loader::new(), lab.path("parts")).unwrap().play(&how).unwrap().played() <= 2);
    assert_eq!(play("parts", 1, 5, u64::MAX).unwrap().played(), 3);
    lab.assert_same_tables("whole", "parts");
}

#[test]
fn a_changed_folder_is_never_mixed_with_earlier_results() {
    let lab = angel_and_liar();
    lab.write("class/late.sh", "#!/bin/sh\n");
    lab.shell(&format!("cd class && rockbluff contest . {TINY}")).exits(0);
    lab.write("class/angel/debug.log", "");
    let again = lab.shell(&format!("cd class && rockbluff contest . {TINY}")).exits(0);
    assert_has(&again.stderr, &["(results): output", "4 of 4 games are already done"]);
    for (change, undo, line) in [
        ("echo >> liar.py", "cp ../liar.py .", "the file liar.py has changed"),
        ("cp liar.py new.py", "rm new.py", "the entry new is new"),
        ("rm liar.py", "cp ../liar.py .", "the entry liar is gone"),
        ("touch angel/table.txt", "rm angel/table.txt", "the entry angel has a new file, angel/table.txt"),
        ("chmod +x late.sh", "chmod -x late.sh", "the entry late has changed"),
    ] {
        let script =
            format!("cd class && cp liar.py .. && {change}; rockbluff contest . {TINY}; echo $?; {undo}");
        let said = lab.shell(&script).exits(0);
        assert!(said.stdout == "2\n" && said.stderr.contains(line), "{change}: {said:?}");
    }
    lab.shell(&format!("cd class && rm liar.py && rockbluff contest . {TINY} --force")).exits(0);
    assert!(!lab.path("class/output/class-contest/entry-liar.html").exists());
}

#[test]
fn any_rules_can_be_played_and_what_cannot_is_refused() {
    let lab = angel_and_liar();
    let process = "[process]\nrule = 'moran'\nfitness = 'linear'\nduels = 2\n[space]\nkind = 'lattice'\nwidth = 3\nheight = 3\n";
    lab.write("s.toml", format!("{process}[sweep]\nrules.bouts = [2, 4]\npopulation.wash = [4, 9]\n"));
    let flags = "--scenario s.toml --replicates 2 --rounds 1 --practice 1 --timeout 60 --out out";
    contest(&lab, &format!("{flags} --point 1")).exits(0);
    let mut meetings = lab.rows("out/meetings.csv");
    meetings.sort_by_key(|row| [row["entry"].to_owned(), row["foe"].to_owned()]);
    assert_eq!(numbers(&meetings, "points"), [3.0, -1.0, 3.5, -0.5]);
    assert_has(&lab.read("out/entry-liar.html"), &["changes of strategy"]);

    lab.write("empty/README.md", "");
    for (arguments, words) in [
        (format!("class {flags}"), "the scenario has 2 points"),
        (format!("class {flags} --point 0 --founders 2"), "must fill the space"),
        ("class --founders 21".into(), "2 entries of 21 founders each are more than the capacity of 40"),
        ("class --set population.wash=3".into(), "does not apply to a contest"),
        ("class --set points.truth_tie=[0.0005,1]".into(), "three decimals"),
        ("class --practice 0".into(), "--practice"),
        ("class --timeout nan".into(), "--timeout"),
        ("empty".into(), "README.md"),
        ("absent".into(), "cannot read absent"),
    ] {
        lab.refused(&format!("contest {arguments}"), &[words]);
    }
    assert_has(&lab.ok("contest --help").stdout, &["with your permissions"]);
}

#[test]
#[ignore = "slow"]
fn the_manuals_contest_goes_as_it_says() {
    let (lab, page) = (BotLab::new(""), std::fs::read_to_string(project_file("docs/contest.md")).unwrap());
    lab.shell(&format!(
        "cp -R '{}' '{}' .",
        project_file("examples").display(),
        project_file("scenarios").display()
    ))
    .exits(0);
    let commands: Vec<&str> = page
        .lines()
        .filter(|line| line.starts_with("rockbluff contest"))
        .map(|line| line.trim_end_matches(" --replicates 20"))
        .collect();
    assert_eq!(commands.len(), 2);
    let said = lab
        .shell(&format!("{} --replicates 1 --rounds 2 --practice 1300 --timeout 60 --no-charts", commands[0]))
        .exits(0);
    let reason = said.stdout.lines().find(|line| line.starts_with("  emil: ")).unwrap();
    assert_has(&page, &[reason, said.stderr.lines().next().unwrap()]);
    lab.shell(&format!(
        "{} --replicates 1 --rounds 1 --founders 1 --practice 1 --timeout 60 --no-charts",
        commands[1]
    ))
    .exits(0);
}
