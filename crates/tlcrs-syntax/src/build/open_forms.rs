//! Forms whose last part extends as far as it can. The grammar gives each one's head.

use super::{Builder, FlatExpr};
use crate::ast::{Expr, ExprKind, Quantifier};
use crate::grammar::{Pair, Result, Rule, next, next_if};
use crate::operators::canonical;
use crate::{Span, SyntaxError};

impl<'t> Builder<'t> {
    /// Reads the last part of the form that starts at `head`.
    fn with_body(
        &mut self,
        head: Span,
        flat: &mut FlatExpr<'t>,
        kind: impl FnOnce(Box<Expr>) -> ExprKind,
    ) -> Result<Expr> {
        let body = self.climb(flat, None)?;
        Ok(Expr { span: head.to(body.span), kind: kind(Box::new(body)) })
    }

    /// A quantifier or CHOOSE.
    pub(super) fn binder(&mut self, head: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let span = self.span(&head);
        let mut parts = head.into_inner();
        let Some(symbol) = next_if(&mut parts, Rule::quantifier) else {
            let bound = self.single_bound(parts)?;
            return self.with_body(span, flat, |body| ExprKind::Choose(Box::new(bound), body));
        };
        let quantifier = match canonical(symbol.as_str()) {
            "\\A" => Quantifier::Forall,
            "\\E" => Quantifier::Exists,
            "\\AA" => Quantifier::TemporalForall,
            _ => Quantifier::TemporalExists,
        };
        let bounds = self.bounds(parts)?;
        let temporal = !matches!(quantifier, Quantifier::Forall | Quantifier::Exists);
        if temporal && bounds[0].set.is_some() {
            let message = "a temporal quantifier binds variables, which take no set";
            return Err(SyntaxError::new(bounds[0].span, message));
        }
        if bounds[0].tuple {
            super::bounds::require_set(&bounds[0])?;
        }
        self.with_body(span, flat, |body| ExprKind::Quantified(quantifier, bounds, body))
    }

    pub(super) fn conditional(&mut self, head: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let span = self.span(&head);
        let mut parts = head.into_inner();
        let condition = Box::new(self.up_to_keyword(&mut parts)?);
        let then = Box::new(self.up_to_keyword(&mut parts)?);
        self.with_body(span, flat, |otherwise| ExprKind::If(condition, then, otherwise))
    }

    /// An expression and the THEN, ELSE or `->` after it.
    fn up_to_keyword(&mut self, parts: &mut impl Iterator<Item = Pair<'t>>) -> Result<Expr> {
        let expr = self.expression(next(parts))?;
        self.require_inside(self.span(&next(parts)).start)?;
        Ok(expr)
    }

    pub(super) fn let_in(&mut self, head: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let span = self.span(&head);
        let mut units = Vec::new();
        for part in head.into_inner() {
            self.require_inside(self.span(&part).start)?;
            if part.as_rule() != Rule::in_word {
                units.push(self.unit(part)?);
            }
        }
        self.with_body(span, flat, |body| ExprKind::Let(units, body))
    }

    pub(super) fn lambda(&mut self, head: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let span = self.span(&head);
        let params = self.idents(head);
        self.with_body(span, flat, |body| ExprKind::Lambda(params, body))
    }

    /// An arm belongs to the innermost CASE that neither a bullet's column nor OTHER has ended.
    pub(super) fn case(&mut self, head: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let mut span = self.span(&head);
        let (mut arms, mut other) = (Vec::new(), None);
        let mut arm = Some(head);
        while let Some(mut parts) = arm.map(Pair::into_inner) {
            let guard = match next_if(&mut parts, Rule::other) {
                Some(_) => None,
                None => Some(self.up_to_keyword(&mut parts)?),
            };
            let value = self.climb(flat, None)?;
            span = span.to(value.span);
            let Some(guard) = guard else {
                other = Some(Box::new(value));
                break;
            };
            arms.push((guard, value));
            arm = flat.next_if(|pair| pair.as_rule() == Rule::arm && self.continues_item(pair));
        }
        Ok(Expr { kind: ExprKind::Case(arms, other), span })
    }
}
