//! Figures from other implementations.

use crate::common::{Lab, assert_reference_cases, having, lab_with, numbers, project_file};

#[test]
fn tournaments_agree_with_a_plain_simulation() {
    assert_reference_cases("tests/data/trust.toml");
}

fn leading_eight() -> Lab {
    lab_with(&std::fs::read_to_string(project_file("scenarios/leading-eight.toml")).unwrap())
}

/// The figures here and below are from the tests of Murase's github.com/yohm/sim_evo_social_norms, at commit 195568a.
#[test]
fn the_leading_eight_are_as_honest_as_in_murases_simulation() {
    let lab = leading_eight();
    let points =
        ["truth_tie", "truth_win", "truth_lose"].map(|key| format!("--set points.{key}=[0,0]")).join(" ");
    lab.ok(&format!(
        "run s.toml --out out --no-charts --rounds 20000 --replicates 2 --set process.rule=points --set population={{leading=50}} {points}"
    ));
    let lies = numbers(&having(&lab.rows("out/measures.csv"), "measure", "lie_rate"), "mean");
    let published = [0.90, 0.66, 0.90, 0.90, 0.70, 0.50, 0.88, 0.0];
    assert_eq!(lies.len(), published.len());
    for (norm, (lies, honest)) in (1..).zip(lies.into_iter().zip(published)) {
        assert!((1.0 - lies - honest).abs() <= 0.02, "L{norm}: {}", 1.0 - lies);
    }
}

#[test]
fn theory_gives_murases_shares_and_fixation_chances() {
    let lab = leading_eight();
    lab.ok("theory s.toml --set case=L1 --out out --no-charts");
    let (shares, chances) = (lab.rows("out/stationary.csv"), lab.rows("out/fixation.csv"));
    for (strategy, published) in [("leading", 0.30), ("angel", 0.04), ("lucifer", 0.66)] {
        let row = &having(&shares, "strategy", strategy)[0];
        assert!((row.number("share") - published).abs() <= 0.02, "{row:?}");
        assert!(
            row.number("share_low") < row.number("share") && row.number("share") < row.number("share_high")
        );
    }
    for (resident, invader, published) in
        [("leading", "angel", 0.098), ("angel", "leading", 0.011), ("lucifer", "leading", 0.044)]
    {
        let row = &having(&having(&chances, "resident", resident), "invader", invader)[0];
        // The published figures have three decimals, and a sampling error like ours.
        let error = (row.number("probability_high") - row.number("probability_low")) / 2.0 / 1.96;
        assert!(
            (row.number("probability") - published).abs() <= 0.0005 + 4.0 * 2f64.sqrt() * error,
            "{row:?}"
        );
    }
}
