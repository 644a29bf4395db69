//! `--json`. The schema is in `docs/reports.md`: within a version, fields are only ever added.

use serde_json::{Value as Json, json};
use tlcrs_eval::{Point, Section, Term, Topic};

use crate::CheckResult;
use crate::changes::{self, Change, Edit};
use crate::counterexample::to_json;
use crate::result::unknown_variant;
use tlcrs_check::activity::Row;
use tlcrs_check::explanation::Explanation;
use tlcrs_check::pluscal;
use tlcrs_check::{
    Action, Cycle, Diagnostic, Limit, Location, Property, Status, Trace, Value, Verdict, Violation, ViolationKind,
};

const VERSION: u32 = 1;

pub fn text(run: &CheckResult<'_>) -> String {
    let outcome = run.outcome;
    let (mut violated, mut limit, mut errors) = (None, None, &[][..]);
    let verdict = match &outcome.verdict {
        Verdict::Ok => "ok",
        Verdict::Deadlock => "deadlock",
        Verdict::Sampled => "sampled",
        Verdict::Exited => "exited",
        Verdict::Violated(found) => {
            violated = Some(violation(found));
            "violated"
        }
        Verdict::Incomplete(reached) => {
            limit = Some(limit_name(*reached));
            "incomplete"
        }
        Verdict::Error(failure) => {
            errors = failure.errors();
            "error"
        }
        _ => unknown_variant(),
    };
    let (counts, explanation) = (outcome.counts, &outcome.explanation);
    let document = json!({
        "version": VERSION,
        "tlcrs": env!("CARGO_PKG_VERSION"),
        "spec": run.spec.display().to_string(),
        "config": run.config.display().to_string(),
        "outcome": verdict,
        "summary": run.headline(),
        "exit_code": outcome.exit_code(),
        "seconds": run.time.as_secs_f64(),
        "counts": {
            "generated": counts.generated,
            "distinct": counts.distinct,
            "queued": counts.queued,
            "depth": counts.depth,
        },
        "violation": violated,
        "limit": limit,
        "properties": list(&outcome.properties, property),
        "errors": list(errors, diagnostic),
        "warnings": list(&outcome.warnings, diagnostic),
        "trace": outcome.trace.as_ref().map(trace),
        "explanation": list(&explanation.sections, |part| section(part, explanation)),
        "coverage": list(&outcome.activity.actions, coverage),
    });
    format!("{document:#}\n")
}

fn list<T>(items: &[T], convert: impl Fn(&T) -> Json) -> Json {
    items.iter().map(convert).collect()
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::States => "states",
        Limit::Depth => "depth",
        Limit::Interrupt => "interrupt",
        Limit::Memory => "memory",
        Limit::Cluster => "cluster",
        _ => unknown_variant(),
    }
}

fn location(location: &Location) -> Json {
    let position = |(line, column)| json!({"line": line, "column": column});
    json!({
        "file": location.file().display().to_string(),
        "module": location.module(),
        "start": position(location.start()),
        "end": position(location.end()),
    })
}

fn violation(violation: &Violation) -> Json {
    let kind = match violation.kind {
        ViolationKind::Assumption => "assumption",
        ViolationKind::Invariant => "invariant",
        ViolationKind::InitialProperty => "initial_property",
        ViolationKind::ActionProperty => "action_property",
        ViolationKind::Liveness => "liveness",
        ViolationKind::Postcondition => "postcondition",
        _ => unknown_variant(),
    };
    json!({
        "kind": kind,
        "name": violation.name,
        "properties": violation.properties,
        "location": location(&violation.location),
    })
}

fn property(property: &Property) -> Json {
    let status = match property.status {
        Status::Holds => "holds",
        Status::Violated => "violated",
        Status::Unknown => "unknown",
        _ => unknown_variant(),
    };
    json!({"name": property.name, "status": status, "location": location(&property.location)})
}

