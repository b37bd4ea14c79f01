//! Results as values: records of tournaments, typed tables, estimators, and the prose that all questions share.
//! Nothing here does I/O.

pub(crate) mod by_point;
pub(crate) mod cell;
pub(crate) mod csv_text;
pub(crate) mod cursor;
mod digits;
pub(crate) mod fault_row;
pub(crate) mod lead;
pub(crate) mod main_result;
pub(crate) mod measures;
pub(crate) mod metadata;
pub(crate) mod methods;
pub(crate) mod payoff_error;
pub(crate) mod record;
pub(crate) mod row;
pub(crate) mod sink;
pub(crate) mod stats;
pub(crate) mod summary;
pub(crate) mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use self::cell::Cell;
use self::cursor::{Column, Cursor, TableSource};
use self::metadata::{Metadata, Shard};
use self::row::Row;
use self::sink::ColumnKind;
use crate::error::{Error, Message};
use crate::scenario::Scenario;
use crate::scenario::method_version::MethodVersion;
use crate::text::{advice, excerpt};

/// The games that results in memory were made from, which a folder needs if they are saved later.
pub(crate) struct GamesInMemory {
    /// The metadata before the tables added their findings.
    pub metadata: Metadata,
    /// The bytes of the checkpoint.
    pub records: Vec<u8>,
}

/// The tables of an experiment, in memory or in a result folder. Both give the same values.
///
/// A folder's tables are read when they are asked for.
#[derive(Clone)]
pub struct Results {
    pub(crate) metadata: Metadata,
    pub(crate) source: Arc<dyn TableSource>,
    /// The scenario, or None if the results were opened from a folder.
    pub(crate) scenario: Option<Scenario>,
    pub(crate) games: Option<Arc<GamesInMemory>>,
    /// The results that these were just combined from.
    pub(crate) parts: Vec<Results>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) files: Vec<String>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) played: u64,
}

impl Results {
    pub(crate) fn new(metadata: Metadata, source: impl TableSource + 'static) -> Results {
        Results {
            metadata,
            source: Arc::new(source),
            scenario: None,
            games: None,
            parts: Vec::new(),
            folder: None,
            files: Vec::new(),
            warnings: Vec::new(),
            played: 0,
        }
    }

    /// All rows of the table that `R` belongs to, such as [`SummaryRow`](crate::rows::SummaryRow).
    pub fn rows<R: Row>(&self) -> Result<Vec<R>, Error> {
        self.iter()?.collect()
    }

