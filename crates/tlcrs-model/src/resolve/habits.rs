//! What programmers type out of habit, where it happens to parse as something else.

use super::{Resolver, semantic};
use crate::Span;
use tlcrs_syntax::ast::{Expr, ExprKind, Selector, SelectorKind};

impl Resolver {
    /// Reports `[a -> 1]` and `[x \in S -> e]`, which read as sets of functions over an unknown name.
    pub(super) fn reports_short_arrow(&mut self, domain: &Expr, range: &Expr) -> bool {
        let (bound, hint) = match &domain.kind {
            ExprKind::Infix(left, rest) if rest[0].0.text == "\\in" => {
                (&**left, "a function is written `[x \\in S |-> e]`; with `->` it is the set of functions `[S -> T]`")
            }
            _ => (domain, "a record is written `[name |-> value]`; with `->` it is the set of functions `[S -> T]`"),
        };
        let ExprKind::Name(call) = &bound.kind else { return false };
        let name = &call.name.text;
        // A capital suggests a set whose name is misspelt.
        let is_habit = call.args.is_empty()
            && self.lookup(name).is_none()
            && (name.starts_with(char::is_lowercase)
                || matches!(range.kind, ExprKind::Number(_) | ExprKind::String(_)))
            && matches!(self.scope.unknown, super::Unknown::Error)
            && !self.scope.written.contains_key(name)
            && !self.scope.modules().any(|module| self.may_lack_names(module));
        if is_habit {
            self.report(semantic(call.name.span, format!("`{name}` is not defined")).hint(hint.to_owned()));
        }
        is_habit
    }

    /// Reports `x != -1` and `x != (y)`, which read as the selection of `=` inside `x`.
    pub(super) fn reports_bang_equals(&mut self, selector: &Selector) -> bool {
        let SelectorKind::Name(call) = &selector.kind else { return false };
        let is_habit = call.name.text == "=";
        if is_habit {
            let span = Span { start: call.name.span.start - 1, ..call.name.span };
            let hint = "inequality is written `#` or `/=`".to_owned();
            self.report(semantic(span, "`!=` is not an operator of TLA+").hint(hint));
        }
        is_habit
    }
}
