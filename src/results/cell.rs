//! The values in tables.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::digits::{write_decimals, write_whole};

/// One value of a [`Table`](crate::Table).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// No value, such as the interval of a single replicate.
    Empty,
    /// A count or a number that names something. A flag is 0 or 1.
    Whole(i64),
    /// A finite number, exactly as it is in the CSV file.
    Real(f64),
    /// A name, a word, or a swept value as it was written.
    Text(&'a str),
}

impl Cell<'_> {
    /// The number, also where it is text such as a swept value.
    pub fn number(self) -> Option<f64> {
        match self {
            Cell::Empty => None,
            Cell::Whole(whole) => Some(whole as f64),
            Cell::Real(real) => Some(real),
            Cell::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }
}

impl Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Cell::Empty => Ok(()),
            Cell::Whole(whole) => write!(f, "{whole}"),
            Cell::Real(real) if real != 0.0 && real.abs() < 1e-9 => write!(f, "{real:e}"),
            Cell::Real(real) => write!(f, "{}", real + 0.0),
            Cell::Text(text) => f.write_str(text),
        }
    }
}

/// Takes the cells of a row, from left to right.
pub(crate) trait CellSink {
    fn put(&mut self, cell: Cell);

    fn put_whole(&mut self, whole: i64) {
        self.put(Cell::Whole(whole));
    }

    fn put_rounded(&mut self, number: Billionths) {
        self.put(Cell::Real(number.value()));
    }
}

/// A number rounded to nine decimals, which are far more than any estimate has.
#[derive(Clone, Copy)]
pub(crate) struct Billionths(i64);

impl Billionths {
    const ONE: u64 = 1_000_000_000;

    #[inline]
    pub fn new(value: f64) -> Option<Billionths> {
        // The same as `round`, which on most builds is a call.
        let nearest = |exact: f64| (exact + 0.5f64.next_down().copysign(exact)) as i64;
        (value.abs() < 1e9).then(|| Billionths(nearest(value * Self::ONE as f64)))
    }

    /// Writes the number's digits, and then the byte `end`.
    #[inline]
    pub fn write(self, end: u8, text: &mut Vec<u8>) {
        let size = self.0.unsigned_abs();
        if self.0 < 0 {
            text.push(b'-');
        }
        let (whole, billionths) = ((size / Self::ONE) as i64, (size % Self::ONE) as u32);
        if billionths == 0 {
            return write_whole(whole, end, text);
        }
        write_whole(whole, b'.', text);
        write_decimals(billionths, end, text);
    }

    /// The number that parsing the written digits gives.
    pub fn value(self) -> f64 {
        // Dividing two exact numbers rounds once, as parsing does.
        if self.0.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
            return self.0 as f64 / Self::ONE as f64;
        }
        let mut text = Vec::new();
        self.write(b' ', &mut text);
        String::from_utf8_lossy(&text).trim_end().parse().unwrap_or(f64::NAN)
    }
}

/// The case and the swept values of a row's sweep point.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys(Arc<[(String, String)]>);

impl Keys {
    pub(crate) fn new(pairs: impl IntoIterator<Item = (String, String)>) -> Keys {
        Keys(pairs.into_iter().collect())
    }

    /// Each key with its value, in the order of the columns.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value of `case` or of a swept key, in any letter case.
    pub fn get(&self, key: &str) -> Option<&str> {
        let wanted = crate::text::fold(key);
        self.iter().find(|(key, _)| crate::text::fold(key) == wanted).map(|(_, value)| value)
    }

    /// The value of a key, if it is a number.
    pub fn number(&self, key: &str) -> Option<f64> {
        Cell::Text(self.get(key)?).number()
    }
}

/// Writes the pairs as in `case = calm, rules.noise = 0.1`.
impl Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::assignments(self.iter()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_number_is_what_its_text_reads_as() {
        let mut dice = crate::model::random::Dice::new(1);
        for _ in 0..100_000 {
            let value = (dice.fraction() - 0.5) * 10f64.powi(dice.below(19) as i32 - 9);
            let (rounded, mut text) = (Billionths::new(value).unwrap(), Vec::new());
            rounded.write(b' ', &mut text);
            assert_eq!(rounded.value(), String::from_utf8(text).unwrap().trim_end().parse::<f64>().unwrap());
        }
    }

    #[test]
    fn numbers_at_and_beside_a_half_are_rounded_as_the_standard_library_does() {
        for whole in (0..60).flat_map(|power| [-1, 0, 1].map(|step| (1i64 << power) + step)) {
            let half = (whole as f64 + 0.5) / 1e9;
            for value in [half.next_down(), half, half.next_up()].into_iter().flat_map(|size| [size, -size]) {
                assert_eq!(Billionths::new(value).unwrap().0, (value * 1e9).round() as i64, "{value}");
            }
        }
    }
}
