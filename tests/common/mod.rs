//! Running the real command in a scratch folder, and reading what it wrote.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use rockbluff::{Agent, Attack, Dice, Item, Name};

/// With Python's own folder in front, since a shim such as pyenv's takes ten times as long to start as Python does.
static PATH: LazyLock<Option<OsString>> = LazyLock::new(|| {
    let said = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().ok()?;
    let folder = Path::new(str::from_utf8(&said.stdout).ok()?.trim()).parent()?.to_owned();
    std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH")?))).ok()
});

pub struct Lab(tempfile::TempDir);

#[derive(Debug)]
pub struct Said {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A lab with `scenario` in `s.toml`.
pub fn lab_with(scenario: &str) -> Lab {
    let lab = Lab::new();
    lab.write("s.toml", scenario);
    lab
}

impl Lab {
    pub fn new() -> Lab {
        Lab(tempfile::tempdir().unwrap())
    }

    /// A lab in which `scenario` has been run into the folder `out`, without charts.
    pub fn ran(scenario: &str) -> Lab {
        let lab = lab_with(scenario);
        lab.ok("run s.toml --out out --no-charts");
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rockbluff"));
        command.envs(PATH.iter().map(|path| ("PATH", path)));
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn call(&self, arguments: &str) -> Said {
        Said::by(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Said {
        let said = self.call(arguments);
        assert_eq!(said.status, Some(0), "{arguments}: {}", said.stderr);
        said
    }

    /// Expects exit status 2, and each of `words` in the message.
    #[track_caller]
    pub fn refused(&self, arguments: &str, words: &[&str]) {
        let said = self.call(arguments);
        assert_eq!(said.status, Some(2), "{arguments}: expected {words:?}, got {said:?}");
        for word in words {
            assert!(said.stderr.contains(word), "{arguments}: no `{word}` in: {}", said.stderr);
        }
    }

    /// Runs `line`, which ends with `--out`, into `folder`, and kills it at each quarter of the checkpoint in `whole`.
    pub fn kill_thrice(&self, line: &str, folder: &str, whole: &str) {
        let size = |folder: &str| {
            std::fs::metadata(self.path(&format!("{folder}/checkpoint.bin"))).map_or(0, |file| file.len())
        };
        for quarters in 1..=3 {
            let mut command = self.command(&format!("{line} {folder} --threads {quarters}"));
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            while size(folder) < size(whole) * quarters / 4 && child.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        rows(&self.read(name))
    }

    /// Every CSV file of a folder, by name.
    pub fn tables(&self, folder: &str) -> BTreeMap<String, String> {
        let names = std::fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".csv"));
        names.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    #[track_caller]
    pub fn assert_same_tables(&self, first: &str, second: &str) {
        let (expected, found) = (self.tables(first), self.tables(second));
        assert!(
            !expected.is_empty() && expected.keys().eq(found.keys()),
            "{first} and {second} have other files"
        );
        for (name, text) in expected {
            assert!(text == found[&name], "{name} differs between {first} and {second}");
        }
    }
}

impl Said {
    pub fn by(command: &mut Command) -> Said {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Said { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// A strategy in Rust.
pub struct Stone;

impl Agent for Stone {
    fn attack(&mut self, _: Name, _: &mut Dice) -> Attack {
        Attack { item: Item::Rock, promise: Item::Rock }
    }

    fn defend(&mut self, _: Name, _: Item, _: &mut Dice) -> Item {
        Item::Rock
    }
}

/// A file of the repository.
pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A CSV row. Index it by column for the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Row(std::rc::Rc<csv::StringRecord>, csv::StringRecord);

impl Row {
    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self[column].parse().unwrap_or_else(|_| panic!("{column} is no number in {self:?}"))
    }
}

impl std::ops::Index<&str> for Row {
    type Output = str;

    #[track_caller]
    fn index(&self, column: &str) -> &str {
        &self.1
            [self.0.iter().position(|title| title == column).unwrap_or_else(|| panic!("no column {column}"))]
    }
}

pub fn rows(text: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = std::rc::Rc::new(reader.headers().unwrap().clone());
    reader.into_records().map(|record| Row(header.clone(), record.unwrap())).collect()
}

/// The rows in which `column` is `value`.
pub fn having(rows: &[Row], column: &str, value: &str) -> Vec<Row> {
    rows.iter().filter(|row| &row[column] == value).cloned().collect()
}

pub fn numbers(rows: &[Row], column: &str) -> Vec<f64> {
    rows.iter().map(|row| row.number(column)).collect()
}

/// A sample's mean, standard deviation and size.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub mean: f64,
    pub sd: f64,
    pub size: f64,
}

impl Sample {
    pub fn of(values: &[f64]) -> Sample {
        let size = values.len() as f64;
        let mean = values.iter().sum::<f64>() / size;
        Sample {
            mean,
            sd: (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (size - 1.0)).sqrt(),
            size,
        }
    }

    /// Whether the means are within four standard errors of their difference.
    pub fn agrees(self, other: Sample) -> bool {
        let error = (self.sd.powi(2) / self.size + other.sd.powi(2) / other.size).sqrt();
        (self.mean - other.mean).abs() <= 4.0 * error
    }

    #[track_caller]
    pub fn assert_agrees(self, other: Sample, what: &str) {
        assert!(self.agrees(other), "{what}: {self:?} against {other:?}");
    }
}

/// The chart options that these flags of `plot` stand for.
pub fn plot_options(flags: &str) -> rockbluff::PlotOptions {
    use rockbluff::{OptionKind, OptionSet, PlotOptions};
    let (mut words, mut given) = (shlex::split(flags).unwrap().into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let (flag, joined) =
            word[2..].split_once('=').map_or((&word[2..], None), |(flag, text)| (flag, Some(text)));
        let field = PlotOptions::FIELDS.iter().find(|field| field.flag == Some(flag)).expect(flag);
        let text =
            joined.map(String::from).or_else(|| (field.kind != OptionKind::Switch).then(|| words.next())?);
        given.push((field, text.unwrap_or_default()));
    }
    let texts =
        |name| given.iter().filter(|(field, _)| field.name == name).map(|(_, text)| text.clone()).collect();
    PlotOptions::from_values(
        &given.iter().map(|(own, _)| (own.name.into(), own.typed(texts(own.name)))).collect(),
    )
    .unwrap()
}

/// Plays each case of a file of reference figures, and holds its final counts and its measures to them.
pub fn assert_reference_cases(file: &str) {
    let file: toml::Table = std::fs::read_to_string(project_file(file)).unwrap().parse().unwrap();
    for case in file["cases"].as_array().unwrap() {
        let lab = Lab::ran(&format!("replicates = 4000\n{}", case["scenario"].as_str().unwrap()));
        let (runs, measures) = (lab.rows("out/runs.csv"), lab.rows("out/measures.csv"));
        for (name, figures) in case["expect"].as_table().unwrap() {
            let [mean, sd] = ["mean", "sd"].map(|key| figures[key].as_float().unwrap());
            let own = match &having(&measures, "measure", name)[..] {
                [row] => {
                    Sample { mean: row.number("mean"), sd: row.number("sd"), size: row.number("replicates") }
                }
                _ => Sample::of(&numbers(&having(&runs, "strategy", name), "final")),
            };
            let size = case["tournaments"].as_integer().unwrap() as f64;
            own.assert_agrees(Sample { mean, sd, size }, &format!("{}: {name}", case["name"]));
        }
    }
}
