//! The next state while it is being assigned, and the operators that read it.

use tlcrs_model::InstanceId;
use tlcrs_value::{Cell, Value};

use super::{Fail, Frame, Machine, Res, shown};
use crate::code::{Code, VariableSet};

const NO_VARIABLE: u32 = u32::MAX;

/// A partial assignment, kept as its difference from the current state.
pub(crate) struct Step {
    /// The assigned variables, as bits.
    assigned: Box<[u64]>,
    /// What they were assigned. The cell of one that is UNCHANGED stays empty.
    cells: Box<[Cell]>,
    trail: Vec<Undo>,
    /// How many variables are left. Once there are none, the walker only tests.
    pub(super) missing: u32,
    /// The instance whose primed variables are unknowns of their own.
    pub(super) fresh: Option<InstanceId>,
}

#[derive(Clone, Copy)]
struct Undo {
    word: u32,
    written: u32,
    bits: u64,
}

/// A point in a step's history.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    trail: usize,
    missing: u32,
}

impl Step {
    pub(super) fn new(width: usize, missing: usize) -> Self {
        Self {
            assigned: vec![0; width.div_ceil(64)].into(),
            cells: vec![Cell::EMPTY; width].into(),
            trail: Vec::new(),
            missing: missing as u32,
            fresh: None,
        }
    }

    #[inline]
    pub fn is_assigned(&self, variable: u32) -> bool {
        self.assigned[variable as usize / 64] >> (variable % 64) & 1 != 0
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.missing == 0
    }

    /// Assigns a variable that has no value yet.
    #[inline]
    pub fn assign(&mut self, variable: u32, cell: Cell) {
        let (word, bits) = (variable / 64, 1 << (variable % 64));
        self.assigned[word as usize] |= bits;
        self.cells[variable as usize] = cell;
        self.missing -= 1;
        self.trail.push(Undo { word, written: variable, bits });
    }

    /// Leaves these variables as they are, unless some have a value already.
    #[inline]
    fn keep_all(&mut self, set: &VariableSet) -> bool {
        if set.words.iter().any(|&(word, bits)| self.assigned[word as usize] & bits != 0) {
            return false;
        }
        for &(word, bits) in set.words {
            self.assigned[word as usize] |= bits;
            self.trail.push(Undo { word, written: NO_VARIABLE, bits });
        }
        self.missing -= set.variables.len() as u32;
        true
    }

    /// Leaves as they are all those of the first `variables` that have no value yet.
    #[inline]
    pub fn keep_rest(&mut self, variables: u32) {
        for word in 0..variables.div_ceil(64) {
            let bits = !self.assigned[word as usize] & u64::MAX >> (64 * word + 64).saturating_sub(variables);
            self.assigned[word as usize] |= bits;
            self.trail.push(Undo { word, written: NO_VARIABLE, bits });
        }
        self.missing = 0;
    }

    /// The variables that were given a value other than by UNCHANGED.
    #[inline]
    pub fn writes(&self) -> impl Iterator<Item = (u32, Cell)> {
        let cell = |undo: &Undo| Some((undo.written, *self.cells.get(undo.written as usize)?));
        self.trail.iter().filter_map(cell).filter(|(_, cell)| !cell.is_empty())
    }

    #[inline]
    pub fn progress(&self) -> Progress {
        Progress { trail: self.trail.len(), missing: self.missing }
    }
}

impl<'p> Machine<'p> {
    /// Takes back the assignments made since then.
    #[inline]
    pub fn undo(&mut self, progress: Progress) {
        let step = &mut self.step;
        if step.trail.len() == progress.trail {
            return;
        }
        for undo in &step.trail[progress.trail..] {
            step.assigned[undo.word as usize] &= !undo.bits;
            if let Some(cell) = step.cells.get_mut(undo.written as usize) {
                *cell = Cell::EMPTY;
            }
        }
        step.trail.truncate(progress.trail);
        step.missing = progress.missing;
        self.step_stamp = self.tick();
    }

    /// Runs `work` on a next state of its own, in which nothing is assigned and `missing` is left.
    pub(super) fn with_new_step<T>(
        &mut self,
        fresh: Option<InstanceId>,
        missing: u32,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut step = self.spare_steps.pop().unwrap_or_else(|| Step::new(self.visible.len(), 0));
        (step.fresh, step.missing) = (fresh, missing);
        let start = step.progress();
        let (stamp, reads) = (self.step_stamp, self.next_reads);
        std::mem::swap(&mut self.step, &mut step);
        self.step_stamp = self.tick();
        let random_order = std::mem::take(&mut self.scratch.random_order);
        let result = work(self);
        self.scratch.random_order = random_order;
        self.undo(start);
        std::mem::swap(&mut self.step, &mut step);
        self.spare_steps.push(step);
        (self.step_stamp, self.next_reads) = (stamp, reads);
        result
    }

    pub(super) fn variable(&mut self, variable: u32) -> Res<Value> {
        match self.visible[variable as usize].value() {
            Some(value) => Ok(value),
            None if self.primed => self.next_value(variable),
            None => Err(self.no_value(variable, "")),
        }
    }

