//! When the system gets to say whether a run should go on.

use std::time::Instant;

use crate::{Behaviours, Counts, Options, Stop, System, Trace};

/// The time of the last periodic check, or of the start.
pub(crate) struct Periodic(Instant);

impl Periodic {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    /// Makes the check, if it is due.
    pub fn poll<S: System>(
        &mut self,
        system: &S,
        options: &Options,
        counts: &Counts,
        behaviours: &Behaviours,
    ) -> Result<(), Stop<S::Fault>> {
        if options.periodic_interval.is_none_or(|interval| self.0.elapsed() < interval) {
            return Ok(());
        }
        let checked = system.check_periodically(counts, behaviours);
        self.0 = Instant::now();
        checked.map_err(|fault| Stop::Fault { fault, trace: Trace::default(), initial: false })
    }
}
