//! Precedence climbing over an expression's flat list of operands and operators.

use super::bullets::junction_kind;
use super::{Builder, FlatExpr};
use crate::ast::{Call, Expr, ExprKind, Ident, Junction};
use crate::grammar::{Pair, Result, Rule, next};
use crate::operators::{Grouping, Operator, canonical};
use crate::{Span, SyntaxError};

impl<'t> Builder<'t> {
    /// A whole expression, or an operator that is passed as an argument.
    pub fn expression(&mut self, pair: Pair<'t>) -> Result<Expr> {
        if pair.as_rule() == Rule::expr {
            return self.whole_expression(pair.into_inner().peekable());
        }
        let (name, span) = (self.ident(&pair), self.span(&pair));
        Ok(Expr { kind: ExprKind::Name(Call { name, args: Vec::new(), span }), span })
    }

    pub(super) fn expressions(&mut self, pairs: impl Iterator<Item = Pair<'t>>) -> Result<Vec<Expr>> {
        pairs.map(|pair| self.expression(pair)).collect()
    }

    pub(super) fn whole_expression(&mut self, mut flat: FlatExpr<'t>) -> Result<Expr> {
        let expr = self.climb(&mut flat, None)?;
        let Some(left_over) = flat.next() else {
            return Ok(expr);
        };
        let start = self.span(&left_over).start;
        self.require_inside(start)?;
        let error = SyntaxError::new(self.source.token_at(start), "this arm belongs to no CASE");
        Err(error.with_hint("OTHER is a CASE's last arm, and a bullet's CASE ends with its item"))
    }

    /// The longest expression that can be the right operand of `left`.
    pub(super) fn climb(&mut self, flat: &mut FlatExpr<'t>, left: Option<&Operator>) -> Result<Expr> {
        let first = next(flat);
        let at = self.span(&first);
        self.nested(at, |this| {
            this.require_inside(at.start)?;
            let mut expr = this.operand(first, flat, left)?;
            while let Some(pair) = this.next_continuation(flat, left)? {
                this.deepen(this.span(&pair))?;
                expr = this.continued(expr, pair, flat)?;
            }
            Ok(expr)
        })
    }

