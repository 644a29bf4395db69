//! A worker's bump allocator for temporary values, which frees them a scope at a time.
//!
//! An `Arena<'v>` is the arena as one scope sees it, and what it allocates lasts for `'v`. The code
//! that opens a scope hands the arena on under a new, shorter lifetime, so the compiler keeps that
//! scope's values from getting out. There are three ways out all the same, and each *pins* the scopes
//! that it passes, which then leave their memory to the scope around them in place of freeing it:
//! [`Arena::export`], [`Arena::keep`], and filling a [`Thunk`](crate::Thunk) that is older.
//!
//! A *position* counts the bytes that were handed out before an allocation, so older memory has a
//! smaller one, whichever chunk it is in.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::{NonNull, copy_nonoverlapping};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::form::Form;
use crate::hash;
use crate::value::{Header, Kind, SYMBOLIC, Value};

const FIRST_CHUNK: usize = 32 << 10;
const LARGEST_CHUNK: usize = 4 << 20;
/// No allocation has a smaller position, so pinning at zero pins every scope.
const FIRST_POSITION: usize = size_of::<Unit>();
/// An arena takes so many at a time, so that workers seldom meet at the counter.
const GENERATIONS_AT_ONCE: u64 = 1 << 12;
/// What a debug build fills freed memory with. A node of these bytes is too long to read without a crash.
const POISON: u8 = 0xdd;

/// Sixteen aligned bytes, so that an address leaves room for a value's tag.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Unit([u64; 2]);

/// Proves that the scope `'s` lies within the scope `'v`. A closure that takes one can use the values
/// of `'v` as values of `'s`.
pub type Within<'s, 'v> = PhantomData<&'s &'v ()>;

/// Ties a type to exactly one scope: its lifetime can be made neither longer nor shorter.
type Invariant<'v> = PhantomData<fn(&'v ()) -> &'v ()>;

/// Proves that `'v` is the whole lifetime of a scope, and not a shorter one.
#[derive(Clone, Copy)]
pub struct Scope<'v>(Invariant<'v>);

/// Memory that is handed out in order and taken back in bulk.
pub struct Arena<'v> {
    /// The free part of the current chunk.
    top: usize,
    end: usize,
    /// The address of the current chunk, and what to add to an address in it to get a position.
    start: usize,
    bias: usize,
    /// The least position that has been given a value since the innermost scope was opened.
    pin: usize,
    chunks: Vec<Chunk>,
    /// How many of them are in use. The last of those is the current one.
    in_use: usize,
    /// Changes at each reset, and is the same in no two arenas.
    generation: u64,
    scope: Invariant<'v>,
}

struct Chunk {
    memory: Vec<MaybeUninit<Unit>>,
    position: usize,
}

/// The start of a scope.
#[derive(Clone, Copy)]
pub struct Mark {
    position: usize,
    outer_pin: usize,
}

/// The way from any scope inside `'v` back to `'v`, for [`Arena::export`].
#[derive(Clone, Copy)]
pub struct Outer<'v> {
    position: usize,
    generation: u64,
    scope: Invariant<'v>,
}

/// Something that outlives its scope, and can be had back until the arena is reset.
#[derive(Clone, Copy)]
pub struct Kept<T> {
    item: T,
    generation: u64,
}

/// A type whose one lifetime is that of memory in an arena or a heap.
///
/// # Safety
/// `Self` has the lifetime `'v`, and `At<'a>` is `Self` with `'a` in its place.
pub unsafe trait InScope<'v>: Copy {
    /// The same type in another scope.
    type At<'a>: InScope<'a>;
}

// SAFETY: only the lifetime differs.
unsafe impl<'v> InScope<'v> for Value<'v> {
    type At<'a> = Value<'a>;
}

// SAFETY: only the lifetime differs.
unsafe impl<'v> InScope<'v> for &'v [Option<Value<'v>>] {
    type At<'a> = &'a [Option<Value<'a>>];
}

fn new_generation() -> u64 {
    static GENERATIONS: AtomicU64 = AtomicU64::new(0);
    GENERATIONS.fetch_add(GENERATIONS_AT_ONCE, Relaxed)
}

impl<'v> Arena<'v> {
    /// An empty arena.
    ///
    /// # Safety
    /// It is used only under lifetimes that end before it is reset or dropped, and that begin after
    /// the last reset. All other memory that its values point to outlives it.
    pub unsafe fn new() -> Self {
        let (chunks, generation) = (Vec::new(), new_generation());
        Self {
            top: 0,
            end: 0,
            start: 0,
            bias: FIRST_POSITION,
            pin: usize::MAX,
            chunks,
            in_use: 0,
            generation,
            scope: PhantomData,
        }
    }

