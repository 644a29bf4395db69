//! Order, hashes, set operations and interning.

use tlcrs_value::{Datum, Heap, Value};

use crate::maker::{for_each_seed, owned, seeds, with_maker};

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
        let arena = &mut *maker.arena;
        let found = [arena.intersection(a, b), arena.difference(a, b), arena.union(a, b)].map(Result::unwrap);
        let expected = [&mut shared, &mut own, &mut [a.items(), b.items()].concat()].map(|it| arena.set(it).unwrap());
        assert_eq!(owned(&found), owned(&expected));
    });
}

#[test]
fn an_interned_copy_outlives_the_arena() {
    for random in seeds() {
        let heap = Heap::default();
        let (expected, ours, handles) = with_maker(&heap, random, |maker| {
            let values = maker.any(6);
            std::thread::scope(|scope| {
                let other = scope.spawn({
                    let (values, heap) = (values.clone(), &heap);
                    move || values.into_iter().map(|value| heap.store(value).unwrap()).collect::<Vec<_>>()
                });
                let ours: Vec<_> = values.iter().map(|&value| heap.intern(value).unwrap()).collect();
                (owned(&values), ours, other.join().unwrap())
            })
        });
        assert_eq!(ours, Vec::from_iter(handles.into_iter().map(|handle| heap.load(handle))), "each is stored once");
        assert_eq!(owned(&ours), expected);
    }
}

#[test]
fn threads_that_fill_a_heap_together_get_one_copy_of_each_value() {
    let heap = Heap::default();
    let fill = || {
        heap.with_arena(|arena, _| {
            Vec::from_iter((0..5000).map(|n| heap.intern(arena.tuple(&[Value::count(n)])).unwrap()))
        })
    };
    let copies = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(fill)).map(|thread| thread.join().unwrap()));
    let bytes = heap.bytes();
    let again = fill();
    assert!(again.iter().enumerate().all(|(n, tuple)| tuple.items() == [Value::count(n)]));
    assert!(copies.iter().all(|copy| *copy == again));
    assert_eq!(heap.bytes(), bytes);
}
