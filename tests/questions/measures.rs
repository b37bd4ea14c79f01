//! Each measure, against what the other tables and the fights themselves say.

use std::collections::BTreeSet;

use crate::common::{Lab, Row, Sample, having, numbers, rows};
use crate::lab_with;

const MIXED: &str = "replicates = 24\nrounds = 41\nrecord = { every = 1, replicates = 24 }\n\
                     rules = { capacity = 24, noise = 0.05 }\ngroups.Honest = ['angel', 'Frenchie']\n\
                     population = { angel = 6, lucifer = 6, streetfighter = 3, wash = 5, grim = 0 }\n";

fn measure(rows: &[Row], name: &str) -> Row {
    having(rows, "measure", name).pop().unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn dominance_is_the_mean_share_over_every_round_of_the_window() {
    let (lab, mut ends) = (lab_with(MIXED), BTreeSet::new());
    let stable = "--set stop.stable.within=0.2 --set stop.stable.rounds=8";
    for (flags, first) in [
        ("", 21),
        ("--set measure.from_round=0", 0),
        ("--set measure.from_round=41 --set rules.mutation=0.1", 41),
        ("--set measure.from_round=3 --set rules.max_age=9 --set rules.spawn_points=90", 3),
        (stable, 21),
        ("--set process.rule=moran --set measure.from_round=8", 8),
    ] {
        lab.ok(&format!("run s.toml --out out --no-charts --force {flags}"));
        let (population, runs) = (lab.rows("out/population.csv"), lab.rows("out/runs.csv"));
        for run in &runs {
            let (own, last) =
                (having(&population, "replicate", &run["replicate"]), run.number("rounds_played") as usize);
            let share = |round: usize| {
                let all = &own[5 * round.min(last)..][..5];
                having(all, "strategy", &run["strategy"])[0].number("count")
                    / numbers(all, "count").iter().sum::<f64>().max(1.0)
            };
            let expected = (first..=41).map(share).sum::<f64>() / (42 - first) as f64;
            assert!((run.number("dominance") - expected).abs() < 1e-9, "{flags}: {run:?}, not {expected}");
            ends.insert((run["end"].to_owned(), last < first));
        }
        for row in lab.rows("out/summary.csv") {
            let mean = Sample::of(&numbers(&having(&runs, "strategy", &row["strategy"]), "dominance")).mean;
            let own = measure(&lab.rows("out/measures.csv"), &format!("dominance.{}", &row["strategy"]));
            assert!((own.number("mean") - mean).abs() < 2e-9);
            assert!(
                ["mean", "low", "high"]
                    .iter()
                    .all(|&end| own[end] == row[format!("dominance_{end}").as_str()])
            );
        }
        // Recording fewer rounds changes nothing.
        lab.ok(&format!("run s.toml --out thin --no-charts --force {flags} --set record.every=17 --set record.behaviour=false"));
        assert_eq!(lab.read("out/measures.csv"), lab.read("thin/measures.csv"));
    }
    for end in
        [("fixation", true), ("fixation", false), ("extinct", false), ("stable", true), ("rounds", false)]
    {
        assert!(ends.contains(&(end.0.into(), end.1)), "{end:?} is not among {ends:?}");
    }
}

#[test]
fn groups_and_coexistence_follow_from_the_final_counts() {
    let (lab, mut halves) = (lab_with(MIXED), 0);
    for rounds in [2, 4, 12] {
        lab.ok(&format!("run s.toml --out out --no-charts --force --rounds {rounds} --replicates 60"));
        let (runs, measures) = (lab.rows("out/runs.csv"), lab.rows("out/measures.csv"));
        let each = runs.chunks(5).map(|all| {
            let own = [all[0].clone(), all[4].clone()];
            let sum = |rows: &[Row], column| numbers(rows, column).iter().sum::<f64>();
            let (count, total) = (sum(&own, "final"), sum(all, "final"));
            halves += u32::from(2.0 * count == total);
            let win = if 2.0 * count == total { 0.5 } else { f64::from(2.0 * count > total) };
            let coexist = all.iter().all(|row| row.number("final") > 0.0 || &row["strategy"] == "grim");
            [sum(&own, "dominance"), count / total, f64::from(count > 0.0), win, f64::from(coexist)]
        });
        let values: Vec<_> = each.collect();
        for (place, name) in
            ["dominance.Honest", "share.Honest", "survival.Honest", "win.Honest", "coexistence"]
                .iter()
                .enumerate()
        {
            let (expected, row) = (
                Sample::of(&values.iter().map(|own| own[place]).collect::<Vec<_>>()),
                measure(&measures, name),
            );
            assert!(
                (row.number("mean") - expected.mean).abs() < 1e-8
                    && (row.number("sd") - expected.sd).abs() < 1e-8,
                "{row:?}"
            );
        }
        // Never having been seen is no proof that it cannot happen: 1 - 0.025^(1/60).
        assert_eq!(&measure(&measures, "win.grim")["high"], "0.059629492");
    }
    assert!(halves > 0);
}

#[test]
fn the_rates_are_those_of_the_windows_fights() {
    let lab = lab_with(MIXED);
    lab.ok("run s.toml --out out --no-charts --replicates 12 --set stop.fixation=false");
    let rates = (0..12).map(|replicate| {
        let fights = rows(&lab.ok(&format!("replay out --replicate {replicate}")).stdout);
        let fights: Vec<_> = fights.iter().filter(|fight| fight.number("round") >= 21.0).collect();
        let rate = |is_hit: fn(&Row) -> bool| {
            fights.iter().filter(|fight| is_hit(fight)).count() as f64 / fights.len() as f64
        };
        [rate(|fight| &fight["attack_move"] != "truth"), rate(|fight| &fight["defence_move"] == "trust")]
    });
    let (rates, measures): (Vec<_>, _) = (rates.collect(), lab.rows("out/measures.csv"));
    for (place, name) in ["lie_rate", "trust_rate"].into_iter().enumerate() {
        let expected = rates.iter().map(|own| own[place]).sum::<f64>() / 12.0;
        assert!((measure(&measures, name).number("mean") - expected).abs() < 1e-9);
    }
    // Fixations cut some of these tournaments short, and a process plays no fights.
    for flags in ["", "--set process.rule=fermi"] {
        lab.ok(&format!("run s.toml --out none --force --no-charts {flags}"));
        assert!(lab.read("none/measures.csv").contains("\n0,lie_rate,0,,,,,0,1\n"), "{flags}");
    }
}

#[test]
fn other_groups_play_nothing_again_and_another_window_is_another_experiment() {
    let (lab, other) = (lab_with(MIXED), "--set 'groups.liars=[\"lucifer\", \"streetfighter\"]'");
    lab.ok("run s.toml --out out --no-charts");
    let said = lab.ok(&format!("run s.toml --out out --no-charts {other}"));
    assert!(
        said.stderr.contains("24 of 24 tournaments are already done")
            && said.stdout.contains("liars (group)")
    );
    lab.ok(&format!("run s.toml --out plain --no-charts {other}"));
    lab.assert_same_tables("plain", "out");
    lab.refused(
        "run s.toml --out out --set measure.from_round=30",
        &["measure.from_round: not set there, 30 here"],
    );
    lab.ok("run s.toml --out a --shard 1/2");
    lab.ok(&format!("run s.toml --out b --shard 2/2 {other}"));
    lab.refused("merge a b", &["groups.liars"]);
}

#[test]
fn a_ranking_that_may_mislead_says_so() {
    let cycle = "replicates = 60\nrules = { capacity = 1000, mutation = 0.01 }\n\
                 population = { angel = 250, lucifer = 250, streetfighter = 250, wash = 250 }";
    let lab = lab_with(cycle);
    for (flags, expected) in [
        ("--rounds 100", true),
        (
            "--rounds 100 --set rules.mutation=0 --set population.streetfighter=0 --set population.wash=0",
            false,
        ),
        (
            "--rounds 10 --set population.streetfighter=0 --set population.wash=0 --set population.lucifer=25",
            true,
        ),
    ] {
        let said = lab.ok(&format!("run s.toml --out out --force --no-charts {flags}"));
        assert_eq!(said.stdout.contains("halves disagree"), expected, "{flags}: {}", said.stdout);
    }
    lab.ok("plot out");
    assert!(lab.read("out/report.html").contains("halves disagree"));
}

#[test]
fn compare_shows_dominance_and_keeps_its_rows_unless_measures_are_asked_for() {
    let lab = Lab::ran(&format!(
        "{MIXED}stop.fixation = false\ncases.a = {{}}\ncases.b.'points.lie_win' = [0, 0]\n"
    ));
    assert!(lab.ok("compare out --out usual --no-charts").stdout.contains("dominance"));
    let (usual, measures) = (lab.rows("usual/comparison.csv"), lab.rows("out/measures.csv"));
    assert_eq!(
        usual.iter().map(|row| &row["measure"]).collect::<BTreeSet<_>>(),
        ["share", "win_rate"].into()
    );
    let gap = |name: &str| {
        let means = numbers(&having(&measures, "measure", name), "mean");
        means[1] - means[0]
    };
    let dominance = lab.rows("usual/dominance.csv");
    assert_eq!(dominance.len(), 6);
    for row in dominance {
        assert!((row.number("difference") - gap(&format!("dominance.{}", &row["strategy"]))).abs() < 2e-9);
    }
    lab.ok("compare out --out more --measure Lie_Rate --measure win.honest");
    let more = lab.rows("more/comparison.csv");
    assert_eq!(more.len(), usual.len() + 2);
    assert!((measure(&more, "lie_rate").number("difference") - gap("lie_rate")).abs() < 2e-9);
    assert!(
        more[0].number("high") > usual[0].number("high") && lab.path("more/comparison-measures.png").exists()
    );
    lab.refused("compare out --out bad --measure win.honnest", &["--measure", "win.Honest"]);
}

#[test]
fn mistakes_are_named() {
    let lab = Lab::new();
    for (line, words) in [
        ("measure.from_round = 11", &["measure.from_round", "from 0 to 10"][..]),
        ("from_round = 1", &["under [measure]"]),
        ("groups.nice = ['angle']", &["groups.nice.angle", "`angel`"]),
        ("groups.nice = ['grim']", &["grim", "not in [population]"]),
        ("groups.nice = []", &["no strategies"]),
        ("groups.Angel = ['wash']", &["name of a strategy"]),
        ("precision.measures = ['win.wash']", &["needs `within`"]),
        ("precision.within = 5", &["between 0 and 0.5"]),
        ("precision = { within = 0.1, measures = ['win.wahs'] }", &["precision.measures", "`win.wash`"]),
        ("precision = { within = 0.1, measures = 'lie_rate' }\nprocess.rule = 'moran'", &["plays no fights"]),
    ] {
        lab.write("s.toml", format!("rounds = 10\npopulation = {{ angel = 2, wash = 2 }}\n{line}"));
        lab.refused("run s.toml", words);
    }
}
