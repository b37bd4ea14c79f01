//! Exact mathematics: equilibria of a fight, duels of machines, the replicator equation and the Fermi rule.

pub(crate) mod duel;
pub(crate) mod equilibrium;
pub(crate) mod fermi;
pub(crate) mod replicator;
pub(crate) mod rest_points;
pub(crate) mod share_bounds;
