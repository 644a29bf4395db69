//! Results remembered by the hashes of what they were computed from.
//!
//! The tables are bounded, and a newer entry replaces an older one. Each memo keeps count of how
//! often it helps, and rests for longer and longer while it does not.

use tlcrs_value::{Value, hash};

use super::calls::CALL_DEPTH_LIMIT;
use super::frame::Argument;
use super::{Frame, Machine, Res};
use crate::code::Memo;
use crate::facts::Input;
use crate::table::Table;

const MOST_TRUTHS: usize = 1 << 17;
const MOST_VALUES: usize = 1 << 15;
/// A memo is judged after this many lookups.
const TRIAL: u32 = 512;
const LONGEST_REST: u32 = 64 * TRIAL;
/// The cost of a lookup, apart from its inputs, in the units of `Facts::cost`.
const LOOKUP_COST: u32 = 6;
/// Past this size of the heap, no more results are made permanent.
const HEAP_BUDGET: usize = 64 << 20;
/// The generation of a value that lasts as long as the run.
const ALWAYS: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Memos {
    /// Keys, each with a truth value in place of its lowest bit.
    truths: Table<u64, MOST_TRUTHS>,
    values: Table<Option<Entry>, MOST_VALUES>,
    records: Vec<Record>,
}

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    value: Value,
    /// The generation of the arena that holds the value.
    generation: u64,
    /// How deep the calls nested that computed it.
    calls: u32,
}

#[derive(Clone, Copy, Default)]
struct Record {
    lookups: u32,
    hits: u32,
    resting: u32,
    last_rest: u32,
}

impl Memos {
    #[inline]
    fn truth(&self, key: u64) -> Option<bool> {
        let difference = self.truths.get(key) ^ (key & !1);
        (difference <= 1).then_some(difference == 1)
    }

    fn set_truth(&mut self, key: u64, truth: bool) {
        self.truths.set(key, key & !1 | u64::from(truth));
    }

    #[inline]
    fn is_resting(&mut self, memo: &Memo) -> bool {
        let Some(record) = self.records.get_mut(memo.id as usize) else {
            self.records.resize(memo.id as usize + 1, Record::default());
            return false;
        };
        let resting = record.resting > 0;
        record.resting -= u32::from(resting);
        resting
    }

    #[inline]
    fn count(&mut self, memo: &Memo, hit: bool) {
        let record = &mut self.records[memo.id as usize];
        record.lookups += 1;
        record.hits += u32::from(hit);
        if record.lookups == TRIAL {
            let saved = u64::from(record.hits) * u64::from(memo.body.facts.cost);
            let spent =
                u64::from(TRIAL * (LOOKUP_COST + memo.inputs.len() as u32) + (TRIAL - record.hits) * LOOKUP_COST);
            let pays = saved > spent && record.hits > TRIAL / 16;
            let rest = if pays { 0 } else { (record.last_rest * 2).clamp(TRIAL / 4, LONGEST_REST) };
            *record = Record { lookups: 0, hits: 0, resting: rest, last_rest: rest };
        }
    }
}

impl<'p> Machine<'p> {
    /// The permanent copy of a value that a cache wants to keep, while there is room for such.
    pub fn shared(&mut self, value: Value) -> Option<Value> {
        (value.is_permanent() || self.heap.has_room(HEAP_BUDGET)).then(|| self.heap.intern_part(value))?
    }

    /// A hash of the memo and all its inputs, unless it rests or some input has no value yet.
    #[inline(always)]
    fn key(&mut self, memo: &Memo<'p>, frame: Frame) -> Option<u64> {
        if self.lazy_functions || self.memos.is_resting(memo) {
            return None;
        }
        let mut salt = u64::from(memo.id + 1) << 16;
        let mut key = hash::entry(salt, 0);
        for input in memo.inputs {
            let cell = match *input {
                Input::Var(variable) if !self.primed => self.visible[variable as usize],
                Input::Var(variable) | Input::Next(variable) => self.next_cell(variable),
                Input::Slot { depth, slot } => self.known_argument(frame.up(memo.depth - depth), slot)?.into(),
            };
            if cell.is_empty() {
                return None;
            }
            salt += 1;
            key = key.wrapping_add(hash::entry(salt, cell.hash()));
        }
        Some(key)
    }

    /// The value in a slot, if it has been computed and its hash tells all about it.
    #[inline]
    fn known_argument(&self, frame: Frame, slot: u32) -> Option<Value> {
        let value = match frame.argument(slot) {
            Argument::Value(value) => value,
            Argument::Deferred(cache, ..) => cache.get(self.steady_stamp)?,
        };
        (!value.is_loose() || value.is_permanent()).then_some(value)
    }

    /// For a predicate that makes no calls.
    pub(super) fn recall_truth(&mut self, memo: &Memo<'p>, frame: Frame) -> Res<Value> {
        let Some(key) = self.key(memo, frame) else {
            return self.eval(memo.body, frame);
        };
        let known = self.memos.truth(key);
        self.memos.count(memo, known.is_some());
        if let Some(truth) = known {
            return Ok(Value::bool(truth));
        }
        let truth = self.test(memo.body, frame)?;
        self.memos.set_truth(key, truth);
        Ok(Value::bool(truth))
    }

    pub(super) fn recall_value(&mut self, memo: &Memo<'p>, frame: Frame) -> Res<Value> {
        let Some(key) = self.key(memo, frame) else {
            return self.eval(memo.body, frame);
        };
        let entry = self.memos.values.get(key).filter(|entry| entry.key == key);
        self.memos.count(memo, entry.is_some());
        // A hit stands for the calls that it spares, so that it never gets a recursion under the limit.
        let usable =
            |entry: &Entry| entry.generation >= self.arena.generation() && self.depth + entry.calls <= CALL_DEPTH_LIMIT;
        if let Some(entry) = entry.filter(usable) {
            self.deepest = self.deepest.max(self.depth + entry.calls);
            return Ok(entry.value);
        }
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let result = self.eval(memo.body, frame);
        let calls = self.deepest - self.depth;
        self.deepest = self.deepest.max(outer);
        let mut value = result?;
        if value.is_loose() {
            return Ok(value);
        }
        // A result that is wanted again after its arena has gone is worth keeping for good.
        if entry.is_some() {
            value = self.shared(value).unwrap_or(value);
        }
        let generation = if value.is_permanent() {
            ALWAYS
        } else {
            self.arena.keep();
            self.arena.generation()
        };
        self.memos.values.set(key, Some(Entry { key, value, generation, calls }));
        Ok(value)
    }

    #[inline]
    pub(super) fn recall_membership(
        &mut self,
        set: Value,
        element: Value,
        decide: impl FnOnce(&mut Self) -> Res<bool>,
    ) -> Res<bool> {
        let key = hash::entry(set.hash(), element.hash());
        if let Some(truth) = self.memos.truth(key) {
            return Ok(truth);
        }
        let truth = decide(self)?;
        self.memos.set_truth(key, truth);
        Ok(truth)
    }
}
