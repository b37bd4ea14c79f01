//! Lattices, graphs and edge lists.

use std::collections::HashSet;

use crate::common::{Lab, having, numbers, rows};

const GRAPH: &str = "replicates = 5\nrounds = 20\npopulation = { angel = 2, lucifer = 1, wash = 2 }\n\
                     space = { kind = 'graph', edges = 'edges.txt' }";

#[test]
fn an_edge_list_is_read_as_networkx_and_spreadsheets_write_it() {
    let lab = Lab::new();
    lab.write("s.toml", GRAPH);
    let edges = [(0, 1), (1, 2), (2, 3), (3, 0), (3, 4), (4, 10), (1, 10)];
    let town = |node: usize| format!("{} Town", char::from(b'A' + node as u8));
    let list = |top: &str, line: &dyn Fn(usize, usize) -> String| {
        top.to_owned() + &edges.map(|(a, b)| line(a, b)).concat()
    };
    let variants = [
        list("", &|a, b| format!("{a} {b}\n")),
        list("# written by hand, twice\n\n", &|a, b| format!("{b}  {a} # back\n{a}  {b}\n")),
        list("", &|a, b| format!("{a} {b} {{'weight': 0.5, 'kind': \"it's near\"}}\n")),
        list("", &|a, b| format!("{a},{b},{{'weight': 1, 'x': 2}}\n")),
        list("", &|a, b| format!("({a:02}, 0) ({b:02}, 0) {{}}\n")),
        list("\u{feff}Our network;;\r\n;;\r\nSource;Target;Weight\r\n", &|a, b| format!("{a};{b};0,5\r\n")),
        list(",weight,from,to\n", &|a, b| format!("7,1,{a}.0,{b}\n")),
        list("", &|a, b| format!("{:.2}E+00,{b}\n", a as f64)),
        list("", &|a, b| format!("\u{e9}{a},e\u{301}{b}\n")),
        list(",u,v\n", &|a, b| format!("99,{a},{b}\n")),
        list("\"\",\"V1\",\"V2\"\n", &|a, b| format!("\"{a}{b}\",{a},{b}\n")),
        list("", &|a, b| format!("{a} {b} 0,5\n")),
        list("left\tright\n", &|a, b| format!("{a}\t{b}\n")),
        list("source,target\n", &|a, b| format!("{},\"{}\"\n", town(a), town(b))),
    ];
    for (index, variant) in variants.iter().enumerate() {
        lab.write("edges.txt", variant);
        lab.ok(&format!("run s.toml --no-charts --out {index}"));
        lab.assert_same_tables("0", &index.to_string());
    }
    assert!(lab.ok("check s.toml").stdout.contains("6 nodes and 7 edges"));
    std::fs::remove_file(lab.path("edges.txt")).unwrap();
    assert_eq!(lab.ok("replay 0 --replicate 4").stderr, "");
}

#[test]
fn a_bad_edge_list_is_refused_with_line_and_cause() {
    let lab = Lab::new();
    lab.write("s.toml", GRAPH);
    lab.refused("run s.toml", &["s.toml:4:", "edges.txt"]);
    for (edges, words) in [
        ("0 1\n# note\n\n2\n", ["edges.txt:4:", "needs two nodes"]),
        ("a,b\n,c\n", ["edges.txt:2:", "needs two nodes"]),
        ("0 1\r\n1 1\r\n", ["edges.txt:2:", "to itself"]),
        ("0 1\n1 2 3 4\n", ["edges.txt:2:", "4 columns"]),
        ("a,b\nb,\"c\nc,d\n", ["edges.txt:2:", "quote is not closed"]),
        ("who,whom\nann,bo\nbo,cy\ncy,di\ndi,ed\n", ["edges.txt:1:", "header = true"]),
        ("1,2\n#N/A,3\n", ["edges.txt:2:", "missing value"]),
        ("1,2\n3,NaN\n", ["edges.txt:2:", "missing value"]),
        ("Ann,Bo\nbo,Cy\n", ["edges.txt:2:", "nearly the node `Bo`"]),
        ("0,1,2,3\n1,4,5\n", ["edges.txt:2:", "3 columns"]),
        ("# nothing\n", ["edges.txt", "no edges"]),
        ("0 1\n", ["5 agents", "2 cells"]),
    ] {
        lab.write("edges.txt", edges);
        lab.refused("run s.toml", &words);
    }
}

/// How many different pairs fight on a full lattice on which nobody is born or dies.
fn pairs_that_meet(space: &str) -> usize {
    let lab = Lab::ran(&format!(
        "replicates = 1\nrounds = 150\npopulation.lucifer = 25\nspace = {{ kind = 'lattice', width = 5, height = 5, {space} }}"
    ));
    let fights = rows(&lab.ok("replay out").stdout);
    fights.iter().map(|fight| (&fight["attacker"], &fight["defender"])).collect::<HashSet<_>>().len()
}

#[test]
fn agents_meet_only_their_neighbours_unless_they_migrate() {
    assert_eq!(["neighbours = 4", "neighbours = 8"].map(pairs_that_meet), [25 * 4, 25 * 8]);
    assert!(pairs_that_meet("migration = 0.5") > 25 * 20);
}

#[test]
fn generators_can_be_swept_beside_a_well_mixed_crowd() {
    let lab = Lab::ran(
        "replicates = 3\nrounds = 30\npopulation.angel = 20\nspace.nodes = 50\n\
         [sweep]\n'space.kind' = ['well-mixed', 'small-world', 'scale-free']\n'space.rewiring' = [0, 1]",
    );
    let finals = numbers(&having(&lab.rows("out/runs.csv"), "replicate", "0"), "final");
    assert!(
        finals[..2] == [1000.0; 2] && finals[2..].iter().all(|count| (21.0..=50.0).contains(count)),
        "{finals:?}"
    );
    assert!((0..6).all(|point| lab.ok(&format!("replay out --point {point}")).stderr.is_empty()));
}

#[test]
fn snapshots_show_the_counts_of_their_rounds() {
    let lab = Lab::ran(
        "replicates = 2\nrounds = 21\nrecord.snapshots = 5\nstop.fixation = false\n\
         population = { angel = 20, lucifer = 20 }\nspace = { kind = 'lattice', width = 9, height = 7 }",
    );
    let (snapshots, population) =
        (lab.rows("out/snapshots.csv"), having(&lab.rows("out/population.csv"), "replicate", "0"));
    assert_eq!(numbers(&having(&snapshots, "row", "6"), "round"), [0.0, 8.0, 16.0, 21.0]);
    for picture in snapshots.chunks(7) {
        let cells: String = picture.iter().map(|row| &row["cells"]).collect();
        let counts = numbers(&having(&population, "round", &picture[0]["round"]), "count");
        assert_eq!(
            (cells.len(), ['a', 'b'].map(|letter| cells.matches(letter).count() as f64).to_vec()),
            (63, counts)
        );
    }
}
