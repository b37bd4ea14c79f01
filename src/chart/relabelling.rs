//! Giving the cells of a report's tables the names that its charts have.

use super::data::Data;
use super::values::ValueStyles;

/// Columns of fixed words, which a strategy may happen to be named after.
const OF_WORDS: [&str; 7] = ["kind", "end", "verdict", "move", "state", "status", "detail"];

#[derive(Default)]
pub(crate) struct Relabelling {
    /// Each renamed strategy or group, and its new name.
    renamed: Vec<(String, String)>,
    values: ValueStyles,
}

impl Relabelling {
    pub(super) fn of(data: &Data) -> Relabelling {
        let renamed = data.roster().0.iter().filter(|own| own.label != own.name);
        Relabelling {
            renamed: renamed.map(|own| (own.name.clone(), own.label.clone())).collect(),
            values: data.values.clone(),
        }
    }

    fn name(&self, name: &str) -> Option<&str> {
        self.renamed.iter().find(|(own, _)| own == name).map(|(_, label)| label.as_str())
    }

    /// A column's title, which may end with a strategy's name, as `count_wash` does.
    pub fn title(&self, title: &str) -> String {
        let parts = title.split_once('_').filter(|(start, _)| ["count", "share"].contains(start));
        let renamed = parts.filter(|(_, end)| !["mean", "low", "high", "sd"].contains(end));
        renamed.and_then(|(start, end)| Some(format!("{start}_{}", self.name(end)?))).unwrap_or(title.into())
    }

    /// A cell of the column with this `title`.
    pub fn cell(&self, title: &str, cell: String) -> String {
        let renamed = match cell.split_once('.') {
            _ if self.values.has_key(title) => self.values.label(title, &cell).map(String::from),
            Some((quantity, name)) if title == "measure" => {
                self.name(name).map(|name| format!("{quantity}.{name}"))
            }
            _ if OF_WORDS.contains(&title)
                || title == "measure"
                || (title != "strategy" && cell.parse::<f64>().is_ok()) =>
            {
                None
            }
            _ => self.name(&cell).map(String::from),
        };
        renamed.unwrap_or(cell)
    }
}
