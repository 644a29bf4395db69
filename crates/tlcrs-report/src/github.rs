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

/// A line for each error and warning, and one for any other reason why the check fails.
pub fn annotations(run: &CheckResult<'_>) -> Vec<String> {
    let outcome = run.outcome;
    let of_diagnostic = |level, found: &Diagnostic| {
        // A built-in module is in no repository, so the user's own call into it is marked.
        let calls = found.calls.iter().rev().map(|call| &call.location);
        let location = found.location.iter().chain(calls).find(|location| location.file().is_file());
        let title = found.name().map_or("tlcrs".to_owned(), |name| format!("tlcrs {name}"));
        let hint = found.hint.iter().map(|hint| format!("\nHint: {hint}"));
        command(run, level, location, &title, &(found.message.clone() + &hint.collect::<String>()))
    };
    let warnings = outcome.warnings.iter();
    let mut lines: Vec<_> = warnings.map(|warning| of_diagnostic("warning", warning)).collect();
    match &outcome.verdict {
        Verdict::Error(failure) => {
            lines.extend(failure.errors().iter().map(|error| of_diagnostic("error", error)));
        }
        _ if outcome.exit_code() != 0 => {
            let headline = run.headline();
            let reasons = explain::reasons(outcome.trace.as_ref(), &outcome.explanation);
            lines.push(command(run, "error", run.place().as_ref(), &headline, &format!("{headline}.\n{reasons}")));
        }
        _ => {}
    }
    lines
}

fn command(run: &CheckResult<'_>, level: &str, location: Option<&Location>, title: &str, message: &str) -> String {
    let location = location.map(Location::origin).filter(|location| location.file().is_file());
    let file = in_workspace(location.map_or(run.spec, Location::file));
    let mut properties = format!("file={}", property(&file.display().to_string().replace('\\', "/")));
    if let Some(location) = location {
        let ((line, column), (last_line, last_column)) = (location.start(), location.end());
        properties += &format!(",line={line},endLine={last_line}");
        if line == last_line {
            properties += &format!(",col={column},endColumn={last_column}");
        }
    }
    let message: String = message.trim_end().chars().take(LONGEST_MESSAGE).collect();
    format!("::{level} {properties},title={}::{}", property(title), data(&message))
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
