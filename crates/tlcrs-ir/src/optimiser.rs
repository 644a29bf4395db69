//! Runs the passes in order, and in a debug build validates the result of each.

use crate::expr::{Expr, Name, Position};
use crate::lower::Source;
use crate::passes::budget::Budget;
use crate::passes::constants::{self, Evaluator};
use crate::passes::{environment, fold, hoist, inline, loop_filter, memo, primes, specialise, unroll};
use crate::switches::Optimisations;
use crate::validate::validate;

/// The passes of one run.
pub struct Optimiser<'p> {
    /// What they work on.
    pub source: Source<'p>,
    enabled: Optimisations,
    budget: Budget,
    /// Whether the model has `IOEnv` at all.
    reads_environment: bool,
}

/// How a formula, or the body of a function, will be used.
#[derive(Clone, Copy)]
pub struct Usage<'p> {
    /// Whether it is evaluated or walked.
    pub position: Position,
    /// Whether it is expected to be true, as an invariant is.
    pub holds: bool,
    /// The names that are bound around it.
    pub params: &'p [Name<'p>],
}

impl<'p> Optimiser<'p> {
    /// An optimiser that runs those of the passes which are enabled.
    pub fn new(source: Source<'p>, enabled: Optimisations) -> Self {
        let reads_environment = source.model.defs.iter().any(|def| def.name == source.library.environment[0].name);
        Self { source, enabled, budget: Budget::default(), reads_environment }
    }

    /// An expression that gives the same values, errors and successors with less work.
    pub fn optimise(&self, mut expr: Expr<'p>, usage: Usage<'p>, evaluator: &mut dyn Evaluator<'p>) -> Expr<'p> {
        let (source, build, budget, position) = (&self.source, &self.source.build, &self.budget, usage.position);
        let on = |optimisation| self.enabled.contains(optimisation);
        let mut pass = |name: &str, enabled: bool, run: &mut dyn FnMut(Expr<'p>) -> Expr<'p>| {
            expr = if enabled { run(expr) } else { expr };
            if cfg!(debug_assertions)
                && enabled
                && let Err(fault) = validate(expr, usage.params)
            {
                panic!("after {name}: {fault}");
            }
        };
        budget.for_formula(|| {
            pass("lowering", true, &mut |expr| expr);
            pass("inline", on(Optimisations::INLINE), &mut |expr| inline::run(build, budget, expr, position));
            let natives = source.library.environment;
            pass("environment", self.reads_environment, &mut |expr| environment::run(build, natives, expr, position));
            pass("constants", true, &mut |expr| constants::run(source, evaluator, expr, position));
            pass("primes", on(Optimisations::PRIMES), &mut |expr| primes::run(build, expr, position));
            pass("fold", on(Optimisations::FOLD), &mut |expr| fold::run(build, evaluator, &[], expr, position));
            pass("unroll", on(Optimisations::UNROLL), &mut |expr| {
                unroll::run(build, evaluator, budget, expr, position)
            });
            pass("specialise", on(Optimisations::SPECIALISE), &mut |expr| specialise::run(build, expr, position));
            pass("loop-filter", on(Optimisations::LOOP_FILTER), &mut |expr| loop_filter::run(build, expr, position));
            pass("hoist", on(Optimisations::HOIST), &mut |expr| hoist::run(build, expr, position));
            pass("memo", on(Optimisations::MEMO), &mut |expr| memo::run(build, usage.holds, expr, position));
        });
        expr
    }
}
