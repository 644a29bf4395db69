//! The states outside the constraints in which the invariants have held.
//!
//! The seen-set has no such state, so its invariants would be checked again at each step that leads to it. Sound because
//! the key is the fingerprint of the whole state, the invariants depend on nothing else, and a state is entered
//! only if they hold.

use tlcrs_eval::{Cache, MISS, Statistics};
use tlcrs_ir::Optimisations;

use crate::plan::search::Plan;

/// A hit spares the building of a state and its invariants, which costs many times what a miss does.
const REWARD: u32 = 16 * MISS;

pub(crate) struct RejectedStates<'p> {
    good: Option<Cache<'p, ()>>,
}

impl<'p> RejectedStates<'p> {
    pub fn new(plan: &Plan, statistics: &'p Statistics) -> Self {
        let has_effects = plan.invariants.conjuncts.iter().any(|conjunct| conjunct.root.expr().reads.has_effects());
        let is_usable = plan.uses(Optimisations::REJECTED) && !has_effects;
        Self { good: is_usable.then(|| Cache::new(Optimisations::REJECTED, 1 << 14, statistics)) }
    }

    /// Runs the check of a state, unless a state with its plain fingerprint has passed that.
    #[inline]
    pub fn check<E>(
        &mut self,
        fingerprint: impl FnOnce() -> u64,
        check: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(good) = self.good.as_mut().and_then(|good| (!good.rests(0)).then_some(good)) else { return check() };
        let key = fingerprint();
        good.look_up(0, REWARD, key).map_or_else(|| check().inspect(|()| good.insert(key, ())), Ok)
    }
}
