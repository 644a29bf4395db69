//! Random values, and scopes to make them in.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use fastrand::Rng;
use tlcrs_value::{Arena, Datum, Heap, Value, Within};

const SEEDS: u64 = 200;

pub struct Maker<'a, 'v> {
    pub heap: &'v Heap,
    pub arena: &'a mut Arena<'v>,
    pub random: Rng,
}

pub fn seeds() -> impl Iterator<Item = Rng> {
    (0..SEEDS).map(Rng::with_seed)
}

/// Runs `work` with an arena that is then dropped, so that a checker of memory sees any later use of it.
pub fn with_maker<T>(heap: &Heap, random: Rng, work: impl FnOnce(&mut Maker) -> T) -> T {
    heap.with_arena(|arena, heap| work(&mut Maker { heap, arena, random }))
}

pub fn for_each_seed(test: impl Fn(&mut Maker)) {
    seeds().for_each(|random| with_maker(&Heap::default(), random, &test));
}

pub fn owned(values: &[Value]) -> Vec<(Datum, u64)> {
    values.iter().map(|&value| (Datum::of(value), value.hash())).collect()
}

impl<'v> Maker<'_, 'v> {
    /// The values of one shape can be compared. Each pair of its bits gives a level, lowest first.
    pub fn value(&mut self, shape: u8) -> Value<'v> {
        let n = self.random.usize(..60);
        let value = match (shape >> 2, shape & 3) {
            (0, 0) => Value::int(n as i64 - 30).unwrap(),
            (0, 1) => Value::bool(n < 30),
            (0, 2) => self.heap.string(&"é".repeat(n)),
            (0, _) => self.heap.model_value(&format!("m{n}")),
            (inner, 0 | 1) => self.set(inner),
            (inner, 2) => {
                let items = self.values(inner);
                self.arena.tuple(&items)
            }
            (inner, _) => self.function(inner),
        };
        match self.random.usize(..8) {
            0 => self.heap.intern(value).unwrap(),
            1 => self.heap.intern_part(value).unwrap(),
            _ => value,
        }
    }

    /// At times more than a set goes through one by one.
    pub fn values(&mut self, shape: u8) -> Vec<Value<'v>> {
        let most = if shape < 4 && self.random.usize(..8) == 0 { 150 } else { 4 };
        (0..self.random.usize(..most)).map(|_| self.value(shape)).collect()
    }

    pub fn set(&mut self, shape: u8) -> Value<'v> {
        let mut elements = self.values(shape);
        self.arena.set(&mut elements).unwrap()
    }

    pub fn function(&mut self, shape: u8) -> Value<'v> {
        let results = self.values(shape);
        let mut entries: Vec<_> = results.into_iter().map(|it| (Value::count(self.random.usize(..5)), it)).collect();
        self.arena.function_of(&mut entries).unwrap()
    }

    pub fn any(&mut self, count: usize) -> Vec<Value<'v>> {
        let shapes: Vec<_> = (0..count).map(|_| self.random.u8(..64)).collect();
        shapes.into_iter().map(|shape| self.value(shape)).collect()
    }

    /// A value that lies in the arena.
    pub fn temporary(&mut self) -> Value<'v> {
        let items = self.any(2);
        self.arena.tuple(&items)
    }

    /// Overwrites free memory: none, a little, or more than a chunk.
    pub fn litter(&mut self) {
        let most = self.random.choice([0, 100, 100, 80_000]).unwrap();
        self.arena.alloc_slice(&vec![0xff_u8; self.random.usize(..=most)]);
    }

    /// Runs `work` in a scope of its own.
    pub fn scope<T>(&mut self, work: impl for<'s> FnOnce(&mut Maker<'_, 's>, Within<'s, 'v>) -> T) -> T {
        // SAFETY: the scope is closed below.
        let mark = unsafe { self.arena.open() };
        let result = work(self, PhantomData);
        // SAFETY: `work` takes any lifetime, so its result holds no value of the scope.
        unsafe { self.arena.close(mark) };
        result
    }
}
