//! Agents, schedules, births and deaths. No I/O, no threads and no concrete strategy.
//!
//! The life cycle is stated once, in [`World`]. It is generic over who decides ([`Deciders`]) and over
//! where agents live (a [`Habitat`]), so a well-mixed run of machines pays for nothing else.

pub(crate) mod arena;
mod cache;
mod cells;
mod census;
mod crowd;
mod deciders;
mod ending;
mod events;
pub(super) mod graph;
mod habitat;
mod kernel;
mod loops;
mod meeting;
mod pairing;
pub(crate) mod rules;
pub(crate) mod script;
mod space;
pub(crate) mod spare;
mod stalemate;
mod topology;
mod world;

pub(crate) use arena::{Arena, Takings, most_fights_in_arena};
pub(crate) use cache::{prefetch, reserve};
pub(crate) use cells::{Adjacency, Lattice, Remainders};
pub(crate) use census::Census;
pub(crate) use crowd::Crowd;
pub(crate) use deciders::{AgentRecord, Cause, Deciders, Decision, Event, Halt, SettledFight};
pub(crate) use ending::{End, Stable, Stop, StopCheck};
pub(crate) use graph::Graph;
pub(crate) use habitat::Habitat;
pub(crate) use loops::rarely;
pub(crate) use pairing::{Pairing, PairingSide};
pub(crate) use rules::{Rules, Schedule, WhenFull};
pub(crate) use script::{Intervention, Quota, Regime, Script};
pub(crate) use space::{Space, passes_of};
pub(crate) use world::World;
