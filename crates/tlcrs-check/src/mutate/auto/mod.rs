//! Automatic mutants: many small defects in the behaviour, each checked against every property.

mod algorithm;
pub mod baseline;
mod defects;
mod draft;
mod fairness;
mod formula_kind;
mod graph;
mod kill_stats;
mod results;
mod rewrite;
mod scope;
mod strings;

pub use draft::Defect;
pub use graph::Effect;
pub use kill_stats::KillStats;
pub use results::{Cell, MutantResult, MutantStatus, Report};

use super::goals::{GoalResult, GoalResults};
use super::pairs::{control_problem, describe};
use super::{Goal, Mutant, Mutation, Original};
use crate::Options;
use crate::batch::Batch;
use graph::Steps;
use scope::Scope;

/// Runs the batch's share of the mutants, or of a sample of `most`.
pub fn run(original: &Original, most: Option<usize>, options: &Options, batch: &Batch) -> Report {
    let mut goals = original.properties();
    if options.check_deadlock && original.model.config.check_deadlock != Some(false) {
        goals.push(Goal::Deadlock);
    }
    let control = GoalResults::run(&original.model, &goals, options);
    let mut report = Report { control: control.complete.map(|(counts, _)| counts), ..Report::default() };
    for (goal, result) in goals.into_iter().zip(&control.results) {
        match control_problem(&goal, result) {
            Some(problem) => report.failed_controls.push((goal, problem)),
            None => report.goals.push(goal),
        }
    }
    if report.control.is_none() || report.goals.is_empty() {
        return report;
    }
    let scope = Scope::new(&original.model);
    let defects = draft::all(original, &scope);
    (report.derived, report.shared) = (defects.len(), scope.shared);
    let jobs = batch.share(sample(defects, most, options.seed));
    let steps = Steps::default();
    report.mutants = batch.map(jobs, &control.bounds(options), |(number, defect), options| {
        let mut tested = MutantResult {
            number,
            defect,
            cells: Vec::new(),
            status: MutantStatus::Broken,
            detail: String::new(),
            witness: None,
        };
        tested.run(original, &report.goals, &steps, options);
        tested.cells.resize(report.goals.len(), Cell::Error);
        tested
    });
    report
}

/// Numbers the defects, and keeps `most` of them in their order.
fn sample(defects: Vec<Defect>, most: Option<usize>, seed: u64) -> Vec<(usize, Defect)> {
    let mut numbered: Vec<(usize, Defect)> = (1..).zip(defects).collect();
    if let Some(most) = most {
        numbered.sort_by_key(|(number, _)| tlcrs_value::hash::entry(*number as u64, seed));
        numbered.truncate(most);
        numbered.sort_by_key(|(number, _)| *number);
    }
    numbered
}

impl MutantResult {
    /// The changed text.
    pub fn mutant(&self, original: &Original) -> Option<Mutant> {
        original.apply(std::slice::from_ref(&self.defect.edit)).ok()
    }

    fn run(&mut self, original: &Original, goals: &[Goal], steps: &Steps, options: &Options) {
        let Some(mutant) = self.mutant(original) else {
            return self.detail = "the change cannot be written as an edit".into();
        };
        let model = match original.load_mutant(&mutant) {
            Ok(model) => model,
            Err(failure) => return self.detail = describe(&failure),
        };
        let results = GoalResults::run(&model, goals, options).results;
        let cell = |result: &GoalResult| match result {
            GoalResult::Holds => Cell::Holds,
            GoalResult::Violated(trace) => Cell::Killed(trace.as_ref().map_or(0, |trace| trace.states.len())),
            GoalResult::Error(_) => Cell::Error,
            GoalResult::Undecided(_) => Cell::Undecided,
        };
        self.cells = results.iter().map(cell).collect();
        let rank = |result: &&GoalResult| match result {
            GoalResult::Violated(_) => 0,
            GoalResult::Error(_) => 1,
            GoalResult::Undecided(_) => 2,
            GoalResult::Holds => 3,
        };
        (self.status, self.detail) = match results.iter().min_by_key(rank).expect("there is a goal") {
            GoalResult::Violated(_) => (MutantStatus::Killed, String::new()),
            GoalResult::Error(failure) => (MutantStatus::Broken, describe(failure)),
            GoalResult::Undecided(reason) => (MutantStatus::Undecided, reason.clone()),
            GoalResult::Holds => {
                let effect;
                (effect, self.witness) = match self.defect.in_fairness {
                    true => (Effect::Fairness, fairness::witness(original, &mutant, options)),
                    false => steps.compare(&original.model, &model, options),
                };
                (MutantStatus::Survived(effect), String::new())
            }
        };
    }

    /// The goals that kill it, each with the length of its trace.
    pub fn killers<'g>(&self, goals: &'g [Goal]) -> Vec<(&'g Goal, usize)> {
        let killer = |(goal, cell): (&'g Goal, &Cell)| match *cell {
            Cell::Killed(length) => Some((goal, length)),
            _ => None,
        };
        goals.iter().zip(&self.cells).filter_map(killer).collect()
    }

    /// It, as a pair for this goal.
    pub fn mutation(&self, goal: &Goal) -> Mutation {
        Mutation {
            property: goal.name().to_owned(),
            why: format!("in {}, {}", self.defect.edit.name(), self.defect.description),
            edits: vec![self.defect.edit.clone()],
        }
    }
}
