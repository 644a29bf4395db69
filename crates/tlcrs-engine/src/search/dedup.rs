//! Deciding which of a round's successors are new.
//!
//! A worker sends each successor that it did not find in the seen-set to the owner of its shard.
//! The owner inserts them in the order of their parents, so the first of equal ones wins, whichever
//! worker made it.

use crate::outcome::Error;
use crate::storage::key::Key;
use crate::storage::seen::shard_of;
use crate::storage::shard::Shard;
use crate::system::Fingerprint;

const PREFETCH_AHEAD: usize = 8;

/// A successor that may be new.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidate {
    pub key: Key,
    /// Where in the round its parent's chunk begins. It orders the candidates of different senders.
    pub offset: u32,
    /// Its index among its worker's successors, or among the keys from other hosts.
    pub index: u32,
}

/// How the shards are divided among the owners, which are the threads that insert.
#[derive(Clone, Copy)]
pub(crate) struct Routes {
    shards: usize,
    pub shards_per_owner: usize,
}

impl Routes {
    pub fn new(shards: usize, workers: usize) -> Self {
        Self { shards, shards_per_owner: shards.div_ceil(workers) }
    }

    pub fn owners(self) -> usize {
        self.shards.div_ceil(self.shards_per_owner)
    }

    #[inline]
    pub fn owner(self, fingerprint: Fingerprint) -> usize {
        (shard_of(fingerprint, self.shards) as u32 / self.shards_per_owner as u32) as usize
    }
}

/// What one sender has for each receiver.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Outbox<T>(pub Vec<Vec<T>>);

impl<T> Outbox<T> {
    pub fn reset(&mut self, receivers: usize) {
        self.0.resize_with(receivers.max(self.0.len()), Vec::new);
        self.0[..receivers].iter_mut().for_each(Vec::clear);
    }
}

/// Brings into the tables of its `shards` those candidates for `owner` that are on the disk.
pub(crate) fn page_in_candidates(
    owner: usize,
    routes: Routes,
    shards: &mut [Shard],
    candidates: &[Outbox<Candidate>],
) -> Result<(), Error> {
    let local = |key: &Key| shard_of(key.fingerprint, routes.shards) - owner * routes.shards_per_owner;
    let keys = candidates.iter().flat_map(|outbox| &outbox.0[owner]).map(|candidate| candidate.key);
    let mut keys: Vec<_> = keys.filter(|key| !shards[local(key)].table.contains(*key)).collect();
    keys.sort_unstable();
    keys.dedup();
    let mut groups = keys.chunk_by(|a, b| local(a) == local(b));
    groups.try_for_each(|keys| shards[local(&keys[0])].page_in(keys))
}

/// Inserts the candidates for `owner` into its `shards`, and tells each worker its winners.
pub(crate) fn insert_candidates(
    owner: usize,
    routes: Routes,
    shards: &mut [Shard],
    candidates: &[Outbox<Candidate>],
    winners: &mut Outbox<u32>,
) {
    winners.reset(candidates.len());
    let mut runs = smallvec::SmallVec::<[_; 16]>::new();
    for (worker, outbox) in candidates.iter().enumerate() {
        let chunks = outbox.0[owner].chunk_by(|a, b| a.offset == b.offset);
        runs.extend(chunks.map(|run| (worker, run)));
    }
    runs.sort_unstable_by_key(|(_, run)| run[0].offset);
    let first = owner * routes.shards_per_owner;
    let local = |candidate: &Candidate| shard_of(candidate.key.fingerprint, routes.shards) - first;
    let mut ahead = runs.iter().flat_map(|(_, run)| *run).skip(PREFETCH_AHEAD);
    for &(worker, run) in &runs {
        for candidate in run {
            if let Some(next) = ahead.next() {
                shards[local(next)].table.prefetch_deep(next.key.fingerprint);
            }
            if shards[local(candidate)].table.insert(candidate.key) {
                winners.0[worker].push(candidate.index);
            }
        }
    }
}