    /// A variable's cell in the next state, which is empty if it is not assigned.
    #[inline]
    pub fn next_cell(&mut self, variable: u32) -> Cell {
        self.next_reads += 1;
        match self.step.cells[variable as usize] {
            cell if cell.is_empty() && self.step.is_assigned(variable) => self.state()[variable as usize],
            cell => cell,
        }
    }

    #[inline]
    pub fn next_value(&mut self, variable: u32) -> Res<Value> {
        self.next_cell(variable).value().map_or_else(|| self.build_next(variable), Ok)
    }

    #[inline(never)]
    fn build_next(&mut self, variable: u32) -> Res<Value> {
        let Some(value) = self.arena.build(self.step.cells[variable as usize]) else {
            let in_init = self.state().iter().all(|cell| cell.is_empty());
            return Err(self.no_value(variable, if in_init { "" } else { "'" }));
        };
        Ok(value)
    }

    /// All the cells of the next state, built.
    pub fn next_state(&mut self, cells: &mut Vec<Cell>) -> Res<()> {
        cells.clear();
        for variable in 0..self.visible.len() as u32 {
            let cell = self.next_cell(variable);
            cells.push(if cell.is_empty() { cell } else { self.next_value(variable)?.into() });
        }
        Ok(())
    }

    #[cold]
    fn no_value(&mut self, variable: u32, prime: &str) -> Fail {
        let model = self.context.model;
        let own = model.variables.iter().map(|variable| &variable.name);
        let name = own.chain(model.mapped.iter().map(|mapped| &mapped.name)).nth(variable as usize);
        let name = name.map_or("", String::as_str);
        self.fail(format!("The variable {name}{prime} is read before it has been given a value."))
    }

    pub(super) fn mapped(&mut self, cell: u32, instance: InstanceId, substitute: Code<'p>, frame: Frame) -> Res<Value> {
        self.next_reads += u64::from(self.primed);
        if self.primed && self.step.fresh == Some(instance) {
            return self.next_value(cell);
        }
        self.visible[cell as usize].value().map_or_else(|| self.eval(substitute, frame), Ok)
    }

    /// The form in which a state holds a value.
    #[inline]
    pub fn storable(&mut self, value: Value) -> Res<Value> {
        if !value.is_loose() {
            return Ok(value);
        }
        match self.settle(value)? {
            listed if !listed.is_loose() => Ok(listed),
            set if set.form().is_some() && set.is_set() => Err(self.unlistable(set)),
            other => Err(self.fail(format!("A state cannot hold {}, which cannot be listed.", shown(other)))),
        }
    }

    /// `variable' = value`, as a test.
    #[inline]
    pub(super) fn next_equals(&mut self, variable: u32, value: Code<'p>, frame: Frame) -> Res<bool> {
        self.read_in_full = true;
        let (next, value) = (self.next_value(variable)?, self.eval(value, frame)?);
        self.equal(next, value)
    }

    /// `variable' = value`, which assigns if it can.
    #[inline]
    pub(super) fn assign_or_test(&mut self, variable: u32, value: Code<'p>, frame: Frame) -> Res<bool> {
        if self.step.is_assigned(variable) {
            return self.next_equals(variable, value, frame);
        }
        let cell = self.assigned(value, frame)?;
        self.step.assign(variable, cell);
        Ok(true)
    }

    /// `UNCHANGED variable`, which assigns if it can.
    pub(super) fn keep_or_test(&mut self, variable: u32) -> Res<bool> {
        if self.step.is_assigned(variable) {
            return self.stays(variable);
        }
        self.step.assign(variable, Cell::EMPTY);
        Ok(true)
    }

    #[inline]
    pub(super) fn keep_or_test_all(&mut self, set: &VariableSet) -> Res<bool> {
        if !self.step.keep_all(set) {
            for &variable in set.variables {
                if !self.keep_or_test(variable)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// `UNCHANGED variable`, as a test. A variable may change its kind, so nothing is compared.
    #[inline]
    fn stays(&mut self, variable: u32) -> Res<bool> {
        self.read_in_full |= !self.step.cells[variable as usize].is_empty();
        match (self.next_cell(variable), self.state()[variable as usize]) {
            (next, _) if next.is_empty() => Err(self.no_value(variable, "'")),
            (_, current) if current.is_empty() => Err(self.no_value(variable, "")),
            (next, current) => Ok(next.stands_for(current.origin())),
        }
    }

    pub(super) fn are_unchanged(&mut self, set: &VariableSet) -> Res<bool> {
        set.variables.iter().try_fold(true, |all, &variable| Ok(self.stays(variable)? && all))
    }

    pub(super) fn is_unchanged(&mut self, code: Code<'p>, frame: Frame) -> Res<bool> {
        let current = self.eval(code, frame)?;
        let next = self.with_prime(true, |machine| machine.eval(code, frame))?;
        self.is_same(current, next)
    }

    pub(super) fn is_same(&mut self, current: Value, next: Value) -> Res<bool> {
        let (current, next) = (self.settle(current)?, self.settle(next)?);
        if current.is_loose() || next.is_loose() { self.equal(current, next) } else { Ok(current.same(next)) }
    }
}
