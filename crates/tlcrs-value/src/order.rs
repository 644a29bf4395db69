//! TLC's order and equality, under which values of different kinds cannot be compared.

use std::cmp::Ordering;

use crate::form::Form;
use crate::stack::deeper;
use crate::value::{Kind, Value};

/// Two values, or two parts of values, that have no order and no equality.
#[derive(Clone, Copy, Debug)]
pub struct Incomparable<'v>(pub Value<'v>, pub Value<'v>);

type Verdict<'v> = Result<Ordering, Incomparable<'v>>;

impl<'v> Value<'v> {
    /// Whether the two are equal.
    #[inline]
    pub fn equals(self, other: Value<'v>) -> Result<bool, Incomparable<'v>> {
        match self.plainly_equals(other) {
            Some(equal) => Ok(equal),
            None => self.equals_unlike(other),
        }
    }

    fn equals_unlike(self, other: Value<'v>) -> Result<bool, Incomparable<'v>> {
        // Tuples, and records of one kind, are compared item by item, and nearly always differ first in a scalar.
        if self.tag() == other.tag() && self.is_function() && self.map_domain() == other.map_domain() {
            let unlike = self.items().iter().zip(other.items()).find(|(ours, theirs)| ours != theirs);
            let differ = |(&ours, &theirs): (&Value<'v>, &Value<'v>)| match ours.plainly_equals(theirs) {
                Some(equal) => !equal,
                None => matches!(deeper(|| ours.equals_unlike(theirs)), Ok(false)),
            };
            if self.items().len() != other.items().len() || unlike.is_some_and(differ) {
                return Ok(false);
            }
        }
        self.compare_unlike(other).map(Ordering::is_eq)
    }

    /// Whether the two are equal, if that is seen at a glance.
    #[inline(always)]
    pub fn plainly_equals(self, other: Value<'v>) -> Option<bool> {
        (self.is_plainly_like(other) || self == other || self.is_untyped()).then_some(self == other)
    }

    /// Whether the two can be compared, and are equal only if their words are.
    #[inline(always)]
    pub fn is_plainly_like(self, other: Value<'v>) -> bool {
        self.tag() == other.tag() && self.tag() <= Kind::Str as u64 || other.is_untyped()
    }

    /// Their order. Comparison stops at the first difference.
    #[inline]
    pub fn compare(self, other: Value<'v>) -> Verdict<'v> {
        if self == other {
            return Ok(Ordering::Equal);
        }
        match (self.kind(), other.kind()) {
            (Kind::Int, Kind::Int) => Ok((self.bits() as i64).cmp(&(other.bits() as i64))),
            (Kind::Str, Kind::Str) => Ok(self.compare_symbols(other)),
            (Kind::Model, Kind::Model) if self.is_untyped() => Ok(self.compare_symbols(other)),
            _ => self.compare_unlike(other),
        }
    }

    fn compare_unlike(self, other: Value<'v>) -> Verdict<'v> {
        use Kind::*;
        match (self.kind(), other.kind()) {
            (Int, Int) | (Bool, Bool) => Ok((self.bits() as i64).cmp(&(other.bits() as i64))),
            (Str, Str) => Ok(self.compare_symbols(other)),
            (Model, Model) => match (self.model_type(), other.model_type()) {
                (Some(a), Some(b)) if a != b => Err(Incomparable(self, other)),
                _ => Ok(self.compare_symbols(other)),
            },
            (Model, _) if self.model_type().is_none() => Ok(Ordering::Less),
            (_, Model) if other.model_type().is_none() => Ok(Ordering::Greater),
            (Set, Set) | (Tuple | Map, Tuple | Map) => self.compare_collections(other),
            (Symbolic, Symbolic) => self.compare_symbolic(other),
            _ => Err(Incomparable(self, other)),
        }
    }

    #[inline]
    fn compare_symbols(self, other: Value<'v>) -> Ordering {
        let ranks = self.header().extra.cmp(&other.header().extra);
        ranks.then_with(|| self.text().cmp(&other.text()))
    }

    /// The type of a model value: the first character of a name like `a_1`.
    #[inline]
    pub fn model_type(self) -> Option<u8> {
        (self.kind() == Kind::Model && self.header().is_typed()).then(|| self.text()?.bytes().next())?
    }

    /// Whether it is a model value without a type, which can be compared with anything.
    #[inline]
    pub fn is_untyped(self) -> bool {
        self.kind() == Kind::Model && !self.header().is_typed()
    }

    /// By size, then by all the keys, then by all the items.
    #[inline]
    fn compare_collections(self, other: Value<'v>) -> Verdict<'v> {
        let (ours, theirs) = (self.items(), other.items());
        if ours.len() != theirs.len() || self.same(other) {
            return Ok(ours.len().cmp(&theirs.len()));
        }
        let same_keys = match (self.map_domain(), other.map_domain()) {
            (Some(a), Some(b)) => a.same(b),
            (a, b) => a == b,
        };
        if !same_keys {
            let keys = first_difference((0..ours.len()).map(|i| (self.key(i), other.key(i))))?;
            if keys.is_ne() {
                return Ok(keys);
            }
        }
        first_difference(ours.iter().copied().zip(theirs.iter().copied()))
    }

    /// Descriptions can be compared only where different ones describe different sets.
    fn compare_symbolic(self, other: Value<'v>) -> Verdict<'v> {
        use Form::*;
        if self.same(other) {
            return Ok(Ordering::Equal);
        }
        match (self.form(), other.form()) {
            (Some(a @ (Nat | Int | Real)), Some(b @ (Nat | Int | Real))) => Ok(a.cmp(&b)),
            (Some(a @ (Interval | PowerSet | Sequences)), Some(b)) if a == b => {
                first_difference(self.items().iter().copied().zip(other.items().iter().copied()))
            }
            _ => Err(Incomparable(self, other)),
        }
    }
}

#[inline]
fn first_difference<'v>(pairs: impl Iterator<Item = (Value<'v>, Value<'v>)>) -> Verdict<'v> {
    for (a, b) in pairs.filter(|(a, b)| a != b) {
        let order = if a.is_scalar() { a.compare(b)? } else { deeper(|| a.compare_unlike(b))? };
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}

/// Sorts by a key. The standard sorts may panic on an order that is not total, as this one is not.
pub(crate) fn sort_by_value<'v, T: Copy>(
    items: &mut [T],
    key: impl Fn(&T) -> Value<'v> + Copy,
) -> Result<(), Incomparable<'v>> {
    if items.len() <= 12 {
        for end in 1..items.len() {
            let mut at = end;
            while at > 0 && key(&items[at]).compare(key(&items[at - 1]))?.is_lt() {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return Ok(());
    }
    let middle = items.len() / 2;
    sort_by_value(&mut items[..middle], key)?;
    sort_by_value(&mut items[middle..], key)?;
    if key(&items[middle - 1]).compare(key(&items[middle]))?.is_le() {
        return Ok(());
    }
    let left = items[..middle].to_vec();
    let (mut taken, mut right) = (0, middle);
    while taken < left.len() {
        let out = taken + right - middle;
        if right < items.len() && key(&items[right]).compare(key(&left[taken]))?.is_lt() {
            items[out] = items[right];
            right += 1;
        } else {
            items[out] = left[taken];
            taken += 1;
        }
    }
    Ok(())
}
