//! Running compiled code.

use std::marker::PhantomData;

use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Frame, Kind, Value};

use super::core::{Code, Context, Machine, Root};

const SPECULATION_FUEL: u64 = 2_000;
/// Past this size of the heap, no more values are interned for the sake of a cache.
const HEAP_BUDGET: usize = 64 << 20;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    #[inline(always)]
    pub(crate) fn eval(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        self.peek(code, frame).map_or_else(|| (code.run)(self, frame, PhantomData), Ok)
    }

    #[inline(always)]
    pub(crate) fn holds(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<bool> {
        match (code.run)(self, frame, PhantomData)? {
            Value::TRUE => Ok(true),
            Value::FALSE => Ok(false),
            other => Err(self.unexpected_at(code, "TRUE or FALSE", other)),
        }
    }

    /// Evaluates an operand that goes into a function or is its key, so in listed form if it has one.
    #[inline(always)]
    pub(crate) fn eval_listed(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let value = self.eval(code, frame)?;
        if value.kind() == Kind::Symbolic { self.list_part(value) } else { Ok(value) }
    }

    #[inline(never)]
    fn list_part(&mut self, value: Value<'v>) -> Res<Value<'v>> {
        match self.materialise(value) {
            Err(fail) if !value.is_set() && self.failure_is_local() => match self.lazy_functions {
                true => Ok(value),
                false => Err(self.failed_at_one_point(fail)),
            },
            listed => listed,
        }
    }

    /// The value of a root, given the values of its parameters.
    #[inline]
    pub fn value_of(&mut self, root: &Root<'p>, args: &[Value<'v>]) -> Res<Value<'v>> {
        let frame = Frame::new(&mut self.arena, root.slots, args);
        self.eval(&root.code, frame)
    }

    /// The truth of a root, likewise.
    #[inline]
    pub fn truth_of(&mut self, root: &Root<'p>, args: &[Value<'v>]) -> Res<bool> {
        self.scope(|machine, _| {
            let frame = Frame::new(&mut machine.arena, root.slots, args);
            machine.holds(&root.code, frame)
        })
    }

    /// The result of work that the search may never reach, unless it fails or takes long.
    pub fn speculate<T>(&mut self, work: impl FnOnce(&mut Self) -> Res<T>) -> Option<T> {
        self.with_fuel(SPECULATION_FUEL, work).ok()
    }

    /// Runs `work`, which fails if it does more than about this much.
    pub fn with_fuel<T>(&mut self, fuel: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scratch.fuel, fuel);
        let result = work(self);
        self.scratch.fuel = outer;
        result
    }

    /// See [`Context::shared`].
    pub fn shared(&self, value: Value<'v>) -> Option<Value<'p>> {
        self.context.shared(value)
    }
}

impl<'p> Context<'p> {
    /// The interned copy of a value that a cache wants to keep, while there is room for such.
    pub fn shared(&self, value: Value) -> Option<Value<'p>> {
        let heap = self.run.heap;
        (value.is_interned() || heap.has_room(HEAP_BUDGET)).then(|| heap.intern_part(value))?
    }
}
