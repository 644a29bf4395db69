//! What happens to each successor as it is generated, in TLC's order.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_engine::{Expansion, Fingerprint, Raised, Successor};
use tlcrs_eval::{Fault, Machine, Subject};
use tlcrs_ir::{Optimisations, variable_bit};
use tlcrs_library::{ErrorKind, HostExt};

use super::fingerprints::{Fingerprinter, term};
use super::labels::Labeller;
use super::pending::PendingSuccessors;
use crate::caches::constraints::ConstraintCache;
use crate::caches::guards::GuardCache;
use crate::caches::keys::Keys;
use crate::caches::loop_keys::LoopKeys;
use crate::caches::successors::Writes;
use crate::caches::transitions::TransitionCheckCache;
use crate::compiled::Compiled;
use crate::plan::search::Plan;

/// Makes the successors of states by one plan.
pub(super) struct Generator<'s, 'p> {
    pub compiled: &'s Compiled<'p>,
    pub plan: &'s Plan<'p>,
    pub pending: PendingSuccessors<'s, 'p>,
    pub fingerprinter: Fingerprinter<'s, 'p>,
    pub labeller: Labeller,
    pub keys: Keys<'p>,
    pub loop_keys: LoopKeys<'p>,
    pub guards: GuardCache<'p>,
    pub constraints: ConstraintCache<'p>,
    pub transitions: TransitionCheckCache<'p>,
    pub replay: Replay,
    /// The cached steps that have been looked up and not yet taken, each after its action.
    pub waiting: Vec<(u32, u32)>,
}

/// How a cached step is taken, once the constraint cache has allowed it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Replay {
    /// Nothing is asked of a step, so its fingerprint is all that it needs.
    Unchecked,
    /// The same if the transition check cache has it.
    IfPassedBefore,
    /// Its next state is made and examined like any other.
    InFull,
}

/// The action that is running, and where its successors go.
pub(super) struct Running<'o> {
    pub action: usize,
    /// Whether its steps get the labels of a liveness question.
    pub labels: bool,
    pub out: &'o mut Expansion<Fault>,
}

impl<'s, 'p: 'v, 'v> Generator<'s, 'p> {
    pub fn new(compiled: &'s Compiled<'p>, plan: &'s Plan<'p>) -> Self {
        let statistics = &compiled.context.store.statistics;
        let (fingerprinter, constraints) = (Fingerprinter::new(compiled, plan), ConstraintCache::new(plan, statistics));
        let needs_state = !fingerprinter.is_incremental() || !constraints.is_usable || compiled.observes_search();
        let replay = match plan.transitions {
            _ if needs_state || !compiled.program.possible.is_empty() => Replay::InFull,
            _ if !plan.examines_steps => Replay::Unchecked,
            Some(_) => Replay::IfPassedBefore,
            None => Replay::InFull,
        };
        Self {
            compiled,
            plan,
            pending: PendingSuccessors::new(compiled, plan),
            fingerprinter,
            labeller: Labeller::new(compiled.program.liveness.as_ref(), plan.uses(Optimisations::WALKED_LABELS)),
            keys: Keys::new(&plan.layout, &compiled.context),
            loop_keys: LoopKeys::new(statistics),
            guards: GuardCache::new(statistics),
            constraints,
            transitions: TransitionCheckCache::new(statistics),
            replay,
            waiting: Vec::new(),
        }
    }

    /// Starts on the successors of the machine's current state. Without a seed, the random operators are
    /// seeded by the state, so that a step can be made again.
    #[inline]
    pub fn begin(&mut self, machine: &mut Machine<'p, 'v>, seed: Option<u64>) {
        let fingerprint =
            self.fingerprinter.begin(machine.state(), |variable, value| self.keys.update(variable, value, machine));
        machine.scratch.reseed(seed.unwrap_or(fingerprint));
        self.pending.begin(machine, fingerprint);
        self.transitions.state_key = self.plan.transitions.as_ref().map_or(0, |key| self.keys.key(&key.state));
    }

    /// Makes the machine's next state a successor, and says whether the expansion can go on.
    #[inline]
    pub fn take_step(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        cached_step: Option<u32>,
        running: &mut Running,
    ) -> bool {
        self.examine(machine, cached_step, running).map_err(|fault| raise(running.out, true, fault)).is_ok()
    }

