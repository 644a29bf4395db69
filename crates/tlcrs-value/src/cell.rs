//! A variable's place in a state: empty, a value, or edits that are hashed but not yet carried out.
//!
//! Most successors are duplicates, and their fingerprint is all that is ever asked of them.
#![allow(unsafe_code)]

use crate::value::TAG_MASK;
use crate::{Arena, Content, Kind, Value, hash};

/// Zero, the word of a value, or the address of a [`Delta`], which has no tag.
#[derive(Clone, Copy, Default)]
pub struct Cell(u64);

/// One change to a listed set or function. No value in it is loose.
#[derive(Clone, Copy)]
pub enum Edit {
    /// Gives a function this result at this position.
    Put(u32, Value),
    /// Adds an element, which can be compared with all the others, unless it is there.
    Add(Value),
    /// Removes an element if it is there.
    Remove(Value),
}

#[derive(Clone, Copy)]
struct Delta {
    hash: u64,
    base: Cell,
    edit: Edit,
    built: Option<Value>,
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

    /// The value, if it holds one without edits.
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
            None => self.delta().map_or(0, |delta| hash::cut(delta.hash)),
        }
    }

    /// Its edits, the latest first.
    #[inline]
    pub fn edits(self) -> impl Iterator<Item = Edit> {
        std::iter::successors(self.delta(), |delta| delta.base.delta()).map(|delta| delta.edit)
    }

    /// Those of its edits that no later one overrides. They can be made in any order.
    pub fn net_edits(self) -> impl Iterator<Item = Edit> {
        let target = |edit| match edit {
            Edit::Put(at, _) => Content(Value::count(at as usize)),
            Edit::Add(element) | Edit::Remove(element) => Content(element),
        };
        let stands =
            move |&(age, edit): &(usize, Edit)| self.edits().take(age).all(|later| target(later) != target(edit));
        self.edits().enumerate().filter(stands).map(|(_, edit)| edit)
    }

    /// The value that its edits start from. The cell is not empty.
    #[inline]
    pub fn origin(mut self) -> Value {
        while let Some(delta) = self.delta() {
            self = delta.base;
        }
        self.value().expect("the cell is not empty")
    }

    /// The result at a position of the function that it stands for.
    #[inline]
    pub fn result(self, at: usize) -> Value {
        let put = |edit| match edit {
            Edit::Put(own, result) if own as usize == at => Some(result),
            _ => None,
        };
        self.edits().find_map(put).unwrap_or_else(|| self.origin().items()[at])
    }

    /// Whether the set that it stands for has an element.
    #[inline]
    pub fn has(self, element: Value) -> bool {
        let decides = |edit| match edit {
            Edit::Add(own) if own.same(element) => Some(true),
            Edit::Remove(own) if own.same(element) => Some(false),
            _ => None,
        };
        self.edits().find_map(decides).unwrap_or_else(|| self.origin().position(element).is_some())
    }

    /// Whether it stands for this value. Its edits are not carried out.
    #[inline]
    pub fn stands_for(self, value: Value) -> bool {
        match self.value() {
            Some(own) => own.same(value),
            None => !self.is_empty() && self.hash() == value.hash() && self.edits_give(value),
        }
    }

    fn edits_give(self, value: Value) -> bool {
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
        let touches = |edit, element: Value| matches!(edit, Edit::Add(own) | Edit::Remove(own) if own.same(element));
        let untouched = |&&element: &&Value| !self.edits().any(|edit| touches(edit, element));
        let content = |&element: &Value| Content(element);
        before.iter().filter(untouched).map(content).eq(after.iter().filter(untouched).map(content))
            && self.edits().all(|edit| match edit {
                Edit::Add(element) | Edit::Remove(element) => self.has(element) == value.position(element).is_some(),
                Edit::Put(..) => false,
            })
    }

    /// What an edit would add to its hash.
    #[inline(always)]
    pub fn shift(self, edit: Edit) -> u64 {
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

impl Arena {
    /// The cell with one more edit, whose [`Cell::shift`] is given.
    #[inline]
    pub fn defer(&mut self, base: Cell, edit: Edit, shift: u64) -> Cell {
        let at = self.allocate(size_of::<Delta>()).cast::<Delta>();
        // SAFETY: the allocation is fresh, aligned and of this size.
        unsafe { at.write(Delta { hash: base.hash().wrapping_add(shift), base, edit, built: None }) };
        Cell(at.as_ptr() as u64)
    }

    /// The value that a cell stands for, if it is not empty. It is built once, and kept.
    #[inline]
    pub fn build(&mut self, cell: Cell) -> Option<Value> {
        match cell.delta() {
            Some(delta) => Some(delta.built.unwrap_or_else(|| self.carry_out(cell, delta))),
            None => cell.value(),
        }
    }

    fn carry_out(&mut self, cell: Cell, delta: Delta) -> Value {
        let base = self.build(delta.base).expect("an edit has a base");
        let value = match delta.edit {
            Edit::Put(at, result) if base.items()[at as usize].same(result) => Ok(base),
            Edit::Put(at, result) => Ok(self.patched(base, delta.hash, [(at as usize, result)])),
            Edit::Add(element) => self.insert(base, element),
            Edit::Remove(element) => self.remove(base, element),
        };
        let value = value.expect("an edit's element is comparable");
        self.keep();
        // SAFETY: the cell points to this delta, to which no reference exists.
        unsafe { (*(cell.0 as *mut Delta)).built = Some(value) };
        value
    }
}
