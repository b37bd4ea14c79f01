//! The built-in `nash`, a machine that is made anew for each points table.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::definition::Definition;
use super::machine::ONLY_STATE;
use super::play::Play;
use crate::model::game::Payoffs;
use crate::model::strategy::machine::{CERTAIN, Machine, Odds};
use crate::model::theory::equilibrium::{Fraction, solve};

pub(super) const NAME: &str = "nash";

const DESCRIPTION: &str = "Plays an equilibrium of one fight under the scenario's points";

const MOST_REMEMBERED: usize = 4096;

/// Where the game `is_symmetric`, it plays the same odds in both roles.
pub(super) fn definition(points: &Payoffs, is_symmetric: bool) -> Arc<Definition> {
    // Every point of a sweep is resolved, and most share a table.
    type Game = (Vec<[i32; 2]>, u8, bool);
    static MADE: Mutex<BTreeMap<Game, Arc<Definition>>> = Mutex::new(BTreeMap::new());
    let make = || {
        let moves = solve(points, is_symmetric).equilibria[0].odds.map(billionths);
        Definition::provided(
            NAME,
            DESCRIPTION,
            Play::Machine(Machine::memoryless(ONLY_STATE, moves, points.actions)),
        )
    };
    // In a forked child, the thread that holds the lock may be gone.
    let Ok(mut made) = MADE.try_lock() else { return make() };
    if made.len() > MOST_REMEMBERED {
        made.clear();
    }
    let units = (0..9).map(|moves| points.score(moves / 3, moves % 3)).collect();
    made.entry((units, points.actions, is_symmetric)).or_insert_with(make).clone()
}

/// Rounds odds down. The remainder goes to the likeliest move, so that an unplayed move stays unplayed.
fn billionths(odds: [Fraction; 3]) -> Odds {
    let mut rounded = odds.map(|odds| (odds.numer() * i128::from(CERTAIN) / odds.denom()) as u32);
    let likeliest = (0..3).max_by_key(|&index| rounded[index]).unwrap_or(0);
    rounded[likeliest] += CERTAIN - rounded.iter().sum::<u32>();
    Odds(rounded)
}
