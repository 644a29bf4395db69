//! Randomization.

use ahash::AHashSet;
use tlcrs_value::Value;

use super::Native;
use crate::facts::Traits;
use crate::machine::{Machine, Res, exact_size};

/// A probability is a whole number of these parts.
const CERTAIN: u64 = 1 << 40;

pub(super) const NATIVES: &[Native] = &[
    Native::strict("RandomSubset", 2, subset).with(Traits::IMPURE),
    Native::strict("RandomSetOfSubsets", 3, |machine, args| {
        let (average, size) = (machine.natural(args[1])?, machine.elements(args[2])?.len());
        if average > size {
            return Err(machine.bad_argument("an average size that the set can reach", args[1]));
        }
        subsets(machine, args, average as f64 / size.max(1) as f64)
    })
    .with(Traits::IMPURE),
    Native::strict("RandomSubsetSet", 3, |machine, args| match args[1].as_str().and_then(|text| text.parse().ok()) {
        Some(probability @ 0.0..=1.0) => subsets(machine, args, probability),
        _ => Err(machine.bad_argument("a probability in a string, like \"0.25\"", args[1])),
    })
    .with(Traits::IMPURE),
];

/// A subset of the wanted size, or the whole set if it is no larger.
fn subset(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (wanted, set) = (machine.natural(args[0])?, args[1]);
    let mut picked = Vec::new();
    // A set that is much larger than the sample is not listed, since few draws repeat.
    if exact_size(set).is_some_and(|size| size / 2 > wanted as u64) {
        machine.allow_size(Some(wanted as u64), "elements in its sample", set)?;
        let mut seen = AHashSet::new();
        while picked.len() < wanted {
            let element = machine.random_element(set)?;
            picked.extend(seen.insert(tlcrs_value::Content(element)).then_some(element));
        }
    } else {
        let mut left = machine.elements(set)?.to_vec();
        while picked.len() < wanted && !left.is_empty() {
            picked.push(left.swap_remove(machine.scratch.below(left.len() as u64) as usize));
        }
    }
    machine.set_of(&mut picked)
}

fn subsets(machine: &mut Machine, args: &[Value], probability: f64) -> Res<Value> {
    let (draws, base) = (machine.natural(args[0])?, machine.elements(args[2])?);
    machine.allow_size(Some(draws as u64), "subsets in its sample", args[2])?;
    let chance = (probability * CERTAIN as f64) as u64;
    let draw = |_| {
        let elements: Vec<_> = base.iter().copied().filter(|_| machine.scratch.below(CERTAIN) < chance).collect();
        machine.arena.sorted_set(&elements)
    };
    let mut drawn: Vec<_> = (0..draws).map(draw).collect();
    machine.set_of(&mut drawn)
}
