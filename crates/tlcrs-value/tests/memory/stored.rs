//! The stored form of values.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tlcrs_value::{Datum, Decoder, Encoder, Heap, Kind, Value};

use crate::maker::{Maker, for_each_seed, owned, seeds, with_maker};

fn encoded(maker: &mut Maker, values: &[Value], sharing: bool) -> Vec<u64> {
    let (mut encoder, mut words) = (Encoder::new(maker.heap, values.len(), sharing), Vec::new());
    encoder.encode(&mut Vec::from_iter(values.iter().copied().map(Some)), &mut words);
    words
}

/// The values that the words hold, unless reading them panics.
fn decoded(heap: &Heap, words: &[u64], count: usize) -> Option<Vec<(Datum, u64)>> {
    heap.with_arena(|arena, heap| {
        let mut decoder = Decoder::new(words, heap);
        let read = || Vec::from_iter((0..count).filter_map(|_| decoder.read(arena)));
        catch_unwind(AssertUnwindSafe(read)).ok().map(|values| owned(&values))
    })
}

#[test]
fn a_stored_state_outlives_the_arena() {
    for random in seeds() {
        let heap = Heap::default();
        let (expected, words) = with_maker(&heap, random, |maker| {
            let (values, sharing) = (maker.any(5), maker.random.bool());
            (owned(&values), encoded(maker, &values, sharing))
        });
        assert_eq!(decoded(&heap, &words, 5), Some(expected));
    }
}

#[test]
fn words_that_are_cut_short_panic() {
    for_each_seed(|maker| {
        let value = maker.temporary();
        let words = encoded(maker, &[value], false);
        assert_eq!(decoded(maker.heap, &words[..maker.random.usize(..words.len())], 1), None);
    });
}

#[test]
fn integers_of_any_size_read_back() {
    let heap = Heap::default();
    let numbers = (0..59).flat_map(|bits| [(1 << bits) - 1, 1 << bits, -(1 << bits), -(1 << bits) - 1]);
    let values = Vec::from_iter(numbers.filter_map(Value::int));
    let mut words = Vec::new();
    Encoder::new(&heap, 0, false).encode(&mut Vec::from_iter(values.iter().copied().map(Some)), &mut words);
    assert_eq!(decoded(&heap, &words, values.len()), Some(owned(&values)));
}

#[test]
fn forged_words_panic() {
    let heap = Heap::default();
    let (one, address) = (Value::count(1).bits() as u32, heap.string("a").bits());
    let node = |kind: Kind| (kind as u32) << 2;
    let read = |codes: &[u32]| {
        let pair = |pair: &[u32]| bytemuck::cast([pair[0], pair.get(1).copied().unwrap_or(0)]);
        decoded(&heap, &Vec::from_iter(codes.chunks(2).map(pair)), 1)
    };
    assert!(read(&[node(Kind::Tuple), 1, 0, 0, one]).is_some(), "this is how a node is laid out");
    let forgeries: [(&str, &[u32]); 6] = [
        ("an address as a large integer", &[node(Kind::Int), address as u32, (address >> 32) as u32]),
        ("a number that the heap has not given", &[1 << 2 | 3]),
        ("no domain", &[node(Kind::Map), 1, 0, 0, 0, one]),
        ("too few keys", &[node(Kind::Map), 1, 0, 0, node(Kind::Set), 0, 0, 0, 0, 0, one]),
        ("no item", &[node(Kind::Tuple), 1, 0, 0, 0]),
        ("too few items", &[node(Kind::Tuple), 1000, 0, 0, one]),
    ];
    for (what, codes) in forgeries {
        assert_eq!(read(codes), None, "{what}");
    }
    // A string's text or a thunk's result would be read from memory that the node does not have.
    for tag in (2..16).filter(|tag| !(Kind::Set as u32..=Kind::Map as u32).contains(tag)) {
        assert_eq!(read(&[tag << 2, 1, 0, 0, one, one, one]), None, "a node with the tag {tag}");
    }
}
