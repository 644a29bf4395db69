//! What a scope frees, and the ways of pinning it.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use tlcrs_value::{Delta, Edit, Heap, Within};

use crate::maker::{Maker, for_each_seed, owned};

/// Opens a scope that pins nothing, and checks that it is freed. It overwrites what was freed before.
fn scribble(maker: &mut Maker) {
    let used = maker.arena.used();
    maker.scope(|maker, _| {
        maker.any(2);
        (0..3).for_each(|_| maker.litter());
    });
    assert_eq!(maker.arena.used(), used);
}

/// Runs `work` two scopes down, with allocations and freed scopes on every side of it.
fn deep_inside<'v, T>(
    maker: &mut Maker<'_, 'v>,
    work: impl for<'s> FnOnce(&mut Maker<'_, 's>, Within<'s, 'v>) -> T,
) -> T {
    maker.litter();
    let result = maker.scope(|maker, _| {
        maker.litter();
        let result = maker.scope(|maker, _| {
            maker.litter();
            let result = work(maker, PhantomData);
            scribble(maker);
            result
        });
        scribble(maker);
        result
    });
    scribble(maker);
    result
}

/// Runs a test six times in one scope, which must be freed since no pin reaches beyond it.
fn in_a_freed_scope(test: impl Fn(&mut Maker)) {
    for_each_seed(|maker| {
        let older = maker.any(2);
        let (expected, used) = (owned(&older), maker.arena.used());
        maker.scope(|maker, _| (0..6).for_each(|_| test(maker)));
        assert_eq!(maker.arena.used(), used);
        assert_eq!(owned(&older), expected);
    });
}

#[test]
fn scopes_that_are_not_pinned_are_freed_across_chunks() {
    in_a_freed_scope(|maker| {
        let used = maker.arena.used();
        maker.scope(|maker, _| deep_inside(maker, |maker, _| _ = maker.temporary()));
        assert_eq!(maker.arena.used(), used);
    });
}

#[test]
fn an_exported_value_outlives_its_scope() {
    in_a_freed_scope(|maker| {
        let outer = maker.arena.outer();
        let (expected, value) = deep_inside(maker, |maker, _| {
            let value = maker.temporary();
            (owned(&[value]), maker.arena.export(outer, value))
        });
        assert_eq!(owned(&[value]), expected);
    });
}

#[test]
fn exporting_an_interned_value_pins_nothing() {
    in_a_freed_scope(|maker| {
        let (outer, used) = (maker.arena.outer(), maker.arena.used());
        let (expected, value) = maker.scope(|maker, _| {
            let value = maker.heap.intern(maker.temporary()).unwrap();
            (owned(&[value]), maker.arena.export(outer, value))
        });
        assert_eq!((owned(&[value]), maker.arena.used()), (expected, used));
    });
}

#[test]
fn the_value_of_an_older_thunk_outlives_its_scope() {
    in_a_freed_scope(|maker| {
        let thunk = maker.arena.thunk(0, None).as_thunk().unwrap();
        assert!(thunk.get(maker.arena).is_none());
        let expected = deep_inside(maker, |maker, _| {
            let value = maker.temporary();
            thunk.fill(maker.arena, value, 7);
            owned(&[value])
        });
        let (value, stamp) = thunk.get(maker.arena).unwrap();
        assert_eq!((owned(&[value]), stamp), (expected, 7));
    });
}

#[test]
fn what_is_built_for_an_older_delta_outlives_its_scope() {
    in_a_freed_scope(|maker| {
        let base = Delta::from(maker.temporary());
        let edit = Edit::Put(1, maker.temporary());
        let delta = maker.arena.defer(base, edit, base.shift(edit));
        let (expected, word) = deep_inside(maker, |maker, _| {
            let value = maker.arena.build(delta);
            (owned(&[value]), value.bits())
        });
        let value = maker.arena.build(delta);
        assert_eq!((owned(&[value]), value.bits()), (expected, word), "it is built once");
    });
}

#[test]
fn a_kept_value_outlives_every_scope() {
    for_each_seed(|maker| {
        let keep = |maker: &mut Maker| {
            let value = maker.temporary();
            (owned(&[value]), maker.arena.keep(value))
        };
        let all: Vec<_> = (0..6).map(|_| deep_inside(maker, |maker, _| keep(maker))).collect();
        for (expected, kept) in all {
            assert_eq!(owned(&[maker.arena.get(kept).unwrap()]), expected);
        }
    });
}

#[test]
fn what_is_kept_is_void_after_a_reset() {
    for_each_seed(|maker| {
        let used = maker.arena.used();
        let kept = deep_inside(maker, |maker, _| {
            let value = maker.temporary();
            maker.arena.keep(value)
        });
        assert!(maker.arena.get(kept).is_some());
        // SAFETY: no value from before is used again.
        unsafe { maker.arena.reset() };
        assert!(maker.arena.get(kept).is_none());
        assert_eq!(maker.arena.used(), used);
        let large = maker.arena.interval(1, 20_000);
        assert!(large.items().iter().zip(1..).all(|(item, n)| item.as_int() == Some(n)));
    });
}

#[test]
fn what_is_kept_is_void_in_another_arena() {
    let heap = Heap::default();
    let kept = heap.with_arena(|arena, _| {
        let value = arena.tuple(&[]);
        arena.keep(value)
    });
    assert!(heap.with_arena(|arena, _| arena.get(kept).is_none()));
}
