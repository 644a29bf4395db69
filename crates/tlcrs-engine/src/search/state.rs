//! What a search knows between two rounds.

use std::time::Instant;

use crate::listener::{Event, Listener};
use crate::options::Options;
use crate::statistics::Progress;
use crate::storage::store::Storage;
use crate::system::{Behaviours, System};
use crate::timers::Timers;

pub(crate) struct SearchState<'s, 'l, S: System> {
    pub system: &'s S,
    pub options: &'s Options,
    pub listener: Listener<'l, S::Fault>,
    pub progress: Progress,
    /// How many violations have been reported and passed over.
    pub violations: u64,
    pub storage: Storage,
    pub timers: Timers,
}

impl<S: System> SearchState<'_, '_, S> {
    /// Tells the listener the totals, if that is due.
    pub fn show_progress(&mut self, now: Instant) {
        if self.timers.progress_is_due(self.options, now) {
            self.listener.tell(Event::Progress { counts: self.progress.counts, behaviours: Behaviours::default() });
        }
    }
}
