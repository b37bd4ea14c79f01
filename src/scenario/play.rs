//! The sorts of strategy.

use std::sync::Arc;

use crate::bots::declaration::OutsideStrategy;
use crate::model::matrix_game::MixedStrategy;
use crate::model::strategy::custom::Strategy;
use crate::model::strategy::learners::Learning;
use crate::model::strategy::machine::Machine;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a definition is made once, and shared")]
pub(crate) enum Play {
    Machine(Machine),
    /// Fixed odds in a game of more actions than a machine has.
    Mixed(MixedStrategy),
    Learner(Learning),
    Rust(Arc<dyn Strategy>),
    Outside(OutsideStrategy),
    /// A Python object in the caller's own process. It plays only a single duel, and no scenario has one.
    Instance,
}
