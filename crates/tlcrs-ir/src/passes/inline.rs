//! Replaces a call by the body of its function, so that the later passes see the arguments.
//!
//! `Double(x + 1)` becomes `LET n == x + 1 IN n + n`. That is sound because a definition, like an
//! argument, is evaluated on first use and in the state of that use, and because each copy of a body
//! gets names of its own, so nothing is captured.

use ahash::{AHashMap, AHashSet};

use super::budget::Budget;
use crate::build::Builder;
use crate::expr::{Caller, Expr, Function, Name, Op, Origin, Position};
use crate::rewrite::{self, Pass, Rewriter};
use crate::traits::Traits;

/// The most calls that are unfolded inside one another.
const DEEPEST: usize = 24;

pub(crate) fn run<'p>(build: &Builder<'p>, budget: &Budget, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Inline(budget), expr, position)
}

struct Inline<'a>(&'a Budget);

impl<'p> Pass<'p> for Inline<'_> {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let budget = rewriter.pass.0;
        match expr.op {
            _ if !expr.reads.traits.contains(Traits::CALLS) => expr,
            Op::Call(function, args) if is_inlined(function, expr.origin) && budget.has_room() => {
                budget.spend(function.body().cost.size);
                let body = instance(rewriter.build, function, args, expr.origin);
                rewriter.rewrite(body, position)
            }
            _ => rewriter.children(expr, position),
        }
    }
}

/// A constant is evaluated once, and a point of one is looked up in that.
fn is_inlined(function: &Function, call: Origin) -> bool {
    let is_recursive = function.summary.get().is_none_or(|summary| summary.is_recursive);
    !is_recursive && !function.is_constant && function.whole.is_none() && call.callers().nth(DEEPEST).is_none()
}

/// A copy of a function's body, with the arguments for its parameters.
fn instance<'p>(build: &Builder<'p>, function: &Function<'p>, args: &[Expr<'p>], call: Origin<'p>) -> Expr<'p> {
    let mut defs = AHashSet::new();
    let mut meaning = |param: Name<'p>, arg: Expr<'p>| match arg.op {
        Op::Const(_) | Op::Var(_) | Op::Local(_) | Op::Param(_) | Op::Ref(_) | Op::Closure(..) => arg,
        _ => {
            let def = build.def(param.text, arg);
            defs.insert(def.name.id);
            build.node(Op::Ref(def), arg.origin)
        }
    };
    let arguments = function.params.iter().zip(args).map(|(param, arg)| (param.id, meaning(param, arg))).collect();
    let copy =
        Copy { arguments, names: AHashMap::new(), caller: build.alloc(Caller { def: function.def, origin: call }) };
    let body = rewrite::run(build, copy, function.body(), Position::Value);
    build.let_in(|def| defs.contains(&def.name.id), body)
}

struct Copy<'p> {
    arguments: AHashMap<u32, Expr<'p>>,
    names: AHashMap<u32, Name<'p>>,
    caller: &'p Caller<'p>,
}

impl<'p> Pass<'p> for Copy<'p> {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, _: Position) -> Expr<'p> {
        let build = rewriter.build;
        match expr.op {
            Op::Param(name) => rewriter.pass.arguments[&name.id],
            Op::Local(name) => {
                let origin = Origin { caller: Some(rewriter.pass.caller), ..expr.origin };
                build.node(Op::Local(rewriter.pass.names[&name.id]), origin)
            }
            Op::CallParam(..) => {
                let call = rewriter.children(expr, Position::Value);
                let Op::CallParam(name, args) = call.op else { unreachable!("only its operands have changed") };
                let op = match rewriter.pass.arguments[&name.id].op {
                    Op::Closure(function, captured) => Op::Call(function, build.slice(&[captured, args].concat())),
                    Op::Param(outer) => Op::CallParam(outer, args),
                    _ => unreachable!("an operator parameter is given an operator"),
                };
                build.node(op, call.origin)
            }
            _ => rewriter.children(expr, Position::Value),
        }
    }

    fn rename(&mut self, build: &Builder<'p>, name: Name<'p>) -> Name<'p> {
        let fresh = build.name(name.text);
        self.names.insert(name.id, fresh);
        fresh
    }

    fn relocate(&self, origin: Origin<'p>) -> Option<Origin<'p>> {
        Some(Origin { caller: Some(self.caller), ..origin })
    }
}
