//! `-dumpTrace`: a trace as TLC's `CounterExample` record.

use std::collections::BTreeSet;
use std::path::Path;
use std::str::FromStr;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::{Action, State, Trace, Value};

use crate::clip::abridged;
use crate::text;

/// The formats of `-dumpTrace`.
#[derive(Clone, Copy)]
pub enum Format {
    /// The record as JSON.
    Json,
    /// A module that defines the record.
    Tla,
    /// The record in TLC's binary form, which its `-loadTrace` and its debugger read.
    Tlc,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "json" => Ok(Self::Json),
            "tla" => Ok(Self::Tla),
            "tlc" => Ok(Self::Tlc),
            _ => Err(format!("-dumpTrace {name} is not supported: the formats are json, tla and tlc")),
        }
    }
}

impl Format {
    /// What the file at `path` is to hold. `model_values` are the config's. The error says why the
    /// format cannot hold the trace.
    pub fn bytes(self, trace: &Trace, path: &Path, model_values: &[String]) -> Result<Vec<u8>, String> {
        let counterexample = counterexample(trace);
        let variables = trace.states.iter().take(1).flat_map(|state| &state.variables);
        let vars: Vec<String> = variables.map(|(name, _)| name.clone()).collect();
        Ok(match self {
            Self::Tla => module(&counterexample, path).into(),
            Self::Json => {
                let real = |state: &State| Some(TlcValue::new(&assigned(state.real.as_ref()?)));
                let variables = trace.states.iter().map(real).collect();
                let document = DumpedTrace { counterexample: TlcValue::new(&counterexample), vars, variables };
                (serde_json::to_string(&document).expect("every key is a string") + "\n").into()
            }
            Self::Tlc => {
                let vars = Value::Set(vars.into_iter().map(Value::Str).collect());
                let whole = record([("counterexample", counterexample), ("vars", vars)]);
                let refusal = |part| format!("TLC's binary format cannot hold the value {}", abridged(&part));
                tlcrs_library::trace_file(&whole, model_values).map_err(refusal)?
            }
        })
    }
}

/// A module of the file's name that defines `CounterExample`. Its model values are its constants.
fn module(counterexample: &Value, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let (mut pending, mut constants) = (vec![counterexample], BTreeSet::new());
    let mut modules = BTreeSet::from(["Integers", "TLC"]);
    while let Some(value) = pending.pop() {
        match value {
            Value::ModelValue(name) => _ = constants.insert(name.as_str()),
            // Only for `Seq(S)`, since a model value may well be called `Head`.
            Value::Symbolic(_) => _ = modules.insert("Sequences"),
            Value::Set(items) | Value::Tuple(items) => pending.extend(items),
            Value::Function(entries) => pending.extend(entries.iter().flat_map(|(key, value)| [key, value])),
            _ => {}
        }
    }
    let constants: String = constants.into_iter().map(|name| format!("CONSTANT {name}\n")).collect();
    let imports: String = modules.into_iter().map(|name| format!("LOCAL INSTANCE {name}\n")).collect();
    let body = text::wrapped(&without_keywords(counterexample));
    format!("---- MODULE {name} ----\n{imports}{constants}\nCounterExample ==\n{body}\n\n====\n")
}

/// Keeps a key that might be a keyword, such as `"IF"`, from being written as a field's name.
fn without_keywords(value: &Value) -> Value {
    let key = |key: &Value| match key {
        Value::Str(text) if text.len() > 1 && !text.contains(char::is_lowercase) => Value::Symbolic(key.to_string()),
        other => without_keywords(other),
    };
    stacker::maybe_grow(64 << 10, 1 << 20, || match value {
        Value::Set(items) => Value::Set(items.iter().map(without_keywords).collect()),
        Value::Tuple(items) => Value::Tuple(items.iter().map(without_keywords).collect()),
        Value::Function(entries) => {
            Value::Function(entries.iter().map(|(k, v)| (key(k), without_keywords(v))).collect())
        }
        atom => atom.clone(),
    })
}

/// A graph: its nodes are `<<number, state>>`, and its edges `<<node, action, node>>`.
fn counterexample(trace: &Trace) -> Value {
    let nodes: Vec<Value> = trace.states.iter().zip(1..).map(node).collect();
    let edge = |from: usize, action: Option<&Action>, to: usize| {
        Value::Tuple(vec![nodes[from].clone(), action_record(action), nodes[to].clone()])
    };
    let steps = (1..nodes.len()).map(|to| edge(to - 1, trace.states[to].action.as_ref(), to));
    let last = nodes.len() - 1;
    let closing = trace.cycle.as_ref().map(|cycle| match cycle.back() {
        None => edge(last, None, last),
        Some((to, action)) => edge(last, action, to),
    });
    let edges = steps.chain(closing).collect();
    record([("action", Value::Set(edges)), ("state", Value::Set(nodes))])
}

fn node((state, number): (&State, i64)) -> Value {
    Value::Tuple(vec![Value::Int(number), assigned(&state.variables)])
}

fn assigned(variables: &[(String, Option<Value>)]) -> Value {
    record(variables.iter().filter_map(|(name, value)| Some((name.as_str(), value.clone()?))))
}

fn action_record(action: Option<&Action>) -> Value {
    let Some(action) = action else {
        return record([("name", string("Unknown"))]);
    };
    let (start, end) = (action.location.start(), action.location.end());
    let location = record([
        ("beginLine", Value::Int(start.0.into())),
        ("beginColumn", Value::Int(start.1.into())),
        ("endLine", Value::Int(end.0.into())),
        ("endColumn", Value::Int(end.1.into())),
        ("module", string(action.location.module().unwrap_or_default())),
    ]);
    let mut fields = vec![("name", string(&action.name)), ("location", location)];
    if !action.arguments.is_empty() {
        let arguments = action.arguments.iter();
        let context = arguments.clone().map(|(name, value)| (name.as_str(), value.clone()));
        fields.push(("context", record(context)));
        fields.push(("parameters", Value::Tuple(arguments.map(|(name, _)| string(name)).collect())));
    }
    record(fields)
}

fn string(text: &str) -> Value {
    Value::Str(text.to_owned())
}

fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Function(fields.into_iter().map(|(name, value)| (string(name), value)).collect())
}

/// A counterexample as `-dumpTrace json` writes it.
#[derive(Serialize, JsonSchema)]
pub(crate) struct DumpedTrace {
    /// TLC's `CounterExample` record: `state` lists `[number, state]`, and `action` lists `[from, action, to]`.
    counterexample: TlcValue,
    /// The names of the variables.
    vars: Vec<String>,
    /// Under an ALIAS, the spec's own variables in each state.
    #[serde(skip_serializing_if = "Option::is_none")]
    variables: Option<Vec<TlcValue>>,
}

/// A value in TLC's JSON form: sets and sequences are arrays, other functions objects, and model values strings.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum TlcValue {
    Boolean(bool),
    Integer(i64),
    String(String),
    Array(Vec<TlcValue>),
    Object(IndexMap<String, TlcValue>),
}

impl TlcValue {
    pub fn new(value: &Value) -> Self {
        let text = |value: &Value| match value {
            Value::Str(text) => text.clone(),
            other => other.to_string(),
        };
        match value {
            Value::Bool(truth) => Self::Boolean(*truth),
            Value::Int(number) => Self::Integer(*number),
            Value::Set(items) | Value::Tuple(items) => Self::Array(items.iter().map(Self::new).collect()),
            Value::Function(entries) => {
                Self::Object(entries.iter().map(|(key, item)| (text(key), Self::new(item))).collect())
            }
            atom => Self::String(text(atom)),
        }
    }
}
