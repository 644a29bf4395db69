//! Moves primes down to the variables: `(x + y)'` becomes `x' + y'`, and `UNCHANGED vars` a list of variables.
//!
//! That is what a prime means. It lets an expression's inputs show which state it reads, and only such
//! an expression can be cached. A prime stays where its operand is not in sight, as on a call.

use tlcrs_value::deeper;

use crate::build::Builder;
use crate::expr::{Binary, Expr, Input, List, Op, Position};
use crate::rewrite::{self, Pass, Rewriter};
use crate::traits::Traits;

pub(crate) fn run<'p>(build: &Builder<'p>, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Primes { primed: false }, expr, position)
}

struct Primes {
    primed: bool,
}

impl<'p> Pass<'p> for Primes {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        if rewriter.pass.primed {
            return under_prime(rewriter, expr);
        }
        let (build, mut variables) = (rewriter.build, Vec::new());
        let op = match expr.op {
            _ if !expr.reads.traits.contains(Traits::CONTEXTUAL) => return expr,
            Op::Prime(inner) => return rewrite_as(rewriter, true, inner),
            Op::Unchanged(subject) if gather(subject, &mut variables) => {
                variables.sort_unstable();
                variables.dedup();
                Op::UnchangedVars(build.slice(&variables))
            }
            Op::Unchanged(subject) if position == Position::Value || subject.walk.is_target == 0 => {
                Op::Binary(Binary::Same, rewrite_as(rewriter, false, subject), rewrite_as(rewriter, true, subject))
            }
            _ => return rewriter.children(expr, position),
        };
        build.node(op, expr.origin)
    }

    fn mode(&self) -> bool {
        self.primed
    }
}

fn rewrite_as<'p>(rewriter: &mut Rewriter<'_, 'p, Primes>, primed: bool, expr: Expr<'p>) -> Expr<'p> {
    let outer = std::mem::replace(&mut rewriter.pass.primed, primed);
    let result = rewriter.rewrite(expr, Position::Value);
    rewriter.pass.primed = outer;
    result
}

fn under_prime<'p>(rewriter: &mut Rewriter<'_, 'p, Primes>, expr: Expr<'p>) -> Expr<'p> {
    let has_names = expr.reads.values().any(|input| matches!(input, Input::Name(_)));
    let stays = match expr.op {
        _ if expr.reads.is_pure() && !expr.reads.reads_state() && !has_names => return expr,
        Op::Var(variable) => return rewriter.build.node(Op::Next(variable), expr.origin),
        // `TLCGet("level")` and `Trace` look at the prime when they run, and so may an operator argument.
        Op::List(List::Native(native), args) => {
            native.traits.contains(Traits::VOLATILE)
                || args.iter().any(|arg| matches!(arg.op, Op::Closure(..) | Op::Param(_)))
        }
        Op::Param(_) | Op::Call(..) | Op::CallParam(..) | Op::Closure(..) | Op::Mapped(..) => true,
        Op::Prime(_) | Op::Unchanged(_) | Op::Enabled(..) | Op::Compose(..) => true,
        _ => false,
    };
    match stays {
        true => rewriter.build.node(Op::Prime(rewrite_as(rewriter, false, expr)), expr.origin),
        false => rewriter.children(expr, Position::Value),
    }
}

/// Collects the variables of a subscript, and says whether it is made of variables, constants and tuples alone.
fn gather(subscript: Expr, variables: &mut Vec<u32>) -> bool {
    match subscript.op {
        Op::Var(variable) => {
            variables.push(variable);
            true
        }
        Op::Const(value) => !value.has_symbolic(),
        Op::List(List::Function(None), items) => items.iter().all(|item| deeper(|| gather(item, variables))),
        Op::Ref(def) => deeper(|| gather(def.body, variables)),
        Op::Let(_, body) => gather(body, variables),
        _ => false,
    }
}
