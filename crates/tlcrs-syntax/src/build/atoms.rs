//! Operands that are closed on both sides: names, literals and bracketed forms.

use super::Builder;
use super::bounds::is_bound;
use super::literals::{number, unescape};
use crate::ast::{Call, Expr, ExprKind, Ident, Selector, SelectorKind, Subscripted, Update, UpdateStep};
use crate::grammar::{Pair, Pairs, Result, Rule, next, next_if};
use crate::operators::canonical;
use crate::{Span, SyntaxError};

impl<'t> Builder<'t> {
    pub(super) fn atom(&mut self, pair: Pair<'t>) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::reference | Rule::nonfix => return self.reference(pair),
            Rule::fairness => return self.fairness(pair),
            Rule::tuple | Rule::square if has_subscript(&pair) => return self.step(pair),
            Rule::number => number(pair.as_str()),
            Rule::string => ExprKind::String(unescape(pair.as_str(), span)?),
            Rule::at => ExprKind::At,
            _ => {
                let kind = self.bracket_form(pair)?;
                self.require_closed_inside(span)?;
                kind
            }
        };
        Ok(Expr { kind, span })
    }

    fn bracket_form(&mut self, pair: Pair<'t>) -> Result<ExprKind> {
        let rule = pair.as_rule();
        let parts = pair.into_inner();
        Ok(match rule {
            Rule::paren => ExprKind::Paren(self.single_expression(parts, ")")?),
            Rule::tuple => ExprKind::Tuple(self.expressions(parts)?),
            Rule::braces => self.braces(parts)?,
            Rule::record => ExprKind::Record(self.fields(parts)?),
            Rule::record_set => ExprKind::RecordSet(self.fields(parts)?),
            _ => self.square(parts)?,
        })
    }

    /// The expressions of `(a, b)` or `[a, b]`.
    pub(super) fn bracketed(&mut self, pair: Pair<'t>) -> Result<Vec<Expr>> {
        let span = self.span(&pair);
        let exprs = self.expressions(pair.into_inner())?;
        self.require_closed_inside(span)?;
        Ok(exprs)
    }

    fn single_expression(&mut self, mut exprs: impl Iterator<Item = Pair<'t>>, closer: &str) -> Result<Box<Expr>> {
        let expr = self.expression(next(&mut exprs))?;
        match exprs.next() {
            None => Ok(Box::new(expr)),
            Some(extra) => Err(self.only_one_before(&extra, closer).with_hint("a tuple is written `<<a, b>>`")),
        }
    }

    pub(super) fn only_one_before(&self, extra: &Pair, closer: &str) -> SyntaxError {
        let message = format!("expected `{closer}` in place of the comma before this");
        SyntaxError::new(self.source.token_at(self.span(extra).start), message)
    }

    fn reference(&mut self, pair: Pair<'t>) -> Result<Expr> {
        let mut parts = pair.into_inner();
        let call = self.call(&next(&mut parts), &mut parts)?;
        let selectors: Vec<_> = parts.map(|part| self.selector(part)).collect::<Result<_>>()?;
        Ok(path(call, selectors))
    }

    fn call(&mut self, name: &Pair<'t>, rest: &mut Pairs<'t>) -> Result<Call> {
        let name = self.ident(name);
        let Some(arguments) = next_if(rest, Rule::arguments) else {
            return Ok(Call { span: name.span, name, args: Vec::new() });
        };
        let span = name.span.to(self.span(&arguments));
        Ok(Call { name, args: self.bracketed(arguments)?, span })
    }

    fn selector(&mut self, pair: Pair<'t>) -> Result<Selector> {
        let mut parts = pair.into_inner();
        let first = next(&mut parts);
        let mut span = self.span(&first);
        let kind = match (first.as_rule(), canonical(first.as_str())) {
            (Rule::arguments, _) => SelectorKind::Args(self.bracketed(first)?),
            (Rule::position, "<<") => SelectorKind::Left,
            (Rule::position, ">>") => SelectorKind::Right,
            (Rule::position, ":") => SelectorKind::Colon,
            (Rule::position, "@") => SelectorKind::At,
            (Rule::position, digits) => {
                SelectorKind::Index(digits.parse().map_err(|_| SyntaxError::new(span, "this position is too large"))?)
            }
            _ => {
                let call = self.call(&first, &mut parts)?;
                span = call.span;
                SelectorKind::Name(call)
            }
        };
        Ok(Selector { kind, span })
    }

    /// `{x \in S : y \in T}` is a filter, as in SANY.
    fn braces(&mut self, parts: Pairs<'t>) -> Result<ExprKind> {
        let (before, mut after) = split_after_expressions(parts);
        if after.next().is_none() {
            return Ok(ExprKind::Set(self.expressions(before)?));
        }
        if before.clone().any(|expr| is_bound(&expr)) {
            let bound = Box::new(self.single_bound(before)?);
            return Ok(ExprKind::SetFilter(bound, self.single_expression(after, "}")?));
        }
        Ok(ExprKind::SetMap(self.single_expression(before, ":")?, self.bounds_with_sets(after)?))
    }

    fn fields(&mut self, mut parts: Pairs<'t>) -> Result<Vec<(Ident, Expr)>> {
        let mut fields = Vec::new();
        while let (Some(field), Some(value)) = (parts.next(), parts.nth(1)) {
            self.require_inside(self.span(&field).start)?;
            fields.push((self.ident(&field), self.expression(value)?));
        }
        Ok(fields)
    }

    fn square(&mut self, parts: Pairs<'t>) -> Result<ExprKind> {
        let (before, mut after) = split_after_expressions(parts);
        if next_if(&mut after, Rule::maps_to).is_some() {
            let bounds = self.bounds_with_sets(before)?;
            return Ok(ExprKind::Function(bounds, self.single_expression(after, "]")?));
        }
        if next_if(&mut after, Rule::arrow).is_some() {
            let domain = self.single_expression(before, "->")?;
            return Ok(ExprKind::FunctionSet(domain, self.single_expression(after, "]")?));
        }
        let function = self.single_expression(before, "EXCEPT")?;
        let updates = after.map(|update| self.update(update)).collect::<Result<_>>()?;
        Ok(ExprKind::Except(function, updates))
    }

    fn update(&mut self, pair: Pair<'t>) -> Result<Update> {
        let start = self.span(&pair);
        self.require_inside(start.start)?;
        let mut parts = pair.into_inner();
        let mut path = Vec::new();
        loop {
            let part = next(&mut parts);
            match part.as_rule() {
                Rule::indices => path.push(UpdateStep::Index(self.bracketed(part)?)),
                Rule::field => path.push(UpdateStep::Field(self.ident(&part))),
                _ => {
                    let value = self.expression(part)?;
                    return Ok(Update { path, span: start.to(value.span), value });
                }
            }
        }
    }

    /// `[A]_v` or `<<A>>_v`.
    fn step(&mut self, pair: Pair<'t>) -> Result<Expr> {
        let start = self.span(&pair);
        let (kind, closer) = match pair.as_rule() {
            Rule::square => (Subscripted::Square, "]_"),
            _ => (Subscripted::Angle, ">>_"),
        };
        let (actions, mut rest) = split_after_expressions(pair.into_inner());
        if actions.len() == 0 {
            let message = "expected an action between `<<` and `>>_`";
            return Err(SyntaxError::new(self.source.token_at(start.start), message));
        }
        let action = self.single_expression(actions, closer)?;
        let subscript = self.subscript(next(&mut rest))?;
        let span = start.to(subscript.span);
        Ok(Expr { kind: ExprKind::Subscripted { kind, action, subscript }, span })
    }

    fn subscript(&mut self, pair: Pair<'t>) -> Result<Box<Expr>> {
        self.whole_expression(pair.into_inner().peekable()).map(Box::new)
    }

    fn fairness(&mut self, pair: Pair<'t>) -> Result<Expr> {
        let start = self.span(&pair);
        let weak = pair.as_str().starts_with('W');
        let kind = if weak { Subscripted::WeakFairness } else { Subscripted::StrongFairness };
        let mut parts = pair.into_inner();
        let mut subscript = self.subscript(next(&mut parts))?;
        let (span, actions) = match parts.next() {
            Some(arguments) => (start.to(self.span(&arguments)), self.bracketed(arguments)?),
            None => (start.to(subscript.span), take_last_arguments(&mut subscript)),
        };
        let Ok([action]) = <[Expr; 1]>::try_from(actions) else {
            let message = "expected one action in parentheses after the subscript";
            return Err(SyntaxError::new(span, message).with_hint("write `WF_vars(Action)`"));
        };
        let action = Box::new(action);
        Ok(Expr { kind: ExprKind::Subscripted { kind, action, subscript }, span })
    }
}

