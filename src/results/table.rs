//! Tables in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cell::{Cell, CellSink};
use super::cursor::{Column, Cursor, Rows, TablePlace, TableSource};
use super::sink::{ColumnKind, Schema, Sink, TableHeader};
use crate::error::Result;
use crate::order::Order;
use crate::scenario::keys::takes_decimals;

/// A cell whose text, if any, is a part of the table's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum StoredCell {
    Empty,
    Whole(i64),
    Real(f64),
    Text { start: usize, length: u32 },
}

/// The type that an array needs, to hold whatever a column can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColumnType {
    /// Whole numbers, none of which is missing.
    Whole,
    /// Numbers that can have decimals, or can be missing.
    Real,
    /// The `true` and `false` of a swept key.
    Flag,
    /// Names, words and sentences.
    Text,
}

/// A whole table, with the columns and values of its CSV file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    header: Vec<String>,
    /// The columns' types. The list is empty in the tables of [`Tables`], which are only read through a cursor.
    types: Vec<ColumnType>,
    /// The cells, row by row.
    cells: Vec<StoredCell>,
    text: String,
}

impl Table {
    /// Twice the size of a cell, since a table is copied when it is asked for.
    pub(crate) const BYTES_OF_A_CELL: usize = 2 * size_of::<StoredCell>();

    fn new(header: Vec<String>) -> Table {
        Table { header, ..Table::default() }
    }

    pub(crate) fn with_columns(columns: Vec<(String, ColumnType)>) -> Table {
        let (header, types) = columns.into_iter().unzip();
        Table { header, types, ..Table::default() }
    }

    /// The columns' titles.
    pub fn columns(&self) -> &[String] {
        &self.header
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.cells.len().checked_div(self.header.len()).unwrap_or(0)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The cells under a title, from the top.
    pub fn column(&self, title: &str) -> Option<impl Iterator<Item = Cell<'_>> + use<'_>> {
        let column = self.header.iter().position(|own| own == title)?;
        Some((0..self.len()).map(move |row| self.cell(row, column)))
    }

    /// The type of the column under a title. It does not depend on the results.
    pub fn column_type(&self, title: &str) -> Option<ColumnType> {
        self.types.get(self.header.iter().position(|own| own == title)?).copied()
    }

    /// The type of a column that no schema has. Some keys take either numbers or words, so their values decide.
    fn type_of_key(&self, title: &str) -> ColumnType {
        let all = |fits: fn(&str) -> bool| {
            let mut cells = self.column(title).into_iter().flatten();
            cells.all(|cell| matches!(cell, Cell::Text(text) if fits(text)))
        };
        if self.is_empty() || !(title.contains('.') || title.eq_ignore_ascii_case("rounds")) {
            ColumnType::Text
        } else if !takes_decimals(title) && all(|text| text.parse::<i64>().is_ok()) {
            ColumnType::Whole
        } else if all(|text| Cell::Text(text).number().is_some()) {
            ColumnType::Real
        } else if all(|text| text.parse::<bool>().is_ok()) {
            ColumnType::Flag
        } else {
            ColumnType::Text
        }
    }

    fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        match self.cells[row * self.header.len() + column] {
            StoredCell::Empty => Cell::Empty,
            StoredCell::Whole(whole) => Cell::Whole(whole),
            StoredCell::Real(real) => Cell::Real(real),
            StoredCell::Text { start, length } => Cell::Text(&self.text[start..][..length as usize]),
        }
    }

    pub(crate) fn put(&mut self, cell: Cell) {
        self.cells.push(match cell {
            Cell::Empty | Cell::Text("") => StoredCell::Empty,
            Cell::Whole(whole) => StoredCell::Whole(whole),
            Cell::Real(real) => StoredCell::Real(real),
            Cell::Text(text) => {
                self.text.push_str(text);
                StoredCell::Text { start: self.text.len() - text.len(), length: text.len() as u32 }
            }
        });
    }

    fn append(&mut self, other: Table) {
        if self.cells.is_empty() {
            (self.cells, self.text) = (other.cells, other.text);
            return;
        }
        self.cells.extend(other.cells.into_iter().map(|cell| match cell {
            StoredCell::Text { start, length } => StoredCell::Text { start: start + self.text.len(), length },
            cell => cell,
        }));
        self.text.push_str(&other.text);
    }

