//! Remembers an action's successors by what it read, as changes that fit any state with that key.

use std::ops::Range;

use tlcrs_value::{Arena, Cell, hash};

use super::change::{Change, Effect};
use super::keys::Keys;
use crate::machine::Machine;
use crate::plan::{Body, StepView};
use crate::table::Table;

const MOST_OUTCOMES: usize = 1 << 17;
/// Past so many changes or steps, all is forgotten and learnt afresh.
const MOST_CHANGES: usize = 1 << 18;
/// An action with more successors than this is not remembered.
const MOST_STEPS: usize = 256;

pub(super) struct Recall {
    outcomes: Table<Outcome, MOST_OUTCOMES>,
    /// Step `i` makes the changes `starts[i]..starts[i + 1]`. Those to one variable are adjacent,
    /// and independent of each other.
    starts: Vec<u32>,
    /// What each change does to a hash, which is all that most successors need.
    effects: Vec<Effect>,
    changes: Vec<Change>,
    /// For each step, a hash of those of its changes that the formulas about steps can see.
    signatures: Vec<u64>,
    /// The cells that the steps of the running action have assigned, and where each step ends.
    noted: Vec<(u32, Cell)>,
    ends: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    key: u64,
    first_step: u32,
    steps: u32,
}

impl Default for Recall {
    fn default() -> Self {
        let outcomes = Table::default();
        Self {
            outcomes,
            starts: vec![0],
            effects: Vec::new(),
            changes: Vec::new(),
            signatures: Vec::new(),
            noted: Vec::new(),
            ends: Vec::new(),
        }
    }
}

impl Recall {
    fn is_full(&self) -> bool {
        self.changes.len().max(self.starts.len()) > MOST_CHANGES
    }

    /// Makes room if need be, and says whether it has forgotten its steps. No pending successor names one.
    pub fn tidy(&mut self) -> bool {
        let is_full = self.is_full();
        if is_full {
            *self = Self::default();
        }
        is_full
    }

    /// The steps that are remembered under a key.
    #[inline(always)]
    pub fn steps(&self, key: u64) -> Option<Range<u32>> {
        let outcome = self.outcomes.get(key);
        (outcome.key == key).then_some(outcome.first_step..outcome.first_step + outcome.steps)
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
    pub fn changes(&self, step: u32) -> impl Iterator<Item = (u32, Change)> {
        self.range(step).map(|at| (self.effects[at].variable, self.changes[at]))
    }

    /// Calls `write` with each variable that a step assigns in this state, and its new cell.
    #[inline(always)]
    pub fn apply(&self, step: u32, state: &[Cell], arena: &mut Arena, mut write: impl FnMut(u32, Cell)) {
        let mut partial = None;
        for (effect, &change) in self.effects(step).iter().zip(&self.changes[self.range(step)]) {
            let old = partial.take().unwrap_or(state[effect.variable as usize]);
            let cell = change.apply(effect, old, arena);
            if effect.closes { write(effect.variable, cell) } else { partial = Some(cell) }
        }
    }

    /// Starts on the steps of another action.
    pub fn begin(&mut self) {
        self.noted.clear();
        self.ends.clear();
    }

    /// Notes the step that the machine holds, whose memory is kept.
    pub fn note(&mut self, machine: &Machine) {
        self.noted.extend(machine.step.writes());
        self.ends.push(self.noted.len());
    }

    /// Remembers the noted steps of a body.
    pub fn record<'p>(&mut self, key: u64, body: &Body, keys: &mut Keys<'p>, machine: &mut Machine<'p>) {
        let (first_step, first_change) = (self.starts.len() - 1, self.changes.len());
        if !self.is_full() && self.ends.len() <= MOST_STEPS && self.add_steps(body, keys, machine).is_some() {
            self.outcomes.set(key, Outcome { key, first_step: first_step as u32, steps: self.ends.len() as u32 });
        } else {
            self.starts.truncate(first_step + 1);
            self.effects.truncate(first_change);
            self.changes.truncate(first_change);
        }
    }

    /// Gives their signatures to the steps that were recorded last, in this state.
    pub fn sign(&mut self, view: &StepView, state: &[Cell]) {
        for step in self.signatures.len()..self.starts.len() - 1 {
            let term = |at: usize| {
                let (variable, change) = (self.effects[at].variable, self.changes[at]);
                let key = change.position().map(|at| state[variable as usize].origin().key(at));
                if view.shows(variable, key) { hash::entry(u64::from(variable), change.hash()) } else { 0 }
            };
            self.signatures.push(self.range(step as u32).map(term).fold(0, u64::wrapping_add));
        }
    }

    fn add_steps<'p>(&mut self, body: &Body, keys: &mut Keys<'p>, machine: &mut Machine<'p>) -> Option<()> {
        let mut start = 0;
        for step in 0..self.ends.len() {
            for write in start..self.ends[step] {
                let (variable, cell) = self.noted[write];
                let (old, first) = (machine.state()[variable as usize], self.effects.len());
                if body.edited.binary_search(&variable).is_ok() && old.value() == Some(cell.origin()) {
                    for edit in cell.net_edits() {
                        self.add(Change::edit(variable, edit, body.pierced.contains(&variable), keys, machine)?);
                    }
                } else {
                    self.add(Change::replacement(variable, cell, machine)?);
                }
                if let Some(last) = self.effects[first..].last_mut() {
                    last.closes = true;
                }
            }
            self.starts.push(self.effects.len() as u32);
            start = self.ends[step];
        }
        Some(())
    }

    fn add(&mut self, (effect, change): (Effect, Change)) {
        self.effects.push(effect);
        self.changes.push(change);
    }
}
