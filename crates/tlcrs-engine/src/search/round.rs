//! One round of the search: expand, insert, admit, commit.

use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::commit::Ledger;
use super::exchange::{self, Candidate, Outbox, Routes};
use super::lane::{Lane, Round};
use super::pace::Pace;
use crate::crew::Crew;
use crate::liveness::{Graph, MOST_NODES};
use crate::seen::Seen;
use crate::{Error, Position, Stop, System};

/// The workers and what passes between them.
pub(super) struct Rounds<'s, S: System> {
    pub crew: Crew,
    pub seen: Seen,
    pub lanes: Vec<Lane<'s, S>>,
    pace: Pace,
    bounds: Vec<u64>,
    /// From each lane to each owner.
    candidates: Vec<Outbox<Candidate>>,
    /// From each owner to each lane.
    winners: Vec<Outbox<u32>>,
    /// For each chunk: its index, its lane and its place among that lane's pieces.
    order: Vec<(usize, usize, usize)>,
}

impl<'s, S: System> Rounds<'s, S> {
    pub fn new(crew: Crew, seen: Seen, pace: Pace, first: Lane<'s, S>) -> Self {
        Self {
            crew,
            seen,
            lanes: vec![first],
            pace,
            bounds: Vec::new(),
            candidates: vec![Outbox::default()],
            winners: vec![Outbox::default()],
            order: Vec::new(),
        }
    }

    /// Expands some of the states before `level_end`.
    pub fn run(
        &mut self,
        ledger: &mut Ledger<'s, '_, S>,
        mut level_end: u64,
    ) -> Result<(), Stop<S::Fault>> {
        if ledger.system.observes_search() {
            level_end = ledger.expanded + 1;
        }
        let (expanded, generated) = (ledger.expanded, ledger.counts.generated);
        let lanes = self.pace.plan(expanded..level_end, &mut self.bounds);
        while self.lanes.len() < lanes {
            self.lanes.push(Lane::new(ledger.system, None));
            self.candidates.push(Outbox::default());
            self.winners.push(Outbox::default());
        }
        let routes = Routes::new(self.seen.shards.len(), lanes);

        self.expand(ledger, lanes, routes)?;
        self.insert(ledger.counts.distinct, lanes, routes);
        let (verdicts, options) = (&self.winners[..routes.owners()], ledger.options);
        let active = self.lanes[..lanes].iter_mut().enumerate();
        (self.crew).each(active, |(index, lane)| lane.admit(index, verdicts, options));
        self.sort_pieces(lanes);
        if let Some(graph) = &ledger.graph {
            self.record(graph, ledger.counts.distinct, lanes)?;
        }
        for &(_, lane, piece) in &self.order {
            ledger.commit(&mut self.lanes[lane], piece)?;
        }
        ledger.release();

        let busy = self.lanes[..lanes].iter().map(|lane| lane.busy).sum();
        let successors = ledger.counts.generated - generated;
        (self.pace).record(ledger.expanded - expanded, successors, busy);
        Ok(())
    }

    fn expand(
        &mut self,
        ledger: &Ledger<'s, '_, S>,
        lanes: usize,
        routes: Routes,
    ) -> Result<(), Stop<S::Fault>> {
        let mut position = Position {
            level: ledger.level,
            counts: ledger.counts,
        };
        position.counts.queued -= 1;
        let round = Round {
            options: ledger.options,
            queue: &ledger.queue,
            seen: &self.seen,
            routes,
            position,
            bounds: &self.bounds,
            next_chunk: AtomicUsize::new(lanes),
            abandoned: AtomicBool::new(false),
        };
        let active = self.lanes[..lanes].iter_mut().zip(&mut self.candidates);
        self.crew
            .each(active.enumerate(), |(index, (lane, outbox))| {
                lane.expand(index, &round, outbox);
            });
        if round.abandoned.into_inner() {
            return Err(ledger.options.limits.expired().unwrap_or(Stop::Interrupted));
        }
        Ok(())
    }

    fn insert(&mut self, distinct: u64, lanes: usize, routes: Routes) {
        let buckets = self.seen.buckets_for(distinct);
        let candidates = &self.candidates[..lanes];
        let shards = self.seen.shards.chunks_mut(routes.shards_per_owner);
        let owners = shards.zip(&mut self.winners).enumerate();
        self.crew.each(owners, |(owner, (shards, winners))| {
            shards.iter_mut().for_each(|shard| shard.reserve(buckets));
            exchange::insert(owner, routes, shards, candidates, winners);
        });
    }

    fn sort_pieces(&mut self, lanes: usize) {
        self.order.clear();
        for (index, lane) in self.lanes[..lanes].iter().enumerate() {
            let pieces = lane.pieces.iter().enumerate();
            (self.order).extend(pieces.map(|(place, piece)| (piece.chunk, index, place)));
        }
        self.order.sort_unstable();
    }

    /// Numbers the round's new states and then makes its part of the graph.
    fn record(&mut self, graph: &Graph, mut next: u64, lanes: usize) -> Result<(), Stop<S::Fault>> {
        let mut firsts = vec![0; self.bounds.len()];
        for &(chunk, lane, piece) in &self.order {
            firsts[chunk] = next;
            next += self.lanes[lane].pieces[piece].winners.len() as u64;
        }
        if next > MOST_NODES {
            return Err(Stop::Failed(Error::GraphTooLarge));
        }
        let (lanes, seen) = (&mut self.lanes[..lanes], &self.seen);
        self.crew
            .each(&mut *lanes, |lane| lane.number(&firsts, seen));
        self.crew.each(lanes, |lane| lane.record(graph, seen));
        Ok(())
    }
}
