//! The fingerprints of the states found so far.
//!
//! The high half of a fingerprint picks a shard, and the low half a bucket in it. A bucket is one
//! cache line, filled from the front, that overflows into the next. There are no locks: the search
//! alternates between reading all shards and writing each from one thread.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::Fingerprint;
use crate::pages::{Pages, position, prefetch};

const SLOTS: usize = 8;
const FIRST_BUCKETS: usize = 8;
/// A worker grows its shards one at a time, so old and new tables overlap by this fraction.
const SHARDS_PER_WORKER: usize = 4;

#[derive(Default)]
#[repr(align(64))]
struct Bucket([u64; SLOTS]);

pub(crate) struct Seen {
    pub shards: Vec<Shard>,
}

#[repr(align(128))]
pub(crate) struct Shard {
    buckets: Pages<Bucket>,
    /// Takes a hash to a bucket.
    shift: u32,
    /// A fingerprint that belongs to another shard. Slots hold their difference from it, which
    /// leaves zero to mean empty.
    foreign: u64,
    len: usize,
    /// The number of each slot's state, if the search keeps a graph.
    numbers: Option<Pages<[AtomicU32; SLOTS]>>,
}

/// Which of `shards` shards a fingerprint belongs to.
#[inline]
pub(crate) fn shard_of(fingerprint: Fingerprint, shards: usize) -> usize {
    (((fingerprint.0 >> 32) * shards as u64) >> 32) as usize
}

impl Seen {
    pub fn new(workers: usize, numbered: bool) -> Self {
        let shard = |index| {
            let foreign = if index == 0 { u64::MAX } else { 0 };
            Shard::new(FIRST_BUCKETS, foreign, numbered)
        };
        let shards = (0..workers * SHARDS_PER_WORKER).map(shard).collect();
        Self { shards }
    }

    #[inline]
    pub fn shard(&self, fingerprint: Fingerprint) -> &Shard {
        &self.shards[shard_of(fingerprint, self.shards.len())]
    }

    /// Adds a fingerprint and says whether it is new.
    pub fn insert(&mut self, fingerprint: Fingerprint) -> bool {
        let index = shard_of(fingerprint, self.shards.len());
        self.shards[index].insert(fingerprint)
    }

    /// How many buckets a shard should have when there are `total` states. Growing all shards by
    /// this one rule, and not each when it fills, lets all workers do it at the same time.
    pub fn buckets_for(&self, total: u64) -> usize {
        const MEAN_FILL: u64 = 5;
        (total / (MEAN_FILL * self.shards.len() as u64) + 1).next_power_of_two() as usize
    }
}

impl Shard {
    fn new(buckets: usize, foreign: u64, numbered: bool) -> Self {
        Self {
            buckets: Pages::new(buckets),
            shift: u64::BITS - buckets.ilog2(),
            foreign,
            len: 0,
            numbers: numbered.then(|| Pages::new(buckets)),
        }
    }

    /// Taking the top bits keeps the buckets' order when they double, so growth is sequential.
    #[inline]
    fn home(&self, fingerprint: Fingerprint) -> usize {
        (fingerprint.0.rotate_left(32) >> self.shift) as usize
    }

    #[inline]
    pub fn prefetch(&self, fingerprint: Fingerprint) {
        prefetch(&self.buckets, self.home(fingerprint));
    }

    /// Also prefetches the bucket that it overflows into.
    #[inline]
    pub fn prefetch_deep(&self, fingerprint: Fingerprint) {
        self.prefetch(fingerprint);
        prefetch(&self.buckets, self.home(fingerprint) + 1);
    }

    /// The bucket and slot that hold a fingerprint, or else the bucket that would.
    #[inline]
    fn find(&self, fingerprint: Fingerprint) -> Result<(usize, usize), usize> {
        let mut bucket = self.home(fingerprint);
        loop {
            let slots = &self.buckets[bucket].0;
            match position(slots, fingerprint.0 ^ self.foreign) {
                SLOTS if slots[SLOTS - 1] == 0 => return Err(bucket),
                SLOTS => bucket = (bucket + 1) & (self.buckets.len() - 1),
                slot => return Ok((bucket, slot)),
            }
        }
    }

