//! A state that has just been reached, and the questions that can be put to it and to its step.

use std::marker::PhantomData;

use tlcrs_eval::{Fault, Machine, Root, State, Subject};
use tlcrs_library::HostExt;
use tlcrs_value::{Datum, Decoder, Encoder, Kept, Value, Within, hash};

use super::relation::{Call, Operator};
use super::states::StateSet;
use crate::ActionLabel;
use crate::split::check::Check;
use crate::split::program::Program;

/// Takes each state as it is reached, and says whether to go on.
pub type Sink<'a, 'p> = &'a mut dyn for<'r, 'v> FnMut(&mut Reached<'r, 'p, 'v>) -> bool;

/// The value of a bound variable. It lasts until the stepper begins on another state.
pub(super) type Bound = Kept<Value<'static>>;

/// The calls and choices on the way to a step, the latest first.
pub(super) struct Route<'a, 'p> {
    pub event: Event<'a, 'p>,
    pub before: Option<&'a Route<'a, 'p>>,
}

pub(super) enum Event<'a, 'p> {
    /// With the bound variables around it.
    Call(&'a Call<'p>, &'a [Bound]),
    Choice(&'a [&'p str], &'a [Bound]),
}

/// An initial state, or the end of a step. It lasts for one call of a [`Sink`].
pub struct Reached<'r, 'p, 'v> {
    pub(super) machine: &'r mut Machine<'p, 'v>,
    program: &'r Program<'p>,
    encoder: &'r mut Encoder<'p>,
    way: Option<(&'r Route<'r, 'p>, &'r [Operator])>,
    state: State<'v>,
    within: Within<'v, 'p>,
}

pub(super) fn values<'p: 'v, 'v>(machine: &Machine<'p, 'v>, bound: &[Bound]) -> smallvec::SmallVec<[Value<'v>; 8]> {
    bound.iter().map(|&kept| machine.arena.get(kept).expect("the arena is not reset during a walk")).collect()
}

/// The values of a call's arguments, as far as they have any yet.
pub(super) fn arguments<'p: 'v, 'v>(
    machine: &mut Machine<'p, 'v>,
    call: &Call<'p>,
    bound: &[Bound],
) -> smallvec::SmallVec<[Option<Value<'v>>; 4]> {
    let (bound, is_complete) = (values(machine, bound), machine.next().is_complete());
    let roots = call.arguments.iter().map(|argument| argument.root.filter(|_| is_complete || !argument.is_primed));
    // An argument is passed by name, so one that fails is no error until the action reads it.
    roots.map(|root| machine.value_of(&root?, &bound).and_then(|value| machine.materialise(value)).ok()).collect()
}

