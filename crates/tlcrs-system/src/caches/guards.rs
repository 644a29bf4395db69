//! Decides the opening guards of a block of actions, with one lookup for each group of them.
//!
//! Sound because a group's key holds all that its guards read. An action is left out only if one of its
//! guards is false and none before that can be an error.

use tlcrs_eval::{Cache, MISS, Machine, Statistics};
use tlcrs_ir::Optimisations;

use super::keys::Keys;
use crate::plan::guards::{Block, Group};

pub(crate) struct GuardCache<'p>(Cache<'p, Verdict>);

/// What a group says of each action, as a bit.
#[derive(Clone, Copy, Default)]
struct Verdict {
    /// A guard is false, and all the guards before it are true.
    stopped: u64,
    /// A guard is false, but another group has one before it, which may be an error.
    failing: u64,
    /// A guard could not be evaluated. It is an error only if the action gets that far.
    unsure: u64,
}

/// The actions that are still to be run.
pub(crate) struct Open {
    pub actions: u64,
    /// Those whose guards must be tested first.
    pub unsure: u64,
}

impl<'p: 'v, 'v> GuardCache<'p> {
    pub fn new(statistics: &'p Statistics) -> Self {
        Self(Cache::new(Optimisations::GUARDS, 1 << 15, statistics))
    }

    #[inline]
    pub fn open_actions(&mut self, block: &Block<'p>, keys: &Keys<'p>, machine: &mut Machine<'p, 'v>) -> Open {
        let (mut open, mut failing, mut unsure) = (block.actions, 0, 0);
        for group in &block.groups {
            if group.actions & open == 0 {
                continue;
            }
            if self.0.rests(group.key.site) {
                unsure |= group.actions;
                continue;
            }
            let key = keys.key(&group.key);
            let verdict = self.0.look_up(group.key.site, MISS, key).unwrap_or_else(|| self.decide(group, key, machine));
            open &= !verdict.stopped;
            failing |= verdict.failing;
            unsure |= verdict.unsure;
        }
        Open { actions: open & (!failing | unsure), unsure }
    }

    #[inline(never)]
    fn decide(&mut self, group: &Group<'p>, key: u64, machine: &mut Machine<'p, 'v>) -> Verdict {
        let mut verdict = Verdict::default();
        for guard in &group.guards {
            if (verdict.stopped | verdict.failing | verdict.unsure) & guard.action == 0 {
                match machine.speculate(|machine| machine.truth_of(&guard.root, &[])) {
                    Some(true) => {}
                    Some(false) if guard.leads => verdict.stopped |= guard.action,
                    Some(false) => verdict.failing |= guard.action,
                    None => verdict.unsure |= guard.action,
                }
            }
        }
        self.0.insert(key, verdict);
        verdict
    }
}
