//! Joining the pieces of a round, in order, to what the search knows.
//!
//! This is the serial part of a round. Without an incident or an observer it touches no state and no
//! successor.

use std::sync::Arc;
use std::time::Instant;

use super::admission::{Incident, Moment};
use super::lane::{Lane, Piece};
use crate::checkpoint::Stage;
use crate::replay::Replay;
use crate::storage::{Queue, Storage};
use crate::{Behaviours, Edge, Event, Limit, Listener, Observer, Options, Stop, System};

/// What the search knows between rounds.
pub(super) struct Ledger<'a, 'l, S: System> {
    pub system: &'a S,
    pub options: &'a Options,
    pub listener: Listener<'l, S::Fault>,
    pub stage: Stage,
    pub violations: u64,
    pub storage: Storage,
    /// When the listener last heard of progress.
    pub reported: Instant,
}

/// Where the search ends within a piece.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    at: Moment,
    /// Whether the last successor, if it is new, stays out of the queue, as in TLC.
    withheld: bool,
}

/// What a piece adds to the totals.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub expanded: u64,
    pub generated: u64,
    pub found: u64,
    /// Whether one of the states found stays out of the queue.
    pub withheld: bool,
}

/// The last moment of a piece that counts.
fn end_of<S: System>(lane: &Lane<'_, S>, piece: &Piece<S::Fault>, cut: Option<Cut>) -> Moment {
    let whole = Moment { parent: piece.parents.end - 1, after: lane.starts[piece.parents.end] };
    cut.map_or(whole, |cut| cut.at)
}

impl Gain {
    pub fn of<S: System>(lane: &Lane<'_, S>, piece: &Piece<S::Fault>, cut: Option<Cut>) -> Self {
        let (end, winners) = (end_of(lane, piece, cut), &lane.winners[piece.winners.clone()]);
        let winners = &winners[..winners.partition_point(|&index| index < end.after)];
        Self {
            expanded: (end.parent + 1 - piece.parents.start) as u64,
            generated: (end.after - lane.starts[piece.parents.start]) as u64,
            found: winners.len() as u64,
            withheld: cut.is_some_and(|cut| cut.withheld) && winners.last().is_some_and(|last| last + 1 == end.after),
        }
    }
}

impl<S: System> Ledger<'_, '_, S> {
    /// Tells the listener the totals, if that is due.
    pub fn show_progress(&mut self, now: Instant) {
        if now - self.reported >= self.options.progress_interval {
            self.reported = now;
            self.listener.tell(Event::Progress { counts: self.stage.counts, behaviours: Behaviours::default() });
        }
    }

    pub fn commit(&mut self, lane: &mut Lane<'_, S>, piece: usize) -> Result<(), Stop<S::Fault>> {
        let (incidents, cut) = self.settle(lane, piece);
        let reported = self.report(&lane.pieces[piece], incidents);
        let gain = Gain::of(lane, &lane.pieces[piece], cut);
        if let Some(observer) = &mut self.listener.observer {
            let end = end_of(lane, &lane.pieces[piece], cut);
            show(*observer, &self.storage.queue, self.stage.level, lane, piece, end);
        }
        let piece = &mut lane.pieces[piece];
        if let Some(graph) = &mut self.storage.graph {
            // A state that was cut short has no place in the graph.
            let whole = gain.expanded as usize - usize::from(cut.is_some());
            graph.append(std::mem::take(&mut piece.fragment), whole);
        }
        self.keep(piece);
        self.advance(gain);
        reported?;
        cut.map_or(Ok(()), |_| Err(Stop::Limit(Limit::States)))
    }

    /// Stores the new states of the piece that is next, and their links.
    pub fn keep(&mut self, piece: &mut Piece<S::Fault>) {
        self.storage.trail.append(std::mem::take(&mut piece.links));
        if piece.states.len() > 0 {
            let (first, states) = (self.stage.counts.distinct, Arc::new(std::mem::take(&mut piece.states)));
            if self.system.observes_search() {
                self.storage.trail.kept.push(first, states.clone());
            }
            self.storage.queue.push(first, states);
        }
    }

    pub fn advance(&mut self, gain: Gain) {
        let Stage { counts, expanded, level, .. } = &mut self.stage;
        *expanded += gain.expanded;
        counts.generated += gain.generated;
        counts.distinct += gain.found;
        counts.queued = counts.distinct - *expanded - u64::from(gain.withheld);
        if gain.found > 0 {
            counts.depth = *level + 1;
        }
    }

    /// Takes the incidents of the piece that is next, up to a fatal one or to one state too many.
    pub fn settle(&self, lane: &mut Lane<'_, S>, piece: usize) -> (Vec<Incident<S::Fault>>, Option<Cut>) {
        let full = self.overflow(lane, &lane.pieces[piece]);
        let mut incidents = std::mem::take(&mut lane.pieces[piece].incidents);
        incidents.retain(|incident| full.is_none_or(|full| incident.at <= full));
        let cut = match incidents.last().filter(|last| last.fatal) {
            Some(fatal) => Some(Cut { at: fatal.at, withheld: fatal.last.is_some() }),
            None => full.map(|at| Cut { at, withheld: false }),
        };
        (incidents, cut)
    }

    fn report(&mut self, piece: &Piece<S::Fault>, incidents: Vec<Incident<S::Fault>>) -> Result<(), Stop<S::Fault>> {
        let mut replay = None;
        for incident in incidents {
            let replay = replay.get_or_insert_with(|| Replay::new(self.system, &self.storage));
            let parent = piece.first + (incident.at.parent - piece.parents.start) as u64;
            incident.report(replay.trace(parent).map_err(Stop::Failed)?, &mut self.listener)?;
            self.violations += 1;
        }
        Ok(())
    }

    /// The moment at which a piece finds one state too many.
    fn overflow(&self, lane: &Lane<'_, S>, piece: &Piece<S::Fault>) -> Option<Moment> {
        let room = self.options.limits.max_states?.saturating_sub(self.stage.counts.distinct);
        let index = *lane.winners[piece.winners.clone()].get(usize::try_from(room).ok()?)?;
        Some(Moment { parent: lane.starts.partition_point(|&start| start <= index) - 1, after: index + 1 })
    }
}

/// Shows the observer a piece as far as `end`.
fn show<S: System>(
    observer: &mut dyn Observer,
    queue: &Queue,
    level: u32,
    lane: &Lane<'_, S>,
    piece: usize,
    end: Moment,
) {
    let piece = &lane.pieces[piece];
    let mut winners = lane.winners[piece.winners.clone()].iter().enumerate().peekable();
    let states = queue.range(piece.first..piece.first + piece.parents.len() as u64);
    for (parent, (from, from_state)) in (piece.parents.start..=end.parent).zip(states) {
        for (ordinal, index) in (0..).zip(lane.starts[parent]..lane.starts[parent + 1].min(end.after)) {
            let successor = lane.out.successors[index];
            let winner = winners.next_if(|(_, winner)| **winner == index);
            observer.edge(&Edge {
                from,
                from_state,
                level,
                ordinal,
                to: successor.in_model.then_some(successor.fingerprint),
                new: winner.is_some(),
            });
            if let Some((found, _)) = winner {
                let (fingerprint, state) = piece.states.get(found);
                observer.state(fingerprint, state, level + 1);
            }
        }
    }
}
