//! The closures of memos, and what goes into their keys.

use tlcrs_ir::{self as ir, Expr, Name, Optimisations, Position, Projection, ReadSet};
use tlcrs_value::{Value, hash};

use super::scope::Closures;
use crate::cache::MISS;
use crate::machine::core::Code;
use crate::machine::memo::{Input, Memo, Part};
use crate::shape::Shape;

/// What a memo's lookup costs apart from its inputs, in the units of [`ir::Cost`].
const LOOKUP_COST: u32 = 6;
/// A key holds a variable whole in place of more of its entries than this.
const MOST_ENTRIES: usize = 3;

impl<'p> Closures<'_, 'p> {
    pub(super) fn memo(&mut self, expr: Expr<'p>, body: Expr<'p>) -> Code<'p> {
        let (site, names) = self.linker.site(expr);
        let seed = hash::element(site as u64);
        let slot = |(place, name): (u64, &Name)| Input {
            salt: hash::entry(seed, place),
            part: Part::Slot(self.slot(name.id)),
        };
        let mut inputs = Vec::from_iter((0..).zip(names.iter()).map(slot));
        let has_entries = self.context.optimisations.contains(Optimisations::MEMO_ENTRIES);
        let reads = has_entries.then(|| ReadSet::of(body, Position::Value, None));
        for input in body.reads.inputs {
            let (ir::Input::Var(variable) | ir::Input::Next(variable)) = *input else { continue };
            let next = matches!(input, ir::Input::Next(_));
            let salt = hash::entry(!seed, 2 * u64::from(variable) + u64::from(next));
            let entry = |(key, inner): (Value<'p>, Option<Value<'p>>)| Input {
                salt: hash::entry(hash::entry(salt, key.hash()), inner.map_or(0, Value::hash)),
                part: Part::Entry { variable, next, key, inner },
            };
            match reads.as_ref().and_then(|reads| entries(reads, variable)) {
                Some(entries) => inputs.extend(entries.into_iter().map(entry)),
                None => inputs.push(Input { salt, part: Part::Whole { variable, next } }),
            }
        }
        // A hit saves the body less a lookup, and a miss wastes a lookup and a write.
        let lookup = LOOKUP_COST + inputs.len() as u32;
        let reward = (MISS * body.cost.when_true.saturating_sub(lookup) / (lookup + LOOKUP_COST)).min(15 * MISS);
        let memo =
            self.build.alloc(Memo { site, reward, seed, inputs: self.build.slice(&inputs), body: self.code(body) });
        match body.is_predicate() {
            true => self.with(expr, Shape::Memo(&memo.body), move |m, f, _| m.memoised_truth(memo, f)),
            false => self.with(expr, Shape::Memo(&memo.body), move |m, f, _| m.memoised_value(memo, f)),
        }
    }
}

/// The keys of those entries of a variable that are read, if they are few and no more of it is.
fn entries<'p>(reads: &ReadSet<'p>, variable: u32) -> Option<Vec<(Value<'p>, Option<Value<'p>>)>> {
    let entry = |projection: &Projection<'p>| match *projection {
        Projection::Entry(_, key) => Some((key, None)),
        Projection::Inner(_, key, inner) => Some((key, Some(inner))),
        Projection::Whole(_) | Projection::Equals(..) | Projection::Elements(_) => None,
    };
    let own = reads.projections.iter().filter(|projection| projection.variable() == variable);
    own.map(entry).collect::<Option<Vec<_>>>().filter(|entries| entries.len() <= MOST_ENTRIES)
}