    /// The rows of a table one by one, for a table that is too large to hold.
    pub fn iter<R: Row>(&self) -> Result<impl Iterator<Item = Result<R, Error>> + use<'_, R>, Error> {
        let (mut cursor, keys) = (self.cursor(R::TABLE)?, self.keys());
        let find = |&(title, kind): &(&str, ColumnKind)| match kind {
            ColumnKind::Keys => keys.iter().map(|key| cursor.column(key)).collect(),
            ColumnKind::CountOfEach | ColumnKind::RealOfEach => Ok((0..cursor.header.len())
                .filter(|&column| cursor.header[column].starts_with(title))
                .map(Column)
                .collect()),
            _ => Ok(cursor.column(title).into_iter().collect()),
        };
        let columns = R::SCHEMA.columns.iter().map(find).collect::<Result<Vec<Vec<Column>>, Error>>()?;
        let mut has_failed = false;
        Ok(std::iter::from_fn(move || {
            if has_failed {
                return None;
            }
            let row = cursor.advance().and_then(|more| more.then(|| R::read(&cursor, &columns)).transpose());
            has_failed = row.is_err();
            row.transpose()
        }))
    }

    /// The rows that `keep` accepts. The others are never held together.
    pub(crate) fn rows_where<R: Row>(&self, keep: impl Fn(&R) -> bool) -> Result<Vec<R>, Error> {
        self.iter()?.filter(|row| row.as_ref().map_or(true, &keep)).collect()
    }

    /// The names of the tables, which are those of the CSV files less their ending.
    pub fn tables(&self) -> Vec<String> {
        self.source.tables()
    }

    /// A file of the results that is no table, such as `evolved.toml`, if there is one.
    pub fn text(&self, file: &str) -> Result<Option<String>, Error> {
        self.source.text(file)
    }

    /// The scenario that was played, unless the results were opened from a folder or made from other results.
    pub fn scenario(&self) -> Option<&Scenario> {
        self.scenario.as_ref()
    }

    /// The scenario, which may be only fit to be described: it need not have the code of its strategies.
    pub(crate) fn described_scenario(&self) -> Result<Scenario, Error> {
        self.scenario.clone().map_or_else(|| self.source.scenario(), Ok)
    }

    pub(crate) fn cursor(&self, table: &str) -> Result<Cursor<'_>, Error> {
        self.source.open(table)?.ok_or_else(|| match &self.folder {
            Some(folder) => Error::reading(&folder.join(format!("{table}.csv")), "there is no such file"),
            None => {
                let advice = advice(table, self.tables());
                Error::input(format!("there is no table `{}`; {advice}", excerpt(table)))
            }
        })
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// The strategies of all sweep points, in the order of the rows.
    pub fn strategies(&self) -> &[String] {
        &self.metadata.shape.strategies
    }

    /// The columns in which sweep points differ: `case`, if there are cases, and the swept keys.
    pub fn keys(&self) -> Vec<String> {
        self.metadata.shape.columns()
    }

    /// The number of sweep points.
    pub fn points(&self) -> u64 {
        self.metadata.shape.points.into()
    }

    /// The scenario's `replicates`, or the budget that stands for them. With `[precision]`, a point may have fewer.
    pub fn replicates(&self) -> u32 {
        self.metadata.shape.replicates
    }

    /// Whether the results were made by the first method version, and some row of a table `is_affected` by that.
    pub(crate) fn has_outdated<R: Row>(&self, is_affected: impl Fn(&R) -> bool) -> bool {
        MethodVersion::of_stored(&self.metadata.scenario) == MethodVersion::First
            && self.iter::<R>().is_ok_and(|rows| rows.flatten().any(|row| is_affected(&row)))
    }

    /// The actions of the results' `[game]`, or None for the game of promises. They are empty if sweep points differ.
    pub(crate) fn actions(&self) -> Option<Vec<String>> {
        let has_game = self.metadata.details.contains_key(Metadata::ACTIONS);
        has_game.then(|| self.metadata.texts(Metadata::ACTIONS).map(String::from).collect())
    }

    /// What a sentence calls the first action of a `[game]`, or None for the game of promises.
    pub(crate) fn first_action(&self) -> Option<String> {
        Some(self.actions()?.first().map_or("the first action".into(), |action| excerpt(action)))
    }

    /// What a `[game]` calls the attacks that `lie_rate` counts, and the defences that `trust_rate` counts.
    pub(crate) fn counted_actions(&self) -> Option<[String; 2]> {
        let first = self.first_action()?;
        let others =
            if let [_, second] = &self.actions()?[..] { excerpt(second) } else { format!("not {first}") };
        Some([others, first])
    }

    /// The shard that the results hold, or None for a whole experiment.
    pub fn shard(&self) -> Option<Shard> {
        self.metadata.shard
    }

    /// One of the command's options or findings, such as `fights` or `faults`. `docs/library.md` lists them.
    pub fn detail(&self, name: &str) -> Cell<'_> {
        match self.metadata.details.get(name).or_else(|| self.metadata.option(name)) {
            Some(Value::Bool(flag)) => Cell::Whole((*flag).into()),
            Some(Value::String(text)) => Cell::Text(text),
            Some(Value::Number(number)) => {
                number.as_i64().map(Cell::Whole).or(number.as_f64().map(Cell::Real)).unwrap_or(Cell::Empty)
            }
            _ => Cell::Empty,
        }
    }

    /// A detail that is a count, or 0.
    pub fn count(&self, detail: &str) -> u64 {
        if let Cell::Whole(count) = self.detail(detail) { count.max(0) as u64 } else { 0 }
    }

    /// The number of games that were played just now, and not found in a checkpoint.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// The warnings that came up while the results were made.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Sentences on how to read the results, such as that more rounds are needed. A folder keeps these.
    pub fn notes(&self) -> Vec<&str> {
        self.metadata.notes()
    }

    /// The result folder, if there is one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The names of the files that rockbluff keeps in that folder.
    pub fn files(&self) -> &[String] {
        &self.files
    }
}

impl std::fmt::Debug for Results {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("Results").field("command", &self.metadata.command).field("name", &self.name()))
            .field("folder", &self.folder)
            .field("tables", &self.tables())
            .finish_non_exhaustive()
    }
}
