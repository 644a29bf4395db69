//! Values as bytes that mean the same in every process. `docs/checkpoints.md` gives the format,
//! which later releases must read.

use std::cmp::Ordering;

use ahash::AHashMap;

use crate::arena::Arena;
use crate::heap::Heap;
use crate::set::Buffer;
use crate::stack::deeper;
use crate::value::{Content, Kind, Value};

// A value begins with one number, whose low bits are one of these.
const AGAIN: u64 = 0;
const INT: u64 = 1;
const BOOL: u64 = 2;
const STRING: u64 = 3;
const MODEL_VALUE: u64 = 4;
const SET: u64 = 5;
const TUPLE: u64 = 6;
const FUNCTION: u64 = 7;
const TAG_BITS: u32 = 3;

/// A few bytes that repeat earlier values could describe a tree that no memory holds.
const MOST_PARTS: u64 = 1 << 30;

/// Writes values in which nothing is symbolic. One that it has written before takes a few bytes.
#[derive(Default)]
pub struct Exporter<'v> {
    numbers: AHashMap<Content<'v>, u64>,
}

impl<'v> Exporter<'v> {
    /// Appends a value.
    pub fn write(&mut self, value: Value<'v>, bytes: &mut Vec<u8>) {
        let mut head = |payload: u64, tag| write_number(payload << TAG_BITS | tag, bytes);
        if let Some(n) = value.as_int() {
            return head((n << 1 ^ n >> 63) as u64, INT);
        }
        if let Some(truth) = value.as_bool() {
            return head(truth.into(), BOOL);
        }
        if let Some(&number) = self.numbers.get(&Content(value)) {
            return head(number, AGAIN);
        }
        let (text, len) = (value.text().unwrap_or_default(), value.items().len() as u64);
        match value.kind() {
            Kind::Str => head(text.len() as u64, STRING),
            Kind::Model => head(text.len() as u64, MODEL_VALUE),
            Kind::Set => head(len, SET),
            Kind::Tuple => head(len, TUPLE),
            Kind::Map => head(len, FUNCTION),
            Kind::Int | Kind::Bool | Kind::Symbolic => unreachable!("a state holds listed values"),
        }
        bytes.extend(text.bytes());
        for &part in value.map_domain().iter().chain(value.items()) {
            deeper(|| self.write(part, bytes));
        }
        self.numbers.insert(Content(value), self.numbers.len() as u64);
    }
}

fn write_number(number: u64, bytes: &mut Vec<u8>) {
    leb128::write::unsigned(bytes, number).expect("a vector takes every byte");
}

/// Reads what one [`Exporter`] wrote, or any other bytes.
pub struct Importer<'a, 'v> {
    bytes: &'a [u8],
    heap: &'v Heap,
    /// The values so far, each with the size of its tree.
    known: Vec<(Value<'v>, u64)>,
}

impl<'a, 'v> Importer<'a, 'v> {
    /// An importer that makes its strings in this heap.
    pub fn new(bytes: &'a [u8], heap: &'v Heap) -> Self {
        Self { bytes, heap, known: Vec::new() }
    }

