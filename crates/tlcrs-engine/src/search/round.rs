//! One round of the search: expand, insert, admit, commit.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use super::cluster::Team;
use super::commit::Ledger;
use super::exchange::{self, Candidate, Outbox, Routes};
use super::lane::{Lane, Round};
use super::lookahead::Costs;
use super::pace::Pace;
use crate::crew::Crew;
use crate::liveness::{Graph, MOST_NODES};
use crate::storage::{Seen, Setback, length};
use crate::{Error, Position, Stop, System};

/// The workers and what passes between them.
pub(super) struct Rounds<'s, S: System> {
    pub crew: Crew,
    pub lanes: Vec<Lane<'s, S>>,
    pub costs: Costs,
    pub pace: Pace,
    /// The other hosts, if there are any.
    pub team: Option<Team<'s>>,
    /// The states of the present round, and the chunks of them that this host expands.
    pub states: Range<u64>,
    pub chunks: Vec<Range<u64>>,
    /// From each sender to each owner. The senders are the lanes, and then as many for other hosts.
    candidates: Vec<Outbox<Candidate>>,
    /// From each owner, and then from the other hosts, to each sender.
    winners: Vec<Outbox<u32>>,
    /// For each chunk: its index, its lane and its place among that lane's pieces.
    pub order: Vec<(usize, usize, usize)>,
}

