//! The formats other than edge lists, with what each program adds to them.

use crate::reading::{assert_graphs, assert_refusals};

const PATH: &str = "1-2 2-3";

#[test]
fn graphml_and_gexf() {
    let plain = "<?xml version=\"1.0\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\"><graph>\n\
                 <edge source='1' target='2'/><node id='3'/><node id='1'/><node id='2'/><node id='0'/>\n\
                 <!-- <edge source='0' target='3'/> --><edge target='1' source='0'/></graph></graphml>";
    let prefixed = "<g:graphml xmlns:g='x'><g:graph><g:node id='a&amp;b'/><g:node id='c'/>\
                    <g:edge source='a&#38;b' target='c'/></g:graph></g:graphml>";
    let yed = "<graphml xmlns:y='y'><key id='d'><default><node id='no'/></default></key><graph>\
               <node id='n0'><data key='d'><y:node id='no'/><![CDATA[<node id='no'/>]]></data>\
               <port name='p'/></node>\
               <node id='n1' yfiles.foldertype='group'><graph><node id='n1::a'/><node id='n1::b'/>\
               <edge source='n1::a' target='n1::b'/></graph></node>\
               <edge source='n0' target='n1::a'/></graph></graphml>";
    let gexf = "<gexf><meta/><graph><nodes><node id='1' label='z'><viz:size value='1'/></node><node id='2'/>\
                <node id='3'/></nodes><edges><edge id='0' source='1' target='3'/></edges></graph></gexf>";
    assert_graphs(&[
        ("g.graphml", plain, "", 4, PATH),
        ("g.txt", prefixed, "", 2, "1-2"),
        ("g.xml", yed, "", 4, "1-3 3-4"),
        ("g.gexf", gexf, "", 3, "1-3"),
    ]);
    let within = |inside: &str| format!("<graphml><graph><node id='a'/>\n{inside}</graph></graphml>");
    assert_refusals(&[
        ("g.xml", &within("<edge source='a' target='b'/>"), "", ["g.xml:2:", "`b`, which is not a declared"]),
        ("g.xml", &within("<node id='a'/>"), "", ["g.xml:2:", "declared twice"]),
        ("g.xml", &within("<edge source='a'/>"), "", ["g.xml:2:", "needs `target`"]),
        ("g.xml", &within("<hyperedge/>"), "", ["g.xml:2:", "hyperedge"]),
        ("g.xml", &within("</graph><graph>"), "", ["g.xml:2:", "second graph"]),
        ("g.xml", &within("</node>"), "", ["g.xml:2:", "not valid XML"]),
        ("g.xml", plain.trim_end_matches("</graph></graphml>"), "", ["g.xml:", "cut short"]),
        ("g.xml", "<!DOCTYPE html>\n<html></html>", "", ["g.xml:2:", "<html> is neither"]),
    ]);
}

#[test]
fn gml() {
    let nested = "Creator \"a [ tool\"\n# note ]\ngraph\n[\ndirected 1 \
                  node [ graphics [ id 9 Line [ point [ x 1 ] ] ] id 5 ]\n\
                  node [id 7 label \"two\nlines ]\"] node [ id 6 ] node [ id 10 ]\n\
                  edge [ id 1 source 6 data [ source 10 ] target 5 ] edge [ target 6 source 7 ] ]";
    let labelled = "graph [ node [ id 0 label \"c\" ] node [ id 1 label \"&#97;\" ] node [ id 2 label \"b\" ]\n\
                    edge [ source 0 target 1 ] ]";
    assert_graphs(&[("g.txt", nested, "", 4, PATH), ("g.gml", labelled, "", 3, "1-3")]);
    assert_refusals(&[
        ("g.gml", "graph [ node [ id 1 ]\nedge [ source 1 ] ]", "", ["g.gml:2:", "needs `target`"]),
        ("g.gml", "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", "", ["g.gml:2:", "not a declared"]),
        ("g.gml", "graph [\nnode [ id 1", "", ["g.gml:2:", "not closed"]),
        ("g.gml", "graph [\nlabel \"a ]", "", ["g.gml:2:", "quote is not closed"]),
        ("g.gml", "graph [ ]\ngraph [ ]", "", ["g.gml:2:", "second graph"]),
    ]);
}

