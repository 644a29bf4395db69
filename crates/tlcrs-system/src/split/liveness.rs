//! Turns temporal conjuncts into the engine's formulas, over numbered predicates.

use ahash::AHashMap;
use tlcrs_engine::{Fairness, Formula, Liveness};
use tlcrs_eval::{Compiler, Fault, Root, Subject};
use tlcrs_ir::scope::Piece;
use tlcrs_ir::{Lowering, Node, Op, Optimisations, Position, Unary, variable_bit};
use tlcrs_library::{ErrorKind, Fail};
use tlcrs_model::{Binding, Builtin, Closing, Expr, ExprKind, InstanceId, Level};
use tlcrs_value::deeper;

use super::actions::{Action, disjuncts, identity};
use super::check::{Check, refusal};
use super::conjuncts::operands;

/// A liveness question, and how to evaluate its predicates.
#[derive(Default)]
pub(crate) struct Labelling<'p> {
    pub question: Liveness,
    /// What each of the question's properties is.
    pub subjects: Vec<Subject>,
    pub states: Vec<Source<'p>>,
    pub steps: Vec<Source<'p>>,
    /// For each action, the fairness conditions that its steps count for.
    pub fair_by_action: Vec<Vec<SharedFairness<'p>>>,
    /// All those conditions. Each is enabled where some step takes it.
    pub derived: Vec<SharedFairness<'p>>,
    /// Whether anything has to be evaluated for a stuttering step.
    pub evaluates_stutter: bool,
}

/// Where a predicate's truth comes from.
pub(crate) enum Source<'p> {
    Evaluated(Check<'p>),
    /// It is `<<A>>_v`, and comes with a pure action that makes just its steps.
    Walked(Check<'p>, Root<'p>),
    /// It is under no temporal operator, so only initial states are asked.
    Initially(Check<'p>),
    /// It follows from the successors that the search makes anyway.
    Successors,
}

impl<'p> Source<'p> {
    pub fn check(&self) -> Option<&Check<'p>> {
        match self {
            Self::Evaluated(check) | Self::Walked(check, _) | Self::Initially(check) => Some(check),
            Self::Successors => None,
        }
    }

    pub fn action(&self) -> Option<&Root<'p>> {
        if let Self::Walked(_, action) = self { Some(action) } else { None }
    }
}

/// A fairness condition whose action is made of actions of the next-state relation.
#[derive(Clone)]
pub(crate) struct SharedFairness<'p> {
    pub fairness: Fairness,
    /// Whether a step changes its subscript.
    pub changes: Check<'p>,
    /// If the subscript is just some of the first variables, their bits.
    pub variables: Option<u64>,
}

impl SharedFairness<'_> {
    /// TLC evaluates the subscript of SF even in a state where the action is disabled, and that may fail.
    pub fn is_asked_everywhere(&self) -> bool {
        self.fairness.strong && self.variables.is_none()
    }
}

pub(super) struct Builder<'c, 'p> {
    compiler: &'c mut Compiler<'p>,
    labelling: Labelling<'p>,
    /// The actions whose steps can stand in for those of a fairness condition, by identity.
    actions: AHashMap<Vec<u64>, usize>,
    subject: Subject,
}

