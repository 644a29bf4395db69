//! Delayed duplicate detection: settling many successors against the disk in one sweep.
//!
//! Once part of the seen-set is on the disk, a round recalls its own candidates, which takes a small
//! read for each. Where that costs more than making them twice, the search looks ahead instead. It
//! empties the tables, fills them with the successors of as many waiting states as fit, and keeps
//! those that one sequential pass finds on the disk. The rounds over those states then run as they
//! would in memory, so nothing that a caller sees depends on the disk.

use std::time::{Duration, Instant};

use super::commit::Ledger;
use super::round::Rounds;
use crate::System;
use crate::storage::Setback;

/// About what a look-ahead spends on each byte of the tables, however empty they are.
const NANOS_PER_TABLE_BYTE: f64 = 0.5;

/// What the rounds that recalled their own candidates have cost lately, over all workers.
#[derive(Default)]
pub(super) struct Costs {
    pub parents: u64,
    pub expanding: Duration,
    pub recalling: Duration,
}

impl Costs {
    /// Whether to look ahead of this many states.
    fn favour_lookahead(&mut self, waiting: u64, table_bytes: usize) -> bool {
        const SAMPLE: Duration = Duration::from_millis(10);
        if self.expanding + self.recalling < SAMPLE {
            return false;
        }
        let Self {
            parents,
            expanding,
            recalling,
        } = std::mem::take(self);
        let saved = recalling.saturating_sub(expanding).as_nanos() as f64 / parents as f64;
        saved * waiting as f64 > NANOS_PER_TABLE_BYTE * table_bytes as f64
    }
}

impl<'s, S: System> Rounds<'s, S> {
    /// Looks ahead if that is needed, possible and worth while.
    pub(super) fn prepare(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<(), Setback> {
        let (stage, storage, options) = (&ledger.stage, &ledger.storage, ledger.options);
        if !storage.seen.is_spilled()
            || stage.expanded < storage.recalled
            || ledger.system.observes_search()
        {
            return Ok(());
        }
        let pays = match options.always_parallel {
            true => stage.level % 2 == 0,
            false => (self.costs)
                .favour_lookahead(stage.level_end - stage.expanded, storage.seen.table_bytes()),
        };
        if !pays {
            return Ok(());
        }
        ledger.storage.seen.flush(&mut self.crew, &options.limits)?;
        let gathered = self.gather(ledger);
        // This comes after a setback too, since it takes out the states that have not been found yet.
        ledger.storage.seen.sift(&mut self.crew, &options.limits)?;
        ledger.storage.recalled = gathered?;
        Ok(())
    }

    /// Fills the tables with successors. Returns the end of the states whose successors are there.
    fn gather(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<u64, Setback> {
        let (mut next, end) = (ledger.stage.expanded, ledger.stage.level_end);
        while next < end && ledger.storage.seen.make_room(&mut self.crew) {
            match self.rehearse(ledger, next..end)? {
                Some(reached) => next = reached,
                None => break,
            }
            ledger.show_progress(Instant::now());
        }
        Ok(next)
    }
}
