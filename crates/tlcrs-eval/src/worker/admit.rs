//! Successors that wait to prove new, and what is done with those that do.

use ahash::AHashMap;
use tlcrs_engine::Handle;
use tlcrs_value::{Cell, Encoder, Value};

use super::invariants::Auditor;
use super::meter::Meter;
use super::proven::Proven;
use super::recall::Recall;
use crate::facts::{Traits, variable_bit};
use crate::machine::Machine;
use crate::plan::Conjuncts;
use crate::split::{Check, Invariant};
use crate::{Checker, Fault};

pub(super) struct Keeper<'s, 'p> {
    checker: &'s Checker<'p>,
    pub meter: Meter<'s>,
    pub recall: Recall,
    /// The remembered step that the machine holds, if it holds one.
    pub repeating: Option<u32>,
    proven: Proven,
    auditor: Auditor<'s, 'p>,
    encoder: Encoder<'p>,
    variables: usize,
    parents: Vec<Parent>,
    /// The cells of each parent, end to end.
    parent_cells: Vec<Cell>,
    pending: Vec<Pending>,
    /// The variables that each pending successor changes, end to end.
    writes: Vec<(u32, Cell)>,
    spare: Vec<Cell>,
    /// For a spec that reads its own trace: each state with its parent, as permanent records.
    ancestry: Option<AHashMap<Value, Option<Value>>>,
    /// For such a spec too: the action of each pending successor.
    actions: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
struct Parent {
    level: u32,
    fingerprint: u64,
    /// Its record, for a spec that reads its own trace.
    record: Option<Value>,
}

#[derive(Clone, Copy)]
struct Pending {
    parent: u32,
    /// The remembered step that made it, or [`NONE`].
    step: u32,
    /// A range of the keeper's writes, which ends at [`NONE`] if the step has yet to be applied.
    writes: (u32, u32),
}

const NONE: u32 = u32::MAX;

impl<'s, 'p> Keeper<'s, 'p> {
    pub fn new(checker: &'s Checker<'p>) -> Self {
        let context = &checker.context;
        let variables = context.model.variables.len();
        Self {
            checker,
            meter: Meter::new(checker),
            recall: Recall::default(),
            repeating: None,
            proven: Proven::default(),
            auditor: Auditor::new(checker),
            encoder: Encoder::new(&context.store.heap, variables, context.settings.optimise),
            variables,
            parents: Vec::new(),
            parent_cells: Vec::new(),
            pending: Vec::new(),
            writes: Vec::new(),
            spare: Vec::new(),
            ancestry: checker.traits.contains(Traits::HISTORY).then(AHashMap::new),
            actions: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.meter.clear();
        if self.recall.tidy() {
            self.proven = Proven::default();
        }
        self.parents.clear();
        self.parent_cells.clear();
        self.pending.clear();
        self.actions.clear();
        self.writes.clear();
    }

    /// Starts on the successors of the machine's current state.
    #[inline]
    pub fn begin(&mut self, machine: &mut Machine<'p>, fingerprint: u64) {
        let record = self.ancestry.is_some().then(|| self.recall_path(machine));
        self.parents.push(Parent { level: machine.position.level, fingerprint, record });
        self.parent_cells.extend_from_slice(&machine.state()[..self.variables]);
    }

    #[cold]
    fn recall_path(&mut self, machine: &mut Machine<'p>) -> Value {
        let record = machine.state_record();
        let path = &mut machine.scratch.path;
        if machine.context.settings.simulation {
            path.truncate(machine.position.level as usize - 1);
            path.push(record);
        } else if let Some(ancestry) = &mut self.ancestry {
            ancestry.entry(record).or_default();
            *path = std::iter::successors(Some(record), |state| *ancestry.get(state)?).collect();
            path.reverse();
        }
        record
    }

    /// Holds the machine's step. Returns its handle and the variables that it changes.
    #[inline]
    pub fn hold(&mut self, machine: &mut Machine<'p>) -> (Handle, Option<u64>) {
        if self.ancestry.is_some() {
            self.actions.push(machine.scratch.action);
        }
        let first = self.writes.len() as u32;
        let mut changed = 0;
        for (variable, cell) in machine.step.writes() {
            if !machine.state()[variable as usize].value().is_some_and(|old| cell.stands_for(old)) {
                self.writes.push((variable, cell));
                changed |= variable_bit(variable);
            }
        }
        machine.arena.keep();
        (self.add_pending(self.repeating.unwrap_or(NONE), (first, self.writes.len() as u32)), Some(changed))
    }

    /// Holds a step that the worker remembers.
    #[inline]
    pub fn hold_recalled(&mut self, step: u32) -> Handle {
        self.add_pending(step, (0, NONE))
    }

    #[inline]
    fn add_pending(&mut self, step: u32, writes: (u32, u32)) -> Handle {
        self.pending.push(Pending { parent: self.parents.len() as u32 - 1, step, writes });
        Handle(self.pending.len() as u32 - 1)
    }

    /// The writes of the step that [`Keeper::hold`] took last.
    #[inline]
    pub fn last_writes(&self) -> &[(u32, Cell)] {
        self.pending.last().map_or(&[], |pending| &self.writes[pending.writes.0 as usize..])
    }

    /// Makes the last successor show which variables it left without a value.
    pub fn mark_unassigned(&mut self, machine: &Machine<'p>) {
        let missing = (0..self.variables as u32).filter(|&variable| !machine.step.is_assigned(variable));
        self.writes.extend(missing.map(|variable| (variable, Cell::EMPTY)));
        if let Some(Pending { writes: (_, end), .. }) = self.pending.last_mut() {
            *end = self.writes.len() as u32;
        }
    }

    pub fn admit(&mut self, machine: &mut Machine<'p>, handle: Handle, out: &mut Vec<u64>) -> Result<(), Fault> {
        let start = out.len();
        let due = self.store(machine, handle, out);
        self.meter.admitted(handle, out.len() - start);
        machine.as_successor(|machine| self.check_invariants(machine, due))?;
        self.prove(self.pending[handle.0 as usize]);
        Ok(())
    }

    /// Notes that the invariants hold in a successor.
    #[inline]
    fn prove(&mut self, Pending { parent, step, .. }: Pending) {
        if step != NONE && self.proven.risk(step).is_none() {
            let before = &self.parent_cells[parent as usize * self.variables..];
            self.proven.add(step, before, &self.recall, &self.checker.plan.invariants);
        }
    }

    /// Makes a pending successor the current state and appends its stored form. Returns the
    /// conjuncts of invariants that its step can have made false.
    #[inline]
    pub fn store(&mut self, machine: &mut Machine<'p>, handle: Handle, out: &mut Vec<u64>) -> Conjuncts {
        let Pending { parent, step, writes } = self.pending[handle.0 as usize];
        let before = &self.parent_cells[parent as usize * self.variables..][..self.variables];
        let held = self.writes.len();
        let writes = match writes {
            (_, NONE) => {
                self.recall
                    .apply(step, before, &mut machine.arena, |variable, cell| self.writes.push((variable, cell)));
                held..self.writes.len()
            }
            (first, end) => first as usize..end as usize,
        };
        machine.state_mut()[..self.variables].copy_from_slice(before);
        let (mut changed, mut due, risk) = (0, 0, self.proven.risk(step));
        for &(variable, cell) in &self.writes[writes] {
            let old = before[variable as usize];
            if !old.value().is_some_and(|old| cell.stands_for(old)) {
                let known = cell.value().or_else(|| self.encoder.recall(variable as usize, cell));
                machine.state_mut()[variable as usize] =
                    known.or_else(|| machine.arena.build(cell)).map_or(Cell::EMPTY, Cell::from);
                changed |= variable_bit(variable);
                due |= self.auditor.affected(variable, old, cell, risk);
            }
        }
        self.writes.truncate(held);
        self.encode(machine, out);
        let Parent { level, fingerprint, record } = self.parents[parent as usize];
        machine.position.level = level;
        machine.scratch.reseed(fingerprint ^ changed);
        if let Some(ancestry) = &mut self.ancestry {
            machine.scratch.action = self.actions[handle.0 as usize];
            ancestry.entry(machine.state_record()).or_insert(record);
        }
        due
    }

    /// Appends the current state's stored form.
    #[inline]
    pub fn encode(&mut self, machine: &mut Machine<'p>, out: &mut Vec<u64>) {
        for (variable, cell) in machine.state_mut()[..self.variables].iter_mut().enumerate() {
            match cell.value() {
                Some(value) => *cell = self.encoder.encode(variable, value, out).into(),
                None => out.push(0),
            }
        }
    }

    /// Checks the invariants in the next state, which a constraint has rejected.
    pub fn check_rejected(&mut self, machine: &mut Machine<'p>) -> Result<(), Fault> {
        let Some(first) = self.checker.program.invariants.first() else {
            return Ok(());
        };
        let pending = *self.pending.last().expect("the successor is held");
        let (state, risk) = (machine.state(), self.proven.risk(pending.step));
        let affected = |&(variable, cell)| self.auditor.affected(variable, state[variable as usize], cell, risk);
        let due = self.last_writes().iter().map(affected).fold(0, |due, more| due | more);
        if self.auditor.widened(due) == 0 {
            return Ok(());
        }
        let mut cells = std::mem::take(&mut self.spare);
        machine.next_state(&mut cells).map_err(|fail| machine.fault(fail, &first.subject))?;
        let result = machine.in_state(&mut cells, |m| m.as_successor(|m| self.check_invariants(m, due)));
        self.spare = cells;
        result.map(|()| self.prove(pending))
    }

    /// Checks the conjuncts that are due, in the current state. The others held in its parent.
    #[inline]
    pub fn check_invariants(&mut self, machine: &mut Machine<'p>, due: Conjuncts) -> Result<(), Fault> {
        self.auditor.check(machine, due, &mut self.meter)
    }
}

/// Whether a predicate holds. With `changed`, it held before a step that changed those variables.
#[inline]
pub(super) fn holds<'p>(
    machine: &mut Machine<'p>,
    predicate: &Invariant<'p>,
    changed: Option<u64>,
) -> Result<bool, Fault> {
    for &(conjunct, watched) in &predicate.conjuncts {
        let still_holds = changed.zip(watched).is_some_and(|(changed, watched)| changed & watched == 0);
        if !still_holds && !machine.test_root(conjunct).map_err(|fail| machine.fault(fail, &predicate.subject))? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[inline]
pub(crate) fn require<'p>(machine: &mut Machine<'p>, check: &Check<'p>) -> Result<(), Fault> {
    match machine.test_root(check.root) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Fault::Violation(check.subject.clone())),
        Err(fail) => Err(machine.fault(fail, &check.subject)),
    }
}
