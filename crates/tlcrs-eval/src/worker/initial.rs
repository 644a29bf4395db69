//! The initial states. Each is handed to the search while the walker still holds it.

use tlcrs_engine::{Admit, Drain, Expansion, Fingerprint, Handle, Position, Successor};
use tlcrs_value::Cell;

use super::Generator;
use super::admit::{Keeper, require};
use super::expand::{incomplete, raise, report};
use crate::machine::Machine;
use crate::plan::Conjuncts;
use crate::split::{Check, Program};
use crate::{Fault, Subject};

/// The initial state that the walker has reached.
struct Reached<'a, 's, 'p> {
    machine: &'a mut Machine<'p>,
    keeper: &'a mut Keeper<'s, 'p>,
    program: &'s Program<'p>,
    cells: &'a mut Vec<Cell>,
}

impl<'p> Generator<'_, 'p> {
    pub(super) fn initial(
        &mut self,
        machine: &mut Machine<'p>,
        out: &mut Expansion<Fault>,
        drain: &mut Drain<'_, Fault>,
    ) {
        let program = &self.checker.program;
        let mut cells = Vec::new();
        machine.position = Position::default();
        machine.scratch.path.clear();
        machine.scratch.action = None;
        machine.scratch.reseed(0);
        if let Some(Check { root, subject }) = &program.init {
            let walked = machine.with_prime(true, |machine| {
                machine.walk_root(*root, None, &mut |machine| {
                    machine.next_state(&mut cells)?;
                    let taken = self.take_initial(machine, subject, &mut cells, out);
                    let sound = taken.map_err(|fault| raise(out, true, fault)).is_ok();
                    let mut reached = Reached { machine, keeper: &mut self.keeper, program, cells: &mut cells };
                    Ok(drain(&mut reached, out) && sound)
                })
            });
            if let Err(fail) = walked {
                raise(out, false, machine.fault(fail, subject));
            }
        }
        if !out.faults.is_empty() {
            drain(&mut Reached { machine, keeper: &mut self.keeper, program, cells: &mut cells }, out);
        }
    }

    fn take_initial(
        &mut self,
        machine: &mut Machine<'p>,
        init: &Subject,
        cells: &mut Vec<Cell>,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Fault> {
        let at = out.successors.len();
        out.successors.push(Successor { fingerprint: Fingerprint(0), handle: Handle(0), in_model: false });
        if !machine.step.is_complete() {
            return Err(incomplete(machine, init));
        }
        if !self.is_in_model(machine, None)? {
            let program = &self.checker.program;
            return report(Reached { machine, keeper: &mut self.keeper, program, cells }.check(), out);
        }
        let fingerprint = self.identifier.of_next_state(machine)?;
        self.identifier.widen(out);
        out.successors[at] = Successor { fingerprint, handle: Handle(0), in_model: true };
        Ok(())
    }
}

impl Reached<'_, '_, '_> {
    fn check(&mut self) -> Result<(), Fault> {
        self.machine.in_state(self.cells, |machine| {
            machine.as_successor(|machine| {
                self.keeper.check_invariants(machine, Conjuncts::MAX)?;
                self.program.initial_properties.iter().try_for_each(|property| require(machine, property))
            })
        })
    }
}

impl Admit<Fault> for Reached<'_, '_, '_> {
    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), Fault> {
        self.store(handle, state);
        self.check()
    }

    fn store(&mut self, _: Handle, state: &mut Vec<u64>) {
        self.machine.in_state(self.cells, |machine| self.keeper.encode(machine, state));
    }
}
