//! The numbers of replicates at which a sweep point may stop.

/// Renard's series R10, whose steps are about a quarter.
const RUNGS: [u64; 10] = [10, 13, 16, 20, 25, 32, 40, 50, 63, 80];

/// The first rung above `replicates`, or `most` if that comes first.
pub(crate) fn next_rung(replicates: u32, most: u32) -> u32 {
    let mut rungs = (0..10).flat_map(|power| RUNGS.map(|rung| rung * 10u64.pow(power)));
    rungs.find(|&rung| rung > replicates.into()).map_or(most, |rung| rung.min(most.into()) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::stats::cautious::Fractions;

    /// Sums over every path of wins and losses, so nothing here is left to chance.
    #[test]
    fn a_rate_is_still_covered_after_stopping_as_soon_as_it_is_precise() {
        for within in [0.2, 0.1, 0.05, 0.03] {
            let mut intervals = std::collections::HashMap::new();
            for rate in (1..100).map(|step| f64::from(step) / 200.0).chain([0.001, 0.5]) {
                // By the number of wins: the chance of having them and going on.
                let (mut going, mut played, mut covered) = (vec![1.0], 0, 0.0);
                while going.iter().any(|&chance| chance > 0.0) {
                    let rung = next_rung(played, u32::MAX);
                    for _ in played..rung {
                        going.push(0.0);
                        (1..going.len())
                            .rev()
                            .for_each(|wins| going[wins] += rate * (going[wins - 1] - going[wins]));
                        going[0] *= 1.0 - rate;
                    }
                    played = rung;
                    for (wins, chance) in (0..).zip(&mut going).filter(|(_, chance)| **chance > 0.0) {
                        let found = *intervals
                            .entry((wins, rung))
                            .or_insert_with(|| Fractions::of_hits(wins, rung.into()).measured());
                        if (found.high - found.low) / 2.0 <= within {
                            covered +=
                                std::mem::take(chance) * f64::from((found.low..=found.high).contains(&rate));
                        }
                    }
                }
                assert!(covered >= 0.93, "within {within}, at a rate of {rate}: {covered}");
            }
        }
    }
}
