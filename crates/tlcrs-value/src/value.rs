//! The word that is a value, and the nodes that it points to.
//!
//! ```text
//! word:  | 60 bits: an integer, a truth value or a node's address | loose | 3 bits of kind |
//! node:  | hash | length, flags | extra | items or text … | index … |
//! ```
//!
//! `extra` is a symbol's rank, a set's Bloom filter, a map's domain or a symbolic value's form.
//! `loose` marks a value that is symbolic or holds one. No value has four zero bits at the end.
#![allow(unsafe_code)]

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;

use crate::{deeper, hash};

pub(crate) const TAG_BITS: u32 = 4;
pub(crate) const TAG_MASK: u64 = 15;
pub(crate) const LOOSE: u64 = 8;
const KIND_MASK: u64 = 7;

/// A TLA+ value. `==` compares words: it decides equality for scalars only.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

const _: () = assert!(size_of::<Result<Value, ()>>() == 8);

/// The stored forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// A set or function that is described and not listed. See [`crate::Form`].
    Symbolic = 0,
    /// An integer.
    Int = 1,
    /// `TRUE` or `FALSE`.
    Bool = 2,
    /// A string.
    Str = 3,
    /// A model value.
    Model = 4,
    /// A finite set.
    Set = 5,
    /// A function on `1..n`.
    Tuple = 6,
    /// A function on any other finite set.
    Map = 7,
}

#[repr(C)]
pub(crate) struct Header {
    pub hash: u64,
    pub len: u32,
    pub permanent: bool,
    /// The type of a model value, or zero.
    pub model_type: u8,
    /// The length of a set's index less one, or zero if it has none.
    pub index_mask: u16,
    pub extra: u64,
}

impl Value {
    /// `TRUE`
    pub const TRUE: Value = Value::bool(true);
    /// `FALSE`
    pub const FALSE: Value = Value::bool(false);
    /// The largest integer.
    pub const MAX_INT: i64 = i64::MAX >> TAG_BITS;

    /// A truth value.
    #[inline]
    pub const fn bool(truth: bool) -> Value {
        Value::scalar(truth as u64, Kind::Bool)
    }

    /// An integer, unless it needs more than 60 bits.
    #[inline]
    pub const fn int(n: i64) -> Option<Value> {
        if (n << TAG_BITS) >> TAG_BITS == n { Some(Value::scalar(n as u64, Kind::Int)) } else { None }
    }

    /// A length or a position, which always fits.
    #[inline]
    pub const fn count(n: usize) -> Value {
        Value::scalar(n as u64, Kind::Int)
    }

    #[inline]
    const fn scalar(payload: u64, kind: Kind) -> Value {
        Value(NonZeroU64::new(payload << TAG_BITS | kind as u64).expect("a kind is not zero"))
    }

    /// The word.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    /// The value with this word.
    ///
    /// # Safety
    /// `bits` came from [`Value::bits`], and that value's memory is still there.
    #[inline]
    pub unsafe fn from_bits(bits: u64) -> Value {
        // SAFETY: the word of a value is not zero.
        Value(unsafe { NonZeroU64::new_unchecked(bits) })
    }

    /// Writes a node's header and returns the value that points to it.
    ///
    /// # Safety
    /// `at` is aligned to 16 and has room for the header and its items, which the caller writes
    /// before the value is read. `tag` is that of a kind with a node.
    #[inline]
    pub(crate) unsafe fn place(at: *mut u8, tag: u64, header: Header) -> Value {
        // SAFETY: the caller vouches for the memory, and an address is not zero.
        unsafe {
            at.cast::<Header>().write(header);
            Value::from_bits(at as u64 | tag)
        }
    }

