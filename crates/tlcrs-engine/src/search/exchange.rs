//! Deciding which of a round's successors are new.
//!
//! A lane sends each successor that it did not find in the seen-set to the owner of its shard.
//! The owner inserts them in the order of their parents, so the first of equal ones wins, whichever
//! lane made it.

use crate::storage::{Key, Shard, shard_of};
use crate::{Error, Fingerprint};

const PREFETCH_AHEAD: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub key: Key,
    /// Where in the round its parent's chunk begins.
    pub rank: u32,
    /// Its index among its lane's successors, or among the keys from other hosts.
    pub index: u32,
}

/// How the shards are divided among the owners.
#[derive(Clone, Copy)]
pub(crate) struct Routes {
    shards: usize,
    pub shards_per_owner: usize,
}

impl Routes {
    pub fn new(shards: usize, lanes: usize) -> Self {
        Self { shards, shards_per_owner: shards.div_ceil(lanes) }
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
#[repr(align(128))]
pub(crate) struct Outbox<T>(pub Vec<Vec<T>>);

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Outbox<T> {
    pub fn reset(&mut self, receivers: usize) {
        self.0.resize_with(receivers.max(self.0.len()), Vec::new);
        self.0[..receivers].iter_mut().for_each(Vec::clear);
    }
}

/// Brings into the tables of its `shards` those candidates for `owner` that are on the disk.
pub(super) fn recall(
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
    groups.try_for_each(|keys| shards[local(&keys[0])].recall(keys))
}

/// Inserts the candidates for `owner` into its `shards`, and tells each lane its winners.
pub(super) fn insert(
    owner: usize,
    routes: Routes,
    shards: &mut [Shard],
    candidates: &[Outbox<Candidate>],
    winners: &mut Outbox<u32>,
) {
    winners.reset(candidates.len());
    let mut runs = smallvec::SmallVec::<[_; 16]>::new();
    for (lane, outbox) in candidates.iter().enumerate() {
        let chunks = outbox.0[owner].chunk_by(|a, b| a.rank == b.rank);
        runs.extend(chunks.map(|run| (lane, run)));
    }
    runs.sort_unstable_by_key(|(_, run)| run[0].rank);
    let first = owner * routes.shards_per_owner;
    let local = |candidate: &Candidate| shard_of(candidate.key.fingerprint, routes.shards) - first;
    let mut ahead = runs.iter().flat_map(|(_, run)| *run).skip(PREFETCH_AHEAD);
    for &(lane, run) in &runs {
        for candidate in run {
            if let Some(next) = ahead.next() {
                shards[local(next)].table.prefetch_deep(next.key.fingerprint);
            }
            if shards[local(candidate)].table.insert(candidate.key) {
                winners.0[lane].push(candidate.index);
            }
        }
    }
}
