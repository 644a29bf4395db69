//! A handler that never runs: a branch of an action that took no step, though the action did.

use std::collections::{BTreeMap, BTreeSet};

use tlcrs_eval::Compiler;
use tlcrs_ir::scope::Piece;
use tlcrs_library::Notice;
use tlcrs_model::{Binding, Builtin, DefId, Expr, ExprKind, Level, Operator, Origin, Span, WarningKind};
use tlcrs_system::Checker;
use tlcrs_value::{Datum, deeper};

use super::names::words;
use super::outline::{Outline, contains, mentioned};
use crate::Diagnostic;

/// The words in the name of an action that reports a fault, and so is meant never to run.
const FAULTS: [&str; 6] = ["illegal", "impossible", "panic", "unexpected", "unreachable", "violation"];
/// The work that a constant guard may take.
const FUEL: u64 = 100_000;

/// `dead_actions` have their own warnings, which cover all that is in them.
pub(super) fn warnings<'p>(outline: &Outline<'p>, checker: &Checker<'p>, dead_actions: &[Notice]) -> Vec<Diagnostic> {
    let fired = checker.context().run.fired.lock().iter().copied().collect();
    let (entered, dead, switched_off) = Default::default();
    let mut finder = Finder { outline, checker, compiler: None, fired, entered, dead, switched_off };
    outline.next().into_iter().for_each(|next| finder.visit(next, false));
    let (mut reported, mut warnings) = (BTreeSet::new(), Vec::new());
    for Branch { expr, handles_element } in std::mem::take(&mut finder.dead) {
        if finder.is_switched_off(expr) || finder.is_explained(expr, dead_actions) {
            continue;
        }
        let handlers = finder.handlers(expr);
        if handlers.is_empty() && handles_element && finder.does_something(expr) && reported.insert(expr.span) {
            warnings
                .push(finder.warning("This part of the action never runs, though the rest does.".into(), expr.span));
        }
        for (id, call) in handlers.into_iter().filter(|&(id, _)| reported.insert(outline.def(id).span)) {
            let message = format!("The handler {} never runs, though the action that calls it does.", outline.name(id));
            warnings.push(finder.warning(message, outline.def(id).span).with_related(
                &outline.model.sources,
                call,
                "called here",
            ));
        }
    }
    warnings
}

/// A disjunct or an arm that took no step.
struct Branch<'p> {
    expr: &'p Expr,
    /// Whether it is a disjunct directly under a choice such as `\E m \in msgs`. It then needs no name.
    handles_element: bool,
}

struct Finder<'o, 'p> {
    outline: &'o Outline<'p>,
    checker: &'o Checker<'p>,
    compiler: Option<Compiler<'p>>,
    /// The parts of the source that were on the path of a step.
    fired: BTreeSet<Span>,
    /// The definitions that are called outside the dead branches.
    entered: BTreeSet<DefId>,
    dead: Vec<Branch<'p>>,
    switched_off: BTreeMap<DefId, bool>,
}

/// The disjuncts of a disjunction, or the arms of an IF or a CASE.
fn branches(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Builtin(Builtin::Or, items) => items.iter().collect(),
        ExprKind::Builtin(Builtin::If, args) => args[1..].iter().collect(),
        ExprKind::Case(arms, other) => arms.iter().map(|(_, arm)| arm).chain(other.as_deref()).collect(),
        _ => Vec::new(),
    }
}

