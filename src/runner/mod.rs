//! The machinery that plays, stores, resumes, merges and draws an experiment, whichever question it asks.

// Each of these three modules imports only from those above it. Blank lines keep the formatter from sorting them.

pub(crate) mod tournament;

pub(crate) mod choice;
pub(crate) mod each_point;
pub(crate) mod executor;

pub(crate) mod store;

mod answers;
pub(crate) mod check;
pub(crate) mod experiment;
pub(crate) mod forecast;
mod gather;
pub(crate) mod identity;
pub(crate) mod keeping;
pub(crate) mod measured;
pub(crate) mod merge;
pub(crate) mod open;
pub(crate) mod options;
mod outdated;
pub(crate) mod output;
mod packing;
pub(crate) mod plan;
pub(crate) mod plot;
pub(crate) mod question;
mod recorded;
mod report;
pub(crate) mod resume;
mod saved;
mod saving;
pub(crate) mod slurm;
pub(crate) mod study;
pub(crate) mod tabulator;
