//! The rules of the game and of evolution, and their mathematics. Nothing here does I/O or starts a thread.

// Each module imports only from those above it. Blank lines keep the formatter from sorting them.

pub(crate) mod units;

pub(crate) mod game;

pub(crate) mod matrix_game;

pub(crate) mod random;

pub(crate) mod samplers;

pub(crate) mod trust;

pub(crate) mod engine;

pub(crate) mod process;

pub(crate) mod strategy;

pub(crate) mod theory;
