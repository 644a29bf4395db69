//! `_POSSIBLE`: predicates that some state or step must satisfy.

use std::sync::atomic::Ordering::Relaxed;

use crate::machine::Machine;
use crate::split::{Check, Possible};
use crate::{Checker, Fault, Role, Subject};

/// Counts the machine's step, or with `of_steps` false its next state, for each predicate that holds of it.
pub(super) fn count<'p>(machine: &mut Machine<'p>, predicates: &[Possible<'p>], of_steps: bool) -> Result<(), Fault> {
    for (index, predicate) in predicates.iter().enumerate().filter(|(_, predicate)| predicate.is_action == of_steps) {
        let Check { root, subject } = &predicate.check;
        let holds = match of_steps {
            true => machine.test_root(*root),
            false => machine.as_successor(|machine| machine.with_prime(true, |machine| machine.test_root(*root))),
        };
        if holds.map_err(|fail| machine.fault(fail, subject))? && !machine.scratch.quiet {
            machine.context.witnesses[index].fetch_add(1, Relaxed);
        }
    }
    Ok(())
}

impl Checker<'_> {
    /// The first `_POSSIBLE` predicate that has held nowhere so far, as a postcondition.
    pub fn without_witness(&self) -> Option<Subject> {
        let mut counted = self.program.possible.iter().zip(&self.context.witnesses);
        let (predicate, _) = counted.find(|(_, count)| count.load(Relaxed) == 0)?;
        Some(Subject { role: Role::Postcondition, ..predicate.check.subject.clone() })
    }
}
