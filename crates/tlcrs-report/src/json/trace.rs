//! A counterexample.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::Value;

use super::location::{Label, Location};
use crate::changes::{self, Edit};
use crate::counterexample::TlcValue;

/// The behaviour that leads to a violation, a deadlock or an error.
#[derive(Serialize, JsonSchema)]
pub struct Trace {
    states: Vec<State>,
    /// How it goes on for ever, if it violates a liveness property.
    cycle: Option<Cycle>,
}

#[derive(Serialize, JsonSchema)]
struct State {
    /// Its place in the trace, from 1.
    number: usize,
    /// The step that led here. An initial state has none.
    action: Option<Action>,
    /// Each variable's value in TLC's JSON form, or null if the step did not assign it.
    variables: IndexMap<String, Option<TlcValue>>,
    /// Where `variables` has the fields of an ALIAS, the spec's own variables in the same form.
    #[serde(skip_serializing_if = "Option::is_none")]
    real_variables: Option<IndexMap<String, Option<TlcValue>>>,
    /// The values of `variables` exactly, as TLA+ text.
    tla: IndexMap<String, Option<String>>,
    /// What differs from the state before.
    changes: Vec<Change>,
}

/// The step from the last state back to an earlier one.
#[derive(Serialize, JsonSchema)]
struct Cycle {
    /// Whether the last state repeats for ever.
    stuttering: bool,
    /// The number of the state that follows the last.
    back_to: usize,
    action: Option<Action>,
}

/// TLC's label for a step.
#[derive(Serialize, JsonSchema)]
struct Action {
    name: String,
    arguments: Vec<Binding>,
    location: Location,
    /// The innermost operator that makes the step, which may lie inside the one that TLC names.
    #[serde(skip_serializing_if = "Option::is_none")]
    innermost: Option<Operator>,
    /// The PlusCal process that took the step, as in `Worker[2]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    process: Option<String>,
    /// The PlusCal label from which it started.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Label>,
}

/// The operator that makes a step.
#[derive(Serialize, JsonSchema)]
struct Operator {
    /// As in `OnVote(n1, "yes")`. A long argument is given by its name.
    call: String,
    name: String,
    arguments: Vec<Binding>,
    /// The long arguments, and the other values that the step chose.
    choices: Vec<Binding>,
    location: Location,
}

/// A name, and its value as TLA+ text.
#[derive(Serialize, JsonSchema)]
pub struct Binding {
    name: String,
    value: String,
}

/// A part of a variable that a step changed. Its values are TLA+ text.
#[derive(Serialize, JsonSchema)]
struct Change {
    /// As in `log[n1].term`.
    path: String,
    kind: ChangeKind,
    old: Option<String>,
    new: Option<String>,
}

/// Elements are added to or removed from a set or a sequence. Any other value is replaced.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ChangeKind {
    Replaced,
    Added,
    Removed,
}

impl Trace {
    pub fn new(trace: &tlcrs_check::Trace) -> Self {
        let cycle = |cycle: &tlcrs_check::Cycle| match cycle.back() {
            None => Cycle { stuttering: true, back_to: trace.states.len(), action: None },
            Some((to, action)) => Cycle { stuttering: false, back_to: to + 1, action: action.map(Action::new) },
        };
        Self {
            states: (0..trace.states.len()).map(|index| State::new(&trace.states, index)).collect(),
            cycle: trace.cycle.as_ref().map(cycle),
        }
    }
}

impl State {
    fn new(states: &[tlcrs_check::State], index: usize) -> Self {
        let (state, before) = (&states[index], states[..index].last());
        let variables = || state.variables.iter().map(|(name, value)| (name.clone(), value.as_ref()));
        Self {
            number: index + 1,
            action: state.action.as_ref().map(Action::new),
            variables: variables().map(|(name, value)| (name, value.map(TlcValue::new))).collect(),
            real_variables: state.real.as_ref().map(|real| {
                real.iter().map(|(name, value)| (name.clone(), value.as_ref().map(TlcValue::new))).collect()
            }),
            tla: variables().map(|(name, value)| (name, value.map(Value::to_string))).collect(),
            changes: before.into_iter().flat_map(|before| changes::between(before, state)).map(Change::new).collect(),
        }
    }
}

impl Action {
    fn new(action: &tlcrs_check::Action) -> Self {
        Self {
            name: action.name.clone(),
            arguments: Binding::all(&action.arguments),
            location: Location::new(&action.location),
            innermost: Some(Operator {
                call: action.innermost.call.clone(),
                name: action.innermost.name.clone(),
                arguments: Binding::all(&action.innermost.arguments),
                choices: Binding::all(&action.innermost.choices),
                location: Location::new(&action.innermost.source),
            }),
            process: action.innermost.step.as_ref().map(|step| step.process.clone()),
            label: action.innermost.step.as_ref().map(|step| Label::new(&step.label)),
        }
    }
}

impl Binding {
    pub fn all(bindings: &[(String, Value)]) -> Vec<Self> {
        bindings.iter().map(|(name, value)| Self { name: name.clone(), value: value.to_string() }).collect()
    }
}

impl Change {
    fn new(changes::Change { path, edit }: changes::Change) -> Self {
        let (kind, old, new) = match edit {
            Edit::Replaced(old, new) => (ChangeKind::Replaced, old, new),
            Edit::Added(items) => (ChangeKind::Added, None, Some(items)),
            Edit::Removed(items) => (ChangeKind::Removed, Some(items), None),
        };
        let [old, new] = [old, new].map(|side| side.as_ref().map(Value::to_string));
        Self { path, kind, old, new }
    }
}
