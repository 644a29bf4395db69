//! Takes the opening guards off the actions, and groups them by the part of the state that they read.

use ahash::AHashMap;

use super::footprint::Footprint;
use super::stages::Spine;
use super::{Aspect, Plan, Recipe, Sieve};
use crate::code::Root;
use crate::lower::Compiler;
use crate::split::Action;

/// The actions of a block have a bit each.
pub(crate) const BLOCK: usize = u64::BITS as usize;

pub(crate) struct Block<'p> {
    /// The bits of all its actions.
    pub actions: u64,
    pub groups: Vec<Group<'p>>,
}

/// Guards that read the same part of the state, as those on one `pc[self]` do.
pub(crate) struct Group<'p> {
    pub recipe: Recipe,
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

/// A group in the making.
struct Draft<'p> {
    aspects: Vec<Aspect>,
    sieves: Vec<(u32, Sieve<'p>)>,
    guards: Vec<Guard<'p>>,
}

impl<'p> Plan<'p> {
    pub(super) fn add_block(&mut self, compiler: &mut Compiler<'p>, actions: &[Action<'p>]) {
        let optimise = compiler.context.settings.uses_caches();
        let spines: Vec<_> = actions.iter().map(|action| Spine::new(action.root, optimise)).collect();
        let footprints: Vec<Vec<_>> =
            spines.iter().map(|spine| spine.guards.iter().map(|guard| spine.footprint(guard)).collect()).collect();
        // A later guard is often not reached, so deciding it ahead pays only if that decides others too.
        let mut readers: AHashMap<&[Aspect], u64> = AHashMap::new();
        for (index, own) in footprints.iter().enumerate() {
            own.iter().for_each(|footprint| *readers.entry(&footprint.aspects).or_default() |= 1 << index);
        }
        let is_shared = |own: &Footprint| readers[&own.aspects[..]].count_ones() > 1;
        let (mut drafts, mut places) = (Vec::<Draft>::new(), AHashMap::new());
        for (index, (spine, own)) in spines.iter().zip(&footprints).enumerate() {
            let leading = own.iter().take_while(|footprint| footprint.aspects == own[0].aspects).count();
            let count = leading + own[leading..].iter().take_while(|footprint| is_shared(footprint)).count();
            let staged = spine.staged(count, compiler, &mut self.lens);
            for (place, (&root, footprint)) in staged.guards.iter().zip(own).enumerate() {
                let at = *places.entry(&footprint.aspects).or_insert_with(|| {
                    drafts.push(Draft { aspects: footprint.aspects.clone(), sieves: Vec::new(), guards: Vec::new() });
                    drafts.len() - 1
                });
                drafts[at].sieves.extend_from_slice(&footprint.sieves);
                drafts[at].guards.push(Guard { action: 1 << index, root, leads: place < leading });
            }
            self.actions.push(staged);
        }
        // The groups that open an action come first, since they may leave the others nothing to decide.
        drafts.sort_by_key(|draft| !draft.guards.iter().any(|guard| guard.leads));
        let group = |Draft { aspects, sieves, guards }: Draft<'p>| Group {
            recipe: self.lens.recipe(&aspects, &sieves),
            actions: guards.iter().fold(0, |actions, guard| actions | guard.action),
            guards,
        };
        let groups = drafts.into_iter().map(group).collect();
        self.blocks.push(Block { actions: u64::MAX >> (BLOCK - actions.len()), groups });
    }
}
