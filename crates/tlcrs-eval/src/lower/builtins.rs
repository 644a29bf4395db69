//! Lowers the operators of the language itself.

use tlcrs_model::{Binding, Builtin, Expr, ExprKind, Span};
use tlcrs_value::{Form, Value};

use super::Compiler;
use super::scope::{Position, Site};
use crate::code::{Code, Op};

impl<'p> Compiler<'p> {
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &'p [Expr], expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        use Builtin::*;
        if let Some(code) = self.environment_lookup(builtin, args, expr, site) {
            return code;
        }
        let span = expr.span;
        match (builtin, args) {
            (And | Or, _) => {
                let items = args.iter().map(|arg| self.lower(arg, site)).collect();
                self.junction(builtin == And, items, span, site)
            }
            (Implies, [a, b]) => self.implication(a, b, span, site),
            (If, [condition, a, b]) => self.conditional(condition, a, b, span, site),
            (NotEqual | NotIn, _) => {
                let positive = self.builtin(if builtin == NotIn { In } else { Equal }, args, expr, &site.operand());
                self.node(Op::Not(positive), span, site)
            }
            (In, [element, Expr { kind: ExprKind::Bind(form @ Binding::Filter, bounds, body), span: at }]) => {
                let element = self.lower(element, &site.operand());
                let set = self.bind(*form, bounds, body, true, *at, site);
                self.node(Op::In(element, set), span, site)
            }
            (Index, [function, key]) => self.index(function, key, expr, site),
            (Prime, [operand]) => self.prime(operand, site),
            (Unchanged, [subject]) => self.unchanged(subject, span, site),
            (StepOrStutter, [action, subscript]) => {
                let items = vec![self.lower(action, site), self.unchanged(subscript, span, site)];
                self.junction(false, items, span, site)
            }
            (ChangingStep, [action, subscript]) => {
                let items = vec![self.lower(action, site), self.changed(subscript, site)];
                self.junction(true, items, span, site)
            }
            _ => {
                let operands = self.lower_all(args, &site.operand());
                let op = self.strict(builtin, operands);
                let op = if self.optimise { self.specialised(op, site) } else { op };
                self.node(op, span, site)
            }
        }
    }

    fn strict(&mut self, builtin: Builtin, operands: &'p [Code<'p>]) -> Op<'p> {
        use Builtin::*;
        match (builtin, operands) {
            (Not, &[a]) => Op::Not(a),
            (Equivalent, &[a, b]) => Op::Equivalent(a, b),
            (Equal, &[a, b]) => Op::Equal(a, b),
            (In, &[a, b]) => Op::In(a, b),
            (SubsetEq, &[a, b]) => Op::SubsetEq(a, b),
            (Union, &[a, b]) => Op::Union(a, b),
            (Intersection, &[a, b]) => Op::Intersection(a, b),
            (Difference, &[a, b]) => Op::Difference(a, b),
            (BigUnion, &[a]) => Op::BigUnion(a),
            (Domain, &[a]) => Op::Domain(a),
            (PowerSet, _) => Op::Describe(Form::PowerSet, operands),
            (FunctionSet, _) => Op::Describe(Form::Functions, operands),
            (Product, _) => Op::Product(None, operands),
            (Set, _) => Op::Set(operands),
            (Tuple, _) => Op::Tuple(operands),
            (Strings, _) => self.atom(Form::Strings),
            (Booleans, _) => {
                let set = self.machine.arena.sorted_set(&[Value::FALSE, Value::TRUE]);
                Op::Const(self.permanent(set))
            }
            (Always | Eventually | LeadsTo | WhilePlus, _) => self.temporal(),
            _ => unreachable!("{builtin:?} has another number of operands"),
        }
    }

    fn prime(&mut self, operand: &'p Expr, site: &Site<'p>) -> Code<'p> {
        if !self.optimise {
            return self.under_prime(operand, site);
        }
        self.lower(operand, &site.operand().with_primed(true))
    }

    /// `subject' # subject`
    pub fn changed(&mut self, subject: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let site = site.operand();
        let unchanged = self.unchanged(subject, subject.span, &site);
        self.node(Op::Not(unchanged), subject.span, &site)
    }

    fn unchanged(&mut self, subject: &'p Expr, span: Span, site: &Site<'p>) -> Code<'p> {
        let current = self.lower(subject, &site.operand());
        let op = match self.variables_of(current) {
            Some(variables) => Op::Keep(variables),
            None if self.optimise && site.position == Position::Value => {
                Op::Same(current, self.lower(subject, &site.with_primed(true)))
            }
            None => Op::Unchanged(current),
        };
        self.node(op, span, site)
    }
}
