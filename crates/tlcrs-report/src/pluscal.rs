//! The words for PlusCal's processes, steps and call stacks, which the terminal and the page share.

use std::ops::Range;

use tlcrs_check::pluscal::{Frame, Label, Process};
use tlcrs_check::{Action, State, Value};

use crate::changes::{self, Change};
use crate::clip::bindings;

/// What a step changed.
pub struct Changes<'s> {
    /// The changes to variables that belong to no process.
    pub globals: Vec<Change>,
    pub processes: Vec<Moved<'s>>,
}

/// A process that a step changed.
pub struct Moved<'s> {
    pub before: &'s Process,
    pub after: &'s Process,
    /// The changes to its variables, and to those of a procedure that it stays in.
    pub locals: Vec<Change>,
}

/// The variables of a state that belong to no process.
pub fn globals(state: &State) -> &[(String, Option<Value>)] {
    state.pluscal.as_ref().map_or(&state.variables, |state| &state.globals)
}

/// Between states that are not both an algorithm's, every variable counts as global.
pub fn between<'s>(before: &'s State, after: &'s State) -> Changes<'s> {
    let both = before.pluscal.as_ref().zip(after.pluscal.as_ref());
    let Some((old, new)) = both.filter(|(old, new)| old.processes.len() == new.processes.len()) else {
        return Changes { globals: changes::between(before, after), processes: Vec::new() };
    };
    let mut globals = Vec::new();
    for (name, value) in &new.globals {
        changes::compare(name, before.get(name), value.as_ref(), &mut globals);
    }
    let pairs = old.processes.iter().zip(&new.processes).filter(|(before, after)| before != after);
    Changes { globals, processes: pairs.map(|(before, after)| moved(before, after)).collect() }
}

fn moved<'s>(before: &'s Process, after: &'s Process) -> Moved<'s> {
    let mut pairs: Vec<_> = before.locals.iter().zip(&after.locals).collect();
    if let ([old, ..], [new, ..]) = (&before.stack[..], &after.stack[..])
        && before.stack.len() == after.stack.len()
        && old.procedure == new.procedure
    {
        pairs.extend(old.arguments.iter().zip(&new.arguments).chain(old.locals.iter().zip(&new.locals)));
    }
    let mut locals = Vec::new();
    for ((name, old), (_, new)) in pairs {
        changes::compare(name, Some(old), Some(new), &mut locals);
    }
    Moved { before, after, locals }
}

/// `Worker[2] at draw`, or the call of an action that is no label's.
pub fn title(action: &Action) -> String {
    match &action.innermost.step {
        Some(step) => format!("{} at {}", step.process, step.label.name),
        None => action.innermost.call.clone(),
    }
}

/// `at draw`, or `is Done`.
pub fn position(process: &Process) -> String {
    format!("{} {}", if process.at == "Done" { "is" } else { "at" }, process.at)
}

/// `in Lock(m = 1) with tries = 0, returns to work`
pub fn frame(frame: &Frame) -> String {
    let locals = if frame.locals.is_empty() { String::new() } else { format!(" with {}", bindings(&frame.locals)) };
    format!("in {}({}){locals}, returns to {}", frame.procedure, bindings(&frame.arguments), frame.returns_to)
}

/// The bytes of a step's text, in runs that have no other line between their parts.
pub fn stretches(label: &Label) -> Vec<Range<usize>> {
    let mut runs: Vec<(Range<usize>, u32)> = Vec::new();
    for part in &label.parts {
        match runs.last_mut() {
            Some((run, last_line)) if part.start().0 <= *last_line + 1 => {
                (run.end, *last_line) = (run.end.max(part.bytes().end), part.end().0.max(*last_line));
            }
            _ => runs.push((part.bytes(), part.end().0)),
        }
    }
    runs.into_iter().map(|(run, _)| run).collect()
}
