//! The points at which the machine's temporary memory is taken back, and stored states are read.
//!
//! The rule that makes them sound: whatever keeps a temporary value beyond the evaluation that made
//! it (a cache, a cell of an outer step, a pending successor) calls `Arena::keep`, and is emptied or
//! checks the arena's generation when the arena is reset.
#![allow(unsafe_code)]

use tlcrs_value::Cell;

use super::{Machine, Res};

impl Machine<'_> {
    /// Runs a test, and frees what it allocated and did not keep.
    #[inline(always)]
    pub fn transient(&mut self, test: impl FnOnce(&mut Self) -> Res<bool>) -> Res<bool> {
        let (mark, outer) = (self.arena.mark(), self.scope);
        self.scope = self.tick();
        let result = test(self);
        self.scope = outer;
        // SAFETY: neither a truth value nor a failure points into the arena, and by the module's
        // rule all else that outlives the test has been kept.
        unsafe { self.arena.release(mark) };
        result
    }

    /// Frees every temporary value. No evaluation is under way, and the caller holds none.
    pub fn reset(&mut self) {
        self.visible.fill(Cell::EMPTY);
        self.hidden.fill(Cell::EMPTY);
        // SAFETY: the states are emptied, steps are empty between evaluations, and memos check the
        // generation.
        unsafe { self.arena.reset() };
    }

    /// Makes a stored state of this run the current state.
    #[inline]
    pub fn load(&mut self, stored: &[u64]) {
        let variables = self.context.model.variables.len();
        // SAFETY: the search hands back only what this run's workers stored.
        unsafe { tlcrs_value::decode(stored, &mut self.arena, &mut self.visible[..variables]) };
    }
}
