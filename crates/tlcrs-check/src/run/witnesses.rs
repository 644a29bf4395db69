//! Finds shortest witnesses, each by a search of its own that checks one thing: that there is none.

use std::time::Instant;

use tlcrs_eval::Store;
use tlcrs_model::{Config, Model, Named};

use super::hooks::{Event, Hooks};
use crate::expectation::UNEXPECTED;
use crate::witness::{Answer, Witness};
use crate::{Limit, Location, Options, Outcome, Verdict, ViolationKind};

/// Checks a model as it is.
pub(super) type Check = fn(&Model, &Options, &Store, Hooks<'_>) -> Outcome;

/// Answers a model's `--reach` expressions if it has any. Otherwise checks it, and then finds the witnesses
/// of its `_POSSIBLE` predicates.
pub(super) fn with_witnesses(
    check: Check,
    model: &Model,
    options: &Options,
    store: &Store,
    hooks: Hooks<'_>,
) -> Outcome {
    if !model.config.reach.is_empty() {
        return reach(check, model, options, hooks);
    }
    let (started, show_view, explain) = (Instant::now(), hooks.show_view, hooks.explain);
    let is_wanted = hooks.inspection.witnesses && hooks.network.is_none();
    let mut outcome = check(model, options, store, hooks);
    if is_wanted && matches!(outcome.verdict, Verdict::Ok | Verdict::Sampled) {
        // What the spec does to the world must not be done twice.
        let options = Options { allow_exec: false, allow_write: false, ..options.clone() };
        let witness =
            |goal| seek(check, model, goal, &options, started, Hooks { show_view, explain, ..Hooks::silent() }).1;
        outcome.witnesses = model.config.possible.iter().map(witness).filter(|it| it.trace().is_some()).collect();
    }
    outcome
}

/// The run of a model that has `--reach` expressions. It checks nothing else.
fn reach(check: Check, model: &Model, options: &Options, mut hooks: Hooks<'_>) -> Outcome {
    let (started, mut witnesses, mut decisive) = (Instant::now(), Vec::new(), None::<Outcome>);
    for goal in &model.config.reach {
        let (tell, is_first) = (hooks.event, witnesses.is_empty());
        let event = |event: Event<'_>| match event {
            Event::Finding(finding) if is_witness(&finding.verdict) => {}
            Event::Finding(_) | Event::Progress(..) | Event::Stopped => tell(event),
            _ if is_first => tell(event),
            _ => {}
        };
        let graph = hooks.graph.take().map(|graph| graph as _);
        let hooks = Hooks { event: &event, graph, ..hooks };
        let (mut outcome, witness) = seek(check, model, goal, options, started, hooks);
        witnesses.push(Witness { is_asked: true, ..witness });
        conclude(&mut outcome, goal, &witnesses[witnesses.len() - 1]);
        let ends_run = matches!(outcome.verdict, Verdict::Error(_) | Verdict::Incomplete(Limit::Interrupt));
        if decisive.as_ref().is_none_or(|so_far| severity(&outcome) > severity(so_far)) {
            decisive = Some(outcome);
        }
        if ends_run {
            break;
        }
    }
    Outcome { witnesses, ..decisive.expect("there is a goal") }
}

fn seek(
    check: Check,
    model: &Model,
    goal: &Named,
    options: &Options,
    started: Instant,
    hooks: Hooks<'_>,
) -> (Outcome, Witness) {
    let config = Config {
        goal: Some(goal.clone()),
        invariants: Vec::new(),
        properties: Vec::new(),
        postconditions: Vec::new(),
        periodic: None,
        possible: Vec::new(),
        reach: Vec::new(),
        check_deadlock: Some(false),
        ..model.config.clone()
    };
    let is_constrained = !config.constraints.is_empty() || !config.action_constraints.is_empty();
    let options = Options {
        keep_going: false,
        depth_first: false,
        vacuity: false,
        time_box: false,
        max_time: options.max_time.map(|time| time.saturating_sub(started.elapsed())),
        // Its states are not checked, so no other run may go on from them.
        metadir: None,
        recover: None,
        ..options.clone()
    };
    let outcome =
        check(&Model { config, ..model.clone() }, &options, &Store::default(), Hooks { cache: None, ..hooks });
    let answer = match (&outcome.verdict, &outcome.trace) {
        (verdict, Some(trace)) if is_witness(verdict) => Answer::Reached(Box::new(trace.clone())),
        (Verdict::Ok, _) => Answer::Unreachable,
        _ => Answer::Unknown,
    };
    let location = Location::new(&model.sources, model.defs[goal.def.index()].span);
    (outcome, Witness { name: goal.name.clone(), location, is_asked: false, is_constrained, answer })
}

/// Only the goal is checked in states and on steps. An ASSUME may still be false.
fn is_witness(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Violated(it) if matches!(it.kind, ViolationKind::Invariant | ViolationKind::ActionProperty))
}

/// Turns the outcome of the search for a counterexample into that of the question.
fn conclude(outcome: &mut Outcome, goal: &Named, witness: &Witness) {
    match (&witness.answer, &outcome.verdict) {
        (Answer::Reached(_), _) => (outcome.verdict, outcome.explanation) = (Verdict::Ok, Default::default()),
        (Answer::Unreachable, _) => {
            outcome.verdict = Verdict::Violated(crate::Violation {
                kind: ViolationKind::Postcondition,
                name: Some(goal.name.clone()),
                properties: vec![goal.name.clone()],
                location: witness.location.clone(),
            });
            outcome.exit_code_override = Some(UNEXPECTED);
        }
        (Answer::Unknown, Verdict::Sampled | Verdict::Exited) => outcome.exit_code_override = Some(Limit::EXIT_CODE),
        (Answer::Unknown, _) => {}
    }
}

/// Of the outcomes for several goals, the most severe is the run's.
fn severity(outcome: &Outcome) -> u8 {
    match outcome.exit_code() {
        0 => 0,
        Limit::EXIT_CODE => 1,
        UNEXPECTED => 2,
        _ => 3,
    }
}
