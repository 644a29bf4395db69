//! What a config asks for, with its temporal formulas taken apart.

use tlcrs_model::{Binding, Body, Builtin, ExprKind, Level, Named};

use crate::evaluate::{Assignment, Evaluator, Step, all};
use crate::fault::{Result, unsupported};
use crate::term::{Scope, Term};

#[derive(Default)]
pub struct Problem<'m> {
    /// Conjuncts, in order.
    pub init: Vec<Term<'m>>,
    pub next: Vec<Term<'m>>,
    pub constraints: Vec<Term<'m>>,
    pub action_constraints: Vec<Term<'m>>,
    pub view: Option<Term<'m>>,
    pub claims: Vec<Claim<'m>>,
}

/// An invariant, or one conjunct of a property.
pub struct Claim<'m> {
    /// The name in the config.
    pub name: &'m str,
    pub about: About,
    pub formula: Term<'m>,
}

/// In the order in which they are checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    States,
    InitialStates,
    Steps,
}

impl<'m> Problem<'m> {
    pub fn new(evaluator: &Evaluator<'m>) -> Result<Self> {
        let (model, config) = (evaluator.model, &evaluator.model.config);
        if config.symmetry.is_some() || config.alias.is_some() || !config.postconditions.is_empty() {
            return unsupported("SYMMETRY, ALIAS or POSTCONDITION");
        }
        if !config.possible.is_empty() || config.periodic.is_some() {
            return unsupported("_POSSIBLE or _PERIODIC");
        }
        let levels = &evaluator.levels;
        let term = |named: &Named| match &model.defs[named.def.index()].body {
            Body::Expr(body) | Body::Function(body) => Ok(Scope::default().term(body)),
            _ => unsupported("a built-in operator in the config"),
        };
        let mut problem = Problem {
            init: config.init.iter().map(term).collect::<Result<_>>()?,
            next: config.next.iter().map(term).collect::<Result<_>>()?,
            constraints: config.constraints.iter().map(term).collect::<Result<_>>()?,
            action_constraints: config.action_constraints.iter().map(term).collect::<Result<_>>()?,
            view: config.view.as_ref().map(term).transpose()?,
            claims: Vec::new(),
        };
        if let Some(specification) = &config.specification {
            for conjunct in conjuncts(evaluator, term(specification)?)? {
                match (always(&conjunct), &conjunct.expr.kind) {
                    _ if conjunct.level(levels) <= Level::State => problem.init.push(conjunct),
                    (Some(step), _) => match &step.expr.kind {
                        ExprKind::Builtin(Builtin::StepOrStutter, operands) => {
                            problem.next.push(step.part(&operands[0]))
                        }
                        _ => return unsupported("a specification of an unusual form"),
                    },
                    // Fairness makes no difference to safety.
                    (_, ExprKind::Closed(..)) => {}
                    _ => return unsupported("a specification of an unusual form"),
                }
            }
        }
        if problem.next.len() != usize::from(!problem.init.is_empty()) {
            return unsupported("a specification of an unusual form");
        }
        for named in &config.invariants {
            problem.claims.push(Claim { name: &named.name, about: About::States, formula: term(named)? });
        }
        for named in &config.properties {
            for conjunct in conjuncts(evaluator, term(named)?)? {
                let is_step = |term: &Term| matches!(term.expr.kind, ExprKind::Builtin(Builtin::StepOrStutter, _));
                let (about, formula) = match always(&conjunct) {
                    Some(inner) if is_step(&inner) => (About::Steps, inner),
                    Some(inner) if inner.level(levels) <= Level::State => (About::States, inner),
                    None if conjunct.level(levels) <= Level::State => (About::InitialStates, conjunct),
                    _ => return unsupported("liveness"),
                };
                problem.claims.push(Claim { name: &named.name, about, formula });
            }
        }
        problem.claims.sort_by_key(|claim| claim.about);
        Ok(problem)
    }

    /// Whether the constraints let the search go on from a state, which is initial or has a predecessor.
    pub fn allows(&self, evaluator: &Evaluator<'m>, from: Option<&Assignment>, state: &Assignment) -> Result<bool> {
        let all_hold = |formulas: &[Term<'m>], step| all(formulas, |formula| evaluator.holds(formula, step));
        Ok(all_hold(&self.constraints, Step::in_state(state))?
            && from.map_or(Ok(true), |from| all_hold(&self.action_constraints, Step::between(from, state)))?)
    }
}

impl<'m> Claim<'m> {
    /// Whether it holds of a state, which is initial or has a predecessor.
    pub fn holds(&self, evaluator: &Evaluator<'m>, from: Option<&Assignment>, state: &Assignment) -> Result<bool> {
        match (self.about, from) {
            (About::States, _) | (About::InitialStates, None) => evaluator.holds(&self.formula, Step::in_state(state)),
            (About::Steps, Some(from)) => evaluator.holds(&self.formula, Step::between(from, state)),
            _ => Ok(true),
        }
    }
}

/// Splits a temporal formula at `/\` and `\A`.
fn conjuncts<'m>(evaluator: &Evaluator<'m>, term: Term<'m>) -> Result<Vec<Term<'m>>> {
    let parts: Vec<_> = match (term.unfold(evaluator.model), &term.expr.kind) {
        _ if term.level(&evaluator.levels) < Level::Temporal => return Ok(vec![term]),
        (Some(inner), _) => vec![inner],
        (_, ExprKind::Builtin(Builtin::And, items)) => items.iter().map(|item| term.part(item)).collect(),
        (_, ExprKind::Bind(Binding::ForAll, bounds, body)) => {
            let instances = evaluator.bindings(&term, bounds, Step::default())?;
            instances.iter().map(|(_, scope)| scope.term(body)).collect()
        }
        _ => return Ok(vec![term]),
    };
    let parts = parts.into_iter().map(|part| evaluator.nested(|| conjuncts(evaluator, part)));
    Ok(parts.collect::<Result<Vec<_>>>()?.concat())
}

/// The `P` of `[]P`.
fn always<'m>(term: &Term<'m>) -> Option<Term<'m>> {
    match &term.expr.kind {
        ExprKind::Builtin(Builtin::Always, operands) => Some(term.part(&operands[0])),
        _ => None,
    }
}
