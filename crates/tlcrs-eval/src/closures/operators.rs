//! The closures of the operators that evaluate their operands.

use tlcrs_ir::{self as ir, Arithmetic, Binary, Comparison, Expr, List, Op, Traits, Unary};
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Form, Value};

use super::scope::Closures;
use crate::machine::core::Code;
use crate::shape::{Join, Shape};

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
        macro_rules! order {
            ($holds:tt) => {
                self.test(expr, shape, both, |m, a, b, _| Ok(m.integer(a)? $holds m.integer(b)?))
            };
        }
        match operator {
            Equivalent => self.opaque(expr, move |m, f, _| Ok(truth(m.holds(&a, f)? == m.holds(&b, f)?))),
            Equal => self.test(expr, shape, both, |m, a, b, _| m.equal(a, b)),
            Same => self.strict(expr, shape, both, move |m, a, b, _| m.is_same(a, b).map(truth)),
            Arithmetic(self::Arithmetic::Add) => integers!(|m, a, b| m.arithmetic(self::Arithmetic::Add, a, b)),
            Arithmetic(self::Arithmetic::Subtract) => {
                integers!(|m, a, b| m.arithmetic(self::Arithmetic::Subtract, a, b))
            }
            Arithmetic(operator) => integers!(|m, a, b| m.arithmetic(operator, a, b)),
            Compare(Comparison::Less) => order!(<),
            Compare(Comparison::AtMost) => order!(<=),
            Compare(Comparison::Greater) => order!(>),
            Compare(Comparison::AtLeast) => order!(>=),
            In => self.test(expr, shape, both, |m, a, b, _| m.contains(b, a)),
            SubsetEq => self.strict(expr, shape, both, move |m, a, b, _| m.is_subset(a, b).map(truth)),
            Union => self.joining(self.strict(expr, shape, both, |m, a, b, _| m.union(a, b))),
            Intersection => self.strict(expr, shape, both, |m, a, b, _| m.intersection(a, b)),
            Difference => self.strict(expr, shape, both, |m, a, b, _| m.difference(a, b)),
            Insert => self.joining(self.strict(expr, shape, both, |m, a, b, _| m.insert(a, b))),
            Remove => self.strict(expr, shape, both, |m, a, b, _| m.remove(a, b)),
            Functions => {
                self.opaque(expr, move |m, f, _| m.sets(&both, f).map(|sets| m.arena.symbolic(Form::Functions, &sets)))
            }
            Index => self.opaque(expr, move |m, f, _| {
                m.index(&a, f, |m, function| m.eval(&b, f).and_then(|key| m.entry(function, key)))
            }),
        }
    }

    /// The code that makes two collections one. In a recursion it may be a link of a long chain.
    fn joining(&self, code: Code<'p>) -> Code<'p> {
        let (expr, mut takes_parameter) = (code.source.expr, false);
        expr.op.for_each_child(|operand| takes_parameter |= matches!(operand.op, Op::Param(_)));
        if !takes_parameter && !expr.reads.traits.contains(Traits::RECURSES) {
            return code;
        }
        Code { source: code.source, ..self.opaque(expr, move |m, f, _| m.chain(&code, f)) }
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
        let code = self.list_operator(expr, operator, items);
        match operator {
            List::Native(native) if native.traits.contains(Traits::IMPURE) => {
                self.opaque(expr, move |m, f, _| m.before_effect().and_then(|()| m.eval(&code, f)))
            }
            _ => code,
        }
    }

    fn list_operator(&mut self, expr: Expr<'p>, operator: List<'p>, items: &'p [Expr<'p>]) -> Code<'p> {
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
                    [a, b] => {
                        let joins = [("\\o", Join::Concatenation), ("Append", Join::Append), ("@@", Join::Merge)];
                        let join = joins.into_iter().find(|join| join.0 == native.name);
                        let shape = join.map_or(Shape::Opaque, |join| Shape::Join(join.1, self.build.alloc([a, b])));
                        let code = self.strict(expr, shape, [a, b], move |m, a, b, _| run(m, &[a, b]));
                        if join.is_some() { self.joining(code) } else { code }
                    }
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
