//! `threshold`.

#[cfg(target_os = "linux")]
use crate::common::Said;
use crate::common::{Lab, Row};
use crate::{FIBBER, assert_repeats, lab_with};

const ALONG_ODDS: &str = "threshold s.toml --key strategies.x.attack.stab --from 0 --to 1 --measure lie_rate";

fn lab() -> Lab {
    lab_with(&format!("{FIBBER}sweep.'rules.noise' = [0, 0.2, 0.6, 1]\n"))
}

fn assert_finds(row: &Row, truth: f64, within: f64) {
    let [estimate, low, high] = ["estimate", "low", "high"].map(|column| row.number(column));
    assert!(
        &row["verdict"] == "found" && (low..=high).contains(&estimate) && (high - low) / 2.0 <= within,
        "{row:?}"
    );
    assert!((estimate - truth).abs() < 2.0 * within, "{row:?}, not {truth}");
}

#[test]
fn it_finds_the_crossing_at_every_point_and_says_where_there_is_none() {
    let lab = lab();
    let said = lab.ok(&format!("{ALONG_ODDS} --level 0.55 --within 0.02 --out out"));
    let rows = lab.rows("out/thresholds.csv");
    assert!(lab.read("out/thresholds.csv").starts_with(
        "point,rules.noise,key,measure,level,estimate,low,high,tournaments,verdict,direction\n"
    ));
    for (point, noise) in [(0, 0.0), (1, 0.2), (3, 1.0)] {
        assert_finds(&rows[point], (0.55 - noise) / (1.0 - 1.5 * noise), 0.02);
    }
    assert_eq!([&rows[2]["verdict"], &rows[2]["estimate"], &rows[2]["low"]], ["none", "", ""]);
    assert_eq!([0, 2, 3].map(|point| &rows[point]["direction"]), ["rises", "", "falls"]);
    let none = "it stays above at the 17 values tried, from 0 to 1";
    assert!(["it rises", "it falls", none].iter().all(|words| said.stdout.contains(words)));
    assert!(
        ["boundary.png", "threshold.png", "report.html"]
            .iter()
            .all(|file| lab.path(&format!("out/{file}")).exists())
    );
    let probed: f64 = lab.rows("out/probes.csv").iter().map(|row| row.number("tournaments")).sum();
    assert_eq!(probed, rows.iter().map(|row| row.number("tournaments")).sum::<f64>());
}

#[test]
fn whole_numbers_get_whole_bounds_and_an_estimate_between_them() {
    // In the one round, liars make their part of the attacks.
    let lab = lab_with(
        "rounds = 1\nrules = { capacity = 200, start_points = 500, spawn_points = 1000 }\n\
         population = { angel = 10, lucifer = 1 }\nsweep.'population.lucifer' = [1, 2]",
    );
    let search = "threshold s.toml --key population.lucifer --measure lie_rate --level 0.26 --no-charts --force --out out";
    lab.ok(&format!("{search} --from 30 --to 0"));
    let rows = lab.rows("out/thresholds.csv");
    assert_eq!(
        (rows.len(), [&rows[0]["low"], &rows[0]["high"], &rows[0]["verdict"]]),
        (1, ["3", "4", "found"])
    );
    let [three, four] = [3.0 / 13.0, 4.0 / 14.0];
    assert!((rows[0].number("estimate") - 3.0 - (0.26 - three) / (four - three)).abs() < 1e-6);
    // The fourth liar comes at 1.75% of 200.
    lab.ok(&format!("{search} --from 0% --to 20%"));
    assert_finds(&lab.rows("out/thresholds.csv")[0], 1.75, 0.2);
}

