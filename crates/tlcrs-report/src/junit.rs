//! `--junit`: a test case for each property, and one for the search itself.

pub use quick_junit::TestCase;
use quick_junit::{NonSuccessKind, Report, TestCaseStatus, TestSuite};
use tlcrs_check::{Status, Verdict};

use crate::CheckResult;
use crate::explain;
use crate::result::unknown_variant;

/// No property has this name. The case fails for whatever is wrong and belongs to no property.
const SEARCH: &str = "(model check)";

/// The file of one check.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn text(run: &CheckResult<'_>) -> String {
    let outcome = run.outcome;
    let config = run.config.file_stem().unwrap_or_default().display();
    let class = format!("{}.{config}", run.name());
    let case = |name: &str, status| {
        let mut case = TestCase::new(name, status);
        case.set_classname(&class);
        case
    };
    let mut suite = TestSuite::new(&class);
    for property in &outcome.properties {
        let status = match property.status {
            Status::Holds => TestCaseStatus::success(),
            Status::Unknown => undecided(run),
            Status::Violated if outcome.verdict.violated().contains(&property.name) => {
                problem(run, NonSuccessKind::Failure)
            }
            // Under -continue, the trace belongs to another violation.
            Status::Violated => {
                let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(format!("{} is violated", property.name));
                status
            }
            _ => unknown_variant(),
        };
        let mut case = case(&property.name, status);
        let (file, (line, _)) = (property.location.file().display(), property.location.start());
        case.extra.insert("file".into(), file.to_string().into());
        case.extra.insert("line".into(), line.to_string().into());
        suite.add_test_case(case);
    }
    let is_listed = |name: &String| outcome.properties.iter().any(|property| property.name == *name);
    let status = match &outcome.verdict {
        Verdict::Ok => TestCaseStatus::success(),
        Verdict::Sampled | Verdict::Exited => undecided(run),
        Verdict::Violated(violation) if violation.properties.iter().any(is_listed) => undecided(run),
        Verdict::Violated(_) | Verdict::Deadlock => problem(run, NonSuccessKind::Failure),
        Verdict::Incomplete(_) | Verdict::Error(_) => problem(run, NonSuccessKind::Error),
        _ => unknown_variant(),
    };
    let mut search = case(SEARCH, status);
    search.set_time(run.time);
    suite.add_test_case(search).set_time(run.time);
    let warnings: String = outcome
        .warnings
        .iter()
        .map(|warning| format!("\nwarning: {}", crate::diagnostic::with_name(warning)))
        .collect();
    let reason = format!("{}, but --expect or --deny-warnings asks for more.{warnings}", run.headline());
    show_exit_code(&mut suite, outcome.exit_code(), &reason);
    let mut report = Report::new("tlcrs");
    report.add_test_suite(suite).set_time(run.time);
    report.to_string().expect("a string can be written")
}

/// The file of a command that runs many checks.
pub fn batch(name: &str, exit_code: u8, cases: Vec<TestCase>) -> String {
    let mut suite = TestSuite::new(name);
    suite.add_test_cases(cases);
    show_exit_code(&mut suite, exit_code, "The command fails although no case does, as when there is none.");
    Report::new("tlcrs").add_test_suite(suite).to_string().expect("a string can be written")
}

/// A JUnit file that has nothing but an error.
pub fn error_only(reason: &str) -> String {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(reason.lines().next().unwrap_or_default()).set_description(reason);
    let (mut report, mut suite) = (Report::new("tlcrs"), TestSuite::new("tlcrs"));
    suite.add_test_case(TestCase::new("(run)", status));
    report.add_test_suite(suite).to_string().expect("a string can be written")
}

/// Adds a failed case to a suite that has none, if the command fails all the same.
fn show_exit_code(suite: &mut TestSuite, code: u8, reason: &str) {
    if code != 0 && suite.failures + suite.errors == 0 {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(format!("The exit code is {code}")).set_description(reason);
        suite.add_test_case(TestCase::new("(exit code)", status));
    }
}

fn undecided(run: &CheckResult<'_>) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(format!("Not decided. {}.", run.headline()));
    status
}

fn problem(run: &CheckResult<'_>, kind: NonSuccessKind) -> TestCaseStatus {
    let outcome = run.outcome;
    let mut description = String::new();
    if let Verdict::Error(failure) = &outcome.verdict {
        description.extend(failure.errors().iter().map(|error| format!("{error}\n")));
    }
    description += &explain::text(outcome.trace.as_ref(), &outcome.explanation, false);
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(run.headline()).set_description(description.trim());
    status
}

/// A failed JUnit case, whose message is the first line of `details`.
pub(crate) fn failure(kind: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    let message = details.lines().next().unwrap_or_default();
    status.set_type(kind).set_message(message).set_description(details);
    status
}
