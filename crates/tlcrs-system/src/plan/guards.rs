//! Takes the opening guards off the actions, and groups them by the part of the state that they read.

use ahash::AHashMap;
use indexmap::IndexMap;
use tlcrs_eval::Root;
use tlcrs_ir::{Optimisations, Position, Projection, ReadSet};

use super::layout::{KeySpec, Planner};
use super::stages::{Conjunction, StagedAction};
use crate::split::actions::Action;

/// The actions of a block have a bit each.
pub(crate) const BLOCK: usize = u64::BITS as usize;

pub(crate) struct Block<'p> {
    /// The bits of all its actions.
    pub actions: u64,
    pub groups: Vec<Group<'p>>,
}

/// Guards that read the same part of the state, as those on one `pc[self]` do.
pub(crate) struct Group<'p> {
    pub key: KeySpec,
    pub actions: u64,
    /// In the order of the actions, and of the text.
    pub guards: Vec<Guard<'p>>,
}

pub(crate) struct Guard<'p> {
    pub action: u64,
    pub root: Root<'p>,
    /// Whether no guard of another group comes before it in its action.
    pub leads: bool,
}

impl<'p> Block<'p> {
    /// Also appends each action, without the guards that the block decides.
    pub(super) fn new(
        actions: &[Action<'p>],
        planner: &mut Planner<'_, 'p>,
        staged: &mut Vec<StagedAction<'p>>,
    ) -> Self {
        let conjunctions = Vec::from_iter(actions.iter().map(|action| Conjunction::new(action.root.expr(), &[])));
        let read_sets = |conjunction: &Conjunction<'p>| {
            let guards = conjunction.guards.iter().filter(|_| planner.uses(Optimisations::GUARDS));
            Vec::from_iter(guards.map(|guard| ReadSet::of(guard, Position::Value, None)))
        };
        let read_sets = Vec::from_iter(conjunctions.iter().map(read_sets));
        let mut readers: AHashMap<Vec<Projection>, u64> = AHashMap::new();
        for (index, own) in read_sets.iter().enumerate() {
            own.iter().for_each(|reads| *readers.entry(reads.projections.clone()).or_default() |= 1 << index);
        }
        let mut groups: IndexMap<Vec<Projection>, (Vec<Guard>, Vec<ReadSet>)> = IndexMap::new();
        for (index, (conjunction, own)) in conjunctions.iter().zip(read_sets).enumerate() {
            let leading = own.iter().take_while(|reads| reads.projections == own[0].projections).count();
            // A later guard is often not reached, so deciding it ahead pays only if that decides others too.
            let shared = own[leading..].iter().take_while(|reads| readers[&reads.projections].count_ones() > 1).count();
            let action = conjunction.staged(actions[index].root, leading + shared, planner);
            for (place, (&root, reads)) in action.guards.iter().zip(own).enumerate() {
                let (guards, read_sets) = groups.entry(reads.projections.clone()).or_default();
                guards.push(Guard { action: 1 << index, root, leads: place < leading });
                read_sets.push(reads);
            }
            staged.push(action);
        }
        let group = |(guards, read_sets): (Vec<Guard<'p>>, Vec<ReadSet<'p>>)| Group {
            key: planner.key(&ReadSet::union(read_sets)),
            actions: guards.iter().fold(0, |actions, guard| actions | guard.action),
            guards,
        };
        let mut groups = Vec::from_iter(groups.into_values().map(group));
        // The groups that open an action come first, since they may leave the others nothing to decide.
        groups.sort_by_key(|group| !group.guards.iter().any(|guard| guard.leads));
        Self { actions: u64::MAX >> (BLOCK - actions.len()), groups }
    }
}
