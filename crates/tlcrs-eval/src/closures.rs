//! Compiles an expression to a closure for each node. This is the interpreter's table of contents.

use std::sync::atomic::AtomicU32;

use tlcrs_ir::{
    self as ir, Arithmetic, Binary, Builder, Comparison, Expr, Function, List, Name, Node, Op, Optimisations, Refusal,
    Unary,
};
use tlcrs_library::{ErrorKind, HostExt, Res};
use tlcrs_model::Binding;
use tlcrs_value::{Form, Frame, Value, Within, deeper};

use crate::cache::MISS;
use crate::machine::core::{Code, Context, Leaf, Machine, Root, Source};
use crate::machine::memo::{Input, Memo};
use crate::shape::{Argument, Bound, Call, Callable, Deferred, Loop, Pattern, Shape, Update, VariableSet};

/// The stack is checked once in so many levels of nodes.
const CHECKED_DEPTH: u32 = 64;
/// What a memo's lookup costs apart from its inputs, in the units of [`ir::Cost`].
const LOOKUP_COST: u32 = 6;

/// What code needs of the functions that it calls, and of other code.
pub(crate) trait Linker<'p> {
    /// A function's code, which may be compiled later, and its number.
    fn callable(&mut self, function: &'p Function<'p>) -> (&'p Callable<'p, Code<'p>>, u32);
    /// The site of a memo in its cache.
    fn site(&mut self, memo: Expr<'p>) -> usize;
}

/// Compiles an expression in which only these names are free. They are the first slots of its frame.
pub(crate) fn compile<'p>(
    context: &Context<'p>,
    build: &Builder<'p>,
    linker: &mut dyn Linker<'p>,
    expr: Expr<'p>,
    params: &[Name<'p>],
) -> Root<'p> {
    let scope = params.iter().map(|name| (name.id, None)).collect();
    let mut closures = Closures { context, build, linker, scope, slots: params.len() as u32, depth: 0 };
    Root { code: closures.code(expr), slots: closures.slots }
}

struct Closures<'a, 'p> {
    context: &'a Context<'p>,
    build: &'a Builder<'p>,
    linker: &'a mut dyn Linker<'p>,
    /// For each slot in use, the id of its name, and for a definition its body.
    scope: Vec<(u32, Option<&'p Code<'p>>)>,
    /// The most that have been in use.
    slots: u32,
    depth: u32,
}

