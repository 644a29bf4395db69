//! Bags and BagsExt.

use std::cmp::Ordering;

use smallvec::SmallVec;
use tlcrs_value::Value;

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("EmptyBag", 0, |host, _| Ok(host.arena().tuple(&[]))),
    Native::strict("IsABag", 1, |host, args| match args[0].is_scalar() || args[0].is_set() {
        true => Ok(Value::FALSE),
        false => Ok(Value::bool(has_positive_counts(host.finite_function(args[0])?))),
    }),
    Native::strict("BagToSet", 1, |host, args| host.domain(args[0])),
    Native::strict("SetToBag", 1, |host, args| {
        let set = host.listed(args[0])?;
        let ones = SmallVec::<[Value; 16]>::from_elem(Value::count(1), set.items().len());
        Ok(host.arena().function(set, &ones))
    }),
    Native::strict("BagIn", 2, |host, args| Ok(Value::bool(copies(host, args[0], args[1])? > 0))),
    Native::strict("CopiesIn", 2, |host, args| {
        let count = copies(host, args[0], args[1])?;
        host.whole(count.into())
    }),
    Native::strict("BagCardinality", 1, |host, args| {
        let bag = host.finite_function(args[0])?;
        if !has_positive_counts(bag) {
            let fail = host.bad_argument("a bag", bag);
            let template = "Applying BagCardinality to the following value,\nwhich is not a bag:\n{}";
            return Err(host.tlc_says(fail, template, &[bag]));
        }
        host.sum(bag.items())
    }),
    Native::strict("\\oplus", 2, |host, args| add(host, args[0], args[1])),
    Native::strict("\\ominus", 2, subtract),
    Native::strict("\\sqsubseteq", 2, |host, args| {
        let (small, large) = (host.finite_function(args[0])?, host.finite_function(args[1])?);
        for (element, count) in small.entries() {
            if host.integer(count)? > copies(host, element, large)? {
                return Ok(Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }),
    Native::strict("BagUnion", 1, |host, args| {
        let mut entries = Vec::new();
        for &bag in host.elements(args[0])? {
            entries.extend(host.finite_function(bag)?.entries());
        }
        bag_of(host, &entries)
    }),
    Native::strict("BagOfAll", 2, |host, args| {
        let mut entries: Vec<_> = host.finite_function(args[1])?.entries().collect();
        for (element, _) in &mut entries {
            let image = host.call(args[0], &[*element])?;
            *element = host.materialise(image)?;
        }
        bag_of(host, &entries)
    }),
    Native::strict("FoldBag", 3, |host, args| {
        let mut folded = args[1];
        let bag = host.finite_function(args[2]);
        let bag = bag.map_err(|fail| host.tlc_wants(fail, "third argument of FoldBag", "a bag", args[2]))?;
        for (element, count) in bag.entries() {
            if host.integer(count)? <= 0 {
                let fail = host.bad_argument("a bag", bag);
                let template =
                    "Applying FoldBag to the following value,\nwhich is not an element of Nat:\n{} (in: {}:>{})";
                return Err(host.tlc_says(fail, template, &[count, element, count]));
            }
            for _ in 0..host.integer(count)? {
                folded = host.call(args[0], &[folded, element])?;
            }
        }
        Ok(folded)
    }),
];

type Buffer<'v> = SmallVec<[Value<'v>; 32]>;

/// The bag with these numbers of copies. Those of equal elements add up.
pub(super) fn bag_of<'v>(host: &mut dyn Host<'v>, entries: &[(Value<'v>, Value<'v>)]) -> Res<Value<'v>> {
    host.spend(entries.len())?;
    let mut elements: Buffer = entries.iter().map(|entry| entry.0).collect();
    let domain = host.arena().set(&mut elements);
    let domain = host.compared(domain)?;
    let mut counts = Buffer::from_elem(Value::count(0), domain.items().len());
    for &(element, count) in entries {
        let (Ok(at) | Err(at)) = host.compared(domain.search(element))?;
        counts[at] = host.sum(&[counts[at], count])?;
    }
    Ok(host.arena().function(domain, &counts))
}

fn has_positive_counts(function: Value) -> bool {
    function.items().iter().all(|count| count.as_int().is_some_and(|n| n > 0))
}

/// An argument that must be a bag, in listed form.
fn bag_argument<'v>(host: &mut dyn Host<'v>, place: &str, value: Value<'v>) -> Res<Value<'v>> {
    match host.finite_function(value)? {
        bag if has_positive_counts(bag) => Ok(bag),
        other => Err(host.wrong_argument(place, "a bag", other)),
    }
}

fn copies<'v>(host: &mut dyn Host<'v>, element: Value<'v>, bag: Value<'v>) -> Res<i64> {
    if let Some(count) = host.lookup(bag, element)? {
        return host.integer(count);
    }
    // An element that cannot be compared with those of the bag is an error, as it is for `\in`.
    let domain = host.domain(bag)?;
    host.contains(domain, element).map(|_| 0)
}

fn add<'v>(host: &mut dyn Host<'v>, a: Value<'v>, b: Value<'v>) -> Res<Value<'v>> {
    let a = bag_argument(host, "first argument of (+)", a)?;
    let b = bag_argument(host, "second argument of (+)", b)?;
    if let &[count] = b.items() {
        let Some(at) = a.slot(b.key(0)) else {
            let grown = host.arena().merge(a, b);
            return host.compared(grown);
        };
        let total = host.sum(&[a.items()[at], count])?;
        return Ok(host.arena().update(a, at, total));
    }
    let (mut left, mut right) = (a.entries().peekable(), b.entries().peekable());
    let (mut elements, mut counts) = (Buffer::new(), Buffer::new());
    loop {
        let order = match (left.peek(), right.peek()) {
            (Some(ours), Some(theirs)) => host.compared(ours.0.compare(theirs.0))?,
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (element, count) = match (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())) {
            (Some((element, ours)), Some((_, theirs))) => (element, host.sum(&[ours, theirs])?),
            (Some(entry), None) | (None, Some(entry)) => entry,
            (None, None) => break,
        };
        elements.push(element);
        counts.push(count);
    }
    let domain = host.arena().sorted_set(&elements);
    Ok(host.arena().function(domain, &counts))
}

fn subtract<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (a, b) = (host.finite_function(args[0])?, host.finite_function(args[1])?);
    let (mut elements, mut counts) = (Buffer::new(), Buffer::new());
    for (element, count) in a.entries() {
        let left = host.integer(count)? - copies(host, element, b)?;
        if left > 0 {
            elements.push(element);
            counts.push(host.whole(left.into())?);
        }
    }
    let domain = host.arena().sorted_set(&elements);
    Ok(host.arena().function(domain, &counts))
}
