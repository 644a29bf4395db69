//! The page of one check.

use indicatif::HumanCount;
use maud::{Markup, html};
use tlcrs_check::coverage::Purpose;
use tlcrs_check::{Outcome, Property, Status, Verdict};

use super::graph_summary::GraphSummary;
use super::page::{Page, Tone, badge, bar, section};
use super::{graph, reasons, trace};
use crate::CheckResult;
use crate::result::unknown_variant;

/// Past so many levels, a bar stands for several.
const MOST_BARS: usize = 40;

/// The page of a check. With a summary, it also shows the depths and a small state graph.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn check(run: &CheckResult<'_>, graph_summary: Option<&GraphSummary>) -> String {
    let outcome = run.outcome;
    let (tone, errors) = match &outcome.verdict {
        Verdict::Ok => (Tone::Good, &[][..]),
        Verdict::Incomplete(_) | Verdict::Sampled | Verdict::Exited => (Tone::Unsure, &[][..]),
        Verdict::Violated(_) | Verdict::Deadlock => (Tone::Bad, &[][..]),
        Verdict::Error(failure) => (Tone::Bad, failure.errors()),
        _ => unknown_variant(),
    };
    let counts = outcome.counts;
    let figures = [
        (HumanCount(counts.distinct).to_string(), "distinct states"),
        (HumanCount(counts.generated).to_string(), "generated"),
        (counts.depth.to_string(), "deep"),
        (format!("{:.2}", run.time.as_secs_f64()), "seconds"),
    ];
    let page = Page {
        subject: &format!("{} with {}", run.spec.display(), run.config.display()),
        headline: &run.headline(),
        tone,
        figures: &figures,
        style: trace::STYLE,
        script: trace::SCRIPT,
    };
    let graph_summary = graph_summary.filter(|graph_summary| !graph_summary.levels.is_empty());
    let trace = outcome.trace.as_ref();
    let size = outcome.activity.size.as_ref();
    page.around(html! {
        (reasons::diagnostics("errors", "Errors", Tone::Bad, errors))
        @if let Some(trace) = trace { (trace::sections("", trace)) }
        (reasons::explanation("", &outcome.explanation, trace))
        (reasons::diagnostics("warnings", "Warnings", Tone::Unsure, &outcome.warnings))
        @if !outcome.notices.is_empty() {
            (section("notices", "Notes", html! { @for notice in &outcome.notices { p { (notice) } } }))
        }
        @if !outcome.witnesses.is_empty() { (super::witnesses::witnesses(&outcome.witnesses)) }
        @if let (Some(size), Verdict::Incomplete(_)) = (size, &outcome.verdict) { (super::size::size(size, counts)) }
        div.columns {
            @if !outcome.properties.is_empty() {
                (section("properties", "Properties", properties(&outcome.properties)))
            }
            @if !outcome.activity.actions.is_empty() {
                (section("coverage", "Coverage by action", coverage(outcome)))
            }
            @if let Some(graph_summary) = graph_summary { (section("depths", "States by depth", depths(&graph_summary.levels))) }
        }
        @if let Some(small) = graph_summary.and_then(GraphSummary::small_graph) {
            (section("graph", "State graph", graph::drawing(small, trace)))
        }
        @if let Some(size) = size.filter(|_| !matches!(outcome.verdict, Verdict::Incomplete(_))) {
            (super::size::size(size, counts))
        }
        @if let Some(covered) = &outcome.activity.coverage { (super::coverage::painted(outcome, covered)) }
    })
}

#[deny(clippy::wildcard_enum_match_arm)]
fn properties(properties: &[Property]) -> Markup {
    let status = |property: &Property| match property.status {
        Status::Holds => badge(Tone::Good, "holds"),
        Status::Violated => badge(Tone::Bad, "violated"),
        Status::Unknown => badge(Tone::Unsure, "not decided"),
        _ => unknown_variant(),
    };
    html! {
        table { @for property in properties { tr { td { code { (property.name) } } td { (status(property)) } } } }
    }
}

fn coverage(outcome: &Outcome) -> Markup {
    let (activity, stopped_early) = (&outcome.activity, outcome.counts.queued > 0);
    let with_operators = activity.coverage.as_ref().filter(|it| it.formulas.iter().any(|it| !it.operators.is_empty()));
    let caveat = with_operators.and_then(|covered| crate::text::gaps::caveat(outcome, covered));
    let most = activity.actions.iter().map(|row| row.usage.generated).max();
    let row = |name: &str, generated, distinct, is_inner| {
        html! {
            tr.part[is_inner] {
                td { code { (name) } }
                td.number { (HumanCount(generated)) }
                td.number { (HumanCount(distinct)) }
                td { @if generated == 0 { (badge(Tone::Unsure, "never taken")) } @else { (bar(generated, most)) } }
            }
        }
    };
    html! {
        table.chart {
            thead { tr { th { "Action" } th.number { "Generated" } th.number { "New" } th {} } }
            @for action in &activity.actions {
                (row(&action.label(), action.usage.generated, action.usage.distinct, false))
                @for inner in activity.formula(Purpose::Action, action).iter().flat_map(|formula| &formula.operators) {
                    (row(&inner.call, inner.steps.generated, inner.steps.distinct, true))
                }
            }
        }
        @if let Some(caveat) = caveat { p.faint { "For the indented operators: " (caveat) } }
        @if stopped_early { p.faint { "This includes work that was under way when the search stopped." } }
    }
}

fn depths(levels: &[u64]) -> Markup {
    let width = levels.len().div_ceil(MOST_BARS);
    let sums: Vec<u64> = levels.chunks(width).map(|chunk| chunk.iter().sum()).collect();
    let most = sums.iter().copied().max();
    html! {
        table.chart {
            thead { tr { th.number { "Depth" } th.number { "States" } th {} } }
            @for (index, &sum) in sums.iter().enumerate() {
                @let (first, last) = (index * width + 1, levels.len().min((index + 1) * width));
                tr {
                    td.number { (first) @if last > first { "–" (last) } }
                    td.number { (HumanCount(sum)) }
                    td { (bar(sum, most)) }
                }
            }
        }
    }
}
