//! GML: keys and values, where a value may be a `[list]` of more.

use rustc_hash::FxHashMap;

use super::flaw::{Flaw, Parsed};
use super::listing::{Listing, NodeNames, check_depth, check_nodes};
use crate::text::excerpt;

/// Whether `graph [` comes first, after pairs such as `Creator "yFiles"`.
pub(super) fn is_declared(text: &str) -> bool {
    let words: Vec<&str> = tokens(text).take(20).map(|(_, word)| word).collect();
    words.chunks(2).any(|pair| pair == ["graph", "["])
}

pub(super) fn read(text: &str) -> Parsed<Listing> {
    let (mut names, mut listing) = (NodeNames::default(), Listing::default());
    let mut labels = FxHashMap::default();
    // The keys of the open lists, and where each starts.
    let (mut open, mut has_graph): (Vec<(&str, usize)>, _) = (Vec::new(), false);
    let mut fields: FxHashMap<&str, &str> = FxHashMap::default();
    // The labels of the nodes without an id, which GML allows for a node that no edge leads to.
    let mut isolated: Vec<Option<&str>> = Vec::new();
    let mut tokens = tokens(text);
    while let Some((offset, key)) = tokens.next() {
        if key == "]" {
            let (list, start) = open.pop().ok_or_else(|| Flaw::at(offset, "this `]` closes no list"))?;
            if !matches!(open[..], [("graph", _)]) {
                continue;
            }
            let field =
                |key| fields.get(key).ok_or_else(|| Flaw::at(start, format!("this {list} needs `{key}`")));
            if list == "node" && !fields.contains_key("id") {
                isolated.push(fields.get("label").copied());
                check_nodes(isolated.len() as u64, start)?;
            } else if list == "node" {
                let node = names.declare(field("id")?, start)?;
                labels.extend(fields.get("label").map(|&label| (node, label)));
            } else if list == "edge" {
                let [a, b] = ["source", "target"].map(|key| names.number(field(key)?, start));
                listing.join([a?, b?], start)?;
            }
            fields.clear();
            continue;
        }
        match value_of(key, tokens.next(), offset)? {
            "[" => {
                if key == "graph" && open.is_empty() && std::mem::replace(&mut has_graph, true) {
                    return Err(Flaw::at(offset, "starts a second graph; give each a file of its own"));
                }
                open.push((key, offset));
                check_depth(open.len(), offset)?;
            }
            value
                if matches!(open[..], [("graph", _), _])
                    && ["id", "label", "source", "target"].contains(&key) =>
            {
                fields.entry(key).or_insert(value.trim_matches('"'));
            }
            _ => {}
        }
    }
    if let Some(&(_, start)) = open.last() {
        return Err(Flaw::at(start, "this list is not closed; the file may be cut short"));
    }
    if !has_graph {
        return Err(Flaw::whole("has no `graph [`, so it is not GML; name its format with `space.format`"));
    }
    names.check_declared()?;
    let named = names.names.len() as u32;
    let all = check_nodes((names.names.len() + isolated.len()) as u64, 0)?;
    listing = listing.of_named(names);
    listing.cells.extend(named..all);
    labels.extend((named..).zip(isolated).filter_map(|(node, label)| Some((node, label?))));
    // NetworkX keeps a node's name in its label, with XML's escapes.
    let unescaped = |label: &&str| quick_xml::escape::unescape(label).unwrap_or((*label).into()).into_owned();
    listing.label(&(0..).map_while(|node| labels.get(&node).map(unescaped)).collect::<Vec<_>>());
    Ok(listing)
}

fn value_of<'a>(key: &str, token: Option<(usize, &'a str)>, offset: usize) -> Parsed<&'a str> {
    if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return Err(Flaw::at(offset, format!("expected a key of GML, found `{}`", excerpt(key))));
    }
    match token {
        None | Some((_, "]")) => Err(Flaw::at(offset, format!("`{}` has no value", excerpt(key)))),
        Some((start, value)) if value.strip_prefix('"').is_some_and(|rest| !rest.ends_with('"')) => {
            Err(Flaw::at(start, "a quote is not closed"))
        }
        Some((_, value)) => Ok(value),
    }
}

/// Brackets, words and quoted texts, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let all = std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '[' | ']' => Some(1),
            '#' => rest.find('\n'),
            '"' => rest[1..].find('"').map(|inside| inside + 2),
            _ => rest.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"')),
        };
        let (offset, (token, after)) = (text.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
        rest = after;
        Some((offset, token))
    });
    all.filter(|(_, token)| !token.starts_with('#'))
}
