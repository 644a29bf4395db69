//! Whether an outcome of tlcrs is right.

use tlcrs::{Limit, Outcome, Trace, Verdict, ViolationKind};
use tlcrs_model::Model;

use crate::evaluate::{Evaluator, any};
use crate::fault::{Fault, Result, error, unsupported};
use crate::problem::Problem;
use crate::search::{Counts, Event, Finding, Limits, search};
use crate::value::Value;

/// What the reference makes of an outcome.
#[derive(Debug)]
pub enum Judgement {
    /// It has the same result.
    Agrees,
    /// It cannot tell, because of this.
    Abstains(String),
    /// It has another result, and this says how they differ.
    Disagrees(String),
}

/// A model that the reference has searched.
pub struct Reference<'m> {
    model: &'m Model,
    limits: Limits,
    findings: Vec<Finding<'m>>,
}

impl<'m> Reference<'m> {
    /// Searches a model. Call this, and the rest, [on a large stack](crate::on_large_stack).
    pub fn search(model: &'m Model, limits: Limits) -> Self {
        Self { model, limits, findings: findings(model, limits, false) }
    }

    /// The config's invariants and properties that fail, in the order in which the search finds that.
    pub fn failing_claims(&self) -> Vec<&'m str> {
        self.findings.iter().filter_map(|finding| finding.claim).collect()
    }

    /// How many distinct states it has found when the last of those fails.
    pub fn states_before_last_failure(&self) -> u64 {
        self.findings.iter().rfind(|finding| finding.claim.is_some()).map_or(0, |finding| finding.counts.distinct)
    }

    /// Why the reference has no result for the config without these claims, if it has none.
    pub fn abstains(&self, left_out: &[&str]) -> Option<String> {
        match &first_finding(&self.findings, left_out).event {
            Event::Fault(Fault::Unsupported(what)) => Some(what.clone()),
            Event::Fault(Fault::Unlistable) => Some("a set that cannot be listed".into()),
            _ => None,
        }
    }

    /// Judges the outcome of a check that had the same limit on states, and whose config was the
    /// model's without some invariants and properties.
    pub fn judge(&self, outcome: &Outcome, left_out: &[&str]) -> Judgement {
        let expected = first_finding(&self.findings, left_out);
        let is_at_point = |finding: &Finding| matches!(finding.event, Event::Fault(Fault::ErrorAtPoint));
        let is_error = matches!(outcome.verdict, Verdict::Error(_));
        match self.abstains(left_out) {
            Some(reason) => Judgement::Abstains(reason),
            _ if is_same(expected, outcome) => match self.validate(outcome) {
                Err(Fault::Error(flaw)) => Judgement::Disagrees(format!("the trace is no counterexample: {flaw}")),
                Err(_) => Judgement::Abstains("a trace that cannot be read".into()),
                Ok(()) => Judgement::Agrees,
            },
            // Whether tlcrs computes the points of a function that nothing applies is its own choice.
            _ if is_at_point(expected)
                || is_error && is_at_point(first_finding(&findings(self.model, self.limits, true), left_out)) =>
            {
                Judgement::Abstains("an error at a point of a function".into())
            }
            _ => Judgement::Disagrees(format!("the reference finds {expected:?}")),
        }
    }

    /// Checks that the trace is a behaviour of the spec, and ends in what the verdict says.
    fn validate(&self, outcome: &Outcome) -> Result<()> {
        let (Verdict::Violated(_) | Verdict::Deadlock, Some(trace)) = (&outcome.verdict, &outcome.trace) else {
            return Ok(());
        };
        let evaluator = &Evaluator::new(self.model, self.limits.work, false);
        let problem = Problem::new(evaluator)?;
        let states = states_of(evaluator, trace)?;
        let predecessor = |position: usize| position.checked_sub(1).map(|before| &states[before][..]);
        let successors = |from| {
            let mut found = Vec::new();
            // An error after the step that the trace takes is one that the search did not come to.
            let _ =
                evaluator.states(if Option::is_some(&from) { &problem.next } else { &problem.init }, from, &mut found);
            found
        };
        let last = states.len() - 1;
        for (position, state) in states.iter().enumerate() {
            if !successors(predecessor(position)).contains(state) {
                return error(format!("no step leads to state {}", position + 1));
            }
            if position < last && !problem.allows(evaluator, predecessor(position), state)? {
                return error(format!("a constraint excludes state {}", position + 1));
            }
        }
        let ends_so = match outcome.verdict.violated() {
            [] => successors(Some(&states[last])).is_empty(),
            names => {
                let claims = problem.claims.iter().filter(|claim| claim.name == names[0]);
                any(claims, |claim| Ok(!claim.holds(evaluator, predecessor(last), &states[last])?))?
            }
        };
        if ends_so { Ok(()) } else { error("nothing is wrong with its last state") }
    }
}

