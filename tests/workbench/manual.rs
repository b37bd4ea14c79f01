//! The README and the manual: their commands run, their scenarios load and their links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use nalgebra::{Matrix3, Vector3};

use crate::common::{Lab, Row, Said, Sample, having, numbers, project_file};

fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(project_file(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == ending)).collect()
}

fn pages() -> Vec<PathBuf> {
    [files("docs", "md"), vec![project_file("README.md")]].concat()
}

fn blocks(page: &Path, language: &str) -> Vec<String> {
    let (text, opening) = (std::fs::read_to_string(page).unwrap(), format!("{language}\n"));
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(&opening))
        .map(Into::into)
        .collect()
}

/// A folder with the shipped scenarios, cut down to a few short tournaments.
fn lab() -> Lab {
    let lab = Lab::new();
    for path in files("scenarios", "toml") {
        let mut scenario: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        if let Some(sample) = scenario.get_mut("sample") {
            sample["points"] = 20.into();
        }
        let tables = |name: &str| {
            scenario
                .get(name)
                .and_then(toml::Value::as_table)
                .into_iter()
                .flat_map(|all| all.keys().cloned())
                .collect::<Vec<_>>()
        };
        let (events, cases) = (tables("events"), tables("cases"));
        events.iter().for_each(|name| scenario["events"][name]["round"] = 6.into());
        cases.iter().for_each(|name| drop(scenario["cases"][name].as_table_mut().unwrap().remove("rounds")));
        scenario.extend([("replicates".into(), 4.into()), ("rounds".into(), 12.into())]);
        lab.write(&format!("scenarios/{}", path.file_name().unwrap().display()), scenario.to_string());
    }
    for (folder, ending) in [("scenarios/figures", "toml"), ("scenarios", "csv")] {
        for path in files(folder, ending) {
            lab.write(
                &format!("{folder}/{}", path.file_name().unwrap().display()),
                std::fs::read(&path).unwrap(),
            );
        }
    }
    lab
}

#[track_caller]
fn assert_runs(lab: &Lab, program: &str, flag: &str, script: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_rockbluff")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let said =
        Said::by(Command::new(program).args([flag, script]).current_dir(lab.path("")).env("PATH", path));
    assert_eq!(said.status, Some(0), "{script}: {}", said.stderr);
    said.stdout
}

#[cfg(unix)]
#[test]
#[ignore = "plays the manual's studies at their full size"]
fn every_command_runs() {
    let mut commands = 0;
    // The tests of outside agents follow the pages on bots and contests, whose commands need their files.
    for page in pages().iter().filter(|page| !page.ends_with("bots.md") && !page.ends_with("contest.md")) {
        let lab = lab();
        for line in blocks(page, "sh")
            .concat()
            .lines()
            .filter(|line| ["rockbluff ", "cat "].iter().any(|start| line.starts_with(start)))
        {
            // A search does not get shorter with its tournaments.
            let budget = match line.split(' ').nth(1) {
                Some("threshold") => " --budget 300",
                Some("search") => " --generations 2 --states 2",
                Some("exploit") => " --fights 4",
                _ => "",
            };
            assert_runs(&lab, "sh", "-c", &format!("{line}{budget}"));
            commands += 1;
        }
    }
    assert!(commands > 25, "{commands}");
}

