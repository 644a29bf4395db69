//! A value with edits that are hashed but not yet carried out.
//!
//! Most successors are duplicates, and their fingerprint is all that is ever asked of them.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::num::NonZeroU64;

use crate::arena::{Arena, InScope};
use crate::hash;
use crate::value::{Content, Kind, TAG_MASK, Value};

/// A value with any number of edits: the word of that value, or the address of the last [`Link`],
/// which has no tag.
#[derive(Clone, Copy)]
pub struct Delta<'v>(NonZeroU64, PhantomData<Value<'v>>);

// SAFETY: only the lifetime differs.
unsafe impl<'v> InScope<'v> for Delta<'v> {
    type At<'a> = Delta<'a>;
}

/// One change to a listed set or function. No value in it is symbolic.
#[derive(Clone, Copy)]
pub enum Edit<'v> {
    /// Gives a function this result at this position.
    Put(u32, Value<'v>),
    /// Adds an element, which can be compared with all the others, unless it is there.
    Add(Value<'v>),
    /// Removes an element if it is there.
    Remove(Value<'v>),
}

#[derive(Clone, Copy)]
struct Link<'v> {
    /// That of the value with all the edits so far.
    hash: u64,
    base: Delta<'v>,
    edit: Edit<'v>,
}

#[repr(C)]
struct Node<'v> {
    link: Link<'v>,
    /// The word of that value once it is built, or zero. Only [`Arena::build`] touches it.
    built: Cell<u64>,
}

impl<'v> From<Value<'v>> for Delta<'v> {
    #[inline]
    fn from(value: Value<'v>) -> Self {
        // SAFETY: the word of a value is not zero.
        Delta(unsafe { NonZeroU64::new_unchecked(value.bits()) }, PhantomData)
    }
}

impl<'v> Delta<'v> {
    /// The value, or else the last edit.
    #[inline(always)]
    fn open(self) -> Result<Value<'v>, &'v Link<'v>> {
        // SAFETY: a word with a tag was made from a value, and any other by `defer`. Both last for `'v`.
        unsafe {
            match self.0.get() {
                word if word & TAG_MASK != 0 => Ok(Value::from_bits(word)),
                address => Err(&*(address as *const Link)),
            }
        }
    }

    /// The value, if there are no edits.
    #[inline]
    pub fn value(self) -> Option<Value<'v>> {
        self.open().ok()
    }

    /// The hash of the value that it stands for.
    #[inline]
    pub fn hash(self) -> u64 {
        self.open().map_or_else(|link| hash::cut(link.hash), Value::hash)
    }

    /// Its edits, the latest first.
    #[inline]
    pub fn edits(self) -> impl Iterator<Item = Edit<'v>> {
        std::iter::successors(self.open().err(), |link| link.base.open().err()).map(|link| link.edit)
    }

    /// Those of its edits that no later one overrides. They can be made in any order.
    pub fn net_edits(self) -> impl Iterator<Item = Edit<'v>> {
        let target = |edit| match edit {
            Edit::Put(at, _) => Content(Value::count(at as usize)),
            Edit::Add(element) | Edit::Remove(element) => Content(element),
        };
        let stands =
            move |&(age, edit): &(usize, Edit<'v>)| self.edits().take(age).all(|later| target(later) != target(edit));
        self.edits().enumerate().filter(stands).map(|(_, edit)| edit)
    }

    /// The value that its edits start from.
    #[inline]
    pub fn origin(mut self) -> Value<'v> {
        loop {
            match self.open() {
                Ok(value) => return value,
                Err(link) => self = link.base,
            }
        }
    }

    /// The result at a position of the function that it stands for.
    #[inline]
    pub fn result(self, at: usize) -> Value<'v> {
        let put = |edit| match edit {
            Edit::Put(own, result) if own as usize == at => Some(result),
            _ => None,
        };
        self.edits().find_map(put).unwrap_or_else(|| self.origin().items()[at])
    }

    /// Whether the set that it stands for has an element.
    #[inline]
    pub fn has(self, element: Value<'v>) -> bool {
        let decides = |edit| match edit {
            Edit::Add(own) if own.same(element) => Some(true),
            Edit::Remove(own) if own.same(element) => Some(false),
            _ => None,
        };
        self.edits().find_map(decides).unwrap_or_else(|| self.origin().position(element).is_some())
    }

    /// Whether it stands for this value. Its edits are not carried out.
    #[inline]
    pub fn stands_for(self, value: Value<'v>) -> bool {
        match self.value() {
            Some(own) => own.same(value),
            None => self.hash() == value.hash() && (self.one_edit_gives(value) || self.edits_give(value)),
        }
    }

    /// The usual case, in which the items that the only edit leaves are the very same words. It may miss others.
    fn one_edit_gives(self, value: Value<'v>) -> bool {
        let Err(&Link { base, edit, .. }) = self.open() else { return false };
        let Some(origin) = base.value().filter(|origin| origin.tag() == value.tag()) else { return false };
        let (before, after) = (origin.items(), value.items());
        let alike = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let (dropped, item) = match edit {
            Edit::Put(at, result) if at as usize == alike && origin.map_domain() == value.map_domain() => (1, result),
            Edit::Add(element) => (0, element),
            _ => return false,
        };
        after.get(alike).is_some_and(|new| new.same(item)) && before[alike + dropped..].iter().eq(&after[alike + 1..])
    }

    fn edits_give(self, value: Value<'v>) -> bool {
        let origin = self.origin();
        if origin.tag() != value.tag() {
            return false;
        }
        let (before, after) = (origin.items(), value.items());
        if origin.kind() != Kind::Set {
            let mut unlike = before.iter().zip(after).enumerate().filter(|(_, (old, new))| old != new);
            return before.len() == after.len()
                && origin.map_domain().zip(value.map_domain()).is_none_or(|(a, b)| a.same(b))
                && unlike.all(|(at, (_, &new))| self.result(at).same(new))
                && self
                    .edits()
                    .all(|edit| matches!(edit, Edit::Put(at, _) if self.result(at as usize).same(after[at as usize])));
        }
        // Both are sorted, so what the edits do not touch comes in the same order.
        let touches =
            |edit, element: Value<'v>| matches!(edit, Edit::Add(own) | Edit::Remove(own) if own.same(element));
        let untouched = |&&element: &&Value<'v>| !self.edits().any(|edit| touches(edit, element));
        let content = |&element: &Value<'v>| Content(element);
        before.iter().filter(untouched).map(content).eq(after.iter().filter(untouched).map(content))
            && self.edits().all(|edit| match edit {
                Edit::Add(element) | Edit::Remove(element) => self.has(element) == value.position(element).is_some(),
                Edit::Put(..) => false,
            })
    }

    /// What an edit would add to its hash.
    #[inline(always)]
    pub fn shift(self, edit: Edit<'v>) -> u64 {
        match edit {
            Edit::Put(at, result) => {
                let key = self.origin().key(at as usize).hash();
                hash::entry(key, result.hash()).wrapping_sub(hash::entry(key, self.result(at as usize).hash()))
            }
            Edit::Add(element) if !self.has(element) => hash::element(element.hash()),
            Edit::Remove(element) if self.has(element) => hash::element(element.hash()).wrapping_neg(),
            Edit::Add(_) | Edit::Remove(_) => 0,
        }
    }
}

