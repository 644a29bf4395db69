//! A failure as a person reads it: the trace as its changes, and then the reasons.

mod excerpt;
mod line;
mod processes;
mod reasons;
mod steps;
mod writer;

use tlcrs_check::explanation::Explanation;
use tlcrs_check::{State, Trace};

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

/// One state of a trace: with all its variables, or as the step to it.
pub fn state(trace: &Trace, index: usize, is_whole: bool, colour: bool) -> String {
    let (mut writer, state) = (Writer { text: String::new(), colour }, &trace.states[index]);
    let title = format!("State {}", index + 1);
    match index.checked_sub(1).filter(|_| !is_whole) {
        Some(before) => writer.step(&title, state.action.as_ref(), &trace.states[before], state),
        None => {
            let origin = state.action.as_ref().map(crate::pluscal::title);
            let origin = origin.or((index == 0).then(|| "an initial state".into()));
            writer.heading(&origin.map_or(title.clone(), |origin| format!("{title}: {origin}")), "");
            writer.whole(state);
        }
    }
    writer.text
}

/// A state that could come next, under its number among such: as the step to it, or else with all its variables.
pub fn offer(number: usize, before: Option<&State>, state: &State, colour: bool) -> String {
    let (mut writer, title) = (Writer { text: String::new(), colour }, number.to_string());
    match before {
        Some(before) => writer.step(&title, state.action.as_ref(), before, state),
        None => {
            writer.heading(&format!("{title}:"), "");
            writer.whole(state);
        }
    }
    writer.text
}

/// The explanation alone, without colour.
pub fn reasons(trace: Option<&Trace>, explanation: &Explanation) -> String {
    let mut writer = Writer::default();
    writer.reasons(explanation, trace);
    writer.text
}
