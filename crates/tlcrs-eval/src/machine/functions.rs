//! Making, applying and updating functions.

use tlcrs_ir::Expr;
use tlcrs_library::{Fail, HostExt, Res, shown};
use tlcrs_model::WarningKind;
use tlcrs_value::{Form, Frame, Value, deeper};

use super::core::{Code, Machine};
use crate::shape::{self, Field};

pub(crate) type Update<'p> = shape::Update<'p, Code<'p>>;
/// A variable's number, and the node to blame if it has no value.
type Variable<'p> = (u32, Expr<'p>);

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// A tuple, or a record with these fields. `results` has room for the items' values.
    #[inline(always)]
    pub(crate) fn literal(
        &mut self,
        fields: Option<Value<'v>>,
        items: &[Code<'p>],
        results: &mut [Value<'v>],
        frame: Frame<'v>,
    ) -> Res<Value<'v>> {
        for (result, item) in results.iter_mut().zip(items) {
            *result = self.eval_listed(item, frame)?;
        }
        Ok(match fields {
            Some(fields) => self.arena.function(fields, results),
            None => self.arena.tuple(results),
        })
    }

    pub(crate) fn domain(&mut self, function: Value<'v>) -> Res<Value<'v>> {
        match (function.form(), function.items()) {
            (None, results) if function.is_function() => {
                Ok(function.map_domain().unwrap_or_else(|| self.interval(1, results.len() as i64)))
            }
            (Some(Form::Lambda), &[_, domain]) => Ok(domain),
            (Some(Form::Patched), &[base, ..]) => deeper(|| self.domain(base)),
            _ => Err(self.unexpected("a function", function)),
        }
    }

    /// `function[key]`. `apply` does it once the function has a value.
    #[inline(always)]
    pub(crate) fn index(
        &mut self,
        function: &Code<'p>,
        frame: Frame<'v>,
        apply: impl FnOnce(&mut Self, Value<'v>) -> Res<Value<'v>>,
    ) -> Res<Value<'v>> {
        let function = self.eval(function, frame).or_else(|fail| self.lazily(fail, function, frame))?;
        apply(self, function)
    }

    /// A function that is applied on the spot need not be defined at its other points, and as in TLC,
    /// nor need the functions that it is made of. So if one of those failed, this tries again lazily.
    #[cold]
    fn lazily(&mut self, fail: Fail, function: &Code<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        if self.lazy_functions || !self.scratch.failure.as_ref().is_some_and(|failure| failure.at_one_point) {
            return Err(fail);
        }
        self.lazy_functions = true;
        let function = self.eval(function, frame);
        self.lazy_functions = false;
        function
    }

    /// `function[key]`
    #[inline(always)]
    pub(crate) fn entry(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Value<'v>> {
        self.slot(function, key).map_or_else(|| self.apply_slowly(function, key), |at| Ok(function.items()[at]))
    }

    #[inline(never)]
    fn apply_slowly(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Value<'v>> {
        self.apply(function, key)
    }

    /// `x'[key]` for a constant key. The variable's edits are read, and not carried out.
    #[inline(always)]
    pub(crate) fn entry_of_next(&mut self, name: Variable<'p>, field: &Field<'p>) -> Res<Value<'v>> {
        match self.next_delta(name.0).and_then(|delta| Some(delta.result(field.position(delta.origin())?))) {
            Some(entry) => Ok(entry),
            None => self.next_value(name.0).inspect_err(|_| self.locate(name.1)).and_then(|it| self.field(it, field)),
        }
    }

    /// `function[key]` for a constant key.
    #[inline(always)]
    pub(crate) fn field(&mut self, function: Value<'v>, field: &Field<'p>) -> Res<Value<'v>> {
        field.of(function).map_or_else(|| self.apply_slowly(function, field.key), Ok)
    }

    /// The position of a key. One that is no scalar often comes from a loop over the domain.
    #[inline(always)]
    pub(crate) fn slot(&self, function: Value<'v>, key: Value<'v>) -> Option<usize> {
        let at_cursor = |domain: Value<'v>| domain.items().get(self.cursor) == Some(&key);
        if !key.is_scalar() && function.map_domain().is_some_and(at_cursor) {
            return Some(self.cursor);
        }
        function.slot(key)
    }

    /// `function[key]`, or nothing if the key is outside its domain.
    pub(crate) fn lookup(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Option<Value<'v>>> {
        let key = self.materialise(key)?;
        match (function.form(), function.items()) {
            (None, results) if function.is_function() => Ok(self.find_slot(function, key)?.map(|at| results[at])),
            (Some(Form::Lambda), &[closure, domain]) => match self.contains(domain, key)? {
                true => self.resume(closure, key).map(Some),
                false => Ok(None),
            },
            (Some(Form::Patched), &[base, patched, result]) => match self.equal(key, patched)? {
                true => Ok(Some(result)),
                false => deeper(|| self.lookup(base, key)),
            },
            _ => Err(self.fail(format!(
                "Attempted to apply {}, which is no function, to {}.",
                shown(function),
                shown(key)
            ))),
        }
    }

    fn find_slot(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Option<usize>> {
        match function.map_domain() {
            Some(domain) if domain.has_symbolic() || key.has_symbolic() => Ok(self.compared(domain.search(key))?.ok()),
            _ => Ok(function.slot(key)),
        }
    }

    pub(crate) fn except(&mut self, function: &Code<'p>, updates: &[Update<'p>], frame: Frame<'v>) -> Res<Value<'v>> {
        let mut function = self.eval(function, frame)?;
        for update in updates {
            function = self.update(function, update.path, update, frame)?;
        }
        Ok(function)
    }

    /// `old` with the part at `path` replaced.
    #[inline(always)]
    pub(crate) fn update(
        &mut self,
        old: Value<'v>,
        path: &[Code<'p>],
        update: &Update<'p>,
        frame: Frame<'v>,
    ) -> Res<Value<'v>> {
        match path {
            [] if let Some(slot) = update.old => frame.bind_one(self.arena.scope(), slot, |slot| {
                slot.set(0, old);
                self.eval_listed(&update.value, frame)
            }),
            [] => self.eval_listed(&update.value, frame),
            [first, rest @ ..] => self.update_entry(old, first, rest, update, frame),
        }
    }

    fn update_entry(
        &mut self,
        function: Value<'v>,
        key: &Code<'p>,
        rest: &[Code<'p>],
        update: &Update<'p>,
        frame: Frame<'v>,
    ) -> Res<Value<'v>> {
        let key = self.eval_listed(key, frame)?;
        let Some(at) = self.slot(function, key) else {
            return self.update_slowly(function, key, rest, update, frame);
        };
        let result = self.update(function.items()[at], rest, update, frame)?;
        Ok(self.arena.update(function, at, result))
    }

    #[cold]
    pub(crate) fn update_slowly(
        &mut self,
        function: Value<'v>,
        key: Value<'v>,
        rest: &[Code<'p>],
        update: &Update<'p>,
        frame: Frame<'v>,
    ) -> Res<Value<'v>> {
        if !function.is_function() && !function.form().is_some_and(Form::is_function) {
            return Err(self.unexpected("a function for EXCEPT to change", function));
        }
        let Some(old) = self.lookup(function, key)? else {
            self.warn_of_missing_key(update, function, key)?;
            return Ok(function);
        };
        let result = self.update(old, rest, update, frame)?;
        Ok(match self.find_slot(function, key)? {
            Some(at) => self.arena.update(function, at, result),
            None => self.arena.symbolic(Form::Patched, &[function, key, result]),
        })
    }

    #[cold]
    fn warn_of_missing_key(&mut self, update: &Update<'p>, function: Value<'v>, key: Value<'v>) -> Res<()> {
        // The search may never get to what is done ahead of time.
        if self.scratch.fuel < u64::MAX / 2 {
            return Err(self.give_up());
        }
        let (run, span) = (self.context.run, update.value.source.expr.origin.span);
        if self.scratch.warned.insert(span) {
            run.notify(WarningKind::ExceptOutsideDomain, span, || {
                let (place, hint) = (run.model.locate(span), tlcrs_library::near_field(function, key));
                let hint = hint.replacen(' ', "\n", 1);
                format!("The EXCEPT was applied to non-existing fields of the value at\n{place}{hint}")
            });
        }
        Ok(())
    }
}
