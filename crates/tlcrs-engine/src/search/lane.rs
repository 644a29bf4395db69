//! One worker's part of a round.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;

use super::admission::{Admission, Incident, is_fatal};
use super::cluster::Remote;
use super::exchange::{Candidate, Outbox, Routes};
use super::tally::Tally;
use crate::liveness::{Fragment, Graph, NOWHERE, Recorder};
use crate::storage::{Block, Links, Seen, Storage};
use crate::{Expansion, Options, Position, System, Worker};

/// How many successors lie between a bucket's prefetch and its use.
const LAG: usize = 16;
/// How many successors are looked up together.
const BATCH: usize = 64;
/// The clock and the interrupt flag are read once in this many parents.
const POLL: usize = 16;

/// What the lanes share while they expand.
pub(super) struct Round<'a> {
    pub options: &'a Options,
    pub storage: &'a Storage,
    pub routes: Routes,
    pub position: Position,
    /// Whether the round only gathers keys, and will be made again.
    pub rehearsal: bool,
    /// The number of its first state, on any host.
    pub first: u64,
    /// The numbers of the states in each chunk.
    pub chunks: &'a [Range<u64>],
    pub next_chunk: AtomicUsize,
    /// Set when time ran out. The round then leaves no mark.
    pub abandoned: AtomicBool,
}

/// What became of a chunk.
pub(super) struct Piece<F> {
    pub chunk: usize,
    /// The number of its first parent.
    pub first: u64,
    /// Its parents, as indices in the lane.
    pub parents: Range<usize>,
    /// Its part of the lane's winners.
    pub winners: Range<usize>,
    pub states: Block,
    pub links: Links,
    pub incidents: Vec<Incident<F>>,
    pub fragment: Fragment,
}

/// A lane stops at its first fatal incident, since nothing after that can matter.
#[repr(align(128))]
pub(super) struct Lane<'s, S: System + 's> {
    system: &'s S,
    /// Made on the thread that uses it, away from the others' memory.
    worker: Option<S::Worker<'s>>,
    pub out: Expansion<S::Fault>,
    /// Parent `i` has the successors `starts[i]..starts[i + 1]`.
    pub starts: Vec<usize>,
    /// The parent of each of `out.faults`.
    faulty: Vec<usize>,
    /// The indices of the successors that are new states, in order.
    pub winners: Vec<usize>,
    pub pieces: Vec<Piece<S::Fault>>,
    /// Whether it met a fatal incident.
    pub halted: bool,
    pub busy: Duration,
    pub tally: Tally,
    /// The number of the first state with a rejected successor.
    pub first_constrained: u64,
    /// Its successors for other hosts, if there are any.
    pub remote: Option<Remote>,
    won: FixedBitSet,
    scratch: Block,
    /// The number of each successor's node.
    targets: Vec<u32>,
    recorder: Recorder,
}

impl<'s, S: System> Lane<'s, S> {
    pub fn new(system: &'s S, storage: &Storage) -> Self {
        Self {
            system,
            worker: None,
            out: Expansion::default(),
            starts: Vec::new(),
            faulty: Vec::new(),
            winners: Vec::new(),
            pieces: Vec::new(),
            halted: false,
            busy: Duration::ZERO,
            tally: Tally::default(),
            first_constrained: u64::MAX,
            remote: storage.share.as_ref().map(|share| Remote::new(share.seat, storage.seen.layout)),
            won: FixedBitSet::new(),
            scratch: Block::default(),
            targets: Vec::new(),
            recorder: Recorder::default(),
        }
    }

