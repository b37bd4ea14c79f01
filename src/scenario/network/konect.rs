//! KONECT's `out.*`: `% sym`, `% asym` or `% bip`, perhaps `% edges nodes nodes`, and then numbered pairs.

use rustc_hash::FxHashMap;

use super::flaw::{Flaw, Parsed};
use super::listing::{Listing, NodeNames, check_edges, check_nodes, counted_from_one, size};
use crate::scenario::spreadsheet::plain_lines;
use crate::text::{counted, excerpt, grouped};

pub(super) fn is_declared(text: &str) -> bool {
    matches!(comment(text, 0).first(), Some(&("sym" | "asym" | "bip")))
}

/// The words of one of the first lines, if it is a comment.
fn comment(text: &str, index: usize) -> Vec<&str> {
    let comment = plain_lines(text).nth(index).and_then(|(_, line)| line.strip_prefix('%'));
    comment.unwrap_or("").split_whitespace().collect()
}

/// Reads a KONECT file. With `bip`, each column numbers its own side from 1.
pub(super) fn read(text: &str, keeps_removed_edges: bool) -> Parsed<Listing> {
    let declaration = comment(text, 0);
    let has_sides = declaration.first() == Some(&"bip");
    let is_dynamic = declaration.get(1) == Some(&"dynamic") && !keeps_removed_edges;
    let last_changes = is_dynamic.then(|| last_changes(text, declaration[0] == "sym")).transpose()?;
    let mut kept = last_changes.as_ref().map(|changes| {
        let mut offsets: Vec<usize> =
            changes.iter().filter(|last| last.adds).map(|last| last.offset).collect();
        offsets.sort_unstable();
        offsets.into_iter().peekable()
    });
    let pairs = data_lines(text).map(|(offset, mut words)| {
        let is_edge = kept.as_mut().is_none_or(|kept| kept.next_if_eq(&offset).is_some());
        Ok(NodePair { offset, ends: ends(&mut words, offset)?, is_edge })
    });
    let sizes: Option<Vec<u64>> = comment(text, 1).into_iter().map(size).collect();
    let (mut listing, sides) = match sizes.as_deref() {
        Some(&[edges, first, second]) => {
            let start = plain_lines(text).nth(1).map_or(0, |(offset, _)| offset);
            check_edges(edges, start)?;
            let sides = if has_sides { [first, second] } else { [0, first.max(second)] };
            let nodes = check_nodes(sides[0].saturating_add(sides[1]), start)?;
            let sides = sides.map(|side| side as u32);
            (declared(pairs, nodes, has_sides.then_some(sides[0]), edges)?, sides)
        }
        _ => undeclared(pairs, has_sides)?,
    };
    if has_sides {
        listing.remark_on_sides(sides);
    }
    let removed = last_changes.iter().flatten().filter(|last| !last.adds).count() as u64;
    if removed > 0 {
        let removed = counted(removed, "removed edge");
        listing.remarks.push(format!("was read in its final state, without {removed}"));
    }
    Ok(listing)
}

/// The words of each line that is no comment, with its offset.
fn data_lines(text: &str) -> impl Iterator<Item = (usize, impl Iterator<Item = &str>)> {
    let lines = plain_lines(text).filter(|(_, line)| !line.starts_with(['%', '#']));
    lines.map(|(offset, line)| (offset, line.split([' ', '\t', ',']).filter(|word| !word.is_empty())))
}

fn ends<'a>(words: &mut impl Iterator<Item = &'a str>, offset: usize) -> Parsed<[&'a str; 2]> {
    words.next().zip(words.next()).map(Into::into).ok_or_else(|| Flaw::at(offset, "an edge needs two nodes"))
}

/// A line of a dynamic network, which adds an edge or removes it.
struct EdgeChange {
    offset: usize,
    time: f64,
    adds: bool,
}

/// The latest change to each edge. Lines need not be in the order of their times, and of two at one time the lower
/// line counts. Unless the network `is_symmetric`, each direction of an edge has changes of its own.
fn last_changes(text: &str, is_symmetric: bool) -> Parsed<Vec<EdgeChange>> {
    let mut latest: FxHashMap<[&str; 2], EdgeChange> = FxHashMap::default();
    for (offset, mut words) in data_lines(text) {
        let [a, b] = ends(&mut words, offset)?;
        let refusal =
            |expected, word| Flaw::at(offset, format!("expected {expected}, found `{}`", excerpt(word)));
        let sign = words.next().unwrap_or("+1");
        let adds = sign.parse::<f64>().ok().filter(|sign| sign.abs() == 1.0).map(|sign| sign > 0.0);
        let adds = adds.ok_or_else(|| refusal("+1 for an added edge or -1 for a removed one", sign))?;
        let time = words.next().unwrap_or("0");
        let parsed = time.parse::<f64>().ok().filter(|time| time.is_finite());
        let time = parsed.ok_or_else(|| refusal("a time", time))?;
        let edge = if is_symmetric && b < a { [b, a] } else { [a, b] };
        if latest.get(&edge).is_none_or(|last| last.time <= time) {
            latest.insert(edge, EdgeChange { offset, time, adds });
        }
        check_edges(latest.len() as u64, offset)?;
    }
    Ok(latest.into_values().collect())
}

/// The two nodes of a line.
struct NodePair<'a> {
    offset: usize,
    ends: [&'a str; 2],
    /// Whether the line counts. In a dynamic network, only an edge's last change does, and only if it adds the edge.
    is_edge: bool,
}

/// Lists a network whose sizes are declared, which keeps the nodes that no edge names.
fn declared<'a>(
    pairs: impl Iterator<Item = Parsed<NodePair<'a>>>,
    nodes: u32,
    first_side: Option<u32>,
    edges: u64,
) -> Parsed<Listing> {
    let (mut listing, shift, mut found) = (Listing::numbered(nodes), first_side.unwrap_or(0), 0);
    for pair in pairs {
        let NodePair { offset, ends: [a, b], is_edge } = pair?;
        let a = counted_from_one(Some(a), first_side.unwrap_or(nodes), offset)?;
        let b = shift + counted_from_one(Some(b), nodes - shift, offset)?;
        if is_edge {
            listing.join([a, b], offset)?;
        }
        found += 1;
    }
    if found < edges {
        let (edges, found) = (grouped(edges), grouped(found));
        listing.remarks.push(format!("declares {edges} edges but lists {found}; it may be cut short"));
    }
    Ok(listing)
}

fn undeclared<'a>(
    pairs: impl Iterator<Item = Parsed<NodePair<'a>>>,
    has_sides: bool,
) -> Parsed<(Listing, [u32; 2])> {
    let (mut listing, mut sides) = (Listing::default(), [NodeNames::default(), NodeNames::default()]);
    for pair in pairs {
        let NodePair { offset, ends: [a, b], is_edge } = pair?;
        let edge = [sides[0].number(a, offset)?, sides[usize::from(has_sides)].number(b, offset)?];
        check_nodes((sides[0].names.len() + sides[1].names.len()) as u64, offset)?;
        if is_edge {
            // The second side is counted down from the top until the first side's size is known.
            listing.join(if has_sides { [edge[0], u32::MAX - edge[1]] } else { edge }, offset)?;
        }
    }
    let sizes = [0, 1].map(|side| sides[side].names.len() as u32);
    if has_sides {
        listing.edges.iter_mut().for_each(|[_, b]| *b = sizes[0] + (u32::MAX - *b));
    }
    listing.cells =
        sides[0].cells().into_iter().chain(sides[1].cells().iter().map(|cell| sizes[0] + cell)).collect();
    Ok((listing, sizes))
}
