//! The lines that tell of a search while it runs.

use std::time::Duration;

use tlcrs_check::Counts;
use tlcrs_check::run::{Event, lock};
use tlcrs_engine::Behaviours;
use tlcrs_report::text::figures::{self, now, plural};
use tlcrs_report::text::findings;
use tlcrs_report::text::{Code, Output, size};

use super::{Phase, Reporter, RunState};
use crate::cli::cache;
use crate::cli::progress::Progress;
use crate::cli::text::storage;

/// The time between two Progress lines in a log. The first comes sooner.
const LOG_INTERVAL: Duration = Duration::from_secs(60);
const FIRST_LOG: Duration = Duration::from_secs(3);

const OUTDATED: &str = "The checkpoint has format 1. A release with known faults vouched for its states, so they are \
    all checked again, from the initial states.";

impl Reporter {
    pub fn event(&self, event: Event<'_>) {
        let mut state = lock(&self.state);
        if !matches!(event, Event::Finding(_) | Event::Warning(_)) {
            self.end_liveness(&mut state);
        }
        match event {
            Event::Starting => self.console.info(Code::Starting, &format!("Starting... ({})", now())),
            Event::Warning(warning) => findings::warning(&self.console, warning),
            Event::Vacuity(warning) => findings::side_warning(&self.console, warning),
            Event::Notice(notice) => self.console.aside(&format!("Note: {notice}")),
            Event::InitialStart { liveness_formulas } => {
                state.phase = Phase::Searching;
                self.initial_start(liveness_formulas);
            }
            Event::InitialProgress(count) => self.initial_progress(count),
            Event::InitialDone(counts) => {
                state.counts = Some(counts);
                self.initial_done(counts);
            }
            Event::Progress(counts, behaviours) => self.progress(&mut state, counts, behaviours),
            Event::Activity(so_far) => self.contents.tables.follow(&self.console, self.started.elapsed(), so_far),
            Event::LivenessStart { counts, complete } => {
                state.counts = Some(counts);
                state.liveness_started = self.started.elapsed();
                self.liveness_start(counts, complete);
            }
            Event::LivenessEnd => {
                let time = figures::duration(self.started.elapsed() - state.liveness_started);
                let line = format!("Finished checking temporal properties in {time} at {}", now());
                state.liveness_ended = Some(line);
            }
            Event::Spilling => (self.console).info(Code::General, &storage::spilling(&self.options)),
            Event::Recovered(counts) => {
                state.counts = Some(counts);
                let Counts { distinct, queued, .. } = counts;
                let text = format!("Recovery completed. {distinct} states examined. {queued} states on queue.");
                self.console.info(Code::RecoveryEnd, &text);
            }
            Event::GaveUp(limit, shortage, counts) => {
                state.counts = Some(counts);
                self.give_up(&mut state, limit, shortage);
            }
            Event::CheckpointStart(counts, folder) => {
                (state.phase, state.counts) = (Phase::Saving, Some(counts));
                state.checkpoint_folder = Some(folder.into());
                if cache::holds(folder) {
                    cache::prepare();
                }
                let text = format!("Checkpointing of run {}", folder.display());
                self.console.info(Code::CheckpointStart, &text);
            }
            Event::CheckpointEnd => {
                state.phase = Phase::Searching;
                let text = format!("Checkpointing completed at ({})", now());
                self.console.info(Code::CheckpointEnd, &text);
                if let Some(folder) = state.checkpoint_folder.as_deref().filter(|folder| cache::holds(folder)) {
                    let text = format!("To go on from this checkpoint: {}", cache::command_to_go_on(folder));
                    self.console.info(Code::General, &text);
                }
            }
            Event::CheckpointSkipped(reason) => {
                state.phase = Phase::Searching;
                self.console.info(Code::General, reason);
            }
            Event::Outdated => {
                self.console.info(Code::General, OUTDATED);
                self.console.info(Code::InitialStart, "Computing initial states...");
            }
            Event::Stopped => state.phase = Phase::Found,
            Event::Finding(finding) => {
                if !self.options.keep_going {
                    state.phase = Phase::Found;
                }
                findings::finding(&self.console, finding, self.contents.form);
            }
        }
    }

    fn initial_start(&self, liveness_formulas: usize) {
        if liveness_formulas > 0 {
            let text = format!("Implied-temporal checking--satisfiability problem has {liveness_formulas} branches.");
            self.console.info(Code::LivenessBranches, &text);
        }
        if let Some(folder) = &self.options.recover {
            let text = format!("Starting recovery from checkpoint {}", folder.display());
            self.console.info(Code::RecoveryStart, &text);
        } else if !self.simulating() {
            self.console.info(Code::InitialStart, "Computing initial states...");
        }
    }

    fn initial_progress(&self, count: u64) {
        self.console.info(Code::InitialProgress, &format!("Computed {count} initial states..."));
    }

    fn initial_done(&self, Counts { generated, distinct, .. }: Counts) {
        if self.simulating() {
            return self.initial_progress(generated);
        }
        let (code, found) = match generated == distinct {
            true => (Code::InitialDone, format!("{} generated", plural(distinct, "distinct state"))),
            false => (
                Code::InitialDoneWithDuplicates,
                format!("{} generated, with {distinct} of them distinct", plural(generated, "state")),
            ),
        };
        self.console.info(code, &format!("Finished computing initial states: {found} at {}.", now()));
    }

    fn progress(&self, state: &mut RunState, counts: Counts, behaviours: Behaviours) {
        let elapsed = self.started.elapsed();
        state.counts = Some(counts);
        if !self.simulating() && !self.options.depth_first {
            state.forecast.note(counts, elapsed);
        }
        if Progress::is_wanted() && !self.console.is_framed() {
            let mut text = figures::live(counts, self.simulating().then_some(behaviours), elapsed);
            text.extend(state.forecast.outlook().map(|heading| format!(", {}", size::outlook(heading))));
            self.console.progress.show(&text, elapsed);
        } else if elapsed >= state.logged.map_or(FIRST_LOG, |(_, time)| time + LOG_INTERVAL) {
            let (earlier, time) = state.logged.replace((counts, elapsed)).unwrap_or_default();
            self.log_progress(counts, behaviours, (earlier, elapsed - time));
        }
    }

    pub(super) fn log_progress(&self, counts: Counts, behaviours: Behaviours, since: (Counts, Duration)) {
        let (code, text) = match self.simulating() {
            true => (Code::SimulationProgress, figures::simulation_progress(counts, behaviours)),
            false => (Code::Progress, figures::progress(counts, Some(since))),
        };
        self.console.info(code, &text);
    }

    fn liveness_start(&self, counts: Counts, complete: bool) {
        self.console.info(Code::Progress, &figures::progress(counts, None));
        let text = format!(
            "Checking temporal properties for the {} state space with {} total distinct states at ({})",
            if complete { "complete" } else { "current" },
            counts.distinct,
            now()
        );
        self.console.info(Code::LivenessStart, &text);
    }

    pub(super) fn end_liveness(&self, state: &mut RunState) {
        if let Some(line) = state.liveness_ended.take() {
            self.console.info(Code::LivenessEnd, &line);
        }
    }
}
