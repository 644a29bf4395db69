//! Works out, from its operands, whether the walker of actions has more to do with a node than to test it.

use tlcrs_model::Binding;

use crate::expr::{Binary, Expr, List, Op, Walk};

const BOTH: u8 = Walk::ACTION | Walk::INIT;
/// That of code which is not known until it runs.
const UNKNOWN: Walk = Walk { acts: BOTH, is_target: BOTH, assigns: false };

pub(crate) fn of(op: &Op) -> Walk {
    let branching = |walk| Walk { acts: BOTH, ..walk };
    let target = |is_target| Walk { is_target, ..Walk::default() };
    match *op {
        Op::Var(_) => target(Walk::INIT),
        Op::Next(_) | Op::Mapped(..) => target(BOTH),
        Op::Prime(inner) if inner.walk.is_target != 0 => target(BOTH),
        Op::List(List::Function(None), items) => target(items.iter().fold(0, |all, item| all | item.walk.is_target)),
        Op::Param(_) | Op::CallParam(..) => UNKNOWN,
        Op::Call(function, _) => function.summary.get().map_or(UNKNOWN, |it| Walk { assigns: false, ..it.walk }),
        Op::Ref(def) => def.body.walk,
        Op::Let(_, body) | Op::Memo(body) => body.walk,
        Op::Binary(relation @ (Binary::Equal | Binary::In | Binary::SubsetEq), left, _) => Walk {
            acts: left.walk.is_target,
            is_target: 0,
            assigns: relation == Binary::Equal && matches!(left.op, Op::Next(_)),
        },
        Op::UnchangedVars(_) => Walk { acts: BOTH, is_target: 0, assigns: true },
        Op::Unchanged(_) | Op::Compose(..) => branching(Walk::default()),
        Op::And(items) => any(items.iter().copied()),
        Op::Or(items) => branching(any(items.iter().copied())),
        Op::Implies(_, body) => any([body]),
        Op::If(_, a, b) => any([a, b]),
        Op::Case(arms, other) => any(arms.iter().map(|arm| arm.1).chain(other)),
        Op::Bind(binder) if binder.form == Binding::Exists => branching(any([binder.body])),
        Op::Bind(binder) if binder.form == Binding::ForAll => any([binder.body]),
        Op::ApplyAt(binder, _) => any([binder.body]),
        _ => Walk::default(),
    }
}

/// That of a node whose walk goes on in some of these operands.
fn any<'p>(parts: impl IntoIterator<Item = Expr<'p>>) -> Walk {
    parts.into_iter().fold(Walk::default(), |all, part| Walk {
        acts: all.acts | part.walk.acts,
        is_target: 0,
        assigns: all.assigns || part.walk.assigns,
    })
}
