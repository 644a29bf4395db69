//! TLCExt.

use tlcrs_ir::Traits;
use tlcrs_value::Value;

use super::assert_error::assert_error;
use super::registers;
use super::spec_parts::action_record;
use crate::failure::{ErrorKind, Res};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("AssertEq", 2, |host, args| {
        let equal = host.equal(args[0], args[1])?;
        if !equal {
            let heading = host.run().heap.string("Assertion failed");
            [heading, args[0], args[1]].iter().try_for_each(|&value| host.print(&[value]))?;
        }
        Ok(Value::bool(equal))
    })
    .with(Traits::IMPURE),
    Native::lazy("AssertError", 2, assert_error).with(Traits::IMPURE),
    Native::strict("TLCGetOrDefault", 2, |host, args| Ok(registers::read(host, args[0])?.unwrap_or(args[1])))
        .with(Traits::VOLATILE),
    Native::strict("TLCGetAndSet", 4, |host, args| {
        let old = registers::read(host, args[0])?.unwrap_or(args[3]);
        let new = host.call(args[1], &[old, args[2]])?;
        registers::set(host, &[args[0], new]).map(|_| old)
    })
    .with(Traits::VOLATILE.union(Traits::IMPURE).union(Traits::OBSERVES)),
    Native::strict("Trace", 0, |host, _| {
        let mut states = host.scratch().path.clone();
        if host.scratch().at_successor || host.is_primed() || states.is_empty() {
            states.push(host.state_record());
        }
        let states: Vec<_> = states.into_iter().map(|state| host.run().heap.load(state)).collect();
        Ok(host.arena().tuple(&states))
    })
    .with(Traits::VOLATILE.union(Traits::HISTORY)),
    Native::strict("CounterExample", 0, counterexample).with(Traits::VOLATILE),
    Native::strict("ToTrace", 1, |host, args| {
        let states = host.field(args[0], "state")?;
        let mut entries = Vec::new();
        for &numbered in host.elements(states)? {
            entries.push((host.apply(numbered, Value::count(1))?, host.apply(numbered, Value::count(2))?));
        }
        let trace = host.arena().function_of(&mut entries);
        host.compared(trace)
    }),
    Native::strict("TLCModelValue", 1, |host, args| host.text(args[0]).map(|name| host.run().heap.model_value(name))),
    Native::lazy("TLCCache", 2, cache),
    Native::strict("TLCFP", 1, |host, args| {
        let hash = tlcrs_value::hash::mix(host.materialise(args[0])?.hash());
        host.whole((hash as i32).into())
    }),
    Native::lazy("TLCDefer", 1, |host, _| match host.run().settings.simulation {
        true => Err(host.raise(ErrorKind::Unsupported, "tlcrs does not provide TLCDefer in a simulation.")),
        // A breadth-first search never gets round to it, in TLC either.
        false => Ok(Value::TRUE),
    }),
    Native::strict("PickSuccessor", 1, |host, args| match host.truth(args[0])? {
        true => Ok(Value::TRUE),
        false => Err(host.raise(ErrorKind::Unsupported, "tlcrs does not ask which successor to pick.")),
    }),
];

/// Caching shows only where a constant expression has an effect. Others are left to the optimiser.
fn cache<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (run, expression) = (host.run(), host.describe(args[0]));
    if !expression.has_effects || expression.reads_state {
        return host.evaluate(args[0]);
    }
    let key = host.evaluate(args[1]).and_then(|key| host.materialise(key))?;
    let key = (expression.span, run.heap.store(key).ok_or_else(|| host.bad_argument("a finite key", key))?);
    if let Some(&value) = run.cached.lock().get(&key) {
        return Ok(run.heap.load(value));
    }
    let value = host.evaluate(args[0]).and_then(|value| host.materialise(value))?;
    Ok(run.heap.store(value).map_or(value, |value| run.heap.load(*run.cached.lock().entry(key).or_insert(value))))
}

fn counterexample<'v>(host: &mut dyn Host<'v>, _: &[Value<'v>]) -> Res<Value<'v>> {
    let Some(actions) = host.scratch().counterexample.clone() else {
        return Err(host.fail("CounterExample has a value only in a POSTCONDITION."));
    };
    let (heap, path) = (host.run().heap, host.scratch().path.clone());
    let numbered = (1..).zip(path).map(|(level, state)| [Value::count(level), heap.load(state)]);
    let mut states: Vec<_> = numbered.map(|pair| host.arena().tuple(&pair)).collect();
    let mut steps = Vec::new();
    for (ends, action) in states.windows(2).zip(actions) {
        let action = action_record(host, action)?;
        steps.push(host.arena().tuple(&[ends[0], action, ends[1]]));
    }
    let fields = [("state", host.set_of(&mut states)?), ("action", host.set_of(&mut steps)?)];
    Ok(host.record(&fields))
}
