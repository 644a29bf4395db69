//! The stored form of values: words that can be moved, and that outlive any arena. A word holds two *codes* of 32 bits.
//!
//! | Value | Codes |
//! |---|---|
//! | None, for a variable that has none | Zero |
//! | A Boolean or a small integer | Its own word |
//! | Any other integer | [`LARGE`], and its word |
//! | An interned value | Its number in the heap, with [`INTERNED`] in the low bits |
//! | Any other | Its tag; its length; its hash; a set's filter or a map's domain; each item |
//!
//! No code is an address, so reading words from anywhere else can panic but cannot misread memory.
//!
//! Parts that many states share are interned. A part that is nearly unique to its state, as a set of
//! messages often is, stays in line and is gone when its state has been expanded.

use crate::arena::Arena;
use crate::delta::Delta;
use crate::heap::Heap;
use crate::set::Buffer;
use crate::stack::deeper;
use crate::value::{Kind, Value};

/// The low bits of a code. The tags of an integer and a Boolean are 1 and 2, and a code with 0 is followed by more.
const CODE_BITS: u32 = 2;
const INTERNED: u32 = 3;
const LARGE: u32 = (Kind::Int as u32) << CODE_BITS;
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
    /// What has been written of the values in hand.
    codes: Vec<u32>,
}

/// The one code that stands for a value in its heap, if there is one.
#[inline]
fn code_of(value: Value) -> Option<u32> {
    match value.immediate() {
        Some(own) => i32::try_from(own.bits() as i64).ok().map(i32::cast_unsigned),
        None => Some(value.number()? << CODE_BITS | INTERNED),
    }
}

impl<'h> Encoder<'h> {
    /// An encoder for states of so many variables. Without `sharing` it interns nothing.
    pub fn new(heap: &'h Heap, variables: usize, sharing: bool) -> Self {
        let recent = vec![(0, None); if sharing { FIRST_RECENT } else { 1 }];
        Self { heap, sharing, recent, misses: 0, credit: vec![[STARTING_CREDIT; DEPTHS]; variables], codes: Vec::new() }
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

    /// Appends the values of the variables, in which nothing is symbolic, and puts in their places the interned
    /// copies that this makes.
    #[inline]
    pub fn encode<'v>(&mut self, values: &mut [Option<Value<'v>>], out: &mut Vec<u64>)
    where
        'h: 'v,
    {
        self.codes.clear();
        for (variable, value) in values.iter_mut().enumerate() {
            match *value {
                Some(own) if let Some(shared) = self.write(variable, 0, own) => *value = Some(shared),
                Some(_) => {}
                None => self.codes.push(0),
            }
        }
        self.codes.push(0);
        out.extend(self.codes.as_chunks().0.iter().map(|&pair| bytemuck::cast::<[u32; 2], u64>(pair)));
    }

    /// Returns the interned copy of a value that was not interned before, if it is stored as that.
    #[inline(always)]
    fn write(&mut self, variable: usize, depth: usize, value: Value) -> Option<Value<'h>> {
        match code_of(value) {
            Some(code) => self.codes.push(code),
            None => return self.write_long(variable, depth, value),
        }
        None
    }

    fn write_word(&mut self, word: u64) {
        self.codes.extend([word as u32, (word >> u32::BITS) as u32]);
    }

    fn write_long(&mut self, variable: usize, depth: usize, value: Value) -> Option<Value<'h>> {
        if value.kind() == Kind::Int {
            self.codes.push(LARGE);
            self.write_word(value.bits());
            return None;
        }
        if let Some(shared) = self.share(variable, depth, value) {
            self.codes.extend(code_of(shared));
            return Some(shared);
        }
        self.codes.extend([(value.tag() as u32) << CODE_BITS, value.items().len() as u32]);
        self.write_word(value.hash());
        if value.kind() == Kind::Set {
            self.write_word(value.header().extra);
        }
        let below = (depth + 1).min(DEPTHS - 1);
        deeper(|| {
            if let Some(domain) = value.map_domain() {
                self.write(variable, below, domain);
            }
            for &item in value.items() {
                self.write(variable, below, item);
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

/// Reads the values that an [`Encoder`] has appended in one call.
pub struct Decoder<'w, 'v> {
    codes: &'w [u32],
    heap: &'v Heap,
}

impl<'w, 'v> Decoder<'w, 'v> {
    /// The heap is the encoder's.
    #[inline]
    pub fn new(words: &'w [u64], heap: &'v Heap) -> Self {
        Self { codes: bytemuck::cast_slice(words), heap }
    }

    /// The next value.
    #[inline(always)]
    pub fn read(&mut self, arena: &mut Arena<'v>) -> Option<Value<'v>> {
        match self.code() {
            code if code & INTERNED == INTERNED => {
                Some(self.heap.get(code >> CODE_BITS).expect("the heap has the node"))
            }
            0 => None,
            code => Value::immediate_from_bits(i64::from(code.cast_signed()) as u64)
                .or_else(|| Some(self.read_long(code, arena))),
        }
    }

    #[inline(always)]
    fn code(&mut self) -> u32 {
        *self.codes.split_off_first().expect("a stored value is whole")
    }

    fn word(&mut self) -> u64 {
        u64::from(self.code()) | u64::from(self.code()) << u32::BITS
    }

    #[inline(never)]
    fn read_long(&mut self, first: u32, arena: &mut Arena<'v>) -> Value<'v> {
        if first == LARGE {
            return Value::immediate_from_bits(self.word()).expect("it is an integer");
        }
        let (tag, len, hash) = (u64::from(first >> CODE_BITS), self.code() as usize, self.word());
        assert!((Kind::Set as u64..=Kind::Map as u64).contains(&tag), "a stored node is a set or a function");
        assert!(len <= self.codes.len(), "a stored value is whole");
        deeper(|| {
            let extra = match tag {
                tag if tag == Kind::Set as u64 => self.word(),
                tag if tag == Kind::Map as u64 => {
                    let is_domain = |domain: &Value| domain.kind() == Kind::Set && domain.items().len() == len;
                    self.read(arena).filter(is_domain).expect("a map has a key for each result").bits()
                }
                _ => 0,
            };
            let mut items = Buffer::from_elem(Value::FALSE, len);
            items.iter_mut().for_each(|item| *item = self.read(arena).expect("a part is a value"));
            arena.node(tag, hash, extra, [&items])
        })
    }
}
