//! A result folder as a source of tables.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::directory::Directory;
use super::manifest::Manifest;
use crate::error::{Error, Result};
use crate::order::Order;
use crate::results::Results;
use crate::results::cell::Cell;
use crate::results::cursor::{Cursor, Rows, TablePlace, TableSource};
use crate::scenario::Scenario;
use crate::scenario::inputs::Paths;
use crate::text::{counted, decode, grouped, without_guard};

const ADVICE: &str = "repeat the command that made the folder to write it again";
const LARGEST_TEXT: u64 = 1 << 30;

struct CsvReader {
    directory: Directory,
    /// The directory's path, which holds when the working folder changes.
    absolute: PathBuf,
    files: Vec<String>,
    manifest: Manifest,
}

/// The results in a folder whose tables are all there.
pub(crate) fn results(directory: &Directory, manifest: &Manifest) -> Results {
    let files: Vec<String> =
        manifest.files.iter().filter(|name| Directory::is_plain_name(name)).cloned().collect();
    let absolute = std::path::absolute(directory.path()).unwrap_or_else(|_| directory.path().into());
    let reader = CsvReader {
        directory: directory.clone(),
        absolute,
        files: files.clone(),
        manifest: manifest.clone(),
    };
    let folder = Some(directory.path().into());
    Results { folder, files, ..Results::new(manifest.metadata.clone(), reader) }
}

impl CsvReader {
    fn has(&self, file: &str) -> bool {
        self.files.iter().any(|own| own == file) && self.directory.has(file)
    }

    /// Fails if the folder now holds another experiment. Files may be read long after it was opened.
    fn check_unchanged(&self) -> Result<()> {
        match Manifest::read(&self.directory) {
            Ok(Ok(now)) if !now.metadata.has_tables_of(&self.manifest.metadata) => Err(Error::reading(
                self.directory.path(),
                "other results have been written there since these were opened; open the folder again",
            )),
            _ => Ok(()),
        }
    }
}

fn ends_a_line(file: &mut File) -> std::io::Result<bool> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    file.rewind()?;
    Ok(matches!(last, [b'\n' | b'\r']))
}

impl TableSource for CsvReader {
    fn open(&self, table: &str) -> Result<Option<Cursor<'_>>> {
        self.check_unchanged()?;
        let name = format!("{table}.csv");
        if !self.has(&name) {
            return Ok(None);
        }
        let (path, mut file) = (self.directory.path_of(&name), self.directory.open_to_read(&name)?);
        if !ends_a_line(&mut file).unwrap_or(false) {
            return Err(Error::reading(&path, format!("it is empty or cut short; {ADVICE}")));
        }
        let (reader, expected) = (csv::Reader::from_reader(file), self.manifest.rows.get(&name).copied());
        let mut rows = CsvRows { path, reader, row: csv::StringRecord::new(), seen: 0, expected };
        rows.row = rows.reader.headers().map_err(|cause| Error::reading(&rows.path, cause))?.clone();
        Ok(Some(Cursor::new((0..rows.row.len()).map(|column| rows.cell(column).to_string()).collect(), rows)))
    }

    fn tables(&self) -> Vec<String> {
        let present = self.files.iter().filter(|name| self.directory.has(name));
        let mut names: Vec<String> =
            present.filter_map(|name| Some(name.strip_suffix(".csv")?.into())).collect();
        names.order();
        names
    }

    fn text(&self, file: &str) -> Result<Option<String>> {
        self.check_unchanged()?;
        let read = || decode(&self.directory.read(file, LARGEST_TEXT)?, &self.directory.path_of(file));
        self.has(file).then(read).transpose()
    }

    fn place(&self) -> TablePlace<'_> {
        TablePlace::Folder(&self.absolute)
    }

    fn scenario(&self) -> Result<Scenario> {
        self.manifest.described_scenario(self.directory.path())
    }

    fn copies(&self) -> Option<Paths> {
        self.manifest.copies_in(self.directory.path())
    }
}

struct CsvRows {
    path: PathBuf,
    reader: csv::Reader<File>,
    row: csv::StringRecord,
    seen: u64,
    expected: Option<u64>,
}

impl Rows for CsvRows {
    fn advance(&mut self) -> Result<bool> {
        let has_row =
            self.reader.read_record(&mut self.row).map_err(|cause| Error::reading(&self.path, cause))?;
        self.seen += u64::from(has_row);
        if let Some(expected) = self.expected.filter(|&expected| !has_row && expected != self.seen) {
            let (seen, expected) = (counted(self.seen, "row"), grouped(expected));
            let cause = format!("it has {seen}, and {expected} were written; {ADVICE}");
            return Err(Error::reading(&self.path, cause));
        }
        Ok(has_row)
    }

    /// The cell's text, less any apostrophe that kept it from being a formula.
    fn cell(&self, column: usize) -> Cell<'_> {
        let text = &self.row[column];
        Cell::Text(without_guard(text))
    }

    fn file(&self) -> &Path {
        &self.path
    }

    fn line(&self) -> u64 {
        self.row.position().map_or(0, |position| position.line())
    }
}
