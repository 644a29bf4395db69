//! Watches for the premises of properties to hold.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_eval::{Cache, Machine};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Value, hash};

use crate::compiled::Compiled;
use crate::split::premises::Premise;

pub(super) struct PremiseWatcher<'s, 'p> {
    /// The premises that this worker has not yet seen hold. Each has a seed for its keys, if it has keys.
    unmet: Vec<(&'s Premise<'p>, Option<u64>)>,
    /// A key is a hash of the variables that a premise reads.
    false_at: Cache<'p, ()>,
}

impl<'s, 'p: 'v, 'v> PremiseWatcher<'s, 'p> {
    pub fn new(compiled: &'s Compiled<'p>) -> Self {
        // An audit would have to evaluate each hit again, and so it goes without.
        let caches = compiled.plan.uses(Optimisations::PREMISES) && !compiled.context.run.settings.audit;
        let with_seed = |(premise, seed): (&'s Premise<'p>, u64)| {
            (premise, (caches && premise.root.expr().reads.is_pure()).then_some(seed))
        };
        let unmet = compiled
            .premises
            .iter()
            .zip(1..)
            .filter(|(premise, _)| !premise.settled.load(Relaxed))
            .map(with_seed)
            .collect();
        Self { unmet, false_at: Cache::new(Optimisations::PREMISES, 1 << 12, &compiled.context.store.statistics) }
    }

    /// Tries the premises in the machine's current state.
    #[inline]
    pub fn test(&mut self, machine: &mut Machine<'p, 'v>) {
        self.unmet.retain(|&(premise, seed)| {
            let (state, variables) = (machine.state(), premise.root.expr().reads.variables());
            let key = seed.map(|seed| {
                variables.fold(seed, |sum, at| hash::entry(sum, state[at as usize].map_or(0, Value::hash)))
            });
            if key.is_some_and(|key| self.false_at.get(key).is_some()) {
                return true;
            }
            // An error here is none of the check's: it only leaves the question open.
            let stays_false =
                !premise.settled.load(Relaxed) && matches!(machine.truth_of(&premise.root, &[]), Ok(false));
            match stays_false {
                true => key.into_iter().for_each(|key| self.false_at.insert(key, ())),
                false => premise.settled.store(true, Relaxed),
            }
            stays_false
        });
    }
}
