//! The result folder: its manifest, its CSV files and its checkpoint.

pub(crate) mod checkpoint;
pub(crate) mod difference;
pub(crate) mod file;
pub(crate) mod folder;
pub(crate) mod manifest;
pub(crate) mod played;
pub(crate) mod sheet;
pub(crate) mod table;
pub(crate) mod tables;
