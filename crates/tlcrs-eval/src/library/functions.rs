//! Functions, less its folds.

use smallvec::SmallVec;
use tlcrs_value::{Form, Value};

use super::Native;
use crate::code::{Code, Op};
use crate::machine::{Frame, Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("Range", 1, range),
    Native::lazy("IsInjective", 1, is_injective),
    Native::strict("AntiFunction", 1, |machine, args| {
        let entries = machine.finite_function(args[0])?.entries();
        let mut flipped: Vec<_> = entries.map(|(key, result)| (result, key)).collect();
        let inverse = machine.arena.function_of(&mut flipped);
        machine.compared(inverse)
    }),
    Native::strict("SumFunction", 1, |machine, args| {
        let function = machine.finite_function(args[0])?;
        machine.sum(function.items())
    }),
];

pub(super) fn range(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let results = machine.finite_function(args[0])?.items();
    machine.spend(results.len())?;
    machine.set_of(&mut SmallVec::<[Value; 16]>::from_slice(results))
}

/// As in TLC, `[a : x, b : y]` counts as the function from its fields to `x` and `y`, even if those
/// are not sets.
fn is_injective<'p>(machine: &mut Machine<'p>, args: &[Code<'p>], frame: Frame) -> Res<Value> {
    let mut results = SmallVec::<[Value; 16]>::new();
    if let Op::Product(Some(_), fields) = args[0].op {
        for field in fields {
            results.push(machine.eval_settled(field, frame)?);
        }
    } else {
        let value = machine.eval(args[0], frame)?;
        let function = if value.form() == Some(Form::Product) { value.items()[0] } else { value };
        for &result in machine.function_argument("argument of IsInjective", function)?.items() {
            results.push(machine.settle(result)?);
        }
    }
    let distinct = machine.arena.set(&mut results);
    Ok(Value::bool(machine.compared(distinct)?.items().len() == results.len()))
}
