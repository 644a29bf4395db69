//! A set of states that tells them apart by their values, and not by fingerprint.

use ahash::AHashMap;
use smallvec::SmallVec;

/// Stored states, or their views, numbered in the order in which they were entered.
#[derive(Default)]
pub struct StateSet {
    words: Vec<u64>,
    /// Where each state ends in `words`.
    ends: Vec<usize>,
    by_hash: AHashMap<u64, SmallVec<[u32; 2]>>,
}

impl StateSet {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The state with this number.
    pub fn get(&self, number: usize) -> &[u64] {
        &self.words[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    /// Empties it.
    pub fn clear(&mut self) {
        // Clearing takes time by the table's size, which one large set must not fix for all later ones.
        self.by_hash.shrink_to(2 * self.ends.len());
        self.by_hash.clear();
        self.words.clear();
        self.ends.clear();
    }

    pub(super) fn with_hash(&self, hash: u64) -> impl Iterator<Item = usize> {
        self.by_hash.get(&hash).into_iter().flatten().map(|&number| number as usize)
    }

    pub(super) fn push(&mut self, hash: u64, write: impl FnOnce(&mut Vec<u64>)) -> usize {
        write(&mut self.words);
        self.by_hash.entry(hash).or_default().push(self.ends.len() as u32);
        self.ends.push(self.words.len());
        self.ends.len() - 1
    }
}
