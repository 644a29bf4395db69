//! The conjuncts of invariants that a remembered step can still break, once it has led to a good state.

use indexmap::IndexSet;
use tlcrs_value::{Cell, Edit};

use super::change::Change;
use super::recall::Recall;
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
            let affected = |(variable, change): (u32, Change)| {
                let old = state[variable as usize].origin();
                match change {
                    Change::Replace(_) => watch.after_replacing(variable) & !watch.separable,
                    Change::Edit(Edit::Put(at, _)) => {
                        watch.after_put(variable, old.key(at as usize), |_| true) & !watch.separable
                    }
                    Change::Edit(_) => watch.after_change(variable) & !watch.separable,
                    Change::Within(at, patch) => {
                        let row = old.items()[at as usize];
                        let is_patched = |inner| patch.entries().any(|(at, _)| row.key(at).hash() == inner);
                        watch.after_put(variable, old.key(at as usize), is_patched) & !watch.separable_in_rows
                    }
                }
            };
            let risk = recall.changes(step).map(affected).fold(0, |risk, more| risk | more);
            self.steps.resize(self.steps.len().max(step as usize + 1), UNPROVEN);
            self.steps[step as usize] = self.risks.insert_full(risk).0 as u16;
        }
    }
}
