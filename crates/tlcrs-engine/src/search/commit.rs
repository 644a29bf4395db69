//! Joining the chunks of a round, in order, to what the search knows.
//!
//! This is the serial part of a round. Without a fault or an observer it touches no state and no
//! successor. Every host commits every chunk; of another host's it has the summary only.

use std::sync::Arc;

use crate::listener::Edge;
use crate::outcome::{Abort, Error, Limit, Stop};
use crate::search::chunk::{Chunk, Summary};
use crate::search::context::Search;
use crate::search::exchange::Exchange;
use crate::search::state::SearchState;
use crate::search::worker::WorkerState;
use crate::statistics::Progress;
use crate::system::System;

pub(super) fn commit_round<S: System, E: Exchange<S>>(search: &mut Search<'_, '_, S, E>) -> Result<(), Stop<S::Fault>> {
    let Search { workers, state, exchange } = search;
    let mut host = state.storage.partition.rank.host;
    for summary in &mut workers.summaries {
        host = summary.host;
        // A gap between two chunks would leave states unexplored.
        if summary.first != state.progress.expanded {
            return Err(Stop::Failed(Error::Garbled { host }));
        }
        let room = state
            .options
            .limits
            .max_states
            .map_or(u64::MAX, |most| most.saturating_sub(state.progress.counts.distinct));
        let mut reported = Ok(());
        if summary.has_faults || summary.increment.found > room {
            if let Some(increment) = summary.own.and_then(|(worker, chunk)| workers.all[worker].cut_off(chunk, room)) {
                (summary.increment, summary.is_cut) = (increment, true);
            }
            reported = exchange.report_faults(summary, &mut workers.all, state);
        }
        if let Some((worker, chunk)) = summary.own {
            observe(state, &workers.all[worker], chunk);
            store(state, &mut workers.all[worker].chunks[chunk], summary.increment.found);
        }
        let advanced = advance(state, summary);
        reported?;
        advanced?;
    }
    if state.progress.expanded != workers.states.end {
        return Err(Stop::Failed(Error::Garbled { host }));
    }
    state.storage.release(state.progress.expanded);
    Ok(())
}

/// Stores the new states of one of this host's chunks, and their parent links.
fn store<S: System>(state: &mut SearchState<'_, '_, S>, chunk: &mut Chunk<S::Fault>, found: u64) {
    let (first, storage) = (state.progress.counts.distinct, &mut state.storage);
    storage.partition.add_found(first..first + found);
    storage.parents.append(std::mem::take(&mut chunk.links));
    if chunk.states.len() > 0 {
        let states = Arc::new(std::mem::take(&mut chunk.states));
        if state.system.observes_search() {
            storage.parents.kept.push(first, states.clone());
        }
        storage.queue.push(first, states);
    }
}

/// Adds any host's chunk to the totals and to the liveness graph. It fails if the search ends there.
fn advance<S: System>(state: &mut SearchState<'_, '_, S>, summary: &mut Summary) -> Result<(), Abort> {
    let (Progress { counts, expanded, level, .. }, storage) = (&mut state.progress, &mut state.storage);
    let increment = summary.increment;
    if let Some(graph) = storage.graph.as_mut().filter(|_| storage.partition.rank.leads()) {
        // A state whose expansion was cut short has no place in the graph.
        let whole = (increment.expanded as usize).saturating_sub(summary.is_cut.into());
        if summary.fragment.len() < whole {
            return Err(Error::Garbled { host: summary.host }.into());
        }
        graph.append(std::mem::take(&mut summary.fragment), whole);
    }
    storage.partition.add_waiting(summary.host, counts.distinct..counts.distinct + increment.found);
    *expanded += increment.expanded;
    counts.generated += increment.generated;
    counts.distinct += increment.found;
    counts.queued = counts.distinct - *expanded - u64::from(increment.withheld);
    if increment.found > 0 {
        counts.depth = *level + 1;
    }
    if summary.is_cut { Err(Abort::Limit(Limit::States)) } else { Ok(()) }
}

/// Shows the observer, if there is one, the steps and the new states of a chunk.
fn observe<S: System, R>(state: &mut SearchState<'_, '_, S>, worker: &WorkerState<'_, S, R>, chunk: usize) {
    let Some(observer) = &mut state.listener.observer else { return };
    let (chunk, level) = (&worker.chunks[chunk], state.progress.level);
    let mut winners = worker.winners[chunk.winners.clone()].iter().enumerate().peekable();
    let states = state.storage.waiting(chunk.first..chunk.first + chunk.parents.len() as u64);
    for (parent, (from, from_state)) in (chunk.parents.start..=chunk.end.parent).zip(states) {
        for (ordinal, index) in (0..).zip(worker.starts[parent]..worker.starts[parent + 1].min(chunk.end.after)) {
            let successor = worker.out.successors[index];
            let winner = winners.next_if(|(_, winner)| **winner == index);
            let to = successor.in_model.then_some(successor.fingerprint);
            observer.edge(&Edge { from, from_state, level, ordinal, to, new: winner.is_some() });
            if let Some((found, _)) = winner {
                let (fingerprint, state) = chunk.states.get(found);
                observer.state(fingerprint, state, level + 1);
            }
        }
    }
}