impl<'v> Arena<'v> {
    /// A delta with one more edit, whose [`Delta::shift`] is given.
    #[inline]
    pub fn defer(&mut self, base: Delta<'v>, edit: Edit<'v>, shift: u64) -> Delta<'v> {
        let at = self.allocate(size_of::<Node>()).cast::<Node>();
        let link = Link { hash: base.hash().wrapping_add(shift), base, edit };
        // SAFETY: the allocation is fresh, aligned and of this size.
        unsafe { at.write(Node { link, built: Cell::new(0) }) };
        Delta(at.addr().try_into().expect("an address fits a word"), PhantomData)
    }

    /// The value that a delta stands for. It is built once.
    #[inline]
    pub fn build(&mut self, delta: Delta<'v>) -> Value<'v> {
        delta.open().unwrap_or_else(|link| self.carry_out(delta, link))
    }

    fn carry_out(&mut self, delta: Delta<'v>, link: &Link<'v>) -> Value<'v> {
        // SAFETY: a link is the start of a node. The arena is borrowed, so nobody else uses `built`.
        let built = unsafe { &(*(delta.0.get() as *const Node)).built };
        if built.get() != 0 {
            // SAFETY: it was set below, and the pin has made it last as long as the node.
            return unsafe { Value::from_bits(built.get()) };
        }
        let base = self.build(link.base);
        let value = match link.edit {
            Edit::Put(at, result) if base.items()[at as usize].same(result) => Ok(base),
            Edit::Put(at, result) => Ok(self.patched(base, link.hash, [(at as usize, result)])),
            Edit::Add(element) => self.insert(base, element),
            Edit::Remove(element) => self.remove(base, element),
        };
        let value = value.expect("an edit's element is comparable");
        self.pin_for(delta.0.get() as usize);
        built.set(value.bits());
        value
    }
}
