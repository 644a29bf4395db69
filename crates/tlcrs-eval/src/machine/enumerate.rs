//! Listing described sets and functions: their sizes, and their elements in order.

use smallvec::SmallVec;
use tlcrs_value::{Form, Kind, Value, deeper};

use super::sets::Buffer;
use super::{Fail, Machine, Res, shown};
use crate::library::binomial;

/// Takes an element, and says whether to go on.
pub(super) type Visit<'v, 'p> = &'v mut dyn FnMut(&mut Machine<'p>, Value) -> Res<bool>;

/// Permanent described sets up to this size are listed once, and not at each visit.
const REMEMBERED_LISTING: f64 = 65_536.0;
/// TLC lists a power set whatever `-maxSetSize` says.
const LARGEST_POWER_SET: usize = 1 << 22;

/// The size of a set, if it follows from the description alone. It saturates.
pub(crate) fn exact_size(set: Value) -> Option<u64> {
    let power = |base: u64, exponent: u64| base.saturating_pow(exponent.min(64) as u32);
    deeper(|| match (set.form(), set.items()) {
        (None, elements) => (set.kind() == Kind::Set).then_some(elements.len() as u64),
        (Some(Form::Interval), [low, high]) => Some((high.as_int()? - low.as_int()?) as u64 + 1),
        (Some(Form::PowerSet), &[base]) => Some(power(2, exact_size(base)?)),
        (Some(Form::SubsetsOfSize), [base, size]) => {
            Some(binomial(base.items().len(), size.as_int()? as usize).unwrap_or(u64::MAX))
        }
        (Some(Form::Functions), &[from, to]) => Some(power(exact_size(to)?, exact_size(from)?)),
        (Some(Form::Product), [factors]) => {
            factors.items().iter().try_fold(1u64, |size, &set| Some(size.saturating_mul(exact_size(set)?)))
        }
        _ => None,
    })
}

/// At least the size of a set, or of a described function's domain. It is infinite only where the
/// set cannot be listed in any time.
pub(crate) fn size_bound(set: Value) -> f64 {
    let finite = |size: f64, parts: &[f64]| {
        if parts.iter().all(|part| part.is_finite()) { size.min(f64::MAX) } else { size }
    };
    deeper(|| match (set.form(), set.items()) {
        (None, items) | (Some(Form::Listed), items) => items.len() as f64,
        (Some(Form::Interval | Form::SubsetsOfSize), _) => exact_size(set).map_or(f64::INFINITY, |size| size as f64),
        (Some(Form::PowerSet), &[base]) => {
            let base = size_bound(base);
            finite(base.exp2(), &[base])
        }
        (Some(Form::Functions), &[from, to]) => {
            let (from, to) = (size_bound(from), size_bound(to));
            finite(to.powf(from), &[from, to])
        }
        (Some(Form::Product), [factors]) => {
            let sizes: Vec<f64> = factors.items().iter().copied().map(size_bound).collect();
            if sizes.contains(&0.0) { 0.0 } else { finite(sizes.iter().product(), &sizes) }
        }
        (Some(Form::Sequences), &[base]) if size_bound(base) == 0.0 => 1.0,
        (Some(Form::Union), [sets]) => sets.items().iter().copied().map(size_bound).sum(),
        (Some(Form::Intersection), &[a, b]) => size_bound(a).min(size_bound(b)),
        (Some(Form::Difference | Form::Patched), &[base, ..]) | (Some(Form::Filter | Form::Lambda), &[_, base]) => {
            size_bound(base)
        }
        _ => f64::INFINITY,
    })
}

impl<'p> Machine<'p> {
    /// The listed form of a value if it has one within the size limit, or else the value.
    #[inline(always)]
    pub fn settle(&mut self, value: Value) -> Res<Value> {
        if value.kind() == Kind::Symbolic { self.settle_symbolic(value) } else { Ok(value) }
    }

    #[inline(never)]
    fn settle_symbolic(&mut self, value: Value) -> Res<Value> {
        if let Some(&listed) = self.listings.get(&value) {
            return Ok(listed);
        }
        if self.is_listable(value) { self.list(value) } else { Ok(value) }
    }

    pub fn is_listable(&self, value: Value) -> bool {
        if value.kind() != Kind::Symbolic {
            return true;
        }
        let bound = size_bound(value);
        let may_be_smaller = exact_size(value).is_none() && bound.is_finite();
        bound <= self.size_limit(value) as f64 || may_be_smaller
    }

    fn size_limit(&self, set: Value) -> usize {
        let exempt = if set.form() == Some(Form::PowerSet) { LARGEST_POWER_SET } else { 0 };
        self.context.settings.max_set_size.max(exempt)
    }

    /// A set, in listed form.
    #[inline]
    pub fn listed(&mut self, set: Value) -> Res<Value> {
        let set = self.settle(set)?;
        if set.kind() == Kind::Set { Ok(set) } else { Err(self.unlistable(set)) }
    }

    /// A set's elements, in order.
    #[inline]
    pub fn elements<'v>(&mut self, set: Value) -> Res<&'v [Value]> {
        Ok(self.listed(set)?.items())
    }

    #[cold]
    pub(super) fn unlistable(&mut self, set: Value) -> Fail {
        if !set.is_set() {
            return self.unexpected("a set", set);
        }
        let limit = self.context.settings.max_set_size;
        self.fail(match size_bound(set).is_finite() {
            true => format!("{} has more than {limit} elements; -maxSetSize raises that limit.", shown(set)),
            false => format!("Attempted to enumerate {}, which is not known to be finite.", shown(set)),
        })
    }

