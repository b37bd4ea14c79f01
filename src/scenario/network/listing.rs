//! Nodes and edges as a file lists them, and the numbering that turns them into cells.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flaw::{Flaw, Parsed};
use crate::model::engine::{Graph, Rules};
use crate::scenario::space::NodeLabels;
use crate::text::{excerpt, grouped};

/// How deep the lists of GML and the elements of XML may be nested.
const DEEPEST: usize = 100;

#[derive(Default)]
pub(super) struct Listing {
    /// The cell of each node.
    pub cells: Vec<u32>,
    /// The name of each node, unless the file gives none that tell all nodes apart.
    pub names: Vec<String>,
    pub edges: Vec<[u32; 2]>,
    pub loops: u64,
    /// Further notes for the user, each to follow the file's name.
    pub remarks: Vec<String>,
}

impl Listing {
    /// A listing of nodes that have no names, and keep their order.
    pub fn numbered(nodes: u32) -> Listing {
        Listing { cells: (0..nodes).collect(), ..Listing::default() }
    }

    pub fn join(&mut self, [a, b]: [u32; 2], offset: usize) -> Parsed<()> {
        if a == b {
            self.loops += 1;
            return Ok(());
        }
        self.edges.push([a, b]);
        check_edges(self.edges.len() as u64, offset)
    }

    /// Numbers the cells by these labels, if every node has one of its own.
    pub fn label(&mut self, labels: &[String]) {
        if labels.len() == self.cells.len() && are_distinct(labels) {
            (self.cells, self.names) = (cells_by_name(labels), labels.into());
        }
    }

    pub fn remark_on_sides(&mut self, [first, second]: [u32; 2]) {
        let (first, second) = (grouped(first), grouped(second));
        self.remarks.push(format!("was read as a bipartite network, with {first} and {second} nodes"));
    }

    /// The listing with cells for these named nodes.
    pub fn of_named(self, names: NodeNames) -> Listing {
        Listing { cells: names.cells(), names: names.names, ..self }
    }

    pub fn take_labels(&mut self) -> NodeLabels {
        let mut named: Vec<(u32, String)> =
            self.cells.iter().copied().zip(std::mem::take(&mut self.names)).collect();
        if named.len() < self.cells.len() || named.iter().all(|(cell, name)| name.parse() == Ok(*cell)) {
            return NodeLabels::default();
        }
        named.sort_unstable_by_key(|(cell, _)| *cell);
        named.into_iter().map(|(_, name)| name.into()).collect()
    }

    pub fn graph(&self) -> Graph {
        let edges = self.edges.iter().map(|edge| edge.map(|node| self.cells[node as usize]));
        Graph::from_edges(self.cells.len() as u32, edges)
    }
}

pub(super) fn are_distinct(names: &[String]) -> bool {
    names.iter().collect::<FxHashSet<_>>().len() == names.len()
}

/// Numbers the cells by sorted name, so that the order of a file's lines changes nothing. Seeds depend on this.
pub(super) fn cells_by_name(names: &[String]) -> Vec<u32> {
    let keys: Vec<Cow<str>> = names.iter().map(|name| sort_key(name)).collect();
    let mut nodes: Vec<usize> = (0..names.len()).collect();
    // Names are sorted by length first, which puts whole numbers in their order.
    nodes.sort_unstable_by_key(|&node| (keys[node].len(), &keys[node], &names[node]));
    let mut cells = vec![0; names.len()];
    (0..).zip(nodes).for_each(|(cell, node)| cells[node] = cell);
    cells
}

/// Blanks and commas in brackets sort as underscores.
fn sort_key(name: &str) -> Cow<'_, str> {
    if !name.contains('(') {
        return name.into();
    }
    let mut in_brackets = false;
    let respelt = name.chars().map(|c| {
        in_brackets = c != ')' && (in_brackets || c == '(');
        if in_brackets && matches!(c, ' ' | ',') { '_' } else { c }
    });
    respelt.collect()
}

pub(super) fn check_nodes(count: u64, offset: usize) -> Parsed<u32> {
    check(count, Rules::MOST_AGENTS.into(), "nodes", offset).map(|()| count as u32)
}

pub(super) fn check_edges(count: u64, offset: usize) -> Parsed<()> {
    check(count, Graph::MOST_EDGES, "edges", offset)
}

pub(super) fn check_depth(depth: usize, offset: usize) -> Parsed<()> {
    check(depth as u64, DEEPEST as u64, "levels of nesting", offset)
}

fn check(count: u64, most: u64, what: &str, offset: usize) -> Parsed<()> {
    match count <= most {
        true => Ok(()),
        false => Err(Flaw::at(offset, format!("passes the limit of {} {what}", grouped(most)))),
    }
}

/// A size that a file declares. One too large for any integer is still a size, and past every limit.
pub(super) fn size(word: &str) -> Option<u64> {
    (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| word.parse().unwrap_or(u64::MAX))
}

/// The node that `word` stands for, among `count` that a file numbers from 1.
pub(super) fn counted_from_one(word: Option<&str>, count: u32, offset: usize) -> Parsed<u32> {
    let word = word.ok_or_else(|| Flaw::at(offset, "an edge needs two nodes"))?;
    let node = word.parse::<u32>().ok().filter(|node| (1..=count).contains(node));
    let cause = || format!("expected a node from 1 to {}, found `{}`", grouped(count), excerpt(word));
    node.map(|node| node - 1).ok_or_else(|| Flaw::at(offset, cause()))
}

/// Whether the `value` that was parsed from a matrix's entry `word` marks an edge.
pub(super) fn is_nonzero(value: Option<f64>, word: &str, offset: usize) -> Parsed<bool> {
    let refusal = || Flaw::at(offset, format!("`{}` is not a number", excerpt(word)));
    Ok(value.filter(|value| !value.is_nan()).ok_or_else(refusal)? != 0.0)
}

/// Named nodes, numbered as they first appear.
#[derive(Default)]
pub(super) struct NodeNames {
    numbers: FxHashMap<String, u32>,
    pub names: Vec<String>,
    /// For each node, where it is first named, until it is declared.
    undeclared: Vec<Option<usize>>,
}

impl NodeNames {
    pub fn has(&self, name: &str) -> bool {
        self.numbers.contains_key(name)
    }

    pub fn number(&mut self, name: &str, offset: usize) -> Parsed<u32> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        let number = check_nodes(self.names.len() as u64 + 1, offset)? - 1;
        self.numbers.insert(name.into(), number);
        self.names.push(name.into());
        self.undeclared.push(Some(offset));
        Ok(number)
    }

    pub fn declare(&mut self, name: &str, offset: usize) -> Parsed<u32> {
        let number = self.number(name, offset)?;
        let twice = || Flaw::at(offset, format!("the node `{}` is declared twice", excerpt(name)));
        self.undeclared[number as usize].take().map(|_| number).ok_or_else(twice)
    }

    /// The nodes that only edges name, each with where it first comes up.
    pub fn undeclared(&self) -> impl Iterator<Item = (&str, usize)> {
        self.names.iter().zip(&self.undeclared).filter_map(|(name, offset)| Some((name.as_str(), (*offset)?)))
    }

    pub fn check_declared(&self) -> Parsed<()> {
        let Some((name, offset)) = self.undeclared().next() else { return Ok(()) };
        Err(Flaw::at(offset, format!("an edge leads to `{}`, which is not a declared node", excerpt(name))))
    }

    pub fn cells(&self) -> Vec<u32> {
        cells_by_name(&self.names)
    }
}
