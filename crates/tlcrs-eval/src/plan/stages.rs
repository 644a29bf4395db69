//! Takes an action apart into its opening guards and a body whose steps can be remembered.

use tlcrs_model::Binding;

use super::footprint::{Footprint, sieve_of};
use super::{Chosen, Lens, Recipe};
use crate::code::{Binder, Bound, Code, Op, Root, Screen};
use crate::facts::Input;
use crate::lower::Compiler;
use crate::table::Credit;

/// The most bodies that the disjunctions and IFs of one action are taken apart into.
const MOST_PARTS: usize = 48;

/// An action in stages.
pub(crate) struct Staged<'p> {
    /// The opening guards that its block decides.
    pub guards: Vec<Root<'p>>,
    pub body: Body<'p>,
}

pub(crate) struct Body<'p> {
    pub root: Root<'p>,
    /// Its key, if it is a function of the state.
    pub recipe: Option<Recipe>,
    /// The variables that it edits, sorted.
    pub edited: Vec<u32>,
    /// Those in which it changes a row that its key holds only in part.
    pub pierced: Vec<u32>,
    /// What a hit of its key earns. That is less if there is another way than the walker.
    pub reward: u32,
    /// That way, for when its own key does not pay.
    pub finer: Option<Box<Finer<'p>>>,
}

/// A body in parts that read less than the whole, each with all that follows it.
pub(crate) struct Finer<'p> {
    /// The tests before the parts.
    pub guard: Root<'p>,
    pub parts: Parts<'p>,
}

pub(crate) enum Parts<'p> {
    Disjuncts(Vec<Body<'p>>),
    /// The condition of an IF, and its arms.
    Arms(Root<'p>, [Body<'p>; 2]),
    Rounds(Each<'p>),
}

/// A loop like `\E m \in msgs : … clock[m.to] …`, which reads little once its element is known.
pub(crate) struct Each<'p> {
    pub domain: Root<'p>,
    /// The variable that is the domain, with the class of the elements that can matter.
    pub class: Option<(u32, usize)>,
    pub screen: Option<&'p Screen>,
    /// Its key leaves out the chosen entries.
    pub round: Body<'p>,
    pub chosen: Chosen<'p>,
}

/// What the making of an action's bodies draws on.
struct Supplies<'a, 'p> {
    compiler: &'a mut Compiler<'p>,
    lens: &'a mut Lens<'p>,
    parts_left: usize,
}

/// An action as one conjunction, under the LETs that were around its first conjuncts.
pub(super) struct Spine<'p> {
    whole: Root<'p>,
    caches: Vec<u32>,
    /// The first conjuncts, as far as they are mere tests of the current state.
    pub guards: Vec<Code<'p>>,
    rest: Vec<Code<'p>>,
    optimise: bool,
}

impl<'p> Spine<'p> {
    pub fn new(whole: Root<'p>, optimise: bool) -> Self {
        let mut spine = Self { whole, caches: Vec::new(), guards: Vec::new(), rest: Vec::new(), optimise };
        if optimise {
            spine.add(whole.code);
        }
        spine
    }

    fn add(&mut self, code: Code<'p>) {
        let reads_next = code.facts.inputs.iter().any(|input| matches!(input, Input::Next(_)));
        match code.op {
            _ if !self.rest.is_empty() => self.rest.push(code),
            Op::And(items) => items.iter().for_each(|item| self.add(item)),
            Op::Let(caches, body) if !code.plain => {
                self.caches.extend_from_slice(caches);
                self.add(body);
            }
            _ if code.plain && !reads_next && code.facts.is_function_of_inputs() => self.guards.push(code),
            _ => self.rest.push(code),
        }
    }