    /// Whether all the bytes have been read.
    pub fn is_done(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The next value, unless it is malformed.
    pub fn read(&mut self, arena: &mut Arena<'v>) -> Option<Value<'v>> {
        Some(self.sized(arena)?.0)
    }

    fn text(&mut self, len: u64) -> Option<&'a str> {
        str::from_utf8(self.bytes.split_off(..len as usize)?).ok()
    }

    fn sized(&mut self, arena: &mut Arena<'v>) -> Option<(Value<'v>, u64)> {
        let head = leb128::read::unsigned(&mut self.bytes).ok()?;
        let payload = head >> TAG_BITS;
        let made = match head & ((1 << TAG_BITS) - 1) {
            AGAIN => return self.known.get(payload as usize).copied(),
            INT => return Some((Value::int((payload >> 1) as i64 ^ -((payload & 1) as i64))?, 1)),
            BOOL => return (payload < 2).then_some((Value::bool(payload == 1), 1)),
            STRING => (self.heap.string(self.text(payload)?), 1),
            MODEL_VALUE => (self.heap.model_value(self.text(payload)?), 1),
            tag => deeper(|| self.collection(tag, payload, arena))?,
        };
        self.known.push(made);
        Some(made)
    }

    fn collection(&mut self, tag: u64, len: u64, arena: &mut Arena<'v>) -> Option<(Value<'v>, u64)> {
        let (mut parts, mut size) = (Buffer::new(), 1);
        for _ in 0..len + u64::from(tag == FUNCTION) {
            let (part, its_size) = self.sized(arena)?;
            size = Some(size + its_size).filter(|&size| size <= MOST_PARTS)?;
            parts.push(part);
        }
        let ascends = |pair: &[Value<'v>]| !matches!(pair[0].compare(pair[1]), Ok(Ordering::Equal | Ordering::Greater));
        let value = match (tag, &parts[..]) {
            (SET, elements) if elements.windows(2).all(ascends) => arena.sorted_set(elements),
            (TUPLE, items) => arena.tuple(items),
            (FUNCTION, [domain, results @ ..])
                if domain.kind() == Kind::Set && domain.items().len() == results.len() =>
            {
                arena.function(*domain, results)
            }
            _ => return None,
        };
        Some((value, size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    fn sample<'v>(heap: &'v Heap, arena: &mut Arena<'v>) -> Value<'v> {
        let ints = [0, -1, 64, Value::MAX_INT, -Value::MAX_INT - 1].map(|n| Value::int(n).unwrap());
        let (set, empty) = (arena.set(&mut ints.clone()).unwrap(), arena.sorted_set(&[]));
        let mut fields = [(heap.string("é"), set), (heap.string(""), heap.model_value("é"))];
        let record = arena.function_of(&mut fields).unwrap();
        let nothing = arena.tuple(&[]);
        arena.tuple(&[record, set, Value::TRUE, Value::FALSE, record, empty, nothing])
    }

    fn exported(value: Value) -> Vec<u8> {
        let mut bytes = Vec::new();
        Exporter::default().write(value, &mut bytes);
        bytes
    }

    /// The text and the hash of the one value that the bytes hold, in a heap of its own.
    fn imported(bytes: &[u8]) -> Option<(String, u64, Vec<u8>)> {
        Heap::default().with_arena(|arena, heap| {
            Importer::new(bytes, heap).read(arena).map(|value| (value.to_string(), value.hash(), exported(value)))
        })
    }

    #[test]
    fn a_value_comes_back_the_same_in_another_heap() {
        Heap::default().with_arena(|arena, heap| {
            let value = sample(heap, arena);
            assert_eq!(imported(&exported(value)), Some((value.to_string(), value.hash(), exported(value))));
        });
    }

    #[test]
    fn damaged_bytes_give_a_sound_value_or_none() {
        let good = Heap::default().with_arena(|arena, heap| exported(sample(heap, arena)));
        assert!((0..good.len()).all(|len| imported(&good[..len]).is_none()));
        for seed in 0..5_000 {
            let mut bytes = good.clone();
            for word in (0..=seed % 3).map(|turn| mix(3 * seed + turn)) {
                bytes[(word >> 8) as usize % good.len()] = word as u8;
            }
            if let Some((text, _, again)) = imported(&bytes) {
                assert_eq!(imported(&again).unwrap().0, text);
            }
        }
    }

    #[test]
    fn a_tree_that_doubles_with_every_few_bytes_is_refused() {
        let mut bytes = vec![(2 << TAG_BITS | TUPLE) as u8; 40];
        bytes.push(SET as u8);
        (0..40).for_each(|number| write_number(number << TAG_BITS, &mut bytes));
        assert!(imported(&bytes).is_none());
    }
}
