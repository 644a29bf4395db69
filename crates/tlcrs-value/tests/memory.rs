//! Seeded tests of all that handles raw memory, against values as plain owned trees. They are small
//! enough to run under a sanitizer or Valgrind.
#![allow(unsafe_code)]

use fastrand::Rng;
use tlcrs_value::{Arena, Cell, Datum, Edit, Encoder, Heap, Value, decode};

const SEEDS: u64 = 200;

struct Maker<'h> {
    heap: &'h Heap,
    arena: Arena,
    random: Rng,
}

fn for_each_seed(test: impl Fn(&mut Maker)) {
    for seed in 0..SEEDS {
        test(&mut Maker { heap: &Heap::default(), arena: Arena::default(), random: Rng::with_seed(seed) });
    }
}

impl Maker<'_> {
    /// The values of one shape can be compared. Each pair of its bits gives a level, lowest first.
    fn value(&mut self, shape: u8) -> Value {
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
    fn values(&mut self, shape: u8) -> Vec<Value> {
        let most = if shape < 4 && self.random.usize(..8) == 0 { 150 } else { 4 };
        (0..self.random.usize(..most)).map(|_| self.value(shape)).collect()
    }

    fn set(&mut self, shape: u8) -> Value {
        let mut elements = self.values(shape);
        self.arena.set(&mut elements).unwrap()
    }

    fn function(&mut self, shape: u8) -> Value {
        let results = self.values(shape);
        let mut entries: Vec<_> = results.into_iter().map(|it| (Value::count(self.random.usize(..5)), it)).collect();
        self.arena.function_of(&mut entries).unwrap()
    }

    fn any(&mut self, count: usize) -> Vec<Value> {
        let shapes: Vec<_> = (0..count).map(|_| self.random.u8(..64)).collect();
        shapes.into_iter().map(|shape| self.value(shape)).collect()
    }

    /// Frees the arena's memory, so that a checker of memory sees any later use of it.
    fn drop_arena(&mut self) {
        self.arena = Arena::default();
    }
}

fn owned(values: &[Value]) -> Vec<(Datum, u64)> {
    values.iter().map(|&value| (Datum::of(value), value.hash())).collect()
}

#[test]
fn hashes_and_the_order_tell_the_same_values_apart() {
    for_each_seed(|maker| {
        let shape = maker.random.u8(..64);
        let values: Vec<_> = (0..8).map(|_| maker.value(shape)).collect();
        for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let (equal, order) = (Datum::of(a) == Datum::of(b), a.compare(b).unwrap());
            assert_eq!([a.hash() == b.hash(), a.same(b), a.equals(b).unwrap(), order.is_eq()], [equal; 4], "{a}, {b}");
            assert_eq!(order, b.compare(a).unwrap().reverse());
        }
    });
}

#[test]
fn set_operations_agree_with_lists() {
    for_each_seed(|maker| {
        let shape = maker.random.u8(..16);
        let (a, b) = (maker.set(shape), maker.set(shape));
        let b = if maker.random.bool() { maker.heap.intern(b).unwrap() } else { b };
        let is_in_b = |&element: &Value| b.items().iter().any(|&other| Datum::of(other) == Datum::of(element));
        let (mut shared, mut own): (Vec<_>, Vec<_>) = a.items().iter().copied().partition(is_in_b);
        let arena = &mut maker.arena;
        let found = [arena.intersection(a, b), arena.difference(a, b), arena.union(a, b)].map(Result::unwrap);
        let expected = [&mut shared, &mut own, &mut [a.items(), b.items()].concat()].map(|it| arena.set(it).unwrap());
        assert_eq!(owned(&found), owned(&expected));
    });
}

#[test]
fn a_permanent_copy_outlives_the_arena() {
    for_each_seed(|maker| {
        let values = maker.any(6);
        let (expected, heap) = (owned(&values), maker.heap);
        let copy = || values.iter().map(|&value| heap.intern(value).unwrap()).collect::<Vec<_>>();
        let (ours, theirs) = std::thread::scope(|scope| {
            let other = scope.spawn(copy);
            (copy(), other.join().unwrap())
        });
        maker.drop_arena();
        assert_eq!(ours, theirs, "each is stored once");
        assert_eq!(owned(&ours), expected);
    });
}

