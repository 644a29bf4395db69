//! The last lines of a check, whether it finishes or gives up.

use tlcrs_check::failure::{Cause, ErrorKind, Role};
use tlcrs_check::run::lock;
use tlcrs_check::{Counts, Failure, Limit, Outcome, Verdict, ViolationKind};
use tlcrs_engine::{PARTIAL_CHECKPOINT_FILE, Shortage};
use tlcrs_report::text::figures::{self, now};
use tlcrs_report::text::size::outlook;
use tlcrs_report::text::witnesses::witnesses;
use tlcrs_report::text::{Code, Output};

use super::{Phase, Reporter, RunState};
use crate::cli::outputs;
use crate::cli::text::storage;

const SAMPLED: &str = "The simulation met no violation. It checked a sample of the behaviours, not all.";
const QUERY: &str = "With --reach, the config's invariants and properties are not checked, nor is deadlock.";

impl Reporter {
    /// The last lines. They leave in one write, so that a reader that stops at the verdict, as
    /// `grep -q` does, does not close the pipe on the rest.
    pub fn summary(&self, outcome: &Outcome) {
        let mut state = lock(&self.state);
        state.ended = true;
        self.console.progress.finish();
        self.console.together(|| {
            self.end_liveness(&mut state);
            // An error has been reported in place of an answer.
            if !matches!(outcome.verdict, Verdict::Error(_)) {
                witnesses(&self.console, &outcome.witnesses, self.contents.form);
            }
            match outcome.verdict {
                Verdict::Ok | Verdict::Exited | Verdict::Sampled if outcome.is_query() => {
                    self.console.info(Code::General, QUERY);
                }
                Verdict::Ok | Verdict::Exited if !self.simulating() => {
                    let caches = &outcome.activity.caches;
                    let chance = storage::collision_chance(outcome.counts, caches, &self.options);
                    self.console.info(Code::Success, &figures::success(chance));
                    if let Some(warning) = storage::collision_warning(outcome.counts, caches, &self.options) {
                        self.warning(&warning);
                    }
                }
                Verdict::Sampled => self.console.info(Code::General, SAMPLED),
                Verdict::Incomplete(limit) if !state.gave_up => self.incomplete(limit, outcome.statistics.shortage),
                _ => {}
            }
            if outcome.statistics.searched {
                self.contents.tables.coverage(&self.console, outcome);
                if !state.gave_up {
                    self.totals(outcome);
                }
                if let Some(bytes) = outcome.statistics.traffic {
                    self.console.info(Code::General, &storage::traffic(bytes, outcome.counts));
                }
                let available = self.started.elapsed() * self.options.worker_count() as u32;
                self.contents.tables.stats(&self.console, outcome, available);
                self.contents.tables.size(&self.console, outcome);
                if let (Verdict::Incomplete(_), Some(heading)) = (&outcome.verdict, state.forecast.outlook()) {
                    self.console.info(Code::General, &format!("Outlook: {}.", outlook(heading)));
                }
            }
            self.finished();
        });
    }

    /// The last lines of a host other than host 0. `listen` waits for the exit code of that one.
    pub fn follow(&self, outcome: Outcome, listen: impl FnOnce() -> Option<u8>) -> u8 {
        lock(&self.state).phase = Phase::Found;
        let heard = listen();
        let mut state = lock(&self.state);
        state.ended = true;
        self.console.progress.finish();
        let code = match (heard, &outcome.verdict) {
            (Some(code), _) => {
                self.console.info(Code::General, &format!("Host 0 has ended with exit code {code}."));
                code
            }
            (None, Verdict::Error(_)) if self.loss().is_none() => self.apply_criteria(outcome).exit_code(),
            (None, _) => {
                self.give_up(&mut state, Limit::Cluster, None);
                self.apply_criteria(Outcome::new(Verdict::Incomplete(Limit::Cluster))).exit_code()
            }
        };
        self.finished();
        code
    }

