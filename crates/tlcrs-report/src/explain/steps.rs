//! The trace: its first state, and then what each step changes.

use tlcrs_check::{Action, Cycle, State, Trace, Value};

use super::writer::{CODE, FAINT, NEW, OLD, Writer};
use crate::changes::{Change, Edit, NO_VALUE};
use crate::clip::{bindings, clipped};
use crate::diagnostic::file_position;
use crate::{pluscal, text};

pub const INDENT: usize = 4;
/// So many lines of PlusCal are shown with each step.
const MOST_STEP_LINES: usize = 10;

pub fn wrapped(value: &Value) -> String {
    text::wrapped(&clipped(value))
}

impl Writer {
    pub(super) fn steps(&mut self, trace: &Trace) {
        let states = &trace.states;
        let cycle_start = match trace.cycle {
            Some(Cycle::Back { to, .. }) => Some(to),
            _ => None,
        };
        for (index, state) in states.iter().enumerate() {
            let mark = if cycle_start == Some(index) { " (the cycle begins)" } else { "" };
            let title = format!("State {}{mark}", index + 1);
            if index == 0 {
                self.heading(&format!("{title}: the initial state"), "");
                self.whole(state);
            } else {
                self.step(&title, state.action.as_ref(), &states[index - 1], state);
            }
        }
        match trace.cycle.as_ref().map(Cycle::back) {
            None => {}
            Some(None) => {
                self.heading(&format!("Stuttering: state {} lasts for ever", states.len()), "");
            }
            Some(Some((to, action))) => {
                let title = format!("Back to state {}", to + 1);
                self.step(&title, action, &states[states.len() - 1], &states[to]);
            }
        }
        if let (Some(state), [_, _, ..]) = (states.last().and_then(|last| last.pluscal.as_ref()), &states[..]) {
            self.heading(&format!("The processes in state {}", states.len()), "");
            self.processes(state);
        }
    }

    pub(super) fn whole(&mut self, state: &State) {
        let mut variables: Vec<_> = pluscal::globals(state).iter().collect();
        variables.sort_by_key(|(name, _)| name);
        for (name, value) in variables {
            let value = value.as_ref().map_or(NO_VALUE.to_owned(), wrapped);
            self.beside(INDENT, name, " = ", &value);
        }
        state.pluscal.iter().for_each(|state| self.processes(state));
    }

    pub(super) fn step(&mut self, title: &str, action: Option<&Action>, before: &State, after: &State) {
        match action {
            Some(action @ Action { innermost, .. }) => {
                let source = innermost.step.as_ref().map_or(&innermost.source, |step| &step.label.location);
                self.heading(&format!("{title}: {}", pluscal::title(action)), &file_position(source));
                innermost.step.iter().for_each(|step| self.step_listing(&step.label, MOST_STEP_LINES));
                if !innermost.choices.is_empty() {
                    self.line(INDENT, &self.paint(FAINT, format!("with {}", bindings(&innermost.choices))));
                }
            }
            None => self.heading(title, ""),
        }
        let changes = pluscal::between(before, after);
        if before.variables == after.variables {
            self.line(INDENT, &self.paint(FAINT, "nothing changes"));
        }
        changes.globals.iter().for_each(|change| self.change(INDENT, change));
        changes.processes.iter().for_each(|process| self.moved(process));
    }

    pub(super) fn change(&mut self, indent: usize, Change { path, edit }: &Change) {
        let side = |value: &Option<Value>| value.as_ref().map_or(NO_VALUE.to_owned(), wrapped);
        match edit {
            Edit::Added(items) => self.beside(indent, path, " + ", &self.paint(NEW, wrapped(items))),
            Edit::Removed(items) => self.beside(indent, path, " - ", &self.paint(OLD, wrapped(items))),
            Edit::Replaced(old, new) => {
                let (old, new) = (side(old), side(new));
                let gap = if old.contains('\n') || new.contains('\n') { "\n→\n" } else { " → " };
                let both = [self.paint(OLD, old), self.paint(NEW, new)].join(gap);
                self.beside(indent, path, ": ", &both);
            }
        }
    }

    /// Adds a text after a name, with its later lines under its first.
    pub(super) fn beside(&mut self, indent: usize, name: &str, separator: &str, text: &str) {
        let first = format!("{:indent$}{}{separator}", "", self.paint(CODE, name));
        let rest = " ".repeat(indent + name.chars().count() + separator.len());
        self.hanging(&first, &rest, text);
    }
}
