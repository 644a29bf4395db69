//! How to expand a state and check it with little work, going by what each formula reads.
//!
//! - The guards that open the actions are grouped by what they read, and decided a group at a time.
//! - The rest of an action has a key, by which a worker remembers its successors.
//! - A conjunct of an invariant is checked only after a step that changes what it reads.

mod footprint;
mod guards;
mod watch;

use tlcrs_value::hash;

use crate::code::Root;
use crate::lower::Compiler;
use crate::split::{Action, Invariant};

use footprint::Footprint;
pub(crate) use footprint::{Aspect, Sieve};
pub(crate) use guards::{BLOCK, Block, Group};
pub(crate) use watch::{Conjuncts, Watch};

#[derive(Default)]
pub(crate) struct Plan<'p> {
    /// One for each action.
    pub actions: Vec<Staged<'p>>,
    /// One for each [`BLOCK`] of actions.
    pub blocks: Vec<Block<'p>>,
    /// For each variable, the sieves of its elements, each with the class of its [`Recipe`].
    pub sieves: Vec<Vec<(u64, Sieve<'p>)>>,
    pub invariants: Watch<'p>,
    pub recipes: usize,
    classes: u32,
}

/// An action in two stages.
pub(crate) struct Staged<'p> {
    /// The opening guards that its block decides.
    pub guards: Vec<Root<'p>>,
    pub body: Root<'p>,
    /// The key of its body, if that is a function of the state.
    pub recipe: Option<Recipe>,
    /// The variables that its body edits, sorted.
    pub edited: Vec<u32>,
}

/// How to make a cache's key from a state.
pub(crate) struct Recipe {
    pub id: usize,
    /// Each with a salt of its own.
    pub aspects: Vec<(Aspect, u64)>,
    pub seed: u64,
    /// The bit of the elements that its sieves let through. Recipes may share one.
    pub class: u64,
}

impl<'p> Plan<'p> {
    pub fn new(compiler: &mut Compiler<'p>, actions: &[Action<'p>], invariants: &[Invariant<'p>]) -> Self {
        let variables = compiler.model.variables.len();
        let invariants = Watch::new(invariants, variables, compiler.context.settings.optimise);
        let mut plan = Plan { sieves: vec![Vec::new(); variables], invariants, ..Plan::default() };
        for actions in actions.chunks(BLOCK) {
            plan.add_block(compiler, actions);
        }
        plan
    }

    fn add_action(&mut self, guards: Vec<Root<'p>>, body: Root<'p>, optimise: bool) {
        let known = optimise && body.code.facts.is_function_of_inputs();
        let footprint = known.then(|| Footprint::of(body.code, body.slots));
        let recipe = footprint.as_ref().map(|footprint| self.recipe(&footprint.aspects, &footprint.sieves));
        let mut edited = footprint.map(|footprint| footprint.edited).unwrap_or_default();
        edited.sort_unstable();
        self.actions.push(Staged { guards, body, recipe, edited });
    }

    fn recipe(&mut self, aspects: &[Aspect], sieves: &[(u32, Sieve<'p>)]) -> Recipe {
        let class = u64::from(!sieves.is_empty()).rotate_left(self.classes);
        self.classes += u32::from(class != 0);
        for &(variable, sieve) in sieves {
            self.sieves[variable as usize].push((class, sieve));
        }
        let id = self.recipes;
        self.recipes += 1;
        let seed = hash::element(id as u64);
        let aspects = (0..).zip(aspects).map(|(place, &aspect)| (aspect, hash::entry(place, seed))).collect();
        Recipe { id, aspects, seed, class }
    }
}
