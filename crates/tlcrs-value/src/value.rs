//! The word that is a value, and the nodes that it points to.
//!
//! ```text
//! word:  | 60 bits: an integer, a truth value or a node's address | symbolic | 3 bits of kind |
//! node:  | hash | length | number in the heap, flags | extra | items or text … | index … |
//! ```
//!
//! `extra` is a symbol's rank, a set's Bloom filter, a map's domain or a symbolic value's form.
//! `symbolic` marks a value that is symbolic or holds one. No value has four zero bits at the end.
#![allow(unsafe_code)]

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::slice::from_raw_parts;

use crate::form::{FORMS, Form};
use crate::hash;
use crate::stack::deeper;

pub(crate) const TAG_BITS: u32 = 4;
pub(crate) const TAG_MASK: u64 = 15;
pub(crate) const SYMBOLIC: u64 = 8;
const KIND_MASK: u64 = 7;

/// A TLA+ value whose memory lasts for `'v`: as long as a [`Heap`](crate::Heap), or as one scope of an
/// [`Arena`](crate::Arena). `==` compares words, so it decides equality for scalars and interned values only.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'v>(NonZeroU64, PhantomData<&'v Header>);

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
    /// Zero in an arena. In a heap: the flags below, and above them one more than the node's number.
    pub interned: u32,
    pub extra: u64,
}

impl Header {
    /// It is a model value with a type.
    pub const TYPED: u32 = 1;
    /// It is a set with an index.
    pub const INDEXED: u32 = 2;
    pub const FLAG_BITS: u32 = 2;

    #[inline]
    pub fn is_typed(&self) -> bool {
        self.interned & Self::TYPED != 0
    }
}

/// The number of positions in the index of a set of this size.
#[inline(always)]
pub(crate) fn index_len(elements: usize) -> usize {
    (usize::MAX >> ((4 * elements).saturating_sub(1) | 3).leading_zeros()) + 1
}

impl<'v> Value<'v> {
    /// `TRUE`
    pub const TRUE: Self = Value::bool(true);
    /// `FALSE`
    pub const FALSE: Self = Value::bool(false);
    /// The largest integer.
    pub const MAX_INT: i64 = i64::MAX >> TAG_BITS;

