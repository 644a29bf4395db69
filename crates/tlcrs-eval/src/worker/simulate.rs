//! One step of a simulated behaviour.

use tlcrs_engine::Expansion;
use tlcrs_value::hash;

use super::Generator;
use super::actions::Run;
use super::expand::raise;
use crate::Fault;
use crate::machine::Machine;

impl<'p> Generator<'_, 'p> {
    /// Runs actions in an order that `seed` decides, until one has a fault or a step within the
    /// constraints. Returns the last that ran.
    pub(super) fn run_one(
        &mut self,
        machine: &mut Machine<'p>,
        seed: u64,
        out: &mut Expansion<Fault>,
    ) -> Option<usize> {
        let mut untried: Vec<usize> = (0..self.checker.program.actions.len()).collect();
        while !untried.is_empty() {
            let action = untried.swap_remove((hash::entry(untried.len() as u64, seed) % untried.len() as u64) as usize);
            let (successors, faults) = (out.successors.len(), out.faults.len());
            if self.checker.context.settings.generate {
                self.draw_step(machine, action, out);
            } else {
                self.run_action(machine, action, out);
            }
            if out.faults.len() > faults || out.successors[successors..].iter().any(|successor| successor.in_model) {
                return Some(action);
            }
        }
        None
    }

    /// Makes an action's steps in a random order, up to the first that is within the constraints.
    fn draw_step(&mut self, machine: &mut Machine<'p>, action: usize, out: &mut Expansion<Fault>) {
        let (faults, code) = (out.faults.len(), &self.checker.program.actions[action]);
        let run = &mut Run { action, label: false, out };
        machine.scratch.action = Some(action);
        machine.scratch.random_order = true;
        let walked = machine.walk_root(code.root, None, &mut |machine| {
            self.take_step(machine, run);
            Ok(run.out.faults.len() == faults && !run.out.successors.last().is_some_and(|last| last.in_model))
        });
        machine.scratch.random_order = false;
        if let Err(fail) = walked {
            raise(out, false, machine.fault(fail, &code.label.subject()));
        }
    }
}
