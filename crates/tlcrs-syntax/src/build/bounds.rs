//! Bounds. The grammar reads `x, y \in S` as the expressions `x` and `y \in S`, because it cannot
//! tell them from expressions without backtracking over `S`.

use super::Builder;
use crate::SyntaxError;
use crate::ast::Bound;
use crate::grammar::{Pair, Result, Rule, next};
use crate::operators::canonical;

impl<'t> Builder<'t> {
    /// One or more bounds with sets, or a single one without.
    pub(super) fn bounds(&mut self, exprs: impl Iterator<Item = Pair<'t>>) -> Result<Vec<Bound>> {
        let mut bounds: Vec<Bound> = Vec::new();
        for expr in exprs {
            let bound = self.bound(expr)?;
            match bounds.last_mut().filter(|last| last.set.is_none()) {
                Some(last) if last.tuple || bound.tuple => require_set(last)?,
                Some(last) => {
                    last.names.extend(bound.names);
                    last.set = bound.set;
                    last.span = last.span.to(bound.span);
                }
                None => bounds.push(bound),
            }
        }
        if let [_, .., last] = &bounds[..] {
            require_set(last)?;
        }
        Ok(bounds)
    }

    pub(super) fn bounds_with_sets(&mut self, exprs: impl Iterator<Item = Pair<'t>>) -> Result<Vec<Bound>> {
        let bounds = self.bounds(exprs)?;
        require_set(&bounds[0])?;
        Ok(bounds)
    }

    /// The bound of a CHOOSE or of a set filter.
    pub(super) fn single_bound(&mut self, mut exprs: impl Iterator<Item = Pair<'t>>) -> Result<Bound> {
        let bound = self.bound(next(&mut exprs))?;
        match exprs.next() {
            None => Ok(bound),
            Some(extra) => Err(self.only_one_before(&extra, ":").with_hint(ONE_BOUND)),
        }
    }

    fn bound(&mut self, expr: Pair<'t>) -> Result<Bound> {
        let mut flat = expr.into_inner().peekable();
        let first = next(&mut flat);
        let start = self.span(&first).start;
        let names = bound_names(&first).filter(|_| flat.peek().is_none_or(is_membership));
        let Some(names) = names else {
            let message = "expected a bound such as `x \\in S` or `<<x, y>> \\in S`";
            return Err(SyntaxError::new(self.source.token_at(start), message));
        };
        self.require_inside(start)?;
        let names: Vec<_> = names.iter().map(|name| self.ident(name)).collect();
        let tuple = first.as_rule() == Rule::tuple;
        let head = if tuple { self.span(&first) } else { names[0].span };
        let set = flat.next().map(|_| self.whole_expression(flat)).transpose()?;
        let span = set.as_ref().map_or(head, |set| head.to(set.span));
        Ok(Bound { names, tuple, set, span })
    }
}

const ONE_BOUND: &str = "to bind several names, write `<<x, y>> \\in S \\X T`";

pub(super) fn require_set(bound: &Bound) -> Result<()> {
    match bound.set {
        Some(_) => Ok(()),
        None => Err(SyntaxError::new(bound.span, "expected `\\in` and a set after this")),
    }
}

/// Whether `expr` starts like `x \in` or `<<x, y>> \in`.
pub(super) fn is_bound(expr: &Pair) -> bool {
    let mut flat = expr.clone().into_inner();
    bound_names(&next(&mut flat)).is_some() && flat.next().is_some_and(|pair| is_membership(&pair))
}

fn is_membership(pair: &Pair) -> bool {
    pair.as_rule() == Rule::infix && canonical(pair.as_str()) == "\\in"
}

fn bound_names<'t>(atom: &Pair<'t>) -> Option<Vec<Pair<'t>>> {
    if atom.as_rule() != Rule::tuple {
        return Some(vec![plain_name(atom.clone())?]);
    }
    let names = atom.clone().into_inner().map(|expr| plain_name(only_child(expr, Rule::expr)?));
    names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
}

fn plain_name(atom: Pair) -> Option<Pair> {
    only_child(atom, Rule::reference).filter(|name| name.as_rule() == Rule::name)
}

fn only_child(pair: Pair, rule: Rule) -> Option<Pair> {
    let mut children = (pair.as_rule() == rule).then(|| pair.into_inner())?;
    children.next().filter(|_| children.next().is_none())
}
