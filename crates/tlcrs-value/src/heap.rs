//! The values that last as long as a run, each stored once and shared by all workers.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ahash::RandomState;
use dashmap::DashMap;
use smallvec::SmallVec;

use crate::arena::{Arena, Unit};
use crate::directory::Directory;
use crate::hash;
use crate::index::{self, Index};
use crate::stack::deeper;
use crate::value::{Header, Kind, Value};

/// The rank of strings that are made during the run. They sort last, by their text.
pub(crate) const UNRANKED: u64 = u64::MAX;

/// What a node takes besides: its share of the directory, and the allocator's rounding.
const INDEX_BYTES: usize = 80;

/// Names an interned value without borrowing its heap. Two handles are equal if their values are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle(Result<Value<'static>, u32>);

/// Owns the interned values of one run.
#[derive(Default)]
pub struct Heap {
    nodes: Directory,
    /// The words of the nodes, by number.
    numbered: boxcar::Vec<u64>,
    ranks: DashMap<Box<str>, u64, RandomState>,
    bytes: AtomicUsize,
    /// The size from which it takes no value that is only wanted for speed. Zero sets none.
    budget: AtomicUsize,
}

impl Heap {
    /// Fixes the order of strings and model values. Call it before making any.
    pub fn rank<'n>(&self, names: impl IntoIterator<Item = &'n str>) {
        for (rank, name) in (0..).zip(names) {
            self.ranks.entry(name.into()).or_insert(rank);
        }
    }

    /// Runs `work` with an arena of its own, in which values of this heap can be used.
    pub fn with_arena<T>(&self, work: impl for<'s> FnOnce(&mut Arena<'s>, &'s Heap) -> T) -> T {
        // SAFETY: `work` takes any lifetime, so no value of the arena outlives the call.
        work(&mut unsafe { Arena::new() }, self)
    }

    /// A string.
    pub fn string(&self, text: &str) -> Value<'_> {
        self.symbol(Kind::Str, text)
    }

    /// A model value.
    pub fn model_value(&self, name: &str) -> Value<'_> {
        self.symbol(Kind::Model, name)
    }

    fn symbol(&self, kind: Kind, text: &str) -> Value<'_> {
        let hash = hash::cut(hash::text(kind as u64, text));
        let is_wanted = |node: Value| node.kind() == kind && node.text() == Some(text);
        self.nodes.find(hash, is_wanted).unwrap_or_else(|| {
            let rank = self.ranks.get(text).map_or(UNRANKED, |rank| *rank);
            // A name like `a_1` gives a model value a type.
            let is_typed = kind == Kind::Model && matches!(text.as_bytes(), [_, b'_', _, ..]);
            let header = Header { hash, len: 0, interned: if is_typed { Header::TYPED } else { 0 }, extra: rank };
            self.insert(kind as u64, header, text.as_bytes(), &[], is_wanted)
        })
    }

    /// The heap's copy of a value, unless it holds a closure, which belongs to one worker. The value has
    /// no part in another heap.
    pub fn intern(&self, value: Value) -> Option<Value<'_>> {
        self.copy(value, true)
    }

    /// The same for a part of a state. There are many of those, so most sets go without an index.
    pub fn intern_part(&self, value: Value) -> Option<Value<'_>> {
        self.copy(value, false)
    }

    /// The same value with the heap's lifetime, if it is one of the heap's or needs none.
    #[inline]
    pub fn own(&self, value: Value) -> Option<Value<'_>> {
        value.immediate().or_else(|| self.get(value.number()?).filter(|&own| own == value))
    }

    /// Interns a value, and returns a handle to it.
    pub fn store(&self, value: Value) -> Option<Handle> {
        let own = self.intern(value)?;
        Some(Handle(own.immediate().ok_or_else(|| own.number().expect("it is interned"))))
    }

    /// The value behind a handle that this heap has given.
    pub fn load(&self, handle: Handle) -> Value<'_> {
        handle.0.unwrap_or_else(|number| self.get(number).expect("the heap has the node"))
    }

    /// The node with this number.
    #[inline]
    pub(crate) fn get(&self, number: u32) -> Option<Value<'_>> {
        // SAFETY: these are the words of the heap's nodes, which last until it is dropped.
        self.numbered.get(number as usize).map(|&word| unsafe { Value::from_bits(word) })
    }

    fn copy(&self, value: Value, indexed: bool) -> Option<Value<'_>> {
        if let own @ Some(_) = self.own(value) {
            return own;
        }
        if let Some(text) = value.text() {
            return Some(self.symbol(value.kind(), text));
        }
        if value.form().is_some_and(|form| form.is_closure()) {
            return None;
        }
        self.find(value).or_else(|| {
            deeper(|| {
                let items = value.items().iter().map(|&item| self.copy(item, indexed));
                let items: SmallVec<[Value; 16]> = items.collect::<Option<_>>()?;
                let extra = match value.map_domain() {
                    Some(domain) => self.intern(domain)?.bits(),
                    None => value.header().extra,
                };
                let indexed = value.kind() == Kind::Set && (indexed || items.iter().all(|item| item.is_scalar()));
                let index = if indexed { index::build(&items) } else { Index::new() };
                let interned = if index.is_empty() { 0 } else { Header::INDEXED };
                let header = Header { hash: value.hash(), len: 0, interned, extra };
                Some(self.insert(value.tag(), header, &items, &index, |node| value.same(node)))
            })
        })
    }

    /// The bytes that its nodes take.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Bounds the size that [`Heap::has_room`] allows.
    pub fn set_budget(&self, bytes: usize) {
        self.budget.store(bytes.max(1), Relaxed);
    }

    /// Whether it is smaller than `most` and its budget, and so may take a value for speed alone.
    pub fn has_room(&self, most: usize) -> bool {
        self.bytes() < most && self.bytes() <= self.budget.load(Relaxed).wrapping_sub(1)
    }

    /// The heap's copy of a value, if it has one.
    pub(crate) fn find(&self, value: Value) -> Option<Value<'_>> {
        self.nodes.find(value.hash(), |node| value.same(node))
    }

    /// The wanted node, which is made of these parts if there is none yet. They are the heap's own.
    fn insert<T: Copy>(
        &self,
        tag: u64,
        header: Header,
        payload: &[T],
        index: &[u16],
        is_wanted: impl Fn(Value) -> bool,
    ) -> Value<'_> {
        let make = |number: usize| {
            let len = u32::try_from(payload.len()).expect("a node has fewer than 2^32 items");
            let number = u32::try_from((number + 1) << Header::FLAG_BITS).expect("a heap has fewer than 2^30 nodes");
            let layout = layout(size_of_val(payload) + size_of_val(index));
            self.bytes.fetch_add(layout.size() + INDEX_BYTES, Relaxed);
            // SAFETY: the layout is aligned and sized for the header, the payload and the index,
            // which are written before the node is shared.
            unsafe {
                let at = alloc(layout);
                if at.is_null() {
                    handle_alloc_error(layout);
                }
                let node = Value::place(at, tag, Header { len, interned: header.interned | number, ..header });
                let start = node.payload().cast::<T>();
                start.copy_from_nonoverlapping(payload.as_ptr(), payload.len());
                let end = start.add(payload.len()).cast::<u8>();
                end.copy_from_nonoverlapping(index.as_ptr().cast(), size_of_val(index));
                node.bits()
            }
        };
        let numbered = || self.get(self.numbered.push_with(make) as u32).expect("it has just been added");
        // SAFETY: the node lasts until the heap is dropped, and the directory with it.
        unsafe { self.nodes.find_or_add(header.hash, is_wanted, numbered) }
    }
}

fn layout(payload_bytes: usize) -> Layout {
    Layout::from_size_align(size_of::<Header>() + payload_bytes, align_of::<Unit>()).expect("a node fits in memory")
}

impl Drop for Heap {
    fn drop(&mut self) {
        for node in (0..).map_while(|number| self.get(number)) {
            let (items, index) = node.indexed();
            let payload_bytes = node.text().map_or(0, str::len) + size_of_val(items) + index.map_or(0, size_of_val);
            // SAFETY: `insert` allocated this node, once, with this layout.
            unsafe { dealloc(node.address(), layout(payload_bytes)) };
        }
    }
}
