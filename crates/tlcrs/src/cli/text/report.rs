//! Follows one check from its banner to its last line.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tlcrs_engine::{Behaviours, PARTIAL_CHECKPOINT_FILE, Shortage};
use tlcrs_eval::{ErrorKind, Role};
use tlcrs_model::Spec as Modules;

use super::activity::Tables;
use super::figures::{self, now, plural};
use super::findings::{self, Form};
use super::storage;
use crate::cli::console::{Code, Console};
use crate::cli::demands::Demands;
use crate::cli::html::Survey;
use crate::cli::progress::Progress;
use crate::cli::reports::Reports;
use crate::failure::Cause;
use crate::run::{Event, lock};
use crate::{Counts, Failure, Limit, Options, Outcome, Verdict, ViolationKind};

/// The time between two Progress lines in a log. The first comes sooner.
const LOG_INTERVAL: Duration = Duration::from_secs(60);
const FIRST_LOG: Duration = Duration::from_secs(3);

/// What a report holds beside the lines that TLC always prints.
pub struct Contents {
    pub form: Form,
    pub tables: Tables,
    pub reports: Reports,
    pub demands: Demands,
}

pub struct Report {
    console: Console,
    options: Options,
    contents: Contents,
    started: Instant,
    course: Mutex<Course>,
}

/// What a run is busy with.
#[derive(Clone, Copy, Default)]
pub enum Phase {
    /// It does not yet stop by itself when asked to.
    #[default]
    Preparing,
    Searching,
    /// It has found what ends it.
    Found,
    /// It is writing a checkpoint.
    Saving,
}

/// What the report remembers of the run so far.
#[derive(Default)]
struct Course {
    phase: Phase,
    /// The latest totals of a search.
    counts: Option<Counts>,
    /// Whether the run has been called incomplete, with its totals.
    gave_up: bool,
    /// Whether the summary has begun.
    ended: bool,
    /// The counts and the time of the last Progress line.
    logged: Option<(Counts, Duration)>,
    /// When the latest search for cycles began.
    liveness_started: Duration,
    /// The line that ends that search, which must follow the violation that it found.
    liveness_ended: Option<String>,
}

impl Report {
    pub fn new(console: Console, options: &Options, contents: Contents) -> Self {
        Self {
            console,
            options: options.clone(),
            contents,
            started: Instant::now(),
            course: Mutex::default(),
        }
    }

    /// How often the report wants to hear of progress.
    pub fn progress_interval(&self) -> Duration {
        self.contents
            .tables
            .interval()
            .unwrap_or(Duration::from_millis(500))
    }

    /// Whether anything that it writes shows why a run failed.
    pub fn wants_explanation(&self) -> bool {
        self.contents.form == Form::Explained || self.contents.reports.want_explanation()
    }

    pub fn prepare_files(&self) -> Result<(), Failure> {
        self.contents.reports.prepare()
    }

    /// Applies `--expect` and `--deny-warnings`.
    pub fn judge(&self, mut outcome: Outcome) -> Outcome {
        if let Some(reason) = self.contents.demands.judge(&mut outcome) {
            self.console.stderr(&reason);
        }
        outcome
    }

    pub fn write_files(&self, outcome: &Outcome, survey: Option<&Survey>) -> Result<(), Failure> {
        // From here on, nothing abandons the run.
        lock(&self.course).ended = true;
        self.contents
            .reports
            .write(&self.console, outcome, survey, self.started.elapsed())
    }

    fn simulating(&self) -> bool {
        self.options.simulation.is_some()
    }

    pub fn banner(&self) {
        let version = env!("CARGO_PKG_VERSION");
        self.console
            .info(Code::Version, &format!("tlcrs Version {version}"));
        let (code, mode) = match self.simulating() {
            true => (Code::SimulationMode, "Random Simulation"),
            false => (Code::SearchMode, "breadth-first search Model-Checking"),
        };
        let seed = self.options.seed.cast_signed();
        let workers = plural(self.options.worker_count() as u64, "worker");
        self.console.info(
            code,
            &format!("Running {mode} with seed {seed} with {workers}."),
        );
    }

