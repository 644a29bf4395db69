//! The forms that bind variables: quantifiers, CHOOSE, and the constructors of sets and functions.

use std::marker::PhantomData;

use smallvec::SmallVec;
use tlcrs_library::{ErrorKind, Fail, HostExt, Res, shown};
use tlcrs_value::{Form, Frame, Kind, Slots, Value, Within, size_bound};

use super::core::{Code, Machine};
use super::filters::BLOCK;
use super::sets::Buffer;
use crate::shape::{self, Deferred, Pattern};

pub(crate) type Loop<'p> = shape::Loop<'p, Code<'p>>;
pub(super) type Bound<'p> = shape::Bound<'p, Code<'p>>;

/// A filter of a symbolic set with more elements than this waits until it is listed or asked.
const EAGER_FILTER_LIMIT: f64 = 1_024.0;
/// So many rounds of a loop over a listed set share a scope.
const ROUNDS_PER_SCOPE: usize = 8;

/// Sets the slots of a pattern, or returns the part of the value that is no tuple of the right length.
fn destructure<'v>(pattern: Pattern, value: Value<'v>, slots: &Slots<'_, 'v>) -> Result<(), (usize, Value<'v>)> {
    match pattern {
        Pattern::Name(index) => slots.set(index, value),
        Pattern::Tuple(parts) if value.kind() == Kind::Tuple && value.items().len() == parts.len() => {
            parts.iter().zip(value.items()).try_for_each(|(&part, &item)| destructure(part, item, slots))?;
        }
        Pattern::Tuple(parts) => return Err((parts.len(), value)),
    }
    Ok(())
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Runs `work` with a bound's variables standing for one element.
    #[inline(always)]
    pub(super) fn with_bound<T>(
        &mut self,
        bound: &Bound<'p>,
        element: Value<'v>,
        frame: Frame<'v>,
        work: impl FnOnce(&mut Self) -> Res<T>,
    ) -> Res<T> {
        frame.bind(self.arena.scope(), bound.first, bound.count, |slots| {
            match destructure(bound.pattern, element, slots) {
                Ok(()) => work(self),
                Err((width, part)) => {
                    Err(self.unexpected_at(&bound.domain, &format!("each element to be a tuple of {width}"), part))
                }
            }
        })
    }

    #[inline(always)]
    pub(super) fn domain_of(&mut self, bound: &Bound<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let set = self.eval(&bound.domain, frame)?;
        if set.kind() == Kind::Set || set.is_set() {
            Ok(set)
        } else {
            Err(self.unexpected_at(&bound.domain, "a set", set))
        }
    }

    /// Binds each element of `set` in turn, while `visit` says to go on. For a listed set, `cursor` is
    /// the element's position when the visit begins.
    #[inline(always)]
    fn each_element(
        &mut self,
        bound: &Bound<'p>,
        set: Value<'v>,
        frame: Frame<'v>,
        mut visit: impl for<'s> FnMut(&mut Machine<'p, 's>, Value<'s>, Within<'s, 'v>) -> Res<bool>,
    ) -> Res<bool> {
        if set.kind() != Kind::Set || !matches!(bound.pattern, Pattern::Name(_)) {
            return self.each(set, &mut |m, element, within| {
                m.with_bound(bound, element, frame, |m| visit(m, element, within))
            });
        }
        let elements = set.items();
        self.spend(elements.len())?;
        frame.bind_one(self.arena.scope(), bound.first, |slot| {
            for first in (0..elements.len()).step_by(BLOCK) {
                let mut left = match bound.filter {
                    Some(filter) => self.passing_in(filter, set, first, frame)?,
                    None => u64::MAX >> BLOCK.saturating_sub(elements.len() - first),
                };
                while left != 0 {
                    let go_on = self.scope(|machine, within| {
                        for _ in 0..ROUNDS_PER_SCOPE {
                            machine.cursor = first + left.trailing_zeros() as usize;
                            slot.set(0, elements[machine.cursor]);
                            if !visit(machine, elements[machine.cursor], within)? {
                                return Ok(false);
                            }
                            left &= left - 1;
                            if left == 0 {
                                break;
                            }
                        }
                        Ok(true)
                    })?;
                    if !go_on {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })
    }

    /// Runs `visit` under each binding, the first variable varying fastest, while it says to go on.
    #[inline(always)]
    pub(super) fn each_binding(
        &mut self,
        bounds: &[Bound<'p>],
        frame: Frame<'v>,
        mut visit: impl for<'s> FnMut(&mut Machine<'p, 's>, Within<'s, 'v>) -> Res<bool>,
    ) -> Res<bool> {
        if let [bound] = bounds {
            let set = self.domain_of(bound, frame)?;
            return self.each_element(bound, set, frame, |machine, _, within| visit(machine, within));
        }
        let mut sets = SmallVec::<[Value; 4]>::new();
        for bound in bounds {
            sets.push(self.domain_of(bound, frame)?);
        }
        self.each_combination(bounds, &sets, frame, &mut visit)
    }

    fn each_combination(
        &mut self,
        bounds: &[Bound<'p>],
        sets: &[Value<'v>],
        frame: Frame<'v>,
        visit: &mut dyn for<'s> FnMut(&mut Machine<'p, 's>, Within<'s, 'v>) -> Res<bool>,
    ) -> Res<bool> {
        let ([bounds @ .., bound], [sets @ .., set]) = (bounds, sets) else {
            return visit(self, PhantomData);
        };
        self.each_element(bound, *set, frame, |machine, _, within| match bounds {
            [] => visit(machine, within),
            _ => machine.each_combination(bounds, sets, frame, &mut |machine, _| visit(machine, PhantomData)),
        })
    }

    /// `\A` if `ALL`, else `\E`.
    #[inline]
    pub(crate) fn quantify<const ALL: bool>(&mut self, binder: &Loop<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let finished =
            self.each_binding(binder.bounds, frame, |machine, _| Ok(machine.holds(&binder.body, frame)? == ALL))?;
        Ok(Value::bool(finished == ALL))
    }

    /// Hands on the elements of which the body holds, while `take` says to go on.
    #[inline(always)]
    fn each_accepted(
        &mut self,
        binder: &Loop<'p>,
        set: Value<'v>,
        frame: Frame<'v>,
        mut take: impl FnMut(Value<'v>) -> bool,
    ) -> Res<bool> {
        let (outer, has_cursor) =
            (self.arena.outer(), set.kind() == Kind::Set && matches!(binder.bounds[0].pattern, Pattern::Name(_)));
        self.each_element(&binder.bounds[0], set, frame, |machine, element, _| {
            let position = machine.cursor;
            Ok(!machine.holds(&binder.body, frame)?
                || take(if has_cursor { set.items()[position] } else { machine.arena.export(outer, element) }))
        })
    }

    pub(crate) fn choose(&mut self, binder: &Loop<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let (set, mut chosen) = (self.domain_of(&binder.bounds[0], frame)?, None);
        self.each_accepted(binder, set, frame, |element| chosen.replace(element).is_some())?;
        chosen.ok_or_else(|| {
            let fail = self.fail(format!("No element of {} satisfies this CHOOSE.", shown(set)));
            let template = "Attempted to compute the value of an expression of form\n\
                            CHOOSE x \\in S: P, but no element of S satisfied P.\n{at}";
            self.tlc_says(fail, template, &[])
        })
    }

    /// `lazy` is the number of the binder's code, for a filter that is left symbolic.
    pub(crate) fn filter(&mut self, binder: &Loop<'p>, lazy: u32, frame: Frame<'v>) -> Res<Value<'v>> {
        let set = self.domain_of(&binder.bounds[0], frame)?;
        let explicit = is_explicit(set);
        if explicit || !binder.source.lazy && size_bound(set) <= EAGER_FILTER_LIMIT {
            let mut kept = Buffer::new();
            let limit = if set.kind() == Kind::Set { usize::MAX } else { self.context.run.settings.max_set_size };
            let fits = self.each_accepted(binder, set, frame, |element| {
                kept.push(element);
                kept.len() <= limit
            });
            match fits.and_then(|fits| if fits { Ok(()) } else { Err(self.too_many_elements()) }) {
                Ok(()) if set.kind() == Kind::Set => return Ok(self.arena.part_of(set, &kept)),
                Ok(()) => return Ok(self.arena.sorted_set(&kept)),
                Err(fail) if explicit || !self.failure_is_local() => return Err(fail),
                Err(_) => {}
            }
        }
        Ok(self.left_lazy(Form::Filter, lazy, set, frame))
    }

    pub(crate) fn map(&mut self, binder: &Loop<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let (mut results, outer, limit) = (Buffer::new(), self.arena.outer(), self.context.run.settings.max_set_size);
        let fits = self.each_binding(binder.bounds, frame, |machine, _| {
            let result = machine.eval(&binder.body, frame)?;
            results.push(machine.arena.export(outer, result));
            Ok(results.len() <= limit)
        })?;
        if fits { self.set_of(&mut results) } else { Err(self.too_many_elements()) }
    }

    #[cold]
    fn too_many_elements(&mut self) -> Fail {
        let limit = self.context.run.settings.max_set_size;
        self.fail(format!("This set is built from more than {limit} elements; -maxSetSize raises that limit."))
    }

    /// `lazy` is the number of the binder's code, for a function that is left symbolic.
    pub(crate) fn function(&mut self, binder: &Loop<'p>, lazy: u32, frame: Frame<'v>) -> Res<Value<'v>> {
        let (domain, recurses) = (self.domain_of(&binder.bounds[0], frame)?, binder.source.recurses);
        // A recursion may need one point of a function in order to compute another, so a function with
        // a recursion inside has only to be defined where it is applied. Listing it is a short cut,
        // which is given up for good once it has not ended; no result depends on when that happens.
        let is_put_off = binder.source.lazy || recurses && self.defers_recursive_functions;
        if !is_put_off && self.is_listable(domain) {
            let is_outermost = recurses && !self.in_recursive_function;
            self.in_recursive_function |= is_outermost;
            let listed = self.listed_function(binder, domain, frame);
            self.in_recursive_function &= !is_outermost;
            let Err(fail) = listed else { return listed };
            let sets = if binder.source.has_several { domain.items()[0].items() } else { &[domain][..] };
            let must_be_total = sets.iter().copied().all(is_explicit) && !is_outermost && !self.lazy_functions;
            if is_outermost && self.failure_is(ErrorKind::Recursion) {
                self.defers_recursive_functions = true;
            } else if must_be_total || !self.failure_is_local() {
                return Err(self.failed_at_one_point(fail));
            }
        }
        Ok(self.left_lazy(Form::Lambda, lazy, domain, frame))
    }

    #[inline]
    fn listed_function(&mut self, binder: &Loop<'p>, domain: Value<'v>, frame: Frame<'v>) -> Res<Value<'v>> {
        let (domain, bound) = (self.listed(domain)?, &binder.bounds[0]);
        self.spend(domain.items().len())?;
        let mut results = Buffer::with_capacity(domain.items().len());
        frame.bind(self.arena.scope(), bound.first, bound.count, |slots| {
            domain.items().iter().enumerate().try_for_each(|(position, &key)| {
                self.cursor = position;
                match destructure(bound.pattern, key, slots) {
                    Ok(()) => self.eval_listed(&binder.body, frame).map(|result| results.push(result)),
                    Err(_) => self.with_bound(bound, key, frame, |_| Ok(())),
                }
            })
        })?;
        Ok(self.arena.function(domain, &results))
    }

    /// Runs `work` with a function's variables standing for a key, which must be in its domain.
    #[inline(always)]
    pub(crate) fn at_point<T>(
        &mut self,
        binder: &Loop<'p>,
        key: &Code<'p>,
        frame: Frame<'v>,
        work: impl FnOnce(&mut Self) -> Res<T>,
    ) -> Res<T> {
        let (key, domain) = (self.eval_listed(key, frame)?, self.domain_of(&binder.bounds[0], frame)?);
        if binder.source.has_several && key.kind() != Kind::Tuple || !self.contains(domain, key)? {
            return Err(self.fail(format!("{} is not in the domain of this function.", shown(key))));
        }
        self.with_bound(&binder.bounds[0], key, frame, work)
    }

    /// A symbolic filter or function. Its closure owns a copy of the frame, and knows whether it was
    /// made under a prime.
    fn left_lazy(&mut self, form: Form, code: u32, domain: Value<'v>, frame: Frame<'v>) -> Value<'v> {
        self.stamps.next_reads += u64::from(self.primed);
        let closure = self.arena.closure_over(code << 1 | u32::from(self.primed), frame);
        self.arena.symbolic(form, &[closure, domain])
    }

    /// The body of a symbolic filter or function, at an element of its domain.
    pub(super) fn resume(&mut self, closure: Value<'v>, key: Value<'v>) -> Res<Value<'v>> {
        let code = closure.code().expect("it is a closure");
        let Deferred::Binder(binder) = self.context.deferred[code as usize >> 1] else {
            unreachable!("a symbolic filter or function starts with the closure of its binder");
        };
        let frame = Frame::new(&mut self.arena, closure.items().len() as u32, closure.items());
        self.with_bound(&binder.bounds[0], key, frame, |machine| {
            machine.with_prime(code & 1 != 0, |machine| machine.nested(|machine| machine.eval(&binder.body, frame)))
        })
    }
}

/// Whether TLC goes through a set at once, so that an error at any element surfaces.
fn is_explicit(set: Value) -> bool {
    set.form().is_none_or(|form| form == Form::Interval)
}