    /// Uninitialised memory, aligned to 16.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> NonNull<u8> {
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
        let (units, position) = (bytes / size_of::<Unit>() + 1, self.used() + size_of::<Unit>());
        if self.chunks.get(self.in_use).is_none_or(|chunk| chunk.memory.capacity() < units) {
            let usual = (FIRST_CHUNK << self.in_use.min(16)).min(LARGEST_CHUNK) / size_of::<Unit>();
            self.chunks.truncate(self.in_use);
            self.chunks.push(Chunk { memory: Vec::with_capacity(units.max(usual)), position });
        }
        self.chunks[self.in_use].position = position;
        self.go_to_chunk(self.in_use + 1);
    }

    /// Makes the last of so many chunks the current one, with nothing allocated in it.
    fn go_to_chunk(&mut self, in_use: usize) {
        self.in_use = in_use;
        let chunk = in_use.checked_sub(1).map(|last| &mut self.chunks[last]);
        let (start, units, position) = chunk.map_or((0, 0, FIRST_POSITION), |chunk| {
            (chunk.memory.as_mut_ptr() as usize, chunk.memory.capacity(), chunk.position)
        });
        (self.start, self.top, self.end) = (start, start, start + units * size_of::<Unit>());
        self.bias = position.wrapping_sub(start);
    }

    /// About the number of bytes that are handed out. It is the position of the next allocation.
    #[inline]
    pub fn used(&self) -> usize {
        self.top.wrapping_add(self.bias)
    }

