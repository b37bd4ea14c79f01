//! The keys of `[measure]` and `[precision]`, and `[groups]`.

use super::declaration::keys;
use crate::error::Result;
use crate::scenario::field::is_spelt;
use crate::scenario::measure::is_in_points;
use crate::scenario::setup::{Group, Measuring, Precision, Setup};
use crate::scenario::tree::{Label, Node};

const MOST_GROUPS: usize = 250;

keys! {
    pub(super) struct MeasureKeys in "measure"(rounds: u32) {
        from_round: u32 = second_half(rounds), |node| read_round(node, rounds)
            => affects(|Setup { measuring, stop, .. }| {
                (measuring.from_round != second_half(stop.rounds)).then_some(measuring.from_round.into())
            });
    }
}

keys! {
    pub(super) struct PrecisionKeys in "precision"() {
        measures: Vec<String> = Vec::new(), read_names;
        within: Option<f64> = None, |node| read_margin(node, &measures).map(Some);
    }
}

fn second_half(rounds: u32) -> u32 {
    rounds / 2 + 1
}

fn read_round(node: &Node, rounds: u32) -> Result<u32> {
    node.whole(0..=rounds)
        .map_err(|_| node.expected(format!("a round from 0 to {rounds}, which is `rounds`")))
}

fn read_margin(node: &Node, measures: &[String]) -> Result<f64> {
    let is_in_points = !measures.is_empty() && measures.iter().all(|name| is_in_points(name));
    let margin = node.number().filter(|number| 0.0 < *number && (*number < 0.5 || is_in_points));
    margin.ok_or_else(|| node.expected("a number between 0 and 0.5, such as 0.02 for ±2 percentage points"))
}

fn read_names(node: &Node) -> Result<Vec<String>> {
    match node.items() {
        [] => Err(node.error("names no measure; leave it out to mean every strategy's dominance")),
        items => items.iter().map(|item| item.text().map(String::from)).collect(),
    }
}

/// Reads `[measure]`, `[groups]` and `[precision]`. `strategies` are the folded names in `[population]`. `find`
/// gives the folded name of the strategy that an entry's label names.
pub(crate) fn read_measuring(
    root: &Node,
    rounds: u32,
    strategies: &[&str],
    find: impl Fn(&Node) -> Result<String>,
) -> Result<Measuring> {
    let MeasureKeys { from_round } = MeasureKeys::read(root.get("measure"), rounds)?;
    let entries = root.entries_of("groups")?;
    if let Some(table) = root.get("groups").filter(|_| entries.len() > MOST_GROUPS) {
        return Err(table.error(format!("has {} groups; the limit is {MOST_GROUPS}", entries.len())));
    }
    let read_precision = |table: &Node| {
        let PrecisionKeys { within, measures } = PrecisionKeys::read(Some(table))?;
        Ok(Precision { within: table.needs(within, "within")?, measures })
    };
    Ok(Measuring {
        from_round,
        groups: entries.iter().map(|entry| read_group(entry, strategies, &find)).collect::<Result<_>>()?,
        precision: root.get("precision").map(read_precision).transpose()?,
    })
}

fn read_group(entry: &Node, strategies: &[&str], find: impl Fn(&Node) -> Result<String>) -> Result<Group> {
    let name = entry.name()?;
    if strategies.iter().any(|strategy| is_spelt(strategy, &entry.label.folded)) {
        return Err(entry.error("is also the name of a strategy; give the group a different name"));
    }
    let member =
        |item: &Node| find(&Node { label: Label::new(&entry.label.key, item.text()?), ..item.clone() });
    match entry.items() {
        [] => Err(entry.error("has no strategies")),
        items => Ok(Group { name: name.into(), members: items.iter().map(member).collect::<Result<_>>()? }),
    }
}
