//! The operations on values that each generated or new state pays for.

use std::hint::black_box;
use std::time::Instant;

use criterion::Criterion;
use tlcrs_value::{Arena, Delta, Edit, Encoder, Heap, Value};

/// How often an operation runs in one arena, so that reading the clock does not count.
const REPEATS: usize = 1_000;

/// What the operations work on.
struct Operands<'v> {
    /// A set of 20 messages.
    messages: Value<'v>,
    sent: Value<'v>,
    unsent: Value<'v>,
    /// An interned message.
    record: Value<'v>,
    field: Value<'v>,
    clocks: Value<'v>,
    encoder: Encoder<'v>,
}

impl<'v> Operands<'v> {
    fn new(arena: &mut Arena<'v>, heap: &'v Heap) -> Self {
        let mut elements: Vec<_> = (0..20).map(|n| message(heap, arena, 2 * n)).collect();
        let sent = message(heap, arena, 14);
        Self {
            messages: arena.set(&mut elements).expect("messages are comparable"),
            sent,
            unsent: message(heap, arena, 15),
            record: heap.intern(sent).expect("a message holds no closure"),
            field: heap.string("type"),
            clocks: arena.tuple(&[Value::count(0); 8]),
            encoder: Encoder::new(heap, 1, false),
        }
    }
}

/// `[from |-> n % 3, number |-> n, type |-> "vote"]`
fn message<'v>(heap: &'v Heap, arena: &mut Arena<'v>, n: usize) -> Value<'v> {
    let fields = [("from", Value::count(n % 3)), ("number", Value::count(n)), ("type", heap.string("vote"))];
    arena.function_of(&mut fields.map(|(name, value)| (heap.string(name), value))).expect("names are comparable")
}

/// Times an operation, which returns a word of its result.
fn repeat(
    criterion: &mut Criterion,
    name: &str,
    mut operation: impl for<'v> FnMut(&mut Arena<'v>, &mut Operands<'v>) -> u64,
) {
    let heap = Heap::default();
    let mut time = || {
        heap.with_arena(|arena, heap| {
            let (mut operands, start) = (Operands::new(arena, heap), Instant::now());
            (0..REPEATS).for_each(|_| _ = black_box(operation(arena, black_box(&mut operands))));
            start.elapsed()
        })
    };
    criterion.bench_function(&format!("{name}, {REPEATS} times"), |bencher| {
        bencher.iter_custom(|rounds| (0..rounds).map(|_| time()).sum());
    });
}

fn main() {
    let (criterion, mut words) = (&mut Criterion::default().configure_from_args(), Vec::new());
    let one = Value::count(1);
    repeat(criterion, "read a field", |_, on| on.record.get(on.field).map_or(0, Value::bits));
    repeat(criterion, "find a message among 20", |_, on| on.messages.has(on.sent).map_or(0, u64::from));
    repeat(criterion, "hash a set with one more message", |_, on| Delta::from(on.messages).shift(Edit::Add(on.unsent)));
    repeat(criterion, "build that set", |arena, on| arena.insert(on.messages, on.unsent).map_or(0, Value::bits));
    repeat(criterion, "hash an EXCEPT", |_, on| Delta::from(on.clocks).shift(Edit::Put(3, one)));
    repeat(criterion, "build an EXCEPT", |arena, on| arena.update(on.clocks, 3, one).bits());
    repeat(criterion, "store 20 messages in line", |_, on| {
        words.clear();
        on.encoder.encode(&mut [Some(on.messages)], &mut words);
        words.len() as u64
    });
    criterion.final_summary();
}