fn diagnostic(found: &Diagnostic) -> Json {
    let related = |(place, label): &(Location, String)| json!({"label": label, "location": location(place)});
    json!({
        "message": found.message,
        "location": found.location.as_ref().map(location),
        "hint": found.hint,
        "related": found.related.as_ref().map(related),
        "calls": list(&found.calls, |call| json!({"name": call.name, "location": location(&call.location)})),
    })
}

fn trace(trace: &Trace) -> Json {
    let state = |index: usize| {
        let state = &trace.states[index];
        let each = |convert: fn(&Value) -> Json| -> Json {
            let variables = state.variables.iter();
            variables.map(|(name, value)| (name, value.as_ref().map(convert))).collect()
        };
        let before = index.checked_sub(1).map(|before| &trace.states[before]);
        let changes = before.map(|before| changes::between(before, state));
        json!({
            "number": index + 1,
            "action": state.action.as_ref().map(action),
            "variables": each(to_json),
            "tla": each(tla),
            "changes": list(&changes.unwrap_or_default(), change),
        })
    };
    let cycle = |cycle: &Cycle| match cycle.back() {
        None => {
            json!({"stuttering": true, "back_to": trace.states.len(), "action": null})
        }
        Some((to, step)) => {
            json!({"stuttering": false, "back_to": to + 1, "action": step.map(action)})
        }
    };
    json!({
        "states": (0..trace.states.len()).map(state).collect::<Json>(),
        "cycle": trace.cycle.as_ref().map(cycle),
    })
}

fn tla(value: &Value) -> Json {
    json!(value.to_string())
}

fn bindings(bindings: &[(String, Value)]) -> Json {
    list(bindings, |(name, value)| json!({"name": name, "value": tla(value)}))
}

fn action(action: &Action) -> Json {
    let mut fields = json!({
        "name": action.name,
        "arguments": bindings(&action.arguments),
        "location": location(&action.location),
    });
    if let Some(step) = &action.told.step {
        fields["process"] = json!(step.process);
        fields["label"] = label(&step.label);
    }
    fields
}

fn label(label: &pluscal::Label) -> Json {
    json!({"name": label.name, "of": label.owner, "location": location(&label.location)})
}

fn change(Change { path, edit }: &Change) -> Json {
    let (kind, old, new) = match edit {
        Edit::Replaced(old, new) => ("replaced", old.as_ref(), new.as_ref()),
        Edit::Added(items) => ("added", None, Some(items)),
        Edit::Removed(items) => ("removed", Some(items), None),
    };
    json!({"path": path, "kind": kind, "old": old.map(tla), "new": new.map(tla)})
}

fn section(section: &Section, explanation: &Explanation) -> Json {
    let topic = match section.topic {
        Topic::Why => "why",
        Topic::Guards => "guards",
        Topic::Fairness => "fairness",
        Topic::Neglected => "neglected",
        Topic::Hint => "hint",
    };
    let point = |point: &Point| {
        json!({
            "text": point.text,
            "location": point.span.map(|span| location(&explanation.locate(span))),
            "witnesses": bindings(&point.witnesses),
            "terms": list(&point.terms, term),
            "conditions": list(&point.conditions, term),
        })
    };
    json!({"topic": topic, "title": section.title, "points": list(&section.points, point)})
}

fn term(found: &Term) -> Json {
    json!({
        "text": found.text,
        "value": tla(&found.value),
        "witnesses": bindings(&found.witnesses),
        "since": found.since.map(|index| index + 1),
        "terms": list(&found.parts, term),
    })
}

fn coverage(row: &Row) -> Json {
    let mut fields = json!({
        "action": row.name,
        "location": location(row.part.as_ref().unwrap_or(&row.definition)),
        "generated": row.usage.generated,
        "distinct": row.usage.distinct,
    });
    if let Some(step) = &row.step {
        fields["label"] = label(step);
    }
    fields
}
