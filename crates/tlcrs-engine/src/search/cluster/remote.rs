//! A lane's successors whose keys belong to other hosts.
//!
//! Most successors are duplicates of recent ones. A lane remembers the keys that it has sent, as
//! far as they fit in its cache, and sends none again: it meets its successors in order, so the
//! earlier one has won or lost for both.

use std::ops::Range;

use crate::pages::prefetch;
use crate::storage::{Key, Layout, Seat, Seen};
use crate::{Expansion, Fingerprint};

const SLOT_BITS: u32 = 17;
/// Marks the index of the successor that a key was sent for, where its state's number will be.
const SENT_FOR: u64 = 1 << 32;

/// What a lane has for one host.
#[derive(Default)]
pub(super) struct Parcel {
    /// The keys, in one or two words each.
    pub bytes: Vec<u8>,
    /// The successor of each.
    pub indices: Vec<u32>,
    /// The rank of each chunk that has any, and the end of its keys.
    pub chunks: Vec<(u32, usize)>,
    /// How many keys come before these in the letter.
    pub first: usize,
}

pub(crate) struct Remote {
    pub seat: Seat,
    layout: Layout,
    /// A slot is an entry as on the disk. No key is found by a fingerprint of zero.
    recent: Vec<u64>,
    pub(super) parcels: Vec<Parcel>,
    /// For a graph: the number of each successor's state, or [`SENT_FOR`] an index.
    targets: Vec<u64>,
}

impl Remote {
    pub fn new(seat: Seat, layout: Layout) -> Self {
        Self {
            seat,
            layout,
            recent: vec![0; layout.words() << SLOT_BITS],
            parcels: (0..seat.hosts).map(|_| Parcel::default()).collect(),
            targets: Vec::new(),
        }
    }

    pub fn begin_round(&mut self) {
        for parcel in &mut self.parcels {
            parcel.bytes.clear();
            parcel.indices.clear();
            parcel.chunks.clear();
        }
    }

    /// Forgets what it has sent.
    pub fn forget(&mut self) {
        self.recent.fill(0);
    }

    #[inline]
    fn slot(&self, fingerprint: Fingerprint) -> usize {
        (fingerprint.0 >> (u64::BITS - SLOT_BITS)) as usize * self.layout.words()
    }

    /// Prefetches where a key will be sought. Reading a fixed place costs less than a branch.
    #[inline]
    pub fn prefetch(&self, seen: &Seen, fingerprint: Fingerprint) {
        let own = u64::from(self.seat.owns(fingerprint)).wrapping_neg();
        let in_table = Fingerprint(fingerprint.0 & own);
        seen.table(in_table).prefetch(in_table);
        prefetch(&self.recent, self.slot(Fingerprint(fingerprint.0 & !own)));
    }

    /// Takes those of at most 64 successors that other hosts own. Returns a bit for each that this
    /// one owns.
    #[inline]
    pub fn take<F>(&mut self, out: &Expansion<F>, indices: Range<usize>) -> u64 {
        let (mut own, mut foreign) = (0, 0);
        for (bit, successor) in out.successors[indices.clone()].iter().enumerate() {
            let (word, owned) = (successor.fingerprint.0, self.seat.owns(successor.fingerprint));
            // This settles most, where a slot is a fingerprint and no more.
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
            let parcel = &mut self.parcels[self.seat.owner(key.fingerprint)];
            parcel.bytes.extend_from_slice(&key.fingerprint.0.to_le_bytes());
            if wide {
                parcel.bytes.extend_from_slice(&key.extension.to_le_bytes());
            }
            parcel.indices.push(index as u32);
        }
    }

    pub fn end_chunk(&mut self, rank: u32) {
        for Parcel { chunks, indices, .. } in &mut self.parcels {
            if indices.len() > chunks.last().map_or(0, |last| last.1) {
                chunks.push((rank, indices.len()));
            }
        }
    }

    /// Learns the number of the state that a successor is.
    pub fn set_number(&mut self, key: Key, index: usize, number: u32) {
        self.targets[index] = number.into();
        if let ([.., last], true) = self.find(key) {
            *last = number.into();
        }
    }

    /// The number of a successor's state, once all that were sent have theirs.
    pub fn number(&self, index: usize) -> Option<u32> {
        let mut target = *self.targets.get(index)?;
        if target >= SENT_FOR {
            target = *self.targets.get((target - SENT_FOR) as usize)?;
        }
        target.try_into().ok()
    }
}
