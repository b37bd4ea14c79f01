//! Pajek's `.net` and `.paj`: `*Vertices`, and then sections of edges.

use std::collections::BTreeMap;

use super::flaw::{Flaw, Parsed};
use super::listing::{Listing, check_nodes, counted_from_one, is_nonzero, size};
use crate::scenario::spreadsheet::plain_lines;
use crate::text::{excerpt, grouped};

#[derive(Clone, Copy, PartialEq)]
enum PajekSection {
    Start,
    Vertices,
    Pairs,
    Lists,
    Matrix,
    /// A project's partitions and vectors, which have `*Vertices` of their own.
    Other,
}

#[derive(Default)]
struct Pajek {
    listing: Listing,
    labels: BTreeMap<u32, String>,
    /// How many vertices the first side of a two-mode network has.
    first_side: Option<u32>,
}

/// Whether the text has `*Vertices` near its start. Free text may come before that.
pub(super) fn is_declared(text: &str) -> bool {
    plain_lines(text).take(100).any(|(_, line)| {
        let mut words = line.split_whitespace();
        words.next().is_some_and(|word| word.eq_ignore_ascii_case("*vertices"))
            && words.next().and_then(size).is_some()
    })
}

pub(super) fn read(text: &str) -> Parsed<Listing> {
    let (mut pajek, mut section) = (Pajek::default(), PajekSection::Start);
    let mut lines = plain_lines(text).filter(|(_, line)| !line.starts_with(['%', '#'])).peekable();
    while let Some((offset, line)) = lines.next() {
        if line.starts_with('*') {
            section = pajek.heading(section, line, offset)?;
            if section == PajekSection::Matrix {
                let rows = std::iter::from_fn(|| lines.next_if(|(_, line)| !line.starts_with('*')));
                pajek.matrix(rows, offset)?;
            }
            continue;
        }
        // With several relations, a line may start with the number of its own, as in `2: 1 3`.
        let mut words = line.split_whitespace().skip_while(|word| word.ends_with(':'));
        let count = pajek.listing.cells.len() as u32;
        // A minus sign before a vertex marks a negative tie, which is an edge like any other.
        let node = |word: Option<&str>| {
            counted_from_one(word.map(|word| word.strip_prefix('-').unwrap_or(word)), count, offset)
        };
        match section {
            PajekSection::Vertices => {
                let (number, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                let vertex = node(Some(number))?;
                pajek.labels.extend(label(rest.trim_start()).map(|label| (vertex, label.into())));
            }
            PajekSection::Pairs => pajek.listing.join([node(words.next())?, node(words.next())?], offset)?,
            PajekSection::Lists => {
                let first = node(words.next())?;
                words.try_for_each(|word| pajek.listing.join([first, node(Some(word))?], offset))?;
            }
            PajekSection::Start | PajekSection::Matrix | PajekSection::Other => {}
        }
    }
    if section == PajekSection::Start {
        return Err(Flaw::whole("has no `*Vertices`, so it is not Pajek's format"));
    }
    pajek.listing.label(&pajek.labels.into_values().collect::<Vec<_>>());
    Ok(pajek.listing)
}

impl Pajek {
    /// The section that a line with a star begins.
    fn heading(&mut self, current: PajekSection, line: &str, offset: usize) -> Parsed<PajekSection> {
        let mut words =
            line[1..].split(|c: char| c.is_whitespace() || c == ':').filter(|word| !word.is_empty());
        let keyword = words.next().unwrap_or("").to_ascii_lowercase();
        Ok(match (keyword.as_str(), current) {
            ("partition" | "vector" | "permutation" | "cluster" | "hierarchy", _) => PajekSection::Other,
            ("vertices", PajekSection::Other) => PajekSection::Other,
            ("network" | "vertices", _) if !self.listing.cells.is_empty() => {
                return Err(Flaw::at(offset, "starts a second network; give each a file of its own"));
            }
            ("network", _) => PajekSection::Start,
            ("vertices", _) => {
                let count = words.next().and_then(size);
                let count = count.ok_or_else(|| Flaw::at(offset, "`*Vertices` needs their number"))?;
                self.listing = Listing::numbered(check_nodes(count, offset)?);
                let first_side = words.next().and_then(size).filter(|side| (1..count).contains(side));
                self.first_side = first_side.map(|side| side as u32);
                PajekSection::Vertices
            }
            (_, PajekSection::Start) => PajekSection::Start,
            ("edges" | "arcs", _) => PajekSection::Pairs,
            ("edgeslist" | "arcslist", _) => PajekSection::Lists,
            ("matrix", _) => PajekSection::Matrix,
            _ => {
                let cause = format!("`*{}` is not a section of a network", excerpt(&keyword));
                return Err(Flaw::at(offset, cause));
            }
        })
    }

    /// Reads a `*Matrix`, whose rows may span lines. With two modes, rows are one side and columns the other.
    fn matrix<'a>(&mut self, lines: impl Iterator<Item = (usize, &'a str)>, start: usize) -> Parsed<()> {
        let count = self.listing.cells.len() as u64;
        let first_column = self.first_side.map_or(0, u64::from);
        let (rows, columns) = (self.first_side.map_or(count, u64::from), count - first_column);
        let mut found = 0;
        for (offset, line) in lines {
            for word in line.split_whitespace() {
                if is_nonzero(word.parse().ok(), word, offset)? && found < rows * columns {
                    let edge = [found / columns, first_column + found % columns];
                    self.listing.join(edge.map(|node| node as u32), offset)?;
                }
                found += 1;
            }
        }
        if found != rows * columns {
            let cause = format!("a matrix of {rows} by {columns} cannot have {} entries", grouped(found));
            return Err(Flaw::at(start, cause));
        }
        Ok(())
    }
}

fn label(rest: &str) -> Option<&str> {
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split_whitespace().next(),
    }
}
