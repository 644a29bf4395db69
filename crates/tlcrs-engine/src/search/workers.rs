//! One host's workers, and the buffers between them. Each method is a parallel phase of a round.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use crate::liveness::graph::{Graph, MOST_NODES};
use crate::options::Options;
use crate::outcome::{Abort, Error};
use crate::search::chunk::Summary;
use crate::search::dedup::{Candidate, Outbox, Routes, insert_candidates, page_in_candidates};
use crate::search::router::Router;
use crate::search::sizing::RoundSizer;
use crate::search::state::SearchState;
use crate::search::worker::{ExpandTask, WorkerState};
use crate::statistics::Progress;
use crate::storage::partition::length;
use crate::storage::seen::SeenSet;
use crate::system::{Position, System};
use crate::thread_pool::ThreadPool;

pub(crate) struct Workers<'s, S: System, R> {
    pub pool: ThreadPool,
    pub sizer: RoundSizer,
    /// The first `active` of them take part in the present round.
    pub all: Vec<WorkerState<'s, S, R>>,
    pub active: usize,
    /// Whether they measure how long they are busy in it.
    pub is_timed: bool,
    /// The states of the present round, and the chunks of them that this host expands.
    pub states: Range<u64>,
    chunks: Vec<Range<u64>>,
    pub routes: Routes,
    /// The first `senders` hold candidates for each owner. There is one for each active worker, and
    /// the exchange may add as many again.
    pub candidates: Vec<Outbox<Candidate>>,
    pub senders: usize,
    /// The first `deciders` hold winners for each sender. There is one for each owner, and the
    /// exchange may add one.
    pub winners: Vec<Outbox<u32>>,
    pub deciders: usize,
    /// The round's chunks, in order.
    pub summaries: Vec<Summary>,
}

impl<'s, S: System, R: Router> Workers<'s, S, R> {
    pub fn new(pool: ThreadPool, sizer: RoundSizer, state: &SearchState<'s, '_, S>) -> Self {
        Self {
            pool,
            sizer,
            all: vec![WorkerState::new(state.system, &state.storage)],
            active: 1,
            is_timed: true,
            states: 0..0,
            chunks: Vec::new(),
            routes: Routes::new(state.storage.seen.shards.len(), 1),
            candidates: Vec::new(),
            senders: 0,
            winners: Vec::new(),
            deciders: 0,
            summaries: Vec::new(),
        }
    }

    /// Begins a round of these `states`, of which this host expands its `own`.
    pub fn plan(&mut self, states: Range<u64>, own: &[Range<u64>]) {
        (self.is_timed, self.states) = (self.sizer.times(length(&states)), states);
        self.active = self.sizer.divide(own, &mut self.chunks);
    }

    /// The time that the workers have spent on this round, in all.
    pub fn busy(&self) -> Duration {
        self.all[..self.active].iter().map(|worker| worker.busy).sum()
    }

    pub fn expand(&mut self, state: &SearchState<'s, '_, S>, dry_run: bool) -> Result<(), Abort> {
        let most = self.active.max(self.all.len());
        self.all.resize_with(most, || WorkerState::new(state.system, &state.storage));
        self.candidates.resize_with(2 * most, Outbox::default);
        self.winners.resize_with(most + 1, Outbox::default);
        self.routes = Routes::new(state.storage.seen.shards.len(), self.active);
        (self.senders, self.deciders) = (self.active, self.routes.owners());
        let Progress { level, mut counts, .. } = state.progress;
        counts.queued -= 1;
        let task = ExpandTask {
            options: state.options,
            storage: &state.storage,
            routes: self.routes,
            position: Position { level, counts, ..Position::default() },
            dry_run,
            is_timed: self.is_timed,
            first: self.states.start,
            chunks: &self.chunks,
            next_chunk: AtomicUsize::new(self.active),
            abandoned: AtomicBool::new(false),
        };
        let active = self.all[..self.active].iter_mut().zip(&mut self.candidates);
        self.pool.each(active.enumerate(), |(index, (worker, outbox))| worker.expand(index, &task, outbox));
        if task.abandoned.into_inner() { Err(state.options.limits.reason()) } else { Ok(()) }
    }

    /// Brings into the tables those candidates that are on the disk.
    pub fn page_in(&mut self, seen: &mut SeenSet) -> Result<(), Error> {
        let (routes, candidates) = (self.routes, &self.candidates[..self.senders]);
        let owners = seen.shards.chunks_mut(routes.shards_per_owner).enumerate();
        self.pool.try_each(owners, |(owner, shards)| page_in_candidates(owner, routes, shards, candidates))
    }

    pub fn insert(&mut self, seen: &mut SeenSet) {
        let (routes, candidates) = (self.routes, &self.candidates[..self.senders]);
        let owners = seen.shards.chunks_mut(routes.shards_per_owner).zip(&mut self.winners).enumerate();
        self.pool
            .each(owners, |(owner, (shards, winners))| insert_candidates(owner, routes, shards, candidates, winners));
    }

    /// Admits the winners, and sums up each of this host's chunks.
    pub fn admit(&mut self, options: &Options, host: usize) {
        let (active, winners) = (&mut self.all[..self.active], &self.winners[..self.deciders]);
        self.pool.each(active.iter_mut().enumerate(), |(index, worker)| {
            worker.admit(index, winners, options, self.is_timed)
        });
        self.summaries.clear();
        for (index, worker) in active.iter().enumerate() {
            self.summaries.extend(worker.chunks.iter().enumerate().map(|(nth, chunk)| Summary {
                host,
                own: Some((index, nth)),
                first: chunk.first,
                increment: worker.increment(chunk, false),
                has_faults: !chunk.faults.is_empty(),
                ..Summary::default()
            }));
        }
        self.summaries.sort_unstable_by_key(|summary| summary.first);
        let successors = active.iter().map(|worker| worker.out.successors.len() as u64).sum();
        if self.is_timed {
            self.sizer.record(self.chunks.iter().map(length).sum(), successors, self.busy());
        }
    }

    /// Numbers the new states for the liveness graph, from `next` on. Returns the number after them.
    pub fn number(&mut self, seen: &SeenSet, mut next: u64) -> Result<u64, Abort> {
        let mut firsts = vec![0; self.chunks.len()];
        for summary in &self.summaries {
            if let Some((worker, chunk)) = summary.own {
                firsts[self.all[worker].chunks[chunk].index] = next;
            }
            next += summary.increment.found;
        }
        if next > MOST_NODES {
            return Err(Error::GraphTooLarge.into());
        }
        self.pool.each(&mut self.all[..self.active], |worker| worker.number(&firsts, seen));
        Ok(next)
    }

    /// Gives each of this host's summaries its part of the liveness graph.
    pub fn record(&mut self, graph: &Graph, seen: &SeenSet) {
        self.pool.each(&mut self.all[..self.active], |worker| worker.record(graph, seen));
        for summary in &mut self.summaries {
            if let Some((worker, chunk)) = summary.own {
                summary.fragment = std::mem::take(&mut self.all[worker].chunks[chunk].fragment);
            }
        }
    }
}
