//! A folder knows its own experiment, and no command loses what is in it.

use crate::common::Lab;

const SMALL: &str = "replicates = 6\nrounds = 5\npopulation = { angel = 5, lucifer = 5 }\n";
const RUN: &str = "run s.toml --no-charts --out out";

fn bytes(lab: &Lab, name: &str) -> Vec<u8> {
    std::fs::read(lab.path(name)).unwrap()
}

/// Starts a run whose last point waits, in a program's first attack, until the file `go` is there.
#[cfg(unix)]
fn start_waiting(lab: &Lab) -> std::process::Child {
    let bot = "while read -r w _; do case $w in\n\
               ATTACK) while [ -e hold ]; do sleep 0.01; done; echo ATTACKING Rock Rock;;\n\
               DEFEND) echo DEFENDING Rock;; RESULTS) [ -e out/checkpoint.bin ] && [ ! -e go ] && touch hold; echo OK;;\n\
               *) exit;; esac; done\n";
    lab.write("bot.sh", bot);
    lab.write("s.toml", format!("{SMALL}cases.a.population.bot = 2\nstrategies.bot = {{ command = ['sh', 'bot.sh'], timeout = 600 }}"));
    let mut command = lab.command(RUN);
    let mut child =
        command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !lab.path("hold").exists() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    lab.write("go", "");
    child
}

