//! Works out the terms of a layout for the current state, from which the caches' keys are summed.

use std::ops::Range;

use tlcrs_eval::{Context, Machine};
use tlcrs_ir::{Path, Projection};
use tlcrs_value::{Kind, Value, hash};

use super::elements::{KnownElements, NO_ELEMENT};
use super::entries::{Entries, RowHash};
use crate::plan::layout::{KeyLayout, KeySpec, NO_TERM, Term, VariableTerms};

/// Entries that are chosen during the search stop being told apart at so many in one variable or row.
const MOST_ENTRIES: usize = 48;

pub(crate) struct Keys<'p> {
    layout: KeyLayout<'p>,
    last_values: Vec<LastValue<'p>>,
    terms: Vec<u64>,
    /// For each element of a set's [`KnownElements`], whether its variable has it now.
    pub(super) present: Vec<bool>,
    pub(super) rows: Vec<RowHash>,
}

/// What is known of the value that a variable had last.
struct LastValue<'p> {
    hash: u64,
    entries: Entries,
    elements: Option<Box<KnownElements<'p>>>,
    /// For a bag: the keys that it has had, and the hash of its last domain.
    keys: Option<Box<(KnownElements<'p>, u64)>>,
}

/// The term of a projection for which a whole value stands.
#[inline(always)]
fn whole(hash: u64, term: Term) -> u64 {
    hash::entry(u64::from(term), hash)
}

