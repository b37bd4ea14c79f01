//! The README and the manual: their commands run, their scenarios load and their links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Lab, Said, project_file};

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
        scenario.extend([("replicates".into(), 4.into()), ("rounds".into(), 12.into())]);
        lab.write(&format!("scenarios/{}", path.file_name().unwrap().display()), scenario.to_string());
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
fn every_command_runs() {
    let mut commands = 0;
    // The tests of outside agents follow the page on bots, whose commands need its files.
    for page in pages().iter().filter(|page| !page.ends_with("bots.md")) {
        let lab = lab();
        for line in blocks(page, "sh").concat().lines().filter(|line| line.starts_with("rockbluff ")) {
            assert_runs(&lab, "sh", "-c", line);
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
    let shipped: String =
        files("scenarios", "toml").iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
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
#[ignore = "needs R, and pandas in the Python that PYTHON names"]
fn the_study_is_read_by_pandas_and_r() {
    let (lab, page) = (lab(), project_file("docs/study.md"));
    lab.ok("run scenarios/honesty.toml --no-charts --rounds 60");
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    for (program, flag, language) in [(python.as_str(), "-c", "python"), ("Rscript", "-e", "r")] {
        assert!(assert_runs(&lab, program, flag, &blocks(&page, language).concat()).contains("0.16"));
    }
}
