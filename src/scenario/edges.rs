//! Reading an edge list, as NetworkX or a spreadsheet writes it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::spreadsheet::{Line, is_error, lines};
use super::tree::{Origin, Source};
use crate::engine::{Graph, Rules};
use crate::error::Result;
use crate::text::{composed, excerpt, grouped};

/// Titles that mark a header row, less case and punctuation.
const TITLES: [[&str; 2]; 9] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["fromnode", "tonode"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
];

/// How far down a header is looked for, and how many rows choose the delimiter.
const OPENING: usize = 30;

/// Cells are numbered by sorted node name, so the order of the lines changes nothing.
pub(super) fn read_edges(source: Source, header: Option<bool>) -> Result<Graph> {
    let plain = without_asides(&source.text);
    let source = Arc::new(source);
    let at = |line: &Line| Origin::At(source.clone(), line.offset);
    let whole_file = Origin::Named(source.name.as_str().into());
    let is_several_numbers =
        |cell: &str| cell.contains(' ') && cell.split_whitespace().all(|part| part.parse::<f64>().is_ok());
    let splits = |line: &Line| line.cells.len() > 1 && !is_several_numbers(&line.cells[0]);
    let rows_that_split = |delimiter: &u8| lines(&plain, *delimiter).take(OPENING).filter(splits).count();
    // The last of equals wins: blanks may be inside names, and commas inside weights.
    let delimiter = [b' ', b',', b';', b'\t'].into_iter().max_by_key(rows_that_split).unwrap_or(b' ');
    let opening: Vec<Line> = lines(&plain, delimiter).take(OPENING).collect();
    let titled =
        opening.iter().enumerate().find_map(|(index, line)| Some((index + 1, titled_columns(line)?)));
    let (skipped, columns) = match header {
        Some(false) => (0, [0, 1]),
        _ if opening.first().is_some_and(numbers_its_rows) => titled.unwrap_or((1, [1, 2])),
        _ => titled
            .unwrap_or((usize::from(header.unwrap_or_else(|| has_words_above_numbers(&opening))), [0, 1])),
    };

    let mut nodes = Nodes::default();
    let mut edges: Vec<[u32; 2]> = Vec::new();
    // Under a header, cells may be left empty. Otherwise rows of unequal length are no edge list.
    let allows_gaps = skipped > 0 && delimiter != b' ';
    let width = opening.get(skipped - usize::from(allows_gaps)).map_or(0, |line| line.cells.len());
    for line in lines(&plain, delimiter).skip(skipped) {
        let [Some(a), Some(b)] = columns.map(|column| line.cells.get(column).filter(|cell| !cell.is_empty()))
        else {
            return Err(at(&line).error("an edge needs two nodes"));
        };
        if a.contains('\n') || b.contains('\n') {
            return Err(at(&line).error("a quote is not closed"));
        }
        if line.cells.len() > width || (line.cells.len() < width && !allows_gaps) {
            let found = line.cells.len();
            return Err(at(&line).error(format!(
                "has {found} columns where the first line has {width}; write one edge a line, \
                 with commas between names that have blanks"
            )));
        }
        if let Some(gap) = [(a, b), (b, a)].into_iter().find(|(cell, other)| is_gap(cell, other)) {
            return Err(at(&line).error(format!("`{}` is a missing value, not a node", excerpt(gap.0))));
        }
        let [a_node, b_node] = [a, b].map(|cell| nodes.number(cell).map_err(|cause| at(&line).error(cause)));
        let edge = [a_node?, b_node?];
        if edge[0] == edge[1] {
            return Err(at(&line)
                .error(format!("joins `{}` to itself, but an agent cannot attack itself", excerpt(a))));
        }
        edges.push(edge);
        if nodes.0.len() > Rules::MOST_AGENTS as usize || edges.len() as u64 > Graph::MOST_EDGES {
            let (nodes, edges) = (grouped(Rules::MOST_AGENTS), grouped(Graph::MOST_EDGES));
            return Err(at(&line).error(format!("passes the limit of {nodes} nodes or {edges} edges")));
        }
    }
    let Some((_, later)) = edges.split_first() else { return Err(whole_file.error("has no edges")) };
    let first_stands_alone = later.len() > 2 && later.as_flattened().iter().all(|&node| node > 1);
    if header.is_none() && skipped == 0 && first_stands_alone && !is_numeric(&opening[0]) {
        return Err(at(&opening[0])
            .error("may be a header or an edge; say which with `header = true` or `false` under [space]"));
    }

    let mut names: Vec<(String, u32)> = nodes.0.into_values().collect();
    // By length first, which puts whole numbers in their order.
    names.sort_unstable_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    let mut cells = vec![0; names.len()];
    (0..).zip(&names).for_each(|(cell, (_, node))| cells[*node as usize] = cell);
    Ok(Graph::from_edges(cells.len() as u32, edges.iter().map(|edge| edge.map(|node| cells[node as usize]))))
}

