//! The explanation: each statement under its source, and the terms that bear it out as a tree.

use tlcrs_check::explanation::{Point, Section, Term, Topic};

use super::excerpt::MOST_LISTED_LINES;
use super::{CODE, FAINT, HEADING, Story, abridged, bindings, origin};
use crate::pluscal;
use crate::render::place;
use tlcrs_check::explanation::{Explanation, Suspect};
use tlcrs_check::{Location, Trace};

const INDENT: usize = 4;
const PROSE_WIDTH: usize = 92;

/// What the terms refer to.
#[derive(Clone, Copy)]
struct Setting<'a> {
    explanation: &'a Explanation,
    trace: Option<&'a Trace>,
}

impl Story {
    pub(super) fn reasons(&mut self, explanation: &Explanation, trace: Option<&Trace>) {
        let setting = Setting { explanation, trace };
        let (hints, facts): (Vec<_>, Vec<_>) =
            (explanation.sections.iter()).partition(|section| section.topic == Topic::Hint);
        facts.iter().for_each(|section| self.section(section, setting));
        for suspect in trace.iter().flat_map(|trace| explanation.suspects(trace)) {
            self.suspect(&suspect);
        }
        hints.iter().for_each(|section| self.section(section, setting));
    }

    fn suspect(&mut self, suspect: &Suspect<'_>) {
        let told = &suspect.action.told;
        let title = format!("The step to state {}: {}", suspect.state + 1, pluscal::title(suspect.action));
        self.heading(&title, &place(&told.source));
        match &told.step {
            Some(step) => self.step_listing(&step.label, MOST_LISTED_LINES),
            None => self.listing(&told.source),
        }
        if !suspect.terms.is_empty() {
            let terms = Vec::from_iter(suspect.terms.iter().map(|term| self.paint(CODE, term)));
            self.line(INDENT, &format!("It set {}", terms.join(", ")));
        }
    }

    fn section(&mut self, section: &Section, setting: Setting<'_>) {
        self.heading(&section.title, "");
        let (mut shown, mut known) = (None, &[][..]);
        for (location, points) in setting.explanation.by_place(section) {
            let mut aside = String::new();
            match location {
                Some(location) if section.topic == Topic::Neglected => {
                    aside = format!("  {}", self.paint(FAINT, place(&location)));
                }
                Some(location) if !shown.as_ref().is_some_and(|shown| repeats(&location, shown)) => {
                    self.excerpt(&location);
                    shown = Some(location);
                }
                _ => {}
            }
            for point in points {
                let is_news = section.topic != Topic::Why || point.witnesses != known;
                if is_news && !point.witnesses.is_empty() {
                    let witnesses = self.paint(HEADING, bindings(&point.witnesses));
                    self.line(INDENT, &format!("with {witnesses}"));
                }
                known = &point.witnesses;
                match section.topic {
                    Topic::Hint => self.line(INDENT, &textwrap::fill(&point.text, PROSE_WIDTH)),
                    _ => self.line(INDENT, &format!("{}{aside}", point.text)),
                }
                self.grounds(point, setting);
            }
        }
    }

    fn grounds(&mut self, point: &Point, setting: Setting<'_>) {
        let margin = " ".repeat(INDENT);
        self.terms(&point.terms, &margin, setting);
        if !point.conditions.is_empty() {
            self.line(INDENT, "It applies because");
            self.terms(&point.conditions, &margin, setting);
        }
        for call in point.calls.iter().rev() {
            let place = place(&setting.explanation.locate(call.span));
            self.line(INDENT, &self.paint(FAINT, format!("inside {}, at {place}", call.name)));
        }
    }

    fn terms(&mut self, terms: &[Term], margin: &str, setting: Setting<'_>) {
        for (index, term) in terms.iter().enumerate() {
            let (branch, stem) = if index + 1 < terms.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            let inner = format!("{margin}{stem}");
            let mut line =
                format!("{} is {}", self.paint(CODE, &term.text), self.paint(HEADING, abridged(&term.value)));
            if !term.witnesses.is_empty() {
                line += &format!(", with {}", bindings(&term.witnesses));
            }
            if let Some(since) = term.since {
                line += &self.paint(FAINT, format!("  ({})", origin(since, setting.trace)));
            }
            self.hanging(&format!("{margin}{branch}"), &inner, &line);
            if let Some((body, span)) = &term.definition {
                let origin = format!("({})", place(&setting.explanation.locate(*span)));
                let stem = if term.parts.is_empty() { "   " } else { "│  " };
                for (index, line) in body.lines().enumerate() {
                    let text = match index {
                        0 => format!("== {line}  {}", self.paint(FAINT, &origin)),
                        _ => format!("   {line}"),
                    };
                    self.line(0, &format!("{inner}{stem}{text}"));
                }
            }
            self.terms(&term.parts, &inner, setting);
        }
    }
}

/// Whether a place is a part of the one line that has just been underlined.
fn repeats(location: &Location, shown: &Location) -> bool {
    let (inner, outer) = (location.bytes(), shown.bytes());
    let is_inside = outer.start <= inner.start && inner.end <= outer.end;
    is_inside && location.file() == shown.file() && shown.start().0 == shown.end().0
}
