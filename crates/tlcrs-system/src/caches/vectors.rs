//! The hashes of a value under every permutation of a SYMMETRY set at once. No image is built.
//!
//! A hash is a sum over unordered parts, so a value's hashes follow from those of its parts, and an edited value's
//! from those of the original. A *vector* has one hash for each permutation, or two if fingerprints are wide. The
//! hashes are seeded, and owe nothing to [`Value::hash`].
//!
//! A vector depends on nothing but its value, so it is cached under that value's *name*. That is its hash, or where
//! nothing may rest on a hash, the word of an interned value.

use tlcrs_eval::{Cache, Context, Machine};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Delta, Edit, Value, deeper, hash};

use crate::symmetry::Symmetry;

/// The words that a worker spends on remembering vectors.
const CACHE_WORDS: usize = 1 << 17;

/// What a vector is of: an entry's key and result, or one of the marks below and a value.
type Subject = Option<[u64; 2]>;

/// No value's word ends in four zeros, as these do.
const VALUE: u64 = 1 << 4;
const ELEMENT: u64 = 2 << 4;
const FIRST_VARIABLE: u64 = 3;

/// Where a variable's two vectors are: that of its value, and then that of its term in a state's sum.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot(usize);

pub(super) struct Vectors<'s, 'p> {
    symmetry: Option<&'s Symmetry<'p>>,
    /// One for each hash that a permutation has.
    seeds: Vec<u64>,
    /// The length of a vector.
    pub width: usize,
    trusts_hashes: bool,
    /// Where each cached vector starts in `stored`. Its subject comes just before it.
    cache: Option<Cache<'p, usize>>,
    stored: Vec<u64>,
    /// The vectors that are being worked on.
    stack: Vec<u64>,
}

/// Adds one vector to another, `sign` times.
#[inline(always)]
pub(super) fn add(sums: &mut [u64], terms: &[u64], sign: u64) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(term.wrapping_mul(sign)));
}

impl<'s, 'p: 'v, 'v> Vectors<'s, 'p> {
    /// Without a symmetry there is one permutation.
    pub fn new(symmetry: Option<&'s Symmetry<'p>>, context: &Context<'p>, optimisations: Optimisations) -> Self {
        let settings = &context.run.settings;
        let lanes = 1..=1 + u64::from(settings.wide_fingerprints);
        let seeds = Vec::from_iter(lanes.map(|lane| hash::entry(lane, settings.fingerprint_function)));
        let trusts_hashes = !settings.wide_fingerprints;
        let name = if trusts_hashes { Optimisations::ORBITS } else { Optimisations::IMAGES };
        let cache = optimisations.contains(name).then(|| Cache::new(name, 1 << 14, &context.store.statistics));
        let width = seeds.len() * symmetry.map_or(1, |symmetry| symmetry.order);
        Self { symmetry, seeds, width, trusts_hashes, cache, stored: Vec::new(), stack: Vec::new() }
    }

    /// How many hashes each permutation has.
    pub fn lanes(&self) -> usize {
        self.seeds.len()
    }

    fn room(&self) -> usize {
        if self.cache.is_some() { CACHE_WORDS.max(256 * self.width) } else { 0 }
    }

    /// Forgets every vector if there is no room for more, and says whether it did. All slots are then void.
    #[inline]
    pub fn clear_if_full(&mut self) -> bool {
        let is_full = self.stored.len() >= self.room();
        if is_full {
            self.cache.iter_mut().for_each(Cache::clear);
            self.stored.clear();
        }
        is_full
    }

    #[inline(always)]
    pub fn name(&self, value: Delta) -> Option<u64> {
        match self.trusts_hashes {
            true => Some(value.hash()),
            false => value.value().filter(|value| value.is_interned()).map(Value::bits),
        }
    }

    /// The vector of a variable's term.
    #[inline(always)]
    pub fn terms(&self, slot: Slot) -> &[u64] {
        &self.stored[slot.0 + self.width..][..self.width]
    }

