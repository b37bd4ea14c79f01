//! `--measure`, `--lines` and `--no-pooling`.

use rockbluff::rows::{MeasureRow, SummaryRow};

use crate::common::{Lab, project_file};
use crate::*;

/// A point whose tournaments stop at a fixation has no rates.
const PLAYED_OUT: &str = "stop.fixation = false\n";

fn rows_of(results: &Results, measure: &str) -> Vec<MeasureRow> {
    results.rows::<MeasureRow>().unwrap().into_iter().filter(|row| row.measure == measure).collect()
}

/// The top and the bottom of an outline.
fn heights_at(outline: &[(f64, f64)], x: f64) -> [f64; 2] {
    let edges =
        outline.windows(2).map(|ends| ((x - ends[0].0) / (ends[1].0 - ends[0].0), ends[0].1, ends[1].1));
    let heights = edges
        .filter(|(part, ..)| (0.0..=1.0).contains(part))
        .map(|(part, from, to)| from + part * (to - from));
    heights.fold([f64::MAX, f64::MIN], |[top, bottom], y| [top.min(y), bottom.max(y)])
}

#[test]
fn each_line_of_a_measure_has_its_table_s_means_and_intervals() {
    let results = run(&[DUEL, PLAYED_OUT, TWO_KEYS]);
    for measure in ["dominance.lucifer", "win.grim", "lie_rate"] {
        let svg = chart(&results, "measure", &format!("--measure {measure} --lines rules.bouts"));
        for bouts in ["1", "3", "8"] {
            let mut rows = rows_of(&results, measure);
            rows.retain(|row| has(&row.keys, "rules.bouts", bouts));
            let column =
                |pick: fn(&MeasureRow) -> Option<f64>| rows.iter().flat_map(pick).collect::<Vec<_>>();
            assert_close(&svg.dots(svg.swatch(bouts)), &column(|row| row.mean));
            let band =
                svg.bands().into_iter().find(|own| own.get("fill") == svg.swatch(bouts)).unwrap().points();
            for ((x, _), row) in svg.markers(svg.swatch(bouts)).into_iter().zip(&rows) {
                let ends = heights_at(&band, x).map(|y| svg.share_at(y));
                assert_close(&ends, &[row.high.unwrap(), row.low.unwrap()]);
            }
        }
    }
}

#[test]
fn two_keys_give_a_heatmap_of_each_measure_and_one_point_a_row() {
    let results = run(&[DUEL, PLAYED_OUT, TWO_KEYS]);
    let flags = "--measure trust-rate --measure Share.Lucifer --label trust_rate=Faith --bare";
    let svg = chart(&results, "measure", flags);
    for (measure, heading) in [("trust_rate", "Faith"), ("share.lucifer", "Final share of lucifer")] {
        let mean = |row: &MeasureRow| format!("{:.0}", 100.0 * row.mean.unwrap());
        let rows = rows_of(&results, measure);
        let cells = ["8", "3", "1"].map(|bouts| {
            rows.iter()
                .filter(|row| has(&row.keys, "rules.bouts", bouts))
                .map(mean)
                .collect::<Vec<_>>()
                .join(" ")
        });
        assert!(svg.says(heading) && svg.says(&cells.join(" ")), "{cells:?} in {:?}", svg.texts());
    }
    let mean = rows_of(&results, "lie_rate")[4].mean.unwrap();
    assert!(
        chart(&results, "measure", "--measure lie_rate --point 4").says(&format!("{:.1}%", 100.0 * mean))
    );
}

#[test]
fn a_measure_leaves_the_other_charts_and_is_the_same_from_the_tournaments_alone() {
    let lab = Lab::ran(&[DUEL, TWO_KEYS].concat());
    let flags = "--measure share.grim --measure win.grim --measure survival.lucifer --measure coexistence";
    let plot = || options(&format!("{flags} --lines rules.bouts")).plot(lab.path("out")).unwrap();
    options("--chart phase-map").plot(lab.path("out")).unwrap();
    assert!(plot().removed.is_empty() && lab.path("out/phase-map.png").exists());
    let stored = lab.read("out/measure.svg");
    std::fs::remove_file(lab.path("out/measures.csv")).unwrap();
    plot();
    assert!(lab.read("out/measure.svg") == stored);
    assert_refused(
        &rockbluff::open(lab.path("out")).unwrap(),
        "--measure lie_rate",
        "only measures.csv has it",
    );
}

