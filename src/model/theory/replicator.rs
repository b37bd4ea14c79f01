//! The replicator equation: in an endless population, a share grows by what it earns above the mean.

/// Points a fight, by strategy and then by foe.
pub(crate) struct PayoffMatrix(pub Vec<Vec<f64>>);

impl PayoffMatrix {
    /// The highest entry less the lowest, or 1 if they are equal. It sets the pace of the dynamics.
    pub fn range(&self) -> f64 {
        let entries = || self.0.iter().flatten().copied();
        let range = entries().fold(f64::MIN, f64::max) - entries().fold(f64::MAX, f64::min);
        // Equal payoffs that were worked out in different ways differ by rounding.
        if entries().any(|entry| range <= 1e-12 * entry.abs()) { 1.0 } else { range }
    }

    /// What each strategy earns above the mean, and that mean.
    pub fn advantages(&self, shares: &[f64]) -> (Vec<f64>, f64) {
        let weigh =
            |values: &[f64]| values.iter().zip(shares).map(|(value, share)| value * share).sum::<f64>();
        let earned: Vec<f64> = self.0.iter().map(|row| weigh(row)).collect();
        // Dividing by the total keeps rounding errors in it from growing where points are negative.
        let mean = weigh(&earned) / shares.iter().sum::<f64>();
        (earned.into_iter().map(|own| own - mean).collect(), mean)
    }

    pub fn velocity(&self, shares: &[f64]) -> Vec<f64> {
        let (advantages, _) = self.advantages(shares);
        advantages.into_iter().zip(shares).map(|(advantage, share)| advantage * share).collect()
    }

    /// The shares a short `time` later, by one step of the classical Runge-Kutta method.
    pub fn step(&self, shares: &[f64], time: f64) -> Vec<f64> {
        let moved = |from: &[f64], velocity: &[f64], time: f64| -> Vec<f64> {
            from.iter().zip(velocity).map(|(share, speed)| share + speed * time).collect()
        };
        let (mut next, mut velocity) = (shares.to_vec(), vec![0.0; shares.len()]);
        for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
            velocity = self.velocity(&moved(shares, &velocity, ahead * time));
            next = moved(&next, &velocity, weight * time / 6.0);
        }
        next
    }
}
