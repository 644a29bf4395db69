//! What happens to each successor as it is generated, in TLC's order.

use tlcrs_engine::{Expansion, Fingerprint, Position, Raised, Successor};

use super::Generator;
use super::actions::Run;
use super::admit::{holds, require};
use super::identify::term;
use super::labels::Labeller;
use super::possible;
use crate::machine::Machine;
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
        self.keys.refresh(machine);
        self.precedents.state_key = self.checker.plan.steps.as_ref().map_or(0, |view| self.keys.key(&view.recipe));
    }

    /// Records the step that the machine holds, and says whether the expansion can go on.
    #[inline]
    pub(super) fn take_step(&mut self, machine: &mut Machine<'p>, run: &mut Run) -> bool {
        self.examine(machine, run).map_err(|fault| raise(run.out, true, fault)).is_ok()
    }

    /// Violations go to the run's output; an error is returned.
    #[inline]
    fn examine(&mut self, machine: &mut Machine<'p>, run: &mut Run) -> Result<(), Fault> {
        let (action, label, out) = (run.action, run.label, &mut *run.out);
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
            Some(labelling) if label => Labeller::step(labelling, machine, action, changed, in_model, out),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn is_in_model(&mut self, machine: &mut Machine<'p>, changed: Option<u64>) -> Result<bool, Fault> {
        let program = &self.checker.program;
        let writes =
            self.keeper.last_writes().iter().map(|&(variable, cell)| (variable, term(variable as usize, cell)));
        let fenced = changed.is_some_and(|changed| {
            self.fence.ignores(changed)
                || changed != 0 && writes.clone().all(|(variable, term)| self.fence.allows(variable, term))
        });
        for constraint in program.constraints.iter().filter(|_| !fenced) {
            if !machine.as_successor(|machine| machine.with_prime(true, |m| holds(m, constraint, changed)))? {
                return Ok(false);
            }
        }
        if !fenced {
            writes.for_each(|(variable, term)| self.fence.accept(variable, term));
        }
        if !program.possible.is_empty() {
            possible::count(machine, &program.possible, false)?;
        }
        for constraint in program.action_constraints.iter().filter(|_| changed.is_some()) {
            if !machine.test_root(constraint.root).map_err(|fail| machine.fault(fail, &constraint.subject))? {
                return Ok(false);
            }
        }
        if !program.possible.is_empty() && changed.is_some() {
            possible::count(machine, &program.possible, true)?;
        }
        Ok(true)
    }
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
