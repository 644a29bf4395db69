//! The values that last as long as a run, each stored once and shared by all workers.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ahash::RandomState;
use dashmap::DashMap;
use smallvec::SmallVec;

use crate::arena::Unit;
use crate::value::Header;
use crate::{Kind, Value, deeper, hash};

/// The rank of strings that are made during the run. They sort last, by their text.
pub(crate) const UNRANKED: u64 = u64::MAX;

/// Owns the permanent values of one run. None of them may be used after it is dropped.
#[derive(Default)]
pub struct Heap {
    nodes: DashMap<u64, Value, RandomState>,
    ranks: DashMap<Box<str>, u64, RandomState>,
    bytes: AtomicUsize,
}

impl Heap {
    /// Fixes the order of strings and model values. Call it before making any.
    pub fn rank<'n>(&self, names: impl IntoIterator<Item = &'n str>) {
        for (rank, name) in (0..).zip(names) {
            self.ranks.entry(name.into()).or_insert(rank);
        }
    }

    /// A string.
    pub fn string(&self, text: &str) -> Value {
        self.symbol(Kind::Str, text)
    }

    /// A model value.
    pub fn model_value(&self, name: &str) -> Value {
        self.symbol(Kind::Model, name)
    }

    fn symbol(&self, kind: Kind, text: &str) -> Value {
        let hash = hash::text(kind as u64, text);
        self.find(hash).unwrap_or_else(|| {
            let rank = self.ranks.get(text).map_or(UNRANKED, |rank| *rank);
            self.insert(kind as u64, hash, rank, text.as_bytes())
        })
    }

    /// The permanent copy of a value, unless it holds a closure, which belongs to one worker.
    pub fn intern(&self, value: Value) -> Option<Value> {
        if value.is_permanent() {
            return Some(value);
        }
        if value.form().is_some_and(|form| form.is_closure()) {
            return None;
        }
        self.find(value.hash()).or_else(|| {
            deeper(|| {
                let items = value.items().iter().map(|&item| self.intern(item));
                let items: SmallVec<[Value; 16]> = items.collect::<Option<_>>()?;
                let extra = match value.map_domain() {
                    Some(domain) => self.intern(domain)?.bits(),
                    None => value.header().extra,
                };
                Some(self.insert(value.tag(), value.hash(), extra, &items))
            })
        })
    }

    /// The bytes that its nodes take.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(crate) fn find(&self, hash: u64) -> Option<Value> {
        self.nodes.get(&hash).map(|node| *node)
    }

    fn insert<T: Copy>(&self, tag: u64, hash: u64, extra: u64, payload: &[T]) -> Value {
        *self.nodes.entry(hash).or_insert_with(|| {
            let len = u32::try_from(payload.len()).expect("a node has fewer than 2^32 items");
            let layout = layout(size_of_val(payload));
            self.bytes.fetch_add(layout.size(), Relaxed);
            // SAFETY: the layout is aligned and sized for the header and the payload, which is
            // written before the node is shared.
            unsafe {
                let at = alloc(layout);
                if at.is_null() {
                    handle_alloc_error(layout);
                }
                let node = Value::place(at, tag, Header { hash, len, permanent: true, extra });
                let start = node.payload().cast::<T>();
                start.copy_from_nonoverlapping(payload.as_ptr(), payload.len());
                node
            }
        })
    }
}

fn layout(payload_bytes: usize) -> Layout {
    Layout::from_size_align(size_of::<Header>() + payload_bytes, align_of::<Unit>()).expect("a node fits in memory")
}

impl Drop for Heap {
    fn drop(&mut self) {
        for (_, node) in std::mem::take(&mut self.nodes) {
            let payload_bytes = node.text().map_or_else(|| size_of_val(node.items()), str::len);
            // SAFETY: `insert` allocated this node, once, with this layout.
            unsafe { dealloc(node.address(), layout(payload_bytes)) };
        }
    }
}
