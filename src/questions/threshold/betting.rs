//! Testing by betting (Shafer 2021; Waudby-Smith and Ramdas 2024).
//!
//! If the mean of values between 0 and 1 is not above a level, no way of betting that they are above it can be
//! expected to gain. By Ville's inequality, the chance that the wealth ever grows k times is then at most 1 / k. That
//! holds for any law, however rare its outcomes, and however often one looks.

/// Which side of the level a mean is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Below,
    Above,
}

impl Side {
    pub fn other(self) -> Side {
        if self == Side::Below { Side::Above } else { Side::Below }
    }

    /// How far `value` is on this side of `level`.
    pub fn lead(self, value: f64, level: f64) -> f64 {
        if self == Side::Above { value - level } else { level - value }
    }

    /// The stake at which the worst value would lose all the wealth.
    pub fn greatest_stake(self, level: f64) -> f64 {
        1.0 / if self == Side::Above { level } else { 1.0 - level }
    }
}

/// The stakes, as parts of the greatest. The boldest starts with a quarter of the wealth, since most means are far off.
const STAKES: [f64; 8] = [0.9, 0.5, 0.25, 0.125, 0.06, 0.03, 0.015, 0.007];

/// Finds the side of one mean, by spreading the wealth over several stakes on each.
#[derive(Clone)]
pub(super) struct SideTest {
    wealth: [[f64; 8]; 2],
    risk: f64,
    pub side: Option<Side>,
}

impl SideTest {
    /// The test finds the wrong side with a chance of at most `risk`.
    pub fn new(risk: f64) -> SideTest {
        let wealth = std::array::from_fn(|stake| if stake == 0 { 0.25 } else { 0.75 / 7.0 });
        SideTest { wealth: [wealth; 2], risk, side: None }
    }

    pub fn add(&mut self, value: f64, level: f64) {
        for (side, wealth) in [Side::Below, Side::Above].into_iter().zip(&mut self.wealth) {
            let gain = side.greatest_stake(level) * side.lead(value, level);
            wealth.iter_mut().zip(STAKES).for_each(|(wealth, stake)| *wealth *= 1.0 + stake * gain);
            self.side = self.side.or((wealth.iter().sum::<f64>() * self.risk >= 1.0).then_some(side));
        }
    }
}

/// A stake on one side, fixed before the values that it is for are seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bet {
    pub side: Side,
    stake: f64,
}

impl Bet {
    /// The part of the wealth that is kept out of each bet, so that a wrong guess cannot lose much.
    const KEPT: f64 = 0.1;

    /// Makes a bet near Kelly's, on values that are expected to `lead` by so much. Also returns the gain in log
    /// wealth that each value would then bring.
    pub fn on(side: Side, lead: f64, variance: f64, level: f64) -> (Bet, f64) {
        let square = variance + lead * lead;
        let stake = (lead / square).min(0.75 * side.greatest_stake(level));
        (Bet { side, stake }, stake * (lead - stake * square / 2.0))
    }

    /// The logarithm of what the wealth is multiplied by.
    pub fn settle(self, values: impl Iterator<Item = f64>, level: f64) -> f64 {
        let staked: f64 = values.map(|value| libm::log1p(self.stake * self.side.lead(value, level))).sum();
        // The cap is far above what decides a test, and short of overflow.
        libm::log(Bet::KEPT + (1.0 - Bet::KEPT) * libm::exp(staked.min(100.0)))
    }
}
