//! A rate is never taken from rounds outside the window, or from a window that was cut short.

use crate::common::{Lab, Row, having};
use crate::lab_with;

/// `wash` takes over long before the window, and never lies to its own kind.
const TAKEOVER: &str = "replicates = 20\nrounds = 400\nrules = { capacity = 25, bouts = 4 }\n\
                        population = { wash = 24, lucifer = 1 }\n";

fn lie_rate(lab: &Lab, folder: &str) -> Row {
    having(&lab.rows(&format!("{folder}/measures.csv")), "measure", "lie_rate").remove(0)
}

#[test]
fn run_leaves_the_rates_empty_and_names_the_key_that_gives_them() {
    let lab = lab_with(TAKEOVER);
    let stable = "--set stop.fixation=false --set stop.stable.rounds=300";
    for (flags, advice) in [("", "set stop.fixation = false."), (stable, "set stop.stable = false.")] {
        let said = lab.ok(&format!("run s.toml --out out --force --no-charts {flags}")).stdout;
        assert!(said.contains(advice) && !said.contains("of the attacks are lies"), "{said}");
        assert!(said.contains("information, lie_rate, payoff, size and trust_rate are left empty"), "{said}");
        assert_eq!(["replicates", "mean"].map(|column| lie_rate(&lab, "out")[column].to_owned()), ["0", ""]);
    }
    let said = lab.ok("run s.toml --out whole --no-charts --set stop.fixation=false").stdout;
    assert!(!said.contains("left empty") && lie_rate(&lab, "whole").number("mean") == 0.0, "{said}");
}

#[test]
fn compare_says_where_a_rate_is_empty() {
    let lab = Lab::ran(&format!("{TAKEOVER}sweep.stop.fixation = [true, false]"));
    let said = lab.ok("compare out out --measure lie_rate --no-charts --out some").stderr;
    assert!(said.contains("`lie_rate` cannot be compared at 1 point of out"), "{said}");
    lab.ok("run s.toml --set sweep={} --no-charts --out cut");
    lab.refused(
        "compare cut cut --measure lie_rate --out none",
        &["no values of `lie_rate`", "stop.fixation"],
    );
}

#[test]
fn a_population_that_died_before_the_window_has_no_rate() {
    let lab = Lab::ran("replicates = 3\nrounds = 100\nrules.max_age = 5\npopulation.lucifer = 10");
    assert!(lab.rows("out/runs.csv").iter().all(|row| &row["end"] == "extinct"));
    assert_eq!(&lie_rate(&lab, "out")["replicates"], "0");
    let said =
        lab.ok("run s.toml --out sure --no-charts --set 'precision={within=0.1,measures=[\"lie_rate\"]}'");
    assert!(said.stderr.contains("a precision could not be reached"), "{said:?}");
}

#[test]
fn precision_plays_on_for_a_rate_and_replays_agree() {
    let lab = Lab::ran(&format!("{TAKEOVER}precision = {{ within = 0.2, measures = ['lie_rate'] }}"));
    assert_eq!(lie_rate(&lab, "out").number("mean"), 0.0);
    assert!(lab.rows("out/runs.csv").iter().all(|row| &row["rounds_played"] == "400"));
    assert_eq!(lab.ok("replay out").stderr, "");
}

#[test]
fn threshold_and_sensitivity_play_on_for_a_rate() {
    let sample = "sample = { points = 8, 'rules.start_points' = { from = 8, to = 12 } }";
    let lab = lab_with(&format!("{}{sample}", TAKEOVER.replace("rounds = 400", "rounds = 100")));
    let mean = |version: u32| {
        let flags = format!("--replicates 2 --set method_version={version} --out out --force --no-charts");
        lab.ok(&format!("sensitivity s.toml --measure lie_rate {flags}"));
        rockbluff::open(lab.path("out")).unwrap().detail("mean").number().unwrap()
    };
    assert!(mean(1) > 0.0 && mean(2) == 0.0);
    lab.ok("threshold s.toml --key rules.start_points --from 8 --to 12 --measure lie_rate --out flip --no-charts");
    let probes = lab.rows("flip/probes.csv");
    assert!(!probes.is_empty() && probes.iter().all(|row| row.number("mean") == 0.0), "{probes:?}");
}
