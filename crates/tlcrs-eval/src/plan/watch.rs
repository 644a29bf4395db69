//! Which conjuncts of the invariants must be checked again after a change to a part of the state.

use std::ops::Range;

use ahash::AHashMap;
use tlcrs_value::Value;

use super::Aspect;
use super::footprint::Footprint;
use crate::code::Root;
use crate::split::Invariant;

/// A set of runs of conjuncts, a bit for each. A run is one conjunct unless there are very many.
pub(crate) type Conjuncts = u128;

#[derive(Default)]
pub(crate) struct Watch<'p> {
    /// In the order of the config, each with the index of its invariant.
    pub conjuncts: Vec<(Root<'p>, usize)>,
    pub all: Conjuncts,
    /// Those that depend on more than the state.
    pub always: Conjuncts,
    run: usize,
    variables: Vec<Readers>,
}

/// The conjuncts that read a variable.
#[derive(Clone, Default)]
struct Readers {
    any_part: Conjuncts,
    /// Those that read more than single entries.
    whole: Conjuncts,
    entries: AHashMap<u64, Conjuncts>,
}

impl<'p> Watch<'p> {
    pub(super) fn new(invariants: &[Invariant<'p>], variables: usize, optimise: bool) -> Self {
        let numbered = invariants.iter().enumerate();
        let conjuncts: Vec<_> = numbered
            .flat_map(|(index, invariant)| invariant.conjuncts.iter().map(move |&(root, _)| (root, index)))
            .collect();
        let run = conjuncts.len().div_ceil(Conjuncts::BITS as usize);
        let mut watch = Self { run, variables: vec![Readers::default(); variables], ..Self::default() };
        for (index, (root, _)) in conjuncts.iter().enumerate() {
            let bit = 1 << (index / run);
            watch.all |= bit;
            if !optimise || !root.code.facts.is_function_of_inputs() {
                watch.always |= bit;
                continue;
            }
            for aspect in Footprint::of(root.code, root.slots).aspects {
                let readers = &mut watch.variables[aspect.variable() as usize];
                readers.any_part |= bit;
                match aspect {
                    Aspect::Entry(_, key) => *readers.entries.entry(key.hash()).or_default() |= bit,
                    _ => readers.whole |= bit,
                }
            }
        }
        Self { conjuncts, ..watch }
    }

    /// The conjuncts that any change of a variable can affect.
    #[inline]
    pub fn after_change(&self, variable: u32) -> Conjuncts {
        self.variables[variable as usize].any_part
    }

    /// Those that a change of one entry can affect.
    #[inline]
    pub fn after_put(&self, variable: u32, key: Value) -> Conjuncts {
        let readers = &self.variables[variable as usize];
        readers.whole | readers.entries.get(&key.hash()).copied().unwrap_or_default()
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
