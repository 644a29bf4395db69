//! The operations on values that each generated or new state pays for.

use std::hint::black_box;

use criterion::{BatchSize, Criterion};
use tlcrs_value::{Arena, Cell, Edit, Encoder, Heap, Value};

/// How often an operation runs in one arena, so that making the arena does not count.
const REPEATS: usize = 1_000;

/// `[from |-> n % 3, number |-> n, type |-> "vote"]`
fn message(heap: &Heap, arena: &mut Arena, n: usize) -> Value {
    let fields = [("from", Value::count(n % 3)), ("number", Value::count(n)), ("type", heap.string("vote"))];
    arena.function_of(&mut fields.map(|(name, value)| (heap.string(name), value))).expect("names are comparable")
}

fn repeat<T>(criterion: &mut Criterion, name: &str, mut operation: impl FnMut(&mut Arena) -> T) {
    let mut run = |arena: &mut Arena| (0..REPEATS).for_each(|_| _ = black_box(operation(arena)));
    criterion.bench_function(&format!("{name}, {REPEATS} times"), |bencher| {
        bencher.iter_batched_ref(Arena::default, &mut run, BatchSize::PerIteration);
    });
}

fn main() {
    let (heap, mut arena) = (Heap::default(), Arena::default());
    let mut elements: Vec<_> = (0..20).map(|n| message(&heap, &mut arena, 2 * n)).collect();
    let messages = arena.set(&mut elements).expect("messages are comparable");
    let (sent, unsent) = (message(&heap, &mut arena, 14), message(&heap, &mut arena, 15));
    let record = heap.intern(sent).expect("a message holds no closure");
    let (field, clocks) = (heap.string("type"), arena.tuple(&[Value::count(0); 8]));
    let (mut encoder, mut words) = (Encoder::new(&heap, 1, false), Vec::new());

    let criterion = &mut Criterion::default().configure_from_args();
    repeat(criterion, "read a field", |_| black_box(record).get(field));
    repeat(criterion, "find a message among 20", |_| black_box(messages).has(sent));
    repeat(criterion, "hash a set with one more message", |_| Cell::from(black_box(messages)).shift(Edit::Add(unsent)));
    repeat(criterion, "build that set", |arena| arena.insert(black_box(messages), unsent));
    repeat(criterion, "hash an EXCEPT", |_| Cell::from(black_box(clocks)).shift(Edit::Put(3, Value::count(1))));
    repeat(criterion, "build an EXCEPT", |arena| arena.update(black_box(clocks), 3, Value::count(1)));
    repeat(criterion, "store 20 messages in line", |_| {
        words.clear();
        encoder.encode(0, black_box(messages), &mut words)
    });
    criterion.final_summary();
}
