//! What a scenario can say about a network's file.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NetworkFormat {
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
pub(crate) const FORMATS: [(&str, Option<NetworkFormat>); 12] = [
    ("auto", None),
    ("edge-list", Some(NetworkFormat::EdgeList)),
    ("adjacency-list", Some(NetworkFormat::AdjacencyList)),
    ("adjacency-matrix", Some(NetworkFormat::AdjacencyMatrix)),
    ("biadjacency-matrix", Some(NetworkFormat::BiadjacencyMatrix)),
    ("graphml", Some(NetworkFormat::GraphMl)),
    ("gexf", Some(NetworkFormat::Gexf)),
    ("gml", Some(NetworkFormat::Gml)),
    ("pajek", Some(NetworkFormat::Pajek)),
    ("matrix-market", Some(NetworkFormat::MatrixMarket)),
    ("konect", Some(NetworkFormat::Konect)),
    ("lgl", Some(NetworkFormat::Lgl)),
];

/// The two columns of an edge list that hold its nodes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NodeColumns {
    /// The columns' indices, from 0.
    Places([usize; 2]),
    /// The columns' folded titles.
    Titles([String; 2]),
}

/// How to read a network's file. Whatever is `None` is detected from the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NetworkOptions {
    pub format: Option<NetworkFormat>,
    pub header: Option<bool>,
    pub columns: Option<NodeColumns>,
    /// Whether the file is from a result folder of format 2 or earlier, and must give the same graph as then. Known
    /// titles then always mark an edge list, weights may pass for nodes, and KONECT's removed edges stay.
    pub is_of_format_2: bool,
}
