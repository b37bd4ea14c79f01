//! Stable sorting, and collecting into B-trees, with one copy of the sort.
//!
//! The standard library compiles its stable sort anew, about 10 KB, for each closure and for each iterator that is
//! collected into a B-tree. Those copies would take a sixth of the build. Hot loops use `sort_unstable` instead.

use std::cmp::Ordering;

/// Stable sorts that take their comparison as a trait object.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    /// Puts the greatest `number` first.
    fn order_by_descending(&mut self, number: impl Fn(&T) -> f64) {
        self.order_by(|a, b| number(b).total_cmp(&number(a)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]))
            .into_iter()
            .for_each(|[a, b]| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        swaps(self.len(), &mut |a, b| keys[a].cmp(&keys[b])).into_iter().for_each(|[a, b]| self.swap(a, b));
    }
}

/// The swaps that sort so many items, which `compare` knows by their places.
#[inline(never)]
fn swaps(items: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<[usize; 2]> {
    if (1..items).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let (mut sources, mut swaps): (Vec<usize>, _) = ((0..items).collect(), Vec::new());
    sources.sort_by(|&a, &b| compare(a, b));
    // Each cycle of the permutation is walked once. A place that is its own source is done.
    for start in 0..items {
        let mut place = start;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
            && source != place
        {
            swaps.push([place, source]);
            place = source;
        }
    }
    swaps
}

pub(crate) trait IntoTree: Iterator + Sized {
    /// Collects into a B-tree by inserting each item.
    fn into_tree<C: Default + Extend<Self::Item>>(self) -> C {
        let mut tree = C::default();
        tree.extend(self);
        tree
    }
}

impl<I: Iterator> IntoTree for I {}

/// Compares two names as people count, so that `case-2` comes before `case-10`. Letter case is ignored.
pub(crate) fn as_people_count(first: &str, second: &str) -> Ordering {
    let pieces = |name: &str| {
        let name = name.to_lowercase().into_bytes();
        let (mut pieces, mut is_decimal) = (Vec::new(), false);
        for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            // Whole numbers go by their length first. Decimals, like letters, go from the left.
            let is_whole = run[0].is_ascii_digit() && !is_decimal;
            let run =
                if is_whole { &run[run.iter().take_while(|digit| **digit == b'0').count()..] } else { run };
            is_decimal = run == b"." && !pieces.is_empty();
            pieces.push((!is_whole, if is_whole { run.len() } else { 0 }, run.to_vec()));
        }
        pieces
    };
    pieces(first).cmp(&pieces(second))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_sorted_as_people_count() {
        let sorted = ["2", "10", "b0.05", "b0.25", "b0.5", "b1", "Case-2", "case-10", "case-10b", "case-011"];
        let mut names = sorted;
        names.reverse();
        names.order_by(|a, b| as_people_count(a, b));
        assert_eq!(names, sorted);
    }

    #[test]
    fn every_short_list_is_sorted_as_the_standard_library_sorts_it() {
        for code in 0..4_usize.pow(6) {
            let mut own: Vec<_> = (0..6).map(|place| (code >> (2 * place) & 3, place)).collect();
            let mut standard = own.clone();
            own.order_by_key(|item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(own, standard);
        }
    }
}
