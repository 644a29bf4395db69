//! Stored states. A search numbers its states from 0 in the order in which it finds them.

use std::collections::VecDeque;
use std::ops::Range;

use crate::Fingerprint;

/// Some states, end to end.
#[derive(Default)]
pub(crate) struct Block {
    /// A new state is appended here and then sealed.
    pub words: Vec<u64>,
    /// Each state's fingerprint and the end of its words.
    entries: Vec<(Fingerprint, usize)>,
}

impl Block {
    pub fn seal(&mut self, fingerprint: Fingerprint) {
        self.entries.push((fingerprint, self.words.len()));
    }

    pub fn push(&mut self, (fingerprint, state): (Fingerprint, &[u64])) {
        self.words.extend_from_slice(state);
        self.seal(fingerprint);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> (Fingerprint, &[u64]) {
        let start = index.checked_sub(1).map_or(0, |last| self.entries[last].1);
        let (fingerprint, end) = self.entries[index];
        (fingerprint, &self.words[start..end])
    }

    /// Moves the states to a block with no spare room, and keeps this one's memory.
    pub fn take(&mut self) -> Self {
        let taken = Self {
            words: self.words.clone(),
            entries: self.entries.clone(),
        };
        self.clear();
        taken
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.entries.clear();
    }
}

/// States with consecutive numbers.
#[derive(Default)]
pub(crate) struct Queue {
    /// The blocks, none empty, each with the number of its first state.
    blocks: VecDeque<(u64, Block)>,
}

impl Queue {
    pub fn push(&mut self, first: u64, block: Block) {
        if block.len() > 0 {
            self.blocks.push_back((first, block));
        }
    }

    /// Removes the first block if all its states come before `number`.
    pub fn pop_before(&mut self, number: u64) -> Option<(u64, Block)> {
        let (first, block) = self.blocks.front()?;
        if first + block.len() as u64 > number {
            return None;
        }
        self.blocks.pop_front()
    }

    /// The index of the last block that starts no later than `number`.
    fn block_of(&self, number: u64) -> Option<usize> {
        let later = self.blocks.partition_point(|(first, _)| *first <= number);
        later.checked_sub(1)
    }

    pub fn get(&self, number: u64) -> Option<(Fingerprint, &[u64])> {
        let (first, block) = &self.blocks[self.block_of(number)?];
        (number - first < block.len() as u64).then(|| block.get((number - first) as usize))
    }

    /// The states with these numbers, which must be in the queue.
    pub fn range(&self, numbers: Range<u64>) -> impl Iterator<Item = (Fingerprint, &[u64])> {
        let blocks = self
            .blocks
            .range(self.block_of(numbers.start).unwrap_or(0)..);
        let states = blocks.flat_map(move |(first, block)| {
            let skipped = numbers.start.saturating_sub(*first) as usize;
            (skipped..block.len()).map(|index| block.get(index))
        });
        states.take((numbers.end - numbers.start) as usize)
    }
}
