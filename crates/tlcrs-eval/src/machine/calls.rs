//! Operator calls, whose arguments pass by name, and the caches that evaluate each only once.

use smallvec::SmallVec;
use tlcrs_value::{Value, deeper};

use super::frame::{Argument, Cache, Closure};
use super::{Frame, Machine, Res, TIMELESS};
use crate::ErrorKind;
use crate::code::{Callee, Code, Function, Op, Root};
use crate::library::Strict;

/// The deepest nesting of operator calls.
pub const CALL_DEPTH_LIMIT: u32 = 100_000;

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn parameter(&mut self, frame: Frame, slot: u32) -> Res<Value> {
        match frame.argument(slot) {
            Argument::Value(value) => Ok(value),
            Argument::Deferred(cache, code, home) => match cache.get(self.steady_stamp) {
                Some(value) => Ok(value),
                None => deeper(|| self.refill(cache, code, home)),
            },
        }
    }

    #[inline]
    pub(super) fn definition(&mut self, frame: Frame, slot: u32, body: Code<'p>) -> Res<Value> {
        let cache = frame.cache(slot);
        cache.get(self.steady_stamp).map_or_else(|| self.refill(cache, body, frame), Ok)
    }

    #[inline]
    fn refill(&mut self, cache: Cache, code: Code<'p>, frame: Frame) -> Res<Value> {
        let step_stamp = self.step_stamp + u64::from(self.primed);
        let born_here = cache.stamp() == self.scope;
        if !born_here && let Some(value) = cache.get(TIMELESS).or(cache.get(step_stamp)) {
            self.next_reads += u64::from(cache.stamp() == step_stamp);
            return Ok(value);
        }
        let reads = self.next_reads;
        let value = self.eval(code, frame)?;
        cache.fill(value, if self.next_reads == reads { self.steady_stamp } else { step_stamp });
        if !born_here && !value.is_scalar() {
            self.arena.keep();
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn empty_caches(&mut self, caches: &[u32], frame: Frame) {
        caches.iter().for_each(|&slot| frame.cache(slot).empty(self.scope));
    }

    #[inline]
    pub(super) fn within_let(&mut self, caches: &[u32], body: Code<'p>, frame: Frame) -> Res<Value> {
        self.empty_caches(caches, frame);
        self.eval(body, frame)
    }

    pub(super) fn call(&mut self, site: Code<'p>, callee: Callee<'p>, args: &[Code<'p>], frame: Frame) -> Res<Value> {
        self.called(site, callee, args, frame, Self::eval)
    }

    /// Makes the callee's frame, and has `run` do something with its body.
    #[inline(always)]
    pub(super) fn called<T>(
        &mut self,
        site: Code<'p>,
        callee: Callee<'p>,
        args: &[Code<'p>],
        frame: Frame,
        run: impl FnOnce(&mut Self, Code<'p>, Frame) -> Res<T>,
    ) -> Res<T> {
        let (function, home) = match callee {
            Callee::Known(function, link) => (function, link.map(|links| frame.up(links))),
            Callee::Param(place) => operator_in(frame.up(place.up).get(place.slot)),
        };
        let body = body_of(function);
        let inner = Frame::new(&mut self.arena, home, body.slots, args.len() as u32);
        for (slot, &arg) in (0..).zip(args) {
            match arg.op {
                Op::Const(_) | Op::Local(_) | Op::Closure(..) => inner.set(slot, self.eval(arg, frame)?),
                Op::Param(place) => inner.forward(slot, frame.up(place.up), place.slot),
                _ => inner.defer(slot, &mut self.arena, arg, frame, self.scope),
            }
        }
        self.nested(|machine| run(machine, body.code, inner)).inspect_err(|_| {
            self.locate(site);
            self.add_call(function.name, site);
        })
    }

    /// Runs one level of a recursion that the spec drives.
    #[inline(always)]
    pub(super) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Res<T>) -> Res<T> {
        if self.depth >= CALL_DEPTH_LIMIT {
            let message = format!("Calls nest more than {CALL_DEPTH_LIMIT} deep. Does this recursion end?");
            return Err(self.raise(ErrorKind::Recursion, message));
        }
        self.spend(8)?;
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let result = deeper(|| run(self));
        self.depth -= 1;
        result
    }

    pub(super) fn operator(&mut self, function: &'p Function<'p>, link: Option<u32>, frame: Frame) -> Value {
        self.closure(Closure::Operator(function, link.map(|links| frame.up(links))))
    }

    pub(super) fn closure(&mut self, closure: Closure<'p>) -> Value {
        let serial = Value::count(self.tick() as usize);
        closure.wrap(&mut self.arena, serial)
    }

    /// Applies an operator that was passed as an argument.
    pub fn apply_operator(&mut self, operator: Value, args: &[Value]) -> Res<Value> {
        let (function, home) = operator_in(operator);
        let body = body_of(function);
        let frame = Frame::new(&mut self.arena, home, body.slots, args.len() as u32);
        (0..).zip(args).for_each(|(slot, &arg)| frame.set(slot, arg));
        self.nested(|machine| machine.eval(body.code, frame))
    }

    /// Applies a predicate that was passed as an argument.
    pub fn test_operator(&mut self, operator: Value, args: &[Value]) -> Res<bool> {
        self.transient(|machine| {
            let result = machine.apply_operator(operator, args)?;
            machine.truth(result)
        })
    }

    pub fn truth(&mut self, value: Value) -> Res<bool> {
        value.as_bool().ok_or_else(|| self.unexpected("TRUE or FALSE", value))
    }

    #[inline]
    pub(super) fn call_native(&mut self, native: Strict, args: &[Code<'p>], frame: Frame) -> Res<Value> {
        match *args {
            [a] => self.eval(a, frame).and_then(|a| native(self, &[a])),
            [a, b] => self.binary(a, b, frame, |machine, a, b| native(machine, &[a, b])),
            _ => {
                let values = args.iter().map(|arg| self.eval(arg, frame));
                let values: SmallVec<[Value; 6]> = values.collect::<Res<_>>()?;
                native(self, &values)
            }
        }
    }

    /// The code that `code` stands for, once names are replaced by what they name.
    pub(super) fn look_through(&mut self, code: Code<'p>, frame: Frame) -> Res<(Code<'p>, Frame)> {
        match code.op {
            Op::Lazy(place, body) => self.look_through(body, frame.up(place.up)),
            Op::Param(place) => match frame.up(place.up).argument(place.slot) {
                Argument::Deferred(_, body, home) => deeper(|| self.look_through(body, home)),
                Argument::Value(_) => Ok((code, frame)),
            },
            Op::Let(caches, body) => {
                let frame = frame.copy(&mut self.arena);
                self.empty_caches(caches, frame);
                self.look_through(body, frame)
            }
            Op::Call(callee, args) => self.called(code, callee, args, frame, Self::look_through),
            Op::Deep(body) => deeper(|| self.look_through(body, frame)),
            Op::Memo(memo) => self.look_through(memo.body, frame),
            _ => Ok((code, frame)),
        }
    }
}

#[inline]
fn operator_in<'p>(value: Value) -> (&'p Function<'p>, Option<Frame>) {
    match Closure::of(value) {
        Some(Closure::Operator(function, home)) => (function, home),
        _ => unreachable!("arities are checked, so an operator parameter holds an operator"),
    }
}

#[inline]
fn body_of<'p>(function: &Function<'p>) -> Root<'p> {
    *function.body.get().expect("no code runs while a function that it calls is being lowered")
}
