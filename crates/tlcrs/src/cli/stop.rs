//! Ends a run on a signal, when its time is up, when it has lost a host, or before the system would
//! for its memory, even if an evaluation never returns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use tlcrs_check::run::{Budget, address_space, machine_memory};
use tlcrs_check::{Limit, Options};

use super::text::{Phase, Reporter};

const TICK: Duration = Duration::from_millis(50);
/// How long a search gets to stop by itself, and how long if that has something to save or show.
const GRACE: Duration = Duration::from_millis(1700);
const LONG_GRACE: Duration = Duration::from_secs(30);
/// How long a host that has lost another gets to stop by itself.
const LOSS_GRACE: Duration = Duration::from_secs(5);
/// A signal that reaches both a process and its group arrives twice within this time.
const DUPLICATE_SIGNAL: Duration = Duration::from_millis(300);
/// What the process may take beyond a quarter more than its budget.
const SLACK: usize = 64 << 20;

/// Starts the watchdog thread, and returns the flag that Ctrl-C and SIGTERM set.
/// A search stops by itself at that flag and at its
/// deadline, but only between states.
pub fn watch(report: &Arc<Reporter>, options: &Options) -> Arc<AtomicBool> {
    let [interrupted, signalled] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        for flag in [&interrupted, &signalled] {
            // Without a handler the signal kills the process, which is no pass either.
            let _ = signal_hook::flag::register(signal, flag.clone());
        }
    }
    let (report, options, started) = (report.clone(), options.clone(), Instant::now());
    thread::spawn(move || report.force_exit(wait(&report, &options, started, &signalled)));
    interrupted
}

/// Returns when the process must end.
fn wait(report: &Reporter, options: &Options, started: Instant, signalled: &AtomicBool) -> Limit {
    // Under a limit on addresses, the search's budget leaves room that an evaluation may use.
    let budget = address_space::limit().filter(|_| options.memory.is_none()).unwrap_or(Budget::of(options).total);
    let most_memory = budget.saturating_add(budget / 4 + SLACK).min(machine_memory() / 16 * 15);
    let (mut asked, mut first_signal) = (None, None);
    loop {
        thread::sleep(TICK);
        let now = Instant::now();
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > most_memory) {
            return Limit::Memory;
        }
        if report.loss().is_some_and(|(_, time)| time.elapsed() >= LOSS_GRACE) {
            return Limit::Cluster;
        }
        if signalled.swap(false, Ordering::Relaxed) {
            if now - *first_signal.get_or_insert(now) > DUPLICATE_SIGNAL {
                return Limit::Interrupt;
            }
            asked.get_or_insert((Limit::Interrupt, now));
        }
        if options.max_time.is_some_and(|time| now - started >= time) {
            asked.get_or_insert((Limit::Time, now));
        }
        let Some((limit, since)) = &mut asked else {
            continue;
        };
        let grace = match report.phase() {
            // Only a search that stops by itself has had its postconditions checked, and can exit 0.
            Phase::Preparing | Phase::Searching if options.time_box && *limit == Limit::Time => LONG_GRACE,
            Phase::Preparing => Duration::ZERO,
            Phase::Searching if !report.keeps_checkpoints() => GRACE,
            Phase::Searching | Phase::Found => LONG_GRACE,
            Phase::Saving => {
                *since = now;
                LONG_GRACE
            }
        };
        if now - *since >= grace {
            return *limit;
        }
    }
}