impl<'p> Closures<'_, 'p> {
    /// The code that runs `run`, and gives a failure its location.
    fn with(
        &self,
        expr: Expr<'p>,
        shape: Shape<'p, Code<'p>>,
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync + 'p,
    ) -> Code<'p> {
        let source = self.build.alloc(Source { expr, acts: expr.walk.acts, shape });
        Code {
            leaf: Leaf::No,
            source,
            run: self.build.alloc(located(move |m, f, within| run(m, f, within).inspect_err(|_| m.locate(expr)))),
        }
    }

    fn opaque(
        &self,
        expr: Expr<'p>,
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync + 'p,
    ) -> Code<'p> {
        self.with(expr, Shape::Opaque, run)
    }

    /// The code of an operator that evaluates both its operands first.
    fn strict(
        &self,
        expr: Expr<'p>,
        shape: Shape<'p, Code<'p>>,
        [a, b]: [Code<'p>; 2],
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Value<'v>, Value<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync + 'p,
    ) -> Code<'p> {
        self.with(expr, shape, move |m, f, within| {
            let (a, b) = (m.eval(&a, f)?, m.eval(&b, f)?);
            run(m, a, b, within)
        })
    }

    fn slot(&self, id: u32) -> u32 {
        self.scope.iter().rposition(|own| own.0 == id).expect("a name is bound before it is read") as u32
    }

    /// Gives slots to names, and returns the first. [`Closures::code`] takes them back.
    fn bind(&mut self, ids: impl IntoIterator<Item = u32>) -> u32 {
        let first = self.scope.len() as u32;
        self.scope.extend(ids.into_iter().map(|id| (id, None)));
        self.slots = self.slots.max(self.scope.len() as u32);
        first
    }

    fn all(&mut self, items: &[Expr<'p>]) -> &'p [Code<'p>] {
        let codes: Vec<_> = items.iter().map(|item| self.code(item)).collect();
        self.build.slice(&codes)
    }

    fn array<const N: usize>(&mut self, items: [Expr<'p>; N]) -> &'p [Code<'p>; N] {
        self.build.alloc(items.map(|item| self.code(item)))
    }

    fn boxed(&mut self, expr: Expr<'p>) -> &'p Code<'p> {
        self.build.alloc(self.code(expr))
    }

    fn code(&mut self, expr: Expr<'p>) -> Code<'p> {
        let in_scope = self.scope.len();
        self.depth += 1;
        let specialises = self.context.optimisations.contains(Optimisations::SPECIALISE);
        let code =
            deeper(|| specialises.then(|| self.specialised(expr)).flatten().unwrap_or_else(|| self.general(expr)));
        self.depth -= 1;
        self.scope.truncate(in_scope);
        if self.depth % CHECKED_DEPTH < CHECKED_DEPTH - 1 || expr.cost.size == 1 {
            return code;
        }
        self.with(expr, Shape::Deep(self.build.alloc(code)), move |m, f, _| deeper(|| m.eval(&code, f)))
    }

    fn general(&mut self, expr: Expr<'p>) -> Code<'p> {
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
                self.with(expr, Shape::Ref(body), move |m, f, _| m.definition(slot, body, f))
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
            Op::Test(a) => {
                Code { source: self.build.alloc(Source { expr, acts: 0, shape: Shape::Opaque }), ..self.code(a) }
            }
            Op::Memo(body) => self.memo(expr, body),
        }
    }

    fn unary(&mut self, expr: Expr<'p>, operator: Unary, a: Expr<'p>) -> Code<'p> {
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

    fn binary(&mut self, expr: Expr<'p>, operator: Binary, left: Expr<'p>, right: Expr<'p>) -> Code<'p> {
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

    fn shape_of(&self, operator: Binary, both @ [left, right]: [Code<'p>; 2]) -> Shape<'p, Code<'p>> {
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

    fn list(&mut self, expr: Expr<'p>, operator: List<'p>, items: &'p [Expr<'p>]) -> Code<'p> {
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

    /// A quicker closure for operands of a common form.
    fn specialised(&mut self, expr: Expr<'p>) -> Option<Code<'p>> {
        use Binary::{Equal, In, Index};
        let hint = || AtomicU32::new(u32::MAX);
        Some(match expr.op {
            Op::And(&[a, b]) => {
                let all @ &[a, b] = self.array([a, b]);
                self.with(expr, Shape::And(all), move |m, f, _| Ok(Value::bool(m.holds(&a, f)? && m.holds(&b, f)?)))
            }
            Op::Unary(Unary::Not, inner @ &Node { op: Op::Binary(Equal, a, wanted), .. }) => {
                let wanted = wanted.constant()?;
                Code {
                    source: self.build.alloc(Source { expr, acts: 0, shape: Shape::Opaque }),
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
                Code { source: self.build.alloc(Source { expr, acts: expr.walk.acts, shape }), ..code }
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
            Op::Binary(Index, function, &Node { op: Op::Const(key), .. }) => match (function.op, hint()) {
                (Op::Var(variable), hint) => {
                    self.opaque(expr, move |m, _, _| m.entry_of_variable(variable, key, &hint))
                }
                (Op::Next(variable), hint) => self.opaque(expr, move |m, _, _| m.entry_of_next(variable, key, &hint)),
                _ => {
                    let function = self.code(function);
                    self.opaque(expr, move |m, f, _| {
                        m.index(&function, f, |m, it| it.get(key).map_or_else(|| m.apply_slowly(it, key), Ok))
                    })
                }
            },
            _ => return None,
        })
    }

    /// `a = wanted` if `EQUAL`, or else `a # wanted`.
    fn compared<const EQUAL: bool>(&mut self, expr: Expr<'p>, a: Expr<'p>, wanted: Value<'p>) -> Code<'p> {
        match a.op {
            Op::Binary(Binary::Index, &Node { op: Op::Var(variable), .. }, &Node { op: Op::Const(key), .. }) => {
                let hint = AtomicU32::new(u32::MAX);
                self.opaque(expr, move |m, _, _| {
                    let found = m.entry_of_variable(variable, key, &hint).inspect_err(|_| m.locate(a))?;
                    m.is::<EQUAL>(found, wanted)
                })
            }
            Op::Binary(Binary::Index, function, &Node { op: Op::Const(key), .. })
                if !matches!(function.op, Op::Next(_)) =>
            {
                let function = self.code(function);
                self.opaque(expr, move |m, f, _| {
                    let found = m.index(&function, f, |m, it| it.get(key).map_or_else(|| m.apply_slowly(it, key), Ok));
                    found.inspect_err(|_| m.locate(a)).and_then(|found| m.is::<EQUAL>(found, wanted))
                })
            }
            _ => {
                let a = self.code(a);
                self.opaque(expr, move |m, f, _| m.eval(&a, f).and_then(|found| m.is::<EQUAL>(found, wanted)))
            }
        }
    }

    fn call(&mut self, site: Expr<'p>, callee: Result<&'p Callable<'p, Code<'p>>, u32>, args: &[Expr<'p>]) -> Code<'p> {
        let call = self.build.alloc(Call { site, callee, args: self.arguments(args) });
        self.with(site, Shape::Call(call), move |m, f, _| m.called(call, f, Machine::eval))
    }

    fn arguments(&mut self, args: &[Expr<'p>]) -> &'p [Argument<Code<'p>>] {
        let argument = |arg: &Expr<'p>| match arg.op {
            Op::Const(_) | Op::Closure(..) => Argument::Now(self.code(arg)),
            Op::Local(name) | Op::Param(name) => Argument::Slot(self.slot(name.id)),
            _ => self.later(arg),
        };
        let args: Vec<_> = args.iter().map(argument).collect();
        self.build.slice(&args)
    }

    fn later(&mut self, arg: Expr<'p>) -> Argument<Code<'p>> {
        Argument::Later(self.context.deferred.push(Deferred::Argument(self.code(arg))) as u32)
    }

    fn update(&mut self, update: &ir::Update<'p>) -> Update<'p, Code<'p>> {
        let (path, in_scope) = (self.all(update.path), self.scope.len());
        let old = update.value.reads.inputs.contains(&ir::Input::Name(update.old)).then(|| self.bind([update.old.id]));
        let value = self.code(update.value);
        self.scope.truncate(in_scope);
        Update { path, old, value }
    }

    fn binder(&mut self, source: &'p ir::Binder<'p>) -> &'p Loop<'p, Code<'p>> {
        let domains: Vec<_> = source.bounds.iter().map(|bound| self.code(bound.domain)).collect();
        let bound = |(bound, domain): (&ir::Bound<'p>, _)| {
            let names = bound.pattern.names();
            let (first, count) = (self.bind(names.iter().map(|name| name.id)), names.len() as u32);
            Bound { first, count, pattern: self.pattern(bound.pattern, &mut (0..)), domain, filter: bound.filter }
        };
        let bounds: Vec<_> = source.bounds.iter().zip(domains).map(bound).collect();
        self.build.alloc(Loop { source, bounds: self.build.slice(&bounds), body: self.code(source.body) })
    }

    fn pattern(&self, pattern: ir::Pattern<'p>, places: &mut std::ops::RangeFrom<usize>) -> Pattern<'p> {
        match pattern {
            ir::Pattern::Name(_) => Pattern::Name(places.next().unwrap_or_default()),
            ir::Pattern::Tuple(parts) => {
                Pattern::Tuple(self.build.slice(&Vec::from_iter(parts.iter().map(|&part| self.pattern(part, places)))))
            }
        }
    }

    fn bind_form(&mut self, expr: Expr<'p>, source: &'p ir::Binder<'p>) -> Code<'p> {
        let binder = self.binder(source);
        let lazy = || self.context.deferred.push(Deferred::Binder(binder)) as u32;
        match source.form {
            Binding::ForAll => self.with(expr, Shape::ForAll(binder), move |m, f, _| m.quantify::<true>(binder, f)),
            Binding::Exists => self.with(expr, Shape::Exists(binder), move |m, f, _| m.quantify::<false>(binder, f)),
            Binding::Choose => self.opaque(expr, move |m, f, _| m.choose(binder, f)),
            Binding::Map => self.opaque(expr, move |m, f, _| m.map(binder, f)),
            Binding::Filter => {
                let lazy = lazy();
                self.opaque(expr, move |m, f, _| m.filter(binder, lazy, f))
            }
            Binding::Function => {
                let lazy = lazy();
                self.opaque(expr, move |m, f, _| m.function(binder, lazy, f))
            }
        }
    }

    fn memo(&mut self, expr: Expr<'p>, body: Expr<'p>) -> Code<'p> {
        let input = |input| match input {
            ir::Input::Var(variable) => Some(Input::Var(variable)),
            ir::Input::Next(variable) => Some(Input::Next(variable)),
            ir::Input::Name(name) => Some(Input::Slot(self.slot(name.id))),
            ir::Input::Def(_) => None,
        };
        let inputs = self.build.slice(&Vec::from_iter(body.reads.inputs.iter().copied().filter_map(input)));
        // A hit saves the body less a lookup, and a miss wastes a lookup and a write.
        let lookup = LOOKUP_COST + inputs.len() as u32;
        let reward = (MISS * body.cost.when_true.saturating_sub(lookup) / (lookup + LOOKUP_COST)).min(15 * MISS);
        let memo = self.build.alloc(Memo { site: self.linker.site(expr), reward, inputs, body: self.code(body) });
        match body.is_predicate() {
            true => self.with(expr, Shape::Memo(&memo.body), move |m, f, _| m.memoised_truth(memo, f)),
            false => self.with(expr, Shape::Memo(&memo.body), move |m, f, _| m.memoised_value(memo, f)),
        }
    }
}

/// Tells the compiler that a closure works in any scope.
fn located<'p, F: for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>>>(run: F) -> F {
    run
}
