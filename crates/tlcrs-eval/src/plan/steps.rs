//! What the action constraints, action properties and step labels can tell of a step.

use ahash::AHashSet;
use tlcrs_value::Value;

use super::footprint::Footprint;
use super::{Lens, Recipe};
use crate::split::Program;

/// Those formulas say the same of two steps that agree in the key of the state, in the changes that
/// show, and in which of the kept variables they change.
pub(crate) struct StepView {
    pub recipe: Recipe,
    kept: u64,
    kept_by_fairness: u64,
    /// The variables of which they read more than single entries, and the entries of the others.
    whole: AHashSet<u32>,
    entries: AHashSet<(u32, u64)>,
    read: AHashSet<u32>,
}

impl StepView {
    /// Nothing if they depend on more than the two states, or a word cannot hold what is asked.
    pub(super) fn new<'p>(program: &Program<'p>, lens: &mut Lens<'p>) -> Option<Self> {
        let (general, fairness) = (program.step_predicates(), program.subscripts());
        let all = [&general[..], &fairness].concat();
        let labels = program.liveness.as_ref().map_or(0, |labelling| labelling.steps.len());
        if lens.variables.len().max(labels) > 64 || !all.iter().all(|root| root.code.facts.is_function_of_inputs()) {
            return None;
        }
        let footprint = Footprint::of_step(&all);
        let mut view = Self {
            recipe: lens.recipe(&footprint.aspects, &footprint.sieves),
            kept: Footprint::of_step(&general).kept,
            kept_by_fairness: footprint.kept,
            whole: AHashSet::new(),
            entries: AHashSet::new(),
            read: footprint.aspects.iter().map(|aspect| aspect.variable()).collect(),
        };
        for aspect in footprint.aspects {
            match aspect.key() {
                Some(key) => view.entries.insert((aspect.variable(), key.hash())),
                None => view.whole.insert(aspect.variable()),
            };
        }
        Some(view)
    }

    /// The variables of which it matters whether a step changes them.
    #[inline]
    pub fn kept(&self, counts_for_fairness: bool) -> u64 {
        if counts_for_fairness { self.kept_by_fairness } else { self.kept }
    }

    /// Whether a change to a variable, or with a key to that one entry of it, can show.
    pub fn shows(&self, variable: u32, key: Option<Value>) -> bool {
        match key {
            Some(key) => self.whole.contains(&variable) || self.entries.contains(&(variable, key.hash())),
            None => self.read.contains(&variable),
        }
    }
}
