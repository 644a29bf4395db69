//! When a search makes a checkpoint, and how it starts from one.

use std::path::Path;
use std::time::Instant;

use crate::checkpoint::format::Refusal;
use crate::checkpoint::header::{Locator, is_outdated};
use crate::checkpoint::read::read_checkpoint;
use crate::inputs::Inputs;
use crate::listener::{Ending, Event, Obstacle};
use crate::outcome::{Abort, Error, Limit, Stop};
use crate::replay::Replay;
use crate::search::context::Search;
use crate::search::exchange::Exchange;
use crate::search::state::SearchState;
use crate::statistics::Totals;
use crate::system::{Fingerprint, System};

/// A recovery checks the labels of about this many nodes of the liveness graph.
const SAMPLED_NODES: u64 = 64;

pub(super) struct Checkpointer {
    /// When the last checkpoint ended, or the search began.
    last: Instant,
    /// Whether one has been due.
    begun: bool,
    obstacle_told: bool,
}

impl Checkpointer {
    pub fn new() -> Self {
        Self { last: Instant::now(), begun: false, obstacle_told: false }
    }

    pub fn save_if_due<S: System, E: Exchange<S>>(
        &mut self,
        search: &mut Search<'_, '_, S, E>,
        now: Instant,
    ) -> Result<(), Abort> {
        let checkpoints = &search.state.options.checkpoints;
        let first_is_due = !self.begun && checkpoints.first.is_some_and(|first| now >= first);
        let due = checkpoints.interval.is_some_and(|interval| first_is_due || now - self.last >= interval);
        if search.exchange.checkpoint_is_due(due) { self.save(search, None) } else { Ok(()) }
    }

    /// Saves a search that has stopped between two rounds without a verdict.
    pub fn save_at_end<S: System, E: Exchange<S>>(
        &mut self,
        search: &mut Search<'_, '_, S, E>,
        stop: &Stop<S::Fault>,
    ) -> Result<(), Abort> {
        let ending = match *stop {
            Stop::Limit(limit @ (Limit::Time | Limit::Depth | Limit::Memory(_))) => Ending::Limit(limit),
            Stop::Interrupted => Ending::Interrupted,
            _ => return Ok(()),
        };
        let first = search.state.options.checkpoints.first;
        let is_worth_it = self.begun || first.is_none_or(|first| Instant::now() >= first);
        if search.exchange.any(is_worth_it)? { self.save(search, Some(ending)) } else { Ok(()) }
    }

    fn save<S: System, E: Exchange<S>>(
        &mut self,
        search: &mut Search<'_, '_, S, E>,
        ending: Option<Ending>,
    ) -> Result<(), Abort> {
        let checkpoints = &search.state.options.checkpoints;
        let Some(root) = &checkpoints.folder else {
            return Ok(());
        };
        self.begun = true;
        let totals = Totals { progress: search.state.progress, statistics: search.statistics() };
        let Search { state, exchange, .. } = search;
        if let Some(obstacle) = obstacle(state) {
            if !std::mem::replace(&mut self.obstacle_told, true) {
                state.listener.tell(Event::NoCheckpoint(obstacle));
            }
            return Ok(());
        }
        let (_lock, files) = (exchange.lock_folder(root), &exchange.checkpoint_files());
        let folder = Locator { identity: &checkpoints.identity, inputs: state.system.inputs(), files }.folder(root);
        state.listener.tell(Event::CheckpointStart { counts: totals.progress.counts, ending, folder: folder.clone() });
        match exchange.save(&folder, state, &totals)? {
            Ok(()) => state.listener.tell(Event::CheckpointEnd),
            Err(error) if checkpoints.optional => state.listener.tell(Event::CheckpointFailed(error)),
            Err(error) => return Err(error.into()),
        }
        self.last = Instant::now();
        Ok(())
    }
}

fn obstacle<S: System>(state: &SearchState<'_, '_, S>) -> Option<Obstacle> {
    let observed = state.system.observes_search().then_some(Obstacle::Observed);
    let unrepeatable = || state.system.inputs().and_then(Inputs::unrepeatable).map(Obstacle::Unrepeatable);
    observed.or((state.violations > 0).then_some(Obstacle::Violated)).or_else(unrepeatable)
}

/// Loads this model's checkpoint under `root`. Returns false if its format is too old to be trusted.
pub(super) fn recover<S: System, E: Exchange<S>>(
    search: &mut Search<'_, '_, S, E>,
    root: &Path,
) -> Result<bool, Abort> {
    let Search { workers, state, exchange } = search;
    let (identity, files) = (&state.options.checkpoints.identity, &exchange.checkpoint_files());
    // If none is this model's, reading the first says why.
    let folder = Locator { identity, inputs: state.system.inputs(), files }.find(root).unwrap_or_else(|| root.into());
    let mut outdated = false;
    for path in files.iter().map(|name| folder.join(name)) {
        outdated |= is_outdated(&path, identity).map_err(|cause| Error::recovery(&path, cause))?;
    }
    if exchange.any(outdated)? {
        state.listener.tell(Event::Outdated);
        return Ok(false);
    }
    let path = exchange.file_to_recover(&folder)?;
    let totals = read_checkpoint(&path, state.system, state.options, &mut state.storage, &mut workers.pool)?;
    (state.progress, workers.all[0].statistics) = (totals.progress, totals.statistics);
    exchange.handshake(state, state.storage.partition.stamp.unwrap_or(0))?;
    spot_check(state, exchange).map_err(|abort| match abort {
        Abort::Failed(Error::Unrepeatable) => Error::recovery(&path, Refusal::Unrepeatable).into(),
        other => other,
    })?;
    state.listener.tell(Event::Recovered(state.progress.counts));
    Ok(true)
}

/// Shows that steps, fingerprints and labels mean what they meant when the checkpoint was written, by
/// replaying each host's first and last waiting state, and some nodes of the liveness graph.
fn spot_check<S: System>(state: &SearchState<'_, '_, S>, exchange: &impl Exchange<S>) -> Result<(), Abort> {
    let (storage, expanded) = (&state.storage, state.progress.expanded);
    let held = || storage.partition.held(expanded..u64::MAX);
    let mut own = Vec::new();
    for number in held().next().map(|first| first.start).into_iter().chain(held().last().map(|last| last.end - 1)) {
        let (fingerprint, _) = storage.queue.get(number)?.ok_or(Error::Unrepeatable)?;
        own.extend([number, fingerprint.0]);
    }
    let waiting = exchange.all_gather(own)?.concat();
    let waiting = waiting.as_chunks::<2>().0;
    let nodes = if storage.graph.is_some() { expanded } else { 0 };
    let mut nodes = (0..nodes).step_by((nodes / SAMPLED_NODES + 1) as usize);
    let wanted = waiting.iter().map(|&[number, _]| number).chain(nodes.clone());
    let mut replay = Replay::new(state.system, storage, exchange.ancestry(storage, wanted.collect())?);
    for &[number, fingerprint] in waiting {
        replay.trace_to(number, Fingerprint(fingerprint))?;
    }
    if let Some(graph) = storage.graph.as_ref().filter(|_| storage.partition.rank.leads()) {
        nodes.try_for_each(|node| replay.check_labels(graph, node as u32))?;
    }
    Ok(())
}
