//! Binding the slots of a frame.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tlcrs_value::{Arena, Frame, Heap, Value};

use crate::maker::{Maker, for_each_seed, owned};

const SIZE: u32 = 10;

fn contents<'v>(frame: Frame<'v>, arena: &Arena<'v>) -> Vec<Value<'v>> {
    (0..SIZE).map(|slot| frame.get(arena, slot)).collect()
}

/// Binds a random range of slots to values of an inner scope, and so on `depth` times.
fn bind_at_random<'v>(maker: &mut Maker<'_, 'v>, frame: Frame<'v>, depth: u32) {
    let before = contents(frame, maker.arena);
    maker.scope(|maker, _| {
        let first = maker.random.u32(..SIZE);
        let count = maker.random.u32(..=SIZE - first);
        let (new, mut expected) = (maker.any(count as usize), before.clone());
        expected[first as usize..][..new.len()].copy_from_slice(&new);
        let copy = Frame::bind(frame, maker.arena.scope(), first, count, |slots| {
            new.iter().enumerate().for_each(|(at, &value)| slots.set(at, value));
            if depth > 0 {
                bind_at_random(maker, frame, depth - 1);
            }
            assert_eq!(contents(frame, maker.arena), expected);
            Frame::copy(frame, maker.arena)
        });
        assert_eq!(contents(copy, maker.arena), expected, "a copy has slots of its own");
    });
    assert_eq!(contents(frame, maker.arena), before);
}

#[test]
fn a_binding_ends_with_its_call() {
    for_each_seed(|maker| {
        let mut values = maker.any(4);
        let frame = Frame::new(maker.arena, SIZE, &values);
        values.resize(SIZE as usize, Value::FALSE);
        let expected = owned(&values);
        bind_at_random(maker, frame, 3);
        assert_eq!(owned(&contents(frame, maker.arena)), expected);
    });
}

#[test]
fn a_binding_ends_with_a_panic() {
    Heap::default().with_arena(|arena, _| {
        let frame = Frame::new(arena, 2, &[Value::count(1), Value::count(2)]);
        let past_the_binding =
            || frame.bind_one(arena.scope(), 0, |slots| (0..2).for_each(|at| slots.set(at, Value::TRUE)));
        assert!(catch_unwind(AssertUnwindSafe(past_the_binding)).is_err());
        assert_eq!([0, 1].map(|slot| frame.get(arena, slot)), [1, 2].map(Value::count));
    });
}

#[test]
fn closures_and_thunks_keep_what_was_bound() {
    for_each_seed(|maker| {
        let (frame, value) = (Frame::new(maker.arena, 2, &[]), maker.temporary());
        let made = frame.bind_one(maker.arena.scope(), 1, |slots| {
            slots.set(0, value);
            [maker.arena.closure_over(5, frame), maker.arena.thunk(5, Some(frame))]
        });
        for closure in made {
            assert_eq!((closure.code(), closure.items()), (Some(5), &[Value::FALSE, value][..]));
            assert!(maker.heap.intern(closure).is_none());
        }
    });
}
