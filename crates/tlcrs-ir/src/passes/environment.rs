//! Finds the uses of `IOEnv` that read one variable, and gives them operators that read no other.
//!
//! A checkpoint, and every other host, is tied to the variables that a run has read. Any other use of
//! `IOEnv` reads them all, which is sound but ties the run to its whole environment.

use crate::build::Builder;
use crate::expr::{Binary, Expr, List, Op, Position, Unary};
use crate::native::Native;
use crate::rewrite::{self, Pass, Rewriter};

/// How many names may stand between a use and `IOEnv`. Definitions can form a cycle.
const MOST_ALIASES: usize = 16;

pub(crate) fn run<'p>(build: &Builder<'p>, natives: [Native; 3], expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Environment(natives), expr, position)
}

struct Environment([Native; 3]);

impl<'p> Pass<'p> for Environment {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let (build, [whole, variable, is_set]) = (rewriter.build, rewriter.pass.0);
        let is_whole = |record| matches!(unaliased(record).op, Op::List(List::Native(it), _) if it.id == whole.id);
        let (native, name) = match expr.op {
            Op::Binary(Binary::Index, record, name) if is_whole(record) => (variable, name),
            Op::Binary(Binary::In, name, set) if matches!(unaliased(set).op, Op::Unary(Unary::Domain, it) if is_whole(it)) => {
                (is_set, name)
            }
            _ => return rewriter.children(expr, position),
        };
        let name = rewriter.rewrite(name, Position::Value);
        build.node(Op::List(List::Native(native), build.slice(&[name])), expr.origin)
    }
}

/// What a definition without parameters stands for.
fn unaliased(expr: Expr) -> Expr {
    let meanings = std::iter::successors(Some(expr), |expr| match expr.op {
        Op::Ref(def) => Some(def.body),
        Op::Call(function, []) => Some(function.body()),
        _ => None,
    });
    meanings.take(MOST_ALIASES).last().unwrap_or(expr)
}
