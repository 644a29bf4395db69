//! The parts of a spec, as `TLCGet("spec")` and `TLCGet("action")` tell of them.

use tlcrs_model::Span;
use tlcrs_value::Handle;

/// The parts of a spec.
pub struct Outline {
    /// The initial predicate.
    pub init: Option<Part>,
    /// The actions, by their index.
    pub actions: Vec<Part>,
    /// The other fields of `TLCGet("spec")`, such as `invariants`.
    pub checks: Vec<(&'static str, Vec<Part>)>,
}

/// A named formula or variable.
#[derive(Clone)]
pub struct Part {
    /// Its name, which may be empty.
    pub name: String,
    /// Where it is written.
    pub span: Span,
    /// An action's parameters, with their values.
    pub arguments: Vec<(String, Handle)>,
}