    /// Moves an item into the arena.
    #[inline]
    pub fn alloc<T: Copy>(&mut self, item: T) -> &'v T {
        &self.alloc_slice(&[item])[0]
    }

    /// Copies items into the arena.
    #[inline]
    pub fn alloc_slice<T: Copy>(&mut self, items: &[T]) -> &'v mut [T] {
        const { assert!(align_of::<T>() <= align_of::<Unit>()) };
        let at = self.allocate(size_of_val(items)).cast::<T>().as_ptr();
        // SAFETY: the allocation is fresh, aligned, large enough, and lasts for `'v`.
        unsafe {
            copy_nonoverlapping(items.as_ptr(), at, items.len());
            std::slice::from_raw_parts_mut(at, items.len())
        }
    }

    /// The present scope.
    #[inline(always)]
    pub fn scope(&self) -> Scope<'v> {
        Scope(PhantomData)
    }

    /// Begins a scope.
    ///
    /// # Safety
    /// It is closed before the scope around it is.
    #[inline]
    pub unsafe fn open(&mut self) -> Mark {
        Mark { position: self.used(), outer_pin: std::mem::replace(&mut self.pin, usize::MAX) }
    }

    /// Ends a scope, and frees what it allocated unless it is pinned.
    ///
    /// # Safety
    /// `mark` began the innermost scope, and since then the arena has been used only under a lifetime
    /// that has now ended.
    #[inline]
    pub unsafe fn close(&mut self, mark: Mark) {
        if self.pin >= mark.position {
            self.free_from(mark.position);
        }
        self.pin = self.pin.min(mark.outer_pin);
    }

    #[inline]
    fn free_from(&mut self, position: usize) {
        if cfg!(debug_assertions) || position < self.start.wrapping_add(self.bias) {
            self.leave_chunks(position);
        }
        self.top = position.wrapping_sub(self.bias);
    }

    /// Goes back to the chunk that holds a position.
    #[cold]
    fn leave_chunks(&mut self, position: usize) {
        let mut end = self.used();
        while let Some(chunk) = self.in_use.checked_sub(1).map(|last| &mut self.chunks[last]) {
            let first = chunk.position;
            if cfg!(debug_assertions) {
                let freed = position.saturating_sub(first) / size_of::<Unit>()..(end - first) / size_of::<Unit>();
                let poison = Unit([u64::from_ne_bytes([POISON; 8]); 2]);
                // Living values lie in the same chunk, so no reference to all of it may be made.
                // SAFETY: these units are within the chunk, and no value refers to them any more.
                freed.for_each(|unit| unsafe { chunk.memory.as_mut_ptr().add(unit).write(MaybeUninit::new(poison)) });
            }
            if first <= position {
                return;
            }
            end = first - size_of::<Unit>();
            self.go_to_chunk(self.in_use - 1);
        }
    }

    /// Frees everything, and voids all that was kept.
    ///
    /// # Safety
    /// Every lifetime under which the arena has been used has ended.
    pub unsafe fn reset(&mut self) {
        self.free_from(FIRST_POSITION);
        self.generation += 1;
        if self.generation.is_multiple_of(GENERATIONS_AT_ONCE) {
            self.generation = new_generation();
        }
    }

    /// Notes that the memory at this address has been given a value of the present scope.
    #[inline]
    pub(crate) fn pin_for(&mut self, address: usize) {
        let is_current = (self.start..self.end).contains(&address);
        self.pin = self.pin.min(if is_current { address.wrapping_add(self.bias) } else { self.position_of(address) });
    }

    #[cold]
    fn position_of(&self, address: usize) -> usize {
        let offset = |chunk: &Chunk| address.wrapping_sub(chunk.memory.as_ptr() as usize);
        let mut chunks = self.chunks[..self.in_use].iter().rev();
        let chunk = chunks.find(|chunk| offset(chunk) < chunk.memory.capacity() * size_of::<Unit>());
        chunk.map_or(0, |chunk| chunk.position + offset(chunk))
    }

    /// The way back to the present scope.
    #[inline]
    pub fn outer(&mut self) -> Outer<'v> {
        // The unit puts the position before the start of any scope that is opened later.
        let position = (self.allocate(1).as_ptr() as usize).wrapping_add(self.bias);
        Outer { position, generation: self.generation, scope: PhantomData }
    }

    /// Makes a value last as long as a scope around the present one.
    #[inline]
    pub fn export<'o>(&mut self, outer: Outer<'o>, value: Value<'v>) -> Value<'o> {
        assert_eq!(outer.generation, self.generation, "the scope is one of this arena");
        if !value.is_interned() {
            self.pin = self.pin.min(outer.position);
        }
        // SAFETY: the scopes inside `'o` are pinned, and what is not in the arena outlives it.
        unsafe { Value::from_bits(value.bits()) }
    }

    /// Makes something last until the arena is reset.
    #[inline]
    pub fn keep<T: InScope<'v>>(&mut self, item: T) -> Kept<T::At<'static>> {
        self.pin = 0;
        // SAFETY: the types differ in their lifetime alone, and only `get` can read the item.
        Kept { item: unsafe { std::mem::transmute_copy(&item) }, generation: self.generation }
    }

    /// What was kept, unless the arena has been reset since.
    #[inline]
    pub fn get<T: InScope<'static>>(&self, kept: Kept<T>) -> Option<T::At<'v>> {
        // SAFETY: the types differ in their lifetime alone, and no scope has freed the item's memory.
        (kept.generation == self.generation).then(|| unsafe { std::mem::transmute_copy(&kept.item) })
    }

    /// A node whose items are the given runs, end to end.
    #[inline]
    pub(crate) fn node<const N: usize>(
        &mut self,
        tag: u64,
        hash: u64,
        extra: u64,
        runs: [&[Value<'v>]; N],
    ) -> Value<'v> {
        let count: usize = runs.iter().map(|run| run.len()).sum();
        let len = u32::try_from(count).expect("a collection has fewer than 2^32 items");
        let at = self.allocate(size_of::<Header>() + count * size_of::<Value>());
        // SAFETY: the allocation is fresh, aligned, and has room for the header and all the runs.
        unsafe {
            let node = Value::place(at.as_ptr(), tag, Header { hash, len, interned: 0, extra });
            let mut next = node.payload().cast::<Value>();
            for run in runs {
                copy_nonoverlapping(run.as_ptr(), next, run.len());
                next = next.add(run.len());
            }
            node
        }
    }

    /// A set or a function that is described by these parts.
    pub fn symbolic(&mut self, form: Form, parts: &[Value<'v>]) -> Value<'v> {
        assert!(!form.is_closure());
        let start = hash::entry(SYMBOLIC, form as u64);
        let hash = parts.iter().fold(start, |sum, part| hash::entry(sum, part.hash()));
        self.node(Kind::Symbolic as u64 | SYMBOLIC, hash, form as u64, [parts])
    }

    /// A copy of a function with results replaced at some positions, and with the hash that this gives.
    /// No result is symbolic.
    #[inline]
    pub fn patched(
        &mut self,
        base: Value<'v>,
        hash: u64,
        results: impl IntoIterator<Item = (usize, Value<'v>)>,
    ) -> Value<'v> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(debug_assertions)]
    fn freed_memory_is_poisoned() {
        // SAFETY: the arena outlives its values.
        let arena = &mut unsafe { Arena::new() };
        // SAFETY: the scope is closed below.
        let (older, mark) = (arena.alloc(7_u64), unsafe { arena.open() });
        let addresses = [8, 100_000].map(|bytes| arena.alloc_slice(&vec![1_u8; bytes]).as_ptr());
        // SAFETY: the slices are gone, and the chunks that the addresses point into are still there.
        let bytes = unsafe {
            arena.close(mark);
            addresses.map(|address| address.read())
        };
        assert_eq!((*older, bytes), (7, [POISON; 2]));
    }
}
