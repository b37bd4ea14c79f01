//! The keys of `[space]`.

use serde_json::json;

use self::SpaceKind::{Lattice, Listed, ScaleFree, SmallWorld, WellMixed};
use super::declaration::keys;
use crate::error::Result;
use crate::model::engine::{Graph, Rules};
use crate::scenario::field::word;
use crate::scenario::inputs::Inputs;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::network::{FORMATS, NetworkFormat, NetworkOptions, NodeColumns};
use crate::scenario::space::{Layout, SpaceSettings};
use crate::scenario::tree::Node;
use crate::text::{fold, grouped};

const MOST_LINKS: u32 = 1000;
const MOST_MIGRATION: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpaceKind {
    WellMixed,
    Lattice,
    Listed,
    SmallWorld,
    ScaleFree,
}

const KINDS: [(&str, SpaceKind); 5] = [
    ("well-mixed", WellMixed),
    ("lattice", Lattice),
    ("graph", Listed),
    ("small-world", SmallWorld),
    ("scale-free", ScaleFree),
];

keys! {
    pub(super) struct SpaceKeys in "space"() {
        kind: SpaceKind = WellMixed, |node| node.choice(&KINDS)
            => seeds(|setup| Some(word(&KINDS, kind_of(setup.layout()?))));
        width: Option<u32> = None, |node| size(node, 1)
            => only_for(|table| is_one_of(table, &[Lattice]))
                .seeds(|setup| Some(setup.space.as_ref()?.lattice_width()?.into()));
        height: Option<u32> = None, |node| size(node, 1)
            => only_for(|table| is_one_of(table, &[Lattice]))
                .seeds(|setup| match setup.layout()? {
                    Layout::Lattice { height, .. } => Some(json!(height)),
                    _ => None,
                });
        nodes: Option<u32> = None, |node| size(node, if kind == SmallWorld { 5 } else { 3 })
            => only_for(|table| is_one_of(table, &[SmallWorld, ScaleFree]))
                .seeds(|setup| match setup.layout()? {
                    Layout::SmallWorld { nodes, .. } | Layout::ScaleFree { nodes, .. } => Some(json!(nodes)),
                    _ => None,
                });
        neighbours: u32 = 4, |node| read_neighbours(node, kind, nodes)
            => only_for(|table| is_one_of(table, &[Lattice, SmallWorld]))
                .seeds(|setup| match setup.layout()? {
                    Layout::Lattice { neighbours, .. } | Layout::SmallWorld { neighbours, .. } => {
                        Some(json!(neighbours))
                    }
                    _ => None,
                });
        edges: Option<Node> = None, |node| Ok(Some(node.clone()))
            => only_for(|table| is_one_of(table, &[Listed]))
                .seeds(|setup| match setup.layout()? {
                    Layout::Listed { fingerprint, .. } => Some(json!(fingerprint[..16])),
                    _ => None,
                });
        format: Option<NetworkFormat> = None, |node| node.choice(&FORMATS)
            => only_for(|table| is_one_of(table, &[Listed]));
        columns: Option<NodeColumns> = None, |node| read_columns(node).map(Some)
            => only_for(|table| is_one_of(table, &[Listed]));
        header: Option<bool> = None, |node| node.flag().map(Some)
            => only_for(|table| is_one_of(table, &[Listed]));
        rewiring: f64 = 0.1, Node::probability
            => only_for(|table| is_one_of(table, &[SmallWorld]))
                .seeds(|setup| match setup.layout()? {
                    Layout::SmallWorld { rewiring, .. } => Some(json!(rewiring)),
                    _ => None,
                });
        links: u32 = 2, |node| node.whole(1..=nodes.map_or(MOST_LINKS, |nodes| MOST_LINKS.min(nodes - 1)))
            => only_for(|table| is_one_of(table, &[ScaleFree]))
                .seeds(|setup| match setup.layout()? {
                    Layout::ScaleFree { links, .. } => Some(json!(links)),
                    _ => None,
                });
        seed: Option<u64> = None, |node| node.whole(0..=u64::MAX).map(Some)
            => only_for(|table| is_one_of(table, &[SmallWorld, ScaleFree]))
                .seeds(|setup| Some(setup.space.as_ref()?.seed?.into()));
        migration: f64 = 0.0, read_migration
            => only_for(|table| is_one_of(table, &[Lattice, Listed, SmallWorld, ScaleFree]))
                .seeds(|setup| Some(setup.space.as_ref()?.migration.into()));
        start: Option<Node> = None, |node| node.path().map(|_| Some(node.clone()))
            => only_for(|table| is_one_of(table, &[Lattice, Listed, SmallWorld, ScaleFree]))
                .seeds(|setup| Some(json!(setup.space.as_ref()?.start.as_ref()?.digest)));
    }
}

