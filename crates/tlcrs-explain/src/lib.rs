//! Says why a run failed, in the terms of the spec.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! It goes down through the model's expressions, and asks the interpreter for the value of each
//! part in the states of the counterexample. It changes no verdict: what it cannot evaluate, or
//! cannot find false a second time, it leaves out.
#![forbid(unsafe_code)]

mod culprit;
mod cycle;
mod disabled;
mod formulas;
mod guards;
mod misfit;
mod probe;
mod refinement;
mod section;
mod terms;
mod unassigned;
mod wording;

use tlcrs_eval::{Fault, Role};
use tlcrs_library::ErrorKind;
use tlcrs_system::Checker;

pub use disabled::Sought;
use probe::Probe;
pub use section::{Point, Question, Section, Term, Topic};

/// Explains a counterexample, given as its stored states. A false ASSUME has none.
pub fn explain(checker: &Checker, question: Question<'_>, trace: &[&[u64]]) -> Vec<Section> {
    probing(checker, trace, |probe| match question {
        Question::Fault(Fault::Violation(subject)) => probe.formula(subject, Some(false)).unwrap_or_default(),
        Question::Fault(Fault::Error(error)) => match (&error.kind, error.subject.role) {
            (ErrorKind::Unassigned(names), Role::Next) => Vec::from_iter(probe.unassigned(&error.subject, names)),
            _ => probe.formula(&error.subject, None).unwrap_or_default(),
        },
        Question::Deadlock => probe.deadlock(),
        Question::Liveness { subjects, back } => probe.lasso(subjects, back),
    })
}

/// What keeps an action from being taken in the last of these states; without one, what keeps each action
/// that is disabled there. It also says how far the action gets: of two states, that is greater for the nearer miss.
pub fn why_disabled(checker: &Checker, sought: Option<Sought<'_>>, trace: &[&[u64]]) -> (Vec<Point>, Vec<usize>) {
    probing(checker, trace, |probe| {
        let points = match sought {
            Some(sought) => probe.disabled(sought),
            None => {
                let actions = probe.actions();
                probe.guards(&actions, trace.len() - 1)
            }
        };
        (points, std::mem::take(&mut probe.furthest))
    })
}

/// Runs `work` so that it leaves no trace: a POSTCONDITION may yet read the registers, and a
/// spec's programs must not run again.
fn probing<T: Default>(checker: &Checker, trace: &[&[u64]], work: impl FnOnce(&mut Probe) -> T) -> T {
    if checker.context().run.settings.allow_exec {
        return T::default();
    }
    let registers = checker.context().run.registers.lock().clone();
    let result = work(&mut Probe::new(checker.context(), trace));
    *checker.context().run.registers.lock() = registers;
    result
}
