//! The three things that every step of the search works with.

use std::ops::Range;

use crate::outcome::{Abort, Stop};
use crate::search::exchange::Exchange;
use crate::search::state::SearchState;
use crate::search::workers::Workers;
use crate::statistics::Statistics;
use crate::system::System;

pub(super) struct Search<'s, 'l, S: System, E: Exchange<S>> {
    pub workers: Workers<'s, S, E::Router>,
    pub state: SearchState<'s, 'l, S>,
    pub exchange: E,
}

impl<S: System, E: Exchange<S>> Search<'_, '_, S, E> {
    /// Expands a round from the front of `waiting`, and brings the candidates to their owners.
    pub fn expand(&mut self, waiting: Range<u64>, dry_run: bool) -> Result<(), Abort> {
        self.exchange.begin_round(waiting, &mut self.workers, &mut self.state)?;
        self.workers.expand(&self.state, dry_run)?;
        self.exchange.exchange_keys(&mut self.workers, self.state.storage.seen.layout)
    }

    /// Makes an error on any host the error of all.
    pub fn agree<T>(&self, result: Result<T, impl Into<Stop<S::Fault>>>) -> Result<T, Stop<S::Fault>> {
        result.map_err(|stop| self.exchange.agree(stop.into()))
    }

    /// The sum of the statistics of this host's workers.
    pub fn statistics(&self) -> Statistics {
        let mut sum = Statistics::default();
        for worker in &self.workers.all {
            sum.add(&worker.statistics);
            sum.constrained |= worker.first_constrained < self.state.progress.expanded;
        }
        sum
    }
}
