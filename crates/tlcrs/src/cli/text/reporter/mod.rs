//! Prints the messages of one check, from its banner to its last line.

mod ending;
mod events;

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use tlcrs_check::run::{Event, FIRST_CACHED_CHECKPOINT, lock};
use tlcrs_check::size::Forecast;
use tlcrs_check::{Counts, Failure, Options, Outcome, Verdict};
use tlcrs_model::Spec as Modules;
use tlcrs_report::html::GraphSummary;
use tlcrs_report::text::figures::plural;
use tlcrs_report::text::findings::{self, Form};
use tlcrs_report::text::{Code, Output};

use super::tables::Tables;
use crate::cli::console::Console;
use crate::cli::pass_criteria::PassCriteria;
use crate::cli::reports::Reports;
use crate::cli::sany;

/// What a report holds beside the lines that TLC always prints.
pub struct Contents {
    pub form: Form,
    pub tables: Tables,
    pub reports: Reports,
    pub pass_criteria: PassCriteria,
}

pub struct Reporter {
    console: Console,
    options: Options,
    contents: Contents,
    started: Instant,
    state: Mutex<RunState>,
    /// Why the run has lost its other hosts, and when.
    loss: OnceLock<(String, Instant)>,
}

/// What a run is busy with.
#[derive(Clone, Copy, Default)]
pub enum Phase {
    /// It is loading the spec or evaluating constants, and so does not notice a request to stop.
    #[default]
    Preparing,
    Searching,
    /// It has found a violation or an error, and is reporting it.
    Found,
    /// It is writing a checkpoint.
    Saving,
}

/// What the reporter remembers of the run so far.
#[derive(Default)]
struct RunState {
    phase: Phase,
    /// The latest totals of a search.
    counts: Option<Counts>,
    /// Where the latest checkpoint was begun.
    checkpoint_folder: Option<PathBuf>,
    /// Whether the run has been called incomplete, with its totals.
    gave_up: bool,
    /// Whether the summary has begun.
    ended: bool,
    /// The counts and the time of the last Progress line.
    logged: Option<(Counts, Duration)>,
    forecast: Forecast,
    /// When the latest search for cycles began.
    liveness_started: Duration,
    /// The line that ends that search, which must follow the violation that it found.
    liveness_ended: Option<String>,
}

impl Reporter {
    pub fn new(console: Console, options: &Options, contents: Contents) -> Self {
        Self {
            console,
            options: options.clone(),
            contents,
            started: Instant::now(),
            state: Mutex::default(),
            loss: OnceLock::new(),
        }
    }

    /// How often the report wants to hear of progress.
    pub fn progress_interval(&self) -> Duration {
        self.contents.tables.interval().unwrap_or(Duration::from_millis(500))
    }

    /// Whether anything that it writes shows why a run failed.
    pub fn wants_explanation(&self) -> bool {
        self.contents.form == Form::Explained || self.contents.reports.want_explanation()
    }

    /// Whether a search that is cut short now would leave a checkpoint.
    pub fn keeps_checkpoints(&self) -> bool {
        let is_long = !self.simulating() && self.started.elapsed() >= FIRST_CACHED_CHECKPOINT;
        is_long || self.options.checkpoint_folder().is_some() || self.checkpoint_folder().is_some()
    }

    /// Where the latest checkpoint was begun.
    pub fn checkpoint_folder(&self) -> Option<PathBuf> {
        lock(&self.state).checkpoint_folder.clone()
    }

    /// Applies `--expect` and `--deny-warnings`.
    pub fn apply_criteria(&self, mut outcome: Outcome) -> Outcome {
        if let Some(reason) = self.contents.pass_criteria.apply(&mut outcome) {
            self.console.stderr(&reason);
        }
        outcome
    }

    /// Writes the reports. The outcome is then a failure if one could not be written.
    pub fn write_files(&self, outcome: Outcome, graph_summary: Option<&GraphSummary>) -> Outcome {
        // From here on, a signal or a time limit no longer forces an exit.
        lock(&self.state).ended = true;
        self.write_reports(outcome, graph_summary)
    }

    fn write_reports(&self, outcome: Outcome, graph_summary: Option<&GraphSummary>) -> Outcome {
        let Some(failed) = self.contents.reports.write(&self.console, &outcome, graph_summary, self.started.elapsed())
        else {
            return outcome;
        };
        match (&failed.verdict, &outcome.verdict) {
            // The file was found to be unwritable at the start, which has been said.
            (Verdict::Error(now), Verdict::Error(before)) if now.to_string() == before.to_string() => {}
            (Verdict::Error(failure), _) => self.failure(failure),
            _ => {}
        }
        failed
    }

    /// Notes why the hosts cannot go on together. A build without them has no use for it.
    #[cfg_attr(not(feature = "cluster"), expect(dead_code))]
    pub fn note_loss(&self, cause: &str) {
        self.loss.get_or_init(|| (cause.into(), Instant::now()));
    }

    pub fn loss(&self) -> Option<&(String, Instant)> {
        self.loss.get()
    }

    /// Follows the banner of a run on several hosts.
    pub fn host_banner(&self, index: usize, hosts: usize) {
        let text = format!("This is host {index} of {}. Host 0 reports the result.", plural(hosts as u64, "host"));
        self.console.info(Code::General, &text);
    }

    fn simulating(&self) -> bool {
        self.options.simulation.is_some()
    }

    pub fn banner(&self) {
        let version = env!("CARGO_PKG_VERSION");
        self.console.info(Code::Version, &format!("tlcrs Version {version}"));
        let (code, mode) = match self.simulating() {
            true => (Code::SimulationMode, "Random Simulation"),
            false if self.options.depth_first => (Code::SearchMode, "depth-first search Model-Checking"),
            false => (Code::SearchMode, "breadth-first search Model-Checking"),
        };
        let seed = self.options.seed.cast_signed();
        let workers = plural(self.options.worker_count() as u64, "worker");
        self.console.info(code, &format!("Running {mode} with seed {seed} with {workers}."));
    }

    /// Surrounds the reading of the modules with its messages.
    pub fn parsing(&self, parse: impl FnOnce() -> Result<Modules, Failure>) -> Result<Modules, Failure> {
        self.for_tools(Code::ParsingStart, "Starting SANY...");
        let parsed = parse();
        match &parsed {
            _ if self.console.is_framed() => sany::write(&self.console, &parsed, None),
            Ok(modules) => findings::modules(&self.console, modules.sources()),
            Err(failure) => findings::parser_errors(&self.console, failure),
        }
        self.for_tools(Code::ParsingEnd, "SANY finished.");
        if parsed.is_err() && self.console.is_framed() {
            // TLC says that it starts before it says that the modules have errors.
            self.event(Event::Starting);
        }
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

    /// A warning about the command line.
    pub fn warning(&self, text: &str) {
        self.console.warning(Code::General, text);
    }

    pub fn phase(&self) -> Phase {
        lock(&self.state).phase
    }
}
