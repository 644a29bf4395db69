//! Seeded hashes of 128 bits that owe nothing to [`Value::hash`]. They read the whole content.

use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::hash;
use crate::heap::Heap;
use crate::stack::deeper;
use crate::value::Value;

/// How many interned values' digests are remembered.
const REMEMBERED: usize = 1 << 14;

/// One worker's means of computing the digests of one seed.
pub struct Digester<'h> {
    heap: &'h Heap,
    seed: u64,
    interned: Vec<(Option<Value<'h>>, u128)>,
    /// For each value that is being worked on, its kind and the digests of its parts so far.
    bytes: Vec<u8>,
}

impl<'h> Digester<'h> {
    /// A digester for the values of one heap.
    pub fn new(heap: &'h Heap, seed: u64) -> Self {
        Self { heap, seed: hash::mix(seed), interned: vec![(None, 0); REMEMBERED], bytes: Vec::new() }
    }

    /// The digest of some values, in order. None is symbolic.
    pub fn of<'v>(&mut self, values: impl Iterator<Item = Value<'v>>) -> u128 {
        self.node(u8::MAX, "", values)
    }

    fn node<'v>(&mut self, kind: u8, text: &str, parts: impl Iterator<Item = Value<'v>>) -> u128 {
        let start = self.bytes.len();
        self.bytes.push(kind);
        self.bytes.extend_from_slice(text.as_bytes());
        for part in parts {
            let digest = self.part(part);
            self.bytes.extend_from_slice(&digest.to_le_bytes());
        }
        let digest = xxh3_128_with_seed(&self.bytes[start..], self.seed);
        self.bytes.truncate(start);
        digest
    }

    #[inline]
    fn part(&mut self, value: Value) -> u128 {
        if let Some(n) = value.as_int() {
            return u128::from(n as u64) << 1;
        }
        if let Some(truth) = value.as_bool() {
            return u128::from(truth) << 1 | 1;
        }
        let slot = value.hash() as usize % REMEMBERED;
        match self.interned[slot] {
            (Some(known), digest) if known == value => digest,
            _ => self.learn(value, slot),
        }
    }

    fn learn(&mut self, value: Value, slot: usize) -> u128 {
        let parts = value.map_domain().into_iter().chain(value.items().iter().copied());
        let digest = deeper(|| self.node(value.kind() as u8, value.text().unwrap_or_default(), parts));
        if let own @ Some(_) = self.heap.own(value) {
            self.interned[slot] = (own, digest);
        }
        digest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Kind;

    #[test]
    fn a_digest_depends_on_the_seed_and_the_content_alone() {
        let heap = &Heap::default();
        let digest = |seed, value: Value| Digester::new(heap, seed).of([value, value].into_iter());
        heap.with_arena(|arena, heap| {
            let set = arena.sorted_set(&[heap.string("a")]);
            assert_eq!(digest(1, set), digest(1, heap.intern(set).unwrap()));
            assert_ne!(digest(1, set), digest(2, set));
            let colliding = arena.node(Kind::Set as u64, set.hash(), 0, [&[heap.model_value("a")]]);
            assert!(colliding.hash() == set.hash() && !colliding.same(set) && digest(1, colliding) != digest(1, set));
        });
    }
}
