//! One behaviour as a test for an implementation, and the words for what holding one to a spec finds.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use serde_json::{Map, Value as Json, json};
use tlcrs_check::behaviours::LOG_FORMAT;
use tlcrs_check::{Limit, Outcome, State, Trace, Value, Verdict};

use crate::itf::ItfValue;

/// The version of the log form that [`log`] writes.
const LOG_VERSION: u32 = 1;

fn itf_value(value: &Value) -> Json {
    serde_json::to_value(ItfValue::new(value)).expect("every key is a string")
}

fn assigned(state: &State) -> impl Iterator<Item = (&String, &Value)> {
    state.real_variables().iter().filter_map(|(name, value)| Some((name, value.as_ref()?)))
}

/// ITF, with each step's action and arguments as Quint writes them for model-based testing. `init` names the first.
pub fn itf(trace: &Trace, source: &str, description: &str, init: &str) -> String {
    let actions = || trace.states.iter().filter_map(|state| Some(&state.action.as_ref()?.innermost));
    let picks: IndexSet<_> =
        actions().flat_map(|it| it.arguments.iter().chain(&it.choices)).map(|(name, _)| name).collect();
    let line = |(index, state): (usize, &State)| {
        let action = state.action.as_ref();
        let mut meta = json!({ "index": index });
        action.iter().for_each(|action| meta["action"] = json!(action.innermost.call));
        let mut fields = Map::from_iter([("#meta".to_owned(), meta)]);
        fields.extend(assigned(state).map(|(name, value)| (name.clone(), itf_value(value))));
        let unnamed = if index == 0 { init } else { "Stutter" };
        fields.insert("mbt::actionTaken".into(), json!(action.map_or(unnamed, |action| &action.innermost.name)));
        let pick = |name: &&String| match action.and_then(|action| action.pick(name)) {
            Some(value) => (name.to_string(), json!({ "tag": "Some", "value": itf_value(value) })),
            None => (name.to_string(), json!({ "tag": "None", "value": { "#tup": [] } })),
        };
        fields.insert("mbt::nondetPicks".into(), picks.iter().map(pick).collect());
        format!("    {}", Json::Object(fields))
    };
    let states = Vec::from_iter(trace.states.iter().enumerate().map(line)).join(",\n");
    let names = assigned(&trace.states[0]).map(|(name, _)| name.as_str());
    let vars = Json::from_iter(names.chain(["mbt::actionTaken", "mbt::nondetPicks"]));
    let cycle = trace.cycle.as_ref().map(|cycle| cycle.back().map_or(trace.states.len() - 1, |(to, _)| to));
    let cycle = cycle.map(|to| format!(",\n  \"loop\": {to}")).unwrap_or_default();
    let (source, description) = (json!(source), json!(description));
    // A state takes one line, since a set of tests has many.
    format!(
        "{{\n  \"#meta\": {{\n    \"format\": \"ITF\",\n    \"source\": {source},\n    \"description\": {description}\n  }},\n  \
         \"vars\": {vars},\n  \"states\": [\n{states}\n  ]{cycle}\n}}\n"
    )
}

/// A log as `tlcrs validate` reads it. Its first line is the initial state.
pub fn log(trace: &Trace) -> String {
    let line = |(index, state): (usize, &State)| {
        let mut fields = Map::new();
        if index == 0 {
            fields.insert("#meta".into(), json!({ "format": LOG_FORMAT, "version": LOG_VERSION }));
        }
        if let Some(action) = state.action.as_ref().map(|action| &action.innermost) {
            fields.insert("action".into(), json!(action.name));
            fields.insert("args".into(), action.arguments.iter().map(|(_, value)| plain(value)).collect());
            let chosen = action.choices.iter().filter(|choice| !action.arguments.contains(choice));
            let picks = Map::from_iter(chosen.map(|(name, value)| (name.clone(), plain(value))));
            fields.extend((!picks.is_empty()).then(|| ("picks".to_owned(), Json::Object(picks))));
        }
        fields.insert("state".into(), assigned(state).map(|(name, value)| (name.clone(), plain(value))).collect());
        format!("{}\n", Json::Object(fields))
    };
    trace.states.iter().enumerate().map(line).collect()
}

/// A value as a program would log it. A function whose keys cannot be an object's is written as in ITF.
fn plain(value: &Value) -> Json {
    let key = |key: &Value| match key {
        Value::Str(text) | Value::ModelValue(text) if !text.starts_with('#') => Some(text.clone()),
        Value::Int(number) => Some(number.to_string()),
        _ => None,
    };
    stacker::maybe_grow(64 << 10, 1 << 20, || match value {
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Str(text) | Value::ModelValue(text) => json!(text),
        Value::Set(items) | Value::Tuple(items) => items.iter().map(plain).collect(),
        Value::Function(entries) => match entries.iter().map(|(own, _)| key(own)).collect::<Option<Vec<_>>>() {
            Some(keys) if BTreeSet::from_iter(&keys).len() == keys.len() => {
                keys.into_iter().zip(entries.iter().map(|(_, result)| plain(result))).collect()
            }
            _ => {
                json!({ "#map": Json::from_iter(entries.iter().map(|(own, result)| json!([plain(own), plain(result)]))) })
            }
        },
        _ => Json::Null,
    })
}

/// What an outcome has found, as the end of a sentence.
pub fn finding(outcome: &Outcome) -> String {
    match &outcome.verdict {
        Verdict::Violated(violation) => match (&violation.properties[..], &violation.name) {
            ([], None) => format!("the formula at {} is false", violation.location),
            ([], Some(name)) | ([name], _) => format!("{name} is violated"),
            (names, _) => format!("{} are violated", names.join(", ")),
        },
        Verdict::Deadlock => "it ends in a deadlock".into(),
        Verdict::Error(failure) => failure.to_string(),
        Verdict::Incomplete(Limit::States) => "there are too many states to hold; --max-states allows more".into(),
        Verdict::Incomplete(Limit::Depth) => "there are states beyond --max-depth".into(),
        Verdict::Incomplete(Limit::Time) => "the time of --max-time is up".into(),
        Verdict::Incomplete(_) => "the run was stopped".into(),
        _ => "nothing is violated".into(),
    }
}
