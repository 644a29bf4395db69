//! `--itf`: a trace in the Informal Trace Format of Apalache and Quint.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::{Trace, Value};

use crate::CheckResult;

/// A counterexample in the Informal Trace Format, as `--itf` writes it.
#[derive(Serialize, JsonSchema)]
pub struct ItfTrace {
    #[serde(rename = "#meta")]
    meta: TraceMeta,
    vars: Vec<String>,
    states: Vec<State>,
    /// The index of the state at which the cycle of a liveness violation begins.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    loop_start: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct TraceMeta {
    #[schemars(extend("const" = "ITF"))]
    format: &'static str,
    /// The root module's file.
    source: String,
    /// The outcome in one line.
    description: String,
}

/// Every key but `#meta` is a variable.
#[derive(Serialize, JsonSchema)]
struct State {
    #[serde(rename = "#meta")]
    meta: StateMeta,
    #[serde(flatten)]
    variables: IndexMap<String, ItfValue>,
}

#[derive(Serialize, JsonSchema)]
struct StateMeta {
    /// Its place in the trace, from 0.
    index: usize,
    /// The step that led here, with its arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    /// Under an ALIAS, the spec's own variables. The state has those too whose names the ALIAS does not take.
    #[serde(skip_serializing_if = "Option::is_none")]
    variables: Option<IndexMap<String, ItfValue>>,
}

/// A value. A model value is a string.
#[derive(Serialize, JsonSchema)]
pub(crate) enum ItfValue {
    #[serde(rename = "#bigint")]
    Integer(String),
    #[serde(rename = "#set")]
    Set(Vec<ItfValue>),
    /// A function that is neither a sequence nor a record, as its keys with their values.
    #[serde(rename = "#map")]
    Map(Vec<(ItfValue, ItfValue)>),
    /// The TLA+ text of a value such as `Nat`, or `no value` for a variable that was not assigned.
    #[serde(rename = "#unserializable")]
    Unserializable(String),
    #[serde(untagged)]
    Boolean(bool),
    #[serde(untagged)]
    String(String),
    /// A sequence or a tuple: TLA+ has no types to tell them apart.
    #[serde(untagged)]
    List(Vec<ItfValue>),
    #[serde(untagged)]
    Record(IndexMap<String, ItfValue>),
}

impl ItfTrace {
    /// The trace of a check.
    pub fn new(result: &CheckResult<'_>, trace: &Trace) -> Self {
        let last = trace.states.len() - 1;
        Self {
            meta: TraceMeta {
                format: "ITF",
                source: result.spec.display().to_string(),
                description: result.headline(),
            },
            vars: State::new(0, &trace.states[0]).variables.into_keys().collect(),
            states: trace.states.iter().enumerate().map(|(index, state)| State::new(index, state)).collect(),
            loop_start: trace.cycle.as_ref().map(|cycle| cycle.back().map_or(last, |(to, _)| to)),
        }
    }
}

impl State {
    fn new(index: usize, state: &tlcrs_check::State) -> Self {
        let value = |value: &Option<Value>| {
            value.as_ref().map_or_else(|| ItfValue::Unserializable("no value".into()), ItfValue::new)
        };
        let named = |(name, assigned): &(String, Option<Value>)| (name.clone(), value(assigned));
        let is_hidden = |(name, _): &&(String, _)| state.variables.iter().all(|(shown, _)| shown != name);
        let action = state.action.as_ref().map(|action| action.innermost.call.clone());
        Self {
            meta: StateMeta {
                index,
                action,
                variables: state.real.as_ref().map(|real| real.iter().map(named).collect()),
            },
            variables: state.variables.iter().chain(state.real.iter().flatten().filter(is_hidden)).map(named).collect(),
        }
    }
}

impl ItfValue {
    pub(crate) fn new(value: &Value) -> Self {
        match value {
            Value::Bool(truth) => Self::Boolean(*truth),
            Value::Int(number) => Self::Integer(number.to_string()),
            Value::Str(text) | Value::ModelValue(text) => Self::String(text.clone()),
            Value::Set(items) => Self::Set(items.iter().map(Self::new).collect()),
            Value::Tuple(items) => Self::List(items.iter().map(Self::new).collect()),
            Value::Function(entries) => match value.fields() {
                Some(fields) => {
                    Self::Record(fields.into_iter().map(|(name, field)| (name.into(), Self::new(field))).collect())
                }
                None => Self::Map(entries.iter().map(|(key, item)| (Self::new(key), Self::new(item))).collect()),
            },
            other => Self::Unserializable(other.to_string()),
        }
    }
}
