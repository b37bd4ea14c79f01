//! Exact mathematics: equilibria of a fight, duels of machines, the replicator equation, and the chains of a crowd.

pub(crate) mod crowd_rule;
pub(crate) mod distribution;
pub(crate) mod duel;
pub(crate) mod equilibrium;
pub(crate) mod replicator;
pub(crate) mod rest_points;
pub(crate) mod share_bounds;
mod square_matrix;
