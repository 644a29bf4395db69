//! Remembers an action's successors by what it read, as changes that fit any state with that key.

use std::ops::Range;

use tlcrs_value::{Arena, Cell, Edit, Value};

use super::keys::Keys;
use crate::machine::Machine;
use crate::plan::{Plan, Recipe, Staged};
use crate::table::{Credit, Table};

const MOST_OUTCOMES: usize = 1 << 17;
/// Past so many changes or steps, all is forgotten and learnt afresh.
const MOST_CHANGES: usize = 1 << 18;
/// An action with more successors than this is not remembered.
const MOST_STEPS: usize = 256;

pub(super) struct Recall {
    outcomes: Table<Outcome, MOST_OUTCOMES>,
    /// Step `i` makes the changes `starts[i]..starts[i + 1]`.
    starts: Vec<u32>,
    changes: Vec<Change>,
    credit: Vec<Credit>,
    /// The cells that each step of the running action has assigned, while that is being recorded.
    taken: Vec<(u32, Cell)>,
    ends: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    key: u64,
    first_step: u32,
    steps: u32,
}

/// A change to one variable. Those to the same variable are adjacent, and independent.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub variable: u32,
    /// Whether it is the last for its variable.
    pub closes: bool,
    how: How,
}

#[derive(Clone, Copy)]
enum How {
    Replace(Value),
    /// With what it adds to the hash, since the old result is part of the key.
    Put(u32, Value, u64),
    Add(Value),
    Remove(Value),
}

pub(super) enum Recalled {
    Steps(Range<u32>),
    /// Nothing is known for this key yet.
    Unknown(u64),
    /// The cache does not serve this action now.
    Off,
}

impl Change {
    /// What it adds to the hash of the variable, whose value is `old`.
    #[inline(always)]
    pub fn shift(&self, old: Cell) -> u64 {
        match self.how {
            How::Replace(value) => value.hash().wrapping_sub(old.hash()),
            How::Put(_, _, shift) => shift,
            How::Add(element) => old.shift(Edit::Add(element)),
            How::Remove(element) => old.shift(Edit::Remove(element)),
        }
    }

    #[inline(always)]
    fn apply(&self, old: Cell, arena: &mut Arena) -> Cell {
        let edit = match self.how {
            How::Replace(value) => return value.into(),
            How::Put(at, result, _) => Edit::Put(at, result),
            How::Add(element) => Edit::Add(element),
            How::Remove(element) => Edit::Remove(element),
        };
        arena.defer(old, edit, self.shift(old))
    }
}

impl Recall {
    pub fn new(plan: &Plan) -> Self {
        Self {
            outcomes: Table::default(),
            starts: vec![0],
            changes: Vec::new(),
            credit: vec![Credit::default(); plan.recipes],
            taken: Vec::new(),
            ends: Vec::new(),
        }
    }

    fn is_full(&self) -> bool {
        self.changes.len().max(self.starts.len()) > MOST_CHANGES
    }

    /// Makes room if need be. No pending successor names a step.
    pub fn tidy(&mut self) {
        if self.is_full() {
            self.outcomes = Table::default();
            self.starts.truncate(1);
            self.changes.clear();
        }
    }

    #[inline(always)]
    pub fn look_up<'p>(&mut self, recipe: &Recipe, keys: &mut Keys<'_, 'p>, machine: &mut Machine<'p>) -> Recalled {
        if self.credit[recipe.id].rests() {
            return Recalled::Off;
        }
        let key = keys.key(recipe, machine);
        let outcome = self.outcomes.get(key);
        if outcome.key == key {
            self.credit[recipe.id].hit();
            return Recalled::Steps(outcome.first_step..outcome.first_step + outcome.steps);
        }
        self.credit[recipe.id].miss();
        self.taken.clear();
        self.ends.clear();
        if self.is_full() { Recalled::Off } else { Recalled::Unknown(key) }
    }

    #[inline(always)]
    pub fn changes(&self, step: u32) -> &[Change] {
        &self.changes[self.starts[step as usize] as usize..self.starts[step as usize + 1] as usize]
    }

    /// Calls `write` with each variable that a step changes in this state, and its new cell.
    #[inline(always)]
    pub fn apply(&self, step: u32, state: &[Cell], arena: &mut Arena, mut write: impl FnMut(u32, Cell)) {
        let mut partial = None;
        for change in self.changes(step) {
            let cell = change.apply(partial.take().unwrap_or(state[change.variable as usize]), arena);
            if change.closes { write(change.variable, cell) } else { partial = Some(cell) }
        }
    }

    /// Notes the step that the machine holds, whose memory is kept.
    pub fn note(&mut self, machine: &Machine) {
        self.taken.extend(machine.step.writes());
        self.ends.push(self.taken.len());
    }

    /// Remembers the steps that were noted since a lookup gave this key.
    pub fn record<'p>(&mut self, key: u64, action: &Staged, keys: &mut Keys<'_, 'p>, machine: &mut Machine<'p>) {
        let (first_step, first_change) = (self.starts.len() - 1, self.changes.len());
        if self.ends.len() <= MOST_STEPS && self.add_steps(action, keys, machine).is_some() {
            self.outcomes.set(key, Outcome { key, first_step: first_step as u32, steps: self.ends.len() as u32 });
        } else {
            self.starts.truncate(first_step + 1);
            self.changes.truncate(first_change);
        }
    }

    fn add_steps<'p>(&mut self, action: &Staged, keys: &mut Keys<'_, 'p>, machine: &mut Machine<'p>) -> Option<()> {
        let mut start = 0;
        for &end in &self.ends {
            for &(variable, cell) in &self.taken[start..end] {
                let (old, first) = (machine.state()[variable as usize], self.changes.len());
                let mut add = |how| self.changes.push(Change { variable, closes: false, how });
                if action.edited.binary_search(&variable).is_ok() && old.value() == Some(cell.origin()) {
                    for edit in cell.net_edits() {
                        add(match edit {
                            Edit::Put(at, result) => How::Put(at, machine.shared(result)?, old.shift(edit)),
                            Edit::Add(element) | Edit::Remove(element) if !keys.knows(variable, element, machine) => {
                                return None;
                            }
                            Edit::Add(element) => How::Add(machine.shared(element)?),
                            Edit::Remove(element) => How::Remove(machine.shared(element)?),
                        });
                    }
                } else {
                    let value = machine.arena.build(cell)?;
                    add(How::Replace(machine.shared(value)?));
                }
                if let Some(last) = self.changes[first..].last_mut() {
                    last.closes = true;
                }
            }
            self.starts.push(self.changes.len() as u32);
            start = end;
        }
        Some(())
    }
}
