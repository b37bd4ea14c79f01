//! What a scenario can say about a network's file.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    EdgeList,
    AdjacencyList,
    AdjacencyMatrix,
    BiadjacencyMatrix,
    GraphMl,
    Gexf,
    Gml,
    Pajek,
    MatrixMarket,
    Konect,
    Lgl,
}

/// The words for `space.format`.
pub(crate) const FORMATS: [(&str, Option<Format>); 12] = [
    ("auto", None),
    ("edge-list", Some(Format::EdgeList)),
    ("adjacency-list", Some(Format::AdjacencyList)),
    ("adjacency-matrix", Some(Format::AdjacencyMatrix)),
    ("biadjacency-matrix", Some(Format::BiadjacencyMatrix)),
    ("graphml", Some(Format::GraphMl)),
    ("gexf", Some(Format::Gexf)),
    ("gml", Some(Format::Gml)),
    ("pajek", Some(Format::Pajek)),
    ("matrix-market", Some(Format::MatrixMarket)),
    ("konect", Some(Format::Konect)),
    ("lgl", Some(Format::Lgl)),
];

/// The two columns of an edge list that hold its nodes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Columns {
    /// Counted from 0.
    Places([usize; 2]),
    /// Folded.
    Titles([String; 2]),
}

/// Whatever is `None` is told from the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Options {
    pub format: Option<Format>,
    pub header: Option<bool>,
    pub columns: Option<Columns>,
    /// The file is of a result folder of format 2 or earlier, and must give the graph that was played on. Known
    /// titles then always mark an edge list, weights may pass for nodes, and KONECT's removed edges stay.
    pub is_of_format_2: bool,
}
