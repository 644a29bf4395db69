//! The page of a command that could not do its work.

use tlcrs_check::Diagnostic;

use super::page::{Page, Tone};
use super::reasons;

/// A page that has only these errors. `subject` is the command.
pub fn failure(subject: &str, errors: &[Diagnostic]) -> String {
    let first = errors.first().and_then(|error| error.message.lines().next()).unwrap_or_default();
    let (headline, style) = (&format!("Error: {first}"), include_str!("check.css"));
    let page = Page { subject, headline, tone: Tone::Bad, figures: &[], style, script: "" };
    page.around(reasons::diagnostics("errors", "Errors", Tone::Bad, errors))
}
