//! The key of a loop's body for one element, which holds the entries that follow from that element.
//!
//! For `\E m \in msgs : … clock[m.to] …` that is `m` itself and the term of `clock[m.to]`. Which terms an
//! element needs is cached, since the keys of those entries read nothing but the element.

use tlcrs_eval::{Cache, Machine, Statistics};
use tlcrs_ir::{Optimisations, Path};
use tlcrs_value::{Value, hash};

use super::keys::Keys;
use crate::plan::layout::{LoopKey, NO_TERM, Term};

/// The terms of an element's entries up to the first [`NO_TERM`], or nothing if there are too many.
/// They are short so that an entry of the cache takes half a cache line.
type Terms = Option<[u16; 11]>;

pub(crate) struct LoopKeys<'p>(Cache<'p, Terms>);

impl<'p: 'v, 'v> LoopKeys<'p> {
    pub fn new(statistics: &'p Statistics) -> Self {
        Self(Cache::new(Optimisations::SUCCESSOR_PARTS, 1 << 14, statistics))
    }

    /// What an element adds to the shared part of the key, unless it reads too many entries.
    #[inline(always)]
    pub fn of(
        &mut self,
        key: &LoopKey<'p>,
        element: Value<'v>,
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<u64> {
        let seed = hash::entry(key.shared.seed, element.hash());
        let terms = self.0.get(seed).unwrap_or_else(|| {
            let terms = terms(key, element, true, keys, machine).or_else(|| terms(key, element, false, keys, machine));
            self.0.insert(seed, terms);
            terms
        });
        Some(keys.sum(seed, terms?.into_iter().map(Term::from).take_while(|&term| term != NO_TERM)))
    }
}

/// Unless it `splits_rows`, one term stands for all the entries of a row.
#[cold]
fn terms<'p: 'v, 'v>(
    key: &LoopKey<'p>,
    element: Value<'v>,
    splits_rows: bool,
    keys: &mut Keys<'p>,
    machine: &mut Machine<'p, 'v>,
) -> Terms {
    let mut terms = [0; _];
    for &Path { variable, key, inner } in &key.dependent {
        let mut value = |key| {
            let key = machine.speculate(|machine| machine.value_of(&key, &[element]));
            key.filter(|key| !key.has_symbolic()).and_then(|key| machine.shared(key))
        };
        let path = value(key).map(|key| Path { variable, key, inner: inner.filter(|_| splits_rows).and_then(value) });
        let term = u16::try_from(keys.add_term(variable, path, machine)).ok()?;
        *terms.iter_mut().find(|own| [term, 0].contains(own))? = term;
    }
    Some(terms)
}
