//! The folders of `tests/data/format-3`, which the commands in its `commands.txt` wrote. They are never regenerated.

use rayon::prelude::*;

use crate::columns::keep_columns;
use crate::lab_with;

#[test]
fn each_folder_of_format_3_opens_resumes_and_gives_its_numbers_again() {
    let (lab, stored) = (lab_with("format-3"), lab_with("format-3"));
    let commands = lab.read("commands.txt");
    assert!(commands.lines().count() > 5);
    commands.par_lines().for_each(|command| {
        let folder = command.rsplit(' ').next().unwrap();
        assert!(!rockbluff::open(stored.path(folder)).unwrap().findings().unwrap().is_empty(), "{folder}");
        let said = lab.ok(&format!("{command} --no-charts")).stderr;
        assert!(said.contains("are already done"), "{folder}: {said}");
        lab.ok(&format!("run {folder}/experiment.toml --out again/{folder} --no-charts"));
        for made in [folder.into(), format!("again/{folder}")] {
            let (mut found, expected) = (lab.tables(&made), stored.tables(folder));
            // Only the folder `ousted` was stored with this column.
            if let Some(runs) = found.get_mut("runs.csv").filter(|_| folder != "ousted") {
                *runs = keep_columns(runs, |_, title| title != "last_round_alive").unwrap();
            }
            assert_eq!(found, expected, "{made}");
        }
    });
}

#[test]
fn folders_of_format_3_are_plotted_replayed_compared_merged_and_grown() {
    let lab = lab_with("format-3");
    for folder in ["whole", "theory"] {
        assert!(lab.ok(&format!("plot {folder} --size 600x400")).stdout.contains(".png"), "{folder}");
    }
    for folder in ["whole", "game --point 1", "threshold --game 1"] {
        let said = lab.ok(&format!("replay {folder} --replicate 3"));
        assert!(said.stderr.is_empty() && said.stdout.lines().count() > 1, "{folder}: {said:?}");
    }
    lab.ok("merge shard-1 shard-2 --out joined --no-charts");
    lab.ok("run gossip.toml --out whole --no-charts");
    lab.assert_same_tables("whole", "joined");
    lab.ok("compare whole joined --measure payoff --out compared --no-charts");
    for folder in ["whole", "fresh"] {
        lab.ok(&format!("run gossip.toml --replicates 6 --out {folder} --no-charts"));
    }
    lab.assert_same_tables("whole", "fresh");
}
