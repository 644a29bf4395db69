//! TLCExt.

use tlcrs_value::Value;

use super::assert_error::assert_error;
use super::{Native, registers};
use crate::ErrorKind;
use crate::code::Code;
use crate::facts::Traits;
use crate::machine::{Frame, Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("AssertEq", 2, |machine, args| {
        let equal = machine.equal(args[0], args[1])?;
        if !equal {
            let heading = machine.heap.string("Assertion failed");
            [heading, args[0], args[1]].iter().try_for_each(|&value| machine.print(&[value]))?;
        }
        Ok(Value::bool(equal))
    })
    .with(Traits::IMPURE),
    Native::lazy("AssertError", 2, assert_error).with(Traits::IMPURE),
    Native::strict("TLCGetOrDefault", 2, |machine, args| Ok(registers::read(machine, args[0])?.unwrap_or(args[1])))
        .with(Traits::VOLATILE),
    Native::strict("TLCGetAndSet", 4, |machine, args| {
        let old = registers::read(machine, args[0])?.unwrap_or(args[3]);
        let new = machine.apply_operator(args[1], &[old, args[2]])?;
        registers::set(machine, &[args[0], new]).map(|_| old)
    })
    .with(Traits::VOLATILE.union(Traits::IMPURE).union(Traits::OBSERVES)),
    Native::strict("Trace", 0, |machine, _| {
        let mut states = machine.scratch.path.clone();
        if machine.scratch.at_successor || machine.is_primed() || states.is_empty() {
            states.push(machine.state_record());
        }
        Ok(machine.arena.tuple(&states))
    })
    .with(Traits::VOLATILE.union(Traits::HISTORY)),
    Native::strict("CounterExample", 0, counterexample).with(Traits::VOLATILE),
    Native::strict("ToTrace", 1, |machine, args| {
        let states = machine.field(args[0], "state")?;
        let mut entries = Vec::new();
        for &numbered in machine.elements(states)? {
            entries.push((machine.apply(numbered, Value::count(1))?, machine.apply(numbered, Value::count(2))?));
        }
        let trace = machine.arena.function_of(&mut entries);
        machine.compared(trace)
    }),
    Native::strict("TLCModelValue", 1, |machine, args| {
        machine.text(args[0]).map(|name| machine.heap.model_value(name))
    }),
    Native::lazy("TLCCache", 2, cache),
    Native::strict("TLCFP", 1, |machine, args| {
        let hash = tlcrs_value::hash::mix(machine.settle(args[0])?.hash());
        machine.whole((hash as i32).into())
    }),
    Native::lazy("TLCDefer", 1, |machine, _, _| match machine.context.settings.simulation {
        true => Err(machine.raise(ErrorKind::Unsupported, "tlcrs does not provide TLCDefer in a simulation.")),
        // A breadth-first search never gets round to it, in TLC either.
        false => Ok(Value::TRUE),
    }),
    Native::strict("PickSuccessor", 1, |machine, args| match machine.truth(args[0])? {
        true => Ok(Value::TRUE),
        false => Err(machine.raise(ErrorKind::Unsupported, "tlcrs does not ask which successor to pick.")),
    }),
];

/// Caching shows only where a constant expression has an effect. Others are left to the optimiser.
fn cache<'p>(machine: &mut Machine<'p>, args: &[Code<'p>], frame: Frame) -> Res<Value> {
    let facts = args[0].facts;
    if !facts.has_effects() || facts.may_read_state() {
        return machine.eval(args[0], frame);
    }
    let key = machine.eval_settled(args[1], frame)?;
    let key = (facts.span, machine.heap.intern(key).ok_or_else(|| machine.bad_argument("a finite key", key))?);
    if let Some(&value) = machine.context.cached.lock().get(&key) {
        return Ok(value);
    }
    let value = machine.eval_settled(args[0], frame)?;
    Ok(machine.heap.intern(value).map_or(value, |value| *machine.context.cached.lock().entry(key).or_insert(value)))
}

fn counterexample(machine: &mut Machine, _: &[Value]) -> Res<Value> {
    let Some(actions) = machine.scratch.counterexample.clone() else {
        return Err(machine.fail("CounterExample has a value only in a POSTCONDITION."));
    };
    let numbered = (1..).zip(&machine.scratch.path).map(|(level, &state)| [Value::count(level), state]);
    let mut states: Vec<_> = numbered.map(|pair| machine.arena.tuple(&pair)).collect();
    let mut steps = Vec::new();
    for (ends, action) in states.windows(2).zip(actions) {
        let action = machine.action_record(action)?;
        steps.push(machine.arena.tuple(&[ends[0], action, ends[1]]));
    }
    let fields = [("state", machine.set_of(&mut states)?), ("action", machine.set_of(&mut steps)?)];
    Ok(machine.record(&fields))
}
