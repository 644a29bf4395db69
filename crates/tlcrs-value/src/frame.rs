//! The parts of an evaluation that change: frames of local variables, and thunks that hold their result.
//!
//! Both can be older than the value that they are given, so each has a rule that keeps that value from
//! dangling. A frame holds it only for the length of one call, and a thunk pins the scopes in between.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;

use smallvec::SmallVec;

use crate::arena::{Arena, Scope};
use crate::form::Form;
use crate::hash;
use crate::value::{Header, Kind, SYMBOLIC, Value};

const SYMBOLIC_TAG: u64 = Kind::Symbolic as u64 | SYMBOLIC;

/// The local variables of one call, by number. A slot that nothing is bound to holds `FALSE`.
#[derive(Clone, Copy)]
pub struct Frame<'v>(&'v [Cell<u64>]);

/// The right to set some slots of a frame to values of `'v`, until [`Frame::bind`] returns.
pub struct Slots<'b, 'v>(&'b [Cell<u64>], PhantomData<fn(Value<'v>) -> Value<'v>>);

/// Gives slots their old contents back, even after a panic.
struct Restore<'b, Old: AsRef<[u64]>>(&'b [Cell<u64>], Old);

impl<Old: AsRef<[u64]>> Drop for Restore<'_, Old> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.iter().zip(self.1.as_ref()).for_each(|(slot, &old)| slot.set(old));
    }
}

impl<'v> Frame<'v> {
    /// A frame of this size, whose first slots hold these values.
    #[inline]
    pub fn new(arena: &mut Arena<'v>, size: u32, first: &[Value<'v>]) -> Self {
        let size = size as usize;
        if size == 0 {
            return Self(&[]);
        }
        let words = arena.allocate(size * size_of::<u64>()).cast::<u64>().as_ptr();
        // SAFETY: the allocation is fresh, has this many words, and lasts for `'v`.
        unsafe {
            (0..size).for_each(|slot| words.add(slot).write(first.get(slot).unwrap_or(&Value::FALSE).bits()));
            Self(std::slice::from_raw_parts(words.cast(), size))
        }
    }

    /// The value in a slot. It may be of an inner scope, so it takes the arena to say which scope this is.
    #[inline(always)]
    pub fn get(self, _: &Arena<'v>, slot: u32) -> Value<'v> {
        // SAFETY: a slot holds a value that is as old as the frame, or one that a running `bind` has set.
        unsafe { Value::from_bits(self.0[slot as usize].get()) }
    }

    /// What the slots hold now. They do not change while the result is in use, since its users only copy it.
    #[inline]
    fn values(self, _: &Arena<'v>) -> *const [Value<'v>] {
        std::ptr::from_ref(self.0) as *const [Value<'v>]
    }

    /// A frame with the same values, whose slots are bound apart from this one's.
    #[inline]
    pub fn copy(self, arena: &mut Arena<'v>) -> Self {
        // SAFETY: the slots hold values of this scope, and `new` sets none of them.
        Self::new(arena, self.0.len() as u32, unsafe { &*self.values(arena) })
    }

    /// Lets `work` set `count` slots from `first` on, and then gives them their old values back.
    #[inline(always)]
    pub fn bind<T>(self, _: Scope<'v>, first: u32, count: u32, work: impl FnOnce(&Slots<'_, 'v>) -> T) -> T {
        let slots = &self.0[first as usize..][..count as usize];
        let mut restore = Restore(slots, SmallVec::<[u64; 6]>::new());
        slots.iter().for_each(|slot| restore.1.push(slot.get()));
        work(&Slots(slots, PhantomData))
    }

    /// [`Frame::bind`] for one slot.
    #[inline(always)]
    pub fn bind_one<T>(self, _: Scope<'v>, slot: u32, work: impl FnOnce(&Slots<'_, 'v>) -> T) -> T {
        let slots = std::slice::from_ref(&self.0[slot as usize]);
        let _restore = Restore(slots, [slots[0].get()]);
        work(&Slots(slots, PhantomData))
    }
}

impl<'v> Slots<'_, 'v> {
    /// Sets one of the slots, counting from the first of them.
    #[inline(always)]
    pub fn set(&self, index: usize, value: Value<'v>) {
        self.0[index].set(value.bits());
    }
}

