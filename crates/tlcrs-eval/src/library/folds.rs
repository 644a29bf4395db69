//! The folds of Folds, Functions, FiniteSetsExt, SequencesExt and Apalache, each in TLC's order.

use tlcrs_value::{Form, Kind, Value};

use super::Native;
use crate::machine::{Machine, Res, shown};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("MapThenFoldSet", 5, map_then_fold),
    Native::strict("FoldSet", 3, |machine, args| {
        fold_set(machine, args[0], args[1], args[2], |_, element| Ok(element))
    }),
    Native::strict("FoldFunctionOnSet", 4, |machine, args| {
        if !args[2].is_function() && !args[2].form().is_some_and(Form::is_function) {
            return Err(machine.wrong_argument("third argument of FoldFunctionOnSet", "a function", args[2]));
        }
        if !args[3].is_set() {
            return Err(machine.wrong_argument("fourth argument of FoldFunctionOnSet", "a set", args[3]));
        }
        fold_set(machine, args[0], args[1], args[3], |machine, key| machine.apply(args[2], key))
    }),
    Native::strict("FoldFunction", 3, fold_function),
    Native::strict("FoldSeq", 3, fold_function),
    Native::strict("FoldLeft", 3, |machine, args| {
        let items = machine.sequence_argument("third argument of FoldLeft", args[2])?.items();
        fold_left(machine, args[0], args[1], items.iter().copied())
    }),
    Native::strict("FoldLeftDomain", 3, |machine, args| {
        let length = machine.sequence_argument("third argument of FoldLeftDomain", args[2])?.items().len();
        fold_left(machine, args[0], args[1], (1..=length).map(Value::count))
    }),
    Native::strict("FoldRight", 3, |machine, args| {
        let items = machine.sequence_argument("second argument of FoldRight", args[1])?.items();
        fold_right(machine, args[0], args[2], items.iter().rev().copied())
    }),
    Native::strict("FoldRightDomain", 3, |machine, args| {
        let length = machine.sequence_argument("second argument of FoldRightDomain", args[1])?.items().len();
        fold_right(machine, args[0], args[2], (1..=length).rev().map(Value::count))
    }),
    Native::strict("ApaFoldSet", 3, |machine, args| {
        let elements = machine.elements(args[2])?;
        fold_left(machine, args[0], args[1], elements.iter().copied())
    }),
    Native::strict("ApaFoldSeqLeft", 3, |machine, args| {
        let items = machine.sequence(args[2])?.items();
        fold_left(machine, args[0], args[1], items.iter().copied())
    }),
];

/// What has been folded so far is the operator's left argument.
fn fold_left(machine: &mut Machine, op: Value, base: Value, items: impl Iterator<Item = Value>) -> Res<Value> {
    machine.fold(base, items, |machine, folded, item| machine.apply_operator(op, &[folded, item]))
}

/// What has been folded so far is the operator's right argument.
fn fold_right(machine: &mut Machine, op: Value, base: Value, items: impl Iterator<Item = Value>) -> Res<Value> {
    machine.fold(base, items, |machine, folded, item| machine.apply_operator(op, &[item, folded]))
}

fn fold_function(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let results = machine.function_argument("third argument of FoldFunction", args[2])?.items();
    fold_right(machine, args[0], args[1], results.iter().copied())
}

fn fold_set<'p>(
    machine: &mut Machine<'p>,
    op: Value,
    base: Value,
    set: Value,
    image: impl Fn(&mut Machine<'p>, Value) -> Res<Value>,
) -> Res<Value> {
    let step = |machine: &mut Machine<'p>, folded, element| {
        let item = image(machine, element)?;
        machine.apply_operator(op, &[item, folded])
    };
    if set.kind() == Kind::Set || set.form() == Some(Form::Interval) && machine.is_listable(set) {
        let elements = machine.listed(set)?.items();
        return machine.fold(base, elements.iter().copied(), step);
    }
    let mut folded = base;
    machine.each(set, &mut |machine, element| {
        folded = step(machine, folded, element)?;
        if !folded.is_permanent() {
            machine.arena.keep();
        }
        Ok(true)
    })?;
    Ok(folded)
}

fn map_then_fold(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let &[op, base, image, choose, set] = args else {
        unreachable!("it is found by its arity");
    };
    let mut rest = machine.listed(set)?;
    let mut items = Vec::with_capacity(rest.items().len());
    while !rest.items().is_empty() {
        machine.spend(rest.items().len())?;
        let chosen = machine.apply_operator(choose, &[rest]).and_then(|chosen| machine.settle(chosen))?;
        if !machine.contains(rest, chosen)? {
            return Err(machine.fail(format!("The fold chose {}, which is not in {}.", shown(chosen), shown(rest))));
        }
        items.push(machine.apply_operator(image, &[chosen])?);
        let smaller = machine.arena.remove(rest, chosen);
        rest = machine.compared(smaller)?;
    }
    fold_right(machine, op, base, items.into_iter().rev())
}
