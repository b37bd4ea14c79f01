//! rockbluff replaces or removes only bytes that it wrote, and names what it removes.

use crate::common::{Lab, lab_with, project_file};

const SMALL: &str = "replicates = 4\nrounds = 3\npopulation = { angel = 3, lucifer = 3 }\n";
const RUN: &str = "run s.toml --no-charts --out out";
const PLOT: &str = "plot out --chart dominance --svg --size 300x300";

/// Adds a line to a file, and returns its new text.
fn edit(lab: &Lab, name: &str) -> String {
    let edited = lab.read(name) + "\n# mine\n";
    lab.write(name, &edited);
    edited
}

#[track_caller]
fn assert_says(said: &str, words: &[&str]) {
    assert!(words.iter().all(|word| said.contains(word)), "not all of {words:?} are in: {said}");
}

#[test]
fn an_edit_stays_in_place_while_the_results_are_the_same_and_is_moved_when_they_change() {
    let lab = Lab::ran(SMALL);
    lab.ok(PLOT);
    let names = ["dominance.svg", "experiment.toml", "methods.md"];
    let edited = names.map(|name| edit(&lab, &format!("out/{name}")));
    let contents = |folder: &str| names.map(|name| lab.read(&format!("{folder}/{name}")));
    assert_says(&lab.ok(RUN).stderr, &["left in out", "experiment.toml and methods.md"]);
    assert_says(&lab.ok(PLOT).stderr, &["left in out", "dominance.svg"]);
    lab.ok(&PLOT.replace("--svg", ""));
    assert!(contents("out") == edited && !lab.path("out/kept").exists());

    let said = lab.ok(&format!("{RUN} --replicates 5")).stderr;
    assert_says(
        &said,
        &[&names[..], &["moved to out", "removed from out the files that were out of date: dominance.png"]]
            .concat(),
    );
    assert!(contents("out/kept") == edited && !lab.path("out/dominance.svg").exists());
    assert!(
        lab.read("out/experiment.toml").contains("replicates = 5")
            && !lab.read("out/methods.md").contains("# mine")
    );
    assert!(!lab.ok(&format!("{RUN} --replicates 6")).stderr.contains("warning: moved"));
}

#[test]
fn a_changed_table_or_manifest_is_kept_and_written_again() {
    let lab = Lab::ran(SMALL);
    let tables = lab.tables("out");
    for (kept, flags) in [("kept", ""), ("kept-2", "--force")] {
        let edited = lab.read("out/summary.csv").replace("angel", "Angel");
        let manifest = lab.read("out/manifest.json").replace("\"name\": \"s\"", "\"name\": \"mine\"");
        lab.write("out/summary.csv", &edited);
        lab.write("out/manifest.json", &manifest);
        assert_says(&lab.ok(&format!("{RUN} {flags}")).stderr, &[kept, "manifest.json and summary.csv"]);
        assert_eq!(lab.tables("out"), tables);
        assert_eq!(
            ["summary.csv", "manifest.json"].map(|name| lab.read(&format!("out/{kept}/{name}"))),
            [edited, manifest]
        );
    }
}

#[test]
fn an_edited_champion_outlives_the_same_search_and_the_next() {
    let lab = lab_with(SMALL);
    let search = "search s.toml --goal points --fights 2 --generations 1 --states 1 --no-charts --out out";
    lab.ok(search);
    let edited = edit(&lab, "out/champion.toml");
    assert_says(&lab.ok(search).stderr, &["champion.toml"]);
    assert_eq!(lab.read("out/champion.toml"), edited);
    assert_says(&lab.ok(&format!("{RUN} --force")).stderr, &["champion.toml", "champion.csv and search.csv"]);
    assert!(lab.read("out/kept/champion.toml") == edited && !lab.path("out/champion.toml").exists());
}

#[test]
fn the_pictures_of_a_figure_file_are_named_when_they_are_removed() {
    let lab = Lab::ran(SMALL);
    lab.write("f.toml", "dpi = 72\n[[figure]]\nname = 'fig1'\npanel = [{ chart = 'dominance' }]");
    lab.ok("plot out --figure f.toml");
    assert_says(&lab.ok(&format!("{RUN} --replicates 5")).stderr, &["removed from out", "fig1.png"]);
}

