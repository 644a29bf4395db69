//! Frames, caches and closures: the mutable memory of an evaluation, all in the worker's arena.
//!
//! ```text
//! frame:  | static link | slots, parameters | slot 0 | slot 1 | … |
//! ```
//!
//! A parameter's slot holds a value, or the address of a thunk. A LET has two slots, a cache.
//! Lowering guarantees what the accesses here rely on: a slot lies within its frame, is used as one
//! kind of thing, and is written before it is read; a place's frame is on the static chain.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use ahash::AHashMap;
use tlcrs_value::{Arena, Form, Value, deeper};

use crate::code::{Binder, Code, Function};

#[repr(C)]
struct Header {
    parent: Option<Frame>,
    slots: u32,
    params: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Frame(NonNull<Header>);

/// A value and the stamp that says when it holds. An empty one has the stamp of a scope.
#[derive(Clone, Copy)]
pub(super) struct Cache(*mut [u64; 2]);

#[derive(Clone, Copy)]
#[repr(C)]
struct Thunk<'p> {
    cache: [u64; 2],
    code: Code<'p>,
    frame: Frame,
}

/// What a parameter's slot holds.
pub(super) enum Argument<'p> {
    Value(Value),
    Deferred(Cache, Code<'p>, Frame),
}

/// Code with the frame that it runs in.
#[derive(Clone, Copy)]
pub(super) enum Closure<'p> {
    Operator(&'p Function<'p>, Option<Frame>),
    /// A function or a filter, and whether it was made under a prime.
    Binder(&'p Binder<'p>, Frame, bool),
}

fn place<T>(arena: &mut Arena, item: T) -> NonNull<T> {
    let at = arena.allocate(size_of::<T>()).cast();
    // SAFETY: the allocation is fresh, of this size, and aligned to 16.
    unsafe { at.write(item) };
    at
}

impl Frame {
    #[inline]
    pub fn new(arena: &mut Arena, parent: Option<Frame>, slots: u32, params: u32) -> Frame {
        let at = arena.allocate(size_of::<Header>() + slots as usize * 8).cast();
        // SAFETY: the allocation is fresh, aligned, and starts with room for the header.
        unsafe { at.write(Header { parent, slots, params }) };
        Frame(at)
    }

    /// A frame whose caches are all empty.
    pub fn blank(arena: &mut Arena, parent: Option<Frame>, slots: u32) -> Frame {
        let frame = Frame::new(arena, parent, slots, 0);
        (0..slots).for_each(|slot| frame.write(slot, 0));
        frame
    }

    #[inline]
    fn header<'f>(self) -> &'f Header {
        // SAFETY: a frame points to its header, which lives as long as code runs in it.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    fn word(self, slot: u32) -> *mut u64 {
        debug_assert!(slot < self.header().slots);
        self.0.as_ptr().wrapping_add(1).cast::<u64>().wrapping_add(slot as usize)
    }

    #[inline]
    fn write(self, slot: u32, word: u64) {
        // SAFETY: the slot is within the frame, and no reference to it exists.
        unsafe { self.word(slot).write(word) }
    }

    #[inline]
    pub(super) fn up(self, links: u32) -> Frame {
        (0..links).fold(self, |frame, _| frame.header().parent.expect("the chain is long enough"))
    }

    #[inline]
    pub(super) fn get(self, slot: u32) -> Value {
        // SAFETY: the slot is a bound variable's, and its binder has set it.
        unsafe { Value::from_bits(self.word(slot).read()) }
    }

    #[inline]
    pub(super) fn set(self, slot: u32, value: Value) {
        self.write(slot, value.bits());
    }

    #[inline]
    pub(super) fn cache(self, slot: u32) -> Cache {
        Cache(self.word(slot).cast())
    }

    /// Passes `code`, to be run in `frame`, as an argument.
    #[inline]
    pub(super) fn defer(self, slot: u32, arena: &mut Arena, code: Code, frame: Frame, scope: u64) {
        let thunk = place(arena, Thunk { cache: [0, scope], code, frame });
        self.write(slot, thunk.as_ptr() as u64);
    }

    /// Passes on what a parameter of another frame holds.
    #[inline]
    pub(super) fn forward(self, slot: u32, from: Frame, from_slot: u32) {
        // SAFETY: the source slot is within its frame and has been written.
        self.write(slot, unsafe { from.word(from_slot).read() });
    }

