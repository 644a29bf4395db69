//! A failure as a person reads it: the trace as its changes, and then the reasons.

mod excerpt;
mod line;
mod processes;
mod reasons;
mod steps;
mod writer;

use tlcrs_check::Trace;
use tlcrs_check::explanation::Explanation;

pub use excerpt::with_header;
pub use line::step_in_one_line;
pub use reasons::origin;
use writer::Writer;

/// The whole text. Without `colour` it has no escape sequence of ours.
pub fn text(trace: Option<&Trace>, explanation: &Explanation, colour: bool) -> String {
    let mut writer = Writer { text: String::new(), colour };
    if let Some(trace) = trace {
        writer.steps(trace);
    }
    writer.reasons(explanation, trace);
    writer.text
}

/// The explanation alone, without colour.
pub fn reasons(trace: Option<&Trace>, explanation: &Explanation) -> String {
    let mut writer = Writer::default();
    writer.reasons(explanation, trace);
    writer.text
}
