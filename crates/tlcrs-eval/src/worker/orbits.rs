//! Fingerprints that are the same for all the states that a SYMMETRY set relates.
//!
//! A state is hashed under every permutation at once, and no image is built. A hash is a sum over
//! unordered parts, so a value's hashes follow from those of its parts, and a successor's from those
//! of its parent and its edits. A *row* is one hash for each permutation.

use tlcrs_value::{Cell, Edit, Kind, Value, deeper, hash};

use crate::machine::{Machine, Res};
use crate::symmetry::Symmetry;

/// The words that a worker spends on remembering rows.
const CACHE_WORDS: usize = 1 << 17;
/// Sets apart the key under which the terms of an entry or an element are remembered.
const TERM_SALT: u64 = 0x510e_527f_ade6_82d1;

pub(super) struct Orbits<'s> {
    symmetry: &'s Symmetry,
    /// Each row follows its key, which for a value is its own hash.
    cache: Vec<u64>,
    rows: usize,
    /// The rows that are being worked on.
    stack: Vec<u64>,
    /// The plain fingerprint of the state that the next three describe.
    parent: Option<u64>,
    /// A row for each variable's value, and one for each variable's term in the sums.
    values: Vec<u64>,
    terms: Vec<u64>,
    sums: Vec<u64>,
}

impl<'s> Orbits<'s> {
    pub fn new(symmetry: &'s Symmetry, remember: bool) -> Self {
        let rows = if remember { 1 << (CACHE_WORDS / (symmetry.order + 1)).max(64).ilog2() } else { 0 };
        let cache = vec![0; rows * (symmetry.order + 1)];
        let (stack, values, terms, sums) = Default::default();
        Self { symmetry, cache, rows, stack, parent: None, values, terms, sums }
    }

    /// The fingerprint of the next state's orbit.
    pub fn fingerprint(&mut self, machine: &mut Machine, variables: u32) -> Res<u64> {
        self.stack.clear();
        self.stack.resize(self.symmetry.order, 0);
        for variable in 0..variables {
            self.push(machine.next_value(variable)?);
            self.add_top(|image| hash::entry(u64::from(variable), image));
        }
        Ok(least(&self.stack))
    }

    /// The same for the state that differs by `writes` from the current one, whose plain fingerprint is given.
    pub fn after(&mut self, machine: &mut Machine, parent: u64, writes: &[(u32, Cell)]) -> u64 {
        if self.parent != Some(parent) {
            self.parent = Some(parent);
            self.take_parent(machine);
        }
        let order = self.symmetry.order;
        self.stack.clear();
        self.stack.extend_from_slice(&self.sums);
        for &(variable, cell) in writes {
            self.push_written(machine, variable as usize, cell);
            let (sums, images) = self.stack.split_at_mut(order);
            for ((sum, image), old) in sums.iter_mut().zip(images).zip(&self.terms[variable as usize * order..]) {
                *sum = sum.wrapping_sub(*old).wrapping_add(hash::entry(u64::from(variable), *image));
            }
            self.stack.truncate(order);
        }
        least(&self.stack)
    }

    fn take_parent(&mut self, machine: &Machine) {
        self.stack.clear();
        let state = &machine.state()[..machine.context.model.variables.len()];
        state.iter().for_each(|cell| self.push(cell.value().expect("the state is complete")));
        std::mem::swap(&mut self.values, &mut self.stack);
        self.terms.clear();
        self.sums.clear();
        self.sums.resize(self.symmetry.order, 0);
        for (variable, images) in (0..).zip(self.values.chunks(self.symmetry.order)) {
            let start = self.terms.len();
            self.terms.extend(images.iter().map(|&image| hash::entry(variable, image)));
            self.sums.iter_mut().zip(&self.terms[start..]).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
        }
    }