impl<'c, 'p> Builder<'c, 'p> {
    pub fn new(compiler: &'c mut Compiler<'p>, actions: &[Action<'p>], subject: Subject) -> Self {
        let labelling = Labelling { fair_by_action: vec![Vec::new(); actions.len()], ..Labelling::default() };
        // Steps are matched by 64 bits of their fingerprints, which under a VIEW do not tell them apart.
        let shares = compiler.uses(Optimisations::SHARED_FAIRNESS) && compiler.model.config.view.is_none();
        let usable = actions.iter().enumerate().filter(|(_, action)| shares && !action.root.expr().reads.has_effects());
        let actions = usable.map(|(index, action)| (action.identity.clone(), index)).collect();
        Self { compiler, labelling, actions, subject }
    }

    pub fn assume(&mut self, piece: &Piece<'p>, subject: Subject) -> Result<(), Fault> {
        self.subject = subject;
        if let Some(fairness) = self.fairness(piece) {
            self.labelling.question.fairness.push(fairness);
        } else {
            let formula = self.formula(piece, true)?;
            self.labelling.question.assumptions.push(formula);
        }
        Ok(())
    }

    pub fn require(&mut self, piece: &Piece<'p>, subject: Subject) -> Result<(), Fault> {
        self.subject = subject.clone();
        let formula = self.formula(piece, true)?;
        self.labelling.question.properties.push(formula);
        self.labelling.subjects.push(subject);
        Ok(())
    }

    pub fn finish(mut self) -> Labelling<'p> {
        self.labelling.question.state_predicates = self.labelling.states.len() as u32;
        self.labelling.question.step_predicates = self.labelling.steps.len() as u32;
        let exempt = self.labelling.derived.iter().filter(|shared| !shared.is_asked_everywhere());
        self.labelling.evaluates_stutter = exempt.count() < self.labelling.steps.len();
        self.labelling
    }

    /// `initially` says that no temporal operator is above the piece.
    fn formula(&mut self, piece: &Piece<'p>, initially: bool) -> Result<Formula, Fault> {
        let stuttering =
            matches!(piece.expr.kind, ExprKind::Builtin(Builtin::StepOrStutter | Builtin::ChangingStep, _));
        match self.compiler.level(piece) {
            Level::Temporal => deeper(|| self.temporal(piece, initially)),
            Level::Constant | Level::State if !stuttering => self.state(piece, initially),
            _ => Ok(self.step(piece)),
        }
    }

    fn all(&mut self, pieces: impl IntoIterator<Item = Piece<'p>>, initially: bool) -> Result<Vec<Formula>, Fault> {
        pieces.into_iter().map(|piece| self.formula(&piece, initially)).collect()
    }

    fn temporal(&mut self, piece: &Piece<'p>, initially: bool) -> Result<Formula, Fault> {
        use Formula::{And, Or};
        if let Some(inner) = self.compiler.unfolded(piece) {
            return self.formula(&inner, initially);
        }
        if let Some(Fairness { strong, enabled, taken }) = self.fairness(piece) {
            let disabled = not(Formula::State(enabled));
            let excused = if strong { eventually(always(disabled)) } else { always(eventually(disabled)) };
            return Ok(Or(vec![excused, always(eventually(Formula::Step(taken)))]));
        }
        match &piece.expr.kind {
            ExprKind::Builtin(Builtin::If, args) => self.cases(piece, &[(&args[0], &args[1])], &args[2], initially),
            ExprKind::Case(arms, Some(other)) => {
                let arms: Vec<_> = arms.iter().map(|(guard, result)| (guard, result)).collect();
                self.cases(piece, &arms, other, initially)
            }
            ExprKind::Builtin(builtin, args) => {
                let initially =
                    initially && !matches!(builtin, Builtin::Always | Builtin::Eventually | Builtin::LeadsTo);
                let operands = self.all(args.iter().map(|arg| piece.part(arg)), initially)?;
                connect(*builtin, operands).ok_or_else(|| self.unsupported(piece))
            }
            ExprKind::Bind(form @ (Binding::ForAll | Binding::Exists), bounds, body) => {
                let most = self.compiler.context.run.settings.max_set_size;
                let instances = self.compiler.instances(piece, bounds, body, most).map_err(|fail| self.fault(fail))?;
                let formulas = self.all(instances.ok_or_else(|| self.unsupported(piece))?, initially)?;
                Ok(if *form == Binding::ForAll { And(formulas) } else { Or(formulas) })
            }
            _ => Err(self.unsupported(piece)),
        }
    }

