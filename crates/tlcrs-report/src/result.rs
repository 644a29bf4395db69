//! What every report of a check is made from.

use std::path::Path;
use std::time::Duration;

use tlcrs_check::{Limit, Location, Outcome, Verdict, ViolationKind};

use crate::witness::answer;

/// A finished check.
pub struct CheckResult<'a> {
    /// The root module's file.
    pub spec: &'a Path,
    /// The config's file.
    pub config: &'a Path,
    /// What the check found.
    pub outcome: &'a Outcome,
    /// How long it took.
    pub time: Duration,
}

impl CheckResult<'_> {
    /// The root module.
    pub fn name(&self) -> String {
        self.spec.file_stem().unwrap_or_default().display().to_string()
    }

    /// The verdict in one line.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn headline(&self) -> String {
        match &self.outcome.verdict {
            Verdict::Ok | Verdict::Violated(_) if self.outcome.is_query() && !self.is_assumption_false() => {
                self.outcome.witnesses.iter().map(answer).collect::<Vec<_>>().join("; ")
            }
            Verdict::Ok => "No error has been found".to_owned(),
            Verdict::Violated(violation) => {
                let kind = match violation.kind {
                    ViolationKind::Assumption => return "An assumption is false".to_owned(),
                    ViolationKind::Invariant => "Invariant",
                    ViolationKind::InitialProperty => "Property",
                    ViolationKind::ActionProperty => "Action property",
                    ViolationKind::Liveness => "Temporal property",
                    ViolationKind::Postcondition => "Postcondition",
                    _ => unknown_variant(),
                };
                let name = violation.name.as_ref().or(violation.properties.first());
                format!("{kind} {} is violated", name.map_or("", String::as_str))
            }
            Verdict::Deadlock => "Deadlock reached".to_owned(),
            Verdict::Incomplete(limit) => format!("The check is incomplete: {}", reason(*limit)),
            Verdict::Sampled => "The simulation met no violation in its sample".to_owned(),
            Verdict::Exited => "The spec ended the run before the search did".to_owned(),
            Verdict::Error(failure) => {
                let message = &failure.errors()[0].message;
                format!("Error: {}", message.lines().next().unwrap_or_default())
            }
            _ => unknown_variant(),
        }
    }

    fn is_assumption_false(&self) -> bool {
        matches!(&self.outcome.verdict, Verdict::Violated(violation) if violation.kind == ViolationKind::Assumption)
    }

    /// The place to look at first.
    pub fn place(&self) -> Option<Location> {
        let Outcome { verdict, explanation, trace, .. } = self.outcome;
        let false_formula = explanation.false_formula().and_then(|point| point.span);
        false_formula.map(|span| explanation.locate(span)).or_else(|| match verdict {
            Verdict::Violated(violation) => Some(violation.location.clone()),
            _ => {
                let last = trace.as_ref().and_then(|trace| trace.states.last()?.action.as_ref());
                let guard = || explanation.sections.first()?.points.first()?.span;
                last.map(|action| action.location.clone()).or_else(|| Some(explanation.locate(guard()?)))
            }
        })
    }
}

/// Why a search gave up, as the end of a sentence.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn reason(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "it reached --max-time",
        Limit::States => "it reached --max-states",
        Limit::Depth => "it reached --max-depth",
        Limit::Interrupt => "it was interrupted",
        Limit::Memory => "it ran out of memory",
        Limit::Cluster => "a host was lost",
        _ => unknown_variant(),
    }
}

/// The last arm of a `match` that names every variant of a non-exhaustive enum of `tlcrs_check`.
///
/// The two crates are released together, so it is never reached. Deny
/// `clippy::wildcard_enum_match_arm` around such a `match`, and a new variant cannot be forgotten.
pub(crate) fn unknown_variant() -> ! {
    unreachable!("tlcrs-report has no words for a variant of tlcrs-check")
}
