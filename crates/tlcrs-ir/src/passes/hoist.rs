//! Takes out of a loop what is the same in each of its rounds.
//!
//! `\A m \in msgs : m.term <= Max(terms)` becomes `LET d == Max(terms) IN \A m \in msgs : m.term <= d`. That is
//! sound because the part is pure and reads no name that the loop binds, and because a definition is evaluated on
//! first use: it fails, if at all, just where the part would have.

use crate::build::Builder;
use crate::expr::{Binder, Def, Expr, Input, Op, Position};
use crate::rewrite::{self, Pass, Rewriter};
use crate::traits::Traits;

/// A part that costs less than this, or has fewer nodes, is no slower than the use of a definition.
const LEAST_COST: u32 = 5;
const LEAST_SIZE: u32 = 3;

pub(crate) fn run<'p>(build: &Builder<'p>, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Hoist, expr, position)
}

struct Hoist;

impl<'p> Pass<'p> for Hoist {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let build = rewriter.build;
        let Op::Bind(binder) = expr.op else {
            return if expr.reads.traits.contains(Traits::BINDS) { rewriter.children(expr, position) } else { expr };
        };
        // The rounds of an action's loop are cached one by one, and those of a lazy one run apart.
        if !expr.is_test(position) && position != Position::Any || binder.lazy || binder.recurses {
            return rewriter.children(expr, position);
        }
        let position_of_body = if binder.is_quantifier() { position } else { Position::Value };
        let mut found = Vec::new();
        let body = rewrite::run(build, Invariants { outside: expr, found: &mut found }, binder.body, position_of_body);
        if found.is_empty() {
            return rewriter.children(expr, position);
        }
        let inner = build.node(Op::Bind(build.alloc(Binder { body, ..*binder })), expr.origin);
        rewriter.rewrite(build.let_in(|def| found.iter().any(|own| own.name.id == def.name.id), inner), position)
    }
}

/// Gives a definition to each largest part of a body that reads nothing but what is bound outside its loop.
struct Invariants<'a, 'p> {
    outside: Expr<'p>,
    found: &'a mut Vec<&'p Def<'p>>,
}

impl<'p> Pass<'p> for Invariants<'_, 'p> {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let is_outside = |input: &Input<'p>| rewriter.pass.outside.reads.inputs.contains(input);
        match expr.op {
            _ if expr.cost.usual < LEAST_COST => expr,
            Op::Closure(..) | Op::Prime(_) | Op::Unchanged(_) | Op::Enabled(..) | Op::Compose(..) => expr,
            _ if expr.cost.size < LEAST_SIZE => rewriter.children(expr, position),
            _ if expr.is_test(position) && expr.reads.is_pure() && expr.reads.inputs.iter().all(is_outside) => {
                let def = rewriter.build.def("hoisted", expr);
                rewriter.pass.found.push(def);
                rewriter.build.node(Op::Ref(def), expr.origin)
            }
            _ => rewriter.children(expr, position),
        }
    }
}
