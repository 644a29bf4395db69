//! How to expand a state and check it with little work, going by what each formula reads.
//!
//! - The guards that open the actions are grouped by what they read, and decided a group at a time.
//! - The rest of an action has a key, by which a worker remembers its successors.
//! - So have the formulas about steps, by which it remembers what they said of such a successor.
//! - A conjunct of an invariant is checked only after a step that changes what it reads.

mod footprint;
mod guards;
mod lens;
mod separable;
mod shortcuts;
mod stages;
mod steps;
mod watch;

use crate::lower::Compiler;
use crate::split::Program;

pub(crate) use footprint::{Aspect, Chosen, Path, Sieve};
pub(crate) use guards::{BLOCK, Block, Group};
pub(crate) use lens::{Facets, Lens, NO_TERM, Recipe, Row, Term};
pub(crate) use shortcuts::Shortcut;
pub(crate) use stages::{Body, Each, Parts, Staged};
pub(crate) use steps::StepView;
pub(crate) use watch::{Conjuncts, Instances, Watch};

pub(crate) struct Plan<'p> {
    /// One for each action.
    pub actions: Vec<Staged<'p>>,
    /// One for each [`BLOCK`] of actions.
    pub blocks: Vec<Block<'p>>,
    /// Whether any constraint, property or label speaks of steps.
    pub examines_steps: bool,
    /// The key of all those formulas, if they have one.
    pub steps: Option<StepView>,
    /// What the keys of those three are made of.
    pub lens: Lens<'p>,
    pub invariants: Watch<'p>,
}

impl<'p> Plan<'p> {
    pub fn new(compiler: &mut Compiler<'p>, program: &Program<'p>) -> Self {
        let (variables, caches) = (compiler.model.variables.len(), compiler.context.settings.uses_caches());
        let invariants = Watch::new(&program.invariants, compiler);
        let examines_steps = !program.step_predicates().is_empty() || !program.subscripts().is_empty();
        let lens = Lens::new(variables);
        let mut plan = Plan { actions: Vec::new(), blocks: Vec::new(), examines_steps, steps: None, lens, invariants };
        for actions in program.actions.chunks(BLOCK) {
            plan.add_block(compiler, actions);
        }
        plan.steps = (caches && examines_steps).then(|| StepView::new(program, &mut plan.lens)).flatten();
        plan
    }
}
