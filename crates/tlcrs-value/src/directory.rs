//! The heap's nodes by their hashes. A lookup takes no lock and writes nothing, so workers never wait
//! for each other's.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, PoisonError};

use crate::hash;
use crate::value::Value;

const SHARDS: usize = 32;
const FIRST_SLOTS: usize = 16;

/// The words of nodes, or zeros, with linear probing. It is at most half full.
type Table = Box<[AtomicU64]>;

#[derive(Default)]
pub(crate) struct Directory {
    shards: Box<[Shard; SHARDS]>,
}

#[derive(Default)]
struct Shard {
    /// The last is in use. The outgrown ones stay, since a reader may still be in one.
    tables: boxcar::Vec<Table>,
    /// The number of nodes. Whoever writes holds its lock.
    len: Mutex<usize>,
}

fn node_in(slot: &AtomicU64) -> Option<Value<'_>> {
    let word = slot.load(Acquire);
    // SAFETY: a slot holds zero or the word of a node, which lives as long as the directory.
    (word != 0).then(|| unsafe { Value::from_bits(word) })
}

/// The node with this hash that is the wanted one, or else the slot where that belongs.
#[inline]
fn search(table: &Table, hash: u64, is_wanted: impl Fn(Value) -> bool) -> Result<Value<'_>, &AtomicU64> {
    let mut at = hash::mix(hash) as usize / SHARDS;
    loop {
        let slot = &table[at & (table.len() - 1)];
        match node_in(slot) {
            Some(node) if node.hash() == hash && is_wanted(node) => return Ok(node),
            Some(_) => at += 1,
            None => return Err(slot),
        }
    }
}

/// Adds a node to a table that lacks it.
fn add(table: &Table, node: Value) {
    search(table, node.hash(), |_| false).expect_err("no node is wanted").store(node.bits(), Release);
}

impl Shard {
    #[inline]
    fn table(&self) -> Option<&Table> {
        self.tables.get(self.tables.count().checked_sub(1)?)
    }

    fn nodes(&self) -> impl Iterator<Item = Value<'_>> {
        self.table().into_iter().flatten().filter_map(node_in)
    }

    fn grow(&self) -> &Table {
        let slots = self.table().map_or(FIRST_SLOTS, |table| 2 * table.len());
        let grown: Table = (0..slots).map(|_| AtomicU64::new(0)).collect();
        self.nodes().for_each(|node| add(&grown, node));
        &self.tables[self.tables.push(grown)]
    }
}

impl Directory {
    #[inline]
    fn shard(&self, hash: u64) -> &Shard {
        &self.shards[hash::mix(hash) as usize % SHARDS]
    }

    /// It may miss a node that another thread is just adding.
    #[inline]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(Value) -> bool) -> Option<Value<'_>> {
        search(self.shard(hash).table()?, hash, is_wanted).ok()
    }

    /// The wanted node. If there is none yet, `make` gives it.
    ///
    /// # Safety
    /// What `make` gives lasts as long as the directory.
    pub unsafe fn find_or_add<'d>(
        &'d self,
        hash: u64,
        is_wanted: impl Fn(Value) -> bool,
        make: impl FnOnce() -> Value<'d>,
    ) -> Value<'d> {
        let shard = self.shard(hash);
        let mut len = shard.len.lock().unwrap_or_else(PoisonError::into_inner);
        self.find(hash, is_wanted).unwrap_or_else(|| {
            let node = make();
            *len += 1;
            add(shard.table().filter(|table| 2 * *len <= table.len()).unwrap_or_else(|| shard.grow()), node);
            node
        })
    }
}
