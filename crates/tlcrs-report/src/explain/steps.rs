//! The trace: its first state, and then what each step changes.

use super::{CODE, FAINT, NEW, OLD, Story, bindings, clipped};
use crate::changes::{self, Change, Edit, NO_VALUE};
use crate::render::place;
use crate::text;
use tlcrs_check::{Action, Cycle, State, Trace, Value};

const INDENT: usize = 4;

fn wrapped(value: &Value) -> String {
    text::wrapped(&clipped(value))
}

impl Story {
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
    }

    fn whole(&mut self, state: &State) {
        let mut variables: Vec<_> = state.variables.iter().collect();
        variables.sort_by_key(|(name, _)| name);
        for (name, value) in variables {
            let value = value.as_ref().map_or(NO_VALUE.to_owned(), wrapped);
            self.beside(name, " = ", &value);
        }
    }

    fn step(&mut self, title: &str, action: Option<&Action>, before: &State, after: &State) {
        match action.map(|action| &action.told) {
            Some(told) => {
                self.heading(&format!("{title}: {}", told.call), &place(&told.source));
                if !told.choices.is_empty() {
                    self.line(INDENT, &self.paint(FAINT, format!("with {}", bindings(&told.choices))));
                }
            }
            None => self.heading(title, ""),
        }
        let changes = changes::between(before, after);
        if changes.is_empty() {
            self.line(INDENT, &self.paint(FAINT, "nothing changes"));
        }
        changes.iter().for_each(|change| self.change(change));
    }

    fn change(&mut self, Change { path, edit }: &Change) {
        let side = |value: &Option<Value>| value.as_ref().map_or(NO_VALUE.to_owned(), wrapped);
        match edit {
            Edit::Added(items) => self.beside(path, " + ", &self.paint(NEW, wrapped(items))),
            Edit::Removed(items) => self.beside(path, " - ", &self.paint(OLD, wrapped(items))),
            Edit::Replaced(old, new) => {
                let (old, new) = (side(old), side(new));
                let gap = if old.contains('\n') || new.contains('\n') { "\n→\n" } else { " → " };
                let both = [self.paint(OLD, old), self.paint(NEW, new)].join(gap);
                self.beside(path, ": ", &both);
            }
        }
    }

    /// Adds a text after a name, with its later lines under its first.
    fn beside(&mut self, name: &str, separator: &str, text: &str) {
        let first = format!("{:INDENT$}{}{separator}", "", self.paint(CODE, name));
        let rest = " ".repeat(INDENT + name.chars().count() + separator.len());
        self.hanging(&first, &rest, text);
    }
}
