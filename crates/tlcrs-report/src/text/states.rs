//! States and traces.

use tlcrs_check::{Action, Cycle, State, Trace, Value};

use super::output::{Code, Output};
use super::wrapped;

pub fn trace(console: &dyn Output, trace: &Trace, only_changes: bool) {
    match trace.cycle {
        None => console.error(Code::BehaviourSoFar, "The behavior up to this point is:"),
        Some(_) => console.error(Code::CounterExample, "The following behavior constitutes a counter-example:\n"),
    }
    states(console, trace, only_changes);
}

/// A trace in TLC's form, without the line that calls it a counterexample.
pub fn states(console: &dyn Output, trace: &Trace, only_changes: bool) {
    each(trace, only_changes).for_each(|state| console.state(Code::State, &state));
    match trace.cycle.as_ref().map(Cycle::back) {
        None => {}
        Some(None) => {
            console.state(Code::Stuttering, &format!("{}: Stuttering", trace.states.len() + 1));
        }
        Some(Some((to, action))) => {
            let (number, label) = (to + 1, label(action));
            let text = match console.is_framed() {
                true => format!("{number}: Back to state: {label}\n"),
                false => format!("Back to state {number}: {label}\n"),
            };
            console.state(Code::BackToState, &text);
        }
    }
}

/// Each state in TLC's form, from its number on.
pub(super) fn each(trace: &Trace, only_changes: bool) -> impl Iterator<Item = String> {
    trace.states.iter().enumerate().map(move |(index, state)| {
        let label = match index {
            0 => "<Initial predicate>".to_owned(),
            _ => label(state.action.as_ref()),
        };
        format!("{}: {label}\n{}", index + 1, variables(state, trace.states[..index].last().filter(|_| only_changes)))
    })
}

/// A trace as one text, with only the variables that each step changes.
pub fn changes(trace: &Trace) -> String {
    let name = |action: Option<&Action>| action.map_or("Init".into(), action_name);
    let mut text = String::new();
    for (index, state) in trace.states.iter().enumerate() {
        let values = variables(state, trace.states[..index].last());
        text += &format!("State {}: {}\n{values}\n", index + 1, name(state.action.as_ref()));
    }
    text + &match trace.cycle.as_ref().map(Cycle::back) {
        None => String::new(),
        Some(None) => "Stuttering".into(),
        Some(Some((to, action))) => format!("Back to state {}: {}", to + 1, name(action)),
    }
}

fn label(action: Option<&Action>) -> String {
    match action {
        Some(action) => format!("<{} {}>", action_name(action), action.location),
        None => "<Action>".to_owned(),
    }
}

/// `Send(p1,"ack")`
pub fn action_name(action: &Action) -> String {
    call(&action.name, &action.arguments)
}

/// An operator with its arguments, as TLC writes it.
pub fn call(name: &str, arguments: &[(String, Value)]) -> String {
    let values: Vec<String> = arguments.iter().map(|(_, value)| value.to_string()).collect();
    match values.is_empty() {
        true => name.to_owned(),
        false => format!("{name}({})", values.join(",")),
    }
}

/// A line for each variable, except those that are the same in `unless_as_in`.
pub fn variables(state: &State, unless_as_in: Option<&State>) -> String {
    let bullet = if state.variables.len() > 1 { "/\\ " } else { "" };
    let mut text = String::new();
    for (index, variable @ (name, value)) in state.variables.iter().enumerate() {
        if unless_as_in.is_none_or(|other| other.variables.get(index) != Some(variable)) {
            let value = value.as_ref().map_or_else(|| "null".to_owned(), wrapped);
            text.extend([bullet, name, " = ", &value, "\n"]);
        }
    }
    text
}