#[test]
fn pajek() {
    let project = "% note\n*Network x.net\n*Vertices 4\n*Arcs :1 \"likes\"\n1 2 0.5 c Blue\n*Edges\n2: 3 2\n\
                   *Partition p.clu\n*Vertices 4\n1\n1\n2\n2\n";
    assert_graphs(&[
        ("g.net", "*Vertices 3\n1 \"a\"\n2 \"b\"\n3 \"c\"\n*Edges\n1 2\n2 3\n", "", 3, PATH),
        ("g.txt", "*vertices 3\n1 \"z z\" 0.1 0.2\n2 b\n3 a box\n*arcs\n1 2\n", "", 3, "3-2"),
        ("g.paj", project, "", 4, PATH),
        ("g.net", "A title\n*Vertices 5\n*Arcslist\n2 1 3\n4\n*Edgeslist\n1 4\n", "", 5, "1-2 2-3 1-4"),
        ("g.mat", "*Vertices 3\n*Matrix\n0 1 0\n0 0\n2.5\n0 0 0\n", "", 3, PATH),
        ("g.net", "*Vertices 5 2\n*Matrix\n1 0 1\n0 1 0\n", "", 5, "1-3 1-5 2-4"),
        ("g.net", "*Vertices 5 2\n*Edges\n1 3\n2 5\n", "", 5, "1-3 2-5"),
    ]);
    assert_refusals(&[
        ("g.net", "*Vertices 3\n*Edges\n0 1\n", "", ["g.net:3:", "from 1 to 3, found `0`"]),
        ("g.net", "*Vertices 2\n*Matrix\n0 1\n1\n", "", ["g.net:2:", "2 by 2"]),
        ("g.paj", "*Vertices 2\n*Edges\n1 2\n*Network b\n", "", ["g.paj:4:", "second network"]),
        ("g.net", "1 2\n", "format = 'pajek'", ["g.net:", "no `*Vertices`"]),
    ]);
}

#[test]
fn a_node_of_gml_needs_no_id_if_it_has_no_edge() {
    let file = |nodes: &str| format!("graph [ {nodes} edge [ source 1 target 2 ] ]");
    assert_graphs(&[
        ("g.gml", &file("node [ id 1 ] node [ id 2 ] node [ label \"lonely\" ]"), "", 3, "1-2"),
        ("g.gml", &file("node [ ] node [ id 1 ] node [ label \"1\" ] node [ id 2 ] node [ ]"), "", 5, "1-2"),
        (
            "g.gml",
            &file("node [ id 1 label \"c\" ] node [ label \"a\" ] node [ id 2 label \"b\" ]"),
            "",
            3,
            "2-3",
        ),
    ]);
    assert_refusals(&[("g.gml", &file("node [ id 1 ] node [ label \"2\" ]"), "", ["`2`", "not a declared"])]);
}

#[test]
fn a_negative_tie_of_pajek_is_an_edge() {
    assert_graphs(&[
        ("g.net", "*Vertices 3\n*Arcslist\n1 2 -3\n", "", 3, "1-2 1-3"),
        ("g.net", "*Vertices 3\n*Edgeslist\n-2 -1 3\n", "", 3, PATH),
        ("g.net", "*Vertices 3\n*Arcs\n1 -2\n2 3 -1\n", "", 3, PATH),
    ]);
    assert_refusals(&[("g.net", "*Vertices 3\n*Arcslist\n1 -4\n", "", ["g.net:3:", "from 1 to 3"])]);
}

