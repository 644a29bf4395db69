//! What evaluation reports: violations and errors.

use tlcrs_library::{Call, ErrorKind};
use tlcrs_model::Span;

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
