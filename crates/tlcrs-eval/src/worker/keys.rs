//! Makes the keys of caches from the aspects of the current state.

use tlcrs_value::{Kind, Value, hash};

use crate::machine::Machine;
use crate::plan::{Aspect, Plan, Recipe, Sieve};
use crate::table::Table;

/// The most elements that are told apart in one variable.
const MOST_ELEMENTS: usize = 1 << 15;

pub(super) struct Keys<'s, 'p> {
    sets: Vec<Universe<'s, 'p>>,
}

/// The elements that a variable has been seen to hold or be asked about. They are sorted, which
/// shows that they can all be compared: no test or edit that involves only them is an error.
struct Universe<'s, 'p> {
    sieves: &'s [(u64, Sieve<'p>)],
    elements: Vec<(Value, u64)>,
    /// Whether the constants of the sieves could be added, once that has been tried.
    usable: Option<bool>,
    recent: Table<Member, { 4 * MOST_ELEMENTS }>,
    /// The hash of the set that was last taken apart, and its elements if all of them are known.
    set: Option<(u64, bool)>,
    members: Vec<Member>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    /// Its term in a set's hash.
    term: u64,
    /// The recipes to which it matters.
    classes: u64,
}

impl<'s, 'p> Keys<'s, 'p> {
    pub fn new(plan: &'s Plan<'p>) -> Self {
        let universe = |sieves: &'s Vec<_>| Universe {
            sieves,
            elements: Vec::new(),
            usable: None,
            recent: Table::default(),
            set: None,
            members: Vec::new(),
        };
        Self { sets: plan.sieves.iter().map(universe).collect() }
    }

    #[inline(always)]
    pub fn key(&mut self, recipe: &Recipe, machine: &mut Machine<'p>) -> u64 {
        let mut key = recipe.seed;
        for &(aspect, salt) in &recipe.aspects {
            let value = machine.state()[aspect.variable() as usize].value().expect("an expanded state is complete");
            let part = match aspect {
                Aspect::Whole(_) => None,
                // An edit names its entry by position.
                Aspect::Entry(_, key) => {
                    value.slot(key).map(|at| value.items()[at].hash() ^ (at as u64 + 2).wrapping_mul(salt))
                }
                Aspect::Equals(_, other) => {
                    value.equals(other).ok().map(|equal| u64::from(equal) ^ salt.rotate_left(32))
                }
                Aspect::Members(variable) => self.sets[variable as usize].sum(value, recipe.class, machine),
            };
            key = key.wrapping_add(hash::mix(part.unwrap_or_else(|| value.hash()) ^ salt));
        }
        key
    }

    /// Whether a permanent element can be compared with all that a key takes for granted of a set.
    pub fn knows(&mut self, variable: u32, element: Value, machine: &mut Machine<'p>) -> bool {
        self.sets[variable as usize].member(element, machine).is_some()
    }
}

impl<'p> Universe<'_, 'p> {
    /// A hash of those of a set's elements that are in a class.
    #[inline]
    fn sum(&mut self, set: Value, class: u64, machine: &mut Machine<'p>) -> Option<u64> {
        let known = match self.set {
            Some((hash, known)) if hash == set.hash() => known,
            _ => self.take_apart(set, machine),
        };
        let term = |member: &Member| member.term * u64::from(member.classes & class != 0);
        known.then(|| if class == 0 { 0 } else { self.members.iter().map(term).fold(0, u64::wrapping_add) })
    }

    #[inline(never)]
    fn take_apart(&mut self, set: Value, machine: &mut Machine<'p>) -> bool {
        if self.usable.is_none() {
            let mut constants = self.sieves.iter().filter_map(|(_, sieve)| match sieve {
                Sieve::Only(element) => Some(*element),
                Sieve::Tests { .. } => None,
            });
            self.usable = Some(constants.all(|element| self.member(element, machine).is_some()));
        }
        self.members.clear();
        let mut add = |&element: &Value| self.member(element, machine).map(|member| self.members.push(member));
        let known = set.kind() == Kind::Set && set.items().iter().all(|element| add(element).is_some());
        let known = known && self.usable == Some(true);
        self.set = Some((set.hash(), known));
        known
    }

    #[inline(always)]
    fn member(&mut self, element: Value, machine: &mut Machine<'p>) -> Option<Member> {
        let term = hash::element(element.hash());
        let member = self.recent.get(term);
        if member.term == term { Some(member) } else { self.meet(element, term, machine) }
    }

    #[cold]
    fn meet(&mut self, element: Value, term: u64, machine: &mut Machine<'p>) -> Option<Member> {
        let mut comparable = true;
        let found = self.elements.binary_search_by(|&(known, _)| {
            known.compare(element).unwrap_or_else(|_| {
                comparable = false;
                std::cmp::Ordering::Equal
            })
        });
        let classes = match found {
            Ok(at) => comparable.then(|| self.elements[at].1)?,
            Err(at) => {
                let element = machine.shared(element).filter(|_| self.elements.len() < MOST_ELEMENTS)?;
                let passed = self.sieves.iter().filter(|(_, sieve)| match *sieve {
                    Sieve::Only(wanted) => wanted.same(element),
                    Sieve::Tests { slot, slots, tests } => machine.may_pass(tests, slots, slot, element),
                });
                let classes = passed.fold(0, |classes, (class, _)| classes | class);
                self.elements.insert(at, (element, classes));
                classes
            }
        };
        self.recent.set(term, Member { term, classes });
        Some(Member { term, classes })
    }
}
