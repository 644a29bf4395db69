//! Annotations: the workflow commands with which GitHub Actions marks a line of a pull request.

use std::env;
use std::path::{Path, PathBuf};

use tlcrs_check::{Diagnostic, Location, Verdict};

use crate::CheckResult;
use crate::explain;

/// GitHub drops what is past 4096 characters.
const LONGEST_MESSAGE: usize = 4000;

/// Whether the process runs under GitHub Actions.
pub fn is_listening() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// How an annotation is shown.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Warning,
    Error,
}

/// What an annotation marks.
pub(crate) enum Place {
    Text(Location),
    Line(PathBuf, usize),
    File(PathBuf),
    Nowhere,
}

/// A line for each error and warning, and one for any other reason why the check fails.
pub fn annotations(run: &CheckResult<'_>) -> Vec<String> {
    [warnings(run), faults(run)].concat()
}

/// A line for each error that keeps a command from doing its work.
pub fn errors(errors: &[Diagnostic]) -> Vec<String> {
    errors.iter().map(|error| of_diagnostic(Level::Error, error, Place::Nowhere)).collect()
}

pub(crate) fn warnings(run: &CheckResult<'_>) -> Vec<String> {
    let line = |warning| of_diagnostic(Level::Warning, warning, Place::File(run.spec.to_owned()));
    run.outcome.warnings.iter().map(line).collect()
}

pub(crate) fn faults(run: &CheckResult<'_>) -> Vec<String> {
    let (outcome, spec) = (run.outcome, || Place::File(run.spec.to_owned()));
    match &outcome.verdict {
        Verdict::Error(failure) => {
            failure.errors().iter().map(|error| of_diagnostic(Level::Error, error, spec())).collect()
        }
        _ if outcome.exit_code() != 0 => {
            let headline = run.headline();
            let reasons = explain::reasons(outcome.trace.as_ref(), &outcome.explanation);
            let place = run.place().filter(|location| location.file().is_file()).map_or_else(spec, Place::Text);
            vec![command(Level::Error, &place, &headline, &format!("{headline}.\n{reasons}"))]
        }
        _ => Vec::new(),
    }
}

fn of_diagnostic(level: Level, found: &Diagnostic, otherwise: Place) -> String {
    // A built-in module is in no repository, so the user's own call into it is marked.
    let calls = found.calls.iter().rev().map(|call| &call.location);
    let location = found.location.iter().chain(calls).find(|location| location.file().is_file());
    let hint = found.hint.iter().map(|hint| format!("\nHint: {hint}"));
    let place = location.cloned().map_or(otherwise, Place::Text);
    let title = found.name().map_or("tlcrs".to_owned(), |name| format!("tlcrs {name}"));
    command(level, &place, &title, &(found.message.clone() + &hint.collect::<String>()))
}

pub(crate) fn command(level: Level, place: &Place, title: &str, message: &str) -> String {
    let file =
        |path: &Path| format!("file={},", property(&in_workspace(path).display().to_string().replace('\\', "/")));
    let place = match place {
        Place::Nowhere => String::new(),
        Place::File(path) => file(path),
        Place::Line(path, line) => format!("{}line={line},", file(path)),
        Place::Text(location) => {
            let location = location.origin();
            let ((line, column), (last_line, last_column)) = (location.start(), location.end());
            let columns =
                if line == last_line { format!("col={column},endColumn={last_column},") } else { String::new() };
            format!("{}line={line},endLine={last_line},{columns}", file(location.file()))
        }
    };
    let level = match level {
        Level::Warning => "warning",
        Level::Error => "error",
    };
    let message: String = message.trim_end().chars().take(LONGEST_MESSAGE).collect();
    format!("::{level} {place}title={}::{}", property(title), data(&message))
}

/// GitHub wants a path from the root of the checkout, whatever folder the step runs in.
fn in_workspace(file: &Path) -> PathBuf {
    let relative = || {
        let workspace = Path::new(&env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(file.canonicalize().ok()?.strip_prefix(workspace).ok()?.to_owned())
    };
    relative().unwrap_or_else(|| file.to_owned())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
