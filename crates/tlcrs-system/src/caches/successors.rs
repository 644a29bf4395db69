//! Caches the successors of an action's body, as changes that fit any state with the same key.
//!
//! Take `pc[1] = "a" /\ pc' = [pc EXCEPT ![1] = "b"] /\ sent' = sent \cup {1} /\ UNCHANGED log`. Its key
//! holds `pc[1]` and nothing of `pc[2]`, `sent` or `log`. Its one *step* is two changes: put "b" at that
//! position of `pc`, and add 1 to `sent`. It is sound to apply them to another state with that key because:
//!
//! 1. The body is pure, and its key holds all that it reads (`ReadSet`). So it takes the same paths there,
//!    and computes the same keys, results and elements.
//! 2. What the key leaves out is only passed on. An UNCHANGED variable gets no change. A variable that is
//!    edited gets the edits alone, which leave the rest of it as it is. So do a sequence that is appended to, and a
//!    bag that changes at a few keys (`bags.rs`). Any other is replaced whole, by a value that follows from the key.
//! 3. An edit fits there. A term holds the position of its entry as well as the result (`entries.rs`), and
//!    says whether a set is made of elements that are known to be comparable (`elements.rs`).
//! 4. A read set counts on two things that are known only at run time: that `x' = e` and `UNCHANGED x`
//!    assign, and that EXCEPT, `\cup` and `\` give edits (so `--no-opt=edits` turns this cache off too).
//!    Where the walker has to compare instead, since `x'` has a value already, or has to build the whole
//!    value, as for a key outside the domain, it sets `read_in_full`, and that walk is not cached.
//! 5. Only a walk that reaches its end without an error is cached.
//!
//! `worker/actions.rs` looks steps up and enters them. Terms are explained in `plan/layout.rs`.

use std::ops::Range;

use smallvec::SmallVec;
use tlcrs_eval::{Cache, Machine, NextState, State, Statistics};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Arena, Delta, Kept, Kind, hash};

use super::bags::Probes;
use super::change::{Change, Effect};
use super::keys::Keys;
use crate::plan::stages::Walked;
use crate::plan::transitions::TransitionKey;

/// Past so many changes or steps, all is forgotten and learnt afresh.
const MOST_CHANGES: usize = 1 << 18;
/// A body with more successors than this is not cached.
const MOST_STEPS: usize = 256;

/// The variables that a step gives new values, with those.
pub(crate) type Writes<'v> = SmallVec<[(u32, Delta<'v>); 8]>;

pub(crate) struct SuccessorCache<'p> {
    /// For each key, the number of its first step and that after its last.
    pub steps: Cache<'p, (u32, u32)>,
    pub probes: Probes<'p>,
    /// Step `i` makes the changes `starts[i]..starts[i + 1]`. Those to one variable are adjacent,
    /// and independent of each other.
    starts: Vec<u32>,
    changes: Vec<Change<'p>>,
    /// What each change does to a hash. That is all that a duplicate needs, and most successors are one.
    effects: Vec<Effect>,
    /// For each step, a hash of those of its changes that the formulas about steps can see.
    signatures: Vec<u64>,
    /// The next states of the walk that is going on.
    noted: Vec<Kept<&'static NextState<'static>>>,
}

impl<'p: 'v, 'v> SuccessorCache<'p> {
    pub fn new(statistics: &'p Statistics) -> Self {
        let (changes, effects, signatures, noted) = Default::default();
        Self {
            steps: Cache::new(Optimisations::SUCCESSORS, 1 << 17, statistics),
            probes: Probes::new(statistics),
            starts: vec![0],
            changes,
            effects,
            signatures,
            noted,
        }
    }

    fn is_full(&self) -> bool {
        self.changes.len().max(self.starts.len()) > MOST_CHANGES
    }

    /// Forgets all its steps if it is full, and says whether it did. No pending successor may name one.
    pub fn clear_if_full(&mut self) -> bool {
        let is_full = self.is_full();
        if is_full {
            self.steps.clear();
            self.signatures.clear();
            self.truncate(0);
        }
        is_full
    }