    pub fn worker(&mut self) -> &mut S::Worker<'s> {
        self.worker.get_or_insert_with(|| self.system.worker())
    }

    pub fn remote_mut(&mut self) -> &mut Remote {
        self.remote.as_mut().expect("there are other hosts")
    }

    /// Expands the chunk numbered `lane`, and then others as long as there are any.
    pub fn expand(&mut self, lane: usize, round: &Round<'_>, outbox: &mut Outbox<Candidate>) {
        let start = Instant::now();
        outbox.reset(round.routes.owners());
        self.out.clear();
        self.faulty.clear();
        self.pieces.clear();
        self.starts.clear();
        self.starts.push(0);
        self.remote.iter_mut().for_each(Remote::begin_round);
        self.worker().set_replaying(round.rehearsal);
        let mut chunk = lane;
        while chunk < round.chunks.len() && self.expand_chunk(chunk, round, outbox) {
            chunk = round.next_chunk.fetch_add(1, Ordering::Relaxed);
        }
        self.halted = chunk < round.chunks.len();
        if round.rehearsal {
            self.worker().clear();
        }
        self.busy = start.elapsed();
    }

    /// Says whether to go on.
    fn expand_chunk(&mut self, chunk: usize, round: &Round<'_>, outbox: &mut Outbox<Candidate>) -> bool {
        let (numbers, seen) = (round.chunks[chunk].clone(), &round.storage.seen);
        let rank = (numbers.start - round.first) as u32;
        let first_parent = self.starts.len() - 1;
        let mut routed = self.out.successors.len();
        let mut go_on = true;
        for (number, (fingerprint, state)) in numbers.clone().zip(round.storage.waiting(numbers)) {
            if self.starts.len() % POLL == 1 && round.options.limits.expired::<()>().is_some() {
                round.abandoned.store(true, Ordering::Relaxed);
                return false;
            }
            let start = self.out.successors.len();
            go_on = self.expand_state(state, round);
            let successors = &self.out.successors[start..];
            for successor in successors {
                match &self.remote {
                    _ if !successor.in_model => self.first_constrained = self.first_constrained.min(number),
                    None => seen.table(successor.fingerprint).prefetch(successor.fingerprint),
                    Some(remote) => remote.prefetch(seen, successor.fingerprint),
                }
            }
            if round.options.digest_edges && !round.rehearsal {
                self.tally.steps(fingerprint, successors);
            }
            let ripe = routed + start.saturating_sub(routed + LAG) / BATCH * BATCH;
            if ripe > routed {
                self.route(routed..ripe, rank, round, outbox);
                routed = ripe;
            }
            if !go_on {
                break;
            }
        }
        self.route(routed..self.out.successors.len(), rank, round, outbox);
        self.remote.iter_mut().for_each(|remote| remote.end_chunk(rank));
        self.pieces.push(Piece {
            chunk,
            first: round.chunks[chunk].start,
            parents: first_parent..self.starts.len() - 1,
            winners: 0..0,
            states: Block::default(),
            links: Links::default(),
            incidents: Vec::new(),
            fragment: Fragment::default(),
        });
        go_on
    }

    /// Says whether to go on.
    #[inline]
    fn expand_state(&mut self, state: &[u64], round: &Round<'_>) -> bool {
        let worker = self.worker.get_or_insert_with(|| self.system.worker());
        let (parent, start) = (self.starts.len() - 1, self.out.successors.len());
        worker.expand(state, &round.position, &mut self.out);
        self.starts.push(self.out.successors.len());
        let mut go_on = self.out.successors.len() > start || !round.options.check_deadlock;
        for raised in &self.out.faults[self.faulty.len()..] {
            self.faulty.push(parent);
            go_on &= !is_fatal(self.system, round.options, &raised.fault);
        }
        go_on
    }

    /// Sends on those of the successors that may not have been seen in earlier rounds.
    #[inline]
    fn route(&mut self, indices: Range<usize>, rank: u32, round: &Round<'_>, outbox: &mut Outbox<Candidate>) {
        // Gathering the survivors as bits first spares a mispredicted branch for each of them.
        let (seen, out) = (&round.storage.seen, &self.out);
        let batches = out.successors[indices.clone()].chunks(BATCH);
        for (first, batch) in indices.step_by(BATCH).zip(batches) {
            let mut survivors = 0_u64;
            if let Some(remote) = &mut self.remote {
                let mut own = remote.take(out, first..first + batch.len());
                while own != 0 {
                    let bit = own.trailing_zeros() as usize;
                    own &= own - 1;
                    let fingerprint = batch[bit].fingerprint;
                    let known = match seen.layout.wide {
                        true => seen.table(fingerprint).contains(out.key(first + bit)),
                        false => seen.table(fingerprint).surely_contains(fingerprint),
                    };
                    survivors |= u64::from(!known) << bit;
                }
            } else if seen.layout.wide {
                for (bit, successor) in batch.iter().enumerate() {
                    let known = || seen.table(successor.fingerprint).contains(out.key(first + bit));
                    survivors |= u64::from(successor.in_model && !known()) << bit;
                }
            } else {
                for (bit, successor) in batch.iter().enumerate() {
                    let table = seen.table(successor.fingerprint);
                    let survives = successor.in_model & !table.surely_contains(successor.fingerprint);
                    survivors |= u64::from(survives) << bit;
                }
            }
            while survivors != 0 {
                let bit = survivors.trailing_zeros() as usize;
                survivors &= survivors - 1;
                let key = self.out.key(first + bit);
                outbox.0[round.routes.owner(key.fingerprint)].push(Candidate {
                    key,
                    rank,
                    index: (first + bit) as u32,
                });
            }
        }
    }

    /// Builds and checks the successors that the owners found new.
    pub fn admit(&mut self, lane: usize, verdicts: &[Outbox<u32>], options: &Options) {
        let start = Instant::now();
        self.collect_winners(lane, verdicts);
        let worker = self.worker.as_mut().expect("the lane has expanded a state");
        if self.system.observes_search() && !self.halted {
            // Such a round has one parent.
            worker.relabel(self.winners.len() as u64, &mut self.out);
            self.faulty.resize(self.out.faults.len(), 0);
        }
        let mut admission = Admission {
            system: self.system,
            options,
            worker,
            successors: &self.out.successors,
            starts: &self.starts,
            winners: &self.winners,
            faults: self.faulty.drain(..).zip(self.out.faults.drain(..)).peekable(),
            tally: &mut self.tally,
            states: &mut self.scratch,
        };
        for piece in &mut self.pieces {
            let go_on = admission.piece(piece).is_some();
            piece.states = admission.states.take();
            if !go_on {
                break;
            }
        }
        admission.worker.clear();
        self.busy += start.elapsed();
    }

    fn collect_winners(&mut self, lane: usize, verdicts: &[Outbox<u32>]) {
        self.winners.clear();
        let indices = verdicts.iter().flat_map(|outbox| &outbox.0[lane]);
        let indices = indices.map(|&index| index as usize);
        if verdicts.len() == 1 {
            self.winners.extend(indices);
        } else {
            self.won.clear();
            self.won.grow(self.out.successors.len());
            indices.for_each(|index| self.won.insert(index));
            self.winners.extend(self.won.ones());
        }
        let before = |parent| (self.winners).partition_point(|&index| index < self.starts[parent]);
        for piece in &mut self.pieces {
            piece.winners = before(piece.parents.start)..before(piece.parents.end);
        }
    }

    /// Numbers the winners in the seen-set, given the number of each chunk's first.
    pub fn number(&mut self, firsts: &[u64], seen: &Seen) {
        for piece in &self.pieces {
            for (number, place) in (firsts[piece.chunk]..).zip(piece.winners.clone()) {
                if let Some(&next) = self.winners.get(place + LAG) {
                    let fingerprint = self.out.successors[next].fingerprint;
                    seen.table(fingerprint).prefetch_numbered(fingerprint);
                }
                let index = self.winners[place];
                let key = self.out.key(index);
                match self.remote.as_mut().filter(|remote| !remote.seat.owns(key.fingerprint)) {
                    Some(remote) => remote.set_number(key, index, number as u32),
                    None => seen.table(key.fingerprint).set_number(key, number as u32),
                }
            }
        }
    }

    /// Makes each piece's part of the graph, once all the round's states have their numbers.
    pub fn record(&mut self, graph: &Graph, seen: &Seen) {
        let (out, remote) = (&self.out, self.remote.as_ref());
        self.targets.clear();
        self.targets.extend(out.successors.iter().enumerate().map(|(index, successor)| {
            if let Some(next) = out.successors.get(index + LAG) {
                seen.table(next.fingerprint).prefetch_numbered(next.fingerprint);
            }
            let number = match remote {
                _ if !successor.in_model => None,
                Some(remote) if !remote.seat.owns(successor.fingerprint) => remote.number(index),
                _ => seen.table(successor.fingerprint).number(out.key(index)),
            };
            number.unwrap_or(NOWHERE)
        }));
        for piece in &mut self.pieces {
            let (first, parents) = (piece.first as u32, piece.parents.clone());
            piece.fragment = (self.recorder).record(graph, first, parents, &self.starts, out, &self.targets);
        }
    }
}
