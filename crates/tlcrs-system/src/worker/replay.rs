//! Takes cached steps, if possible without making their next states.

use std::ops::Range;

use tlcrs_engine::{Fingerprint, Successor};
use tlcrs_eval::Machine;
use tlcrs_value::hash;

use super::generator::{Generator, Replay, Running};
use crate::caches::successors::Writes;

impl<'p: 'v, 'v> Generator<'_, 'p> {
    /// Takes some steps of the running action, and says whether the expansion can go on.
    #[inline(always)]
    pub fn replay(&mut self, machine: &mut Machine<'p, 'v>, steps: Range<u32>, running: &mut Running) -> bool {
        if self.replay == Replay::IfPassedBefore && !steps.is_empty() {
            return self.replay_checked(machine, steps, running);
        }
        for step in steps {
            if self.replay == Replay::Unchecked
                && let Some((fingerprint, _)) = self.outcome(step)
            {
                self.hold(step, fingerprint, running);
            } else if !self.replay_in_full(machine, step, running) {
                return false;
            }
        }
        true
    }

    /// The fingerprint after a step and the variables that it changes, if the constraint cache allows it.
    #[inline(always)]
    fn outcome(&mut self, step: u32) -> Option<(Fingerprint, u64)> {
        self.fingerprinter.of_cached_step(&self.pending.cache, step, &self.keys, &mut self.constraints)
    }

    #[inline(always)]
    fn hold(&mut self, step: u32, fingerprint: Fingerprint, running: &mut Running) {
        running.out.successors.push(Successor {
            fingerprint,
            handle: self.pending.hold_cached(running.action, step),
            in_model: true,
        });
    }

    #[inline(never)]
    fn replay_checked(&mut self, machine: &mut Machine<'p, 'v>, mut steps: Range<u32>, running: &mut Running) -> bool {
        let labelling = self.compiled.program.liveness.as_ref();
        if labelling.is_some() != running.labels || self.transitions.rests() {
            return steps.all(|step| self.replay_in_full(machine, step, running));
        }
        let is_fair = labelling.is_some_and(|labelling| !labelling.fair_by_action[running.action].is_empty());
        let has_labels = labelling.is_some_and(|labelling| !labelling.steps.is_empty());
        let unchanged = self.plan.transitions.as_ref().map_or(u64::MAX, |key| key.unchanged(is_fair));
        // The labels of a fair action's step say which action took it.
        let action = if is_fair { hash::element(running.action as u64) } else { 0 };
        steps.all(|step| {
            let Some((fingerprint, changed)) = self.outcome(step) else {
                return self.replay_in_full(machine, step, running);
            };
            let key = hash::entry(changed & unchanged, action.wrapping_add(self.pending.cache.signature(step)));
            let Some(labels) = self.transitions.labels(key) else {
                return self.check_and_note(machine, step, key, running);
            };
            if has_labels {
                running.out.step_labels.push(labels);
            }
            self.hold(step, fingerprint, running);
            true
        })
    }

    /// Takes a step in full, and enters it in the transition check cache if it passes.
    #[inline(never)]
    fn check_and_note(&mut self, machine: &mut Machine<'p, 'v>, step: u32, key: u64, running: &mut Running) -> bool {
        let (faults, labels_at) = (running.out.faults.len(), running.out.step_labels.len());
        let (taken, out) = (self.replay_in_full(machine, step, running), &running.out);
        if out.faults.len() == faults && out.successors.last().is_some_and(|successor| successor.in_model) {
            self.transitions.insert(key, out.step_labels.get(labels_at).copied().unwrap_or(0));
        }
        taken
    }

    #[inline(never)]
    fn replay_in_full(&mut self, machine: &mut Machine<'p, 'v>, step: u32, running: &mut Running) -> bool {
        let mut writes = Writes::new();
        self.pending.cache.apply(step, machine.state(), &mut machine.arena, &mut writes);
        machine.undoing(|machine| {
            writes.iter().for_each(|&(variable, new)| machine.assign(variable, new));
            machine.keep_rest();
            self.take_step(machine, Some(step), running)
        })
    }
}
