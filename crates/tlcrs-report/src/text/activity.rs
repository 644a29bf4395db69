//! `-coverage` in TLC's form, and the table of `--stats`.

use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};
use tlcrs_check::activity::{Activity, Row};
use tlcrs_check::coverage::{Formula, Kind, Part, Purpose};
use tlcrs_check::{Counts, Location};

use super::figures::now;
use super::output::{Code, Output};

/// The table of `-coverage`. With `names_labels` it has PlusCal's labels in place of their actions.
pub fn coverage(console: &dyn Output, activity: &Activity, names_labels: bool) {
    let counted = |row: &Row| {
        let head = match row.step.as_ref().filter(|_| names_labels) {
            Some(step) => {
                let location = row.part.as_ref().map_or(&step.location, Location::origin);
                format!("<{} of {} {location}>", step.name, step.owner)
            }
            None => head(row),
        };
        format!("{head}: {}:{}", row.usage.distinct, row.usage.generated)
    };
    console.info(Code::CoverageStart, &format!("The coverage statistics at {}", now()));
    for (variable, values) in &activity.variables {
        console.info(Code::CoverageVariable, &format!("<{} {variable}>: {values}", variable.text()));
    }
    if let Some(init) = &activity.init {
        console.info(Code::CoverageInit, &counted(init));
        expressions(console, activity.formula(Purpose::Init, init), names_labels);
    }
    for action in &activity.actions {
        console.info(Code::CoverageAction, &counted(action));
        expressions(console, activity.formula(Purpose::Action, action), names_labels);
    }
    for invariant in &activity.invariants {
        console.info(Code::CoverageInvariant, &head(invariant));
        expressions(console, activity.formula(Purpose::Invariant, invariant), names_labels);
    }
    let formulas = activity.coverage.iter().flat_map(|coverage| &coverage.formulas);
    for constraint in formulas.filter(|it| matches!(it.purpose, Purpose::Constraint | Purpose::ActionConstraint)) {
        if let Some(Part { definition: Some((_, place)), tally, .. }) = constraint.parts.first() {
            let text = format!("<{} {place}>: {}:{}", constraint.name, tally.held, tally.total());
            console.info(Code::CoverageConstraint, &text);
            expressions(console, Some(constraint), names_labels);
        }
    }
    console.info(Code::CoverageEnd, "End of statistics.");
}

/// How often each part was evaluated, with a `|` for each line that it lies inside. As in TLC, a body that
/// is made of parts has no line of its own, unless its count says something new.
fn expressions(console: &dyn Output, formula: Option<&Formula>, in_algorithm: bool) {
    let (parts, mut around) = (formula.map_or(&[][..], |formula| &formula.parts), Vec::<&Part>::new());
    for (index, part) in parts.iter().enumerate() {
        around.retain(|outer| outer.depth < part.depth);
        let has_parts = parts.get(index + 1).is_some_and(|next| next.depth > part.depth);
        let is_implied = around.last().is_none_or(|outer| outer.tally.total() == part.tally.total());
        if !(part.kind == Kind::Body && has_parts && is_implied) {
            let location = if in_algorithm { part.location.origin() } else { &part.location };
            let text = format!("  {}{location}: {}", "|".repeat(around.len()), part.tally.total());
            console.info(Code::CoverageExpression, &text);
            around.push(part);
        }
    }
}

fn head(row: &Row) -> String {
    let part = row.part.as_ref().map_or(String::new(), |part| {
        let ((line, column), (last_line, last_column)) = (part.start(), part.end());
        format!(" ({line} {column} {last_line} {last_column})")
    });
    format!("<{} {}{part}>", row.name, row.definition)
}

/// The hits and misses of each cache that was used, under the name that `--no-opt` takes.
pub fn caches(activity: &Activity) -> String {
    let mut lines = vec![format!("{:18} {:>14} {:>14} {:>6}", "Cache", "hits", "misses", "rate")];
    for cache in &activity.caches {
        let name = String::from_iter(cache.name.names().map(|(name, _)| name));
        let [hits, misses] = [cache.hits, cache.misses].map(|count| HumanCount(count).to_string());
        let rate = 100.0 * cache.hits as f64 / (cache.hits + cache.misses) as f64;
        lines.push(format!("{name:18} {hits:>14} {misses:>14} {rate:>5.1}%"));
    }
    if activity.caches.is_empty() { "No cache was used.".to_owned() } else { lines.join("\n") }
}

/// Where the time went, costliest first. `available` is the time of the run on all its workers.
pub fn times(activity: &Activity, available: Duration) -> String {
    let rows = activity.actions.iter().chain(&activity.invariants);
    let width = rows.clone().map(|row| row.label().chars().count()).fold(10, usize::max);
    let timing = |name: &str, time: Duration| {
        let share = 100.0 * time.div_duration_f64(available);
        format!("{name:width$} {:>9.3}s {share:>5.1}%", time.as_secs_f64())
    };
    let count = |count| format!(" {:>14}", HumanCount(count).to_string());
    let mut lines = vec![format!(
        "{:width$} {:>10} {:>6} {:>14} {:>14} {:>14} {:>11}",
        "Action", "time", "share", "evaluations", "generated", "distinct", "stored"
    )];
    for row in costliest_first(&activity.actions) {
        let usage = row.usage;
        let counts = [usage.runs, usage.generated, usage.distinct].map(count).concat();
        let stored = HumanBytes(usage.bytes).to_string();
        lines.push(format!("{}{counts} {stored:>11}", timing(&row.label(), usage.time)));
    }
    if !activity.invariants.is_empty() {
        lines.push("Invariant".to_owned());
    }
    for row in costliest_first(&activity.invariants) {
        lines.push(timing(&row.label(), row.usage.time) + &count(row.usage.runs));
    }
    let measured = rows.map(|row| row.usage.time).sum();
    let rest = timing("The rest", available.saturating_sub(measured));
    lines.push(rest + "  loading, shared guards, storing states, liveness, the clock, idle workers");
    lines.join("\n")
}

fn costliest_first(rows: &[Row]) -> Vec<&Row> {
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.usage.time));
    rows
}

/// Where the memory went. `resident` is the most that the process held.
pub fn memory(activity: &Activity, counts: Counts, resident: u64) -> String {
    let shared = HumanBytes(activity.shared_bytes);
    format!(
        "Memory: {} at its peak, or {} bytes for each distinct state. Constants and the values that \
         states share take {shared}.",
        HumanBytes(resident),
        HumanCount(resident / counts.distinct.max(1)),
    )
}
