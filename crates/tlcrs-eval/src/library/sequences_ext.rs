//! SequencesExt, less its folds. The operators on prefixes and runs take strings too.

use std::borrow::Cow;

use tlcrs_value::Value;

use super::{Native, functions, sequences, tlc};
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("ToSet", 1, functions::range),
    Native::strict("ToBag", 1, |machine, args| {
        let items = machine.finite_function(args[0])?.items();
        machine.bag_of(&items.iter().map(|&item| (item, Value::count(1))).collect::<Vec<_>>())
    }),
    Native::strict("SetToSeq", 1, |machine, args| {
        let elements = machine.elements(args[0])?;
        Ok(machine.arena.tuple(elements))
    }),
    Native::strict("SetToSeqs", 1, |machine, args| {
        let set = machine.listed(args[0])?;
        let positions = machine.arena.interval(1, set.items().len() as i64);
        tlc::bijections(machine, positions, set)
    }),
    Native::strict("Reverse", 1, |machine, args| {
        let reversed: Vec<_> = machine.sequence(args[0])?.items().iter().rev().copied().collect();
        Ok(machine.arena.tuple(&reversed))
    }),
    Native::strict("Contains", 2, |machine, args| {
        let sequence = machine.sequence_argument("argument of Contains", args[0])?;
        Ok(Value::bool(position_of(machine, sequence, args[1])?.is_some()))
    }),
    Native::strict("SelectInSeq", 2, |machine, args| select(machine, args[0], None, args[1], false)),
    Native::strict("SelectLastInSeq", 2, |machine, args| select(machine, args[0], None, args[1], true)),
    Native::strict("SelectInSubSeq", 4, |machine, args| {
        select(machine, args[0], Some([args[1], args[2]]), args[3], false)
    }),
    Native::strict("SelectLastInSubSeq", 4, |machine, args| {
        select(machine, args[0], Some([args[1], args[2]]), args[3], true)
    }),
    Native::strict("RemoveFirst", 2, |machine, args| {
        let at = position_of(machine, args[0], args[1])?;
        without(machine, args[0], at)
    }),
    Native::strict("RemoveFirstMatch", 2, |machine, args| {
        let position = select(machine, args[0], None, args[1], false)?;
        let at = machine.natural(position)?.checked_sub(1);
        without(machine, args[0], at)
    }),
    Native::strict("IsPrefix", 2, |machine, args| {
        let (prefix, whole) = (Run::of(machine, args[0])?, Run::of(machine, args[1])?);
        prefix.check_like(machine, &whole)?;
        starts_with(machine, &whole.items, &prefix.items).map(Value::bool)
    }),
    Native::strict("Suffixes", 1, |machine, args| {
        let run = Run::of(machine, args[0])?;
        machine.spend(run.items.len().saturating_pow(2))?;
        let mut suffixes: Vec<_> = (0..=run.items.len()).map(|start| run.like(machine, &run.items[start..])).collect();
        machine.set_of(&mut suffixes)
    }),
    Native::strict("LongestCommonPrefix", 1, longest_common_prefix),
    Native::strict("FlattenSeq", 1, flatten),
    Native::strict("AllSubSeqs", 1, all_subsequences),
    Native::strict("ReplaceFirstSubSeq", 3, |machine, args| replace(machine, args, 1)),
    Native::strict("ReplaceAllSubSeqs", 3, |machine, args| replace(machine, args, usize::MAX)),
];

/// The items of a sequence, or the characters of a string as integers.
struct Run<'v> {
    value: Value,
    items: Cow<'v, [Value]>,
}

impl Run<'_> {
    fn of(machine: &mut Machine, value: Value) -> Res<Self> {
        let items = match value.as_str() {
            Some(text) => text.chars().map(|c| Value::count(c as usize)).collect(),
            None => Cow::Borrowed(machine.sequence(value)?.items()),
        };
        machine.spend(items.len())?;
        Ok(Self { value, items })
    }

    fn check_like(&self, machine: &mut Machine, other: &Run) -> Res<()> {
        match (self.value.as_str(), other.value.as_str()) {
            (Some(_), None) => Err(machine.bad_argument("a string to go with a string", other.value)),
            (None, Some(_)) => Err(machine.bad_argument("a sequence to go with a sequence", other.value)),
            _ => Ok(()),
        }
    }

    /// The value of the same kind with other items.
    fn like(&self, machine: &mut Machine, items: &[Value]) -> Value {
        if self.value.as_str().is_none() {
            return machine.arena.tuple(items);
        }
        let text: String = items.iter().filter_map(|item| char::from_u32(item.as_int()? as u32)).collect();
        machine.heap.string(&text)
    }
}

