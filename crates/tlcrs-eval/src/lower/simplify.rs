//! Rewrites that use what is known at load time. Each keeps values, errors and branches as they are.

use tlcrs_model::{Binding, Expr, Span};
use tlcrs_value::{Kind, Value, deeper};

use super::Compiler;
use super::scope::{Position, Site};
use crate::code::{Binder, Code, Op, VariableSet, uncached};

impl<'p> Compiler<'p> {
    fn known_truth(&self, code: Code<'p>) -> Option<bool> {
        code.constant().filter(|_| self.optimise)?.as_bool()
    }

    /// A conjunction if `all`, else a disjunction.
    pub fn junction(&mut self, all: bool, mut items: Vec<Code<'p>>, span: Span, site: &Site<'p>) -> Code<'p> {
        if self.optimise {
            let flat = |item: &Code<'p>| match (item.op, all) {
                (Op::And(inner), true) | (Op::Or(inner), false) => inner.to_vec(),
                _ => vec![*item],
            };
            items = items.iter().flat_map(flat).filter(|item| self.known_truth(item) != Some(all)).collect();
            // The walker takes every branch of a disjunction, even after a true one.
            if (all || site.position == Position::Value)
                && let Some(decisive) = items.iter().position(|item| self.known_truth(item).is_some())
            {
                items.truncate(decisive + 1);
            }
            match items[..] {
                [] => return self.truth(all, span, site),
                [only] if only.op.is_predicate() || self.known_truth(only).is_some() => return only,
                _ => {}
            }
        }
        let items = self.memory.alloc_slice_copy(&items);
        self.node(if all { Op::And(items) } else { Op::Or(items) }, span, site)
    }

    pub(super) fn implication(&mut self, a: &'p Expr, b: &'p Expr, span: Span, site: &Site<'p>) -> Code<'p> {
        let condition = self.lower(a, &site.operand());
        match self.known_truth(condition) {
            Some(false) => self.truth(true, span, site),
            Some(true) => {
                let consequence = self.lower(b, site);
                self.junction(true, vec![consequence], span, site)
            }
            None => {
                let op = Op::Implies(condition, self.lower(b, site));
                self.node(op, span, site)
            }
        }
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'p Expr,
        a: &'p Expr,
        b: &'p Expr,
        span: Span,
        site: &Site<'p>,
    ) -> Code<'p> {
        let condition = self.lower(condition, &site.operand());
        if let Some(truth) = self.known_truth(condition) {
            return self.only_arm(if truth { a } else { b }, site);
        }
        let op = Op::If(condition, self.lower(a, site), self.lower(b, site));
        self.node(op, span, site)
    }

    pub(super) fn case(
        &mut self,
        arms: &'p [(Expr, Expr)],
        mut other: Option<&'p Expr>,
        span: Span,
        site: &Site<'p>,
    ) -> Code<'p> {
        let mut lowered = Vec::new();
        for (guard, result) in arms {
            let guard = self.lower(guard, &site.operand());
            match self.known_truth(guard) {
                Some(false) => {}
                Some(true) => {
                    other = Some(result);
                    break;
                }
                None => lowered.push((guard, self.lower(result, site))),
            }
        }
        if let (true, Some(only)) = (lowered.is_empty(), other) {
            return self.only_arm(only, site);
        }
        let other = other.map(|other| self.lower(other, site));
        self.node(Op::Case(self.memory.alloc_slice_copy(&lowered), other), span, site)
    }

    /// The arm that a constant condition chooses. `=` and UNCHANGED assign no variable that is inside
    /// an IF, so an arm that may name variables stays inside one.
    fn only_arm(&mut self, arm: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let code = self.lower(arm, site);
        if site.position == Position::Action || !may_name_variables(code) {
            return code;
        }
        let [yes, no] = [true, false].map(|truth| self.truth(truth, arm.span, site));
        self.node(Op::If(yes, code, no), arm.span, site)
    }

    /// A quicker node for operands of a certain form.
    pub(super) fn specialised(&mut self, op: Op<'p>, site: &Site<'p>) -> Op<'p> {
        match op {
            Op::Equal(target, value) => match target.op {
                Op::Next(variable) if site.position != Position::Value => Op::Assign(variable, value),
                _ => op,
            },
            Op::In(element, set) => self.asked_only(set).map_or(op, |set| Op::In(element, set)),
            Op::Union(set, other) => self.only_element(other, site).map_or(op, |e| Op::Insert(set, e)),
            Op::Difference(set, other) => self.only_element(other, site).map_or(op, |e| Op::Remove(set, e)),
            _ => op,
        }
    }

    /// A filter that tests the one element that it is asked about, where its base is not listed.
    fn asked_only(&mut self, set: Code<'p>) -> Option<Code<'p>> {
        let op = match set.op {
            Op::Memo(memo) => return self.asked_only(memo.body),
            Op::Let(caches, body) => Op::Let(caches, self.asked_only(body)?),
            Op::Bind(binder) if binder.form == Binding::Filter && !set.facts.has_effects() => {
                let described = matches!(binder.bounds[0].domain.op, Op::Describe(..) | Op::Product(..));
                described.then(|| Op::Bind(self.memory.alloc(Binder { deferred: true, ..*binder })))?
            }
            _ => return None,
        };
        Some(self.place(op, set.plain, *set.facts))
    }

    fn only_element(&mut self, set: Code<'p>, site: &Site<'p>) -> Option<Code<'p>> {
        match (set.op, set.constant().filter(|set| set.kind() == Kind::Set).map(Value::items)) {
            (Op::Set(&[element]), _) => Some(element),
            (_, Some(&[element])) => Some(self.node(Op::Const(element), set.facts.span, site)),
            _ => None,
        }
    }

    /// The variables of a subscript that is made of variables and tuples alone.
    pub(super) fn variables_of(&mut self, subscript: Code<'p>) -> Option<&'p VariableSet<'p>> {
        let mut variables = Vec::new();
        if !self.optimise || !gather(subscript, &mut variables) {
            return None;
        }
        variables.sort_unstable();
        variables.dedup();
        let word = |run: &[u32]| (run[0] / 64, run.iter().fold(0, |bits, v| bits | 1 << (v % 64)));
        let words: Vec<_> = variables.chunk_by(|a, b| a / 64 == b / 64).map(word).collect();
        let (variables, words) = (self.memory.alloc_slice_copy(&variables), self.memory.alloc_slice_copy(&words));
        Some(self.memory.alloc(VariableSet { variables, words }))
    }
}

fn may_name_variables(code: Code) -> bool {
    match uncached(&code).op {
        Op::Tuple(items) => items.iter().any(|item| deeper(|| may_name_variables(item))),
        Op::Lazy(_, inner) | Op::Deep(inner) => deeper(|| may_name_variables(inner)),
        Op::Var(_) | Op::Next(_) | Op::Prime(_) | Op::Mapped(..) | Op::Param(_) | Op::Call(..) => true,
        _ => false,
    }
}

fn gather(code: Code, variables: &mut Vec<u32>) -> bool {
    match code.op {
        Op::Var(variable) => {
            variables.push(variable);
            true
        }
        Op::Tuple(items) => items.iter().all(|item| deeper(|| gather(item, variables))),
        Op::Lazy(_, inner) | Op::Let(_, inner) => deeper(|| gather(inner, variables)),
        _ => false,
    }
}
