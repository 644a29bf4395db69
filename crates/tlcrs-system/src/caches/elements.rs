//! The elements that a set variable has been seen to hold or be asked about.
//!
//! They are kept sorted, which shows that they can all be compared. So no test or edit that
//! involves only them is an error, and a key may leave out the elements that do not matter to it.
//!
//! Sorting shows that only as long as the elements do not hold both typed and untyped model values: `m` sorts
//! between `a_1` and `z_1` and can be compared with both, but those cannot be with each other.

use std::cmp::Ordering::Equal;

use tlcrs_eval::{Cache, Context, Machine};
use tlcrs_ir::{ElementFilter, Optimisations};
use tlcrs_value::{Kind, Value, deeper, hash};

use crate::plan::layout::Filter;

/// The most elements that are told apart in one variable.
const MOST_ELEMENTS: usize = 1 << 15;

/// The number of the element that no set has.
pub(super) const NO_ELEMENT: u32 = 0;

pub(super) struct KnownElements<'p> {
    /// Those of each class.
    filters: Vec<Vec<Filter<'p>>>,
    elements: Vec<Member<'p>>,
    /// Whether the elements hold any untyped model value, and whether any typed one.
    model_values: [bool; 2],
    /// Whether the constants of the filters could be added, once that has been tried.
    usable: Option<bool>,
    recent: Cache<'p, Member<'p>>,
    /// The elements of the set that was last taken apart, in its order, if all are known.
    pub members: Vec<Member<'p>>,
    pub is_known: bool,
    /// For each class, the sum of the terms of its members.
    pub sums: [u64; u64::BITS as usize],
    spare: Vec<Member<'p>>,
}

#[derive(Clone, Copy)]
pub(super) struct Member<'p> {
    pub element: Value<'p>,
    /// Its term in a set's hash.
    term: u64,
    pub classes: u64,
    /// Its place in the table of presence, which all the variables share.
    pub number: u32,
}

impl Default for Member<'_> {
    fn default() -> Self {
        Self { element: Value::FALSE, term: 0, classes: 0, number: NO_ELEMENT }
    }
}

impl<'p: 'v, 'v> KnownElements<'p> {
    pub fn new(filters: Vec<Vec<Filter<'p>>>, context: &Context<'p>) -> Self {
        Self {
            filters,
            elements: Vec::new(),
            model_values: [false; 2],
            usable: (!context.optimisations.contains(Optimisations::ELEMENTS)).then_some(false),
            recent: Cache::new(Optimisations::ELEMENTS, 2 * MOST_ELEMENTS, &context.store.statistics),
            members: Vec::new(),
            is_known: false,
            sums: [0; _],
            spare: Vec::new(),
        }
    }

    /// Makes a value the one that `members`, `sums` and `present` describe, if it is a set of known
    /// elements. Returns the classes that may have changed.
    #[inline]
    pub fn update(&mut self, set: Value<'v>, present: &mut Vec<bool>, machine: &mut Machine<'p, 'v>) -> u64 {
        let was_known = self.is_known;
        self.is_known = set.kind() == Kind::Set && self.usable.unwrap_or_else(|| self.add_constants(present, machine));
        let mut old = std::mem::replace(&mut self.members, std::mem::take(&mut self.spare));
        let (mut rest, mut touched) = (&old[..], 0);
        // States that follow each other have nearly the same set, so both are gone through together.
        for &element in if self.is_known { set.items() } else { &[] } {
            if let [kept, later @ ..] = rest
                && kept.element == element
            {
                self.members.push(*kept);
                rest = later;
                continue;
            }
            let Some(member) = self.member(element, present, machine) else {
                self.is_known = false;
                break;
            };
            if present[member.number as usize] {
                while let Some(gone) = rest.split_off_first().filter(|other| other.number != member.number) {
                    touched |= self.count::<false>(gone, present);
                }
            } else {
                touched |= self.count::<true>(&member, present);
            }
            self.members.push(member);
        }
        rest.iter().for_each(|gone| touched |= self.count::<false>(gone, present));
        old.clear();
        self.spare = old;
        if was_known && self.is_known { touched } else { u64::MAX }
    }