#[test]
fn two_crossings_are_not_taken_for_one() {
    // It lies only in the second round, which is in the window only if that is the last or the last but one.
    let lab = lab_with(
        "rules = { capacity = 2, start_points = 500, spawn_points = 1000 }\npopulation.x = 2\nstop.fixation = false\n\
         [strategies.x]\nstart = 'a'\nstates.a = { on.else = 'b' }\nstates.b = { on.else = 'c' }\n\
         states.c = { attack = 'stab', on.else = 'd' }\nstates.d = { attack = 'stab', on.else = 'e' }\nstates.e = {}",
    );
    let said =
        lab.ok("threshold s.toml --key rounds --from 1 --to 8 --measure lie_rate --level 0.3 --out out");
    let rows = lab.rows("out/thresholds.csv");
    assert!(rows.iter().all(|row| [&row["verdict"], &row["estimate"]] == ["several", ""]));
    assert_eq!(crossings(&rows), ["rises 1 2", "falls 3 4"]);
    assert!(["more than once", "1 to 2", "3 to 4"].iter().all(|words| said.stdout.contains(words)));
    assert!(findings(&lab).contains("rises between 1 and 2 and falls between 3 and 4"), "{}", findings(&lab));
    assert!(chart(&lab, "threshold").contains("several crossings"));
}

fn crossings(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| [&row["direction"], &row["low"], &row["high"]].join(" ")).collect()
}

fn findings(lab: &Lab) -> String {
    rockbluff::open(lab.path("out")).unwrap().findings().unwrap().join(" ")
}

/// The words of a chart of the folder `out`.
fn chart(lab: &Lab, name: &str) -> String {
    lab.ok(&format!("plot out --chart {name} --svg --size 800x500"));
    let svg = lab.read(&format!("out/{name}.svg"));
    let texts = svg.split('<').filter_map(|element| element.split_once('>')).map(|(_, text)| text.trim());
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
}

/// By exact payoffs, `alt` wins at every odd `rules.bouts` up to 49, and loses at every other.
const PARITY: &str = "rounds = 5\npopulation = { alt = 10, flat = 10 }\nprocess.rule = 'imitate-best'\n\
    points = { truth_tie = [0, 0], truth_lose = [0, 10], truth_win = [0, 5.1], lie_win = [10, 0], lie_tie = [10, 10], \
    lie_lose = [10, 5.1], trap_lose = [5.1, 0], trap_win = [5.1, 10], trap_tie = [5.1, 5.1] }\n\
    strategies.flat = { attack = 'trap', defend = 'parry' }\n[strategies.alt]\nstart = 'hi'\n\
    states.hi = { attack = 'stab', defend = 'counter', on.else = 'lo' }\nstates.lo = { on.else = 'hi' }";

const ALONG_BOUTS: &str =
    "threshold s.toml --key rules.bouts --measure win.alt --no-charts --force --out out";

#[test]
fn a_scan_of_whole_numbers_tries_their_neighbours_too() {
    let lab = lab_with(PARITY);
    lab.ok(&format!("{ALONG_BOUTS} --from 1 --to 33"));
    let each = (1..33).map(|low| format!("{} {low} {}", ["rises", "falls"][low % 2], low + 1));
    assert_eq!(crossings(&lab.rows("out/thresholds.csv")), each.collect::<Vec<_>>());
    // The evenly spaced values are all odd, and show one crossing after 49.
    lab.ok(&format!("{ALONG_BOUTS} --from 1 --to 97"));
    assert!(lab.rows("out/thresholds.csv").iter().all(|row| &row["verdict"] == "several"));
    let said = lab.ok(&format!("{ALONG_BOUTS} --from 60 --to 220"));
    assert!(said.stdout.contains("none: it stays below at the 49 values tried, from 60 to 220"), "{said:?}");
    assert!(findings(&lab).contains("at the 49 values of rules.bouts that were tried, from 60 to 220"));
}

#[test]
fn a_scan_of_format_2_merges_as_it_was_and_is_not_mixed_with_one_that_has_neighbours() {
    let lab = lab_with(PARITY);
    let search = format!("{ALONG_BOUTS} --from 1 --to 33");
    lab.ok(&search);
    lab.write("old.toml", lab.read("out/experiment.toml").replace("method_version = 2", ""));
    lab.ok("run old.toml --shard 1/1 --out shard --no-charts");
    let said = lab.ok("merge shard --out old --no-charts");
    assert!(said.stdout.contains("stays above at the 17 values tried"), "{said:?}");
    lab.ok(&search.replace("--force --out out", "--budget 60000 --out old"));
    lab.assert_same_tables("out", "old");
}