    /// Violations go to the output; an error is returned.
    #[inline]
    fn examine(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        cached_step: Option<u32>,
        running: &mut Running,
    ) -> Result<(), Fault> {
        let (program, action, out) = (&self.compiled.program, running.action, &mut *running.out);
        let (handle, at) = (self.pending.hold(machine, action, cached_step), out.successors.len());
        out.successors.push(Successor { fingerprint: Fingerprint(0), handle, in_model: false });
        if !machine.next().is_complete() {
            return Err(incomplete(machine, &program.actions[action].label.subject()));
        }
        let (state, mut writes, mut changed) = (machine.state(), Writes::new(), 0);
        for (variable, new) in machine.next().writes() {
            if !state[variable as usize].is_some_and(|old| new.stands_for(old)) {
                writes.push((variable, new));
                changed |= variable_bit(variable);
            }
        }
        let in_model =
            self.satisfies_constraints(machine, &writes, changed)? && self.satisfies_action_constraints(machine)?;
        if in_model {
            let fingerprint = self.fingerprinter.of_step(machine, &writes)?;
            self.fingerprinter.widen(out);
            out.successors[at] = Successor { fingerprint, handle, in_model };
        } else {
            self.pending.meter.cut(action);
            let fingerprint = || self.fingerprinter.plain(writes.iter().copied());
            report(self.pending.check_rejected(machine, handle, &writes, changed, fingerprint), out)?;
        }
        for property in &program.action_properties {
            report(property.require(machine), out)?;
        }
        match &program.liveness {
            Some(labelling) if running.labels => {
                self.labeller.step(labelling, machine, &self.fingerprinter, (action, changed), in_model, out)
            }
            _ => Ok(()),
        }
    }

    /// Whether the next state does, given that the current one does and how the two differ.
    #[inline]
    fn satisfies_constraints(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        writes: &Writes<'v>,
        changed: u64,
    ) -> Result<bool, Fault> {
        let terms = writes.iter().map(|&(variable, new)| (variable, term(variable, new.hash())));
        if !self.constraints.is_usable || !terms.clone().all(|(variable, term)| self.constraints.allows(variable, term))
        {
            if !self.test_constraints(machine, Some(changed))? {
                return Ok(false);
            }
            terms.for_each(|(variable, term)| self.constraints.accept(variable, term));
        }
        self.count_possible(machine, false).map(|()| true)
    }

    /// Tests the constraints in the next state. With `changed`, they held before a step that changed those variables.
    pub fn test_constraints(&self, machine: &mut Machine<'p, 'v>, changed: Option<u64>) -> Result<bool, Fault> {
        for conjunct in &self.plan.constraints {
            let subject = &self.compiled.program.constraints[conjunct.formula].subject;
            let test = |machine: &mut Machine<'p, 'v>| {
                machine.truth_of(&conjunct.root, &[]).map_err(|fail| machine.fault(fail, subject))
            };
            let still_holds = changed.zip(conjunct.variables).is_some_and(|(changed, read)| changed & read == 0);
            if !still_holds && !machine.as_successor(|machine| machine.with_prime(true, test))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn satisfies_action_constraints(&self, machine: &mut Machine<'p, 'v>) -> Result<bool, Fault> {
        for constraint in &self.compiled.program.action_constraints {
            if !constraint.test(machine)? {
                return Ok(false);
            }
        }
        self.count_possible(machine, true).map(|()| true)
    }

    /// Counts the machine's step, or else its next state, for each `_POSSIBLE` predicate that holds of it.
    #[inline]
    pub fn count_possible(&self, machine: &mut Machine<'p, 'v>, of_steps: bool) -> Result<(), Fault> {
        for (predicate, count) in self.compiled.program.possible.iter().zip(&self.compiled.context.run.witnesses) {
            let holds = match (predicate.is_action, of_steps) {
                (true, true) => predicate.check.test(machine)?,
                (false, false) => {
                    machine.as_successor(|machine| machine.with_prime(true, |m| predicate.check.test(m)))?
                }
                _ => false,
            };
            count.fetch_add(u64::from(holds && !machine.scratch.quiet), Relaxed);
        }
        Ok(())
    }
}

pub(super) fn raise(out: &mut Expansion<Fault>, on_successor: bool, fault: Fault) {
    out.faults.push(Raised { after: out.successors.len(), on_successor, fault });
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

/// The error of a step, or of an initial state, that leaves variables without a value.
pub(crate) fn incomplete<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, subject: &Subject) -> Fault {
    let variables = (0..).zip(&machine.context.run.model.variables);
    let missing = variables.filter(|&(variable, _)| !machine.next().is_assigned(variable));
    let names: Vec<_> = missing.map(|(_, variable)| variable.name.clone()).collect();
    let formula = subject.name.as_deref().unwrap_or("This formula");
    let message = format!("{formula} gives no value to {}.", names.join(", "));
    let fail = machine.raise(ErrorKind::Unassigned(names), message);
    machine.fault(fail, subject)
}
