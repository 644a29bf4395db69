//! Negation normal form, with the simplifications that bring out `[]<>p` and `<>[]p`.

use crate::formula::Formula::{self, Always, And, Constant, Eventually, Not, Or, State, Step};

/// What a formula reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Reads {
    pub state: bool,
    pub step: bool,
    pub future: bool,
}

pub(super) fn reads(formula: &Formula) -> Reads {
    fn visit(formula: &Formula, reads: &mut Reads) {
        match formula {
            Constant(_) => {}
            State(_) => reads.state = true,
            Step(_) => reads.step = true,
            Not(inner) => visit(inner, reads),
            And(parts) | Or(parts) => parts.iter().for_each(|part| visit(part, reads)),
            Always(_) | Eventually(_) => reads.future = true,
        }
    }
    let mut reads = Reads::default();
    visit(formula, &mut reads);
    reads
}

/// Whether a formula holds, given one label for all its predicates at all times.
pub(super) fn holds(formula: &Formula, label: &[u64]) -> bool {
    match formula {
        Constant(truth) => *truth,
        State(bit) | Step(bit) => label[*bit as usize / 64] >> (bit % 64) & 1 == 1,
        Not(inner) => !holds(inner, label),
        And(parts) => parts.iter().all(|part| holds(part, label)),
        Or(parts) => parts.iter().any(|part| holds(part, label)),
        Always(inner) | Eventually(inner) => holds(inner, label),
    }
}

/// The normal form of a formula if `positive`, and else of its negation.
pub(super) fn normal(formula: &Formula, positive: bool) -> Formula {
    let each = |parts: &[Formula]| parts.iter().map(|part| normal(part, positive)).collect();
    match (formula, positive) {
        (Constant(truth), _) => Constant(*truth == positive),
        (State(_) | Step(_), true) => formula.clone(),
        (State(_) | Step(_), false) => Not(formula.clone().into()),
        (Not(inner), _) => normal(inner, !positive),
        (And(parts), true) | (Or(parts), false) => and(each(parts)),
        (Or(parts), true) | (And(parts), false) => or(each(parts)),
        (Always(inner), true) | (Eventually(inner), false) => always(normal(inner, positive)),
        (Eventually(inner), true) | (Always(inner), false) => eventually(normal(inner, positive)),
    }
}

/// The `p` of `[]<>p`.
pub(super) fn recurrence(formula: &Formula) -> Option<&Formula> {
    let Always(inner) = formula else { return None };
    eventuality(inner)
}

/// The `p` of `<>[]p`.
pub(super) fn persistence(formula: &Formula) -> Option<&Formula> {
    match eventuality(formula)? {
        Always(inner) => Some(inner),
        _ => None,
    }
}

/// The `p` of `<>p`.
pub(super) fn eventuality(formula: &Formula) -> Option<&Formula> {
    match formula {
        Eventually(inner) => Some(inner),
        _ => None,
    }
}

pub(super) fn conjuncts(formula: Formula) -> Vec<Formula> {
    match formula {
        And(parts) => parts,
        Constant(true) => Vec::new(),
        other => vec![other],
    }
}

pub(super) fn disjuncts(formula: Formula) -> Vec<Formula> {
    match formula {
        Or(parts) => parts,
        Constant(false) => Vec::new(),
        other => vec![other],
    }
}

pub(super) fn and(parts: Vec<Formula>) -> Formula {
    let mut parts: Vec<_> = parts.into_iter().flat_map(conjuncts).collect();
    merge(&mut parts, persistence, |all| eventually(always(and(all))));
    junction(parts, true, And)
}

pub(super) fn or(parts: Vec<Formula>) -> Formula {
    let mut parts: Vec<_> = parts.into_iter().flat_map(disjuncts).collect();
    merge(&mut parts, eventuality, |all| eventually(or(all)));
    merge(&mut parts, recurrence, |all| always(eventually(or(all))));
    junction(parts, false, Or)
}

/// Replaces the parts that have one shape around a formula without a future by a single one.
fn merge(parts: &mut Vec<Formula>, shape: fn(&Formula) -> Option<&Formula>, join: fn(Vec<Formula>) -> Formula) {
    let core = |part: &Formula| shape(part).filter(|core| !reads(core).future).cloned();
    let cores: Vec<_> = parts.iter().filter_map(core).collect();
    if cores.len() > 1 {
        parts.retain(|part| core(part).is_none());
        parts.push(join(cores));
    }
}

fn junction(mut parts: Vec<Formula>, unit: bool, join: fn(Vec<Formula>) -> Formula) -> Formula {
    if parts.contains(&Constant(!unit)) {
        return Constant(!unit);
    }
    match parts.len() {
        0 | 1 => parts.pop().unwrap_or(Constant(unit)),
        _ => join(parts),
    }
}

fn always(formula: Formula) -> Formula {
    match formula {
        Constant(_) | Always(_) => formula,
        _ if persistence(&formula).is_some() => formula,
        And(parts) if parts.iter().any(|part| reads(part).future) => and(parts.into_iter().map(always).collect()),
        _ => Always(formula.into()),
    }
}

fn eventually(formula: Formula) -> Formula {
    match formula {
        Constant(_) | Eventually(_) => formula,
        _ if recurrence(&formula).is_some() => formula,
        Or(parts) if parts.iter().any(|part| reads(part).future) => or(parts.into_iter().map(eventually).collect()),
        _ => Eventually(formula.into()),
    }
}
