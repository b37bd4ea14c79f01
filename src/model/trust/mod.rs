//! What agents can know beyond their own fights: warnings of a lie, and reputations.

pub(crate) mod audience;
mod masks;
pub(crate) mod norm;
mod private;
pub(crate) mod settings;
pub(crate) mod signals;

pub(crate) use audience::{Audience, OpinionScope};
pub(crate) use norm::Norm;
pub(crate) use settings::{Detection, Reputation};
pub use signals::Cues;
pub(crate) use signals::Signals;