    fn cases(
        &mut self,
        piece: &Piece<'p>,
        arms: &[(&'p Expr, &'p Expr)],
        other: &'p Expr,
        initially: bool,
    ) -> Result<Formula, Fault> {
        let [(guard, result), rest @ ..] = arms else {
            return self.formula(&piece.part(other), initially);
        };
        match self.formula(&piece.part(guard), initially)? {
            Formula::Constant(true) => self.formula(&piece.part(result), initially),
            Formula::Constant(false) => self.cases(piece, rest, other, initially),
            guard => {
                let then = Formula::And(vec![guard.clone(), self.formula(&piece.part(result), initially)?]);
                let otherwise = Formula::And(vec![not(guard), self.cases(piece, rest, other, initially)?]);
                Ok(Formula::Or(vec![then, otherwise]))
            }
        }
    }

    fn state(&mut self, piece: &Piece<'p>, initially: bool) -> Result<Formula, Fault> {
        let constant = self.compiler.constant_of(piece).map_err(|fail| self.fault(fail))?;
        if let Some(truth) = constant.and_then(|value| value.as_bool()) {
            return Ok(Formula::Constant(truth));
        }
        let root = self.compiler.root(piece, Position::Value);
        let source = if initially { Source::Initially } else { Source::Evaluated };
        let source = source(self.check(root));
        Ok(Formula::State(push(&mut self.labelling.states, source)))
    }

    /// The subscript of `[A]_v` or `<<A>>_v` is asked first, so A is never asked of a stuttering step.
    fn step(&mut self, piece: &Piece<'p>) -> Formula {
        let step = self.compiler.revealed(piece);
        if let Some([action, subscript]) = operands(&step, Builtin::ChangingStep) {
            let source = self.changing(&step, action, subscript);
            return Formula::Step(push(&mut self.labelling.steps, source));
        }
        let root = if let Some([action, subscript]) = operands(&step, Builtin::StepOrStutter) {
            self.compiler.root_with(Position::Value, |lowering| {
                let op = Op::Implies(lowering.changed(&step.part(subscript)), lowering.lower(&step.part(action)));
                lowering.node(op, step.origin())
            })
        } else {
            self.compiler.root(piece, Position::Value)
        };
        let source = Source::Evaluated(self.check(root));
        Formula::Step(push(&mut self.labelling.steps, source))
    }

