//! The folds of Folds, Functions, FiniteSetsExt, SequencesExt and Apalache, each in TLC's order.

use tlcrs_value::{Form, Value};

use crate::failure::{Res, shown};
use crate::host::{Fold, Host, Items};
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("MapThenFoldSet", 5, map_then_fold),
    Native::strict("FoldSet", 3, |host, args| fold_right(host, args[0], args[1], Items::Elements(args[2], None))),
    Native::strict("FoldFunctionOnSet", 4, |host, args| {
        if !args[2].is_function() && !args[2].form().is_some_and(Form::is_function) {
            return Err(host.wrong_argument("third argument of FoldFunctionOnSet", "a function", args[2]));
        }
        if !args[3].is_set() {
            return Err(host.wrong_argument("fourth argument of FoldFunctionOnSet", "a set", args[3]));
        }
        fold_right(host, args[0], args[1], Items::Elements(args[3], Some(args[2])))
    }),
    Native::strict("FoldFunction", 3, fold_function),
    Native::strict("FoldSeq", 3, fold_function),
    Native::strict("FoldLeft", 3, |host, args| {
        let items = host.sequence_argument("third argument of FoldLeft", args[2])?.items();
        fold_left(host, args[0], args[1], items)
    }),
    Native::strict("FoldLeftDomain", 3, |host, args| {
        let length = host.sequence_argument("third argument of FoldLeftDomain", args[2])?.items().len();
        fold_left(host, args[0], args[1], &Vec::from_iter((1..=length).map(Value::count)))
    }),
    Native::strict("FoldRight", 3, |host, args| {
        let items = host.sequence_argument("second argument of FoldRight", args[1])?.items();
        fold_right(host, args[0], args[2], Items::Listed(&Vec::from_iter(items.iter().rev().copied())))
    }),
    Native::strict("FoldRightDomain", 3, |host, args| {
        let length = host.sequence_argument("second argument of FoldRightDomain", args[1])?.items().len();
        fold_right(host, args[0], args[2], Items::Listed(&Vec::from_iter((1..=length).rev().map(Value::count))))
    }),
    Native::strict("ApaFoldSet", 3, |host, args| {
        let elements = host.elements(args[2])?;
        fold_left(host, args[0], args[1], elements)
    }),
    Native::strict("ApaFoldSeqLeft", 3, |host, args| {
        let items = host.sequence(args[2])?.items();
        fold_left(host, args[0], args[1], items)
    }),
];

/// What has been folded so far is the operator's left argument.
fn fold_left<'v>(host: &mut dyn Host<'v>, operator: Value<'v>, base: Value<'v>, items: &[Value<'v>]) -> Res<Value<'v>> {
    host.fold(Fold { operator, item_first: false, base, items: Items::Listed(items) })
}

/// What has been folded so far is the operator's right argument.
fn fold_right<'v>(
    host: &mut dyn Host<'v>,
    operator: Value<'v>,
    base: Value<'v>,
    items: Items<'_, 'v>,
) -> Res<Value<'v>> {
    host.fold(Fold { operator, item_first: true, base, items })
}

fn fold_function<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let results = host.function_argument("third argument of FoldFunction", args[2])?.items();
    fold_right(host, args[0], args[1], Items::Listed(results))
}

fn map_then_fold<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let &[op, base, image, choose, set] = args else {
        unreachable!("it is found by its arity");
    };
    let mut rest = host.listed(set)?;
    let mut items = Vec::with_capacity(rest.items().len());
    while !rest.items().is_empty() {
        host.spend(rest.items().len())?;
        let chosen = host.call(choose, &[rest]).and_then(|chosen| host.materialise(chosen))?;
        if !host.contains(rest, chosen)? {
            return Err(host.fail(format!("The fold chose {}, which is not in {}.", shown(chosen), shown(rest))));
        }
        items.push(host.call(image, &[chosen])?);
        let smaller = host.arena().remove(rest, chosen);
        rest = host.compared(smaller)?;
    }
    items.reverse();
    fold_right(host, op, base, Items::Listed(&items))
}
