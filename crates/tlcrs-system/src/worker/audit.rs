//! `--audit`: expands each state a second time without any cache, and checks each invariant in full.

use tlcrs_engine::{Expansion, Successor};
use tlcrs_eval::{Fault, Machine, State, Subject, is_same};
use tlcrs_ir::Optimisations;

use super::generator::{Generator, raise};

/// What can make successors differ, and what can hide a violation of an invariant.
const OF_STEPS: Optimisations = Optimisations::GUARDS
    .union(Optimisations::SUCCESSORS)
    .union(Optimisations::CONSTRAINTS)
    .union(Optimisations::REJECTED)
    .union(Optimisations::ORBITS)
    .union(Optimisations::IMAGES)
    .union(Optimisations::VIEWS)
    .union(Optimisations::WALKED_LABELS)
    .union(OF_INVARIANTS);
const OF_INVARIANTS: Optimisations =
    Optimisations::SKIP_UNAFFECTED.union(Optimisations::INVARIANT_GROUPS).union(Optimisations::INCREMENTS);

/// Runs `expand` with both generators, and raises an error after the first one's successors if they differ.
#[cold]
pub(super) fn expand<'s, 'p: 'v, 'v, T>(
    [fast, plain]: [&mut Generator<'s, 'p>; 2],
    machine: &mut Machine<'p, 'v>,
    out: &mut Expansion<Fault>,
    expand: impl Fn(&mut Generator<'s, 'p>, &mut Machine<'p, 'v>, &mut Expansion<Fault>) -> T,
) -> T {
    let (quiet, mut expected) = (std::mem::replace(&mut machine.scratch.quiet, true), Expansion::default());
    expand(plain, machine, &mut expected);
    machine.scratch.quiet = quiet;
    let before = (out.successors.len(), out.faults.len(), out.state_labels.len(), out.step_labels.len());
    let result = expand(fast, machine, out);
    let mut differs = |(found, expected): (&Successor, &Successor)| {
        let states = (fast.pending.build(machine, found.handle).0, plain.pending.build(machine, expected.handle).0);
        !is_same(states.0, states.1) || (found.fingerprint, found.in_model) != (expected.fingerprint, expected.in_model)
    };
    let (found, faults) = (&out.successors[before.0..], out.faults.len() - before.1);
    let difference = match found.iter().zip(&expected.successors).position(&mut differs) {
        Some(at) => Some(format!("successor {} of the last state is not the one that the plain way gives", at + 1)),
        None if found.len() != expected.successors.len() => Some(format!(
            "the last state has {} successors, but {} the plain way",
            found.len(),
            expected.successors.len()
        )),
        None if faults != expected.faults.len() => Some(format!(
            "the steps from the last state have {faults} violations or errors, but {} the plain way",
            expected.faults.len()
        )),
        None => (out.state_labels[before.2..] != expected.state_labels
            || out.step_labels[before.3..] != expected.step_labels)
            .then(|| "a liveness predicate has another truth the plain way, on a step from the last state".to_owned()),
    };
    let subject = &fast.compiled.program.init.as_ref().expect("a search has an Init").subject;
    if let Err(fault) = conclude(machine, OF_STEPS, difference, subject) {
        raise(out, false, fault);
    }
    result
}

/// Checks that the invariants do hold in a state that has passed.
#[cold]
pub(super) fn invariants<'p: 'v, 'v>(
    generator: &Generator<'_, 'p>,
    machine: &mut Machine<'p, 'v>,
    state: State<'v>,
) -> Result<(), Fault> {
    generator.compiled.program.invariants.iter().try_for_each(|invariant| {
        let holds =
            machine.in_state(state, |machine| machine.as_successor(|machine| machine.truth_of(&invariant.root, &[])));
        let difference = (!matches!(holds, Ok(true)))
            .then_some("an invariant has passed in the last state, but does not when it is evaluated");
        conclude(machine, OF_INVARIANTS, difference.map(str::to_owned), &invariant.subject)
    })
}

/// The error of this difference, or of one that the interpreter has found in its own caches.
fn conclude<'p: 'v, 'v>(
    machine: &mut Machine<'p, 'v>,
    suspects: Optimisations,
    difference: Option<String>,
    subject: &Subject,
) -> Result<(), Fault> {
    let result = machine
        .check_audit()
        .and_then(|()| difference.map_or(Ok(()), |it| Err(machine.audit_failed(suspects, subject.span, &it))));
    result.map_err(|fail| machine.fault(fail, subject))
}
