//! The table of contents of the interpreter: which function evaluates each kind of node.

use tlcrs_model::Binding;
use tlcrs_value::{Value, deeper};

use super::{Frame, Machine, Res};
use crate::code::{Binder, Code, Node, Op, Run};
use crate::facts::Traits;
use crate::library::Arithmetic::{Add, Range, Subtract};
use crate::library::Comparison;

/// Makes one function of each arm, which also gives a failure its location.
macro_rules! table {
    ($op:expr, |$m:ident, $code:ident, $f:ident| { $($form:pat $(if $guard:expr)? => $body:expr,)* }) => {
        match $op {
            $(
                #[allow(unused_variables)]
                $form $(if $guard)? => |$m: &mut Machine<'p>, $code: Code<'p>, $f: Frame| {
                    let $form = $code.op else { unreachable!() };
                    let result: Res<Value> = $body;
                    result.inspect_err(|_| $m.locate($code))
                },
            )*
        }
    };
}

/// Chooses the function for a node. The guarded arms are short cuts for common operands.
pub(crate) fn runner<'p>(op: Op<'p>, optimise: bool) -> Run<'p> {
    use Binding::{Choose, Exists, Filter, ForAll, Function, Map};
    use Op::*;
    table!(op, |m, code, f| {
        Const(value) => Ok(value),
        Local(slot) => Ok(f.get(slot)),
        Var(variable) => m.variable(variable),
        Next(variable) => m.next_value(variable),
        Param(place) => m.parameter(f.up(place.up), place.slot),
        Lazy(place, body) => m.definition(f.up(place.up), place.slot, body),
        Let(caches, body) => m.within_let(caches, body, f),
        Call(callee, args) => m.call(code, callee, args, f),
        Closure(function, link) => Ok(m.operator(function, link, f)),
        Strict(native, args) => m.call_native(native, args, f),
        Special(native, args) => native(m, args, f),
        Mapped(cell, instance, substitute) => m.mapped(cell, instance, substitute, f),
        Prime(a) => m.with_prime(true, |m| m.eval(a, f)),
        Deep(a) => deeper(|| m.eval(a, f)),
        Memo(memo) if memo.body.op.is_predicate() && !memo.body.facts.traits.contains(Traits::CALLS)
            => m.recall_truth(memo, f),
        Memo(memo) => m.recall_value(memo, f),
        Fail(kind, message) => Err(m.raise(kind.clone(), message)),

        And(&[a, b]) if optimise => m.junction::<true>(&[a, b], f),
        And(items) => m.junction::<true>(items, f),
        Or(items) => m.junction::<false>(items, f),
        Not(inner @ &Node { op: Equal(a, &Node { op: Const(wanted), .. }), .. })
            if optimise => m.is::<false>(a, wanted, f).inspect_err(|_| m.locate(inner)),
        Not(a) => m.test(a, f).map(|holds| Value::bool(!holds)),
        Implies(a, b) => m.implies(a, b, f),
        Equivalent(a, b) => m.equivalent(a, b, f),
        If(condition, a, b) => m.test(condition, f).and_then(|c| m.eval(if c { a } else { b }, f)),
        Case(arms, other) => m.case_arm(arms, other, f).and_then(|arm| m.eval(arm, f)),
        Equal(a, &Node { op: Const(wanted), .. }) if optimise => m.is::<true>(a, wanted, f),
        Equal(a, b) => m.equality(a, b, f),
        Arithmetic(Add, a, b) => m.arithmetic(Add, a, b, f),
        Arithmetic(Subtract, a, b) => m.arithmetic(Subtract, a, b, f),
        Arithmetic(operator, a, b) => m.arithmetic(operator, a, b, f),
        Compare(Comparison::Less, a, b) => m.comparison(Comparison::Less, a, b, f),
        Compare(Comparison::AtMost, a, b) => m.comparison(Comparison::AtMost, a, b, f),
        Compare(Comparison::Greater, a, b) => m.comparison(Comparison::Greater, a, b, f),
        Compare(Comparison::AtLeast, a, b) => m.comparison(Comparison::AtLeast, a, b, f),

        In(element, &Node { op: Arithmetic(Range, low, high), .. })
            if optimise => m.between(element, low, high, f),
        In(element, &Node { op: Domain(function), .. }) if optimise => m.in_domain(element, function, f),
        In(a, b) => m.binary(a, b, f, |m, a, b| m.contains(b, a).map(Value::bool)),
        SubsetEq(a, b) => m.binary(a, b, f, |m, a, b| m.is_subset(a, b).map(Value::bool)),
        Union(a, b) => m.binary(a, b, f, Machine::union),
        Intersection(a, b) => m.binary(a, b, f, Machine::intersection),
        Difference(a, b) => m.binary(a, b, f, Machine::difference),
        Insert(a, b) => m.binary(a, b, f, Machine::insert),
        Remove(a, b) => m.binary(a, b, f, Machine::remove),
        BigUnion(a) => m.eval(a, f).and_then(|sets| m.big_union(sets)),
        Set(items) => m.set_literal(items, f),
        Describe(form, parts) => m.describe(form, parts, f),
        Product(fields, parts) => m.product(fields, parts, f),

        Tuple(&[a, b]) if optimise => m.short_literal(None, [a, b], f),
        Tuple(&[a, b, c]) if optimise => m.short_literal(None, [a, b, c], f),
        Tuple(items) => m.function_literal(None, items, f),
        Record(fields, &[a, b]) if optimise => m.short_literal(Some(fields), [a, b], f),
        Record(fields, &[a, b, c]) if optimise => m.short_literal(Some(fields), [a, b, c], f),
        Record(fields, items) => m.function_literal(Some(fields), items, f),
        Domain(a) => m.eval(a, f).and_then(|function| m.domain(function)),
        Index(&Node { op: Var(variable), .. }, &Node { op: Const(key), .. })
            if optimise => m.entry_of_variable(code, variable, key, f),
        Index(&Node { op: Next(variable), .. }, &Node { op: Const(key), .. })
            if optimise => m.entry_of_next(code, variable, key, f),
        Index(function, key @ &Node { op: Const(constant), .. }) if optimise => m.index_by(function, key, constant, f),
        Index(function, key) => m.index(function, key, f),
        Except(function, updates) => m.except(function, updates, f),
        Bind(binder @ Binder { form: ForAll, .. }) => m.quantify::<true>(binder, f),
        Bind(binder @ Binder { form: Exists, .. }) => m.quantify::<false>(binder, f),
        Bind(binder @ Binder { form: Choose, .. }) => m.choose(binder, f),
        Bind(binder @ Binder { form: Filter, .. }) => m.filter(binder, f),
        Bind(binder @ Binder { form: Map, .. }) => m.map(binder, f),
        Bind(binder @ Binder { form: Function, .. }) => m.function(binder, f),
        ApplyAt(binder, key) => m.eval_settled(key, f).and_then(|key| m.apply_at(binder, key, f)),

        Assign(variable, value) => m.next_equals(variable, value, f).map(Value::bool),
        Unchanged(a) => m.is_unchanged(a, f).map(Value::bool),
        Same(a, b) => m.binary(a, b, f, |m, a, b| m.is_same(a, b).map(Value::bool)),
        Keep(set) => m.are_unchanged(set).map(Value::bool),
        Enabled(instance, action) => m.enabled(instance, action, f).map(Value::bool),
        Compose(instance, a, b) => m.compose(instance, a, b, f).map(|ends| Value::bool(!ends.is_empty())),
    })
}

impl<'p> Machine<'p> {
    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        a: Code<'p>,
        b: Code<'p>,
        frame: Frame,
        operation: impl FnOnce(&mut Self, Value, Value) -> Res<Value>,
    ) -> Res<Value> {
        let (a, b) = (self.eval(a, frame)?, self.eval(b, frame)?);
        operation(self, a, b)
    }
}
