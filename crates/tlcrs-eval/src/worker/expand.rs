//! What happens to each successor as it is generated, in TLC's order.

use tlcrs_engine::{Expansion, Fingerprint, Position, Raised, Successor};

use super::Generator;
use super::admit::{holds, require};
use super::guards::Open;
use super::recall::Recalled;
use crate::code::Root;
use crate::machine::{Machine, Res};
use crate::plan::BLOCK;
use crate::{ErrorKind, Fault, Subject};

pub(super) fn raise(out: &mut Expansion<Fault>, on_successor: bool, fault: Fault) {
    out.faults.push(Raised { after: out.successors.len(), on_successor, fault });
}

/// The error of a step, or of an initial state, that leaves variables without a value.
pub(super) fn incomplete(machine: &mut Machine, subject: &Subject) -> Fault {
    let variables = (0..).zip(&machine.context.model.variables);
    let missing = variables.filter(|&(variable, _)| !machine.step.is_assigned(variable));
    let names: Vec<_> = missing.map(|(_, variable)| variable.name.clone()).collect();
    let formula = subject.name.as_deref().unwrap_or("This formula");
    let message = format!("{formula} gives no value to {}.", names.join(", "));
    let fail = machine.raise(ErrorKind::Unassigned(names), message);
    machine.fault(fail, subject)
}

