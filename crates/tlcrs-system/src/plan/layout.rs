//! Turns a read set into a cache's key.
//!
//! Each projection that some key needs has a *term*: a hash of that part of the current state, which a
//! worker works out once for each state. A key is a seed of its own plus the terms of its read set. So
//! two states give one key if they agree in all that the formula reads, and otherwise only by chance.

use tlcrs_eval::{Compiler, Root};
use tlcrs_ir::{ElementFilter, Growth, Name, Op, Optimisations, Path, Position, Projection, ReadSet};
use tlcrs_value::{Value, hash};

/// The number of a projection's term.
pub(crate) type Term = u32;

/// The term that is always zero.
pub(crate) const NO_TERM: Term = 0;

/// How to make one formula's key from a state.
pub(crate) struct KeySpec {
    /// Its number among the keys of its layout, which is also its site in a cache.
    pub site: usize,
    pub seed: u64,
    pub terms: Box<[Term]>,
}

/// The terms of all the keys that are made in the same states.
#[derive(Clone)]
pub(crate) struct KeyLayout<'p> {
    pub variables: Vec<VariableTerms<'p>>,
    /// How many terms, keys and rows have been given a number.
    pub terms: Term,
    keys: usize,
    pub rows: u32,
}

/// The terms of one variable's projections.
#[derive(Clone, Default)]
pub(crate) struct VariableTerms<'p> {
    pub whole: Term,
    pub entries: Vec<(Value<'p>, Term)>,
    pub rows: Vec<Row<'p>>,
    pub equals: Vec<(Value<'p>, Term)>,
    pub length: Term,
    /// Says whether it is a function of known keys, if any key asks that.
    pub is_bag: Term,
    /// Says whether it is a set of known elements, if any key asks that.
    pub is_set: Term,
    /// A *class* is those elements that some filters let through, and its term is the sum of their hashes.
    /// Past 64, keys share classes, and so hold more elements than they need.
    pub classes: Vec<Term>,
    /// The filters of each class.
    pub filters: Vec<Vec<Filter<'p>>>,
    classes_asked: usize,
}

/// An entry of a variable whose own entries have terms, as `x[a]` in `x[a][b]`.
#[derive(Clone)]
pub(crate) struct Row<'p> {
    pub key: Value<'p>,
    /// Among the rows of all variables.
    pub number: u32,
    pub entries: Vec<(Value<'p>, Term)>,
}

/// A filter, with the code of its test if it has one. That takes the element as its parameter.
pub(crate) type Filter<'p> = (ElementFilter<'p>, Option<Root<'p>>);

/// The key of a loop's body, which reads entries such as `clock[m.to]` that follow from the element `m`.
pub(crate) struct LoopKey<'p> {
    /// The part that is the same for all elements.
    pub shared: KeySpec,
    /// The ways to those entries, as code that takes the element.
    pub dependent: Vec<Path<Root<'p>>>,
}

/// Makes the keys of one layout.
pub(crate) struct Planner<'c, 'p> {
    pub compiler: &'c mut Compiler<'p>,
    pub layout: KeyLayout<'p>,
    optimisations: Optimisations,
    /// The variables whose keys hold single entries at keys that are known only in the search.
    pub bags: Vec<u32>,
}

impl<'c, 'p> Planner<'c, 'p> {
    pub fn new(compiler: &'c mut Compiler<'p>, optimisations: Optimisations) -> Self {
        let variables = vec![VariableTerms::default(); compiler.model.variables.len()];
        Self { compiler, layout: KeyLayout { variables, terms: 1, keys: 0, rows: 0 }, optimisations, bags: Vec::new() }
    }

    pub fn uses(&self, optimisations: Optimisations) -> bool {
        self.optimisations.contains(optimisations)
    }

