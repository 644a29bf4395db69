//! Works out the terms of a lens for the current state, from which the caches' keys are summed.

use tlcrs_value::{Value, hash};

use super::entries::{Entries, RowHash};
use super::universe::{Member, NO_ELEMENT, Universe};
use crate::machine::Machine;
use crate::plan::{Aspect, Facets, Lens, NO_TERM, Path, Recipe, Term};

/// Entries that are chosen during the search stop being told apart at so many in one variable or row.
const MOST_ENTRIES: usize = 48;

pub(super) struct Keys<'p> {
    lens: Lens<'p>,
    views: Vec<View<'p>>,
    terms: Vec<u64>,
    /// For each element of a universe, whether its variable has it now.
    pub present: Vec<bool>,
    pub rows: Vec<RowHash>,
}

/// What is known of the value that a variable had last.
struct View<'p> {
    hash: u64,
    entries: Entries,
    universe: Option<Box<Universe<'p>>>,
}

/// The term of an aspect for which a whole value stands.
#[inline(always)]
fn whole(hash: u64, term: Term) -> u64 {
    hash::entry(u64::from(term), hash)
}

impl<'p> Keys<'p> {
    pub fn new(lens: &Lens<'p>) -> Self {
        let view = |facets: &Facets<'p>| View {
            hash: 0,
            entries: Entries::default(),
            universe: (facets.is_set != NO_TERM).then(|| Box::new(Universe::new(facets.sieves.clone()))),
        };
        let (views, terms) = (lens.variables.iter().map(view).collect(), vec![0; lens.terms as usize]);
        Self {
            lens: lens.clone(),
            views,
            terms,
            present: vec![false],
            rows: vec![RowHash::default(); lens.rows as usize],
        }
    }

    /// Turns to the machine's current state, which is complete.
    #[inline]
    pub fn refresh(&mut self, machine: &mut Machine<'p>) {
        if self.terms.len() > 1 {
            for variable in 0..self.views.len() {
                let value = machine.state()[variable].value().expect("the state is complete");
                if value.hash() != self.views[variable].hash {
                    self.look_at(variable, value, machine);
                }
            }
        }
    }

    #[inline(always)]
    fn look_at(&mut self, variable: usize, value: Value, machine: &mut Machine<'p>) {
        let (facets, view, terms) = (&self.lens.variables[variable], &mut self.views[variable], &mut self.terms[..]);
        let hash = value.hash();
        view.hash = hash;
        if facets.whole != NO_TERM {
            terms[facets.whole as usize] = whole(hash, facets.whole);
        }
        if !facets.entries.is_empty() || !facets.rows.is_empty() {
            view.entries.look_at(facets, value, terms, &mut self.rows);
        }
        for &(other, term) in &facets.equals {
            terms[term as usize] = value.equals(other).map_or(whole(hash, term), |equal| whole(equal.into(), !term));
        }
        if let Some(universe) = &mut view.universe {
            let touched = universe.take_apart(value, &mut self.present, machine);
            sum_classes(facets, universe, touched, hash, terms);
        }
    }

    #[inline(always)]
    pub fn key(&self, recipe: &Recipe) -> u64 {
        self.sum(recipe.seed, &recipe.terms)
    }

    #[inline(always)]
    pub fn sum(&self, start: u64, terms: &[Term]) -> u64 {
        terms.iter().fold(start, |key, &term| key.wrapping_add(self.terms[term as usize]))
    }

    /// The term of an entry with permanent keys, or where there is no room for more, of what holds it.
    pub fn choose(&mut self, variable: u32, path: Option<Path<Value>>, machine: &mut Machine<'p>) -> Term {
        let facets = &self.lens.variables[variable as usize];
        let fits =
            |entries: &[(Value, Term)], key| entries.len() < MOST_ENTRIES || entries.iter().any(|own| own.0 == key);
        let fits_row = |key, inner| match facets.rows.iter().find(|row| row.key == key) {
            Some(row) => fits(&row.entries, inner),
            None => facets.rows.len() < MOST_ENTRIES,
        };
        let term = self.lens.term(match path.map(Path::aspect) {
            Some(own @ Aspect::Inner(_, key, inner)) if fits_row(key, inner) => own,
            Some(Aspect::Inner(_, key, _) | Aspect::Entry(_, key)) if fits(&facets.entries, key) => {
                Aspect::Entry(variable, key)
            }
            _ => Aspect::Whole(variable),
        });
        if term as usize == self.terms.len() {
            self.terms.push(0);
            self.rows.resize(self.lens.rows as usize, RowHash::default());
            self.views[variable as usize].entries = Entries::default();
            let value = machine.state()[variable as usize].value().expect("the state is complete");
            self.look_at(variable as usize, value, machine);
        }
        term
    }

    /// The place in [`Keys::rows`] of a variable's entry, if any key holds only a part of that.
    pub fn row(&self, variable: u32, key: Value) -> Option<u32> {
        self.lens.variables[variable as usize].rows.iter().find(|row| row.key.same(key)).map(|row| row.number)
    }

    /// The elements of a variable, in order, if it is a set of known elements.
    #[inline]
    pub fn members(&self, variable: u32) -> Option<&[Member]> {
        let universe = self.views[variable as usize].universe.as_ref()?;
        universe.is_known.then_some(&universe.members)
    }

    /// The number under which [`Keys::present`] tells whether a variable has an element. That is
    /// [`NO_ELEMENT`] if keys hold the variable's present value in full.
    pub fn number(&mut self, variable: u32, element: Value, machine: &mut Machine<'p>) -> Option<u32> {
        match &mut self.views[variable as usize].universe {
            Some(universe) if universe.is_known => Some(universe.member(element, &mut self.present, machine)?.number),
            _ => Some(NO_ELEMENT),
        }
    }
}

#[inline(always)]
fn sum_classes(facets: &Facets, universe: &Universe, mut touched: u64, hash: u64, terms: &mut [u64]) {
    if !universe.is_known {
        return facets
            .classes
            .iter()
            .chain([&facets.is_set])
            .for_each(|&term| terms[term as usize] = whole(hash, term));
    }
    terms[facets.is_set as usize] = 0;
    while let Some(&term) = facets.classes.get(touched.trailing_zeros() as usize) {
        // Two variables can hold the same elements, so their sums must not be interchangeable.
        terms[term as usize] = whole(universe.sums[touched.trailing_zeros() as usize], !term);
        touched &= touched - 1;
    }
}
