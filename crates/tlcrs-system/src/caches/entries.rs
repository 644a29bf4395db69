//! The terms of a function's entries, and of the entries of its rows.

use tlcrs_value::{Value, hash};

use crate::plan::layout::{Row, Term, VariableTerms};

/// Where one variable's wanted entries were found last.
#[derive(Default)]
pub(super) struct Entries {
    own: Slots,
    rows: Vec<RowView>,
}

/// The key and the hash of a row in the current state.
#[derive(Clone, Copy, Default)]
pub(super) struct RowHash {
    pub key: u64,
    pub hash: u64,
}

#[derive(Default)]
struct Slots {
    /// Stands for the domain in which they were looked up.
    domain: u64,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The entry's position, or past the end if there is none.
    at: usize,
    term: Term,
    /// It includes the position, by which an edit names an entry.
    salt: u64,
}

struct RowView {
    at: usize,
    slots: Slots,
}

/// A quick hash, good enough for a sum of a few.
#[inline(always)]
fn scramble(hash: u64, salt: u64) -> u64 {
    let product = u128::from(hash ^ salt) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// A function's results, and a word that stands for its domain. Any other value has none.
#[inline(always)]
fn take_apart<'v>(value: Value<'v>) -> (&'v [Value<'v>], u64) {
    let results = if value.is_function() { value.items() } else { &[] };
    (results, value.map_domain().map_or(results.len() as u64 + 1, Value::hash))
}

fn position(function: Value, key: Value) -> usize {
    function.slot(key).unwrap_or(usize::MAX)
}

impl Entries {
    /// Sets the terms for a variable's new value.
    #[inline(always)]
    pub fn update(&mut self, layout: &VariableTerms, value: Value, terms: &mut [u64], hashes: &mut [RowHash]) {
        let (results, domain) = take_apart(value);
        if domain != self.own.domain {
            self.find(layout, value, hashes);
        }
        self.own.set_terms(results, value, terms);
        for (view, row) in self.rows.iter_mut().zip(&layout.rows) {
            let found = results.get(view.at).copied();
            let (hash, last) = (found.unwrap_or(value).hash(), &mut hashes[row.number as usize].hash);
            if hash != std::mem::replace(last, hash) {
                view.update(row, found, value, terms);
            }
        }
    }

    #[inline(never)]
    fn find(&mut self, layout: &VariableTerms, value: Value, hashes: &mut [RowHash]) {
        self.own.find(&layout.entries, value, 0);
        self.rows.clear();
        for row in &layout.rows {
            self.rows.push(RowView { at: position(value, row.key), slots: Slots::default() });
            hashes[row.number as usize] = RowHash { key: row.key.hash(), hash: 0 };
        }
    }
}

impl RowView {
    /// Where the row is missing, its variable stands in for each of its entries.
    #[inline(always)]
    fn update(&mut self, row: &Row, found: Option<Value>, variable: Value, terms: &mut [u64]) {
        let function = found.unwrap_or(Value::FALSE);
        let (results, domain) = take_apart(function);
        if domain != self.slots.domain {
            self.slots.find(&row.entries, function, self.at);
        }
        self.slots.set_terms(results, found.unwrap_or(variable), terms);
    }
}

impl Slots {
    /// `outer` is the function's own position, if it is a row.
    #[inline(never)]
    fn find(&mut self, entries: &[(Value, Term)], function: Value, outer: usize) {
        let slot = |&(key, term): &(Value, Term)| {
            let at = position(function, key);
            Slot { at, term, salt: hash::entry(hash::entry(u64::from(term), outer as u64), at as u64) }
        };
        self.domain = take_apart(function).1;
        self.slots.clear();
        self.slots.extend(entries.iter().map(slot));
    }

    #[inline(always)]
    fn set_terms(&self, results: &[Value], whole: Value, terms: &mut [u64]) {
        for slot in &self.slots {
            terms[slot.term as usize] = scramble(results.get(slot.at).unwrap_or(&whole).hash(), slot.salt);
        }
    }
}
