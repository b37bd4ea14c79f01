//! A scratch folder that holds the test agents, and ways to run rockbluff in it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::common::{Lab, Row, Said, having, numbers, project_file};

/// Starts with the command under test and the real Python, since a version manager's shim starts slowly.
///
/// `ROCKBLUFF_UNDER_TEST` may name the Python package's command, whose hosts play whole tournaments.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let python = Said::by(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).stdout;
    let command = std::env::var("ROCKBLUFF_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_rockbluff").into());
    let folders = [command.as_str(), python.trim()].map(|file| Path::new(file).parent().unwrap());
    format!("{}:{}:{}", folders[0].display(), folders[1].display(), std::env::var("PATH").unwrap())
});

pub struct BotLab(Lab);

impl std::ops::Deref for BotLab {
    type Target = Lab;

    fn deref(&self) -> &Lab {
        &self.0
    }
}

impl Said {
    #[track_caller]
    pub fn exits(self, status: i32) -> Said {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// Waits far longer than any machine needs, so that load cannot fail a test.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// One agent of the strategy `bot`, with `keys`, among three angels for three rounds without births.
pub fn among_angels(keys: &str) -> String {
    format!(
        "replicates = 1\nrounds = 3\n[rules]\nspawn_points = 1000\n[stop]\nfixation = false\n\
         [population]\nbot = 1\nangel = 3\n[strategies.bot]\n{}",
        patient(keys)
    )
}

/// Gives a strategy a time limit that no load can reach, unless it has its own.
pub fn patient(keys: &str) -> String {
    if keys.contains("\ntimeout") { format!("{keys}\n") } else { format!("{keys}\ntimeout = 60\n") }
}

/// The class `Bot`, which plays `item` after running `setup`, both in Python.
pub fn bot(setup: &str, item: &str) -> String {
    format!(
        "{setup}\nclass Bot:\n    def Attack(self, foe): return (self.Defend(foe, 0),) * 2\n    \
         def Defend(self, foe, promise): return {item}\n    def Results(self, *fight): pass\n"
    )
}

/// Five agents each of `first` and `second`, which are the class `Bot` in these files.
pub fn two_classes(first: &str, second: &str) -> String {
    format!(
        "replicates = 2\nrounds = 30\nrules.capacity = 20\npopulation = {{ first = 5, second = 5 }}\n\
         [strategies.first]\n{}[strategies.second]\n{}",
        patient(&format!("python = '{first}:Bot'")),
        patient(&format!("python = '{second}:Bot'")),
    )
}

/// The scenario key for the interpreter that `PYTHON` names.
pub fn python_with_numpy() -> String {
    format!("interpreter = '{}'", std::env::var("PYTHON").unwrap_or("python3".into()))
}

impl BotLab {
    /// With `source` as the file `bot.py`, whose class `Bot` plays [`among_angels`].
    pub fn with_class(source: &str, keys: &str) -> BotLab {
        let lab = BotLab::new(&among_angels(&format!("python = 'bot.py:Bot'\n{keys}")));
        lab.write("bot.py", source);
        lab
    }

    pub fn new(scenario: &str) -> BotLab {
        let lab = BotLab(Lab::new());
        for folder in ["tests/agents", "examples/agents"] {
            for file in fs::read_dir(project_file(folder)).unwrap().map(|entry| entry.unwrap().path()) {
                if file.is_file() && file.extension().is_some() {
                    fs::copy(&file, lab.path(".").join(file.file_name().unwrap())).unwrap();
                }
            }
        }
        lab.write("scenario.toml", scenario);
        lab
    }

    /// A shell command in the folder, in which `rockbluff` is the binary under test.
    pub fn script(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.path(".")).stdin(Stdio::null());
        command.env("PATH", &*PATH);
        command
    }

    pub fn shell(&self, script: &str) -> Said {
        Said::by(&mut self.script(script))
    }

    /// Runs the scenario into the folder `out`.
    pub fn run(&self, out: &str, flags: &str) -> Said {
        self.shell(&format!("rockbluff run scenario.toml --no-charts --out {out} {flags}"))
    }

    /// A column of `runs.csv`, for one strategy.
    pub fn column(&self, out: &str, strategy: &str, column: &str) -> Vec<f64> {
        numbers(&having(&self.rows(&format!("{out}/runs.csv")), "strategy", strategy), column)
    }

    pub fn faults(&self, out: &str) -> Vec<Row> {
        self.rows(&format!("{out}/faults.csv"))
    }

    #[track_caller]
    pub fn run_without_faults(&self, out: &str, flags: &str) {
        self.run(out, flags).exits(0);
        assert_eq!(self.faults(out), []);
    }

    /// Runs a scenario from [`among_angels`], in which the bot and nobody else must die of a fault.
    #[track_caller]
    pub fn sole_fault(&self, kind: &str) -> String {
        assert_has(&self.run("out", "--no-strict").exits(0).stderr, &["1 fault", "faults.csv"]);
        let faults = self.faults("out");
        assert_eq!(faults.len(), 1, "{faults:?}");
        assert_eq!([&faults[0]["strategy"], &faults[0]["kind"]], ["bot", kind], "{faults:?}");
        assert_eq!(
            [self.column("out", "bot", "final"), self.column("out", "angel", "final")],
            [[0.0], [3.0]]
        );
        faults[0]["detail"].to_owned()
    }

    /// Waits until none of the processes that the agents listed in the file `pids` is running.
    #[track_caller]
    pub fn assert_no_survivors(&self) {
        let pids = self.read("pids");
        assert!(!pids.is_empty());
        for pid in pids.lines() {
            // An orphan stays a zombie where the first process reaps nobody, as in many containers.
            let is_zombie =
                || fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
            let is_gone = || self.shell(&format!("kill -0 {pid}")).status != Some(0);
            eventually(&format!("process {pid} ends"), || is_zombie() || is_gone());
        }
    }
}
