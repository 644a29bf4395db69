//! Cartesian products and sets of functions, listed in full.

use crate::fault::{Fault, Result};
use crate::value::Value;

/// A set with more elements counts as one that cannot be listed.
pub const MOST_ELEMENTS: usize = 5_000;

/// Each way to take one element of every set. The last varies fastest.
pub fn product(sets: &[Value]) -> Result<Vec<Vec<Value>>> {
    let sets: Vec<_> = sets.iter().map(Value::as_set).collect::<Result<_>>()?;
    if sets.iter().map(|set| set.len()).fold(1, usize::saturating_mul) > MOST_ELEMENTS {
        return Err(Fault::Unlistable);
    }
    let mut rows = vec![Vec::new()];
    for set in sets {
        let longer = |row: &Vec<Value>| set.iter().map(|last| [row, std::slice::from_ref(last)].concat()).collect();
        rows = rows.iter().flat_map::<Vec<_>, _>(longer).collect();
    }
    Ok(rows)
}

/// The functions that take each of these keys to an element of its set.
pub fn functions(ranges: Vec<(Value, Value)>) -> Result<Value> {
    let (keys, sets): (Vec<_>, Vec<_>) = ranges.into_iter().unzip();
    Value::set(product(&sets)?.into_iter().map(|results| Value::function(keys.iter().cloned().zip(results))))
}