/// Blanks out NetworkX's `{attributes}` and keeps its `(0, 1)` nodes in one piece. Offsets stay as they were.
fn without_asides(text: &str) -> String {
    let (mut in_attributes, mut in_tuple) = (false, false);
    let plain = text.bytes().map(|byte| {
        in_attributes = byte != b'\n' && (in_attributes || byte == b'{');
        in_tuple = !matches!(byte, b'\n' | b')') && (in_tuple || byte == b'(');
        match byte {
            b'"' if in_attributes => byte,
            _ if in_attributes => b' ',
            b' ' | b',' if in_tuple => b'_',
            _ => byte,
        }
    });
    String::from_utf8_lossy(&plain.collect::<Vec<u8>>()).into_owned()
}

fn titled_columns(line: &Line) -> Option<[usize; 2]> {
    let bare =
        |cell: &String| cell.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    let titles: Vec<String> = line.cells.iter().map(bare).collect();
    let column = |title| titles.iter().position(|found| found == title);
    TITLES.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// Whether this is the header of a table whose first column is the row number, as pandas and R write it.
fn numbers_its_rows(line: &Line) -> bool {
    let is_title = |cell: &String| !cell.is_empty() && cell.parse::<f64>().is_err();
    let is_index = ["", "id", "index"].iter().any(|title| line.cells[0].eq_ignore_ascii_case(title));
    // Columns that pandas was given no names for are 0 and 1.
    is_index
        && line.cells.len() > 2
        && (line.cells[1..].iter().all(is_title) || line.cells[..3] == ["", "0", "1"])
}

fn is_numeric(line: &Line) -> bool {
    line.cells.iter().take(2).all(|cell| cell.parse::<f64>().is_ok())
}

fn has_words_above_numbers(opening: &[Line]) -> bool {
    let is_words = |line: &Line| line.cells.iter().all(|cell| cell.parse::<f64>().is_err());
    opening.len() > 1 && is_words(&opening[0]) && opening[1..].iter().all(is_numeric)
}

/// Whether a cell stands for a value that was lost. Among names, `Nan` or `NA` may be one of them.
fn is_gap(cell: &str, other_cell: &str) -> bool {
    let is_marker =
        ["na", "nan", "n/a", "null", "none", "inf"].iter().any(|marker| cell.eq_ignore_ascii_case(marker));
    is_error(cell) || (is_marker && other_cell.parse::<f64>().is_ok())
}

/// Each node's name and number, under the name less its letter case and any full stop.
#[derive(Default)]
struct Nodes(FxHashMap<String, (String, u32)>);

impl Nodes {
    /// Numbers nodes as they first appear. A slip in a name would silently split a node, so near twins fail.
    fn number(&mut self, cell: &str) -> Result<u32, String> {
        let (name, next) = (node_name(cell), self.0.len() as u32);
        match self.0.entry(name.trim_end_matches('.').to_lowercase()).or_insert_with(|| (name.clone(), next))
        {
            (known, number) if *known == name => Ok(*number),
            (known, _) => Err(format!(
                "`{}` is nearly the node `{}`; spell them alike, or rename one",
                excerpt(&name),
                excerpt(known)
            )),
        }
    }
}

/// Spreadsheets and pandas may write the node 7 as `7.0`, `7,00` or `7.0E+00`.
fn node_name(cell: &str) -> String {
    let name = composed(cell);
    let number = name.contains(['.', ',', '+']).then(|| name.replace(',', ".").parse::<f64>().ok()).flatten();
    // Three zeros after the mark are more likely thousands.
    let whole =
        number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15 && !name.ends_with("000"));
    whole.map_or(name.into(), |whole| whole.to_string())
}