#[test]
fn a_dynamic_network_of_konect_is_read_as_it_ends() {
    let file = |kind: &str, lines: &str| format!("% {kind}\n{}", lines.replace(',', "\n"));
    let removal = "1 2 +1 10,2 3 +1 11,3 4 +1 12,3 4 -1 13";
    assert_graphs(&[
        ("out.x", &file("sym dynamic\n% 4 4 4", removal), "", 4, PATH),
        ("out.x", &file("sym dynamic", removal), "", 4, PATH),
        ("out.x", &file("sym signed", removal), "", 4, "1-2 2-3 3-4"),
        ("out.x", &file("sym dynamic", "1 2 1 1,1 2 -1 2,1 2 1 3,2 3 1 4"), "", 3, PATH),
        ("out.x", &file("sym dynamic", "1 3 -1 100,1 2 +1 9,1 3 +1 9,2 3 +1 20,2 3 -1 3"), "", 3, PATH),
        ("out.x", &file("sym dynamic", "1 2 +1,2 3 +1,3 2 -1"), "", 3, "1-2"),
        ("out.x", &file("asym dynamic", "1 2 +1 1,2 3 +1 2,3 2 +1 3,3 2 -1 4"), "", 3, PATH),
        ("out.x", &file("bip dynamic", "1 2 +1 1,2 1 +1 2,2 1 -1 3"), "", 4, "1-4"),
    ]);
    assert_refusals(&[
        ("out.x", &file("sym dynamic", "1 2 +1 1,2 3 5 2"), "", ["out.x:3:", "-1 for a removed"]),
        ("out.x", &file("sym dynamic", "1 2 +1 noon"), "", ["out.x:2:", "a time"]),
    ]);
}

#[test]
fn labels_of_a_matrix_are_not_taken_for_the_titles_of_an_edge_list() {
    let ring = |titles: &str| format!("{titles}\n0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n");
    for titles in ["id1,id2,id3,id4", "Node 1,Node 2,Node 3,Node 4", "node_a,node_b,node_c,node_d"] {
        assert_graphs(&[("g.csv", &ring(titles), "", 4, "1-2 2-3 3-4 4-1")]);
    }
    let row =
        |node: usize| (0..24).map(|other| if other == node + 1 { "2" } else { "0" }).collect::<Vec<_>>();
    let titles: Vec<String> = (1..=24).map(|node| format!("vertex{node}")).collect();
    let rows: Vec<String> = (0..24).map(|node| row(node).join(" ")).collect();
    let path: Vec<String> = (1..24).map(|node| format!("{node}-{}", node + 1)).collect();
    assert_graphs(&[
        ("g.txt", &format!("{}\n{}", titles.join(" "), rows.join("\n")), "", 24, &path.join(" ")),
        ("g.csv", "id1,id2,weight\n1,2,1\n2,3,1\n3,1,1\n", "", 3, "1-2 2-3 3-1"),
        ("g.csv", "source,target,weight\n0,1,1\n2,0,1\n1,2,0\n", "", 3, "1-2 2-3 3-1"),
    ]);
    assert_refusals(&[
        ("g.csv", "id1,id2,id3,note\n0,2,1,x\n2,0,3,y\n1,3,0,z\n", "", ["may be a matrix", "space.format"]),
        ("g.csv", &ring("source,a,b,target"), "", ["may be a matrix", "space.format"]),
        ("g.csv", "id1,id2,id3,id4\n0,1,0,1\n1,0,1,0\n0,1,0,1\n", "", ["may be a matrix", "space.format"]),
    ]);
}

