//! The conjuncts of invariants that a cached step can still break, once it has led to a good state.
//!
//! Sound because a cached step writes the same values each time. A conjunct that tests each entry or element
//! by itself, as a type invariant does, has accepted those, and held of all the others before the step. And
//! one that reads only a variable which the step replaces has accepted that variable's new value.

use indexmap::IndexSet;
use tlcrs_eval::State;
use tlcrs_ir::Optimisations;
use tlcrs_value::Edit;

use super::change::Change;
use super::successors::SuccessorCache;
use crate::plan::conjuncts::ConjunctSet;
use crate::plan::search::Plan;

const UNPROVEN: u16 = u16::MAX;

pub(crate) struct SafeSteps<'s, 'p> {
    plan: &'s Plan<'p>,
    /// For each step, a position in `risks`. Few steps differ in theirs.
    steps: Vec<u16>,
    risks: IndexSet<ConjunctSet, ahash::RandomState>,
}

impl<'s, 'p> SafeSteps<'s, 'p> {
    pub fn new(plan: &'s Plan<'p>) -> Self {
        Self { plan, steps: Vec::new(), risks: IndexSet::default() }
    }

    /// Forgets the steps, when the successor cache does.
    pub fn clear(&mut self) {
        *self = Self::new(self.plan);
    }

    /// The conjuncts that a step can still break, if that is known.
    #[inline]
    pub fn risk(&self, step: u32) -> Option<ConjunctSet> {
        self.risks.get_index(usize::from(*self.steps.get(step as usize)?)).copied()
    }

    /// Notes that the invariants held after a step from this state.
    pub fn add(&mut self, step: u32, state: State, cache: &SuccessorCache) {
        let plan = &self.plan.invariants;
        if self.plan.uses(Optimisations::SAFE_STEPS) && self.risks.len() < usize::from(UNPROVEN) {
            let affected = |(variable, change): (u32, Change)| {
                let old = state[variable as usize].expect("the state is complete");
                match change {
                    Change::Replace(_) => plan.after_replacing(variable) & !plan.separable,
                    Change::Edit(Edit::Put(at, _)) => {
                        plan.after_put(variable, old.key(at as usize), |_| true) & !plan.separable
                    }
                    Change::Edit(_) | Change::Append(_) => plan.after_change(variable) & !plan.separable,
                    Change::Amend(_) => plan.after_change(variable),
                    Change::Within(at, patch) => {
                        let row = old.items()[at as usize];
                        let is_patched = |inner| patch.entries().any(|(at, _)| row.key(at).hash() == inner);
                        plan.after_put(variable, old.key(at as usize), is_patched) & !plan.separable_in_rows
                    }
                }
            };
            let risk = cache.changes(step).map(affected).fold(0, |risk, more| risk | more);
            self.steps.resize(self.steps.len().max(step as usize + 1), UNPROVEN);
            self.steps[step as usize] = self.risks.insert_full(risk).0 as u16;
        }
    }
}
