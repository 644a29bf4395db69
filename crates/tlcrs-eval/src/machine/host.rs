//! What the built-in modules see of the machine.

use tlcrs_library::{Argument, Fold, Host, HostExt, Items, Res, Run, Scratch};
use tlcrs_value::{Arena, Decoder, Encoder, Form, Kind, Value, exact_size};

use super::core::Machine;
use super::gather::LONG;
use crate::shape::Deferred;

/// The bytes that a fold's results on the way may take before they are freed.
const FOLD_ALLOWANCE: usize = 8 << 20;

impl<'p: 'v, 'v> Host<'v> for Machine<'p, 'v> {
    #[inline(always)]
    fn arena(&mut self) -> &mut Arena<'v> {
        &mut self.arena
    }

    #[inline(always)]
    fn run(&self) -> Run<'v> {
        self.context.run
    }

    #[inline(always)]
    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn list(&mut self, symbolic: Value<'v>) -> Res<Value<'v>> {
        self.list_if_possible(symbolic)
    }

    fn equal(&mut self, a: Value<'v>, b: Value<'v>) -> Res<bool> {
        Machine::equal(self, a, b)
    }

    fn contains(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool> {
        Machine::contains(self, set, element)
    }

    fn set_of(&mut self, elements: &mut [Value<'v>]) -> Res<Value<'v>> {
        Machine::set_of(self, elements)
    }

    fn interval(&mut self, low: i64, high: i64) -> Value<'v> {
        Machine::interval(self, low, high)
    }

    fn domain(&mut self, function: Value<'v>) -> Res<Value<'v>> {
        Machine::domain(self, function)
    }

    fn lookup(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Option<Value<'v>>> {
        Machine::lookup(self, function, key)
    }

    fn count(&mut self, set: Value<'v>, predicate: Option<Value<'v>>) -> Res<u64> {
        if let Some(size) = predicate.is_none().then(|| exact_size(set)).flatten() {
            return Ok(size);
        }
        let mut count = 0;
        self.each(set, &mut |machine, element, _| {
            count += u64::from(predicate.map_or(Ok(true), |predicate| machine.test(predicate, &[element]))?);
            Ok(true)
        })?;
        Ok(count)
    }

    fn call(&mut self, operator: Value<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
        self.apply_operator(operator, args)
    }

    fn test(&mut self, predicate: Value<'v>, args: &[Value<'v>]) -> Res<bool> {
        self.scope(|machine, _| machine.apply_operator(predicate, args).and_then(|result| machine.truth(result)))
    }

    fn fold(&mut self, fold: Fold<'_, 'v>) -> Res<Value<'v>> {
        let (set, function) = match fold.items {
            Items::Listed(items) => return self.fold_listed(fold, items, None),
            Items::Elements(set, function) => (set, function),
        };
        if set.kind() == Kind::Set || set.form() == Some(Form::Interval) && self.is_listable(set) {
            return self.elements(set).and_then(|elements| self.fold_listed(fold, elements, function));
        }
        let (mut folded, outer) = (fold.base, self.arena.outer());
        self.each(set, &mut |machine, element, _| {
            let result = machine.fold_one(fold, folded, element, function)?;
            folded = machine.arena.export(outer, result);
            Ok(true)
        })?;
        Ok(folded)
    }

    fn evaluate(&mut self, argument: Value<'v>) -> Res<Value<'v>> {
        self.force(argument)
    }

    fn describe(&self, argument: Value<'v>) -> Argument {
        let Some(Deferred::Argument(code)) = argument.code().map(|code| &self.context.deferred[code as usize]) else {
            unreachable!("a lazy operator is given thunks");
        };
        let expr = code.source.expr;
        Argument {
            span: expr.origin.span,
            has_effects: expr.reads.has_effects(),
            reads_state: expr.reads.reads_state(),
        }
    }

    fn is_primed(&self) -> bool {
        self.primed
    }

    fn variables(&mut self) -> Vec<Option<Value<'v>>> {
        self.visible_variables().to_vec()
    }
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    fn item(&mut self, key: Value<'v>, function: Option<Value<'v>>) -> Res<Value<'v>> {
        function.map_or(Ok(key), |function| self.apply(function, key))
    }

    #[inline]
    fn fold_one(
        &mut self,
        fold: Fold<'_, 'v>,
        folded: Value<'v>,
        key: Value<'v>,
        function: Option<Value<'v>>,
    ) -> Res<Value<'v>> {
        let item = self.item(key, function)?;
        self.apply_operator(fold.operator, &if fold.item_first { [item, folded] } else { [folded, item] })
    }

    /// Goes through the items a scope at a time. The latest result gets from one to the next in stored form.
    fn fold_listed(
        &mut self,
        fold: Fold<'_, 'v>,
        mut items: &[Value<'v>],
        function: Option<Value<'v>>,
    ) -> Res<Value<'v>> {
        let mut left = items.iter();
        let next = |machine: &mut Self| left.next().map(|&key| machine.item(key, function)).transpose();
        if let Some(result) = (items.len() >= LONG).then(|| self.gathered_fold(fold, FOLD_ALLOWANCE, next)).flatten() {
            return Ok(result);
        }
        let (heap, outer, mut stored) = (self.context.run.heap, self.arena.outer(), Vec::new());
        loop {
            let finished = self.scope(|machine, _| {
                let restored =
                    (!stored.is_empty()).then(|| Decoder::new(&stored, heap).read(&mut machine.arena)).flatten();
                let (mut folded, limit) =
                    (restored.unwrap_or(fold.base), machine.arena.used() + FOLD_ALLOWANCE + 64 * stored.len());
                while let Some(&item) = items.split_off_first() {
                    folded = machine.fold_one(fold, folded, item, function)?;
                    if machine.arena.used() > limit && !folded.has_symbolic() {
                        stored.clear();
                        Encoder::new(heap, 1, false).encode(&mut [Some(folded)], &mut stored);
                        return Ok(None);
                    }
                }
                Ok(Some(machine.arena.export(outer, folded)))
            })?;
            if let Some(result) = finished {
                return Ok(result);
            }
        }
    }
}
