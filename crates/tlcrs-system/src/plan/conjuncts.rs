//! Splits invariants and constraints into conjuncts that read less than the whole.

use tlcrs_eval::{Compiler, Root};
use tlcrs_ir::{Expr, Increment, Op, Optimisations, variable_bit};

use super::layout::Planner;
use crate::split::check::Check;

/// A set of conjuncts, with a bit for each. If there are more than bits, a bit stands for a run of them.
pub(crate) type ConjunctSet = u128;

pub(crate) struct Conjunct<'p> {
    pub root: Root<'p>,
    /// The position of the formula that it is a part of.
    pub formula: usize,
    /// The variables without a change of which it stays true, as bits. Nothing if it must always be checked.
    pub variables: Option<u64>,
    /// For some of its variables, what is left to check after a step that changes no other.
    pub increments: Vec<IncrementCode<'p>>,
}

/// A compiled [`Increment`]. It takes the set of new items.
pub(crate) struct IncrementCode<'p> {
    pub variable: u32,
    pub root: Root<'p>,
    pub needs_old_entries: bool,
}

impl<'p> Conjunct<'p> {
    pub(super) fn add_increments(&mut self, compiler: &mut Compiler<'p>) {
        let has_own_bit =
            |&variable: &u32| self.variables.is_some() && variable_bit(variable) != variable_bit(u32::MAX);
        for variable in self.root.expr().reads.variables().filter(has_own_bit) {
            if let Some(Increment { expr, new, needs_old_entries }) =
                Increment::of(compiler.build(), self.root.expr(), variable)
            {
                self.increments.push(IncrementCode { variable, root: compiler.part(expr, &[new]), needs_old_entries });
            }
        }
    }
}

/// The conjuncts of some formulas, in their order.
pub(super) fn of<'p>(formulas: &[Check<'p>], planner: &mut Planner<'_, 'p>) -> Vec<Conjunct<'p>> {
    let (skips, mut conjuncts) = (planner.uses(Optimisations::SKIP_UNAFFECTED), Vec::new());
    for (formula, check) in formulas.iter().enumerate() {
        let mut parts = Vec::new();
        if skips || planner.uses(Optimisations::INVARIANT_GROUPS) {
            split(check.root.expr(), &mut parts);
        }
        let roots = if parts.len() > 1 {
            parts.iter().map(|part| planner.compiler.part(part, &[])).collect()
        } else {
            vec![check.root]
        };
        let conjunct = |root: Root<'p>| {
            let variables = root.expr().reads.variable_bits().filter(|_| skips);
            Conjunct { root, formula, variables, increments: Vec::new() }
        };
        conjuncts.extend(roots.into_iter().map(conjunct));
    }
    conjuncts
}

/// Splits a conjunction as long as it reads several variables.
fn split<'p>(expr: Expr<'p>, out: &mut Vec<Expr<'p>>) {
    let body = if let Op::Memo(body) = expr.op { body } else { expr };
    match body.op {
        Op::And(items) if expr.reads.variable_bits().is_none_or(|bits| bits.count_ones() > 1) => {
            items.iter().for_each(|item| split(item, out))
        }
        _ => out.push(expr),
    }
}
