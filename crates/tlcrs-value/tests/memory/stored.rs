//! The stored form of values.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tlcrs_value::{Datum, Encoder, Heap, Kind, Value, decode};

use crate::maker::{Maker, for_each_seed, owned, seeds, with_maker};

fn encoded(maker: &mut Maker, values: &[Value], sharing: bool) -> Vec<u64> {
    let (mut encoder, mut words) = (Encoder::new(maker.heap, values.len(), sharing), Vec::new());
    for (variable, &value) in values.iter().enumerate() {
        encoder.encode(variable, value, &mut words);
    }
    words
}

/// The values that the words hold, unless reading them panics.
fn decoded(heap: &Heap, mut words: &[u64], count: usize) -> Option<Vec<(Datum, u64)>> {
    heap.with_arena(|arena, heap| {
        let read = || Vec::from_iter((0..count).filter_map(|_| decode(&mut words, heap, arena)));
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
fn forged_words_panic() {
    let heap = Heap::default();
    let (one, address) = (Value::count(1).bits(), heap.string("a").bits());
    let node = |tag: u64, len: u64| (len << 4 | tag) << 4;
    let (tuple, map) = (Kind::Tuple as u64, Kind::Map as u64);
    assert!(decoded(&heap, &[node(tuple, 1), 0, 0, one], 1).is_some(), "this is how a node is laid out");
    let forgeries: [(&str, &[u64]); 6] = [
        ("an address", &[address]),
        ("a number that the heap has not given", &[1 << 4 | Kind::Str as u64]),
        ("an address as a domain", &[node(map, 1), 0, address, one]),
        ("no domain", &[node(map, 1), 0, 0, one]),
        ("no item", &[node(tuple, 1), 0, 0, 0]),
        ("too few items", &[node(tuple, 1000), 0, 0, one]),
    ];
    for (what, words) in forgeries {
        assert_eq!(decoded(&heap, words, 1), None, "{what}");
    }
    // A string's text or a thunk's result would be read from memory that the node does not have.
    for tag in (0..16).filter(|tag| !(Kind::Set as u64..=map).contains(tag)) {
        assert_eq!(decoded(&heap, &[node(tag, 1), 0, 0, one], 1), None, "a node with the tag {tag}");
    }
}
