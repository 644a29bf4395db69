//! One worker's part of a round.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;

use crate::liveness::graph::{Fragment, Graph, NOWHERE, Recorder};
use crate::options::Options;
use crate::search::admission::Admission;
use crate::search::chunk::{Chunk, Increment, Point};
use crate::search::dedup::{Candidate, Outbox, Routes};
use crate::search::router::Router;
use crate::statistics::Statistics;
use crate::storage::parents::LinkBatch;
use crate::storage::queue::Block;
use crate::storage::seen::SeenSet;
use crate::storage::store::Storage;
use crate::system::{Expansion, Position, System, Worker};

/// How many successors lie between a bucket's prefetch and its use.
const LAG: usize = 16;
/// How many successors are looked up together.
const BATCH: usize = 64;
/// The clock and the interrupt flag are read once in this many parents.
const POLL: usize = 16;

/// What the workers share while they expand.
pub(crate) struct ExpandTask<'a> {
    pub options: &'a Options,
    pub storage: &'a Storage,
    pub routes: Routes,
    pub position: Position,
    /// Whether the round only gathers keys for a look-ahead, and will be made again.
    pub dry_run: bool,
    pub is_timed: bool,
    /// The number of its first state, on any host.
    pub first: u64,
    /// The numbers of the states in each chunk.
    pub chunks: &'a [Range<u64>],
    pub next_chunk: AtomicUsize,
    /// Set at an interrupt or the deadline. The results of the round are then dropped.
    pub abandoned: AtomicBool,
}

/// A worker's buffers for a round. It stops at its first fatal fault, since nothing after that can matter.
#[repr(align(128))]
pub(crate) struct WorkerState<'s, S: System + 's, R> {
    system: &'s S,
    /// The system's own worker. It is made on the thread that uses it, away from the others' memory.
    generator: Option<S::Worker<'s>>,
    pub out: Expansion<S::Fault>,
    /// Parent `i` has the successors `starts[i]..starts[i + 1]`.
    pub starts: Vec<usize>,
    /// The parent of each of `out.faults`.
    faulty: Vec<usize>,
    /// The indices of the successors that are new states, in order.
    pub winners: Vec<usize>,
    pub chunks: Vec<Chunk<S::Fault>>,
    /// Whether it met a fatal fault.
    pub halted: bool,
    pub busy: Duration,
    pub statistics: Statistics,
    /// The number of the first state with a rejected successor.
    pub first_constrained: u64,
    pub router: R,
    /// Scratch space for sorting the winners, and for building them.
    won: FixedBitSet,
    scratch: Block,
    /// The number of each successor's node.
    targets: Vec<u32>,
    recorder: Recorder,
}

impl<'s, S: System, R: Router> WorkerState<'s, S, R> {
    pub fn new(system: &'s S, storage: &Storage) -> Self {
        Self {
            system,
            generator: None,
            out: Expansion::default(),
            starts: Vec::new(),
            faulty: Vec::new(),
            winners: Vec::new(),
            chunks: Vec::new(),
            halted: false,
            busy: Duration::ZERO,
            statistics: Statistics::default(),
            first_constrained: u64::MAX,
            router: R::new(storage.partition.rank, storage.seen.layout),
            won: FixedBitSet::new(),
            scratch: Block::default(),
            targets: Vec::new(),
            recorder: Recorder::default(),
        }
    }

