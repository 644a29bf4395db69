//! Bags and BagsExt.

use std::cmp::Ordering;

use smallvec::SmallVec;
use tlcrs_value::Value;

use super::Native;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("EmptyBag", 0, |machine, _| Ok(machine.arena.tuple(&[]))),
    Native::strict("IsABag", 1, |machine, args| match args[0].is_scalar() || args[0].is_set() {
        true => Ok(Value::FALSE),
        false => Ok(Value::bool(has_positive_counts(machine.finite_function(args[0])?))),
    }),
    Native::strict("BagToSet", 1, |machine, args| machine.domain(args[0])),
    Native::strict("SetToBag", 1, |machine, args| {
        let set = machine.listed(args[0])?;
        let ones = SmallVec::<[Value; 16]>::from_elem(Value::count(1), set.items().len());
        Ok(machine.arena.function(set, &ones))
    }),
    Native::strict("BagIn", 2, |machine, args| Ok(Value::bool(copies(machine, args[0], args[1])? > 0))),
    Native::strict("CopiesIn", 2, |machine, args| {
        let count = copies(machine, args[0], args[1])?;
        machine.whole(count.into())
    }),
    Native::strict("BagCardinality", 1, |machine, args| {
        let bag = machine.finite_function(args[0])?;
        if !has_positive_counts(bag) {
            let fail = machine.bad_argument("a bag", bag);
            let template = "Applying BagCardinality to the following value,\nwhich is not a bag:\n{}";
            return Err(machine.tlc_says(fail, template, &[bag]));
        }
        machine.sum(bag.items())
    }),
    Native::strict("\\oplus", 2, |machine, args| add(machine, args[0], args[1])),
    Native::strict("\\ominus", 2, subtract),
    Native::strict("\\sqsubseteq", 2, |machine, args| {
        let (small, large) = (machine.finite_function(args[0])?, machine.finite_function(args[1])?);
        for (element, count) in small.entries() {
            if machine.integer(count)? > copies(machine, element, large)? {
                return Ok(Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }),
    Native::strict("BagUnion", 1, |machine, args| {
        let mut entries = Vec::new();
        for &bag in machine.elements(args[0])? {
            entries.extend(machine.finite_function(bag)?.entries());
        }
        machine.bag_of(&entries)
    }),
    Native::strict("BagOfAll", 2, |machine, args| {
        let mut entries: Vec<_> = machine.finite_function(args[1])?.entries().collect();
        for (element, _) in &mut entries {
            let image = machine.apply_operator(args[0], &[*element])?;
            *element = machine.settle(image)?;
        }
        machine.bag_of(&entries)
    }),
    Native::strict("FoldBag", 3, |machine, args| {
        let mut folded = args[1];
        let bag = machine.finite_function(args[2]);
        let bag = bag.map_err(|fail| machine.tlc_wants(fail, "third argument of FoldBag", "a bag", args[2]))?;
        for (element, count) in bag.entries() {
            if machine.integer(count)? <= 0 {
                let fail = machine.bad_argument("a bag", bag);
                let template =
                    "Applying FoldBag to the following value,\nwhich is not an element of Nat:\n{} (in: {}:>{})";
                return Err(machine.tlc_says(fail, template, &[count, element, count]));
            }
            for _ in 0..machine.integer(count)? {
                folded = machine.apply_operator(args[0], &[folded, element])?;
            }
        }
        Ok(folded)
    }),
];

type Buffer = SmallVec<[Value; 32]>;

impl Machine<'_> {
    /// The bag with these numbers of copies. Those of equal elements add up.
    pub(super) fn bag_of(&mut self, entries: &[(Value, Value)]) -> Res<Value> {
        self.spend(entries.len())?;
        let mut elements: Buffer = entries.iter().map(|entry| entry.0).collect();
        let domain = self.arena.set(&mut elements);
        let domain = self.compared(domain)?;
        let mut counts = Buffer::from_elem(Value::count(0), domain.items().len());
        for &(element, count) in entries {
            let (Ok(at) | Err(at)) = self.compared(domain.search(element))?;
            counts[at] = self.sum(&[counts[at], count])?;
        }
        Ok(self.arena.function(domain, &counts))
    }
}

fn has_positive_counts(function: Value) -> bool {
    function.items().iter().all(|count| count.as_int().is_some_and(|n| n > 0))
}

/// An argument that must be a bag, in listed form.
fn bag_argument(machine: &mut Machine, place: &str, value: Value) -> Res<Value> {
    match machine.finite_function(value)? {
        bag if has_positive_counts(bag) => Ok(bag),
        other => Err(machine.wrong_argument(place, "a bag", other)),
    }
}

fn copies(machine: &mut Machine, element: Value, bag: Value) -> Res<i64> {
    if let Some(count) = machine.lookup(bag, element)? {
        return machine.integer(count);
    }
    // An element that cannot be compared with those of the bag is an error, as it is for `\in`.
    let domain = machine.domain(bag)?;
    machine.contains(domain, element).map(|_| 0)
}

fn add(machine: &mut Machine, a: Value, b: Value) -> Res<Value> {
    let a = bag_argument(machine, "first argument of (+)", a)?;
    let b = bag_argument(machine, "second argument of (+)", b)?;
    if let &[count] = b.items() {
        let Some(at) = a.slot(b.key(0)) else {
            let grown = machine.arena.merge(a, b);
            return machine.compared(grown);
        };
        let total = machine.sum(&[a.items()[at], count])?;
        return Ok(machine.arena.update(a, at, total));
    }
    let (mut left, mut right) = (a.entries().peekable(), b.entries().peekable());
    let (mut elements, mut counts) = (Buffer::new(), Buffer::new());
    loop {
        let order = match (left.peek(), right.peek()) {
            (Some(ours), Some(theirs)) => machine.compared(ours.0.compare(theirs.0))?,
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (element, count) = match (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())) {
            (Some((element, ours)), Some((_, theirs))) => (element, machine.sum(&[ours, theirs])?),
            (Some(entry), None) | (None, Some(entry)) => entry,
            (None, None) => break,
        };
        elements.push(element);
        counts.push(count);
    }
    let domain = machine.arena.sorted_set(&elements);
    Ok(machine.arena.function(domain, &counts))
}

fn subtract(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (a, b) = (machine.finite_function(args[0])?, machine.finite_function(args[1])?);
    let (mut elements, mut counts) = (Buffer::new(), Buffer::new());
    for (element, count) in a.entries() {
        let left = machine.integer(count)? - copies(machine, element, b)?;
        if left > 0 {
            elements.push(element);
            counts.push(machine.whole(left.into())?);
        }
    }
    let domain = machine.arena.sorted_set(&elements);
    Ok(machine.arena.function(domain, &counts))
}
