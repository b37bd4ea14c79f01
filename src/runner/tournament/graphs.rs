//! The graph of each of a sweep point's tournaments.

use std::sync::Arc;

use crate::model::engine::Graph;
use crate::model::random::Seed;
use crate::scenario::space::{Layout, SpaceSettings};

pub(super) struct Graphs {
    layout: Layout,
    /// The graph of all tournaments, or None if each generates its own.
    shared: Option<Arc<Graph>>,
}

impl Graphs {
    pub fn new(space: &SpaceSettings) -> Graphs {
        let is_generated = matches!(space.layout, Layout::SmallWorld { .. } | Layout::ScaleFree { .. });
        let seed = if is_generated { space.seed } else { Some(0) };
        let fresh = Graphs { layout: space.layout.clone(), shared: None };
        Graphs { shared: seed.map(|seed| fresh.of(Seed::new(seed))), ..fresh }
    }

    /// The graph of the tournament with this seed.
    pub fn of(&self, seed: Seed) -> Arc<Graph> {
        let dice = || seed.label("graph").dice();
        self.shared.clone().unwrap_or_else(|| match self.layout {
            Layout::Listed { ref graph, .. } => graph.clone(),
            Layout::Lattice { width, height, neighbours } => Graph::lattice(width, height, neighbours).into(),
            Layout::SmallWorld { nodes, neighbours, rewiring } => {
                Graph::small_world(nodes, neighbours, rewiring, &mut dice()).into()
            }
            Layout::ScaleFree { nodes, links } => Graph::scale_free(nodes, links, &mut dice()).into(),
        })
    }
}