    fn list(&mut self, described: Value) -> Res<Value> {
        let listed = deeper(|| match (described.form(), described.items()) {
            (Some(Form::Lambda | Form::Patched), _) => self.list_function(described),
            (Some(Form::Listed), items) => {
                let mut items: Buffer = items.iter().map(|&item| self.settle(item)).collect::<Res<_>>()?;
                let set = self.arena.set(&mut items);
                self.compared(set)
            }
            (Some(Form::Union), [sets]) => {
                let sets = sets.items().iter().map(|&set| self.listed(set)).collect::<Res<Buffer>>()?;
                self.union_of_listed(&sets)
            }
            _ => self.collect(described),
        })?;
        if self.optimise
            && described.is_permanent()
            && let Some(shared) = self.heap.intern(listed)
        {
            self.listings.insert(described, shared);
            return Ok(shared);
        }
        Ok(listed)
    }

    fn list_function(&mut self, function: Value) -> Res<Value> {
        let domain = self.domain(function).and_then(|domain| self.listed(domain))?;
        let results = domain.items().iter().map(|&key| {
            let result = self.apply(function, key)?;
            self.settle(result)
        });
        let results: Buffer = results.collect::<Res<_>>()?;
        Ok(self.arena.function(domain, &results))
    }

    fn collect(&mut self, set: Value) -> Res<Value> {
        let limit = self.size_limit(set);
        let mut elements = Vec::new();
        let fits = self.generate(set, &mut |machine, element| {
            machine.arena.keep();
            elements.push(element);
            Ok(elements.len() <= limit)
        })?;
        if fits { Ok(self.arena.sorted_set(&elements)) } else { Err(self.unlistable(set)) }
    }

    /// Visits a set's elements in order, and says whether it reached the end. An element, and what a
    /// visit allocates, is gone after that visit unless the arena is told to keep it.
    pub fn each(&mut self, set: Value, visit: Visit<'_, 'p>) -> Res<bool> {
        let remembered = self.optimise && set.is_permanent() && size_bound(set) <= REMEMBERED_LISTING;
        let set = if remembered { self.settle(set)? } else { set };
        deeper(|| self.generate(set, visit))
    }

    fn generate(&mut self, set: Value, visit: Visit<'_, 'p>) -> Res<bool> {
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
                self.each(a, &mut |m, e| Ok(!m.contains(b, e)? || visit(m, e)?))
            }
            (Some(Form::Difference), &[a, b]) => self.each(a, &mut |m, e| Ok(m.contains(b, e)? || visit(m, e)?)),
            (Some(Form::Filter), &[test, base]) => {
                self.each(base, &mut |m, e| Ok(!m.accepts(test, e)? || visit(m, e)?))
            }
            _ => {
                let elements = self.elements(set)?;
                self.each_of(elements.iter().copied(), visit)
            }
        }
    }

    fn each_of(&mut self, elements: impl Iterator<Item = Value>, visit: Visit<'_, 'p>) -> Res<bool> {
        for element in elements {
            if !self.visit_made(|_| element, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn visit_made(&mut self, make: impl FnOnce(&mut Self) -> Value, visit: Visit<'_, 'p>) -> Res<bool> {
        self.spend(1)?;
        self.transient(|machine| {
            let element = make(machine);
            visit(machine, element)
        })
    }

    /// By size.
    fn each_subset(&mut self, base: &[Value], visit: Visit<'_, 'p>) -> Res<bool> {
        for size in 0..=base.len() {
            if !self.each_subset_of_size(base, size, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// By the positions of the elements. The size is at most that of `base`.
    fn each_subset_of_size(&mut self, base: &[Value], size: usize, visit: Visit<'_, 'p>) -> Res<bool> {
        let mut picks: SmallVec<[usize; 16]> = (0..size).collect();
        let mut elements = Buffer::from_slice(&base[..size]);
        let (picks, elements) = (&mut picks[..], &mut elements[..]);
        while self.visit_made(|machine| machine.arena.sorted_set(elements), visit)? {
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
    fn each_function(&mut self, domain: Value, ranges: &[&[Value]], visit: Visit<'_, 'p>) -> Res<bool> {
        let Some(mut results) = ranges.iter().map(|range| range.first().copied()).collect::<Option<Buffer>>() else {
            return Ok(true);
        };
        let mut picks = vec![0; ranges.len()];
        while self.visit_made(|machine| machine.arena.function(domain, &results), visit)? {
            let Some(moved) = (0..picks.len()).rfind(|&at| picks[at] + 1 < ranges[at].len()) else {
                return Ok(true);
            };
            picks[moved] += 1;
            picks[moved + 1..].fill(0);
            (moved..picks.len()).for_each(|at| results[at] = ranges[at][picks[at]]);
        }
        Ok(false)
    }

    /// `Cardinality(set)`, which saturates.
    pub fn cardinality(&mut self, set: Value) -> Res<u64> {
        if set.kind() == Kind::Set {
            return Ok(set.items().len() as u64);
        }
        if let Some(size) = exact_size(set) {
            return Ok(size);
        }
        let mut count = 0;
        self.each(set, &mut |_, _| {
            count += 1;
            Ok(true)
        })?;
        Ok(count)
    }
}
