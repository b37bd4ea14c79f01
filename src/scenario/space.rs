//! The space that agents live in.

use std::sync::Arc;

use crate::model::engine::Graph;

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Lattice { width: u32, height: u32, neighbours: u32 },
    Listed { graph: Arc<Graph>, fingerprint: Arc<str> },
    SmallWorld { nodes: u32, neighbours: u32, rewiring: f64 },
    ScaleFree { nodes: u32, links: u32 },
}

#[derive(Clone, Debug)]
pub(crate) struct SpaceSettings {
    pub layout: Layout,
    pub migration: f64,
    /// A seed that makes every tournament generate the same graph.
    pub seed: Option<u64>,
}

impl SpaceSettings {
    pub fn cells(&self) -> u32 {
        match &self.layout {
            Layout::Lattice { width, height, .. } => width * height,
            Layout::Listed { graph, .. } => graph.cells(),
            Layout::SmallWorld { nodes, .. } | Layout::ScaleFree { nodes, .. } => *nodes,
        }
    }

    pub fn lattice_width(&self) -> Option<u32> {
        match self.layout {
            Layout::Lattice { width, .. } => Some(width),
            _ => None,
        }
    }
}
