//! Replaying the tournaments of `threshold`, `sensitivity` and `invade`.

use crate::common::{Lab, Row, having, lab_with, rows};

const SCENARIO: &str =
    "rounds = 30\nreplicates = 12\nrules.capacity = 8\npopulation = { angel = 4, lucifer = 4 }\n";

/// How a replay ends.
fn last_fight(lab: &Lab, arguments: &[&str]) -> Row {
    let said = crate::common::Said::by(lab.command("replay out").args(arguments));
    assert_eq!((said.status, said.stderr.as_str()), (Some(0), ""));
    rows(&said.stdout).pop().unwrap()
}

#[test]
fn the_replays_at_a_tried_value_give_its_mean() {
    let lab = lab_with(&format!("{SCENARIO}sweep.rules.bouts = [1, 2]"));
    lab.ok("threshold s.toml --key rules.noise --from 0 --to 0.8 --measure survival.angel --budget 300 --no-charts --out out");
    let probe = &having(&lab.rows("out/probes.csv"), "point", "1")[7];
    let survives = |replicate: u32| {
        let last = last_fight(
            &lab,
            &[
                "--point",
                "1",
                "--game",
                &format!("{}0", &probe["value"]),
                "--replicate",
                &replicate.to_string(),
            ],
        );
        f64::from(last.number("count_angel") > 0.0)
    };
    let tournaments = probe.number("tournaments");
    assert!(
        ((0..tournaments as u32).map(survives).sum::<f64>() / tournaments - probe.number("mean")).abs()
            < 1e-8
    );
    assert!(lab.ok("replay out").stderr.contains("`0.05`"));
    lab.refused("replay out --game 0.123", &["no game `0.123`", "`0.05`"]);
    lab.refused("replay out --game -0.123", &["no game `-0.123`", "`0.05`"]);
    lab.refused("replay out --replicate 300", &["no replicate 300"]);
}

#[test]
fn the_replays_of_an_invasion_give_its_fixations() {
    let lab = lab_with(&format!("{SCENARIO}sweep.rules.noise = [0, 0.3]"));
    lab.ok("invade s.toml --no-charts --out out");
    for row in having(&lab.rows("out/invasion.csv"), "point", "1") {
        let game = format!("{} invading {}", &row["invader"], &row["resident"]);
        let fixes = |replicate: &u32| {
            let last =
                last_fight(&lab, &["--point", "1", "--game", &game, "--replicate", &replicate.to_string()]);
            ["resident", "invader"].map(|side| last.number(&format!("count_{}", &row[side])) > 0.0)
                == [false, true]
        };
        assert_eq!((0..12).filter(fixes).count() as f64, row.number("fixed"));
    }
}

#[test]
fn the_replays_of_both_samples_give_the_mean_of_a_sensitivity() {
    let lab = lab_with(&format!(
        "{}sample = {{ points = 8, rules.noise = {{ from = 0, to = 1 }} }}",
        SCENARIO.replace("12", "2")
    ));
    lab.ok("sensitivity s.toml --measure survival.angel --no-charts --out out");
    let survives = |game: usize| {
        let [row, replicate] = [game / 4, game % 2].map(|number| number.to_string());
        let last = last_fight(
            &lab,
            &["--point", &row, "--game", ["first", "second"][game / 2 % 2], "--replicate", &replicate],
        );
        f64::from(last.number("count_angel") > 0.0)
    };
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("out/manifest.json")).unwrap();
    assert!(
        ((0..32).map(survives).sum::<f64>() / 32.0 - manifest["details"]["mean"].as_f64().unwrap()).abs()
            < 1e-9
    );
    lab.ok("replay out --game rules.noise");
}

#[test]
fn a_folder_without_tournaments_and_a_game_of_a_run_are_refused() {
    let lab = Lab::ran(SCENARIO);
    lab.refused("replay out --game first", &["--game", "leave it out"]);
    lab.ok("matrix s.toml --no-charts --out m");
    lab.refused("replay m", &["cannot replay", "no tournaments"]);
}
