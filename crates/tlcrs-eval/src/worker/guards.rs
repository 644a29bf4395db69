//! Decides the opening guards of a block of actions, with one lookup for each group of them.

use super::keys::Keys;
use crate::machine::Machine;
use crate::plan::{Block, Group, Plan};
use crate::table::{Credit, Table};

const MOST_VERDICTS: usize = 1 << 15;

pub(super) struct Guards {
    verdicts: Table<Verdict, MOST_VERDICTS>,
    credit: Vec<Credit>,
}

/// What a group says of each action, as a bit.
#[derive(Clone, Copy, Default)]
struct Verdict {
    key: u64,
    /// A guard is false, and all the guards before it are true.
    stopped: u64,
    /// A guard is false, but another group has one before it, which may be an error.
    failing: u64,
    /// A guard could not be evaluated. It is an error only if the action gets that far.
    unsure: u64,
}

/// The actions that are still to be run.
pub(super) struct Open {
    pub actions: u64,
    /// Those whose guards must be tested first.
    pub unsure: u64,
}

impl Guards {
    pub fn new(plan: &Plan) -> Self {
        Self { verdicts: Table::default(), credit: vec![Credit::default(); plan.lens.recipes] }
    }

    #[inline]
    pub fn sift<'p>(&mut self, block: &Block<'p>, keys: &Keys<'p>, machine: &mut Machine<'p>) -> Open {
        let (mut open, mut failing, mut unsure) = (block.actions, 0, 0);
        for group in &block.groups {
            if group.actions & open == 0 {
                continue;
            }
            if self.credit[group.recipe.id].rests() {
                unsure |= group.actions;
                continue;
            }
            let key = keys.key(&group.recipe);
            let mut verdict = self.verdicts.get(key);
            match verdict.key == key {
                true => self.credit[group.recipe.id].hit(),
                false => verdict = self.decide(group, key, machine),
            }
            open &= !verdict.stopped;
            failing |= verdict.failing;
            unsure |= verdict.unsure;
        }
        Open { actions: open & (!failing | unsure), unsure }
    }

    #[inline(never)]
    fn decide<'p>(&mut self, group: &Group<'p>, key: u64, machine: &mut Machine<'p>) -> Verdict {
        let mut verdict = Verdict { key, ..Verdict::default() };
        for guard in &group.guards {
            if (verdict.stopped | verdict.failing | verdict.unsure) & guard.action == 0 {
                match machine.speculate(|machine| machine.test_root(guard.root)) {
                    Some(true) => {}
                    Some(false) if guard.leads => verdict.stopped |= guard.action,
                    Some(false) => verdict.failing |= guard.action,
                    None => verdict.unsure |= guard.action,
                }
            }
        }
        self.credit[group.recipe.id].miss();
        self.verdicts.set(key, verdict);
        verdict
    }
}
