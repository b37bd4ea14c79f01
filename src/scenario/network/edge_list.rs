//! Edge lists, as NetworkX, pandas, R, spreadsheets and data collections write them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::columns::{check_columns, check_for_attributes, matrix_or_edges, starts_as_a_matrix};
use super::delimiter::{choose_delimiter, rows};
use super::flaw::{Flaw, Parsed};
use super::header::{
    EdgeLayout, are_of_a_series, header_or_edge, is_numeric, layout, titled_columns, titles_go_on,
};
use super::listing::{Listing, NodeNames};
use super::options::NetworkOptions;
use crate::scenario::spreadsheet::{SheetRow, is_error, is_number, lines_of_nodes, opening};
use crate::text::{composed, counted, excerpt};

const AS_WRITTEN: &str = "to take names as they are written, set `space.format = \"edge-list\"`";

pub(super) fn read(text: &str, options: &NetworkOptions) -> Parsed<Listing> {
    let delimiter = choose_delimiter(text);
    let top: Vec<SheetRow> = rows(opening(text), delimiter).collect();
    if top.is_empty() {
        return Err(Flaw::whole(
            "has no edges; a line that starts with # or % is a comment, unless it is quoted",
        ));
    }
    let EdgeLayout { skipped, columns, is_certain, has_row_names } = layout(&top, delimiter, options)?;
    let (header, body) = (top[..skipped].last(), &top[skipped..]);
    let may_be_labels =
        !options.is_of_format_2 && options.columns.is_none() && header.is_some_and(titles_go_on);
    if !is_certain || may_be_labels {
        check_columns(text, body, columns, delimiter, options.format.is_none())?;
        if !options.is_of_format_2 {
            if options.format.is_none() && header.is_some_and(|header| starts_as_a_matrix(header, body)) {
                return Err(matrix_or_edges(body[0].offset));
            }
            check_for_attributes(header, body, columns, has_row_names)?;
        }
    }
    // Cells may be left empty under a header. Otherwise rows of unequal length are no edge list.
    let first_width = body.first().map_or(0, |row| row.cells.len());
    let widths = match header.filter(|header| delimiter != b' ' && header.cells.len() > 1) {
        Some(header) => 0..=header.cells.len() + usize::from(has_row_names),
        None if options.columns.is_some() => 0..=usize::MAX,
        None => first_width..=first_width,
    };

    let mut edges = Edges { text, columns, ..Edges::default() };
    let mut tagged = Vec::new();
    let is_below_header = |line: &SheetRow| header.is_none_or(|header| line.offset > header.offset);
    // Files that were joined end to end repeat their header.
    let is_header = |line: &SheetRow| {
        header.is_some_and(|header| is_certain && line.cells == header.cells && options.header.is_none())
    };
    for line in lines_of_nodes(text, delimiter).filter(|line| is_below_header(line) && !is_header(line)) {
        let fits = widths.contains(&line.cells.len());
        if line.is_tagged {
            tagged.extend(
                (fits && edges.ends(&line).is_ok() && titled_columns(&line).is_none()).then_some(line),
            );
            continue;
        }
        edges.add(&line)?;
        if !fits {
            let (found, width) = (line.cells.len(), widths.end());
            let cause = format!(
                "has {found} columns where the first line has {width}; write one edge a line, with commas \
                 between names that contain spaces, or set `space.columns`, or `space.format = \
                 \"adjacency-list\"`"
            );
            return Err(Flaw::at(line.offset, cause));
        }
    }
    edges.settle_tagged(&tagged)?;
    if options.format.is_none() {
        check_spellings(&edges.names)?;
        edges.listing.remarks.extend(odd_name(&edges.names));
    }
    if options.header.is_none() && skipped == 0 {
        edges.check_first_row(&top[0])?;
    }
    Ok(edges.listing.of_named(edges.names))
}

#[derive(Default)]
struct Edges<'a> {
    text: &'a str,
    columns: [usize; 2],
    names: NodeNames,
    listing: Listing,
    /// Whether a name that starts with `#` was written without quotes.
    has_bare_tags: bool,
}

