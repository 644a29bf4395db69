//! The plan of a whole search.

use tlcrs_eval::Compiler;
use tlcrs_ir::{Optimisations, find_bags};

use super::conjuncts::{self, Conjunct};
use super::guards::{BLOCK, Block};
use super::invariants::InvariantPlan;
use super::layout::KeyLayout;
use super::layout::Planner;
use super::stages::StagedAction;
use super::transitions::TransitionKey;
use crate::split::program::Program;

pub(crate) struct Plan<'p> {
    /// Those that it makes use of. With none, it is the plain way that an audit compares with.
    pub optimisations: Optimisations,
    /// One for each action.
    pub actions: Vec<StagedAction<'p>>,
    /// One for each [`BLOCK`] of actions.
    pub blocks: Vec<Block<'p>>,
    /// Whether any constraint, property or label speaks of steps.
    pub examines_steps: bool,
    /// The key of all those formulas, if they have one.
    pub transitions: Option<TransitionKey>,
    /// What the keys of those three are made of.
    pub layout: KeyLayout<'p>,
    /// The conjuncts of the state constraints.
    pub constraints: Vec<Conjunct<'p>>,
    pub invariants: InvariantPlan<'p>,
}

impl<'p> Plan<'p> {
    pub fn new(compiler: &mut Compiler<'p>, program: &Program<'p>, optimisations: Optimisations) -> Self {
        let invariants = InvariantPlan::new(&program.invariants, Planner::new(compiler, optimisations));
        let mut planner = Planner::new(compiler, optimisations);
        if planner.uses(Optimisations::BAGS | Optimisations::ELEMENTS) {
            program.actions.iter().for_each(|action| find_bags(action.root.expr(), &mut planner.bags));
        }
        let mut actions = Vec::new();
        let blocks = program.actions.chunks(BLOCK).map(|own| Block::new(own, &mut planner, &mut actions)).collect();
        let examines_steps = !program.step_predicates().is_empty() || !program.subscripts().is_empty();
        let has_key = examines_steps && planner.uses(Optimisations::SUCCESSORS | Optimisations::TRANSITION_CHECKS);
        let transitions = has_key.then(|| TransitionKey::new(program, &mut planner)).flatten();
        let constraints = conjuncts::of(&program.constraints, &mut planner);
        Self {
            optimisations,
            actions,
            blocks,
            examines_steps,
            transitions,
            layout: planner.layout,
            constraints,
            invariants,
        }
    }

    pub fn uses(&self, optimisation: Optimisations) -> bool {
        self.optimisations.contains(optimisation)
    }
}