    /// The read set of an action's body, perhaps with the value of one name given.
    pub fn reads(&self, body: Root<'p>, given: Option<Name<'p>>) -> ReadSet<'p> {
        ReadSet::of_action(body.expr(), given, Growth { appends: self.uses(Optimisations::APPENDS), bags: &self.bags })
    }

    /// The key of a read set without dependent entries.
    pub fn key(&mut self, reads: &ReadSet<'p>) -> KeySpec {
        let term = |&projection: &Projection<'p>| {
            let own = reads.filters.iter().filter(|(variable, _)| projection == Projection::Elements(*variable));
            match Vec::from_iter(own.map(|(_, filter)| *filter)) {
                filters if filters.is_empty() => self.layout.term(projection),
                filters => {
                    let class = self.class(projection.variable(), &filters);
                    self.layout.variables[projection.variable() as usize].classes[class]
                }
            }
        };
        let terms = reads.projections.iter().map(term).collect();
        self.layout.keys += 1;
        KeySpec { site: self.layout.keys - 1, seed: hash::mix(self.layout.keys as u64), terms }
    }

    /// The key of a read set that was made with the value of this name given.
    pub fn loop_key(&mut self, reads: &ReadSet<'p>, element: Name<'p>) -> LoopKey<'p> {
        let mut compile = |key| self.compiler.part(key, &[element]);
        let compiled = |path: &Path<_>| Path {
            variable: path.variable,
            key: compile(path.key),
            inner: path.inner.map(&mut compile),
        };
        LoopKey { dependent: reads.dependent.iter().map(compiled).collect(), shared: self.key(reads) }
    }

    /// A class with those of a variable's elements that pass some of these filters, and perhaps more.
    pub fn class(&mut self, variable: u32, filters: &[ElementFilter<'p>]) -> usize {
        self.layout.term(Projection::Elements(variable));
        let own = &mut self.layout.variables[variable as usize];
        if let Some(class) = own.filters.iter().position(|known| known.iter().map(|it| &it.0).eq(filters)) {
            return class;
        }
        let class = own.classes_asked % u64::BITS as usize;
        own.classes_asked += 1;
        if class == own.classes.len() {
            own.classes.push(self.layout.terms);
            own.filters.push(Vec::new());
            self.layout.terms += 1;
        }
        own.filters[class].extend(filters.iter().map(|&filter| (filter, test_of(filter, self.compiler))));
        class
    }
}

fn test_of<'p>(filter: ElementFilter<'p>, compiler: &mut Compiler<'p>) -> Option<Root<'p>> {
    let (element, test) = match filter {
        ElementFilter::Only(_) | ElementFilter::Outside(_) => return None,
        ElementFilter::Passing(element, condition, count) if let Op::And(items) = condition.op => {
            (element, compiler.build().junction(true, &items[..count], condition.origin, Position::Action))
        }
        ElementFilter::Passing(element, test, _) | ElementFilter::Failing(element, test) => (element, test),
    };
    Some(compiler.part(test, &[element]))
}

impl<'p> KeyLayout<'p> {
    /// The term of a projection that has no filter. It is given one if it has none.
    pub fn term(&mut self, projection: Projection<'p>) -> Term {
        fn entry<'t, 'p>(terms: &'t mut Vec<(Value<'p>, Term)>, wanted: Value<'p>) -> &'t mut Term {
            let at = terms.iter().position(|&(value, _)| value == wanted).unwrap_or_else(|| {
                terms.push((wanted, NO_TERM));
                terms.len() - 1
            });
            &mut terms[at].1
        }
        let own = &mut self.variables[projection.variable() as usize];
        let term = match projection {
            Projection::Whole(_) => &mut own.whole,
            Projection::Entry(_, key) => entry(&mut own.entries, key),
            Projection::Inner(_, key, inner) => {
                let at = own.rows.iter().position(|row| row.key == key).unwrap_or_else(|| {
                    own.rows.push(Row { key, number: self.rows, entries: Vec::new() });
                    self.rows += 1;
                    own.rows.len() - 1
                });
                entry(&mut own.rows[at].entries, inner)
            }
            Projection::Equals(_, value) => entry(&mut own.equals, value),
            Projection::Elements(_) => &mut own.is_set,
            Projection::Length(_) => &mut own.length,
            Projection::Probed(_) => &mut own.is_bag,
        };
        if *term == NO_TERM {
            *term = self.terms;
            self.terms += 1;
        }
        *term
    }
}
