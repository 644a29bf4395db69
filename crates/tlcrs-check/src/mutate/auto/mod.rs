//! Automatic mutants: many small defects in the behaviour, each checked against every property.

mod defects;
mod draft;
mod graph;
mod power;
mod rewrite;
mod scope;
mod sense;
mod strings;

pub use draft::Defect;
pub use graph::Effect;
pub use power::Power;

use super::pairs::{control_problem, describe};
use super::trial::{Answer, Trial};
use super::{Goal, Mutant, Mutation, Original};
use crate::batch::Batch;
use crate::{Counts, Options};
use graph::Steps;
use scope::Scope;

#[derive(Default)]
pub struct Report {
    /// The goals that the unchanged spec passes. They are the columns of the kill matrix.
    pub goals: Vec<Goal>,
    /// The other goals, each with what is wrong.
    pub failed_controls: Vec<(Goal, String)>,
    /// The size of the unchanged spec. Without it no mutant is run.
    pub control: Option<Counts>,
    /// How many mutants there are, before any sample or shard is taken.
    pub derived: usize,
    /// The definitions that are not mutated because a property or a constraint uses them too.
    pub shared: Vec<String>,
    pub mutants: Vec<Tested>,
}

pub struct Tested {
    /// Its place among all the derived mutants, from 1.
    pub number: usize,
    pub defect: Defect,
    /// One for each goal.
    pub cells: Vec<Cell>,
    pub fate: Fate,
    /// Why it is broken or undecided.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Holds,
    /// By a trace of this many states.
    Killed(usize),
    Error,
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Killed,
    Survived(Effect),
    Broken,
    Undecided,
}

/// Runs the batch's share of the mutants, or of a sample of `most`.
pub fn run(original: &Original, most: Option<usize>, options: &Options, batch: &Batch) -> Report {
    let mut goals = original.properties();
    if options.check_deadlock && original.model.config.check_deadlock != Some(false) {
        goals.push(Goal::Deadlock);
    }
    let control = Trial::run(&original.model, &goals, options);
    let mut report = Report { control: control.complete.map(|(counts, _)| counts), ..Report::default() };
    for (goal, answer) in goals.into_iter().zip(&control.answers) {
        match control_problem(&goal, answer) {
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
        let mut tested = Tested { number, defect, cells: Vec::new(), fate: Fate::Broken, detail: String::new() };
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

impl Tested {
    /// The changed text.
    pub fn mutant(&self, original: &Original) -> Option<Mutant> {
        original.apply(std::slice::from_ref(&self.defect.edit)).ok()
    }

    fn run(&mut self, original: &Original, goals: &[Goal], steps: &Steps, options: &Options) {
        let model = match self.mutant(original).map(|mutant| original.load_mutant(&mutant)) {
            Some(Ok(model)) => model,
            Some(Err(failure)) => return self.detail = describe(&failure),
            None => return self.detail = "the change cannot be written as an edit".into(),
        };
        let answers = Trial::run(&model, goals, options).answers;
        let cell = |answer: &Answer| match answer {
            Answer::Holds => Cell::Holds,
            Answer::Violated(trace) => Cell::Killed(trace.as_ref().map_or(0, |trace| trace.states.len())),
            Answer::Error(_) => Cell::Error,
            Answer::Undecided(_) => Cell::Undecided,
        };
        self.cells = answers.iter().map(cell).collect();
        let rank = |answer: &&Answer| match answer {
            Answer::Violated(_) => 0,
            Answer::Error(_) => 1,
            Answer::Undecided(_) => 2,
            Answer::Holds => 3,
        };
        (self.fate, self.detail) = match answers.iter().min_by_key(rank).expect("there is a goal") {
            Answer::Violated(_) => (Fate::Killed, String::new()),
            Answer::Error(failure) => (Fate::Broken, describe(failure)),
            Answer::Undecided(reason) => (Fate::Undecided, reason.clone()),
            Answer::Holds if self.defect.in_fairness => (Fate::Survived(Effect::Fairness), String::new()),
            Answer::Holds => (Fate::Survived(steps.compare(&original.model, &model, options)), String::new()),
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
            why: format!("in {}, {}", self.defect.edit.definition, self.defect.description),
            edits: vec![self.defect.edit.clone()],
        }
    }
}

impl Fate {
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Survived(_) => "survived",
            Self::Broken => "broken",
            Self::Undecided => "undecided",
        }
    }
}

impl Report {
    pub fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &Tested> {
        self.mutants.iter().filter(move |tested| tested.fate == fate)
    }
}
