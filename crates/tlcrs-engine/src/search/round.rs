//! One round of the search: expand, insert, admit, commit.

use crate::outcome::Stop;
use crate::search::commit::commit_round;
use crate::search::context::Search;
use crate::search::exchange::Exchange;
use crate::search::lookahead::Lookahead;
use crate::search::state::SearchState;
use crate::storage::store::Storage;
use crate::system::System;

/// Expands some of the level's states. After a limit or an interrupt, the search is still as between
/// two rounds, and can be saved.
pub(super) fn run_round<S: System, E: Exchange<S>>(
    search: &mut Search<'_, '_, S, E>,
    lookahead: &mut Lookahead,
) -> Result<(), Stop<S::Fault>> {
    let SearchState { system, options, progress, .. } = search.state;
    search.state.storage.fit(system, &mut search.workers.pool, &options.limits)?;
    lookahead.prepare(search)?;
    let end = if system.observes_search() { progress.expanded + 1 } else { progress.level_end };
    search.expand(progress.expanded..end, false)?;

    let Search { workers, state, exchange } = search;
    lookahead.page_in(workers, &mut state.storage)?;
    workers.insert(&mut state.storage.seen);
    exchange.exchange_winners(workers, &mut state.storage)?;
    workers.admit(options, state.storage.partition.rank.host);
    exchange.exchange_summaries(workers, state)?;

    if let Storage { graph: Some(graph), seen, .. } = &state.storage {
        let states = workers.number(seen, progress.counts.distinct)?;
        exchange.record_graph(workers, graph, seen, states)?;
    }
    commit_round(search)
}