impl<'p: 'v, 'v> Keys<'p> {
    pub fn new(layout: &KeyLayout<'p>, context: &Context<'p>) -> Self {
        let last = |own_terms: &VariableTerms<'p>| LastValue {
            hash: 0,
            entries: Entries::default(),
            elements: (own_terms.is_set != NO_TERM)
                .then(|| Box::new(KnownElements::new(own_terms.filters.clone(), context))),
            keys: (own_terms.is_bag != NO_TERM).then(|| Box::new((KnownElements::new(Vec::new(), context), 0))),
        };
        let (last_values, terms) = (layout.variables.iter().map(last).collect(), vec![0; layout.terms as usize]);
        Self {
            layout: layout.clone(),
            last_values,
            terms,
            present: vec![false],
            rows: vec![RowHash::default(); layout.rows as usize],
        }
    }

    /// Turns to the machine's current state, which is complete.
    #[inline]
    pub fn refresh(&mut self, machine: &mut Machine<'p, 'v>) {
        if self.terms.len() > 1 {
            for variable in 0..self.last_values.len() {
                let value = machine.state()[variable].expect("the state is complete");
                if value.hash() != self.last_values[variable].hash {
                    self.update(variable, value, machine);
                }
            }
        }
    }

    /// Turns to another value of one variable.
    #[inline(always)]
    pub fn update(&mut self, variable: usize, value: Value<'v>, machine: &mut Machine<'p, 'v>) {
        let (own_terms, last, terms) =
            (&self.layout.variables[variable], &mut self.last_values[variable], &mut self.terms[..]);
        let hash = value.hash();
        last.hash = hash;
        if own_terms.whole != NO_TERM {
            terms[own_terms.whole as usize] = whole(hash, own_terms.whole);
        }
        if !own_terms.entries.is_empty() || !own_terms.rows.is_empty() {
            last.entries.update(own_terms, value, terms, &mut self.rows);
        }
        for &(other, term) in &own_terms.equals {
            terms[term as usize] = value.equals(other).map_or(whole(hash, term), |equal| whole(equal.into(), !term));
        }
        if let Some(elements) = &mut last.elements {
            let touched = elements.update(value, &mut self.present, machine);
            sum_classes(own_terms, elements, touched, hash, terms);
        }
        if own_terms.length != NO_TERM {
            let length = (value.kind() == Kind::Tuple).then(|| whole(value.items().len() as u64, !own_terms.length));
            terms[own_terms.length as usize] = length.unwrap_or_else(|| whole(hash, own_terms.length));
        }
        if let Some((keys, last_domain)) = last.keys.as_deref_mut() {
            let domain = if value.is_function() { machine.arena.domain(value) } else { Value::FALSE };
            if domain.hash() != std::mem::replace(last_domain, domain.hash()) {
                keys.update(domain, &mut self.present, machine);
            }
            terms[own_terms.is_bag as usize] = if keys.is_known { 0 } else { whole(hash, own_terms.is_bag) };
        }
    }

    #[inline(always)]
    pub fn key(&self, spec: &KeySpec) -> u64 {
        self.sum(spec.seed, spec.terms.iter().copied())
    }

    #[inline(always)]
    pub fn sum(&self, start: u64, terms: impl Iterator<Item = Term>) -> u64 {
        terms.fold(start, |key, term| key.wrapping_add(self.terms[term as usize]))
    }

    /// The term of an entry with these keys, or where there is no room for more, of what holds it.
    pub(super) fn add_term(
        &mut self,
        variable: u32,
        path: Option<Path<Value<'p>>>,
        machine: &mut Machine<'p, 'v>,
    ) -> Term {
        let own_terms = &self.layout.variables[variable as usize];
        let fits =
            |entries: &[(Value<'p>, Term)], key| entries.len() < MOST_ENTRIES || entries.iter().any(|own| own.0 == key);
        let fits_row = |key, inner| match own_terms.rows.iter().find(|row| row.key == key) {
            Some(row) => fits(&row.entries, inner),
            None => own_terms.rows.len() < MOST_ENTRIES,
        };
        let projection = |Path { key, inner, .. }| {
            inner.map_or(Projection::Entry(variable, key), |inner| Projection::Inner(variable, key, inner))
        };
        let term = self.layout.term(match path.map(projection) {
            Some(own @ Projection::Inner(_, key, inner)) if fits_row(key, inner) => own,
            Some(Projection::Inner(_, key, _) | Projection::Entry(_, key)) if fits(&own_terms.entries, key) => {
                Projection::Entry(variable, key)
            }
            _ => Projection::Whole(variable),
        });
        if term as usize == self.terms.len() {
            self.terms.push(0);
            self.rows.resize(self.layout.rows as usize, RowHash::default());
            self.last_values[variable as usize].entries = Entries::default();
            let value = machine.state()[variable as usize].expect("the state is complete");
            self.update(variable as usize, value, machine);
        }
        term
    }

    /// The place in [`Keys::rows`] of a variable's entry, if any key holds only a part of that.
    pub(super) fn row(&self, variable: u32, key: Value) -> Option<u32> {
        self.layout.variables[variable as usize].rows.iter().find(|row| row.key.same(key)).map(|row| row.number)
    }

    /// A bit for each of up to 64 elements of a variable that is in a class, if it is a set of known elements.
    #[inline]
    pub fn in_class(&self, (variable, class): (u32, usize), positions: Range<usize>) -> Option<u64> {
        let known = self.last_values[variable as usize].elements.as_ref().filter(|known| known.is_known)?;
        let members = known.members[positions].iter().enumerate();
        Some(members.fold(0, |bits, (bit, member)| bits | (member.classes >> class & 1) << bit))
    }

    /// Whether a variable is a bag whose keys are all known.
    pub(super) fn is_known_bag(&self, variable: u32) -> bool {
        self.last_values[variable as usize].keys.as_ref().is_some_and(|keys| keys.0.is_known)
    }

    /// The number under which [`Keys::present`] tells whether a bag has a key, and the interned key.
    pub(super) fn key_of_bag(
        &mut self,
        variable: u32,
        key: Value<'v>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<(u32, Value<'p>)> {
        let (keys, _) = self.last_values[variable as usize].keys.as_deref_mut().filter(|keys| keys.0.is_known)?;
        keys.member(key, &mut self.present, machine).map(|member| (member.number, member.element))
    }

    /// The number under which [`Keys::present`] tells whether a variable has an element. That is
    /// [`NO_ELEMENT`] if keys hold the variable's present value in full.
    pub(super) fn number(&mut self, variable: u32, element: Value<'v>, machine: &mut Machine<'p, 'v>) -> Option<u32> {
        match &mut self.last_values[variable as usize].elements {
            Some(elements) if elements.is_known => Some(elements.member(element, &mut self.present, machine)?.number),
            _ => Some(NO_ELEMENT),
        }
    }
}

#[inline(always)]
fn sum_classes(own_terms: &VariableTerms, elements: &KnownElements, mut touched: u64, hash: u64, terms: &mut [u64]) {
    if !elements.is_known {
        return own_terms
            .classes
            .iter()
            .chain([&own_terms.is_set])
            .for_each(|&term| terms[term as usize] = whole(hash, term));
    }
    terms[own_terms.is_set as usize] = 0;
    while let Some(&term) = own_terms.classes.get(touched.trailing_zeros() as usize) {
        // Two variables can hold the same elements, so their sums must not be interchangeable.
        terms[term as usize] = whole(elements.sums[touched.trailing_zeros() as usize], !term);
        touched &= touched - 1;
    }
}
