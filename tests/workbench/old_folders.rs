//! Damage to folders of format 1, whose checkpoints have no header and whose manifests count no rows.

use crate::common::{Lab, project_file};

/// A lab with copies of a scenario and of some folders of `tests/data/format-1`.
fn lab_with(scenario: &str, folders: &[&str]) -> Lab {
    let (lab, data) = (Lab::new(), project_file("tests/data/format-1"));
    lab.write("s.toml", std::fs::read(data.join(scenario)).unwrap());
    for folder in folders {
        for entry in std::fs::read_dir(data.join(folder)).unwrap().map(Result::unwrap) {
            lab.write(
                &format!("{folder}/{}", entry.file_name().display()),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }
    lab
}

fn checkpoint(lab: &Lab, folder: &str) -> Vec<u8> {
    std::fs::read(lab.path(&format!("{folder}/checkpoint.bin"))).unwrap()
}

#[test]
fn a_checkpoint_of_another_seed_is_refused_and_left_whole() {
    let lab = lab_with("single.toml", &["single"]);
    let (foreign, run) = (checkpoint(&lab, "single"), "run s.toml --seed 2 --no-charts --out");
    // One folder of each format says that it is of seed 2, and has the games of seed 1.
    lab.write(
        "single/manifest.json",
        lab.read("single/manifest.json").replace("\"seed\": 1,", "\"seed\": 2,"),
    );
    lab.ok(&format!("{run} new"));
    lab.write("new/checkpoint.bin", &foreign);
    for (folder, cause) in
        [("single", "does not reproduce its stored result"), ("new", "does not name its experiment")]
    {
        let tables = lab.tables(folder);
        lab.refused(&format!("{run} {folder}"), &["checkpoint.bin holds a different experiment", cause]);
        assert!(lab.tables(folder) == tables && checkpoint(&lab, folder) == foreign, "{folder} was changed");
    }
}

#[test]
fn a_summary_that_was_cut_at_any_line_end_is_named() {
    for folder in ["single", "sweep"] {
        let lab = lab_with(&format!("{folder}.toml"), &[folder]);
        lab.ok("run s.toml --no-charts --out whole");
        let path = format!("{folder}/summary.csv");
        let text = lab.read(&path);
        lab.ok(&format!("compare whole {folder} --no-charts --out before"));
        for kept in 0..text.lines().count() {
            lab.write(&path, text.split_inclusive('\n').take(kept).collect::<String>());
            lab.refused(&format!("plot {folder} --size 300x300"), &[&path]);
            lab.refused(&format!("compare whole {folder}"), &[&path]);
            lab.refused(&format!("compare {folder} whole"), &[&path]);
        }
    }
}

#[test]
fn shards_with_the_games_of_another_seed_are_not_merged() {
    let lab = lab_with("whole.toml", &["shard-1", "shard-2"]);
    for manifest in ["shard-1/manifest.json", "shard-2/manifest.json"] {
        lab.write(manifest, lab.read(manifest).replace("\"seed\": 1,", "\"seed\": 2,"));
    }
    lab.refused("merge shard-1 shard-2 --out joined", &["shard-1", "does not reproduce its stored result"]);
}

#[test]
fn what_format_1_cannot_give_stays_empty_as_it_grows() {
    let lab = lab_with("whole.toml", &["whole"]);
    let before = lab.rows("whole/summary.csv")[0].number("replicates");
    let said = lab.ok(&format!("run s.toml --out whole --replicates {}", before + 3.0));
    assert!(said.stdout.contains("Dominance is missing"));
    for row in lab.rows("whole/runs.csv") {
        assert_eq!(row["dominance"].is_empty(), row.number("replicate") < before);
    }
    assert!(lab.rows("whole/summary.csv").iter().all(|row| row["dominance_mean"].is_empty()));
    for row in lab.rows("whole/measures.csv").iter().filter(|row| &row["measure"] != "standing") {
        let needs_window = ["dominance", "lie_rate", "trust_rate", "information", "payoff", "size"]
            .iter()
            .any(|name| row["measure"].starts_with(name));
        assert_eq!(row.number("replicates"), if needs_window { 3.0 } else { before + 3.0 }, "{row:?}");
    }
}
