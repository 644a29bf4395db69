//! Says why a run failed, in the terms of the spec.
//!
//! It goes down through the model's expressions, and asks the interpreter for the value of each
//! part in the states of the counterexample. It changes no verdict: what it cannot evaluate, or
//! cannot find false a second time, it leaves out.

mod culprit;
mod cycle;
mod guards;
mod misfit;
mod probe;
mod step;
mod terms;
mod unassigned;
mod wording;

use tlcrs_model::{Builtin, Span};
use tlcrs_value::Datum;

use crate::lower::scope::Piece;
use crate::split::{Label, Shape, operands};
use crate::{ActionLabel, Call, Checker, ErrorKind, Fault, Role, Subject};
use probe::{Probe, Scene};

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
    fn new(text: String, value: Datum) -> Self {
        Self { text, value, witnesses: Vec::new(), definition: None, since: None, parts: Vec::new() }
    }
}

impl Section {
    fn new(topic: Topic, title: impl Into<String>, points: Vec<Point>) -> Option<Self> {
        (!points.is_empty()).then(|| Self { topic, title: title.into(), points })
    }

    fn hint(text: String, span: Option<Span>) -> Self {
        Self { topic: Topic::Hint, title: "Hint".into(), points: vec![Point { text, span, ..Point::default() }] }
    }
}

impl Checker<'_> {
    /// Explains a counterexample, given as its stored states. A false ASSUME has none.
    pub fn explain(&self, question: Question<'_>, trace: &[&[u64]]) -> Vec<Section> {
        self.probing(trace, |probe| match question {
            Question::Fault(Fault::Violation(subject)) => Vec::from_iter(probe.formula(subject, Some(false))),
            Question::Fault(Fault::Error(error)) => match (&error.kind, error.subject.role) {
                (ErrorKind::Unassigned(names), Role::Next) => Vec::from_iter(probe.unassigned(&error.subject, names)),
                _ => Vec::from_iter(probe.formula(&error.subject, None)),
            },
            Question::Deadlock => probe.deadlock(),
            Question::Liveness { subjects, back } => probe.lasso(subjects, back),
        })
    }

    /// For a step that the search gave this label: the innermost action that takes it, and the
    /// values that it chooses besides that action's arguments.
    pub fn innermost_action(
        &self,
        label: &ActionLabel,
        step: [&[u64]; 2],
    ) -> Option<(ActionLabel, Vec<(String, Datum)>)> {
        self.probing(&step, |probe| probe.innermost_action(label))
    }

    /// Runs `work` so that it leaves no trace: a POSTCONDITION may yet read the registers, and a
    /// spec's programs must not run again.
    fn probing<T: Default>(&self, trace: &[&[u64]], work: impl FnOnce(&mut Probe) -> T) -> T {
        if self.context.settings.allow_exec {
            return T::default();
        }
        let registers = self.context.registers.lock().clone();
        let result = work(&mut Probe::new(&self.context, trace));
        *self.context.registers.lock() = registers;
        result
    }
}

impl<'p> Probe<'_, 'p> {
    /// Explains a formula that is false at the end of the trace, or that has no value there.
    fn formula(&mut self, subject: &Subject, truth: Option<bool>) -> Option<Section> {
        let last = self.trace.len().checked_sub(1);
        let (scene, place) = match (subject.role, last) {
            (Role::Assumption, _) => (Scene::default(), String::new()),
            (Role::Invariant | Role::InitialProperty, Some(last)) => {
                (Scene::at(last), format!(" in state {}", last + 1))
            }
            (Role::ActionProperty, Some(last @ 1..)) => {
                (Scene::step(last - 1, last), format!(" on the step from state {last} to state {}", last + 1))
            }
            _ => return None,
        };
        let piece = self.candidates(subject).into_iter().find(|piece| self.truth(piece, scene) == truth)?;
        let name = subject.name.as_ref().or(subject.listed_as.as_ref()).map_or("the assumption", String::as_str);
        let problem = if truth.is_some() { "is false" } else { "has no value" };
        let point = self.culprit(&piece, scene, truth, Vec::new());
        Section::new(Topic::Why, format!("Why {name} {problem}{place}"), vec![point])
    }

    /// The formulas that a subject may stand for. The instances of one quantifier share a subject.
    fn candidates(&mut self, subject: &Subject) -> Vec<Piece<'p>> {
        let model = self.compiler.model;
        let mut pieces: Vec<_> = model.assumptions.iter().map(|expr| Piece { expr, env: None, caller: None }).collect();
        let is_listed = |named: &&tlcrs_model::Named| subject.listed_as.as_ref() == Some(&named.name);
        for named in model.config.invariants.iter().filter(is_listed) {
            pieces.push(self.compiler.named(named, Role::Invariant).0);
        }
        for named in model.config.properties.iter().filter(is_listed) {
            pieces.extend(self.conjuncts(named).into_iter().map(|(shape, piece)| match shape {
                Shape::Always(predicate) => predicate,
                _ => piece,
            }));
        }
        pieces.retain(|piece| piece.expr.span == subject.span);
        let step = |piece: Piece<'p>| match (subject.role, operands(&piece, Builtin::Always)) {
            (Role::ActionProperty, Some([step])) => piece.part(step),
            _ => piece,
        };
        pieces.into_iter().map(step).collect()
    }

    fn conjuncts(&mut self, named: &tlcrs_model::Named) -> Vec<(Shape<'p>, Piece<'p>)> {
        let (piece, _) = self.compiler.named(named, Role::Setup);
        let mut conjuncts = Vec::new();
        // The run has taken the same formula apart already, so this does not fail.
        let _ = self.compiler.conjuncts(&piece, None, &mut conjuncts);
        conjuncts.into_iter().map(|conjunct| (conjunct.shape, conjunct.piece)).collect()
    }

    /// The conjuncts of the SPECIFICATION.
    fn specification(&mut self) -> Vec<(Shape<'p>, Piece<'p>)> {
        let named = self.compiler.model.config.specification.as_ref();
        named.map(|named| self.conjuncts(named)).unwrap_or_default()
    }

    /// The next-state relation, and what its steps are called unless a definition names them.
    fn relation(&mut self) -> Option<(Piece<'p>, &'p str)> {
        if let Some(named) = &self.compiler.model.config.next {
            return Some((self.compiler.named(named, Role::Next).0, &named.name));
        }
        self.specification().into_iter().find_map(|(shape, _)| match shape {
            Shape::Steps(step) => Some((step.part(&operands(&step, Builtin::StepOrStutter)?[0]), "Action")),
            _ => None,
        })
    }

    /// The actions of the next-state relation.
    fn actions(&mut self) -> Vec<(Piece<'p>, ActionLabel)> {
        self.relation().map(|(next, name)| self.disjuncts(&next, name)).unwrap_or_default()
    }

    fn disjuncts(&mut self, action: &Piece<'p>, name: &'p str) -> Vec<(Piece<'p>, ActionLabel)> {
        let owned = |(piece, label): (Piece<'p>, Label)| (piece, label.owned());
        let mut parts: Vec<_> = self.compiler.disjuncts(action, name).into_iter().map(owned).collect();
        // A quantifier over an empty constant set has left none.
        if parts.is_empty() {
            let span = action.expr.span;
            parts.push((
                action.clone(),
                ActionLabel { name: name.to_owned(), arguments: Vec::new(), span, source: span },
            ));
        }
        parts
    }
}
