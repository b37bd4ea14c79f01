//! The engine against other implementations of the rules.

use crate::common::{Lab, Sample, having, numbers};

const REFERENCE: &str = include_str!("../data/reference.toml");

/// Plays the case as often as its source did, with its scenario changed by `adapt`.
fn agrees_with(name: &str, lab: &Lab, adapt: impl Fn(&str) -> String) {
    let case = &REFERENCE.parse::<toml::Table>().unwrap()[name];
    let tournaments = case["tournaments"].as_integer().unwrap();
    lab.write("s.toml", adapt(case["scenario"].as_str().unwrap()));
    lab.ok(&format!("run s.toml --out out --no-charts --replicates {tournaments}"));
    let runs = lab.rows("out/runs.csv");
    for (figure, expected) in case["expect"].as_table().unwrap() {
        let (strategy, column) = match figure.as_str() {
            "rounds" => ("angel", "rounds_played"),
            "fights" => ("angel", "fights"),
            strategy => (strategy, "final"),
        };
        let [mean, sd] = [0, 1].map(|index| expected[index].as_float().unwrap());
        let found = Sample::of(&numbers(&having(&runs, "strategy", strategy), column));
        found.assert_agrees(Sample { mean, sd, size: tournaments as f64 }, figure);
    }
}

macro_rules! cases {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            agrees_with(&stringify!($name).replace('_', "-"), &Lab::new(), str::to_owned);
        })*

        #[test]
        fn every_case_has_a_test() {
            assert_eq!(REFERENCE.parse::<toml::Table>().unwrap().len(), [$(stringify!($name)),*].len());
        }
    };
}

cases!(
    contest_defaults,
    contest_crowded,
    classic_points_on_the_chain,
    classic_defaults,
    classic_noise_and_mutation,
    classic_round_robin,
    lattice_four_neighbours
);

#[test]
fn the_lattice_as_an_edge_list() {
    let lab = Lab::new();
    let edges = |cell: u32| {
        let (x, y) = (cell % 16, cell / 16);
        format!("({x}, {y}) ({}, {y}) {{}}\n({x}, {y}) ({x}, {}) {{}}\n", (x + 1) % 16, (y + 1) % 16)
    };
    lab.write("torus.txt", (0..256).map(edges).collect::<String>());
    agrees_with("lattice-four-neighbours", &lab, |scenario| {
        let lattice = "kind = \"lattice\"\nwidth = 16\nheight = 16\nneighbours = 4";
        assert!(scenario.contains(lattice));
        scenario.replace(lattice, "kind = \"graph\"\nedges = \"torus.txt\"")
    });
}
