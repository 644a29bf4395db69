//! The conjuncts of invariants that a remembered step can still break, once it has led to a good state.

use indexmap::IndexSet;
use tlcrs_value::{Cell, Edit};

use super::recall::{Change, Recall};
use crate::plan::{Conjuncts, Watch};

const UNPROVEN: u16 = u16::MAX;

#[derive(Default)]
pub(super) struct Proven {
    /// For each step, a place in `risks`. Few steps differ in theirs.
    steps: Vec<u16>,
    risks: IndexSet<Conjuncts, ahash::RandomState>,
}

impl Proven {
    #[inline]
    pub fn risk(&self, step: u32) -> Option<Conjuncts> {
        self.risks.get_index(usize::from(*self.steps.get(step as usize)?)).copied()
    }

    /// Notes that the invariants held after a step from this state.
    pub fn add(&mut self, step: u32, state: &[Cell], recall: &Recall, watch: &Watch) {
        if self.risks.len() < usize::from(UNPROVEN) {
            let affected = |(variable, change)| match change {
                Change::Replace(_) => watch.after_replacing(variable),
                Change::Edit(Edit::Put(at, _)) => {
                    watch.after_put(variable, state[variable as usize].origin().key(at as usize))
                }
                Change::Edit(_) => watch.after_change(variable),
            };
            let risk = recall.changes(step).map(affected).fold(0, |risk, more| risk | more) & !watch.separable;
            self.steps.resize(self.steps.len().max(step as usize + 1), UNPROVEN);
            self.steps[step as usize] = self.risks.insert_full(risk).0 as u16;
        }
    }
}
