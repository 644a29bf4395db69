//! Picks the elements of a set for which a loop has to run its body, by the tests of its [`LoopFilter`].
//!
//! The handlers of a protocol all go through the same messages, and a join goes through one set again and again. So
//! a set is indexed by the field that is tested. That is sound because the index follows from the set and the field,
//! whose hashes are its key, and leaves out only elements that the tests themselves would.

use tlcrs_ir::{LoopFilter, Optimisations};
use tlcrs_library::Res;
use tlcrs_value::{Frame, Value, hash};

use super::core::{Code, Machine};
use crate::cache::MISS;
use crate::field_index::FieldIndex;
use crate::shape;

/// A compiled [`LoopFilter`].
#[derive(Clone, Copy)]
pub struct Filter<'p>(pub(crate) shape::Filter<'p, Code<'p>>);

/// So many elements have a bit each in one word.
pub(super) const BLOCK: usize = u64::BITS as usize;
/// Fewer elements than this are quicker to test than to index.
const LEAST_INDEXED: usize = 5;

impl<'p> Filter<'p> {
    pub(crate) fn new(filter: &LoopFilter<'p>, compile: impl FnOnce(tlcrs_ir::Expr<'p>) -> Code<'p>) -> Self {
        let field = filter.field.map(|(field, wanted)| (field, compile(wanted)));
        Self(shape::Filter { count: filter.count, field, counts_first: filter.counts_first })
    }
}

/// A filter's tests, with the values that they need.
struct Tests<'a, 'p, 'v> {
    filter: &'a shape::Filter<'p, Code<'p>>,
    elements: &'v [Value<'v>],
    counts: &'v [Value<'v>],
    wanted: Option<(Value<'v>, Value<'v>)>,
}

impl Tests<'_, '_, '_> {
    /// Those of some elements that may pass, or be an error.
    #[inline(always)]
    fn narrow(&self, mut left: u64) -> u64 {
        // Records of one kind are neighbours in a set, so the field's place is seldom looked up.
        let (mut kept, mut fields, mut place) = (0, None, None);
        while left != 0 {
            let at = left.trailing_zeros() as usize;
            left &= left - 1;
            let counted = match self.filter.count {
                Some((_, comparison, limit)) => self.counts[at].as_int().map(|count| comparison.holds(count, limit)),
                None => Some(true),
            };
            if self.filter.counts_first && counted != Some(true) {
                kept |= u64::from(counted.is_none()) << at;
                continue;
            }
            let mut matched = Some(true);
            if let Some((field, wanted)) = self.wanted {
                let element = self.elements[at];
                if fields.is_none() || element.map_domain() != fields {
                    (fields, place) = (element.map_domain(), element.slot(field));
                }
                let found = place.map(|place| element.items()[place]);
                matched = found.filter(|found| found.is_plainly_like(wanted)).map(|found| found == wanted);
            }
            kept |= u64::from(matched.is_none_or(|matched| matched && counted != Some(false))) << at;
        }
        kept
    }
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// A bit for each of up to 64 elements of a listed set, from `first` on, that may pass a filter or be an error
    /// in it.
    pub fn passing(&mut self, Filter(filter): &Filter<'p>, set: Value<'v>, first: usize) -> Res<u64> {
        let frame = Frame::new(&mut self.arena, 0, &[]);
        self.passing_in(filter, set, first, frame)
    }

    #[inline(never)]
    pub(super) fn passing_in(
        &mut self,
        filter: &shape::Filter<'p, Code<'p>>,
        set: Value<'v>,
        first: usize,
        frame: Frame<'v>,
    ) -> Res<u64> {
        let elements = &set.items()[first..set.items().len().min(first + BLOCK)];
        let all = u64::MAX >> (BLOCK - elements.len());
        let bag = filter.count.map(|(bag, ..)| self.variable(bag)).transpose()?;
        let wanted =
            filter.field.map(|(field, code)| Some((field, self.peek(&code, frame).filter(|it| it.is_scalar())?)));
        if bag.is_some_and(|bag| !bag.is_function()) || wanted == Some(None) {
            return Ok(all);
        }
        let counts = bag.map_or(&[][..], |bag| &bag.items()[first..]);
        let tests = Tests { filter, elements, counts, wanted: wanted.flatten() };
        let is_indexed = elements.len() >= LEAST_INDEXED && self.context.optimisations.contains(Optimisations::INDEXES);
        let Some((field, wanted)) =
            tests.wanted.filter(|_| is_indexed && !set.has_symbolic() && !self.indexes.rests(0))
        else {
            return Ok(tests.narrow(all));
        };
        // A count that is tested first may be an error, which the index must not hide.
        let counted = bag.filter(|_| filter.counts_first);
        let key = hash::entry(hash::entry(first as u64, field.hash()), counted.unwrap_or(set).hash());
        let known = self.indexes.find(key).map(|index| index.may_have(wanted));
        self.indexes.account(0, MISS, known.is_some());
        let candidates = known.unwrap_or_else(|| {
            let is_sure = |at: usize| counted.is_none() || counts[at].as_int().is_some();
            let index = FieldIndex::new((0..elements.len()).map(|at| elements[at].get(field).filter(|_| is_sure(at))));
            self.indexes.insert(key, index);
            index.may_have(wanted)
        });
        let passing = tests.narrow(candidates & all);
        if self.audits && passing != tests.narrow(all) {
            let span = filter.field.expect("it has a field").1.source.expr.origin.span;
            return Err(self.audit_failed(Optimisations::INDEXES, span, "an index leaves out an element that passes"));
        }
        Ok(passing)
    }
}
