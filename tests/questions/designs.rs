//! Percentages of the capacity, and samples over a strategy's odds.

use crate::common::{Lab, Sample, numbers};
use crate::lab_with;

fn founders(lab: &Lab) -> Vec<f64> {
    numbers(&lab.rows("out/runs.csv"), "initial")
}

#[test]
fn percentages_are_rounded_by_largest_remainders_with_ties_by_name() {
    for (rest, expected) in [
        ("rules.capacity = 10\n[population]\nwash = '25%'\ngrim = '25 %'\nlucifer = '50%'", &[3, 5, 2][..]),
        ("rules.capacity = 7\n[population]\nangel = '10%'\ngrim = '32,5%'\nwash = '57.5%'", &[1, 2, 4]),
        (
            "rules.capacity = 100\n[population]\nangel = '33.3%'\ngrim = '33.3%'\nwash = '33.3%'",
            &[34, 33, 33],
        ),
        ("rules.capacity = 50\n[population]\nangel = 3\nwash = '10%'", &[3, 5]),
        ("population = { angel = '50%', wash = '50%' }\nsweep.'rules.capacity' = [4, 9]", &[2, 2, 5, 4]),
        (
            "population = { angel = '90%', wash = '10%' }\nspace = { kind = 'lattice', width = 5, height = 5 }\nprocess.rule = 'fermi'",
            &[23, 2],
        ),
        (
            "rules.capacity = 20\npopulation.angel = 1\nsweep.'population.wash' = { from = '10%', to = '30%', step = '10%' }",
            &[1, 2, 1, 4, 1, 6],
        ),
    ] {
        let lab = Lab::ran(&format!("replicates = 1\nrounds = 1\n{rest}"));
        assert_eq!(
            founders(&lab),
            expected.iter().map(|&count| f64::from(count)).collect::<Vec<_>>(),
            "{rest}"
        );
    }
}

#[test]
fn a_percentage_plays_as_its_count_does_wherever_it_is_written() {
    let lab =
        Lab::ran("replicates = 3\nrounds = 9\nrules.capacity = 40\npopulation = { angel = 10, lucifer = 4 }");
    lab.ok("run s.toml --out set --no-charts --set population.angel=25%");
    lab.assert_same_tables("out", "set");
    lab.write("points.csv", "population.angel;rules.noise\n25,0 %;0%\n");
    lab.ok("run s.toml --out table --no-charts --set table.file=points.csv");
    assert_eq!(numbers(&lab.rows("table/runs.csv"), "final"), numbers(&lab.rows("out/runs.csv"), "final"));
    lab.refused("run s.toml --set population.angel=60% --set population.lucifer=41%", &["add up to 101%"]);
    lab.refused("run s.toml --set population.angel=-1%", &["percentage from"]);
    lab.refused("run s.toml --set population.angel=100%", &["44 agents"]);
    lab.write("s.toml", "[population]\nangel = 25%");
    lab.refused("run s.toml", &["needs quotes"]);
}

#[test]
fn a_sample_covers_the_valid_odds_evenly() {
    let odds = "replicates = 1\nrounds = 1\nrules.capacity = 2\npopulation.x = 2\nstrategies.x.attack.truth = 0\n\
                [sample]\npoints = 2000\n'strategies.x.attack.stab' = { from = 0, to = 1 }\n\
                'strategies.x.attack.trap' = { from = 0, to = 1 }";
    let lab = lab_with(odds);
    for whole in [1.0, 0.5] {
        let said = lab.ok(&format!(
            "run s.toml --out out --force --no-charts --set strategies.x.attack.truth={}",
            1.0 - whole
        ));
        assert!(said.stderr.contains("were drawn again"));
        let rows = lab.rows("out/summary.csv");
        let [stabs, traps] =
            ["stab", "trap"].map(|own| numbers(&rows, &format!("strategies.x.attack.{own}")));
        assert!(
            rows.len() == 2000 && stabs.iter().zip(&traps).all(|(stab, trap)| stab + trap <= whole + 1e-8)
        );
        // Each corner of the triangle, cut off halfway along its sides, has a quarter of it.
        let rests = stabs.iter().zip(&traps).map(|(stab, trap)| whole - stab - trap).collect();
        for side in [stabs, traps, rests] {
            let corner =
                Sample::of(&side.iter().map(|odds| f64::from(*odds > whole / 2.0)).collect::<Vec<_>>());
            corner.assert_agrees(Sample { mean: 0.25, sd: 0.0, size: 1.0 }, "a corner");
        }
    }
    lab.refused(
        "run s.toml --set strategies.x.attack.truth=1",
        &["adds up to more than 1 nearly everywhere"],
    );
}
