//! Functions, less its folds.

use smallvec::SmallVec;
use tlcrs_ir::Traits;
use tlcrs_value::{Form, Value};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("Range", 1, range),
    Native::strict("IsInjective", 1, is_injective).with(Traits::RECORD_SET_AS_RECORD),
    Native::strict("AntiFunction", 1, |host, args| {
        let entries = host.finite_function(args[0])?.entries();
        let mut flipped: Vec<_> = entries.map(|(key, result)| (result, key)).collect();
        let inverse = host.arena().function_of(&mut flipped);
        host.compared(inverse)
    }),
    Native::strict("SumFunction", 1, |host, args| {
        let function = host.finite_function(args[0])?;
        host.sum(function.items())
    }),
];

pub(super) fn range<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let results = host.finite_function(args[0])?.items();
    host.spend(results.len())?;
    host.set_of(&mut SmallVec::<[Value; 16]>::from_slice(results))
}

/// As in TLC, `[a : x, b : y]` counts as the function from its fields to `x` and `y`.
fn is_injective<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let function = if args[0].form() == Some(Form::Product) { args[0].items()[0] } else { args[0] };
    let mut results = SmallVec::<[Value; 16]>::new();
    for &result in host.function_argument("argument of IsInjective", function)?.items() {
        results.push(host.materialise(result)?);
    }
    let distinct = host.arena().set(&mut results);
    Ok(Value::bool(host.compared(distinct)?.items().len() == results.len()))
}
