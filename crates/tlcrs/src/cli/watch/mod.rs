//! `--watch`: runs a command again whenever one of its modules or configs is saved.
//!
//! Each run is a process of its own, so it can be cancelled at any point and leaves no memory behind.

mod inputs;
mod process;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use signal_hook::consts::{SIGINT, SIGTERM};
use tlcrs_report::text::Output;

use super::console::Console;
use inputs::Inputs;
pub use inputs::Subject;
use process::Run;

const TICK: Duration = Duration::from_millis(25);
/// An editor saves a file in several steps, so a run waits for this much quiet.
const QUIET: Duration = Duration::from_millis(80);

type Events = mpsc::Receiver<notify::Result<notify::Event>>;

/// Runs the process's own command line, less `--watch`, until Ctrl-C. `subject` is asked anew after
/// each change, since that may add a config. The exit code is the last run's.
pub fn run(subject: &dyn Fn() -> Subject) -> u8 {
    let console = Console::default();
    watch(subject, &console).unwrap_or_else(|error| {
        console.stderr(&format!("error: cannot watch the files: {error}"));
        255
    })
}

fn watch(subject: &dyn Fn() -> Subject, console: &Console) -> notify::Result<u8> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone())?;
    }
    let (sender, events) = mpsc::channel();
    let mut folders = Folders { watcher: notify::recommended_watcher(sender)?, watched: BTreeSet::new() };
    let mut inputs = folders.watch(subject)?;
    let mut run = Run::start()?;
    while !interrupted.load(Ordering::Relaxed) {
        if let Some(code) = run.newly_ended()? {
            console.stderr(&format!("\n[watch] Exit code {code}. Waiting for a change; Ctrl-C ends this."));
        }
        if !is_stirred(&events, TICK, &inputs) {
            continue;
        }
        while is_stirred(&events, QUIET, &inputs) && !interrupted.load(Ordering::Relaxed) {}
        let old = std::mem::replace(&mut inputs, folders.watch(subject)?);
        if let Some(file) = inputs.first_change(&old) {
            let cancelled = if run.cancel()? { "The run is cancelled, and starts" } else { "The run starts" };
            console.stderr(&format!("\n[watch] {} has changed. {cancelled} again.\n", shortened(file).display()));
            run = Run::start()?;
        }
    }
    Ok(run.interrupt()?)
}

/// Whether something happens within `time` that may have changed the inputs.
fn is_stirred(events: &Events, time: Duration, inputs: &Inputs) -> bool {
    let deadline = std::time::Instant::now() + time;
    let next = || events.recv_timeout(deadline.checked_duration_since(std::time::Instant::now())?).ok();
    // After an error or an overflow, anything may have happened.
    std::iter::from_fn(next).any(|event| {
        event.map_or(true, |event| {
            event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(|path| inputs.may_include(path))
        })
    })
}

/// Folders are watched and not files, since an editor may save by renaming a new file over the old.
struct Folders {
    watcher: RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    /// The inputs, as read after their folders came to be watched, so that no change is missed.
    fn watch(&mut self, subject: &dyn Fn() -> Subject) -> notify::Result<Inputs> {
        // A folder that was deleted and made again has lost its watch.
        self.watched.clear();
        loop {
            let inputs = Inputs::read(&subject());
            let new = Vec::from_iter(inputs.folders.difference(&self.watched).cloned());
            if new.is_empty() {
                return Ok(inputs);
            }
            for folder in new {
                self.watcher
                    .watch(&folder, RecursiveMode::NonRecursive)
                    .or_else(|error| if folder.is_dir() { Err(error) } else { Ok(()) })?;
                self.watched.insert(folder);
            }
        }
    }
}

fn shortened(file: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file)
}
