//! The live line that a terminal shows during a long run.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

/// It costs nothing until it is first shown.
#[derive(Default)]
pub struct Progress {
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    /// Whether a person is watching. A log gets lines on stdout instead.
    pub fn is_wanted() -> bool {
        io::stdout().is_terminal() && io::stderr().is_terminal()
    }

    /// Shows `text`, between the time so far and the memory in use.
    pub fn show(&self, text: &str, elapsed: Duration) {
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed_precise}  {wide_msg}");
            let style = style.expect("the template is valid");
            let bar = ProgressBar::new_spinner().with_style(style).with_elapsed(elapsed);
            bar.enable_steady_tick(Duration::from_millis(200));
            bar
        });
        bar.set_message(match memory_stats::memory_stats() {
            Some(memory) => format!("{text}, {}", HumanBytes(memory.physical_mem as u64)),
            None => text.to_owned(),
        });
    }

    /// Takes the line away while something else is written.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn finish(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
