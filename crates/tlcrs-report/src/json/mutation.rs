//! `tlcrs mutate --json`, for mutation files and for `--auto`.

use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::mutate::auto::{self, Cell, KillStats, MutantResult, MutantStatus};
use tlcrs_check::mutate::pairs::{self, Status};
use tlcrs_check::mutate::{Goal, Original};

use super::batch::Results;

/// The results of `tlcrs mutate` on mutation files.
#[derive(Serialize, JsonSchema)]
pub struct PairResults {
    killed: usize,
    total: usize,
    pairs: Vec<Pair>,
    /// The config's properties that no mutation names.
    unpaired: Vec<String>,
}

/// One mutation, and whether its property caught it.
#[derive(Serialize, JsonSchema)]
struct Pair {
    file: String,
    /// Null if the file cannot be read.
    property: Option<String>,
    why: String,
    outcome: PairOutcome,
    /// Why it is not `killed`.
    detail: Option<String>,
    /// The number of states in the counterexample.
    trace_length: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PairOutcome {
    Killed,
    Survived,
    #[serde(rename = "control failed")]
    ControlFailed,
    Stale,
    Broken,
    Undecided,
}

impl Results for PairResults {
    const KIND: &'static str = "pairs";
}

impl PairResults {
    /// The results of these pairs.
    pub fn new(report: &pairs::Report) -> Self {
        Self {
            killed: report.count(Status::Killed),
            total: report.pairs.len(),
            pairs: report.pairs.iter().map(Pair::new).collect(),
            unpaired: report.unpaired.clone(),
        }
    }
}

impl Pair {
    fn new(pair: &pairs::Pair) -> Self {
        Self {
            file: pair.file.display().to_string(),
            property: unless_empty(&pair.mutation.property),
            why: pair.mutation.why.clone(),
            outcome: match pair.status {
                Status::Killed => PairOutcome::Killed,
                Status::Survived => PairOutcome::Survived,
                Status::ControlFailed => PairOutcome::ControlFailed,
                Status::Stale => PairOutcome::Stale,
                Status::Broken => PairOutcome::Broken,
                Status::Undecided => PairOutcome::Undecided,
            },
            detail: unless_empty(&pair.detail),
            trace_length: pair.trace.as_ref().map(|trace| trace.states.len()),
        }
    }
}

/// The results of `tlcrs mutate --auto`.
#[derive(Serialize, JsonSchema)]
pub struct AutoResults {
    /// The distinct states of the unchanged spec, if its search was complete.
    control_states: Option<u64>,
    /// The properties that the unchanged spec does not pass.
    failed_controls: Vec<FailedControl>,
    /// The number of mutants, before any sample or shard is taken.
    derived: usize,
    /// The definitions that are left alone because a property or a constraint uses them too.
    not_mutated: Vec<String>,
    properties: Vec<Property>,
    /// The properties that kill no mutant.
    never_fire: Vec<String>,
    /// The properties that kill only mutants which others kill too.
    never_fire_alone: Vec<String>,
    mutants: Vec<Mutant>,
}

#[derive(Serialize, JsonSchema)]
struct FailedControl {
    property: String,
    detail: String,
}

/// What the mutants say of one property, or of the check for deadlock.
#[derive(Serialize, JsonSchema)]
struct Property {
    name: String,
    kills: usize,
    /// The mutants that no other property kills.
    alone: usize,
    /// The other properties that kill every mutant that it kills.
    always_with: Vec<String>,
    /// The number of the mutant that it kills together with the fewest others.
    most_specific: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Mutant {
    /// Its place among all the derived mutants, from 1.
    number: usize,
    /// The kind of change, such as `drop-guard`.
    operator: &'static str,
    description: String,
    definition: String,
    file: String,
    line: u32,
    column: u32,
    /// The change, as the `-` and `+` lines of a mutation file.
    diff: String,
    outcome: MutantOutcome,
    /// How it differs from the unchanged spec, if it survived.
    effect: Option<Effect>,
    /// Why it is broken or undecided.
    detail: Option<String>,
    killed_by: Vec<Kill>,
    /// The properties whose check ended in an error, or at a limit.
    unknown_for: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum MutantOutcome {
    Killed,
    Survived,
    Broken,
    Undecided,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Effect {
    AddsBehaviour,
    ChangesFairness,
    RemovesBehaviour,
    SameGraph,
}

/// A property that a mutant violates, and the number of states in the counterexample.
#[derive(Serialize, JsonSchema)]
struct Kill {
    property: String,
    trace_length: usize,
}

impl Results for AutoResults {
    const KIND: &'static str = "auto";
}

impl AutoResults {
    /// The results of these mutants of `original`.
    pub fn new(original: &Original, report: &auto::Report) -> Self {
        let kill_stats = report.kill_stats();
        let names = |test: fn(&KillStats) -> bool| {
            kill_stats.iter().filter(|stats| test(stats)).map(|stats| stats.goal.name().into()).collect()
        };
        let failed =
            |(goal, problem): &(Goal, String)| FailedControl { property: goal.name().into(), detail: problem.clone() };
        Self {
            control_states: report.control.map(|counts| counts.distinct),
            failed_controls: report.failed_controls.iter().map(failed).collect(),
            derived: report.derived,
            not_mutated: report.shared.clone(),
            properties: kill_stats.iter().map(Property::new).collect(),
            never_fire: names(|stats| stats.never_fires()),
            never_fire_alone: names(|stats| stats.never_fires_alone()),
            mutants: report.mutants.iter().map(|tested| Mutant::new(original, &report.goals, tested)).collect(),
        }
    }
}

impl Property {
    fn new(stats: &KillStats) -> Self {
        Self {
            name: stats.goal.name().into(),
            kills: stats.kills,
            alone: stats.alone,
            always_with: stats.covered_by.iter().map(|&name| name.into()).collect(),
            most_specific: stats.most_specific.map(|tested| tested.number),
        }
    }
}

impl Mutant {
    fn new(original: &Original, goals: &[Goal], tested: &MutantResult) -> Self {
        let defect = &tested.defect;
        let start = original.model.locate(defect.span).start;
        let (outcome, effect) = match tested.status {
            MutantStatus::Killed => (MutantOutcome::Killed, None),
            MutantStatus::Survived(effect) => (MutantOutcome::Survived, Some(Effect::new(effect))),
            MutantStatus::Broken => (MutantOutcome::Broken, None),
            MutantStatus::Undecided => (MutantOutcome::Undecided, None),
        };
        let kill = |(goal, trace_length): (&Goal, usize)| Kill { property: goal.name().into(), trace_length };
        let unknown = goals.iter().zip(&tested.cells).filter(|(_, cell)| matches!(cell, Cell::Error | Cell::Undecided));
        Self {
            number: tested.number,
            operator: defect.operator,
            description: defect.description.clone(),
            definition: defect.edit.definition.clone(),
            file: original.path(defect.span.file).display().to_string(),
            line: start.line,
            column: start.column,
            diff: defect.edit.diff(),
            outcome,
            effect,
            detail: unless_empty(&tested.detail),
            killed_by: tested.killers(goals).into_iter().map(kill).collect(),
            unknown_for: unknown.map(|(goal, _)| goal.name().into()).collect(),
        }
    }
}

impl Effect {
    fn new(effect: auto::Effect) -> Self {
        match effect {
            auto::Effect::Adds => Self::AddsBehaviour,
            auto::Effect::Fairness => Self::ChangesFairness,
            auto::Effect::Removes => Self::RemovesBehaviour,
            auto::Effect::Nothing => Self::SameGraph,
        }
    }
}

fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}
