//! What coverage consists of.

use tlcrs_eval::Tally;
use tlcrs_model::{DefId, Span};

use crate::steps::Handler;

/// What a search has exercised.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// Init, the actions, and what the config checks. Those that differ only in their arguments are one.
    pub formulas: Vec<Formula>,
    /// The number of states whose actions it counts.
    pub states: u64,
}

/// One formula with all that it calls.
#[derive(Clone, Debug)]
pub struct Formula {
    /// What the search does with it.
    pub purpose: Purpose,
    /// What the search calls it.
    pub name: String,
    /// Where the search locates it.
    pub span: Span,
    /// Each part is followed by those inside it. A definition comes once, where it is first called.
    pub parts: Vec<Part>,
    /// For an action, the operators that it hands its steps to.
    pub handlers: Vec<(Handler, Steps)>,
}

/// What the search does with a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// It gives the initial states.
    Init,
    /// It gives steps.
    Action,
    /// It is checked in each new state.
    Invariant,
    /// It is checked on each step.
    ActionProperty,
    /// It bounds the states.
    Constraint,
    /// It bounds the steps.
    ActionConstraint,
}

/// The steps that an operator made itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps {
    /// All of them.
    pub generated: u64,
    /// Those that found a new state.
    pub distinct: u64,
}

/// An expression whose evaluations are counted.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Its text.
    pub span: Span,
    /// Its place in the expression around it.
    pub kind: Kind,
    /// How many parts lie around it.
    pub depth: usize,
    /// The top-level definition that holds its text, unless that is the formula's own.
    pub definition: Option<DefId>,
    /// How its evaluations ended.
    pub tally: Tally,
}

/// The place of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The body of a formula, a definition or a quantifier, or the right side of `=>`.
    Body,
    /// A conjunct of an action that says nothing of the next state.
    Guard,
    /// Any other conjunct.
    Conjunct,
    /// A disjunct.
    Disjunct,
    /// The condition of an IF.
    Condition,
    /// The left side of `=>`, or the guard of an arm of a CASE.
    Premise,
    /// An arm of an IF or a CASE.
    Arm,
    /// The OTHER of a CASE.
    Other,
}
