//! Results as bytes, for another process of the same release. Only a result folder opens in later releases.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::open::open;
use crate::error::{Error, Result};
use crate::results::cursor::TablePlace;
use crate::results::metadata::Metadata;
use crate::results::table::Tables;
use crate::results::{GamesInMemory, Results};
use crate::scenario::inputs::Paths;
use crate::scenario::loader::Loader;
use crate::text::excerpt;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The parts that go as JSON, since some of their fields are optional.
#[derive(Serialize, Deserialize)]
struct Description {
    metadata: Metadata,
    /// The metadata of the games, the scenario's values, and where its agents are.
    played: Option<(Metadata, Value, Paths)>,
}

#[derive(Serialize, Deserialize)]
enum PackedTables {
    Memory(Vec<u8>),
    Folder(PathBuf),
}

#[derive(Serialize, Deserialize)]
struct PackedResults<'a> {
    description: String,
    tables: PackedTables,
    records: Cow<'a, [u8]>,
    /// The scenario's files that were read whole.
    files: BTreeMap<String, Arc<str>>,
    parts: Vec<PackedResults<'a>>,
    played: u64,
}

impl PackedResults<'_> {
    fn of(results: &Results) -> Result<PackedResults<'_>> {
        let played = results.games.as_ref().zip(results.scenario.as_ref());
        let description = Description {
            metadata: results.metadata.clone(),
            played: played.map(|(games, scenario)| {
                (games.metadata.clone(), json!(scenario.to_values()), scenario.paths().clone())
            }),
        };
        let inputs = played.into_iter().flat_map(|(_, scenario)| scenario.inputs());
        let (tables, parts) = match results.source.place() {
            TablePlace::Memory(tables) => (PackedTables::Memory(tables), &results.parts[..]),
            TablePlace::Folder(folder) => (PackedTables::Folder(folder.into()), &[][..]),
        };
        Ok(PackedResults {
            description: serde_json::to_string(&description).map_err(Error::failed)?,
            tables,
            records: played.map_or(&[][..], |(games, _)| &games.records).into(),
            files: inputs.filter_map(|(name, input)| Some((name, input.source?))).collect(),
            parts: parts.iter().map(PackedResults::of).collect::<Result<_>>()?,
            played: results.played,
        })
    }

    fn unpack(self, loader: &Loader) -> Result<Results> {
        let Description { metadata, played } =
            serde_json::from_str(&self.description).map_err(Error::input)?;
        let mut results = match self.tables {
            PackedTables::Memory(tables) => {
                Results::new(metadata, postcard::from_bytes::<Tables>(&tables).map_err(Error::input)?)
            }
            PackedTables::Folder(folder) => Some(open(&folder)?)
                .filter(|there| there.metadata.has_tables_of(&metadata))
                .ok_or_else(|| {
                    Error::reading(&folder, "other results have been written there since these were pickled")
                })?,
        };
        if let Some((metadata, values, paths)) = played {
            results.scenario = Some(loader.restore(&metadata.name, &values, self.files, paths)?);
            results.games = Some(GamesInMemory { metadata, records: self.records.into() }.into());
        }
        let parts = self.parts.into_iter().map(|part| part.unpack(loader)).collect::<Result<_>>()?;
        Ok(Results { parts, played: self.played, ..results })
    }
}

impl Results {
    /// The results for Python's `pickle`. Those in a folder are packed as that folder's path.
    #[doc(hidden)]
    pub fn pack(&self) -> Result<Vec<u8>, Error> {
        postcard::to_stdvec(&(RELEASE, PackedResults::of(self)?)).map_err(Error::failed)
    }

    /// The results that [`Results::pack`] gave.
    #[doc(hidden)]
    pub fn unpack(loader: &Loader, bytes: &[u8]) -> Result<Results, Error> {
        let (release, rest): (&str, _) = postcard::take_from_bytes(bytes).map_err(Error::input)?;
        if release != RELEASE {
            return Err(Error::input(format!(
                "these results were pickled by rockbluff {}; unpickle them with that version, and `save` \
                 them as a folder",
                excerpt(release)
            )));
        }
        postcard::from_bytes::<PackedResults>(rest).map_err(Error::input)?.unpack(loader)
    }
}
