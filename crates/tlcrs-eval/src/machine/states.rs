//! The current state and the next one, and the operators that read and assign them.

use smallvec::SmallVec;
use tlcrs_library::{Fail, HostExt, Res, shown};
use tlcrs_model::InstanceId;
use tlcrs_value::{Content, Decoder, Delta, Frame, Value};

use super::core::{Code, Machine, State};
use super::next_state::NextState;
use crate::shape::VariableSet;

/// The stamp of a value that reads no state.
pub(super) const TIMELESS: u64 = u64::MAX;

/// Whether two states are equal in content.
pub fn is_same<'v>(a: State<'v>, b: State<'v>) -> bool {
    a.iter().map(|value| value.map(Content)).eq(b.iter().map(|value| value.map(Content)))
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// The current state.
    #[inline]
    pub fn state(&self) -> State<'v> {
        self.view.current
    }

    /// The next state, as far as it is assigned.
    #[inline]
    pub fn next(&self) -> &'v NextState<'v> {
        self.view.next
    }

    /// The state that a run of stored words stands for.
    #[inline]
    pub fn decode(&mut self, stored: &[u64]) -> State<'v> {
        let (state, mut decoder) =
            (self.arena.alloc_slice(self.context.blank), Decoder::new(stored, self.context.run.heap));
        for value in &mut state[..self.context.run.model.variables.len()] {
            *value = decoder.read(&mut self.arena);
        }
        state
    }

    /// Runs `work` with another current state.
    #[inline(always)]
    pub fn in_state<T>(&mut self, state: State<'v>, work: impl FnOnce(&mut Self) -> T) -> T {
        let (view, primed, stamps) = (self.view, self.primed, self.stamps);
        (self.view.current, self.view.unprimed, self.primed) = (state, state, false);
        self.stamps.state = self.tick();
        self.stamps.steady = self.stamps.state;
        let result = work(self);
        (self.view.current, self.view.unprimed, self.primed) = (view.current, view.unprimed, primed);
        (self.stamps.state, self.stamps.steady) = (stamps.state, stamps.steady);
        result
    }

    /// Runs `work` with variables reading the next state, or the current one.
    #[inline]
    pub fn with_prime<T>(&mut self, primed: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.primed;
        self.set_primed(primed);
        let result = work(self);
        self.set_primed(outer);
        result
    }

    #[inline]
    fn set_primed(&mut self, primed: bool) {
        self.primed = primed;
        (self.view.unprimed, self.stamps.steady) =
            if primed { (self.context.blank, TIMELESS) } else { (self.view.current, self.stamps.state) };
    }

    /// Runs `work` on a formula about a successor, which is one level further down.
    #[inline]
    pub fn as_successor<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scratch.at_successor = true;
        let result = work(self);
        self.scratch.at_successor = false;
        result
    }

    #[inline]
    fn tick(&mut self) -> u64 {
        self.stamps.clock += 2;
        self.stamps.clock
    }

    /// Runs `work`, and then takes back what it assigned.
    #[inline(always)]
    pub fn undoing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.view.next;
        let result = work(self);
        let after = std::mem::replace(&mut self.view.next, before);
        if !std::ptr::eq(after, before) {
            self.stamps.step = self.tick();
        }
        result
    }

    /// Runs `work` on a next state of its own, in which nothing is assigned and `missing` is left.
    pub(super) fn with_new_step<T>(
        &mut self,
        fresh: Option<InstanceId>,
        missing: u32,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.view.next, self.fresh, self.stamps.step, self.stamps.next_reads, self.scratch.random_order);
        (self.view.next, self.fresh, self.scratch.random_order) =
            (self.arena.alloc(NextState::new(missing)), fresh, false);
        self.stamps.step = self.tick();
        let paths = self.paths;
        let result = work(self);
        (self.view.next, self.fresh, self.stamps.step, self.stamps.next_reads, self.scratch.random_order) = outer;
        self.paths = paths;
        result
    }

    /// Gives a value to a variable that is not assigned yet.
    #[inline]
    pub fn assign(&mut self, variable: u32, value: Delta<'v>) {
        self.view.next = self.view.next.with(variable, Some(value), &mut self.arena);
    }

    /// Assigns from a state the variables that are not assigned yet.
    pub fn assign_rest(&mut self, state: State<'v>) {
        for (variable, value) in (0..).zip(state) {
            if let Some(value) = value.filter(|_| !self.view.next.is_assigned(variable)) {
                self.assign(variable, value.into());
            }
        }
    }

    /// Leaves the variables that are not assigned yet UNCHANGED.
    #[inline]
    pub fn keep_rest(&mut self) {
        self.view.next = self.view.next.completed(self.context.run.model.variables.len() as u32, &mut self.arena);
    }

    pub(crate) fn variable(&mut self, variable: u32) -> Res<Value<'v>> {
        match self.view.unprimed[variable as usize] {
            Some(value) => Ok(value),
            None if self.primed => self.next_value(variable),
            None => Err(self.no_value(variable, "")),
        }
    }

    /// A variable in the next state, with its edits not carried out, if it is assigned.
    #[inline]
    pub fn next_delta(&mut self, variable: u32) -> Option<Delta<'v>> {
        self.stamps.next_reads += 1;
        let (next, current) = (self.view.next, self.view.current);
        next.written(variable)
            .or_else(|| next.is_assigned(variable).then(|| current[variable as usize].map(Delta::from))?)
    }

    /// A variable's value in the next state.
    #[inline]
    pub fn next_value(&mut self, variable: u32) -> Res<Value<'v>> {
        match self.next_delta(variable) {
            Some(delta) => Ok(self.arena.build(delta)),
            None => Err(self.no_value(variable, "'")),
        }
    }

    /// The next state, built.
    pub fn next_state(&mut self) -> State<'v> {
        let (next, state) = (self.view.next, self.arena.alloc_slice(self.view.current));
        self.stamps.next_reads += 1;
        (0..).zip(&mut *state).for_each(|(variable, value)| *value = value.filter(|_| next.is_assigned(variable)));
        next.writes().for_each(|(variable, delta)| state[variable as usize] = Some(self.arena.build(delta)));
        state
    }

    /// What the model's own variables read now.
    pub(super) fn visible_variables(&mut self) -> SmallVec<[Option<Value<'v>>; 16]> {
        let state = if self.primed { self.next_state() } else { self.view.current };
        state[..self.context.run.model.variables.len()].into()
    }

    #[cold]
    fn no_value(&mut self, variable: u32, prime: &str) -> Fail {
        let (model, in_init) = (self.context.run.model, self.view.current.iter().all(Option::is_none));
        let own = model.variables.iter().map(|variable| &variable.name);
        let name = own.chain(model.mapped.iter().map(|mapped| &mapped.name)).nth(variable as usize);
        let (name, prime) = (name.map_or("", String::as_str), if in_init { "" } else { prime });
        self.fail(format!("The variable {name}{prime} is read before it has been given a value."))
    }

    pub(crate) fn mapped(
        &mut self,
        variable: u32,
        instance: InstanceId,
        substitute: &Code<'p>,
        frame: Frame<'v>,
    ) -> Res<Value<'v>> {
        self.stamps.next_reads += u64::from(self.primed);
        if self.primed && self.fresh == Some(instance) {
            return self.next_value(variable);
        }
        self.view.unprimed[variable as usize].map_or_else(|| self.eval(substitute, frame), Ok)
    }

    /// The form in which a state holds a value.
    #[inline]
    pub fn storable(&mut self, value: Value<'v>) -> Res<Value<'v>> {
        match self.materialise(value)? {
            listed if !listed.has_symbolic() => Ok(listed),
            set if set.form().is_some() && set.is_set() => Err(self.unlistable(set)),
            other => Err(self.fail(format!("A state cannot hold {}, which cannot be listed.", shown(other)))),
        }
    }

    /// `variable' = value`, which assigns if it can.
    #[inline]
    pub(super) fn assign_or_test(&mut self, variable: u32, value: &Code<'p>, frame: Frame<'v>) -> Res<bool> {
        if self.view.next.is_assigned(variable) {
            self.read_in_full = true;
            let (next, value) = (self.next_value(variable)?, self.eval(value, frame)?);
            return self.equal(next, value);
        }
        let delta = self.assigned(value, frame)?;
        self.assign(variable, delta);
        Ok(true)
    }

    /// `UNCHANGED variable`, which assigns if it can.
    pub(super) fn keep_or_test(&mut self, variable: u32) -> Res<bool> {
        if self.view.next.is_assigned(variable) {
            self.read_in_full |= self.view.next.written(variable).is_some();
            return self.stays(variable);
        }
        self.view.next = self.view.next.with(variable, None, &mut self.arena);
        Ok(true)
    }

    #[inline]
    pub(super) fn keep_or_test_all(&mut self, set: &VariableSet) -> Res<bool> {
        let count = set.variables.len() as u32;
        match set.bits.and_then(|bits| self.view.next.with_unchanged(bits, count, &mut self.arena)) {
            Some(next) => self.view.next = next,
            None => {
                return set.variables.iter().try_fold(true, |all, &variable| Ok(all && self.keep_or_test(variable)?));
            }
        }
        Ok(true)
    }

    /// `UNCHANGED variable`, as a test. A variable may change its kind, so that is no error.
    #[inline]
    fn stays(&mut self, variable: u32) -> Res<bool> {
        match (self.next_delta(variable), self.view.current[variable as usize]) {
            (Some(next), Some(current)) => Ok(next.stands_for(current)),
            (None, _) => Err(self.no_value(variable, "'")),
            (_, None) => Err(self.no_value(variable, "")),
        }
    }

    pub(crate) fn are_unchanged(&mut self, variables: &[u32]) -> Res<bool> {
        variables.iter().try_fold(true, |all, &variable| Ok(self.stays(variable)? && all))
    }

    pub(crate) fn is_unchanged(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<bool> {
        let current = self.eval(code, frame)?;
        let next = self.with_prime(true, |machine| machine.eval(code, frame))?;
        self.is_same(current, next)
    }

    pub(crate) fn is_same(&mut self, current: Value<'v>, next: Value<'v>) -> Res<bool> {
        let (current, next) = (self.materialise(current)?, self.materialise(next)?);
        if current.has_symbolic() || next.has_symbolic() { self.equal(current, next) } else { Ok(current.same(next)) }
    }
}
