//! FiniteSets.

use tlcrs_value::{Form, Kind, Value, size_bound};

use crate::failure::{ErrorKind, Res, shown};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("Cardinality", 1, cardinality),
    Native::strict("IsFiniteSet", 1, |host, args| is_finite(host, args[0]).map(Value::bool)),
];

fn cardinality<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    if args[0].kind() == Kind::Set {
        return Ok(Value::count(args[0].items().len()));
    }
    let template = "Attempted to compute cardinality of the value\n{}";
    let size = host.count(args[0], None).map_err(|fail| match args[0].form() {
        None | Some(Form::Nat | Form::Int | Form::Strings) => host.tlc_says(fail, template, args),
        Some(_) => fail,
    })?;
    let size = i64::try_from(size).ok().and_then(Value::int);
    size.ok_or_else(|| {
        host.raise(ErrorKind::Argument, format!("Overflow when computing the size of {}", shown(args[0])))
    })
}

fn is_finite<'v>(host: &mut dyn Host<'v>, set: Value<'v>) -> Res<bool> {
    if !set.is_set() {
        return Err(host.bad_argument("a set", set));
    }
    if size_bound(set).is_finite() {
        return Ok(true);
    }
    if is_surely_infinite(host, set)? {
        return Ok(false);
    }
    Err(host.fail(format!("There is no telling whether {} is finite.", shown(set))))
}

fn is_surely_infinite<'v>(host: &mut dyn Host<'v>, set: Value<'v>) -> Res<bool> {
    let mut at_least = |set: Value<'v>, size: u64| -> Res<bool> {
        if size_bound(set).is_finite() { Ok(host.count(set, None)? >= size) } else { is_surely_infinite(host, set) }
    };
    Ok(match (set.form(), set.items()) {
        (Some(Form::Nat | Form::Int | Form::Real | Form::Strings | Form::Any), _) => true,
        (Some(Form::Sequences), &[base]) => at_least(base, 1)?,
        (Some(Form::PowerSet), &[base]) => at_least(base, u64::MAX)?,
        (Some(Form::Difference), &[a, b]) => size_bound(b).is_finite() && at_least(a, u64::MAX)?,
        (Some(Form::Functions), &[from, to]) if size_bound(from).is_finite() => {
            at_least(from, 1)? && at_least(to, u64::MAX)?
        }
        (Some(Form::Functions), &[from, to]) => at_least(from, u64::MAX)? && at_least(to, 2)?,
        (Some(form @ (Form::Product | Form::Union)), [parts]) => {
            let (mut inhabited, mut infinite) = (true, false);
            for &part in parts.items() {
                inhabited &= form == Form::Union || at_least(part, 1)?;
                infinite |= !size_bound(part).is_finite() && at_least(part, u64::MAX)?;
            }
            inhabited && infinite
        }
        _ => false,
    })
}
