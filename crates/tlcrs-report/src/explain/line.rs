//! A step of a trace on one line, for an editor's list.

use tlcrs_check::{Trace, Value};

use crate::changes::{self, Change, Edit, NO_VALUE};
use crate::clip::abridged;
use crate::pluscal;

/// The action that leads to the state at `index`, and what it changes.
pub fn step_in_one_line(trace: &Trace, index: usize) -> String {
    let state = &trace.states[index];
    let side = |value: &Option<Value>| value.as_ref().map_or(NO_VALUE.to_owned(), abridged);
    let change = |Change { path, edit }: &Change| match edit {
        Edit::Added(items) => format!("{path} + {}", abridged(items)),
        Edit::Removed(items) => format!("{path} - {}", abridged(items)),
        Edit::Replaced(old, new) => format!("{path}: {} → {}", side(old), side(new)),
    };
    let parts: Vec<String> = match trace.states[..index].last() {
        Some(before) => changes::between(before, state).iter().map(change).collect(),
        None => state.variables.iter().map(|(name, value)| format!("{name} = {}", side(value))).collect(),
    };
    let title = state.action.as_ref().map_or("the initial state".to_owned(), pluscal::title);
    if parts.is_empty() { title } else { format!("{title}; {}", parts.join(", ")) }
}
