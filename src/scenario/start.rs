//! Reading `space.start`: the cells of some founders, from a CSV file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use super::network::node_name;
use super::setup::Member;
use super::space::{SpaceSettings, StartingPlaces};
use super::spreadsheet::{SheetRow, TOP, best_delimiter, is_number, lines_of_nodes, opening};
use super::tree::{Label, Node, Origin, Source};
use crate::error::Result;
use crate::text::{counted, excerpt, fold, grouped, without_guard};

/// The columns of a file. A lattice's cell has a row and a column, or else the number of a node.
enum StartColumns {
    ByNode([usize; 2]),
    ByRow([usize; 3]),
}

impl StartColumns {
    fn titled(row: &SheetRow) -> Option<StartColumns> {
        let place = |titles: &[&str]| row.cells.iter().position(|cell| titles.contains(&fold(cell).as_str()));
        let strategy = place(&["strategy"])?;
        let by_row = place(&["row"])
            .zip(place(&["column", "col"]))
            .map(|(row, column)| StartColumns::ByRow([row, column, strategy]));
        by_row.or(place(&["node"]).map(|node| StartColumns::ByNode([node, strategy])))
    }

    /// The columns of a file without a header, from its first row.
    fn untitled(row: &SheetRow, is_lattice: bool) -> Option<StartColumns> {
        match &row.cells[..] {
            [row, column, _] if is_lattice && (is_number(row) || is_number(column)) => {
                Some(StartColumns::ByRow([0, 1, 2]))
            }
            [node, _] if !is_lattice || is_number(node) => Some(StartColumns::ByNode([0, 1])),
            _ => None,
        }
    }

    fn places(&self) -> &[usize] {
        match self {
            StartColumns::ByNode(places) => places,
            StartColumns::ByRow(places) => places,
        }
    }
}

/// Finds the cells of a space by what a file calls them.
struct CellFinder<'a> {
    space: &'a SpaceSettings,
    by_name: FxHashMap<&'a str, u32>,
}

impl CellFinder<'_> {
    fn find(&self, texts: &[&str]) -> Result<u32, String> {
        let below = |what: &str, text: &str, count: u32| {
            let cause = || format!("expected a {what} from 0 to {}, found `{}`", count - 1, excerpt(text));
            node_name(text).parse().ok().filter(|&number: &u32| number < count).ok_or_else(cause)
        };
        match (texts, self.space.lattice_width()) {
            (&[row, column], Some(width)) => {
                Ok(below("row", row, self.space.cells() / width)? * width + below("column", column, width)?)
            }
            (&[node], _) if self.by_name.is_empty() => below("node", node, self.space.cells()),
            (&[node], _) => {
                let spellings = [node, &node_name(node), without_guard(node)];
                let cell = spellings.iter().find_map(|name| self.by_name.get(name));
                cell.copied().ok_or_else(|| format!("the network has no node `{}`", excerpt(node)))
            }
            _ => Err("only a lattice has rows and columns; name each cell in a column `node`".into()),
        }
    }
}

/// Reads the `file` of starting places. `find` gives the folded name of the strategy that an entry's label names.
pub(super) fn read_start(
    file: &Node,
    space: &SpaceSettings,
    population: &[Member],
    inputs: &Inputs,
    find: &dyn Fn(&Node) -> Result<String>,
) -> Result<Arc<StartingPlaces>> {
    let names: Vec<&str> = population.iter().map(|member| member.strategy.folded.as_str()).collect();
    let circumstances = format!(
        "{:?}",
        (file.path()?, space.cells(), space.lattice_width(), space.node_names().as_ptr(), &names)
    );
    let start = inputs
        .start(circumstances, || read_places(file, Arc::new(inputs.source(file)?), space, &names, find))?;
    match population.iter().zip(&start.counts).find(|(member, placed)| **placed > member.count) {
        None => Ok(start),
        Some((member, &placed)) => Err(file.error(format!(
            "places {} of {}, but [population] has only {}; placed agents count towards [population], so \
             raise the number there",
            counted(placed, "agent"),
            excerpt(&member.strategy.name),
            grouped(member.count)
        ))),
    }
}

