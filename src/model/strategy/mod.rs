//! Strategies: machines declared as data, agents written in Rust, and the `Deciders` that play them.

pub(crate) mod custom;
pub(crate) mod genes;
pub(crate) mod informed;
pub(crate) mod informer;
pub(crate) mod learners;
pub(crate) mod machine;
mod machine_graph;
pub(crate) mod machine_table;
pub(crate) mod machines;
mod memory;
pub(crate) mod mixed;
pub(crate) mod outside_agents;
pub(crate) mod with_learners;
