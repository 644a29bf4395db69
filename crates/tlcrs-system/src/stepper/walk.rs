//! Follows the tree of a relation, and hands each leaf to the interpreter's walker with the rest of
//! the tree as what comes after it. It skips the branches that cannot come to an operator that is wanted.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;
use tlcrs_eval::{Fault, Machine, Subject};
use tlcrs_library::{Fail, HostExt, Res};
use tlcrs_value::{Encoder, Kind as ValueKind, Value, deeper};

use super::reached::{Bound, Event, Reached, Route, Sink, arguments, values};
use super::relation::{Choice, Kind, Node, Operator, Relation};
use crate::split::program::Program;
use crate::worker::generator::incomplete;

/// A set of more elements is asked for a wanted integer, and not gone through.
const FEW_ELEMENTS: usize = 32;

/// The steps that pass through a call of one of some operators.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Their indices in [`Stepper::operators`](super::Stepper::operators).
    pub operators: &'a FixedBitSet,
    /// What the arguments of that call must be.
    pub arguments: Option<&'a dyn Arguments>,
}

/// A test of a call's arguments.
pub trait Arguments {
    /// Whether these may be right. One that has no value yet may.
    fn may_fit(&self, operator: &Operator, values: &[Option<Value<'_>>]) -> bool;
    /// Whether they are, now that the step is complete and has made these choices.
    fn fit(&self, operator: &Operator, values: &[Option<Value<'_>>], choices: &[(&str, Value<'_>)]) -> bool;
    /// The integer that an argument has to be, if it is one.
    fn integer(&self, operator: &Operator, position: usize) -> Option<i64>;
}

pub(super) struct Walk<'a, 'p> {
    relation: &'a Relation<'p>,
    program: &'a Program<'p>,
    encoder: &'a mut Encoder<'p>,
    wanted: Option<Wanted<'a>>,
    sink: Sink<'a, 'p>,
    error: Option<Fault>,
}

/// How far a walk has come.
#[derive(Clone, Copy)]
struct Way<'k, 'p> {
    bound: &'k [Bound],
    route: Option<&'k Route<'k, 'p>>,
    /// Whether it has yet to come to a wanted call.
    seeks: bool,
    then: Option<&'k Then<'k, 'p>>,
}

/// The conjuncts that are pending, with the variables that are bound around them.
struct Then<'k, 'p> {
    items: &'k [Node<'p>],
    bound: &'k [Bound],
    /// Whether one of these or of the later ones calls a wanted operator.
    has_wanted: bool,
    later: Option<&'k Then<'k, 'p>>,
}

impl<'a, 'p> Walk<'a, 'p> {
    pub fn new(
        relation: &'a Relation<'p>,
        program: &'a Program<'p>,
        encoder: &'a mut Encoder<'p>,
        wanted: Option<Wanted<'a>>,
        sink: Sink<'a, 'p>,
    ) -> Self {
        Self { relation, program, encoder, wanted, sink, error: None }
    }

    pub fn run<'v>(mut self, machine: &mut Machine<'p, 'v>) -> Result<(), Fault>
    where
        'p: 'v,
    {
        let way = Way { bound: &[], route: None, seeks: self.wanted.is_some(), then: None };
        self.node(machine, &self.relation.root, way);
        self.error.map_or(Ok(()), Err)
    }

    fn has_wanted(&self, node: &Node<'p>) -> bool {
        self.wanted.is_some_and(|wanted| !wanted.operators.is_disjoint(&node.calls))
    }

