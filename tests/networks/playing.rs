//! Networks in the commands: what is said of them, sweeps, replays and lone nodes.

use crate::common::{Lab, numbers, rows};
use crate::reading::scenario;

#[test]
fn run_and_check_say_what_was_read() {
    let lab = Lab::new();
    lab.write("s.toml", scenario("loop.txt", ""));
    lab.refused("run s.toml", &["s.toml:8:", "loop.txt"]);
    lab.write("loop.txt", "# From\tTo\n1\t2\n2\t3\n3\t3\n3\t1\n");
    for said in [lab.ok("check s.toml").stdout, lab.ok("run s.toml --no-charts").stderr] {
        assert!(
            said.contains("loop.txt has 3 nodes and 3 edges.\nloop.txt had 1 self-loop, which was"),
            "{said}"
        );
    }
    lab.refused("run s.toml --set population.angel=4", &["5 agents", "3 cells"]);
}

#[test]
fn of_many_networks_only_a_few_are_listed() {
    let (lab, names) = (Lab::new(), (0..40).map(|index| format!("{index:02}.txt")).collect::<Vec<_>>());
    names.iter().for_each(|name| lab.write(name, if name == "39.txt" { "1 2\n2 2" } else { "1 2" }));
    lab.write("s.toml", scenario("00.txt", &format!("[sweep]\n'space.edges' = {names:?}")));
    let said = lab.ok("check s.toml").stdout;
    assert!(
        said.lines().count() == 7 && said.contains("35 more networks, 1 of them with self-loops"),
        "{said}"
    );
}

#[test]
fn format_and_columns_can_be_swept_and_set_and_a_folder_replays_without_the_file() {
    let lab = Lab::new();
    lab.write("g.adjlist", "1 2 3\n2 3 4\n");
    let sweep = "[sweep]\n'space.format' = ['auto', 'edge-list']\n'space.columns' = [[1, 2], [1, 3]]";
    lab.write("s.toml", scenario("g.adjlist", sweep));
    let said = lab.ok("run s.toml --out out --no-charts").stderr;
    for size in ["4 nodes and 4 edges", "3 nodes and 2 edges", "4 nodes and 2 edges"] {
        assert_eq!(said.matches(size).count(), 1, "{said}");
    }
    let said = lab.ok("check s.toml --set space.format=edge-list --set 'space.columns=[2, 3]'").stdout;
    assert!(said.contains("1 sweep point") && said.contains("3 nodes and 2 edges"), "{said}");
    std::fs::remove_file(lab.path("g.adjlist")).unwrap();
    (0..4).for_each(|point| assert_eq!(lab.ok(&format!("replay out --point {point}")).stderr, ""));
}

#[test]
fn agents_on_lone_nodes_never_fight_breed_or_move() {
    let lab = Lab::new();
    lab.write("g.net", "*Vertices 10\n*Edges\n3 7\n");
    for rules in ["when_full = 'block'", "when_full = 'displace'", "when_full = 'displace', mutation = 0.5"] {
        lab.write(
            "s.toml",
            format!(
                "replicates = 3\nrounds = 100\npopulation.angel = 10\nrules = {{ {rules} }}\n\
                 space = {{ kind = 'graph', edges = 'g.net', migration = 0.5 }}"
            ),
        );
        lab.ok("run s.toml --out out --no-charts --force");
        assert_eq!(numbers(&lab.rows("out/runs.csv"), "final"), [10.0; 3]);
        let fights = rows(&lab.ok("replay out").stdout);
        assert!((100..=200).contains(&fights.len()), "{rules}: {}", fights.len());
    }
}

#[test]
fn a_small_world_too_dense_to_rewire_is_refused() {
    let lab = Lab::new();
    lab.write(
        "s.toml",
        "population.angel = 2\nspace = { kind = 'small-world', nodes = 2000, neighbours = 1998 }",
    );
    lab.refused("check s.toml --set space.rewiring=1", &["s.toml:2:", "random draws", "lower `neighbours`"]);
    lab.ok("check s.toml --set space.rewiring=0.1");
    lab.ok("check s.toml --set space.rewiring=1 --set space.nodes=1999");
}

#[test]
fn a_table_of_points_is_read_as_numpy_and_r_write_it() {
    let lab = Lab::new();
    lab.write("s.toml", "replicates = 2\nrounds = 5\npopulation.angel = 5\ntable.file = 'points.csv'");
    for (index, table) in [
        "rules.noise,rules.bouts\n0.05,2\n0.25,3\n",
        "# rules.noise,rules.bouts\n5.000000000000000278e-02,2.000000000000000000e+00\n2.5e-01,3.0e+00\n",
        "# Our design\n# rules.noise rules.bouts\n5.0e-02 2.0e+00\n2.5e-01 3.0e+00\n",
        "# rules.mutation,rounds\nrules.noise,rules.bouts\n0.05,2\n#0.1,9\n0.25,3\n",
        "We vary rules.noise and rules.bouts not rounds\nrules.noise,rules.bouts\n0.05,2\n0.25,3\n",
        "\"rules.noise\" \"rules.bouts\"\n\"1\" 0.05 2\n\"2\" 0.25 3\n",
    ]
    .into_iter()
    .enumerate()
    {
        lab.write("points.csv", table);
        lab.ok(&format!("run s.toml --no-charts --out {index}"));
        lab.assert_same_tables("0", &index.to_string());
    }
}

/// Plays a file into the folder `old` as a folder of format 2 was played, and returns what was said of its size.
fn play_as_format_2(lab: &Lab, text: &str) -> String {
    lab.write("e.txt", text);
    lab.write("s.toml", scenario("e.txt", ""));
    lab.write("old.toml", format!("method_version = 1\n{}", scenario("e.txt", "")));
    let said = lab.ok("run old.toml --out old --force --no-charts").stderr;
    lab.ok("replay old");
    lab.ok("run old/experiment.toml --out again --force --no-charts");
    lab.assert_same_tables("old", "again");
    said
}

#[test]
fn a_folder_of_format_2_keeps_its_graph_and_never_mixes_it_with_the_corrected_one() {
    let lab = Lab::new();
    assert!(play_as_format_2(&lab, "target,weight\n1,5\n2,7\n3,5\n").contains("5 nodes and 3 edges"));
    for (text, size) in [
        ("id1,id2,id3,id4\n0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n", "2 nodes and 1 edge"),
        ("% sym dynamic\n1 2 +1 10\n2 3 +1 11\n3 4 +1 12\n3 4 -1 13\n", "4 nodes and 3 edges"),
    ] {
        assert!(play_as_format_2(&lab, text).contains(size));
        assert!(
            lab.ok("run s.toml --out old --no-charts").stderr.contains("keeps the method of the release")
        );
        assert!(lab.ok("run s.toml --replicates 8 --out old --no-charts").stderr.contains("played again"));
        lab.ok("run s.toml --replicates 8 --out fresh --force --no-charts");
        lab.assert_same_tables("old", "fresh");
    }
}
