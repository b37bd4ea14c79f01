//! The small commands, and what all of them print.

use std::io::Read;
use std::process::Stdio;

use crate::common::{Lab, Said};

#[test]
fn run_without_a_file_writes_every_table_and_chart_and_ranks_the_strategies() {
    let lab = Lab::new();
    let said = lab.ok("run --replicates 10 --rounds 40 --quiet");
    let headers = [
        (
            "runs",
            "point,replicate,strategy,initial,final,share,win,births,deaths,extinct_round,rounds_played,fights,end",
        ),
        (
            "summary",
            "point,strategy,replicates,win_rate,win_low,win_high,share_mean,share_low,share_high,survival",
        ),
        ("timeline", "point,round,strategy,count_mean,count_p10,count_p90,share_mean,share_p10,share_p90"),
        ("population", "point,replicate,round,strategy,count,births,deaths"),
        ("faults", "point,replicate,round,strategy,kind,detail"),
    ];
    for (table, header) in headers {
        assert!(lab.read(&format!("output/default/{table}.csv")).starts_with(header), "{table}");
    }
    for chart in ["dominance", "population", "win-rates", "tournaments"] {
        assert!(
            std::fs::read(lab.path(&format!("output/default/{chart}.png"))).unwrap().starts_with(b"\x89PNG")
        );
    }
    let rates: Vec<f64> = said
        .stdout
        .lines()
        .skip(1)
        .take(4)
        .map(|line| line[13..].split_once('%').unwrap().0.trim().parse().unwrap())
        .collect();
    assert!(
        rates.is_sorted_by(|a, b| a >= b) && said.stdout.contains("output/default") && said.stderr.is_empty(),
        "{said:?}"
    );

    lab.ok("run --replicates 11 --rounds 40 --no-charts");
    assert!(
        !lab.path("output/default/dominance.png").exists()
            && !lab.path("output/default/report.html").exists()
    );
}

#[test]
fn init_writes_a_scenario_whose_comments_are_valid_too_and_never_overwrites() {
    let lab = Lab::new();
    lab.ok("init");
    lab.ok("check scenario.toml");
    let template = lab.read("scenario.toml");
    let uncommented = template.lines().map(|line| {
        line.strip_prefix("# ").filter(|rest| rest.contains(" = ") || rest.starts_with('[')).unwrap_or(line)
    });
    lab.write("scenario.toml", uncommented.collect::<Vec<_>>().join("\n"));
    let said = lab.call("check scenario.toml");
    assert!(
        said.stdout.contains("15 sweep points") && said.stderr.contains("`mybot` is declared, but not in"),
        "{said:?}"
    );
    lab.refused("init", &["already there"]);
    assert_ne!(lab.read("scenario.toml"), template);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let lab = Lab::ran("replicates = 1\npopulation.angel = 1000");
    let mut child = lab.command("replay out").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn names_stay_text_in_tables() {
    let lab = Lab::ran("rounds = 1\npopulation.'=1+1' = 2\nstrategies.'=1+1' = {}\ncases.'@a,\"b' = {}");
    assert!(lab.read("out/summary.csv").contains("\n0,\"'@a,\"\"b\",'=1+1,100,"));
    assert!(lab.ok("replay out").stdout.contains(",'=1+1,"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Lab::new().ok(&format!("completions {shell}")).stdout.contains("replicates"), "{shell}");
    }
}

#[test]
fn threads_default_to_the_slurm_allocation() {
    let lab = Lab::new();
    lab.write("s.toml", "rounds = 1\npopulation.angel = 2");
    Said::by(
        lab.command("run s.toml --no-charts").env("SLURM_CPUS_PER_TASK", "5").env("SLURM_CPUS_ON_NODE", "9"),
    );
    assert!(lab.read("output/s/manifest.json").contains("\"threads\": 5.0"));
}

#[test]
fn wide_characters_line_up_in_a_printed_table() {
    let lab = Lab::ran("rounds = 1\npopulation = { angel = 1, '正直者' = 1 }\nstrategies.'正直者' = {}");
    let printed = lab.ok("run s.toml --no-charts --out out").stdout;
    let columns = |line: &str| line.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<usize>();
    let widths: Vec<usize> = printed.lines().take(3).map(columns).collect();
    assert!(widths == [widths[0]; 3], "{printed}");
}

#[test]
fn help_has_every_command_under_one_question() {
    let lab = Lab::new();
    let (help, completions) = (lab.ok("--help").stdout, lab.ok("completions fish").stdout);
    let listed = help.split("\n\n").filter(|group| group.lines().next().unwrap().ends_with('?'));
    let lines = listed.flat_map(|group| group.lines().skip(1)).filter(|line| !line.starts_with("   "));
    let mut listed: Vec<&str> = lines.map(|line| line.split_whitespace().next().unwrap()).collect();
    let offered = completions.lines().filter_map(|line| line.split_once("needs_command\" -f -a \""));
    let offered = offered.map(|(_, rest)| rest.split('"').next().unwrap());
    let mut offered: Vec<&str> = offered.filter(|name| !["help", "task"].contains(name)).collect();
    listed.sort_unstable();
    offered.sort_unstable();
    assert!(listed.contains(&"run"), "{help}");
    assert_eq!(listed, offered);
}
