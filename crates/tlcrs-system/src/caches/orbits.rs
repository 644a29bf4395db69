//! Fingerprints that are the same for all the states that a SYMMETRY set relates.
//!
//! A state is hashed under every permutation at once, and no image is built. A hash is a sum over
//! unordered parts, so a value's hashes follow from those of its parts, and a successor's from those
//! of its parent and its edits. A *vector* is one hash for each permutation.

use tlcrs_eval::{Cache, Machine, State, Statistics};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Delta, Edit, Kind, Value, deeper, hash};

use super::successors::Writes;
use crate::symmetry::Symmetry;

/// The words that a worker spends on remembering vectors.
const CACHE_WORDS: usize = 1 << 18;
/// Sets apart the key under which the terms of an entry or an element are remembered.
const TERM_SALT: u64 = 0x510e_527f_ade6_82d1;

pub(crate) struct Orbits<'s, 'p> {
    symmetry: &'s Symmetry<'p>,
    /// Where each cached vector starts in `vectors`. A vector depends on nothing but its value, whose hash is its key.
    cache: Option<Cache<'p, usize>>,
    vectors: Vec<u64>,
    /// The vectors that are being worked on.
    stack: Vec<u64>,
    /// The plain fingerprint of the state that the next three describe.
    parent: Option<u64>,
    /// A vector for each variable's value, and one for each variable's term in the sums.
    values: Vec<u64>,
    terms: Vec<u64>,
    sums: Vec<u64>,
}

impl<'s, 'p: 'v, 'v> Orbits<'s, 'p> {
    /// It caches vectors if it is given somewhere to count its hits.
    pub fn new(symmetry: &'s Symmetry<'p>, statistics: Option<&'p Statistics>) -> Self {
        let cache = statistics.map(|statistics| Cache::new(Optimisations::ORBITS, 1 << 15, statistics));
        let (vectors, stack, values, terms, sums) = Default::default();
        Self { symmetry, cache, vectors, stack, parent: None, values, terms, sums }
    }

    /// The fingerprint of a state's orbit.
    pub fn fingerprint(&mut self, state: State<'v>) -> u64 {
        self.stack.clear();
        self.stack.resize(self.symmetry.order, 0);
        for (variable, &value) in (0..).zip(state.iter().flatten()) {
            self.push(value);
            self.add_top(|image| hash::entry(variable, image));
        }
        least(&self.stack)
    }

    /// The same for the state that differs by `writes` from the current one, whose plain fingerprint is given.
    pub fn after(&mut self, machine: &mut Machine<'p, 'v>, parent: u64, writes: &Writes<'v>) -> u64 {
        if self.parent != Some(parent) {
            self.parent = Some(parent);
            self.take_parent(machine.state());
        }
        let order = self.symmetry.order;
        self.stack.clear();
        self.stack.extend_from_slice(&self.sums);
        for &(variable, written) in writes {
            self.push_written(machine, variable as usize, written);
            let (sums, images) = self.stack.split_at_mut(order);
            for ((sum, image), old) in sums.iter_mut().zip(images).zip(&self.terms[variable as usize * order..]) {
                *sum = sum.wrapping_sub(*old).wrapping_add(hash::entry(u64::from(variable), *image));
            }
            self.stack.truncate(order);
        }
        least(&self.stack)
    }

    fn take_parent(&mut self, state: State<'v>) {
        self.stack.clear();
        state.iter().flatten().for_each(|&value| self.push(value));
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

    /// Pushes the vector of a variable's new value.
    fn push_written(&mut self, machine: &mut Machine<'p, 'v>, variable: usize, written: Delta<'v>) {
        if self.push_known(written.hash()) {
            return;
        }
        let origin = written.origin();
        if machine.state()[variable] != Some(origin) {
            return self.push(machine.arena.build(written));
        }
        let order = self.symmetry.order;
        self.stack.extend_from_slice(&self.values[variable * order..][..order]);
        for edit in written.net_edits() {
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
        self.remember(written.hash());
    }

    #[inline]
    fn push_known(&mut self, key: u64) -> bool {
        let start = self.cache.as_mut().and_then(|cache| cache.get(hash::mix(key)));
        start.inspect(|&start| self.stack.extend_from_slice(&self.vectors[start..][..self.symmetry.order])).is_some()
    }

    /// Caches the top vector.
    fn remember(&mut self, key: u64) {
        let (Some(cache), order) = (&mut self.cache, self.symmetry.order) else { return };
        if self.vectors.len() >= CACHE_WORDS.max(64 * order) {
            cache.clear();
            self.vectors.clear();
        }
        cache.insert(hash::mix(key), self.vectors.len());
        self.vectors.extend_from_slice(&self.stack[self.stack.len() - order..]);
    }

    /// Pushes a value's vector.
    fn push(&mut self, value: Value) {
        let end = self.stack.len() + self.symmetry.order;
        if value.is_scalar() {
            match (value.kind() == Kind::Model).then(|| self.symmetry.images.get(&value.bits())).flatten() {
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

    /// Pushes the vector of what a function's entry, or without a key a set's element, adds to its hashes.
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

    /// Pops a vector, and adds a term for each of its hashes to the vector below.
    #[inline]
    fn add_top(&mut self, term: impl Fn(u64) -> u64) {
        let top = self.stack.len() - self.symmetry.order;
        let (below, hashes) = self.stack[top - self.symmetry.order..].split_at_mut(self.symmetry.order);
        below.iter_mut().zip(hashes).for_each(|(sum, hash)| *sum = sum.wrapping_add(term(*hash)));
        self.stack.truncate(top);
    }
}

/// The least of a vector stands for the orbit. It is mixed, since a minimum is not spread evenly.
fn least(vector: &[u64]) -> u64 {
    hash::mix(vector.iter().copied().min().unwrap_or_default())
}
