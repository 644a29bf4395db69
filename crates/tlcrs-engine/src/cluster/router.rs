//! A worker's successors whose keys belong to other hosts.
//!
//! Most successors are duplicates of recent ones. A worker remembers the keys that it has sent, as
//! far as they fit in its cache, and sends none again: it meets its successors in order, so the
//! earlier one has won or lost for both.

use std::ops::Range;

use crate::intrinsics::prefetch;
use crate::search::router::Router;
use crate::storage::key::{Key, Layout};
use crate::storage::partition::Rank;
use crate::storage::seen::SeenSet;
use crate::system::{Expansion, Fingerprint};

const SLOT_BITS: u32 = 17;
/// `SENT_FOR | i` stands for a number that is not known yet: that of successor `i`, whose key was sent.
const SENT_FOR: u64 = 1 << 32;

/// A worker's keys for one host.
#[derive(Default)]
pub(crate) struct KeyBatch {
    /// The keys, in one or two words each.
    pub bytes: Vec<u8>,
    /// The successor of each.
    pub indices: Vec<u32>,
    /// The offset of each chunk that has any, and the end of its keys.
    pub chunks: Vec<(u32, usize)>,
    /// How many keys come before these in the message.
    pub first: usize,
}

pub(crate) struct ClusterRouter {
    rank: Rank,
    layout: Layout,
    /// A direct-mapped cache of the keys that were sent, each laid out as in the scratch file. Zero
    /// means empty, so a fingerprint of zero is always sent.
    recent: Vec<u64>,
    pub(crate) batches: Vec<KeyBatch>,
    /// For a graph: the number of each successor's state, or [`SENT_FOR`] an index.
    targets: Vec<u64>,
}

impl ClusterRouter {
    #[inline]
    fn slot(&self, fingerprint: Fingerprint) -> usize {
        (fingerprint.0 >> (u64::BITS - SLOT_BITS)) as usize * self.layout.words()
    }

    /// Of at most 64 successors, puts those that other hosts own in their batches.
    /// Returns a bit for each that this
    /// one owns.
    #[inline]
    fn set_aside<F>(&mut self, out: &Expansion<F>, indices: Range<usize>) -> u64 {
        let (mut own, mut foreign) = (0, 0);
        for (bit, successor) in out.successors[indices.clone()].iter().enumerate() {
            let (word, owned) = (successor.fingerprint.0, self.rank.owns(successor.fingerprint));
            // Where a slot is just a fingerprint, most repeats are dropped here without a branch.
            let slot = if owned { 0 } else { self.slot(successor.fingerprint) };
            let repeated = (self.layout.words() == 1) & (self.recent[slot] == word) & (word != 0);
            own |= u64::from(successor.in_model & owned) << bit;
            foreign |= u64::from(successor.in_model & !owned & !repeated) << bit;
        }
        if self.layout.numbered {
            self.targets.resize(indices.end.max(self.targets.len()), 0);
        }
        while foreign != 0 {
            let index = indices.start + foreign.trailing_zeros() as usize;
            foreign &= foreign - 1;
            self.offer(out.key(index), index);
        }
        own
    }

    /// The slot of a key, and whether it holds that key.
    #[inline]
    fn find(&mut self, key: Key) -> (&mut [u64], bool) {
        let (slot, layout) = (self.slot(key.fingerprint), self.layout);
        let words = &mut self.recent[slot..][..layout.words()];
        let holds = words[0] != 0 && layout.read(words).key == key;
        (words, holds)
    }

    #[inline]
    fn offer(&mut self, key: Key, index: usize) {
        let Layout { wide, numbered } = self.layout;
        let (words, repeated) = self.find(key);
        let last = words.len() - 1;
        if !repeated {
            words[last] = SENT_FOR | index as u64;
            words[usize::from(wide)] = key.extension;
            words[0] = key.fingerprint.0;
        }
        if numbered {
            self.targets[index] = words[last];
        }
        if !repeated {
            let batch = &mut self.batches[self.rank.owner(key.fingerprint)];
            batch.bytes.extend_from_slice(&key.fingerprint.0.to_le_bytes());
            if wide {
                batch.bytes.extend_from_slice(&key.extension.to_le_bytes());
            }
            batch.indices.push(index as u32);
        }
    }

    /// Learns the number of the state that a successor is.
    pub fn set_remote_number(&mut self, key: Key, index: usize, number: u32) {
        self.targets[index] = number.into();
        if let ([.., last], true) = self.find(key) {
            *last = number.into();
        }
    }

    /// The number of a successor's state, once all that were sent have theirs.
    pub fn remote_number(&self, index: usize) -> Option<u32> {
        let mut target = *self.targets.get(index)?;
        if target >= SENT_FOR {
            target = *self.targets.get((target - SENT_FOR) as usize)?;
        }
        target.try_into().ok()
    }
}

impl Router for ClusterRouter {
    fn new(rank: Rank, layout: Layout) -> Self {
        Self {
            rank,
            layout,
            recent: vec![0; layout.words() << SLOT_BITS],
            batches: (0..rank.hosts).map(|_| KeyBatch::default()).collect(),
            targets: Vec::new(),
        }
    }

    fn begin_round(&mut self) {
        for batch in &mut self.batches {
            batch.bytes.clear();
            batch.indices.clear();
            batch.chunks.clear();
        }
    }

    fn forget(&mut self) {
        self.recent.fill(0);
    }

    fn end_chunk(&mut self, offset: u32) {
        for KeyBatch { chunks, indices, .. } in &mut self.batches {
            if indices.len() > chunks.last().map_or(0, |last| last.1) {
                chunks.push((offset, indices.len()));
            }
        }
    }

    /// Prefetches the table or the cache, and a fixed address in the other, which costs less than a branch.
    #[inline]
    fn prefetch(&self, seen: &SeenSet, fingerprint: Fingerprint) {
        let own = u64::from(self.rank.owns(fingerprint)).wrapping_neg();
        let in_table = Fingerprint(fingerprint.0 & own);
        seen.table(in_table).prefetch(in_table);
        prefetch(&self.recent, self.slot(Fingerprint(fingerprint.0 & !own)));
    }

    #[inline]
    fn filter<F>(&mut self, seen: &SeenSet, out: &Expansion<F>, indices: Range<usize>) -> u64 {
        let (first, mut own, mut unseen) = (indices.start, self.set_aside(out, indices), 0);
        while own != 0 {
            let bit = own.trailing_zeros() as usize;
            own &= own - 1;
            let fingerprint = out.successors[first + bit].fingerprint;
            let known = match seen.layout.wide {
                true => seen.table(fingerprint).contains(out.key(first + bit)),
                false => seen.table(fingerprint).surely_contains(fingerprint),
            };
            unseen |= u64::from(!known) << bit;
        }
        unseen
    }

    #[inline]
    fn set_number(&mut self, seen: &SeenSet, key: Key, index: usize, number: u32) {
        match self.rank.owns(key.fingerprint) {
            true => seen.table(key.fingerprint).set_number(key, number),
            false => self.set_remote_number(key, index, number),
        }
    }

    #[inline]
    fn number<F>(&self, seen: &SeenSet, out: &Expansion<F>, index: usize) -> Option<u32> {
        let key = out.key(index);
        if self.rank.owns(key.fingerprint) {
            seen.table(key.fingerprint).number(key)
        } else {
            self.remote_number(index)
        }
    }
}
