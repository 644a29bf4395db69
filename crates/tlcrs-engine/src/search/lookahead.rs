//! Delayed duplicate detection: looking up many successors on the disk in one sweep.
//!
//! Once part of the seen-set is on the disk, a round pages in its own candidates, which takes a small
//! read for each. Where that costs more than generating them twice, the search looks ahead instead. It
//! empties the tables, fills them with the successors of as many waiting states as fit, and keeps
//! those that one sequential pass finds on the disk. The rounds over those states then run as they
//! would in memory, so nothing that a caller sees depends on the disk.

use std::time::{Duration, Instant};

use crate::outcome::Abort;
use crate::search::context::Search;
use crate::search::exchange::Exchange;
use crate::search::router::Router;
use crate::search::state::SearchState;
use crate::search::workers::Workers;
use crate::storage::partition::length;
use crate::storage::store::Storage;
use crate::system::System;

/// About what a look-ahead spends on each byte of the tables, however empty they are.
const NANOS_PER_TABLE_BYTE: f64 = 0.5;

/// Chooses between the two ways, by what the rounds that paged in have cost lately, over all workers.
#[derive(Default)]
pub(super) struct Lookahead {
    parents: u64,
    expanding: Duration,
    paging_in: Duration,
}

impl Lookahead {
    /// Pages in the candidates of a round that no look-ahead has covered.
    pub fn page_in<S: System, R: Router>(
        &mut self,
        workers: &mut Workers<'_, S, R>,
        storage: &mut Storage,
    ) -> Result<(), Abort> {
        if storage.seen.is_spilled() && workers.states.end > storage.paged_in {
            let start = Instant::now();
            workers.page_in(&mut storage.seen)?;
            self.paging_in += start.elapsed() * workers.routes.owners() as u32;
            self.expanding += workers.busy();
            self.parents += length(&workers.states);
        }
        Ok(())
    }

    /// Whether it pays to look ahead of this many states.
    fn pays(&mut self, waiting: u64, table_bytes: usize) -> bool {
        const SAMPLE: Duration = Duration::from_millis(10);
        if self.expanding + self.paging_in < SAMPLE {
            return false;
        }
        let Self { parents, expanding, paging_in } = std::mem::take(self);
        let saved = paging_in.saturating_sub(expanding).as_nanos() as f64 / parents as f64;
        saved * waiting as f64 > NANOS_PER_TABLE_BYTE * table_bytes as f64
    }

    /// Looks ahead if that is possible and pays on any host.
    pub fn prepare<S: System, E: Exchange<S>>(&mut self, search: &mut Search<'_, '_, S, E>) -> Result<(), Abort> {
        let SearchState { system, options, progress, ref storage, .. } = search.state;
        let spilled = storage.seen.is_spilled();
        if !search.exchange.has_spilled(spilled) || system.observes_search() {
            return Ok(());
        }
        let pays = spilled
            && progress.expanded >= storage.paged_in
            && match options.always_parallel {
                true => progress.level % 2 == 0,
                false => self.pays(progress.level_end - progress.expanded, storage.seen.table_bytes()),
            };
        if !search.exchange.any(pays)? {
            return Ok(());
        }
        if !spilled {
            // This host only generates keys for the others.
            return fill_tables(search).map(drop);
        }
        search.state.storage.seen.flush(&mut search.workers.pool, &options.limits)?;
        search.state.storage.paged_in = 0;
        let filled = fill_tables(search);
        // This is needed after an abort too, since it takes out the states that have not been found yet.
        search.state.storage.seen.retain_on_disk(&mut search.workers.pool, &options.limits)?;
        search.state.storage.paged_in = filled?;
        Ok(())
    }
}

/// Fills the tables with successors. Returns the end of the states whose successors are there.
fn fill_tables<S: System, E: Exchange<S>>(search: &mut Search<'_, '_, S, E>) -> Result<u64, Abort> {
    let (mut next, end) = (search.state.progress.expanded, search.state.progress.level_end);
    search.workers.all.iter_mut().for_each(|worker| worker.router.forget());
    while next < end {
        let seen = &mut search.state.storage.seen;
        let spilled = seen.is_spilled();
        if search.exchange.any(spilled && !seen.make_room(&mut search.workers.pool))? {
            break;
        }
        search.expand(next..end, true)?;
        let Search { workers, state, exchange } = search;
        if spilled {
            workers.insert(&mut state.storage.seen);
        }
        // The search will end at a fatal fault, so there is no use in looking beyond one.
        if exchange.any(workers.all[..workers.active].iter().any(|worker| worker.halted))? {
            break;
        }
        next = workers.states.end;
        state.show_progress(Instant::now());
    }
    search.workers.all.iter_mut().for_each(|worker| worker.router.forget());
    Ok(next)
}
