//! Trying the choices of an action in a random order, as `-generate` does.
//!
//! Every choice is tried before a walk gives up, so an action without a step is really disabled.

use std::marker::PhantomData;

use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Form, Frame, Value, Within, deeper, exact_size, size_bound};

use super::binders::Bound;
use super::core::Machine;
use super::enumerate::Visit;

/// Larger sets are not shuffled. Elements are drawn from them, which needs no listing.
const LARGEST_SHUFFLE: u64 = 256;
/// After so many draws that lead nowhere, the set is gone through in order.
const MOST_DRAWS: u64 = 1 << 16;

/// The set that a difference, a filter or an intersection takes its elements from.
fn base_of(set: Value) -> Option<Value> {
    match (set.form()?, set.items()) {
        (Form::Intersection, &[a, b]) => Some(if size_bound(a) <= size_bound(b) { a } else { b }),
        (Form::Difference, &[base, _]) | (Form::Filter, &[_, base]) => Some(base),
        _ => None,
    }
}

fn size_to_draw_from(set: Value) -> Option<u64> {
    std::iter::successors(Some(set), |&set| base_of(set)).last().and_then(exact_size)
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Visits the items in a random order, and says whether it reached the end.
    pub(crate) fn each_shuffled<T: Copy>(
        &mut self,
        items: &[T],
        mut visit: impl for<'s> FnMut(&mut Machine<'p, 's>, T, Within<'s, 'v>) -> Res<bool>,
    ) -> Res<bool> {
        let mut untried = items.to_vec();
        while !untried.is_empty() {
            let item = untried.swap_remove(self.scratch.below(untried.len() as u64) as usize);
            if !self.scope(|machine, within| visit(machine, item, within))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// [`Machine::each`] in a random order. An element may be visited more than once.
    pub(crate) fn each_at_random(&mut self, set: Value<'v>, visit: Visit<'_, 'p, 'v>) -> Res<bool> {
        let Some(size) = size_to_draw_from(set).filter(|&size| size > LARGEST_SHUFFLE) else {
            let elements = self.elements(set)?;
            return self.each_shuffled(elements, |machine, element, within| visit(machine, element, within));
        };
        for _ in 0..size.min(MOST_DRAWS) {
            if !self.scope(|machine, within| {
                machine.draw(set)?.map_or(Ok(true), |element| visit(machine, element, within))
            })? {
                return Ok(false);
            }
        }
        self.each(set, visit)
    }

    /// A random element of the set that this one is cut out of, if this one has it too.
    fn draw(&mut self, set: Value<'v>) -> Res<Option<Value<'v>>> {
        let Some(base) = base_of(set) else {
            return self.random_element(set).map(Some);
        };
        let Some(element) = deeper(|| self.draw(base))? else {
            return Ok(None);
        };
        Ok(self.contains(set, element)?.then_some(element))
    }

    /// [`Machine::each_binding`] in a random order.
    pub(crate) fn each_binding_at_random(
        &mut self,
        bounds: &[Bound<'p>],
        frame: Frame<'v>,
        visit: &mut dyn for<'s> FnMut(&mut Machine<'p, 's>, Within<'s, 'v>) -> Res<bool>,
    ) -> Res<bool> {
        let [bound, rest @ ..] = bounds else {
            return visit(self, PhantomData);
        };
        let set = self.domain_of(bound, frame)?;
        self.each_at_random(set, &mut |machine, element, _| {
            machine.with_bound(bound, element, frame, |m| {
                m.each_binding_at_random(rest, frame, &mut |m, _| visit(m, PhantomData))
            })
        })
    }
}
