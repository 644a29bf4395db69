//! The explanation: each statement under its source, and the terms that bear it out as a tree.

use tlcrs_check::explanation::{Explanation, RelevantStep};
use tlcrs_check::explanation::{Point, Section, Term, Topic};
use tlcrs_check::{Location, Trace};

use super::excerpt::MOST_LISTED_LINES;
use super::writer::{CODE, FAINT, HEADING, Writer};
use crate::clip::{abridged, bindings};
use crate::diagnostic::file_position;
use crate::pluscal;

const INDENT: usize = 4;
const PROSE_WIDTH: usize = 92;

/// What the terms refer to.
#[derive(Clone, Copy)]
struct Context<'a> {
    explanation: &'a Explanation,
    trace: Option<&'a Trace>,
}

impl Writer {
    pub(super) fn reasons(&mut self, explanation: &Explanation, trace: Option<&Trace>) {
        let context = Context { explanation, trace };
        let (hints, facts): (Vec<_>, Vec<_>) =
            (explanation.sections.iter()).partition(|section| section.topic == Topic::Hint);
        facts.iter().for_each(|section| self.section(section, context));
        for relevant in trace.iter().flat_map(|trace| explanation.relevant_steps(trace)) {
            self.relevant_step(&relevant);
        }
        hints.iter().for_each(|section| self.section(section, context));
    }

    fn relevant_step(&mut self, relevant: &RelevantStep<'_>) {
        let innermost = &relevant.action.innermost;
        let title = format!("The step to state {}: {}", relevant.state + 1, pluscal::title(relevant.action));
        self.heading(&title, &file_position(&innermost.source));
        match &innermost.step {
            Some(step) => self.step_listing(&step.label, MOST_LISTED_LINES),
            None => self.listing(&innermost.source),
        }
        if !relevant.terms.is_empty() {
            let terms = Vec::from_iter(relevant.terms.iter().map(|term| self.paint(CODE, term)));
            self.line(INDENT, &format!("It set {}", terms.join(", ")));
        }
    }

    fn section(&mut self, section: &Section, context: Context<'_>) {
        self.heading(&section.title, "");
        let (mut shown, mut known) = (None, &[][..]);
        for (location, points) in context.explanation.by_place(section) {
            let mut aside = String::new();
            match location {
                Some(location) if section.topic == Topic::Neglected => {
                    aside = format!("  {}", self.paint(FAINT, file_position(&location)));
                }
                Some(location) if !shown.as_ref().is_some_and(|shown| repeats(&location, shown)) => {
                    self.excerpt(&location);
                    shown = Some(location);
                }
                _ => {}
            }
            for point in points {
                let is_new = section.topic != Topic::Why || point.witnesses != known;
                if is_new && !point.witnesses.is_empty() {
                    let witnesses = self.paint(HEADING, bindings(&point.witnesses));
                    self.line(INDENT, &format!("with {witnesses}"));
                }
                known = &point.witnesses;
                match section.topic {
                    Topic::Hint => self.line(INDENT, &textwrap::fill(&point.text, PROSE_WIDTH)),
                    _ => self.line(INDENT, &format!("{}{aside}", point.text)),
                }
                self.evidence(point, context);
            }
        }
    }

    fn evidence(&mut self, point: &Point, context: Context<'_>) {
        let margin = " ".repeat(INDENT);
        self.terms(&point.terms, &margin, context);
        if !point.conditions.is_empty() {
            self.line(INDENT, "It applies because");
            self.terms(&point.conditions, &margin, context);
        }
        for call in point.calls.iter().rev() {
            let file_position = file_position(&context.explanation.locate(call.span));
            self.line(INDENT, &self.paint(FAINT, format!("inside {}, at {file_position}", call.name)));
        }
    }

    fn terms(&mut self, terms: &[Term], margin: &str, context: Context<'_>) {
        for (index, term) in terms.iter().enumerate() {
            let (branch, stem) = if index + 1 < terms.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            let inner = format!("{margin}{stem}");
            let mut line =
                format!("{} is {}", self.paint(CODE, &term.text), self.paint(HEADING, abridged(&term.value)));
            if !term.witnesses.is_empty() {
                line += &format!(", with {}", bindings(&term.witnesses));
            }
            if let Some(since) = term.since {
                line += &self.paint(FAINT, format!("  ({})", origin(since, context.trace)));
            }
            self.hanging(&format!("{margin}{branch}"), &inner, &line);
            if let Some((body, span)) = &term.definition {
                let origin = format!("({})", file_position(&context.explanation.locate(*span)));
                let stem = if term.parts.is_empty() { "   " } else { "│  " };
                for (index, line) in body.lines().enumerate() {
                    let text = match index {
                        0 => format!("== {line}  {}", self.paint(FAINT, &origin)),
                        _ => format!("   {line}"),
                    };
                    self.line(0, &format!("{inner}{stem}{text}"));
                }
            }
            self.terms(&term.parts, &inner, context);
        }
    }
}

/// Whether a place is a part of the one line that has just been underlined.
fn repeats(location: &Location, shown: &Location) -> bool {
    let (inner, outer) = (location.bytes(), shown.bytes());
    let is_inside = outer.start <= inner.start && inner.end <= outer.end;
    is_inside && location.file() == shown.file() && shown.start().0 == shown.end().0
}

/// When a part of a variable got its value, given the index of that state.
pub fn origin(since: usize, trace: Option<&Trace>) -> String {
    match trace.and_then(|trace| trace.states[since].action.as_ref()) {
        Some(action) => format!("set by {} in state {}", pluscal::title(action), since + 1),
        None => format!("since state {}", since + 1),
    }
}