    /// A truth value.
    #[inline]
    pub const fn bool(truth: bool) -> Value<'v> {
        Value::scalar(truth as u64, Kind::Bool)
    }

    /// An integer, unless it needs more than 60 bits.
    #[inline]
    pub const fn int(n: i64) -> Option<Value<'v>> {
        if (n << TAG_BITS) >> TAG_BITS == n { Some(Value::scalar(n as u64, Kind::Int)) } else { None }
    }

    /// A length or a position, which always fits.
    #[inline]
    pub const fn count(n: usize) -> Value<'v> {
        Value::scalar(n as u64, Kind::Int)
    }

    #[inline]
    const fn scalar(payload: u64, kind: Kind) -> Value<'v> {
        Value(NonZeroU64::new(payload << TAG_BITS | kind as u64).expect("a kind is not zero"), PhantomData)
    }

    /// The word.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    /// The value with this word.
    ///
    /// # Safety
    /// `bits` came from [`Value::bits`], and that value's memory lasts for `'v`.
    #[inline]
    pub(crate) unsafe fn from_bits(bits: u64) -> Value<'v> {
        // SAFETY: the word of a value is not zero.
        Value(unsafe { NonZeroU64::new_unchecked(bits) }, PhantomData)
    }

    /// Writes a node's header and returns the value that points to it.
    ///
    /// # Safety
    /// `at` is aligned to 16 and has room for the header and its items, which the caller writes
    /// before the value is read, and it lasts for `'v`. `tag` is that of a kind with a node.
    #[inline]
    pub(crate) unsafe fn place(at: *mut u8, tag: u64, header: Header) -> Value<'v> {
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
    pub fn has_symbolic(self) -> bool {
        self.bits() & SYMBOLIC != 0
    }

    /// Whether it is a scalar or lies in a heap, which holds each value once.
    #[inline]
    pub fn is_interned(self) -> bool {
        self.is_scalar() || self.header().interned != 0
    }

    /// The same value for any lifetime, if it has no node: an integer or a Boolean.
    #[inline]
    pub fn immediate(self) -> Option<Value<'static>> {
        (self.tag() <= Kind::Bool as u64).then_some(Value(self.0, PhantomData))
    }

    /// The integer or the Boolean with this word.
    #[inline]
    pub(crate) fn immediate_from_bits(bits: u64) -> Option<Value<'static>> {
        let is_immediate = matches!(bits & TAG_MASK, 1 | 2);
        NonZeroU64::new(bits).filter(|_| is_immediate).map(|bits| Value(bits, PhantomData))
    }

    /// The number of its node in the heap that holds it.
    #[inline]
    pub(crate) fn number(self) -> Option<u32> {
        (self.header().interned >> Header::FLAG_BITS).checked_sub(1)
    }

    /// What it describes, if it is symbolic.
    #[inline]
    pub fn form(self) -> Option<Form> {
        (self.kind() == Kind::Symbolic).then(|| FORMS[self.header().extra as u8 as usize])
    }

    /// Whether it is a set, listed or not.
    pub fn is_set(self) -> bool {
        let describes_set = |form: Form| !form.is_function() && !form.is_closure();
        self.kind() == Kind::Set || self.form().is_some_and(describes_set)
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
    pub fn as_str(self) -> Option<&'v str> {
        self.text().filter(|_| self.kind() == Kind::Str)
    }

    /// The text of a string or the name of a model value.
    pub fn text(self) -> Option<&'v str> {
        matches!(self.kind(), Kind::Str | Kind::Model).then(|| {
            // SAFETY: the heap made this node with a copy of a `str` of this length after the header.
            unsafe {
                let bytes = from_raw_parts(self.payload(), self.header().len as usize);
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
    pub fn same(self, other: Value<'v>) -> bool {
        self == other || !self.is_scalar() && self.hash() == other.hash() && self.same_parts(other)
    }

    /// A hash can prove only a difference, so this decides.
    fn same_parts(self, other: Value<'v>) -> bool {
        // The heap holds each value once.
        if self.tag() != other.tag() || self.is_interned() && other.is_interned() {
            return false;
        }
        let same = |a: Value<'v>, b: Value<'v>| a == b || !a.is_scalar() && deeper(|| a.same(b));
        let (ours, theirs) = (self.items(), other.items());
        ours.len() == theirs.len()
            && (self.kind() != Kind::Symbolic
                || self.header().extra == other.header().extra && self.form() != Some(Form::Thunk))
            && self.map_domain().zip(other.map_domain()).is_none_or(|(a, b)| same(a, b))
            && ours.iter().zip(theirs).all(|(&a, &b)| same(a, b))
    }

    /// A set's elements, a function's results in the order of its domain, or the parts of a
    /// symbolic value. A scalar has none.
    #[inline]
    pub fn items(self) -> &'v [Value<'v>] {
        if self.is_scalar() {
            return &[];
        }
        // SAFETY: every node but a symbol's has `len` values after its header.
        unsafe { from_raw_parts(self.payload().cast(), self.header().len as usize) }
    }

    /// A set's elements, and its index if it has one.
    #[inline(always)]
    pub(crate) fn indexed(self) -> (&'v [Value<'v>], Option<&'v [u16]>) {
        let (items, is_indexed) = (self.items(), self.header().interned & Header::INDEXED != 0);
        // SAFETY: the heap wrote an index of this length after the items.
        (items, is_indexed.then(|| unsafe { from_raw_parts(items.as_ptr_range().end.cast(), index_len(items.len())) }))
    }

    /// The domain, if it is a [`Kind::Map`].
    #[inline]
    pub fn map_domain(self) -> Option<Value<'v>> {
        // SAFETY: a map's `extra` is the word of its domain, which lives as long as the map.
        (self.kind() == Kind::Map).then(|| unsafe { Value::from_bits(self.header().extra) })
    }

    /// A function's result at a position, if its key there is this very word.
    #[inline(always)]
    pub fn result_if_key(self, at: usize, key: Value) -> Option<Value<'v>> {
        let result = *(self.kind() as u8 >= Kind::Tuple as u8).then(|| self.items())?.get(at)?;
        let own = match self.map_domain() {
            // SAFETY: a map's domain is a node with as many items as the map has.
            Some(domain) => unsafe { domain.payload().cast::<Value>().add(at).read() },
            None => Value::count(at + 1),
        };
        (own.bits() == key.bits()).then_some(result)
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
    pub(crate) fn header(self) -> &'v Header {
        assert!(self.tag() > Kind::Bool as u64);
        // SAFETY: the word holds the address of a node, whose memory lasts for `'v`.
        unsafe { &*self.address().cast() }
    }
}

/// A value as the key of a map or a set, where its content counts and not its address.
#[derive(Clone, Copy)]
pub struct Content<'v>(pub Value<'v>);

impl PartialEq for Content<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.same(other.0)
    }
}

impl Eq for Content<'_> {}

impl Hash for Content<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash());
    }
}
