//! Takes an action apart into its opening guards and a body whose successors can be cached.

use tlcrs_eval::{Filter, MISS, Root};
use tlcrs_ir::{
    Binder, Bound, ElementFilter, Expr, Input, Name, Op, Optimisations, Origin, Pattern, Position, ReadSet,
};
use tlcrs_model::Binding;

use super::layout::{KeySpec, LoopKey, Planner};

/// The most bodies that the disjunctions and IFs of one action are taken apart into.
const MOST_PARTS: usize = 256;

/// An action in two stages.
pub(crate) struct StagedAction<'p> {
    /// The opening guards that the guard cache decides.
    pub guards: Vec<Root<'p>>,
    pub body: Body<'p>,
}

/// The rest of an action, or one way through it.
pub(crate) struct Body<'p> {
    pub walked: Walked<'p>,
    /// Its key, if it is a function of the state.
    pub key: Option<KeySpec>,
    /// What a hit of its key earns. That is less if it has parts to fall back on.
    pub reward: u32,
    /// For when its own key does not pay: the tests that open it, and the parts after those.
    pub parts: Option<Box<(Root<'p>, Parts<'p>)>>,
}

/// Code to walk, and what the successor cache needs of its read set.
pub(crate) struct Walked<'p> {
    pub root: Root<'p>,
    /// See [`ReadSet::edited`].
    pub edited: Vec<u32>,
    /// See [`ReadSet::edited_in_rows`].
    pub edited_in_rows: Vec<u32>,
    /// See [`ReadSet::appended`].
    pub appended: Vec<u32>,
    /// See [`ReadSet::amended`].
    pub amended: Vec<u32>,
    /// See [`ReadSet::probes`]. They take the body's parameters.
    pub probes: Vec<(u32, Root<'p>)>,
}

/// The ways through a body, each of which reads less than the whole. Each has all that follows it.
pub(crate) enum Parts<'p> {
    Disjuncts(Vec<Body<'p>>),
    /// The condition of an IF, and its arms.
    Arms(Root<'p>, [Body<'p>; 2]),
    Witnesses(Exists<'p>),
}

/// A loop like `\E m \in msgs : … clock[m.to] …`, which reads little once its element is known.
pub(crate) struct Exists<'p> {
    pub domain: Root<'p>,
    /// The variable that is the domain, with the class of the elements that can matter.
    pub class: Option<(u32, usize)>,
    pub filter: Option<Filter<'p>>,
    /// The loop's body and all that follows the loop. It takes the element as its parameter.
    pub body: Walked<'p>,
    pub key: LoopKey<'p>,
}

/// An action as one conjunction. A LET around its first conjuncts is left out, and comes back with each part.
pub(super) struct Conjunction<'p> {
    origin: Origin<'p>,
    /// The first conjuncts, as far as they are mere tests of the current state.
    pub guards: Vec<Expr<'p>>,
    rest: Vec<Expr<'p>>,
}

