//! Timing whole processes. Figures that are compared are measured in turn, so that noise hits both.
#![allow(dead_code, reason = "each benchmark uses its own part of this")]

mod earlier;

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const THIS_BUILD: &str = env!("CARGO_BIN_EXE_rockbluff");

/// The pairs of runs behind a ratio.
const PAIRS: usize = 9;

/// One run of a process.
#[derive(Clone, Default)]
pub struct Timed {
    pub seconds: f64,
    /// Peak resident memory.
    pub megabytes: f64,
    /// Fights, updates or round trips.
    pub work: f64,
    /// rockbluff's `manifest.json`.
    pub manifest: serde_json::Value,
}

impl Timed {
    pub fn rate(&self) -> f64 {
        self.work / self.seconds
    }

    /// The rate, for a table.
    pub fn millions(&self) -> String {
        format!("{:8.3}M", self.rate() / 1e6)
    }
}

/// Runs a command to its end, and also returns its output.
pub fn time(command: &mut Command) -> (Timed, String) {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn().expect("the command starts");
    let mut output = String::new();
    child.stdout.take().expect("a pipe").read_to_string(&mut output).expect("text");
    let ended = child.wait4().expect("the command ends");
    assert!(ended.status.success(), "{command:?} failed");
    let megabytes = ended.rusage.maxrss as f64 / 1e6;
    (Timed { seconds: started.elapsed().as_secs_f64(), megabytes, ..Timed::default() }, output)
}

/// Runs a rival that times itself, without its start, and prints its work and its seconds.
pub fn time_rival(command: &mut Command) -> Timed {
    let (timed, output) = time(command);
    let figures: Vec<f64> = output.split_whitespace().map(|word| word.parse().expect("a number")).collect();
    Timed { work: figures[0], seconds: figures[1], ..timed }
}

/// The benchmark's own program, for a rival whose memory is to be counted apart.
pub fn own_program(flag: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("this program's path"));
    command.arg(flag);
    command
}

/// A scenario in a scratch folder.
pub struct Study(pub tempfile::TempDir);

impl Study {
    pub fn new(scenario: &str) -> Study {
        let folder = tempfile::tempdir().expect("a scratch folder");
        std::fs::write(folder.path().join("s.toml"), scenario).expect("room for the scenario");
        Study(folder)
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.command_of(THIS_BUILD.as_ref(), arguments)
    }

    fn command_of(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs it without charts into a new folder `out`.
    pub fn run(&self, flags: &str) -> Timed {
        self.run_with(THIS_BUILD.as_ref(), flags)
    }

    fn new_run(&self, program: &Path, flags: &str) -> Command {
        let _ = std::fs::remove_dir_all(self.0.path().join("out"));
        self.command_of(program, &format!("run s.toml --out out --no-charts --quiet {flags}"))
    }

    /// The most megabytes that a run holds besides the pages of program files, which all processes share. Linux
    /// keeps no such peak, so this looks all the time, and the run is not timed.
    fn own_megabytes(&self, program: &Path, flags: &str) -> Option<f64> {
        let mut child =
            self.new_run(program, flags).stdout(Stdio::null()).spawn().expect("the command starts");
        let (status, mut most) = (format!("/proc/{}/status", child.id()), None);
        loop {
            if let Some(ended) = child.try_wait().expect("the command ends") {
                assert!(ended.success(), "{} failed", program.display());
                return most.map(|kibibytes: u32| f64::from(kibibytes) * 1024.0 / 1e6);
            }
            let text = std::fs::read_to_string(&status).unwrap_or_default();
            let figure = text.split_whitespace().skip_while(|&word| word != "RssAnon:").nth(1);
            most = most.max(figure.and_then(|figure| figure.parse().ok()));
        }
    }

    /// Sets one thread against an earlier commit. The work is so many `updates`, or else the fights.
    pub fn against_earlier(&self, load: &str, updates: Option<f64>) {
        let (Some(binary), flags) = (&*earlier::BINARY, "--threads 1") else { return };
        let run = |program: &Path| {
            let timed = self.run_with(program, flags);
            Timed { work: updates.unwrap_or(timed.work), ..timed }
        };
        let pairs = Pairs::of(|| run(THIS_BUILD.as_ref()), || run(binary));
        assert!(
            pairs.0.iter().all(|[own, old]| own.work == old.work),
            "the two played different tournaments"
        );
        pairs.report(load, if updates.is_some() { "updates" } else { "fights" }, &earlier::NAME);
        if let [Some(own), Some(old)] =
            [THIS_BUILD.as_ref(), &**binary].map(|program| self.own_megabytes(program, flags))
        {
            println!("{load:13} {own:.1} MB without program files, against {old:.1} MB");
        }
    }

    fn run_with(&self, program: &Path, flags: &str) -> Timed {
        let (timed, _) = time(&mut self.new_run(program, flags));
        let text = std::fs::read_to_string(self.0.path().join("out/manifest.json")).expect("a manifest");
        let manifest: serde_json::Value = serde_json::from_str(&text).expect("JSON");
        Timed { work: manifest["details"]["fights"].as_f64().expect("a count of fights"), manifest, ..timed }
    }
}

/// Two runners' runs, made in pairs.
pub struct Pairs(pub Vec<[Timed; 2]>);

impl Pairs {
    /// They take turns to go first, so that neither always finds the machine as the other left it.
    pub fn of(own: impl Fn() -> Timed, other: impl Fn() -> Timed) -> Pairs {
        let pair = |pair: usize| {
            if pair.is_multiple_of(2) {
                return [own(), other()];
            }
            let other = other();
            [own(), other]
        };
        Pairs((0..PAIRS).map(pair).collect())
    }

    /// Prints the median and the quartiles of how many times as much work a second the first does.
    pub fn report(&self, load: &str, unit: &str, other: &str) {
        let [low, ratio, high] =
            quartiles(self.0.iter().map(|[own, other]| own.rate() / other.rate()).collect());
        let [own, others] =
            [0, 1].map(|side| medians(self.0.iter().map(|pair| pair[side].clone()).collect()));
        println!(
            "{load:13} {} {unit}/s in {:4.0} MB: {ratio:6.2} ({low:.2} to {high:.2}) times {other} ({} in {:.0} MB)",
            own.millions(),
            own.megabytes,
            others.millions().trim_start(),
            others.megabytes
        );
    }
}

/// The median of each figure.
pub fn medians(runs: Vec<Timed>) -> Timed {
    let of = |figure: fn(&Timed) -> f64| quartiles(runs.iter().map(figure).collect())[1];
    let (seconds, megabytes) = (of(|run| run.seconds), of(|run| run.megabytes));
    Timed { seconds, megabytes, work: of(|run| run.work), ..Timed::default() }
}

/// For a load that is set against nothing.
pub fn median_of(times: usize, run: impl Fn() -> Timed) -> Timed {
    medians((0..times).map(|_| run()).collect())
}

/// The lower quartile, the median and the upper quartile, each as the nearest of the values.
pub fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarters| values[values.len() * quarters / 4])
}

/// Whether `cargo bench -- NAME…` asks for this load. Under `cargo test`, nothing is.
pub fn is_wanted(load: &str) -> bool {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    std::env::args().any(|argument| argument == "--bench")
        && (names.is_empty() || names.iter().any(|name| name == load))
}
