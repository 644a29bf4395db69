//! Why a run failed, ready to be drawn on a terminal or a page.

use std::collections::{BTreeMap, VecDeque};

use indexmap::{IndexMap, IndexSet};
pub use tlcrs_explain::{Point, Section, Term, Topic};
use tlcrs_model::{SourceMap, Span};

use crate::{Action, Location, Trace};

/// The most steps whose source is shown.
const MOST_RELEVANT_STEPS: usize = 3;

/// Why a formula is false, a state has no successor, or an evaluation failed.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Its parts, in the order in which they are shown.
    pub sections: Vec<Section>,
    /// The texts that their spans point into.
    pub sources: SourceMap,
}

/// A step whose source is worth reading.
pub struct RelevantStep<'a> {
    /// The index of the state that it leads to.
    pub state: usize,
    /// The action that took it.
    pub action: &'a Action,
    /// The terms of the explanation to which it gave their values.
    pub terms: IndexSet<&'a str>,
}

impl Explanation {
    /// The location of a span in one of the sections.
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
    pub fn false_formula(&self) -> Option<&Point> {
        let first = self.sections.first()?;
        first.points.first().filter(|_| first.topic == Topic::Why)
    }

    /// The steps to look at, latest first: the one that made a formula false, and those that set
    /// the terms.
    pub fn relevant_steps<'a>(&'a self, trace: &'a Trace) -> Vec<RelevantStep<'a>> {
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
        let mut relevant_steps: Vec<RelevantStep> = Vec::new();
        for (state, terms) in set.into_iter().rev() {
            if let Some(action) = &trace.states[state].action
                && relevant_steps.len() < MOST_RELEVANT_STEPS
                && (relevant_steps.iter()).all(|other| other.action.innermost.source != action.innermost.source)
            {
                relevant_steps.push(RelevantStep { state, action, terms });
            }
        }
        relevant_steps
    }
}
