//! Randomization.

use ahash::AHashSet;
use tlcrs_ir::Traits;
use tlcrs_value::{Value, exact_size};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

/// A probability is a whole number of these parts.
const CERTAIN: u64 = 1 << 40;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("RandomSubset", 2, subset).with(Traits::IMPURE),
    Native::strict("RandomSetOfSubsets", 3, |host, args| {
        let (average, size) = (host.natural(args[1])?, host.elements(args[2])?.len());
        if average > size {
            return Err(host.bad_argument("an average size that the set can reach", args[1]));
        }
        subsets(host, args, average as f64 / size.max(1) as f64)
    })
    .with(Traits::IMPURE),
    Native::strict("RandomSubsetSet", 3, |host, args| match args[1].as_str().and_then(|text| text.parse().ok()) {
        Some(probability @ 0.0..=1.0) => subsets(host, args, probability),
        _ => Err(host.bad_argument("a probability in a string, like \"0.25\"", args[1])),
    })
    .with(Traits::IMPURE),
];

/// A subset of the wanted size, or the whole set if it is no larger.
fn subset<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (wanted, set) = (host.natural(args[0])?, args[1]);
    let mut picked = Vec::new();
    // A set that is much larger than the sample is not listed, since few draws repeat.
    if exact_size(set).is_some_and(|size| size / 2 > wanted as u64) {
        host.allow_size(Some(wanted as u64), "elements in its sample", set)?;
        let mut seen = AHashSet::new();
        while picked.len() < wanted {
            let element = host.random_element(set)?;
            picked.extend(seen.insert(tlcrs_value::Content(element)).then_some(element));
        }
    } else {
        let mut left = host.elements(set)?.to_vec();
        while picked.len() < wanted && !left.is_empty() {
            picked.push(left.swap_remove(host.scratch().below(left.len() as u64) as usize));
        }
    }
    host.set_of(&mut picked)
}

fn subsets<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>], probability: f64) -> Res<Value<'v>> {
    let (draws, base) = (host.natural(args[0])?, host.elements(args[2])?);
    host.allow_size(Some(draws as u64), "subsets in its sample", args[2])?;
    let chance = (probability * CERTAIN as f64) as u64;
    let draw = |_| {
        let elements: Vec<_> = base.iter().copied().filter(|_| host.scratch().below(CERTAIN) < chance).collect();
        host.arena().sorted_set(&elements)
    };
    let mut drawn: Vec<_> = (0..draws).map(draw).collect();
    host.set_of(&mut drawn)
}
