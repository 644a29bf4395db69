//! Ends a run on Ctrl-C or when its time is up, even if an evaluation never returns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::text::Report;
use crate::Limit;

/// The least time that a search gets to stop by itself once its time is up.
const GRACE: Duration = Duration::from_secs(2);

/// Returns the flag that Ctrl-C sets. A search stops by itself at that flag and at its deadline,
/// but only between states, and it then still checks liveness on what it has. So a second Ctrl-C,
/// or as much time again, ends the process.
pub fn watch(report: &Arc<Report>, max_time: Option<Duration>) -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let (flag, on_signal) = (interrupted.clone(), report.clone());
    // Without a handler Ctrl-C kills the process, which is no pass either.
    let _ = ctrlc::set_handler(move || {
        if flag.swap(true, Ordering::Relaxed) || !on_signal.is_searching() {
            on_signal.abandon(Limit::Interrupt);
        }
    });
    if let Some(time) = max_time {
        let report = report.clone();
        thread::spawn(move || {
            thread::sleep(time);
            if report.is_searching() {
                thread::sleep(time.max(GRACE));
            }
            report.abandon(Limit::Time);
        });
    }
    interrupted
}
