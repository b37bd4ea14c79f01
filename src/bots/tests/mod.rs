//! What the runner is told about outside agents, with real processes.

mod folder;
mod provenance;
mod repetition;
