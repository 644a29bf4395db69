//! The terms of a function's entries, and of the entries of its rows.

use tlcrs_value::{Value, hash};

use crate::plan::{Facets, Row, Term};

/// Where one variable's wanted entries were found last.
#[derive(Default)]
pub(super) struct Entries {
    own: Places,
    rows: Vec<RowView>,
}

/// The key and the hash of a row in the current state.
#[derive(Clone, Copy, Default)]
pub(super) struct RowHash {
    pub key: u64,
    pub hash: u64,
}

#[derive(Default)]
struct Places {
    /// Stands for the domain in which they were looked up.
    domain: u64,
    places: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    /// The entry's position, or past the end if there is none.
    at: usize,
    term: Term,
    /// It includes the position, by which an edit names an entry.
    salt: u64,
}

struct RowView {
    at: usize,
    places: Places,
}

/// A quick hash, good enough for a sum of a few.
#[inline(always)]
fn scramble(hash: u64, salt: u64) -> u64 {
    let product = u128::from(hash ^ salt) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// A function's results, and a word that stands for its domain. Any other value has none.
#[inline(always)]
fn take_apart<'v>(value: Value) -> (&'v [Value], u64) {
    let results = if value.is_function() { value.items() } else { &[] };
    (results, value.map_domain().map_or(results.len() as u64 + 1, Value::hash))
}

fn position(function: Value, key: Value) -> usize {
    function.slot(key).unwrap_or(usize::MAX)
}

impl Entries {
    /// Sets the terms for a variable's new value.
    #[inline(always)]
    pub fn look_at(&mut self, facets: &Facets, value: Value, terms: &mut [u64], hashes: &mut [RowHash]) {
        let (results, domain) = take_apart(value);
        if domain != self.own.domain {
            self.find(facets, value, hashes);
        }
        self.own.set_terms(results, value, terms);
        for (view, row) in self.rows.iter_mut().zip(&facets.rows) {
            let found = results.get(view.at).copied();
            let (hash, last) = (found.unwrap_or(value).hash(), &mut hashes[row.number as usize].hash);
            if hash != std::mem::replace(last, hash) {
                view.look_at(row, found, value, terms);
            }
        }
    }

    #[inline(never)]
    fn find(&mut self, facets: &Facets, value: Value, hashes: &mut [RowHash]) {
        self.own.find(&facets.entries, value, 0);
        self.rows.clear();
        for row in &facets.rows {
            self.rows.push(RowView { at: position(value, row.key), places: Places::default() });
            hashes[row.number as usize] = RowHash { key: row.key.hash(), hash: 0 };
        }
    }
}

impl RowView {
    /// Where the row is missing, its variable stands in for each of its entries.
    #[inline(always)]
    fn look_at(&mut self, row: &Row, found: Option<Value>, variable: Value, terms: &mut [u64]) {
        let function = found.unwrap_or(Value::FALSE);
        let (results, domain) = take_apart(function);
        if domain != self.places.domain {
            self.places.find(&row.entries, function, self.at);
        }
        self.places.set_terms(results, found.unwrap_or(variable), terms);
    }
}

impl Places {
    /// `outer` is the function's own position, if it is a row.
    #[inline(never)]
    fn find(&mut self, entries: &[(Value, Term)], function: Value, outer: usize) {
        let place = |&(key, term): &(Value, Term)| {
            let at = position(function, key);
            Place { at, term, salt: hash::entry(hash::entry(u64::from(term), outer as u64), at as u64) }
        };
        self.domain = take_apart(function).1;
        self.places.clear();
        self.places.extend(entries.iter().map(place));
    }

    #[inline(always)]
    fn set_terms(&self, results: &[Value], whole: Value, terms: &mut [u64]) {
        for place in &self.places {
            terms[place.term as usize] = scramble(results.get(place.at).unwrap_or(&whole).hash(), place.salt);
        }
    }
}
