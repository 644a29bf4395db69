//! The cached steps that have passed the action constraints and the action properties.
//!
//! Sound because the key holds all that those formulas, and the labels for liveness, can tell of a step:
//! see [`TransitionKey`](crate::plan::transitions::TransitionKey). A step that fails is never entered.

use tlcrs_eval::{Cache, MISS, Statistics};
use tlcrs_ir::Optimisations;
use tlcrs_value::hash;

/// What the step that stutters adds to its state's key.
pub(crate) const STUTTER: u64 = hash::element(u64::MAX);

pub(crate) struct TransitionCheckCache<'p> {
    /// The labels that each step got, which fit one word.
    passed: Cache<'p, u64>,
    /// The part of the keys that the current state gives.
    pub state_key: u64,
}

impl<'p> TransitionCheckCache<'p> {
    pub fn new(statistics: &'p Statistics) -> Self {
        Self { passed: Cache::new(Optimisations::TRANSITION_CHECKS, 1 << 17, statistics), state_key: 0 }
    }

    /// See [`Cache::rests`].
    #[inline(always)]
    pub fn rests(&mut self) -> bool {
        self.passed.rests(0)
    }

    /// The labels of a step from the current state, if one like it has passed.
    #[inline(always)]
    pub fn labels(&mut self, step_key: u64) -> Option<u64> {
        self.passed.look_up(0, MISS, self.state_key.wrapping_add(step_key))
    }

    /// Notes that a step from the current state has passed, with these labels.
    pub fn insert(&mut self, step_key: u64, labels: u64) {
        self.passed.insert(self.state_key.wrapping_add(step_key), labels);
    }
}
