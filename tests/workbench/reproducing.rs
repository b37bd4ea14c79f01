//! `experiment.toml`: a result folder runs again wherever it is, without the files that it was made from.

use std::os::unix::fs::PermissionsExt;

use rockbluff::{Experiment, Loader, Options};

use crate::common::{Lab, Stone, lab_with};
use crate::methods::{COMMANDS, PROGRAM, lab_for_commands};

const BOT: &str = "import os, random, sys
sys.path.insert(0, os.path.join(os.path.dirname(__file__), '../../lib'))
from habits import lie
class Bot:
    def Attack(self, foe):
        with open('data/odds.txt') as file:
            return lie(float(file.read()))
    def Defend(self, foe, promise): return promise
    def Results(self, *all): pass
";

const HABITS: &str =
    "import random\ndef lie(odds): return ('Paper' if random.random() < odds else 'Rock'), 'Rock'\n";

const SMALL: &str = "replicates = 2\nrounds = 3\nrules.capacity = 8\n";

impl Lab {
    fn rename(&self, from: &str, to: &str) {
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn remove(&self, folder: &str) {
        std::fs::remove_dir_all(self.path(folder)).unwrap();
    }

    fn write_program(&self, name: &str, text: &str) {
        self.write(name, text);
        std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Runs a folder's `experiment.toml` into `again`, which must go without a warning and give the same tables.
    #[track_caller]
    fn assert_runs_again(&self, folder: &str, again: &str) {
        let said = self.ok(&format!("run '{folder}/experiment.toml' --out {again} --no-charts --force"));
        assert!(!said.stderr.contains("copy"), "{}", said.stderr);
        self.assert_same_tables(folder, again);
    }
}

#[test]
fn a_moved_folder_with_a_bot_and_an_edge_list_gives_the_same_bytes_without_the_originals() {
    let lab = Lab::new();
    lab.write("work/lib/habits.py", HABITS);
    lab.write("work/study/bots/bot.py", BOT);
    lab.write("work/study/data/odds.txt", "0.5");
    lab.write("work/study/ring.csv", "\u{feff}a,b\r\nb,c\r\nc,d\r\nd,e\r\ne,a\r\n");
    lab.write("work/star.txt", "1 2\n1 3\n1 4\n1 5\n");
    let networks = format!("['ring.csv', '{}']", lab.path("work/star.txt").display());
    lab.write(
        "work/study/s.toml",
        format!(
            "replicates = 2\nrounds = 9\npopulation = {{ mine = 2, angel = 2 }}\nspace.kind = 'graph'\n\
             sweep.space.edges = {networks}\nstrategies.mine.python = 'bots/bot.py:Bot'"
        ),
    );
    lab.ok("run work/study/s.toml --out out --no-charts --seed 18446744073709551615 --set rules.noise=0.1");
    assert!(lab.rows("out/faults.csv").is_empty() && lab.read("out/runs.csv").contains("star.txt"));
    assert_eq!(lab.read("out/inputs/lib/habits.py"), HABITS);
    let replayed = lab.ok("replay out --point 1").stdout;

    lab.rename("out", "moved élsewhere");
    lab.remove("work");
    lab.assert_runs_again("moved élsewhere", "again");
    assert_eq!(lab.read("again/methods.md"), lab.read("moved élsewhere/methods.md"));
    assert_eq!(lab.read("again/experiment.toml"), lab.read("moved élsewhere/experiment.toml"));
    let said = lab.ok("replay 'moved élsewhere' --point 1");
    assert_eq!((said.stdout, said.stderr), (replayed, String::new()));

    // Starting afresh from a folder's own copies keeps them.
    lab.ok("run again/experiment.toml --out again --no-charts --force");
    lab.assert_same_tables("moved élsewhere", "again");
    assert_eq!(lab.read("again/experiment.toml"), lab.read("moved élsewhere/experiment.toml"));
    std::fs::remove_file(lab.path("again/inputs/study/data/odds.txt")).unwrap();
    lab.refused("run again/experiment.toml", &["odds.txt", "put that file back"]);
}

#[test]
fn programs_keep_their_rights_and_their_arguments_under_any_path_and_through_shards() {
    let lab = Lab::new();
    lab.write_program("far/bot", "#!/bin/sh\necho >>bot.log\n. \"$(dirname \"$0\")/unlisted.sh\"\n");
    lab.write("far/unlisted.sh", PROGRAM);
    lab.write("work/script.sh", ". ./helper.sh\n");
    lab.write("work/helper.sh", PROGRAM);
    let bots = format!(
        "strategies.a.command = '{}'\nstrategies.b = {{ command = ['/bin/sh', 'script.sh'], files = ['helper.sh'] }}",
        lab.path("far/bot").display()
    );
    lab.write("work/s.toml", format!("{SMALL}population = {{ a = 1, b = 1, lucifer = 1 }}\n{bots}"));
    for flags in ["--out whole", "--out one --shard 1/2", "--out two --shard 2/2"] {
        lab.ok(&format!("run work/s.toml --no-charts {flags}"));
    }
    ["far", "work"].into_iter().for_each(|folder| lab.remove(folder));
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("whole/manifest.json")).unwrap();
    assert_eq!(
        manifest["copied"],
        serde_json::json!([
            "inputs/far/bot",
            "inputs/far/unlisted.sh",
            "inputs/work/helper.sh",
            "inputs/work/script.sh"
        ])
    );

    lab.assert_runs_again("two", "two-again");
    lab.ok("merge one two-again --out merged --no-charts");
    ["one", "two", "two-again"].into_iter().for_each(|folder| lab.remove(folder));
    lab.assert_runs_again("merged", "again");
    lab.assert_same_tables("whole", "again");
    assert_eq!(lab.read("merged/methods.md"), lab.read("whole/methods.md"));

    lab.write("again/inputs/work/helper.sh", PROGRAM.replace("Rock", "Paper"));
    let said = lab.ok("run again --out changed --no-charts");
    assert!(said.stderr.contains("the copy of helper.sh has changed"), "{}", said.stderr);
    // Another experiment takes the place of the copies, and of nothing else.
    lab.write("again/inputs/notes.txt", "mine");
    lab.ok("run --out again --force --no-charts --rounds 1 --replicates 1");
    assert!(!lab.path("again/inputs/far").exists() && lab.read("again/inputs/notes.txt") == "mine");
}

#[test]
fn the_modules_that_a_program_imports_are_copied_and_its_hidden_files_are_not() {
    let lab = Lab::new();
    let scenario = "population = { a = 1, angel = 1 }\nstrategies.a.command = ['python3', 'bots/main.py']";
    lab.write("work/s.toml", format!("rounds = 1\nreplicates = 1\n{scenario}"));
    lab.write("work/bots/main.py", "from kit.loop import play\nunused = '.token'\nplay()\n");
    lab.write("work/bots/kit/__init__.py", "");
    lab.write("work/bots/kit/replies.py", "REPLIES = open('replies.txt').read().splitlines()\n");
    lab.write(
        "work/bots/kit/loop.py",
        "import sys\nfrom . import replies\ndef play():\n for line in sys.stdin:\n  \
         if line[0] != 'B': print(replies.REPLIES['ADR'.index(line[0])])\n",
    );
    lab.write("work/replies.txt", "ATTACKING Rock Rock\nDEFENDING Rock\nOK\n");
    lab.write("work/.token", "private");
    lab.ok("run work/s.toml --out out --no-charts");
    lab.remove("work");
    assert!(lab.rows("out/faults.csv").is_empty() && !lab.path("out/inputs/.token").exists());
    lab.assert_runs_again("out", "again");
}

#[test]
fn every_command_runs_again() {
    let lab = lab_for_commands();
    lab.ok("run s.toml --out first --no-charts");
    lab.ok("run s.toml --out second --no-charts --seed 2 --set rules.noise=0.5");
    let spaces =
        "space = { width = 2, height = 2, nodes = 9 }\nsweep.'space.kind' = ['lattice', 'scale-free']";
    lab.write("spaces.toml", format!("rounds = 2\nreplicates = 2\npopulation.angel = 2\n{spaces}"));
    let others = [
        "compare first second --measure lie_rate",
        "matrix s.toml --point 1 --exact --set population.angel=99",
        "search other.toml --goal points --fights 4 --generations 2 --start prober",
        "threshold other.toml --key population.angel --from 10% --to 60% --measure win.angel --budget 300",
        "run spaces.toml --set space.kind=lattice",
    ];
    let lines: Vec<&str> = COMMANDS.iter().map(|(line, _)| *line).chain(others).collect();
    for (number, line) in lines.iter().enumerate() {
        lab.ok(&format!("{line} --out out-{number} --no-charts"));
    }
    ["class", "first", "second"].into_iter().for_each(|folder| lab.remove(folder));
    for (number, line) in lines.iter().enumerate() {
        lab.assert_runs_again(&format!("out-{number}"), "again");
        for file in ["experiment.toml", "methods.md"] {
            assert_eq!(
                lab.read(&format!("again/{file}")),
                lab.read(&format!("out-{number}/{file}")),
                "{line}"
            );
        }
    }
}

#[test]
fn a_users_files_of_the_same_names_are_left_alone() {
    let scenario = format!("{SMALL}population = {{ a = 1, angel = 1 }}\nstrategies.a.command = 'inputs/bot'");
    let lab = lab_with(&scenario);
    lab.write_program("inputs/bot", PROGRAM);
    lab.write("methods.md", "mine");
    lab.write("experiment.toml", &scenario);
    for flags in ["", "--force"] {
        let said = lab.ok(&format!("run experiment.toml --out . --no-charts {flags}"));
        assert_eq!(said.stderr.matches("is left as it is").count(), 2, "{}", said.stderr);
        assert_eq!([lab.read("methods.md"), lab.read("experiment.toml")], ["mine", &scenario]);
    }
    std::fs::remove_file(lab.path("experiment.toml")).unwrap();
    lab.ok("run s.toml --out . --no-charts");
    assert_eq!([lab.read("inputs/bot"), lab.read("inputs-2/inputs/bot")], [PROGRAM; 2]);
    lab.assert_runs_again(".", "again");
}

#[test]
fn a_mistake_in_the_file_gets_its_line_and_cause() {
    let lab = lab_with(&format!("{SMALL}population = {{ angel = 1, wash = 1 }}"));
    lab.ok("matrix s.toml --out out --no-charts");
    let text = lab.read("out/experiment.toml");
    for (right, wrong, cause) in [
        ("fights = 200", "fights = 'many'", "expected a whole number"),
        ("fights = 200", "exacct = true\nfights = 200", "did you mean `exact`"),
        ("command = \"matrix\"", "command = 'metrics'", "unknown command"),
        ("name = ", "title = ", "unknown field `title`"),
        ("engine_version = 1", "engine_version = 99", "gives different numbers"),
    ] {
        lab.write("edited.toml", text.replace(right, wrong));
        let line = text[..text.find(right).unwrap()].lines().count() + 1;
        lab.refused("run edited.toml", &[&format!("edited.toml:{line}:"), cause]);
    }
    lab.write("edited.toml", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    lab.ok("run edited.toml --out again --no-charts");
    lab.assert_same_tables("out", "again");
}

#[test]
fn supplied_files_are_kept_and_rust_strategies_are_asked_for() {
    let (lab, class) = (
        Lab::new(),
        BOT.replace("from habits import lie", HABITS).replace("open('data/odds.txt')", "io.StringIO('0.5')"),
    );
    let play = |experiment: Experiment, out: &str| {
        let mut options = Options::folder(lab.path(out));
        options.charts = false;
        experiment.play(&options).unwrap();
    };
    let loader =
        Loader::new().file("cell.py", &format!("import io\n{class}")).file("t.csv", "rounds\n2\n3\n");
    let text = format!(
        "{SMALL}population = {{ a = 2, angel = 2 }}\nstrategies.a.python = 'cell.py:Bot'\ntable.file = 't.csv'"
    );
    play(Experiment::run(&loader.parse("notebook", &text).unwrap()).unwrap(), "supplied");
    assert!(lab.rows("supplied/faults.csv").is_empty());
    lab.assert_runs_again("supplied", "again");

    // It hides a built-in, which must not play in its place.
    let loader = Loader::new().strategy("wash", || Stone);
    let scenario = loader.parse("own", &format!("{SMALL}population = {{ wash = 2, angel = 2 }}")).unwrap();
    play(Experiment::run(&scenario).unwrap(), "rust");
    lab.refused("run rust/experiment.toml", &["`wash` is written in Rust"]);
    play(Experiment::load(&loader, lab.path("rust/experiment.toml")).unwrap(), "rust-again");
    lab.assert_same_tables("rust", "rust-again");
    assert!(lab.read("rust/methods.md").contains("`wash` was written in Rust"));
}