    /// Reads one cache line only, and so overlooks the few fingerprints that have overflowed.
    #[inline]
    pub fn surely_contains(&self, fingerprint: Fingerprint) -> bool {
        let slots = &self.buckets[self.home(fingerprint)].0;
        position(slots, fingerprint.0 ^ self.foreign) < SLOTS
    }

    /// Adds a fingerprint and says whether it is new.
    #[inline]
    pub fn insert(&mut self, fingerprint: Fingerprint) -> bool {
        if self.len >= self.buckets.len() * (SLOTS - 1) {
            self.grow_to(2 * self.buckets.len());
        }
        let Err(bucket) = self.find(fingerprint) else {
            return false;
        };
        let slots = &mut self.buckets[bucket].0;
        slots[position(slots, 0)] = fingerprint.0 ^ self.foreign;
        self.len += 1;
        true
    }

    pub fn reserve(&mut self, buckets: usize) {
        if buckets > self.buckets.len() {
            self.grow_to(buckets);
        }
    }

    #[cold]
    fn grow_to(&mut self, buckets: usize) {
        let mut grown = Self::new(buckets, self.foreign, self.numbers.is_some());
        let mut used = vec![0_u8; buckets];
        for (from, bucket) in self.buckets.iter().enumerate() {
            for (slot, &key) in bucket
                .0
                .iter()
                .enumerate()
                .take_while(|(_, key)| **key != 0)
            {
                let mut to = grown.home(Fingerprint(key ^ self.foreign));
                while usize::from(used[to]) == SLOTS {
                    to = (to + 1) & (buckets - 1);
                }
                let free = usize::from(used[to]);
                used[to] += 1;
                grown.buckets[to].0[free] = key;
                if let (Some(old), Some(new)) = (&self.numbers, &mut grown.numbers) {
                    new[to][free] = old[from][slot].load(Ordering::Relaxed).into();
                }
            }
        }
        grown.len = self.len;
        *self = grown;
    }

    #[inline]
    pub fn prefetch_number(&self, fingerprint: Fingerprint) {
        if let Some(numbers) = &self.numbers {
            prefetch(numbers, self.home(fingerprint));
        }
    }

    #[inline]
    fn number_slot(&self, fingerprint: Fingerprint) -> Option<&AtomicU32> {
        let (bucket, slot) = self.find(fingerprint).ok()?;
        Some(&self.numbers.as_ref()?[bucket][slot])
    }

    /// The number that was given to a state.
    #[inline]
    pub fn number(&self, fingerprint: Fingerprint) -> Option<u32> {
        Some(self.number_slot(fingerprint)?.load(Ordering::Relaxed))
    }

    /// Numbers a state that is in the set, if the set keeps numbers.
    pub fn set_number(&self, fingerprint: Fingerprint, number: u32) {
        if let Some(slot) = self.number_slot(fingerprint) {
            slot.store(number, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;

    #[test]
    fn every_value_is_kept_with_its_number_through_growth() {
        let crowded = (0..100).flat_map(|low| [low, !low]);
        let all: Vec<_> = crowded.chain((1..5000).map(mix)).map(Fingerprint).collect();
        let mut seen = Seen::new(1, true);
        for (number, &fingerprint) in (0..).zip(&all) {
            assert!(!seen.shard(fingerprint).surely_contains(fingerprint));
            assert!(seen.insert(fingerprint));
            seen.shard(fingerprint).set_number(fingerprint, number);
        }
        for (number, &fingerprint) in (0..).zip(&all) {
            assert!(!seen.insert(fingerprint));
            assert_eq!(seen.shard(fingerprint).number(fingerprint), Some(number));
        }
    }
}
