//! `IOEnv`, whole or one variable at a time.
//!
//! A checkpoint, and every other host, is tied to the variables that were read. So `IOEnv[name]` and
//! `name \in DOMAIN IOEnv` have operators of their own, which read no other.

use tlcrs_value::Value;

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[Native::strict("IOEnv", 0, |host, _| Ok(whole(host)))];

/// No definition stands for these.
pub(crate) const LOOKUPS: &[Native] = &[Native::strict("IOEnv", 1, variable), Native::strict("IOEnv", 1, is_set)];

/// `IOEnv[name]`
fn variable<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (name, heap) = (args[0], host.run().heap);
    let value = name.as_str().and_then(|name| host.run().shared.inputs.variable(name)).map(|value| heap.string(value));
    value.ok_or_else(|| host.fail(format!("The environment variable {name} is not set, so IOEnv has no such field.")))
}

/// `name \in DOMAIN IOEnv`
fn is_set<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    if let Some(name) = args[0].as_str() {
        return Ok(Value::bool(host.run().inputs.variable(name).is_some()));
    }
    let environment = whole(host);
    let names = host.domain(environment)?;
    host.contains(names, args[0]).map(Value::bool)
}

/// The record of all variables.
fn whole<'v>(host: &mut dyn Host<'v>) -> Value<'v> {
    let run = host.run();
    let variables = run.inputs.environment().iter();
    let fields: Vec<_> = variables.map(|(name, value)| (name.as_str(), host.run().heap.string(value))).collect();
    host.record(&fields)
}
