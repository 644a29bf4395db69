//! Takes a step that the worker remembers, if possible without making the next state.

use std::ops::Range;

use tlcrs_engine::{Fingerprint, Successor};
use tlcrs_value::hash;

use super::Generator;
use super::actions::Run;
use crate::machine::Machine;
use crate::table::{Credit, Table};

/// Sets the key of a stuttering step apart from those of the actions' steps.
const STUTTER: u64 = hash::element(u64::MAX);

/// The steps that have passed the action constraints and properties, by all that those depend on.
#[derive(Default)]
pub(super) struct Precedents {
    /// Keys, each with the labels that its step got.
    passed: Table<(u64, u64), { 1 << 17 }>,
    credit: Credit,
    /// The part of the keys that the current state gives.
    pub state_key: u64,
}

impl Precedents {
    /// Gives the step that stutters in the current state its one word of labels, by precedent or else by `label`.
    #[inline]
    pub fn label_stutter<E>(
        &mut self,
        labels: &mut [u64],
        label: impl FnOnce(&mut [u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.credit.rests() {
            return label(labels);
        }
        let key = self.state_key.wrapping_add(STUTTER);
        match self.passed.get(key) {
            (known, word) if known == key => labels[0] = word,
            _ => {
                label(labels)?;
                self.passed.set(key, (key, labels[0]));
            }
        }
        Ok(())
    }
}

/// What a remembered step needs, once its fingerprint is known and the fence has let it through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    Nothing,
    Precedent,
    /// No short cut applies.
    Everything,
}

impl<'p> Generator<'_, 'p> {
    /// Takes some steps of the running action, and says whether the expansion can go on.
    #[inline(always)]
    pub(super) fn repeat(&mut self, machine: &mut Machine<'p>, steps: Range<u32>, run: &mut Run) -> bool {
        if self.needs == Needs::Precedent && !steps.is_empty() {
            return self.repeat_by_precedent(machine, steps, run);
        }
        for step in steps {
            if self.needs == Needs::Nothing
                && let Some((fingerprint, _)) = self.outcome(step)
            {
                self.hold(step, fingerprint, run);
            } else if !self.repeat_in_full(machine, step, run) {
                return false;
            }
        }
        true
    }

    /// The fingerprint after a step and the variables that it changes, if the fence lets it through.
    #[inline(always)]
    fn outcome(&self, step: u32) -> Option<(Fingerprint, u64)> {
        self.identifier.of_effects(self.keeper.recall.effects(step), &self.keys, &self.fence)
    }

    #[inline(always)]
    fn hold(&mut self, step: u32, fingerprint: Fingerprint, run: &mut Run) {
        self.keeper.meter.generated(run.action);
        run.out.successors.push(Successor { fingerprint, handle: self.keeper.hold_recalled(step), in_model: true });
    }

    #[inline(never)]
    fn repeat_by_precedent(&mut self, machine: &mut Machine<'p>, mut steps: Range<u32>, run: &mut Run) -> bool {
        let labelling = self.checker.program.liveness.as_ref();
        if labelling.is_some() != run.label || self.precedents.credit.rests() {
            return steps.all(|step| self.repeat_in_full(machine, step, run));
        }
        let is_fair = labelling.is_some_and(|labelling| !labelling.fair_by_action[run.action].is_empty());
        let has_labels = labelling.is_some_and(|labelling| !labelling.steps.is_empty());
        let kept = self.checker.plan.steps.as_ref().map_or(u64::MAX, |view| view.kept(is_fair));
        let action = if is_fair { hash::element(run.action as u64) } else { 0 };
        steps.all(|step| {
            let Some((fingerprint, changed)) = self.outcome(step) else {
                return self.repeat_in_full(machine, step, run);
            };
            let own = hash::entry(changed & kept, action.wrapping_add(self.keeper.recall.signature(step)));
            let key = self.precedents.state_key.wrapping_add(own);
            let (known, labels) = self.precedents.passed.get(key);
            if known != key {
                return self.set_precedent(machine, step, key, run);
            }
            self.precedents.credit.hit();
            if has_labels {
                run.out.step_labels.push(labels);
            }
            self.hold(step, fingerprint, run);
            true
        })
    }

    #[inline(never)]
    fn set_precedent(&mut self, machine: &mut Machine<'p>, step: u32, key: u64, run: &mut Run) -> bool {
        self.precedents.credit.miss();
        let (faults, labels_at) = (run.out.faults.len(), run.out.step_labels.len());
        let taken = self.repeat_in_full(machine, step, run);
        if run.out.faults.len() == faults && run.out.successors.last().is_some_and(|successor| successor.in_model) {
            self.precedents.passed.set(key, (key, run.out.step_labels.get(labels_at).copied().unwrap_or(0)));
        }
        taken
    }

    #[inline(never)]
    fn repeat_in_full(&mut self, machine: &mut Machine<'p>, step: u32, run: &mut Run) -> bool {
        let start = machine.step.progress();
        let (state, arena, next) = machine.for_step();
        self.keeper.recall.apply(step, state, arena, |variable, cell| next.assign(variable, cell));
        machine.step.keep_rest(machine.context.model.variables.len() as u32);
        self.keeper.repeating = Some(step);
        let taken = self.take_step(machine, run);
        self.keeper.repeating = None;
        machine.undo(start);
        taken
    }
}
