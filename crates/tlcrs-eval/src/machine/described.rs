//! Equality of sets that are too large to list, where it follows from their descriptions.

use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Form, Kind, Value, deeper};

use super::core::Machine;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Whether two symbolic sets are equal, if their parts decide that.
    pub(crate) fn equal_descriptions(&mut self, a: Value<'v>, b: Value<'v>) -> Res<Option<bool>> {
        use Form::{Functions, PowerSet, Product, Sequences};
        let (Some(ours), Some(theirs)) = (a.form(), b.form()) else {
            return Ok(None);
        };
        let mut equal = |a, b| deeper(|| self.equal(a, b));
        Ok(Some(match (ours, theirs) {
            (PowerSet, PowerSet) | (Sequences, Sequences) => equal(a.items()[0], b.items()[0])?,
            // Two sets of functions that are both empty are equal, whatever their domains.
            _ if !is_inhabited(a) || !is_inhabited(b) => return Ok(None),
            (Functions, Functions) => equal(a.items()[0], b.items()[0])? && equal(a.items()[1], b.items()[1])?,
            (Functions | Product, Functions | Product) => {
                let ((our_domain, ours), (their_domain, theirs)) = (self.ranges(a)?, self.ranges(b)?);
                let mut same = self.equal(our_domain, their_domain)?;
                for (ours, theirs) in ours.into_iter().zip(theirs) {
                    same = same && deeper(|| self.equal(ours, theirs))?;
                }
                same
            }
            _ => return Ok(None),
        }))
    }

    /// The domain that the functions of a set share, and the set of results at each point of it.
    fn ranges(&mut self, functions: Value<'v>) -> Res<(Value<'v>, Vec<Value<'v>>)> {
        Ok(match *functions.items() {
            [from, to] => {
                let domain = self.listed(from)?;
                (domain, vec![to; domain.items().len()])
            }
            _ => {
                let factors = functions.items()[0];
                (self.arena.domain(factors), factors.items().to_vec())
            }
        })
    }
}

/// Whether a set is known to have an element.
fn is_inhabited(set: Value) -> bool {
    use Form::*;
    deeper(|| match (set.form(), set.items()) {
        (None, elements) => set.kind() == Kind::Set && !elements.is_empty(),
        (Some(Nat | Int | Real | Strings | Any | Interval | PowerSet | Sequences | Listed), _) => true,
        (Some(Functions), &[_, range]) => is_inhabited(range),
        (Some(Product), [factors]) => factors.items().iter().copied().all(is_inhabited),
        (Some(Union), [sets]) => sets.items().iter().copied().any(is_inhabited),
        _ => false,
    })
}
