//! All the code of one run, sorted by what it is for.

use tlcrs_eval::{Compiler, Fault, Role, Root, Subject};
use tlcrs_ir::scope::Piece;
use tlcrs_ir::{Position, Traits};
use tlcrs_library::{ErrorKind, shown};
use tlcrs_model::{Builtin, Level, Named, WarningKind};
use tlcrs_value::Value;

use super::actions::{Action, actions};
use super::check::{Check, refusal};
use super::conjuncts::{Conjunct, Shape, conjuncts, operands};
use super::constants::constants_read;
use super::liveness::{Builder, Labelling, Source};
use crate::symmetry::Symmetry;

#[derive(Default)]
pub(crate) struct Program<'p> {
    pub init: Option<Check<'p>>,
    pub actions: Vec<Action<'p>>,
    pub constraints: Vec<Check<'p>>,
    pub action_constraints: Vec<Check<'p>>,
    pub invariants: Vec<Check<'p>>,
    pub initial_properties: Vec<Check<'p>>,
    pub action_properties: Vec<Check<'p>>,
    pub liveness: Option<Labelling<'p>>,
    pub view: Option<Check<'p>>,
    /// Whether each variable is in the VIEW, if that only lists variables.
    pub viewed: Option<Vec<bool>>,
    pub symmetry: Option<Symmetry<'p>>,
    pub alias: Option<Check<'p>>,
    pub postconditions: Vec<Check<'p>>,
    pub periodic: Option<Check<'p>>,
    pub possible: Vec<Possible<'p>>,
    /// The spec's temporal conjuncts other than `[][Next]_v`.
    pub fairness: Vec<Subject>,
}

/// A predicate that must hold somewhere.
pub(crate) struct Possible<'p> {
    pub check: Check<'p>,
    /// Whether it is about steps, and not states.
    pub is_action: bool,
}

/// What a spec consists of besides Init.
#[derive(Default)]
struct Behaviour<'p> {
    next: Option<Piece<'p>>,
    fairness: Waiting<'p>,
}

/// A temporal conjunct that waits for the actions.
type Waiting<'p> = Vec<(Piece<'p>, Subject)>;

impl<'p> Program<'p> {
    pub fn new(compiler: &mut Compiler<'p>) -> Result<Self, Fault> {
        let config = &compiler.model.config;
        let mut program = Program::default();
        let Behaviour { next, fairness } = program.add_behaviour(compiler)?;
        for named in &config.invariants {
            let (piece, subject) = compiler.named(named, Role::Invariant);
            program.add_invariant(compiler, &piece, subject)?;
        }
        if let Some(goal) = &config.goal {
            let never = super::goal::never(compiler, goal)?;
            let is_invariant = never.subject.role == Role::Invariant;
            if is_invariant { &mut program.invariants } else { &mut program.action_properties }.push(never);
        }
        let mut required = Vec::new();
        for named in &config.properties {
            program.add_property(compiler, named, &mut required)?;
        }
        let mut checks =
            |names: &[Named], role| -> Vec<_> { names.iter().map(|named| check(compiler, named, role)).collect() };
        program.constraints = checks(&config.constraints, Role::Constraint);
        program.action_constraints = checks(&config.action_constraints, Role::Constraint);
        program.postconditions = checks(&config.postconditions, Role::Postcondition);
        program.view = checks(config.view.as_slice(), Role::View).pop();
        program.alias = checks(config.alias.as_slice(), Role::Setup).pop();
        program.periodic = checks(config.periodic.as_slice(), Role::Assumption).pop();
        program.viewed = config.view.as_ref().and_then(|view| super::view::listed_variables(compiler, view));
        program.possible = config.possible.iter().map(|named| possible(compiler, named)).collect::<Result<_, _>>()?;
        program.fairness = fairness.iter().map(|(_, subject)| subject.clone()).collect();
        program.add_liveness(compiler, fairness, required)?;
        program.add_symmetry(compiler, next)?;
        Ok(program)
    }

