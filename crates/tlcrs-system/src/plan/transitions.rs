//! What the action constraints, action properties and step labels can tell of a step.

use ahash::AHashSet;
use tlcrs_eval::Root;
use tlcrs_ir::ReadSet;
use tlcrs_value::Value;

use super::layout::{KeySpec, Planner};
use crate::split::program::Program;

/// Those formulas say the same of two steps that agree in three things: the key of the first state, the
/// changes to what the formulas read, and which of the variables under an UNCHANGED they change.
pub(crate) struct TransitionKey {
    pub state: KeySpec,
    /// The variables under an UNCHANGED, without and with the subscripts of fairness conditions.
    unchanged: u64,
    unchanged_with_fairness: u64,
    /// The variables of which they read more than single entries, and the entries of the others.
    whole: AHashSet<u32>,
    entries: AHashSet<(u32, u64)>,
    read: AHashSet<u32>,
}

impl TransitionKey {
    /// Nothing if they depend on more than the two states, or a word cannot hold what is asked.
    pub(super) fn new<'p>(program: &Program<'p>, planner: &mut Planner<'_, 'p>) -> Option<Self> {
        let (general, fairness) = (program.step_predicates(), program.subscripts());
        let all = [&general[..], &fairness].concat();
        let labels = program.liveness.as_ref().map_or(0, |labelling| labelling.steps.len());
        if planner.layout.variables.len().max(labels) > 64 || !all.iter().all(|root| root.expr().reads.is_pure()) {
            return None;
        }
        let reads = ReadSet::of_step(all.into_iter().map(Root::expr));
        let mut own = Self {
            state: planner.key(&reads),
            unchanged: ReadSet::of_step(general.into_iter().map(Root::expr)).unchanged,
            unchanged_with_fairness: reads.unchanged,
            whole: AHashSet::new(),
            entries: AHashSet::new(),
            read: reads.projections.iter().map(|projection| projection.variable()).collect(),
        };
        for projection in reads.projections {
            match projection.key() {
                Some(key) => own.entries.insert((projection.variable(), key.hash())),
                None => own.whole.insert(projection.variable()),
            };
        }
        Some(own)
    }

    /// The variables of which it matters whether a step changes them.
    #[inline]
    pub fn unchanged(&self, counts_for_fairness: bool) -> u64 {
        if counts_for_fairness { self.unchanged_with_fairness } else { self.unchanged }
    }

    /// Whether a change to a variable, or with a key to that one entry of it, can matter to them.
    pub fn sees(&self, variable: u32, key: Option<Value>) -> bool {
        match key {
            Some(key) => self.whole.contains(&variable) || self.entries.contains(&(variable, key.hash())),
            None => self.read.contains(&variable),
        }
    }
}
