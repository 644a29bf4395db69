//! The values of a trace, each stored once, and as its difference from the one that it replaces.
//!
//! In JSON, a value without parts is its text. Any other is `[kind, base, item...]`, where an item is the
//! index of an earlier value, or `[start, length]` for a run of the parts of the value `base`.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::json;
use tlcrs_check::Value;

/// A value's index in the table.
pub type Id = usize;

/// How the parts of a value are written. `values.js` has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Set = 0,
    Tuple = 1,
    /// Its keys and its results take turns, as a function's do.
    Record = 2,
    Function = 3,
    /// A long text, in pieces.
    Text = 4,
}

#[derive(PartialEq, Eq, Hash)]
enum Node {
    Atom(String),
    List(Kind, Vec<Id>),
}

#[derive(Default)]
pub struct Table {
    nodes: IndexSet<Node>,
    /// For each node, the earlier one that it is likely to resemble.
    bases: Vec<Option<Id>>,
}

/// A longer text is stored in pieces, so that the frames of an animation share most of theirs.
const LONGEST_ATOM: usize = 200;

impl Table {
    pub fn atom(&mut self, text: impl Into<String>) -> Id {
        self.add(Node::Atom(text.into()), None)
    }

    pub fn list(&mut self, kind: Kind, parts: Vec<Id>, base: Option<Id>) -> Id {
        self.add(Node::List(kind, parts), base)
    }

    pub fn text(&mut self, text: String, base: Option<Id>) -> Id {
        if text.len() <= LONGEST_ATOM {
            return self.atom(text);
        }
        let pieces = text.split_inclusive(['>', '\n', ';']).map(|piece| self.atom(piece)).collect();
        self.list(Kind::Text, pieces, base)
    }

    /// Stores a value that takes the place of `old`. The work is that of comparing the two.
    pub fn value(&mut self, value: &Value, old: Option<(&Value, Id)>) -> Id {
        let base = old.map(|(_, id)| id);
        if let Some((_, id)) = old.filter(|(old, _)| *old == value) {
            return id;
        }
        let Some((kind, new)) = parts(value) else {
            return self.text(value.to_string(), base);
        };
        let (old, old_ids) = match (old.and_then(|(old, _)| parts(old)), base.map(|id| &self.nodes[id])) {
            (Some((old_kind, old)), Some(Node::List(_, ids))) if old_kind == kind => (old, ids.clone()),
            _ => Default::default(),
        };
        let head = new.iter().zip(&old).take_while(|(new, old)| new == old).count();
        let store = |(at, part): (usize, &&Value)| match part {
            _ if at < head => old_ids[at],
            Value::Str(field) if kind == Kind::Record && at % 2 == 0 => self.atom(field),
            _ => {
                // Past the first difference, the parts are paired from the end.
                let partner = (at + old.len()).checked_sub(new.len()).map(|at| (old[at], old_ids[at]));
                stacker::maybe_grow(64 << 10, 1 << 20, || self.value(part, partner))
            }
        };
        let ids = new.iter().enumerate().map(store).collect();
        self.list(kind, ids, base)
    }

    fn add(&mut self, node: Node, base: Option<Id>) -> Id {
        let (id, is_new) = self.nodes.insert_full(node);
        self.bases.extend(is_new.then_some(base));
        id
    }

    pub fn json(&self) -> serde_json::Value {
        let node = |(node, base): (&Node, &Option<Id>)| match (node, base.map(|id| &self.nodes[id])) {
            (Node::Atom(text), _) => json!(text),
            (Node::List(kind, parts), old) => {
                let old = if let Some(Node::List(_, old)) = old { &old[..] } else { &[] };
                [json!(*kind as u8), json!(base.unwrap_or_default())].into_iter().chain(items(parts, old)).collect()
            }
        };
        self.nodes.iter().zip(&self.bases).map(node).collect()
    }
}

fn parts(value: &Value) -> Option<(Kind, Vec<&Value>)> {
    Some(match value {
        Value::Set(items) => (Kind::Set, items.iter().collect()),
        Value::Tuple(items) => (Kind::Tuple, items.iter().collect()),
        Value::Function(entries) => {
            let kind = if value.fields().is_some() { Kind::Record } else { Kind::Function };
            (kind, entries.iter().flat_map(|(key, result)| [key, result]).collect())
        }
        _ => return None,
    })
}

/// The parts, with each run of three or more that `old` has too as its place there.
fn items(parts: &[Id], old: &[Id]) -> Vec<serde_json::Value> {
    let mut places: Option<HashMap<Id, usize>> = None;
    let (mut items, mut at, mut expected) = (Vec::new(), 0, 0_usize);
    while at < parts.len() {
        let run = |start: usize| {
            (parts[at..].iter().zip(old.get(start..).unwrap_or_default()).take_while(|(a, b)| a == b).count(), start)
        };
        // Where the last run would go on after a part that was replaced, added or removed.
        let near = [expected, expected.saturating_sub(1), expected + 1].map(run).into_iter().max();
        let mut far = || places.get_or_insert_with(|| old.iter().copied().zip(0..).collect()).get(&parts[at]).copied();
        match near.filter(|&(length, _)| length >= 3).or_else(|| far().map(run)) {
            Some((length @ 3.., start)) => {
                items.push(json!([start, length]));
                (at, expected) = (at + length, start + length);
            }
            _ => {
                items.push(json!(parts[at]));
                (at, expected) = (at + 1, expected + 1);
            }
        }
    }
    items
}
