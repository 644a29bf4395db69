//! The key of one round of a loop, which holds the entries that follow from the round's element.

use tlcrs_value::{Value, hash};

use super::keys::Keys;
use crate::machine::Machine;
use crate::plan::{Chosen, NO_TERM, Path, Recipe, Term};
use crate::table::Table;

/// The terms of those entries, for each loop and element.
#[derive(Default)]
pub(super) struct Choices(Table<Choice, { 1 << 14 }>);

#[derive(Clone, Copy, Default)]
struct Choice {
    /// A hash of the loop and the element.
    seed: u64,
    /// Nothing if there are too many.
    terms: Option<[Term; 9]>,
}

impl Choices {
    /// What an element adds to the key of a round with this recipe, unless it reads too many entries.
    #[inline(always)]
    pub fn key<'p>(
        &mut self,
        recipe: &Recipe,
        chosen: &Chosen<'p>,
        element: Value,
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p>,
    ) -> Option<u64> {
        let seed = hash::entry(recipe.seed, element.hash());
        let mut choice = self.0.get(seed);
        if choice.seed != seed {
            let mut choose = |splits_rows| choose(chosen, element, splits_rows, keys, machine);
            choice = Choice { seed, terms: choose(true).or_else(|| choose(false)) };
            self.0.set(seed, choice);
        }
        Some(keys.sum(seed, &choice.terms?))
    }
}

/// The terms of the entries that a round reads, if they are few enough. A row may take one or several.
#[cold]
fn choose<'p, const N: usize>(
    chosen: &Chosen<'p>,
    element: Value,
    splits_rows: bool,
    keys: &mut Keys<'p>,
    machine: &mut Machine<'p>,
) -> Option<[Term; N]> {
    let mut terms = [NO_TERM; N];
    for &Path { variable, key, inner } in &chosen.paths {
        let mut value = |key| {
            let key = machine.speculate(|machine| machine.eval_with(key, chosen.slot, element));
            key.filter(|key| !key.is_loose()).and_then(|key| machine.shared(key))
        };
        let path = value(key).map(|key| Path { variable, key, inner: inner.filter(|_| splits_rows).and_then(value) });
        let term = keys.choose(variable, path, machine);
        *terms.iter_mut().find(|own| [term, NO_TERM].contains(own))? = term;
    }
    Some(terms)
}
