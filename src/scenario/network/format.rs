//! Detecting a file's format from what it declares, or else from its extension.

use super::flaw::{Flaw, Parsed};
use super::options::NetworkFormat;
use super::{adjacency_list, gml, konect, matrix_market, pajek};
use crate::error::Result;
use crate::scenario::spreadsheet::{opening, plain_lines};

fn ending(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase())
}

/// Refuses an archive or a workbook, which would otherwise be refused only for not being text.
pub(crate) fn check_unpacked(name: &str) -> Result<()> {
    let advice = match ending(name).as_str() {
        "gz" | "bz2" | "xz" | "zst" | "zip" | "tar" | "tgz" => "is packed; unpack it first",
        "xls" | "xlsx" | "ods" => "is a workbook; save its sheet as CSV",
        _ => return Ok(()),
    };
    Err(Flaw::whole(advice).into_error(name, ""))
}

/// The file's format, or None for a plain table: an edge list or a matrix.
pub(super) fn recognise(name: &str, text: &str) -> Parsed<Option<NetworkFormat>> {
    let top = opening(text).trim_start();
    let first = plain_lines(top).map(|(_, line)| line).find(|line| !line.starts_with(['%', '#']));
    let first = first.unwrap_or("").to_ascii_lowercase();
    let ending = ending(name);
    if let Some(format) = unsupported(top, &first, &ending) {
        return Err(Flaw::whole(format!(
            "looks like {format}, which cannot be read; save the network as GraphML or as an edge list, \
             or name its format with `space.format`"
        )));
    }
    let words: Vec<&str> = first.split_whitespace().collect();
    let tag = first.split([' ', '\t', '>']).next().filter(|word| word.starts_with('<')).unwrap_or("");
    Ok(match ending.as_str() {
        _ if tag.starts_with("<?xml") || tag.starts_with("<!") => Some(NetworkFormat::GraphMl),
        _ if ["<graphml", "<gexf"].contains(&tag) || tag.ends_with(":graphml") => {
            Some(NetworkFormat::GraphMl)
        }
        _ if pajek::is_declared(top) => Some(NetworkFormat::Pajek),
        _ if matrix_market::is_declared(top) => Some(NetworkFormat::MatrixMarket),
        _ if konect::is_declared(top) => Some(NetworkFormat::Konect),
        _ if gml::is_declared(top) => Some(NetworkFormat::Gml),
        _ if adjacency_list::is_from_networkx(top) => Some(NetworkFormat::AdjacencyList),
        "graphml" => Some(NetworkFormat::GraphMl),
        "gexf" => Some(NetworkFormat::Gexf),
        "gml" => Some(NetworkFormat::Gml),
        "adjlist" | "multiline_adjlist" => Some(NetworkFormat::AdjacencyList),
        "lgl" => Some(NetworkFormat::Lgl),
        // Some collections leave out the banner, and some give this ending to plain pairs.
        "mtx" if words.len() == 3 => Some(NetworkFormat::MatrixMarket),
        _ => None,
    })
}

/// Formats that would otherwise pass for an edge list, or be refused for a wrong reason.
fn unsupported(top: &str, first: &str, ending: &str) -> Option<&'static str> {
    let words: Vec<&str> = first.split_whitespace().collect();
    let start: String = top.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    let is_dot = matches!(words[..], ["graph" | "digraph" | "strict", ..]) && first.ends_with('{');
    let is_dimacs = |(_, line): (usize, &str)| {
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["p", "edge" | "col" | "sp" | "max", _, _])
    };
    Some(match ending {
        _ if is_dot => "Graphviz's DOT",
        "dot" | "gv" => "Graphviz's DOT",
        _ if ["{\"", "[{", "[["].contains(&start.as_str()) => "JSON",
        _ if first.starts_with(">>graph6<<") || first.starts_with(">>sparse6<<") => "graph6 or sparse6",
        "g6" | "s6" => "graph6 or sparse6",
        _ if first == "leda.graph" => "LEDA",
        _ if first.starts_with("nodedef>") => "GDF",
        _ if first == "dl" || first.replace([' ', ','], "").starts_with("dln=") => "UCINET's DL",
        _ if plain_lines(top).find(|(_, line)| !line.starts_with('c')).is_some_and(is_dimacs) => "DIMACS",
        _ => return None,
    })
}
