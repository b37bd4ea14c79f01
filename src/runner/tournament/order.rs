//! The order to a Python host to lead a tournament. `bots/python/transcript.rs` has the exchange.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::worlds::{Blueprint, Itinerary};
use crate::model::random::Seed;

/// The start of an order. A host loads the engine from its file, which an upgrade may have replaced.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), ":");

#[derive(Serialize, Deserialize)]
pub(super) struct TournamentOrder<'a> {
    pub blueprint: Blueprint<'a>,
    pub seed: Seed,
    pub itinerary: Itinerary,
    pub is_strict: bool,
}

impl TournamentOrder<'_> {
    /// The order as one word of text.
    pub fn encode(&self) -> String {
        VERSION.to_owned() + &STANDARD.encode(postcard::to_stdvec(self).expect("an order is plain data"))
    }

    #[cfg_attr(not(unix), expect(dead_code))]
    pub fn decode(text: &str) -> io::Result<Self> {
        let bytes = text.strip_prefix(VERSION).and_then(|rest| STANDARD.decode(rest).ok());
        let order = bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok());
        order.ok_or_else(|| io::Error::other("rockbluff was upgraded while it was in use; restart Python"))
    }
}