impl Edges<'_> {
    fn ends<'a>(&self, line: &'a SheetRow) -> Parsed<[&'a str; 2]> {
        let ends = self.columns.map(|column| line.cells.get(column).filter(|cell| !cell.is_empty()));
        let refuse = |cause: String| Err(Flaw::at(line.offset, cause));
        if line.has_open_quote {
            return refuse("a quote is not closed".into());
        }
        if ends.iter().flatten().any(|cell| cell.contains('\n')) {
            return refuse("a name runs over two lines; a quote may not be closed".into());
        }
        let [Some(a), Some(b)] = ends else {
            let [a, b] = self.columns.map(|column| column + 1);
            return refuse(format!(
                "an edge needs two nodes, in columns {a} and {b}; \
                 for lone nodes, set `space.format = \"adjacency-list\"`"
            ));
        };

        for (cell, other) in [(a, b), (b, a)] {
            if is_gap(cell, other) && !self.is_quoted(cell, line) {
                let gap = excerpt(cell);
                return refuse(format!("`{gap}` is a missing value; if it is a node, put it in quotes"));
            }
        }
        Ok([a, b])
    }

    fn is_quoted(&self, cell: &str, line: &SheetRow) -> bool {
        self.text[line.offset..].lines().next().is_some_and(|row| row.contains(&format!("\"{cell}")))
    }

    fn add(&mut self, line: &SheetRow) -> Parsed<()> {
        let ends = self.ends(line)?;
        self.has_bare_tags |= ends.iter().any(|cell| cell.starts_with('#') && !self.is_quoted(cell, line));
        let [a, b] = ends.map(|cell| self.names.number(&node_name(cell), line.offset));
        self.listing.join([a?, b?], line.offset)
    }

    /// Rows like `#tea,cup` are edges if the second column has such names too, and otherwise comments.
    fn settle_tagged(&mut self, tagged: &[SheetRow]) -> Parsed<()> {
        let mut second_ends = tagged.iter().map(|line| &line.cells[self.columns[0].max(self.columns[1])]);
        if self.has_bare_tags || second_ends.any(|name| name.starts_with('#')) {
            return tagged.iter().try_for_each(|line| self.add(line));
        }
        let is_node = |cell: &str| is_number(cell) || self.names.has(cell);
        let doubtful =
            tagged.iter().filter(|line| !is_node(&line.cells[0][1..]) && is_node(&line.cells[1])).count();
        if doubtful > 0 {
            let comments = counted(doubtful as u64, "comment");
            self.listing.remarks.push(format!(
                "has {comments} in the shape of an edge; a name that starts with # needs quotes"
            ));
        }
        Ok(())
    }

    /// A first row whose names come up nowhere else may be a header with titles of its own.
    fn check_first_row(&mut self, row: &SheetRow) -> Parsed<()> {
        let (names, later) = (&self.names.names, self.listing.edges.get(1..).unwrap_or_default());
        let stands_alone = later.len() > 1
            && self.listing.edges[0] == [0, 1]
            && later.as_flattened().iter().all(|&node| node > 1);
        let is_of_a_series = || {
            are_of_a_series(&names[0], &names[1])
                && names[2..].iter().any(|name| are_of_a_series(&names[0], name))
        };
        let is_doubtful = stands_alone && !is_numeric(row, self.columns) && !is_of_a_series();
        if is_doubtful && later.len() > 2 {
            return Err(header_or_edge(row));
        }
        if is_doubtful || titled_columns(row).is_some() {
            let remark =
                "starts with an edge that looks like a header; if it is one, set `space.header = true`";
            self.listing.remarks.push(remark.into());
        }
        Ok(())
    }
}

/// Refuses nearly equal names, since a typo would silently split a node in two.
fn check_spellings(names: &NodeNames) -> Parsed<()> {
    let mut seen: FxHashMap<String, &str> = FxHashMap::default();
    for (name, offset) in
        names.undeclared().filter(|(name, _)| !name.bytes().all(|byte| byte.is_ascii_digit()))
    {
        let plain =
            name.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let as_number = Some(plain.replace([',', '.', ' ', '\''], ""))
            .filter(|digits| is_grouped(name) && names.has(digits));
        let uncommented = name.split_once(" # ").map(|(name, _)| name.trim());
        let bare = [uncommented, name.strip_suffix('.')].into_iter().flatten().find(|bare| names.has(bare));
        if let Some(twin) = seen.insert(plain, name).or(bare).or(as_number.as_deref()) {
            let (name, twin) = (excerpt(name), excerpt(twin));
            let cause = format!(
                "`{name}` is almost the same name as the node `{twin}`; spell them the same way, or \
                 {AS_WRITTEN}"
            );
            return Err(Flaw::at(offset, cause));
        }
    }
    Ok(())
}

/// A remark on a word or two among numbered nodes, which is more likely a row of totals or a typo.
fn odd_name(names: &NodeNames) -> Option<String> {
    let words: Vec<&String> = names.names.iter().filter(|name| !is_number(name)).take(3).collect();
    let is_odd = (1..=2).contains(&words.len()) && names.names.len() > 3 * words.len();
    is_odd.then(|| format!("has the node `{}` among numbered ones", excerpt(words[0])))
}

/// Whether a name could be a number with its thousands set apart.
fn is_grouped(name: &str) -> bool {
    let mut groups = name.split([',', '.', ' ', '\'']).skip(1).peekable();
    groups.peek().is_some() && groups.all(|group| group.len() == 3 && is_number(group))
}

/// Whether a cell stands for a value that was lost. Among names, `Nan` or `NA` may be one of them.
fn is_gap(cell: &str, other_cell: &str) -> bool {
    let is_marker = ["na", "nan", "n/a", "null", "none", "inf", "-", "?"]
        .iter()
        .any(|marker| cell.eq_ignore_ascii_case(marker));
    is_error(cell) || (is_marker && (is_number(other_cell) || cell == other_cell))
}

/// The name of a cell's node. Spreadsheets and pandas may write the node 7 as `7.0`, `7,00` or `7.0E+00`.
pub(crate) fn node_name(cell: &str) -> Cow<'_, str> {
    let name = composed(cell);
    let number = name.contains(['.', ',', '+']).then(|| name.replace(',', ".").parse::<f64>().ok()).flatten();
    // Three zeros after the mark are more likely thousands.
    let whole =
        number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15 && !name.ends_with("000"));
    whole.map_or(name, |whole| whole.to_string().into())
}
