//! Compares an outcome with the lines of an `--- expect` section.

use tlcrs::{Cycle, Diagnostic, Outcome, Verdict, ViolationKind};

pub fn compare(expected: &[(String, String)], outcome: &Outcome) -> Result<(), String> {
    if !expected.iter().any(|(key, _)| key == "verdict") {
        return Err("`verdict` is missing".into());
    }
    for (key, wanted) in expected {
        let found = observe(key, outcome).ok_or(format!("unknown expectation `{key}`"))?;
        let meets = |found: &String| match key.as_str() {
            "error" | "warning" => found.to_lowercase().contains(&wanted.to_lowercase()),
            _ => found == wanted,
        };
        if !found.iter().any(meets) {
            let errors: String = errors(outcome).iter().map(|error| format!("\n{error}")).collect();
            return Err(format!("expected `{key}: {wanted}`, found {found:?}{errors}"));
        }
    }
    Ok(())
}

/// All the texts that would be right for a key, or nothing if there is no such key.
fn observe(key: &str, outcome: &Outcome) -> Option<Vec<String>> {
    let states = outcome.trace.as_ref().map_or(&[][..], |trace| &trace.states);
    let one = |text: &dyn ToString| vec![text.to_string()];
    Some(match key {
        "verdict" => one(&verdict(outcome)),
        "exit" => one(&outcome.exit_code()),
        "generated" => one(&outcome.counts.generated),
        "distinct" => one(&outcome.counts.distinct),
        "depth" => one(&outcome.counts.depth),
        "trace" => one(&states.len()),
        "actions" => {
            let actions = states.iter().filter_map(|state| state.action.as_ref());
            one(&actions.map(|action| &*action.name).collect::<Vec<_>>().join(" "))
        }
        "last" => {
            let variables = states.last().into_iter().flat_map(|state| &state.variables);
            let show = |(name, value): &(String, Option<tlcrs::Value>)| match value {
                Some(value) => format!("{name} = {value}"),
                None => format!("{name} = null"),
            };
            variables.map(show).collect()
        }
        "cycle" => match outcome.trace.as_ref().and_then(|trace| trace.cycle.as_ref()) {
            Some(Cycle::Stuttering) => one(&"stuttering"),
            Some(_) => one(&"back"),
            None => Vec::new(),
        },
        "error" => messages(errors(outcome)),
        "warning" => messages(&outcome.warnings),
        "warnings" => one(&outcome.warnings.len()),
        "at" => {
            let location = errors(outcome).first().and_then(|error| error.location.as_ref());
            location.iter().map(|location| location.text().to_owned()).collect()
        }
        "printed" => outcome.printed.clone(),
        _ => return None,
    })
}

pub fn verdict(outcome: &Outcome) -> String {
    match &outcome.verdict {
        Verdict::Ok => "ok".into(),
        Verdict::Violated(violation) => match violation.kind {
            ViolationKind::Assumption => "assumption".into(),
            ViolationKind::Postcondition => "postcondition".into(),
            _ => format!("violated {}", violation.properties.join(" ")),
        },
        Verdict::Deadlock => "deadlock".into(),
        Verdict::Incomplete(_) => "incomplete".into(),
        Verdict::Sampled => "sampled".into(),
        Verdict::Exited => "exited".into(),
        Verdict::Error(_) => "error".into(),
        other => format!("{other:?}"),
    }
}

fn errors(outcome: &Outcome) -> &[Diagnostic] {
    match &outcome.verdict {
        Verdict::Error(failure) => failure.errors(),
        _ => &[],
    }
}

fn messages(diagnostics: &[Diagnostic]) -> Vec<String> {
    let texts = diagnostics.iter().map(|found| [Some(found.message.clone()), found.hint.clone()]);
    texts.flatten().flatten().collect()
}
