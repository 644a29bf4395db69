//! What kind of thing an expression says, which decides the changes that suit it.

use tlcrs_syntax::ast::{Expr, ExprKind, Ident, SelectorKind, Subscripted};

use super::scope::{Scope, Sense};
use crate::mutate::tree;

impl Scope {
    pub(super) fn variable<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        match &expr.kind {
            ExprKind::Name(call) if self.variables.contains(&call.name.text) => Some(&call.name.text),
            _ => None,
        }
    }

    /// Only what is a plain [`Sense::Value`] can be dropped or negated and leave every variable
    /// with a value. In an `initial` predicate, `x = e` gives `x` its value.
    pub(super) fn sense(&self, expr: &Expr, initial: bool) -> Sense {
        let named = |name: &Ident| match self.names.get(&name.text) {
            Some(Sense::Initial) if !initial => Sense::Value,
            sense => sense.copied().unwrap_or(Sense::Value),
        };
        let own = match &expr.kind {
            ExprKind::Prefix(operator, _) if operator.text == "ENABLED" => return Sense::Value,
            ExprKind::Subscripted { kind: Subscripted::Square, .. } => Sense::Behaviour,
            ExprKind::Subscripted { kind: Subscripted::Angle, .. } => Sense::Action,
            ExprKind::Subscripted { .. } => Sense::Fairness,
            ExprKind::Prefix(operator, _) | ExprKind::Postfix(_, operator) => match &*operator.text {
                "'" | "UNCHANGED" => Sense::Action,
                "[]" | "<>" => Sense::Fairness,
                _ => Sense::Value,
            },
            ExprKind::Infix(first, rest) => match &*rest[0].0.text {
                "=" | "\\in" if initial && self.variable(first).is_some() => Sense::Initial,
                "~>" => Sense::Fairness,
                _ => Sense::Value,
            },
            ExprKind::Name(call) => named(&call.name),
            ExprKind::Path(_, selectors) => match selectors.last().map(|selector| &selector.kind) {
                Some(SelectorKind::Name(call)) => named(&call.name),
                _ => Sense::Value,
            },
            _ => Sense::Value,
        };
        tree::children(expr).into_iter().map(|part| self.sense(part, initial)).fold(own, Ord::max)
    }
}
