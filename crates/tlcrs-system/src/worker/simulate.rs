//! One step of a simulated behaviour.

use tlcrs_engine::Expansion;
use tlcrs_eval::{Fault, Machine};
use tlcrs_value::hash;

use super::generator::{Generator, Running, raise};

impl<'p: 'v, 'v> Generator<'_, 'p> {
    /// Runs actions in an order that `seed` decides, until one has a fault or a step within the
    /// constraints. Returns the last that ran.
    pub fn run_one(&mut self, machine: &mut Machine<'p, 'v>, seed: u64, out: &mut Expansion<Fault>) -> Option<usize> {
        let mut untried: Vec<usize> = (0..self.compiled.program.actions.len()).collect();
        while !untried.is_empty() {
            let action = untried.swap_remove((hash::entry(untried.len() as u64, seed) % untried.len() as u64) as usize);
            let (successors, faults) = (out.successors.len(), out.faults.len());
            if self.compiled.context.run.settings.generate {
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
    fn draw_step(&mut self, machine: &mut Machine<'p, 'v>, action: usize, out: &mut Expansion<Fault>) {
        let (faults, code) = (out.faults.len(), &self.compiled.program.actions[action]);
        let running = &mut Running { action, labels: false, out };
        machine.scratch.action = Some(action);
        machine.scratch.random_order = true;
        let walked = machine.walk_root(&code.root, &[], &mut |machine, _| {
            self.take_step(machine, None, running);
            Ok(running.out.faults.len() == faults && !running.out.successors.last().is_some_and(|last| last.in_model))
        });
        machine.scratch.random_order = false;
        if let Err(fail) = walked {
            raise(out, false, machine.fault(fail, &code.label.subject()));
        }
    }
}
