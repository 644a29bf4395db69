//! The closure of each kind of node. This is the interpreter's table of contents.

use tlcrs_ir::{Expr, Op, Refusal};
use tlcrs_library::{ErrorKind, HostExt};
use tlcrs_value::Value;

use super::scope::Closures;
use crate::machine::core::{Code, Leaf, Source};
use crate::shape::{Shape, VariableSet};

impl<'p> Closures<'_, 'p> {
    pub(super) fn general(&mut self, expr: Expr<'p>) -> Code<'p> {
        let truth = Value::bool;
        match expr.op {
            Op::Const(value) => Code { leaf: Leaf::Const(value), ..self.opaque(expr, move |_, _, _| Ok(value)) },
            Op::Var(it) => {
                Code { leaf: Leaf::Var(it), ..self.with(expr, Shape::Var(it), move |m, _, _| m.variable(it)) }
            }
            Op::Next(it) => self.with(expr, Shape::Next(it), move |m, _, _| m.next_value(it)),
            Op::Mapped(variable, instance, substitute) => {
                let code = self.boxed(substitute);
                self.with(expr, Shape::Mapped(variable, instance, code), move |m, f, _| {
                    m.mapped(variable, instance, code, f)
                })
            }
            Op::Local(name) => {
                let slot = self.slot(name.id);
                Code { leaf: Leaf::Local(slot), ..self.opaque(expr, move |m, f, _| Ok(f.get(&m.arena, slot))) }
            }
            Op::Param(name) => {
                let slot = self.slot(name.id);
                self.with(expr, Shape::Param(slot), move |m, f, _| m.force(f.get(&m.arena, slot)))
            }
            Op::Ref(def) => {
                let slot = self.slot(def.name.id);
                let body = self.scope[slot as usize].1.expect("a definition is compiled before its uses");
                self.with(expr, Shape::Ref(slot, body), move |m, f, _| m.definition(slot, body, f))
            }
            Op::Let(defs, body) => {
                let (first, count) = (self.bind(defs.iter().map(|def| def.name.id)), defs.len() as u32);
                for (slot, def) in (first as usize..).zip(defs) {
                    self.scope[slot].1 = Some(self.boxed(def.body));
                }
                let body = self.boxed(body);
                self.with(expr, Shape::Let(first, count, body), move |m, f, _| {
                    m.with_definitions(first, count, f, |m| m.eval(body, f))
                })
            }
            Op::Call(function, args) => {
                let callee = Ok(self.linker.callable(function).0);
                self.call(expr, callee, args)
            }
            Op::CallParam(name, args) => self.call(expr, Err(self.slot(name.id)), args),
            Op::Closure(function, captured) => {
                let (code, captured) = (self.linker.callable(function).1, self.arguments(captured));
                self.opaque(expr, move |m, f, _| {
                    let mut values = Default::default();
                    m.pass(captured, f, &mut values).map(|()| m.arena.closure(code, &values))
                })
            }
            Op::Fail(Refusal::Ordinary, message) => self.opaque(expr, move |m, _, _| Err(m.fail(message))),
            Op::Fail(Refusal::Unsupported, message) => {
                self.opaque(expr, move |m, _, _| Err(m.raise(ErrorKind::Unsupported, message)))
            }

            Op::And(items) => {
                let items = self.all(items);
                self.with(expr, Shape::And(items), move |m, f, _| m.junction::<true>(items, f))
            }
            Op::Or(items) => {
                let items = self.all(items);
                self.with(expr, Shape::Or(items), move |m, f, _| m.junction::<false>(items, f))
            }
            Op::Implies(a, b) => {
                let all @ &[a, b] = self.array([a, b]);
                self.with(expr, Shape::Implies(all), move |m, f, _| Ok(truth(!m.holds(&a, f)? || m.holds(&b, f)?)))
            }
            Op::If(a, b, c) => {
                let all @ &[a, b, c] = self.array([a, b, c]);
                self.with(
                    expr,
                    Shape::If(all),
                    move |m, f, _| if m.holds(&a, f)? { m.eval(&b, f) } else { m.eval(&c, f) },
                )
            }
            Op::Case(arms, other) => {
                let arms: Vec<_> = arms.iter().map(|&(guard, result)| *self.array([guard, result])).collect();
                let (arms, other) = (self.build.slice(&arms), other.map(|other| self.boxed(other)));
                self.with(expr, Shape::Case(arms, other), move |m, f, _| {
                    m.case_arm(arms, other, f).and_then(|arm| m.eval(arm, f))
                })
            }
            Op::Unary(operator, a) => self.unary(expr, operator, a),
            Op::Binary(operator, a, b) => self.binary(expr, operator, a, b),
            Op::List(operator, items) => self.list(expr, operator, items),
            Op::Except(function, updates) => {
                let function = self.boxed(function);
                let updates: Vec<_> = updates.iter().map(|update| self.update(update)).collect();
                let updates = self.build.slice(&updates);
                self.with(expr, Shape::Except(function, updates), move |m, f, _| m.except(function, updates, f))
            }
            Op::Bind(binder) => self.bind_form(expr, binder),
            Op::ApplyAt(binder, key) => {
                let (key, binder) = (self.boxed(key), self.binder(binder));
                self.with(expr, Shape::ApplyAt(binder, key), move |m, f, _| {
                    m.at_point(binder, key, f, |m| m.eval(&binder.body, f))
                })
            }

            Op::Prime(a) => {
                let a = self.boxed(a);
                self.with(expr, Shape::Prime(a), move |m, f, _| m.with_prime(true, |m| m.eval(a, f)))
            }
            Op::Unchanged(a) => {
                let a = self.boxed(a);
                self.with(expr, Shape::Unchanged(a), move |m, f, _| m.is_unchanged(a, f).map(truth))
            }
            Op::UnchangedVars(variables) => {
                let bits = variables.iter().try_fold(0, |bits, &variable| Some(bits | 1_u64.checked_shl(variable)?));
                let shape = Shape::UnchangedVars(self.build.alloc(VariableSet { variables, bits }));
                self.with(expr, shape, move |m, _, _| m.are_unchanged(variables).map(truth))
            }
            Op::Enabled(instance, action) => {
                let action = self.code(action);
                self.opaque(expr, move |m, f, _| m.enabled(instance, &action, f).map(truth))
            }
            Op::Compose(instance, a, b) => {
                let all @ [a, b] = self.array([a, b]);
                self.with(expr, Shape::Compose(instance, all), move |m, f, _| {
                    Ok(truth(!m.compose(instance, a, b, f)?.is_empty()))
                })
            }
            Op::Test(a) => Code { source: self.build.alloc(Source::new(expr, 0, Shape::Opaque)), ..self.code(a) },
            Op::Memo(body) => self.memo(expr, body),
        }
    }
}