impl<'p> Conjunction<'p> {
    pub fn new(first: Expr<'p>, more: &[Expr<'p>]) -> Self {
        let mut conjunction = Self { origin: first.origin, guards: Vec::new(), rest: Vec::new() };
        [first].iter().chain(more).for_each(|item| conjunction.add(item));
        conjunction
    }

    fn add(&mut self, expr: Expr<'p>) {
        let reads_next = expr.reads.inputs.iter().any(|input| matches!(input, Input::Next(_)));
        match expr.op {
            _ if !self.rest.is_empty() => self.rest.push(expr),
            Op::And(items) => items.iter().for_each(|item| self.add(item)),
            Op::Let(_, body) if !expr.is_test(Position::Action) => self.add(body),
            _ if expr.is_test(Position::Action) && !reads_next && expr.reads.is_pure() => self.guards.push(expr),
            _ => self.rest.push(expr),
        }
    }

    /// The action that it was made from, with so many of its guards left to the guard cache.
    pub fn staged(&self, whole: Root<'p>, decided: usize, planner: &mut Planner<'_, 'p>) -> StagedAction<'p> {
        let (opening, later) = self.guards.split_at(decided);
        let guards = opening.iter().map(|&guard| self.compile(&[guard], &[], planner)).collect();
        let root = if decided == 0 { whole } else { self.compile(&[later, &self.rest].concat(), &[], planner) };
        if !planner.uses(Optimisations::SUCCESSORS) || !root.expr().reads.is_pure() {
            let walked = Walked::new(root, ReadSet::default(), &[], planner);
            return StagedAction { guards, body: Body { walked, key: None, reward: 0, parts: None } };
        }
        // Without variables a step is complete at once, and the walker then takes no branches.
        let has_parts = planner.uses(Optimisations::SUCCESSOR_PARTS) && !planner.layout.variables.is_empty();
        StagedAction { guards, body: self.body(root, later, has_parts.then_some(&mut { MOST_PARTS }), planner) }
    }

    /// The body for a root that is these guards and the rest. It gets parts while there is `room` for more.
    fn body(
        &self,
        root: Root<'p>,
        guards: &[Expr<'p>],
        room: Option<&mut usize>,
        planner: &mut Planner<'_, 'p>,
    ) -> Body<'p> {
        let reads = planner.reads(root, None);
        let (key, parts) = (Some(planner.key(&reads)), room.and_then(|room| self.parts(room, planner)));
        let reward = match parts {
            None => MISS,
            Some(Parts::Witnesses(_)) => MISS / 16,
            Some(_) => MISS / 8,
        };
        let parts = parts.map(|parts| Box::new((self.compile(guards, &[], planner), parts)));
        Body { walked: Walked::new(root, reads, &[], planner), key, reward, parts }
    }

    fn parts(&self, room: &mut usize, planner: &mut Planner<'_, 'p>) -> Option<Parts<'p>> {
        match self.rest.first().filter(|first| !first.is_test(Position::Action))?.op {
            Op::Or(items) => {
                *room = room.checked_sub(items.len())?;
                Some(Parts::Disjuncts(items.iter().map(|item| self.branch(item, room, planner)).collect()))
            }
            Op::If(condition, a, b) => {
                *room = room.checked_sub(2)?;
                Some(Parts::Arms(
                    planner.compiler.part(condition, &[]),
                    [a, b].map(|arm| self.branch(arm, room, planner)),
                ))
            }
            Op::Bind(binder) if binder.form == Binding::Exists => self.exists(binder, planner).map(Parts::Witnesses),
            _ => None,
        }
    }

    /// The body that has this in place of the first conjunct of the rest.
    fn branch(&self, first: Expr<'p>, room: &mut usize, planner: &mut Planner<'_, 'p>) -> Body<'p> {
        let own = Self::new(first, &self.rest[1..]);
        let root = own.compile(&[&own.guards[..], &own.rest].concat(), &[], planner);
        own.body(root, &own.guards, Some(room), planner)
    }

    fn exists(&self, binder: &'p Binder<'p>, planner: &mut Planner<'_, 'p>) -> Option<Exists<'p>> {
        let &[Bound { pattern: Pattern::Name(element), domain, filter }] = binder.bounds else {
            return None;
        };
        let root = self.compile(&[&[binder.body], &self.rest[1..]].concat(), &[element], planner);
        let reads = planner.reads(root, Some(element));
        let matters = ElementFilter::of_loop(binder, false).filter(|_| matches!(domain.op, Op::Var(_)));
        Some(Exists {
            domain: planner.compiler.part(domain, &[]),
            class: matters.map(|(variable, filter)| (variable, planner.class(variable, &[filter]))),
            filter: filter.map(|filter| planner.compiler.loop_filter(&filter)),
            key: planner.loop_key(&reads, element),
            body: Walked::new(root, reads, &[element], planner),
        })
    }

    fn compile(&self, items: &[Expr<'p>], params: &[Name<'p>], planner: &mut Planner<'_, 'p>) -> Root<'p> {
        let conjunction = planner.compiler.build().junction(true, items, self.origin, Position::Action);
        planner.compiler.part(conjunction, params)
    }
}

impl<'p> Walked<'p> {
    fn new(root: Root<'p>, reads: ReadSet<'p>, params: &[Name<'p>], planner: &mut Planner<'_, 'p>) -> Self {
        let ReadSet { edited, edited_in_rows, appended, amended, probes, .. } = reads;
        let probes = probes.into_iter().map(|(variable, key)| (variable, planner.compiler.part(key, params))).collect();
        Self { root, edited, edited_in_rows, appended, amended, probes }
    }
}