#[test]
fn matrix_market() {
    let file = |kind: &str, lines: &str| {
        format!("%%MatrixMarket matrix {kind}\n% note\n{}", lines.replace(',', "\n"))
    };
    assert_graphs(&[
        ("g.mtx", &file("coordinate pattern symmetric", "4 4 3,2 1,3 2,4 3"), "", 4, "1-2 2-3 3-4"),
        ("g.txt", &file("coordinate real general", "4 4 4,1 2 .5,2 1 1,3 2 -1D+00,1 4 0"), "", 4, PATH),
        ("g.mtx", &file("coordinate complex hermitian", "3 3 2,2 1 0 1,3 2 1 0"), "", 3, PATH),
        ("g.mtx", &file("coordinate integer general", "2 3 2,1 1 1,2 3 1"), "", 5, "1-3 2-5"),
        ("g.mtx", &file("array real general", "2 3,1,0,1,0,0,1"), "", 5, "1-3 1-4 2-5"),
        ("g.mtx", &file("array real symmetric", "3 3,0,1,0,0,1,0"), "", 3, PATH),
        ("g.mtx", &file("array real skew-symmetric", "3 3,1,0,1"), "", 3, PATH),
        ("g.txt", "%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2\n", "", 4, PATH),
        ("g.mtx", "4 4 2\n2 1\n3 2\n", "", 4, PATH),
    ]);
    assert_refusals(&[
        ("g.mtx", &file("coordinate pattern general", "3 3 2,1 2"), "", ["g.mtx:3:", "2 entries, but 1"]),
        ("g.mtx", &file("coordinate pattern general", "3 3 1,1 4"), "", ["g.mtx:4:", "from 1 to 3"]),
        ("g.mtx", &file("array real symmetric", "2 3,1"), "", ["g.mtx:3:", "square"]),
    ]);
}

#[test]
fn konect_and_adjacency_lists() {
    let from_networkx = |lines: &str| format!("#script.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n{lines}");
    assert_graphs(&[
        ("out.clubs", "% bip unweighted\n% 4 2 3\n1 2\n1 3\n2 1\n2 3\n", "", 5, "1-4 1-5 2-3 2-5"),
        ("out.clubs", "% bip positive\n7\t2 1\n1\t1 5\n", "", 4, "2-4 1-3"),
        ("out.ties", "% asym posweighted\n% 2 4 4\n1 2 3 1262300400\n3 2 1 1262300500\n", "", 4, PATH),
        ("g.edges", "% sym unweighted\n10 20\n20 30 \n", "", 3, PATH),
        ("g.adjlist", "b a c\nd\n", "", 4, PATH),
        ("g.csv", "b;a;c\nd;;\n", "format = 'adjacency list'", 4, PATH),
        ("g.txt", &from_networkx("1 2\n2 3\n3\n4\n"), "", 4, PATH),
        ("g.txt", &from_networkx("x 1 0\nx 2 2\nx 1 {}\nx 3 {'w': 1}\nx 3 0\n"), "", 3, PATH),
        ("g.lgl", "# a\nb 0.5\n# b\nc 1\n# d\n", "", 4, PATH),
    ]);
    assert_refusals(&[
        ("out.x", "% bip unweighted\n% 1 2 3\n3 1\n", "", ["out.x:3:", "from 1 to 2"]),
        ("g.txt", &from_networkx("Old Town Bay\nBay\n"), "", ["g.txt:4:", "contain spaces"]),
    ]);
}

