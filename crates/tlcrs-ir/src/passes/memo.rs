//! Marks the costly expressions whose values are worth caching.
//!
//! Only a pure expression is marked. Its value follows from the values of its inputs, which are the key.

use tlcrs_model::Binding;

use crate::build::Builder;
use crate::expr::{Expr, List, Op, Position};
use crate::rewrite::{self, Pass, Rewriter};

/// An expression that costs less than this, or has more inputs than this, is not cached.
const LEAST_COST: u32 = 24;
const MOST_INPUTS: u32 = 12;

/// `holds` says that the formula is expected to be true, so that its conjunctions run to their ends.
pub(crate) fn run<'p>(build: &Builder<'p>, holds: bool, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Memos { holds }, expr, position)
}

struct Memos {
    holds: bool,
}

impl<'p> Pass<'p> for Memos {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let expr = rewriter.children(expr, position);
        let is_candidate = match expr.op {
            // A lazy function or set is no value that could be cached.
            Op::Bind(binder) => !(binder.lazy && matches!(binder.form, Binding::Function | Binding::Filter)),
            Op::ApplyAt(..) | Op::Call(..) | Op::And(_) | Op::Or(_) | Op::List(List::Native(_), _) => true,
            _ => false,
        };
        let cost = if rewriter.pass.holds { expr.cost.when_true } else { expr.cost.usual };
        let inputs = expr.reads.values().count() as u32;
        let pays = inputs <= MOST_INPUTS && cost >= LEAST_COST + 2 * inputs;
        // The body of a function may be walked or evaluated, and the walker looks through a memo.
        let is_evaluated = position == Position::Any || expr.is_test(position);
        match is_candidate && pays && is_evaluated && expr.reads.is_pure() {
            true => rewriter.build.node(Op::Memo(expr), expr.origin),
            false => expr,
        }
    }
}
