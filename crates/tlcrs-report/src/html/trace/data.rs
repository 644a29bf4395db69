//! What the page's script is told of a trace, as JSON.
//!
//! `values` is the [`Table`], and every number below that stands for a text or a value is an index into it.
//! Each of `steps` is `[rows, choices, changes, changes left out]`. Its rows are a function from
//! `kind TAB process TAB name` to a value, and a change is `[kind, path, old, new]`.

use std::collections::HashMap;

use serde_json::json;
use tlcrs_check::{State, Value};

use super::picture;
use super::sequence::Diagram;
use super::step::Step;
use super::table::{Id, Kind, Table};
use crate::changes::{Change, Edit, NO_VALUE};
use crate::clip::bindings;
use crate::pluscal;

/// So many of a step's changes are listed. The table of its state marks them all.
const MOST_CHANGES: usize = 24;
/// So many of a process's innermost calls are shown.
const MOST_FRAMES: usize = 50;

/// The JSON, with no character that HTML gives a meaning to.
pub fn text(steps: &[Step<'_>], diagram: Option<&Diagram<'_>>) -> String {
    let mut writer = Writer::default();
    let steps: Vec<_> = steps.iter().map(|step| writer.step(step)).collect();
    let sequence = diagram.map(|diagram| {
        let table = &mut writer.table;
        let arrows = diagram.arrows.iter().map(|arrow| {
            json!([
                table.value(arrow.message, None),
                table.atom(arrow.label()),
                arrow.sent,
                arrow.from,
                arrow.received,
                arrow.to
            ])
        });
        json!({ "lanes": diagram.lanes, "actors": diagram.actors, "arrows": Vec::from_iter(arrows) })
    });
    let data = json!({ "values": writer.table.json(), "steps": steps, "sequence": sequence });
    data.to_string().replace('&', "&amp;").replace('<', "&lt;")
}

#[derive(Default)]
struct Writer<'t> {
    table: Table,
    /// What each row last held.
    latest: HashMap<Id, (&'t Value, Id)>,
    /// The rows of the state before, and those so far of this one.
    before: Option<Id>,
    rows: Vec<Id>,
    /// The variables of this state that are drawings.
    pictures: Vec<&'t str>,
}

impl<'t> Writer<'t> {
    fn step(&mut self, step: &Step<'t>) -> serde_json::Value {
        let rows = self.state(step.state);
        let choices = step.action.map(|action| bindings(&action.innermost.choices)).unwrap_or_default();
        let mut changes = Vec::new();
        let mut count = 0_usize;
        let mut has_room = || {
            count += 1;
            count <= MOST_CHANGES
        };
        if let Some(all) = step.before.map(|before| pluscal::between(before, step.state)) {
            for change in &all.globals {
                let variable = change.path.split(['.', '[']).next().unwrap_or_default();
                if !self.pictures.contains(&variable) && has_room() {
                    changes.push(self.change("global", change));
                }
            }
            for moved in all.processes.iter().filter(|_| has_room()) {
                let [name, from, to] =
                    [&moved.after.name, &moved.before.at, &moved.after.at].map(|text| self.table.atom(text));
                changes.push(json!(["move", name, from, to]));
                changes.extend(moved.locals.iter().take(MOST_CHANGES).map(|change| self.change("local", change)));
            }
        }
        json!([rows, self.table.text(choices, None), changes, count.saturating_sub(MOST_CHANGES)])
    }

    /// A side is `null` where elements are only added or only removed.
    fn change(&mut self, kind: &str, Change { path, edit }: &Change) -> serde_json::Value {
        let table = &mut self.table;
        let path = table.atom(path);
        let mut side = |value: Option<&Value>| match value {
            Some(value) => table.value(value, None),
            None => table.atom(NO_VALUE),
        };
        match edit {
            Edit::Added(items) => json!([kind, path, null, side(Some(items))]),
            Edit::Removed(items) => json!([kind, path, side(Some(items)), null]),
            Edit::Replaced(old, new) => json!([kind, path, side(old.as_ref()), side(new.as_ref())]),
        }
    }

    fn state(&mut self, state: &'t State) -> Id {
        self.pictures.clear();
        self.variables("variable", pluscal::globals(state));
        for process in state.pluscal.iter().flat_map(|state| &state.processes) {
            self.words(["process", &process.name, ""], pluscal::position(process));
            process.locals.iter().for_each(|(name, value)| self.row(["local", &process.name, name], value));
            let frames = process.stack.iter().take(MOST_FRAMES).map(pluscal::frame);
            let rest = process.stack.len().checked_sub(MOST_FRAMES).filter(|&rest| rest > 0);
            for (text, depth) in frames.chain(rest.map(|rest| format!("... {rest} more calls"))).zip(1..) {
                self.words(["frame", &process.name, &format!("{depth}")], text);
            }
        }
        if state.pluscal.is_some() {
            self.variables("translation", &state.variables);
        }
        let rows = self.table.list(Kind::Function, std::mem::take(&mut self.rows), self.before);
        *self.before.insert(rows)
    }

    fn variables(&mut self, kind: &str, variables: &'t [(String, Option<Value>)]) {
        let mut variables: Vec<_> = variables.iter().collect();
        variables.sort_by_key(|(name, _)| name);
        for (name, value) in variables {
            match value.as_ref().map(|value| (value, picture::markup(value))) {
                None => self.words([kind, "", name], NO_VALUE.into()),
                Some((value, None)) => self.row([kind, "", name], value),
                Some((value, Some(markup))) => {
                    self.pictures.push(name);
                    let key = self.key(["picture", "", name]);
                    let id = self.table.text(markup, self.latest.get(&key).map(|&(_, id)| id));
                    self.latest.insert(key, (value, id));
                    self.rows.extend([key, id]);
                }
            }
        }
    }

    fn row(&mut self, key: [&str; 3], value: &'t Value) {
        let key = self.key(key);
        let id = self.table.value(value, self.latest.get(&key).copied());
        self.latest.insert(key, (value, id));
        self.rows.extend([key, id]);
    }

    fn words(&mut self, key: [&str; 3], text: String) {
        let row = [self.key(key), self.table.atom(text)];
        self.rows.extend(row);
    }

    fn key(&mut self, key: [&str; 3]) -> Id {
        self.table.atom(key.join("\t"))
    }
}
