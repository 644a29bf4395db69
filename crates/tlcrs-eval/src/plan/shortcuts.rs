//! Groups the conjuncts of invariants that one small part of the state can show to hold.
//!
//! An inductive invariant has dozens like `pc[i] = "cs" => …`. Those that read one process's entries
//! alone, or whose condition does, are all settled by one lookup.

use indexmap::IndexMap;
use tlcrs_value::Value;

use super::footprint::Footprint;
use super::watch::Conjunct;
use super::{Aspect, Conjuncts, Lens, Recipe};
use crate::code::{Op, Root};

/// How many operators are looked through for a part that decides a conjunct.
const MOST_LEVELS: usize = 8;

pub(crate) struct Shortcut<'p> {
    pub recipe: Recipe,
    pub conjuncts: Conjuncts,
    pub witnesses: Vec<Witness<'p>>,
}

/// The part of a conjunct that is evaluated first, and that with this truth value makes it hold.
pub(crate) struct Witness<'p> {
    pub conjunct: Conjuncts,
    pub root: Root<'p>,
    pub truth: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    /// The entries with this key, in any variable.
    Key(Value),
    Variable(u32),
}

/// The shortcuts for conjuncts that have a bit each.
pub(super) fn find<'p>(conjuncts: &[Conjunct<'p>], lens: &mut Lens<'p>) -> Vec<Shortcut<'p>> {
    let mut homes: IndexMap<Home, Vec<(Witness, Footprint)>> = IndexMap::new();
    for (index, conjunct) in conjuncts.iter().enumerate().filter(|(_, conjunct)| conjunct.recipe.is_some()) {
        let whole = Witness { conjunct: 1 << index, root: conjunct.root, truth: true };
        let mut candidates = std::iter::successors(Some(whole), Witness::opening).take(MOST_LEVELS);
        let housed = |witness: Witness<'p>| {
            let footprint = Footprint::of(witness.root, None);
            Some((home(&footprint.aspects)?, (witness, footprint)))
        };
        if let Some((home, member)) = candidates.find_map(housed) {
            homes.entry(home).or_default().push(member);
        }
    }
    let shortcut = |members: Vec<(Witness<'p>, Footprint<'p>)>| {
        let (witnesses, footprints): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let all = Footprint::union(footprints);
        let conjuncts = witnesses.iter().fold(0, |conjuncts, witness| conjuncts | witness.conjunct);
        Shortcut { recipe: lens.recipe(&all.aspects, &all.sieves), conjuncts, witnesses }
    };
    homes.into_values().filter(|members| members.len() > 1).map(shortcut).collect()
}

fn home(aspects: &[Aspect]) -> Option<Home> {
    let first = *aspects.first()?;
    if let Some(key) = first.key()
        && aspects.iter().all(|aspect| aspect.key() == Some(key))
    {
        return Some(Home::Key(key));
    }
    aspects.iter().all(|aspect| aspect.variable() == first.variable()).then_some(Home::Variable(first.variable()))
}

impl Witness<'_> {
    /// The operand that is evaluated first, if it alone can give the wanted truth value.
    fn opening(&self) -> Option<Self> {
        let (code, truth) = match (self.root.code.op, self.truth) {
            (Op::Memo(memo), truth) => (memo.body, truth),
            (Op::Not(operand), truth) => (operand, !truth),
            (Op::Implies(first, _), true) | (Op::And(&[first, ..]), false) => (first, false),
            (Op::Or(&[first, ..]), true) => (first, true),
            _ => return None,
        };
        Some(Self { root: Root { code, ..self.root }, truth, ..*self })
    }
}
