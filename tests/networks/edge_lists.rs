//! Edge lists: what is read, and what is too ambiguous to be.

use crate::common::Lab;
use crate::reading::{assert_graphs, assert_refusals, fingerprint, graph, load};

const TRIANGLE: &str = "1-2 2-3 3-1";

#[test]
fn every_layout_of_a_list_gives_one_graph() {
    let edges = [(0, 1), (1, 2), (2, 3), (3, 0), (3, 4), (4, 10), (1, 10)];
    let letter = |node: usize| char::from(b'A' + node as u8);
    let list = |top: &str, line: &dyn Fn(usize, usize) -> String| {
        top.to_owned() + &edges.map(|(a, b)| line(a, b)).concat()
    };
    let expected = graph(6, "1-2 2-3 3-4 4-1 4-5 5-6 2-6");
    for text in [
        list("", &|a, b| format!("{a} {b}\n")),
        list("# written by \"hand, twice\n\n", &|a, b| format!("{b}  {a} # back\n{a}  {b}\n")),
        list("", &|a, b| format!("{a} {b} {{'weight': 0.5, 'kind': \"it's near\"}}\n")),
        list("", &|a, b| format!("{a},{b},{{'weight': 1, 'x': 2}}\n")),
        list("", &|a, b| format!("({a:02}, 0) ({b:02}, 0) {{}}\n")),
        list("", &|a, b| format!("{{{a:02}}} {{{b:02}}}\n")),
        list("\u{feff}Our network;;\r\n;;\r\nSource;Target;Weight\r\n", &|a, b| format!("{a};{b};0,5\r\n")),
        list("Who knows whom\nas of May\nfrom,to\n", &|a, b| format!("{} x,{} x\n", letter(a), letter(b))),
        list(",weight,from,to\n", &|a, b| format!("7,1,{a}.0,{b}\n")),
        list("", &|a, b| format!("{:.2}E+00,{b}\n", a as f64)),
        list("", &|a, b| format!("\u{e9}{a},e\u{301}{b}\n")),
        list(",u,v\n", &|a, b| format!("99,{a},{b}\n")),
        list("\"\",\"V1\",\"V2\"\n", &|a, b| format!("\"{a}{b}\",{a},{b}\n")),
        list("\"V1\" \"V2\"\n", &|a, b| format!("\"{a}{b}\" \"a\\\" {a}\" \"a\\\" {b}\"\n")),
        list("\"from\"\t\"to\"\n", &|a, b| format!("\"{a}{b}\"\t{a}\t{b}\n")),
        list("source target\n", &|a, b| format!("{a} {b} 0.5\n")),
        list("", &|a, b| format!("{a} {b} 0,5\n")),
        list("", &|a, b| format!("{} {} 0,5\n", letter(a), letter(b))),
        list("", &|a, b| format!("{}\t{} 1\n", letter(a), letter(b))),
        list("", &|a, b| format!("{},\t{}\n", letter(a), letter(b))),
        list("", &|a, b| format!("{} {} friend\n", letter(a), letter(b))),
        list("", &|a, b| format!("{a},{b} # seen\n#{a},7\n")),
        list("", &|a, b| format!("{a}|{b}|-1\n")),
        list("left\tright\n", &|a, b| format!("{a}\t{b}\n")),
        list("who,whom,days\n", &|a, b| format!("{},{},33\n", letter(a), letter(b))),
        list("source,target\n", &|a, b| format!("{} Town,\"{} Town\"\n", letter(a), letter(b))),
        list("source, target\n", &|a, b| format!("\"{}, Jr\", \"{}, Jr\"\n", letter(a), letter(b))),
        list("source,target\n", &|a, b| format!("#{},#{}\n", letter(a), letter(b))),
        list("", &|a, b| format!("source,target\n{a},{b}\n")),
        list("Source,Target,Type,Id,Label,Weight\n", &|a, b| format!("{a},{b},Undirected,0,\"x\n# y\",1\n")),
        list("# Nodes: 6 Edges: 7\n# FromNodeId\tToNodeId\n", &|a, b| {
            format!("{a}\t{b}\n{b}\t{a}\n{a}\t{a}\n")
        }),
    ] {
        assert!(fingerprint("edges.txt", &text, "") == expected, "{text}");
    }
}

#[test]
fn nodes_that_are_named_like_titles_are_nodes_in_any_order() {
    let mut lines: Vec<String> = (0..8).map(|node| format!("node{node} node{}\n", (node + 1) % 8)).collect();
    let ring = graph(8, "1-2 2-3 3-4 4-5 5-6 6-7 7-8 8-1");
    for _ in 0..8 {
        lines.rotate_left(1);
        assert_eq!(fingerprint("ring.txt", &lines.concat(), ""), ring, "{lines:?}");
    }
    assert_graphs(&[
        ("e.csv", "a,b\nb,c\n", "", 3, "1-2 2-3"),
        ("e.csv", "a,b,x\nb,x,y\nx,a,y\n", "columns = [1, 2]", 3, TRIANGLE),
        ("e.txt", "go to\nfrom to\nfrom go\n", "", 3, TRIANGLE),
        ("e.csv", "node1,node2\nAnn,Bob\nBob,Cyd\n", "", 3, "1-2 2-3"),
        ("e.csv", "node1,node2\nnode2,node3\nnode3,node4\n", "header = true", 3, "1-2 2-3"),
        ("e.csv", "source,target\nsource,a\n", "header = false", 3, "1-2 2-3"),
    ]);
}