impl<'s, S: System> Rounds<'s, S> {
    pub fn new(crew: Crew, pace: Pace, first: Lane<'s, S>, team: Option<Team<'s>>) -> Self {
        Self {
            crew,
            costs: Costs::default(),
            lanes: vec![first],
            pace,
            team,
            states: 0..0,
            chunks: Vec::new(),
            candidates: Vec::new(),
            winners: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Expands some of the level's states. After a setback the ledger is still that of a search
    /// between two rounds, unless the disk failed.
    pub fn run(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<(), Stop<S::Fault>> {
        let options = ledger.options;
        let (lanes, deciders) = self.decide(ledger).map_err(|setback| setback.into_stop(&options.limits))?;
        let verdicts = &self.winners[..deciders];
        let active = self.lanes[..lanes].iter_mut().enumerate();
        (self.crew).each(active, |(index, lane)| lane.admit(index, verdicts, options));
        self.sort_pieces(lanes);
        let successors: usize = self.lanes[..lanes].iter().map(|lane| lane.out.successors.len()).sum();
        self.pace.record(self.chunks.iter().map(length).sum(), successors as u64, self.busy(lanes));
        if let Some(mut team) = self.team.take() {
            let committed = team.commit(self, ledger, lanes);
            self.team = Some(team);
            committed?;
        } else {
            if let Some(graph) = &ledger.storage.graph {
                self.record(graph, &ledger.storage.seen, ledger.stage.counts.distinct, lanes)?;
            }
            for &(_, lane, piece) in &self.order {
                ledger.commit(&mut self.lanes[lane], piece)?;
            }
        }
        ledger.storage.release(ledger.stage.expanded);
        Ok(())
    }

    /// Whether it is so on any host.
    pub fn anywhere(&self, here: bool) -> Result<bool, Setback> {
        self.team.as_ref().map_or(Ok(here), |team| team.peers.any(here))
    }

    fn senders(&self, lanes: usize) -> usize {
        if self.team.is_some() { 2 * lanes } else { lanes }
    }

    fn busy(&self, lanes: usize) -> Duration {
        self.lanes[..lanes].iter().map(|lane| lane.busy).sum()
    }

    /// Makes a round's successors and finds the new ones. Returns how many lanes hold them, and
    /// how many of `winners` say which.
    fn decide(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<(usize, usize), Setback> {
        (ledger.storage).fit(ledger.system, &mut self.crew, &ledger.options.limits)?;
        self.prepare(ledger)?;
        let (first, recalled) = (ledger.stage.expanded, ledger.storage.recalled);
        let end = match ledger.system.observes_search() {
            true => first + 1,
            false if first < recalled && self.team.is_none() => recalled,
            false => ledger.stage.level_end,
        };
        let (lanes, routes) = self.expand(ledger, first..end, false)?;
        let seen = &mut ledger.storage.seen;
        if seen.is_spilled() && self.states.end > recalled {
            self.recall(seen, lanes, routes)?;
        }
        self.insert(seen, lanes, routes);
        let (Some(team), Some(share)) = (&mut self.team, &mut ledger.storage.share) else {
            return Ok((lanes, routes.owners()));
        };
        let (local, remote) = self.winners.split_at_mut(routes.owners());
        let won = |senders: Range<usize>| local.iter().flat_map(move |outbox| &outbox.0[senders.clone()]);
        share.keys += won(0..2 * lanes).map(|winners| winners.len() as u64).sum::<u64>();
        let guests = won(lanes..2 * lanes).flatten().copied();
        team.trade_verdicts(guests, &mut self.lanes[..lanes], &mut remote[0], &mut self.crew)?;
        Ok((lanes, routes.owners() + 1))
    }

    /// Puts the successors of the first few of these states into the tables, and does nothing else.
    /// Returns where it ended, unless the search will end among those states.
    pub fn rehearse(&mut self, ledger: &mut Ledger<'s, '_, S>, states: Range<u64>) -> Result<Option<u64>, Setback> {
        let (lanes, routes) = self.expand(ledger, states, true)?;
        // Another host may need the rehearsal where this one does not.
        if ledger.storage.seen.is_spilled() {
            self.insert(&mut ledger.storage.seen, lanes, routes);
        }
        let halted = self.anywhere(self.lanes[..lanes].iter().any(|lane| lane.halted))?;
        Ok((!halted).then_some(self.states.end))
    }

    /// Expands the first few of these states, and brings the candidates to their owners.
    fn expand(
        &mut self,
        ledger: &mut Ledger<'s, '_, S>,
        states: Range<u64>,
        rehearsal: bool,
    ) -> Result<(usize, Routes), Setback> {
        let storage = &mut ledger.storage;
        let lanes = if let Some(team) = &self.team {
            // A lane looks too, but this host may have nothing to expand.
            Setback::poll(&ledger.options.limits)?;
            let (round, parts) = team.begin_round(states, storage, &mut self.lanes, &mut self.crew)?;
            self.states = round;
            self.pace.divide(&parts, &mut self.chunks)
        } else {
            self.states = self.pace.round(states);
            storage.queue.load(self.states.clone())?;
            self.pace.divide(std::slice::from_ref(&self.states), &mut self.chunks)
        };
        let most = lanes.max(self.lanes.len());
        self.lanes.resize_with(most, || Lane::new(ledger.system, storage));
        self.candidates.resize_with(self.senders(most), Outbox::default);
        self.winners.resize_with(most + 1, Outbox::default);
        let routes = Routes::new(storage.seen.shards.len(), lanes);
        let mut position = Position { level: ledger.stage.level, counts: ledger.stage.counts, ..Position::default() };
        position.counts.queued -= 1;
        let round = Round {
            options: ledger.options,
            storage,
            routes,
            position,
            rehearsal,
            first: self.states.start,
            chunks: &self.chunks,
            next_chunk: AtomicUsize::new(lanes),
            abandoned: AtomicBool::new(false),
        };
        let active = self.lanes[..lanes].iter_mut().zip(&mut self.candidates);
        self.crew.each(active.enumerate(), |(index, (lane, outbox))| {
            lane.expand(index, &round, outbox);
        });
        if round.abandoned.into_inner() {
            return Err(Setback::GaveUp);
        }
        if let Some(team) = &mut self.team {
            let (layout, outboxes) = (storage.seen.layout, &mut self.candidates[lanes..2 * lanes]);
            team.trade_keys(&mut self.lanes[..lanes], layout, routes, outboxes, &mut self.crew)?;
        }
        Ok((lanes, routes))
    }

    fn recall(&mut self, seen: &mut Seen, lanes: usize, routes: Routes) -> Result<(), Error> {
        let (start, candidates) = (Instant::now(), &self.candidates[..self.senders(lanes)]);
        let owners = seen.shards.chunks_mut(routes.shards_per_owner).enumerate();
        (self.crew).try_each(owners, |(owner, shards)| exchange::recall(owner, routes, shards, candidates))?;
        self.costs.recalling += start.elapsed() * routes.owners() as u32;
        self.costs.expanding += self.busy(lanes);
        self.costs.parents += length(&self.states);
        Ok(())
    }

    fn insert(&mut self, seen: &mut Seen, lanes: usize, routes: Routes) {
        let candidates = &self.candidates[..self.senders(lanes)];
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
    fn record(&mut self, graph: &Graph, seen: &Seen, mut next: u64, lanes: usize) -> Result<(), Stop<S::Fault>> {
        let mut firsts = vec![0; self.chunks.len()];
        for &(chunk, lane, piece) in &self.order {
            firsts[chunk] = next;
            next += self.lanes[lane].pieces[piece].winners.len() as u64;
        }
        if next > MOST_NODES {
            return Err(Stop::Failed(Error::GraphTooLarge));
        }
        let lanes = &mut self.lanes[..lanes];
        self.crew.each(&mut *lanes, |lane| lane.number(&firsts, seen));
        self.crew.each(lanes, |lane| lane.record(graph, seen));
        Ok(())
    }
}
