//! Making, applying and updating functions.

use tlcrs_value::{Form, Value, deeper};

use super::sets::Buffer;
use super::{Fail, Frame, Machine, Res, shown};
use crate::code::{Code, Update};

impl<'p> Machine<'p> {
    /// A tuple, or a record with these fields.
    #[inline]
    pub(super) fn function_literal(&mut self, fields: Option<Value>, items: &[Code<'p>], frame: Frame) -> Res<Value> {
        let mut results = Buffer::new();
        for item in items {
            results.push(self.eval_settled(item, frame)?);
        }
        Ok(self.tuple_or_record(fields, &results))
    }

    /// The same for a known number of items, which leaves no loop to run.
    #[inline(always)]
    pub(super) fn short_literal<const N: usize>(
        &mut self,
        fields: Option<Value>,
        items: [Code<'p>; N],
        frame: Frame,
    ) -> Res<Value> {
        let mut results = [Value::FALSE; N];
        for (result, item) in results.iter_mut().zip(items) {
            *result = self.eval_settled(item, frame)?;
        }
        Ok(self.tuple_or_record(fields, &results))
    }

    #[inline(always)]
    pub(super) fn tuple_or_record(&mut self, fields: Option<Value>, results: &[Value]) -> Value {
        match fields {
            Some(fields) => self.arena.function(fields, results),
            None => self.arena.tuple(results),
        }
    }

    pub fn domain(&mut self, function: Value) -> Res<Value> {
        match (function.form(), function.items()) {
            (None, results) if function.is_function() => {
                Ok(function.map_domain().unwrap_or_else(|| self.interval(1, results.len() as i64)))
            }
            (Some(Form::Lambda), &[_, domain]) => Ok(domain),
            (Some(Form::Patched), &[base, ..]) => deeper(|| self.domain(base)),
            _ => Err(self.unexpected("a function", function)),
        }
    }

    /// A function, in listed form.
    #[inline]
    pub fn finite_function(&mut self, function: Value) -> Res<Value> {
        match self.settle(function)? {
            listed if listed.is_function() => Ok(listed),
            other => Err(self.unexpected("a function with a finite domain", other)),
        }
    }

    #[inline(always)]
    pub(super) fn index(&mut self, function: Code<'p>, key: Code<'p>, frame: Frame) -> Res<Value> {
        match self.eval(function, frame) {
            Ok(function) => {
                let key = self.eval(key, frame)?;
                self.apply(function, key)
            }
            Err(fail) => self.index_one_point(fail, function, key, frame),
        }
    }

    /// A function that is applied on the spot need not be defined at its other points, and as in TLC,
    /// nor need the functions that it is made of. So if one of those failed, this tries again lazily.
    #[cold]
    fn index_one_point(&mut self, fail: Fail, function: Code<'p>, key: Code<'p>, frame: Frame) -> Res<Value> {
        if self.lazy_functions || !self.failure_is_at_one_point() {
            return Err(fail);
        }
        self.lazy_functions = true;
        let function = self.eval(function, frame);
        self.lazy_functions = false;
        let (function, key) = (function?, self.eval(key, frame)?);
        self.apply(function, key)
    }

    /// `function[key]`
    #[inline(always)]
    pub fn apply(&mut self, function: Value, key: Value) -> Res<Value> {
        match self.slot(function, key) {
            Some(at) => Ok(function.items()[at]),
            None => self.apply_slowly(function, key),
        }
    }

    /// The position of a key. One that is no scalar often comes from a loop over the domain.
    #[inline(always)]
    pub(super) fn slot(&self, function: Value, key: Value) -> Option<usize> {
        let at_cursor = |domain: Value| domain.items().get(self.cursor) == Some(&key);
        if !key.is_scalar() && function.map_domain().is_some_and(at_cursor) {
            return Some(self.cursor);
        }
        function.slot(key)
    }

    /// `function[key]`, for a key that is a constant.
    #[inline(always)]
    pub(super) fn index_by(&mut self, function: Code<'p>, key: Code<'p>, constant: Value, frame: Frame) -> Res<Value> {
        match self.eval(function, frame) {
            Ok(function) => function.get(constant).map_or_else(|| self.apply_slowly(function, constant), Ok),
            Err(fail) => self.index_one_point(fail, function, key, frame),
        }
    }

    #[inline(never)]
    fn apply_slowly(&mut self, function: Value, key: Value) -> Res<Value> {
        self.lookup(function, key)?.ok_or_else(|| {
            let fail = self.fail(match (key.as_str(), function.map_domain()) {
                (Some(field), Some(_)) => format!("{} has no field \"{field}\".", shown(function)),
                _ => format!("{} is not in the domain of {}.", shown(key), shown(function)),
            });
            self.tlc_says_outside_domain(fail, function, key)
        })
    }

    /// `function[key]`, or nothing if the key is outside its domain.
    pub fn lookup(&mut self, function: Value, key: Value) -> Res<Option<Value>> {
        let key = self.settle(key)?;
        match (function.form(), function.items()) {
            (None, results) if function.is_function() => Ok(self.find_slot(function, key)?.map(|at| results[at])),
            (Some(Form::Lambda), &[closure, domain]) => match self.contains(domain, key)? {
                true => self.resume_binder(closure, key).map(Some),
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

    fn find_slot(&mut self, function: Value, key: Value) -> Res<Option<usize>> {
        match function.map_domain() {
            Some(domain) if domain.is_loose() || key.is_loose() => Ok(self.compared(domain.search(key))?.ok()),
            _ => Ok(function.slot(key)),
        }
    }

    pub(super) fn except(&mut self, function: Code<'p>, updates: &[Update<'p>], frame: Frame) -> Res<Value> {
        let mut function = self.eval(function, frame)?;
        for update in updates {
            function = self.update(function, update.path, update, frame)?;
        }
        Ok(function)
    }

    /// `old` with the part at `path` replaced.
    #[inline(always)]
    pub(super) fn update(&mut self, old: Value, path: &[Code<'p>], update: &Update<'p>, frame: Frame) -> Res<Value> {
        match path {
            [] => {
                frame.set(update.old, old);
                self.eval_settled(update.value, frame)
            }
            [first, rest @ ..] => self.update_entry(old, first, rest, update, frame),
        }
    }

    fn update_entry(
        &mut self,
        function: Value,
        key: Code<'p>,
        rest: &[Code<'p>],
        update: &Update<'p>,
        frame: Frame,
    ) -> Res<Value> {
        let key = self.eval_settled(key, frame)?;
        let Some(at) = self.slot(function, key) else {
            return self.update_slowly(function, key, rest, update, frame);
        };
        let result = self.update(function.items()[at], rest, update, frame)?;
        Ok(self.arena.update(function, at, result))
    }

    #[cold]
    pub(super) fn update_slowly(
        &mut self,
        function: Value,
        key: Value,
        rest: &[Code<'p>],
        update: &Update<'p>,
        frame: Frame,
    ) -> Res<Value> {
        if !function.is_function() && !function.form().is_some_and(Form::is_function) {
            return Err(self.unexpected("a function for EXCEPT to change", function));
        }
        let Some(old) = self.lookup(function, key)? else {
            self.warn_of_missing_key(update)?;
            return Ok(function);
        };
        let result = self.update(old, rest, update, frame)?;
        Ok(match self.find_slot(function, key)? {
            Some(at) => self.arena.update(function, at, result),
            None => self.arena.symbolic(Form::Patched, &[function, key, result]),
        })
    }

    fn warn_of_missing_key(&mut self, update: &Update<'p>) -> Res<()> {
        self.refuse_ahead_of_time()?;
        let (context, span) = (&self.context, update.value.facts.span);
        if self.scratch.warned.insert(span) {
            context.notify(span, || {
                let place = context.model.locate(span);
                format!("The EXCEPT was applied to non-existing fields of the value at\n{place}")
            });
        }
        Ok(())
    }
}
