//! `--itf`: a trace in the Informal Trace Format of Apalache and Quint.

use serde_json::{Map, Value as Json, json};

use crate::CheckResult;
use tlcrs_check::{Cycle, State, Trace, Value};

pub fn text(run: &CheckResult<'_>, trace: &Trace) -> String {
    let names: Vec<_> = trace.states[0].variables.iter().map(|(name, _)| name).collect();
    let mut document = json!({
        "#meta": {
            "format": "ITF",
            "source": run.spec.display().to_string(),
            "description": run.headline(),
        },
        "vars": names,
        "states": trace.states.iter().enumerate().map(state).collect::<Json>(),
    });
    match trace.cycle.as_ref().map(Cycle::back) {
        None => {}
        Some(None) => document["loop"] = json!(trace.states.len() - 1),
        Some(Some((to, _))) => document["loop"] = json!(to),
    }
    format!("{document:#}\n")
}

fn state((index, state): (usize, &State)) -> Json {
    let mut meta = json!({"index": index});
    if let Some(action) = &state.action {
        meta["action"] = json!(action.told.call);
    }
    let mut object = Map::from_iter([("#meta".to_owned(), meta)]);
    for (name, assigned) in &state.variables {
        let missing = || json!({"#unserializable": "no value"});
        object.insert(name.clone(), assigned.as_ref().map_or_else(missing, value));
    }
    object.into()
}

fn value(datum: &Value) -> Json {
    let all = |items: &[Value]| items.iter().map(value).collect::<Json>();
    match datum {
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!({"#bigint": number.to_string()}),
        Value::Str(text) | Value::ModelValue(text) => json!(text),
        Value::Set(items) => json!({"#set": all(items)}),
        // Without types a tuple cannot be told from a sequence.
        Value::Tuple(items) => all(items),
        Value::Function(entries) => match datum.fields() {
            Some(fields) => fields.into_iter().map(|(name, field)| (name, value(field))).collect(),
            None => {
                let pair = |(key, item): &(Value, Value)| json!([value(key), value(item)]);
                json!({"#map": entries.iter().map(pair).collect::<Json>()})
            }
        },
        other => json!({"#unserializable": other.to_string()}),
    }
}
