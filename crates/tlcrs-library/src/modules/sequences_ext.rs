//! SequencesExt, less its folds. The operators on prefixes and subsequences take strings too.

use std::borrow::Cow;

use tlcrs_value::Value;

use super::bags::bag_of;
use super::{functions, sequences, tlc};
use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("ToSet", 1, functions::range),
    Native::strict("ToBag", 1, |host, args| {
        let items = host.finite_function(args[0])?.items();
        bag_of(host, &items.iter().map(|&item| (item, Value::count(1))).collect::<Vec<_>>())
    }),
    Native::strict("SetToSeq", 1, |host, args| {
        let elements = host.elements(args[0])?;
        Ok(host.arena().tuple(elements))
    }),
    Native::strict("SetToSeqs", 1, |host, args| {
        let set = host.listed(args[0])?;
        let positions = host.arena().interval(1, set.items().len() as i64);
        tlc::bijections(host, positions, set)
    }),
    Native::strict("Reverse", 1, |host, args| {
        let reversed: Vec<_> = host.sequence(args[0])?.items().iter().rev().copied().collect();
        Ok(host.arena().tuple(&reversed))
    }),
    Native::strict("Contains", 2, |host, args| {
        let sequence = host.sequence_argument("argument of Contains", args[0])?;
        Ok(Value::bool(position_of(host, sequence, args[1])?.is_some()))
    }),
    Native::strict("SelectInSeq", 2, |host, args| select(host, args[0], None, args[1], false)),
    Native::strict("SelectLastInSeq", 2, |host, args| select(host, args[0], None, args[1], true)),
    Native::strict("SelectInSubSeq", 4, |host, args| select(host, args[0], Some([args[1], args[2]]), args[3], false)),
    Native::strict("SelectLastInSubSeq", 4, |host, args| {
        select(host, args[0], Some([args[1], args[2]]), args[3], true)
    }),
    Native::strict("RemoveFirst", 2, |host, args| {
        let at = position_of(host, args[0], args[1])?;
        without(host, args[0], at)
    }),
    Native::strict("RemoveFirstMatch", 2, |host, args| {
        let position = select(host, args[0], None, args[1], false)?;
        let at = host.natural(position)?.checked_sub(1);
        without(host, args[0], at)
    }),
    Native::strict("IsPrefix", 2, |host, args| {
        let (prefix, whole) = (Sequence::of(host, args[0])?, Sequence::of(host, args[1])?);
        prefix.check_like(host, &whole)?;
        starts_with(host, &whole.items, &prefix.items).map(Value::bool)
    }),
    Native::strict("Suffixes", 1, |host, args| {
        let sequence = Sequence::of(host, args[0])?;
        host.spend(sequence.items.len().saturating_pow(2))?;
        let mut suffixes: Vec<_> =
            (0..=sequence.items.len()).map(|start| sequence.like(host, &sequence.items[start..])).collect();
        host.set_of(&mut suffixes)
    }),
    Native::strict("LongestCommonPrefix", 1, longest_common_prefix),
    Native::strict("FlattenSeq", 1, flatten),
    Native::strict("AllSubSeqs", 1, all_subsequences),
    Native::strict("ReplaceFirstSubSeq", 3, |host, args| replace(host, args, 1)),
    Native::strict("ReplaceAllSubSeqs", 3, |host, args| replace(host, args, usize::MAX)),
];

/// The items of a sequence, or the characters of a string as integers.
struct Sequence<'v> {
    value: Value<'v>,
    items: Cow<'v, [Value<'v>]>,
}

impl<'v> Sequence<'v> {
    fn of(host: &mut dyn Host<'v>, value: Value<'v>) -> Res<Self> {
        let items = match value.as_str() {
            Some(text) => text.chars().map(|c| Value::count(c as usize)).collect(),
            None => Cow::Borrowed(host.sequence(value)?.items()),
        };
        host.spend(items.len())?;
        Ok(Self { value, items })
    }

    fn check_like(&self, host: &mut dyn Host<'v>, other: &Self) -> Res<()> {
        match (self.value.as_str(), other.value.as_str()) {
            (Some(_), None) => Err(host.bad_argument("a string to go with a string", other.value)),
            (None, Some(_)) => Err(host.bad_argument("a sequence to go with a sequence", other.value)),
            _ => Ok(()),
        }
    }

    /// The value of the same kind with other items.
    fn like(&self, host: &mut dyn Host<'v>, items: &[Value<'v>]) -> Value<'v> {
        if self.value.as_str().is_none() {
            return host.arena().tuple(items);
        }
        let text: String = items.iter().filter_map(|item| char::from_u32(item.as_int()? as u32)).collect();
        host.run().heap.string(&text)
    }
}

