//! Takes the opening guards off the actions, and groups them by the part of the state that they read.

use super::footprint::Footprint;
use super::{Aspect, Plan, Recipe, Sieve};
use crate::code::{Code, Op, Root};
use crate::facts::Input;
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

/// An action as one conjunction, under the LETs that were around its first conjuncts.
#[derive(Default)]
struct Spine<'p> {
    caches: Vec<u32>,
    guards: Vec<Code<'p>>,
    rest: Vec<Code<'p>>,
}

impl<'p> Spine<'p> {
    fn add(&mut self, code: Code<'p>) {
        let reads_next = code.facts.inputs.iter().any(|input| matches!(input, Input::Next(_)));
        match code.op {
            _ if !self.rest.is_empty() => self.rest.push(code),
            Op::And(items) => items.iter().for_each(|item| self.add(item)),
            Op::Let(caches, body) if !code.plain => {
                self.caches.extend_from_slice(caches);
                self.add(body);
            }
            _ if code.plain && !reads_next && code.facts.is_function_of_inputs() => self.guards.push(code),
            _ => self.rest.push(code),
        }
    }
}

/// A group in the making.
struct Draft<'p> {
    aspects: Vec<Aspect>,
    sieves: Vec<(u32, Sieve<'p>)>,
    guards: Vec<Guard<'p>>,
}

impl<'p> Plan<'p> {
    pub(super) fn add_block(&mut self, compiler: &mut Compiler<'p>, actions: &[Action<'p>]) {
        let optimise = compiler.context.settings.optimise;
        let spines: Vec<_> = actions.iter().map(|action| spine(action.root, optimise)).collect();
        let footprints: Vec<Vec<_>> = (spines.iter().zip(actions))
            .map(|(spine, action)| spine.guards.iter().map(|guard| Footprint::of(guard, action.root.slots)).collect())
            .collect();
        // A later guard is often not reached, so deciding it ahead pays only if that decides others too.
        let is_shared = |own: &Footprint| {
            let alike = |others: &&Vec<Footprint>| others.iter().any(|other| other.aspects == own.aspects);
            footprints.iter().filter(alike).count() > 1
        };
        let mut drafts: Vec<Draft> = Vec::new();
        for (index, (spine, own)) in spines.iter().zip(&footprints).enumerate() {
            let whole = actions[index].root;
            let leading = own.iter().take_while(|footprint| footprint.aspects == own[0].aspects).count();
            let count = leading + own[leading..].iter().take_while(|footprint| is_shared(footprint)).count();
            let mut guards = Vec::new();
            for (place, (&guard, footprint)) in spine.guards[..count].iter().zip(own).enumerate() {
                let root = compiler.conjunction_within(whole, &spine.caches, &[guard]);
                let at = drafts.iter().position(|draft| draft.aspects == footprint.aspects).unwrap_or_else(|| {
                    drafts.push(Draft { aspects: footprint.aspects.clone(), sieves: Vec::new(), guards: Vec::new() });
                    drafts.len() - 1
                });
                drafts[at].sieves.extend_from_slice(&footprint.sieves);
                drafts[at].guards.push(Guard { action: 1 << index, root, leads: place < leading });
                guards.push(root);
            }
            let rest = [&spine.guards[count..], &spine.rest].concat();
            let body = if count == 0 { whole } else { compiler.conjunction_within(whole, &spine.caches, &rest) };
            self.add_action(guards, body, optimise);
        }
        // The groups that open an action come first, since they may leave the others nothing to decide.
        drafts.sort_by_key(|draft| !draft.guards.iter().any(|guard| guard.leads));
        let group = |Draft { aspects, sieves, guards }: Draft<'p>| Group {
            recipe: self.recipe(&aspects, &sieves),
            actions: guards.iter().fold(0, |actions, guard| actions | guard.action),
            guards,
        };
        let groups = drafts.into_iter().map(group).collect();
        self.blocks.push(Block { actions: u64::MAX >> (BLOCK - actions.len()), groups });
    }
}

fn spine(action: Root, optimise: bool) -> Spine {
    let mut spine = Spine::default();
    if optimise {
        spine.add(action.code);
    }
    spine
}