#[test]
fn an_interval_that_touches_an_end_of_the_range_says_to_widen_it() {
    // Without noise, the odds of a stab are the lie rate.
    let lab = lab_with(&format!("{FIBBER}sweep.'rules.capacity' = [20, 22]"));
    let search =
        "threshold s.toml --key strategies.x.attack.stab --measure lie_rate --within 0.1 --no-charts --force";
    for (range, verdict) in [("0 --to 0.55", "edge"), ("0.45 --to 1", "edge"), ("0 --to 1", "found")] {
        let said = lab.ok(&format!("{search} --from {range} --out out"));
        for row in lab.rows("out/thresholds.csv") {
            assert!(
                &row["verdict"] == verdict && (row.number("low")..=row.number("high")).contains(&0.5),
                "{row:?}"
            );
        }
        for text in [said.stdout, findings(&lab)] {
            assert_eq!(text.contains("widen the range"), verdict == "edge", "{text}");
        }
        for text in [chart(&lab, "threshold"), chart(&lab, "boundary")] {
            assert_eq!(text.contains("reaches an end"), verdict == "edge", "{text}");
        }
    }
    let said = lab.ok(&format!("{search} --from 0 --to 0.52 --within 0.0001 --budget 2000 --out out")
        .replace("--within 0.1 ", ""));
    assert!(lab.rows("out/thresholds.csv").iter().any(|row| &row["verdict"] == "edge"), "{}", said.stdout);
    for text in [said.stdout, findings(&lab)] {
        assert!(text.contains("raise the budget first") && !text.contains("widen the range"), "{text}");
    }
}

#[test]
fn a_crossing_that_was_not_seen_gets_no_interval() {
    // The lie rate reaches the level at the end of the range, and never passes it.
    let lab = lab_with(&format!("{FIBBER}sweep.'rules.capacity' = [20, 22]"));
    let said = lab.ok(
        "threshold s.toml --key strategies.x.attack.stab --from 0 --to 0.5 --measure lie_rate --budget 600 \
         --no-charts --out out",
    );
    let rows = lab.rows("out/thresholds.csv");
    assert!(rows.iter().all(|row| &row["verdict"] == "imprecise") && crossings(&rows) == ["  ", "  "]);
    for text in [said.stdout, findings(&lab), chart(&lab, "boundary")] {
        assert!(!text.contains("interval"), "{text}");
    }
    assert!(chart(&lab, "boundary").contains("Nothing is drawn for 2 points"));
    let words = chart(&lab, "threshold");
    assert!(words.contains("No crossing was confirmed") && !words.contains("shaded"), "{words}");
}

/// Holding all of these games at once would take more than the limit.
#[cfg(target_os = "linux")]
#[test]
fn a_large_budget_takes_no_more_memory() {
    let lab = lab_with("rounds = 1\npopulation = { angel = 1, wash = 1 }\nrules.capacity = 2");
    let script = "ulimit -d 140000; exec \"$0\" threshold s.toml --key rules.noise --from 0 --to 1 \
                  --measure share.angel --budget 1500000 --threads 1 --no-charts --out out";
    let mut shell = std::process::Command::new("sh");
    let said =
        Said::by(shell.args(["-c", script, env!("CARGO_BIN_EXE_rockbluff")]).current_dir(lab.path("")));
    assert_eq!(said.status, Some(0), "{said:?}");
    assert_eq!(&lab.rows("out/thresholds.csv")[0]["tournaments"], "1500000");
}

#[test]
fn it_repeats_on_any_threads_after_kills_and_from_shards() {
    assert_repeats(&lab(), &format!("{ALONG_ODDS} --level 0.55"));
}