fn common_length(machine: &mut Machine, a: &[Value], b: &[Value]) -> Res<usize> {
    for (at, (&ours, &theirs)) in a.iter().zip(b).enumerate() {
        if !machine.equal(ours, theirs)? {
            return Ok(at);
        }
    }
    Ok(a.len().min(b.len()))
}

fn starts_with(machine: &mut Machine, whole: &[Value], prefix: &[Value]) -> Res<bool> {
    Ok(prefix.len() <= whole.len() && common_length(machine, prefix, whole)? == prefix.len())
}

fn position_of(machine: &mut Machine, sequence: Value, wanted: Value) -> Res<Option<usize>> {
    for (at, &item) in machine.sequence(sequence)?.items().iter().enumerate() {
        if machine.equal(item, wanted)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

fn without(machine: &mut Machine, sequence: Value, at: Option<usize>) -> Res<Value> {
    let sequence = machine.sequence(sequence)?;
    let items = sequence.items();
    Ok(at.map_or(sequence, |at| machine.arena.tuple(&[&items[..at], &items[at + 1..]].concat())))
}

/// The first or the last position, within the bounds if there are any, whose item passes the test.
fn select(machine: &mut Machine, sequence: Value, bounds: Option<[Value; 2]>, test: Value, last: bool) -> Res<Value> {
    let items = machine.sequence(sequence)?.items();
    let mut range = match bounds {
        Some([from, to]) => {
            let operator = if last { "SelectLastInSubSeq" } else { "SelectInSubSeq" };
            sequences::bounds(machine, operator, sequence, from, to)?
        }
        None => 0..items.len(),
    };
    while let Some(at) = if last { range.next_back() } else { range.next() } {
        if machine.test_operator(test, &[items[at]])? {
            return Ok(Value::count(at + 1));
        }
    }
    Ok(Value::count(0))
}

fn longest_common_prefix(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let Some((&first, others)) = machine.elements(args[0])?.split_first() else {
        return Err(machine.bad_argument("a set that is not empty", args[0]));
    };
    let first = Run::of(machine, first)?;
    let mut length = first.items.len();
    for &other in others {
        let other = Run::of(machine, other)?;
        length = common_length(machine, &first.items[..length], &other.items)?;
    }
    Ok(first.like(machine, &first.items[..length]))
}

fn flatten(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    if args[0].as_str() == Some("") {
        return Ok(args[0]);
    }
    let (first, others) = match machine.sequence(args[0])?.items() {
        [] => return Ok(args[0]),
        [only] => return Ok(*only),
        [first, others @ ..] => (Run::of(machine, *first)?, others),
    };
    let mut items = first.items.to_vec();
    for &other in others {
        let other = Run::of(machine, other)?;
        first.check_like(machine, &other)?;
        items.extend_from_slice(&other.items);
    }
    Ok(first.like(machine, &items))
}

fn all_subsequences(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let empty = machine.arena.tuple(&[]);
    let mut all = machine.arena.sorted_set(&[empty]);
    for &item in machine.sequence(args[0])?.items() {
        let mut grown = all.items().to_vec();
        grown.extend(all.items().iter().map(|&shorter| machine.arena.extend(shorter, &[item])));
        let set = machine.arena.set(&mut grown);
        all = machine.compared(set)?;
        machine.allow_size(Some(all.items().len() as u64), "subsequences", args[0])?;
    }
    Ok(all)
}

/// Replaces up to `most` occurrences, from the left and without overlap. The empty run occurs before
/// each item, and once in an empty whole.
fn replace(machine: &mut Machine, args: &[Value], mut most: usize) -> Res<Value> {
    let (new, old, whole) = (Run::of(machine, args[0])?, Run::of(machine, args[1])?, Run::of(machine, args[2])?);
    whole.check_like(machine, &new)?;
    whole.check_like(machine, &old)?;
    let (mut replaced, mut rest) = (Vec::new(), &*whole.items);
    loop {
        let found = most > 0 && starts_with(machine, rest, &old.items)?;
        if found {
            machine.spend(new.items.len())?;
            replaced.extend_from_slice(&new.items);
            rest = &rest[old.items.len()..];
            most -= 1;
        }
        if !found || old.items.is_empty() {
            replaced.extend(rest.split_off_first());
        }
        if rest.is_empty() {
            return Ok(whole.like(machine, &replaced));
        }
    }
}
