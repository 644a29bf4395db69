//! What enters and leaves the sets, bags and queues of a state in one step.

use std::borrow::Cow;
use std::collections::HashMap;

use tlcrs_check::{State, Value};

use crate::changes::differing;

/// An element that a step put into a collection, or took out of it.
pub struct Move<'t> {
    pub variable: &'t str,
    /// The keys that lead from the variable to the collection, as `p` and `q` in `chan[p][q]`.
    pub keys: Vec<Value>,
    pub element: &'t Value,
    pub enters: bool,
    /// Whether the collection is a sequence.
    pub is_queued: bool,
}

/// The differences between two states.
#[derive(Default)]
pub struct Traffic<'t> {
    pub moves: Vec<Move<'t>>,
    /// The keys under which something has changed, the outer ones first.
    pub touched: Vec<Value>,
}

/// Channels lie no deeper than this in their variables.
const MOST_KEYS: usize = 4;

impl<'t> Traffic<'t> {
    pub fn between(before: &'t State, after: &'t State) -> Self {
        let mut traffic = Self::default();
        for ((variable, old), (_, new)) in before.real_variables().iter().zip(after.real_variables()) {
            if let Some((old, new)) = old.as_ref().zip(new.as_ref()).filter(|(old, new)| old != new) {
                traffic.compare(variable, &[], old, new);
            }
        }
        traffic
    }

    fn compare(&mut self, variable: &'t str, keys: &[Value], old: &'t Value, new: &'t Value) {
        let counts = match (old, new) {
            (Value::Tuple(old), Value::Tuple(new)) if old.len() == new.len() && !has_rotated(old, new) => None,
            (Value::Set(old), Value::Set(new)) | (Value::Tuple(old), Value::Tuple(new)) => {
                let (old, new) = differing(old, new);
                Some(Vec::from_iter(old.iter().map(|gone| (gone, -1)).chain(new.iter().map(|come| (come, 1)))))
            }
            (Value::Function(old), Value::Function(new)) => {
                let (old, new) = differing(old, new);
                bag(old, -1).zip(bag(new, 1)).map(|(old, new)| [old, new].concat())
            }
            (Value::Tuple(empty), Value::Function(new)) if empty.is_empty() => bag(new, 1),
            (Value::Function(old), Value::Tuple(empty)) if empty.is_empty() => bag(old, -1),
            _ => None,
        };
        if let Some(counts) = counts {
            let mut net = indexmap::IndexMap::<&Value, i64>::new();
            for (element, count) in counts {
                let sum = net.entry(element).or_default();
                *sum = sum.saturating_add(count);
            }
            let is_queued = matches!((old, new), (Value::Tuple(_), Value::Tuple(_)));
            let moved = net.into_iter().filter(|&(_, count)| count != 0);
            let moves = moved.map(|(element, count)| Move {
                variable,
                keys: keys.to_vec(),
                element,
                enters: count > 0,
                is_queued,
            });
            return self.moves.extend(moves);
        }
        if keys.len() >= MOST_KEYS {
            return;
        }
        for (key, old, new) in changed_entries(old, new) {
            let parts = if let Value::Tuple(parts) = &*key { &parts[..] } else { std::slice::from_ref(&*key) };
            self.touched.extend_from_slice(parts);
            self.compare(variable, &[keys, parts].concat(), old, new);
        }
    }
}

/// Whether a queue has lost its head and gained a tail, unlike a function on `1..n` that changes in one place.
fn has_rotated(old: &[Value], new: &[Value]) -> bool {
    let is_queue = !matches!(old.first(), Some(Value::Tuple(_) | Value::Set(_)));
    is_queue && differing(old, new).0.len() > 1 && old[1..] == new[..new.len() - 1]
}

/// The counts, times `sign`, if these are entries of a bag of records.
fn bag(entries: &[(Value, Value)], sign: i64) -> Option<Vec<(&Value, i64)>> {
    let counted = entries.iter().map(|entry| match entry {
        (element @ Value::Function(_), Value::Int(count)) => Some((element, count.saturating_mul(sign))),
        _ => None,
    });
    counted.collect()
}

fn changed_entries<'t>(old: &'t Value, new: &'t Value) -> Vec<(Cow<'t, Value>, &'t Value, &'t Value)> {
    match (old, new) {
        (Value::Tuple(old), Value::Tuple(new)) => {
            let changed = old.iter().zip(new).zip(1..).filter(|((old, new), _)| old != new);
            changed.map(|((old, new), index)| (Cow::Owned(Value::Int(index)), old, new)).collect()
        }
        (Value::Function(old), Value::Function(new)) => {
            let (old, new) = differing(old, new);
            let old: HashMap<_, _> = old.iter().map(|(key, value)| (key, value)).collect();
            let both = new.iter().filter_map(|(key, new)| Some((Cow::Borrowed(key), *old.get(key)?, new)));
            both.filter(|(_, old, new)| old != new).collect()
        }
        _ => Vec::new(),
    }
}
