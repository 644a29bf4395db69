//! When a search makes a checkpoint, and how it starts from one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Search;
use crate::checkpoint::{self, Owner, Totals};
use crate::storage::Setback;
use crate::{CHECKPOINT_FILE, Ending, Error, Event, Inputs, Limit, Obstacle, Stop, System};

pub(super) struct Schedule {
    /// When the last checkpoint ended, or the search began.
    last: Instant,
    /// Whether one has been due.
    begun: bool,
    obstacle_told: bool,
}

impl Schedule {
    pub fn new() -> Self {
        Self { last: Instant::now(), begun: false, obstacle_told: false }
    }
}

impl<S: System> Search<'_, '_, S> {
    pub(super) fn save_if_due(&mut self, now: Instant) -> Result<(), Stop<S::Fault>> {
        let (checkpoints, schedule) = (&self.ledger.options.checkpoints, &self.schedule);
        let first_is_due = !schedule.begun && checkpoints.first.is_some_and(|first| now >= first);
        let due = checkpoints.interval.is_some_and(|interval| first_is_due || now - schedule.last >= interval);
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
        let first = self.ledger.options.checkpoints.first;
        let is_worth_it = self.schedule.begun || first.is_none_or(|first| Instant::now() >= first);
        let saved = match self.on_any_host(is_worth_it) {
            Ok(true) => self.save(Some(ending)),
            other => other.map(drop),
        };
        self.concur(saved).err().unwrap_or(stop)
    }

    fn on_any_host(&self, holds: bool) -> Result<bool, Stop<S::Fault>> {
        let anywhere = self.rounds.team.as_ref().map_or(Ok(holds), |team| team.peers.any(holds));
        anywhere.map_err(|setback| setback.into_stop(&self.ledger.options.limits))
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let system = self.ledger.system;
        let observed = system.observes_search().then_some(Obstacle::Observed);
        let unrepeatable = || system.inputs().and_then(Inputs::unrepeatable).map(Obstacle::Unrepeatable);
        observed.or((self.ledger.violations > 0).then_some(Obstacle::Violated)).or_else(unrepeatable)
    }

    /// The names that this host's checkpoint has in a folder.
    fn files(&self) -> Vec<String> {
        self.rounds.team.as_ref().map_or_else(|| vec![CHECKPOINT_FILE.into()], |team| team.files().into())
    }

    fn owner<'a>(&'a self, files: &'a [String]) -> Owner<'a> {
        Owner { identity: &self.ledger.options.checkpoints.identity, inputs: self.ledger.system.inputs(), files }
    }

    fn save(&mut self, ending: Option<Ending>) -> Result<(), Stop<S::Fault>> {
        let options = self.ledger.options;
        let Some(root) = &options.checkpoints.folder else {
            return Ok(());
        };
        self.schedule.begun = true;
        if let Some(obstacle) = self.obstacle() {
            if !std::mem::replace(&mut self.schedule.obstacle_told, true) {
                self.ledger.listener.tell(Event::NoCheckpoint(obstacle));
            }
            return Ok(());
        }
        // The hosts of a cluster may share the folder, and write at the same time.
        let _turn = self.rounds.team.is_none().then(|| wait_for_turn(root));
        let folder = self.owner(&self.files()).folder(root);
        let totals = Totals { stage: self.ledger.stage, constrained: self.is_constrained(), tally: self.tally() };
        let (ledger, counts) = (&mut self.ledger, totals.stage.counts);
        ledger.listener.tell(Event::CheckpointStart { counts, ending, folder: folder.clone() });
        let identity = &options.checkpoints.identity;
        let written = match &self.rounds.team {
            Some(team) => team.save(&folder, ledger, &totals).map_err(|setback| setback.into_stop(&options.limits))?,
            None => checkpoint::write(&folder, CHECKPOINT_FILE, identity, ledger.system, &ledger.storage, &totals),
        };
        match written {
            Ok(()) => ledger.listener.tell(Event::CheckpointEnd),
            Err(error) if options.checkpoints.optional => ledger.listener.tell(Event::CheckpointFailed(error)),
            Err(error) => return Err(Stop::Failed(error)),
        }
        self.schedule.last = Instant::now();
        Ok(())
    }

    /// Starts from this model's checkpoint under `root`.
    pub(super) fn recover(&mut self, root: &Path) -> Result<(), Stop<S::Fault>> {
        let (options, files) = (self.ledger.options, self.files());
        // If none is this model's, reading the first says why.
        let folder: PathBuf = self.owner(&files).find(root).unwrap_or_else(|| root.into());
        let mut outdated = false;
        for path in files.iter().map(|name| folder.join(name)) {
            outdated |= checkpoint::is_outdated(&path, &options.checkpoints.identity)
                .map_err(|cause| Stop::Failed(Error::Recovery { path: path.into(), cause: cause.into() }))?;
        }
        if self.on_any_host(outdated)? {
            self.ledger.listener.tell(Event::Outdated);
            return self.begin();
        }
        let (ledger, crew) = (&mut self.ledger, &mut self.rounds.crew);
        let path = (self.rounds.team.as_ref())
            .map_or_else(|| Ok(folder.join(CHECKPOINT_FILE)), |team| team.choose_file(&folder));
        let totals = path
            .and_then(|path| checkpoint::read(&path, ledger.system, options, &mut ledger.storage, crew))
            .map_err(|setback: Setback| setback.into_stop(&options.limits))?;
        (ledger.stage, self.began_constrained) = (totals.stage, totals.constrained);
        self.rounds.lanes[0].tally = totals.tally;
        self.recovered = Some(folder);
        ledger.listener.tell(Event::Recovered(ledger.stage.counts));
        Ok(())
    }
}

/// Keeps other runs from choosing and writing a checkpoint under `root` until the result is dropped,
/// on the systems that can lock a folder.
fn wait_for_turn(root: &Path) -> Option<File> {
    let folder = fs::create_dir_all(root).and_then(|()| File::open(root)).ok()?;
    folder.lock().ok().map(|()| folder)
}
