//! How much inlining and unrolling may add to a program.

use std::cell::Cell;

/// In nodes, for one formula and for the whole model.
const FORMULA: usize = 40_000;
const MODEL: usize = 1_300_000;

#[derive(Default)]
pub(crate) struct Budget {
    model: Cell<usize>,
    /// What the model had spent when the present formula was begun.
    formula_start: Cell<usize>,
}

impl Budget {
    /// Runs the passes of one formula, which may set off those of another.
    pub fn for_formula<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.formula_start.replace(self.model.get());
        let result = work();
        self.formula_start.set(outer);
        result
    }

    pub fn has_room(&self) -> bool {
        self.model.get() - self.formula_start.get() < FORMULA && self.model.get() < MODEL
    }

    pub fn spend(&self, nodes: u32) {
        self.model.set(self.model.get() + nodes as usize);
    }
}
