//! The baseline's four strategies.

use std::collections::HashSet;

use super::pcg::Pcg;

/// Items are 0, 1, 2, and (x + 1) % 3 beats x.
pub trait Mind {
    fn attack(&mut self, foe: u64, rng: &mut Pcg) -> (usize, usize);
    fn defend(&mut self, foe: u64, promise: usize) -> usize;
    fn lost_to(&mut self, _foe: u64) {}
}

/// Always plays this many items after the promise.
pub struct Fixed(pub usize);

impl Mind for Fixed {
    fn attack(&mut self, _: u64, rng: &mut Pcg) -> (usize, usize) {
        let p = rng.below(3);
        ((p + self.0) % 3, p)
    }
    fn defend(&mut self, _: u64, promise: usize) -> usize {
        (promise + self.0) % 3
    }
}

/// Remembers the foes it has lost to.
pub struct Wash(pub HashSet<u64>);

impl Mind for Wash {
    fn attack(&mut self, foe: u64, rng: &mut Pcg) -> (usize, usize) {
        let p = rng.below(3);
        ((p + self.0.contains(&foe) as usize) % 3, p)
    }
    fn defend(&mut self, foe: u64, promise: usize) -> usize {
        (promise + 2 * self.0.contains(&foe) as usize) % 3
    }
    fn lost_to(&mut self, foe: u64) {
        self.0.insert(foe);
    }
}

pub const NAMES: [&str; 4] = ["angel", "lucifer", "streetfighter", "wash"];
