//! Labels the steps from a state with their `<<A>>_v` predicates, by one walk of each `A`.
//!
//! Testing `A` on a step computes all that it assigns, and a state may have fifty steps. But if `A` is pure and each
//! path through it assigns every variable, it holds of just those steps that its walk makes. Any other `A`, or one
//! whose walk fails or takes long, is tested on each step. Steps are matched by their plain fingerprints.

use tlcrs_eval::{Fault, Machine};

use super::fingerprints::Fingerprinter;
use crate::split::liveness::Labelling;

#[derive(Default)]
pub(super) struct WalkedLabels {
    /// Whether the next two are about the state that is being expanded.
    is_current: bool,
    /// The fingerprint after each step of a walked predicate, with that predicate.
    steps: Vec<(u64, usize)>,
    /// The predicates that have to be tested.
    tested: Vec<usize>,
}

impl WalkedLabels {
    /// Turns to another state.
    pub fn forget(&mut self) {
        self.is_current = false;
    }

    /// Calls `label` with each predicate that holds of the machine's step.
    pub fn label<'p: 'v, 'v>(
        &mut self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p, 'v>,
        fingerprinter: &Fingerprinter<'_, 'p>,
        mut label: impl FnMut(usize),
    ) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.is_current, true) {
            self.walk(labelling, machine, fingerprinter);
        }
        let fingerprint = fingerprinter.plain(machine.next().writes());
        self.steps.iter().filter(|step| step.0 == fingerprint).for_each(|step| label(step.1));
        for &predicate in &self.tested {
            if labelling.steps[predicate].check().map_or(Ok(false), |check| check.test(machine))? {
                label(predicate);
            }
        }
        Ok(())
    }

    fn walk<'p: 'v, 'v>(
        &mut self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p, 'v>,
        fingerprinter: &Fingerprinter<'_, 'p>,
    ) {
        self.steps.clear();
        self.tested.clear();
        for (predicate, source) in labelling.steps.iter().enumerate().filter(|(_, source)| source.check().is_some()) {
            let before = self.steps.len();
            let walk = |action| {
                machine.speculate(|machine| {
                    machine.walk_afresh(action, &mut |machine, _| {
                        self.steps.push((fingerprinter.plain(machine.next().writes()), predicate));
                        Ok(machine.next().is_complete())
                    })
                })
            };
            if source.action().and_then(walk) != Some(true) {
                self.steps.truncate(before);
                self.tested.push(predicate);
            }
        }
    }
}