    fn totals(&self, outcome: &Outcome) {
        let (counts, statistics) = (outcome.counts, outcome.statistics);
        if self.simulating() || self.console.is_framed() {
            let whole_run = (Counts::default(), self.started.elapsed());
            self.log_progress(counts, statistics.behaviours, whole_run);
        }
        if self.simulating() {
            let (states, seed) = (counts.generated, self.options.seed.cast_signed());
            let text = format!("The number of states generated: {states}\nSimulation using seed {seed} and aril 0");
            return self.console.info(Code::SimulationCounts, &text);
        }
        if matches!(outcome.verdict, Verdict::Incomplete(_)) || outcome.is_query() && outcome.verdict.is_ok() {
            return self.partial_totals(counts);
        }
        self.console.info(Code::Counts, &figures::totals(counts));
        let depth = format!("The depth of the complete state graph search is {}.", counts.depth);
        self.console.info(Code::Depth, &depth);
        if has_out_degree(outcome) {
            self.console.info(Code::OutDegree, &figures::out_degree(statistics.out_degree));
        }
    }

    fn partial_totals(&self, counts: Counts) {
        self.console.info(Code::Counts, &figures::totals(counts));
        let text = format!("The search reached depth {}.", counts.depth);
        self.console.info(Code::General, &text);
    }

    /// Prints that the run is incomplete, unless that has been printed. It comes before a last checkpoint.
    pub(super) fn give_up(&self, state: &mut RunState, limit: Limit, shortage: Option<Shortage>) {
        if !std::mem::replace(&mut state.gave_up, true) {
            self.console.progress.finish();
            self.incomplete(limit, shortage);
            if let Some(counts) = state.counts.filter(|_| !self.simulating()) {
                self.partial_totals(counts);
            }
        }
    }

    fn incomplete(&self, limit: Limit, shortage: Option<Shortage>) {
        let reason = match limit {
            Limit::Memory => &storage::out_of_memory(&self.options, shortage),
            Limit::Time if self.options.time_box => "the time that stopAfter allows is up",
            Limit::Cluster => self.loss().map_or(tlcrs_report::reason(limit), |(cause, _)| cause),
            _ => tlcrs_report::reason(limit),
        };
        let text = format!("The check is incomplete: {reason}. The remaining states are unchecked.");
        match limit {
            Limit::Time if self.options.time_box => self.console.info(Code::General, &text),
            _ => self.console.error(Code::General, &text),
        }
    }

    fn finished(&self) {
        let time = match self.console.is_framed() {
            true => format!("{}ms", self.started.elapsed().as_millis()),
            false => figures::duration(self.started.elapsed()),
        };
        self.console.info(Code::Finished, &format!("Finished in {time} at ({})", now()));
    }

    /// Ends the process as incomplete, from another thread, unless the summary has begun.
    pub fn force_exit(&self, limit: Limit) {
        let mut state = lock(&self.state);
        if !state.ended {
            self.console.progress.finish();
            let mut outcome = Outcome::new(Verdict::Incomplete(limit));
            outcome.counts = state.counts.unwrap_or_default();
            let outcome = self.write_reports(self.apply_criteria(outcome), None);
            outputs::finish();
            if let (Phase::Saving, Some(folder)) = (state.phase, &state.checkpoint_folder) {
                // If it stays, the next checkpoint writes over it.
                let _ = std::fs::remove_file(folder.join(PARTIAL_CHECKPOINT_FILE));
            }
            self.give_up(&mut state, limit, None);
            self.finished();
            std::process::exit(outcome.exit_code().into());
        }
    }
}

/// Like TLC, a run leaves that line out if a liveness violation or an error in an action ended it.
fn has_out_degree(outcome: &Outcome) -> bool {
    let is_measured = outcome.statistics.out_degree.maximum > 0;
    match &outcome.verdict {
        Verdict::Ok => outcome.counts.distinct > 0,
        Verdict::Violated(violation) => is_measured && violation.kind != ViolationKind::Liveness,
        Verdict::Error(Failure { cause: Cause::Evaluation(error), .. }) => {
            is_measured && (error.role != Role::Next || matches!(error.kind, ErrorKind::Unassigned(_)))
        }
        _ => is_measured,
    }
}
