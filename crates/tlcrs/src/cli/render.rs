//! Draws a diagnostic with its source, for stderr.

use std::fmt;
use std::sync::Arc;

use miette::{LabeledSpan, MietteDiagnostic, MietteHandlerOpts, NamedSource, ReportHandler};

use crate::{Call, Diagnostic, Location};

/// The most calls shown at each end of a long chain.
const CALLS_AT_EACH_END: usize = 8;

pub fn error(error: &Diagnostic) -> String {
    let mut drawn = MietteDiagnostic::new(&error.message);
    let mut notes = Vec::new();
    if let Some(location) = &error.location {
        drawn = drawn.and_label(LabeledSpan::new_primary_with_span(None, location.bytes()));
    }
    if let Some((related, label)) = &error.related {
        match &error.location {
            Some(location) if location.file() == related.file() => {
                drawn = drawn.and_label(LabeledSpan::at(related.bytes(), label));
            }
            _ => notes.push(format!("{label}: {}", place(related))),
        }
    }
    notes.extend(error.hint.clone());
    notes.extend(chain(&error.calls));
    if !notes.is_empty() {
        drawn = drawn.with_help(notes.join("\n"));
    }
    let report = miette::Report::new(drawn);
    let drawing = Drawing(match &error.location {
        Some(location) => report.with_source_code(source(location)),
        None => report,
    });
    drawing.to_string().trim_end().to_owned()
}

fn source(location: &Location) -> NamedSource<Arc<str>> {
    NamedSource::new(
        location.file().display().to_string(),
        location.source().clone(),
    )
}

struct Drawing(miette::Report);

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Values and paths must stay whole, to be copied.
        let handler = MietteHandlerOpts::new().wrap_lines(false).build();
        handler.debug(self.0.as_ref(), f)
    }
}

/// The calls, innermost first.
fn chain(calls: &[Call]) -> Vec<String> {
    let line = |call: &Call| format!("in {}, called at {}", call.name, place(&call.location));
    let mut lines: Vec<String> = calls.iter().rev().map(line).collect();
    if lines.len() > 2 * CALLS_AT_EACH_END + 1 {
        let middle = CALLS_AT_EACH_END..lines.len() - CALLS_AT_EACH_END;
        let gap = format!("... {} more calls", middle.len());
        lines.splice(middle, [gap]);
    }
    lines
}

/// `file:line:column`, which terminals and editors follow.
pub fn place(location: &Location) -> String {
    let (line, column) = location.start();
    format!("{}:{line}:{column}", location.file().display())
}