    /// Takes the next operator if it binds tighter than `left`.
    fn next_continuation(&mut self, flat: &mut FlatExpr<'t>, left: Option<&Operator>) -> Result<Option<Pair<'t>>> {
        let Some(pair) = flat.peek().filter(|pair| self.continues_item(pair)) else {
            return Ok(None);
        };
        match (pair.as_rule(), left) {
            (Rule::arm, _) => Ok(None),
            (Rule::label_mark, _) => Err(bad_label(self.span(pair))),
            (Rule::infix | Rule::postfix, Some(left)) => {
                let right = self.operator(pair);
                match left.against(&right) {
                    Grouping::Left => Ok(None),
                    Grouping::Right => Ok(flat.next()),
                    Grouping::Neither => Err(self.conflict(left, &right)),
                }
            }
            _ => Ok(flat.next()),
        }
    }

    fn continued(&mut self, operand: Expr, pair: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let span = operand.span.to(self.span(&pair));
        let kind = match pair.as_rule() {
            Rule::infix => return self.chain(operand, pair, flat),
            Rule::postfix => ExprKind::Postfix(Box::new(operand), self.ident(&pair)),
            Rule::field => ExprKind::Field(Box::new(operand), self.ident(&pair)),
            _ => ExprKind::Apply(Box::new(operand), self.bracketed(pair)?),
        };
        Ok(Expr { kind, span })
    }

    /// `first op a op b …`. An operator that does not chain conflicts with itself before it can
    /// come round again.
    fn chain(&mut self, first: Expr, pair: Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let name = canonical(pair.as_str());
        let mut span = first.span;
        let mut rest = Vec::with_capacity(1);
        let mut symbol = Some(pair);
        while let Some(pair) = symbol {
            let operator = self.operator(&pair);
            let operand = self.climb(flat, Some(&operator))?;
            span = span.to(operand.span);
            rest.push((self.ident(&pair), operand));
            symbol = flat.next_if(|pair| {
                pair.as_rule() == Rule::infix && canonical(pair.as_str()) == name && self.continues_item(pair)
            });
        }
        Ok(Expr { kind: chain_kind(name, first, rest), span })
    }

    fn operand(&mut self, pair: Pair<'t>, flat: &mut FlatExpr<'t>, left: Option<&Operator>) -> Result<Expr> {
        match pair.as_rule() {
            Rule::bullet | Rule::prefix if flat.peek().is_some_and(is_argument_list) => {
                let arguments = next(flat);
                let (name, span) = (self.ident(&pair), self.span(&pair).to(self.span(&arguments)));
                let call = Call { name, args: self.bracketed(arguments)?, span };
                Ok(Expr { kind: ExprKind::Name(call), span })
            }
            Rule::bullet => self.bulleted_list(&pair, flat),
            Rule::prefix => {
                let name = self.prefix_name(&pair);
                let operand = self.climb(flat, Some(&Operator::new(&name.text, name.span)))?;
                let span = name.span.to(operand.span);
                Ok(Expr { kind: ExprKind::Prefix(name, Box::new(operand)), span })
            }
            Rule::case_head => self.case(pair, flat),
            Rule::quantifier_head | Rule::choose_head => self.binder(pair, flat),
            Rule::if_head => self.conditional(pair, flat),
            Rule::let_head => self.let_in(pair, flat),
            Rule::lambda_head => self.lambda(pair, flat),
            _ => {
                let atom = self.atom(pair)?;
                match flat.next_if(|pair| pair.as_rule() == Rule::label_mark) {
                    Some(_) => self.labelled(atom, flat, left),
                    None => Ok(atom),
                }
            }
        }
    }

    /// A label takes all that follows it, which must not regroup the operators around it.
    fn labelled(&mut self, label: Expr, flat: &mut FlatExpr<'t>, left: Option<&Operator>) -> Result<Expr> {
        let ExprKind::Name(Call { name, args, .. }) = label.kind else {
            return Err(bad_label(label.span));
        };
        let params = args.into_iter().map(|arg| match arg.kind {
            ExprKind::Name(call) if call.args.is_empty() => Ok(call.name),
            _ => Err(bad_label(arg.span)),
        });
        let params = params.collect::<Result<_>>()?;
        let body = self.climb(flat, None)?;
        if let (Some(left), Some(inner)) = (left, outermost_operator(&body))
            && left.against(&Operator::new(inner, body.span)) != Grouping::Right
        {
            let message = format!("this label changes how `{}` and `{inner}` group", left.name);
            let hint = "put the label and its expression in parentheses";
            return Err(SyntaxError::new(label.span, message).with_hint(hint));
        }
        let span = label.span.to(body.span);
        Ok(Expr { kind: ExprKind::Label(name, params, Box::new(body)), span })
    }

    fn operator(&self, pair: &Pair<'t>) -> Operator<'t> {
        Operator::new(canonical(pair.as_str()), self.span(pair))
    }

    pub(super) fn prefix_name(&self, pair: &Pair) -> Ident {
        match pair.as_str() {
            "-" => Ident { text: "-.".to_owned(), span: self.span(pair) },
            _ => self.ident(pair),
        }
    }

    fn conflict(&self, left: &Operator, right: &Operator) -> SyntaxError {
        let text = self.source.text;
        let (first, second) = (&text[left.span.range()], &text[right.span.range()]);
        let starts_line_as_bullet = |operator: &Operator| {
            let before = text[..operator.span.start as usize].trim_end_matches([' ', '\t']);
            junction_kind(operator.name).is_some() && before.ends_with(['\n', '\r'])
        };
        let hint = if starts_line_as_bullet(left) || starts_line_as_bullet(right) {
            "a bullet may be out of line: the bullets of one list stand in exactly the same column"
        } else {
            "add parentheses to say which applies first"
        };
        let message = format!("precedence conflict between `{first}` and `{second}`");
        SyntaxError::new(right.span, message).with_hint(hint)
    }
}

fn chain_kind(name: &str, first: Expr, rest: Vec<(Ident, Expr)>) -> ExprKind {
    let junction = junction_kind(name);
    if junction.is_none() && name != "\\X" {
        return ExprKind::Infix(Box::new(first), rest);
    }
    let symbols = rest.iter().map(|(symbol, _)| symbol.span).collect();
    let items = std::iter::once(first).chain(rest.into_iter().map(|(_, item)| item)).collect();
    match junction {
        Some(kind) => ExprKind::Junction(Junction { kind, bulleted: false, items, symbols }),
        None => ExprKind::Product(items),
    }
}

/// In `-(1, 2)` the parentheses hold arguments, not an operand.
fn is_argument_list(pair: &Pair) -> bool {
    pair.as_rule() == Rule::paren && pair.clone().into_inner().len() > 1
}

/// The infix or postfix operator at the root of `expr`.
fn outermost_operator(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Infix(_, rest) => Some(&rest[0].0.text),
        ExprKind::Postfix(_, name) => Some(&name.text),
        ExprKind::Product(_) => Some("\\X"),
        ExprKind::Junction(junction) if !junction.bulleted => Some(junction.kind.name()),
        _ => None,
    }
}

fn bad_label(span: Span) -> SyntaxError {
    SyntaxError::new(span, "a label is a name, with only names as its parameters")
}