    /// Reads all rows. A column that none of the `schemas` knows is text, unless it has the sweep points' numbers.
    pub(crate) fn read(mut cursor: Cursor, schemas: &[&Schema]) -> Result<Table> {
        let kind = |title: &String| {
            schemas
                .iter()
                .find_map(|schema| schema.kind_of(title))
                .or((title == "point").then_some(ColumnKind::Whole))
        };
        let kinds: Vec<_> = cursor.header.iter().map(kind).collect();
        let mut table = Table::new(cursor.header.clone());
        while cursor.advance()? {
            for (column, kind) in (0..).map(Column).zip(&kinds) {
                table.put(match kind {
                    None | Some(ColumnKind::Text | ColumnKind::Keys) => cursor.cell(column),
                    _ if cursor.is_empty(column) => Cell::Empty,
                    Some(ColumnKind::Whole | ColumnKind::OptionalWhole) => Cell::Whole(cursor.whole(column)?),
                    Some(_) => Cell::Real(cursor.number(column)?),
                });
            }
        }
        let types = table.header.iter().zip(kinds).map(|(title, kind)| match kind {
            Some(ColumnKind::Whole) => ColumnType::Whole,
            Some(ColumnKind::OptionalWhole | ColumnKind::Real) => ColumnType::Real,
            Some(_) => ColumnType::Text,
            None => table.type_of_key(title),
        });
        table.types = types.collect();
        Ok(table)
    }
}

/// All the tables of some results, or of a stretch of their points.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tables {
    tables: Vec<(Cow<'static, str>, Table)>,
    texts: BTreeMap<String, String>,
    /// The table of the row under way.
    current: usize,
}

impl Tables {
    /// Tables with a header and no rows.
    pub fn new(headers: &[TableHeader]) -> Tables {
        let table = |header: &TableHeader| (header.schema.name.into(), Table::new(header.titles.clone()));
        Tables { tables: headers.iter().map(table).collect(), ..Tables::default() }
    }

    /// Writes the rows into tables with more columns, which the `headers` have. Each row begins with the `first` cells.
    /// A count that a table here lacks is 0, and any other cell is empty.
    pub fn copy_to(&self, sink: &mut dyn Sink, headers: &[TableHeader], first: &[Cell]) {
        for TableHeader { schema, titles } in headers {
            let Some((_, table)) = self.tables.iter().find(|(name, _)| *name == schema.name) else {
                continue;
            };
            let source = |title: &String| {
                let absent = if schema.kind_of(title) == Some(ColumnKind::Whole) {
                    Cell::Whole(0)
                } else {
                    Cell::Empty
                };
                table.header.iter().position(|own| own == title).ok_or(absent)
            };
            let sources: Vec<_> = titles[first.len()..].iter().map(source).collect();
            for row in 0..table.len() {
                sink.start_row(schema);
                first.iter().for_each(|cell| sink.put(*cell));
                sources.iter().for_each(|source| {
                    sink.put(source.map_or_else(|absent| absent, |column| table.cell(row, column)))
                });
                sink.end_row();
            }
        }
        self.texts.iter().for_each(|(file, text)| sink.add_text(file, text));
    }

    fn index_of(&mut self, name: Cow<'static, str>) -> usize {
        self.tables.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            self.tables.push((name, Table::default()));
            self.tables.len() - 1
        })
    }

    pub fn append(&mut self, later: Tables) {
        for (name, table) in later.tables {
            let place = self.index_of(name);
            self.tables[place].1.append(table);
        }
        later.texts.into_iter().for_each(|(file, text)| self.add_text(&file, &text));
    }
}

impl CellSink for Tables {
    fn put(&mut self, cell: Cell) {
        self.tables[self.current].1.put(cell);
    }
}

impl Sink for Tables {
    fn start_row(&mut self, schema: &'static Schema) {
        self.current = self.index_of(schema.name.into());
    }

    fn end_row(&mut self) {}

    fn add_text(&mut self, file: &str, text: &str) {
        self.texts.entry(file.into()).or_default().push_str(text);
    }
}

impl TableSource for Tables {
    fn open(&self, name: &str) -> Result<Option<Cursor<'_>>> {
        let found = self.tables.iter().find(|(own, _)| *own == name);
        Ok(found.map(|(_, table)| {
            Cursor::new(table.header.clone(), TableRows { table, name: name.into(), seen: 0 })
        }))
    }

    fn tables(&self) -> Vec<String> {
        let mut names: Vec<String> = self.tables.iter().map(|(name, _)| name.to_string()).collect();
        names.order();
        names
    }

    fn place(&self) -> TablePlace<'_> {
        TablePlace::Memory(postcard::to_stdvec(self).expect("tables are plain data"))
    }

    fn text(&self, file: &str) -> Result<Option<String>> {
        Ok(self.texts.get(file).cloned())
    }
}

struct TableRows<'a> {
    table: &'a Table,
    name: PathBuf,
    seen: usize,
}

impl Rows for TableRows<'_> {
    fn advance(&mut self) -> Result<bool> {
        self.seen += 1;
        Ok(self.seen <= self.table.len())
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        self.table.cell(self.seen - 1, column)
    }

    fn file(&self) -> &Path {
        &self.name
    }

    fn line(&self) -> u64 {
        self.seen as u64 + 1
    }
}
