//! `tlcrs test --json`

use schemars::JsonSchema;
use serde::Serialize;

use super::batch::Results;
use crate::test::TestResult;

/// The results of `tlcrs test`.
#[derive(Default, Serialize, JsonSchema)]
pub struct TestResults {
    passed: usize,
    failed: usize,
    tests: Vec<Test>,
}

/// The check of one config.
#[derive(Serialize, JsonSchema)]
struct Test {
    config: String,
    spec: String,
    /// `ok`, `deadlock` or `violated:Name`.
    expected: String,
    /// As `expected`, with several names joined by commas; or `false assumption`, `incomplete` or `error`.
    result: String,
    passed: bool,
    distinct_states: u64,
    /// The number of states in the counterexample.
    trace_length: Option<usize>,
    errors: Vec<String>,
    warnings: Vec<String>,
    /// The stable name of each of those, in the same order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warning_names: Vec<String>,
    seconds: f64,
}

impl Results for TestResults {
    const KIND: &'static str = "test";
}

impl TestResults {
    /// The results of these checks.
    pub fn new(tests: &[TestResult]) -> Self {
        let passed = tests.iter().filter(|test| test.passed).count();
        Self { passed, failed: tests.len() - passed, tests: tests.iter().map(Test::new).collect() }
    }
}

impl Test {
    fn new(test: &TestResult) -> Self {
        let outcome = &test.outcome;
        Self {
            config: test.config.display().to_string(),
            spec: test.spec.display().to_string(),
            expected: test.expected.to_string(),
            result: test.result(),
            passed: test.passed,
            distinct_states: outcome.counts.distinct,
            trace_length: outcome.trace.as_ref().map(|trace| trace.states.len()),
            errors: outcome.verdict.errors().iter().map(ToString::to_string).collect(),
            warnings: outcome.warnings.iter().map(ToString::to_string).collect(),
            warning_names: outcome.warnings.iter().map(|warning| warning.name().unwrap_or_default().into()).collect(),
            seconds: test.time.as_secs_f64(),
        }
    }
}