fn read_places(
    file: &Node,
    source: Arc<Source>,
    space: &SpaceSettings,
    names: &[&str],
    find: &dyn Fn(&Node) -> Result<String>,
) -> Result<StartingPlaces> {
    let is_lattice = space.lattice_width().is_some();
    let Some((delimiter, header, columns)) = find_columns(&source.text, is_lattice) else {
        let titles = if is_lattice { "row,column,strategy" } else { "node,strategy" };
        return Err(file.error(format!(
            "{} needs a header row `{titles}`, and a row for each agent",
            excerpt(&source.name)
        )));
    };
    let cells =
        CellFinder { space, by_name: space.node_names().iter().map(AsRef::as_ref).zip(0..).collect() };
    let (mut kinds, mut strategies) =
        (vec![None; space.cells() as usize], FxHashMap::<String, u8>::default());
    let is_agent = |row: &SheetRow| {
        let is_comment = row.is_tagged && !cells.by_name.contains_key(row.cells[0].as_str());
        // Files that were joined end to end repeat their header.
        !is_comment
            && header.as_ref().is_none_or(|header| row.offset > header.offset && row.cells != header.cells)
    };
    for row in lines_of_nodes(&source.text, delimiter).filter(is_agent) {
        let origin = Origin::At(source.clone(), row.offset);
        if row.has_open_quote {
            return Err(origin.error("a quote is not closed"));
        }
        let texts = texts_of(&row, header.as_ref(), columns.places()).map_err(|cause| origin.error(cause))?;
        let (name, place) = texts.split_last().expect("there is a column of strategies");
        if !strategies.contains_key(*name) {
            let folded = find(&Node { label: Label::new("", name), origin: origin.clone(), ..file.clone() })?;
            let absent = || origin.error(format!("{} is not in [population]", excerpt(name)));
            strategies.insert(
                (*name).into(),
                names.iter().position(|own| *own == folded).ok_or_else(absent)? as u8,
            );
        }
        if kinds[cells.find(place).map_err(|cause| origin.error(cause))? as usize]
            .replace(strategies[*name])
            .is_some()
        {
            return Err(origin.error("an earlier row has the same cell"));
        }
    }
    let places: Vec<(u32, u8)> = (0..).zip(kinds).filter_map(|(cell, kind)| Some((cell, kind?))).collect();
    if places.is_empty() {
        return Err(file.error(format!("{} has no rows below its header", excerpt(&source.name))));
    }
    let (mut counts, mut hasher) = (vec![0; names.len()], blake3::Hasher::new());
    for &(cell, kind) in &places {
        counts[usize::from(kind)] += 1;
        hasher.update(&cell.to_le_bytes()).update(names[usize::from(kind)].as_bytes()).update(&[0]);
    }
    Ok(StartingPlaces { places, counts, digest: hasher.finalize().to_hex()[..16].into() })
}

/// The delimiter, any header, and the columns.
fn find_columns(text: &str, is_lattice: bool) -> Option<(u8, Option<SheetRow>, StartColumns)> {
    let with = |text: &str, delimiter: u8| {
        let mut top: Vec<SheetRow> =
            lines_of_nodes(text, delimiter).filter(|row| !row.is_tagged).take(TOP).collect();
        match top.iter().enumerate().find_map(|(place, row)| Some((place, StartColumns::titled(row)?))) {
            Some((place, columns)) => Some((delimiter, Some(top.swap_remove(place)), columns)),
            None => Some((delimiter, None, StartColumns::untitled(top.first()?, is_lattice)?)),
        }
    };
    with(
        opening(text),
        best_delimiter(text, |text, own| with(text, own).map(|(_, header, _)| header.is_some())),
    )
}

/// The texts of a `row` at these `places`.
fn texts_of<'a>(
    row: &'a SheetRow,
    header: Option<&SheetRow>,
    places: &[usize],
) -> Result<Vec<&'a str>, String> {
    let width = header.map_or(places.len(), |header| header.width);
    // R's `write.table` quotes its row names, and gives them no title.
    let has_name = header.is_some_and(|header| header.starts_quoted)
        && row.starts_quoted
        && row.cells.len() == width + 1;
    let cells = &row.cells[usize::from(has_name)..];
    if cells.len() > width {
        return Err(format!("has {} cells where {width} were expected", cells.len()));
    }
    let text = |&place: &usize| cells.get(place).map(String::as_str).filter(|text| !text.is_empty());
    places
        .iter()
        .map(text)
        .collect::<Option<_>>()
        .ok_or_else(|| "a cell is empty; each row needs a place and a strategy".into())
}