    /// Surrounds the reading of the modules with its messages.
    pub fn parsing(
        &self,
        parse: impl FnOnce() -> Result<Modules, Failure>,
    ) -> Result<Modules, Failure> {
        self.for_tools(Code::ParsingStart, "Starting SANY...");
        let parsed = parse();
        match &parsed {
            Ok(modules) => super::modules(&self.console, modules.sources()),
            Err(failure) => findings::parser_errors(&self.console, failure),
        }
        self.for_tools(Code::ParsingEnd, "SANY finished.");
        parsed
    }

    fn for_tools(&self, code: Code, text: &str) {
        if self.console.is_framed() {
            self.console.info(code, text);
        }
    }

    /// A line of the spec's own.
    pub fn print(&self, line: &str) {
        self.console.line(line);
    }

    /// A failure that no event has told of.
    pub fn failure(&self, failure: &Failure) {
        findings::failure(&self.console, failure, None);
    }

    pub fn event(&self, event: Event<'_>) {
        let mut course = lock(&self.course);
        if !matches!(event, Event::Finding(_) | Event::Warning(_)) {
            self.end_liveness(&mut course);
        }
        match event {
            Event::Starting => self
                .console
                .info(Code::Starting, &format!("Starting... ({})", now())),
            Event::Warning(warning) => findings::warning(&self.console, warning),
            Event::Vacuity(warning) => self.console.side_warning(&warning.to_string()),
            Event::InitialStart { liveness_formulas } => {
                course.phase = Phase::Searching;
                self.initial_start(liveness_formulas);
            }
            Event::InitialProgress(count) => self.initial_progress(count),
            Event::InitialDone(counts) => {
                course.counts = Some(counts);
                self.initial_done(counts);
            }
            Event::Progress(counts, behaviours) => self.progress(&mut course, counts, behaviours),
            Event::Activity(so_far) => {
                self.contents
                    .tables
                    .follow(&self.console, self.started.elapsed(), so_far)
            }
            Event::LivenessStart { counts, complete } => {
                course.counts = Some(counts);
                course.liveness_started = self.started.elapsed();
                self.liveness_start(counts, complete);
            }
            Event::LivenessEnd => {
                let time = figures::duration(self.started.elapsed() - course.liveness_started);
                let line = format!(
                    "Finished checking temporal properties in {time} at {}",
                    now()
                );
                course.liveness_ended = Some(line);
            }
            Event::Spilling => {
                (self.console).info(Code::General, &storage::spilling(&self.options))
            }
            Event::Recovered(counts) => {
                course.counts = Some(counts);
                let Counts {
                    distinct, queued, ..
                } = counts;
                let text = format!(
                    "Recovery completed. {distinct} states examined. {queued} states on queue."
                );
                self.console.info(Code::RecoveryEnd, &text);
            }
            Event::GaveUp(limit, shortage, counts) => {
                course.counts = Some(counts);
                self.give_up(&mut course, limit, shortage);
            }
            Event::CheckpointStart(counts) => {
                (course.phase, course.counts) = (Phase::Saving, Some(counts));
                let folder = self.options.checkpoint_folder().unwrap_or(".".as_ref());
                let text = format!("Checkpointing of run {}", folder.display());
                self.console.info(Code::CheckpointStart, &text);
            }
            Event::CheckpointEnd => {
                course.phase = Phase::Searching;
                let text = format!("Checkpointing completed at ({})", now());
                self.console.info(Code::CheckpointEnd, &text);
            }
            Event::Finding(finding) => {
                if !self.options.keep_going {
                    course.phase = Phase::Found;
                }
                findings::finding(&self.console, finding, self.contents.form);
            }
        }
    }

    /// A warning about the command line.
    pub fn warning(&self, text: &str) {
        self.console.warning(Code::General, text);
    }

