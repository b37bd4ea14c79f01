use crate::common::{Lab, having, numbers};
use crate::{CYCLE, assert_near, assert_says, lab_with, row_of};

const SMALL: &str = "replicates = 40\nrounds = 30\n[rules]\ncapacity = 40\n";

/// A lab in which the cycle has been run into `a`, and with `flags` into `b`.
fn two_runs(tables: &str, flags: &str) -> Lab {
    let lab = lab_with(&format!("{SMALL}{CYCLE}{tables}"));
    lab.ok("run s.toml --no-charts --out a");
    lab.ok(&format!("run s.toml --no-charts --out b {flags}"));
    lab
}

fn settings(lab: &Lab) -> Vec<String> {
    lab.read("output/s-compare/settings.csv").lines().skip(1).map(String::from).collect()
}

#[test]
fn a_real_difference_is_found_and_a_missing_strategy_has_none() {
    let lab = two_runs("", "--set 'population={angel=0,lucifer=9,wash=0}' --replicates 60");
    let said = lab.ok("compare a b --no-charts");
    assert_says(&said.stdout, "population.lucifer");
    assert_says(&said.stdout, "of 4 differences");
    let rows = lab.rows("output/s-compare/comparison.csv");
    let wins = |strategy| row_of(&rows, [("strategy", strategy), ("measure", "win_rate")]);
    let [before, after] = ["a", "b"].map(|run| lab.rows(&format!("{run}/summary.csv"))[1].number("win_rate"));
    assert_near(&[wins("lucifer").number("difference")], &[after - before], 1e-9);
    assert_eq!(&wins("lucifer")["differs"], "1");
    let wash = wins("wash");
    assert_eq!(
        ["first_mean", "second_mean", "difference", "differs"].map(|column| &wash[column]),
        ["", "0", "", ""]
    );
    let expected = [
        "0,population.lucifer,5,9",
        "0,population.streetfighter,5,",
        "0,population.wash,,0",
        "0,replicates,40,60",
    ];
    assert_eq!(settings(&lab)[1..], expected);
}

#[test]
fn a_changed_built_in_differs_only_where_it_was_changed() {
    let lab = two_runs("", "--set strategies.lucifer.defend=parry");
    lab.ok("compare a b --no-charts");
    assert_eq!(settings(&lab), ["0,strategies.lucifer.defend,counter,parry"]);
}

#[test]
fn the_points_of_sweeps_are_matched_by_their_values() {
    let lab =
        two_runs("[sweep]\n'rules.noise' = [0, 0.1, 0.2]", "--set 'sweep.rules.noise=[0.20, 0.3, 0.0]'");
    assert_says(
        &lab.ok("compare a b --no-charts").stderr,
        "left out because the other run has no matching sweep point: 1 point of b",
    );
    let rows = having(
        &having(&lab.rows("output/s-compare/comparison.csv"), "strategy", "angel"),
        "measure",
        "share",
    );
    let columns = ["rules.noise", "first_point", "second_point", "difference"];
    assert_eq!(
        columns.map(|column| numbers(&rows, column)),
        [[0.0, 0.2], [0.0, 2.0], [2.0, 0.0], [0.0, 0.0]]
    );

    lab.ok("run s.toml --no-charts --out held --set rules.noise=0.1");
    lab.ok("compare held a --no-charts --force");
    assert_eq!(settings(&lab), ["0,rules.noise,0.1,0", "2,rules.noise,0.1,0.2"]);
    lab.ok("run s.toml --no-charts --out apart --set 'sweep.rules.noise=[0.5]'");
    lab.refused("compare a apart", &["no point of a has the same rules.noise"]);
    lab.ok("run s.toml --no-charts --out other --set rules.noise=0 --set 'sweep.rules.bouts=[1, 2]'");
    lab.refused("compare a other", &["only a varies rules.noise", "rules.bouts"]);
}

#[test]
fn cases_are_compared_in_pairs_and_more_pairs_widen_the_intervals() {
    let cases =
        "[cases.x]\n'rules.noise' = 0.1\n[cases.y]\n[cases.z]\n'rules.bouts' = 2\n[sweep]\nrounds = [5, 9]";
    let lab = Lab::ran(&format!("{SMALL}{CYCLE}{cases}"));
    let widths = |flags: &str, pairs: usize| {
        lab.ok(&format!("compare out --no-charts --force {flags}"));
        let rows = lab.rows("output/s-compare/comparison.csv");
        assert_eq!(rows.len(), pairs * 2 * 3 * 2);
        rows[0].number("high") - rows[0].number("low")
    };
    assert!(widths("", 3) > widths("--baseline X", 2));
    assert_eq!(settings(&lab)[..3], ["0,rules.noise,0.1,0", "1,rules.bouts,1,2", "1,rules.noise,0.1,0"]);
    lab.refused("compare out --baseline w", &["there is no case `w`"]);
}

#[cfg(unix)]
#[test]
fn folders_can_be_compared_after_their_agents_are_gone() {
    let bot = "[strategies.bot]\npython = 'bot.py:Bot'\nfiles = ['bot.py']";
    let lab = lab_with(&format!("{SMALL}[population]\nangel = 1\nbot = 1\n{bot}"));
    for (run, noise) in [("a", 0.0), ("b", 0.5)] {
        lab.write("bot.py", format!("{}# {run}", crate::commands::BOTS));
        lab.ok(&format!(
            "run s.toml --no-charts --replicates 1 --rounds 2 --out {run} --set rules.noise={noise}"
        ));
        std::fs::remove_file(lab.path(&format!("{run}/checkpoint.bin"))).unwrap();
    }
    ["bot.py", "s.toml"].iter().for_each(|name| std::fs::remove_file(lab.path(name)).unwrap());
    assert_says(&lab.ok("compare a b --no-charts").stdout, "0 of 4 differences");
    let changes = settings(&lab);
    assert!(
        changes.len() == 2 && changes[0] == "0,rules.noise,0,0.5" && changes[1].contains("bot.py"),
        "{changes:?}"
    );
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let lab = two_runs("", "");
    lab.refused("compare a", &["two [cases]"]);
    lab.refused("compare a nowhere", &["nowhere", "no such folder"]);
    lab.refused("compare a b --out b --force", &["one of the folders to read"]);
    lab.ok("matrix s.toml --no-charts --out duels");
    lab.refused("compare a duels", &["results of `run`"]);
    let mut manifest: serde_json::Value = serde_json::from_str(&lab.read("b/manifest.json")).unwrap();
    manifest["engine_version"] = 99.into();
    lab.write("b/manifest.json", manifest.to_string());
    lab.refused("compare a b", &["engine version 99"]);
    lab.write("b/summary.csv", lab.read("a/summary.csv").replacen(",40,", ",0,", 1));
    lab.refused("compare b b", &["summary.csv:2", "replicates"]);
}
