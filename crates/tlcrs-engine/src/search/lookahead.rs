//! Delayed duplicate detection: settling many successors against the disk in one sweep.
//!
//! Once part of the seen-set is on the disk, a round recalls its own candidates, which takes a small
//! read for each. Where that costs more than making them twice, the search looks ahead instead. It
//! empties the tables, fills them with the successors of as many waiting states as fit, and keeps
//! those that one sequential pass finds on the disk. The rounds over those states then run as they
//! would in memory, so nothing that a caller sees depends on the disk.

use std::time::{Duration, Instant};

use super::cluster::Remote;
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
        let Self { parents, expanding, recalling } = std::mem::take(self);
        let saved = recalling.saturating_sub(expanding).as_nanos() as f64 / parents as f64;
        saved * waiting as f64 > NANOS_PER_TABLE_BYTE * table_bytes as f64
    }
}

impl<'s, S: System> Rounds<'s, S> {
    /// Looks ahead if that is needed, possible and worth while.
    pub(super) fn prepare(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<(), Setback> {
        let (stage, storage, options) = (&ledger.stage, &ledger.storage, ledger.options);
        let spilled = storage.seen.is_spilled();
        if !self.team.as_ref().map_or(spilled, |team| team.spilled) || ledger.system.observes_search() {
            return Ok(());
        }
        let pays = spilled
            && stage.expanded >= storage.recalled
            && match options.always_parallel {
                true => stage.level % 2 == 0,
                false => (self.costs).favour_lookahead(stage.level_end - stage.expanded, storage.seen.table_bytes()),
            };
        if !self.anywhere(pays)? {
            return Ok(());
        }
        if !spilled {
            return self.gather(ledger).map(drop);
        }
        ledger.storage.seen.flush(&mut self.crew, &options.limits)?;
        ledger.storage.recalled = 0;
        let gathered = self.gather(ledger);
        // This comes after a setback too, since it takes out the states that have not been found yet.
        ledger.storage.seen.sift(&mut self.crew, &options.limits)?;
        ledger.storage.recalled = gathered?;
        Ok(())
    }

    /// Makes the lanes send other hosts every key again.
    fn forget_sent(&mut self) {
        self.lanes.iter_mut().filter_map(|lane| lane.remote.as_mut()).for_each(Remote::forget);
    }

    /// Fills the tables with successors. Returns the end of the states whose successors are there.
    fn gather(&mut self, ledger: &mut Ledger<'s, '_, S>) -> Result<u64, Setback> {
        let (mut next, end) = (ledger.stage.expanded, ledger.stage.level_end);
        self.forget_sent();
        while next < end {
            let seen = &mut ledger.storage.seen;
            let full = seen.is_spilled() && !seen.make_room(&mut self.crew);
            if self.anywhere(full)? {
                break;
            }
            match self.rehearse(ledger, next..end)? {
                Some(reached) => next = reached,
                None => break,
            }
            ledger.show_progress(Instant::now());
        }
        self.forget_sent();
        Ok(next)
    }
}
