//! The aspects that some caches need of each variable. Each has a term, and a key is a sum of terms.

use tlcrs_value::{Value, hash};

use super::{Aspect, Sieve};

/// The number of an aspect's term.
pub(crate) type Term = u32;

/// The term that is always zero.
pub(crate) const NO_TERM: Term = 0;

#[derive(Clone)]
pub(crate) struct Lens<'p> {
    pub variables: Vec<Facets<'p>>,
    pub terms: Term,
    pub recipes: usize,
    pub rows: u32,
}

/// The aspects of one variable.
#[derive(Clone, Default)]
pub(crate) struct Facets<'p> {
    pub whole: Term,
    pub entries: Vec<(Value, Term)>,
    pub rows: Vec<Row>,
    pub equals: Vec<(Value, Term)>,
    /// Says whether it is a set of known elements, if any key asks that.
    pub is_set: Term,
    /// The sums of the elements in each class. Past 64, recipes share classes.
    pub classes: Vec<Term>,
    /// For each class, the sieves that let elements into it.
    pub sieves: Vec<Vec<Sieve<'p>>>,
    classes_asked: usize,
}

/// An entry of a variable whose own entries have terms.
#[derive(Clone)]
pub(crate) struct Row {
    pub key: Value,
    /// Among the rows of all variables.
    pub number: u32,
    pub entries: Vec<(Value, Term)>,
}

/// How to make a cache's key from a state.
pub(crate) struct Recipe {
    pub id: usize,
    pub seed: u64,
    pub terms: Box<[Term]>,
}

impl<'p> Lens<'p> {
    pub(super) fn new(variables: usize) -> Self {
        Self { variables: vec![Facets::default(); variables], terms: 1, recipes: 0, rows: 0 }
    }

    pub(super) fn recipe(&mut self, aspects: &[Aspect], sieves: &[(u32, Sieve<'p>)]) -> Recipe {
        let term = |&aspect: &Aspect| {
            let own: Vec<_> = sieves.iter().filter(|(variable, _)| aspect == Aspect::Members(*variable)).collect();
            if own.is_empty() {
                return self.term(aspect);
            }
            let class = self.class(aspect.variable(), own.iter().map(|(_, sieve)| *sieve));
            self.variables[aspect.variable() as usize].classes[class]
        };
        let terms = aspects.iter().map(term).collect();
        self.recipes += 1;
        Recipe { id: self.recipes - 1, seed: hash::mix(self.recipes as u64), terms }
    }

    /// A class with those of a variable's elements that pass some of these sieves, and perhaps more.
    pub(super) fn class(&mut self, variable: u32, sieves: impl Iterator<Item = Sieve<'p>>) -> usize {
        self.term(Aspect::Members(variable));
        let facets = &mut self.variables[variable as usize];
        let sieves: Vec<_> = sieves.collect();
        if let Some(class) = facets.sieves.iter().position(|own| *own == sieves) {
            return class;
        }
        let class = facets.classes_asked % u64::BITS as usize;
        facets.classes_asked += 1;
        if class == facets.classes.len() {
            facets.classes.push(self.terms);
            facets.sieves.push(Vec::new());
            self.terms += 1;
        }
        facets.sieves[class].extend(sieves);
        class
    }

    /// The term of an aspect that has no sieve.
    pub fn term(&mut self, aspect: Aspect) -> Term {
        fn entry(terms: &mut Vec<(Value, Term)>, wanted: Value) -> &mut Term {
            let at = terms.iter().position(|&(value, _)| value == wanted).unwrap_or_else(|| {
                terms.push((wanted, NO_TERM));
                terms.len() - 1
            });
            &mut terms[at].1
        }
        let facets = &mut self.variables[aspect.variable() as usize];
        let term = match aspect {
            Aspect::Whole(_) => &mut facets.whole,
            Aspect::Entry(_, key) => entry(&mut facets.entries, key),
            Aspect::Inner(_, key, inner) => {
                let at = facets.rows.iter().position(|row| row.key == key).unwrap_or_else(|| {
                    facets.rows.push(Row { key, number: self.rows, entries: Vec::new() });
                    self.rows += 1;
                    facets.rows.len() - 1
                });
                entry(&mut facets.rows[at].entries, inner)
            }
            Aspect::Equals(_, value) => entry(&mut facets.equals, value),
            Aspect::Members(_) => &mut facets.is_set,
        };
        if *term == NO_TERM {
            *term = self.terms;
            self.terms += 1;
        }
        *term
    }
}
