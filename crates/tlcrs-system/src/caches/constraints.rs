//! The values of single variables that the state constraints are known to accept.
//!
//! Sound because a step starts in a state that satisfies the constraints. A conjunct that reads no
//! changed variable still holds, and one that reads only that variable holds for a value that it has
//! held for before. A variable that some conjunct reads together with another is never entered.

use tlcrs_eval::{Cache, Statistics};
use tlcrs_ir::{Optimisations, variable_bit};

use crate::plan::search::Plan;

pub(crate) struct ConstraintCache<'p> {
    /// Whether every conjunct depends on the state alone. If not, nothing is ever known.
    pub is_usable: bool,
    /// The variables that some conjunct reads.
    watched: u64,
    /// Those of them whose values may be entered.
    cached: u64,
    /// The keys are terms of fingerprints, each of which stands for a variable with a value.
    accepted: Cache<'p, ()>,
}

impl<'p> ConstraintCache<'p> {
    pub fn new(plan: &Plan<'p>, statistics: &'p Statistics) -> Self {
        let (mut watched, mut joint) = (0, variable_bit(u32::MAX));
        for variables in plan.constraints.iter().map(|conjunct| conjunct.variables.unwrap_or(u64::MAX)) {
            watched |= variables;
            joint |= if variables.is_power_of_two() { 0 } else { variables };
        }
        Self {
            is_usable: plan.constraints.iter().all(|conjunct| conjunct.variables.is_some()),
            watched,
            cached: if plan.uses(Optimisations::CONSTRAINTS) { watched & !joint } else { 0 },
            accepted: Cache::new(Optimisations::CONSTRAINTS, 1 << 14, statistics),
        }
    }

    /// Whether a variable can change to the value with this term, and break no constraint.
    #[inline(always)]
    pub fn allows(&mut self, variable: u32, term: u64) -> bool {
        let bit = variable_bit(variable);
        self.watched & bit == 0 || self.cached & bit != 0 && self.accepted.get(term).is_some()
    }

    /// Notes that a variable has this term in a state that satisfies the constraints.
    #[inline]
    pub fn accept(&mut self, variable: u32, term: u64) {
        if self.cached & variable_bit(variable) != 0 && !self.allows(variable, term) {
            self.accepted.insert(term, ());
        }
    }
}
