//! Sequences. `Len`, `\o`, `Append`, `Tail` and `SubSeq` take strings too.

use std::ops::Range;

use tlcrs_value::{Form, Kind, Value};

use super::Native;
use crate::ErrorKind;
use crate::machine::{Machine, Res, shown};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("Seq", 1, |machine, args| match args[0].is_set() {
        true => Ok(machine.arena.symbolic(Form::Sequences, args)),
        false => Err(machine.bad_argument("a set", args[0])),
    }),
    Native::strict("Len", 1, |machine, args| length(machine, args[0]).map(Value::count)),
    Native::strict("Head", 1, |machine, args| {
        let first = machine.sequence(args[0])?.items().first().copied();
        first.ok_or_else(|| machine.bad_argument("a sequence that is not empty", args[0]))
    }),
    Native::strict("Tail", 1, |machine, args| match length(machine, args[0])? {
        0 => Err(machine.bad_argument("a sequence that is not empty", args[0])),
        end => slice(machine, args[0], 1, end),
    }),
    Native::strict("Append", 2, |machine, args| {
        if args[0].kind() == Kind::Str {
            return concatenate(machine, args);
        }
        let (sequence, item) = (machine.sequence(args[0])?, machine.settle(args[1])?);
        Ok(machine.arena.extend(sequence, &[item]))
    }),
    Native::strict("\\o", 2, concatenate),
    Native::strict("SubSeq", 3, subsequence),
    Native::strict("SelectSeq", 2, select),
];

impl Machine<'_> {
    /// A sequence, as a tuple.
    #[inline]
    pub fn sequence(&mut self, value: Value) -> Res<Value> {
        match self.settle(value)? {
            tuple if tuple.kind() == Kind::Tuple => Ok(tuple),
            other => Err(self.bad_argument("a sequence", other)),
        }
    }
}

#[inline]
fn length(machine: &mut Machine, sequence: Value) -> Res<usize> {
    match sequence.as_str() {
        Some(text) => Ok(text.chars().count()),
        None => Ok(machine.sequence(sequence)?.items().len()),
    }
}

/// The items from `start` up to `end`, counting from zero. Both are within the sequence.
#[inline]
fn slice(machine: &mut Machine, sequence: Value, start: usize, end: usize) -> Res<Value> {
    if let Some(text) = sequence.as_str() {
        return Ok(machine.heap.string(&text.chars().take(end).skip(start).collect::<String>()));
    }
    let items = machine.sequence(sequence)?.items();
    Ok(machine.arena.tuple(&items[start..end]))
}

fn concatenate(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    match (args[0].as_str(), args[1].as_str()) {
        (Some(a), Some(b)) => {
            machine.spend(a.len() + b.len())?;
            Ok(machine.heap.string(&[a, b].concat()))
        }
        (Some(_), None) => Err(machine.bad_argument("a string after a string", args[1])),
        (None, _) => {
            let (a, b) = (machine.sequence(args[0])?, machine.sequence(args[1])?);
            machine.spend(a.items().len() + b.items().len())?;
            Ok(machine.arena.extend(a, b.items()))
        }
    }
}

fn subsequence(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let range = bounds(machine, args[0], args[1], args[2])?;
    slice(machine, args[0], range.start, range.end)
}

/// The positions `from..to` of a sequence, counting from zero. If there are any, it must have them.
#[inline]
pub(super) fn bounds(machine: &mut Machine, sequence: Value, from: Value, to: Value) -> Res<Range<usize>> {
    let (length, from, to) = (length(machine, sequence)?, machine.integer(from)?, machine.integer(to)?);
    if from > to {
        return Ok(0..0);
    }
    if from < 1 || to > length as i64 {
        let message =
            format!("The positions {from}..{to} are not all in {}, whose length is {length}.", shown(sequence));
        return Err(machine.raise(ErrorKind::Argument, message));
    }
    Ok(from as usize - 1..to as usize)
}

fn select(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let mut kept = Vec::new();
    for &item in machine.sequence(args[0])?.items() {
        if machine.test_operator(args[1], &[item])? {
            kept.push(item);
        }
    }
    Ok(machine.arena.tuple(&kept))
}