    #[inline]
    pub(super) fn argument<'p>(self, slot: u32) -> Argument<'p> {
        // SAFETY: the slot has been given a value, which has a tag, or a thunk, which has none.
        unsafe {
            let word = self.word(slot).read();
            if !word.is_multiple_of(16) {
                return Argument::Value(Value::from_bits(word));
            }
            let thunk = word as *mut Thunk<'p>;
            Argument::Deferred(Cache(thunk.cast()), (*thunk).code, (*thunk).frame)
        }
    }

    /// A copy whose slots can be rebound without disturbing this frame.
    pub(super) fn copy(self, arena: &mut Arena) -> Frame {
        self.copy_under(arena, self.header().parent)
    }

    fn copy_under(self, arena: &mut Arena, parent: Option<Frame>) -> Frame {
        let &Header { slots, params, .. } = self.header();
        let copy = Frame::new(arena, parent, slots, params);
        let first = |frame: Frame| frame.0.as_ptr().wrapping_add(1).cast::<u64>();
        // SAFETY: both frames have this many slots, and the copy is fresh.
        unsafe { first(copy).copy_from_nonoverlapping(first(self), slots as usize) };
        copy
    }

    /// A copy of this frame and of all that it reaches, which no loop will rebind.
    pub(super) fn snapshot(self, arena: &mut Arena) -> Frame {
        self.snapshot_once(arena, &mut AHashMap::new())
    }

    fn snapshot_once(self, arena: &mut Arena, done: &mut AHashMap<Frame, Frame>) -> Frame {
        if let Some(&copy) = done.get(&self) {
            return copy;
        }
        let mut reach = |frame: Frame, arena: &mut Arena| deeper(|| frame.snapshot_once(arena, done));
        let parent = self.header().parent.map(|parent| reach(parent, arena));
        let copy = self.copy_under(arena, parent);
        for slot in 0..self.header().params {
            match self.argument(slot) {
                Argument::Deferred(cache, code, frame) => {
                    let thunk = Thunk { cache: cache.words(), code, frame: reach(frame, arena) };
                    copy.write(slot, place(arena, thunk).as_ptr() as u64);
                }
                Argument::Value(value) => {
                    if let Some(Closure::Operator(function, Some(home))) = Closure::of(value) {
                        let moved = Closure::Operator(function, Some(reach(home, arena)));
                        copy.set(slot, moved.wrap(arena, value.items()[1]));
                    }
                }
            }
        }
        done.insert(self, copy);
        copy
    }
}

impl Cache {
    #[inline]
    fn words(self) -> [u64; 2] {
        // SAFETY: a cache is two slots of a live frame, or the start of a live thunk.
        unsafe { self.0.read() }
    }

    #[inline]
    pub fn stamp(self) -> u64 {
        self.words()[1]
    }

    /// The value, if it has this stamp, which is not a scope's.
    #[inline]
    pub fn get(self, stamp: u64) -> Option<Value> {
        let [bits, own] = self.words();
        // SAFETY: only `fill` writes such a stamp, together with a value.
        (own == stamp).then(|| unsafe { Value::from_bits(bits) })
    }

    #[inline]
    pub fn fill(self, value: Value, stamp: u64) {
        // SAFETY: as in `words`; no reference to the cache exists.
        unsafe { self.0.write([value.bits(), stamp]) }
    }

    #[inline]
    pub fn empty(self, scope: u64) {
        // SAFETY: as in `fill`.
        unsafe { self.0.write([0, scope]) }
    }
}

impl<'p> Closure<'p> {
    /// The closure as a value. `serial` keeps its hash apart from those at the same address before.
    pub fn wrap(self, arena: &mut Arena, serial: Value) -> Value {
        let address = Value::count(place(arena, self).as_ptr() as usize);
        arena.symbolic(Form::Closure, &[address, serial])
    }

    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        let address = value.form().filter(|&form| form == Form::Closure).and(value.items().first())?;
        // SAFETY: only `wrap` makes values of this form. They never become permanent, so the closure
        // lives as long as the value does.
        Some(unsafe { *(address.as_int()? as *const Self) })
    }
}