    /// Pushes the row of a variable's new cell.
    fn push_written(&mut self, machine: &mut Machine, variable: usize, cell: Cell) {
        if self.push_known(cell.hash()) {
            return;
        }
        let origin = cell.origin();
        if machine.state()[variable].value() != Some(origin) {
            return self.push(machine.arena.build(cell).expect("the variable has a value"));
        }
        let order = self.symmetry.order;
        self.stack.extend_from_slice(&self.values[variable * order..][..order]);
        for edit in cell.net_edits() {
            let (key, old, new) = match edit {
                Edit::Put(at, result) => {
                    (Some(origin.key(at as usize)), Some(origin.items()[at as usize]), Some(result))
                }
                Edit::Add(element) => (None, None, origin.position(element).is_none().then_some(element)),
                Edit::Remove(element) => (None, origin.position(element).map(|_| element), None),
            };
            if let Some(old) = old {
                self.push_terms(key, old);
                self.add_top(u64::wrapping_neg);
            }
            if let Some(new) = new {
                self.push_terms(key, new);
                self.add_top(|term| term);
            }
        }
        self.remember(cell.hash());
    }

    #[inline]
    fn row(&self, key: u64) -> Option<usize> {
        (self.rows > 0).then(|| (hash::mix(key) as usize & (self.rows - 1)) * (self.symmetry.order + 1))
    }

    #[inline]
    fn push_known(&mut self, key: u64) -> bool {
        let row = self.row(key).filter(|&row| self.cache[row] == key);
        row.inspect(|row| self.stack.extend_from_slice(&self.cache[row + 1..][..self.symmetry.order])).is_some()
    }

    /// Remembers the top row.
    fn remember(&mut self, key: u64) {
        if let Some(row) = self.row(key) {
            let order = self.symmetry.order;
            self.cache[row] = key;
            self.cache[row + 1..][..order].copy_from_slice(&self.stack[self.stack.len() - order..]);
        }
    }

    /// Pushes a value's row.
    fn push(&mut self, value: Value) {
        let end = self.stack.len() + self.symmetry.order;
        if value.is_scalar() {
            match (value.kind() == Kind::Model).then(|| self.symmetry.images.get(&value)).flatten() {
                Some(images) => self.stack.extend(images.iter().map(|image| image.hash())),
                None => self.stack.resize(end, value.hash()),
            }
        } else if !self.push_known(value.hash()) {
            self.stack.resize(end, hash::mix(value.is_function().into()) ^ 1);
            for (at, &item) in value.items().iter().enumerate() {
                self.push_terms(value.is_function().then(|| value.key(at)), item);
                self.add_top(|term| term);
            }
            self.remember(value.hash());
        }
    }

    /// Pushes the row of what a function's entry, or without a key a set's element, adds to its hashes.
    #[inline]
    fn push_terms(&mut self, key: Option<Value>, item: Value) {
        let name = key.map_or(hash::element(item.hash()), |key| hash::entry(key.hash(), item.hash())) ^ TERM_SALT;
        if !self.push_known(name) {
            deeper(|| self.work_out_terms(key, item));
            self.remember(name);
        }
    }

    fn work_out_terms(&mut self, key: Option<Value>, item: Value) {
        let (start, order) = (self.stack.len(), self.symmetry.order);
        self.push(item);
        let Some(key) = key else {
            return self.stack[start..].iter_mut().for_each(|image| *image = hash::element(*image));
        };
        self.push(key);
        let (results, keys) = self.stack[start..].split_at_mut(order);
        results.iter_mut().zip(keys).for_each(|(result, key)| *result = hash::entry(*key, *result));
        self.stack.truncate(start + order);
    }

    /// Pops a row, and adds a term for each of its hashes to the row below.
    #[inline]
    fn add_top(&mut self, term: impl Fn(u64) -> u64) {
        let top = self.stack.len() - self.symmetry.order;
        let (below, hashes) = self.stack[top - self.symmetry.order..].split_at_mut(self.symmetry.order);
        below.iter_mut().zip(hashes).for_each(|(sum, hash)| *sum = sum.wrapping_add(term(*hash)));
        self.stack.truncate(top);
    }
}

/// The least of a row stands for the orbit. It is mixed, since a minimum is not spread evenly.
fn least(row: &[u64]) -> u64 {
    hash::mix(row.iter().copied().min().unwrap_or_default())
}
