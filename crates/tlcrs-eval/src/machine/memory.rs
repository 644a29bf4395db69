//! The points at which the machine's temporary memory is taken back, and stored states are read.
//!
//! The rule that makes them sound: whatever keeps a temporary value beyond the evaluation that made
//! it (a cache, a cell of an outer step, a pending successor) calls `Arena::keep`, and is emptied or
//! checks the arena's generation when the arena is reset.
#![allow(unsafe_code)]

use tlcrs_value::{Arena, Cell, Value};

use super::{Machine, Res};

/// The bytes that a fold's intermediate values may take before they are freed.
const FOLD_ALLOWANCE: usize = 8 << 20;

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

    /// Folds values that were made before, and now and then frees all but the latest result.
    #[inline]
    pub fn fold(
        &mut self,
        base: Value,
        mut items: impl Iterator<Item = Value>,
        mut step: impl FnMut(&mut Self, Value, Value) -> Res<Value>,
    ) -> Res<Value> {
        let (mark, outer, mut limit) = (self.arena.mark(), self.scope, self.arena.used() + FOLD_ALLOWANCE);
        self.scope = self.tick();
        let result = items.try_fold(base, |folded, item| {
            let folded = step(self, folded, item)?;
            if self.arena.used() < limit || folded.is_loose() {
                return Ok(folded);
            }
            let mut aside = Arena::default();
            let saved = aside.copy(folded);
            // SAFETY: the result has been copied out, and by the module's rule all else that
            // outlives a step has been kept.
            unsafe { self.arena.release(mark) };
            limit = self.arena.used() + FOLD_ALLOWANCE + 8 * aside.used();
            Ok(self.arena.copy(saved))
        });
        self.scope = outer;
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
