//! FiniteSetsExt, less its folds.

use tlcrs_value::{Form, Value};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("Min", 1, |host, args| Ok(extremes(host, args[0])?.0)),
    Native::strict("Max", 1, |host, args| Ok(extremes(host, args[0])?.1)),
    Native::strict("SumSet", 1, |host, args| match (args[0].form(), args[0].items()) {
        (Some(Form::Interval), &[low, high]) => {
            let (low, high) = (i128::from(host.integer(low)?), i128::from(host.integer(high)?));
            host.whole((low + high) * (high - low + 1) / 2)
        }
        _ => host.elements(args[0]).and_then(|elements| host.sum(elements)),
    }),
    Native::strict("Quantify", 2, |host, args| Ok(Value::count(host.count(args[0], Some(args[1]))? as usize))),
    Native::strict("kSubset", 2, subsets_of_size),
];

fn extremes<'v>(host: &mut dyn Host<'v>, set: Value<'v>) -> Res<(Value<'v>, Value<'v>)> {
    let sorted = if set.form() == Some(Form::Interval) { set.items() } else { host.elements(set)? };
    match sorted.first().zip(sorted.last()) {
        Some((&least, &greatest)) if least.as_int().and(greatest.as_int()).is_some() => Ok((least, greatest)),
        _ => Err(host.bad_argument("a set of integers that is not empty", set)),
    }
}

fn subsets_of_size<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (size, base) = (host.integer(args[0])?, host.listed(args[1])?);
    Ok(match (0..=base.items().len() as i64).contains(&size) {
        true => host.arena().symbolic(Form::SubsetsOfSize, &[base, args[0]]),
        false => host.arena().sorted_set(&[]),
    })
}