fn kind_of(layout: &Layout) -> SpaceKind {
    match layout {
        Layout::Lattice { .. } => Lattice,
        Layout::Listed { .. } => Listed,
        Layout::SmallWorld { .. } => SmallWorld,
        Layout::ScaleFree { .. } => ScaleFree,
    }
}

fn is_one_of(table: &Node, kinds: &[SpaceKind]) -> bool {
    table.get("kind").and_then(|kind| kind.choice(&KINDS).ok()).is_some_and(|kind| kinds.contains(&kind))
}

pub(crate) fn read_migration(node: &Node) -> Result<f64> {
    node.real(0.0..=MOST_MIGRATION)
}

fn size(node: &Node, least: u32) -> Result<Option<u32>> {
    node.whole(least..=Rules::MOST_AGENTS).map(Some)
}

fn read_neighbours(node: &Node, kind: SpaceKind, nodes: Option<u32>) -> Result<u32> {
    if kind == Lattice {
        return node.whole(4..=4).or(node.whole(8..=8)).map_err(|_| node.expected("4 or 8"));
    }
    match node.whole(2..=nodes.unwrap_or(Rules::MOST_AGENTS) - 1)? {
        even if even % 2 == 0 => Ok(even),
        _ => Err(node.expected("an even number")),
    }
}

fn read_columns(node: &Node) -> Result<NodeColumns> {
    let place = |item: &Node| item.whole(1..=u32::MAX).ok().map(|number| number as usize - 1);
    let title = |item: &Node| item.text().ok().map(fold);
    let columns = match node.items() {
        [a, b] if fold(&a.show()) != fold(&b.show()) => {
            let places = place(a).zip(place(b)).map(|places| NodeColumns::Places(places.into()));
            places.or(title(a).zip(title(b)).map(|titles| NodeColumns::Titles(titles.into())))
        }
        _ => None,
    };
    columns
        .ok_or_else(|| node.expected("two different columns, by number from 1 or by title, such as [2, 3]"))
}

/// Reads `[space]`. If the `kind_varies` between sweep points, keys for the other kinds are ignored.
///
/// It also returns the entry `start`, whose file can be read only once the population is known.
pub(crate) fn read_space(
    table: &Node,
    inputs: &Inputs,
    kind_varies: bool,
    version: MethodVersion,
) -> Result<Option<(SpaceSettings, Option<Node>)>> {
    let is_idle =
        |entry: &Node| SpaceKeys::KEYS.iter().any(|key| key.name == entry.label.folded && !key.fits(table));
    let mut used = table.clone();
    let idle = table.entries()?.iter().find(|entry| is_idle(entry));
    if idle.is_some() {
        used.rework(|entry| (!is_idle(&entry)).then_some(entry));
    }
    let keys = SpaceKeys::read(Some(&used))?;
    table.needs(table.get("kind"), "kind")?;
    if let Some(idle) = idle.filter(|_| !kind_varies) {
        return Err(idle.error("does not apply to this kind of space"));
    }
    let SpaceKeys { neighbours, rewiring, links, migration, seed, ref start, .. } = keys;
    let start = start.clone();
    let at_most = |what: &str, [first, second]: [u32; 2], most: u64| {
        let count = u64::from(first) * u64::from(second);
        let cause = || format!("{} {what} are more than the limit of {}", grouped(count), grouped(most));
        if count <= most { Ok(()) } else { Err(table.error(cause())) }
    };
    let layout = match keys.kind {
        WellMixed => return Ok(None),
        Lattice => {
            let (width, height) = (table.needs(keys.width, "width")?, table.needs(keys.height, "height")?);
            at_most("cells", [width, height], Rules::MOST_AGENTS.into())?;
            Layout::Lattice { width, height, neighbours }
        }
        Listed => {
            let SpaceKeys { edges, format, header, columns, .. } = keys;
            let options =
                NetworkOptions { format, header, columns, is_of_format_2: version == MethodVersion::First };
            inputs.graph(&table.needs(edges, "edges")?, options)?
        }
        SmallWorld => {
            let nodes = table.needs(keys.nodes, "nodes")?;
            at_most("edges", [nodes, neighbours / 2], Graph::MOST_EDGES)?;
            if Graph::rewiring_draws(nodes, neighbours, rewiring) > Graph::MOST_DRAWS as f64 {
                return Err(table.error(format!(
                    "so few pairs are left unjoined that rewiring would exceed the limit of {} random \
                     draws; lower `neighbours` or `rewiring`",
                    grouped(Graph::MOST_DRAWS)
                )));
            }
            Layout::SmallWorld { nodes, neighbours, rewiring }
        }
        ScaleFree => {
            let nodes = table.needs(keys.nodes, "nodes")?;
            at_most("edges", [nodes, links], Graph::MOST_EDGES)?;
            Layout::ScaleFree { nodes, links }
        }
    };
    Ok(Some((SpaceSettings { layout, migration, seed, start: None }, start)))
}
