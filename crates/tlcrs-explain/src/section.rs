//! What an explanation consists of.

use tlcrs_eval::{Fault, Subject};
use tlcrs_library::Call;
use tlcrs_model::Span;
use tlcrs_value::Datum;

/// What a counterexample shows.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// A violation or an error at its end.
    Fault(&'a Fault),
    /// Its last state has no successor.
    Deadlock,
    /// It is endless, and violates a liveness property.
    Liveness {
        /// The conjuncts that it violates.
        subjects: &'a [&'a Subject],
        /// The index of the state that follows the last, unless the last one stutters.
        back: Option<usize>,
    },
}

/// One part of an explanation.
#[derive(Clone, Debug)]
pub struct Section {
    /// What it is about.
    pub topic: Topic,
    /// Its heading.
    pub title: String,
    /// What it says.
    pub points: Vec<Point>,
}

/// The kinds of [`Section`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The part of a formula that is false, or has no value.
    Why,
    /// The guards that keep actions from being taken.
    Guards,
    /// The variables of an instance, with the spec's own that they are made from.
    Mapping,
    /// Where each action of a property fails to fit a step.
    Misfits,
    /// How a cycle meets each fairness condition.
    Fairness,
    /// The actions that a cycle could take, and never does.
    Neglected,
    /// What would probably mend it.
    Hint,
}

/// A statement about a place in the spec.
#[derive(Clone, Debug, Default)]
pub struct Point {
    /// The statement.
    pub text: String,
    /// The place.
    pub span: Option<Span>,
    /// The values of the bound variables and parameters there, outermost first.
    pub witnesses: Vec<(String, Datum)>,
    /// The values that bear it out.
    pub terms: Vec<Term>,
    /// The conditions of the implications, IFs and CASEs around the place.
    pub conditions: Vec<Term>,
    /// The calls that lead to the place, outermost first.
    pub calls: Vec<Call>,
}

/// An expression with its value, and the terms which that follows from.
#[derive(Clone, Debug)]
pub struct Term {
    /// Its text on one line, with values in place of bound variables.
    pub text: String,
    /// Its value.
    pub value: Datum,
    /// The binding that decides it, if it is a quantifier.
    pub witnesses: Vec<(String, Datum)>,
    /// The body of the definition that it calls, with values in place of parameters.
    pub definition: Option<(String, Span)>,
    /// For a part of a variable, the index of the state since which it has had this value.
    pub since: Option<usize>,
    /// The terms inside it.
    pub parts: Vec<Term>,
}

impl Term {
    pub(crate) fn new(text: String, value: Datum) -> Self {
        Self { text, value, witnesses: Vec::new(), definition: None, since: None, parts: Vec::new() }
    }
}

impl Section {
    pub(crate) fn new(topic: Topic, title: impl Into<String>, points: Vec<Point>) -> Option<Self> {
        (!points.is_empty()).then(|| Self { topic, title: title.into(), points })
    }

    pub(crate) fn hint(text: String, span: Option<Span>) -> Self {
        Self { topic: Topic::Hint, title: "Hint".into(), points: vec![Point { text, span, ..Point::default() }] }
    }
}

/// The values of some bound variables, by name.
pub(crate) type Witnesses = Vec<(String, Datum)>;
