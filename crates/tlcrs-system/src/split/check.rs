//! A compiled formula together with what a report calls it.

use tlcrs_eval::{EvalError, Fault, Machine, Root, Subject};
use tlcrs_library::ErrorKind;
use tlcrs_model::Span;

#[derive(Clone)]
pub(crate) struct Check<'p> {
    pub root: Root<'p>,
    pub subject: Subject,
}

impl<'p: 'v, 'v> Check<'p> {
    /// Its truth in the machine's state or step.
    #[inline]
    pub fn test(&self, machine: &mut Machine<'p, 'v>) -> Result<bool, Fault> {
        machine.truth_of(&self.root, &[]).map_err(|fail| machine.fault(fail, &self.subject))
    }

    /// A violation unless it is true there.
    #[inline]
    pub fn require(&self, machine: &mut Machine<'p, 'v>) -> Result<(), Fault> {
        if self.test(machine)? { Ok(()) } else { Err(Fault::Violation(self.subject.clone())) }
    }
}

/// The error of a formula that cannot be checked as it is written.
pub(super) fn refusal(kind: ErrorKind, message: String, span: Span, subject: &Subject) -> Fault {
    Fault::Error(Box::new(EvalError { kind, message, span, calls: Vec::new(), subject: subject.clone() }))
}
