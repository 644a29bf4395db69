//! The stored form of a state: words that can be moved, and that outlive any arena.
//!
//! A scalar or a permanent value is its own word, and an empty cell is zero. Any other node is
//! written in line: a word without a tag that gives its tag and length, its hash, its `extra`, and
//! then its items, each in this form again.
//!
//! Parts that many states share become permanent. A part that is nearly unique to its state, as a
//! set of messages often is, stays in line and dies with the frontier.
#![allow(unsafe_code)]

use crate::set::Buffer;
use crate::value::{TAG_BITS, TAG_MASK};
use crate::{Arena, Cell, Heap, Kind, Value, deeper};

/// Depths of nesting, within one variable, that are judged apart.
const DEPTHS: usize = 4;
const FIRST_RECENT: usize = 1 << 8;
const MOST_RECENT: usize = 1 << 15;
/// What one place in the state may add to the heap before any sharing is seen there.
const STARTING_CREDIT: i32 = 4096 * PRICE;
/// Making a node permanent costs this many uses of permanent nodes.
const PRICE: i32 = 2;
/// Past this size the heap takes no more parts of states.
const HEAP_BUDGET: usize = 256 << 20;

/// Writes stored forms. Each worker has its own.
pub struct Encoder<'h> {
    heap: &'h Heap,
    sharing: bool,
    /// Permanent values met lately, by the low bits of their hash.
    recent: Vec<(u64, Option<Value>)>,
    misses: usize,
    /// For each variable and depth, how well sharing has paid there.
    credit: Vec<[i32; DEPTHS]>,
}

impl<'h> Encoder<'h> {
    /// An encoder for states of so many variables. Without `sharing` it makes nothing permanent.
    pub fn new(heap: &'h Heap, variables: usize, sharing: bool) -> Self {
        let recent = vec![(0, None); FIRST_RECENT];
        Self { heap, sharing, recent, misses: 0, credit: vec![[STARTING_CREDIT; DEPTHS]; variables] }
    }

    /// The permanent copy of the value that a cell stands for, if it was met lately.
    #[inline]
    pub fn recall(&mut self, variable: usize, cell: Cell) -> Option<Value> {
        self.recall_at(variable, 0, cell)
    }

    #[inline]
    fn recall_at(&mut self, variable: usize, depth: usize, cell: Cell) -> Option<Value> {
        let hash = cell.hash();
        let (known, value) = self.recent[hash as usize & (self.recent.len() - 1)];
        let value = value.filter(|&value| known == hash && cell.stands_for(value))?;
        let credit = &mut self.credit[variable][depth];
        *credit = credit.saturating_add(1);
        Some(value)
    }

    /// Appends a variable's value, which holds no closure. Returns an equal value, permanent if it
    /// is stored so.
    #[inline]
    pub fn encode(&mut self, variable: usize, value: Value, out: &mut Vec<u64>) -> Value {
        self.write(variable, 0, value, out)
    }

    #[inline]
    fn write(&mut self, variable: usize, depth: usize, value: Value, out: &mut Vec<u64>) -> Value {
        if value.is_permanent() {
            out.push(value.bits());
            return value;
        }
        self.write_node(variable, depth, value, out)
    }

    fn write_node(&mut self, variable: usize, depth: usize, node: Value, out: &mut Vec<u64>) -> Value {
        if let Some(shared) = self.share(variable, depth, node) {
            out.push(shared.bits());
            return shared;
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
        node
    }

    fn share(&mut self, variable: usize, depth: usize, node: Value) -> Option<Value> {
        if let recalled @ Some(_) = self.recall_at(variable, depth, node.into()) {
            return recalled;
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

    fn remember(&mut self, shared: Value) {
        self.misses += 1;
        if self.misses > self.recent.len() / 2 && self.recent.len() < MOST_RECENT {
            // A doubled table has each entry in both of the places where it may now be sought.
            self.recent.extend_from_within(..);
        }
        let at = shared.hash() as usize & (self.recent.len() - 1);
        self.recent[at] = (shared.hash(), Some(shared));
    }
}

/// Reads a stored state into one cell for each variable.
///
/// # Safety
/// `words` are what an [`Encoder`] wrote for that many variables, with a zero for each that has no
/// value, and its heap is still there.
#[inline]
pub unsafe fn decode(mut words: &[u64], arena: &mut Arena, cells: &mut [Cell]) {
    for cell in cells {
        *cell = match words {
            [0, rest @ ..] => {
                words = rest;
                Cell::EMPTY
            }
            // SAFETY: the caller vouches for the words.
            _ => unsafe { read(&mut words, arena) }.into(),
        };
    }
}

#[inline]
fn take(words: &mut &[u64]) -> u64 {
    *words.split_off_first().expect("a stored state is whole")
}

#[inline]
unsafe fn read(words: &mut &[u64], arena: &mut Arena) -> Value {
    let word = take(words);
    // SAFETY: the encoder wrote a word with a tag for a scalar or a permanent value only.
    unsafe {
        match word & TAG_MASK {
            0 => deeper(|| read_node(word >> TAG_BITS, words, arena)),
            _ => Value::from_bits(word),
        }
    }
}

unsafe fn read_node(shape: u64, words: &mut &[u64], arena: &mut Arena) -> Value {
    let (tag, len) = (shape & TAG_MASK, shape >> TAG_BITS);
    let hash = take(words);
    // SAFETY: the words that follow are this node's parts, in stored form.
    let part = |words: &mut &[u64], arena: &mut Arena| unsafe { read(words, arena) };
    let is_map = tag & Kind::Map as u64 == Kind::Map as u64;
    let extra = if is_map { part(words, arena).bits() } else { take(words) };
    let items: Buffer = (0..len).map(|_| part(words, arena)).collect();
    arena.node(tag, hash, extra, [&items])
}
