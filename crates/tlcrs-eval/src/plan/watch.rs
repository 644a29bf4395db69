//! Which conjuncts of the invariants must be checked again after a change to a part of the state.

use std::ops::Range;

use ahash::AHashMap;
use tlcrs_model::Binding;
use tlcrs_value::Value;

use super::footprint::Footprint;
use super::separable::{Grain, grain};
use super::{Aspect, Chosen, Lens, Recipe, Shortcut, shortcuts};
use crate::code::{Binder, Bound, Op, Root, Screen};
use crate::lower::Compiler;
use crate::split::Invariant;

/// A body that costs less than this is evaluated sooner than it is looked up.
const INSTANCE_COST: u32 = 10;

/// A set of runs of conjuncts, a bit for each. A run is one conjunct unless there are very many.
pub(crate) type Conjuncts = u128;

pub(crate) struct Watch<'p> {
    /// In the order of the config.
    pub conjuncts: Vec<Conjunct<'p>>,
    pub shortcuts: Vec<Shortcut<'p>>,
    pub lens: Lens<'p>,
    pub all: Conjuncts,
    /// Those that depend on more than the state.
    pub always: Conjuncts,
    /// Those that a remembered step keeps true if it once has.
    pub separable: Conjuncts,
    /// Those of which that is so too where the step changes entries of a row.
    pub separable_in_rows: Conjuncts,
    run: usize,
    variables: Vec<Readers>,
}

pub(crate) struct Conjunct<'p> {
    pub root: Root<'p>,
    pub invariant: usize,
    /// Its key, if it is a function of the state.
    pub recipe: Option<Recipe>,
    pub instances: Option<Instances<'p>>,
}

/// A conjunct like `\A m \in msgs : … clock[m.to] …`, whose body reads little once its element is known.
pub(crate) struct Instances<'p> {
    pub domain: Root<'p>,
    pub screen: Option<&'p Screen>,
    pub body: Root<'p>,
    /// The body's key, without the chosen entries.
    pub recipe: Recipe,
    pub chosen: Chosen<'p>,
}

impl<'p> Instances<'p> {
    fn of(root: Root<'p>, compiler: &mut Compiler<'p>, lens: &mut Lens<'p>) -> Option<Self> {
        let mut caches = Vec::new();
        let (bounds, body) = {
            let mut code = root.code;
            loop {
                code = match code.op {
                    Op::Let(own, body) => {
                        caches.extend_from_slice(own);
                        body
                    }
                    Op::Memo(memo) => memo.body,
                    Op::Bind(&Binder { form: Binding::ForAll, bounds, body, .. }) => break (bounds, body),
                    _ => return None,
                }
            }
        };
        let &[Bound { slot, tuple: None, domain, screen }] = bounds else {
            return None;
        };
        (body.facts.cost >= INSTANCE_COST).then(|| {
            // The domain and the body run by themselves, so each needs the LETs above the quantifier.
            let [domain, body] = [domain, body].map(|part| compiler.part_of(root, &caches, part));
            let footprint = Footprint::of(body, Some(slot));
            let recipe = lens.recipe(&footprint.aspects, &footprint.sieves);
            Self { domain, screen, body, recipe, chosen: footprint.chosen_by(slot, root) }
        })
    }
}

/// The conjuncts that read a variable.
#[derive(Clone, Default)]
struct Readers {
    any_part: Conjuncts,
    /// Those that read more than single entries.
    whole: Conjuncts,
    /// By the hash of a key, those that read all of its entry.
    entries: AHashMap<u64, Conjuncts>,
    /// Those that read parts of it, each with the hash of the inner key.
    rows: AHashMap<u64, Vec<(u64, Conjuncts)>>,
    /// Those that read no other variable.
    alone: Conjuncts,
}

impl<'p> Watch<'p> {
    pub(super) fn new(invariants: &[Invariant<'p>], compiler: &mut Compiler<'p>) -> Self {
        let variables = compiler.model.variables.len();
        let count: usize = invariants.iter().map(|invariant| invariant.conjuncts.len()).sum();
        let mut watch = Self {
            conjuncts: Vec::new(),
            shortcuts: Vec::new(),
            lens: Lens::new(variables),
            all: 0,
            always: 0,
            separable: 0,
            separable_in_rows: 0,
            run: count.div_ceil(Conjuncts::BITS as usize),
            variables: vec![Readers::default(); variables],
        };
        for (index, invariant) in invariants.iter().enumerate() {
            invariant.conjuncts.iter().for_each(|&(root, _)| watch.add(root, index, compiler));
        }
        if watch.run == 1 {
            watch.shortcuts = shortcuts::find(&watch.conjuncts, &mut watch.lens);
        }
        watch
    }

    fn add(&mut self, root: Root<'p>, invariant: usize, compiler: &mut Compiler<'p>) {
        let (optimise, caches) = (compiler.context.settings.optimise, compiler.context.settings.uses_caches());
        let bit = 1 << (self.conjuncts.len() / self.run);
        let footprint = (optimise && root.code.facts.is_function_of_inputs()).then(|| Footprint::of(root, None));
        self.all |= bit;
        self.always |= if footprint.is_none() { bit } else { 0 };
        for &aspect in footprint.iter().flat_map(|footprint| &footprint.aspects) {
            let readers = &mut self.variables[aspect.variable() as usize];
            readers.any_part |= bit;
            match aspect {
                Aspect::Entry(_, key) => *readers.entries.entry(key.hash()).or_default() |= bit,
                Aspect::Inner(_, key, inner) => readers.rows.entry(key.hash()).or_default().push((inner.hash(), bit)),
                _ => readers.whole |= bit,
            }
        }
        if let (Some([first, rest @ ..]), 1) = (footprint.as_ref().map(|footprint| &footprint.aspects[..]), self.run) {
            let grain = grain(root);
            self.separable |= if grain >= Grain::Entries { bit } else { 0 };
            self.separable_in_rows |= if grain == Grain::InnerEntries { bit } else { 0 };
            let is_alone = rest.iter().all(|aspect| aspect.variable() == first.variable());
            self.variables[first.variable() as usize].alone |= if is_alone { bit } else { 0 };
        }
        let recipe =
            footprint.filter(|_| caches).map(|footprint| self.lens.recipe(&footprint.aspects, &footprint.sieves));
        let instances = recipe.as_ref().and_then(|_| Instances::of(root, compiler, &mut self.lens));
        self.conjuncts.push(Conjunct { root, invariant, recipe, instances });
    }

    /// The conjuncts that any change of a variable can affect.
    #[inline]
    pub fn after_change(&self, variable: u32) -> Conjuncts {
        self.variables[variable as usize].any_part
    }

    /// Those of them that its new value does not decide alone.
    pub fn after_replacing(&self, variable: u32) -> Conjuncts {
        let readers = &self.variables[variable as usize];
        readers.any_part & !readers.alone
    }

    /// Those that a change of one entry can affect. `may_differ` takes the hash of an inner key.
    #[inline]
    pub fn after_put(&self, variable: u32, key: Value, may_differ: impl Fn(u64) -> bool) -> Conjuncts {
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
