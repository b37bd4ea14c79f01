//! The space that agents live in.

use std::sync::Arc;

use crate::model::engine::Graph;

/// By cell, the name of a node in the file of its network. It is empty if each node's name is its cell's number.
pub(crate) type NodeLabels = Arc<[Box<str>]>;

/// The founders whose cells are chosen.
#[derive(Debug)]
pub(crate) struct StartingPlaces {
    /// Each founder's cell and kind, in the order of the cells.
    pub places: Vec<(u32, u8)>,
    /// The number of those founders, by kind.
    pub counts: Vec<u32>,
    /// A hash of the cells and the strategies' names, on which seeds depend.
    pub digest: String,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) enum Layout {
    Lattice {
        width: u32,
        height: u32,
        neighbours: u32,
    },
    Listed {
        graph: Arc<Graph>,
        #[serde(skip)]
        fingerprint: Arc<str>,
        #[serde(skip)]
        names: NodeLabels,
    },
    SmallWorld {
        nodes: u32,
        neighbours: u32,
        rewiring: f64,
    },
    ScaleFree {
        nodes: u32,
        links: u32,
    },
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct SpaceSettings {
    pub layout: Layout,
    pub migration: f64,
    /// A seed that makes every tournament generate the same graph.
    pub seed: Option<u64>,
    #[serde(skip)]
    pub start: Option<Arc<StartingPlaces>>,
}

impl SpaceSettings {
    pub fn cells(&self) -> u32 {
        match &self.layout {
            Layout::Lattice { width, height, .. } => width * height,
            Layout::Listed { graph, .. } => graph.cells(),
            Layout::SmallWorld { nodes, .. } | Layout::ScaleFree { nodes, .. } => *nodes,
        }
    }

    pub fn node_names(&self) -> &[Box<str>] {
        if let Layout::Listed { names, .. } = &self.layout { names } else { &[] }
    }

    pub fn lattice_width(&self) -> Option<u32> {
        match self.layout {
            Layout::Lattice { width, .. } => Some(width),
            _ => None,
        }
    }
}