impl<'p> Finder<'_, 'p> {
    fn has_fired(&self, span: Span) -> bool {
        let inside = Span { end: span.start, ..span }..Span { start: span.end, ..span };
        self.fired.range(inside).any(|&fired| contains(span, fired))
    }

    fn is_action(&self, expr: &Expr) -> bool {
        self.outline.level(expr) == Level::Action
    }

    fn visit(&mut self, expr: &'p Expr, handles_element: bool) {
        deeper(|| match &expr.kind {
            _ if !self.is_action(expr) => {}
            ExprKind::Builtin(Builtin::And, items) => {
                // After a conjunct that makes a part of the step, a disjunction is a detail of that step.
                let first = items.iter().position(|item| self.is_action(item));
                items.iter().enumerate().for_each(|(at, item)| self.visit(item, handles_element && Some(at) == first));
            }
            ExprKind::Builtin(Builtin::Implies, args) => self.visit(&args[1], false),
            ExprKind::Bind(Binding::Exists, bounds, body) => {
                let mut sets = bounds.iter().flat_map(|bound| &bound.domain);
                self.visit(body, handles_element || sets.any(|set| self.outline.level(set) == Level::State));
            }
            ExprKind::Bind(Binding::ForAll, _, body) | ExprKind::Let(_, body) => self.visit(body, handles_element),
            ExprKind::Apply(Operator::Def(id), _) if self.entered.insert(*id) => {
                self.outline.body(*id).into_iter().for_each(|body| self.visit(body, handles_element));
            }
            _ => self.visit_branches(expr, handles_element),
        });
    }

    fn visit_branches(&mut self, expr: &'p Expr, handles_element: bool) {
        let branches = branches(expr);
        // Once every variable has its value the walker only tests a formula, and nothing is known of its parts.
        if !branches.iter().any(|branch| self.has_fired(branch.span)) {
            return;
        }
        let is_disjunction = matches!(expr.kind, ExprKind::Builtin(Builtin::Or, _));
        for (index, branch) in branches.into_iter().enumerate() {
            let handles_element = handles_element && is_disjunction;
            if self.has_fired(branch.span) {
                self.visit(branch, handles_element);
            } else if self.is_action(branch) && !self.is_ruled_out(expr, index) {
                self.dead.push(Branch { expr: branch, handles_element });
            }
        }
    }

    /// Whether the constants keep an IF or a CASE from one of its arms.
    fn is_ruled_out(&mut self, expr: &'p Expr, arm: usize) -> bool {
        match &expr.kind {
            ExprKind::Builtin(Builtin::If, args) if arm == 0 => self.is_switched_off(&args[0]),
            ExprKind::Builtin(Builtin::If, args) => self.is_switched_on(&args[0]),
            ExprKind::Case(arms, _) => {
                arms.get(arm).is_some_and(|(guard, _)| self.is_switched_off(guard))
                    || arms[..arm].iter().any(|(guard, _)| self.is_switched_on(guard))
            }
            _ => false,
        }
    }

    /// Whether the constants make a formula false. That is how a config turns a part of a spec off on purpose.
    fn is_switched_off(&mut self, expr: &'p Expr) -> bool {
        deeper(|| match &expr.kind {
            _ if let Some(value) = self.constant(expr) => value == Datum::Bool(false),
            ExprKind::Builtin(Builtin::And, items) => items.iter().any(|item| self.is_switched_off(item)),
            ExprKind::Builtin(Builtin::Or | Builtin::If, _) | ExprKind::Case(..) => branches(expr)
                .into_iter()
                .enumerate()
                .all(|(at, it)| self.is_ruled_out(expr, at) || self.is_switched_off(it)),
            ExprKind::Builtin(Builtin::In, args) => self.is_empty(&args[1]),
            ExprKind::Bind(Binding::Exists, bounds, body) => {
                bounds.iter().flat_map(|bound| &bound.domain).any(|set| self.is_empty(set))
                    || self.is_switched_off(body)
            }
            ExprKind::Let(_, body) => self.is_switched_off(body),
            &ExprKind::Apply(Operator::Def(id), _) => self.switched_off.get(&id).copied().unwrap_or_else(|| {
                self.switched_off.insert(id, false);
                let is_off = self.outline.body(id).is_some_and(|body| self.is_switched_off(body));
                self.switched_off.insert(id, is_off);
                is_off
            }),
            _ => false,
        })
    }

    fn is_switched_on(&mut self, expr: &'p Expr) -> bool {
        deeper(|| match &expr.kind {
            ExprKind::Builtin(Builtin::Or, items) => items.iter().any(|item| self.is_switched_on(item)),
            ExprKind::Builtin(Builtin::Implies, args) if self.is_switched_off(&args[0]) => true,
            _ => self.constant(expr) == Some(Datum::Bool(true)),
        })
    }

    fn is_empty(&mut self, set: &'p Expr) -> bool {
        self.constant(set) == Some(Datum::Set(Vec::new()))
    }

    /// The value of a constant expression that mentions no parameter and no definition of a LET.
    fn constant(&mut self, expr: &'p Expr) -> Option<Datum> {
        let outline = self.outline;
        let mut is_closed = outline.levels.of(expr, &|_| Level::State) == Level::Constant;
        let mut pending = Vec::from_iter(is_closed.then_some(expr));
        while let Some(part) = pending.pop() {
            is_closed &= !matches!(part.kind, ExprKind::Local(_) | ExprKind::Apply(Operator::Param(_), _))
                && mentioned(part).is_none_or(|id| !outline.def(id).nested);
            part.for_each_child(|child| pending.push(child));
        }
        let compiler = is_closed.then(|| self.compiler.get_or_insert_with(|| Compiler::new(self.checker.context())))?;
        compiler.constant_within(&Piece::new(expr), FUEL).ok()?.map(Datum::of)
    }

    /// Whether a branch holds an action that is never enabled.
    fn is_explained(&self, branch: &'p Expr, dead_actions: &[Notice]) -> bool {
        let mut is_explained = false;
        self.outline.walk(branch, |expr| {
            let is_action = self.is_action(expr);
            is_explained |= is_action && dead_actions.iter().any(|action| contains(action.span, expr.span));
            is_action && !is_explained
        });
        is_explained
    }

    /// Whether it changes a variable, and is not a way to report that something has gone wrong.
    fn does_something(&self, branch: &'p Expr) -> bool {
        let (mut primes, mut fails) = (false, false);
        self.outline.walk(branch, |expr| {
            primes |= matches!(expr.kind, ExprKind::Builtin(Builtin::Prime, _));
            fails |= matches!(&expr.kind, ExprKind::Apply(Operator::Def(id), args)
                if self.outline.def(*id).name == "Assert" && matches!(args[..], [Expr { kind: ExprKind::Bool(false), .. }, _]));
            true
        });
        primes && !fails
    }

    /// The outermost actions of a dead branch that run nowhere else either, each with its call.
    fn handlers(&mut self, expr: &'p Expr) -> Vec<(DefId, Span)> {
        deeper(|| match &expr.kind {
            _ if !self.is_action(expr) || self.is_switched_off(expr) => Vec::new(),
            ExprKind::Builtin(Builtin::And, items) => {
                items.iter().map(|item| self.handlers(item)).find(|found| !found.is_empty()).unwrap_or_default()
            }
            ExprKind::Bind(Binding::Exists | Binding::ForAll, _, body) | ExprKind::Let(_, body) => self.handlers(body),
            &ExprKind::Apply(Operator::Def(id), _) => {
                let is_dead = self.outline.def(id).origin == Origin::User
                    && !words(&self.outline.def(id).name).iter().any(|word| FAULTS.contains(&word.as_str()))
                    && !self.entered.contains(&id)
                    && self
                        .outline
                        .body(id)
                        .is_some_and(|body| !self.has_fired(body.span) && self.does_something(body));
                Vec::from_iter(is_dead.then_some((id, expr.span)))
            }
            _ => branches(expr).into_iter().flat_map(|branch| self.handlers(branch)).collect(),
        })
    }

    fn warning(&self, message: String, span: Span) -> Diagnostic {
        Diagnostic::warning(WarningKind::DeadHandler, message, &self.outline.model.sources, span)
            .with_hint("correct its guard, add the step that should lead to it, or check a model in which it can run")
    }
}
