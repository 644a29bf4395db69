//! Finds the tests by which a loop over messages ignores most of them, as `m.type = "vote"` does, or the
//! join `m.term = n.term` inside a loop over `n`.
//!
//! The interpreter then skips such elements without binding them. That is sound because the tests are
//! the first things that the body evaluates, and an element on which one could fail is not skipped.

use tlcrs_model::Binding;
use tlcrs_value::Value;

use crate::build::Builder;
use crate::expr::{Binary, Binder, Bound, Expr, Input, LoopFilter, Name, Node, Op, Pattern, Position, Unary};
use crate::native::Comparison;
use crate::rewrite::{self, Pass, Rewriter};
use crate::traits::Traits;

/// How many conjunctions are looked through for the first tests.
const MOST_LEVELS: usize = 8;

pub(crate) fn run<'p>(build: &Builder<'p>, expr: Expr<'p>, position: Position) -> Expr<'p> {
    rewrite::run(build, Filters, expr, position)
}

struct Filters;

impl<'p> Pass<'p> for Filters {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        if !expr.reads.traits.contains(Traits::BINDS) {
            return expr;
        }
        let (build, expr) = (rewriter.build, rewriter.children(expr, position));
        match expr.op {
            Op::Bind(binder) if let filter @ Some(_) = filter_of(binder) => {
                let bounds = build.slice(&[&[Bound { filter, ..binder.bounds[0] }], &binder.bounds[1..]].concat());
                build.node(Op::Bind(build.alloc(Binder { bounds, ..*binder })), expr.origin)
            }
            _ => expr,
        }
    }
}

/// That of the first bound, which is the innermost loop.
fn filter_of<'p>(binder: &Binder<'p>) -> Option<LoopFilter<'p>> {
    let &[Bound { pattern: Pattern::Name(element), domain, .. }, ..] = binder.bounds else {
        return None;
    };
    let mut tests = Vec::new();
    first_tests(condition(binder)?, MOST_LEVELS, &mut tests);
    let (first, second) = (*tests.first()?, tests.get(1).copied());
    let (counts, fields) = (|test| count_test(test, element, domain), |test| field_test(test, element));
    Some(match counts(first) {
        count @ Some(_) => LoopFilter { count, field: second.and_then(fields), counts_first: true },
        None => LoopFilter { count: second.and_then(counts), field: Some(fields(first)?), counts_first: false },
    })
}

/// The part of a loop's body which, where it is false, makes the loop do nothing for that element.
pub(crate) fn condition<'p>(binder: &Binder<'p>) -> Option<Expr<'p>> {
    match (binder.form, binder.body.bare().op) {
        (Binding::Exists | Binding::Filter | Binding::Choose, _) => Some(binder.body.bare()),
        (Binding::ForAll, Op::Implies(condition, _)) => Some(condition.bare()),
        _ => None,
    }
}

/// Gathers the first two conjuncts.
fn first_tests<'p>(expr: Expr<'p>, levels: usize, tests: &mut Vec<Expr<'p>>) {
    match expr.bare().op {
        _ if tests.len() == 2 => {}
        Op::And(items) if levels > 0 => items.iter().take(2).for_each(|item| first_tests(item, levels - 1, tests)),
        _ => tests.push(expr.bare()),
    }
}

/// The parts of `m.type = wanted`, or of the same the other way round, where `wanted` is the same for every `m`.
fn field_test<'p>(test: Expr<'p>, element: Name<'p>) -> Option<(Value<'p>, Expr<'p>)> {
    let Op::Binary(Binary::Equal, a, b) = test.op else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(own, wanted)| {
        let Op::Binary(Binary::Index, &Node { op: Op::Local(name), .. }, field) = own.op else { return None };
        let is_fixed = !wanted.reads.inputs.contains(&Input::Name(element)) && is_plain_read(wanted, MOST_LEVELS);
        field.constant().filter(|field| field.is_scalar() && name == element && is_fixed).zip(Some(wanted))
    })
}

/// Whether it only looks a value up, and uses no definition, which a later pass might move.
fn is_plain_read(expr: Expr, levels: usize) -> bool {
    match expr.op {
        Op::Const(_) | Op::Local(_) | Op::Var(_) => true,
        Op::Binary(Binary::Index, a, b) => levels > 0 && is_plain_read(a, levels - 1) && is_plain_read(b, levels - 1),
        _ => false,
    }
}

/// The parts of `bag[m] > 0` in a loop over `DOMAIN bag`.
fn count_test<'p>(test: Expr<'p>, element: Name<'p>, domain: Expr<'p>) -> Option<(u32, Comparison, i64)> {
    let (Op::Unary(Unary::Domain, bag), Op::Binary(Binary::Compare(comparison), count, limit)) = (domain.op, test.op)
    else {
        return None;
    };
    let (Op::Var(variable), Op::Binary(Binary::Index, own, key)) = (bag.op, count.op) else {
        return None;
    };
    let fits = matches!((own.op, key.op), (Op::Var(own), Op::Local(key)) if own == variable && key == element);
    fits.then_some((variable, comparison, limit.constant()?.as_int()?))
}
