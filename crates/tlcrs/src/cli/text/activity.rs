//! `-coverage` in TLC's form, and the table of `--stats`.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};

use crate::cli::console::Console;
use tlcrs_check::activity::{Activity, Row};
use tlcrs_check::run::lock;
use tlcrs_check::{Counts, Location, Outcome};
use tlcrs_report::text::Code;
use tlcrs_report::text::figures::now;

/// The tables that a run was asked for.
#[derive(clap::Args)]
#[group(id = "tables")]
pub struct Args {
    /// Count each action's successors and new states, every so many minutes and at the end
    #[arg(long, value_name = "MINUTES", help_heading = "Output")]
    coverage: Option<u32>,
    /// Show where the time and the memory went, by action and by invariant; it slows the run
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

    pub fn coverage(&self, console: &Console, activity: &Activity) {
        if self.coverage.is_some() {
            coverage(console, activity, self.names_labels);
        }
    }

    /// `available` is the run's time on all its workers.
    pub fn stats(&self, console: &Console, outcome: &Outcome, available: Duration) {
        if self.stats {
            let (activity, counts) = (&outcome.activity, outcome.counts);
            let text = [times(activity, available), memory(activity, counts, self.peak_memory())];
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

fn coverage(console: &Console, activity: &Activity, names_labels: bool) {
    let counted = |row: &Row| {
        let head = match row.step.as_ref().filter(|_| names_labels) {
            Some(step) => {
                let location = row.part.as_ref().map_or(&step.location, Location::origin);
                format!("<{} of {} {location}>", step.name, step.owner)
            }
            None => head(row),
        };
        format!("{head}: {}:{}", row.usage.distinct, row.usage.generated)
    };
    console.info(Code::CoverageStart, &format!("The coverage statistics at {}", now()));
    if let Some(init) = &activity.init {
        console.info(Code::CoverageInit, &counted(init));
    }
    for action in &activity.actions {
        console.info(Code::CoverageAction, &counted(action));
    }
    for invariant in &activity.invariants {
        console.info(Code::CoverageInvariant, &head(invariant));
    }
    console.info(Code::CoverageEnd, "End of statistics.");
}

fn head(row: &Row) -> String {
    let part = row.part.as_ref().map_or(String::new(), |part| {
        let ((line, column), (last_line, last_column)) = (part.start(), part.end());
        format!(" ({line} {column} {last_line} {last_column})")
    });
    format!("<{} {}{part}>", row.name, row.definition)
}

/// Where the time went, costliest first.
fn times(activity: &Activity, available: Duration) -> String {
    let rows = activity.actions.iter().chain(&activity.invariants);
    let width = rows.clone().map(|row| row.label().chars().count()).fold(10, usize::max);
    let timing = |name: &str, time: Duration| {
        let share = 100.0 * time.div_duration_f64(available);
        format!("{name:width$} {:>9.3}s {share:>5.1}%", time.as_secs_f64())
    };
    let count = |count| format!(" {:>14}", HumanCount(count).to_string());
    let mut lines = vec![format!(
        "{:width$} {:>10} {:>6} {:>14} {:>14} {:>14} {:>11}",
        "Action", "time", "share", "evaluations", "generated", "distinct", "stored"
    )];
    for row in costliest_first(&activity.actions) {
        let usage = row.usage;
        let counts = [usage.runs, usage.generated, usage.distinct].map(count).concat();
        let stored = HumanBytes(usage.bytes).to_string();
        lines.push(format!("{}{counts} {stored:>11}", timing(&row.label(), usage.time)));
    }
    if !activity.invariants.is_empty() {
        lines.push("Invariant".to_owned());
    }
    for row in costliest_first(&activity.invariants) {
        lines.push(timing(&row.label(), row.usage.time) + &count(row.usage.runs));
    }
    let measured = rows.map(|row| row.usage.time).sum();
    let rest = timing("The rest", available.saturating_sub(measured));
    lines.push(rest + "  loading, shared guards, storing states, liveness, the clock, idle workers");
    lines.join("\n")
}

fn costliest_first(rows: &[Row]) -> Vec<&Row> {
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.usage.time));
    rows
}

fn memory(activity: &Activity, counts: Counts, resident: u64) -> String {
    let shared = HumanBytes(activity.shared_bytes);
    format!(
        "Memory: {} at its peak, or {} bytes for each distinct state. Constants and the values that \
         states share take {shared}.",
        HumanBytes(resident),
        HumanCount(resident / counts.distinct.max(1)),
    )
}
