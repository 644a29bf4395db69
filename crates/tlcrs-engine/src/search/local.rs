//! The exchange of a search on one machine, where nothing has to travel.

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::checkpoint::format::CHECKPOINT_FILE;
use crate::checkpoint::write::write_checkpoint;
use crate::formula::Liveness;
use crate::listener::Listener;
use crate::liveness::graph::Graph;
use crate::options::Options;
use crate::outcome::{Abort, Error, Outcome, Stop};
use crate::replay::{Ancestry, Replay};
use crate::search::bfs::breadth_first;
use crate::search::chunk::Summary;
use crate::search::exchange::Exchange;
use crate::search::router::Router;
use crate::search::state::SearchState;
use crate::search::worker::WorkerState;
use crate::search::workers::Workers;
use crate::statistics::{Statistics, Totals};
use crate::storage::key::{Key, Layout};
use crate::storage::partition::{Partition, Rank};
use crate::storage::seen::SeenSet;
use crate::storage::store::Storage;
use crate::system::{Expansion, Fingerprint, System};

/// Searches all reachable states, breadth first. With a liveness question, the system's workers
/// must label what they expand.
pub fn search<S: System>(
    system: &S,
    liveness: Option<&Liveness>,
    options: &Options,
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    breadth_first(Local, system, liveness, options, listener)
}

struct Local;

impl Router for Local {
    fn new(_: Rank, _: Layout) -> Self {
        Self
    }

    #[inline]
    fn prefetch(&self, seen: &SeenSet, fingerprint: Fingerprint) {
        seen.table(fingerprint).prefetch(fingerprint);
    }

    #[inline]
    fn filter<F>(&mut self, seen: &SeenSet, out: &Expansion<F>, indices: Range<usize>) -> u64 {
        let (first, batch, mut unseen) = (indices.start, &out.successors[indices], 0);
        if seen.layout.wide {
            for (bit, successor) in batch.iter().enumerate() {
                let known = || seen.table(successor.fingerprint).contains(out.key(first + bit));
                unseen |= u64::from(successor.in_model && !known()) << bit;
            }
        } else {
            for (bit, successor) in batch.iter().enumerate() {
                let known = seen.table(successor.fingerprint).surely_contains(successor.fingerprint);
                unseen |= u64::from(successor.in_model & !known) << bit;
            }
        }
        unseen
    }

    #[inline]
    fn set_number(&mut self, seen: &SeenSet, key: Key, _: usize, number: u32) {
        seen.table(key.fingerprint).set_number(key, number);
    }

    #[inline]
    fn number<F>(&self, seen: &SeenSet, out: &Expansion<F>, index: usize) -> Option<u32> {
        let key = out.key(index);
        seen.table(key.fingerprint).number(key)
    }
}

impl<S: System> Exchange<S> for Local {
    type Router = Self;

    const ROUND_FACTOR: u64 = 1;

    fn partition(&self) -> Partition {
        Partition::new(Rank { host: 0, hosts: 1 }, None)
    }

    fn handshake(&mut self, _: &mut SearchState<'_, '_, S>, _: u64) -> Result<(), Abort> {
        Ok(())
    }

    fn agree(&self, own: Stop<S::Fault>) -> Stop<S::Fault> {
        own
    }

    fn all_gather(&self, own: Vec<u64>) -> Result<Vec<Vec<u64>>, Abort> {
        Ok(vec![own])
    }

    fn sum(&self, own: Statistics) -> Result<Statistics, Abort> {
        Ok(own)
    }

    fn has_spilled(&self, here: bool) -> bool {
        here
    }

    fn checkpoint_is_due(&mut self, here: bool) -> bool {
        here
    }

    fn begin_round(
        &self,
        mut waiting: Range<u64>,
        workers: &mut Workers<'_, S, Self>,
        state: &mut SearchState<'_, '_, S>,
    ) -> Result<(), Abort> {
        // A round that ends where the look-ahead did needs no lookup on the disk.
        if waiting.start < state.storage.paged_in {
            waiting.end = state.storage.paged_in;
        }
        let round = workers.sizer.round(waiting);
        workers.plan(round.clone(), std::slice::from_ref(&round));
        Ok(state.storage.queue.load(round)?)
    }

    fn exchange_keys(&mut self, _: &mut Workers<'_, S, Self>, _: Layout) -> Result<(), Abort> {
        Ok(())
    }

    fn exchange_winners(&mut self, _: &mut Workers<'_, S, Self>, _: &mut Storage) -> Result<(), Abort> {
        Ok(())
    }

    fn exchange_summaries(&mut self, _: &mut Workers<'_, S, Self>, _: &SearchState<'_, '_, S>) -> Result<(), Abort> {
        Ok(())
    }

    fn record_graph(
        &mut self,
        workers: &mut Workers<'_, S, Self>,
        graph: &Graph,
        seen: &SeenSet,
        _: u64,
    ) -> Result<(), Abort> {
        workers.record(graph, seen);
        Ok(())
    }

    fn report_faults(
        &self,
        summary: &mut Summary,
        workers: &mut [WorkerState<'_, S, Self>],
        state: &mut SearchState<'_, '_, S>,
    ) -> Result<(), Stop<S::Fault>> {
        let (worker, chunk) = summary.own.expect("there is no other host");
        let chunk = &mut workers[worker].chunks[chunk];
        let mut replay = Replay::new(state.system, &state.storage, Ancestry::new());
        for fault in std::mem::take(&mut chunk.faults) {
            let parent = chunk.parent_at(fault.at);
            let trace = replay.trace_to(parent, state.storage.fingerprint(parent)).map_err(Stop::Failed)?;
            fault.report(trace, &mut state.listener)?;
            state.violations += 1;
        }
        Ok(())
    }

    fn ancestry(&self, _: &Storage, _: Vec<u64>) -> Result<Ancestry, Abort> {
        Ok(Ancestry::new())
    }

    fn checkpoint_files(&self) -> Vec<String> {
        vec![CHECKPOINT_FILE.into()]
    }

    fn lock_folder(&self, root: &Path) -> Option<File> {
        let folder = fs::create_dir_all(root).and_then(|()| File::open(root)).ok()?;
        folder.lock().ok().map(|()| folder)
    }

    fn save(
        &self,
        folder: &Path,
        state: &mut SearchState<'_, '_, S>,
        totals: &Totals,
    ) -> Result<Result<(), Error>, Abort> {
        let identity = &state.options.checkpoints.identity;
        Ok(write_checkpoint(folder, CHECKPOINT_FILE, identity, state.system, &state.storage, totals))
    }

    fn file_to_recover(&self, folder: &Path) -> Result<PathBuf, Abort> {
        Ok(folder.join(CHECKPOINT_FILE))
    }
}
