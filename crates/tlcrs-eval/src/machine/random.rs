//! Trying the choices of an action in a random order, as `-generate` does.
//!
//! Every choice is tried before a walk gives up, so an action without a step is really disabled.

use tlcrs_value::{Form, Value, deeper};

use super::enumerate::{Visit, exact_size, size_bound};
use super::{Frame, Machine, Res};
use crate::code::Bound;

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

impl<'p> Machine<'p> {
    /// Visits the items in a random order, and says whether it reached the end.
    pub(super) fn each_shuffled<T: Copy>(
        &mut self,
        items: &[T],
        mut visit: impl FnMut(&mut Self, T) -> Res<bool>,
    ) -> Res<bool> {
        let mut untried = items.to_vec();
        while !untried.is_empty() {
            let item = untried.swap_remove(self.scratch.below(untried.len() as u64) as usize);
            if !self.transient(|machine| visit(machine, item))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// [`Machine::each`] in a random order. An element may be visited more than once.
    pub(super) fn each_at_random(&mut self, set: Value, visit: Visit<'_, 'p>) -> Res<bool> {
        let Some(size) = size_to_draw_from(set).filter(|&size| size > LARGEST_SHUFFLE) else {
            let elements = self.elements(set)?;
            return self.each_shuffled(elements, visit);
        };
        for _ in 0..size.min(MOST_DRAWS) {
            if !self.transient(|machine| machine.draw(set)?.map_or(Ok(true), |element| visit(machine, element)))? {
                return Ok(false);
            }
        }
        self.each(set, visit)
    }

    /// A random element of the set that this one is cut out of, if this one has it too.
    fn draw(&mut self, set: Value) -> Res<Option<Value>> {
        let Some(base) = base_of(set) else {
            return self.random_element(set).map(Some);
        };
        let Some(element) = deeper(|| self.draw(base))? else {
            return Ok(None);
        };
        Ok(self.contains(set, element)?.then_some(element))
    }

    /// [`Machine::each_binding`] in a random order.
    pub(super) fn each_binding_at_random(
        &mut self,
        bounds: &[Bound<'p>],
        frame: Frame,
        visit: &mut dyn FnMut(&mut Self) -> Res<bool>,
    ) -> Res<bool> {
        let [bound, rest @ ..] = bounds else {
            return visit(self);
        };
        let set = self.domain_of(bound, frame)?;
        self.each_at_random(set, &mut |machine, element| {
            machine.bind(bound, element, frame)?;
            machine.each_binding_at_random(rest, frame, visit)
        })
    }
}
