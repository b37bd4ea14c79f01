//! The evenly spaced values of a key, which a search knows by their whole-numbered places.

use crate::scenario::variation::Grain;

pub(super) struct Places {
    pub ends: [f64; 2],
    /// The step is a tenth to this power.
    decimals: i32,
    pub last: u32,
    /// The widest interval that is precise enough, in steps.
    pub width: u32,
    /// The places are all the whole numbers of the range.
    pub are_whole: bool,
}

fn power_of_ten(exponent: i32) -> f64 {
    // Parsing rounds alike everywhere, and `powi` need not.
    format!("1e{exponent}").parse().expect("it is a number")
}

impl Places {
    /// The steps are fine enough for intervals of half width `within`, as far as the key allows.
    pub fn new(ends: [f64; 2], within: f64, grain: Grain) -> Places {
        let finest = match grain {
            Grain::Whole => 0,
            // As in a range, points stay whole where that will do.
            Grain::Thousandths if within >= 1.0 && ends.iter().all(|end| end.fract() == 0.0) => 0,
            Grain::Thousandths => 3,
            Grain::Real => 9,
        };
        let range = ends[1] - ends[0];
        let is_fine = |decimals: &i32| within.min(range / 10.0) * power_of_ten(*decimals) >= 10.0;
        let decimals = (0..finest).find(is_fine).unwrap_or(finest);
        let [last, width] = [range, 2.0 * within].map(|length| length * power_of_ten(decimals));
        // Decimals are not exact in binary, so an interval of just the width might be read as too wide.
        let width = if decimals == 0 { width } else { width - 1e-6 };
        let are_whole = decimals == 0 && grain != Grain::Real;
        Places { ends, decimals, are_whole, last: ((last - 1e-6).ceil() as u32).max(1), width: width as u32 }
    }

    /// The key's value at a `place` that may be fractional. The value is not rounded.
    pub fn between(&self, place: f64) -> f64 {
        (self.ends[0] + place / power_of_ten(self.decimals)).min(self.ends[1])
    }

    pub fn value(&self, place: u32) -> f64 {
        match place {
            0 => self.ends[0],
            _ if place == self.last => self.ends[1],
            _ => format!("{:.11e}", (self.between(place.into()) * 1e9).round() / 1e9)
                .parse()
                .expect("it is a number"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_suit_the_precision_and_the_key() {
        for (ends, within, grain, second, last, width) in [
            ([0.0, 1.0], 0.01, Grain::Real, 0.001, 1000, 19),
            ([0.1, 0.3], 0.002, Grain::Real, 0.1001, 2000, 39),
            ([1.0, 8.0], 0.07, Grain::Whole, 2.0, 7, 0),
            ([5.0, 200.0], 1.95, Grain::Thousandths, 6.0, 195, 3),
            ([-1.0, 1.0], 0.0001, Grain::Thousandths, -0.999, 2000, 0),
        ] {
            let places = Places::new(ends, within, grain);
            assert_eq!((places.value(1), places.last, places.width), (second, last, width));
            assert_eq!([0, last].map(|place| places.value(place)), ends);
        }
    }
}
