//! Pooling a time series in which a tournament that has ended keeps its last values.

/// The pooled cells of each sample.
pub(super) struct CarriedSeries<T> {
    pub samples: Vec<Vec<T>>,
    /// The last samples of all tournaments so far, with which any later sample begins.
    pub finished: Vec<T>,
}

impl<T> Default for CarriedSeries<T> {
    fn default() -> Self {
        CarriedSeries { samples: Vec::new(), finished: Vec::new() }
    }
}

impl<T: Clone + Default> CarriedSeries<T> {
    /// Adds one tournament's `values`, of which each sample has `width`.
    pub fn add<V>(&mut self, values: &[V], width: usize, add: impl Fn(&mut T, &V)) {
        let samples: Vec<&[V]> = values.chunks(width.max(1)).collect();
        let Some(last) = samples.last() else { return };
        self.finished.resize(width, T::default());
        if self.samples.len() < samples.len() {
            self.samples.resize(samples.len(), self.finished.clone());
        }
        for (index, cells) in self.samples.iter_mut().chain([&mut self.finished]).enumerate() {
            cells
                .iter_mut()
                .zip(*samples.get(index).unwrap_or(last))
                .for_each(|(cell, value)| add(cell, value));
        }
    }
}
