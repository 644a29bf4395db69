//! Spells out a quantifier over small constant sets: `\A i \in 1..2 : f[i] > 0` becomes `f[1] > 0 /\ f[2] > 0`.
//!
//! The instances come in the order in which a loop would take them, so the result, the first error and
//! the order of successors stay the same. Each can then be folded, and reads single entries of `f`.

use tlcrs_model::Binding;
use tlcrs_value::{Kind, Value};

use super::budget::Budget;
use super::constants::Evaluator;
use super::fold;
use crate::build::Builder;
use crate::expr::{Binder, Bound, Expr, Name, Op, Pattern, Position};
use crate::rewrite::{self, Pass, Rewriter};
use crate::scope::combinations;
use crate::traits::Traits;

/// A quantifier is unrolled if it has at most so many instances, of at most so many nodes in all.
const MOST_INSTANCES: usize = 32;
const MOST_NODES: usize = 4_000;
/// A body that proves too large is rewritten again for each quantifier around it that was on trial.
const MOST_NESTED_TRIALS: usize = 12;
/// A set that costs no more than this may be evaluated again for each instance.
const CHEAP_SET: u32 = 8;

pub(crate) fn run<'p>(
    build: &Builder<'p>,
    evaluator: &mut dyn Evaluator<'p>,
    budget: &Budget,
    expr: Expr<'p>,
    position: Position,
) -> Expr<'p> {
    rewrite::run(build, Unroll { evaluator, budget, trials: 0 }, expr, position)
}

struct Unroll<'a, 'p> {
    evaluator: &'a mut dyn Evaluator<'p>,
    budget: &'a Budget,
    /// The quantifiers around this point whose first instance is being tried for size.
    trials: usize,
}

impl<'p> Pass<'p> for Unroll<'_, 'p> {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let build = rewriter.build;
        let result = match expr.op {
            _ if !expr.reads.traits.contains(Traits::BINDS) => return expr,
            Op::Bind(binder)
                if binder.is_quantifier()
                    && let Some(instances) = instances(rewriter, binder, position) =>
            {
                return build.junction(binder.form == Binding::ForAll, &instances, expr.origin, position);
            }
            Op::Bind(binder) if let Some(nested) = nested(build, binder, expr) => {
                return rewriter.rewrite(nested, position);
            }
            _ => rewriter.children(expr, position),
        };
        match result.op {
            _ if std::ptr::eq(result, expr) => expr,
            Op::And(items) => build.junction(true, items, expr.origin, position),
            Op::Or(items) => build.junction(false, items, expr.origin, position),
            _ => result,
        }
    }
}

/// `\E m \in msgs, p \in 1..2 : A` as `\E p \in 1..2 : \E m \in msgs : A`, so that `p` can be spelt out. The first bound
/// varies fastest, so it becomes the innermost. Only one set may be unknown, and it is still the first thing that can fail.
fn nested<'p>(build: &Builder<'p>, binder: &Binder<'p>, whole: Expr<'p>) -> Option<Expr<'p>> {
    let is_known = |bound: &&Bound<'p>| {
        let is_small = |set: Value| set.kind() == Kind::Set && (1..=MOST_INSTANCES).contains(&set.items().len());
        matches!(bound.pattern, Pattern::Name(_)) && bound.domain.constant().is_some_and(is_small)
    };
    let [unknown] = Vec::from_iter(binder.bounds.iter().filter(|bound| !is_known(bound)))[..] else { return None };
    let around = |body, bound: &Bound<'p>| {
        build.node(Op::Bind(build.alloc(Binder { bounds: build.slice(&[*bound]), body, ..*binder })), whole.origin)
    };
    // An inner set is evaluated once for each round of the loops around it.
    let may_repeat = !unknown.domain.reads.has_effects() && unknown.domain.cost.usual <= CHEAP_SET;
    (binder.is_quantifier() && binder.bounds.len() > 1 && (may_repeat || std::ptr::eq(unknown, binder.bounds.last()?)))
        .then(|| binder.bounds.iter().fold(binder.body, around))
}

fn instances<'p>(
    rewriter: &mut Rewriter<'_, 'p, Unroll<'_, 'p>>,
    binder: &Binder<'p>,
    position: Position,
) -> Option<Vec<Expr<'p>>> {
    let sets: Vec<_> = binder.bounds.iter().map(|bound| bound.domain.constant()).collect::<Option<_>>()?;
    let bindings = combinations(&sets, MOST_INSTANCES)?.map(|elements| {
        let mut bindings = Vec::new();
        binder.bounds.iter().zip(elements).all(|(bound, it)| bind(bound.pattern, it, &mut bindings)).then_some(bindings)
    });
    let bindings: Vec<_> = bindings.collect::<Option<_>>()?;
    (rewriter.pass.budget.has_room() && rewriter.pass.trials < MOST_NESTED_TRIALS).then_some(())?;
    let mut instances = Vec::with_capacity(bindings.len());
    for own in &bindings {
        let on_trial = instances.is_empty() && bindings.len() > 1;
        let body = fold::run(rewriter.build, rewriter.pass.evaluator, own, binder.body, position);
        rewriter.pass.budget.spend(body.cost.size);
        rewriter.pass.trials += usize::from(on_trial);
        let instance = rewriter.rewrite(body, position);
        rewriter.pass.trials -= usize::from(on_trial);
        if on_trial && instance.cost.size as usize * bindings.len() > MOST_NODES {
            return None;
        }
        instances.push(instance);
    }
    Some(instances)
}

/// Pairs a pattern's names with the parts of a value, and says whether that fits.
fn bind<'p>(pattern: Pattern<'p>, value: Value<'p>, bindings: &mut Vec<(Name<'p>, Value<'p>)>) -> bool {
    match pattern {
        Pattern::Name(name) => {
            bindings.push((name, value));
            true
        }
        Pattern::Tuple(parts) => {
            let fits = value.kind() == Kind::Tuple && value.items().len() == parts.len();
            fits && parts.iter().zip(value.items()).all(|(&part, &item)| bind(part, item, bindings))
        }
    }
}
