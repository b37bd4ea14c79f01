//! The built-in `nash`, a machine that is made anew for each points table.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::definition::{Definition, Play};
use super::machine::ONLY_STATE;
use crate::model::game::Payoffs;
use crate::model::strategy::machine::{CERTAIN, Machine, Odds};
use crate::model::theory::equilibrium::{Fraction, solve};

pub(super) const NAME: &str = "nash";

const DESCRIPTION: &str = "Plays an equilibrium of one fight under the scenario's points";

const MOST_REMEMBERED: usize = 4096;

pub(super) fn definition(points: &Payoffs) -> Arc<Definition> {
    // Every point of a sweep is resolved, and most share a table.
    static MADE: Mutex<BTreeMap<Payoffs, Arc<Definition>>> = Mutex::new(BTreeMap::new());
    let make = || {
        let moves = solve(points).equilibria[0].odds.map(billionths);
        Definition::provided(NAME, DESCRIPTION, Play::Machine(Machine::memoryless(ONLY_STATE, moves)))
    };
    // In a forked child, the thread that holds the lock may be gone.
    let Ok(mut made) = MADE.try_lock() else { return make() };
    if made.len() > MOST_REMEMBERED {
        made.clear();
    }
    made.entry(*points).or_insert_with(make).clone()
}

/// Rounds odds down. The remainder goes to the likeliest move, so that an unplayed move stays unplayed.
fn billionths(odds: [Fraction; 3]) -> Odds {
    let mut rounded = odds.map(|odds| (odds.numer() * i128::from(CERTAIN) / odds.denom()) as u32);
    let likeliest = (0..3).max_by_key(|&index| rounded[index]).unwrap_or(0);
    rounded[likeliest] += CERTAIN - rounded.iter().sum::<u32>();
    Odds(rounded)
}
