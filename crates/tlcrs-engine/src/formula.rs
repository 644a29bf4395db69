//! Temporal formulas over numbered predicates.

/// A formula of linear temporal logic. Every state may stutter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    /// True or false of every behaviour.
    Constant(bool),
    /// The state predicate with this number holds in the first state.
    State(u32),
    /// The action predicate with this number holds on the first step.
    Step(u32),
    /// Negation.
    Not(Box<Formula>),
    /// Conjunction.
    And(Vec<Formula>),
    /// Disjunction.
    Or(Vec<Formula>),
    /// `[]`
    Always(Box<Formula>),
    /// `<>`
    Eventually(Box<Formula>),
}

/// `WF_v(A)` or `SF_v(A)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fairness {
    /// Whether it is SF.
    pub strong: bool,
    /// The state predicate `ENABLED <<A>>_v`.
    pub enabled: u32,
    /// The action predicate `<<A>>_v`.
    pub taken: u32,
}

/// The question whether every fair behaviour satisfies some formulas.
#[derive(Clone, Debug, Default)]
pub struct Liveness {
    /// How many state predicates there are.
    pub state_predicates: u32,
    /// How many action predicates there are.
    pub step_predicates: u32,
    /// The spec's plain WF and SF conjuncts.
    pub fairness: Vec<Fairness>,
    /// The spec's other temporal conjuncts.
    pub assumptions: Vec<Formula>,
    /// The formulas to check, each on its own.
    pub properties: Vec<Formula>,
}
