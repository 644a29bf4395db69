//! The keys of the states found so far.
//!
//! Each shard has one range of fingerprints. There are no locks: the search alternates between
//! reading all shards and writing each from one thread.

use std::convert::Infallible;
use std::sync::Arc;

use crate::options::Limits;
use crate::outcome::{Abort, Error};
use crate::storage::key::{Key, Layout, SeenEntry, scale};
use crate::storage::scratch::ScratchFile;
use crate::storage::shard::Shard;
use crate::storage::sorted_run::RunWriter;
use crate::storage::table::{SLOTS, Table};
use crate::system::Fingerprint;
use crate::thread_pool::ThreadPool;

const FIRST_BUCKETS: usize = 2;
/// A worker grows its shards one at a time, so old and new tables overlap by this fraction.
const SHARDS_PER_WORKER: usize = 4;
/// The mean number of keys in a bucket at which tables grow, and at which they go to the disk if
/// they cannot.
const GROWING_FILL: usize = 5;
const GREATEST_FILL: usize = 6;
/// From this size on, memory counts for more than speed: tables grow by a quarter, and only at the greatest fill.
const DENSE_BYTES: usize = 64 << 20;

pub(crate) struct SeenSet {
    pub shards: Vec<Shard>,
    pub layout: Layout,
    /// The size of each table. Growing all by one rule, and not each when it fills, lets all
    /// workers do it at the same time.
    buckets: usize,
    most_buckets: usize,
    spilled: bool,
}

/// Which of `shards` shards a fingerprint belongs to.
#[inline]
pub(crate) fn shard_of(fingerprint: Fingerprint, shards: usize) -> usize {
    scale(fingerprint.0, shards)
}

impl SeenSet {
    pub(super) fn new(workers: usize, layout: Layout, disk: &Arc<ScratchFile>) -> Self {
        let shards = workers * SHARDS_PER_WORKER;
        let table = |shard| Table::new(shard, shards, layout, FIRST_BUCKETS);
        Self {
            shards: (0..shards).map(|shard| Shard::new(table(shard), layout, disk)).collect(),
            layout,
            buckets: FIRST_BUCKETS,
            most_buckets: FIRST_BUCKETS,
            spilled: false,
        }
    }

    #[inline]
    pub fn shard(&self, fingerprint: Fingerprint) -> &Shard {
        &self.shards[shard_of(fingerprint, self.shards.len())]
    }

    #[inline]
    pub fn table(&self, fingerprint: Fingerprint) -> &Table {
        &self.shard(fingerprint).table
    }

    /// Adds one key, with its number, and says whether it is new.
    pub fn insert(&mut self, key: Key, number: u32) -> Result<bool, Error> {
        let index = shard_of(key.fingerprint, self.shards.len());
        let shard = &mut self.shards[index];
        // The waits for its bucket and for its number then overlap.
        shard.table.prefetch_numbered(key.fingerprint);
        if self.spilled && !shard.table.contains(key) {
            shard.page_in(&[key])?;
        }
        let new = shard.table.insert(key);
        if new {
            shard.table.set_number(key, number);
        }
        Ok(new)
    }

    /// Whether some keys are on the disk.
    pub fn is_spilled(&self) -> bool {
        self.spilled
    }

    /// The memory of the tables.
    pub fn table_bytes(&self) -> usize {
        self.buckets * self.row_bytes()
    }

    /// The memory of one bucket in every table.
    fn row_bytes(&self) -> usize {
        self.shards.len() * SLOTS * self.layout.bytes()
    }

    /// The memory that finds keys on the disk.
    pub(super) fn index_bytes(&self) -> usize {
        match self.spilled {
            true => self.shards.iter().map(Shard::index_bytes).sum(),
            false => 0,
        }
    }

    /// Bounds the memory of the tables.
    pub(super) fn set_room(&mut self, bytes: usize) {
        self.most_buckets = (bytes / self.row_bytes()).max(FIRST_BUCKETS);
    }

