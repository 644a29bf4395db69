//! The page of `tlcrs test`: every config's result, and what each check found.

use indicatif::HumanCount;
use maud::{Markup, html};

use super::page::{Page, Tone, badge, section};
use super::{reasons, trace};
use crate::test::TestResult;

/// The page of these tests. Those that fail come first.
pub fn test(tests: &[TestResult], in_shard: &str) -> String {
    let mut tests = Vec::from_iter(tests.iter().zip(1..));
    tests.sort_by_key(|(test, _)| test.passed);
    let passed = tests.iter().filter(|(test, _)| test.passed).count();
    let seconds: f64 = tests.iter().map(|(test, _)| test.time.as_secs_f64()).sum();
    let states: u64 = tests.iter().map(|(test, _)| test.outcome.counts.distinct).sum();
    let page = Page {
        subject: "tlcrs test",
        headline: &format!("{passed} passed, {} failed{in_shard}", tests.len() - passed),
        tone: if passed == tests.len() { Tone::Good } else { Tone::Bad },
        figures: &[(HumanCount(states).to_string(), "distinct states"), (format!("{seconds:.2}"), "seconds")],
        style: trace::STYLE,
        script: trace::SCRIPT,
    };
    let table = html! {
        table.results {
            thead { tr { th {} th { "Config" } th { "Expected" } th { "Result" } th.number { "States" } th.number { "Seconds" } } }
            @for (test, number) in &tests { (row(test, *number)) }
        }
    };
    page.around(html! {
        (section("results", "Results", table))
        @for (test, number) in tests.iter().filter(|(test, _)| has_findings(test)) { (findings(test, *number)) }
    })
}

fn has_findings(test: &TestResult) -> bool {
    !test.passed || test.outcome.trace.is_some() || !test.outcome.warnings.is_empty()
}

fn result(test: &TestResult) -> Markup {
    if test.passed { badge(Tone::Good, "pass") } else { badge(Tone::Bad, "FAIL") }
}

fn row(test: &TestResult, number: usize) -> Markup {
    let config = test.config.display();
    html! {
        tr {
            td { (result(test)) }
            td { @if has_findings(test) { a href={ "#test-" (number) } { (config) } } @else { (config) } }
            td { code { (test.expected) } }
            td { code { (test.result()) } }
            td.number { (HumanCount(test.outcome.counts.distinct)) }
            td.number { (format!("{:.2}", test.time.as_secs_f64())) }
        }
    }
}

fn findings(test: &TestResult, number: usize) -> Markup {
    let (outcome, id) = (&test.outcome, format!("test-{number}"));
    let trace = outcome.trace.as_ref();
    html! {
        details.check id=(id) open[!test.passed] {
            summary { (result(test)) " " b { (test.config.display()) } " " (test.check().headline()) }
            @if !test.passed { p.bad { (test.details().lines().next().unwrap_or_default()) } }
            (reasons::diagnostics(&format!("{id}-errors"), "Errors", Tone::Bad, outcome.verdict.errors()))
            @if let Some(trace) = trace { (trace::sections(&format!("{id}-"), trace)) }
            (reasons::explanation(&format!("{id}-"), &outcome.explanation, trace))
            (reasons::diagnostics(&format!("{id}-warnings"), "Warnings", Tone::Unsure, &outcome.warnings))
        }
    }
}
