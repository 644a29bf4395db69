//! Splitting "some fair behaviour satisfies this formula" into cases with small tableaux.

use crate::formula::Formula::{self, Always, Constant, Eventually, Not, Or, State, Step};
use crate::formula::{Fairness, Liveness};
use crate::liveness::normal::{and, conjuncts, disjuncts, eventuality, normal, or, persistence, reads, recurrence};

/// Disjunctions are multiplied out until there are about this many cases.
const CASES: usize = 64;

/// A kind of step: one whose state satisfies `state`, or that itself satisfies `step`.
#[derive(Clone)]
pub(super) struct StepPattern {
    pub state: Formula,
    pub step: Formula,
}

/// A Streett acceptance condition. For `SF_v(A)` the trigger is `ENABLED <<A>>_v` and the response `<<A>>_v`.
/// If `trigger` occurs infinitely often, or there is none, then so must `response`.
#[derive(Clone)]
pub(super) struct Condition {
    pub trigger: Option<StepPattern>,
    pub response: StepPattern,
}

/// A set of behaviours to look for.
pub(super) struct Case {
    /// What is asked of their cycles, apart from the spec's fairness.
    pub conditions: Vec<Condition>,
    /// What is asked of their first state alone. In the tableau it would double the product.
    pub at_start: Formula,
    /// The rest, for the tableau.
    pub formula: Formula,
    /// A formula that some suffix satisfies exactly when the behaviour satisfies `formula`. Since
    /// every node is reachable, the search for cycles can then start anywhere and skip the way there.
    pub suffix: Option<Formula>,
}

impl StepPattern {
    fn of(formula: &Formula) -> Option<Self> {
        let (mut state, mut step) = (Vec::new(), Vec::new());
        for part in disjuncts(formula.clone()) {
            let reads = reads(&part);
            match (reads.state, reads.step, reads.future) {
                (_, false, false) => state.push(part),
                (false, true, false) => step.push(part),
                _ => return None,
            }
        }
        let (state, step) = (or(state), or(step));
        Some(Self { state, step })
    }
}

impl Condition {
    pub fn fairness(fairness: &Fairness) -> Self {
        let (enabled, step) = (State(fairness.enabled), Step(fairness.taken));
        let (trigger, state) = if fairness.strong {
            let trigger = StepPattern { state: enabled, step: Constant(false) };
            (Some(trigger), Constant(false))
        } else {
            (None, Not(enabled.into()))
        };
        let response = StepPattern { state, step };
        Self { trigger, response }
    }

    /// Recognises `[]<>q` and `<>[]p \/ []<>q`.
    fn of(formula: &Formula) -> Option<Self> {
        let (trigger, recurring) = match formula {
            Or(parts) if parts.len() == 2 => {
                let settled = parts.iter().find_map(persistence)?;
                let trigger = StepPattern::of(&normal(settled, false))?;
                (Some(trigger), parts.iter().find_map(recurrence)?)
            }
            _ => (None, recurrence(formula)?),
        };
        let response = StepPattern::of(recurring)?;
        Some(Self { trigger, response })
    }
}

/// The cases of the behaviours that satisfy the assumptions and violate `property`.
pub(super) fn split_cases(question: &Liveness, property: &Formula) -> Vec<Case> {
    let assumptions = question.assumptions.iter().map(|part| normal(part, true));
    let all = [normal(property, false)].into_iter().chain(assumptions);
    let mut cases = Vec::new();
    split(and(all.collect()), Vec::new(), CASES, &mut cases);
    cases
}

fn split(formula: Formula, mut conditions: Vec<Condition>, budget: usize, cases: &mut Vec<Case>) {
    if formula == Constant(false) {
        return;
    }
    let mut rest = conjuncts(formula);
    rest.retain(|part| Condition::of(part).map(|found| conditions.push(found)).is_none());
    let choice = (rest.iter()).position(|part| matches!(part, Or(_)) && reads(part).future);
    let Some(choice) = choice.filter(|_| budget > 0) else {
        let (rest, at_start): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|part| reads(part).future || reads(part).step);
        let suffix = suffix(&rest).filter(|_| at_start.is_empty());
        // Left unsimplified, so that its tableau leads into the very states of the suffix's.
        let eventually = |suffix: Formula| Eventually(suffix.into());
        let formula = suffix.clone().map_or_else(|| and(rest), eventually);
        return cases.push(Case { conditions, at_start: and(at_start), formula, suffix });
    };
    let alternatives = disjuncts(rest.remove(choice));
    let budget = budget / alternatives.len();
    for alternative in alternatives {
        let all = [alternative].into_iter().chain(rest.iter().cloned());
        split(and(all.collect()), conditions.clone(), budget, cases);
    }
}

/// See [`Case::suffix`]. No prefix has a bearing on `<>[]p` or `[]<>p`.
fn suffix(conjuncts: &[Formula]) -> Option<Formula> {
    let is_prefix_independent = |part: &Formula| persistence(part).or(recurrence(part)).is_some();
    let (mut parts, others): (Vec<_>, Vec<_>) = conjuncts.iter().cloned().partition(is_prefix_independent);
    match &others[..] {
        [] => {
            for part in &mut parts {
                if let Some(settled) = persistence(part) {
                    *part = Always(settled.clone().into());
                }
            }
        }
        [only] => parts.push(eventuality(only)?.clone()),
        _ => return None,
    }
    Some(and(parts))
}