    fn initial_start(&self, liveness_formulas: usize) {
        if liveness_formulas > 0 {
            let text = format!(
                "Implied-temporal checking--satisfiability problem has {liveness_formulas} branches."
            );
            self.console.info(Code::LivenessBranches, &text);
        }
        if let Some(folder) = &self.options.recover {
            let text = format!("Starting recovery from checkpoint {}", folder.display());
            self.console.info(Code::RecoveryStart, &text);
        } else if !self.simulating() {
            self.console
                .info(Code::InitialStart, "Computing initial states...");
        }
    }

    fn initial_progress(&self, count: u64) {
        self.console.info(
            Code::InitialProgress,
            &format!("Computed {count} initial states..."),
        );
    }

    fn initial_done(
        &self,
        Counts {
            generated,
            distinct,
            ..
        }: Counts,
    ) {
        if self.simulating() {
            return self.initial_progress(generated);
        }
        let (code, found) = match generated == distinct {
            true => (
                Code::InitialDone,
                format!("{} generated", plural(distinct, "distinct state")),
            ),
            false => (
                Code::InitialDoneWithDuplicates,
                format!(
                    "{} generated, with {distinct} of them distinct",
                    plural(generated, "state")
                ),
            ),
        };
        self.console.info(
            code,
            &format!("Finished computing initial states: {found} at {}.", now()),
        );
    }

    fn progress(&self, course: &mut Course, counts: Counts, behaviours: Behaviours) {
        let elapsed = self.started.elapsed();
        course.counts = Some(counts);
        if Progress::is_wanted() && !self.console.is_framed() {
            let text = figures::live(counts, self.simulating().then_some(behaviours), elapsed);
            self.console.progress.show(&text, elapsed);
        } else if elapsed
            >= course
                .logged
                .map_or(FIRST_LOG, |(_, time)| time + LOG_INTERVAL)
        {
            let (earlier, time) = course.logged.replace((counts, elapsed)).unwrap_or_default();
            self.log_progress(counts, behaviours, (earlier, elapsed - time));
        }
    }

    fn log_progress(&self, counts: Counts, behaviours: Behaviours, since: (Counts, Duration)) {
        let (code, text) = match self.simulating() {
            true => (
                Code::SimulationProgress,
                figures::simulation_progress(counts, behaviours),
            ),
            false => (Code::Progress, figures::progress(counts, Some(since))),
        };
        self.console.info(code, &text);
    }

    fn liveness_start(&self, counts: Counts, complete: bool) {
        self.console
            .info(Code::Progress, &figures::progress(counts, None));
        let text = format!(
            "Checking temporal properties for the {} state space with {} total distinct states at ({})",
            if complete { "complete" } else { "current" },
            counts.distinct,
            now()
        );
        self.console.info(Code::LivenessStart, &text);
    }

    fn end_liveness(&self, course: &mut Course) {
        if let Some(line) = course.liveness_ended.take() {
            self.console.info(Code::LivenessEnd, &line);
        }
    }

    /// The last lines. They leave in one write, so that a reader that stops at the verdict, as
    /// `grep -q` does, does not close the pipe on the rest.
    pub fn summary(&self, outcome: &Outcome) {
        let mut course = lock(&self.course);
        course.ended = true;
        self.console.progress.finish();
        self.console.together(|| {
            self.end_liveness(&mut course);
            match outcome.verdict {
                Verdict::Ok | Verdict::Exited if !self.simulating() => {
                    let chance = storage::collision_chance(outcome.counts, &self.options);
                    self.console.info(Code::Success, &figures::success(chance));
                    if let Some(warning) = storage::collision_warning(outcome.counts, &self.options) {
                        self.warning(&warning);
                    }
                }
                Verdict::Sampled => self.console.info(
                    Code::General,
                    "The simulation met no violation. It checked a sample of the behaviours, not all.",
                ),
                Verdict::Incomplete(limit) if !course.gave_up => self.incomplete(limit, outcome.statistics.shortage),
                _ => {}
            }
            if outcome.statistics.searched {
self.contents.tables.coverage(&self.console, &outcome.activity);
                if !course.gave_up {
                    self.totals(outcome);
                }
let available = self.started.elapsed() * self.options.worker_count() as u32;
self.contents.tables.stats(&self.console, outcome, available);
            }
            self.finished();
        });
    }

