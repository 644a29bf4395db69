//! Groups the conjuncts of invariants that one small part of the state can show to hold.
//!
//! An inductive invariant has dozens like `pc[i] = "cs" => …`. Those that read one process's entries
//! alone, or whose condition does, are all settled by one lookup.

use indexmap::IndexMap;
use tlcrs_eval::Root;
use tlcrs_ir::{Expr, Op, Position, Projection, ReadSet, Unary};
use tlcrs_value::Value;

use super::conjuncts::{Conjunct, ConjunctSet};
use super::layout::{KeySpec, Planner};

/// How many operators are looked through for a part that decides a conjunct.
const MOST_LEVELS: usize = 8;

pub(crate) struct ConjunctGroup<'p> {
    pub key: KeySpec,
    pub conjuncts: ConjunctSet,
    pub witnesses: Vec<Witness<'p>>,
}

/// The part of a conjunct that is evaluated first, and that with this truth value makes it hold.
pub(crate) struct Witness<'p> {
    pub conjunct: ConjunctSet,
    pub root: Root<'p>,
    pub truth: bool,
}

/// The small part of a state that a group reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Region<'p> {
    /// The entries with this key, in any variable.
    Key(Value<'p>),
    Variable(u32),
}

/// The groups of conjuncts that have a bit each.
pub(super) fn find<'p>(conjuncts: &[Conjunct<'p>], planner: &mut Planner<'_, 'p>) -> Vec<ConjunctGroup<'p>> {
    let mut regions: IndexMap<Region, Vec<_>> = IndexMap::new();
    for (index, conjunct) in conjuncts.iter().enumerate().filter(|(_, conjunct)| conjunct.root.expr().reads.is_pure()) {
        let mut candidates = std::iter::successors(Some((conjunct.root.expr(), true)), opening).take(MOST_LEVELS);
        let with_region = |(expr, truth)| {
            let reads = ReadSet::of(expr, Position::Value, None);
            Some((region(&reads.projections)?, (index, expr, truth, reads)))
        };
        if let Some((region, member)) = candidates.find_map(with_region) {
            regions.entry(region).or_default().push(member);
        }
    }
    let group = |members: Vec<(usize, Expr<'p>, bool, ReadSet<'p>)>| {
        let witness = |(index, expr, truth, reads): (usize, _, _, _)| {
            (Witness { conjunct: 1 << index, root: planner.compiler.part(expr, &[]), truth }, reads)
        };
        let (witnesses, read_sets): (Vec<_>, Vec<_>) = members.into_iter().map(witness).unzip();
        let conjuncts = witnesses.iter().fold(0, |conjuncts, witness| conjuncts | witness.conjunct);
        ConjunctGroup { key: planner.key(&ReadSet::union(read_sets)), conjuncts, witnesses }
    };
    regions.into_values().filter(|members| members.len() > 1).map(group).collect()
}

fn region<'p>(projections: &[Projection<'p>]) -> Option<Region<'p>> {
    let first = *projections.first()?;
    match first.key() {
        Some(key) if projections.iter().all(|it| it.key() == Some(key)) => Some(Region::Key(key)),
        _ => {
            projections.iter().all(|it| it.variable() == first.variable()).then_some(Region::Variable(first.variable()))
        }
    }
}

/// The operand that is evaluated first, if with some truth value it alone gives the wanted one.
fn opening<'p>(&(expr, wanted): &(Expr<'p>, bool)) -> Option<(Expr<'p>, bool)> {
    match (expr.op, wanted) {
        (Op::Memo(body), _) => Some((body, wanted)),
        (Op::Unary(Unary::Not, operand), _) => Some((operand, !wanted)),
        (Op::Implies(first, _), true) | (Op::And(&[first, ..]), false) => Some((first, false)),
        (Op::Or(&[first, ..]), true) => Some((first, true)),
        _ => None,
    }
}