#[test]
fn adjacency_matrices() {
    let (square, two_mode) = ("format = 'adjacency-matrix'", "format = 'biadjacency-matrix'");
    assert_graphs(&[
        ("g.csv", ",A,B,C,D\nA,0,1,0,1\nB,1,0,1,0\nC,0,1,0,1\nD,1,0,1,0\n", "", 4, "1-2 2-3 3-4 4-1"),
        ("g.csv", "Who knows whom;;;\nname;C;A;B\nB;0,5;2;-\nA;;NA;2\nC;;;\n", "", 3, PATH),
        ("g.csv", ",0,1,2,3\n0,0.0,1.0,0.0,0.0\n1,1.0,0.0,1.0,0.0\n2,0,1,0,0\n3,0,0,0,0\n", "", 4, PATH),
        ("g.txt", "\"V1\" \"V2\" \"V3\"\n\"1\" 0 1 0\n\"2\" 1 0 1\n\"3\" 0 1 0\n", "", 3, PATH),
        (
            "g.txt",
            "\"a\" \"b\" \"c\"\n\"a\" FALSE TRUE FALSE\n\"b\" TRUE FALSE TRUE\n\"c\" FALSE TRUE FALSE\n",
            "",
            3,
            PATH,
        ),
        ("g.csv", "b,a,c\n0,1,1\n1,0,0\n1,0,0\n", "", 3, PATH),
        ("g.csv", "0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "", 3, PATH),
        ("g.csv", "b,0,1,1\na,1,0,0\nc,1,0,0\n", "", 3, PATH),
        ("g.txt", "0 1 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n", "", 4, PATH),
        ("g.txt", "0 2.5 0\n2.5 0 4\n0 4 0\n", "", 3, PATH),
        ("g.txt", "0\n1 0\n0 1 0\n", "", 3, PATH),
        ("g.txt", "1 2 3\n2 3 1\n3 1 2\n", "", 3, "1-2 2-3 3-1"),
        ("g.txt", "0 2 0\n0 0 3\n0 0 0\n", square, 3, PATH),
        ("g.csv", ",x,y,z\nBo,1,0,1\nAl,0,1,0\n", two_mode, 5, "2-3 2-5 1-4"),
        ("g.csv", "1,0,1\n0,1,0\n", two_mode, 5, "1-3 1-5 2-4"),
    ]);
    assert_refusals(&[
        ("g.csv", ",x,y,z\nBo,1,0,1\nAl,0,1,0\n", "", ["may be a matrix", "space.format"]),
        ("g.csv", ",x,y,z\nBo,1,0,1\nAl,0,1,0\nCy,1,1,0\n", "", ["may be a matrix", "space.format"]),
        ("g.txt", "0 1 0 1\n1 0 1 0\n0 1 0 1\n", "", ["may be a matrix", "space.format"]),
        ("g.txt", "0 2 0\n0 0 3\n0 0 0\n", "", ["may be a matrix", "space.format"]),
        ("g.txt", "0 1 0 1\n1 0 1 0\n0 1 0 1\n", square, ["3 rows and 4 columns", "biadjacency"]),
        ("g.csv", ",a,b,c\na,0,1,0\nb,1,0,NA\nc,0,1,0\n", "", ["g.csv:3:", "`NA` is not a number"]),
        ("g.csv", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0\n", "", ["g.csv:4:", "3 columns"]),
        ("g.csv", ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\nTotal,2,5,3\n", "", ["row `Total`", "no column"]),
        ("g.csv", ",a,b,c,note\na,0,1,0,x\nb,1,0,1,x\nc,0,1,0,x\n", "", ["column `note`", "no row"]),
        ("g.csv", ",a,b,All\na,0,1,1\nb,1,0,1\nAll,1,1,2\n", "", ["`All` may be a total", "space.format"]),
        ("g.csv", ",x,y,z\nBo,3,1,2\nAl,2,4,5\n", "", ["may be a matrix", "space.format"]),
        ("g.csv", ",b,a,x\na,0,1,0\nb,1,0,1\nc,0,1,0\n", square, ["g.csv:2:", "different labels"]),
    ]);
}

#[test]
fn other_formats_are_refused_by_name() {
    assert_refusals(&[
        ("g.txt", "graph G {\na -- b\n}\n", "", ["DOT", "GraphML"]),
        ("g.txt", "{\n \"nodes\": [], \"edges\": []}", "", ["JSON", "GraphML"]),
        ("g.txt", "c note\np edge 2 1\ne 1 2\n", "", ["DIMACS", "GraphML"]),
        ("g.txt", "DL n=2\nformat = edgelist1\ndata:\n1 2\n", "", ["UCINET", "GraphML"]),
        ("g.txt", "nodedef>name VARCHAR,label VARCHAR\na,b\n", "", ["GDF", "GraphML"]),
    ]);
}
