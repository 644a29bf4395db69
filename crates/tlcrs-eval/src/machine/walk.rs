//! The one walker of Init, Next and ENABLED: depth first, left to right, one state for each path.
//!
//! Init is walked under a prime, so that its variables are the ones to assign.

use tlcrs_model::{Binding, InstanceId};
use tlcrs_value::{Cell, Form, Value, deeper};

use super::frame::Argument;
use super::target::Target;
use super::{Frame, Machine, Res};
use crate::code::{Binder, Code, Op, Root};
use crate::facts::Traits;

/// Takes the step at the end of a path, and says whether to go on.
pub(crate) type Sink<'s, 'p> = &'s mut dyn FnMut(&mut Machine<'p>) -> Res<bool>;

/// The conjuncts that are pending.
#[derive(Clone, Copy)]
enum Then<'k, 'p> {
    Done,
    Items(&'k [Code<'p>], Frame, &'k Then<'k, 'p>),
    /// The instances of a `\A`.
    Frames(Code<'p>, &'k [Frame], &'k Then<'k, 'p>),
}

/// A count of missing variables that no walk brings to zero.
const NEVER_COMPLETE: u32 = u32::MAX;

impl<'p> Machine<'p> {
    /// Walks an action, perhaps with a value in one slot, and says whether it reached the end.
    #[inline]
    pub fn walk_root(&mut self, root: Root<'p>, binding: Option<(u32, Value)>, sink: Sink<'_, 'p>) -> Res<bool> {
        self.transient(|machine| {
            let frame = Frame::new(&mut machine.arena, None, root.slots, 0);
            binding.into_iter().for_each(|(slot, value)| frame.set(slot, value));
            let mut code = root.code;
            if let Op::Let(caches, body) = code.op {
                machine.empty_caches(caches, frame);
                code = body;
            }
            machine.walk(code, frame, &Then::Done, sink)
        })
    }

    /// Whether no path gets past these conjuncts of a root, with an element in this slot.
    pub fn is_blocked(&mut self, tests: &[Code<'p>], slots: u32, slot: u32, element: Value) -> Res<bool> {
        let frame = Frame::blank(&mut self.arena, None, slots);
        frame.set(slot, element);
        self.walk_items(tests, frame, &Then::Done, &mut |_| Ok(false))
    }

    #[inline(always)]
    fn walk(&mut self, code: Code<'p>, frame: Frame, then: &Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        match code.op {
            Op::And(items) => self.walk_items(items, frame, then, sink),
            _ => self.walk_items(&[code], frame, then, sink),
        }
    }