#[cfg(unix)]
fn release(lab: &Lab, child: std::process::Child) -> (Option<i32>, String) {
    std::thread::sleep(std::time::Duration::from_millis(100));
    let mut child = child;
    while child.try_wait().unwrap().is_none() {
        let _ = std::fs::remove_file(lab.path("hold"));
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[cfg(unix)]
#[test]
fn a_run_follows_its_folder_when_that_is_moved_and_never_touches_the_next() {
    let lab = Lab::new();
    let child = start_waiting(&lab);
    std::fs::rename(lab.path("out"), lab.path("moved")).unwrap();
    lab.write("other.toml", SMALL);
    lab.ok("run other.toml --no-charts --out out --seed 2");
    let others = (lab.tables("out"), bytes(&lab, "out/manifest.json"), bytes(&lab, "out/checkpoint.bin"));
    let (status, stderr) = release(&lab, child);
    assert!(status == Some(0) && stderr.contains("was moved"), "{stderr}");
    assert!(
        others == (lab.tables("out"), bytes(&lab, "out/manifest.json"), bytes(&lab, "out/checkpoint.bin"))
    );
    lab.ok("run s.toml --no-charts --out plain");
    lab.assert_same_tables("plain", "moved");
}

#[cfg(unix)]
#[test]
fn a_run_whose_lock_was_removed_writes_no_table() {
    let lab = Lab::new();
    let child = start_waiting(&lab);
    std::fs::remove_file(lab.path("out/.lock")).unwrap();
    let (status, stderr) = release(&lab, child);
    assert!(
        status == Some(1) && stderr.contains("lock was removed") && lab.tables("out").is_empty(),
        "{stderr}"
    );
    assert!(lab.ok(RUN).stderr.contains("6 of 6"));
}

#[test]
fn another_experiments_checkpoint_is_refused_and_left_whole() {
    for (command, flag, words) in [
        ("run", "--seed 2", "seed: 2 there, 1 here"),
        ("run", "--rounds 6", "rounds: 6 there, 5 here"),
        ("run", "--set record.every=2", "record.every: 2 there, not set here"),
        ("matrix", "--fights 8", "--fights: 8 there, 200 here"),
        ("invade", "--set rules.noise=0.1", "rules.noise: 0.1 there, 0 here"),
    ] {
        let lab = Lab::new();
        lab.write("s.toml", SMALL);
        let own = format!("{command} s.toml --no-charts --out out --set rules.capacity=10");
        lab.ok(&own);
        lab.ok(&format!("{command} s.toml --no-charts --out other --set rules.capacity=10 {flag}"));
        let (tables, foreign) = (lab.tables("out"), bytes(&lab, "other/checkpoint.bin"));
        lab.write("out/checkpoint.bin", &foreign);
        lab.refused(&own, &["checkpoint.bin holds a different experiment", words]);
        assert!(lab.tables("out") == tables && bytes(&lab, "out/checkpoint.bin") == foreign);
    }
}

#[test]
fn a_shard_with_another_checkpoint_is_not_merged() {
    let lab = Lab::new();
    lab.write("s.toml", SMALL);
    for (out, flags) in [("a", "1/2"), ("b", "2/2"), ("seeded", "2/2 --seed 2")] {
        lab.ok(&format!("run s.toml --out {out} --shard {flags}"));
    }
    lab.write("b/checkpoint.bin", bytes(&lab, "seeded/checkpoint.bin"));
    lab.refused("merge a b --out m", &["cannot merge b", "another experiment"]);
}

#[test]
fn merge_never_drops_a_folders_finished_tournaments() {
    let lab = Lab::ran(SMALL);
    (1..=2).for_each(|index| drop(lab.ok(&format!("run s.toml --shard {index}/2 --out part{index}"))));
    lab.ok(&format!("{RUN} --replicates 50"));
    let (merge, checkpoint) = ("merge part1 part2 --no-charts --out out", bytes(&lab, "out/checkpoint.bin"));
    lab.refused(merge, &["replicates: 50 there, 6 here"]);
    // As a run leaves it that is killed before it has ever finished.
    let unfinished = lab.read("out/manifest.json").replace("\"complete\": true", "\"complete\": false");
    lab.write(
        "out/manifest.json",
        unfinished.replace("\"finished_replicates\": 50", "\"finished_replicates\": 0"),
    );
    lab.refused(merge, &["44 finished replicates beyond", "--force"]);
    assert!(bytes(&lab, "out/checkpoint.bin") == checkpoint);
    lab.ok(&format!("{merge} --force"));
    assert_eq!(lab.rows("out/runs.csv").len(), 12);
}

#[test]
fn a_damaged_or_missing_manifest_is_made_again_from_the_checkpoint() {
    let lab = Lab::new();
    lab.write("s.toml", SMALL);
    lab.ok("run s.toml --out out");
    lab.write("out/mine.png", "mine");
    let (tables, manifest) = (lab.tables("out"), lab.read("out/manifest.json"));
    for left in [Some(&manifest[..manifest.len() / 2]), Some(""), Some("{}"), Some("\0\0\0"), None] {
        match left {
            Some(text) => lab.write("out/manifest.json", text),
            None => std::fs::remove_file(lab.path("out/manifest.json")).unwrap(),
        }
        lab.refused(&format!("{RUN} --seed 2"), &["seed: 1 there, 2 here"]);
        assert!(lab.ok(RUN).stderr.contains("6 of 6 tournaments are already done"));
        assert_eq!(lab.tables("out"), tables);
    }
    lab.write("out/manifest.json", "{");
    lab.ok("run s.toml --out out --seed 2 --force");
    assert!(lab.tables("out") != tables && lab.read("out/mine.png") == "mine");

    lab.write("site/manifest.json", "{ \"name\": \"a web page\" }");
    lab.refused("run s.toml --out site --force", &["may not be rockbluff's"]);
    assert!(lab.read("site/manifest.json").contains("a web page"));
}

#[test]
fn results_that_the_checkpoint_has_lost_are_never_shrunk_without_force() {
    let lab = Lab::new();
    lab.write(
        "s.toml",
        "replicates = 300\nrounds = 3\npopulation = { angel = 3, wash = 3 }\ngroups.all = ['angel', 'wash']",
    );
    let within = |within: f64| format!("{RUN} --set precision.within={within}");
    let many_points = format!("{} --set 'sweep.rules.noise={{from=0,to=0.5,count=17}}'", within(0.06));
    for left in [None, Some(0), Some(1), Some(99)] {
        lab.ok(&format!("{} --force", within(0.06)));
        let (tables, checkpoint) = (lab.tables("out"), bytes(&lab, "out/checkpoint.bin"));
        match left {
            Some(percent) => lab.write("out/checkpoint.bin", &checkpoint[..checkpoint.len() * percent / 100]),
            None => std::fs::remove_file(lab.path("out/checkpoint.bin")).unwrap(),
        }
        lab.refused(&within(0.3), &["precision.within: 0.06 there, 0.3 here", "--force"]);
        lab.refused(&format!("{} --set groups.all=[\\'angel\\']", within(0.06)), &["groups.all", "--force"]);
        lab.refused(&format!("{} --replicates 9", within(0.06)), &["replicates: 300 there", "--force"]);
        lab.refused(&many_points, &["records less", "--force"]);
        assert_eq!(lab.tables("out"), tables);
    }
    lab.ok("run s.toml --set precision.within=0.3 --shard 1/1 --out part");
    std::fs::remove_file(lab.path("out/checkpoint.bin")).unwrap();
    lab.refused("merge part --out out", &["checkpoint has lost"]);

    // A run that was stopped before it had played them again changes nothing about that.
    let (mut options, rows) = (rockbluff::Options::folder(lab.path("out")), lab.rows("out/runs.csv").len());
    let cancel = options.cancel.clone();
    options = options.on_progress(move |_| cancel.cancel());
    let scenario = rockbluff::Loader::new().with("precision.within", 0.06).load(lab.path("s.toml")).unwrap();
    rockbluff::Experiment::run(&scenario).unwrap().play(&options).unwrap_err();
    lab.refused(&within(0.3), &["checkpoint has lost"]);

    lab.ok(&within(0.05));
    assert!(lab.rows("out/runs.csv").len() >= rows);
    // The checkpoint has them all again, so smaller tables lose nothing.
    lab.ok(&within(0.3));
    assert!(lab.rows("out/runs.csv").len() < rows);
}

#[cfg(unix)]
#[test]
fn no_file_of_a_folder_has_an_absolute_path() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::new();
    let class = "import sys\nsys.path.insert(0, '../lib')\nimport habits\nclass Bot:\n def Attack(s, f): return 'Rock', 'Rock'\n \
                 def Defend(s, f, p): return p\n def Results(s, *a): pass\n";
    lab.write("work/study/bot.py", class);
    lab.write("work/lib/habits.py", "");
    lab.write("work/study/venv/bin/python", "#!/bin/sh\nexec python3 \"$@\"\n");
    std::fs::set_permissions(lab.path("work/study/venv/bin/python"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let bot = "strategies.bot = { python = 'bot.py:Bot', interpreter = 'venv/bin/python' }";
    lab.write("work/study/s.toml", format!("replicates = 2\nrounds = 2\npopulation.bot = 2\n{bot}"));
    let run = format!("run {} --no-charts --out", lab.path("work/study/s.toml").display());
    lab.ok(&format!("{run} {} --shard 1/1", lab.path("work/out/part").display()));
    // Everything still works once the whole project has moved.
    std::fs::rename(lab.path("work"), lab.path("moved")).unwrap();
    lab.ok("merge moved/out/part --no-charts --out moved/out/whole");
    lab.ok("run moved/out/whole --no-charts --out moved/again");
    lab.assert_same_tables("moved/out/whole", "moved/again");
    assert_eq!(lab.ok("replay moved/again").stderr, "");

    let root = lab.path("").file_name().unwrap().to_str().unwrap().to_owned();
    for folder in ["moved/out/part", "moved/out/whole", "moved/again"] {
        for path in std::fs::read_dir(lab.path(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            let text = std::fs::read(&path).unwrap_or_default();
            assert!(!String::from_utf8_lossy(&text).contains(&root), "{}", path.display());
        }
    }
}

#[test]
fn a_users_name_is_never_taken_for_a_key() {
    for name in ["description", "replicates", "command", "file"] {
        let lab = Lab::ran(&format!(
            "{SMALL}cases.{name}.population.{name} = 3\n[strategies.{name}]\nstates.{name}.attack = 'stab'"
        ));
        for change in [
            format!("cases.{name}.population.{name}=4"),
            format!("strategies.{name}.states.{name}.attack=trap"),
        ] {
            lab.refused(&format!("{RUN} --set {change}"), &["different experiment", name]);
        }
        let same = format!(
            "{RUN} --set strategies.{name}.description=new --set strategies.{name}.states.{name}.attack=STAB"
        );
        assert!(lab.ok(&same).stderr.contains("6 of 6"));
    }
}

#[test]
fn swept_paths_keep_their_letter_case_and_words_do_not() {
    let lab = Lab::new();
    lab.write("net.txt", "1 2\n2 3\n3 4\n");
    lab.write("Net.txt", "1 2\n2 3\n3 4\n4 1\n");
    let sweep = "[sweep]\n'space.edges' = ['Net.txt', 'net.txt']\n'rules.when_full' = ['block', 'Block']";
    lab.write("s.toml", format!("rounds = 2\npopulation.angel = 4\nspace.kind = 'graph'\n{sweep}"));
    assert!(lab.ok("check s.toml").stdout.contains("2 sweep points"));
}

#[test]
fn every_heading_of_a_design_may_have_capitals() {
    let design =
        "[sample]\npoints = 3\n'rules.noise' = { from = 0, to = 0.1 }\n[sweep]\nrounds = [2, 3]\n[cases.a]\n";
    let lab = Lab::ran(&format!("{SMALL}{design}"));
    let shouted = design
        .replace("[sample]\npoints", "[Sample]\nPOINTS")
        .replace("[sweep]", "[SWEEP]")
        .replace("[cases", "[Cases");
    lab.write("loud.toml", format!("{SMALL}{shouted}"));
    lab.ok("run loud.toml --no-charts --out loud");
    lab.assert_same_tables("out", "loud");
    lab.ok("run loud.toml --no-charts --out held --set rules.noise=0.5");
}

#[test]
fn the_manifest_and_report_show_what_a_sweep_or_a_case_leaves_alone() {
    let lab = Lab::new();
    lab.write("s.toml", format!("{SMALL}sweep.'points.lie_win.attacker' = [1, 2]\ncases = {{ calm = {{}}, loud.rules.noise = 0.1 }}"));
    lab.ok("run s.toml --out out --set points.truth_win.defender=-9");
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("out/manifest.json")).unwrap();
    let (points, rules) = (&manifest["scenario"]["points"], &manifest["scenario"]["rules"]);
    assert_eq!(points["lie_win"], serde_json::json!({ "defender": -5 }));
    assert_eq!(points["truth_win"], serde_json::json!({ "attacker": 2, "defender": -9 }));
    assert_eq!(rules["noise"], 0);
    assert!(lab.read("out/report.html").contains("defender = -5"));
}

#[test]
fn a_table_that_was_cut_or_emptied_is_named() {
    let lab = Lab::ran(&format!("{SMALL}sweep.rounds = [4, 5]"));
    lab.ok("run s.toml --no-charts --out whole");
    for table in ["summary.csv", "timeline.csv"] {
        let (path, text) = (format!("out/{table}"), lab.read(&format!("out/{table}")));
        let lines = |count: usize| text.split_inclusive('\n').take(count).collect::<String>();
        for left in [
            lines(text.lines().count() - 1),
            lines(3),
            lines(1),
            text[..text.len() - 2].into(),
            String::new(),
        ] {
            lab.write(&path, left);
            lab.refused("plot out --size 300x300", &[&path]);
            if table == "summary.csv" {
                lab.refused("compare whole out", &[&path]);
                lab.refused("compare out whole", &[&path]);
            }
        }
        lab.ok(RUN);
    }
    lab.assert_same_tables("whole", "out");
}

#[cfg(target_os = "linux")]
#[test]
fn threads_are_fitted_to_the_memory_and_too_large_a_tournament_is_refused() {
    let lab = Lab::new();
    lab.write(
        "s.toml",
        "replicates = 8\nrounds = 1\nrules.capacity = 1e6\npopulation = { wash = 5e5, lucifer = 5e5 }",
    );
    let limited = |kilobytes: u32, flags: &str| {
        let script = format!("ulimit -v {kilobytes}; exec \"$0\" {RUN} --threads 8 {flags}");
        crate::common::Said::by(std::process::Command::new("sh").current_dir(lab.path("")).args([
            "-c",
            &script,
            env!("CARGO_BIN_EXE_rockbluff"),
        ]))
    };
    let refused = limited(200_000, "");
    assert!(
        refused.status == Some(2) && refused.stderr.contains("ulimit -v") && !lab.path("out").exists(),
        "{refused:?}"
    );
    let planned = limited(800_000, "--dry-run");
    assert!(planned.stdout.contains("memory       about 240.00 MB on 2 threads"), "{planned:?}");
    let fitted = limited(800_000, "");
    assert!(fitted.status == Some(0) && fitted.stderr.contains("plays on 2 threads"), "{fitted:?}");
}

#[cfg(unix)]
#[test]
fn a_project_that_was_moved_or_copied_replays_with_its_own_bot() {
    let lab = Lab::new();
    let class = "class Bot:\n def Attack(s, f): return 'Rock', 'Rock'\n def Defend(s, f, p): return p\n def Results(s, *a): pass\n";
    lab.write("first/study/bot.py", class);
    lab.write(
        "first/study/s.toml",
        format!("{SMALL}cases.a.population.bot = 5\nstrategies.bot.python = 'bot.py:Bot'"),
    );
    lab.ok("run first/study/s.toml --no-charts --out first/output/s");
    let fights = lab.ok("replay first/output/s").stdout;
    std::fs::rename(lab.path("first"), lab.path("second")).unwrap();
    lab.write("first/study/bot.py", "the old place has another bot now");
    let moved = lab.ok("replay second/output/s");
    assert!(moved.stdout == fights && moved.stderr.is_empty(), "{}", moved.stderr);

    std::fs::remove_dir_all(lab.path("first")).unwrap();
    lab.write("second/study/bot.py", class.replace("'Rock', 'Rock'", "'Paper', 'Rock'"));
    let edited = lab.ok("replay second/output/s").stderr;
    assert!(edited.contains("bot.py has changed") && !edited.contains("SEED"), "{edited}");
    std::fs::remove_dir_all(lab.path("second/study")).unwrap();
    assert_eq!(lab.ok("replay second/output/s").stdout, fights);
    std::fs::remove_dir_all(lab.path("second/output/s/inputs")).unwrap();
    lab.refused("replay second/output/s", &["second/study, which is gone"]);
}