#[test]
fn a_spent_budget_is_said_and_a_larger_one_carries_on() {
    let (lab, search) = (lab(), format!("{ALONG_ODDS} --level 0.55 --no-charts --out"));
    assert!(lab.ok(&format!("{search} grown --budget 1001")).stderr.contains("raise --budget above 1,001"));
    let row = &lab.rows("grown/thresholds.csv")[1];
    assert_eq!([&row["verdict"], &row["tournaments"]], ["imprecise", "1001"]);
    let more = "--set 'sweep.rules.noise=[0, 0.1, 0.2, 0.6, 1]'";
    assert!(lab.ok(&format!("{search} grown {more}")).stderr.starts_with("4,004 of at most"));
    lab.ok(&format!("{search} plain {more}"));
    lab.assert_same_tables("plain", "grown");
    lab.refused(&format!("{search} grown {more} --within 0.1"), &["--within: 0.01 there, 0.1 here"]);
}

#[test]
fn a_folder_is_not_reused_for_a_group_with_other_members() {
    let lab = lab_with("rounds = 3\npopulation = { angel = 5, lucifer = 5, wash = 5 }\ngroups.g = ['angel']");
    let search = "threshold s.toml --key rules.noise --from 0 --to 1 --measure share.g --budget 300 --no-charts --out out";
    lab.ok(search);
    lab.refused(&format!("{search} --set groups.g=wash"), &["groups.g"]);
}

#[test]
fn mistakes_are_named() {
    let lab = lab();
    for (flags, words) in [
        ("--key rules.nois --from 0 --to 1 --measure lie_rate", &["`noise`"][..]),
        ("--key seed --from 0 --to 9 --measure lie_rate", &["same for all points"]),
        ("--key rules.noise --from 0 --to 2 --measure lie_rate", &["from 0 to 1", "rules.noise = 2"]),
        ("--key rules.bouts --from 1.5 --to 4 --measure lie_rate", &["whole number"]),
        ("--key rules.schedule --from 0 --to 1 --measure lie_rate", &["rules.schedule"]),
        ("--key rules.noise --from 0.1 --to 0.1 --measure lie_rate", &["--to", "differs from --from"]),
        ("--key rules.noise --from 0% --to 9% --measure lie_rate", &["only a number of agents"]),
        ("--key rules.noise --from 0 --to 1 --measure win.y", &["--measure", "win.x"]),
        ("--key rules.noise --from 0 --to 1 --measure lie_rate --level 50", &["--level"]),
        ("--key rules.noise --from 0 --to 1 --measure lie_rate --within 0", &["--within"]),
        ("--key rules.noise --from 0 --to nan --measure lie_rate", &["--to"]),
        ("--key process.selection --from 0 --to 1 --measure lie_rate", &["would have no effect"]),
        ("--key rules.noise --from 0 --to 1", &["--measure is needed"]),
        ("--measure lie_rate", &["--key, --from and --to"]),
    ] {
        lab.refused(&format!("threshold s.toml {flags}"), words);
    }
    assert!(!lab.path("output").exists());
}

#[test]
fn a_rate_without_fights_is_not_waited_for() {
    let lab = lab_with(
        "replicates = 5000\nrounds = 3\npopulation.angel = 1\nprecision = { within = 0.1, measures = 'lie_rate' }",
    );
    let said = lab.ok("threshold s.toml --key rules.noise --from 0 --to 1 --measure lie_rate --out out");
    assert!(
        said.stderr.contains("no fights") && lab.rows("out/thresholds.csv")[0].number("tournaments") < 1000.0
    );
    assert!(
        lab.ok("run s.toml --out run --no-charts").stderr.contains("play stopped without waiting for it")
    );
    assert_eq!(&lab.rows("run/summary.csv")[0]["replicates"], "100");
    lab.refused("replay run --replicate 100", &["stopped before replicate 100"]);
}

#[test]
fn one_side_of_a_pair_can_be_searched_where_the_cases_set_both() {
    let lab = lab_with(
        "rounds = 5\npopulation = { angel = 5, lucifer = 5 }\ncases.a.'points.lie_win' = [99, 0]\ncases.b.'points.lie_win' = [99, -9]",
    );
    lab.ok("threshold s.toml --key points.lie_win.attacker --from -9 --to 9 --measure win.lucifer --budget 300 --out out");
    assert!(lab.rows("out/probes.csv")[0].number("mean") < 0.1);
}
