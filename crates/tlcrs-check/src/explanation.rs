//! Why a run failed, ready to be drawn on a terminal or a page.

use std::collections::{BTreeMap, VecDeque};

use indexmap::{IndexMap, IndexSet};
pub use tlcrs_eval::{Point, Section, Term, Topic};
use tlcrs_model::{SourceMap, Span};

use crate::{Action, Location, Trace};

/// The source of so many steps is shown.
const MOST_SUSPECTS: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub sections: Vec<Section>,
    pub sources: SourceMap,
}

/// A step whose source is worth reading.
pub struct Suspect<'a> {
    /// The index of the state that it leads to.
    pub state: usize,
    pub action: &'a Action,
    /// The terms of the explanation to which it gave their values.
    pub terms: IndexSet<&'a str>,
}

impl Explanation {
    pub fn locate(&self, span: Span) -> Location {
        Location::new(&self.sources, span)
    }

    /// A section's points, with those about one place together.
    pub fn by_place<'s>(&self, section: &'s Section) -> Vec<(Option<Location>, Vec<&'s Point>)> {
        let mut places: IndexMap<Option<Span>, Vec<&Point>> = IndexMap::new();
        for point in &section.points {
            places.entry(point.span).or_default().push(point);
        }
        let located = |(span, points): (Option<Span>, _)| (span.map(|span| self.locate(span).origin().clone()), points);
        places.into_iter().map(located).collect()
    }

    /// The point that says which formula is false.
    pub fn culprit(&self) -> Option<&Point> {
        let first = self.sections.first()?;
        first.points.first().filter(|_| first.topic == Topic::Why)
    }

    /// The steps to look at, latest first: the one that made a formula false, and those that set
    /// the terms.
    pub fn suspects<'a>(&'a self, trace: &'a Trace) -> Vec<Suspect<'a>> {
        let mut set: BTreeMap<usize, IndexSet<&str>> = BTreeMap::new();
        let points = self.sections.iter().flat_map(|section| &section.points);
        let mut waiting: VecDeque<&Term> =
            points.flat_map(|point| point.terms.iter().chain(&point.conditions)).collect();
        while let Some(term) = waiting.pop_front() {
            if let Some(state) = term.since {
                set.entry(state).or_default().insert(term.text.trim_end_matches('\''));
            }
            waiting.extend(&term.parts);
        }
        if trace.cycle.is_none() && !set.is_empty() {
            set.entry(trace.states.len() - 1).or_default();
        }
        let mut suspects: Vec<Suspect> = Vec::new();
        for (state, terms) in set.into_iter().rev() {
            if let Some(action) = &trace.states[state].action
                && suspects.len() < MOST_SUSPECTS
                && (suspects.iter()).all(|other| other.action.told.source != action.told.source)
            {
                suspects.push(Suspect { state, action, terms });
            }
        }
        suspects
    }
}
