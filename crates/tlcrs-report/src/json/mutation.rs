//! `tlcrs mutate --json`, for mutation files and for `--auto`.

use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::mutate::auto::baseline::{Entry, Judged};
use tlcrs_check::mutate::auto::{self, Cell, KillStats, MutantResult, MutantStatus};
use tlcrs_check::mutate::pairs::{self, Status};
use tlcrs_check::mutate::{Goal, Original};

use super::batch::Results;
use super::trace::Trace;
use crate::mutation::words::EFFECTS;

/// The results of `tlcrs mutate` on mutation files.
#[derive(Default, Serialize, JsonSchema)]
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
#[derive(Default, Serialize, JsonSchema)]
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
    /// The survivors by effect and definition, the most pressing first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    survivors: Vec<Group>,
    /// What `--baseline` makes of the survivors.
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<Baseline>,
}

/// The survivors of one definition that have one effect.
#[derive(Serialize, JsonSchema)]
struct Group {
    definition: String,
    effect: Effect,
    /// Their numbers, those with the shortest witnesses first.
    mutants: Vec<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Baseline {
    /// The numbers of the survivors and the undecided mutants that it does not accept.
    new: Vec<usize>,
    accepted: Vec<Accepted>,
    /// The entries whose mutants are now killed or gone.
    unused: Vec<Unused>,
}

#[derive(Serialize, JsonSchema)]
struct Accepted {
    /// Its number.
    mutant: usize,
    why: String,
}

#[derive(Serialize, JsonSchema)]
struct Unused {
    /// Where the entry starts in the baseline's file.
    line: usize,
    definition: String,
    diff: String,
    why: String,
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
    /// For a survivor, a behaviour that it allows and the spec does not. It is a shortest one, unless it has a cycle.
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<Trace>,
    /// For a survivor that only removes behaviour, a shortest one that the spec allows and it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<Trace>,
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
    pub fn new(original: &Original, report: &auto::Report, judged: Option<&Judged>) -> Self {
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
            survivors: EFFECTS.iter().flat_map(|&(effect, _)| Group::all(report, effect)).collect(),
            baseline: judged.map(Baseline::new),
        }
    }
}

impl Group {
    fn all(report: &auto::Report, effect: auto::Effect) -> impl Iterator<Item = Self> {
        report.survivors(effect).into_iter().map(move |(definition, group)| Self {
            definition: definition.into(),
            effect: Effect::new(effect),
            mutants: group.iter().map(|tested| tested.number).collect(),
        })
    }
}

impl Baseline {
    fn new(judged: &Judged) -> Self {
        let accepted =
            |(tested, entry): &(&MutantResult, &Entry)| Accepted { mutant: tested.number, why: entry.reason() };
        let unused = |entry: &&Entry| Unused {
            line: entry.line,
            definition: entry.edit.definition.clone(),
            diff: entry.edit.diff(),
            why: entry.reason(),
        };
        Self {
            new: judged.new.iter().map(|tested| tested.number).collect(),
            accepted: judged.accepted.iter().map(accepted).collect(),
            unused: judged.unused.iter().map(unused).collect(),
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
        let trace = tested.witness.as_ref().map(Trace::new);
        let (witness, lost) =
            if matches!(effect, Some(Effect::RemovesBehaviour)) { (None, trace) } else { (trace, None) };
        Self {
            witness,
            lost,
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
