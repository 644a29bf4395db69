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

/// Where and why the search ends within a piece.
struct Cut<F> {
    at: Moment,
    stop: Stop<F>,
    /// Whether the last successor, if it is new, stays out of the queue, as in TLC.
    withheld: bool,
}

impl<S: System> Ledger<'_, '_, S> {
    /// Tells the listener the totals, if that is due.
    pub fn show_progress(&mut self, now: Instant) {
        if now - self.reported >= self.options.progress_interval {
            self.reported = now;
            self.listener.tell(Event::Progress {
                counts: self.stage.counts,
                behaviours: Behaviours::default(),
            });
        }
    }

    pub fn commit(&mut self, lane: &mut Lane<'_, S>, piece: usize) -> Result<(), Stop<S::Fault>> {
        let incidents = std::mem::take(&mut lane.pieces[piece].incidents);
        let cut = self.settle(lane, &lane.pieces[piece], incidents);
        let parents = &lane.pieces[piece].parents;
        let end = Moment {
            parent: parents.end - 1,
            after: lane.starts[parents.end],
        };
        let end = cut.as_ref().map_or(end, |cut| cut.at);
        if let Some(observer) = &mut self.listener.observer {
            show(
                *observer,
                &self.storage.queue,
                self.stage.level,
                lane,
                piece,
                end,
            );
        }

        let piece = &mut lane.pieces[piece];
        let winners = &lane.winners[piece.winners.clone()];
        let winners = &winners[..winners.partition_point(|&index| index < end.after)];
        let expanded = end.parent + 1 - piece.parents.start;
        if let Some(graph) = &mut self.storage.graph {
            // A state that was cut short has no place in the graph.
            let whole = expanded - usize::from(cut.is_some());
            graph.append(std::mem::take(&mut piece.fragment), whole);
        }
        self.storage.trail.append(std::mem::take(&mut piece.links));
        if piece.states.len() > 0 {
            let (first, states) = (
                self.stage.counts.distinct,
                Arc::new(std::mem::take(&mut piece.states)),
            );
            if self.system.observes_search() {
                self.storage.trail.kept.push(first, states.clone());
            }
            self.storage.queue.push(first, states);
        }

        self.stage.expanded += expanded as u64;
        self.stage.counts.generated += (end.after - lane.starts[piece.parents.start]) as u64;
        self.stage.counts.distinct += winners.len() as u64;
        self.stage.counts.queued = self.stage.counts.distinct - self.stage.expanded;
        if !winners.is_empty() {
            self.stage.counts.depth = self.stage.level + 1;
        }
        let Some(cut) = cut else { return Ok(()) };
        if cut.withheld && winners.last().is_some_and(|last| last + 1 == end.after) {
            self.stage.counts.queued -= 1;
        }
        Err(cut.stop)
    }

    /// Reports a piece's incidents, up to whatever ends the search.
    fn settle(
        &mut self,
        lane: &Lane<'_, S>,
        piece: &Piece<S::Fault>,
        incidents: Vec<Incident<S::Fault>>,
    ) -> Option<Cut<S::Fault>> {
        let full = self.overflow(lane, piece);
        let mut replay = None;
        for incident in incidents {
            let (at, withheld) = (incident.at, incident.last.is_some());
            if full.is_some_and(|full| full < at) {
                break;
            }
            let replay = replay.get_or_insert_with(|| Replay::new(self.system, &self.storage));
            let parent = piece.first + (at.parent - piece.parents.start) as u64;
            let reported = replay
                .trace(parent)
                .map_err(Stop::Failed)
                .and_then(|mut trace| {
                    if let Some((step, state)) = incident.last {
                        trace.push(step, state);
                    }
                    match incident.fault {
                        Some(fault) => self.listener.fault(fault, trace, false, !incident.fatal),
                        None => Err(Stop::Deadlock(trace)),
                    }
                });
            if let Err(stop) = reported {
                return Some(Cut { at, stop, withheld });
            }
            self.violations += 1;
        }
        full.map(|at| Cut {
            at,
            stop: Stop::Limit(Limit::States),
            withheld: false,
        })
    }

    /// The moment at which a piece finds one state too many.
    fn overflow(&self, lane: &Lane<'_, S>, piece: &Piece<S::Fault>) -> Option<Moment> {
        let room = self
            .options
            .limits
            .max_states?
            .saturating_sub(self.stage.counts.distinct);
        let index = *lane.winners[piece.winners.clone()].get(usize::try_from(room).ok()?)?;
        Some(Moment {
            parent: lane.starts.partition_point(|&start| start <= index) - 1,
            after: index + 1,
        })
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
    let mut winners = lane.winners[piece.winners.clone()]
        .iter()
        .enumerate()
        .peekable();
    let states = queue.range(piece.first..piece.first + piece.parents.len() as u64);
    for (parent, (from, from_state)) in (piece.parents.start..=end.parent).zip(states) {
        for (ordinal, index) in
            (0..).zip(lane.starts[parent]..lane.starts[parent + 1].min(end.after))
        {
            let successor = lane.out.successors[index];
            let winner = winners.next_if(|(_, winner)| **winner == index);
            observer.edge(&Edge {
                from,
                from_state,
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
