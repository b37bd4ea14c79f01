//! Writing a folder's CSV files.

use std::collections::BTreeMap;

use super::directory::{Directory, NewFile};
use super::keeper::Keeper;
use crate::error::Result;
use crate::results::cell::{Billionths, Cell, CellSink};
use crate::results::csv_text::CsvText;
use crate::results::sink::{Schema, Sink, TableHeader};

/// Rows as the text of their CSV files.
#[derive(Default)]
pub(crate) struct CsvWriter {
    tables: Vec<(&'static Schema, CsvText)>,
    texts: BTreeMap<String, String>,
    /// The table of the row under way.
    current: usize,
}

impl CsvWriter {
    /// The name of each file, the bytes for it, and how many rows those are.
    pub fn into_files(self) -> impl Iterator<Item = (String, Vec<u8>, u64)> {
        let tables = self.tables.into_iter().map(|(schema, text)| (schema.file(), text.bytes, text.rows));
        tables.chain(self.texts.into_iter().map(|(file, text)| (file, text.into_bytes(), 0)))
    }
}

impl CellSink for CsvWriter {
    fn put(&mut self, cell: Cell) {
        self.tables[self.current].1.put(cell);
    }

    fn put_whole(&mut self, whole: i64) {
        self.tables[self.current].1.put_whole(whole);
    }

    fn put_rounded(&mut self, number: Billionths) {
        self.tables[self.current].1.put_rounded(number);
    }
}

impl Sink for CsvWriter {
    fn start_row(&mut self, schema: &'static Schema) {
        if self.tables.get(self.current).is_some_and(|(own, _)| std::ptr::eq(*own, schema)) {
            return;
        }
        self.current = self.tables.iter().position(|(own, _)| own.name == schema.name).unwrap_or_else(|| {
            self.tables.push((schema, CsvText::default()));
            self.tables.len() - 1
        });
    }

    fn end_row(&mut self) {
        self.tables[self.current].1.end_row();
    }

    fn csv_text(&mut self, schema: &'static Schema) -> Option<&mut CsvText> {
        self.start_row(schema);
        Some(&mut self.tables[self.current].1)
    }

    fn add_text(&mut self, file: &str, text: &str) {
        self.texts.entry(file.into()).or_default().push_str(text);
    }
}

/// A folder's tables while they are written. They appear only on [`CsvFiles::commit`].
pub(crate) struct CsvFiles<'a> {
    directory: &'a Directory,
    files: BTreeMap<String, (NewFile<'a>, u64)>,
}

impl<'a> CsvFiles<'a> {
    pub fn create(directory: &'a Directory, tables: &[TableHeader]) -> Result<CsvFiles<'a>> {
        let (mut files, mut headers) = (CsvFiles { directory, files: BTreeMap::new() }, CsvWriter::default());
        for TableHeader { schema, titles } in tables {
            headers.start_row(schema);
            titles.iter().for_each(|title| headers.put(Cell::Text(title)));
            headers.end_row();
        }
        files.append(headers)?;
        files.files.values_mut().for_each(|(_, rows)| *rows = 0);
        Ok(files)
    }

    pub fn append(&mut self, writer: CsvWriter) -> Result<()> {
        for (name, bytes, more_rows) in writer.into_files() {
            if !self.files.contains_key(&name) {
                self.files.insert(name.clone(), (self.directory.new_file(&name)?, 0));
            }
            let (file, rows) = self.files.get_mut(&name).expect("the file has been created");
            file.write(&bytes)?;
            *rows += more_rows;
        }
        Ok(())
    }

    /// Returns the rows of each CSV file.
    pub fn commit(self, keeper: &mut Keeper) -> Result<BTreeMap<String, u64>> {
        let mut counts = BTreeMap::new();
        for (name, (file, rows)) in self.files {
            keeper.commit(file)?;
            counts.extend(name.ends_with(".csv").then_some((name, rows)));
        }
        Ok(counts)
    }
}