/// A place for a value that is computed on first use, with a stamp that says when that value holds.
///
/// ```text
/// | value, or zero | stamp | header | what its code has captured … |
/// ```
#[derive(Clone, Copy)]
pub struct Thunk<'v>(Value<'v>);

impl<'v> Thunk<'v> {
    #[inline(always)]
    fn cache(self) -> *mut [u64; 2] {
        self.0.address().cast::<[u64; 2]>().wrapping_sub(1)
    }

    /// Its value and that value's stamp, if it has one.
    #[inline(always)]
    pub fn get(self, _: &Arena<'v>) -> Option<(Value<'v>, u64)> {
        // SAFETY: the cache lies before the header, and the arena is borrowed, so nobody is filling it.
        // `fill` has made its value last as long as the thunk.
        unsafe {
            let [word, stamp] = self.cache().read();
            (word != 0).then(|| (Value::from_bits(word), stamp))
        }
    }

    /// Gives it a value, which from now on lasts as long as it does.
    #[inline(always)]
    pub fn fill(self, arena: &mut Arena<'v>, value: Value<'v>, stamp: u64) {
        if !value.is_scalar() {
            arena.pin_for(self.cache() as usize);
        }
        // SAFETY: the cache lies before the header, and no reference to it exists.
        unsafe { self.cache().write([value.bits(), stamp]) }
    }
}

impl<'v> Value<'v> {
    /// The thunk, if it is one.
    #[inline(always)]
    pub fn as_thunk(self) -> Option<Thunk<'v>> {
        (self.tag() == SYMBOLIC_TAG && self.header().extra as u8 == Form::Thunk as u8).then_some(Thunk(self))
    }

    /// The number of the code of a closure or a thunk. Its [items](Value::items) are what that has captured.
    #[inline]
    pub fn code(self) -> Option<u32> {
        self.form().filter(|form| form.is_closure()).map(|_| (self.header().extra >> u8::BITS) as u32)
    }
}

impl<'v> Arena<'v> {
    /// The code with this number, and values for it to run with.
    #[inline]
    pub fn closure(&mut self, code: u32, captured: &[Value<'v>]) -> Value<'v> {
        self.node(SYMBOLIC_TAG, hash::mix(code.into()), u64::from(code) << u8::BITS | Form::Closure as u64, [captured])
    }

    /// A closure that has captured all that a frame holds now.
    pub fn closure_over(&mut self, code: u32, frame: Frame<'v>) -> Value<'v> {
        // SAFETY: the slots hold values of this scope, and `closure` sets none of them.
        self.closure(code, unsafe { &*frame.values(self) })
    }

    /// An empty thunk for the code with this number, which captures all that a frame holds now.
    #[inline(always)]
    pub fn thunk(&mut self, code: u32, frame: Option<Frame<'v>>) -> Value<'v> {
        let captured = frame.map_or(&[][..], |frame| frame.0);
        let at = self.allocate(size_of::<[u64; 2]>() + size_of::<Header>() + size_of_val(captured)).cast::<[u64; 2]>();
        let extra = u64::from(code) << u8::BITS | Form::Thunk as u64;
        let header = Header { hash: 0, len: captured.len() as u32, interned: 0, extra };
        // SAFETY: the allocation is fresh, aligned, and has room for the cache, the header and the slots.
        unsafe {
            at.write([0, 0]);
            let thunk = Value::place(at.add(1).as_ptr().cast(), SYMBOLIC_TAG, header);
            (0..).zip(captured).for_each(|(at, slot)| thunk.payload().cast::<u64>().add(at).write(slot.get()));
            thunk
        }
    }
}
