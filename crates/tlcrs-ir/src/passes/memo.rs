//! Marks the costly expressions whose values are worth caching.
//!
//! Only a pure expression is marked. Its value follows from the values of its inputs, which are the key.
//! Inside a memo, another can hit only if it leaves out one of those inputs, or if the same is written elsewhere.
//! That is left to loops and calls, which are what definitions are mostly made of.

use tlcrs_model::Binding;

use crate::build::Builder;
use crate::expr::{Binary, Expr, List, Op, Position};
use crate::rewrite::{self, Pass, Rewriter};

/// An expression that costs less than this, or has more inputs than this, is not cached.
const LEAST_COST: u32 = 24;
const MOST_INPUTS: u32 = 12;

/// `holds` says that the formula is expected to be true, so that its conjunctions run to their ends.
pub(crate) fn run<'p>(build: &Builder<'p>, holds: bool, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Memos { holds, enclosing: None, operand: None }, expr, position)
}

struct Memos<'p> {
    holds: bool,
    /// The innermost memo around the expression in hand.
    enclosing: Option<Expr<'p>>,
    /// The set that the nearest `\in` tests. A memo around a union or an IF elsewhere could hide an edit,
    /// as in `x' = x \cup {m}`.
    operand: Option<Expr<'p>>,
}

impl<'p> Pass<'p> for Memos<'p> {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let Memos { holds, enclosing, operand } = rewriter.pass;
        // The body of a function may be walked or evaluated, and the walker looks through a memo.
        let is_marked = (position == Position::Any || expr.is_test(position)) && rewriter.pass.pays(expr);
        // An invariant's conjuncts are taken out of their memo, to run by themselves.
        if is_marked && !(holds && enclosing.is_none() && matches!(expr.op, Op::And(_))) {
            rewriter.pass.enclosing = Some(expr);
        }
        if let Op::Binary(Binary::In, _, set) = expr.op {
            rewriter.pass.operand = Some(set);
        }
        let inner = rewriter.children(expr, position);
        rewriter.pass = Memos { holds, enclosing, operand };
        if is_marked { rewriter.build.node(Op::Memo(inner), expr.origin) } else { inner }
    }
}

impl<'p> Memos<'p> {
    fn pays(&self, expr: Expr<'p>) -> bool {
        let cost = if self.holds { expr.cost.when_true } else { expr.cost.usual };
        let inputs = expr.reads.values().count() as u32;
        if inputs > MOST_INPUTS || cost < LEAST_COST + 2 * inputs || !expr.reads.is_pure() {
            return false;
        }
        let reads_less =
            || self.enclosing.is_none_or(|outer| outer.reads.values().any(|input| !expr.reads.inputs.contains(&input)));
        match expr.op {
            // A lazy function or set is no value that could be cached.
            Op::Bind(binder) => !(binder.lazy && matches!(binder.form, Binding::Function | Binding::Filter)),
            Op::ApplyAt(..) | Op::Call(..) => true,
            Op::List(List::Native(_), operands) => {
                operands.iter().any(|operand| matches!(operand.op, Op::Closure(..))) || reads_less()
            }
            Op::And(_) | Op::Or(_) => reads_less(),
            Op::Let(..) | Op::If(..) | Op::Binary(Binary::Union, ..) => {
                self.operand.is_some_and(|operand| std::ptr::eq(operand, expr)) && reads_less()
            }
            _ => false,
        }
    }
}
