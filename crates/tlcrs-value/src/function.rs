//! Finite functions: tuples and maps.

use crate::arena::Arena;
use crate::hash;
use crate::order::{Incomparable, sort_by_value};
use crate::set::Buffer;
use crate::value::{Kind, SYMBOLIC, Value};

impl<'v> Value<'v> {
    /// Whether it is a tuple or a map.
    #[inline]
    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Tuple | Kind::Map)
    }

    /// The key of a function's result at this position.
    #[inline]
    pub fn key(self, at: usize) -> Value<'v> {
        self.map_domain().map_or(Value::count(at + 1), |domain| domain.items()[at])
    }

    /// A function's keys and results, in order.
    pub fn entries(self) -> impl Iterator<Item = (Value<'v>, Value<'v>)> {
        self.items().iter().enumerate().map(move |(at, &result)| (self.key(at), result))
    }

    /// The position of a key's result, if this is a function with that key.
    #[inline(always)]
    pub fn slot(self, key: Value<'v>) -> Option<usize> {
        if let Some(domain) = self.map_domain() {
            return domain.position(key);
        }
        let at = (key.as_int()? - 1) as usize;
        (self.kind() == Kind::Tuple && at < self.items().len()).then_some(at)
    }

    /// `self[key]`, if this is a function with that key.
    #[inline(always)]
    pub fn get(self, key: Value<'v>) -> Option<Value<'v>> {
        self.items().get(self.slot(key)?).copied()
    }

    /// The hash that this function would have with another result at one position.
    #[inline]
    pub(crate) fn hash_with(self, at: usize, result: Value<'v>) -> u64 {
        let key = self.key(at).hash();
        self.hash()
            .wrapping_sub(hash::entry(key, self.items()[at].hash()))
            .wrapping_add(hash::entry(key, result.hash()))
    }

    /// Whether this set is `1..n` for some n.
    #[inline]
    pub fn is_tuple_domain(self) -> bool {
        match self.items() {
            [] => true,
            all @ [first, .., last] => *first == Value::count(1) && *last == Value::count(all.len()),
            [only] => *only == Value::count(1),
        }
    }
}

#[inline]
fn tuple_term(at: usize, item: Value) -> u64 {
    hash::entry(Value::count(at + 1).hash(), item.hash())
}

impl<'v> Arena<'v> {
    /// `<<items>>`
    #[inline(always)]
    pub fn tuple(&mut self, items: &[Value<'v>]) -> Value<'v> {
        let (mut sum, mut words) = (hash::FUNCTION_SEED, 0);
        for (at, &item) in items.iter().enumerate() {
            sum = sum.wrapping_add(tuple_term(at, item));
            words |= item.bits();
        }
        self.node(Kind::Tuple as u64 | words & SYMBOLIC, sum, 0, [items])
    }

    /// `tuple \o <<more>>`
    #[inline]
    pub fn extend(&mut self, tuple: Value<'v>, more: &[Value<'v>]) -> Value<'v> {
        assert!(tuple.kind() == Kind::Tuple);
        let (mut sum, mut words) = (tuple.hash(), 0);
        for (at, &item) in (tuple.items().len()..).zip(more) {
            sum = sum.wrapping_add(tuple_term(at, item));
            words |= item.bits();
        }
        self.node(tuple.tag() | words & SYMBOLIC, sum, 0, [tuple.items(), more])
    }

    /// The function on a finite set, with its results in that set's order.
    #[inline]
    pub fn function(&mut self, domain: Value<'v>, results: &[Value<'v>]) -> Value<'v> {
        assert_eq!(domain.items().len(), results.len());
        if domain.is_tuple_domain() {
            return self.tuple(results);
        }
        let (mut sum, mut words) = (hash::FUNCTION_SEED, domain.bits());
        for (key, result) in domain.items().iter().zip(results) {
            sum = sum.wrapping_add(hash::entry(key.hash(), result.hash()));
            words |= result.bits();
        }
        self.node(Kind::Map as u64 | words & SYMBOLIC, sum, domain.bits(), [results])
    }

    /// The function with these keys and results, which it reorders. Of equal keys the first counts.
    pub fn function_of(&mut self, entries: &mut [(Value<'v>, Value<'v>)]) -> Result<Value<'v>, Incomparable<'v>> {
        sort_by_value(entries, |entry| entry.0)?;
        let firsts = entries.chunk_by(|a, b| a.0.same(b.0)).map(|run| run[0]);
        let (keys, results): (Buffer<'v>, Buffer<'v>) = firsts.unzip();
        let domain = self.sorted_set(&keys);
        Ok(self.function(domain, &results))
    }

    /// `DOMAIN function`
    #[inline]
    pub fn domain(&mut self, function: Value<'v>) -> Value<'v> {
        function.map_domain().unwrap_or_else(|| self.interval(1, function.items().len() as i64))
    }

    /// The function with another result at one position.
    #[inline]
    pub fn update(&mut self, function: Value<'v>, at: usize, result: Value<'v>) -> Value<'v> {
        if function.has_symbolic() || result.has_symbolic() {
            return self.update_symbolic(function, at, result);
        }
        if function.items()[at].same(result) {
            return function;
        }
        self.patched(function, function.hash_with(at, result), [(at, result)])
    }

    #[cold]
    fn update_symbolic(&mut self, function: Value<'v>, at: usize, result: Value<'v>) -> Value<'v> {
        let mut results = function.items().to_vec();
        results[at] = result;
        let domain = self.domain(function);
        self.function(domain, &results)
    }

    /// `left @@ right`
    pub fn merge(&mut self, left: Value<'v>, right: Value<'v>) -> Result<Value<'v>, Incomparable<'v>> {
        if let (Some(domain), &[result]) = (left.map_domain(), right.items()) {
            return self.add_entry(left, domain, right.key(0), result);
        }
        let mut entries: Vec<_> = left.entries().chain(right.entries()).collect();
        self.function_of(&mut entries)
    }

    fn add_entry(
        &mut self,
        map: Value<'v>,
        domain: Value<'v>,
        key: Value<'v>,
        result: Value<'v>,
    ) -> Result<Value<'v>, Incomparable<'v>> {
        let Err(at) = domain.search(key)? else {
            return Ok(map);
        };
        let domain = self.insert_at(domain, at, key);
        let hash = map.hash().wrapping_add(hash::entry(key.hash(), result.hash()));
        let symbolic = (map.bits() | key.bits() | result.bits()) & SYMBOLIC;
        let (kind, extra) = match domain.is_tuple_domain() {
            true => (Kind::Tuple, 0),
            false => (Kind::Map, domain.bits()),
        };
        let (before, after) = map.items().split_at(at);
        Ok(self.node(kind as u64 | symbolic, hash, extra, [before, &[result], after]))
    }
}
