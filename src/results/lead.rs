//! Who is ahead, as far as intervals show it.

use crate::order::Order;
use crate::text::{counted, excerpt, grouped, listed};

/// The most names that a sentence lists. Further ones are only counted.
pub(crate) const MOST_NAMED: usize = 5;

/// The largest gap that counts as none, since tables have nine decimals.
pub(crate) const SPECK: f64 = 2e-9;

/// An estimate for a strategy or a key.
#[derive(Clone)]
pub(crate) struct Score {
    pub name: String,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
}

impl Score {
    pub fn new(name: &str, mean: f64, low: impl Into<Option<f64>>, high: impl Into<Option<f64>>) -> Score {
        Score { name: excerpt(name), mean, interval: low.into().zip(high.into()).map(Into::into) }
    }

    /// Whether this score's interval lies wholly above the other's.
    pub fn is_above(&self, other: &Score) -> bool {
        self.interval.zip(other.interval).is_some_and(|([low, _], [_, high])| low > high + SPECK)
    }

    /// Words the score, as in `45.0% (95% interval 40.1% to 49.9%)`. An interval without width is left out.
    pub fn shown(&self, show: fn(f64) -> String) -> String {
        match self.interval.filter(|[low, high]| high - low > SPECK) {
            Some([low, high]) => {
                format!("{} (95% interval {} to {})", show(self.mean), show(low), show(high))
            }
            None => show(self.mean),
        }
    }
}

pub(crate) fn three_decimals(number: f64) -> String {
    format!("{:.3}", (1000.0 * number).round() / 1000.0 + 0.0)
}

/// Words a part of a whole, as in `3 of 12 tournaments`.
pub(crate) fn out_of(part: impl Into<u64>, whole: impl Into<u64>, noun: &str) -> String {
    format!("{} of {}", grouped(part), counted(whole, noun))
}

/// Words how many of `all` sweep points something holds at, as in ` at 3 of 12 points`. Empty without a sweep.
pub(crate) fn at_points(some: impl Into<u64>, all: u32) -> String {
    if all > 1 { format!(" at {}", out_of(some, all, "point")) } else { String::new() }
}

/// The first few `items`, and how many more there are.
pub(crate) fn some_of(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST_NAMED {
        let more = items.drain(MOST_NAMED - 1..).count();
        items.push(format!("{more} others"));
    }
    listed(items, "and")
}

/// The score with the best mean, followed by all that it is not clearly above.
pub(crate) fn contenders(scores: &[Score]) -> Vec<&Score> {
    let mut ranked: Vec<&Score> = scores.iter().collect();
    ranked.order_by_descending(|own| own.mean);
    let Some(&best) = ranked.first() else { return ranked };
    ranked.retain(|other| std::ptr::eq(*other, best) || !best.is_above(other));
    ranked
}

/// A sentence on which `subject`, such as a strategy, has the highest `quantity`.
pub(crate) fn lead(
    scores: &[Score],
    subject: &str,
    quantity: &str,
    show: fn(f64) -> String,
) -> Option<String> {
    let ahead = contenders(scores);
    let best = *ahead.first()?;
    let (name, value) = (&best.name, best.shown(show));
    let rivals = || some_of(ahead[1..].iter().map(|other| format!("{} at {}", other.name, show(other.mean))));
    let others = scores.iter().filter(|other| !std::ptr::eq(*other, best));
    Some(match others.max_by(|a, b| a.mean.total_cmp(&b.mean)) {
        None => format!("The {quantity} of {name} is {value}."),
        Some(next) if ahead.len() == 1 => format!(
            "{name} has the highest {quantity}, {value}, clearly ahead of {} at {}.",
            next.name,
            show(next.mean)
        ),
        Some(_) if ahead.iter().all(|other| best.mean - other.mean <= SPECK) => {
            let names = some_of(ahead.iter().map(|own| own.name.clone()));
            format!("{names} tie for the highest {quantity}, at {value}.")
        }
        Some(_) if best.interval.is_none() => format!(
            "Without intervals, no {subject} can be said to have the highest {quantity}: there is {name} at {value}, \
             and then {}.",
            rivals()
        ),
        Some(_) => format!(
            "No {subject} clearly has the highest {quantity}: {name} at {value} cannot be distinguished \
             from {}.",
            rivals()
        ),
    })
}

/// What happens in the fights that `lie_rate` counts, or else in those of `trust_rate`. A `[game]` has a `first` action.
pub(crate) fn rate_clause(is_of_attacks: bool, first: Option<&str>) -> String {
    match (first, is_of_attacks) {
        (None, true) => "the attacker lied".into(),
        (None, false) => "the defender trusted".into(),
        (Some(first), true) => format!("the attacker did not play {first}"),
        (Some(first), false) => format!("the defender played {first}"),
    }
}