#[test]
fn quotes_brackets_and_columns_are_taken_for_what_they_are() {
    let hashes =
        "\"source\",\"target\"\n\"cup\",\"pot\"\n\"#tea\",\"cup\"\n\"#jam\",\"pot\"\n\"pot\",\"lid\"\n";
    let brackets =
        "Source,Target,Weight\nQuay,Mill,1\n\"Ford, north (old\",\"Weir (II)\",1\nQuay,\"Weir (II)\",1\n";
    let tuples = "((0, 0), 0) ((0, 0), 1) {}\n((0, 0), 1) ((0, 1), 1) {}\n((0, 1), 1) ((0, 0), 0) {}\n";
    assert_graphs(&[
        ("e.csv", hashes, "", 5, "1-3 5-1 4-3 3-2"),
        ("e.csv", &format!("{hashes}#cup,lid\n"), "", 5, "1-3 5-1 4-3 3-2"),
        ("e.csv", "source,target\n#tea,cup\npot,#tea\n", "", 3, "1-3 2-3"),
        ("e.csv", &format!("from,to,a,b,c\n{}", "1,2,7,8,9\n".repeat(5)), "", 2, "1-2"),
        ("e.csv", brackets, "", 4, "2-1 4-3 2-3"),
        ("e.txt", tuples, "", 3, TRIANGLE),
        ("e.txt", "1\t2 1\n2\t3 1\n3\t1 1\n", "", 3, TRIANGLE),
        ("e.txt", "\"from\" \"to\"\n\"1\" 10 11\n\"2\" 11 12\n\"3\" 12 10\n", "", 3, TRIANGLE),
        ("e.txt", "from to\n1 10 11\n2 11 12\n3 12 10\n", "columns = [2, 3]", 3, TRIANGLE),
        ("e.dat", CONTACTS, "columns = [2, 3]", 4, "1-2 2-3 3-4 4-1"),
        ("e.csv", "day,Who,Whom\n1,a,b\n1,b,c\n", "columns = ['who', 'whom']", 3, "1-2 2-3"),
        ("e.txt", "1 2\n2 3 0.5\n", "columns = [1, 2]", 3, "1-2 2-3"),
        ("e.txt", "a A\nA b\n", "format = 'edge-list'", 3, "1-2 1-3"),
        ("e.csv", "1,\"NA\"\n1,2\n", "", 3, "1-3 1-2"),
        ("e.net", "1 2\n2 3\n4 4\n", "", 4, "1-2 2-3"),
    ]);
}

const CONTACTS: &str = "20\t1\t2\n40\t1\t2\n40\t2\t3\n60\t3\t4\n80\t4\t1\n100\t1\t2\n";

#[test]
fn what_is_ambiguous_is_refused_with_the_key_that_settles_it() {
    let (columns, header) = ("space.columns = [2, 3]", "header = true");
    assert_refusals(&[
        ("e.dat", CONTACTS, "", ["e.dat:1:", columns]),
        ("e.dat", "20 15 16 1A 1A\n20 16 17 1A 2B\n40 15 17 1A 2B\n", "", ["e.dat:1:", columns]),
        ("e.dat", "1 1 2\n2 2 3\n3 3 1\n", "", ["e.dat:1:", columns]),
        ("e.csv", "t,i,j\n20,1,2\n40,2,3\n", "", ["e.csv:2:", columns]),
        ("e.csv", "0,hub,a\n1,hub,b\n2,hub,c\n", "", ["e.csv:1:", columns]),
        ("e.txt", "from to\n1 10 11\n2 11 12\n", "", ["e.txt:2:", columns]),
        ("e.sif", "a\tpp\tb\nb\tpp\tc\n", "", ["e.sif:1:", "space.columns = [1, 3]"]),
        ("e.txt", "Old Town East Bay {}\nOld Mill West End {}\n", "", ["contain spaces", "space.columns"]),
        ("e.txt", "Ann Lee Bo Ray\nCy Fox Di Orr\n", "", ["contain spaces", "space.columns"]),
        ("e.txt", "Room 1 Room 2\nRoom 2 Room 3\n", "", ["contain spaces", "space.columns"]),
        ("e.csv", "who,whom\nann,bo\nbo,cy\ncy,di\ndi,ed\n", "", ["e.csv:1:", header]),
        ("e.txt", "source target\nsource a\na target\n", "", ["e.txt:1:", header]),
        ("e.csv", "1,2\n2,3\nsource,target\n", "", ["e.csv:3:", "space.header"]),
        (
            "e.csv",
            "Ann,Bo\nbo,Cy\n",
            "",
            ["e.csv:2: `bo` is almost the same name as the node `Bo`", "space.format"],
        ),
        ("e.csv", "Ann,Bo # met once\nBo,Cy\n", "", ["e.csv:1:", "almost the same name as the node `Bo`"]),
        ("e.csv", "1;1.200\n1200;2\n", "", ["e.csv:1:", "almost the same name as the node `1200`"]),
        ("e.txt", "0 1\n1 2 3 4\n", "", ["e.txt:2: has 4 columns", "adjacency-list"]),
    ]);
}

