//! Checks one model for several goals, with the result that each would get if it were alone.

use std::time::{Duration, Instant};

use tlcrs_model::{Model, Named};

use super::Goal;
use crate::failure::Cause;
use crate::run::{self, Hooks};
use crate::{Counts, Failure, Limit, Options, Outcome, Trace, Verdict};

/// A mutant may have this many times the states, and the depth, of its control.
const GROWTH: u32 = 10;
const LEAST_STATES: u64 = 50_000;
const LEAST_DEPTH: u32 = 1_000;
/// The clock is a last resort, and so generous that the other bounds almost always come first.
const SLOWDOWN: u32 = 100;
const LEAST_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub enum GoalResult {
    Holds,
    Violated(Option<Trace>),
    /// Something did not load, or could not be evaluated.
    Error(Failure),
    /// The search gave up, for this reason.
    Undecided(String),
}

pub struct GoalResults {
    /// One for each goal.
    pub results: Vec<GoalResult>,
    /// The size and the time of the last search, if it was complete.
    pub complete: Option<(Counts, Duration)>,
}

impl GoalResults {
    /// One search serves all the goals. When it stops at some, it is repeated without those.
    pub fn run(model: &Model, goals: &[Goal], options: &Options) -> Self {
        let mut results: Vec<Option<GoalResult>> = vec![None; goals.len()];
        let mut complete = None;
        loop {
            let open = goals.iter().zip(&results).filter(|(_, result)| result.is_none());
            let open: Vec<&Goal> = open.map(|(goal, _)| goal).collect();
            let started = Instant::now();
            let outcome = search(model, &open, options);
            if outcome.verdict.is_ok() {
                complete = Some((outcome.counts, started.elapsed()));
            }
            let (decided, result) = decided_goals(outcome, &open, options);
            for (goal, slot) in goals.iter().zip(&mut results) {
                if decided.contains(&goal) {
                    *slot = Some(result.clone());
                }
            }
            if results.iter().all(Option::is_some) {
                return Self { results: results.into_iter().flatten().collect(), complete };
            }
        }
    }

    /// The options for the mutants of this control. A limit that the user has set stays.
    pub fn bounds(&self, options: &Options) -> Options {
        let (counts, time) = self.complete.unwrap_or_default();
        let states = counts.distinct.saturating_mul(GROWTH.into());
        Options {
            max_states: options.max_states.or(Some(states.max(LEAST_STATES))),
            max_depth: (options.max_depth).or(Some(counts.depth.saturating_mul(GROWTH).max(LEAST_DEPTH))),
            max_time: options.max_time.or(Some((time * SLOWDOWN).max(LEAST_TIME))),
            ..options.clone()
        }
    }
}

/// The goals that an outcome decides, of which there is at least one, and their result.
fn decided_goals<'g>(outcome: Outcome, open: &[&'g Goal], options: &Options) -> (Vec<&'g Goal>, GoalResult) {
    let named = |names: &[String]| -> Vec<&Goal> {
        let is_named = |goal: &&Goal| matches!(goal, Goal::Property(name) if names.contains(name));
        open.iter().copied().filter(is_named).collect()
    };
    let all = open.to_vec();
    match outcome.verdict {
        Verdict::Ok => (all, GoalResult::Holds),
        Verdict::Deadlock => (vec![&Goal::Deadlock], GoalResult::Violated(outcome.trace)),
        Verdict::Violated(violation) => match named(&violation.properties) {
            goals if !goals.is_empty() => (goals, GoalResult::Violated(outcome.trace)),
            _ => {
                let message = format!("the assumption at {} is false", violation.location);
                (all, GoalResult::Error(Failure::other(message)))
            }
        },
        Verdict::Error(failure) => {
            let at_fault = match &failure.cause {
                Cause::Evaluation(evaluation) => named(evaluation.listed_as.as_slice()),
                _ => Vec::new(),
            };
            (if at_fault.is_empty() { all } else { at_fault }, GoalResult::Error(failure))
        }
        Verdict::Incomplete(limit) => (all, GoalResult::Undecided(gave_up(limit, options))),
        Verdict::Exited | Verdict::Sampled => (all, GoalResult::Undecided("the spec ended the search early".into())),
    }
}

fn gave_up(limit: Limit, options: &Options) -> String {
    let bound = match (limit, options.max_states, options.max_depth) {
        (Limit::States, Some(states), _) => format!("{states} states (--max-states)"),
        (Limit::Depth, _, Some(depth)) => format!("depth {depth} (--max-depth)"),
        (Limit::Time, ..) => "its time limit (--max-time)".into(),
        (Limit::Memory, ..) => "the end of its memory".into(),
        _ => "a limit".into(),
    };
    format!("the search gave up at {bound}")
}

/// The model with no goals but these.
pub fn restricted(model: &Model, goals: &[&Goal]) -> Model {
    let mut model = model.clone();
    let is_goal = |named: &Named| goals.contains(&&Goal::Property(named.name.clone()));
    model.config.invariants.retain(is_goal);
    model.config.properties.retain(is_goal);
    model.config.postconditions.clear();
    model.config.possible.clear();
    model.config.periodic = None;
    model.config.check_deadlock = Some(goals.contains(&&Goal::Deadlock));
    model
}

fn search(model: &Model, goals: &[&Goal], options: &Options) -> Outcome {
    let model = restricted(model, goals);
    let options = Options { check_deadlock: true, ..options.clone() };
    let limit = options.max_time;
    let check = move || run::check(&model, &options, &Default::default(), Hooks::silent());
    run::within(limit, check).unwrap_or_else(Outcome::out_of_time)
}
