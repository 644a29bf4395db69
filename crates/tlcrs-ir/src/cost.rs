//! Guesses how much work a node is. The guess decides what is inlined, repeated or cached, and never a result.

use tlcrs_model::Binding;
use tlcrs_value::Value;

use crate::expr::{Binary, Cost, Expr, List, Op, Unary};

/// How often a loop over an unknown set is taken to go round.
const LOOP_ROUNDS: u32 = 6;
/// What it costs to put one element of a new set in its place.
const SORTING: u32 = 4;
const RECURSIVE_CALL: u32 = 64;
const MOST: u32 = 1 << 20;

pub(crate) fn of(op: &Op) -> Cost {
    let mut size = 1u32;
    op.for_each_child(|child| size = size.saturating_add(child.cost.size));
    if let Op::Let(defs, _) = op {
        size = defs.iter().fold(size, |size, def| size.saturating_add(def.body.cost.size));
    }
    Cost { usual: work(op, false).min(MOST), when_true: work(op, true).min(MOST), size }
}

fn work(op: &Op, holds: bool) -> u32 {
    let of = |expr: Expr| if holds { expr.cost.when_true } else { expr.cost.usual };
    // Each item of a junction may decide it, so later ones count for less.
    let fading = |items: &[Expr]| items.iter().rfold(0, |rest, item| of(item) + rest / 3 * 2);
    let own = match *op {
        Op::Const(_) | Op::Local(_) | Op::Var(_) | Op::Test(_) | Op::Memo(_) => 0,
        Op::And(items) if !holds => return 1 + fading(items),
        Op::Or(items) => return 1 + fading(items),
        Op::Implies(a, b) => return 1 + of(a) + of(b) / 2,
        Op::If(condition, a, b) => return 1 + of(condition) + (of(a) + of(b)) / 2,
        Op::Ref(def) => 1 + of(def.body),
        Op::Bind(binder) => {
            let rounds = binder.bounds.iter().map(|bound| match bound.domain.constant() {
                Some(set) if set.form().is_none() => set.items().len() as u32,
                _ => LOOP_ROUNDS,
            });
            let sorting = if binder.form == Binding::Map { SORTING } else { 0 };
            rounds.fold(of(binder.body) + 2 + sorting, u32::saturating_mul)
        }
        Op::Call(function, _) | Op::Closure(function, _) => {
            4 + function.summary.get().map_or(RECURSIVE_CALL, |it| it.cost)
        }
        Op::Binary(Binary::In, _, set) if set.constant().is_some_and(is_nested_set) => 8,
        Op::Binary(Binary::Union | Binary::Intersection | Binary::Difference | Binary::SubsetEq, ..) => 8,
        Op::Unary(Unary::BigUnion, _) => 8,
        Op::CallParam(..) | Op::Except(..) | Op::Binary(Binary::Insert | Binary::Remove, ..) => 4,
        Op::List(List::Native(_), _) => 3,
        Op::List(_, items) => 2 + items.len() as u32,
        _ => 1,
    };
    let mut total = own;
    op.for_each_child(|child| total = total.saturating_add(of(child)));
    total
}

fn is_nested_set(set: Value) -> bool {
    set.form().is_some() && set.items().iter().any(|part| !part.is_scalar())
}