#[test]
fn weights_are_not_taken_for_nodes() {
    let key = "space.columns";
    assert_refusals(&[
        ("e.csv", "target,weight\n1,5\n2,7\n3,5\n", "", ["e.csv:1: the column `weight`", key]),
        ("e.csv", "Source;Weights\nann;5\nbo;7\n", "", ["`Weights`", key]),
        ("e.csv", ",target,weight\n1,2,5\n1,3,7\n", "", ["e.csv:", key]),
        ("e.txt", "\"target\" \"weight\"\n\"a\" \"b\" 5\n\"b\" \"c\" 7\n", "", ["e.txt:", key]),
        ("e.csv", "time,u,v\n9,1,2\n9,3,4\n", "", ["e.csv:", key]),
        ("e.csv", "to,km\n1,5\n2,7\n", "", ["`to`, but none for the other end", key]),
        ("e.csv", "Ziel;Gewicht\n1;0,5\n2;1\n", "", ["column 2 has fractions", key]),
        ("e.txt", "ann 0.5\nbo 1.25\ncy 0.5\n", "", ["column 2 has fractions", key]),
    ]);
    assert_graphs(&[
        ("e.csv", ",target,weight\n1,2,5\n2,3,7\n", "columns = [1, 2]", 3, "1-2 2-3"),
        ("e.csv", "user,target,weight\n1,2,0.5\n2,3,7\n", "", 3, "1-2 2-3"),
        ("e.txt", "1.1 1.2\n1.2 2.1\n", "", 3, "1-2 2-3"),
    ]);
}

#[test]
fn a_bad_list_is_refused_with_line_and_cause() {
    assert_refusals(&[
        ("e.txt", "0 1\n# note\n\n2\n", "", ["e.txt:4:", "needs two nodes"]),
        ("e.txt", "a,b\n,c\n", "", ["e.txt:2:", "needs two nodes"]),
        ("e.txt", "a,b\nb,\"c\nc,d\n", "", ["e.txt:2:", "quote is not closed"]),
        ("e.txt", "a,b,x\nb,c,\"y\nc,d,z\n", "", ["e.txt:2:", "quote is not closed"]),
        ("e.txt", "1,2\n#N/A,3\n", "", ["e.txt:2:", "missing value"]),
        ("e.txt", "from,to\n-,-\n1,2\n", "", ["e.txt:2:", "missing value"]),
        ("e.txt", "a,b\nb,\"c\nd\"\n", "", ["e.txt:2:", "two lines"]),
        ("e.txt.gz", "", "", ["e.txt.gz:", "unpack"]),
        ("e.txt", "1,2\n3,NaN\n", "", ["e.txt:2:", "missing value"]),
        ("e.txt", "0,1,2,3\n1,4,5\n", "", ["e.txt:2:", "3 columns"]),
        ("e.txt", "# nothing\n", "", ["e.txt:", "no edges"]),
        ("e.txt", "1 1\n", "", ["e.txt:", "no edges but self-loops"]),
        ("e.txt", "1 2\n", "columns = [2, 3]", ["e.txt:1:", "columns 2 and 3"]),
        ("e.txt", "1 2\n", "columns = ['a', 'b']", ["e.txt:1:", "no header has the titles"]),
        ("e.txt", "1 2\n", "columns = [0, 1]", ["s.toml:9: space.columns", "from 1"]),
        ("e.txt", "1 2\n", "columns = [2, 2]", ["s.toml:9: space.columns", "different"]),
        ("e.txt", "1 2\n", "format = 'pajec'", ["s.toml:9: space.format", "did you mean `pajek`?"]),
    ]);
}

#[test]
fn a_line_that_may_have_been_taken_wrongly_is_noted() {
    let lab = Lab::new();
    for (text, words) in [
        ("source,target\ncup,pot\n#tea,cup\n", "needs quotes"),
        ("node1,node2\nnode2,node3\n", "space.header = true"),
        ("who whom\nb a\nc a\n", "space.header = true"),
        ("1,2\n2,3\nTotal,2\n", "`Total` among numbered"),
    ] {
        let notes = load(&lab, "e.csv", text, "").unwrap().notes();
        assert!(notes.len() == 2 && notes[1].contains(words), "{notes:?}");
    }
}