#[test]
fn a_users_lock_and_checkpoint_and_other_files_are_never_lost() {
    let (lab, names) = (lab_with(SMALL), [".lock", "123e4567-e89b-12d3-a456-426614174000"]);
    names.iter().for_each(|name| lab.write(&format!("out/{name}"), "mine"));
    lab.ok(RUN);
    lab.write("out/checkpoint.bin", "mine");
    lab.write(
        "out/manifest.json",
        lab.read("out/manifest.json").replace("\"complete\": true", "\"complete\": false"),
    );
    assert_says(&lab.ok(RUN).stderr, &["checkpoint.bin"]);
    lab.ok(&format!("{RUN} --force"));
    assert!(
        names.iter().chain(&["kept/checkpoint.bin"]).all(|name| lab.read(&format!("out/{name}")) == "mine")
    );
}

#[test]
fn a_kill_between_recording_a_file_and_replacing_it_makes_no_edit_of_it() {
    let lab = Lab::ran(SMALL);
    lab.ok("run s.toml --no-charts --out grown --replicates 5");
    lab.write("out/.rockbluff-files", lab.read("out/.rockbluff-files") + &lab.read("grown/.rockbluff-files"));
    lab.write("out/.77-0.rockbluff-partial", "half a table");
    assert!(!lab.ok(&format!("{RUN} --replicates 5")).stderr.contains("warning: moved"));
    lab.assert_same_tables("grown", "out");
    assert!(!lab.path("out/.77-0.rockbluff-partial").exists());
}

#[cfg(unix)]
#[test]
fn an_edited_copy_of_a_bot_is_kept_even_after_it_was_played() {
    let lab =
        lab_with("replicates = 1\nrounds = 1\npopulation.bot = 2\nstrategies.bot.command = ['sh', 'bot.sh']");
    lab.write("bot.sh", crate::methods::PROGRAM);
    lab.ok(RUN);
    let edited = edit(&lab, "out/inputs/bot.sh");
    assert_says(&lab.ok(RUN).stderr, &["left in out", "inputs/bot.sh"]);
    lab.ok("run out --out out --no-charts --force");
    lab.write("s.toml", SMALL);
    assert_says(&lab.ok(&format!("{RUN} --force")).stderr, &["inputs/bot.sh"]);
    assert!(lab.read("out/kept/inputs/bot.sh") == edited && !lab.path("out/inputs").exists());
}

#[test]
fn an_edit_in_a_folder_without_hashes_is_kept() {
    for (format, scenario, flags) in [(1, "whole", ""), (2, "three", ""), (2, "three", "--force")] {
        let data = project_file(&format!("tests/data/format-{format}"));
        let lab = lab_with(&std::fs::read_to_string(data.join(format!("{scenario}.toml"))).unwrap());
        for entry in std::fs::read_dir(data.join("whole")).unwrap().map(Result::unwrap) {
            lab.write(&format!("out/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
        let edited = edit(&lab, "out/runs.csv");
        assert_says(&lab.ok(&format!("{RUN} {flags}")).stderr, &["may have been edited", "runs.csv"]);
        assert!(lab.read("out/kept/runs.csv") == edited && !lab.read("out/runs.csv").contains("# mine"));
        assert!(!lab.path("out/kept/manifest.json").exists());
        // From then on it has hashes.
        assert!(!lab.ok(&format!("{RUN} --replicates 7")).stderr.contains("warning: moved"));
    }
}

#[test]
fn init_keeps_the_file_that_it_is_told_to_replace() {
    let lab = Lab::new();
    for (number, text) in [(1, "mine"), (2, "mine too")] {
        lab.write("s.toml", text);
        assert_says(&lab.ok("init s.toml --force").stderr, &[&format!("s.kept-{number}.toml")]);
        assert_eq!(lab.ok("init s.toml --force").stderr, "");
    }
    assert_eq!([lab.read("s.kept-1.toml"), lab.read("s.kept-2.toml")], ["mine", "mine too"]);
}
