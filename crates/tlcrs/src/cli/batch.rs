//! What `mutate` and `test` share: finding their files, shards, the progress bar and reports.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use tlcrs_check::batch::{Batch, Shard};
use tlcrs_check::{Diagnostic, Failure};
use tlcrs_report::json::{self, BatchReport, Results};
use tlcrs_report::junit::{self, TestCase};
use tlcrs_report::text::Output;
use tlcrs_report::{diagnostic, github, html};
use walkdir::WalkDir;

use super::console::Console;
use super::flags::{self, BAD_USAGE};
use super::outputs::{self, Kind};

#[derive(clap::Args)]
#[command(next_help_heading = "CI")]
#[group(skip)]
pub struct Args {
    /// Do only the Ith of N parts of the runs, with I from 1 to N
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Write the results as JSON; with `-`, to stdout, and the table to stderr
    #[arg(long, value_name = "FILE", value_parser = flags::destination)]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = flags::destination)]
    junit: Option<PathBuf>,
}

/// Why a command could not do its work.
pub enum Abort {
    Usage(String),
    Failed(Failure),
}

impl From<Failure> for Abort {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl Args {
    /// Registers the reports, before anything can fail. `inputs` are the files named so far.
    pub fn claim_outputs(&self, html: Option<&PathBuf>, inputs: Vec<PathBuf>) -> Result<(), Failure> {
        let json = self.json.as_ref().filter(|path| *path != Path::new("-"));
        let flags = [
            ("--json", Kind::Report, json),
            ("--junit", Kind::Junit, self.junit.as_ref()),
            ("--html", Kind::Report, html),
        ];
        outputs::claim(
            flags.into_iter().filter_map(|(flag, kind, path)| Some((flag, kind, path?.clone()))).collect(),
            inputs,
        )
    }

    /// Says why a command gave up, in each report too, and gives the exit code.
    pub fn abort<R: Results>(&self, abort: Abort, command: &str, page: Option<&PathBuf>) -> u8 {
        let console = Console::default();
        let (code, reason, errors) = match abort {
            Abort::Usage(message) => {
                console.stderr(&format!("error: {message}"));
                (BAD_USAGE, message.clone(), vec![Diagnostic::new(message, None)])
            }
            Abort::Failed(failure) => {
                failure.errors().iter().for_each(|error| console.stderr(&diagnostic::render(error)));
                (failure.exit_code(), failure.to_string(), failure.errors().to_vec())
            }
        };
        self.annotate(|| github::errors(&errors));
        // The failure is being reported already, and a file that stays empty is no pass.
        if let Some(path) = page.filter(|path| !outputs::is_refused(path)) {
            let _ = outputs::save(path, &html::failure(command, &errors));
        }
        if self.json.as_ref().is_some_and(|path| !outputs::is_refused(path)) {
            let _ = self.save_json(|| BatchReport::<R>::failed(code, self.shard, &errors));
        }
        outputs::abort(&reason);
        code
    }

    /// Prints these annotations, if GitHub listens.
    pub fn annotate(&self, lines: impl FnOnce() -> Vec<String>) {
        if github::is_listening() {
            lines().iter().for_each(|line| self.say(line));
        }
    }

    /// Runs a batch under a progress bar, which only a terminal shows.
    pub fn run<T>(&self, noun: &str, work: impl FnOnce(&Batch) -> T) -> T {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        bar.set_message(noun.to_owned());
        let progress = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        let result = work(&Batch { shard: self.shard, progress: &progress });
        bar.finish_and_clear();
        result
    }

    /// Prints the text for people, where it does not disturb the JSON.
    pub fn say(&self, text: &str) {
        let (console, text) = (Console::default(), text.trim_end());
        match self.json.as_deref() == Some(Path::new("-")) {
            true => console.stderr(text),
            false => console.line(text),
        }
    }

    /// ` in shard 1/2`, or nothing.
    pub fn in_shard(&self) -> String {
        self.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default()
    }

    /// Writes the JSON report. This comes last, when nothing else can change the exit code.
    pub fn write_json<R: Results>(&self, exit_code: u8, results: impl FnOnce() -> R) -> Result<(), Failure> {
        self.save_json(|| BatchReport::new(exit_code, self.shard, results()))
    }

    fn save_json<R: Results>(&self, report: impl FnOnce() -> BatchReport<R>) -> Result<(), Failure> {
        let Some(path) = &self.json else {
            return Ok(());
        };
        let text = json::text(&report());
        if path == Path::new("-") {
            Console::default().document(&text);
            return Ok(());
        }
        outputs::save(path, &text)
    }

    pub fn write_junit(
        &self,
        suite: &str,
        exit_code: u8,
        cases: impl FnOnce() -> Vec<TestCase>,
    ) -> Result<(), Failure> {
        let Some(path) = &self.junit else {
            return Ok(());
        };
        outputs::save(path, &junit::batch(suite, exit_code, cases()))
    }
}

/// The files that are named, and those with this extension under the folders that are, in order.
/// Hidden files and folders are passed over.
pub fn find(paths: &[PathBuf], extension: &str) -> Result<Vec<PathBuf>, Abort> {
    let mut files = indexmap::IndexSet::<PathBuf>::new();
    for path in paths {
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
            let entry = entry.map_err(|error| Abort::Usage(error.to_string()))?;
            let wanted = entry.depth() == 0
                || entry.path().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
            if wanted && !entry.file_type().is_dir() {
                files.insert(entry.into_path());
            }
        }
    }
    Ok(files.into_iter().collect())
}