    pub fn footprint(&self, code: Code<'p>) -> Footprint<'p> {
        Footprint::of(Root { code, ..self.whole }, None)
    }

    /// The action, with so many of its guards left to its block.
    pub fn staged(&self, decided: usize, compiler: &mut Compiler<'p>, lens: &mut Lens<'p>) -> Staged<'p> {
        let (opening, later) = self.guards.split_at(decided);
        let guards = opening.iter().map(|&guard| self.conjunction(&[guard], compiler)).collect();
        let root = if decided == 0 { self.whole } else { self.conjunction(&[later, &self.rest].concat(), compiler) };
        if !self.optimise || !root.code.facts.is_function_of_inputs() {
            let body = Body { root, recipe: None, edited: Vec::new(), pierced: Vec::new(), reward: 0, finer: None };
            return Staged { guards, body };
        }
        // Without variables a step is complete at once, and the walker then takes no branches.
        let parts_left = if lens.variables.is_empty() { 0 } else { MOST_PARTS };
        Staged { guards, body: self.body(root, later, &mut Supplies { compiler, lens, parts_left }) }
    }

    /// The body for a root that is these guards and the rest.
    fn body(&self, root: Root<'p>, guards: &[Code<'p>], supplies: &mut Supplies<'_, 'p>) -> Body<'p> {
        let whole = Body::new(root, &Footprint::of(root, None), supplies.lens);
        let Some(parts) = self.parts(supplies) else {
            return whole;
        };
        let reward = if matches!(parts, Parts::Rounds(_)) { Credit::MISS / 16 } else { Credit::MISS / 8 };
        let guard = self.conjunction(guards, supplies.compiler);
        Body { reward, finer: Some(Box::new(Finer { guard, parts })), ..whole }
    }

    fn parts(&self, supplies: &mut Supplies<'_, 'p>) -> Option<Parts<'p>> {
        let first = self.rest.first().filter(|first| !first.plain)?;
        match first.op {
            Op::Or(items) => {
                supplies.parts_left = supplies.parts_left.checked_sub(items.len())?;
                Some(Parts::Disjuncts(items.iter().map(|item| self.branch(item, supplies)).collect()))
            }
            Op::If(condition, a, b) => {
                supplies.parts_left = supplies.parts_left.checked_sub(2)?;
                let condition = supplies.compiler.part_of(self.whole, &self.caches, condition);
                Some(Parts::Arms(condition, [a, b].map(|arm| self.branch(arm, supplies))))
            }
            Op::Bind(binder) if binder.form == Binding::Exists => self.each(binder, supplies).map(Parts::Rounds),
            _ => None,
        }
    }

    /// The body that has this code in place of the first conjunct of the rest.
    fn branch(&self, code: Code<'p>, supplies: &mut Supplies<'_, 'p>) -> Body<'p> {
        let mut spine = Self { caches: self.caches.clone(), guards: Vec::new(), rest: Vec::new(), ..*self };
        [code].iter().chain(&self.rest[1..]).for_each(|conjunct| spine.add(conjunct));
        let root = spine.conjunction(&[&spine.guards[..], &spine.rest].concat(), supplies.compiler);
        spine.body(root, &spine.guards, supplies)
    }

    fn each(&self, binder: &'p Binder<'p>, Supplies { compiler, lens, .. }: &mut Supplies<'_, 'p>) -> Option<Each<'p>> {
        let &[Bound { slot, tuple: None, domain, screen }] = binder.bounds else {
            return None;
        };
        let round = self.conjunction(&[&[binder.body], &self.rest[1..]].concat(), compiler);
        let footprint = Footprint::of(round, Some(slot));
        let sieve = sieve_of(binder, self.whole.slots).filter(|_| matches!(domain.op, Op::Var(_)));
        Some(Each {
            domain: compiler.part_of(self.whole, &self.caches, domain),
            class: sieve.map(|(variable, sieve)| (variable, lens.class(variable, [sieve].into_iter()))),
            screen,
            round: Body::new(round, &footprint, lens),
            chosen: footprint.chosen_by(slot, self.whole),
        })
    }

    fn conjunction(&self, items: &[Code<'p>], compiler: &mut Compiler<'p>) -> Root<'p> {
        compiler.conjunction_within(self.whole, &self.caches, items)
    }
}

impl<'p> Body<'p> {
    fn new(root: Root<'p>, footprint: &Footprint<'p>, lens: &mut Lens<'p>) -> Self {
        let recipe = Some(lens.recipe(&footprint.aspects, &footprint.sieves));
        let (edited, pierced) = (footprint.edited.clone(), footprint.pierced.clone());
        Self { root, recipe, edited, pierced, reward: Credit::MISS, finer: None }
    }
}
