//! Calls, whose arguments pass by name, and the thunks that evaluate each argument or definition once.

use smallvec::SmallVec;
use tlcrs_library::{ErrorKind, HostExt, Res};
use tlcrs_value::{Frame, Thunk, Value, deeper};

use super::core::{Code, Gathering, Machine};
use super::states::TIMELESS;
use crate::shape::{Argument, Call, Callable, Deferred, Shape};

/// The deepest nesting of calls.
pub(super) const CALL_DEPTH_LIMIT: u32 = 100_000;

/// The stamp of a thunk whose value has been gathered in parts, and so is not in it. No value ever has this stamp.
pub(super) const GATHERED: u64 = 0;

pub(super) type Values<'v> = SmallVec<[Value<'v>; 8]>;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// The value of what was passed as an argument.
    #[inline(always)]
    pub(crate) fn force(&mut self, argument: Value<'v>) -> Res<Value<'v>> {
        let Some(thunk) = argument.as_thunk() else { return Ok(argument) };
        self.remembered(thunk, |machine| {
            let (code, frame) = machine.opened(argument);
            machine.eval(&code, frame)
        })
    }

    /// The value of a LET definition, whose thunk is in this slot.
    #[inline(always)]
    pub(crate) fn definition(&mut self, slot: u32, body: &Code<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let thunk = frame.get(&self.arena, slot).as_thunk().expect("a definition's slot holds its thunk");
        self.remembered(thunk, |machine| machine.eval(body, frame))
    }

    /// A thunk's value, which is computed again if the states that it read have changed.
    #[inline(always)]
    fn remembered(&mut self, thunk: Thunk<'v>, compute: impl FnOnce(&mut Self) -> Res<Value<'v>>) -> Res<Value<'v>> {
        let step = self.stamps.step + u64::from(self.primed);
        match thunk.get(&self.arena) {
            Some((value, stamp)) if stamp == self.stamps.steady || stamp == TIMELESS => Ok(value),
            Some((value, stamp)) if stamp == step => {
                self.stamps.next_reads += 1;
                Ok(value)
            }
            held => {
                let reads = self.stamps.next_reads;
                let value = match held {
                    Some((_, GATHERED)) => self.without_gathering(compute)?,
                    _ => deeper(|| compute(self))?,
                };
                thunk.fill(
                    &mut self.arena,
                    value,
                    if self.stamps.next_reads == reads { self.stamps.steady } else { step },
                );
                Ok(value)
            }
        }
    }

    /// The code of an argument's thunk, and a frame with what it has captured.
    #[inline]
    pub(super) fn opened(&mut self, thunk: Value<'v>) -> (Code<'p>, Frame<'v>) {
        let Deferred::Argument(code) = self.context.deferred[thunk.code().expect("it is a thunk") as usize] else {
            unreachable!("a thunk that is passed on is an argument's");
        };
        (code, Frame::new(&mut self.arena, thunk.items().len() as u32, thunk.items()))
    }

    /// Runs `work` with an empty thunk in each of some slots.
    #[inline(always)]
    pub(crate) fn with_definitions<T>(
        &mut self,
        first: u32,
        count: u32,
        frame: Frame<'v>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        frame.bind(self.arena.scope(), first, count, |slots| {
            (0..count as usize).for_each(|index| slots.set(index, self.arena.thunk(0, None)));
            work(self)
        })
    }

    #[inline(always)]
    pub(crate) fn pass(&mut self, args: &[Argument<Code<'p>>], frame: Frame<'v>, values: &mut Values<'v>) -> Res<()> {
        for arg in args {
            values.push(match arg {
                Argument::Now(code) => self.eval(code, frame)?,
                Argument::Slot(slot) => frame.get(&self.arena, *slot),
                Argument::Later(code) => self.arena.thunk(*code, Some(frame)),
            });
        }
        Ok(())
    }

    /// Makes the callee's frame, and has `run` do something with its body.
    #[inline(always)]
    pub(crate) fn called<T>(
        &mut self,
        call: &Call<'p, Code<'p>>,
        frame: Frame<'v>,
        run: impl FnOnce(&mut Self, &'p Code<'p>, Frame<'v>) -> Res<T>,
    ) -> Res<T> {
        let mut args = Values::new();
        let callee = call.callee.unwrap_or_else(|slot| self.operator(frame.get(&self.arena, slot), &mut args));
        self.pass(call.args, frame, &mut args)?;
        self.enter(callee, &args, run).inspect_err(|_| self.add_call(callee.name, call.site))
    }

    /// Applies an operator that was passed as an argument.
    pub(super) fn apply_operator(&mut self, operator: Value<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
        let mut all = Values::new();
        let callee = self.operator(operator, &mut all);
        all.extend_from_slice(args);
        self.enter(callee, &all, Self::eval)
    }

    /// The function of an operator. What that has captured are its first arguments.
    #[inline]
    pub(super) fn operator(&self, operator: Value<'v>, args: &mut Values<'v>) -> &'p Callable<'p, Code<'p>> {
        args.extend_from_slice(operator.items());
        match operator.code().map(|code| &self.context.deferred[code as usize]) {
            Some(Deferred::Function(callee)) => callee,
            _ => unreachable!("arities are checked, so an operator parameter holds an operator"),
        }
    }

    #[inline(always)]
    pub(super) fn enter<T>(
        &mut self,
        callee: &'p Callable<'p, Code<'p>>,
        args: &[Value<'v>],
        run: impl FnOnce(&mut Self, &'p Code<'p>, Frame<'v>) -> Res<T>,
    ) -> Res<T> {
        let Some((body, slots)) = callee.body.get() else {
            // A pass has asked for a value of the very function that it is working on.
            return Err(self.give_up());
        };
        let frame = Frame::new(&mut self.arena, *slots, args);
        self.nested(|machine| run(machine, body, frame))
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

    /// The code that `code` stands for, once names are replaced by what they name.
    pub(super) fn look_through(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<(Code<'p>, Frame<'v>)> {
        deeper(|| match code.source.shape {
            Shape::Ref(_, body) | Shape::Memo(body) | Shape::Deep(body) => self.look_through(body, frame),
            Shape::Param(slot) if let Some((body, home)) = self.passed(slot, frame) => self.look_through(&body, home),
            Shape::Let(first, count, body) => {
                let frame = self.with_definitions(first, count, frame, |machine| frame.copy(&mut machine.arena));
                self.look_through(body, frame)
            }
            Shape::Call(call) => self.called(call, frame, Self::look_through),
            Shape::Traced(traced) => {
                self.visit_log.count(traced.site, true);
                self.look_through(&traced.body, frame)
            }
            _ => Ok((*code, frame)),
        })
    }

    /// The code that was passed for a parameter, unless a value was.
    pub(super) fn passed(&mut self, slot: u32, frame: Frame<'v>) -> Option<(Code<'p>, Frame<'v>)> {
        let argument = frame.get(&self.arena, slot);
        let is_gathered = argument.as_thunk()?.get(&self.arena).is_some_and(|(_, stamp)| stamp == GATHERED);
        (!is_gathered || self.gathering != Gathering::Running).then(|| self.opened(argument))
    }
}
