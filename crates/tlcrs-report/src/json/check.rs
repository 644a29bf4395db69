//! `tlcrs check --json`
#![deny(clippy::wildcard_enum_match_arm)]

use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::activity::{Activity, Row};
use tlcrs_check::coverage::Purpose;
use tlcrs_check::{self as source, Verdict};

use super::explanation::Section;
use super::location::{Diagnostic, Label, Location};
use super::profile::{Expressions, Handler, Size, Witness};
use super::trace::Trace;
use super::version::Version;
use crate::result::{CheckResult, unknown_variant};

/// The report of `tlcrs check --json`.
#[derive(Serialize, JsonSchema)]
pub struct CheckReport {
    version: Version,
    /// The program's release.
    tlcrs: &'static str,
    /// The root module's file, as the command line names it.
    spec: String,
    /// The config's file.
    config: String,
    outcome: Outcome,
    /// The outcome in one line, for people.
    summary: String,
    exit_code: u8,
    /// The time that the run took.
    seconds: f64,
    counts: Counts,
    /// The false formula, if the outcome is `violated`.
    violation: Option<Violation>,
    /// What ended the search, if the outcome is `incomplete`.
    limit: Option<Limit>,
    /// The config's invariants, then its properties.
    properties: Vec<Property>,
    /// There are some exactly when the outcome is `error`.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// What is worth knowing of a pass, and is no warning.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<String>,
    trace: Option<Trace>,
    explanation: Vec<Section>,
    coverage: Vec<Coverage>,
    /// With `-coverage`, `--lcov` or `--html`.
    #[serde(skip_serializing_if = "Option::is_none")]
    expressions: Option<Expressions>,
    /// With `--stats` or `--html`, and after a search that gave up.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<Size>,
    /// With `--reach` or `_POSSIBLE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    witnesses: Option<Vec<Witness>>,
}

/// Only `ok` means that everything was checked and holds. `sampled` is a simulation that found nothing,
/// and `exited` a run that the spec ended with `TLCSet("exit", TRUE)`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Ok,
    Violated,
    Deadlock,
    Incomplete,
    Error,
    Sampled,
    Exited,
}

/// The totals of the search, counted as TLC counts them.
#[derive(Serialize, JsonSchema)]
struct Counts {
    generated: u64,
    distinct: u64,
    queued: u64,
    depth: u32,
    /// After a pass under a constraint, how many of the generated states that rejected, repeats included.
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct Violation {
    kind: ViolationKind,
    /// The formula's own name. It may be one conjunct of a property.
    name: Option<String>,
    /// The names in the config that it belongs to.
    properties: Vec<String>,
    location: Location,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ViolationKind {
    Assumption,
    Invariant,
    InitialProperty,
    ActionProperty,
    Liveness,
    Postcondition,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Limit {
    Time,
    States,
    Depth,
    Memory,
    Interrupt,
    Cluster,
}

#[derive(Serialize, JsonSchema)]
struct Property {
    name: String,
    status: Status,
    location: Location,
}

/// `unknown` means that the run ended before it was decided.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Holds,
    Violated,
    Unknown,
}

/// The successors that one action generated, and the new states among them.
#[derive(Serialize, JsonSchema)]
struct Coverage {
    action: String,
    location: Location,
    generated: u64,
    distinct: u64,
    /// The operators inside it that make its steps, if it has any and `expressions` are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    operators: Option<Vec<Handler>>,
    /// The PlusCal label whose step the action is.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Label>,
}

impl CheckReport {
    /// The report on a check.
    pub fn new(result: &CheckResult<'_>) -> Self {
        let outcome = result.outcome;
        let source::Counts { generated, distinct, queued, depth, .. } = outcome.counts;
        let (verdict, violation, limit) = match &outcome.verdict {
            Verdict::Ok => (Outcome::Ok, None, None),
            Verdict::Violated(violation) => (Outcome::Violated, Some(Violation::new(violation)), None),
            Verdict::Deadlock => (Outcome::Deadlock, None, None),
            Verdict::Incomplete(limit) => (Outcome::Incomplete, None, Some(Limit::new(*limit))),
            Verdict::Error(_) => (Outcome::Error, None, None),
            Verdict::Sampled => (Outcome::Sampled, None, None),
            Verdict::Exited => (Outcome::Exited, None, None),
            _ => unknown_variant(),
        };
        let explanation = &outcome.explanation;
        Self {
            version: Version::CURRENT,
            tlcrs: env!("CARGO_PKG_VERSION"),
            spec: result.spec.display().to_string(),
            config: result.config.display().to_string(),
            outcome: verdict,
            summary: result.headline(),
            exit_code: outcome.exit_code(),
            seconds: result.time.as_secs_f64(),
            counts: Counts { generated, distinct, queued, depth, cut: outcome.cut },
            violation,
            limit,
            properties: outcome.properties.iter().map(Property::new).collect(),
            errors: outcome.verdict.errors().iter().map(Diagnostic::new).collect(),
            warnings: outcome.warnings.iter().map(Diagnostic::new).collect(),
            notices: outcome.notices.clone(),
            trace: outcome.trace.as_ref().map(Trace::new),
            explanation: explanation.sections.iter().map(|section| Section::new(section, explanation)).collect(),
            coverage: outcome.activity.actions.iter().map(|row| Coverage::new(row, &outcome.activity)).collect(),
            expressions: outcome.activity.coverage.as_ref().map(Expressions::new),
            size: outcome.activity.size.as_ref().map(Size::new),
            witnesses: (!outcome.witnesses.is_empty()).then(|| outcome.witnesses.iter().map(Witness::new).collect()),
        }
    }
}

impl Violation {
    fn new(violation: &source::Violation) -> Self {
        let kind = match violation.kind {
            source::ViolationKind::Assumption => ViolationKind::Assumption,
            source::ViolationKind::Invariant => ViolationKind::Invariant,
            source::ViolationKind::InitialProperty => ViolationKind::InitialProperty,
            source::ViolationKind::ActionProperty => ViolationKind::ActionProperty,
            source::ViolationKind::Liveness => ViolationKind::Liveness,
            source::ViolationKind::Postcondition => ViolationKind::Postcondition,
            _ => unknown_variant(),
        };
        Self {
            kind,
            name: violation.name.clone(),
            properties: violation.properties.clone(),
            location: Location::new(&violation.location),
        }
    }
}

impl Limit {
    fn new(limit: source::Limit) -> Self {
        match limit {
            source::Limit::Time => Self::Time,
            source::Limit::States => Self::States,
            source::Limit::Depth => Self::Depth,
            source::Limit::Memory => Self::Memory,
            source::Limit::Interrupt => Self::Interrupt,
            source::Limit::Cluster => Self::Cluster,
            _ => unknown_variant(),
        }
    }
}

impl Property {
    fn new(property: &source::Property) -> Self {
        let status = match property.status {
            source::Status::Holds => Status::Holds,
            source::Status::Violated => Status::Violated,
            source::Status::Unknown => Status::Unknown,
            _ => unknown_variant(),
        };
        Self { name: property.name.clone(), status, location: Location::new(&property.location) }
    }
}

impl Coverage {
    fn new(row: &Row, activity: &Activity) -> Self {
        let formula = activity.formula(Purpose::Action, row).filter(|formula| !formula.operators.is_empty());
        Self {
            operators: formula.map(|formula| formula.operators.iter().map(Handler::new).collect()),
            action: row.name.clone(),
            location: Location::new(row.part.as_ref().unwrap_or(&row.definition)),
            generated: row.usage.generated,
            distinct: row.usage.distinct,
            label: row.step.as_ref().map(Label::new),
        }
    }
}