#[test]
fn threads_that_fill_a_heap_together_get_one_copy_of_each_value() {
    let heap = Heap::default();
    let fill = || {
        let mut arena = Arena::default();
        (0..5000).map(|n| heap.intern(arena.tuple(&[Value::count(n)])).unwrap()).collect::<Vec<_>>()
    };
    let copies = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(fill)).map(|thread| thread.join().unwrap()));
    let bytes = heap.bytes();
    let again = fill();
    assert!(again.iter().enumerate().all(|(n, tuple)| tuple.items() == [Value::count(n)]));
    assert!(copies.iter().all(|copy| *copy == again));
    assert_eq!(heap.bytes(), bytes);
}

#[test]
fn a_release_spares_what_is_older_or_kept() {
    for_each_seed(|maker| {
        let mut alive = Vec::new();
        for _ in 0..6 {
            let (mark, mut values) = (maker.arena.mark(), maker.any(2));
            // At times larger than a chunk.
            maker.arena.allocate(maker.random.usize(..50_000));
            if maker.random.bool() {
                maker.arena.keep();
                alive.push((owned(&values), std::mem::take(&mut values)));
            }
            maker.any(2);
            // SAFETY: of what was made since the mark, only what was kept is used again.
            unsafe { maker.arena.release(mark) };
        }
        for (expected, values) in alive {
            assert_eq!(owned(&values), expected);
        }
        // SAFETY: the values above are not used again.
        unsafe { maker.arena.reset() };
        let large = maker.arena.interval(1, 20_000);
        assert!(large.items().iter().zip(1..).all(|(item, n)| item.as_int() == Some(n)));
    });
}

#[test]
fn a_release_goes_back_across_chunks() {
    for_each_seed(|maker| {
        let older = maker.any(2);
        let (expected, mark, used) = (owned(&older), maker.arena.mark(), maker.arena.used());
        for _ in 0..3 {
            (0..4).for_each(|_| _ = maker.arena.interval(1, maker.random.i64(0..20_000)));
            // SAFETY: the intervals are not used.
            unsafe { maker.arena.release(mark) };
            assert_eq!(maker.arena.used(), used);
        }
        assert_eq!(owned(&older), expected);
    });
}

#[test]
fn a_copy_in_another_arena_outlives_the_first() {
    for_each_seed(|maker| {
        let (values, mut other) = (maker.any(4), Arena::default());
        let (expected, copies): (_, Vec<_>) = (owned(&values), values.iter().map(|&value| other.copy(value)).collect());
        maker.drop_arena();
        assert_eq!(owned(&copies), expected);
    });
}

#[test]
fn deferred_edits_have_the_hash_and_the_value_of_immediate_ones() {
    for_each_seed(|maker| {
        let (shape, is_set) = (maker.random.u8(..16), maker.random.bool());
        let mut value = if is_set { maker.set(shape) } else { maker.function(shape) };
        let mut cell = Cell::from(value);
        for _ in 0..8 {
            let (new, at) = (maker.value(shape), maker.random.choice(0..value.items().len()));
            let edit;
            (edit, value) = match (is_set, at, maker.random.bool()) {
                (false, None, _) => return,
                (false, Some(at), _) => (Edit::Put(at as u32, new), maker.arena.update(value, at, new)),
                (true, Some(at), true) => {
                    let old = value.items()[at];
                    (Edit::Remove(old), maker.arena.remove(value, old).unwrap())
                }
                (true, ..) => (Edit::Add(new), maker.arena.insert(value, new).unwrap()),
            };
            cell = maker.arena.defer(cell, edit, cell.shift(edit));
            assert_eq!(cell.hash(), value.hash());
            if maker.random.bool() {
                assert_eq!(owned(&[maker.arena.build(cell).unwrap()]), owned(&[value]));
            }
        }
    });
}

#[test]
fn a_stored_state_outlives_the_arena() {
    for_each_seed(|maker| {
        let values = maker.any(5);
        let (expected, mut words) = (owned(&values), Vec::new());
        let mut encoder = Encoder::new(maker.heap, values.len(), maker.random.bool());
        for (variable, &value) in values.iter().enumerate() {
            encoder.encode(variable, value, &mut words);
        }
        maker.drop_arena();
        let mut cells = [Cell::EMPTY; 5];
        // SAFETY: the encoder wrote these words for five variables, and its heap is still there.
        unsafe { decode(&words, &mut maker.arena, &mut cells) };
        assert_eq!(owned(&cells.map(|cell| cell.value().unwrap())), expected);
    });
}
