//! A variable's place in a state: empty, a value, or a change that is hashed but not yet built.
//!
//! Most successors are duplicates, and their fingerprint is all that is ever asked of them.
#![allow(unsafe_code)]

use crate::value::TAG_MASK;
use crate::{Arena, Incomparable, Value, hash};

/// Zero, the word of a value, or the address of a [`Delta`], which has no tag.
#[derive(Clone, Copy, Default)]
pub struct Cell(u64);

#[derive(Clone, Copy)]
struct Delta {
    hash: u64,
    /// The set to add to or the function to update.
    base: Value,
    item: Value,
    /// The position to insert at or to update.
    at: usize,
}

impl From<Value> for Cell {
    #[inline]
    fn from(value: Value) -> Cell {
        Cell(value.bits())
    }
}

impl Cell {
    /// The cell of a variable that has no value.
    pub const EMPTY: Cell = Cell(0);

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The value, if it holds one that is built.
    #[inline]
    pub fn value(self) -> Option<Value> {
        // SAFETY: a cell with a tag was made from a value.
        (self.0 & TAG_MASK != 0).then(|| unsafe { Value::from_bits(self.0) })
    }

    #[inline]
    fn delta(self) -> Option<Delta> {
        // SAFETY: any other cell but the empty one points to the delta that `defer` wrote, which
        // lives as long as a value made at the same time would.
        (self.0 & TAG_MASK == 0 && self.0 != 0).then(|| unsafe { *(self.0 as *const Delta) })
    }

    /// The hash of the value that it stands for, or zero if it is empty.
    #[inline]
    pub fn hash(self) -> u64 {
        match self.value() {
            Some(value) => value.hash(),
            None => self.delta().map_or(0, |delta| delta.hash),
        }
    }
}

impl Arena {
    #[inline]
    fn defer(&mut self, delta: Delta) -> Cell {
        let at = self.allocate(size_of::<Delta>()).cast::<Delta>();
        // SAFETY: the allocation is fresh, aligned and of this size.
        unsafe { at.write(delta) };
        Cell(at.as_ptr() as u64)
    }

    /// [`Arena::insert`], put off. Neither operand is loose.
    #[inline]
    pub fn defer_insert(&mut self, set: Value, element: Value) -> Result<Cell, Incomparable> {
        if set.position(element).is_some() {
            return Ok(set.into());
        }
        let (Ok(at) | Err(at)) = set.search(element)?;
        let hash = set.hash().wrapping_add(hash::element(element.hash()));
        Ok(self.defer(Delta { hash, base: set, item: element, at }))
    }

    /// [`Arena::update`], put off. Neither operand is loose.
    #[inline]
    pub fn defer_update(&mut self, function: Value, at: usize, result: Value) -> Cell {
        if function.items()[at].same(result) {
            return function.into();
        }
        let hash = function.hash_with(at, result);
        self.defer(Delta { hash, base: function, item: result, at })
    }

    /// The value that a cell stands for, if it is not empty.
    #[inline]
    pub fn build(&mut self, cell: Cell) -> Option<Value> {
        let Some(Delta { hash, base, item, at }) = cell.delta() else {
            return cell.value();
        };
        if base.is_function() {
            return Some(self.patched(base, hash, at, item));
        }
        Some(self.insert_at(base, at, item))
    }
}