    fn changing(&mut self, piece: &Piece<'p>, action: &'p Expr, subscript: &'p Expr) -> Source<'p> {
        let test = changing(self.compiler, piece, action, subscript);
        if !self.compiler.uses(Optimisations::WALKED_LABELS) || !test.expr().reads.is_pure() {
            return Source::Evaluated(self.check(test));
        }
        let action =
            self.compiler.root_with(Position::Action, |lowering| changing_action(lowering, piece, action, subscript));
        Source::Walked(self.check(test), action)
    }

    fn fairness(&mut self, piece: &Piece<'p>) -> Option<Fairness> {
        let ExprKind::Closed(closing @ (Closing::WeakFairness | Closing::StrongFairness), instance, args) =
            &piece.expr.kind
        else {
            return None;
        };
        let (action, subscript) = (&args[0], &args[1]);
        let fairness = Fairness {
            strong: *closing == Closing::StrongFairness,
            enabled: self.labelling.states.len() as u32,
            taken: self.labelling.steps.len() as u32,
        };
        let (enabled, taken) = match instance.is_none().then(|| self.actions_of(&piece.part(action))).flatten() {
            Some(actions) => {
                let changes =
                    self.compiler.root_with(Position::Value, |lowering| lowering.changed(&piece.part(subscript)));
                let shared =
                    SharedFairness { fairness, changes: self.check(changes), variables: changed_variables(changes) };
                actions.iter().for_each(|&index| self.labelling.fair_by_action[index].push(shared.clone()));
                self.labelling.derived.push(shared);
                (Source::Successors, Source::Successors)
            }
            None => {
                let enabled = enabled(self.compiler, piece, *instance, action, subscript);
                (Source::Evaluated(self.check(enabled)), self.changing(piece, action, subscript))
            }
        };
        self.labelling.states.push(enabled);
        self.labelling.steps.push(taken);
        Some(fairness)
    }

    /// The actions of the next-state relation that together are this action, if there are such.
    fn actions_of(&mut self, action: &Piece<'p>) -> Option<Vec<usize>> {
        let parts = (!self.actions.is_empty()).then(|| disjuncts(self.compiler, action, ""))?;
        parts.iter().map(|(part, _)| self.actions.get(&identity(part)).copied()).collect()
    }

    fn check(&self, root: Root<'p>) -> Check<'p> {
        Check { root, subject: self.subject.clone() }
    }

    fn fault(&mut self, fail: Fail) -> Fault {
        self.compiler.interpreter.fault(fail, &self.subject)
    }

    fn unsupported(&self, piece: &Piece<'p>) -> Fault {
        let span = piece.expr.span;
        let message = format!(
            "tlcrs cannot handle the temporal formula {}. It takes [], <>, ~>, WF, SF, Boolean operators, \
             IF, CASE with OTHER, and quantifiers over constant sets.",
            self.compiler.model.locate(span)
        );
        refusal(ErrorKind::Unsupported, message, span, &self.subject)
    }
}

/// `<<action>>_subscript`, of parts of a piece.
pub fn changing<'p>(compiler: &mut Compiler<'p>, piece: &Piece<'p>, action: &'p Expr, subscript: &'p Expr) -> Root<'p> {
    compiler.root_with(Position::Value, |lowering| {
        let items = [lowering.changed(&piece.part(subscript)), lowering.lower(&piece.part(action))];
        lowering.junction(true, &items, piece.origin())
    })
}

/// `ENABLED <<action>>_subscript`, likewise.
pub fn enabled<'p>(
    compiler: &mut Compiler<'p>,
    piece: &Piece<'p>,
    instance: Option<InstanceId>,
    action: &'p Expr,
    subscript: &'p Expr,
) -> Root<'p> {
    compiler.root_with(Position::Value, |lowering| {
        let action = changing_action(lowering, piece, action, subscript);
        lowering.node(Op::Enabled(instance, action), piece.origin())
    })
}

/// `<<action>>_subscript` in the order in which it can be walked.
fn changing_action<'p>(
    lowering: &mut Lowering<'_, 'p>,
    piece: &Piece<'p>,
    action: &'p Expr,
    subscript: &'p Expr,
) -> tlcrs_ir::Expr<'p> {
    let items = [lowering.lower(&piece.part(action)), lowering.changed(&piece.part(subscript))];
    lowering.junction(true, &items, piece.origin())
}

/// The variables of which a test asks only whether any changes, if each has a bit of its own.
fn changed_variables(test: Root) -> Option<u64> {
    match test.expr().op {
        Op::Unary(Unary::Not, &Node { op: Op::UnchangedVars(variables), .. }) => {
            Some(variables.iter().fold(0, |bits, &it| bits | variable_bit(it))).filter(|bits| bits >> 63 == 0)
        }
        _ => None,
    }
}

fn connect(builtin: Builtin, operands: Vec<Formula>) -> Option<Formula> {
    use Formula::{And, Or};
    let implies = |a: &Formula, b: Formula| Or(vec![not(a.clone()), b]);
    Some(match (builtin, &operands[..]) {
        (Builtin::And, _) => And(operands),
        (Builtin::Or, _) => Or(operands),
        (Builtin::Not, [a]) => not(a.clone()),
        (Builtin::Implies, [a, b]) => implies(a, b.clone()),
        (Builtin::Equivalent, [a, b]) => And(vec![implies(a, b.clone()), implies(b, a.clone())]),
        (Builtin::Always, [a]) => always(a.clone()),
        (Builtin::Eventually, [a]) => eventually(a.clone()),
        (Builtin::LeadsTo, [a, b]) => always(implies(a, eventually(b.clone()))),
        _ => return None,
    })
}

fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}

fn always(formula: Formula) -> Formula {
    Formula::Always(Box::new(formula))
}

fn eventually(formula: Formula) -> Formula {
    Formula::Eventually(Box::new(formula))
}

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
