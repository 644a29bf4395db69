//! The automaton of a formula, built only as far as the graph's labels lead.
//!
//! A state is a set of formulas that must hold from now on. A move postpones some `<>` formulas, and
//! a run is accepted if it postpones none for ever (Couvreur, "On-the-fly verification of linear
//! temporal logic", 1999). Moves are worked out for one letter, that is, with the truth of all the
//! predicates known, so a `<>p` whose `p` holds leaves no choice to explore.

use ahash::RandomState;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use crate::formula::Formula;
use crate::liveness::normal::{holds, reads};

/// The most choices that a formula may leave in one step.
const MOST_MOVES: usize = 4096;

/// The tableau has outgrown its limits.
pub(super) struct TooComplex;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Term {
    State(usize),
    Step(usize),
    And(Vec<u32>),
    Or(Vec<u32>),
    Always(u32),
    Eventually(u32),
}

/// What a move leaves to do, sorted: `2 * t` if term `t` must hold from the next step on, and
/// `2 * t + 1` if it is also being postponed.
type Obligations = SmallVec<[u32; 6]>;

/// The truth of the atoms on one step.
#[derive(Clone, Copy)]
pub(super) struct Letter<'a> {
    pub state: &'a FixedBitSet,
    pub step: &'a FixedBitSet,
}

pub(super) struct Move {
    pub target: u32,
    /// Indices among the `<>` formulas.
    pub postponed: SmallVec<[usize; 4]>,
}

/// The largest subformulas that read one label only.
#[derive(Default)]
pub(super) struct Atoms(IndexSet<Formula, RandomState>);

impl Atoms {
    pub fn truth(&self, label: &[u64]) -> FixedBitSet {
        let mut truth = FixedBitSet::with_capacity(self.0.len());
        for (index, atom) in self.0.iter().enumerate() {
            truth.set(index, holds(atom, label));
        }
        truth
    }
}

#[derive(Default)]
pub(super) struct Tableau {
    pub state_atoms: Atoms,
    pub step_atoms: Atoms,
    terms: IndexSet<Term, RandomState>,
    /// The `<>` terms.
    eventualities: IndexSet<u32, RandomState>,
    states: IndexSet<Obligations, RandomState>,
    /// How many more operations on sets it may spend.
    fuel: usize,
}

impl Tableau {
    pub fn new(fuel: usize) -> Self {
        Self { fuel, ..Self::default() }
    }

    /// Adds a formula in normal form and returns the state that stands for it.
    pub fn add(&mut self, formula: &Formula) -> u32 {
        let obligations = match formula {
            Formula::Constant(true) => Obligations::new(),
            _ => smallvec![2 * self.term(formula)],
        };
        self.states.insert_full(obligations).0 as u32
    }

    pub fn eventualities(&self) -> usize {
        self.eventualities.len()
    }

    fn term(&mut self, formula: &Formula) -> u32 {
        let reads = reads(formula);
        let compound = reads.future || (reads.state && reads.step);
        let mut each = |parts: &[Formula]| parts.iter().map(|part| self.term(part)).collect();
        let term = match formula {
            Formula::And(parts) if compound => Term::And(each(parts)),
            Formula::Or(parts) if compound => Term::Or(each(parts)),
            Formula::Always(inner) => Term::Always(self.term(inner)),
            Formula::Eventually(inner) => Term::Eventually(self.term(inner)),
            _ if reads.step => Term::Step(self.step_atoms.0.insert_full(formula.clone()).0),
            _ => Term::State(self.state_atoms.0.insert_full(formula.clone()).0),
        };
        let index = self.terms.insert_full(term).0 as u32;
        if matches!(formula, Formula::Eventually(_)) {
            self.eventualities.insert(index);
        }
        index
    }