    /// The vectors of a variable with this value. It is often like `near`, another value of it with that one's slot.
    #[inline]
    pub fn of_variable(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        variable: usize,
        value: Delta<'v>,
        near: Option<(Value<'v>, Slot)>,
    ) -> Slot {
        let subject = self.name(value).map(|name| [(FIRST_VARIABLE + variable as u64) << 4, name]);
        Slot(self.find(subject).unwrap_or_else(|| {
            self.push_near(machine, value, near);
            self.stack.extend_from_within(..);
            self.stack[self.width..].iter_mut().for_each(|image| *image = hash::entry(variable as u64, *image));
            self.store(subject, 0)
        }))
    }

    #[inline(always)]
    fn find(&mut self, subject: Subject) -> Option<usize> {
        let [a, b] = subject?;
        let start = self.cache.as_mut()?.get(hash::entry(a, b))?;
        (self.stored[..start].last_chunk() == Some(&[a, b])).then_some(start)
    }

    /// Keeps the stack from this position on.
    fn store(&mut self, subject: Subject, from: usize) -> usize {
        if let (Some(cache), Some([a, b])) = (&mut self.cache, subject) {
            self.stored.extend([a, b]);
            cache.insert(hash::entry(a, b), self.stored.len());
        }
        self.stored.extend_from_slice(&self.stack[from..]);
        self.stored.len() - (self.stack.len() - from)
    }

    fn remember_top(&mut self, subject: Subject) {
        if subject.is_some() && self.stored.len() < self.room() {
            self.store(subject, self.stack.len() - self.width);
        }
    }

    /// Starts the stack with a value's vector.
    #[inline(never)]
    fn push_near(&mut self, machine: &mut Machine<'p, 'v>, value: Delta<'v>, near: Option<(Value<'v>, Slot)>) {
        self.stack.clear();
        let origin = value.origin();
        let Some((old, slot)) = near.filter(|(old, _)| !origin.is_scalar() && old.kind() == origin.kind()) else {
            return self.push_anew(machine.arena.build(value));
        };
        self.stack.extend_from_slice(&self.stored[slot.0..][..self.width]);
        if origin != old {
            self.add_difference(old, origin);
        }
        for edit in value.net_edits() {
            match edit {
                Edit::Put(at, result) => {
                    self.add_item(origin, at as usize, u64::MAX);
                    self.add_term(Some(origin.key(at as usize)), result, 1);
                }
                Edit::Add(element) if origin.position(element).is_none() => self.add_term(None, element, 1),
                Edit::Remove(element) if origin.position(element).is_some() => self.add_term(None, element, u64::MAX),
                Edit::Add(_) | Edit::Remove(_) => {}
            }
        }
    }

    /// Turns the top vector from that of one collection into that of another of its kind. Each item is either matched
    /// with the same in the other or accounted for, so a poor match only takes longer.
    fn add_difference(&mut self, old: Value<'v>, new: Value<'v>) {
        let (mut from, mut to) = (0, 0);
        loop {
            let (old_left, new_left) = (old.items().len() - from, new.items().len() - to);
            let are_both_left = old_left > 0 && new_left > 0;
            let is_same_key = are_both_left && old.is_function() && old.key(from).same(new.key(to));
            if are_both_left && (is_same_key || !old.is_function()) && old.items()[from].same(new.items()[to]) {
                (from, to) = (from + 1, to + 1);
            } else if old_left > 0 && (is_same_key || old_left >= new_left) {
                self.add_item(old, from, u64::MAX);
                from += 1;
            } else if new_left > 0 {
                self.add_item(new, to, 1);
                to += 1;
            } else {
                return;
            }
        }
    }

    /// Pushes a value's vector.
    fn push(&mut self, value: Value<'v>) {
        let subject = self.name(value.into()).filter(|_| value.immediate().is_none()).map(|name| [VALUE, name]);
        match self.find(subject) {
            Some(start) => self.stack.extend_from_slice(&self.stored[start..][..self.width]),
            None => {
                self.push_anew(value);
                self.remember_top(subject);
            }
        }
    }

    fn push_anew(&mut self, value: Value<'v>) {
        let own = |value: Value, seed: u64| match value.text() {
            Some(text) => hash::text(seed ^ value.kind() as u64, text),
            None if value.is_scalar() => hash::entry(seed, value.bits()),
            None => hash::entry(seed, u64::from(value.is_function()) << 4),
        };
        if let Some(images) = self.symmetry.filter(|_| value.is_scalar()).and_then(|it| it.images.get(&value.bits())) {
            return self
                .stack
                .extend(images.iter().flat_map(|&image| self.seeds.iter().map(move |&seed| own(image, seed))));
        }
        let (start, lanes) = (self.stack.len(), self.lanes());
        self.stack.extend(self.seeds.iter().map(|&seed| own(value, seed)));
        (start..start + self.width - lanes).for_each(|at| self.stack.push(self.stack[at]));
        (0..value.items().len()).for_each(|at| self.add_item(value, at, 1));
    }

    #[inline(always)]
    fn add_item(&mut self, collection: Value<'v>, at: usize, sign: u64) {
        self.add_term(collection.is_function().then(|| collection.key(at)), collection.items()[at], sign);
    }

    /// Adds to the top vector, `sign` times, the term of a function's entry, or without a key that of a set's element.
    fn add_term(&mut self, key: Option<Value<'v>>, item: Value<'v>, sign: u64) {
        let subject =
            key.map_or(Some(ELEMENT), |key| self.name(key.into())).zip(self.name(item.into())).map(Into::into);
        let (top, width) = (self.stack.len() - self.width, self.width);
        if let Some(start) = self.find(subject) {
            return add(&mut self.stack[top..], &self.stored[start..][..width], sign);
        }
        deeper(|| self.push_term(key, item));
        self.remember_top(subject);
        let (sums, terms) = self.stack[top..].split_at_mut(width);
        add(sums, terms, sign);
        self.stack.truncate(top + width);
    }

    #[inline(never)]
    fn push_term(&mut self, key: Option<Value<'v>>, item: Value<'v>) {
        let (start, width) = (self.stack.len(), self.width);
        self.push(item);
        let Some(key) = key else {
            return self.stack[start..].iter_mut().for_each(|image| *image = hash::element(*image));
        };
        self.push(key);
        let (results, keys) = self.stack[start..].split_at_mut(width);
        results.iter_mut().zip(keys).for_each(|(result, key)| *result = hash::entry(*key, *result));
        self.stack.truncate(start + width);
    }
}
