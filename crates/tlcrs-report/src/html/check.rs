//! The page of one check.

use indicatif::HumanCount;
use maud::{Markup, html};

use super::page::{Page, Tone, badge, section};
use super::survey::Survey;
use super::{graph, reasons, trace};
use crate::CheckResult;
use crate::result::unknown_variant;
use tlcrs_check::activity::Activity;
use tlcrs_check::{Property, Status, Verdict};

/// Past so many levels, a bar stands for several.
const MOST_BARS: usize = 40;

pub fn check(run: &CheckResult<'_>, survey: Option<&Survey>) -> String {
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
        style: include_str!("check.css"),
        script: include_str!("check.js"),
    };
    let survey = survey.filter(|survey| !survey.levels.is_empty());
    let trace = outcome.trace.as_ref();
    page.around(html! {
        (reasons::diagnostics("errors", "Errors", Tone::Bad, errors))
        @if let Some(trace) = trace { (section("trace", "Trace", trace::stepper(trace))) }
        (reasons::explanation(&outcome.explanation, trace))
        (reasons::diagnostics("warnings", "Warnings", Tone::Unsure, &outcome.warnings))
        div.columns {
            @if !outcome.properties.is_empty() {
                (section("properties", "Properties", properties(&outcome.properties)))
            }
            @if !outcome.activity.actions.is_empty() {
                (section("coverage", "Coverage by action", coverage(&outcome.activity, counts.queued > 0)))
            }
            @if let Some(survey) = survey { (section("depths", "States by depth", depths(&survey.levels))) }
        }
        @if let Some(small) = survey.and_then(Survey::small_graph) {
            (section("graph", "State graph", graph::drawing(small, trace)))
        }
    })
}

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

fn coverage(activity: &Activity, stopped_early: bool) -> Markup {
    let most = activity.actions.iter().map(|row| row.usage.generated).max();
    html! {
        table.chart {
            thead { tr { th { "Action" } th.number { "Generated" } th.number { "New" } th {} } }
            @for row in &activity.actions {
                tr {
                    td { code { (row.label()) } }
                    td.number { (HumanCount(row.usage.generated)) }
                    td.number { (HumanCount(row.usage.distinct)) }
                    td {
                        @match row.usage.generated {
                            0 => (badge(Tone::Unsure, "never taken")),
                            count => (bar(count, most)),
                        }
                    }
                }
            }
        }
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

fn bar(count: u64, most: Option<u64>) -> Markup {
    let share = 100.0 * count as f64 / most.unwrap_or(count).max(1) as f64;
    html! { div.bar style=(format!("width: {share:.1}%")) {} }
}
