//! The stored form of a value: words that can be moved, and that outlive any arena.
//!
//! | Value | Words |
//! |---|---|
//! | None, for a variable that has none | Zero |
//! | An integer or a Boolean | Its own |
//! | An interned value | Its number in the heap, with [`INTERNED`] as its tag |
//! | Any other | Its length and tag, with no tag of their own; its hash; its `extra`; each item |
//!
//! No word is an address, so reading words from anywhere else can panic but cannot misread memory.
//!
//! Parts that many states share are interned. A part that is nearly unique to its state, as a set of
//! messages often is, stays in line and is gone when its state has been expanded.

use crate::arena::Arena;
use crate::delta::Delta;
use crate::heap::Heap;
use crate::set::Buffer;
use crate::stack::deeper;
use crate::value::{Kind, TAG_BITS, TAG_MASK, Value};

const INTERNED: u64 = Kind::Str as u64;
/// Depths of nesting, within one variable, that are judged apart.
const DEPTHS: usize = 4;
const FIRST_RECENT: usize = 1 << 8;
const MOST_RECENT: usize = 1 << 15;
/// What one place in the state may add to the heap before any sharing is seen there.
const STARTING_CREDIT: i32 = 4096 * PRICE;
/// Interning a node costs this many uses of interned nodes.
const PRICE: i32 = 2;
/// Past this size the heap takes no more parts of states.
const HEAP_BUDGET: usize = 256 << 20;

/// Writes stored forms. Each worker has its own.
pub struct Encoder<'h> {
    heap: &'h Heap,
    sharing: bool,
    /// Interned values met lately, by the low bits of their hash.
    recent: Vec<(u64, Option<Value<'h>>)>,
    misses: usize,
    /// For each variable and depth, how well sharing has paid there.
    credit: Vec<[i32; DEPTHS]>,
}

/// The one word that stands for a value in its heap, if it is interned.
#[inline]
fn word_of(value: Value) -> Option<u64> {
    value.immediate().map(Value::bits).or_else(|| Some(u64::from(value.number()?) << TAG_BITS | INTERNED))
}

impl<'h> Encoder<'h> {
    /// An encoder for states of so many variables. Without `sharing` it interns nothing.
    pub fn new(heap: &'h Heap, variables: usize, sharing: bool) -> Self {
        let recent = vec![(0, None); if sharing { FIRST_RECENT } else { 1 }];
        Self { heap, sharing, recent, misses: 0, credit: vec![[STARTING_CREDIT; DEPTHS]; variables] }
    }

    /// The interned copy of the value that a delta stands for, if it was met lately.
    #[inline]
    pub fn recent(&mut self, variable: usize, delta: Delta) -> Option<Value<'h>> {
        self.recent_at(variable, 0, delta)
    }

    #[inline]
    fn recent_at(&mut self, variable: usize, depth: usize, delta: Delta) -> Option<Value<'h>> {
        let hash = delta.hash();
        let (known, value) = self.recent[hash as usize & (self.recent.len() - 1)];
        let value = value.filter(|&value| known == hash && delta.stands_for(value))?;
        let credit = &mut self.credit[variable][depth];
        *credit = credit.saturating_add(1);
        Some(value)
    }

    /// Appends a variable's value, in which nothing is symbolic. Returns an equal value, interned if
    /// it is stored so.
    #[inline]
    pub fn encode<'v>(&mut self, variable: usize, value: Value<'v>, out: &mut Vec<u64>) -> Value<'v>
    where
        'h: 'v,
    {
        self.write(variable, 0, value, out).unwrap_or(value)
    }

    /// Returns the interned copy of a value that was not interned before, if it is stored as that.
    #[inline]
    fn write(&mut self, variable: usize, depth: usize, value: Value, out: &mut Vec<u64>) -> Option<Value<'h>> {
        match word_of(value) {
            Some(word) => out.push(word),
            None => return self.write_node(variable, depth, value, out),
        }
        None
    }

    fn write_node(&mut self, variable: usize, depth: usize, node: Value, out: &mut Vec<u64>) -> Option<Value<'h>> {
        if let Some(shared) = self.share(variable, depth, node) {
            out.extend(word_of(shared));
            return Some(shared);
        }
        out.push(((node.items().len() as u64) << TAG_BITS | node.tag()) << TAG_BITS);
        out.push(node.hash());
        let below = (depth + 1).min(DEPTHS - 1);
        deeper(|| {
            match node.map_domain() {
                Some(domain) => _ = self.write(variable, below, domain, out),
                None => out.push(node.header().extra),
            }
            for &item in node.items() {
                self.write(variable, below, item, out);
            }
        });
        None
    }

    fn share(&mut self, variable: usize, depth: usize, node: Value) -> Option<Value<'h>> {
        if let known @ Some(_) = self.recent_at(variable, depth, node.into()) {
            return known;
        }
        let credit = &mut self.credit[variable][depth];
        if !self.sharing || *credit < PRICE {
            return None;
        }
        let shared = match self.heap.find(node) {
            Some(shared) => {
                *credit = credit.saturating_add(1);
                shared
            }
            None if self.heap.has_room(HEAP_BUDGET) => {
                *credit -= PRICE;
                self.heap.intern_part(node)?
            }
            None => return None,
        };
        self.remember(shared);
        Some(shared)
    }

    fn remember(&mut self, shared: Value<'h>) {
        self.misses += 1;
        if self.misses > self.recent.len() / 2 && self.recent.len() < MOST_RECENT {
            // A doubled table has each entry in both of the places where it may now be sought.
            self.recent.extend_from_within(..);
        }
        let at = shared.hash() as usize & (self.recent.len() - 1);
        self.recent[at] = (shared.hash(), Some(shared));
    }
}

/// Takes one stored value off the front of `words`, which an [`Encoder`] for this heap has written.
#[inline(always)]
pub fn decode<'v>(words: &mut &[u64], heap: &'v Heap, arena: &mut Arena<'v>) -> Option<Value<'v>> {
    match take(words) {
        word if word & TAG_MASK == INTERNED => {
            Some(heap.get((word >> TAG_BITS) as u32).expect("the heap has the node"))
        }
        0 => None,
        word => Value::immediate_from_bits(word).or_else(|| Some(decode_node(word, words, heap, arena))),
    }
}

#[inline]
fn take(words: &mut &[u64]) -> u64 {
    *words.split_off_first().expect("a stored value is whole")
}

#[inline(never)]
fn decode_node<'v>(first: u64, words: &mut &[u64], heap: &'v Heap, arena: &mut Arena<'v>) -> Value<'v> {
    let (tag, len) = (first >> TAG_BITS & TAG_MASK, first >> (2 * TAG_BITS));
    assert!((Kind::Set as u64..=Kind::Map as u64).contains(&tag), "a stored node is a set or a function");
    assert!(len <= words.len() as u64, "a stored value is whole");
    deeper(|| {
        let hash = take(words);
        let mut part = |words: &mut &[u64]| decode(words, heap, arena).expect("a part is a value");
        let extra = if tag == Kind::Map as u64 { part(words).bits() } else { take(words) };
        let mut items = Buffer::from_elem(Value::FALSE, len as usize);
        items.iter_mut().for_each(|item| *item = part(words));
        arena.node(tag, hash, extra, [&items])
    })
}