    fn totals(&self, outcome: &Outcome) {
        let (counts, statistics) = (outcome.counts, outcome.statistics);
        if self.simulating() || self.console.is_framed() {
            let whole_run = (Counts::default(), self.started.elapsed());
            self.log_progress(counts, statistics.behaviours, whole_run);
        }
        if self.simulating() {
            let (states, seed) = (counts.generated, self.options.seed.cast_signed());
            let text = format!(
                "The number of states generated: {states}\nSimulation using seed {seed} and aril 0"
            );
            return self.console.info(Code::SimulationCounts, &text);
        }
        if matches!(outcome.verdict, Verdict::Incomplete(_)) {
            return self.partial_totals(counts);
        }
        self.console.info(Code::Counts, &figures::totals(counts));
        let depth = format!(
            "The depth of the complete state graph search is {}.",
            counts.depth
        );
        self.console.info(Code::Depth, &depth);
        if has_out_degree(outcome) {
            self.console
                .info(Code::OutDegree, &figures::out_degree(statistics.out_degree));
        }
    }

    fn partial_totals(&self, counts: Counts) {
        self.console.info(Code::Counts, &figures::totals(counts));
        let text = format!("The search reached depth {}.", counts.depth);
        self.console.info(Code::General, &text);
    }

    /// Calls the run incomplete ahead of its summary, once.
    fn give_up(&self, course: &mut Course, limit: Limit, shortage: Option<Shortage>) {
        if !std::mem::replace(&mut course.gave_up, true) {
            self.console.progress.finish();
            self.incomplete(limit, shortage);
            if let Some(counts) = course.counts.filter(|_| !self.simulating()) {
                self.partial_totals(counts);
            }
        }
    }

    fn incomplete(&self, limit: Limit, shortage: Option<Shortage>) {
        let reason = match limit {
            Limit::Memory => &storage::out_of_memory(&self.options, shortage),
            _ => limit.reason(),
        };
        let text =
            format!("The check is incomplete: {reason}. The remaining states are unchecked.");
        self.console.error(Code::General, &text);
    }

    fn finished(&self) {
        let time = match self.console.is_framed() {
            true => format!("{}ms", self.started.elapsed().as_millis()),
            false => figures::duration(self.started.elapsed()),
        };
        self.console.info(
            Code::Finished,
            &format!("Finished in {time} at ({})", now()),
        );
    }

    pub fn phase(&self) -> Phase {
        lock(&self.course).phase
    }

    /// Ends the process as incomplete, from another thread, unless the summary has begun.
    pub fn abandon(&self, limit: Limit) {
        let mut course = lock(&self.course);
        if !course.ended {
            self.console.progress.finish();
            let outcome = self.judge(Outcome {
                counts: course.counts.unwrap_or_default(),
                ..Outcome::new(Verdict::Incomplete(limit))
            });
            if let Err(failure) =
                self.contents
                    .reports
                    .write(&self.console, &outcome, None, self.started.elapsed())
            {
                self.failure(&failure);
            }
            if let (Phase::Saving, Some(folder)) = (course.phase, self.options.checkpoint_folder())
            {
                // If it stays, the next checkpoint writes over it.
                let _ = std::fs::remove_file(folder.join(PARTIAL_CHECKPOINT_FILE));
            }
            self.give_up(&mut course, limit, None);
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
        Verdict::Error(Failure {
            cause: Cause::Evaluation(error),
            ..
        }) => {
            is_measured
                && (error.role != Role::Next || matches!(error.kind, ErrorKind::Unassigned(_)))
        }
        _ => is_measured,
    }
}
