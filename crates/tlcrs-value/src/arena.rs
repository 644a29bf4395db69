//! A worker's bump allocator for temporary values.
#![allow(unsafe_code)]

use std::ptr::{NonNull, copy_nonoverlapping};

use ahash::AHashMap;

use crate::value::Header;
use crate::{Value, deeper};

const FIRST_CHUNK: usize = 32 << 10;
const LARGEST_CHUNK: usize = 4 << 20;

/// Sixteen aligned bytes, so that an address leaves room for a value's tag.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Unit([u64; 2]);

/// Memory that is handed out in order and taken back in bulk.
#[derive(Default)]
pub struct Arena {
    top: usize,
    end: usize,
    /// Nothing below this address in the current chunk is released before a reset.
    floor: usize,
    start: usize,
    chunks: Vec<Vec<Unit>>,
    /// One for each chunk in use: where the arena stood before it opened that chunk.
    left: Vec<Left>,
    generation: u64,
}

#[derive(Clone, Copy)]
struct Left {
    start: usize,
    floor: usize,
    top: usize,
    end: usize,
    /// The bytes in use then.
    used: usize,
}

/// A point in an arena's history.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Arena {
    /// Uninitialised memory, aligned to 16.
    #[inline]
    pub fn allocate(&mut self, bytes: usize) -> NonNull<u8> {
        let bytes = bytes.next_multiple_of(size_of::<Unit>());
        if self.end - self.top <= bytes {
            self.open_chunk(bytes);
        }
        let at = self.top;
        self.top += bytes;
        // SAFETY: `at` lies inside a chunk, and an allocation's address is not null.
        unsafe { NonNull::new_unchecked(at as *mut u8) }
    }

    #[cold]
    fn open_chunk(&mut self, bytes: usize) {
        let (units, in_use) = (bytes / size_of::<Unit>() + 1, self.left.len());
        if self.chunks.get(in_use).is_none_or(|c| c.capacity() < units) {
            let usual = (FIRST_CHUNK << in_use.min(16)).min(LARGEST_CHUNK) / size_of::<Unit>();
            self.chunks.truncate(in_use);
            self.chunks.push(Vec::with_capacity(units.max(usual)));
        }
        self.left.push(Left { start: self.start, floor: self.floor, top: self.top, end: self.end, used: self.used() });
        let chunk = &mut self.chunks[in_use];
        self.top = chunk.as_mut_ptr() as usize;
        (self.start, self.floor) = (self.top, self.top);
        self.end = self.top + chunk.capacity() * size_of::<Unit>();
    }

    /// The bytes that are handed out.
    #[inline]
    pub fn used(&self) -> usize {
        self.left.last().map_or(0, |left| left.used) + (self.top - self.start)
    }

    /// The present point.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.top)
    }

    /// Protects all that is allocated so far from [`Arena::release`].
    #[inline]
    pub fn keep(&mut self) {
        self.floor = self.top;
    }

    /// Takes back memory that was handed out since `mark` and not kept.
    ///
    /// # Safety
    /// Nothing allocated since both `mark` and the last [`Arena::keep`] is used again.
    #[inline]
    pub unsafe fn release(&mut self, mark: Mark) {
        let in_reach = (self.floor..=self.top).contains(&mark.0);
        if !in_reach && self.floor == self.start {
            return self.leave_chunks(mark);
        }
        self.top = if in_reach { mark.0 } else { self.floor };
    }

    /// Goes back to the chunk that holds the mark, or to a later one in which something is kept.
    #[cold]
    fn leave_chunks(&mut self, mark: Mark) {
        while let [_, .., Left { start, floor, top, end, .. }] = self.left[..] {
            self.left.pop();
            (self.start, self.floor, self.end) = (start, floor, end);
            if (floor..=top).contains(&mark.0) {
                self.top = mark.0;
                return;
            } else if floor != start {
                break;
            }
        }
        self.top = self.floor;
    }

    /// Takes back everything.
    ///
    /// # Safety
    /// Nothing allocated so far is used again.
    pub unsafe fn reset(&mut self) {
        (self.top, self.end, self.floor, self.start) = (0, 0, 0, 0);
        self.left.clear();
        self.generation += 1;
    }

    /// How many times it has been reset. A kept value lives while this stays the same.
    #[inline]
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// A copy of a value that is not loose, which shares only permanent parts with it.
    pub fn copy(&mut self, value: Value) -> Value {
        assert!(!value.is_loose());
        self.copy_once(value, &mut AHashMap::new())
    }

    fn copy_once(&mut self, value: Value, copies: &mut AHashMap<Value, Value>) -> Value {
        if let Some(copy) = value.is_permanent().then_some(value).or_else(|| copies.get(&value).copied()) {
            return copy;
        }
        let mut part = |part| deeper(|| self.copy_once(part, copies));
        let extra = value.map_domain().map_or(value.header().extra, |domain| part(domain).bits());
        let items: Vec<_> = value.items().iter().copied().map(part).collect();
        let copy = self.node(value.tag(), value.hash(), extra, [&items]);
        copies.insert(value, copy);
        copy
    }

    /// A node whose items are the given runs, end to end.
    #[inline]
    pub(crate) fn node<const N: usize>(&mut self, tag: u64, hash: u64, extra: u64, runs: [&[Value]; N]) -> Value {
        let count: usize = runs.iter().map(|run| run.len()).sum();
        let len = u32::try_from(count).expect("a collection has fewer than 2^32 items");
        let at = self.allocate(size_of::<Header>() + count * size_of::<Value>());
        let header = Header { hash, len, permanent: false, model_type: 0, index_mask: 0, extra };
        // SAFETY: the allocation is fresh, aligned, and has room for the header and all the runs.
        unsafe {
            let node = Value::place(at.as_ptr(), tag, header);
            let mut next = node.payload().cast::<Value>();
            for run in runs {
                copy_nonoverlapping(run.as_ptr(), next, run.len());
                next = next.add(run.len());
            }
            node
        }
    }

    /// A copy of a function with results replaced at some positions, and with the hash that this gives.
    /// No result is loose.
    #[inline]
    pub fn patched(&mut self, base: Value, hash: u64, results: impl IntoIterator<Item = (usize, Value)>) -> Value {
        assert!(base.is_function());
        let copy = self.node(base.tag(), hash, base.header().extra, [base.items()]);
        for (at, result) in results {
            assert!(at < base.items().len());
            // SAFETY: `at` is within the copy, which nobody else has seen yet.
            unsafe { copy.payload().cast::<Value>().add(at).write(result) };
        }
        copy
    }
}
