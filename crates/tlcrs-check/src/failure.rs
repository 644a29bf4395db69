//! Runs that end without a verdict, and TLC's exit code for each kind.

use tlcrs_eval::EvalError;
pub use tlcrs_eval::Role;
pub use tlcrs_library::ErrorKind;
use tlcrs_model::{Class, SourceMap};

use crate::{Diagnostic, Location};

/// Why a run gave no verdict: its input is ill formed, or something could not be evaluated.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", errors[0])]
pub struct Failure {
    errors: Vec<Diagnostic>,
    #[doc(hidden)]
    pub cause: Cause,
    /// The texts that were read, if it was reading that failed.
    #[doc(hidden)]
    pub sources: Option<Box<SourceMap>>,
}

/// The kind of a failure, which decides its exit code.
#[derive(Clone, Debug)]
pub enum Cause {
    /// A module or the config is ill formed.
    Load(Class),
    /// A formula could not be evaluated.
    Evaluation(Box<Evaluation>),
    /// A limit of the checker, or of the machine.
    Other,
}

/// The circumstances of an evaluation error.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// What went wrong.
    pub kind: ErrorKind,
    /// What the formula is for.
    pub role: Role,
    /// The formula's own name, if it has one.
    pub name: Option<String>,
    /// The name in the config that it belongs to.
    pub listed_as: Option<String>,
    /// The whole formula.
    pub location: Location,
    /// When it happened.
    pub stage: Stage,
}

/// What a run was doing when it met a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Evaluating constants, assumptions or postconditions.
    Outside,
    /// Computing or checking the initial states.
    InitialStates,
    /// Searching past the initial states.
    Search,
    /// Following a random behaviour.
    Simulation,
}

impl Failure {
    /// What went wrong: one error or more.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    #[doc(hidden)]
    pub fn new(cause: Cause, error: Diagnostic) -> Self {
        Self { errors: vec![error], cause, sources: None }
    }

    /// The failure that has these errors, if there are any.
    #[doc(hidden)]
    pub fn of_any(cause: Cause, errors: Vec<Diagnostic>) -> Option<Self> {
        (!errors.is_empty()).then_some(Self { errors, cause, sources: None })
    }

    #[doc(hidden)]
    pub fn other(message: impl Into<String>) -> Self {
        Self::new(Cause::Other, Diagnostic::new(message, None))
    }

    #[doc(hidden)]
    pub fn from_load(failure: &tlcrs_model::Failure) -> Self {
        let convert = |error| Diagnostic::from_load(error, &failure.sources);
        let errors = failure.errors.iter().map(convert).collect();
        Self { errors, cause: Cause::Load(failure.class()), sources: Some(failure.sources.clone()) }
    }

    #[doc(hidden)]
    pub fn from_eval(error: &EvalError, stage: Stage, sources: &SourceMap) -> Self {
        let evaluation = Evaluation {
            kind: error.kind.clone(),
            role: error.subject.role,
            name: error.subject.name.clone(),
            listed_as: error.subject.listed_as.clone(),
            location: Location::new(sources, error.subject.span),
            stage,
        };
        let cause = Cause::Evaluation(Box::new(evaluation));
        Self::new(cause, Diagnostic::from_eval(error, sources))
    }

    #[doc(hidden)]
    pub fn exit_code(&self) -> u8 {
        match &self.cause {
            Cause::Load(Class::Syntax | Class::Semantic) => 150,
            Cause::Load(Class::Config) => 151,
            Cause::Load(_) | Cause::Other => 255,
            Cause::Evaluation(evaluation) => evaluation.exit_code(),
        }
    }
}

impl Evaluation {
    fn exit_code(&self) -> u8 {
        use ErrorKind::*;
        match (&self.kind, self.role, self.stage) {
            (Misfit, ..) => 151,
            (UnknownTlcText, ..) => 75,
            (Unsupported | Recursion | Audit, ..) => 255,
            (_, Role::Assumption | Role::Postcondition, _) => 10,
            (_, Role::Setup | Role::Liveness, _) => 255,
            (Unassigned(_), Role::Init, _) => 255,
            (_, Role::Init | Role::ActionProperty, _) | (.., Stage::InitialStates) => 75,
            (_, Role::Invariant, _) => 76,
            (.., Stage::Simulation) | (Argument, ..) => 255,
            (Assert(_), ..) => 14,
            (Ordinary | Unassigned(_), ..) => 75,
        }
    }
}