    /// Which form it has.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.bits() & KIND_MASK {
            0 => Kind::Symbolic,
            1 => Kind::Int,
            2 => Kind::Bool,
            3 => Kind::Str,
            4 => Kind::Model,
            5 => Kind::Set,
            6 => Kind::Tuple,
            _ => Kind::Map,
        }
    }

    #[inline]
    pub(crate) fn tag(self) -> u64 {
        self.bits() & TAG_MASK
    }

    /// Whether its word alone identifies it: an integer, a Boolean, a string or a model value.
    #[inline]
    pub fn is_scalar(self) -> bool {
        self.tag() <= Kind::Model as u64
    }

    /// Whether it is symbolic or holds a symbolic value, so that an equal value may hash otherwise.
    #[inline]
    pub fn is_loose(self) -> bool {
        self.bits() & LOOSE != 0
    }

    /// Whether it lasts as long as the run.
    #[inline]
    pub fn is_permanent(self) -> bool {
        self.is_scalar() || self.header().permanent
    }

    /// The integer, if it is one.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        (self.tag() == Kind::Int as u64).then_some(self.bits() as i64 >> TAG_BITS)
    }

    /// The truth value, if it is one.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then_some(self == Value::TRUE)
    }

    /// The text, if it is a string.
    pub fn as_str<'v>(self) -> Option<&'v str> {
        self.text().filter(|_| self.kind() == Kind::Str)
    }

    /// The text of a string or the name of a model value.
    pub fn text<'v>(self) -> Option<&'v str> {
        matches!(self.kind(), Kind::Str | Kind::Model).then(|| {
            // SAFETY: the heap made this node with a copy of a `str` of this length after the header.
            unsafe {
                let bytes = std::slice::from_raw_parts(self.payload(), self.header().len as usize);
                std::str::from_utf8_unchecked(bytes)
            }
        })
    }

    /// A hash of its content.
    #[inline]
    pub fn hash(self) -> u64 {
        if self.tag() <= Kind::Bool as u64 { self.bits() } else { hash::cut(self.header().hash) }
    }

    /// Whether the two have the same content. Unlike [`Value::equals`] it never fails, and it takes
    /// two descriptions of one symbolic value as different.
    #[inline]
    pub fn same(self, other: Value) -> bool {
        self == other || !self.is_scalar() && self.hash() == other.hash() && self.same_parts(other)
    }

    /// A hash can prove only a difference, so this decides.
    fn same_parts(self, other: Value) -> bool {
        // The heap holds each value once.
        if self.tag() != other.tag() || self.is_permanent() && other.is_permanent() {
            return false;
        }
        let same = |a: Value, b: Value| a == b || !a.is_scalar() && deeper(|| a.same(b));
        let (ours, theirs) = (self.items(), other.items());
        ours.len() == theirs.len()
            && self.form() == other.form()
            && self.map_domain().zip(other.map_domain()).is_none_or(|(a, b)| same(a, b))
            && ours.iter().zip(theirs).all(|(&a, &b)| same(a, b))
    }

    /// A set's elements, a function's results in the order of its domain, or the parts of a
    /// symbolic value. A scalar has none.
    #[inline]
    pub fn items<'v>(self) -> &'v [Value] {
        if self.is_scalar() {
            return &[];
        }
        // SAFETY: every node but a symbol's has `len` values after its header.
        unsafe { std::slice::from_raw_parts(self.payload().cast(), self.header().len as usize) }
    }

    /// A set's elements, and its index if it has one.
    #[inline(always)]
    pub(crate) fn indexed<'v>(self) -> (&'v [Value], Option<&'v [u16]>) {
        let (items, mask) = (self.items(), usize::from(self.header().index_mask));
        // SAFETY: the heap wrote an index of this length after the items.
        (items, (mask != 0).then(|| unsafe { std::slice::from_raw_parts(items.as_ptr_range().end.cast(), mask + 1) }))
    }

    /// The domain, if it is a [`Kind::Map`].
    #[inline]
    pub fn map_domain(self) -> Option<Value> {
        // SAFETY: a map's `extra` is the word of its domain, which lives as long as the map.
        (self.kind() == Kind::Map).then(|| unsafe { Value::from_bits(self.header().extra) })
    }

    #[inline]
    pub(crate) fn address(self) -> *mut u8 {
        (self.bits() & !TAG_MASK) as *mut u8
    }

    #[inline]
    pub(crate) fn payload(self) -> *mut u8 {
        self.address().wrapping_add(size_of::<Header>())
    }

    /// The node's header. Integers and Booleans have none.
    #[inline]
    pub(crate) fn header<'v>(self) -> &'v Header {
        assert!(self.tag() > Kind::Bool as u64);
        // SAFETY: the word holds the address of a node, which is alive by the crate's invariant.
        unsafe { &*self.address().cast() }
    }
}

/// A value as the key of a map or a set, where its content counts and not its address.
#[derive(Clone, Copy, Debug)]
pub struct Content(pub Value);

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.0.same(other.0)
    }
}

impl Eq for Content {}

impl Hash for Content {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash());
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::Datum::of(*self).fmt(f)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