fn path(call: Call, selectors: Vec<Selector>) -> Expr {
    match selectors.last() {
        None => Expr { span: call.span, kind: ExprKind::Name(call) },
        Some(last) => Expr { span: call.span.to(last.span), kind: ExprKind::Path(call, selectors) },
    }
}

fn has_subscript(pair: &Pair) -> bool {
    pair.clone().into_inner().next_back().is_some_and(|last| last.as_rule() == Rule::subscript)
}

/// The expressions that `parts` starts with, and the rest.
fn split_after_expressions(parts: Pairs) -> (std::iter::Take<Pairs>, Pairs) {
    let mut rest = parts.clone();
    let count = std::iter::from_fn(|| next_if(&mut rest, Rule::expr)).count();
    (parts.take(count), rest)
}

/// Turns `I!v(A)` into `I!v`, and returns `A`.
fn take_last_arguments(expr: &mut Expr) -> Vec<Expr> {
    let (call, selector_span): (_, Option<&mut Span>) = match &mut expr.kind {
        ExprKind::Name(call) => (call, None),
        ExprKind::Path(_, selectors) => match selectors.last_mut() {
            Some(Selector { kind: SelectorKind::Name(call), span }) => (call, Some(span)),
            _ => return Vec::new(),
        },
        _ => return Vec::new(),
    };
    call.span = call.name.span;
    expr.span.end = call.span.end;
    if let Some(span) = selector_span {
        *span = call.span;
    }
    std::mem::take(&mut call.args)
}
