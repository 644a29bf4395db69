//! Finite sets. Every operand here is a [`Kind::Set`].

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::arena::Arena;
use crate::order::{Incomparable, sort_by_value};
use crate::value::{Kind, SYMBOLIC, Value};
use crate::{hash, index};

/// Up to this size, reading every element is quicker than a binary search.
const SCAN_LIMIT: usize = 48;
/// Up to this size, it is quicker than an index too.
const FEW: usize = 4;

pub(crate) type Buffer<'v> = SmallVec<[Value<'v>; 32]>;

/// The bit that an element with this term sets in its set's Bloom filter.
#[inline]
fn filter_bit(term: u64) -> u64 {
    1 << (term >> 58)
}

impl<'v> Value<'v> {
    /// The position of `wanted` among this set's elements. It may miss a symbolic element.
    #[inline(always)]
    pub fn position(self, wanted: Value<'v>) -> Option<usize> {
        match self.indexed() {
            (elements, _) if wanted.is_scalar() && elements.len() <= FEW => {
                elements.iter().position(|&own| own == wanted)
            }
            (elements, Some(index)) => index::find(index, elements, wanted),
            (elements, None) => self.scan(elements, wanted),
        }
    }

    fn scan(self, elements: &[Value<'v>], wanted: Value<'v>) -> Option<usize> {
        if elements.len() > SCAN_LIMIT {
            return self.search(wanted).ok()?.ok();
        }
        if wanted.is_scalar() || wanted.is_interned() && self.is_interned() {
            return elements.iter().position(|&element| element == wanted);
        }
        let hash = wanted.hash();
        if self.header().extra & filter_bit(hash::element(hash)) == 0 {
            return None;
        }
        elements.iter().position(|element| element.hash() == hash && wanted.same(*element))
    }

    /// Where `wanted` is among this set's elements, or else where it belongs.
    pub fn search(self, wanted: Value<'v>) -> Result<Result<usize, usize>, Incomparable<'v>> {
        let elements = self.items();
        // In a run of integers, the distance from the first is the position.
        if let (Some(n), Some(first)) = (wanted.as_int(), elements.first().and_then(|e| e.as_int()))
            && elements.get((n - first) as usize) == Some(&wanted)
        {
            return Ok(Ok((n - first) as usize));
        }
        let (mut low, mut high) = (0, elements.len());
        while low < high {
            let middle = (low + high) / 2;
            match wanted.compare(elements[middle])? {
                Ordering::Less => high = middle,
                Ordering::Equal => return Ok(Ok(middle)),
                Ordering::Greater => low = middle + 1,
            }
        }
        Ok(Err(low))
    }

    /// Whether this set has the element. An absent one must be comparable with the set's last.
    #[inline]
    pub fn has(self, element: Value<'v>) -> Result<bool, Incomparable<'v>> {
        if element.has_symbolic() || self.has_symbolic() {
            return Ok(self.search(element)?.is_ok());
        }
        if self.position(element).is_some() {
            return Ok(true);
        }
        self.items().last().map_or(Ok(false), |&last| element.equals(last))
    }

    /// Whether every element of this set is in the other.
    pub fn is_subset(self, other: Value<'v>) -> Result<bool, Incomparable<'v>> {
        if !self.same(other) {
            for &element in self.items() {
                if !other.has(element)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl<'v> Arena<'v> {
    /// The set of these elements, which are sorted and distinct.
    #[inline]
    pub fn sorted_set(&mut self, elements: &[Value<'v>]) -> Value<'v> {
        let (mut sum, mut filter, mut words) = (hash::SET_SEED, 0, 0);
        for element in elements {
            let term = hash::element(element.hash());
            sum = sum.wrapping_add(term);
            filter |= filter_bit(term);
            words |= element.bits();
        }
        self.node(Kind::Set as u64 | words & SYMBOLIC, sum, filter, [elements])
    }

    /// The set of these elements, which it reorders.
    pub fn set(&mut self, elements: &mut [Value<'v>]) -> Result<Value<'v>, Incomparable<'v>> {
        sort_by_value(elements, |&element| element)?;
        let mut kept = 0;
        for at in 0..elements.len() {
            if kept == 0 || !elements[at].same(elements[kept - 1]) {
                elements[kept] = elements[at];
                kept += 1;
            }
        }
        Ok(self.sorted_set(&elements[..kept]))
    }

    /// `low..high`, for bounds that are values' integers.
    pub fn interval(&mut self, low: i64, high: i64) -> Value<'v> {
        self.sorted_set(&(low..=high).filter_map(Value::int).collect::<Buffer<'v>>())
    }

    /// `set \cup {element}`
    pub fn insert(&mut self, set: Value<'v>, element: Value<'v>) -> Result<Value<'v>, Incomparable<'v>> {
        Ok(match set.search(element)? {
            Ok(_) => set,
            Err(at) => self.insert_at(set, at, element),
        })
    }

    pub(crate) fn insert_at(&mut self, set: Value<'v>, at: usize, element: Value<'v>) -> Value<'v> {
        assert!(set.kind() == Kind::Set);
        let term = hash::element(element.hash());
        let (before, after) = set.items().split_at(at);
        let tag = set.tag() | element.bits() & SYMBOLIC;
        let filter = set.header().extra | filter_bit(term);
        self.node(tag, set.hash().wrapping_add(term), filter, [before, &[element], after])
    }

    /// `set \ {element}`
    pub fn remove(&mut self, set: Value<'v>, element: Value<'v>) -> Result<Value<'v>, Incomparable<'v>> {
        if set.has_symbolic() || element.has_symbolic() {
            let single = self.sorted_set(&[element]);
            return self.difference(set, single);
        }
        let Some(at) = set.position(element) else {
            return set.search(element).map(|_| set);
        };
        assert!(set.kind() == Kind::Set);
        let hash = set.hash().wrapping_sub(hash::element(element.hash()));
        let runs = [&set.items()[..at], &set.items()[at + 1..]];
        Ok(self.node(set.tag(), hash, set.header().extra, runs))
    }

    /// `a \cup b`
    pub fn union(&mut self, a: Value<'v>, b: Value<'v>) -> Result<Value<'v>, Incomparable<'v>> {
        let (mut left, mut right) = match (a.items(), b.items()) {
            (_, []) => return Ok(a),
            ([], _) => return Ok(b),
            (_, &[only]) => return self.insert(a, only),
            (&[only], _) => return self.insert(b, only),
            both => both,
        };
        let mut merged = Buffer::with_capacity(left.len() + right.len());
        while let ([x, left_rest @ ..], [y, right_rest @ ..]) = (left, right) {
            let order = x.compare(*y)?;
            merged.push(if order.is_le() { *x } else { *y });
            left = if order.is_le() { left_rest } else { left };
            right = if order.is_ge() { right_rest } else { right };
        }
        merged.extend_from_slice(left);
        merged.extend_from_slice(right);
        Ok(self.part_of(a, &merged))
    }

    /// `a \cap b`
    pub fn intersection(&mut self, a: Value<'v>, b: Value<'v>) -> Result<Value<'v>, Incomparable<'v>> {
        self.select(a, b, true)
    }

    /// `a \ b`
    pub fn difference(&mut self, a: Value<'v>, b: Value<'v>) -> Result<Value<'v>, Incomparable<'v>> {
        self.select(a, b, false)
    }

    fn select(&mut self, a: Value<'v>, b: Value<'v>, shared: bool) -> Result<Value<'v>, Incomparable<'v>> {
        let mut kept = Buffer::new();
        for &element in a.items() {
            if b.has(element)? == shared {
                kept.push(element);
            }
        }
        Ok(self.part_of(a, &kept))
    }

    /// The set of sorted elements that form a subset or a superset of `whole`.
    #[inline]
    pub fn part_of(&mut self, whole: Value<'v>, elements: &[Value<'v>]) -> Value<'v> {
        if elements.len() == whole.items().len() { whole } else { self.sorted_set(elements) }
    }
}
