//! Agents in other processes: programs on the line protocol, and Python classes.

pub(crate) mod outsider;
