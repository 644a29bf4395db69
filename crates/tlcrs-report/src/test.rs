//! The results of `tlcrs test`, as text, as JUnit cases and as annotations.

use std::path::PathBuf;
use std::time::Duration;

use quick_junit::{TestCase, TestCaseStatus};
use tlcrs_check::expectation::Expectation;
use tlcrs_check::{Outcome, Verdict};

use crate::github::{self, Level, Place};
use crate::text::{self, indented};
use crate::{CheckResult, junit};

/// The check of one config.
pub struct TestResult {
    /// The config's file.
    pub config: PathBuf,
    /// The root module's file.
    pub spec: PathBuf,
    /// What the config says that the result should be.
    pub expected: Expectation,
    /// What the check found.
    pub outcome: Outcome,
    /// For each of its `impossible` traces that was not found to be so, why not.
    pub possible: Vec<String>,
    /// Whether that is the expected result, every such trace is impossible, and there is no warning if those are denied.
    pub passed: bool,
    /// The time that it took.
    pub time: Duration,
}

/// A row for each config, the details of those that failed or warned, and the totals, which `in_shard` follows.
pub fn text(tests: &[TestResult], in_shard: &str) -> String {
    let table = text::table(&Vec::from_iter(tests.iter().map(TestResult::row)));
    let noted = tests.iter().filter(|test| !test.passed || !test.outcome.warnings.is_empty());
    let notes: String =
        noted.map(|test| format!("\n{}:\n{}", test.config.display(), indented(&test.details()))).collect();
    let passed = tests.iter().filter(|test| test.passed).count();
    format!("{table}{notes}\n{passed} passed, {} failed{in_shard}.", tests.len() - passed)
}

/// GitHub's annotations: each warning once, and for a config that fails, that config and the cause.
pub fn annotations(tests: &[TestResult]) -> Vec<String> {
    let mut lines = indexmap::IndexSet::new();
    for test in tests {
        lines.extend(github::warnings(&test.check()));
        if !test.passed {
            let title = format!("{} fails", test.config.display());
            lines.insert(github::command(Level::Error, &Place::File(test.config.clone()), &title, &test.details()));
        }
        if !test.passed && !test.expected.is_met(&test.outcome.verdict) {
            lines.extend(github::faults(&test.check()));
        }
    }
    lines.into_iter().collect()
}

impl TestResult {
    pub(crate) fn check(&self) -> CheckResult<'_> {
        CheckResult { spec: &self.spec, config: &self.config, outcome: &self.outcome, time: self.time }
    }

    pub(crate) fn result(&self) -> String {
        let word = Expectation::word_for(&self.outcome.verdict);
        if self.possible.is_empty() { word } else { format!("{word}, but a trace is not impossible") }
    }

    fn row(&self) -> Vec<String> {
        vec![
            if self.passed { "pass" } else { "FAIL" }.into(),
            self.config.display().to_string(),
            self.result(),
            text::plural(self.outcome.counts.distinct, "state"),
            format!("{:.2}s", self.time.as_secs_f64()),
        ]
    }

    /// Why it failed, and its warnings.
    pub(crate) fn details(&self) -> String {
        let mut lines = Vec::new();
        if !self.expected.is_met(&self.outcome.verdict) {
            lines.push(self.expected.mismatch(&self.outcome.verdict));
            match &self.outcome.verdict {
                Verdict::Error(failure) => lines.extend(failure.errors().iter().map(ToString::to_string)),
                Verdict::Violated(violation) => lines.push(format!("The false formula is at {}.", violation.location)),
                _ => {}
            }
            lines.extend(self.outcome.trace.as_ref().map(text::changes));
        }
        lines.extend(self.possible.iter().cloned());
        lines.extend(
            self.outcome.warnings.iter().map(|warning| format!("warning: {}", crate::diagnostic::with_name(warning))),
        );
        lines.join("\n")
    }

    /// Its case in the JUnit file.
    pub fn case(&self) -> TestCase {
        let status = match self.passed {
            true => TestCaseStatus::success(),
            false => junit::failure(&self.result(), &self.details()),
        };
        let mut case = TestCase::new(self.config.display().to_string(), status);
        case.set_classname(self.spec.display().to_string()).set_time(self.time);
        case
    }
}
