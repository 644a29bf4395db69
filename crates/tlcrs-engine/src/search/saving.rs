//! When a search makes a checkpoint.

use std::time::Instant;

use super::Search;
use crate::checkpoint::{self, Totals};
use crate::storage::Setback;
use crate::{CHECKPOINT_FILE, Ending, Event, Limit, Obstacle, Stop, System};

pub(super) struct Schedule {
    /// When the last checkpoint ended, or the search began.
    last: Instant,
    obstacle_told: bool,
}

impl Schedule {
    pub fn new() -> Self {
        Self { last: Instant::now(), obstacle_told: false }
    }
}

impl<S: System> Search<'_, '_, S> {
    pub(super) fn save_if_due(&mut self, now: Instant) -> Result<(), Stop<S::Fault>> {
        let interval = self.ledger.options.checkpoints.interval;
        let due = interval.is_some_and(|interval| now - self.schedule.last >= interval);
        match self.rounds.team.as_mut().map_or(due, |team| team.agrees_to_save(due)) {
            true => self.save(None),
            false => Ok(()),
        }
    }

    /// Saves a search that has stopped between two rounds without a verdict.
    pub(super) fn save_at_end(&mut self, stop: Stop<S::Fault>) -> Stop<S::Fault> {
        let ending = match stop {
            Stop::Limit(limit @ (Limit::Time | Limit::Depth | Limit::Memory(_))) => Ending::Limit(limit),
            Stop::Interrupted => Ending::Interrupted,
            _ => return stop,
        };
        let saved = self.save(Some(ending));
        self.concur(saved).err().unwrap_or(stop)
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let observed = self.ledger.system.observes_search().then_some(Obstacle::Observed);
        observed.or((self.ledger.violations > 0).then_some(Obstacle::Violated))
    }

    fn save(&mut self, ending: Option<Ending>) -> Result<(), Stop<S::Fault>> {
        let checkpoints = &self.ledger.options.checkpoints;
        let Some(folder) = &checkpoints.folder else {
            return Ok(());
        };
        if let Some(obstacle) = self.obstacle() {
            if !std::mem::replace(&mut self.schedule.obstacle_told, true) {
                self.ledger.listener.tell(Event::NoCheckpoint(obstacle));
            }
            return Ok(());
        }
        let totals = Totals { stage: self.ledger.stage, constrained: self.is_constrained(), tally: self.tally() };
        let (ledger, counts) = (&mut self.ledger, totals.stage.counts);
        ledger.listener.tell(Event::CheckpointStart { counts, ending });
        let written = match &self.rounds.team {
            Some(team) => team.save(folder, ledger, &totals),
            None => checkpoint::write(
                folder,
                CHECKPOINT_FILE,
                &checkpoints.identity,
                ledger.system,
                &ledger.storage,
                &totals,
            )
            .map_err(Setback::from),
        };
        written.map_err(|setback| setback.into_stop(&ledger.options.limits))?;
        ledger.listener.tell(Event::CheckpointEnd);
        self.schedule.last = Instant::now();
        Ok(())
    }
}
