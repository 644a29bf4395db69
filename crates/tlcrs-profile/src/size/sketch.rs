//! Counts distinct values in bounded memory, by keeping only the smallest of their hashes.
//!
//! Up to [`CAPACITY`] values the count is exact. Past that its standard error is 3%. It does not depend on
//! the order of the values, and so not on how the workers share them.

use std::collections::BTreeMap;

const CAPACITY: usize = 1_024;

#[derive(Clone, Default)]
pub(super) struct Sketch {
    /// The smallest hashes, each with the least depth at which it was seen.
    smallest: BTreeMap<u64, u32>,
    /// The least hash that has been dropped.
    bound: Option<u64>,
}

impl Sketch {
    /// The hash must be uniformly distributed.
    #[inline]
    pub fn insert(&mut self, hash: u64, depth: u32) {
        if self.bound.is_none_or(|bound| hash < bound) {
            let least = self.smallest.entry(hash).or_insert(depth);
            *least = depth.min(*least);
            if self.smallest.len() > CAPACITY {
                self.bound = self.smallest.pop_last().map(|(hash, _)| hash);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.bound = self.bound.into_iter().chain(other.bound).min();
        self.smallest.retain(|&hash, _| self.bound.is_none_or(|bound| hash < bound));
        other.smallest.iter().for_each(|(&hash, &depth)| self.insert(hash, depth));
    }

    /// The hashes from which another sketch can make this one again.
    pub fn hashes(&self) -> Vec<u64> {
        self.smallest.keys().copied().chain(self.bound).collect()
    }

    pub fn is_exact(&self) -> bool {
        self.bound.is_none()
    }

    /// The number of values that were seen at this depth or before.
    pub fn count_by(&self, depth: u32) -> u64 {
        let kept = self.smallest.values().filter(|&&least| least <= depth).count();
        (kept as f64 * self.bound.map_or(1.0, |bound| u64::MAX as f64 / bound as f64)).round() as u64
    }

    /// The depth of the latest new value.
    pub fn latest(&self) -> u32 {
        self.smallest.values().copied().max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use tlcrs_value::hash::mix;

    use super::*;

    fn of(values: impl Iterator<Item = u64>) -> Sketch {
        let mut sketch = Sketch::default();
        values.for_each(|value| sketch.insert(mix(value + 1), (value / 1_000) as u32));
        sketch
    }

    #[test]
    fn few_values_are_counted_exactly() {
        let sketch = of((0..1_024).chain(0..1_024));
        assert_eq!((sketch.is_exact(), sketch.count_by(0), sketch.count_by(1)), (true, 1_000, 1_024));
    }

    #[test]
    fn many_values_are_estimated_the_same_however_they_are_shared() {
        let (whole, mut halves) = (of(0..200_000), of(150_000..200_000));
        halves.add(&of(0..160_000));
        assert_eq!(whole.count_by(u32::MAX), halves.count_by(u32::MAX));
        assert!(whole.smallest.len() <= CAPACITY && !whole.is_exact());
        assert!((180_000..220_000).contains(&whole.count_by(u32::MAX)));
        assert!((85_000..115_000).contains(&whole.count_by(99)));
    }
}
