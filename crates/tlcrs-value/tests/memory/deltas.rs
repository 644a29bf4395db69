//! Deferred edits, against immediate ones.

use tlcrs_value::{Datum, Delta, Edit, Value};

use crate::maker::{Maker, for_each_seed, owned};

/// A set or a function after each of some random edits, as a delta and as a value.
fn history<'v>(maker: &mut Maker<'_, 'v>) -> Vec<(Delta<'v>, Value<'v>)> {
    let (shape, is_set) = (maker.random.u8(..16), maker.random.bool());
    let mut value = if is_set { maker.set(shape) } else { maker.function(shape) };
    let mut delta = Delta::from(value);
    // With few to choose from, edits often undo or repeat each other.
    let pool = [(); 3].map(|()| maker.value(shape));
    let mut history = vec![(delta, value)];
    for _ in 0..8 {
        let at = maker.random.choice(0..value.items().len());
        let new = maker.random.choice(pool).unwrap();
        let operand = at.filter(|_| maker.random.bool()).map_or(new, |at| value.items()[at]);
        let edit;
        (edit, value) = match (is_set, at, maker.random.bool()) {
            (false, None, _) => break,
            (false, Some(at), _) => (Edit::Put(at as u32, operand), maker.arena.update(value, at, operand)),
            (true, _, true) => (Edit::Remove(operand), maker.arena.remove(value, operand).unwrap()),
            (true, _, false) => (Edit::Add(operand), maker.arena.insert(value, operand).unwrap()),
        };
        delta = maker.arena.defer(delta, edit, delta.shift(edit));
        history.push((delta, value));
    }
    history
}

#[test]
fn deferred_edits_have_the_hash_and_the_value_of_immediate_ones() {
    for_each_seed(|maker| {
        let mut history = history(maker);
        maker.random.shuffle(&mut history);
        for (delta, value) in history {
            assert_eq!(delta.hash(), value.hash());
            assert_eq!(owned(&[maker.arena.build(delta)]), owned(&[value]));
        }
    });
}

#[test]
fn a_delta_stands_for_what_it_builds_and_nothing_else() {
    for_each_seed(|maker| {
        let (ours, others) = (history(maker), history(maker));
        for &(delta, _) in &ours {
            let built = Datum::of(maker.arena.build(delta));
            for &(_, value) in ours.iter().chain(&others) {
                let equal = built == Datum::of(value);
                assert_eq!(delta.stands_for(value), equal, "{built}, {value}");
                assert_eq!(delta.stands_for(maker.heap.intern(value).unwrap()), equal, "{built}, {value}");
            }
        }
    });
}

#[test]
fn a_delta_does_not_stand_for_another_value_with_its_hash() {
    for_each_seed(|maker| {
        let (ours, others) = (history(maker), history(maker));
        for steps in ours.windows(2) {
            let ((base, _), (delta, built)) = (steps[0], steps[1]);
            let edit = delta.edits().next().unwrap();
            for &(_, value) in ours.iter().chain(&others) {
                let colliding = maker.arena.defer(base, edit, value.hash().wrapping_sub(base.hash()));
                assert_eq!(colliding.stands_for(value), Datum::of(built) == Datum::of(value), "{built}, {value}");
            }
        }
    });
}
