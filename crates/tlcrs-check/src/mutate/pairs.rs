//! Mutation pairs: the unchanged spec must satisfy a property, and a mutant must violate it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tlcrs_model::{Sources, Span};

use super::format::EditError;
use super::goals::{GoalResult, GoalResults};
use super::{Edit, Goal, Mutant, Mutation, Original};
use crate::batch::Batch;
use crate::{Failure, Options, Trace};

/// The results of some mutation files.
pub struct Report {
    /// One for each file that was run.
    pub pairs: Vec<Pair>,
    /// The config's properties that no mutation names, in any shard.
    pub unpaired: Vec<String>,
}

/// A mutation file, and the result of checking its property on the unchanged spec and on the mutant.
pub struct Pair {
    /// Its path.
    pub file: PathBuf,
    /// It is empty if the file cannot be read.
    pub mutation: Mutation,
    /// The goal and the changed text, if the mutation fits the spec.
    pub mutant: Option<(Goal, Mutant)>,
    /// Its result.
    pub status: Status,
    /// Why the status is not `Killed`.
    pub detail: String,
    /// The counterexample: the mutant's, or the control's if that failed.
    pub trace: Option<Trace>,
    /// How long the mutant's check took.
    pub time: Duration,
}

/// The result of a pair. Only `Killed` passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The property holds in the unchanged spec, and not in the mutant.
    Killed,
    /// The property holds in both.
    Survived,
    /// The unchanged spec violates the property, or has an error.
    ControlFailed,
    /// The spec no longer has the text to replace, or the config lacks the property.
    Stale,
    /// The file is malformed, or the mutant has an error.
    Broken,
    /// A search reached a limit.
    Undecided,
}

impl Report {
    /// How many pairs have this status.
    pub fn count(&self, status: Status) -> usize {
        self.pairs.iter().filter(|pair| pair.status == status).count()
    }
}

impl Status {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Survived => "survived",
            Self::ControlFailed => "control failed",
            Self::Stale => "stale",
            Self::Broken => "broken",
            Self::Undecided => "undecided",
        }
    }
}

/// Runs the batch's share of the files.
pub fn run(original: &Original, files: &[PathBuf], options: &Options, batch: &Batch) -> Report {
    let pairs: Vec<Pair> = files.iter().map(|file| Pair::read(original, file)).collect();
    let mut unpaired: Vec<String> = original.properties().iter().map(|goal| goal.name().to_owned()).collect();
    unpaired.retain(|name| pairs.iter().all(|pair| pair.mutation.property != *name));
    let pairs = batch.share(pairs);

    let mut goals = Vec::new();
    for (goal, _) in pairs.iter().flat_map(|pair| &pair.mutant) {
        if !goals.contains(goal) {
            goals.push(goal.clone());
        }
    }
    if goals.is_empty() {
        return Report { pairs, unpaired };
    }
    let control = GoalResults::run(&original.model, &goals, options);
    let pairs = batch.map(pairs, &control.bounds(options), |mut pair, options| {
        let started = Instant::now();
        if let Some((goal, mutant)) = pair.mutant.clone() {
            let index = goals.iter().position(|other| *other == goal);
            match &control.results[index.expect("every goal has a control")] {
                GoalResult::Holds => pair.judge(&goal, try_mutant(original, &mutant, &goal, options)),
                failed => pair.fail_control(&goal, failed.clone()),
            }
        }
        Pair { time: started.elapsed(), ..pair }
    });
    Report { pairs, unpaired }
}

/// Why a mutation is stale or broken, as far as that shows without a search, with the index of the
/// edit that is at fault.
pub fn misfit(original: &Original, mutation: &Mutation) -> Option<(Option<usize>, String)> {
    let fit = |edits| {
        let fitted = Pair::fit(original, &mutation.property, edits);
        fitted.map_err(|(EditError::Stale(detail) | EditError::Malformed(detail))| detail)
    };
    let detail = match fit(&mutation.edits) {
        Ok((_, mutant)) => format!("the mutant has an error: {}", describe(&original.load_mutant(&mutant).err()?)),
        Err(detail) => detail,
    };
    let fitting = (0..=mutation.edits.len()).find(|&count| fit(&mutation.edits[..count]).is_err_and(|it| it == detail));
    Some((fitting.map_or(Some(0), |count| count.checked_sub(1)), detail))
}

fn try_mutant(original: &Original, mutant: &Mutant, goal: &Goal, options: &Options) -> GoalResult {
    match original.load_mutant(mutant) {
        Ok(model) => GoalResults::run(&model, std::slice::from_ref(goal), options).results.remove(0),
        Err(failure) => GoalResult::Error(failure),
    }
}

impl Pair {
    /// The file's name, without its folder and extension.
    pub fn name(&self) -> String {
        self.file.file_stem().unwrap_or_default().display().to_string()
    }

