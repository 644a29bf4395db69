//! The part of one shard of the seen-set that is in memory.
//!
//! A bucket is one cache line, filled from the front, that overflows into the next. The buckets are
//! in the order of their fingerprints, so a table grows, and is read out sorted, in one pass.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::intrinsics::{find_word, prefetch};
use crate::pages::Pages;
use crate::storage::key::{Key, Layout, SeenEntry, scale};
use crate::system::Fingerprint;

pub(super) const SLOTS: usize = 8;
/// How many sorted entries are handed on at a time.
const WINDOW: usize = 1024;
/// A table that grows gives back its old memory so many buckets at a time, and so is never held twice.
const RELEASED: usize = 1 << 15;

#[derive(Default, bytemuck::Zeroable)]
#[repr(align(64))]
struct Bucket([u64; SLOTS]);

pub(crate) struct Table {
    buckets: Pages<Bucket>,
    /// How many shards there are. Multiplying a fingerprint by it stretches this shard's range over
    /// all of `u64`, which then picks the bucket.
    shards: u64,
    /// A fingerprint that belongs to another shard. A slot holds a fingerprint XOR this one, so
    /// no key of this shard is stored as zero, which means empty.
    foreign: u64,
    len: usize,
    /// The rest of each slot's key, if keys are wide.
    extensions: Option<Pages<Bucket>>,
    /// The number of each slot's state, if the search keeps a graph.
    numbers: Option<Pages<[AtomicU32; SLOTS]>>,
}

impl Table {
    /// The table of one of several shards.
    pub fn new(shard: usize, shards: usize, layout: Layout, buckets: usize) -> Self {
        let foreign = if shard == 0 { u64::MAX } else { 0 };
        Self::blank(shards as u64, foreign, layout, buckets)
    }

    fn blank(shards: u64, foreign: u64, layout: Layout, buckets: usize) -> Self {
        Self {
            buckets: Pages::new(buckets),
            shards,
            foreign,
            len: 0,
            extensions: layout.wide.then(|| Pages::new(buckets)),
            numbers: layout.numbered.then(|| Pages::new(buckets)),
        }
    }