    fn truncate(&mut self, steps: usize) {
        self.starts.truncate(steps + 1);
        self.effects.truncate(self.starts[steps] as usize);
        self.changes.truncate(self.starts[steps] as usize);
    }

    #[inline(always)]
    fn range(&self, step: u32) -> Range<usize> {
        self.starts[step as usize] as usize..self.starts[step as usize + 1] as usize
    }

    #[inline(always)]
    pub fn effects(&self, step: u32) -> &[Effect] {
        &self.effects[self.range(step)]
    }

    #[inline(always)]
    pub fn signature(&self, step: u32) -> u64 {
        self.signatures[step as usize]
    }

    /// Each change of a step, with its variable.
    pub(super) fn changes(&self, step: u32) -> impl Iterator<Item = (u32, Change<'p>)> {
        self.range(step).map(|at| (self.effects[at].variable, self.changes[at]))
    }

    /// Appends what a step writes in this state.
    #[inline(always)]
    pub fn apply(&self, step: u32, state: State<'v>, arena: &mut Arena<'v>, writes: &mut Writes<'v>) {
        let mut partial = None;
        for (effect, &change) in self.effects(step).iter().zip(&self.changes[self.range(step)]) {
            let old = partial
                .take()
                .unwrap_or_else(|| state[effect.variable as usize].expect("the state is complete").into());
            let new = change.apply(effect, old, arena);
            if effect.is_last { writes.push((effect.variable, new)) } else { partial = Some(new) }
        }
    }

    /// Starts on the steps of another walk.
    pub fn begin(&mut self) {
        self.noted.clear();
    }

    /// Notes the next state that the walk has reached.
    pub fn note(&mut self, machine: &mut Machine<'p, 'v>) {
        let next = machine.next();
        self.noted.push(machine.arena.keep(next));
    }

    /// Enters the noted steps under a key and returns their numbers, if they can be cached.
    pub fn insert(
        &mut self,
        key: u64,
        body: &Walked,
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<(u32, u32)> {
        let first = self.starts.len() - 1;
        let may = !machine.read_in_full && !self.is_full() && self.noted.len() <= MOST_STEPS;
        if !may
            || (0..self.noted.len())
                .try_for_each(|at| self.add_step(machine.arena.get(self.noted[at])?, body, keys, machine))
                .is_none()
        {
            self.truncate(first);
            return None;
        }
        let steps = (first as u32, self.starts.len() as u32 - 1);
        self.steps.insert(key, steps);
        Some(steps)
    }

    fn add_step(
        &mut self,
        next: &NextState<'v>,
        body: &Walked,
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<()> {
        for (variable, new) in next.writes() {
            let (old, first) = (machine.state()[variable as usize]?, self.effects.len());
            let mut add = |(effect, change)| {
                self.effects.push(effect);
                self.changes.push(change);
            };
            if body.amended.contains(&variable) && keys.is_known_bag(variable) {
                Change::amendments(variable, [old, machine.arena.build(new)], keys, machine, add)?;
            } else if body.edited.binary_search(&variable).is_ok() && old == new.origin() {
                for edit in new.net_edits() {
                    add(Change::edit(variable, old, edit, body.edited_in_rows.contains(&variable), keys, machine)?);
                }
            } else if body.appended.contains(&variable) && old.kind() == Kind::Tuple {
                add(Change::appendage(variable, old, machine.arena.build(new), machine)?);
            } else {
                add(Change::replacement(variable, new, machine)?);
            }
            if let Some(last) = self.effects[first..].last_mut() {
                last.is_last = true;
            }
        }
        self.starts.push(self.effects.len() as u32);
        Some(())
    }

    /// Gives their signatures to the steps that were entered last, in this state.
    pub fn sign(&mut self, formulas: &TransitionKey, state: State<'v>) {
        for step in self.signatures.len()..self.starts.len() - 1 {
            let term = |(variable, change): (u32, Change)| {
                let key = change.position().zip(state[variable as usize]).map(|(at, function)| function.key(at));
                if formulas.sees(variable, key) { hash::entry(u64::from(variable), change.hash()) } else { 0 }
            };
            let signature = self.changes(step as u32).map(term).fold(0, u64::wrapping_add);
            self.signatures.push(signature);
        }
    }
}
