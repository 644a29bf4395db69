//! The explanation: each statement under its source, and the terms that bear it out as a tree.

use tlcrs_eval::{Point, Section, Term, Topic};

use super::{CODE, FAINT, HEADING, Story, abridged, bindings, call, origin, with_header};
use crate::Trace;
use crate::cli::render::place;
use crate::explanation::Explanation;

const INDENT: usize = 4;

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
        facts
            .iter()
            .for_each(|section| self.section(section, setting));
        for (state, action) in trace
            .map(|trace| explanation.suspects(trace))
            .unwrap_or_default()
        {
            let title = format!("The step to state {}: {}", state + 1, call(action));
            self.heading(&title, &place(&action.location));
            self.listing(&action.location, with_header(&action.location));
        }
        hints
            .iter()
            .for_each(|section| self.section(section, setting));
    }

    fn section(&mut self, section: &Section, setting: Setting<'_>) {
        self.heading(&section.title, "");
        for (location, points) in setting.explanation.by_place(section) {
            let mut aside = String::new();
            match &location {
                Some(location) if section.topic == Topic::Neglected => {
                    aside = format!("  {}", self.paint(FAINT, place(location)));
                }
                Some(location) => self.excerpt(location),
                None => {}
            }
            points
                .iter()
                .for_each(|point| self.point(point, &aside, setting));
        }
    }

    fn point(&mut self, point: &Point, aside: &str, setting: Setting<'_>) {
        if !point.witnesses.is_empty() {
            self.line(
                INDENT,
                &format!("with {}", self.paint(HEADING, bindings(&point.witnesses))),
            );
        }
        self.line(INDENT, &format!("{}{aside}", point.text));
        self.terms(&point.terms, &" ".repeat(INDENT), setting);
    }

    fn terms(&mut self, terms: &[Term], margin: &str, setting: Setting<'_>) {
        for (index, term) in terms.iter().enumerate() {
            let (branch, stem) = if index + 1 < terms.len() {
                ("├─ ", "│  ")
            } else {
                ("└─ ", "   ")
            };
            let inner = format!("{margin}{stem}");
            let mut line = format!(
                "{} is {}",
                self.paint(CODE, &term.text),
                self.paint(HEADING, abridged(&term.value))
            );
            if !term.witnesses.is_empty() {
                line += &format!(", with {}", bindings(&term.witnesses));
            }
            if let Some(since) = term.since {
                line += &self.paint(FAINT, format!("  ({})", origin(since, setting.trace)));
            }
            self.hanging(&format!("{margin}{branch}"), &inner, &line);
            if let Some((body, span)) = &term.definition {
                let number = setting.explanation.locate(*span).start().0;
                let stem = if term.parts.is_empty() {
                    "   "
                } else {
                    "│  "
                };
                for (index, line) in body.lines().enumerate() {
                    let text = match index {
                        0 => format!("== {line}  (line {number})"),
                        _ => format!("   {line}"),
                    };
                    self.line(0, &format!("{inner}{stem}{}", self.paint(FAINT, text)));
                }
            }
            self.terms(&term.parts, &inner, setting);
        }
    }
}
