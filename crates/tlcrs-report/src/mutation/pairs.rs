//! The results of mutation files, as text and as JUnit cases.

use quick_junit::{TestCase, TestCaseStatus};
use tlcrs_check::mutate::pairs::{Pair, Report, Status};
use tlcrs_check::{Cycle, Trace};

use super::words::diff;
use crate::junit;
use crate::text::{self, indented, plural};

const FAILURES: [Status; 5] =
    [Status::Survived, Status::ControlFailed, Status::Stale, Status::Broken, Status::Undecided];

/// `10 of 12 killed, 1 survived, 1 stale`
pub fn summary(report: &Report, in_shard: &str) -> String {
    let killed = report.count(Status::Killed);
    let mut parts = vec![format!("{killed} of {} killed{in_shard}", report.pairs.len())];
    let others = FAILURES.map(|status| (report.count(status), status.name()));
    let others = others.into_iter().chain([(report.unpaired.len(), "unpaired")]);
    parts.extend(others.filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")));
    parts.join(", ")
}

/// `3 states`, or `3 states, then stuttering`
fn length(trace: &Trace) -> String {
    let end = match trace.cycle.as_ref().map(Cycle::back) {
        None => "",
        Some(None) => ", then stuttering",
        Some(Some(_)) => ", with a cycle",
    };
    format!("{}{end}", plural(trace.states.len() as u64, "state"))
}

/// A row for each pair, and for each property that has none.
pub fn table(report: &Report) -> String {
    let mut rows = vec![["outcome", "property", "mutation", "trace"].map(String::from).to_vec()];
    for pair in &report.pairs {
        let trace = pair.trace.as_ref().map(length).unwrap_or_default();
        rows.push(vec![pair.status.name().into(), pair.mutation.property.clone(), pair.name(), trace]);
    }
    rows.extend(report.unpaired.iter().map(|name| vec!["unpaired".into(), name.clone()]));
    text::table(&rows)
}

/// What went wrong with each pair that was not killed. With `traces`, every pair and its counterexample.
pub fn details(report: &Report, traces: bool) -> String {
    let shown = (report.pairs.iter()).filter(|pair| traces || pair.status != Status::Killed);
    let each = |pair: &Pair| {
        let body = indented(&explanation(pair, traces));
        format!("\n{}: {}\n{body}", pair.status.name(), pair.file.display())
    };
    shown.map(each).collect()
}

pub(super) fn explanation(pair: &Pair, with_trace: bool) -> String {
    let mut parts = vec![pair.detail.clone()];
    if matches!(pair.status, Status::Killed | Status::Survived | Status::Undecided) {
        parts.extend((!pair.mutation.why.is_empty()).then(|| format!("why: {}", pair.mutation.why)));
        parts.push(diff(pair));
    }
    parts.extend(pair.trace.as_ref().filter(|_| with_trace).map(text::changes));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// A JUnit case for each pair, and for each property that has none.
pub fn cases(report: &Report, allow_unpaired: bool) -> Vec<TestCase> {
    let paired = report.pairs.iter().map(|pair| {
        let status = match pair.status {
            Status::Killed => TestCaseStatus::success(),
            other => junit::failure(other.name(), &explanation(pair, true)),
        };
        let mut case = TestCase::new(pair.name(), status);
        case.set_classname(&pair.mutation.property).set_time(pair.time);
        case
    });
    let unpaired = report.unpaired.iter().map(|name| {
        let status = match allow_unpaired {
            true => TestCaseStatus::skipped(),
            false => junit::failure("unpaired", "no mutation names this property"),
        };
        let mut case = TestCase::new("unpaired", status);
        case.set_classname(name);
        case
    });
    paired.chain(unpaired).collect()
}
