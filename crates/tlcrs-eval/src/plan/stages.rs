//! Takes an action apart into its opening guards and a body whose steps can be remembered.

use tlcrs_model::Binding;

use super::footprint::{Footprint, sieve_of};
use super::{Lens, Recipe};
use crate::code::{Binder, Bound, Code, Op, Root};
use crate::facts::Input;
use crate::lower::Compiler;

/// An action in stages.
pub(crate) struct Staged<'p> {
    /// The opening guards that its block decides.
    pub guards: Vec<Root<'p>>,
    pub body: Body<'p>,
    /// The same body, if it is a loop whose rounds can be remembered one by one.
    pub each: Option<Box<Each<'p>>>,
}

pub(crate) struct Body<'p> {
    pub root: Root<'p>,
    /// Its key, if it is a function of the state.
    pub recipe: Option<Recipe>,
    /// The variables that it edits, sorted.
    pub edited: Vec<u32>,
}

/// A body like `\E m \in msgs : … clock[m.to] …`, which reads little once its element is known.
pub(crate) struct Each<'p> {
    /// The tests before the loop.
    pub guard: Root<'p>,
    pub domain: Root<'p>,
    /// The variable that is the domain, with the class of the elements that can matter.
    pub class: Option<(u32, usize)>,
    pub slot: u32,
    /// The loop's body and all that follows it. Its key leaves out the chosen entries.
    pub round: Body<'p>,
    /// The variables that a round reads at keys which follow from its element, with those keys.
    pub chosen: Vec<(u32, Root<'p>)>,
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
            return Staged { guards, body: Body { root, recipe: None, edited: Vec::new() }, each: None };
        }
        let body = Body::new(root, &Footprint::of(root, None), lens);
        Staged { guards, body, each: self.each(later, compiler, lens).map(Box::new) }
    }

    fn each(&self, guards: &[Code<'p>], compiler: &mut Compiler<'p>, lens: &mut Lens<'p>) -> Option<Each<'p>> {
        let (first, after) = self.rest.split_first()?;
        let Op::Bind(binder @ &Binder { form: Binding::Exists, bounds: &[Bound { slot, tuple: None, domain }], .. }) =
            first.op
        else {
            return None;
        };
        let round = self.conjunction(&[&[binder.body], after].concat(), compiler);
        let footprint = Footprint::of(round, Some(slot));
        let sieve = sieve_of(binder, self.whole.slots).filter(|_| matches!(domain.op, Op::Var(_)));
        Some(Each {
            guard: self.conjunction(guards, compiler),
            domain: compiler.part_of(self.whole, &self.caches, domain),
            class: sieve.map(|(variable, sieve)| (variable, lens.class(variable, [sieve].into_iter()))),
            slot,
            round: Body::new(round, &footprint, lens),
            chosen: footprint.chosen.iter().map(|&(variable, code)| (variable, Root { code, ..self.whole })).collect(),
        })
    }

    fn conjunction(&self, items: &[Code<'p>], compiler: &mut Compiler<'p>) -> Root<'p> {
        compiler.conjunction_within(self.whole, &self.caches, items)
    }
}

impl<'p> Body<'p> {
    fn new(root: Root<'p>, footprint: &Footprint<'p>, lens: &mut Lens<'p>) -> Self {
        let recipe = Some(lens.recipe(&footprint.aspects, &footprint.sieves));
        Self { root, recipe, edited: footprint.edited.clone() }
    }
}
