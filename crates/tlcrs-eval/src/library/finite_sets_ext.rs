//! FiniteSetsExt, less its folds.

use tlcrs_value::{Form, Value};

use super::Native;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("Min", 1, |machine, args| Ok(extremes(machine, args[0])?.0)),
    Native::strict("Max", 1, |machine, args| Ok(extremes(machine, args[0])?.1)),
    Native::strict("SumSet", 1, |machine, args| match (args[0].form(), args[0].items()) {
        (Some(Form::Interval), &[low, high]) => {
            let (low, high) = (i128::from(machine.integer(low)?), i128::from(machine.integer(high)?));
            machine.whole((low + high) * (high - low + 1) / 2)
        }
        _ => machine.elements(args[0]).and_then(|elements| machine.sum(elements)),
    }),
    Native::strict("Quantify", 2, |machine, args| {
        let mut count = 0;
        machine.each(args[0], &mut |machine, element| {
            count += usize::from(machine.test_operator(args[1], &[element])?);
            Ok(true)
        })?;
        Ok(Value::count(count))
    }),
    Native::strict("kSubset", 2, subsets_of_size),
];

fn extremes(machine: &mut Machine, set: Value) -> Res<(Value, Value)> {
    let sorted = if set.form() == Some(Form::Interval) { set.items() } else { machine.elements(set)? };
    match sorted.first().zip(sorted.last()) {
        Some((&least, &greatest)) if least.as_int().and(greatest.as_int()).is_some() => Ok((least, greatest)),
        _ => Err(machine.bad_argument("a set of integers that is not empty", set)),
    }
}

fn subsets_of_size(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (size, base) = (machine.integer(args[0])?, machine.listed(args[1])?);
    Ok(match (0..=base.items().len() as i64).contains(&size) {
        true => machine.arena.symbolic(Form::SubsetsOfSize, &[base, args[0]]),
        false => machine.arena.sorted_set(&[]),
    })
}
