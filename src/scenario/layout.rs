//! The cells of a space.

use std::sync::Arc;

use crate::model::engine::Graph;

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Lattice { width: u32, height: u32, neighbours: u32 },
    Listed { graph: Arc<Graph>, fingerprint: Arc<str> },
    SmallWorld { nodes: u32, neighbours: u32, rewiring: f64 },
    ScaleFree { nodes: u32, links: u32 },
}