    /// Most paths end at an early guard, so those are tested before anything is set up.
    #[inline(always)]
    fn walk_items(
        &mut self,
        mut items: &[Code<'p>],
        frame: Frame,
        then: &Then<'_, 'p>,
        sink: Sink<'_, 'p>,
    ) -> Res<bool> {
        while let [guard, rest @ ..] = items
            && guard.plain
        {
            if !self.test(guard, frame)? {
                return Ok(true);
            }
            items = rest;
        }
        self.resume(&Then::Items(items, frame, then), sink)
    }

    fn resume(&mut self, then: &Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        let start = self.step.progress();
        let result = self.advance(*then, sink);
        self.undo(start);
        result
    }

    /// Goes through the pending conjuncts up to the first that branches.
    #[inline(always)]
    fn advance(&mut self, mut then: Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        loop {
            let (code, frame);
            (code, frame, then) = match then {
                Then::Done => return sink(self),
                Then::Items([], _, next) | Then::Frames(_, [], next) => {
                    then = *next;
                    continue;
                }
                // Leaving out what is empty keeps the chain short however deep a recursion goes.
                Then::Items([last], frame, next) => (*last, frame, *next),
                Then::Items([code, rest @ ..], frame, next) => (*code, frame, Then::Items(rest, frame, next)),
                Then::Frames(code, [frame, rest @ ..], next) => (code, *frame, Then::Frames(code, rest, next)),
            };
            let holds = match code.op {
                _ if code.plain || self.step.is_complete() => self.test(code, frame),
                Op::Assign(variable, value) => self.assign_or_test(variable, value, frame),
                Op::Keep(set) => self.keep_or_test_all(set),
                _ => return deeper(|| self.branch(code, frame, &then, sink)).inspect_err(|_| self.locate(code)),
            };
            if !holds.inspect_err(|_| self.locate(code))? {
                return Ok(true);
            }
        }
    }

    fn branch(&mut self, code: Code<'p>, frame: Frame, then: &Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        let chosen = match code.op {
            Op::And(_) => code,
            Op::Or(items) if self.scratch.random_order => {
                return self.each_shuffled(items, |m, item| m.walk(item, frame, then, sink));
            }
            Op::Bind(binder) if binder.form == Binding::Exists && self.scratch.random_order => {
                return self
                    .each_binding_at_random(binder.bounds, frame, &mut |m| m.walk(binder.body, frame, then, sink));
            }
            Op::Or(items) => {
                for item in items {
                    if !self.walk(item, frame, then, sink)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            Op::Bind(binder) if binder.form == Binding::Exists => {
                return self.each_binding(binder.bounds, frame, |m| m.walk(binder.body, frame, then, sink));
            }
            Op::Bind(binder) if binder.form == Binding::ForAll => return self.walk_all(binder, frame, then, sink),
            Op::If(condition, a, b) => {
                if self.test(condition, frame)? {
                    a
                } else {
                    b
                }
            }
            Op::Case(arms, other) => self.case_arm(arms, other, frame)?,
            Op::Implies(condition, a) => match self.test(condition, frame)? {
                true => a,
                false => return self.resume(then, sink),
            },
            Op::Let(caches, body) => {
                self.empty_caches(caches, frame);
                body
            }
            Op::ApplyAt(binder, key) => {
                let key = self.eval_settled(key, frame)?;
                self.bind_point(binder.bounds, key, frame)?;
                binder.body
            }
            Op::Deep(body) => body,
            _ => return self.unfold(code, frame, then, sink),
        };
        self.walk(chosen, frame, then, sink)
    }

    /// Walks what is behind a name, or a form that may assign.
    fn unfold(&mut self, code: Code<'p>, frame: Frame, then: &Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        match code.op {
            Op::Lazy(place, body) => return self.walk_shared(body, frame.up(place.up), then, sink),
            Op::Param(place) => {
                if let Argument::Deferred(_, body, home) = frame.up(place.up).argument(place.slot)
                    && !body.plain
                {
                    return self.walk_shared(body, home, then, sink);
                }
            }
            Op::Call(callee, args) => {
                return self.called(code, callee, args, frame, |m, body, inner| m.walk(body, inner, then, sink));
            }
            Op::Equal(target, _) | Op::In(target, _) | Op::SubsetEq(target, _) => {
                let target = self.target_of(target, frame)?;
                if self.has_unassigned(&target) {
                    return self.assign_each(&target, code, frame, then, sink);
                }
            }
            Op::Unchanged(subject) => {
                return self.after(|machine| machine.keep_each(subject, frame), then, sink);
            }
            Op::Compose(instance, first, second) => {
                for end in self.compose(instance, first, second, frame)? {
                    if !self.after(|machine| Ok(machine.complete_with(&end)), then, sink)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            _ => {}
        }
        self.after(|machine| machine.test(code, frame), then, sink)
    }

    /// Goes on with the pending conjuncts if `act` holds, and then takes back what it assigned.
    #[inline]
    fn after(
        &mut self,
        act: impl FnOnce(&mut Self) -> Res<bool>,
        then: &Then<'_, 'p>,
        sink: Sink<'_, 'p>,
    ) -> Res<bool> {
        let start = self.step.progress();
        let result = act(self).and_then(|holds| Ok(!holds || self.resume(then, sink)?));
        self.undo(start);
        result
    }

    /// Walks code that a pending conjunct may enter again before this walk is over.
    fn walk_shared(&mut self, code: Code<'p>, home: Frame, then: &Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        let binds = code.facts.traits.contains(Traits::BINDS);
        let frame = if binds { home.copy(&mut self.arena) } else { home };
        self.walk(code, frame, then, sink)
    }

    fn walk_all(&mut self, binder: &Binder<'p>, frame: Frame, then: &Then<'_, 'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        let mut frames = Vec::new();
        self.each_binding(binder.bounds, frame, |machine| {
            frames.push(frame.copy(&mut machine.arena));
            machine.arena.keep();
            Ok(true)
        })?;
        self.resume(&Then::Frames(binder.body, &frames, then), sink)
    }

    /// `x' = e`, `x' \in e` or `x' \subseteq e`, where the variable has no value yet. The same for a
    /// tuple of variables.
    fn assign_each(
        &mut self,
        target: &Target<'p>,
        code: Code<'p>,
        frame: Frame,
        then: &Then<'_, 'p>,
        sink: Sink<'_, 'p>,
    ) -> Res<bool> {
        let choices = match code.op {
            Op::In(_, set) => self.eval(set, frame)?,
            Op::SubsetEq(_, set) => {
                let base = self.eval(set, frame)?;
                self.arena.symbolic(Form::PowerSet, &[base])
            }
            Op::Equal(_, value) => {
                let assign = |machine: &mut Self| match *target {
                    Target::Variable(variable) => machine.assign_or_test(variable, value, frame),
                    _ => machine.eval(value, frame).and_then(|value| machine.assign_target(target, value)),
                };
                return self.after(assign, then, sink);
            }
            _ => unreachable!("no other form assigns"),
        };
        let each = if self.scratch.random_order { Self::each_at_random } else { Self::each };
        each(self, choices, &mut |machine, choice| machine.after(|m| m.assign_target(target, choice), then, sink))
    }

    /// `UNCHANGED subject`, which assigns the variables that it names.
    fn keep_each(&mut self, subject: Code<'p>, frame: Frame) -> Res<bool> {
        let (subject, frame) = self.look_through(subject, frame)?;
        match subject.op {
            Op::Var(variable) => self.keep_or_test(variable),
            Op::Tuple(items) => {
                for item in items {
                    if !deeper(|| self.keep_each(item, frame))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Op::Mapped(cell, instance, _) if self.step.fresh == Some(instance) => {
                if self.step.is_assigned(cell) {
                    return self.is_unchanged(subject, frame);
                }
                let value = self.eval(subject, frame).and_then(|value| self.storable(value))?;
                self.step.assign(cell, value.into());
                Ok(true)
            }
            Op::Mapped(cell, _, substitute) if self.visible[cell as usize].is_empty() => {
                self.keep_each(substitute, frame)
            }
            _ => self.is_unchanged(subject, frame),
        }
    }

    pub(super) fn enabled(&mut self, instance: Option<InstanceId>, action: Code<'p>, frame: Frame) -> Res<bool> {
        let search = |machine: &mut Self| {
            let stop = &mut |_: &mut Self| Ok(false);
            machine
                .with_new_step(instance, NEVER_COMPLETE, |m| m.transient(|m| m.walk(action, frame, &Then::Done, stop)))
        };
        let exhausted = if self.primed {
            let mut next = Vec::new();
            self.next_state(&mut next)?;
            self.in_state(&mut next, search)?
        } else {
            search(self)?
        };
        Ok(!exhausted)
    }

    /// The next states that `first \cdot second` allows, given what is assigned already.
    pub(super) fn compose(
        &mut self,
        instance: Option<InstanceId>,
        first: Code<'p>,
        second: Code<'p>,
        frame: Frame,
    ) -> Res<Vec<Vec<Cell>>> {
        let mut known = Vec::new();
        self.next_state(&mut known)?;
        let fresh = self.step.fresh;
        let mut ends = Vec::new();
        for mut middle in self.next_states(instance, &[], first, frame)? {
            ends.extend(self.in_state(&mut middle, |m| m.next_states(fresh, &known, second, frame))?);
        }
        Ok(ends)
    }

    fn next_states(
        &mut self,
        fresh: Option<InstanceId>,
        known: &[Cell],
        action: Code<'p>,
        frame: Frame,
    ) -> Res<Vec<Vec<Cell>>> {
        let mut states = Vec::new();
        let variables = self.context.model.variables.len() as u32;
        self.with_new_step(fresh, if fresh.is_some() { NEVER_COMPLETE } else { variables }, |machine| {
            machine.complete_with(known);
            machine.walk(action, frame, &Then::Done, &mut |machine| {
                let mut cells = Vec::new();
                machine.next_state(&mut cells)?;
                machine.arena.keep();
                states.push(cells);
                Ok(true)
            })
        })?;
        Ok(states)
    }

    /// Assigns from `cells` the variables that have no value yet.
    pub fn complete_with(&mut self, cells: &[Cell]) -> bool {
        for (variable, &cell) in (0..).zip(cells) {
            if !cell.is_empty() && !self.step.is_assigned(variable) {
                self.step.assign(variable, cell);
            }
        }
        true
    }
}
