//! Formats that give a node and then its neighbours: NetworkX's two adjacency lists, and LGL.

use super::delimiter::{choose_delimiter, rows};
use super::flaw::{Flaw, Parsed};
use super::listing::{Listing, NodeNames};
use crate::scenario::spreadsheet::{SheetRow, plain_lines};
use crate::text::excerpt;

/// Whether the text opens with a command line and a time, as only NetworkX's adjacency lists do.
pub(super) fn is_from_networkx(text: &str) -> bool {
    let top: Vec<&str> = text.lines().take(3).collect();
    matches!(top[..], [_, time, _] if time.starts_with("# GMT "))
        && top.iter().all(|line| line.starts_with('#'))
}

pub(super) fn read(text: &str) -> Parsed<Listing> {
    let (mut names, mut listing) = (NodeNames::default(), Listing::default());
    let mut lines = rows(text, choose_delimiter(text));
    let is_multiline = plain_lines(text).any(|(_, line)| line.ends_with('}') && !line.starts_with('#'));
    let has_all_nodes = is_from_networkx(text);
    while let Some(SheetRow { offset, cells, has_open_quote, .. }) = lines.next() {
        if has_open_quote {
            return Err(Flaw::at(offset, "a quote is not closed"));
        }
        if is_multiline {
            let (name, degree) = cells.split_at(cells.len() - 1);
            let degree = degree[0].parse::<usize>().ok().filter(|_| !name.is_empty());
            let degree =
                degree.ok_or_else(|| Flaw::at(offset, "expected a node and its number of neighbours"))?;
            let node = names.declare(&name.join(" "), offset)?;
            for _ in 0..degree {
                let line =
                    lines.next().ok_or_else(|| Flaw::at(offset, "fewer neighbours follow than this says"))?;
                listing.join([node, names.number(&line.cells.join(" "), line.offset)?], line.offset)?;
            }
        } else if cells[0].is_empty() {
            return Err(Flaw::at(offset, "the first cell must name a node"));
        } else {
            let add = if has_all_nodes { NodeNames::declare } else { NodeNames::number };
            let node = add(&mut names, &cells[0], offset)?;
            for cell in cells[1..].iter().filter(|cell| !cell.is_empty()) {
                listing.join([node, names.number(cell, offset)?], offset)?;
            }
        }
    }
    if let Some((name, offset)) = names.undeclared().next().filter(|_| has_all_nodes) {
        let name = excerpt(name);
        let cause =
            format!("`{name}` has no line of its own; names may contain spaces, or the file is cut short");
        return Err(Flaw::at(offset, cause));
    }
    Ok(listing.of_named(names))
}

/// Reads LGL: `# node`, and then a line for each neighbour, perhaps with a weight.
pub(super) fn read_lgl(text: &str) -> Parsed<Listing> {
    let (mut names, mut listing, mut node) = (NodeNames::default(), Listing::default(), None);
    for (offset, line) in plain_lines(text) {
        match (&line.split_whitespace().take(3).collect::<Vec<_>>()[..], node) {
            (["#", name], _) => node = Some(names.number(name, offset)?),
            ([name] | [name, _], Some(node)) if *name != "#" => {
                listing.join([node, names.number(name, offset)?], offset)?
            }
            _ => return Err(Flaw::at(offset, "expected LGL's `# node`, or one of its neighbours")),
        }
    }
    Ok(listing.of_named(names))
}
