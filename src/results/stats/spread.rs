//! Percentiles of any number of whole values, in bounded memory.

use rustc_hash::FxHashMap;

const MOST_VALUES: usize = 1500;

/// A histogram that is exact up to [`MOST_VALUES`] distinct values, and then rounds them more coarsely.
#[derive(Clone, Default)]
pub(crate) struct Spread {
    times_seen: FxHashMap<u32, u32>,
    /// Values are rounded to this power of ten, or not at all while it is 0.
    grain: u32,
    /// The sum of the values before any rounding.
    sum: u64,
    count: u64,
}

impl Spread {
    #[inline]
    pub fn add(&mut self, value: u32) {
        self.sum += u64::from(value);
        self.count += 1;
        self.file(value, 1);
    }

    #[inline]
    fn file(&mut self, mut value: u32, times: u32) {
        if let Some(grains) = (value + self.grain / 2).checked_div(self.grain) {
            value = grains * self.grain;
        }
        match self.times_seen.get_mut(&value) {
            Some(seen) => *seen += times,
            None => self.file_new(value, times),
        }
    }

    #[inline(never)]
    fn file_new(&mut self, value: u32, times: u32) {
        self.times_seen.insert(value, times);
        if self.times_seen.len() > MOST_VALUES {
            self.coarsen();
        }
    }

    #[cold]
    fn coarsen(&mut self) {
        self.grain = 10 * self.grain.max(1);
        let finer = self.sorted();
        self.times_seen.clear();
        finer.into_iter().for_each(|(value, times)| self.file(value, times));
    }

    /// The values with their counts, sorted so that nothing depends on how a hash table is laid out.
    fn sorted(&self) -> Vec<(u32, u32)> {
        let mut values: Vec<(u32, u32)> =
            self.times_seen.iter().map(|(&value, &times)| (value, times)).collect();
        values.sort_unstable();
        values
    }

    pub fn merge(&mut self, other: &Spread) {
        self.sum += other.sum;
        self.count += other.count;
        other.sorted().into_iter().for_each(|(value, times)| self.file(value, times));
    }

    /// The mean and the 10th and 90th percentiles, interpolated as NumPy and R do by default.
    pub fn mean_and_band(&self) -> [f64; 3] {
        let values = self.sorted();
        let ranked = |rank: u64| {
            let mut passed = 0;
            let found = values.iter().find(|(_, times)| {
                passed += u64::from(*times);
                passed > rank
            });
            found.map_or(f64::NAN, |(value, _)| f64::from(*value))
        };
        let decile = |tenths: u64| {
            let place = self.count.saturating_sub(1) * tenths;
            let (below, above) = (ranked(place / 10), ranked(place.div_ceil(10)));
            below + (above - below) * (place % 10) as f64 / 10.0
        };
        [self.sum as f64 / self.count as f64, decile(1), decile(9)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(values: impl IntoIterator<Item = u32>) -> Spread {
        let mut spread = Spread::default();
        values.into_iter().for_each(|value| spread.add(value));
        spread
    }

    #[test]
    fn percentiles_are_interpolated() {
        let mut both = spread([40, 10]);
        both.merge(&spread([20, 10, 120]));
        assert_eq!(both.mean_and_band(), [40.0, 10.0, 88.0]);
        assert_eq!(spread([7]).mean_and_band(), [7.0; 3]);
    }

    #[test]
    fn many_values_are_rounded_but_their_mean_is_not() {
        let many = spread(0..=1_000_000);
        assert!(many.times_seen.len() <= MOST_VALUES);
        assert_eq!(many.mean_and_band(), [500_000.0, 100_000.0, 900_000.0]);
    }
}
