//! Listing symbolic sets and functions: their elements, in order.

use smallvec::SmallVec;
use tlcrs_ir::Optimisations;
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Arena, Form, Value, Within, deeper, size_bound};

use super::core::Machine;
use super::sets::Buffer;

/// Takes an element in a scope of its own, and says whether to go on.
pub(crate) type Visit<'a, 'p, 'v> =
    &'a mut dyn for<'s> FnMut(&mut Machine<'p, 's>, Value<'s>, Within<'s, 'v>) -> Res<bool>;

/// Interned symbolic sets up to this size are listed once, and not at each visit.
const REMEMBERED_LISTING: f64 = 65_536.0;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// The listed form of a symbolic value if it has one within the size limit, or else the value.
    #[inline(never)]
    pub(super) fn list_if_possible(&mut self, value: Value<'v>) -> Res<Value<'v>> {
        let (heap, constant) = (self.context.run.heap, self.constant(value));
        match constant.and_then(|constant| self.listings.get(&constant)) {
            Some(&Some(listed)) => Ok(listed),
            None if !self.is_listable(value) => Ok(value),
            asked_before => {
                let (is_wanted_again, listed) = (asked_before.is_some(), self.list_now(value)?);
                let is_kept =
                    constant.is_some() && (is_wanted_again || listed.items().len() as f64 <= REMEMBERED_LISTING);
                let interned = is_kept.then(|| heap.intern(listed)).flatten();
                self.listings.extend(constant.zip(Some(interned)));
                Ok(interned.map_or(listed, |interned| interned))
            }
        }
    }

    /// The value, if it is one of the constants whose listed forms are worth keeping.
    fn constant(&self, value: Value<'v>) -> Option<Value<'p>> {
        self.context.run.heap.own(value).filter(|_| self.context.optimisations.contains(Optimisations::FOLD))
    }

    fn list_now(&mut self, described: Value<'v>) -> Res<Value<'v>> {
        deeper(|| match (described.form(), described.items()) {
            (Some(Form::Lambda | Form::Patched), _) => self.list_function(described),
            (Some(Form::Listed), items) => {
                let mut items: Buffer = items.iter().map(|&item| self.materialise(item)).collect::<Res<_>>()?;
                let set = self.arena.set(&mut items);
                self.compared(set)
            }
            (Some(Form::Union), [sets]) => {
                let sets = sets.items().iter().map(|&set| self.listed(set)).collect::<Res<Buffer>>()?;
                self.union_of_listed(&sets)
            }
            _ => self.collect(described),
        })
    }

    fn list_function(&mut self, function: Value<'v>) -> Res<Value<'v>> {
        let domain = self.domain(function).and_then(|domain| self.listed(domain))?;
        let results = domain.items().iter().map(|&key| {
            let result = self.apply(function, key)?;
            self.materialise(result)
        });
        let results: Buffer = results.collect::<Res<_>>()?;
        Ok(self.arena.function(domain, &results))
    }

    fn collect(&mut self, set: Value<'v>) -> Res<Value<'v>> {
        let (limit, outer, mut elements) = (self.size_limit(set), self.arena.outer(), Vec::new());
        let fits = self.generate(set, &mut |machine, element, _| {
            elements.push(machine.arena.export(outer, element));
            Ok(elements.len() <= limit)
        })?;
        if fits { Ok(self.arena.sorted_set(&elements)) } else { Err(self.unlistable(set)) }
    }

    /// Visits a set's elements in order, and says whether it reached the end.
    #[inline(never)]
    pub fn each(&mut self, set: Value<'v>, visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        let is_remembered =
            set.form().is_some() && self.constant(set).is_some() && size_bound(set) <= REMEMBERED_LISTING;
        let set = if is_remembered { self.materialise(set)? } else { set };
        deeper(|| self.generate(set, visit))
    }

    fn generate(&mut self, set: Value<'v>, visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        if !size_bound(set).is_finite() {
            return Err(self.unlistable(set));
        }
        match (set.form(), set.items()) {
            (Some(Form::Interval), &[low, high]) => {
                let range = self.integer(low)?..=self.integer(high)?;
                self.each_of(range.filter_map(Value::int), visit)
            }
            (Some(Form::PowerSet), &[base]) => {
                let base = self.elements(base)?;
                self.each_subset(base, visit)
            }
            (Some(Form::SubsetsOfSize), &[base, size]) => {
                let size = self.integer(size)? as usize;
                self.each_subset_of_size(base.items(), size, visit)
            }
            (Some(Form::Functions | Form::Product), _) if size_bound(set) == 0.0 => Ok(true),
            (Some(Form::Functions), &[from, to]) => {
                let domain = self.listed(from)?;
                let range = if domain.items().is_empty() { &[] } else { self.elements(to)? };
                self.each_function(domain, &vec![range; domain.items().len()], visit)
            }
            (Some(Form::Product), &[factors]) => {
                let ranges = factors.items().iter().map(|&factor| self.elements(factor));
                let ranges: Vec<_> = ranges.collect::<Res<_>>()?;
                let domain = self.arena.domain(factors);
                self.each_function(domain, &ranges, visit)
            }
            (Some(Form::Sequences), _) => {
                let empty = self.arena.tuple(&[]);
                self.each_of([empty].into_iter(), visit)
            }
            (Some(Form::Intersection), &[a, b]) => {
                let (a, b) = if size_bound(a).is_finite() { (a, b) } else { (b, a) };
                self.each(a, &mut |m, e, within| Ok(!m.contains(b, e)? || visit(m, e, within)?))
            }
            (Some(Form::Difference), &[a, b]) => {
                self.each(a, &mut |m, e, within| Ok(m.contains(b, e)? || visit(m, e, within)?))
            }
            (Some(Form::Filter), &[test, base]) => {
                self.each(base, &mut |m, e, within| Ok(!m.accepts(test, e)? || visit(m, e, within)?))
            }
            _ => {
                let elements = self.elements(set)?;
                self.each_of(elements.iter().copied(), visit)
            }
        }
    }

    fn each_of(&mut self, mut elements: impl Iterator<Item = Value<'v>>, visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        let mut visit_one = |element| self.visit_made(|_, _| element, visit);
        elements
            .find_map(|element| Some(visit_one(element)).filter(|go_on| !matches!(go_on, Ok(true))))
            .unwrap_or(Ok(true))
    }

    /// Makes an element and visits it, in one scope.
    #[inline]
    fn visit_made(
        &mut self,
        make: impl for<'s> FnOnce(&mut Arena<'s>, Within<'s, 'v>) -> Value<'s>,
        visit: Visit<'_, 'p, 'v>,
    ) -> Res<bool> {
        self.spend(1)?;
        self.scope(|machine, within| {
            let element = make(&mut machine.arena, within);
            visit(machine, element, within)
        })
    }

    /// By size.
    fn each_subset(&mut self, base: &[Value<'v>], visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        for size in 0..=base.len() {
            if !self.each_subset_of_size(base, size, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// By the positions of the elements. The size is at most that of `base`.
    fn each_subset_of_size(&mut self, base: &[Value<'v>], size: usize, visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        let mut picks: SmallVec<[usize; 16]> = (0..size).collect();
        let mut elements = Buffer::from_slice(&base[..size]);
        let (picks, elements) = (&mut picks[..], &mut elements[..]);
        while self.visit_made(|arena, _| arena.sorted_set(elements), visit)? {
            let Some(moved) = (0..size).rfind(|&at| picks[at] < base.len() - size + at) else {
                return Ok(true);
            };
            for (at, pick) in (moved..size).zip(picks[moved] + 1..) {
                (picks[at], elements[at]) = (pick, base[pick]);
            }
        }
        Ok(false)
    }

    /// The last position varies fastest.
    fn each_function(&mut self, domain: Value<'v>, ranges: &[&[Value<'v>]], visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        let Some(mut results) = ranges.iter().map(|range| range.first().copied()).collect::<Option<Buffer>>() else {
            return Ok(true);
        };
        let mut picks = vec![0; ranges.len()];
        while self.visit_made(|arena, _| arena.function(domain, &results), visit)? {
            let Some(moved) = (0..picks.len()).rfind(|&at| picks[at] + 1 < ranges[at].len()) else {
                return Ok(true);
            };
            picks[moved] += 1;
            picks[moved + 1..].fill(0);
            (moved..picks.len()).for_each(|at| results[at] = ranges[at][picks[at]]);
        }
        Ok(false)
    }
}
