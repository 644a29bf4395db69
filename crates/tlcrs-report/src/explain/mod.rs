//! A failure as a person reads it: the trace as its changes, and then the reasons.

mod clip;
mod excerpt;
mod processes;
mod reasons;
mod steps;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub use clip::{abridged, clipped};
pub use excerpt::with_header;
use tlcrs_check::explanation::Explanation;
use tlcrs_check::{Trace, Value};

const HEADING: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const CODE: Style = AnsiColor::Cyan.on_default();
const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
const UNDERLINE: Style = AnsiColor::Red.on_default().bold();

/// The whole text. Without `colour` it has no escape sequence of ours.
pub fn tell(trace: Option<&Trace>, explanation: &Explanation, colour: bool) -> String {
    let mut explain = Story { text: String::new(), colour };
    if let Some(trace) = trace {
        explain.steps(trace);
    }
    explain.reasons(explanation, trace);
    explain.text
}

/// The explanation alone, without colour.
pub fn reasons(trace: Option<&Trace>, explanation: &Explanation) -> String {
    let mut explain = Story::default();
    explain.reasons(explanation, trace);
    explain.text
}

#[derive(Default)]
struct Story {
    text: String,
    colour: bool,
}

impl Story {
    fn paint(&self, style: Style, text: impl Display) -> String {
        let style = if self.colour { style } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    /// Adds `text` after `first`, and its later lines after `rest`.
    fn hanging(&mut self, first: &str, rest: &str, text: &str) {
        for (index, line) in text.lines().enumerate() {
            let margin = if index == 0 { first } else { rest };
            self.text.extend([margin, line, "\n"]);
        }
    }

    fn line(&mut self, indent: usize, text: &str) {
        let margin = " ".repeat(indent);
        self.hanging(&margin, &margin, text);
    }

    fn heading(&mut self, title: &str, aside: &str) {
        let line = match aside {
            "" => self.paint(HEADING, title),
            _ => format!("{}  {}", self.paint(HEADING, title), self.paint(FAINT, aside)),
        };
        self.text.extend(["\n", &line, "\n"]);
    }
}

/// `t = t1, k = k2`
pub fn bindings(witnesses: &[(String, Value)]) -> String {
    let binding = |(name, value): &(String, Value)| format!("{name} = {}", abridged(value));
    witnesses.iter().map(binding).collect::<Vec<_>>().join(", ")
}

/// When a part of a variable got its value, given the index of that state.
pub fn origin(since: usize, trace: Option<&Trace>) -> String {
    match trace.and_then(|trace| trace.states[since].action.as_ref()) {
        Some(action) => format!("set by {} in state {}", crate::pluscal::title(action), since + 1),
        None => format!("since state {}", since + 1),
    }
}