impl<'p> Generator<'_, 'p> {
    /// Makes a stored state the one to expand. Without a seed, the random operators are seeded by
    /// the state, so that a step can be made again.
    #[inline]
    pub(super) fn begin(&mut self, machine: &mut Machine<'p>, state: &[u64], at: &Position, seed: Option<u64>) {
        machine.load(state);
        machine.position = *at;
        let fingerprint = self.identifier.begin(machine);
        machine.scratch.reseed(seed.unwrap_or(fingerprint));
        self.keeper.begin(machine, fingerprint);
    }

    /// Generates the successors by all the actions, up to the first error.
    #[inline]
    pub(super) fn run_all(&mut self, machine: &mut Machine<'p>, label: bool, out: &mut Expansion<Fault>) {
        for (first, block) in (0..).step_by(BLOCK).zip(&self.checker.plan.blocks) {
            let Open { mut actions, unsure } = self.guards.sift(block, &mut self.keys, machine);
            while actions != 0 {
                let bit = actions.trailing_zeros() as usize;
                if !self.run_stages(machine, first + bit, unsure >> bit & 1 != 0, label, out) {
                    return;
                }
                actions &= actions - 1;
            }
        }
    }

    /// Generates one action's successors, and says whether the expansion can go on.
    pub(super) fn run_action(
        &mut self,
        machine: &mut Machine<'p>,
        index: usize,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> bool {
        self.run_stages(machine, index, true, label, out)
    }

    #[inline(always)]
    fn run_stages(
        &mut self,
        machine: &mut Machine<'p>,
        index: usize,
        test_guards: bool,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> bool {
        let action = &self.checker.plan.actions[index];
        machine.scratch.action = Some(index);
        let started = self.keeper.meter.start();
        let ran = match if test_guards { passes(machine, &action.guards) } else { Ok(true) } {
            Ok(true) => self.run_body(machine, index, label, out),
            Ok(false) => Ok(true),
            Err(fail) => Err(fail),
        };
        self.keeper.meter.action_ran(index, started);
        ran.unwrap_or_else(|fail| {
            raise(out, false, machine.fault(fail, &self.checker.program.actions[index].label.subject()));
            false
        })
    }

    #[inline(always)]
    fn run_body(
        &mut self,
        machine: &mut Machine<'p>,
        index: usize,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> Res<bool> {
        let recipe = self.checker.plan.actions[index].recipe.as_ref();
        match recipe.map_or(Recalled::Off, |recipe| self.keeper.recall.look_up(recipe, &mut self.keys, machine)) {
            Recalled::Steps(mut steps) => Ok(steps.all(|step| self.repeat(machine, index, step, label, out))),
            Recalled::Unknown(key) => self.walk(machine, index, Some(key), label, out),
            Recalled::Off => self.walk(machine, index, None, label, out),
        }
    }

    /// Interprets an action's body. With a key, its steps are remembered under that.
    #[inline(never)]
    fn walk(
        &mut self,
        machine: &mut Machine<'p>,
        index: usize,
        key: Option<u64>,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> Res<bool> {
        let action = &self.checker.plan.actions[index];
        machine.read_in_full = false;
        let finished = machine.walk_root(action.body, &mut |machine| {
            if key.is_some() {
                self.keeper.recall.note(machine);
            }
            // What the properties read is no part of the action.
            let read_in_full = machine.read_in_full;
            let taken = self.take_step(machine, index, label, out);
            machine.read_in_full = read_in_full;
            Ok(taken.map_err(|fault| raise(out, true, fault)).is_ok())
        })?;
        if let Some(key) = key.filter(|_| finished && !machine.read_in_full) {
            self.keeper.recall.record(key, action, &mut self.keys, machine);
        }
        Ok(finished)
    }

    /// Takes a step that the worker remembers. If no formula looks at it, only its hash is needed.
    #[inline(always)]
    fn repeat(
        &mut self,
        machine: &mut Machine<'p>,
        action: usize,
        step: u32,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> bool {
        if let Some(watched) = self.watched_on_steps {
            let (fingerprint, changed) = self.identifier.of_changes(machine.state(), self.keeper.recall.changes(step));
            if changed & watched == 0 {
                self.keeper.meter.generated(action);
                out.successors.push(Successor { fingerprint, handle: self.keeper.hold_recalled(step), in_model: true });
                return true;
            }
        }
        self.repeat_in_full(machine, action, step, label, out)
    }

    #[inline(never)]
    fn repeat_in_full(
        &mut self,
        machine: &mut Machine<'p>,
        action: usize,
        step: u32,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> bool {
        let start = machine.step.progress();
        let (state, arena, next) = machine.for_step();
        self.keeper.recall.apply(step, state, arena, |variable, cell| next.assign(variable, cell));
        machine.step.keep_rest(machine.context.model.variables.len() as u32);
        let taken = self.take_step(machine, action, label, out);
        machine.undo(start);
        taken.map_err(|fault| raise(out, true, fault)).is_ok()
    }

    /// Records the step that the machine holds. Violations go to `out`; an error is returned.
    #[inline]
    fn take_step(
        &mut self,
        machine: &mut Machine<'p>,
        action: usize,
        label: bool,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Fault> {
        let program = &self.checker.program;
        let (handle, changed) = self.keeper.hold(machine);
        self.keeper.meter.generated(action);
        let at = out.successors.len();
        out.successors.push(Successor { fingerprint: Fingerprint(0), handle, in_model: false });
        if !machine.step.is_complete() {
            self.keeper.mark_unassigned(machine);
            return Err(incomplete(machine, &program.actions[action].label.subject()));
        }
        let in_model = self.is_in_model(machine, changed)?;
        if in_model {
            let fingerprint = self.identifier.of_step(machine, self.keeper.last_writes())?;
            self.identifier.widen(out);
            out.successors[at] = Successor { fingerprint, handle, in_model };
        } else {
            report(self.keeper.check_rejected(machine), out)?;
        }
        for property in &program.action_properties {
            report(require(machine, property), out)?;
        }
        match &program.liveness {
            Some(labelling) if label => self.labeller.step(labelling, machine, action, in_model, out),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn is_in_model(&mut self, machine: &mut Machine<'p>, changed: Option<u64>) -> Result<bool, Fault> {
        let program = &self.checker.program;
        for constraint in &program.constraints {
            if !machine.as_successor(|machine| machine.with_prime(true, |m| holds(m, constraint, changed)))? {
                return Ok(false);
            }
        }
        for constraint in program.action_constraints.iter().filter(|_| changed.is_some()) {
            if !machine.test_root(constraint.root).map_err(|fail| machine.fault(fail, &constraint.subject))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn passes<'p>(machine: &mut Machine<'p>, guards: &[Root<'p>]) -> Res<bool> {
    guards.iter().try_fold(true, |open, &guard| Ok(open && machine.test_root(guard)?))
}

/// Sends a violation to `out`, since the search may go on after it, and passes an error on.
pub(super) fn report(result: Result<(), Fault>, out: &mut Expansion<Fault>) -> Result<(), Fault> {
    match result {
        Err(violation @ Fault::Violation(_)) => {
            raise(out, true, violation);
            Ok(())
        }
        other => other,
    }
}