    pub fn generator(&mut self) -> &mut S::Worker<'s> {
        self.generator.get_or_insert_with(|| self.system.worker())
    }

    /// Expands the chunk numbered `worker`, and then others as long as there are any.
    pub fn expand(&mut self, worker: usize, task: &ExpandTask<'_>, outbox: &mut Outbox<Candidate>) {
        let start = task.is_timed.then(Instant::now);
        outbox.reset(task.routes.owners());
        self.out.clear();
        self.faulty.clear();
        self.chunks.clear();
        self.starts.clear();
        self.starts.push(0);
        self.router.begin_round();
        self.generator().set_replaying(task.dry_run);
        let mut chunk = worker;
        while chunk < task.chunks.len() && self.expand_chunk(chunk, task, outbox) {
            chunk = task.next_chunk.fetch_add(1, Ordering::Relaxed);
        }
        self.halted = chunk < task.chunks.len();
        if task.dry_run {
            self.generator().clear();
        }
        self.busy = start.map_or(Duration::ZERO, |start| start.elapsed());
    }

    /// Returns false at a fatal fault, an interrupt or the deadline.
    fn expand_chunk(&mut self, chunk: usize, task: &ExpandTask<'_>, outbox: &mut Outbox<Candidate>) -> bool {
        let (numbers, seen) = (task.chunks[chunk].clone(), &task.storage.seen);
        let offset = (numbers.start - task.first) as u32;
        let first_parent = self.starts.len() - 1;
        let mut routed = self.out.successors.len();
        let mut go_on = true;
        for (number, (fingerprint, state)) in numbers.clone().zip(task.storage.waiting(numbers)) {
            if self.starts.len() % POLL == 1 && task.options.limits.check().is_err() {
                task.abandoned.store(true, Ordering::Relaxed);
                return false;
            }
            let start = self.out.successors.len();
            go_on = self.expand_state(state, task);
            let successors = &self.out.successors[start..];
            for successor in successors {
                match successor.in_model {
                    true => self.router.prefetch(seen, successor.fingerprint),
                    false => self.first_constrained = self.first_constrained.min(number),
                }
            }
            if task.options.digest_edges && !task.dry_run {
                self.statistics.steps(fingerprint, successors);
            }
            // Their buckets were prefetched at least `LAG` successors ago.
            let ready = routed + start.saturating_sub(routed + LAG) / BATCH * BATCH;
            if ready > routed {
                self.route(routed..ready, offset, task, outbox);
                routed = ready;
            }
            if !go_on {
                break;
            }
        }
        self.route(routed..self.out.successors.len(), offset, task, outbox);
        self.router.end_chunk(offset);
        self.chunks.push(Chunk {
            index: chunk,
            first: task.chunks[chunk].start,
            parents: first_parent..self.starts.len() - 1,
            end: Point { parent: self.starts.len() - 2, after: self.out.successors.len() },
            winners: 0..0,
            states: Block::default(),
            links: LinkBatch::default(),
            faults: Vec::new(),
            fragment: Fragment::default(),
        });
        go_on
    }

    /// Returns false at a fatal fault.
    #[inline]
    fn expand_state(&mut self, state: &[u64], task: &ExpandTask<'_>) -> bool {
        let generator = self.generator.get_or_insert_with(|| self.system.worker());
        let (parent, start) = (self.starts.len() - 1, self.out.successors.len());
        generator.expand(state, &task.position, &mut self.out);
        self.starts.push(self.out.successors.len());
        let mut go_on = self.out.successors.len() > start || !task.options.check_deadlock;
        for raised in &self.out.faults[self.faulty.len()..] {
            self.faulty.push(parent);
            go_on &= !task.options.is_fatal(self.system, &raised.fault);
        }
        go_on
    }

    /// Sends to their owners those of the successors that may not have been seen in earlier rounds.
    #[inline]
    fn route(&mut self, indices: Range<usize>, offset: u32, task: &ExpandTask<'_>, outbox: &mut Outbox<Candidate>) {
        for first in indices.clone().step_by(BATCH) {
            let mut survivors =
                self.router.filter(&task.storage.seen, &self.out, first..indices.end.min(first + BATCH));
            while survivors != 0 {
                let bit = survivors.trailing_zeros() as usize;
                survivors &= survivors - 1;
                let key = self.out.key(first + bit);
                outbox.0[task.routes.owner(key.fingerprint)].push(Candidate {
                    key,
                    offset,
                    index: (first + bit) as u32,
                });
            }
        }
    }

    /// Builds and checks the successors that the owners found new.
    pub fn admit(&mut self, worker: usize, decided: &[Outbox<u32>], options: &Options, is_timed: bool) {
        let start = is_timed.then(Instant::now);
        self.collect_winners(worker, decided);
        let generator = self.generator.as_mut().expect("the worker has expanded a state");
        if self.system.observes_search() && !self.halted {
            // Such a round has one parent.
            generator.relabel(self.winners.len() as u64, &mut self.out);
            self.faulty.resize(self.out.faults.len(), 0);
        }
        let mut admission = Admission {
            system: self.system,
            options,
            generator,
            successors: &self.out.successors,
            starts: &self.starts,
            winners: &self.winners,
            faults: self.faulty.drain(..).zip(self.out.faults.drain(..)).peekable(),
            statistics: &mut self.statistics,
            states: &mut self.scratch,
        };
        for chunk in &mut self.chunks {
            let go_on = admission.chunk(chunk).is_some();
            chunk.states = admission.states.take();
            if !go_on {
                break;
            }
        }
        admission.generator.clear();
        self.busy += start.map_or(Duration::ZERO, |start| start.elapsed());
    }

    fn collect_winners(&mut self, worker: usize, decided: &[Outbox<u32>]) {
        self.winners.clear();
        let indices = decided.iter().flat_map(|outbox| &outbox.0[worker]);
        let indices = indices.map(|&index| index as usize);
        if decided.len() == 1 {
            self.winners.extend(indices);
        } else {
            self.won.clear();
            self.won.grow(self.out.successors.len());
            indices.for_each(|index| self.won.insert(index));
            self.winners.extend(self.won.ones());
        }
        let before = |parent| (self.winners).partition_point(|&index| index < self.starts[parent]);
        for chunk in &mut self.chunks {
            chunk.winners = before(chunk.parents.start)..before(chunk.parents.end);
        }
    }

    /// What a chunk adds to the totals, up to its end. If it `ends_on_successor` and that is new, it is withheld.
    pub fn increment(&self, chunk: &Chunk<S::Fault>, ends_on_successor: bool) -> Increment {
        let (end, winners) = (chunk.end, &self.winners[chunk.winners.clone()]);
        let winners = &winners[..winners.partition_point(|&index| index < end.after)];
        Increment {
            expanded: (end.parent + 1 - chunk.parents.start) as u64,
            generated: (end.after - self.starts[chunk.parents.start]) as u64,
            found: winners.len() as u64,
            withheld: ends_on_successor && winners.last().is_some_and(|last| last + 1 == end.after),
        }
    }

    /// Ends a chunk at a fatal fault, or at the new state after the first `room`, whichever comes first.
    /// Returns what it then adds to the totals, or `None` if it has neither.
    pub fn cut_off(&mut self, index: usize, room: u64) -> Option<Increment> {
        let chunk = &mut self.chunks[index];
        let surplus = usize::try_from(room).ok().and_then(|room| self.winners[chunk.winners.clone()].get(room));
        let parent_of = |winner| self.starts.partition_point(|&start| start <= winner) - 1;
        let full = surplus.map(|&winner| Point { parent: parent_of(winner), after: winner + 1 });
        chunk.faults.retain(|fault| full.is_none_or(|full| fault.at <= full));
        let fatal = chunk.faults.last().filter(|last| last.fatal);
        let ends_on_successor = fatal.is_some_and(|fatal| fatal.last.is_some());
        chunk.end = fatal.map(|fatal| fatal.at).or(full)?;
        Some(self.increment(&self.chunks[index], ends_on_successor))
    }

    /// Numbers the winners in the seen-set, given the number of each chunk's first.
    pub fn number(&mut self, firsts: &[u64], seen: &SeenSet) {
        for chunk in &self.chunks {
            for (number, nth) in (firsts[chunk.index]..).zip(chunk.winners.clone()) {
                if let Some(&next) = self.winners.get(nth + LAG) {
                    let fingerprint = self.out.successors[next].fingerprint;
                    seen.table(fingerprint).prefetch_numbered(fingerprint);
                }
                let index = self.winners[nth];
                self.router.set_number(seen, self.out.key(index), index, number as u32);
            }
        }
    }

    /// Makes each chunk's part of the graph, once all the round's states have their numbers.
    pub fn record(&mut self, graph: &Graph, seen: &SeenSet) {
        let out = &self.out;
        self.targets.clear();
        self.targets.extend(out.successors.iter().enumerate().map(|(index, successor)| {
            if let Some(next) = out.successors.get(index + LAG) {
                seen.table(next.fingerprint).prefetch_numbered(next.fingerprint);
            }
            let number = if successor.in_model { self.router.number(seen, out, index) } else { None };
            number.unwrap_or(NOWHERE)
        }));
        for chunk in &mut self.chunks {
            let (first, parents) = (chunk.first as u32, chunk.parents.clone());
            chunk.fragment = (self.recorder).record(graph, first, parents, &self.starts, out, &self.targets);
        }
    }
}
