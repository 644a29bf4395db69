//! The sizes of symbolic sets, as far as their descriptions tell.

use crate::form::Form;
use crate::stack::deeper;
use crate::value::{Kind, Value};

/// The size of a set, if it follows from the description alone. It saturates.
pub fn exact_size(set: Value) -> Option<u64> {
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
pub fn size_bound(set: Value) -> f64 {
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

/// The number of ways to choose `k` of `n`, unless it overflows.
pub fn binomial(n: usize, k: usize) -> Option<u64> {
    let Some(others) = n.checked_sub(k) else {
        return Some(0);
    };
    (0..k.min(others)).try_fold(1, |ways: u64, picked| {
        u64::try_from(u128::from(ways) * (n - picked) as u128 / (picked + 1) as u128).ok()
    })
}
