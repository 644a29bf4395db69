//! The initial states. Each is handed to the search while the walker still holds it.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_engine::{Admit, Drain, Expansion, Fingerprint, Handle, Position, Successor, Turn};
use tlcrs_eval::{Fault, Machine, State, Subject};

use super::audit;
use super::generator::{Generator, incomplete, raise, report};
use crate::plan::conjuncts::ConjunctSet;
use crate::split::check::Check;

/// The initial state that the walker has reached.
struct Reached<'a, 's, 'p, 'v> {
    machine: &'a mut Machine<'p, 'v>,
    generator: &'a mut Generator<'s, 'p>,
    state: State<'v>,
}

impl<'p: 'v, 'v> Generator<'_, 'p> {
    pub fn initial(&mut self, machine: &mut Machine<'p, 'v>, out: &mut Expansion<Fault>, drain: &mut Drain<'_, Fault>) {
        machine.scratch.position = Position::default();
        machine.scratch.path.clear();
        machine.scratch.action = None;
        machine.scratch.reseed(0);
        if let Some(Check { root, subject }) = &self.compiled.program.init {
            let walked = machine.with_prime(true, |machine| {
                machine.walk_root(root, &[], &mut |machine, _| {
                    let turn = machine.scratch.share.as_mut().map_or(Turn::Take, |share| share.state());
                    if turn != Turn::Take {
                        return Ok(turn == Turn::Skip);
                    }
                    let mut reached = Reached { state: machine.next_state(), machine, generator: self };
                    let is_sound = reached.examine(subject, out).map_err(|fault| raise(out, true, fault)).is_ok();
                    Ok(drain(&mut reached, out) && is_sound)
                })
            });
            if let Err(fault) = walked.and_then(|_| machine.check_audit()).map_err(|fail| machine.fault(fail, subject))
            {
                raise(out, false, fault);
            }
        }
        if !out.faults.is_empty() {
            drain(&mut Reached { state: machine.state(), machine, generator: self }, out);
        }
    }
}

impl<'p: 'v, 'v> Reached<'_, '_, 'p, 'v> {
    fn examine(&mut self, init: &Subject, out: &mut Expansion<Fault>) -> Result<(), Fault> {
        let (machine, generator, at) = (&mut *self.machine, &mut *self.generator, out.successors.len());
        out.successors.push(Successor { fingerprint: Fingerprint(0), handle: Handle(0), in_model: false });
        if !machine.next().is_complete() {
            return Err(incomplete(machine, init));
        }
        if !generator.test_constraints(machine, None)? {
            generator.compiled.initial_cut.fetch_add(u64::from(!machine.scratch.quiet), Relaxed);
            return report(self.check(), out);
        }
        generator.count_possible(machine, false)?;
        let fingerprint = generator.fingerprinter.of_next_state(machine)?;
        generator.fingerprinter.widen(out);
        out.successors[at] = Successor { fingerprint, handle: Handle(0), in_model: true };
        Ok(())
    }

    fn check(&mut self) -> Result<(), Fault> {
        self.generator.pending.check_invariants(self.machine, self.state, (ConjunctSet::MAX, None))?;
        if self.generator.compiled.plain_plan.is_some() {
            audit::invariants(self.generator, self.machine, self.state)?;
        }
        let mut properties = self.generator.compiled.program.initial_properties.iter();
        self.machine
            .in_state(self.state, |machine| machine.as_successor(|m| properties.try_for_each(|it| it.require(m))))
    }
}

impl<'p: 'v, 'v> Admit<Fault> for Reached<'_, '_, 'p, 'v> {
    fn admit(&mut self, handle: Handle, stored: &mut Vec<u64>) -> Result<(), Fault> {
        self.store(handle, stored);
        self.check()
    }

    fn store(&mut self, _: Handle, stored: &mut Vec<u64>) {
        let state = self.machine.arena.alloc_slice(self.state);
        self.generator.pending.encode(state, stored);
        self.state = state;
    }
}
