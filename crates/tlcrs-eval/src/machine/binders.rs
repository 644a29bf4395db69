//! The forms that bind variables: quantifiers, CHOOSE, and the constructors of sets and functions.

use smallvec::SmallVec;
use tlcrs_value::{Form, Kind, Value};

use super::enumerate::{Visit, size_bound};
use super::frame::Closure;
use super::sets::Buffer;
use super::{Frame, Machine, Res, shown};
use crate::code::{Binder, Bound, Screen};
use crate::facts::Traits;

/// A filter of a described set with more elements than this waits until it is listed or asked.
const EAGER_FILTER_LIMIT: f64 = 1_024.0;

impl<'p> Machine<'p> {
    #[inline(always)]
    pub(super) fn bind(&mut self, bound: &Bound<'p>, element: Value, frame: Frame) -> Res<()> {
        match bound.tuple {
            None => frame.set(bound.slot, element),
            Some(width) if element.kind() == Kind::Tuple && element.items().len() == width as usize => {
                (bound.slot..).zip(element.items()).for_each(|(slot, &item)| frame.set(slot, item));
            }
            Some(width) => return Err(self.not_a_tuple(bound, width, element)),
        }
        Ok(())
    }

    #[cold]
    fn not_a_tuple(&mut self, bound: &Bound<'p>, width: u32, element: Value) -> super::Fail {
        self.unexpected_at(bound.domain, &format!("each element to be a tuple of {width}"), element)
    }

    #[inline(always)]
    pub(super) fn domain_of(&mut self, bound: &Bound<'p>, frame: Frame) -> Res<Value> {
        let set = self.eval(bound.domain, frame)?;
        if set.kind() == Kind::Set || set.is_set() {
            Ok(set)
        } else {
            Err(self.unexpected_at(bound.domain, "a set", set))
        }
    }

    /// Binds each element of `set` in turn, while `visit` says to go on. Each visit is transient.
    #[inline(always)]
    fn each_element(
        &mut self,
        bound: &Bound<'p>,
        set: Value,
        frame: Frame,
        mut visit: impl FnMut(&mut Self, Value) -> Res<bool>,
    ) -> Res<bool> {
        if set.kind() != Kind::Set {
            return self.each_described(bound, set, frame, &mut visit);
        }
        self.spend(set.items().len())?;
        let mut position = 0;
        loop {
            if let Some(screen) = bound.screen {
                position = self.pass_over(screen, set.items(), position)?;
            }
            let Some(&element) = set.items().get(position) else {
                return Ok(true);
            };
            self.cursor = position;
            position += 1;
            self.bind(bound, element, frame)?;
            if !self.transient(|machine| visit(machine, element))? {
                return Ok(false);
            }
        }
    }

    /// The first position from `start` on whose element may pass a screen, or be an error in it.
    #[inline(never)]
    pub fn pass_over(&mut self, screen: &Screen, elements: &[Value], start: usize) -> Res<usize> {
        let counts = match screen.count.map(|(bag, ..)| self.variable(bag)).transpose()? {
            Some(bag) if !bag.is_function() => return Ok(start),
            bag => bag.map_or(&[][..], Value::items),
        };
        // Records of one kind are neighbours in a set, so the field's place is seldom looked up.
        let (mut shape, mut place) = (None, None);
        for (position, &element) in elements.iter().enumerate().skip(start) {
            if let Some((_, comparison, limit)) = screen.count {
                match counts[position].as_int() {
                    Some(count) if comparison.holds(count, limit) => {}
                    Some(_) => continue,
                    None => return Ok(position),
                }
            }
            let Some((field, wanted)) = screen.field else {
                return Ok(position);
            };
            if shape.is_none() || element.map_domain() != shape {
                (shape, place) = (element.map_domain(), element.slot(field));
            }
            let differs = |found: Value| found.is_plainly_like(wanted) && found != wanted;
            if !place.is_some_and(|place| differs(element.items()[place])) {
                return Ok(position);
            }
        }
        Ok(elements.len())
    }

    #[inline(never)]
    fn each_described(&mut self, bound: &Bound<'p>, set: Value, frame: Frame, visit: Visit<'_, 'p>) -> Res<bool> {
        self.each(set, &mut |machine, element| {
            machine.bind(bound, element, frame)?;
            visit(machine, element)
        })
    }