    /// Says whether to go on.
    fn node<'v>(&mut self, machine: &mut Machine<'p, 'v>, node: &Node<'p>, way: Way<'_, 'p>) -> bool
    where
        'p: 'v,
    {
        let leads_there = way.seeks && self.has_wanted(node);
        if way.seeks && !leads_there && !way.then.is_some_and(|then| then.has_wanted) {
            return true;
        }
        let walked = match &node.test {
            // Like the walker, it does not branch once every variable has its value.
            Some(test) if !leads_there && machine.next().is_complete() => {
                let holds = machine.truth_of(test, &values(machine, way.bound));
                holds.map(|holds| !holds || self.go_on(machine, way))
            }
            _ => deeper(|| self.branch(machine, node, way)),
        };
        walked.unwrap_or_else(|fail| self.note(machine, fail, way))
    }

    fn branch<'v>(&mut self, machine: &mut Machine<'p, 'v>, node: &Node<'p>, way: Way<'_, 'p>) -> Res<bool>
    where
        'p: 'v,
    {
        Ok(match &node.kind {
            Kind::Leaf(root) => {
                let bound = values(machine, way.bound);
                machine.walk_root(root, &bound, &mut |machine, _| Ok(self.go_on(machine, way)))?
            }
            Kind::And(items) => self.conjuncts(machine, items, way),
            Kind::Or(items) => items.iter().all(|item| self.node(machine, item, way)),
            Kind::If(condition, arms) => {
                let holds = machine.truth_of(condition, &values(machine, way.bound))?;
                self.node(machine, &arms[usize::from(!holds)], way)
            }
            Kind::Exists(choice, body) => {
                let set = machine.value_of(&choice.set, &values(machine, way.bound))?;
                match self.only_element(set, choice, body, way) {
                    Some(element) => {
                        !machine.contains(set, element)? || self.choose(machine, choice, element, body, way)?
                    }
                    None => machine
                        .each(set, &mut |machine, element, _| self.choose(machine, choice, element, body, way))?,
                }
            }
            Kind::Call(call, body) => {
                let operator = &self.relation.operators[call.operator];
                let is_wanted = self.wanted.filter(|wanted| way.seeks && wanted.operators.contains(call.operator));
                let fits = is_wanted.is_some_and(|wanted| {
                    wanted.arguments.is_none_or(|test| test.may_fit(operator, &arguments(machine, call, way.bound)))
                });
                let route = Route { event: Event::Call(call, way.bound), before: way.route };
                self.node(machine, body, Way { route: Some(&route), seeks: way.seeks && !fits, ..way })
            }
        })
    }

    fn conjuncts<'v>(&mut self, machine: &mut Machine<'p, 'v>, items: &[Node<'p>], way: Way<'_, 'p>) -> bool
    where
        'p: 'v,
    {
        let [first, items @ ..] = items else { return self.go_on(machine, way) };
        let has_wanted = way.seeks
            && (way.then.is_some_and(|then| then.has_wanted) || items.iter().any(|item| self.has_wanted(item)));
        let then = Then { items, bound: way.bound, has_wanted, later: way.then };
        self.node(machine, first, Way { then: Some(&then), ..way })
    }

    fn choose<'v>(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        choice: &Choice<'p>,
        element: Value<'v>,
        body: &Node<'p>,
        way: Way<'_, 'p>,
    ) -> Res<bool>
    where
        'p: 'v,
    {
        let element = if choice.is_tuple { machine.materialise(element)? } else { element };
        let own = match choice.is_tuple {
            false => std::slice::from_ref(&element),
            true if element.kind() == ValueKind::Tuple && element.items().len() == choice.names.len() => {
                element.items()
            }
            true => return Err(machine.unexpected(&format!("a tuple of {} elements", choice.names.len()), element)),
        };
        let mut bound = SmallVec::<[Bound; 8]>::from_slice(way.bound);
        bound.extend(own.iter().map(|&value| machine.arena.keep(value)));
        let route = Route { event: Event::Choice(&choice.names, &bound[way.bound.len()..]), before: way.route };
        Ok(self.node(machine, body, Way { bound: &bound, route: Some(&route), ..way }))
    }

    /// The one element of a large set that can lead to a wanted call, which takes it as an argument. So
    /// `\E n \in Nat : Deposit(n)` can be followed where the amount is known.
    fn only_element(
        &self,
        set: Value<'_>,
        choice: &Choice<'p>,
        body: &Node<'p>,
        way: Way<'_, 'p>,
    ) -> Option<Value<'static>> {
        let is_small = set.kind() == ValueKind::Set && set.items().len() <= FEW_ELEMENTS;
        if is_small || choice.is_tuple || !way.seeks || way.then.is_some_and(|then| then.has_wanted) {
            return None;
        }
        let (wanted, mut waiting, mut only) = (self.wanted?, vec![body], None);
        while let Some(node) = waiting.pop() {
            match &node.kind {
                _ if !self.has_wanted(node) => {}
                Kind::Call(call, body) => {
                    if wanted.operators.contains(call.operator) {
                        let position = call.arguments.iter().position(|own| own.bound == Some(way.bound.len()))?;
                        let integer = wanted.arguments?.integer(&self.relation.operators[call.operator], position)?;
                        (*only.get_or_insert(integer) == integer).then_some(())?;
                    }
                    waiting.push(body);
                }
                Kind::And(parts) | Kind::Or(parts) => waiting.extend(parts),
                Kind::If(_, arms) => waiting.extend(&arms[..]),
                Kind::Exists(_, body) => waiting.push(body),
                Kind::Leaf(_) => {}
            }
        }
        // Asking a set of other values for an integer would be an error.
        let has_integers = set.kind() != ValueKind::Set || set.items().iter().take(1).all(|it| it.as_int().is_some());
        Value::int(only.filter(|_| has_integers)?)
    }

    fn go_on<'v>(&mut self, machine: &mut Machine<'p, 'v>, way: Way<'_, 'p>) -> bool
    where
        'p: 'v,
    {
        if let Some(then) = way.then {
            return self.conjuncts(machine, then.items, Way { bound: then.bound, then: then.later, ..way });
        }
        if way.seeks {
            return true;
        }
        if !machine.next().is_complete() {
            let fault = incomplete(machine, &self.subject(way));
            self.error.get_or_insert(fault);
            return true;
        }
        let operators = &self.relation.operators[..];
        let mut reached = Reached::new(machine, self.program, self.encoder, way.route.map(|route| (route, operators)));
        let fits = |wanted: Wanted<'_>, test: &dyn Arguments, reached: &mut Reached<'_, 'p, 'v>| {
            let choices = reached.choices();
            reached.events().any(|event| match event {
                Event::Call(call, bound) if wanted.operators.contains(call.operator) => {
                    test.fit(&operators[call.operator], &arguments(reached.machine, call, bound), &choices)
                }
                _ => false,
            })
        };
        let is_wanted = self.wanted.is_none_or(|it| it.arguments.is_none_or(|test| fits(it, test, &mut reached)));
        !is_wanted || (self.sink)(&mut reached)
    }

    /// Keeps the first error, and goes on with the other ways.
    fn note<'v>(&mut self, machine: &mut Machine<'p, 'v>, fail: Fail, way: Way<'_, 'p>) -> bool
    where
        'p: 'v,
    {
        let fault = machine.fault(fail, &self.subject(way));
        self.error.get_or_insert(fault);
        true
    }

    /// The innermost action so far.
    fn subject(&self, way: Way<'_, 'p>) -> Subject {
        let action = std::iter::successors(way.route, |route| route.before).find_map(|route| match route.event {
            Event::Call(call, _) if call.is_action => Some(call),
            _ => None,
        });
        let whole = self.relation.subject.clone();
        action.map_or(whole.clone(), |call| Subject {
            name: Some(self.relation.operators[call.operator].name.clone()),
            span: call.span,
            ..whole
        })
    }
}
