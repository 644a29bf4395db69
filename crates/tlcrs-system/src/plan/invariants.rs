//! Which conjuncts of the invariants must be checked again after a change to a part of the state.

use std::ops::Range;

use ahash::AHashMap;
use tlcrs_ir::{Optimisations, Position, Projection, ReadSet};
use tlcrs_value::Value;

use super::conjuncts::{self, Conjunct, ConjunctSet};
use super::groups::{self, ConjunctGroup};
use super::layout::{KeyLayout, Planner};
use super::separable::{Grain, grain};
use crate::split::check::Check;

pub(crate) struct InvariantPlan<'p> {
    /// In the order of the config.
    pub conjuncts: Vec<Conjunct<'p>>,
    pub groups: Vec<ConjunctGroup<'p>>,
    /// What the keys of the groups are made of.
    pub layout: KeyLayout<'p>,
    pub all: ConjunctSet,
    /// Those that are checked in every state.
    pub always: ConjunctSet,
    /// Those that a cached step keeps true if it once has. See [`grain`].
    pub separable: ConjunctSet,
    /// Those of which that is so too where the step changes entries of a row.
    pub separable_in_rows: ConjunctSet,
    /// How many conjuncts a bit stands for.
    run: usize,
    variables: Vec<Readers>,
}

/// The conjuncts that read a variable.
#[derive(Clone, Default)]
struct Readers {
    any_part: ConjunctSet,
    /// Those that read more than single entries.
    whole: ConjunctSet,
    /// By the hash of a key, those that read all of its entry.
    entries: AHashMap<u64, ConjunctSet>,
    /// Those that read parts of it, each with the hash of the inner key.
    rows: AHashMap<u64, Vec<(u64, ConjunctSet)>>,
    /// Those that read no other variable.
    alone: ConjunctSet,
}

impl<'p> InvariantPlan<'p> {
    pub(super) fn new(invariants: &[Check<'p>], mut planner: Planner<'_, 'p>) -> Self {
        let mut conjuncts = conjuncts::of(invariants, &mut planner);
        let run = conjuncts.len().div_ceil(ConjunctSet::BITS as usize);
        if run == 1 && planner.uses(Optimisations::INCREMENTS) {
            conjuncts.iter_mut().for_each(|conjunct| conjunct.add_increments(planner.compiler));
        }
        let has_groups = run == 1 && planner.uses(Optimisations::INVARIANT_GROUPS);
        let mut plan = Self {
            conjuncts: Vec::new(),
            groups: if has_groups { groups::find(&conjuncts, &mut planner) } else { Vec::new() },
            all: 0,
            always: 0,
            separable: 0,
            separable_in_rows: 0,
            run,
            variables: vec![Readers::default(); planner.layout.variables.len()],
            layout: planner.layout,
        };
        conjuncts.into_iter().for_each(|conjunct| plan.add(conjunct));
        plan
    }

    fn add(&mut self, conjunct: Conjunct<'p>) {
        let (expr, bit) = (conjunct.root.expr(), 1 << (self.conjuncts.len() / self.run));
        let reads = expr.reads.is_pure().then(|| ReadSet::of(expr, Position::Value, None));
        let projections = reads.as_ref().map_or(&[][..], |reads| &reads.projections);
        self.all |= bit;
        self.always |= if conjunct.variables.is_none() { bit } else { 0 };
        for &projection in projections {
            let readers = &mut self.variables[projection.variable() as usize];
            readers.any_part |= bit;
            match projection {
                Projection::Entry(_, key) => *readers.entries.entry(key.hash()).or_default() |= bit,
                Projection::Inner(_, key, inner) => {
                    readers.rows.entry(key.hash()).or_default().push((inner.hash(), bit))
                }
                Projection::Whole(_) | Projection::Equals(..) | Projection::Elements(_) => readers.whole |= bit,
                Projection::Length(_) | Projection::Probed(_) => readers.whole |= bit,
            }
        }
        if let ([first, rest @ ..], 1) = (projections, self.run) {
            let grain = grain(expr);
            self.separable |= if grain >= Grain::Entries { bit } else { 0 };
            self.separable_in_rows |= if grain == Grain::InnerEntries { bit } else { 0 };
            let is_alone = rest.iter().all(|projection| projection.variable() == first.variable());
            self.variables[first.variable() as usize].alone |= if is_alone { bit } else { 0 };
        }
        self.conjuncts.push(conjunct);
    }

    /// The conjuncts that any change of a variable can affect.
    #[inline]
    pub fn after_change(&self, variable: u32) -> ConjunctSet {
        self.variables[variable as usize].any_part
    }

    /// Those of them that its new value does not decide alone.
    pub fn after_replacing(&self, variable: u32) -> ConjunctSet {
        let readers = &self.variables[variable as usize];
        readers.any_part & !readers.alone
    }

    /// Those that a change of one entry can affect. `may_differ` takes the hash of an inner key.
    #[inline]
    pub fn after_put(&self, variable: u32, key: Value, may_differ: impl Fn(u64) -> bool) -> ConjunctSet {
        let readers = &self.variables[variable as usize];
        let in_row = readers.rows.get(&key.hash()).into_iter().flatten().filter(|&&(inner, _)| may_differ(inner));
        in_row.fold(readers.whole | readers.entries.get(&key.hash()).unwrap_or(&0), |due, (_, more)| due | more)
    }

    /// Whether some conjunct reads single entries of a variable, and no more of it.
    #[inline]
    pub fn tells_entries_apart(&self, variable: u32) -> bool {
        let readers = &self.variables[variable as usize];
        readers.whole != readers.any_part
    }

    /// The conjuncts that this bit stands for.
    #[inline]
    pub fn run(&self, bit: u32) -> Range<usize> {
        let start = bit as usize * self.run;
        start..(start + self.run).min(self.conjuncts.len())
    }
}
