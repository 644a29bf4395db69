//! The one walker of Init, Next and ENABLED: depth first, left to right, one state for each path.
//!
//! Init is walked under a prime, so that its variables are the ones to assign.

use std::marker::PhantomData;

use tlcrs_ir::{Binary, Traits, Walk};
use tlcrs_library::{Res, Turn};
use tlcrs_model::InstanceId;
use tlcrs_value::{Form, Frame, Value, Within, deeper};

use super::binders::Loop;
use super::core::{Code, Machine, Root, State};
use super::target::Target;
use crate::shape::Shape;

/// Takes the next state at the end of a path, and says whether to go on.
type Sink<'a, 'p> = &'a mut dyn for<'s> FnMut(&mut Machine<'p, 's>, Within<'s, 'p>) -> Res<bool>;

/// The conjuncts that are pending.
#[derive(Clone, Copy)]
enum Then<'k, 'p, 'v> {
    Done,
    Items(&'k [Code<'p>], Frame<'v>, &'k Then<'k, 'p, 'v>),
    /// The body of a `\A`, and the values of its variables in the instances that are left.
    Instances(&'p Loop<'p>, &'k [Value<'v>], &'k Then<'k, 'p, 'v>),
}

/// A count of missing variables that no walk brings to zero.
const NEVER_COMPLETE: u32 = u32::MAX;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Walks an action, given the values of its parameters. `sink` takes the next state at the end of
    /// each path and says whether to go on; the result says whether the walk reached its end.
    #[inline]
    pub fn walk_root(&mut self, root: &Root<'p>, args: &[Value<'v>], sink: Sink<'_, 'p>) -> Res<bool> {
        self.scope(|machine, _| {
            let frame = Frame::new(&mut machine.arena, root.slots, args);
            match root.code.source.shape {
                Shape::Let(first, count, body) => {
                    machine.with_definitions(first, count, frame, |m| m.walk(body, frame, &Then::Done, sink))
                }
                _ => machine.walk(&root.code, frame, &Then::Done, sink),
            }
        })
    }

    /// The same for an action without parameters, apart from any step that is being made.
    pub fn walk_afresh(&mut self, root: &Root<'p>, sink: Sink<'_, 'p>) -> Res<bool> {
        let variables = self.context.run.model.variables.len() as u32;
        self.with_new_step(None, variables, |machine| machine.walk_root(root, &[], sink))
    }

    #[inline(always)]
    fn is_test(&self, code: &Code<'p>) -> bool {
        code.source.acts & if self.primed { Walk::INIT } else { Walk::ACTION } == 0
    }

    /// Most paths end at an early guard, so those are tested before anything is set up.
    #[inline(always)]
    fn walk(&mut self, code: &Code<'p>, frame: Frame<'v>, then: &Then<'_, 'p, 'v>, sink: Sink<'_, 'p>) -> Res<bool> {
        let mut items = if let Shape::And(items) = code.source.shape { items } else { std::slice::from_ref(code) };
        while let [guard, rest @ ..] = items
            && self.is_test(guard)
        {
            if !self.holds(guard, frame)? {
                return Ok(true);
            }
            items = rest;
        }
        let paths = self.paths;
        let go_on = self.go_on(&Then::Items(items, frame, then), sink);
        if self.paths != paths {
            self.note_fired(code);
        }
        go_on
    }

    fn go_on(&mut self, then: &Then<'_, 'p, 'v>, sink: Sink<'_, 'p>) -> Res<bool> {
        self.undoing(|machine| machine.advance(*then, sink))
    }

    /// Goes through the pending conjuncts up to the first that branches.
    #[inline(always)]
    fn advance(&mut self, mut then: Then<'_, 'p, 'v>, sink: Sink<'_, 'p>) -> Res<bool> {
        loop {
            let (code, frame);
            (code, frame, then) = match then {
                Then::Done => {
                    self.paths = self.paths.wrapping_add(1);
                    return sink(self, PhantomData);
                }
                Then::Items([], _, next) | Then::Instances(_, [], next) => {
                    then = *next;
                    continue;
                }
                // Leaving out what is empty keeps the chain short however deep a recursion goes.
                Then::Items([last], frame, next) => (last, frame, *next),
                Then::Items([code, rest @ ..], frame, next) => (code, frame, Then::Items(rest, frame, next)),
                Then::Instances(binder, [closure, rest @ ..], next) => {
                    let frame = Frame::new(&mut self.arena, closure.items().len() as u32, closure.items());
                    (&binder.body, frame, Then::Instances(binder, rest, next))
                }
            };
            let holds = match code.source.shape {
                _ if self.is_test(code) => self.holds(code, frame),
                Shape::Assign(variable, value) => self.assign_or_test(variable, value, frame),
                Shape::UnchangedVars(set) => self.keep_or_test_all(set),
                _ if self.view.next.is_complete() => {
                    self.read_in_full |= code.source.expr.walk.assigns;
                    self.holds(code, frame)
                }
                _ => {
                    return deeper(|| self.branch(code, frame, &then, sink))
                        .inspect_err(|_| self.locate(code.source.expr));
                }
            };
            if !holds.inspect_err(|_| self.locate(code.source.expr))? {
                return Ok(true);
            }
        }
    }

    fn branch(&mut self, code: &Code<'p>, frame: Frame<'v>, then: &Then<'_, 'p, 'v>, sink: Sink<'_, 'p>) -> Res<bool> {
        let random = self.scratch.random_order;
        let chosen = match code.source.shape {
            Shape::And(_) => code,
            Shape::Or(items) if random => {
                return self.each_shuffled(items, |m, item, _| m.walk(&item, frame, then, sink));
            }
            Shape::Or(items) => {
                return items.iter().try_fold(true, |go_on, item| Ok(go_on && self.walk(item, frame, then, sink)?));
            }
            Shape::Exists(binder) if random => {
                return self
                    .each_binding_at_random(binder.bounds, frame, &mut |m, _| m.walk(&binder.body, frame, then, sink));
            }
            Shape::Exists(binder) => {
                return self
                    .each_binding(binder.bounds, frame, |m, _| m.chosen(|m| m.walk(&binder.body, frame, then, sink)));
            }
            Shape::ForAll(binder) => return self.walk_all(binder, frame, then, sink),
            Shape::If([condition, a, b]) => {
                if self.holds(condition, frame)? {
                    a
                } else {
                    b
                }
            }
            Shape::Case(arms, other) => self.case_arm(arms, other, frame)?,
            Shape::Implies([condition, body]) if self.holds(condition, frame)? => body,
            Shape::Implies(_) => return self.go_on(then, sink),
            Shape::Deep(body) | Shape::Memo(body) => body,
            _ => return self.unfold(code, frame, then, sink),
        };
        self.walk(chosen, frame, then, sink)
    }

    /// Walks what is behind a name, or a form that may assign.
    fn unfold(&mut self, code: &Code<'p>, frame: Frame<'v>, then: &Then<'_, 'p, 'v>, sink: Sink<'_, 'p>) -> Res<bool> {
        match code.source.shape {
            Shape::Let(first, count, body) => {
                self.with_definitions(first, count, frame, |m| m.walk(body, frame, then, sink))
            }
            Shape::ApplyAt(binder, key) => {
                self.at_point(binder, key, frame, |m| m.walk(&binder.body, frame, then, sink))
            }
            // The body may bind slots that the pending conjuncts still read.
            Shape::Ref(_, body) => {
                let binds = body.source.expr.reads.traits.contains(Traits::BINDS);
                let frame = if binds { frame.copy(&mut self.arena) } else { frame };
                self.walk(body, frame, then, sink)
            }
            Shape::Param(slot)
                if let Some((body, home)) = self.passed(slot, frame)
                    && !self.is_test(&body) =>
            {
                self.walk(&body, home, then, sink)
            }
            Shape::Call(call) => self.called(call, frame, |machine, body, inner| machine.walk(body, inner, then, sink)),
            Shape::Traced(traced) => self.visit(traced, frame, |machine, place| {
                machine.walk(&traced.body, frame, &Then::Items(std::slice::from_ref(&traced.passed), place, then), sink)
            }),
            Shape::Relation(relation, [left, right])
                if let target = self.target_of(left, frame)?
                    && self.has_unassigned(&target) =>
            {
                self.assign_each(&target, relation, right, frame, then, sink)
            }
            Shape::Unchanged(subject) => self.after(|machine| machine.keep_each(subject, frame), then, sink),
            Shape::Compose(instance, [first, second]) => {
                let assign = |machine: &mut Self, end| {
                    machine.assign_rest(end);
                    Ok(true)
                };
                let ends = self.compose(instance, first, second, frame)?;
                ends.into_iter().try_fold(true, |go_on, end| Ok(go_on && self.after(|m| assign(m, end), then, sink)?))
            }
            _ => self.after(|machine| machine.holds(code, frame), then, sink),
        }
    }

    /// Goes on with the pending conjuncts if `act` holds, and then takes back what it assigned.
    #[inline]
    fn after(
        &mut self,
        act: impl FnOnce(&mut Self) -> Res<bool>,
        then: &Then<'_, 'p, 'v>,
        sink: Sink<'_, 'p>,
    ) -> Res<bool> {
        self.undoing(|machine| Ok(!act(machine)? || machine.go_on(then, sink)?))
    }

    /// A `\A` is the conjunction of its instances, each with a copy of the frame.
    fn walk_all(
        &mut self,
        binder: &'p Loop<'p>,
        frame: Frame<'v>,
        then: &Then<'_, 'p, 'v>,
        sink: Sink<'_, 'p>,
    ) -> Res<bool> {
        let (mut instances, outer) = (Vec::new(), self.arena.outer());
        self.each_binding(binder.bounds, frame, |machine, _| {
            let closure = machine.arena.closure_over(0, frame);
            instances.push(machine.arena.export(outer, closure));
            Ok(true)
        })?;
        self.go_on(&Then::Instances(binder, &instances, then), sink)
    }

    /// `x' = e`, `x' \in e` or `x' \subseteq e`, where the variable has no value yet. The same for a
    /// tuple of variables.
    fn assign_each(
        &mut self,
        target: &Target<'p, 'v>,
        relation: Binary,
        right: &Code<'p>,
        frame: Frame<'v>,
        then: &Then<'_, 'p, 'v>,
        sink: Sink<'_, 'p>,
    ) -> Res<bool> {
        if let (Binary::Equal, &Target::Variable(variable)) = (relation, target) {
            return self.after(|machine| machine.assign_or_test(variable, right, frame), then, sink);
        }
        let right = self.eval(right, frame)?;
        let choices = match relation {
            Binary::Equal => return self.after(|machine| machine.assign_target(target, right), then, sink),
            Binary::SubsetEq => self.arena.symbolic(Form::PowerSet, &[right]),
            _ => right,
        };
        let each = if self.scratch.random_order { Self::each_at_random } else { Self::each };
        each(self, choices, &mut |machine, choice, _| {
            machine.chosen(|machine| machine.after(|m| m.assign_target(target, choice), then, sink))
        })
    }

    /// Walks what follows a choice, unless it is one of Init that falls to another worker.
    #[inline(always)]
    fn chosen(&mut self, walk: impl FnOnce(&mut Self) -> Res<bool>) -> Res<bool> {
        let turn = if self.primed { self.scratch.share.as_mut().map(|share| share.choice()) } else { None };
        if let Some(turn @ (Turn::Skip | Turn::Stop)) = turn {
            return Ok(turn == Turn::Skip);
        }
        let go_on = walk(self);
        turn.and(self.scratch.share.as_mut()).into_iter().for_each(|share| share.end_choice());
        go_on
    }

    pub(crate) fn enabled(&mut self, instance: Option<InstanceId>, action: &Code<'p>, frame: Frame<'v>) -> Res<bool> {
        let search = |machine: &mut Self| {
            let stops = machine.scope(|machine, _| {
                machine.with_new_step(instance, NEVER_COMPLETE, |m| {
                    m.walk(action, frame, &Then::Done, &mut |_, _| Ok(false))
                })
            });
            stops.map(|exhausted| !exhausted)
        };
        if !self.primed {
            return search(self);
        }
        let next = self.next_state();
        self.in_state(next, search)
    }

    /// The next states that `first \cdot second` allows, given what is assigned already.
    pub(crate) fn compose(
        &mut self,
        instance: Option<InstanceId>,
        first: &Code<'p>,
        second: &Code<'p>,
        frame: Frame<'v>,
    ) -> Res<Vec<State<'v>>> {
        let (known, fresh, mut ends) = (self.next_state(), self.fresh, Vec::new());
        for middle in self.next_states(instance, &[], first, frame)? {
            ends.extend(self.in_state(middle, |machine| machine.next_states(fresh, known, second, frame))?);
        }
        Ok(ends)
    }

    fn next_states(
        &mut self,
        fresh: Option<InstanceId>,
        known: State<'v>,
        action: &Code<'p>,
        frame: Frame<'v>,
    ) -> Res<Vec<State<'v>>> {
        let (variables, mut states) = (self.context.run.model.variables.len() as u32, Vec::new());
        self.with_new_step(fresh, if fresh.is_some() { NEVER_COMPLETE } else { variables }, |machine| {
            machine.assign_rest(known);
            machine.walk(action, frame, &Then::Done, &mut |machine, _| {
                let state = machine.next_state();
                states.push(machine.arena.keep(state));
                Ok(true)
            })
        })?;
        Ok(states.into_iter().filter_map(|state| self.arena.get(state)).collect())
    }
}
