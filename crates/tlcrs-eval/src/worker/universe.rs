//! The elements that a set variable has been seen to hold or be asked about.
//!
//! They are kept sorted, which shows that they can all be compared. So no test or edit that
//! involves only them is an error, and a key may leave out the elements that do not matter to it.

use std::cmp::Ordering::Equal;

use tlcrs_value::{Kind, Value, hash};

use crate::machine::Machine;
use crate::plan::Sieve;
use crate::table::Table;

/// The most elements that are told apart in one variable.
const MOST_ELEMENTS: usize = 1 << 15;

/// The number of the element that no set has.
pub(super) const NO_ELEMENT: u32 = 0;

pub(super) struct Universe<'p> {
    /// Those of each class.
    sieves: Vec<Vec<Sieve<'p>>>,
    elements: Vec<Member>,
    /// Whether the constants of the sieves could be added, once that has been tried.
    usable: Option<bool>,
    recent: Table<Member, { 2 * MOST_ELEMENTS }>,
    /// The elements of the set that was last taken apart, in its order, if all are known.
    pub members: Vec<Member>,
    pub is_known: bool,
    /// For each class, the sum of the terms of its members.
    pub sums: [u64; u64::BITS as usize],
    spare: Vec<Member>,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    /// It is permanent.
    element: Value,
    /// Its term in a set's hash.
    term: u64,
    pub classes: u64,
    /// Its place in the table of presence, which all the variables share.
    pub number: u32,
}

impl Default for Member {
    fn default() -> Self {
        Self { element: Value::FALSE, term: 0, classes: 0, number: NO_ELEMENT }
    }
}

impl<'p> Universe<'p> {
    pub fn new(sieves: Vec<Vec<Sieve<'p>>>) -> Self {
        Self {
            sieves,
            elements: Vec::new(),
            usable: None,
            recent: Table::default(),
            members: Vec::new(),
            is_known: false,
            sums: [0; _],
            spare: Vec::new(),
        }
    }

    /// Makes a value the one that `members`, `sums` and `present` describe, if it is a set of known
    /// elements. Returns the classes that may have changed.
    #[inline]
    pub fn take_apart(&mut self, set: Value, present: &mut Vec<bool>, machine: &mut Machine<'p>) -> u64 {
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
    fn add_constants(&mut self, present: &mut Vec<bool>, machine: &mut Machine<'p>) -> bool {
        let sieves = self.sieves.concat();
        let added = |sieve| !matches!(sieve, Sieve::Only(element) if self.member(element, present, machine).is_none());
        let usable = sieves.into_iter().all(added);
        *self.usable.insert(usable)
    }

    /// An element, unless there is no room for it or it cannot be compared with the others.
    #[inline(always)]
    pub fn member(&mut self, element: Value, present: &mut Vec<bool>, machine: &mut Machine<'p>) -> Option<Member> {
        let term = hash::element(element.hash());
        let member = self.recent.get(term);
        if member.term == term { Some(member) } else { self.meet(element, present, machine) }
    }

    #[cold]
    fn meet(&mut self, element: Value, present: &mut Vec<bool>, machine: &mut Machine<'p>) -> Option<Member> {
        // A failed comparison ends the search at an element that is not the same.
        let member = match self.elements.binary_search_by(|known| known.element.compare(element).unwrap_or(Equal)) {
            Ok(at) => self.elements[at].element.same(element).then(|| self.elements[at])?,
            Err(at) => {
                let neighbours = &self.elements[at.saturating_sub(1)..self.elements.len().min(at + 1)];
                let fits = neighbours.iter().all(|known| known.element.compare(element).is_ok());
                let element = (fits && self.elements.len() < MOST_ELEMENTS).then(|| machine.shared(element))??;
                let mut is_in =
                    |sieves: &[Sieve<'p>]| sieves.iter().any(|&sieve| lets_through(sieve, element, machine));
                let classes = self.sieves.iter().rfold(0, |classes, sieves| classes << 1 | u64::from(is_in(sieves)));
                let (term, number) = (hash::element(element.hash()), present.len() as u32);
                present.push(false);
                self.elements.insert(at, Member { element, term, classes, number });
                self.elements[at]
            }
        };
        self.recent.set(member.term, member);
        Some(member)
    }
}

/// Whether an element can matter. One for which a test fails, or takes long, can.
fn lets_through<'p>(sieve: Sieve<'p>, element: Value, machine: &mut Machine<'p>) -> bool {
    if let Sieve::Only(wanted) = sieve {
        return wanted.same(element);
    }
    let harmless = |machine: &mut Machine<'p>| match sieve {
        Sieve::Only(_) => unreachable!("that needs no evaluation"),
        Sieve::Outside(set) => machine.contains(set, element),
        Sieve::Passing { slot, slots, tests } => machine.is_blocked(tests, slots, slot, element),
        Sieve::Failing { slot, test } => machine.eval_with(test, slot, element).and_then(|value| machine.truth(value)),
    };
    machine.speculate(|machine| machine.transient(harmless)) != Some(true)
}
