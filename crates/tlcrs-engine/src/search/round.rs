//! One round of the search: expand, insert, admit, commit.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use super::commit::Ledger;
use super::exchange::{self, Candidate, Outbox, Routes};
use super::lane::{Lane, Round};
use super::lookahead::Costs;
use super::pace::Pace;
use crate::crew::Crew;
use crate::liveness::{Graph, MOST_NODES};
use crate::storage::{Seen, Setback};
use crate::{Error, Position, Stop, System};

/// The workers and what passes between them.
pub(super) struct Rounds<'s, S: System> {
    pub crew: Crew,
    pub lanes: Vec<Lane<'s, S>>,
    pub costs: Costs,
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
    pub fn new(crew: Crew, pace: Pace, first: Lane<'s, S>) -> Self {
        Self {
            crew,
            costs: Costs::default(),
            lanes: vec![first],
            pace,
            bounds: Vec::new(),
            candidates: vec![Outbox::default()],
            winners: vec![Outbox::default()],
            order: Vec::new(),
        }
    }

    /// Expands some of the level's states. After a setback the ledger is still that of a search
    /// between two rounds, unless the disk failed.
    pub fn run(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<(), Stop<S::Fault>> {
        let (options, before) = (ledger.options, ledger.stage);
        let (lanes, routes) = self
            .decide(ledger)
            .map_err(|setback| setback.into_stop(&options.limits))?;
        let verdicts = &self.winners[..routes.owners()];
        let active = self.lanes[..lanes].iter_mut().enumerate();
        (self.crew).each(active, |(index, lane)| lane.admit(index, verdicts, options));
        self.sort_pieces(lanes);
        if let Some(graph) = &ledger.storage.graph {
            self.record(graph, &ledger.storage.seen, before.counts.distinct, lanes)?;
        }
        for &(_, lane, piece) in &self.order {
            ledger.commit(&mut self.lanes[lane], piece)?;
        }
        let after = &ledger.stage;
        ledger.storage.queue.release(after.expanded);
        let successors = after.counts.generated - before.counts.generated;
        (self.pace).record(
            after.expanded - before.expanded,
            successors,
            self.busy(lanes),
        );
        Ok(())
    }

    fn busy(&self, lanes: usize) -> Duration {
        self.lanes[..lanes].iter().map(|lane| lane.busy).sum()
    }

    /// Makes a round's successors and finds the new ones. Returns how many lanes hold them.
    fn decide(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<(usize, Routes), Setback> {
        (ledger.storage).fit(ledger.system, &mut self.crew, &ledger.options.limits)?;
        self.prepare(ledger)?;
        let (first, recalled) = (ledger.stage.expanded, ledger.storage.recalled);
        let end = match ledger.system.observes_search() {
            true => first + 1,
            false if first < recalled => recalled,
            false => ledger.stage.level_end,
        };
        let (lanes, routes) = self.expand(ledger, first..end, false)?;
        let seen = &mut ledger.storage.seen;
        if seen.is_spilled() && first >= recalled {
            self.recall(seen, lanes, routes)?;
        }
        self.insert(seen, lanes, routes);
        Ok((lanes, routes))
    }

    /// Puts the successors of the first few of these states into the tables, and does nothing else.
    /// Returns where it ended, unless the search will end among those states.
    pub fn rehearse(
        &mut self,
        ledger: &mut Ledger<'s, '_, S>,
        states: Range<u64>,
    ) -> Result<Option<u64>, Setback> {
        let (lanes, routes) = self.expand(ledger, states, true)?;
        self.insert(&mut ledger.storage.seen, lanes, routes);
        let halted = self.lanes[..lanes].iter().any(|lane| lane.halted);
        Ok(self.bounds.last().copied().filter(|_| !halted))
    }

    /// Expands the first few of these states.
    fn expand(
        &mut self,
        ledger: &mut Ledger<'s, '_, S>,
        states: Range<u64>,
        rehearsal: bool,
    ) -> Result<(usize, Routes), Setback> {
        let lanes = self.pace.plan(states, &mut self.bounds);
        while self.lanes.len() < lanes {
            self.lanes.push(Lane::new(ledger.system));
            self.candidates.push(Outbox::default());
            self.winners.push(Outbox::default());
        }
        let storage = &mut ledger.storage;
        storage
            .queue
            .load(self.bounds[0]..self.bounds[self.bounds.len() - 1])?;
        let routes = Routes::new(storage.seen.shards.len(), lanes);
        let mut position = Position {
            level: ledger.stage.level,
            counts: ledger.stage.counts,
            behaviour: None,
        };
        position.counts.queued -= 1;
        let round = Round {
            options: ledger.options,
            queue: &storage.queue,
            seen: &storage.seen,
            routes,
            position,
            rehearsal,
            bounds: &self.bounds,
            next_chunk: AtomicUsize::new(lanes),
            abandoned: AtomicBool::new(false),
        };
        let active = self.lanes[..lanes].iter_mut().zip(&mut self.candidates);
        self.crew
            .each(active.enumerate(), |(index, (lane, outbox))| {
                lane.expand(index, &round, outbox);
            });
        match round.abandoned.into_inner() {
            true => Err(Setback::GaveUp),
            false => Ok((lanes, routes)),
        }
    }

    fn recall(&mut self, seen: &mut Seen, lanes: usize, routes: Routes) -> Result<(), Error> {
        let (start, candidates) = (Instant::now(), &self.candidates[..lanes]);
        let owners = seen.shards.chunks_mut(routes.shards_per_owner).enumerate();
        (self.crew).try_each(owners, |(owner, shards)| {
            exchange::recall(owner, routes, shards, candidates)
        })?;
        self.costs.recalling += start.elapsed() * routes.owners() as u32;
        self.costs.expanding += self.busy(lanes);
        self.costs.parents += self.bounds[self.bounds.len() - 1] - self.bounds[0];
        Ok(())
    }

    fn insert(&mut self, seen: &mut Seen, lanes: usize, routes: Routes) {
        let candidates = &self.candidates[..lanes];
        let shards = seen.shards.chunks_mut(routes.shards_per_owner);
        let owners = shards.zip(&mut self.winners).enumerate();
        self.crew.each(owners, |(owner, (shards, winners))| {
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
    fn record(
        &mut self,
        graph: &Graph,
        seen: &Seen,
        mut next: u64,
        lanes: usize,
    ) -> Result<(), Stop<S::Fault>> {
        let mut firsts = vec![0; self.bounds.len()];
        for &(chunk, lane, piece) in &self.order {
            firsts[chunk] = next;
            next += self.lanes[lane].pieces[piece].winners.len() as u64;
        }
        if next > MOST_NODES {
            return Err(Stop::Failed(Error::GraphTooLarge));
        }
        let lanes = &mut self.lanes[..lanes];
        self.crew
            .each(&mut *lanes, |lane| lane.number(&firsts, seen));
        self.crew.each(lanes, |lane| lane.record(graph, seen));
        Ok(())
    }
}
