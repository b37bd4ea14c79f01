//! The result folder: its lock, its manifest, its checkpoint, its CSV files, the copies of its inputs, and the
//! hashes that tell its own files from edited ones.

pub(crate) mod checkpoint;
pub(crate) mod copies;
pub(crate) mod csv_reader;
pub(crate) mod csv_writer;
pub(crate) mod directory;
pub(crate) mod folder;
pub(crate) mod keeper;
mod ledger;
pub(crate) mod lock;
pub(crate) mod manifest;
pub(crate) mod mentions;
mod mirror;
