//! Quicker closures for operands of common forms. Each computes what the general one would.

use tlcrs_ir::{Arithmetic, Binary, Expr, Node, Op, Unary};
use tlcrs_value::Value;

use super::scope::Closures;
use crate::machine::core::{Code, Leaf, Source};
use crate::shape::{Field, Shape};

impl<'p> Closures<'_, 'p> {
    /// A quicker closure for operands of a common form.
    pub(super) fn specialised(&mut self, expr: Expr<'p>) -> Option<Code<'p>> {
        use Binary::{Equal, In, Index};
        Some(match expr.op {
            Op::And(&[a, b]) => {
                let all @ &[a, b] = self.array([a, b]);
                self.with(expr, Shape::And(all), move |m, f, _| Ok(Value::bool(m.holds(&a, f)? && m.holds(&b, f)?)))
            }
            Op::Unary(Unary::Not, inner @ &Node { op: Op::Binary(Equal, a, wanted), .. }) => {
                let wanted = wanted.constant()?;
                Code {
                    source: self.build.alloc(Source::new(expr, 0, Shape::Opaque)),
                    ..self.compared::<false>(inner, a, wanted)
                }
            }
            Op::Binary(Equal, a, right @ &Node { op: Op::Const(wanted), .. }) => {
                let code = self.compared::<true>(expr, a, wanted);
                let shape = match a.walk.is_target {
                    0 => return Some(code),
                    _ => {
                        let both = [self.code(a), self.code(right)];
                        self.shape_of(Equal, both)
                    }
                };
                Code { source: self.build.alloc(Source::new(expr, expr.walk.acts, shape)), ..code }
            }
            Op::Binary(In, element, &Node { op: Op::Binary(Binary::Arithmetic(Arithmetic::Range), low, high), .. })
                if element.walk.is_target == 0 =>
            {
                let [element, low, high] = [element, low, high].map(|it| self.code(it));
                self.opaque(expr, move |m, f, _| {
                    let (element, low, high) = (m.eval(&element, f)?, m.eval(&low, f)?, m.eval(&high, f)?);
                    m.between(element, low, high).map(Value::bool)
                })
            }
            Op::Binary(In, element, &Node { op: Op::Unary(Unary::Domain, function), .. })
                if element.walk.is_target == 0 =>
            {
                let both = [self.code(element), self.code(function)];
                self.strict(expr, Shape::Opaque, both, |m, element, function, _| {
                    m.in_domain(element, function).map(Value::bool)
                })
            }
            Op::Binary(Index, function, &Node { op: Op::Const(key), .. }) => match (function.op, Field::new(key)) {
                (Op::Next(variable), field) => {
                    self.opaque(expr, move |m, _, _| m.entry_of_next((variable, function), &field))
                }
                (_, field) => {
                    let function = self.code(function);
                    self.opaque(expr, move |m, f, _| m.index(&function, f, |m, it| m.field(it, &field)))
                }
            },
            Op::Binary(In, element, right @ &Node { op: Op::Const(set), .. })
                if element.walk.is_target == 0 && set.form().is_some() =>
            {
                let both = [self.code(element), self.code(right)];
                self.test(expr, Shape::Opaque, both, move |m, element, _, _| m.contains_described(set, element))
            }
            _ => return None,
        })
    }

    /// `a = wanted` if `EQUAL`, or else `a # wanted`.
    pub(super) fn compared<const EQUAL: bool>(&mut self, expr: Expr<'p>, a: Expr<'p>, wanted: Value<'p>) -> Code<'p> {
        let a = self.code(a);
        match a.leaf {
            Leaf::Path(path) => self.opaque(expr, move |m, f, within| {
                let found = m.follow(path, f).map_or_else(|| (a.run)(m, f, within), Ok)?;
                m.is::<EQUAL>(found, wanted)
            }),
            _ => self.opaque(expr, move |m, f, _| m.eval(&a, f).and_then(|found| m.is::<EQUAL>(found, wanted))),
        }
    }
}
