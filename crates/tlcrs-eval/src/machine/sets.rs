//! Making sets. An operation on listed sets lists its result; one on a described set describes it.

use smallvec::SmallVec;
use tlcrs_ir::Optimisations;
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Form, Frame, Kind, Value, size_bound};

use super::core::{Code, Machine};

pub(super) type Buffer<'v> = SmallVec<[Value<'v>; 16]>;

/// Intervals up to this size are listed when they are made.
const SHORT_INTERVAL: i64 = 16;
/// Intervals and differences up to this size are listed before a set operation, so that a recursion
/// which takes a set apart does not pile up descriptions.
const CHEAP_TO_LIST: f64 = 65_536.0;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    pub(crate) fn interval(&mut self, low: i64, high: i64) -> Value<'v> {
        match (Value::int(low), Value::int(high)) {
            (Some(from), Some(to)) if high - low >= SHORT_INTERVAL => self.arena.symbolic(Form::Interval, &[from, to]),
            _ if self.context.optimisations.contains(Optimisations::SPECIALISE)
                && (0..SHORT_INTERVAL).contains(&low) =>
            {
                self.small_interval(low, high.max(low - 1))
            }
            _ => self.arena.interval(low, high),
        }
    }

    /// Loops over `1..Len(s)` and `DOMAIN s` want the same few intervals, so each is made only once.
    #[inline]
    fn small_interval(&mut self, low: i64, high: i64) -> Value<'v> {
        *self.intervals[low as usize][(high + 1 - low) as usize].get_or_insert_with(|| {
            self.context.run.heap.intern(self.arena.interval(low, high)).expect("integers are no closures")
        })
    }

    pub(crate) fn set_literal(&mut self, items: &[Code<'p>], frame: Frame<'v>) -> Res<Value<'v>> {
        let mut elements = Buffer::with_capacity(items.len());
        for item in items {
            elements.push(self.eval(item, frame)?);
        }
        self.set_of(&mut elements)
    }

    /// The set of these elements, in any order. One with described elements, or with elements that
    /// have no order, can still answer membership.
    pub(crate) fn set_of(&mut self, elements: &mut [Value<'v>]) -> Res<Value<'v>> {
        if elements.iter().all(|element| element.kind() != Kind::Symbolic) {
            let mut sorted = Buffer::from_slice(elements);
            if let Ok(set) = self.arena.set(&mut sorted) {
                return Ok(set);
            }
        }
        self.spend(elements.len())?;
        Ok(self.arena.symbolic(Form::Listed, elements))
    }

    /// The values of operands that must all be sets.
    pub(crate) fn sets(&mut self, parts: &[Code<'p>], frame: Frame<'v>) -> Res<Buffer<'v>> {
        let set = |part| match self.eval(part, frame)? {
            set if set.is_set() => Ok(set),
            other => Err(self.unexpected_at(part, "a set", other)),
        };
        parts.iter().map(set).collect()
    }

    /// An operand of a set operation, listed if that is cheap.
    #[inline]
    pub(super) fn operand(&mut self, set: Value<'v>) -> Res<Value<'v>> {
        match set.form() {
            None if set.kind() == Kind::Set => Ok(set),
            Some(Form::Interval | Form::Difference) if size_bound(set) <= CHEAP_TO_LIST => self.materialise(set),
            _ if set.is_set() => Ok(set),
            _ => Err(self.unexpected("a set", set)),
        }
    }

    pub(crate) fn union(&mut self, a: Value<'v>, b: Value<'v>) -> Res<Value<'v>> {
        let (a, b) = (self.operand(a)?, self.operand(b)?);
        match (a.kind(), b.kind()) {
            // Sets such as `1..3` and `{"none"}` have no union in order, but it can answer membership.
            (Kind::Set, Kind::Set) if let Ok(union) = self.arena.union(a, b) => Ok(union),
            (Kind::Set, _) if a.items().is_empty() => Ok(b),
            (_, Kind::Set) if b.items().is_empty() => Ok(a),
            _ => {
                let flat = |set: Value<'v>| match set.form() {
                    Some(Form::Union) => Buffer::from_slice(set.items()[0].items()),
                    _ => Buffer::from_slice(&[set]),
                };
                let mut sets = flat(a);
                sets.extend(flat(b));
                let sets = self.arena.symbolic(Form::Listed, &sets);
                Ok(self.arena.symbolic(Form::Union, &[sets]))
            }
        }
    }

    pub(crate) fn intersection(&mut self, a: Value<'v>, b: Value<'v>) -> Res<Value<'v>> {
        let (a, b) = (self.operand(a)?, self.operand(b)?);
        match (a.kind(), b.kind()) {
            (Kind::Set, _) => self.select(a, b, true),
            (_, Kind::Set) => self.select(b, a, true),
            _ => Ok(self.arena.symbolic(Form::Intersection, &[a, b])),
        }
    }

    pub(crate) fn difference(&mut self, a: Value<'v>, b: Value<'v>) -> Res<Value<'v>> {
        let a = self.operand(a)?;
        match a.kind() {
            _ if !b.is_set() => Err(self.unexpected("a set", b)),
            Kind::Set => self.select(a, b, false),
            _ => Ok(self.arena.symbolic(Form::Difference, &[a, b])),
        }
    }

    /// The elements of the listed set `a` that are in `b`, or those that are not.
    fn select(&mut self, a: Value<'v>, b: Value<'v>, shared: bool) -> Res<Value<'v>> {
        let mut kept = Buffer::new();
        for &element in a.items() {
            if self.contains(b, element)? == shared {
                kept.push(element);
            }
        }
        Ok(self.arena.part_of(a, &kept))
    }

    #[inline]
    pub(crate) fn insert(&mut self, set: Value<'v>, element: Value<'v>) -> Res<Value<'v>> {
        if set.kind() == Kind::Set
            && element.kind() != Kind::Symbolic
            && let Ok(grown) = self.arena.insert(set, element)
        {
            return Ok(grown);
        }
        let single = self.set_of(&mut [element])?;
        self.union(set, single)
    }

    #[inline]
    pub(crate) fn remove(&mut self, set: Value<'v>, element: Value<'v>) -> Res<Value<'v>> {
        if set.kind() == Kind::Set && element.kind() != Kind::Symbolic {
            let shrunk = self.arena.remove(set, element);
            return self.compared(shrunk);
        }
        let single = self.set_of(&mut [element])?;
        self.difference(set, single)
    }

    /// `UNION sets`
    pub(crate) fn big_union(&mut self, sets: Value<'v>) -> Res<Value<'v>> {
        let sets = if sets.form() == Some(Form::Listed) { sets } else { self.listed(sets)? };
        if let Some(&other) = sets.items().iter().find(|set| !set.is_set()) {
            return Err(self.unexpected("each element of the operand of UNION to be a set", other));
        }
        if sets.items().iter().all(|set| set.kind() == Kind::Set) {
            match self.union_of_listed(sets.items()) {
                Err(_) if self.failure_is_local() => {}
                union => return union,
            }
        }
        Ok(self.arena.symbolic(Form::Union, &[sets]))
    }

    pub(crate) fn union_of_listed(&mut self, sets: &[Value<'v>]) -> Res<Value<'v>> {
        let mut elements: Vec<Value<'v>> = sets.iter().flat_map(|set| set.items()).copied().collect();
        self.spend(elements.len())?;
        let union = self.arena.set(&mut elements);
        self.compared(union)
    }
}