    fn read(original: &Original, file: &Path) -> Self {
        let mut pair = Self {
            file: file.to_owned(),
            mutation: Mutation::default(),
            mutant: None,
            status: Status::Broken,
            detail: String::new(),
            trace: None,
            time: Duration::ZERO,
        };
        match pair.prepare(original) {
            Ok(mutant) => pair.mutant = Some(mutant),
            Err(EditError::Stale(detail)) => (pair.status, pair.detail) = (Status::Stale, detail),
            Err(EditError::Malformed(detail)) => pair.detail = detail,
        }
        pair
    }

    fn prepare(&mut self, original: &Original) -> Result<(Goal, Mutant), EditError> {
        let text = Sources::new().read(&self.file);
        let text = text.map_err(|error| EditError::Malformed(format!("cannot read the file: {error}")))?;
        self.mutation = Mutation::parse(&text).map_err(|error| EditError::Malformed(error.to_string()))?;
        Self::fit(original, &self.mutation.property, &self.mutation.edits)
    }

    fn fit(original: &Original, property: &str, edits: &[Edit]) -> Result<(Goal, Mutant), EditError> {
        let goal = goal_named(original, property)?;
        let config = &original.model.config;
        let named = (config.invariants.iter().chain(&config.properties)).find(|named| named.name == *property);
        let own_text = named.map(|named| original.model.defs[named.def.index()].span);
        let own = original.definitions.iter().map(|defined| &defined.syntax).find(|it| Some(it.name.span) == own_text);
        let own_texts =
            Vec::from_iter(own.into_iter().flat_map(|own| [Some(own.span), original.in_define(own)]).flatten());
        let mutant = original.apply(edits)?;
        let overlap = |a: &Span, b: &Span| a.file == b.file && a.start < b.end && b.start < a.end;
        if mutant.replaced.iter().any(|replaced| own_texts.iter().any(|own| overlap(own, replaced))) {
            let message = format!("it edits {property} itself, which shows nothing about {property}");
            return Err(EditError::Malformed(message));
        }
        Ok((goal, mutant))
    }

    fn judge(&mut self, goal: &Goal, result: GoalResult) {
        (self.status, self.detail) = match result {
            GoalResult::Violated(trace) => {
                self.trace = trace;
                (Status::Killed, String::new())
            }
            GoalResult::Holds => match goal {
                Goal::Property(name) => (Status::Survived, format!("{name} holds in the mutant too")),
                Goal::Deadlock => (Status::Survived, "the mutant has no deadlock".into()),
            },
            GoalResult::Error(failure) => (Status::Broken, format!("the mutant has an error: {}", describe(&failure))),
            GoalResult::Undecided(reason) => (Status::Undecided, format!("in the mutant, {reason}")),
        };
    }

    fn fail_control(&mut self, goal: &Goal, result: GoalResult) {
        self.detail = control_problem(goal, &result).unwrap_or_default();
        self.status = match result {
            GoalResult::Undecided(_) => Status::Undecided,
            _ => Status::ControlFailed,
        };
        if let GoalResult::Violated(trace) = result {
            self.trace = trace;
        }
    }
}

/// What is wrong with the unchanged spec, if anything is.
pub(super) fn control_problem(goal: &Goal, result: &GoalResult) -> Option<String> {
    Some(match (result, goal) {
        (GoalResult::Holds, _) => return None,
        (GoalResult::Violated(_), Goal::Deadlock) => "the unchanged spec has a deadlock".into(),
        (GoalResult::Violated(_), Goal::Property(name)) => {
            format!("the unchanged spec violates {name}")
        }
        (GoalResult::Error(failure), _) => {
            format!("the unchanged spec has an error: {}", describe(failure))
        }
        (GoalResult::Undecided(reason), _) => format!("in the unchanged spec, {reason}"),
    })
}

/// The first error. Its lines are the mutant's, which no file has, so its text is quoted.
pub(super) fn describe(failure: &Failure) -> String {
    let error = &failure.errors()[0];
    let line = error.location.as_ref().and_then(|location| {
        let line = location.source().lines().nth(location.start().0 as usize - 1)?;
        Some(format!("\n  {}", line.trim()))
    });
    format!("{error}{}", line.unwrap_or_default())
}

fn goal_named(original: &Original, name: &str) -> Result<Goal, EditError> {
    let mut goals = original.properties();
    goals.push(Goal::Deadlock);
    let nearest = goals.into_iter().min_by_key(|goal| strsim::osa_distance(goal.name(), name));
    match nearest.expect("there is always Deadlock") {
        goal if goal.name() == name => Ok(goal),
        goal => Err(EditError::Stale(format!("the config does not check {name}; the nearest name is {}", goal.name()))),
    }
}
