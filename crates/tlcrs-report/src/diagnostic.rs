//! Draws a diagnostic with its source, for stderr.

use std::fmt;
use std::sync::Arc;

use miette::{LabeledSpan, MietteDiagnostic, MietteHandlerOpts, NamedSource, ReportHandler};
use tlcrs_check::{Call, Diagnostic, Location};

/// The most calls shown at each end of a long chain.
const CALLS_AT_EACH_END: usize = 8;
/// Source is not drawn near a line with more bytes than this.
const LONGEST_LINE: usize = 2_000;

/// The message, with its source lines underlined, its hint and its calls.
pub fn render(error: &Diagnostic) -> String {
    let mut drawn = MietteDiagnostic::new(&error.message);
    let mut notes = Vec::new();
    let shown = error.location.as_ref().map(Location::origin).filter(|it| fits(it));
    // One underline would hide another inside it, so words about a line that holds the place go on the place.
    let (on_it, elsewhere) = match &error.related {
        Some((related, label)) if shown.is_some_and(|shown| covers(related.origin(), shown)) => {
            (Some(label.clone()), None)
        }
        other => (None, other.as_ref().map(|(related, label)| (related.origin(), label))),
    };
    match shown {
        Some(location) => {
            drawn = drawn.and_label(LabeledSpan::new_primary_with_span(on_it, location.bytes()));
        }
        None => notes.extend(error.location.iter().map(|it| format!("at {}", file_position(it)))),
    }
    if let Some((related, label)) = elsewhere {
        match shown {
            Some(location) if location.file() == related.file() && fits(related) => {
                drawn = drawn.and_label(LabeledSpan::at(related.bytes(), label));
            }
            _ => notes.push(format!("{label}: {}", file_position(related))),
        }
    }
    notes.extend(error.hint.clone());
    notes.extend(chain(&error.calls));
    if !notes.is_empty() {
        drawn = drawn.with_help(notes.join("\n"));
    }
    let report = miette::Report::new(drawn);
    let drawing = Drawing(match shown {
        Some(location) => report.with_source_code(source(location)),
        None => report,
    });
    drawing.to_string().trim_end().to_owned()
}

/// A warning in one line, with its place and its name.
pub fn with_name(warning: &Diagnostic) -> String {
    warning.name().map_or_else(|| warning.to_string(), |name| format!("{warning} [{name}]"))
}

fn covers(outer: &Location, inner: &Location) -> bool {
    let is_inside = outer.bytes().start <= inner.bytes().start && inner.bytes().end <= outer.bytes().end;
    outer == inner || (is_inside && outer.file() == inner.file() && outer.start().0 == outer.end().0)
}

fn fits(location: &Location) -> bool {
    let (first, last) = (location.start().0 as usize, location.end().0 as usize);
    let lines = location.source().split_inclusive('\n').take(last + 1);
    let mut drawn = lines.skip(first.saturating_sub(2));
    drawn.all(|line| line.len() <= LONGEST_LINE)
}

fn source(location: &Location) -> NamedSource<Arc<str>> {
    NamedSource::new(location.file().display().to_string(), location.source().clone())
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
    let line = |call: &Call| format!("in {}, called at {}", call.name, file_position(&call.location));
    let mut lines: Vec<String> = calls.iter().rev().filter(|call| !call.is_generated).map(line).collect();
    if lines.len() > 2 * CALLS_AT_EACH_END + 1 {
        let middle = CALLS_AT_EACH_END..lines.len() - CALLS_AT_EACH_END;
        let gap = format!("... {} more calls", middle.len());
        lines.splice(middle, [gap]);
    }
    lines
}

/// `file:line:column`, which terminals and editors follow. For a PlusCal translation, it is in the algorithm.
pub fn file_position(location: &Location) -> String {
    let (line, column) = location.origin().start();
    format!("{}:{line}:{column}", location.file().display())
}
