//! Why a run failed, ready to be drawn on a terminal or a page.

use indexmap::IndexMap;
use tlcrs_eval::{Point, Section, Term, Topic};
use tlcrs_model::{SourceMap, Span};

use crate::{Action, Location, Trace};

/// The source of so many steps is shown.
const MOST_SUSPECTS: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Explanation {
    pub sections: Vec<Section>,
    pub sources: SourceMap,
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
        let located =
            |(span, points): (Option<Span>, _)| (span.map(|span| self.locate(span)), points);
        places.into_iter().map(located).collect()
    }

    /// The point that says which formula is false.
    pub fn culprit(&self) -> Option<&Point> {
        let first = self.sections.first()?;
        first.points.first().filter(|_| first.topic == Topic::Why)
    }

    /// The steps to look at, each with the index of the state that it leads to: the one that made a
    /// formula false, then those that set the values which each section lists, latest first.
    pub fn suspects<'t>(&self, trace: &'t Trace) -> Vec<(usize, &'t Action)> {
        let mut states: Vec<usize> = self.sections.iter().flat_map(setting_states).collect();
        if trace.cycle.is_none() && !states.is_empty() {
            states.insert(0, trace.states.len() - 1);
        }
        let mut suspects: Vec<(usize, &Action)> = Vec::new();
        for state in states {
            if let Some(action) = &trace.states[state].action
                && suspects.len() < MOST_SUSPECTS
                && suspects
                    .iter()
                    .all(|(_, other)| other.told.source != action.told.source)
            {
                suspects.push((state, action));
            }
        }
        suspects
    }
}

/// The states in which a section's terms got their values, latest first.
fn setting_states(section: &Section) -> Vec<usize> {
    let points = section.points.iter();
    let mut waiting: Vec<&Term> = points
        .flat_map(|point| point.terms.iter().chain(&point.conditions))
        .collect();
    let mut states = Vec::new();
    while let Some(term) = waiting.pop() {
        states.extend(term.since);
        waiting.extend(&term.parts);
    }
    states.sort_unstable_by(|a, b| b.cmp(a));
    states
}