    /// Counts a member in or out, and returns its classes.
    #[inline(always)]
    fn count<const IN: bool>(&mut self, member: &Member, present: &mut [bool]) -> u64 {
        present[member.number as usize] = IN;
        let (shift, mut classes) = (if IN { member.term } else { member.term.wrapping_neg() }, member.classes);
        while classes != 0 {
            let sum = &mut self.sums[classes.trailing_zeros() as usize];
            *sum = sum.wrapping_add(shift);
            classes &= classes - 1;
        }
        member.classes
    }

    #[cold]
    fn add_constants(&mut self, present: &mut Vec<bool>, machine: &mut Machine<'p, 'v>) -> bool {
        let filters = self.filters.concat();
        let added = |(filter, _)| !matches!(filter, ElementFilter::Only(element) if self.member(element, present, machine).is_none());
        let usable = filters.into_iter().all(added);
        *self.usable.insert(usable)
    }

    /// An element, unless there is no room for it or it cannot be compared with the others.
    #[inline(always)]
    pub fn member(
        &mut self,
        element: Value<'v>,
        present: &mut Vec<bool>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<Member<'p>> {
        self.recent.get(hash::element(element.hash())).or_else(|| self.find_or_add(element, present, machine))
    }

    #[cold]
    fn find_or_add(
        &mut self,
        element: Value<'v>,
        present: &mut Vec<bool>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<Member<'p>> {
        // A failed comparison ends the search at an element that is not the same.
        let member = match self.elements.binary_search_by(|known| known.element.compare(element).unwrap_or(Equal)) {
            Ok(at) => self.elements[at].element.same(element).then(|| self.elements[at])?,
            Err(at) => {
                let neighbours = &self.elements[at.saturating_sub(1)..self.elements.len().min(at + 1)];
                let fits = neighbours.iter().all(|known| known.element.compare(element).is_ok());
                let mut model_values = self.model_values;
                note_model_values(element, &mut model_values);
                let fits = fits && model_values != [true; 2] && self.elements.len() < MOST_ELEMENTS;
                let element = fits.then(|| machine.shared(element))??;
                self.model_values = model_values;
                let mut is_in =
                    |filters: &[Filter<'p>]| filters.iter().any(|filter| can_matter(filter, element, machine));
                let classes = self.filters.iter().rfold(0, |classes, filters| classes << 1 | u64::from(is_in(filters)));
                let (term, number) = (hash::element(element.hash()), present.len() as u32);
                present.push(false);
                self.elements.insert(at, Member { element, term, classes, number });
                self.elements[at]
            }
        };
        self.recent.insert(member.term, member);
        Some(member)
    }
}

fn note_model_values(value: Value, found: &mut [bool; 2]) {
    if value.kind() == Kind::Model {
        found[usize::from(!value.is_untyped())] = true;
    } else if !value.is_scalar() {
        let parts = value.items().iter().copied().chain(value.map_domain());
        parts.for_each(|part| deeper(|| note_model_values(part, found)));
    }
}

/// Whether an element can matter. One for which a test fails, or takes long, can.
fn can_matter<'p: 'v, 'v>(filter: &Filter<'p>, element: Value<'p>, machine: &mut Machine<'p, 'v>) -> bool {
    let is_harmless = |machine: &mut Machine<'p, 'v>| match filter {
        (ElementFilter::Only(wanted), _) => Ok(!wanted.same(element)),
        (ElementFilter::Outside(set), _) => machine.contains(*set, element),
        // An action takes every branch of its tests, so none of those may fail or get through.
        (ElementFilter::Passing(..), Some(tests)) => machine.walk_root(tests, &[element], &mut |_, _| Ok(false)),
        (ElementFilter::Failing(..), Some(body)) => machine.truth_of(body, &[element]),
        (ElementFilter::Passing(..) | ElementFilter::Failing(..), None) => Ok(false),
    };
    machine.speculate(is_harmless) != Some(true)
}
