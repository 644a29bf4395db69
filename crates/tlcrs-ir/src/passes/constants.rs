//! Replaces each constant definition by its value.
//!
//! TLC evaluates such a definition once, so a `PrintT` or a `RandomElement` in it takes effect once.
//! This pass is therefore part of the meaning of a spec, and has no switch.

use tlcrs_value::Value;

use crate::expr::{Binary, Expr, Function, List, Op, Position};
use crate::lower::Source;
use crate::rewrite::{self, Pass, Rewriter};
use crate::traits::Traits;

/// What the passes ask of an interpreter. Each value that it gives is interned.
pub trait Evaluator<'p> {
    /// The value of a constant definition. One that fails has none, and fails again where it is used.
    fn constant(&mut self, function: &'p Function<'p>) -> Option<Value<'p>>;
    /// The value of an expression that reads nothing, unless it fails or takes long.
    fn evaluate(&mut self, expr: Expr<'p>) -> Option<Value<'p>>;
    /// The listed form of a symbolic set, likewise.
    fn list(&mut self, set: Value<'p>) -> Option<Value<'p>>;
}

pub(crate) fn run<'p>(
    source: &Source<'p>,
    evaluator: &mut dyn Evaluator<'p>,
    expr: Expr<'p>,
    position: Position,
) -> Expr<'p> {
    rewrite::run(&source.build, Constants { source, evaluator }, expr, position)
}

struct Constants<'a, 'p> {
    source: &'a Source<'p>,
    evaluator: &'a mut dyn Evaluator<'p>,
}

impl<'p> Pass<'p> for Constants<'_, 'p> {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        if !expr.reads.traits.intersects(Traits::CALLS | Traits::VOLATILE) {
            return expr;
        }
        let (build, expr) = (rewriter.build, rewriter.children(expr, position));
        let Constants { source, evaluator } = &mut rewriter.pass;
        let op = match expr.op {
            Op::Call(function, _)
                if function.is_constant
                    && let Some(value) = evaluator.constant(function) =>
            {
                Op::Const(value)
            }
            Op::Call(function, &[key])
                if let Some(whole) = function.whole.and_then(|whole| evaluator.constant(whole)) =>
            {
                Op::Binary(Binary::Index, build.node(Op::Const(whole), expr.origin), key)
            }
            // What `TLCGet` reads depends on its key, which may be known only now.
            Op::List(List::Native(native), args) => Op::List(List::Native(source.refined(native, args)), args),
            _ => return expr,
        };
        build.node(op, expr.origin)
    }
}
