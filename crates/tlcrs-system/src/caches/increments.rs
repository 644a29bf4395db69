//! Checks a conjunct of an invariant by its [increment](tlcrs_ir::Increment), on the items that a step has changed.

use smallvec::SmallVec;
use tlcrs_eval::{Machine, State};
use tlcrs_ir::variable_bit;
use tlcrs_value::{Kind, Value};

use crate::plan::conjuncts::Conjunct;

/// A collection with fewer items than this is quicker to check in full.
const LEAST_ITEMS: usize = 4;

/// A step from a state in which the invariants hold.
#[derive(Clone, Copy)]
pub(crate) struct Step<'v> {
    pub before: State<'v>,
    /// The variables that it changes, as bits.
    pub changed: u64,
}

/// `Some(true)` if a conjunct is shown to hold in the machine's current state, to which this step has led. Any other
/// result says nothing.
#[inline]
pub(super) fn still_holds<'p: 'v, 'v>(
    machine: &mut Machine<'p, 'v>,
    conjunct: &Conjunct<'p>,
    step: Step<'v>,
) -> Option<bool> {
    let changed = step.changed & conjunct.variables?;
    let increment = conjunct.increments.iter().find(|own| variable_bit(own.variable) == changed)?;
    let (old, now) = (step.before[increment.variable as usize]?, machine.state()[increment.variable as usize]?);
    let (new, keeps_entries) = new_items(old, now)?;
    (keeps_entries || !increment.needs_old_entries).then_some(())?;
    let new = machine.arena.sorted_set(&new);
    machine.truth_of(&increment.root, &[new]).ok()
}

/// The elements of a set that another lacks, or the keys at which a function has a result that another lacks, if those
/// are few. It also says whether the other's entries are all still there.
fn new_items<'v>(old: Value<'v>, now: Value<'v>) -> Option<(SmallVec<[Value<'v>; 4]>, bool)> {
    (old.kind() == now.kind() && now.items().len() >= LEAST_ITEMS).then_some(())?;
    let is_set = now.kind() == Kind::Set;
    let key = |collection: Value<'v>, at: usize| if is_set { collection.items()[at] } else { collection.key(at) };
    let alike = old.items().iter().zip(now.items()).take_while(|(old, now)| old == now).count();
    let start = if old.map_domain() == now.map_domain() { alike } else { 0 };
    let (mut new, mut next, mut kept) = (SmallVec::new(), start, start);
    for (at, &item) in now.items().iter().enumerate().skip(start) {
        // Both are sorted, so an item is most often where the last one ended.
        let found = match key(now, at) {
            own if next < old.items().len() && key(old, next).same(own) => Some(next),
            own if is_set => old.position(own),
            own => old.slot(own),
        };
        next = found.map_or(next, |found| found + 1);
        match found.is_some_and(|found| is_set || old.items()[found].same(item)) {
            true => kept += 1,
            false => new.push(key(now, at)),
        }
    }
    (new.len() < kept).then_some((new, kept == old.items().len()))
}