    /// The size that follows this one, if so many keys in each table call for it and there is room. Small tables
    /// double, but for a last step that takes all the room.
    fn next_size(&self, buckets: usize, keys: usize) -> Option<usize> {
        let (most, is_dense) = (self.most_buckets, buckets * self.row_bytes() >= DENSE_BYTES);
        match most / buckets {
            _ if keys < buckets * if is_dense { GREATEST_FILL } else { GROWING_FILL } => None,
            _ if is_dense => (most > buckets + buckets / 8).then(|| most.min(buckets + buckets / 4)),
            ..2 => None,
            2..4 => Some(most),
            _ => Some(2 * buckets),
        }
    }

    /// Grows the tables if they need it and may. Says whether they have room for more keys.
    pub fn make_room(&mut self, pool: &mut ThreadPool) -> bool {
        let keys: usize = self.shards.iter().map(|shard| shard.table.len()).sum();
        self.reserve(keys, pool)
    }

    fn reserve(&mut self, keys: usize, pool: &mut ThreadPool) -> bool {
        let (keys, mut buckets) = (keys / self.shards.len(), self.buckets);
        while let Some(next) = self.next_size(buckets, keys) {
            buckets = next;
        }
        if buckets > self.buckets {
            self.buckets = buckets;
            let Ok(()) = self.each::<Infallible>(pool, |shard| {
                shard.table.reserve(buckets);
                Ok(())
            });
        }
        keys < GREATEST_FILL * buckets
    }

    /// Whether the room has shrunk to well below the tables.
    pub(super) fn is_oversized(&self) -> bool {
        self.buckets > self.most_buckets + self.most_buckets / 8
    }

    /// Moves every table to the disk.
    pub fn flush(&mut self, pool: &mut ThreadPool, limits: &Limits) -> Result<(), Abort> {
        let buckets = if self.is_oversized() { self.most_buckets } else { self.buckets };
        (self.buckets, self.spilled) = (buckets, true);
        self.each(pool, |shard| shard.flush(buckets, limits))
    }

    /// Leaves in the tables just those of their keys that are on the disk, or after an abort some
    /// of those.
    pub fn retain_on_disk(&mut self, pool: &mut ThreadPool, limits: &Limits) -> Result<(), Abort> {
        let buckets = self.buckets;
        self.each(pool, |shard| shard.retain_on_disk(buckets, limits))
    }

    /// Works on every shard, whatever becomes of the others. Only large tables are worth threads.
    fn each<E: Send>(
        &mut self,
        pool: &mut ThreadPool,
        work: impl Fn(&mut Shard) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        const PARALLEL_BYTES: usize = 256 << 10;
        let share = match self.table_bytes() < PARALLEL_BYTES {
            true => self.shards.len(),
            false => SHARDS_PER_WORKER,
        };
        pool.try_each(self.shards.chunks_mut(share), |shards| shards.iter_mut().map(&work).fold(Ok(()), Result::and))
    }

    /// Prepares an empty set for this many entries.
    pub fn loader(&mut self, entries: usize, pool: &mut ThreadPool) -> Loader<'_> {
        self.spilled = !self.reserve(entries, pool);
        Loader { seen: self, open: None }
    }
}

/// Fills a set with ascending entries. They go straight to the disk unless they all fit.
pub(crate) struct Loader<'s> {
    seen: &'s mut SeenSet,
    /// A shard and its run so far.
    open: Option<(usize, RunWriter)>,
}

impl Loader<'_> {
    pub fn push(&mut self, entry: SeenEntry) -> Result<(), Error> {
        let index = shard_of(entry.key.fingerprint, self.seen.shards.len());
        if !self.seen.spilled {
            self.seen.shards[index].table.restore(entry);
            return Ok(());
        }
        if self.open.as_ref().is_some_and(|open| open.0 != index) {
            self.close()?;
        }
        let shard = &self.seen.shards[index];
        self.open.get_or_insert_with(|| (index, shard.writer())).1.push(entry)
    }

    /// Must follow the last entry.
    pub fn close(&mut self) -> Result<(), Error> {
        (self.open.take()).map_or(Ok(()), |(index, run)| self.seen.shards[index].add(run))
    }
}