    /// Runs `visit` under each binding, the first variable varying fastest, while it says to go on.
    #[inline(always)]
    pub(super) fn each_binding(
        &mut self,
        bounds: &[Bound<'p>],
        frame: Frame,
        mut visit: impl FnMut(&mut Self) -> Res<bool>,
    ) -> Res<bool> {
        if let [bound] = bounds {
            let set = self.domain_of(bound, frame)?;
            return self.each_element(bound, set, frame, |machine, _| visit(machine));
        }
        let sets = self.domains_of(bounds, frame)?;
        self.each_combination(bounds, &sets, frame, &mut visit)
    }

    fn domains_of(&mut self, bounds: &[Bound<'p>], frame: Frame) -> Res<SmallVec<[Value; 4]>> {
        bounds.iter().map(|bound| self.domain_of(bound, frame)).collect()
    }

    fn each_combination(
        &mut self,
        bounds: &[Bound<'p>],
        sets: &[Value],
        frame: Frame,
        visit: &mut dyn FnMut(&mut Self) -> Res<bool>,
    ) -> Res<bool> {
        let ([bounds @ .., bound], [sets @ .., set]) = (bounds, sets) else {
            return visit(self);
        };
        self.each_element(bound, *set, frame, |machine, _| match bounds {
            [] => visit(machine),
            _ => machine.each_combination(bounds, sets, frame, visit),
        })
    }

    /// `\A` if `ALL`, else `\E`.
    #[inline]
    pub(super) fn quantify<const ALL: bool>(&mut self, binder: &Binder<'p>, frame: Frame) -> Res<Value> {
        let body = binder.body;
        let finished = self.each_binding(binder.bounds, frame, |m| Ok(m.test(body, frame)? == ALL))?;
        Ok(Value::bool(finished == ALL))
    }

    pub(super) fn choose(&mut self, binder: &Binder<'p>, frame: Frame) -> Res<Value> {
        let bound = &binder.bounds[0];
        let set = self.domain_of(bound, frame)?;
        let mut chosen = None;
        self.each_element(bound, set, frame, |machine, element| {
            if machine.test(binder.body, frame)? {
                machine.retain(set);
                chosen = Some(element);
            }
            Ok(chosen.is_none())
        })?;
        chosen.ok_or_else(|| {
            let fail = self.fail(format!("No element of {} satisfies this CHOOSE.", shown(set)));
            let template = "Attempted to compute the value of an expression of form\n\
                            CHOOSE x \\in S: P, but no element of S satisfied P.\n{at}";
            self.tlc_says(fail, template, &[])
        })
    }

    /// Keeps the element of `set` that is being visited. Those of a listed set are there already.
    #[inline]
    fn retain(&mut self, set: Value) {
        if set.kind() != Kind::Set {
            self.arena.keep();
        }
    }

    pub(super) fn filter(&mut self, binder: &'p Binder<'p>, frame: Frame) -> Res<Value> {
        let set = self.domain_of(&binder.bounds[0], frame)?;
        let explicit = set.form().is_none_or(|form| form == Form::Interval);
        if explicit || !binder.deferred && size_bound(set) <= EAGER_FILTER_LIMIT {
            let listed = self.filter_now(binder, set, frame);
            if explicit || listed.is_ok() || !self.failure_is_local() {
                return listed;
            }
        }
        Ok(self.defer(Form::Filter, binder, set, frame))
    }

    #[inline]
    fn filter_now(&mut self, binder: &Binder<'p>, set: Value, frame: Frame) -> Res<Value> {
        let mut kept = Buffer::new();
        self.each_element(&binder.bounds[0], set, frame, |machine, element| {
            if machine.test(binder.body, frame)? {
                machine.retain(set);
                kept.push(element);
                if set.kind() != Kind::Set {
                    machine.check_set_size(kept.len())?;
                }
            }
            Ok(true)
        })?;
        Ok(match set.kind() {
            Kind::Set => self.arena.part_of(set, &kept),
            _ => self.arena.sorted_set(&kept),
        })
    }

    pub(super) fn map(&mut self, binder: &Binder<'p>, frame: Frame) -> Res<Value> {
        let mut results = Buffer::new();
        self.each_binding(binder.bounds, frame, |machine| {
            let result = machine.eval(binder.body, frame)?;
            if !result.is_scalar() {
                machine.arena.keep();
            }
            results.push(result);
            machine.check_set_size(results.len()).map(|()| true)
        })?;
        self.set_of(&mut results)
    }

    #[inline]
    fn check_set_size(&mut self, size: usize) -> Res<()> {
        if size <= self.context.settings.max_set_size { Ok(()) } else { Err(self.too_many_elements()) }
    }

    #[cold]
    fn too_many_elements(&mut self) -> super::Fail {
        let limit = self.context.settings.max_set_size;
        self.fail(format!("This set is built from more than {limit} elements; -maxSetSize raises that limit."))
    }

    pub(super) fn function(&mut self, binder: &'p Binder<'p>, frame: Frame) -> Res<Value> {
        let sets = self.domains_of(binder.bounds, frame)?;
        let explicit = sets.iter().all(|set| set.form().is_none_or(|form| form == Form::Interval));
        let domain = match sets[..] {
            [only] => only,
            _ => binder.product.unwrap_or_else(|| self.product_of(None, &sets)),
        };
        // A recursion may need one point of a function in order to compute another, so a function with
        // a recursion inside has only to be defined where it is applied. Listing it is a short cut,
        // which is given up for good once it has not ended; no result depends on when that happens.
        let recurses = binder.body.facts.traits.contains(Traits::RECURSES);
        if !binder.deferred && !(recurses && self.defers_recursive_functions) && self.is_listable(domain) {
            let inside_another = self.in_recursive_function;
            self.in_recursive_function |= recurses;
            let listed = self.function_now(binder, domain, frame);
            self.in_recursive_function = inside_another;
            let Err(fail) = listed else { return listed };
            let is_outermost = recurses && !inside_another;
            if is_outermost && self.failure_is_recursion() {
                self.defers_recursive_functions = true;
            } else if !self.failure_is_local() || explicit && !is_outermost && !self.lazy_functions {
                return Err(self.failed_at_one_point(fail));
            }
        }
        Ok(self.defer(Form::Lambda, binder, domain, frame))
    }

    #[inline]
    fn function_now(&mut self, binder: &Binder<'p>, domain: Value, frame: Frame) -> Res<Value> {
        let domain = self.listed(domain)?;
        self.spend(domain.items().len())?;
        let mut results = Buffer::with_capacity(domain.items().len());
        for (position, &key) in domain.items().iter().enumerate() {
            self.cursor = position;
            self.bind_key(binder.bounds, key, frame)?;
            results.push(self.eval_settled(binder.body, frame)?);
        }
        Ok(self.arena.function(domain, &results))
    }

    /// Binds a function's variables to an element of its domain.
    #[inline]
    fn bind_key(&mut self, bounds: &[Bound<'p>], key: Value, frame: Frame) -> Res<()> {
        match bounds {
            [bound] => self.bind(bound, key, frame),
            _ => bounds.iter().zip(key.items()).try_for_each(|(b, &part)| self.bind(b, part, frame)),
        }
    }

    /// `[x \in S |-> e][key]`
    pub(super) fn apply_at(&mut self, binder: &Binder<'p>, key: Value, frame: Frame) -> Res<Value> {
        self.bind_point(binder.bounds, key, frame)?;
        self.eval(binder.body, frame)
    }

    /// Binds a function's variables to a key, which must be in its domain.
    #[inline(always)]
    pub(super) fn bind_point(&mut self, bounds: &[Bound<'p>], key: Value, frame: Frame) -> Res<()> {
        let parts = if bounds.len() == 1 { &[key] } else { key.items() };
        let mut inside = bounds.len() == 1 || key.kind() == Kind::Tuple && parts.len() == bounds.len();
        for (bound, &part) in bounds.iter().zip(parts) {
            let set = self.domain_of(bound, frame)?;
            inside = inside && self.contains(set, part)?;
        }
        if !inside {
            return Err(self.fail(format!("{} is not in the domain of this function.", shown(key))));
        }
        self.bind_key(bounds, key, frame)
    }

    fn defer(&mut self, form: Form, binder: &'p Binder<'p>, domain: Value, frame: Frame) -> Value {
        self.next_reads += u64::from(self.primed);
        let frame = frame.snapshot(&mut self.arena);
        let closure = self.closure(Closure::Binder(binder, frame, self.primed));
        self.arena.symbolic(form, &[closure, domain])
    }

    /// The body of a deferred filter or function, at an element of its domain.
    pub(super) fn resume_binder(&mut self, closure: Value, key: Value) -> Res<Value> {
        let Some(Closure::Binder(binder, frame, primed)) = Closure::of(closure) else {
            unreachable!("a deferred filter or function starts with its closure");
        };
        let frame = frame.copy(&mut self.arena);
        self.bind_key(binder.bounds, key, frame)?;
        // The closure may outlive the scope that made it, and its caches with it. In a scope of its
        // own none of them counts as local, so whatever they are filled with is kept.
        let (outer, own) = (self.scope, self.tick());
        self.scope = own;
        let result = self.with_prime(primed, |machine| machine.nested(|machine| machine.eval(binder.body, frame)));
        self.scope = outer;
        result
    }
}
