//! Sequences. `Len`, `\o`, `Tail` and `SubSeq` take strings too.

use std::ops::Range;

use tlcrs_value::{Form, Value};

use crate::failure::{ErrorKind, Fail, Res, shown};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("Seq", 1, |host, args| match args[0].is_set() {
        true => Ok(host.arena().symbolic(Form::Sequences, args)),
        false => Err(host.bad_argument("a set", args[0])),
    }),
    Native::strict("Len", 1, |host, args| length(host, "argument of Len", args[0]).map(Value::count)),
    Native::strict("Head", 1, |host, args| {
        let first = host.sequence_argument("argument of Head", args[0])?.items().first().copied();
        first.ok_or_else(|| refuse_empty(host, "Head", args[0]))
    }),
    Native::strict("Tail", 1, |host, args| match length(host, "argument of Tail", args[0])? {
        0 => Err(refuse_empty(host, "Tail", args[0])),
        end => slice(host, args[0], 1, end),
    }),
    Native::strict("Append", 2, |host, args| {
        let (sequence, item) = (operand(host, "Append(s, v)", args[0])?, host.materialise(args[1])?);
        Ok(host.arena().extend(sequence, &[item]))
    }),
    Native::strict("\\o", 2, concatenate),
    Native::strict("SubSeq", 3, subsequence),
    Native::strict("SelectSeq", 2, select),
];

#[cold]
fn refuse_empty<'v>(host: &mut dyn Host<'v>, operator: &str, sequence: Value<'v>) -> Fail {
    let fail = host.bad_argument("a sequence that is not empty", sequence);
    host.tlc_says(fail, &format!("Attempted to apply {operator} to the empty sequence."), &[])
}

/// The sequence that is `s` in a `form` such as `Append(s, v)`.
#[inline]
fn operand<'v>(host: &mut dyn Host<'v>, form: &str, value: Value<'v>) -> Res<Value<'v>> {
    host.sequence(value).map_err(|fail| {
        let template = format!("Evaluating an expression of the form {form} when s is not a sequence:\n{{}}");
        host.tlc_says(fail, &template, &[value])
    })
}

#[inline]
fn length<'v>(host: &mut dyn Host<'v>, place: &str, sequence: Value<'v>) -> Res<usize> {
    match sequence.as_str() {
        Some(text) => Ok(text.chars().count()),
        None => Ok(host.sequence_argument(place, sequence)?.items().len()),
    }
}

/// The items from `start` up to `end`, counting from zero. Both are within the sequence.
#[inline]
fn slice<'v>(host: &mut dyn Host<'v>, sequence: Value<'v>, start: usize, end: usize) -> Res<Value<'v>> {
    if let Some(text) = sequence.as_str() {
        return Ok(host.run().heap.string(&text.chars().take(end).skip(start).collect::<String>()));
    }
    let items = host.sequence(sequence)?.items();
    Ok(host.arena().tuple(&items[start..end]))
}

fn concatenate<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    match (args[0].as_str(), args[1].as_str()) {
        (Some(a), Some(b)) => {
            host.spend(a.len() + b.len())?;
            Ok(host.run().heap.string(&[a, b].concat()))
        }
        (Some(_), None) => {
            let fail = host.bad_argument("a string after a string", args[1]);
            let template = "Evaluating an expression of the form t \\o s when s is not a string:\n{}";
            Err(host.tlc_says(fail, template, &args[1..]))
        }
        (None, _) => {
            let (a, b) = (operand(host, "s \\o t", args[0])?, operand(host, "t \\o s", args[1])?);
            host.spend(a.items().len() + b.items().len())?;
            Ok(host.arena().extend(a, b.items()))
        }
    }
}

fn subsequence<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let range = bounds(host, "SubSeq", args[0], args[1], args[2])?;
    slice(host, args[0], range.start, range.end)
}

/// The positions `from..to` of a sequence, counting from zero. If there are any, it must have them.
#[inline]
pub(super) fn bounds<'v>(
    host: &mut dyn Host<'v>,
    operator: &str,
    sequence: Value<'v>,
    from: Value<'v>,
    to: Value<'v>,
) -> Res<Range<usize>> {
    let length = length(host, "first argument of SubSeq", sequence)?;
    let (first, last) = (host.integer(from)?, host.integer(to)?);
    if first > last {
        return Ok(0..0);
    }
    if first < 1 || last > length as i64 {
        let message =
            format!("The positions {from}..{to} are not all in {}, whose length is {length}.", shown(sequence));
        let fail = host.raise(ErrorKind::Argument, message);
        let (place, outside) = if (1..=length as i64).contains(&first) { ("third", to) } else { ("second", from) };
        let template = format!(
            "The {place} argument of {operator} must be in the domain of its first argument:\n{{}}\n, but instead it is\n{{}}"
        );
        return Err(host.tlc_says(fail, &template, &[sequence, outside]));
    }
    Ok(first as usize - 1..last as usize)
}

fn select<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let mut kept = Vec::new();
    for &item in host.sequence_argument("first argument of SelectSeq", args[0])?.items() {
        if host.test(args[1], &[item])? {
            kept.push(item);
        }
    }
    Ok(host.arena().tuple(&kept))
}