fn findings(model: &Model, limits: Limits, eager: bool) -> Vec<Finding<'_>> {
    let evaluator = Evaluator::new(model, limits.work, eager);
    match Problem::new(&evaluator) {
        Ok(problem) => search(&evaluator, &problem, limits.states),
        Err(fault) => vec![Finding { event: Event::Fault(fault), claim: None, counts: Counts::default(), trace: 0 }],
    }
}

fn first_finding<'a, 'm>(findings: &'a [Finding<'m>], left_out: &[&str]) -> &'a Finding<'m> {
    let counts = |finding: &&Finding| finding.claim.is_none_or(|claim| !left_out.contains(&claim));
    findings.iter().find(counts).expect("the last finding has no claim")
}

fn is_same(expected: &Finding, outcome: &Outcome) -> bool {
    let tlcrs::Counts { generated, distinct, depth, .. } = outcome.counts;
    let same_counts = expected.counts == Counts { generated, distinct, depth };
    let same_length = outcome.trace.as_ref().is_some_and(|trace| trace.states.len() == expected.trace as usize);
    match (&expected.event, &outcome.verdict) {
        (Event::Exhausted, Verdict::Ok) | (Event::TooManyStates, Verdict::Incomplete(Limit::States)) => same_counts,
        (Event::Deadlock, Verdict::Deadlock) => same_counts && same_length,
        (Event::FalseAssumption, Verdict::Violated(violation)) => violation.kind == ViolationKind::Assumption,
        (Event::Violation, Verdict::Violated(violation)) => {
            // A search that ends among the initial states has no counts.
            let same_counts = same_counts || expected.trace == 1;
            same_counts && same_length && violation.properties.iter().eq(expected.claim)
        }
        (Event::Fault(_), Verdict::Error(_)) => true,
        _ => false,
    }
}

fn states_of(evaluator: &Evaluator, trace: &Trace) -> Result<Vec<Vec<Option<Value>>>> {
    let state = |state: &tlcrs::State| {
        let variables = evaluator.model.variables.iter();
        variables.map(|variable| state.get(&variable.name).map(|it| value_of(evaluator, it)).transpose()).collect()
    };
    trace.states.iter().map(state).collect()
}

fn value_of(evaluator: &Evaluator, value: &tlcrs::Value) -> Result<Value> {
    let values = |items: &[tlcrs::Value]| items.iter().map(|it| value_of(evaluator, it)).collect::<Result<Vec<_>>>();
    match value {
        tlcrs::Value::Bool(truth) => Ok(Value::Bool(*truth)),
        tlcrs::Value::Int(number) => Ok(Value::Int(*number)),
        tlcrs::Value::Str(text) => evaluator.name(text).map(Value::Str),
        tlcrs::Value::ModelValue(name) => evaluator.name(name).map(Value::Model),
        tlcrs::Value::Set(elements) => Value::set(values(elements)?),
        tlcrs::Value::Tuple(items) => values(items).map(Value::tuple),
        tlcrs::Value::Function(entries) => {
            let (keys, results): (Vec<_>, Vec<_>) = entries.iter().cloned().unzip();
            Ok(Value::function(values(&keys)?.into_iter().zip(values(&results)?)))
        }
        _ => unsupported("an infinite value"),
    }
}
