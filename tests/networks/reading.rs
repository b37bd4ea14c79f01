//! Giving a file to `space.edges`, and seeing what comes of it.

use rockbluff::{Error, ErrorKind, Experiment, Loader, Options, Scenario};

use crate::common::{Lab, numbers};

/// `keys` are more lines for `[space]`.
pub fn scenario(name: &str, keys: &str) -> String {
    format!(
        "replicates = 6\nrounds = 30\nstop.fixation = false\npopulation = {{ angel = 1, lucifer = 1 }}\n\
         rules = {{ noise = 0.3, mutation = 0.5, spawn_points = 16 }}\n\
         [space]\nkind = 'graph'\nedges = '{name}'\n{keys}\n"
    )
}

pub fn load(lab: &Lab, name: &str, text: impl AsRef<[u8]>, keys: &str) -> Result<Scenario, Error> {
    lab.write(name, text);
    lab.write("s.toml", scenario(name, keys));
    Loader::new().load(lab.path("s.toml"))
}

/// A hash of the tournaments on a file's graph. Their seeds depend on every cell and edge.
#[track_caller]
pub fn fingerprint(name: &str, text: &str, keys: &str) -> String {
    let lab = Lab::new();
    let notes = load(&lab, name, text, keys).unwrap_or_else(|error| panic!("{error}\n{text}")).notes();
    tournaments(&lab, notes[0].split(' ').nth(2).unwrap().parse().unwrap())
}

/// Plays the lab's scenario with an agent in each of its `cells`, and hashes what was counted.
pub fn tournaments(lab: &Lab, cells: u32) -> String {
    let loader = Loader::new().set("population.angel", &(cells - 1).to_string());
    let scenario = loader.load(lab.path("s.toml")).unwrap();
    let mut options = Options::folder(lab.path("out"));
    (options.charts, options.threads) = (false, Some(1));
    Experiment::run(&scenario).unwrap().play(&options).unwrap();
    let counts = [("honesty", "trusts"), ("population", "count")]
        .map(|(table, column)| numbers(&lab.rows(&format!("out/{table}.csv")), column));
    format!("{:08x}", crc32fast::hash(format!("{counts:?}").as_bytes()))
}

/// The fingerprint of `nodes` cells with these edges, such as `"1-2 2-3"`.
pub fn graph(nodes: usize, edges: &str) -> String {
    let lines = edges.replace(' ', "\n").replace('-', " ");
    fingerprint("expected.net", &format!("*Vertices {nodes}\n*Edges\n{lines}"), "")
}

/// Each case is a file's name, its text, more keys, and the graph that it holds.
#[track_caller]
pub fn assert_graphs(cases: &[(&str, &str, &str, usize, &str)]) {
    for &(name, text, keys, nodes, edges) in cases {
        let notes = || load(&Lab::new(), name, text, keys).map(|scenario| scenario.notes());
        assert!(fingerprint(name, text, keys) == graph(nodes, edges), "{text}\n{:?}", notes());
    }
}

/// Each case is a file's name, its text, more keys, and two parts of the message.
#[track_caller]
pub fn assert_refusals(cases: &[(&str, &str, &str, [&str; 2])]) {
    let lab = Lab::new();
    for (name, text, keys, words) in cases {
        let error = load(&lab, name, text, keys).map(|scenario| scenario.notes()).expect_err(text);
        let says_all = words.iter().all(|word| error.to_string().contains(word));
        assert!(error.kind() == ErrorKind::Input && says_all, "expected {words:?}, got {error}");
    }
}
