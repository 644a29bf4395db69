//! Sequences. `Len`, `\o`, `Tail` and `SubSeq` take strings too.

use std::ops::Range;

use tlcrs_value::{Form, Kind, Value};

use super::Native;
use crate::ErrorKind;
use crate::machine::{Fail, Machine, Res, shown};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("Seq", 1, |machine, args| match args[0].is_set() {
        true => Ok(machine.arena.symbolic(Form::Sequences, args)),
        false => Err(machine.bad_argument("a set", args[0])),
    }),
    Native::strict("Len", 1, |machine, args| length(machine, "argument of Len", args[0]).map(Value::count)),
    Native::strict("Head", 1, |machine, args| {
        let first = machine.sequence_argument("argument of Head", args[0])?.items().first().copied();
        first.ok_or_else(|| refuse_empty(machine, "Head", args[0]))
    }),
    Native::strict("Tail", 1, |machine, args| match length(machine, "argument of Tail", args[0])? {
        0 => Err(refuse_empty(machine, "Tail", args[0])),
        end => slice(machine, args[0], 1, end),
    }),
    Native::strict("Append", 2, |machine, args| {
        let (sequence, item) = (operand(machine, "Append(s, v)", args[0])?, machine.settle(args[1])?);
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

#[cold]
fn refuse_empty(machine: &mut Machine, operator: &str, sequence: Value) -> Fail {
    let fail = machine.bad_argument("a sequence that is not empty", sequence);
    machine.tlc_says(fail, &format!("Attempted to apply {operator} to the empty sequence."), &[])
}

/// The sequence that is `s` in a `form` such as `Append(s, v)`.
#[inline]
fn operand(machine: &mut Machine, form: &str, value: Value) -> Res<Value> {
    machine.sequence(value).map_err(|fail| {
        let template = format!("Evaluating an expression of the form {form} when s is not a sequence:\n{{}}");
        machine.tlc_says(fail, &template, &[value])
    })
}

#[inline]
fn length(machine: &mut Machine, place: &str, sequence: Value) -> Res<usize> {
    match sequence.as_str() {
        Some(text) => Ok(text.chars().count()),
        None => Ok(machine.sequence_argument(place, sequence)?.items().len()),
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
        (Some(_), None) => {
            let fail = machine.bad_argument("a string after a string", args[1]);
            let template = "Evaluating an expression of the form t \\o s when s is not a string:\n{}";
            Err(machine.tlc_says(fail, template, &args[1..]))
        }
        (None, _) => {
            let (a, b) = (operand(machine, "s \\o t", args[0])?, operand(machine, "t \\o s", args[1])?);
            machine.spend(a.items().len() + b.items().len())?;
            Ok(machine.arena.extend(a, b.items()))
        }
    }
}

fn subsequence(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let range = bounds(machine, "SubSeq", args[0], args[1], args[2])?;
    slice(machine, args[0], range.start, range.end)
}

/// The positions `from..to` of a sequence, counting from zero. If there are any, it must have them.
#[inline]
pub(super) fn bounds(
    machine: &mut Machine,
    operator: &str,
    sequence: Value,
    from: Value,
    to: Value,
) -> Res<Range<usize>> {
    let length = length(machine, "first argument of SubSeq", sequence)?;
    let (first, last) = (machine.integer(from)?, machine.integer(to)?);
    if first > last {
        return Ok(0..0);
    }
    if first < 1 || last > length as i64 {
        let message =
            format!("The positions {from}..{to} are not all in {}, whose length is {length}.", shown(sequence));
        let fail = machine.raise(ErrorKind::Argument, message);
        let (place, outside) = if (1..=length as i64).contains(&first) { ("third", to) } else { ("second", from) };
        let template = format!(
            "The {place} argument of {operator} must be in the domain of its first argument:\n{{}}\n, but instead it is\n{{}}"
        );
        return Err(machine.tlc_says(fail, &template, &[sequence, outside]));
    }
    Ok(first as usize - 1..last as usize)
}

fn select(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let mut kept = Vec::new();
    for &item in machine.sequence_argument("first argument of SelectSeq", args[0])?.items() {
        if machine.test_operator(args[1], &[item])? {
            kept.push(item);
        }
    }
    Ok(machine.arena.tuple(&kept))
}
