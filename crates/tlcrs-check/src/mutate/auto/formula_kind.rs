//! What kind of thing an expression says, which decides the changes that suit it.

use tlcrs_syntax::ast::{Expr, ExprKind, Ident, SelectorKind, Subscripted};

use super::scope::{FormulaKind, Scope};
use crate::mutate::tree;

impl Scope {
    pub(super) fn variable<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        match &expr.kind {
            ExprKind::Name(call) if self.variables.contains(&call.name.text) => Some(&call.name.text),
            _ => None,
        }
    }

    /// Only what is a plain [`FormulaKind::Value`] can be dropped or negated and leave every variable
    /// with a value. In an `initial` predicate, `x = e` gives `x` its value.
    pub(super) fn formula_kind(&self, expr: &Expr, initial: bool) -> FormulaKind {
        let named = |name: &Ident| match self.names.get(&name.text) {
            Some(FormulaKind::Initial) if !initial => FormulaKind::Value,
            formula_kind => formula_kind.copied().unwrap_or(FormulaKind::Value),
        };
        let own = match &expr.kind {
            ExprKind::Prefix(operator, _) if operator.text == "ENABLED" => return FormulaKind::Value,
            ExprKind::Subscripted { kind: Subscripted::Square, .. } => FormulaKind::Behaviour,
            ExprKind::Subscripted { kind: Subscripted::Angle, .. } => FormulaKind::Action,
            ExprKind::Subscripted { .. } => FormulaKind::Fairness,
            ExprKind::Prefix(operator, _) | ExprKind::Postfix(_, operator) => match &*operator.text {
                "'" | "UNCHANGED" => FormulaKind::Action,
                "[]" | "<>" => FormulaKind::Fairness,
                _ => FormulaKind::Value,
            },
            ExprKind::Infix(first, rest) => match &*rest[0].0.text {
                "=" | "\\in" if initial && self.variable(first).is_some() => FormulaKind::Initial,
                "~>" => FormulaKind::Fairness,
                _ => FormulaKind::Value,
            },
            ExprKind::Name(call) => named(&call.name),
            ExprKind::Path(_, selectors) => match selectors.last().map(|selector| &selector.kind) {
                Some(SelectorKind::Name(call)) => named(&call.name),
                _ => FormulaKind::Value,
            },
            _ => FormulaKind::Value,
        };
        tree::children(expr).into_iter().map(|part| self.formula_kind(part, initial)).fold(own, Ord::max)
    }
}