#[test]
fn a_folder_of_format_1_has_the_measures_of_the_last_round() {
    let results = rockbluff::open(project_file("tests/data/format-1/single")).unwrap();
    let row = &results.rows::<SummaryRow>().unwrap()[0];
    let svg = chart(&results, "measure", &format!("--measure share.{}", row.strategy));
    assert!(svg.says(&format!("{:.1}%", 100.0 * row.share_mean)), "{:?}", svg.texts());
    for measure in [&format!("dominance.{}", row.strategy), "lie_rate"] {
        assert_refused(&results, &format!("--measure {measure}"), "format 1 did not record it");
    }
}

#[test]
fn chosen_values_of_a_key_are_curves_of_their_own() {
    let results = run(&[DUEL, TWO_KEYS]);
    let rows = results.rows::<SummaryRow>().unwrap();
    let slices = "--where rules.bouts=1 --where rules.bouts=3 --where rules.bouts=8";
    for flags in [slices, "--lines rules.bouts", "--no-pooling"] {
        let svg = chart(&results, "sweep-shares", &format!("--x {LIE} {flags}"));
        assert!(!svg.says("Pooled"));
        for bouts in ["1", "3", "8"] {
            let shares = ["grim", "lucifer", "tit-for-tat"].into_iter().flat_map(|name| {
                rows.iter().filter(move |row| row.strategy == name && has(&row.keys, "rules.bouts", bouts))
            });
            let shares: Vec<f64> = shares.map(|row| row.share_mean).collect();
            assert_close(&svg.dots(svg.swatch(bouts)), &shares);
        }
    }
}

#[test]
fn chosen_values_that_cannot_be_lines_are_panels() {
    let results = run(&[&DUEL.replace("rounds = 30", "rounds = 2"), TWO_KEYS, "'rules.max_age' = [5, 6, 7]"]);
    let slices = "--where rules.max_age=5 --where rules.max_age=7";
    for (name, flags) in [
        ("phase-map", "--y rules.bouts"),
        ("effects-shares", ""),
        ("measure", "--measure lie_rate --lines rules.bouts"),
    ] {
        let svg = chart(&results, name, &format!("{slices} {flags}"));
        assert!(svg.says("max_age = 5") && svg.says("max_age = 7") && !svg.says("Pooled over"), "{name}");
    }
}

#[test]
fn without_pooling_each_point_of_a_sample_has_its_mark() {
    let sample = "[sample]\npoints = 40\n'rules.noise' = { from = 0, to = 0.2 }\n'rules.max_age' = { from = 5, to = 5000 }";
    let results = run(&["replicates = 1\nrounds = 1\npopulation = { angel = 4, lucifer = 4 }\n", sample]);
    let marks = |flags: &str| {
        let svg = chart(&results, "measure", &format!("--measure share.lucifer --x rules.noise {flags}"));
        (svg.markers(VERMILION).len(), svg.says("equal ranges"))
    };
    assert_eq!([marks(""), marks("--no-pooling")], [(3, true), (40, false)]);
    assert_refused(&results, "--lines rules.max_age --no-pooling", "more than 24 lines");
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_cause() {
    let results = run(&[&DUEL.replace("rounds = 30", "rounds = 1"), TWO_KEYS]);
    for (flags, cause) in [
        ("--measure dominance.grin", "did you mean `dominance.grim`?"),
        ("--measure survival", "survival.grim, survival.lucifer, survival.tit-for-tat"),
        ("--measure grim", "dominance.grim, persistence.grim, share.grim"),
        ("--lines bouts", "did you mean `rules.bouts`?"),
        ("--lines rules.bouts --x rules.bouts", "the same key"),
        ("--lines rules.bouts --y points.lie_win.attacker", "a map, which has no lines"),
        ("--lines rules.bouts --where points.lie_win.attacker=4", "no other key varies"),
        ("--lines rules.bouts --point 1", "does not go with"),
    ] {
        assert_refused(&results, flags, cause);
    }
}

#[test]
fn the_persistence_of_a_group_ends_before_the_event_that_removes_its_last_member() {
    let results = run(&[
        "rounds = 10\nreplicates = 2\nrules = { start_points = 999, spawn_points = 9999 }\n\
                         population = { angel = 4, grim = 4, lucifer = 4 }\nevents.first = { round = 2, remove.grim = 4 }\n\
                         events.last.remove.angel = 4\nsweep.'events.last.round' = [3, 6, 9]\nsweep.'rules.bouts' = [1, 3]",
    ]);
    let svg = chart(
        &results,
        "measure",
        "--measure persistence.honest --group honest=angel,grim --lines rules.bouts",
    );
    assert_close(&svg.dots(svg.swatch("3")), &[0.2, 0.5, 0.8]);
}
