//! `IOEnv`, whole or one variable at a time.
//!
//! A checkpoint, and every other host, is tied to the variables that were read. So `IOEnv[name]` and
//! `name \in DOMAIN IOEnv` have operators of their own, which read no other.

use tlcrs_value::Value;

use super::Native;
use crate::machine::Machine;

/// `IOEnv[name]`
pub(crate) const VARIABLE: Native = Native::strict("IOEnv", 1, |machine, args| {
    let (name, heap) = (args[0], machine.heap);
    let value = name.as_str().and_then(|name| machine.context.inputs.variable(name)).map(|value| heap.string(value));
    value
        .ok_or_else(|| machine.fail(format!("The environment variable {name} is not set, so IOEnv has no such field.")))
});

/// `name \in DOMAIN IOEnv`
pub(crate) const IS_SET: Native = Native::strict("IOEnv", 1, |machine, args| {
    if let Some(name) = args[0].as_str() {
        return Ok(Value::bool(machine.context.inputs.variable(name).is_some()));
    }
    let environment = whole(machine);
    let names = machine.domain(environment)?;
    machine.contains(names, args[0]).map(Value::bool)
});

/// The record of all variables.
pub(super) fn whole(machine: &mut Machine) -> Value {
    let context = machine.context.clone();
    let variables = context.inputs.environment().iter();
    let fields: Vec<_> = variables.map(|(name, value)| (name.as_str(), machine.heap.string(value))).collect();
    machine.record(&fields)
}
