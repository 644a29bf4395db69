//! Generates and checks initial states on several workers at once. Whatever goes wrong is left for one worker to meet
//! again, in order.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use crate::options::Options;
use crate::share::{Claims, Share};
use crate::storage::key::Key;
use crate::storage::queue::Block;
use crate::system::{Expansion, System, Worker};
use crate::thread_pool::ThreadPool;

/// The workers stop when they hold this part of the limit on memory, or this many bytes, so that those can be stored.
const MEMORY_PART: usize = 16;
const MOST_BYTES: usize = 256 << 20;

/// What one worker has generated, duplicates included.
#[derive(Default)]
pub(crate) struct Part {
    /// For each state, its key unless a constraint has rejected it, and its stored form.
    pub keys: Vec<Option<Key>>,
    pub states: Block,
    share: Share,
    has_failed: bool,
}

/// Some consecutive blocks of initial states.
pub(crate) struct Parts {
    parts: Vec<Part>,
    /// The block after them, unless they are the last.
    pub next: Option<u64>,
    /// Whether they end before a fault or at a limit.
    pub has_failed: bool,
}

impl Parts {
    /// Those from a block on. If `replaying`, they count in no statistic.
    pub fn generate<S: System>(
        system: &S,
        options: &Options,
        pool: &mut ThreadPool,
        first: u64,
        replaying: bool,
    ) -> Self {
        let (claims, workers) = (Claims::starting_at(first), options.workers_for(system));
        let room = options.limits.memory.map_or(MOST_BYTES, |bytes| MOST_BYTES.min(bytes / MEMORY_PART)) / workers;
        let most_states = options.limits.max_states.map_or(usize::MAX, |most| most as usize);
        let mut parts = Vec::from_iter(std::iter::repeat_with(Part::default).take(workers));
        pool.each(&mut parts, |Part { keys, states, share, has_failed }| {
            let mut worker = system.worker();
            worker.set_replaying(replaying);
            *share = Share::new(&claims, u64::MAX);
            worker.initial(share, &mut Expansion::default(), &mut |worker, out| {
                *has_failed |= !out.faults.is_empty() || options.limits.check().is_err();
                for (index, successor) in out.successors.iter().enumerate() {
                    *has_failed |= successor.in_model && worker.admit(successor.handle, &mut states.words).is_err();
                    states.seal(successor.fingerprint);
                    keys.push(successor.in_model.then(|| out.key(index)));
                }
                out.clear();
                if *has_failed || size_of_val(&keys[..]) + states.bytes() > room || keys.len() > most_states {
                    claims.closed.store(true, Relaxed);
                }
                !*has_failed
            });
        });
        let failed = parts.iter().filter(|part| part.has_failed).map(|part| part.share.position().max(first)).min();
        let next = failed.or(parts.iter().any(|part| part.share.has_stopped()).then(|| claims.next()));
        Self { parts, next, has_failed: failed.is_some() }
    }

    /// The runs of states, in the order in which one worker would generate them.
    pub fn in_order(&self) -> Vec<(&Part, Range<usize>)> {
        let mut runs = Vec::new();
        for part in &self.parts {
            let ends = part.share.blocks.iter().skip(1).map(|next| next.1).chain([part.keys.len()]);
            runs.extend(part.share.blocks.iter().zip(ends).map(|(&(block, start), end)| (block, part, start..end)));
        }
        runs.retain(|run| self.next.is_none_or(|next| run.0 < next));
        runs.sort_unstable_by_key(|run| run.0);
        runs.into_iter().map(|(_, part, states)| (part, states)).collect()
    }
}