impl<'r, 'p: 'v, 'v> Reached<'r, 'p, 'v> {
    pub(super) fn new(
        machine: &'r mut Machine<'p, 'v>,
        program: &'r Program<'p>,
        encoder: &'r mut Encoder<'p>,
        way: Option<(&'r Route<'r, 'p>, &'r [Operator])>,
    ) -> Self {
        Self { state: machine.next_state(), machine, program, encoder, way, within: PhantomData }
    }

    fn own(&self) -> State<'v> {
        &self.state[..self.machine.context.run.model.variables.len()]
    }

    /// The value of the variable with this index in the model.
    pub fn variable(&self, index: usize) -> Value<'v> {
        self.state[index].expect("a state that is reached is complete")
    }

    /// Whether no state comes before it.
    pub fn is_initial(&self) -> bool {
        self.machine.scratch.position.level == 0
    }

    /// Whether the step changes nothing.
    pub fn stutters(&self) -> bool {
        self.own().iter().zip(self.machine.state()).all(|pair| matches!(pair, (Some(a), Some(b)) if a.same(*b)))
    }

    /// Its stored form.
    pub fn stored(&mut self) -> Vec<u64> {
        let (mut words, state) = (Vec::new(), self.own());
        encode(self.encoder, state, &mut words);
        words
    }

    /// Whether it is this stored state.
    pub fn is(&mut self, stored: &[u64]) -> bool {
        self.are(self.own(), stored)
    }

    /// Its number in a set, and whether it had to be added.
    pub fn enter(&mut self, set: &mut StateSet) -> (usize, bool) {
        self.enter_values(self.own(), set)
    }

    /// The same for its VIEW, if the config has one.
    pub fn enter_view(&mut self, set: &mut StateSet) -> Result<(usize, bool), Fault> {
        let Some(view) = &self.program.view else { return Ok(self.enter(set)) };
        let value = self.in_own_state(|machine| machine.value_of(&view.root, &[]).and_then(|it| machine.storable(it)));
        let value = value.map_err(|fail| self.machine.fault(fail, &view.subject))?;
        let values = self.machine.arena.alloc_slice(&[Some(value)]);
        Ok(self.enter_values(values, set))
    }

    fn enter_values(&mut self, values: State<'v>, set: &mut StateSet) -> (usize, bool) {
        let hash = values.iter().flatten().fold(0, |sum, value| hash::mix(sum ^ value.hash()));
        let known = set.with_hash(hash).find(|&number| self.are(values, set.get(number)));
        known
            .map_or_else(|| (set.push(hash, |words| encode(self.encoder, values, words)), true), |known| (known, false))
    }

    fn are(&mut self, values: State<'v>, stored: &[u64]) -> bool {
        let (mut decoder, arena) = (Decoder::new(stored, self.machine.context.run.heap), &mut self.machine.arena);
        values.iter().flatten().all(|&value| decoder.read(arena).is_some_and(|other| value.same(other)))
    }

    fn in_own_state<T>(&mut self, work: impl FnOnce(&mut Machine<'p, 'v>) -> T) -> T {
        self.machine.in_state(self.state, |machine| machine.as_successor(work))
    }

    /// The first invariant that is false in it.
    pub fn check_invariants(&mut self) -> Result<(), Fault> {
        let invariants = &self.program.invariants;
        self.in_own_state(|machine| invariants.iter().try_for_each(|check| check.require(machine)))
    }

    /// The first property that is false of its step, or of it as an initial state.
    pub fn check_properties(&mut self) -> Result<(), Fault> {
        let Program { initial_properties, action_properties, .. } = self.program;
        match self.is_initial() {
            true => self.in_own_state(|machine| initial_properties.iter().try_for_each(|check| check.require(machine))),
            false => action_properties.iter().try_for_each(|check| check.require(self.machine)),
        }
    }

    /// Whether the constraints let a search go on from it.
    pub fn is_in_model(&mut self) -> Result<bool, Fault> {
        let all = |machine: &mut Machine<'p, 'v>, checks: &[Check<'p>]| {
            checks.iter().try_fold(true, |all, check| Ok::<_, Fault>(all && check.test(machine)?))
        };
        let Program { constraints, action_constraints, .. } = self.program;
        Ok(self.in_own_state(|machine| all(machine, constraints))?
            && (self.is_initial() || all(self.machine, action_constraints)?))
    }

    /// The value of an expression: on its step if that has primes, and otherwise in it.
    pub fn evaluate(&mut self, root: &Root<'p>, subject: &Subject, is_primed: bool) -> Result<Value<'v>, Fault> {
        let value = |machine: &mut Machine<'p, 'v>| machine.value_of(root, &[]).and_then(|it| machine.printable(it));
        let value = if is_primed { value(self.machine) } else { self.in_own_state(value) };
        value.map_err(|fail| self.machine.fault(fail, subject))
    }

    /// The ALIAS of the state that its step starts from, if that has a value.
    pub fn alias_before(&mut self) -> Option<Value<'v>> {
        let value = self.machine.value_of(&self.program.alias.as_ref()?.root, &[]);
        value.and_then(|value| self.machine.materialise(value)).ok()
    }

    pub(super) fn events(&self) -> impl Iterator<Item = &'r Event<'r, 'p>> + use<'r, 'p> {
        std::iter::successors(self.way.map(|(route, _)| route), |route| route.before).map(|route| &route.event)
    }

    /// The indices of the operators on the way to it.
    pub fn operators(&self) -> impl Iterator<Item = usize> + use<'r, 'p> {
        self.events().filter_map(|event| match event {
            Event::Call(call, _) => Some(call.operator),
            Event::Choice(..) => None,
        })
    }

    /// The values that the quantifiers on the way to it chose, outermost first.
    pub fn choices(&self) -> Vec<(&'p str, Value<'v>)> {
        let mut choices = Vec::new();
        for event in self.events() {
            if let Event::Choice(names, bound) = event {
                choices.extend(names.iter().copied().zip(values(self.machine, bound)).rev());
            }
        }
        choices.reverse();
        choices
    }

    /// The innermost action that took its step, and the other values that it chose. An initial state
    /// and a stuttering step have none.
    pub fn action(&mut self) -> Option<(ActionLabel, Vec<(String, Datum)>)> {
        let (call, bound) = self.events().find_map(|event| match event {
            Event::Call(call, bound) if call.is_action => Some((*call, *bound)),
            _ => None,
        })?;
        let (operator, sources) = (&self.way?.1[call.operator], &self.machine.context.run.model.sources);
        let values = arguments(self.machine, call, bound).into_iter().zip(&call.arguments);
        let values =
            values.map(|(value, own)| value.map_or(Datum::Symbolic(sources.snippet(own.span).into()), Datum::of));
        let arguments: Vec<_> = operator.parameters.iter().cloned().zip(values).collect();
        // A choice that is passed to the action is one of its arguments already.
        let is_passed = |value: Value<'v>| {
            let passed = call.arguments.iter().filter_map(|argument| argument.bound);
            passed.filter_map(|at| self.machine.arena.get(bound[at])).any(|own| own.bits() == value.bits())
        };
        let inside = self.choices_inside(call);
        let mut choices = self.choices();
        let inside = choices.split_off(choices.len() - inside);
        choices.retain(|(_, value)| !is_passed(*value));
        let choices = choices.into_iter().chain(inside).map(|(name, value)| (name.to_owned(), Datum::of(value)));
        let (head, span) = (operator.span, call.span);
        let source = if head.file == span.file && head.end <= span.start { head.to(span) } else { span };
        Some((ActionLabel { name: operator.name.clone(), arguments, span, source }, choices.collect()))
    }

    /// How many values were chosen after a call began.
    fn choices_inside(&self, call: &Call<'p>) -> usize {
        let later = self.events().take_while(|event| !matches!(event, Event::Call(own, _) if std::ptr::eq(*own, call)));
        later.map(|event| if let Event::Choice(names, _) = event { names.len() } else { 0 }).sum()
    }
}

fn encode<'p: 'v, 'v>(encoder: &mut Encoder<'p>, values: State<'v>, words: &mut Vec<u64>) {
    encoder
        .encode(&mut smallvec::SmallVec::<[_; 16]>::from_iter(values.iter().copied().filter(Option::is_some)), words);
}
