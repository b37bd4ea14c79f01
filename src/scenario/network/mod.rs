//! Networks from files, in the formats of graph libraries, data collections and spreadsheets.

mod adjacency_list;
mod columns;
mod delimiter;
mod edge_list;
mod flaw;
mod format;
mod gml;
mod grid;
mod header;
mod konect;
mod listing;
mod matrix;
mod matrix_market;
mod options;
mod pajek;
mod xml;

pub(crate) use self::edge_list::node_name;
use self::flaw::{Flaw, Parsed};
pub(crate) use self::format::check_unpacked;
use self::listing::Listing;
pub(crate) use self::options::{FORMATS, NetworkFormat, NetworkOptions, NodeColumns};
use super::space::NodeLabels;
use crate::error::Result;
use crate::model::engine::Graph;
use crate::text::{counted, excerpt};

/// A network that was read from a file.
pub(crate) struct Network {
    pub graph: Graph,
    pub names: NodeLabels,
    /// Sentences for the user: first the network's size, then whatever was dropped or assumed.
    pub notes: Vec<String>,
}

/// Reads the decoded `text` of the file that a scenario calls `name`.
pub(crate) fn read(name: &str, text: &str, options: &NetworkOptions) -> Result<Network> {
    let mut listing = list(name, text, options).map_err(|flaw| flaw.into_error(name, text))?;
    let (graph, names, name) = (listing.graph(), listing.take_labels(), excerpt(name));
    let size = format!("has {} and {}", counted(graph.cells(), "node"), counted(graph.edges(), "edge"));
    let loops = (listing.loops > 0).then(|| {
        let verb = if listing.loops == 1 { "was" } else { "were" };
        let loops = counted(listing.loops, "self-loop");
        format!("had {loops}, which {verb} dropped: an agent cannot attack itself")
    });
    let notes = [size].into_iter().chain(loops).chain(listing.remarks);
    Ok(Network { graph, names, notes: notes.map(|note| format!("{name} {note}.")).collect() })
}

/// The notes on these networks, of which only the first few are spelt out.
pub(crate) fn notes<'a>(networks: impl Iterator<Item = &'a [String]>) -> Vec<String> {
    const MOST_LISTED: usize = 5;
    let mut networks: Vec<&[String]> = networks.collect();
    networks.dedup();
    let (listed, others) = networks.split_at(networks.len().min(MOST_LISTED));
    let mut notes = listed.concat();
    if !others.is_empty() {
        let noted = match others.iter().filter(|notes| notes.len() > 1).count() {
            0 => String::new(),
            count => format!(", {count} of them with self-loops or other notes"),
        };
        notes.push(format!("The scenario has {}{noted}.", counted(others.len() as u64, "more network")));
    }
    notes
}

fn list(name: &str, text: &str, options: &NetworkOptions) -> Parsed<Listing> {
    let format = options.format.map_or_else(|| format::recognise(name, text), |format| Ok(Some(format)))?;
    let edge_list = || edge_list::read(text, options);
    let listing = match format {
        None if options.columns.is_none() => {
            matrix::read_if_evident(text, options)?.map_or_else(edge_list, Ok)
        }
        None | Some(NetworkFormat::EdgeList) => edge_list(),
        Some(NetworkFormat::AdjacencyList) => adjacency_list::read(text),
        Some(NetworkFormat::Lgl) => adjacency_list::read_lgl(text),
        Some(NetworkFormat::AdjacencyMatrix) => matrix::read(text, options.header),
        Some(NetworkFormat::BiadjacencyMatrix) => matrix::read_two_mode(text, options.header),
        Some(NetworkFormat::GraphMl | NetworkFormat::Gexf) => xml::read(text),
        Some(NetworkFormat::Gml) => gml::read(text),
        Some(NetworkFormat::Pajek) => pajek::read(text),
        Some(NetworkFormat::MatrixMarket) => matrix_market::read(text),
        Some(NetworkFormat::Konect) => konect::read(text, options.is_of_format_2),
    }?;
    match (listing.edges.is_empty(), listing.loops) {
        (false, _) => Ok(listing),
        (true, 0) => Err(Flaw::whole("has no edges")),
        (true, _) => Err(Flaw::whole("has no edges but self-loops, and an agent cannot attack itself")),
    }
}