    /// The moves from a state on a letter, less those whose obligations include those of another.
    pub fn moves(&mut self, state: u32, letter: Letter<'_>) -> Result<Vec<Move>, TooComplex> {
        let mut unfolder = Unfolder { terms: &self.terms, letter, fuel: &mut self.fuel };
        let choices = unfolder.all(self.states[state as usize].iter().map(|obligation| obligation / 2))?;
        let moves = choices.into_iter().map(|obligations| {
            let (next, postponed): (Obligations, Obligations) =
                obligations.into_iter().partition(|obligation| obligation % 2 == 0);
            let index = |obligation: &u32| self.eventualities.get_index_of(&(obligation / 2));
            Move {
                target: self.states.insert_full(next).0 as u32,
                postponed: postponed.iter().filter_map(index).collect(),
            }
        });
        Ok(moves.collect())
    }

    /// Whether a state accepts one letter repeated for ever.
    pub fn accepts_constant(&self, state: u32, letter: Letter<'_>) -> bool {
        (self.states[state as usize].iter()).all(|obligation| self.holds_for_ever(obligation / 2, letter))
    }

    fn holds_for_ever(&self, term: u32, letter: Letter<'_>) -> bool {
        let holds = |term: &u32| self.holds_for_ever(*term, letter);
        match &self.terms[term as usize] {
            Term::State(atom) => letter.state[*atom],
            Term::Step(atom) => letter.step[*atom],
            Term::And(parts) => parts.iter().all(holds),
            Term::Or(parts) => parts.iter().any(holds),
            Term::Always(inner) | Term::Eventually(inner) => holds(inner),
        }
    }
}

/// Works out the ways to satisfy terms on one letter.
struct Unfolder<'a> {
    terms: &'a IndexSet<Term, RandomState>,
    letter: Letter<'a>,
    fuel: &'a mut usize,
}

impl Unfolder<'_> {
    fn one(&mut self, term: u32) -> Result<Vec<Obligations>, TooComplex> {
        let decided = |truth| vec![Obligations::new(); usize::from(truth)];
        match &self.terms[term as usize] {
            Term::State(atom) => Ok(decided(self.letter.state[*atom])),
            Term::Step(atom) => Ok(decided(self.letter.step[*atom])),
            Term::And(parts) => self.all(parts.iter().copied()),
            Term::Or(parts) => {
                let mut choices = Vec::new();
                for &part in parts {
                    for obligations in self.one(part)? {
                        self.offer(&mut choices, obligations)?;
                    }
                }
                Ok(choices)
            }
            Term::Always(inner) => {
                let now = self.one(*inner)?;
                self.both(&now, &[smallvec![2 * term]])
            }
            Term::Eventually(inner) => {
                let mut choices = self.one(*inner)?;
                self.offer(&mut choices, smallvec![2 * term, 2 * term + 1])?;
                Ok(choices)
            }
        }
    }

    fn all(&mut self, terms: impl Iterator<Item = u32>) -> Result<Vec<Obligations>, TooComplex> {
        let mut choices = vec![Obligations::new()];
        for term in terms {
            let more = self.one(term)?;
            choices = self.both(&choices, &more)?;
        }
        Ok(choices)
    }

    fn both(&mut self, left: &[Obligations], right: &[Obligations]) -> Result<Vec<Obligations>, TooComplex> {
        let mut choices = Vec::new();
        for first in left {
            for second in right {
                let mut obligations: Obligations = first.iter().chain(second).copied().collect();
                obligations.sort();
                obligations.dedup();
                self.offer(&mut choices, obligations)?;
            }
        }
        Ok(choices)
    }

    /// Adds a choice, keeping only those of which no other is a subset.
    fn offer(&mut self, choices: &mut Vec<Obligations>, obligations: Obligations) -> Result<(), TooComplex> {
        *self.fuel = self.fuel.checked_sub(choices.len() + 8).ok_or(TooComplex)?;
        if !choices.iter().any(|other| is_subset(other, &obligations)) {
            choices.retain(|other| !is_subset(&obligations, other));
            choices.push(obligations);
        }
        (choices.len() <= MOST_MOVES).then_some(()).ok_or(TooComplex)
    }
}

fn is_subset(small: &[u32], large: &[u32]) -> bool {
    let mut large = large.iter();
    (small.iter()).all(|obligation| large.find(|other| *other >= obligation) == Some(obligation))
}
