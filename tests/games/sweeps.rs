//! `matrix`, `invade`, `theory` and `exploit` at every point of a sweep.

use crate::HAWK_DOVE;
use crate::common::{Lab, having, lab_with, numbers};

const COMMANDS: [&str; 4] = ["matrix", "invade", "theory", "exploit"];

/// A learner has sampled payoffs, so that the games matter in every command.
fn swept() -> Lab {
    lab_with(
        "replicates = 6\nrounds = 20\nrules = { capacity = 12, bouts = 4, noise = 0.05 }\n\
         game = { actions = ['give', 'keep'], payoffs = [['b - 1', -1], ['b', 0]] }\n\
         population = { grim = 4, keep = 4, best-reply = 4 }\nsweep.game.parameters.b = [2, 3.5, 6]\n",
    )
}

#[test]
fn each_point_has_the_rows_that_it_has_alone() {
    let lab = swept();
    for command in COMMANDS {
        lab.ok(&format!("{command} s.toml --no-charts --out all-{command}"));
        lab.ok(&format!("{command} s.toml --no-charts --point 1 --out one-{command}"));
        let (all, one) = (lab.tables(&format!("all-{command}")), lab.tables(&format!("one-{command}")));
        assert!(all.keys().eq(one.keys()), "{command}");
        for (name, table) in one {
            let (header, rows) = all[&name].split_once('\n').unwrap();
            let header =
                header.strip_prefix("point,game.parameters.b,").unwrap_or_else(|| panic!("{name}: {header}"));
            let rows = rows.lines().filter_map(|row| row.strip_prefix("1,3.5,"));
            assert_eq!(
                Vec::from_iter([header].into_iter().chain(rows)),
                Vec::from_iter(table.lines()),
                "{name}"
            );
        }
    }
}

#[test]
fn threads_shards_growth_and_a_second_run_give_the_same_tables() {
    for command in COMMANDS {
        let (lab, line) = (swept(), format!("{command} s.toml --no-charts"));
        lab.ok(&format!("{line} --threads 1 --out whole"));
        for shard in 1..=2 {
            lab.ok(&format!("{line} --shard {shard}/2 --out shard{shard}"));
        }
        lab.ok("merge shard1 shard2 --no-charts --out merged");
        lab.ok(&format!("{line} --set sweep.game.parameters.b=[2,6] --out grown"));
        lab.ok(&format!("{line} --threads 3 --out grown"));
        lab.ok("run whole/experiment.toml --no-charts --out again");
        for folder in ["merged", "grown", "again"] {
            lab.assert_same_tables("whole", folder);
        }
    }
}

#[test]
fn a_payoff_is_a_key_by_the_names_of_its_actions() {
    let lab = lab_with(&format!(
        "{HAWK_DOVE}[sweep]\n'game.payoffs.dove.hawk' = {{ from = 0, to = 1, count = 4 }}"
    ));
    lab.ok("matrix s.toml --exact --no-charts --out out");
    let points = numbers(
        &having(&having(&lab.rows("out/matrix.csv"), "strategy", "dove"), "foe", "hawk"),
        "points_mean",
    );
    assert!(
        points.len() == 4 && (0..4).all(|step| (points[step] - step as f64 / 3.0).abs() < 1e-6),
        "{points:?}"
    );
}

#[test]
fn a_figure_draws_the_theory_over_what_run_measured() {
    let lab = lab_with(&format!(
        "replicates = 3\nrounds = 50\n{HAWK_DOVE}[sweep]\n'game.parameters.c' = [2, 4, 6]"
    ));
    lab.ok("run s.toml --no-charts --out run");
    lab.ok("theory s.toml --no-charts --set 'sweep.game.parameters.c={from=2,to=6,count=41}' --out exact");
    let corners = |keys: &str| {
        lab.write("figure.toml", format!("svg = true\n[[panel]]\nchart = 'sweep-dominance'\n{keys}"));
        lab.ok("plot run --figure figure.toml --out paper");
        let picture = lab.read("paper/figure.svg");
        let lines = picture
            .split("<polyline")
            .skip(1)
            .map(|rest| rest.split_once('>').unwrap().0.matches(',').count());
        lines.filter(|corners| *corners > 20).count()
    };
    assert_eq!((corners(""), corners("theory = 'exact'")), (0, 2));
    lab.refused("plot run --theory run", &["does not hold the results of `theory`"]);
    lab.ok("theory s.toml --no-charts --point 0 --out single");
    lab.refused("plot run --theory single", &["does not sweep `game.parameters.c`"]);
}
