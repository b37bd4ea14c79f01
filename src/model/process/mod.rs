//! One tournament of a standard process, on a payoff matrix. No I/O and no threads.
//!
//! [`Process`] picks a kernel by the structure, and by whether the rule updates agents in turn or at once.
//! The tests hold each kernel to a plain statement of the rules, agent by agent.

mod coded_lattice;
mod course;
mod crowd;
mod crowd_generations;
mod crowd_table;
mod earnings;
mod fitness_tree;
mod fought;
mod migration;
mod model;
mod neighbourhood;
mod payoffs;
mod play;
mod population;
mod settings;
mod space;
mod space_generations;
mod standings;
mod stirring;
mod surroundings;
#[cfg(test)]
mod tests;
mod vector;
mod vector_scores;

pub(crate) use course::Course;
pub(crate) use fought::FoughtProcess;
pub(crate) use play::Process;
pub(crate) use population::Population;
pub(crate) use settings::{Aggregate, Fitness, Rule, Structure, UpdateSettings};
