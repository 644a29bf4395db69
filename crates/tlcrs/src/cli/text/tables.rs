//! The flags `-coverage` and `--stats`, and when their tables are printed.

use std::sync::Mutex;
use std::time::Duration;

use tlcrs_check::activity::Activity;
use tlcrs_check::run::lock;
use tlcrs_check::{Outcome, Verdict};
use tlcrs_report::text::activity::{caches, coverage, memory, times};
use tlcrs_report::text::{Code, Output, gaps, size};

use crate::cli::console::Console;

/// The tables that a run was asked for.
#[derive(clap::Args)]
#[group(id = "tables")]
pub struct Args {
    /// Count each action's steps and each expression's evaluations, every so many minutes and at the end
    #[arg(long, value_name = "MINUTES", help_heading = "Output")]
    pub coverage: Option<u32>,
    /// Show where the time and the memory went, and which variables make the states; it slows the run
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
}

/// Prints them, during the run and at its end.
pub struct Tables {
    coverage: Option<Duration>,
    stats: bool,
    /// Whether a person reads the coverage, which then has PlusCal's labels in place of actions.
    names_labels: bool,
    /// When coverage was last printed.
    covered: Mutex<Duration>,
    /// The most memory that was seen in use.
    resident: Mutex<u64>,
}

impl Tables {
    pub fn new(args: &Args, names_labels: bool) -> Self {
        Self {
            coverage: args.coverage.map(|minutes| Duration::from_secs(60) * minutes),
            stats: args.stats,
            names_labels,
            covered: Mutex::default(),
            resident: Mutex::default(),
        }
    }

    /// How often [`Tables::follow`] must be called to see the memory at its peak, if that matters.
    pub fn interval(&self) -> Option<Duration> {
        self.stats.then_some(Duration::from_millis(20))
    }

    pub fn follow(&self, console: &Console, elapsed: Duration, so_far: &dyn Fn() -> Activity) {
        let mut covered = lock(&self.covered);
        if self.coverage.is_some_and(|interval| !interval.is_zero() && elapsed - *covered >= interval) {
            *covered = elapsed;
            coverage(console, &so_far(), self.names_labels);
        }
        if self.stats {
            self.peak_memory();
        }
    }

    pub fn coverage(&self, console: &Console, outcome: &Outcome) {
        if self.coverage.is_none() {
            return;
        }
        coverage(console, &outcome.activity, self.names_labels);
        if let Some(covered) = outcome.activity.coverage.as_ref().filter(|_| !console.is_framed()) {
            let text = gaps::operators(covered) + &gaps::gaps(outcome, covered);
            // Scripts read TLC's lines, so for them this stays off stdout.
            if self.names_labels { console.line(text.trim_end()) } else { console.stderr(text.trim_end()) }
        }
    }

    /// Why the search is large, for `--stats` and for a search that gave up.
    pub fn size(&self, console: &Console, outcome: &Outcome) {
        let is_wanted = self.stats || matches!(outcome.verdict, Verdict::Incomplete(_));
        if let Some(measured) = outcome.activity.size.as_ref().filter(|_| is_wanted) {
            console.info(Code::General, &size::size(measured, outcome.counts, self.stats));
        }
    }

    /// `available` is the run's time on all its workers.
    pub fn stats(&self, console: &Console, outcome: &Outcome, available: Duration) {
        if self.stats {
            let (activity, counts) = (&outcome.activity, outcome.counts);
            let text = [times(activity, available), caches(activity), memory(activity, counts, self.peak_memory())];
            console.info(Code::General, &text.join("\n"));
        }
    }

    fn peak_memory(&self) -> u64 {
        let now = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64);
        let mut peak = lock(&self.resident);
        *peak = now.max(*peak);
        *peak
    }
}
