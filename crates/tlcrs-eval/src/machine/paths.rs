//! Looks a value up along a [`Path`] in one go, without a call for each step.
//!
//! It gives up on anything unusual, and the expression's own closure then finds the value or the error.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_value::{Frame, Kind, Value};

use super::core::{Code, Leaf, Machine};
use super::states::TIMELESS;
use crate::shape::{Field, Path, Start, Step};

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// The value of some code, if it can be had without running that.
    #[inline(always)]
    pub(super) fn peek(&self, code: &Code<'p>, frame: Frame<'v>) -> Option<Value<'v>> {
        match code.leaf {
            Leaf::No => None,
            Leaf::Const(value) => Some(value),
            Leaf::Local(slot) => Some(frame.get(&self.arena, slot)),
            Leaf::Var(variable) => self.view.unprimed[variable as usize],
            Leaf::Path(path) => self.follow_apart(path, frame),
        }
    }

    #[inline(never)]
    fn follow_apart(&self, path: &Path<'p>, frame: Frame<'v>) -> Option<Value<'v>> {
        self.follow(path, frame)
    }

    #[inline(always)]
    pub(crate) fn follow(&self, path: &Path<'p>, frame: Frame<'v>) -> Option<Value<'v>> {
        let mut value = match path.start {
            Start::Var(variable) => self.view.unprimed[variable as usize]?,
            Start::Slot(slot) => self.in_slot(slot, frame)?,
        };
        for step in path.steps {
            value = match *step {
                Step::Field(field) => field.of(value)?,
                Step::Slot(slot) => self.at_key(value, self.in_slot(slot, frame)?)?,
                Step::FieldOfSlot(slot, field) => self.at_key(value, field.of(self.in_slot(slot, frame)?)?)?,
                Step::Size(kind) => (value.kind() == kind).then(|| Value::count(value.items().len()))?,
            };
        }
        Some(value)
    }

    /// The value of a name, unless it has yet to be computed.
    #[inline(always)]
    fn in_slot(&self, slot: u32, frame: Frame<'v>) -> Option<Value<'v>> {
        let value = frame.get(&self.arena, slot);
        let Some(thunk) = value.as_thunk() else { return Some(value) };
        thunk.get(&self.arena).filter(|&(_, stamp)| stamp == self.stamps.steady || stamp == TIMELESS).map(|it| it.0)
    }

    #[inline(always)]
    fn at_key(&self, function: Value<'v>, key: Value<'v>) -> Option<Value<'v>> {
        match function.kind() {
            Kind::Tuple => function.items().get((key.as_int()? - 1) as usize).copied(),
            _ => self.result_apart(function, key),
        }
    }

    #[inline(never)]
    fn result_apart(&self, function: Value<'v>, key: Value<'v>) -> Option<Value<'v>> {
        function.items().get(self.slot(function, key)?).copied()
    }
}

impl<'p> Field<'p> {
    /// Its position in a function that has it.
    #[inline(always)]
    pub(super) fn position<'v>(&self, function: Value<'v>) -> Option<usize>
    where
        'p: 'v,
    {
        let at = self.hint.load(Relaxed) as usize;
        function.result_if_key(at, self.key).map(|_| at).or_else(|| self.search(function))
    }

    #[inline(never)]
    fn search<'v>(&self, function: Value<'v>) -> Option<usize>
    where
        'p: 'v,
    {
        let at = function.slot(self.key)?;
        // The workers share the hint, so it is written no more than once.
        if self.hint.load(Relaxed) == u32::MAX {
            self.hint.store(at as u32, Relaxed);
        }
        Some(at)
    }

    /// Its result in a function that has it.
    #[inline(always)]
    pub(super) fn of<'v>(&self, function: Value<'v>) -> Option<Value<'v>>
    where
        'p: 'v,
    {
        let known = function.result_if_key(self.hint.load(Relaxed) as usize, self.key);
        known.or_else(|| Some(function.items()[self.search(function)?]))
    }
}
