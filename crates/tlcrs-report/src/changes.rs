//! What a step changed, down to the path: `terminal[t1][k2]: "none" → "commit"`, `msgs + {…}`.

use std::collections::{HashMap, HashSet};

use tlcrs_check::{State, Value};

/// A part of a variable that differs. A part that comes or goes has only one side.
pub struct Change {
    pub path: String,
    pub edit: Edit,
}

pub enum Edit {
    /// The value before and after. A side is missing outside a domain, or if nothing was assigned.
    Replaced(Option<Value>, Option<Value>),
    /// These elements joined a set, or the end of a sequence.
    Added(Value),
    /// These elements left a set, or one end of a sequence.
    Removed(Value),
}

pub fn between(before: &State, after: &State) -> Vec<Change> {
    let mut changes = Vec::new();
    for (name, value) in &after.variables {
        compare(name, before.get(name), value.as_ref(), &mut changes);
    }
    changes
}

/// Adds the changes to the variable, or the part of one, that `path` names.
pub fn compare(path: &str, old: Option<&Value>, new: Option<&Value>, out: &mut Vec<Change>) {
    let mut push = |edit| {
        let path = path.to_owned();
        out.push(Change { path, edit });
    };
    match (old, new) {
        _ if old == new => {}
        (Some(Value::Set(old)), Some(Value::Set(new))) => {
            let (old, new) = differing(old, new);
            let (gone, come) = (without(old, new), without(new, old));
            gone.into_iter().map(Edit::Removed).for_each(&mut push);
            come.into_iter().map(Edit::Added).for_each(push);
        }
        (Some(Value::Tuple(old)), Some(Value::Tuple(new))) if old.len() != new.len() => {
            push(resized(old, new));
        }
        _ => match old.zip(new).and_then(|(old, new)| differing_entries(old, new)) {
            Some((old, new)) => stacker::maybe_grow(64 << 10, 1 << 20, || {
                compare_entries(path, &old, &new, out);
            }),
            None => push(Edit::Replaced(old.cloned(), new.cloned())),
        },
    }
}

type Entries<'v> = Vec<(Value, &'v Value)>;

/// Two lists without the items that both begin with, and those that both end with.
pub fn differing<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T]) {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    (&old[..old.len() - tail], &new[..new.len() - tail])
}

/// The entries of two functions, less some that they share.
fn differing_entries<'v>(old: &'v Value, new: &'v Value) -> Option<(Entries<'v>, Entries<'v>)> {
    let listed = |entries: &'v [(Value, Value)]| entries.iter().map(|(key, value)| (key.clone(), value)).collect();
    let all = |function: &'v Value| match function {
        Value::Tuple(items) => Some((1..).map(Value::Int).zip(items).collect()),
        Value::Function(entries) => Some(listed(entries)),
        _ => None,
    };
    match (old, new) {
        (Value::Function(old), Value::Function(new)) => {
            let (old, new) = differing(old, new);
            Some((listed(old), listed(new)))
        }
        (Value::Tuple(old), Value::Tuple(new)) if old.len() == new.len() => {
            let changed = old.iter().zip(new).zip(1..).filter(|((old, new), _)| old != new);
            Some(changed.map(|((old, new), index)| ((Value::Int(index), old), (Value::Int(index), new))).unzip())
        }
        _ => all(old).zip(all(new)),
    }
}

fn compare_entries(path: &str, old: &Entries<'_>, new: &Entries<'_>, out: &mut Vec<Change>) {
    let mut before: HashMap<&Value, &Value> = old.iter().map(|(key, old)| (key, *old)).collect();
    for (key, value) in new {
        let old = before.remove(key);
        if old != Some(value) {
            compare(&entry(path, key), old, Some(value), out);
        }
    }
    for (key, value) in old.iter().filter(|(key, _)| before.contains_key(key)) {
        compare(&entry(path, key), Some(value), None, out);
    }
}

/// `path.field`, `path[1, 2]` or `path[key]`
fn entry(path: &str, key: &Value) -> String {
    let record = Value::Function(vec![(key.clone(), Value::Bool(true))]);
    match (record.fields().as_deref(), key) {
        (Some([(field, _)]), _) => format!("{path}.{field}"),
        (_, Value::Tuple(items)) if items.len() > 1 => {
            let items: Vec<_> = items.iter().map(Value::to_string).collect();
            format!("{path}[{}]", items.join(", "))
        }
        _ => format!("{path}[{key}]"),
    }
}

fn without(set: &[Value], other: &[Value]) -> Option<Value> {
    let other: HashSet<&Value> = other.iter().collect();
    let rest: Vec<_> = set.iter().filter(|item| !other.contains(item)).cloned().collect();
    (!rest.is_empty()).then_some(Value::Set(rest))
}

/// A sequence of another length.
fn resized(old: &[Value], new: &[Value]) -> Edit {
    let sequence = |items: &[Value]| Value::Tuple(items.to_vec());
    match (new.strip_prefix(old), old.strip_suffix(new).or(old.strip_prefix(new))) {
        (Some(added), _) => Edit::Added(sequence(added)),
        (_, Some(removed)) => Edit::Removed(sequence(removed)),
        _ => Edit::Replaced(Some(sequence(old)), Some(sequence(new))),
    }
}

/// Stands for the missing side of an [`Edit::Replaced`].
pub const NO_VALUE: &str = "(no value)";
