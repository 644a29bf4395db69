//! Splits invariants and constraints into conjuncts that read less than the whole.

use tlcrs_eval::Root;
use tlcrs_ir::{Expr, Op, Optimisations};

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
        let conjunct =
            |root: Root<'p>| Conjunct { root, formula, variables: root.expr().reads.variable_bits().filter(|_| skips) };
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
