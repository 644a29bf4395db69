//! The part of a key that holds a few entries of a bag, as `reply \notin DOMAIN msgs` reads one.
//!
//! Which entries a body reads follows from the rest of its key. So their keys, the *probes*, are worked out once and
//! cached under that rest. Where one cannot be, or is not [known](super::elements) to be comparable with the bag's
//! own keys, the whole bag stands in for it.

use tlcrs_eval::{Cache, Machine, Root, Statistics};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Value, hash};

use super::elements::NO_ELEMENT;
use super::keys::Keys;

#[derive(Clone, Copy)]
struct Probe<'p> {
    variable: u32,
    /// The place of its key in [`Keys::present`], or [`NO_ELEMENT`] for the whole bag.
    number: u32,
    key: Value<'p>,
}

pub(crate) struct Probes<'p> {
    /// Where those of each key begin in `all`.
    starts: Cache<'p, u32>,
    all: Vec<Probe<'p>>,
}

/// Past so many, all are forgotten.
const MOST_PROBES: usize = 1 << 17;

impl<'p: 'v, 'v> Probes<'p> {
    pub fn new(statistics: &'p Statistics) -> Self {
        Self { starts: Cache::new(Optimisations::BAGS, 1 << 16, statistics), all: Vec::new() }
    }

    /// The whole key of a body in the current state, given the rest of it and the code of its probes.
    #[inline]
    pub fn key(
        &mut self,
        rest: u64,
        code: &[(u32, Root<'p>)],
        args: &[Value<'v>],
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> u64 {
        let start = self.starts.get(rest).unwrap_or_else(|| self.add(rest, code, args, keys, machine));
        self.all[start as usize..][..code.len()].iter().fold(rest, |sum, probe| {
            let bag = machine.state()[probe.variable as usize].expect("the state is complete");
            let found = match probe.number {
                NO_ELEMENT => Some(bag),
                number => keys.present[number as usize].then(|| bag.get(probe.key).unwrap_or(bag)),
            };
            hash::entry(sum, found.map_or(0, Value::hash))
        })
    }

    #[cold]
    fn add(
        &mut self,
        rest: u64,
        code: &[(u32, Root<'p>)],
        args: &[Value<'v>],
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> u32 {
        if self.all.len() > MOST_PROBES {
            self.starts.clear();
            self.all.clear();
        }
        let start = self.all.len() as u32;
        for &(variable, root) in code {
            let key = machine.speculate(|machine| machine.value_of(&root, args)).filter(|key| !key.has_symbolic());
            let (number, key) =
                key.and_then(|key| keys.key_of_bag(variable, key, machine)).unwrap_or((NO_ELEMENT, Value::FALSE));
            self.all.push(Probe { variable, number, key });
        }
        self.starts.insert(rest, start);
        start
    }
}
