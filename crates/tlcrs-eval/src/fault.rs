//! What evaluation reports: violations, errors and notices.

use tlcrs_model::Span;
use tlcrs_value::Datum;

/// Why a run cannot go on, or what it found.
#[derive(Clone, Debug)]
pub enum Fault {
    /// A checked formula is false.
    Violation(Subject),
    /// A formula could not be evaluated.
    Error(Box<EvalError>),
}

/// A formula that the run evaluates.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// What it is for.
    pub role: Role,
    /// The name that TLC reports it under. A conjunct with none is reported by its location.
    pub name: Option<String>,
    /// The name in the config that it is part of, if any.
    pub listed_as: Option<String>,
    /// Where it is written.
    pub span: Span,
}

/// What a formula is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Taking the spec and the properties apart, the symmetry set, or a lone expression.
    Setup,
    /// An ASSUME.
    Assumption,
    /// The initial predicate.
    Init,
    /// An action of the next-state relation.
    Next,
    /// A state or action constraint.
    Constraint,
    /// The VIEW.
    View,
    /// An INVARIANT, or a conjunct `[]P` of a PROPERTY.
    Invariant,
    /// A state-level conjunct of a PROPERTY.
    InitialProperty,
    /// A conjunct `[][A]_v` of a PROPERTY.
    ActionProperty,
    /// Another temporal conjunct of a PROPERTY or of the spec.
    Liveness,
    /// A POSTCONDITION.
    Postcondition,
}

/// An evaluation error.
#[derive(Clone, Debug)]
pub struct EvalError {
    /// Its class, which with the subject's role decides the exit code.
    pub kind: ErrorKind,
    /// What went wrong, with the offending values.
    pub message: String,
    /// The expression that failed.
    pub span: Span,
    /// The operator calls that led there, outermost first.
    pub calls: Vec<Call>,
    /// The formula that was being evaluated.
    pub subject: Subject,
}

/// The classes of evaluation errors.
#[derive(Clone, Debug, PartialEq)]
pub enum ErrorKind {
    /// A bad index, a clash of kinds, a read of an unassigned variable and the like.
    Ordinary,
    /// A failed `Assert`, with its second argument.
    Assert(Datum),
    /// Overflow, division by zero, or another bad argument of a standard operator.
    Argument,
    /// Init or an action left these variables without a value.
    Unassigned(Vec<String>),
    /// Recursion went past the limit.
    Recursion,
    /// Something that tlcrs cannot evaluate, or that no flag has allowed.
    Unsupported,
    /// `AssertError` met an error for which TLC's text is not known.
    UnknownTlcText,
    /// The config does not fit the spec, as when a PROPERTY is a bare action.
    Misfit,
}

/// One operator call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The operator's name.
    pub name: String,
    /// Where it is called.
    pub span: Span,
}

/// Something that the user should know, and that changes no verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// The text.
    pub message: String,
    /// What it is about.
    pub span: Span,
}

/// The action that took a step.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionLabel {
    /// The last operator unfolded on the way to it.
    pub name: String,
    /// That operator's parameters with their values, if all are constant.
    pub arguments: Vec<(String, Datum)>,
    /// Where it is written.
    pub span: Span,
    /// The same, from the name of its definition on, unless it is one disjunct of that.
    pub source: Span,
}

/// One state of a trace.
#[derive(Clone, Debug)]
pub struct Step {
    /// How it was reached; nothing for an initial state.
    pub action: Option<ActionLabel>,
    /// Its variables in TLC's order, or the fields of its ALIAS. An unassigned one has no value.
    pub variables: Vec<(String, Option<Datum>)>,
}
