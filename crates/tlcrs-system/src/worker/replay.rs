//! Takes cached steps, if possible without making their next states.
//!
//! Steps that need no check wait until all of a state's lookups are done, or until something else has to be generated.
//! One short loop over all of them is much quicker than a loop for each action.

use std::ops::Range;

use tlcrs_engine::{Fingerprint, Successor};
use tlcrs_eval::Machine;
use tlcrs_value::hash;

use super::generator::{Generator, Replay, Running};
use crate::caches::successors::Writes;

impl<'p: 'v, 'v> Generator<'_, 'p> {
    /// Takes some steps of the running action, now or at the next [`Generator::catch_up`], and says whether the
    /// expansion can go on.
    #[inline(always)]
    pub fn replay(&mut self, machine: &mut Machine<'p, 'v>, mut steps: Range<u32>, running: &mut Running) -> bool {
        match self.replay {
            Replay::Unchecked => {
                let action = running.action as u32;
                // Most bodies have one step or none, and which is hard to predict.
                let count = self.waiting.len() + usize::from(!steps.is_empty());
                self.waiting.push((action, steps.start));
                self.waiting.truncate(count);
                (steps.start + 1..steps.end).for_each(|step| self.waiting.push((action, step)));
                true
            }
            _ if steps.is_empty() => true,
            Replay::IfPassedBefore => self.replay_checked(machine, steps, running),
            Replay::InFull => steps.all(|step| self.replay_in_full(machine, step, running)),
        }
    }

    /// Takes the steps that wait, and says whether the expansion can go on.
    #[inline(always)]
    pub fn catch_up(&mut self, machine: &mut Machine<'p, 'v>, running: &mut Running) -> bool {
        self.waiting.is_empty() || self.take_waiting(machine, running)
    }

    #[inline(never)]
    fn take_waiting(&mut self, machine: &mut Machine<'p, 'v>, running: &mut Running) -> bool {
        let (mut waiting, action) = (std::mem::take(&mut self.waiting), running.action);
        let go_on = waiting.iter().all(|&(action, step)| {
            running.action = action as usize;
            match self.outcome(machine, step) {
                Some((fingerprint, _)) => self.hold(step, fingerprint, running),
                None => return self.replay_in_full(machine, step, running),
            }
            true
        });
        waiting.clear();
        (self.waiting, running.action, machine.scratch.action) = (waiting, action, Some(action));
        go_on
    }

    /// The fingerprint after a step and the variables that it changes, if those can be had without its next state.
    #[inline(always)]
    fn outcome(&mut self, machine: &mut Machine<'p, 'v>, step: u32) -> Option<(Fingerprint, u64)> {
        let (sum, changed) =
            self.fingerprinter.parent().after(&self.pending.cache, step, &self.keys, &mut self.constraints)?;
        Some((if self.fingerprinter.is_sum() { sum } else { self.orbit_after(machine, step)? }, changed))
    }

    #[inline(never)]
    fn orbit_after(&mut self, machine: &mut Machine<'p, 'v>, step: u32) -> Option<Fingerprint> {
        machine.scope(|machine, _| {
            let mut writes = Writes::new();
            self.pending.cache.apply(step, machine.state(), &mut machine.arena, &mut writes);
            self.fingerprinter.of_writes(machine, &writes)
        })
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
            let Some((fingerprint, changed)) = self.outcome(machine, step) else {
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
        machine.scratch.action = Some(running.action);
        self.pending.cache.apply(step, machine.state(), &mut machine.arena, &mut writes);
        machine.undoing(|machine| {
            writes.iter().for_each(|&(variable, new)| machine.assign(variable, new));
            machine.keep_rest();
            self.take_step(machine, Some(step), running)
        })
    }
}
