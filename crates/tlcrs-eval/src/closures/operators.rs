//! The closures of the operators that evaluate their operands.

use tlcrs_ir::{self as ir, Arithmetic, Binary, Comparison, Expr, List, Op, Unary};
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Form, Value};

use super::scope::Closures;
use crate::machine::core::Code;
use crate::shape::Shape;

impl<'p> Closures<'_, 'p> {
    pub(super) fn unary(&mut self, expr: Expr<'p>, operator: Unary, a: Expr<'p>) -> Code<'p> {
        let a = self.code(a);
        match operator {
            Unary::Not => self.opaque(expr, move |m, f, _| Ok(Value::bool(!m.holds(&a, f)?))),
            Unary::BigUnion => self.opaque(expr, move |m, f, _| m.eval(&a, f).and_then(|sets| m.big_union(sets))),
            Unary::Domain => self.opaque(expr, move |m, f, _| m.eval(&a, f).and_then(|function| m.domain(function))),
            Unary::PowerSet => {
                self.opaque(expr, move |m, f, _| m.sets(&[a], f).map(|base| m.arena.symbolic(Form::PowerSet, &base)))
            }
        }
    }

    pub(super) fn binary(&mut self, expr: Expr<'p>, operator: Binary, left: Expr<'p>, right: Expr<'p>) -> Code<'p> {
        use Binary::*;
        let (both @ [a, b], truth) = ([self.code(left), self.code(right)], Value::bool);
        let shape = self.shape_of(operator, both);
        macro_rules! integers {
            (|$m:pat_param, $a:ident, $b:ident| $result:expr) => {
                self.strict(expr, shape, both, move |m, a, b, _| {
                    let ($a, $b, $m) = (m.integer(a)?, m.integer(b)?, m);
                    $result
                })
            };
        }
        match operator {
            Equivalent => self.opaque(expr, move |m, f, _| Ok(truth(m.holds(&a, f)? == m.holds(&b, f)?))),
            Equal => self.strict(expr, shape, both, move |m, a, b, _| m.equal(a, b).map(truth)),
            Same => self.strict(expr, shape, both, move |m, a, b, _| m.is_same(a, b).map(truth)),
            Arithmetic(self::Arithmetic::Add) => integers!(|m, a, b| m.arithmetic(self::Arithmetic::Add, a, b)),
            Arithmetic(self::Arithmetic::Subtract) => {
                integers!(|m, a, b| m.arithmetic(self::Arithmetic::Subtract, a, b))
            }
            Arithmetic(operator) => integers!(|m, a, b| m.arithmetic(operator, a, b)),
            Compare(Comparison::Less) => integers!(|_, a, b| Ok(truth(a < b))),
            Compare(Comparison::AtMost) => integers!(|_, a, b| Ok(truth(a <= b))),
            Compare(Comparison::Greater) => integers!(|_, a, b| Ok(truth(a > b))),
            Compare(Comparison::AtLeast) => integers!(|_, a, b| Ok(truth(a >= b))),
            In => self.strict(expr, shape, both, move |m, a, b, _| m.contains(b, a).map(truth)),
            SubsetEq => self.strict(expr, shape, both, move |m, a, b, _| m.is_subset(a, b).map(truth)),
            Union => self.strict(expr, shape, both, |m, a, b, _| m.union(a, b)),
            Intersection => self.strict(expr, shape, both, |m, a, b, _| m.intersection(a, b)),
            Difference => self.strict(expr, shape, both, |m, a, b, _| m.difference(a, b)),
            Insert => self.strict(expr, shape, both, |m, a, b, _| m.insert(a, b)),
            Remove => self.strict(expr, shape, both, |m, a, b, _| m.remove(a, b)),
            Functions => {
                self.opaque(expr, move |m, f, _| m.sets(&both, f).map(|sets| m.arena.symbolic(Form::Functions, &sets)))
            }
            Index => self.opaque(expr, move |m, f, _| {
                m.index(&a, f, |m, function| m.eval(&b, f).and_then(|key| m.entry(function, key)))
            }),
        }
    }

    pub(super) fn shape_of(&self, operator: Binary, both @ [left, right]: [Code<'p>; 2]) -> Shape<'p, Code<'p>> {
        match (operator, left.source.expr.op) {
            (Binary::Equal, Op::Next(variable)) => Shape::Assign(variable, self.build.alloc(right)),
            (Binary::Equal | Binary::In | Binary::SubsetEq, _) if left.source.expr.walk.is_target != 0 => {
                Shape::Relation(operator, self.build.alloc(both))
            }
            (Binary::Union | Binary::Difference | Binary::Insert | Binary::Remove, _) => {
                Shape::SetEdit(operator, self.build.alloc(both))
            }
            _ => Shape::Opaque,
        }
    }

    pub(super) fn list(&mut self, expr: Expr<'p>, operator: List<'p>, items: &'p [Expr<'p>]) -> Code<'p> {
        if let List::Native(native @ ir::Native { lazy: true, .. }) = operator {
            let args: Vec<_> = items.iter().map(|item| self.later(item)).collect();
            let (run, args) = (tlcrs_library::implementation(native), self.build.slice(&args));
            return self.opaque(expr, move |m, f, _| {
                let mut values = Default::default();
                m.pass(args, f, &mut values).and_then(|()| run(m, &values))
            });
        }
        let items = self.all(items);
        let tuple = if matches!(operator, List::Function(None)) { Shape::Tuple(items) } else { Shape::Opaque };
        match (operator, items) {
            (List::Set, _) => self.opaque(expr, move |m, f, _| m.set_literal(items, f)),
            // A known number of items leaves no loop to run.
            (List::Function(fields), &[a, b]) => {
                self.with(expr, tuple, move |m, f, _| m.literal(fields, &[a, b], &mut [Value::FALSE; 2], f))
            }
            (List::Function(fields), [_, _, _]) => {
                self.with(expr, tuple, move |m, f, _| m.literal(fields, &items[..3], &mut [Value::FALSE; 3], f))
            }
            (List::Function(fields), _) => self.with(expr, tuple, move |m, f, _| {
                m.literal(fields, items, &mut smallvec::SmallVec::<[_; 16]>::from_elem(Value::FALSE, items.len()), f)
            }),
            (List::Product(fields), _) => {
                self.opaque(expr, move |m, f, _| m.sets(items, f).map(|sets| m.product_of(fields, &sets)))
            }
            (List::Native(native), _) => {
                let run = tlcrs_library::implementation(native);
                match *items {
                    [a] => self.opaque(expr, move |m, f, _| m.eval(&a, f).and_then(|a| run(m, &[a]))),
                    [a, b] => self.strict(expr, Shape::Opaque, [a, b], move |m, a, b, _| run(m, &[a, b])),
                    _ => self.opaque(expr, move |m, f, _| {
                        let values =
                            items.iter().map(|item| m.eval(item, f)).collect::<Res<smallvec::SmallVec<[_; 6]>>>()?;
                        run(m, &values)
                    }),
                }
            }
        }
    }
}