    fn resized(&self, buckets: usize) -> Self {
        let layout = Layout { wide: self.extensions.is_some(), numbered: self.numbers.is_some() };
        Self::blank(self.shards, self.foreign, layout, buckets)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn home(&self, fingerprint: Fingerprint) -> usize {
        scale(fingerprint.0.wrapping_mul(self.shards), self.buckets.len())
    }

    #[inline]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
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

    /// The bucket and slot that hold a key, or else the bucket that would.
    #[inline(always)]
    fn find(&self, key: Key) -> Result<(usize, usize), usize> {
        let (mut bucket, word) = (self.home(key.fingerprint), key.fingerprint.0 ^ self.foreign);
        loop {
            let slots = &self.buckets[bucket].0;
            let mut slot = find_word(slots, word);
            if let Some(extensions) = &self.extensions {
                let whole = |&slot: &usize| (slots[slot], extensions[bucket].0[slot]) == (word, key.extension);
                slot = (slot..SLOTS).find(whole).unwrap_or(SLOTS);
            }
            match slot {
                SLOTS if slots[SLOTS - 1] == 0 => return Err(bucket),
                SLOTS => bucket = self.after(bucket),
                slot => return Ok((bucket, slot)),
            }
        }
    }

    pub fn contains(&self, key: Key) -> bool {
        self.find(key).is_ok()
    }

    /// For keys that are not wide. It reads one cache line only, and so overlooks the few
    /// fingerprints that have overflowed.
    #[inline]
    pub fn surely_contains(&self, fingerprint: Fingerprint) -> bool {
        let slots = &self.buckets[self.home(fingerprint)].0;
        find_word(slots, fingerprint.0 ^ self.foreign) < SLOTS
    }

    /// Adds a key and says whether it is new.
    #[inline]
    pub fn insert(&mut self, key: Key) -> bool {
        if self.len >= self.buckets.len() * (SLOTS - 1) {
            self.reserve(2 * self.buckets.len());
        }
        let Err(bucket) = self.find(key) else {
            return false;
        };
        let slots = &mut self.buckets[bucket].0;
        let slot = find_word(slots, 0);
        slots[slot] = key.fingerprint.0 ^ self.foreign;
        if let Some(extensions) = &mut self.extensions {
            extensions[bucket].0[slot] = key.extension;
        }
        self.len += 1;
        true
    }

    /// Adds a state that has its number already.
    pub fn restore(&mut self, entry: SeenEntry) {
        self.insert(entry.key);
        self.set_number(entry.key, entry.number);
    }

    #[inline]
    fn entries(&self, bucket: usize) -> impl Iterator<Item = SeenEntry> {
        let slots = &self.buckets[bucket].0;
        (0..find_word(slots, 0)).map(move |slot| SeenEntry {
            key: Key {
                fingerprint: Fingerprint(slots[slot] ^ self.foreign),
                extension: (self.extensions.as_ref()).map_or(0, |all| all[bucket].0[slot]),
            },
            number: (self.numbers.as_ref()).map_or(0, |all| all[bucket][slot].load(Ordering::Relaxed)),
        })
    }

    /// Grows to this many buckets.
    #[cold]
    pub fn reserve(&mut self, buckets: usize) {
        if buckets <= self.buckets.len() {
            return;
        }
        let mut grown = self.resized(buckets);
        let mut used = vec![0_u8; buckets];
        for from in 0..self.buckets.len() {
            if from > 0 && from.is_multiple_of(RELEASED) {
                self.buckets.release(from);
            }
            for SeenEntry { key, number } in self.entries(from) {
                let mut to = grown.home(key.fingerprint);
                while usize::from(used[to]) == SLOTS {
                    to = grown.after(to);
                }
                let free = usize::from(used[to]);
                used[to] += 1;
                grown.buckets[to].0[free] = key.fingerprint.0 ^ self.foreign;
                if let Some(extensions) = &mut grown.extensions {
                    extensions[to].0[free] = key.extension;
                }
                if let Some(numbers) = &mut grown.numbers {
                    numbers[to][free] = number.into();
                }
            }
        }
        grown.len = self.len;
        *self = grown;
    }

    /// Empties it, and gives it this many buckets.
    pub fn clear(&mut self, buckets: usize) {
        if buckets != self.buckets.len() {
            // The old memory goes before the new comes.
            *self = self.resized(1);
            *self = self.resized(buckets);
        } else if self.len > 0 {
            self.buckets.fill_with(Bucket::default);
            self.len = 0;
        }
    }

    /// Hands on all the entries in ascending order, some at a time.
    pub fn sorted<E>(&self, mut take: impl FnMut(&[SeenEntry]) -> Result<(), E>) -> Result<(), E> {
        let mut window = Vec::new();
        // Those that overflowed from the last bucket into the first.
        let mut wrapped = Vec::new();
        let mut sorted = 0;
        for bucket in 0..self.buckets.len() {
            for entry in self.entries(bucket) {
                match self.home(entry.key.fingerprint) > bucket {
                    true => wrapped.push(entry),
                    false => window.push(entry),
                }
            }
            // Nothing overflows out of a bucket that has room.
            if self.buckets[bucket].0[SLOTS - 1] == 0 {
                window[sorted..].sort_unstable_by_key(|entry| entry.key);
                if window.len() >= WINDOW {
                    take(&window)?;
                    window.clear();
                }
                sorted = window.len();
            }
        }
        window.append(&mut wrapped);
        window[sorted..].sort_unstable_by_key(|entry| entry.key);
        take(&window)
    }

    /// Also prefetches the numbers of its bucket.
    #[inline]
    pub fn prefetch_numbered(&self, fingerprint: Fingerprint) {
        self.prefetch(fingerprint);
        if let Some(numbers) = &self.numbers {
            prefetch(numbers, self.home(fingerprint));
        }
    }

    #[inline]
    fn number_slot(&self, key: Key) -> Option<&AtomicU32> {
        let numbers = self.numbers.as_ref()?;
        let (bucket, slot) = self.find(key).ok()?;
        Some(&numbers[bucket][slot])
    }

    /// The number that was given to a state.
    #[inline]
    pub fn number(&self, key: Key) -> Option<u32> {
        Some(self.number_slot(key)?.load(Ordering::Relaxed))
    }

    /// Numbers a state that is in the table, if the table keeps numbers.
    pub fn set_number(&self, key: Key, number: u32) {
        if let Some(slot) = self.number_slot(key) {
            slot.store(number, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;

    #[test]
    fn every_key_is_kept_with_its_number_through_growth_and_read_out_in_order() {
        // The first of two shards, with crowds at both its ends, and keys that share a fingerprint.
        let crowded = (0..100).flat_map(|low| [low, u64::MAX / 2 - low]);
        let words = crowded.chain((1..3000).map(|seed| mix(seed) >> 1));
        let keys = words.flat_map(|word| [7, 0].map(|extension| Key { fingerprint: Fingerprint(word), extension }));
        let mut all: Vec<_> = keys.zip(0..).map(|(key, number)| SeenEntry { key, number }).collect();
        let layout = Layout { wide: true, numbered: true };
        let mut table = Table::new(0, 2, layout, 3);
        for &entry in &all {
            assert!(!table.contains(entry.key));
            table.restore(entry);
        }
        for entry in &all {
            assert!(!table.insert(entry.key));
            assert_eq!(table.number(entry.key), Some(entry.number));
        }
        let mut sorted = Vec::new();
        let Ok(()) = table.sorted::<std::convert::Infallible>(|window| {
            sorted.extend_from_slice(window);
            Ok(())
        });
        all.sort_by_key(|entry| entry.key);
        assert_eq!(sorted, all);
    }
}
