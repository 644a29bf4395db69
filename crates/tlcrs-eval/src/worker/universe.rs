//! The elements that a set variable has been seen to hold or be asked about.
//!
//! They are kept sorted, which shows that they can all be compared. So no test or edit that
//! involves only them is an error, and a key may leave out the elements that do not matter to it.

use std::cmp::Ordering;

use tlcrs_value::{Kind, Value, hash};

use crate::machine::Machine;
use crate::plan::Sieve;
use crate::table::Table;

/// The most elements that are told apart in one variable.
const MOST_ELEMENTS: usize = 1 << 15;

/// The number of the element that no set has.
pub(super) const NO_ELEMENT: u32 = 0;

pub(super) struct Universe<'p> {
    sieves: Vec<(u64, Sieve<'p>)>,
    elements: Vec<(Value, Member)>,
    /// Whether the constants of the sieves could be added, once that has been tried.
    usable: Option<bool>,
    recent: Table<Member, { 4 * MOST_ELEMENTS }>,
    /// The elements of the set that was last taken apart, in its order, if all are known.
    pub members: Vec<Member>,
    pub is_known: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    /// Its term in a set's hash.
    pub term: u64,
    pub classes: u64,
    /// Its place in the table of presence, which all the variables share.
    pub number: u32,
}

impl<'p> Universe<'p> {
    pub fn new(sieves: Vec<(u64, Sieve<'p>)>) -> Self {
        let recent = Table::default();
        Self { sieves, elements: Vec::new(), usable: None, recent, members: Vec::new(), is_known: false }
    }

    /// Makes a value the one that `members` and `present` describe, if it is a set of known elements.
    #[inline]
    pub fn take_apart(&mut self, set: Value, present: &mut Vec<bool>, machine: &mut Machine<'p>) {
        self.members.drain(..).for_each(|member| present[member.number as usize] = false);
        self.is_known = set.kind() == Kind::Set && self.usable.unwrap_or_else(|| self.add_constants(present, machine));
        if self.is_known {
            for &element in set.items() {
                let Some(member) = self.member(element, present, machine) else {
                    self.is_known = false;
                    return;
                };
                present[member.number as usize] = true;
                self.members.push(member);
            }
        }
    }

    #[cold]
    fn add_constants(&mut self, present: &mut Vec<bool>, machine: &mut Machine<'p>) -> bool {
        let sieves = self.sieves.clone();
        let added =
            |(_, sieve)| !matches!(sieve, Sieve::Only(element) if self.member(element, present, machine).is_none());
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
        let member =
            match self.elements.binary_search_by(|(known, _)| known.compare(element).unwrap_or(Ordering::Equal)) {
                Ok(at) => self.elements[at].0.same(element).then(|| self.elements[at].1)?,
                Err(at) => {
                    let neighbours = &self.elements[at.saturating_sub(1)..self.elements.len().min(at + 1)];
                    let fits = neighbours.iter().all(|(known, _)| known.compare(element).is_ok());
                    let element = (fits && self.elements.len() < MOST_ELEMENTS).then(|| machine.shared(element))??;
                    let passed = self.sieves.iter().filter(|(_, sieve)| lets_through(*sieve, element, machine));
                    let classes = passed.fold(0, |classes, (class, _)| classes | class);
                    let member = Member { term: hash::element(element.hash()), classes, number: present.len() as u32 };
                    present.push(false);
                    self.elements.insert(at, (element, member));
                    member
                }
            };
        self.recent.set(member.term, member);
        Some(member)
    }
}

/// Whether an element can matter. One for which a test fails, or takes long, can.
fn lets_through<'p>(sieve: Sieve<'p>, element: Value, machine: &mut Machine<'p>) -> bool {
    let harmless = |machine: &mut Machine<'p>| match sieve {
        Sieve::Only(wanted) => Ok(!wanted.same(element)),
        Sieve::Outside(set) => machine.contains(set, element),
        Sieve::Passing { slot, slots, tests } => machine.is_blocked(tests, slots, slot, element),
        Sieve::Failing { slot, test } => machine.eval_with(test, slot, element).and_then(|value| machine.truth(value)),
    };
    machine.speculate(|machine| machine.transient(harmless)) != Some(true)
}