    /// The formulas that run during the search, other than the actions.
    pub fn checks(&self) -> impl Iterator<Item = &Check<'p>> {
        let sources = self.liveness.iter().flat_map(|labelling| labelling.states.iter().chain(&labelling.steps));
        let listed = [
            &self.invariants,
            &self.constraints,
            &self.action_constraints,
            &self.initial_properties,
            &self.action_properties,
        ];
        let possible = self.possible.iter().map(|predicate| &predicate.check);
        self.init
            .iter()
            .chain(listed.into_iter().flatten())
            .chain(possible)
            .chain(&self.view)
            .chain(sources.filter_map(Source::check))
    }

    /// The traits of all that runs during the search.
    pub fn traits(&self) -> Traits {
        let roots = self.checks().map(|check| check.root).chain(self.actions.iter().map(|action| action.root));
        roots.map(|root| root.expr().reads.traits).collect()
    }

    /// The formulas that are asked of every step, and not of states alone.
    pub fn step_predicates(&self) -> Vec<Root<'p>> {
        let labels = self.liveness.iter().flat_map(|labelling| &labelling.steps).filter_map(Source::check);
        self.action_constraints.iter().chain(&self.action_properties).chain(labels).map(|check| check.root).collect()
    }

    /// Those that are asked of a fair action's own steps: whether they change its subscript.
    pub fn subscripts(&self) -> Vec<Root<'p>> {
        let shared = self.liveness.iter().flat_map(|labelling| &labelling.derived);
        shared.map(|shared| shared.changes.root).collect()
    }

    /// Adds Init and the actions, and returns the rest of the spec.
    fn add_behaviour(&mut self, compiler: &mut Compiler<'p>) -> Result<Behaviour<'p>, Fault> {
        let config = &compiler.model.config;
        if let Some(named) = &config.specification {
            return self.add_specification(compiler, named);
        }
        if let Some(named) = &config.next {
            let (next, subject) = compiler.named(named, Role::Next);
            if compiler.level(&next) == Level::Constant {
                let message =
                    format!("The next-state action {} is a constant, and says nothing of any variable.", named.name);
                return Err(refusal(ErrorKind::Misfit, message, subject.span, &subject));
            }
            self.actions = actions(compiler, &next, &named.name);
        }
        match (&config.init, &config.next) {
            (Some(named), next) => {
                let (init, subject) = compiler.named(named, Role::Init);
                if next.is_none() {
                    let message = "The config has an INIT but no NEXT.".to_owned();
                    return Err(refusal(ErrorKind::Ordinary, message, named.span, &subject));
                }
                self.init = Some(Check { root: compiler.root(&init, Position::Any), subject });
            }
            (None, Some(named)) => {
                let (_, subject) = compiler.named(named, Role::Setup);
                return Err(refusal(
                    ErrorKind::Misfit,
                    "The config has a NEXT but no INIT.".into(),
                    named.span,
                    &subject,
                ));
            }
            (None, None) => {}
        }
        let next = config.next.as_ref().map(|named| compiler.named(named, Role::Next).0);
        Ok(Behaviour { next, ..Behaviour::default() })
    }

    fn add_specification(&mut self, compiler: &mut Compiler<'p>, named: &Named) -> Result<Behaviour<'p>, Fault> {
        let (spec, subject) = compiler.named(named, Role::Setup);
        let refuse = |kind, piece: &Piece, what: &str| {
            Err(refusal(kind, format!("The specification {} {what}", named.name), piece.expr.span, &subject))
        };
        let (mut init, mut next, mut rest) = (Vec::new(), None, Vec::new());
        for Conjunct { shape, piece, .. } in flatten(compiler, &spec, &subject)? {
            match shape {
                Shape::State => init.push(piece),
                Shape::Steps(_) if next.is_some() => {
                    return refuse(ErrorKind::Misfit, &piece, "has more than one conjunct of the form [][Next]_v.");
                }
                Shape::Steps(step) => next = operands(&step, Builtin::StepOrStutter).map(|args| step.part(&args[0])),
                Shape::Action => {
                    return refuse(ErrorKind::Misfit, &piece, "has an action as a conjunct. Write [][A]_v.");
                }
                Shape::Always(_) => {
                    return refuse(
                        ErrorKind::Unsupported,
                        &piece,
                        "has a conjunct []P, which no search can honour. Use a CONSTRAINT.",
                    );
                }
                Shape::Other => {
                    let span = piece.expr.span;
                    rest.push((piece, Subject { role: Role::Liveness, span, ..subject.clone() }));
                }
            }
        }
        let (model, config) = (compiler.model, &compiler.model.config);
        if init.is_empty() && model.variables.is_empty() && config.invariants.is_empty() && config.properties.is_empty()
        {
            // There are no states, and nothing is asked of any.
            return Ok(Behaviour::default());
        }
        let (Some(first), Some(next)) = (init.first(), next) else {
            return refuse(ErrorKind::Misfit, &spec, "is not of the form Init /\\ [][Next]_v /\\ Fairness.");
        };
        let span = first.expr.span;
        let root = compiler.root_with(Position::Any, |lowering| {
            let items = Vec::from_iter(init.iter().map(|piece| lowering.lower(piece)));
            lowering.junction(true, &items, first.origin())
        });
        let name = compiler.name_of(first);
        self.init = Some(Check { root, subject: Subject { role: Role::Init, name, span, ..subject } });
        self.actions = actions(compiler, &next, "Action");
        Ok(Behaviour { next: Some(next), fairness: rest })
    }

    fn add_invariant(&mut self, compiler: &mut Compiler<'p>, piece: &Piece<'p>, subject: Subject) -> Result<(), Fault> {
        let name = subject.name.as_deref().unwrap_or_default();
        if compiler.level(piece) > Level::State {
            let message =
                format!("The invariant {name} is not a state predicate: it has a prime or a temporal operator.");
            return Err(refusal(ErrorKind::Ordinary, message, subject.span, &subject));
        }
        if let Ok(Some(Value::FALSE)) = compiler.constant_of(piece) {
            return Err(refusal(
                ErrorKind::Misfit,
                format!("The invariant {name} is equal to FALSE."),
                subject.span,
                &subject,
            ));
        }
        self.invariants.push(Check { root: compiler.assertion(piece), subject });
        Ok(())
    }

    fn add_property(
        &mut self,
        compiler: &mut Compiler<'p>,
        named: &Named,
        required: &mut Waiting<'p>,
    ) -> Result<(), Fault> {
        let (property, whole) = compiler.named(named, Role::Liveness);
        for Conjunct { shape, piece, name } in flatten(compiler, &property, &whole)? {
            let subject = |role, name, span| Subject { role, name, span, listed_as: whole.listed_as.clone() };
            let span = piece.expr.span;
            match shape {
                Shape::State => {
                    let subject = subject(Role::InitialProperty, whole.name.clone(), span);
                    self.initial_properties.push(Check { root: compiler.assertion(&piece), subject });
                }
                Shape::Always(predicate) => {
                    let bare = matches!(&predicate.expr.kind, tlcrs_model::ExprKind::Apply(_, args) if args.is_empty());
                    let name = compiler.name_of(&predicate).filter(|_| bare).or(name);
                    let subject = subject(Role::Invariant, name, predicate.expr.span);
                    self.invariants.push(Check { root: compiler.assertion(&predicate), subject });
                }
                Shape::Steps(step) => {
                    let subject = subject(Role::ActionProperty, name, span);
                    // It holds, but most of its conjunctions are those of actions that the step does not take.
                    self.action_properties.push(Check { root: compiler.root(&step, Position::Value), subject });
                }
                Shape::Action => {
                    let message =
                        format!("The property {} is an action, or has one as a conjunct. Write [][A]_v.", named.name);
                    return Err(refusal(ErrorKind::Misfit, message, span, &whole));
                }
                Shape::Other => required.push((piece, subject(Role::Liveness, whole.name.clone(), span))),
            }
        }
        Ok(())
    }

    fn add_liveness(
        &mut self,
        compiler: &mut Compiler<'p>,
        assumed: Waiting<'p>,
        required: Waiting<'p>,
    ) -> Result<(), Fault> {
        let Some((_, first)) = required.first() else {
            return Ok(());
        };
        let mut builder = Builder::new(compiler, &self.actions, first.clone());
        assumed.into_iter().try_for_each(|(piece, subject)| builder.assume(&piece, subject))?;
        required.into_iter().try_for_each(|(piece, subject)| builder.require(&piece, subject))?;
        self.liveness = Some(builder.finish());
        if let Some(view) = &compiler.model.config.view {
            let message =
                "Liveness is checked on the graph of the VIEW, where a violation can be missed or be spurious.";
            compiler.context.run.notify(WarningKind::ViewLiveness, view.span, || message.to_owned());
        }
        Ok(())
    }

    fn add_symmetry(&mut self, compiler: &mut Compiler<'p>, next: Option<Piece<'p>>) -> Result<(), Fault> {
        let Some(named) = &compiler.model.config.symmetry else {
            return Ok(());
        };
        // A simulation does not look for states that it has seen.
        if compiler.context.run.settings.ignore_symmetry || compiler.context.run.settings.simulation {
            return Ok(());
        }
        if self.liveness.is_some() {
            let message = "SYMMETRY is ignored, since with it a violation of a liveness property can be missed.";
            compiler.context.run.notify(WarningKind::SymmetryLiveness, named.span, || message.to_owned());
            return Ok(());
        }
        let Check { root, subject } = check(compiler, named, Role::Setup);
        let interpreter = &mut compiler.interpreter;
        let symmetry =
            interpreter.enter(|machine, _| machine.value_of(&root, &[]).and_then(|set| Symmetry::new(machine, set)));
        let Some(mut symmetry) = symmetry.map_err(|fail| interpreter.fault(fail, &subject))? else {
            return Ok(());
        };
        // Init may single values out: what follows from a state follows, permuted, from its images too.
        let config = &compiler.model.config;
        let checked =
            [&config.invariants, &config.properties, &config.constraints, &config.action_constraints, &config.possible];
        let checked = checked.into_iter().flatten().chain(&config.view).chain(&config.goal);
        let formulas: Vec<_> = checked.map(|named| compiler.named(named, Role::Setup).0).chain(next).collect();
        for (value, span) in constants_read(compiler, &formulas) {
            let before = symmetry.order;
            symmetry.keep_those_that_fix(value, &mut compiler.interpreter);
            if symmetry.order < before {
                compiler.context.run.notify(WarningKind::AsymmetricConstant, span, || {
                    format!(
                        "The spec reads the constant {}, which is changed by {} of the {before} permutations of \
                         SYMMETRY {}. Those are not used, since they could hide a violation.",
                        shown(value),
                        before - symmetry.order,
                        named.name,
                    )
                });
            }
        }
        self.symmetry = (symmetry.order > 1).then_some(symmetry);
        Ok(())
    }
}

fn flatten<'p>(compiler: &mut Compiler<'p>, piece: &Piece<'p>, subject: &Subject) -> Result<Vec<Conjunct<'p>>, Fault> {
    let mut all = Vec::new();
    let done = conjuncts(compiler, piece, subject.name.clone(), &mut all);
    done.map(|()| all).map_err(|fail| compiler.interpreter.fault(fail, subject))
}

fn check<'p>(compiler: &mut Compiler<'p>, named: &Named, role: Role) -> Check<'p> {
    let (piece, subject) = compiler.named(named, role);
    Check { root: compiler.assertion(&piece), subject }
}

fn possible<'p>(compiler: &mut Compiler<'p>, named: &Named) -> Result<Possible<'p>, Fault> {
    let (piece, subject) = compiler.named(named, Role::Constraint);
    let level = compiler.level(&piece);
    if level == Level::Temporal {
        let message = format!("_POSSIBLE takes state and action predicates, but {} is a temporal formula.", named.name);
        return Err(refusal(ErrorKind::Misfit, message, named.span, &subject));
    }
    let check = Check { root: compiler.root(&piece, Position::Value), subject };
    Ok(Possible { check, is_action: level == Level::Action })
}
