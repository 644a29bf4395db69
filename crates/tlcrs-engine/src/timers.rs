//! What a run does from time to time: report its progress, and make the system's periodic check.

use std::time::Instant;

use crate::options::Options;
use crate::outcome::{Stop, Trace};
use crate::system::{Behaviours, Counts, System};

/// When each was last done, or else when the run began.
pub(crate) struct Timers {
    reported: Instant,
    checked: Instant,
}

impl Timers {
    pub fn new() -> Self {
        Self { reported: Instant::now(), checked: Instant::now() }
    }

    /// Leaves the time so far out of the first periodic interval.
    pub fn restart_checks(&mut self) {
        self.checked = Instant::now();
    }

    /// Whether to send an `Event::Progress` now.
    pub fn progress_is_due(&mut self, options: &Options, now: Instant) -> bool {
        let due = now - self.reported >= options.progress_interval;
        if due {
            self.reported = now;
        }
        due
    }

    /// Calls [`System::check_periodically`], if that is due.
    pub fn check<S: System>(
        &mut self,
        system: &S,
        options: &Options,
        counts: &Counts,
        behaviours: &Behaviours,
    ) -> Result<(), Stop<S::Fault>> {
        if options.periodic_interval.is_none_or(|interval| self.checked.elapsed() < interval) {
            return Ok(());
        }
        let checked = system.check_periodically(counts, behaviours);
        self.checked = Instant::now();
        checked.map_err(|fault| Stop::Fault { fault, trace: Trace::default(), initial: false })
    }
}
