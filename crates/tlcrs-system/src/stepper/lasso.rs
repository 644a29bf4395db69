//! Judges one endless behaviour by the spec's fairness and its liveness properties.

use tlcrs_engine::Word;
use tlcrs_eval::{Fault, Machine, Subject};
use tlcrs_model::Span;

use crate::split::liveness::{Labelling, Source};

/// What the temporal formulas make of an endless behaviour.
pub enum Endless {
    /// It is a behaviour of the spec, and violates these conjuncts of the properties. There may be none.
    Violates(Vec<Subject>),
    /// It breaks the spec's fairness: this WF or SF, or else another temporal conjunct.
    Unfair(Option<Span>),
}

/// The bits of the state predicates, and those of the action predicates.
type Labels = [Vec<u64>; 2];

/// The labels of the machine's state, and of the step from it to `next`.
pub(super) fn labels<'p: 'v, 'v>(
    machine: &mut Machine<'p, 'v>,
    labelling: &Labelling<'p>,
    next: &[u64],
) -> Result<Labels, Fault> {
    let states = bits(machine, &labelling.states)?;
    let next = machine.decode(next);
    machine.assign_rest(next);
    Ok([states, bits(machine, &labelling.steps)?])
}

fn bits<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, predicates: &[Source<'p>]) -> Result<Vec<u64>, Fault> {
    let mut words = vec![0; predicates.len().div_ceil(64)];
    for (predicate, source) in predicates.iter().enumerate() {
        let holds = match source {
            Source::Evaluated(check) | Source::Walked(check, _) => check.test(machine)?,
            Source::Initially(check) => machine.scratch.position.level == 1 && check.test(machine)?,
            Source::Successors => unreachable!("a stepper's model is compiled without shared fairness"),
        };
        words[predicate / 64] |= u64::from(holds) << (predicate % 64);
    }
    Ok(words)
}

pub(super) fn judge(labelling: &Labelling<'_>, labels: &[Labels], cycle: usize) -> Endless {
    let column = |side: usize| labels.iter().map(|own| &own[side][..]).collect();
    let (word, question) = (Word { states: column(0), steps: column(1), cycle }, &labelling.question);
    if let Some(fairness) = question.fairness.iter().find(|fairness| !word.is_fair(fairness)) {
        let enabled = labelling.states[fairness.enabled as usize].check();
        return Endless::Unfair(enabled.map(|check| check.subject.span));
    }
    if !question.assumptions.iter().all(|formula| word.truth(formula)[0]) {
        return Endless::Unfair(None);
    }
    let properties = question.properties.iter().zip(&labelling.subjects);
    Endless::Violates(properties.filter(|(formula, _)| !word.truth(formula)[0]).map(|(_, it)| it.clone()).collect())
}