fn common_length<'v>(host: &mut dyn Host<'v>, a: &[Value<'v>], b: &[Value<'v>]) -> Res<usize> {
    for (at, (&ours, &theirs)) in a.iter().zip(b).enumerate() {
        if !host.equal(ours, theirs)? {
            return Ok(at);
        }
    }
    Ok(a.len().min(b.len()))
}

fn starts_with<'v>(host: &mut dyn Host<'v>, whole: &[Value<'v>], prefix: &[Value<'v>]) -> Res<bool> {
    Ok(prefix.len() <= whole.len() && common_length(host, prefix, whole)? == prefix.len())
}

fn position_of<'v>(host: &mut dyn Host<'v>, sequence: Value<'v>, wanted: Value<'v>) -> Res<Option<usize>> {
    for (at, &item) in host.sequence(sequence)?.items().iter().enumerate() {
        if host.equal(item, wanted)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

fn without<'v>(host: &mut dyn Host<'v>, sequence: Value<'v>, at: Option<usize>) -> Res<Value<'v>> {
    let sequence = host.sequence(sequence)?;
    let items = sequence.items();
    Ok(at.map_or(sequence, |at| host.arena().tuple(&[&items[..at], &items[at + 1..]].concat())))
}

/// The first or the last position, within the bounds if there are any, whose item passes the test.
fn select<'v>(
    host: &mut dyn Host<'v>,
    sequence: Value<'v>,
    bounds: Option<[Value<'v>; 2]>,
    test: Value<'v>,
    last: bool,
) -> Res<Value<'v>> {
    let items = host.sequence(sequence)?.items();
    let mut range = match bounds {
        Some([from, to]) => {
            let operator = if last { "SelectLastInSubSeq" } else { "SelectInSubSeq" };
            sequences::bounds(host, operator, sequence, from, to)?
        }
        None => 0..items.len(),
    };
    while let Some(at) = if last { range.next_back() } else { range.next() } {
        if host.test(test, &[items[at]])? {
            return Ok(Value::count(at + 1));
        }
    }
    Ok(Value::count(0))
}

fn longest_common_prefix<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let Some((&first, others)) = host.elements(args[0])?.split_first() else {
        return Err(host.bad_argument("a set that is not empty", args[0]));
    };
    let first = Sequence::of(host, first)?;
    let mut length = first.items.len();
    for &other in others {
        let other = Sequence::of(host, other)?;
        length = common_length(host, &first.items[..length], &other.items)?;
    }
    Ok(first.like(host, &first.items[..length]))
}

fn flatten<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    if args[0].as_str() == Some("") {
        return Ok(args[0]);
    }
    let (first, others) = match host.sequence(args[0])?.items() {
        [] => return Ok(args[0]),
        [only] => return Ok(*only),
        [first, others @ ..] => (Sequence::of(host, *first)?, others),
    };
    let mut items = first.items.to_vec();
    for &other in others {
        let other = Sequence::of(host, other)?;
        first.check_like(host, &other)?;
        items.extend_from_slice(&other.items);
    }
    Ok(first.like(host, &items))
}

fn all_subsequences<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let empty = host.arena().tuple(&[]);
    let mut all = host.arena().sorted_set(&[empty]);
    for &item in host.sequence(args[0])?.items() {
        let mut grown = all.items().to_vec();
        grown.extend(all.items().iter().map(|&shorter| host.arena().extend(shorter, &[item])));
        let set = host.arena().set(&mut grown);
        all = host.compared(set)?;
        host.allow_size(Some(all.items().len() as u64), "subsequences", args[0])?;
    }
    Ok(all)
}

/// Replaces up to `most` occurrences, from the left and without overlap. The empty sequence occurs before
/// each item, and once in an empty whole.
fn replace<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>], mut most: usize) -> Res<Value<'v>> {
    let (new, old, whole) = (Sequence::of(host, args[0])?, Sequence::of(host, args[1])?, Sequence::of(host, args[2])?);
    whole.check_like(host, &new)?;
    whole.check_like(host, &old)?;
    let (mut replaced, mut rest) = (Vec::new(), &*whole.items);
    loop {
        let found = most > 0 && starts_with(host, rest, &old.items)?;
        if found {
            host.spend(new.items.len())?;
            replaced.extend_from_slice(&new.items);
            rest = &rest[old.items.len()..];
            most -= 1;
        }
        if !found || old.items.is_empty() {
            replaced.extend(rest.split_off_first());
        }
        if rest.is_empty() {
            return Ok(whole.like(host, &replaced));
        }
    }
}
