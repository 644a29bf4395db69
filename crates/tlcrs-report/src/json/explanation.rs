//! Why a check failed.

use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::explanation::{self as source, Explanation};

use super::location::Location;
use super::trace::Binding;

/// One part of an explanation, under its own heading.
#[derive(Serialize, JsonSchema)]
pub struct Section {
    topic: Topic,
    title: String,
    points: Vec<Point>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Topic {
    /// Why a formula is false, or could not be evaluated.
    Why,
    /// The guard that disables each action.
    Guards,
    /// The abstract variables of a refinement, with the concrete ones that they are made from.
    Mapping,
    /// Where each abstract action fails to fit a step.
    Misfits,
    /// How a cycle satisfies each fairness condition.
    Fairness,
    /// The actions that are enabled in a cycle, and are not taken.
    Neglected,
    /// A likely cause.
    Hint,
}

/// One statement, with the values that bear it out.
#[derive(Serialize, JsonSchema)]
struct Point {
    text: String,
    location: Option<Location>,
    /// The values of the bound variables for which it holds.
    witnesses: Vec<Binding>,
    terms: Vec<Term>,
    /// The conditions that make it apply, such as the left side of an implication.
    conditions: Vec<Term>,
}

/// A subexpression and its value, both as TLA+ text.
#[derive(Serialize, JsonSchema)]
struct Term {
    text: String,
    value: String,
    witnesses: Vec<Binding>,
    /// The number of the state in which it got that value.
    since: Option<usize>,
    /// Its own subexpressions.
    terms: Vec<Term>,
}

impl Section {
    pub fn new(section: &source::Section, explanation: &Explanation) -> Self {
        let topic = match section.topic {
            source::Topic::Why => Topic::Why,
            source::Topic::Guards => Topic::Guards,
            source::Topic::Mapping => Topic::Mapping,
            source::Topic::Misfits => Topic::Misfits,
            source::Topic::Fairness => Topic::Fairness,
            source::Topic::Neglected => Topic::Neglected,
            source::Topic::Hint => Topic::Hint,
        };
        let point = |point: &source::Point| Point {
            text: point.text.clone(),
            location: point.span.map(|span| Location::new(&explanation.locate(span))),
            witnesses: Binding::all(&point.witnesses),
            terms: point.terms.iter().map(Term::new).collect(),
            conditions: point.conditions.iter().map(Term::new).collect(),
        };
        Self { topic, title: section.title.clone(), points: section.points.iter().map(point).collect() }
    }
}

impl Term {
    fn new(term: &source::Term) -> Self {
        Self {
            text: term.text.clone(),
            value: term.value.to_string(),
            witnesses: Binding::all(&term.witnesses),
            since: term.since.map(|index| index + 1),
            terms: term.parts.iter().map(Self::new).collect(),
        }
    }
}
