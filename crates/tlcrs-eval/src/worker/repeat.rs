//! Takes a step that the worker remembers, if possible without making the next state.

use tlcrs_engine::{Fingerprint, Successor};
use tlcrs_value::hash;

use super::Generator;
use super::actions::Run;
use crate::machine::Machine;
use crate::table::{Credit, Table};

/// The steps that have passed the action constraints and properties, by all that those depend on.
#[derive(Default)]
pub(super) struct Precedents {
    /// Keys, each with the labels that its step got.
    passed: Table<(u64, u64), { 1 << 17 }>,
    credit: Credit,
    /// The part of the keys that the current state gives.
    pub state_key: u64,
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
    /// Says whether the expansion can go on.
    #[inline(always)]
    pub(super) fn repeat(&mut self, machine: &mut Machine<'p>, step: u32, run: &mut Run) -> bool {
        if self.needs != Needs::Everything {
            let effects = self.keeper.recall.effects(step);
            match self.identifier.of_effects(effects, &self.keys, &self.fence) {
                Some((fingerprint, _)) if self.needs == Needs::Nothing => return self.hold(step, fingerprint, run),
                Some((fingerprint, changed)) => {
                    return self.repeat_by_precedent(machine, step, fingerprint, changed, run);
                }
                None => {}
            }
        }
        self.repeat_in_full(machine, step, run)
    }

    #[inline(always)]
    fn hold(&mut self, step: u32, fingerprint: Fingerprint, run: &mut Run) -> bool {
        self.keeper.meter.generated(run.action);
        run.out.successors.push(Successor { fingerprint, handle: self.keeper.hold_recalled(step), in_model: true });
        true
    }

    #[inline(never)]
    fn repeat_by_precedent(
        &mut self,
        machine: &mut Machine<'p>,
        step: u32,
        fingerprint: Fingerprint,
        changed: u64,
        run: &mut Run,
    ) -> bool {
        let labelling = self.checker.program.liveness.as_ref();
        if labelling.is_some() != run.label || self.precedents.credit.rests() {
            return self.repeat_in_full(machine, step, run);
        }
        let is_fair = labelling.is_some_and(|labelling| !labelling.fair_by_action[run.action].is_empty());
        let kept = self.checker.plan.steps.as_ref().map_or(u64::MAX, |view| view.kept(is_fair));
        let action = if is_fair { run.action as u64 + 1 } else { 0 };
        let own = hash::entry(hash::entry(action, changed & kept), self.keeper.recall.signature(step));
        let key = self.precedents.state_key.wrapping_add(own);
        let (known, labels) = self.precedents.passed.get(key);
        if known == key {
            self.precedents.credit.hit();
            labelling.inspect(|labelling| self.labeller.repeat(labelling, run.action, labels, run.out));
            return self.hold(step, fingerprint, run);
        }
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
