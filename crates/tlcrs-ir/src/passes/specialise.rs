//! Picks quicker nodes for operands of a known form. Each computes what the general node would.

use tlcrs_model::Binding;
use tlcrs_value::Kind;

use crate::build::Builder;
use crate::expr::{Binary, Binder, Expr, List, Op, Position, Unary};
use crate::rewrite::{self, Pass, Rewriter};

pub(crate) fn run<'p>(build: &Builder<'p>, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Specialise, expr, position)
}

struct Specialise;

impl<'p> Pass<'p> for Specialise {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let (build, expr) = (rewriter.build, rewriter.children(expr, position));
        let quicker = match expr.op {
            Op::Binary(Binary::Union, set, other) => {
                only_element(build, other).map(|it| Op::Binary(Binary::Insert, set, it))
            }
            Op::Binary(Binary::Difference, set, other) => {
                only_element(build, other).map(|it| Op::Binary(Binary::Remove, set, it))
            }
            Op::Binary(Binary::In, element, set) => {
                unlisted(build, set).map(|set| Op::Binary(Binary::In, element, set))
            }
            _ => None,
        };
        quicker.map_or(expr, |op| build.node(op, expr.origin))
    }
}

fn only_element<'p>(build: &Builder<'p>, set: Expr<'p>) -> Option<Expr<'p>> {
    match set.op {
        Op::List(List::Set, &[element]) => Some(element),
        Op::Const(value) if let (Kind::Set, &[element]) = (value.kind(), value.items()) => {
            Some(build.node(Op::Const(element), set.origin))
        }
        _ => None,
    }
}

/// A filter of a symbolic set, made to test only the element that it is asked about. Where listing it
/// fails, the general node does the same.
fn unlisted<'p>(build: &Builder<'p>, set: Expr<'p>) -> Option<Expr<'p>> {
    let op = match set.op {
        Op::Let(defs, body) => Op::Let(defs, unlisted(build, body)?),
        Op::Bind(binder) if binder.form == Binding::Filter && !set.reads.has_effects() => {
            match binder.bounds[0].domain.op {
                Op::Unary(Unary::PowerSet, _) | Op::Binary(Binary::Functions, ..) | Op::List(List::Product(_), _) => {
                    Op::Bind(build.alloc(Binder { lazy: true, ..*binder }))
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(build.node(op, set.origin))
}
