//! Starting places, and snapshots of a graph.

use crate::common::{Lab, having, lab_with, project_file};

const LATTICE: &str = "rounds = 3\nreplicates = 2\npopulation = { angel = 9, lucifer = 3 }\n\
                       space = { kind = 'lattice', width = 4, height = 3, start = 'start.csv' }\n";

fn first_cells(lab: &Lab) -> String {
    having(&lab.rows("out/snapshots.csv"), "round", "0").iter().map(|row| &row["cells"]).collect()
}

#[test]
fn chosen_founders_get_their_cells_and_the_others_fill_the_rest() {
    for engine in ["", "process.rule = 'fermi'", "process.rule = 'fermi'\nreputation = {}"] {
        let lab = lab_with(&format!("{LATTICE}{engine}"));
        lab.write("start.csv", "row,column,strategy\n2,3,lucifer\n0,1,lucifer\n1,0,angel\n");
        let seen: Vec<String> = (0..12)
            .map(|seed| {
                lab.ok(&format!("run s.toml --no-charts --force --out out --seed {seed}"));
                first_cells(&lab)
            })
            .collect();
        assert!(
            seen.iter().all(|cells| [&cells[11..], &cells[1..2], &cells[4..5]] == ["b", "b", "a"]
                && cells.matches('b').count() == 3),
            "{seen:?}"
        );
        assert!(seen.iter().any(|cells| *cells != seen[0]));
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_tournaments() {
    let lab = lab_with(LATTICE);
    let runs = |text: &str| {
        lab.write("start.csv", text);
        lab.ok("run s.toml --no-charts --force --out out");
        lab.tables("out")
    };
    let clean = runs("row,column,strategy\n2,3,lucifer\n0,1,angel\n");
    for text in [
        "\u{feff}Row;Column;Strategy\r\n0;1;Angel\r\n2;3;lucifer\r\n;;\r\n",
        ",strategy,note,column,row\n0,lucifer,x,3.0,2.0\n1,angel,,1.0,0.0",
        "\"row\" \"column\" \"strategy\"\n\"1\" 2 3 \"lucifer\"\n\"2\" 0 1 \"angel\"\n",
        "# row,column,strategy\n2, 3, lucifer\n\n0, 1, angel\n",
        "Start of the study\nnode\tstrategy\n11\tlucifer\n1\tangel\n",
    ] {
        assert!(runs(text) == clean, "{text}");
    }
    lab.write("start.csv", "");
    lab.ok("run out/experiment.toml --no-charts --out again");
    lab.assert_same_tables("out", "again");
}

#[test]
fn a_wrong_file_is_refused_with_its_line() {
    let lab = lab_with(LATTICE);
    for (rows, words) in [
        ("3,0,angel", &["start.csv:2", "row from 0 to 2"][..]),
        ("0,4,angel", &["column from 0 to 3"]),
        ("0,0,angel\n0,0,lucifer", &["start.csv:3", "same cell"]),
        ("0,0,wash", &["wash is not in [population]"]),
        ("0,0,lucifr", &["lucifer"]),
        ("0,,angel", &["empty"]),
        ("0,0,\"angel", &["quote"]),
        ("", &["no rows"]),
        ("0,0,lucifer\n0,1,lucifer\n0,2,lucifer\n0,3,lucifer", &["places 4 agents of lucifer", "only 3"]),
    ] {
        lab.write("start.csv", format!("row,column,strategy\n{rows}\n"));
        lab.refused("run s.toml --out out", words);
    }
    lab.write("start.csv", "1,O,lucifer\n");
    lab.refused("run s.toml --out out", &["start.csv:1", "found `O`"]);
    lab.write("start.csv", "x,y,kind\n0,0,angel\n");
    lab.refused("run s.toml --out out", &["row,column,strategy"]);
}

#[test]
fn the_nodes_of_a_network_go_by_their_names() {
    let lab = lab_with(
        "rounds = 2\nreplicates = 1\npopulation = { angel = 2, lucifer = 1 }\nspace = { kind = 'graph', edges = 'e.csv', start = 'start.csv' }",
    );
    for names in [["0", "1", "2", "3"], ["1", "2", "3", "10"], ["Al", "Bo", "Cy", "Dee"]] {
        lab.write(
            "e.csv",
            format!("source,target\n{3},{0}\n{0},{1}\n{1},{2}\n", names[0], names[1], names[2], names[3]),
        );
        lab.write(
            "start.csv",
            format!("node,strategy\n{},lucifer\n{},angel\n{},angel\n", names[3], names[0], names[2]),
        );
        lab.ok("run s.toml --force --out out");
        let start = having(&lab.rows("out/nodes.csv"), "round", "0");
        let found = Vec::from_iter(start.iter().map(|row| (&row["node"], &row["strategy"])));
        assert_eq!(found, Vec::from_iter(names.into_iter().zip(["angel", "", "angel", "lucifer"])));
        assert!(!lab.path("out/snapshots.csv").exists());
    }
}

#[test]
fn a_round_of_nodes_csv_is_a_file_of_starting_places() {
    let lab = lab_with(
        "rounds = 1\nreplicates = 1\npopulation = { angel = 2, lucifer = 1 }\nspace = { kind = 'graph', edges = 'e.csv' }",
    );
    lab.write("e.csv", "source,target\n@al,=bo\n=bo,cy\n");
    lab.ok("run s.toml --no-charts --out out");
    let start = |folder: &str| {
        Vec::from_iter(lab.read(&format!("{folder}/nodes.csv")).lines().take(4).map(String::from))
    };
    lab.write("start.csv", start("out").join("\n"));
    lab.ok("run s.toml --no-charts --out again --seed 7 --set space.start=start.csv");
    assert_eq!(start("again"), start("out"));
}

#[test]
fn one_defector_grows_into_a_pattern_with_all_the_symmetries_of_a_square() {
    let lab = Lab::new();
    lab.ok(&format!("run {} --no-charts --out out", project_file("scenarios/kaleidoscope.toml").display()));
    let last = having(&lab.rows("out/snapshots.csv"), "round", "220");
    let cell = |row: usize, column: usize| last[row]["cells"].as_bytes()[column];
    let cells = || (0..99).flat_map(|row| (0..99).map(move |column| (row, column)));
    assert!(
        cells().all(|(row, column)| cell(row, column) == cell(column, row)
            && cell(row, column) == cell(98 - row, column))
    );
    assert!((1000..8000).contains(&cells().filter(|&(row, column)| cell(row, column) == b'a').count()));
}