#[test]
fn every_scenario_loads_and_plays() {
    let lab = lab();
    for path in files("scenarios", "toml") {
        rockbluff::Loader::new().load(&path).unwrap();
        lab.ok(&format!("run scenarios/{} --no-charts", path.file_name().unwrap().display()));
    }
    let shipped = ["scenarios", "scenarios/figures"].map(|folder| files(folder, "toml")).concat();
    let shipped: String = shipped.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    // A block is a whole scenario, a part that needs only a population, or a quotation.
    for block in pages().iter().flat_map(|page| blocks(page, "toml")).filter(|block| !shipped.contains(block))
    {
        let population = if block.contains("population") { "" } else { "population.angel = 1\n" };
        rockbluff::Loader::new()
            .parse("manual", &(population.to_owned() + &block))
            .unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split_once(')').unwrap().0)
            .filter(|link| !link.starts_with("http"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let slug = |title: &str| {
                title
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(['`', ',', '.'], "")
                    .replace(' ', "-")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(anchor.is_empty() || has_heading(), "{}: {link}", page.display());
        }
    }
}

#[test]
fn every_built_in_is_in_the_manual() {
    let page = std::fs::read_to_string(project_file("docs/strategies.md")).unwrap();
    for line in Lab::new().ok("strategies").stdout.lines().skip(1) {
        assert!(page.contains(&format!("`{}`", line.split_once(' ').unwrap().0)), "{line}");
    }
}

#[test]
fn every_scenario_is_in_the_gallery() {
    let commands = blocks(&project_file("docs/gallery.md"), "sh").concat();
    for path in files("scenarios", "toml") {
        assert!(
            commands.contains(&format!(" scenarios/{}", path.file_name().unwrap().display())),
            "{path:?}"
        );
    }
}

#[test]
fn the_example_of_the_readme_prints_what_it_shows() {
    let lab = Lab::new();
    let [scenario, printed] =
        ["toml", "text"].map(|language| blocks(&project_file("README.md"), language).concat());
    lab.write("example.toml", scenario);
    let said = lab.ok("run example.toml --no-charts").stdout;
    assert!(!printed.is_empty() && said.starts_with(&printed), "{said}");
}

const MIGRATION: &str = "space.migration";
const REWARD: &str = "points.lie_win.attacker";

/// Plays the study, and runs its page's examples in `language`. Returns the rows of `runs.csv`, and the numbers
/// on each printed line that holds nothing else.
fn read_study(program: &str, flag: &str, language: &str, preamble: &str) -> (Vec<Row>, Vec<Vec<f64>>) {
    let lab = lab();
    lab.ok("run scenarios/honesty.toml --no-charts --rounds 60");
    let script = preamble.to_owned() + &blocks(&project_file("docs/first-sweep.md"), language).concat();
    let printed = assert_runs(&lab, program, flag, &script);
    let lines = printed.lines().filter(|line| !line.trim().is_empty());
    let lines = lines.filter_map(|line| line.split_whitespace().map(|word| word.parse().ok()).collect());
    (lab.rows("output/honesty/runs.csv"), lines.collect())
}

/// A strategy's rows at each of the nine migration rates.
fn by_migration(runs: &[Row], strategy: &str) -> Vec<Vec<Row>> {
    let mut rows = having(runs, "strategy", strategy);
    rows.sort_by(|a, b| a.number(MIGRATION).total_cmp(&b.number(MIGRATION)));
    let groups: Vec<_> = rows.chunk_by(|a, b| a[MIGRATION] == b[MIGRATION]).map(<[Row]>::to_vec).collect();
    assert_eq!(groups.len(), 9);
    groups
}

fn mean_of(rows: &[Row], column: &str) -> f64 {
    Sample::of(&numbers(rows, column)).mean
}

/// Shares are written, and printed, to six digits or more.
#[track_caller]
fn assert_prints(printed: &[Vec<f64>], expected: &[Vec<f64>]) {
    let agree = |(a, b): (&Vec<f64>, &Vec<f64>)| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-6 * b.abs().max(1.0))
    };
    assert!(
        printed.len() == expected.len() && printed.iter().zip(expected).all(agree),
        "printed {printed:?}, computed {expected:?}"
    );
}

#[test]
#[ignore = "needs pandas in the Python that PYTHON names"]
fn the_study_is_read_by_pandas() {
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let whole_tables =
        "import pandas; pandas.set_option('display.max_columns', None, 'display.width', 999)\n";
    let (runs, printed) = read_study(&python, "-c", "python", whole_tables);
    let shares = by_migration(&runs, "wash").into_iter().map(|rows| {
        let means = (1..=10).map(|reward| mean_of(&having(&rows, REWARD, &reward.to_string()), "dominance"));
        [rows[0].number(MIGRATION)].into_iter().chain(means).collect()
    });
    let medians = by_migration(&runs, "angel").into_iter().map(|rows| {
        let mut rounds: Vec<f64> = rows.iter().filter_map(|row| row["extinct_round"].parse().ok()).collect();
        rounds.sort_by(f64::total_cmp);
        vec![rows[0].number(MIGRATION), rounds[(rounds.len() - 1) / 2].midpoint(rounds[rounds.len() / 2])]
    });
    assert_prints(&printed, &shares.chain(medians).collect::<Vec<_>>());
}

/// The logistic regression of winning on the two swept keys, by Newton's method.
fn log_odds_of_winning(rows: &[Row]) -> Vec<f64> {
    let mut fit = Vector3::zeros();
    for _ in 0..30 {
        let (mut score, mut information) = (Vector3::zeros(), Matrix3::zeros());
        for row in rows {
            let keys = Vector3::new(1.0, row.number(MIGRATION), row.number(REWARD));
            let chance = 1.0 / (1.0 + (-keys.dot(&fit)).exp());
            score += keys * (f64::from(row.number("win") > 0.5) - chance);
            information += keys * keys.transpose() * chance * (1.0 - chance);
        }
        fit += information.try_inverse().unwrap() * score;
    }
    fit.as_slice().to_vec()
}

#[test]
#[ignore = "needs R"]
fn the_study_is_read_by_r() {
    let (runs, printed) = read_study("Rscript", "-e", "r", "");
    let numbered = (1..).zip(by_migration(&runs, "wash"));
    let shares =
        numbered.map(|(line, rows)| vec![line.into(), rows[0].number(MIGRATION), mean_of(&rows, "share")]);
    let fit = log_odds_of_winning(&having(&runs, "strategy", "wash"));
    assert_prints(&printed, &shares.chain([fit]).collect::<Vec<_>>());
}
