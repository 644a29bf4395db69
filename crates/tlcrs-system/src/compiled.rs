//! A model with all its code and plans, which every worker shares.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64};

use tlcrs_eval::{Compiler, Context, Fault, Subject};
use tlcrs_ir::{Optimisations, Traits};
use tlcrs_library::{Outline, Part};

use crate::emit;
use crate::plan::search::Plan;
use crate::split::premises::{Premise, premises};
use crate::split::program::Program;
use crate::usage::Totals;
use crate::watch::Watches;

pub(crate) struct Compiled<'p> {
    pub context: Context<'p>,
    pub program: Program<'p>,
    pub plan: Plan<'p>,
    /// Under an audit, the plan without optimisations that the other is compared with.
    pub plain_plan: Option<Plan<'p>>,
    pub premises: Vec<Premise<'p>>,
    /// Those of all that runs during the search.
    pub traits: Traits,
    /// Whether some state has been found to violate an invariant.
    pub violated: AtomicBool,
    pub usage: Totals,
    /// How many initial states a constraint has rejected.
    pub initial_cut: AtomicU64,
    pub watches: OnceLock<Watches<'p>>,
}

impl<'p> Compiled<'p> {
    pub fn new(compiler: &mut Compiler<'p>) -> Result<Self, Fault> {
        let context = compiler.context.clone();
        compiler.run_constant_effects();
        let program = Program::new(compiler)?;
        context.run.outline.get_or_init(|| outline(&program, &context));
        let (traits, settings) = (program.traits(), &context.run.settings);
        if settings.emit_ir {
            (context.run.print)(&emit::ir(&program, compiler));
        }
        // An audit expands each state twice. A spec that would notice is searched the plain way, and only so.
        let is_repeatable = !traits.intersects(Traits::IMPURE | Traits::VOLATILE | Traits::OBSERVES | Traits::HISTORY);
        let optimisations =
            if settings.audit && !is_repeatable { Optimisations::empty() } else { context.optimisations };
        let plan = Plan::new(compiler, &program, optimisations);
        let plain_plan =
            (settings.audit && is_repeatable).then(|| Plan::new(compiler, &program, Optimisations::empty()));
        let premises = if settings.vacuity { premises(compiler) } else { Vec::new() };
        Ok(Self {
            context,
            program,
            plan,
            plain_plan,
            premises,
            traits,
            violated: AtomicBool::new(false),
            usage: Totals::default(),
            initial_cut: AtomicU64::new(0),
            watches: OnceLock::new(),
        })
    }

    /// Whether successors depend on the course of the search, and not on the state alone.
    pub fn observes_search(&self) -> bool {
        self.traits.intersects(Traits::OBSERVES | Traits::HISTORY)
    }
}

/// What `TLCGet("spec")` tells.
fn outline(program: &Program, context: &Context) -> Outline {
    let part = |subject: &Subject| Part {
        name: subject.name.clone().unwrap_or_default(),
        span: subject.span,
        arguments: Vec::new(),
    };
    let listed = [
        ("invariants", &program.invariants),
        ("constraints", &program.constraints),
        ("actionconstraints", &program.action_constraints),
        ("impliedinits", &program.initial_properties),
        ("impliedactions", &program.action_properties),
    ];
    let mut checks =
        Vec::from(listed.map(|(name, checks)| (name, checks.iter().map(|check| part(&check.subject)).collect())));
    checks.push(("temporals", program.fairness.iter().map(part).collect()));
    checks.push((
        "impliedtemporals",
        program.liveness.iter().flat_map(|labelling| &labelling.subjects).map(part).collect(),
    ));
    let actions = program.actions.iter().map(|action| action.label.part(context.run.heap)).collect();
    Outline { init: program.init.as_ref().map(|init| part(&init.subject)), actions, checks }
}
