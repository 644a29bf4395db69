//! Finds the branches of the next-state action that say nothing of a variable's next value.
//!
//! A search reports that as an error when it takes such a branch. This needs no search, and errs towards
//! silence: any mention of `x'` in a branch, or beside it, counts as giving `x` a value.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use tlcrs_check::Location;
use tlcrs_model::{Binding, Body, Builtin, Closing, DefId, Expr, ExprKind, Model, Operator, Span, VarId};

use crate::problem::{Problem, Remedy, Severity, users};

/// The most pairs of a definition and its context that are looked at.
const MOST_VISITS: usize = 10_000;

type Variables = BTreeSet<VarId>;

pub fn problems(model: &Model) -> Vec<Problem> {
    let mut finder = Finder { model, mentions: HashMap::new(), visited: HashSet::new(), missing: BTreeMap::new() };
    let config = &model.config;
    match (&config.next, &config.specification) {
        (Some(next), _) => finder.call(next.def, &Variables::new()),
        (_, Some(spec)) => finder.behaviour(spec.def),
        _ => {
            let is_next = |id: &DefId| {
                let def = &model.defs[id.index()];
                def.name == "Next" && def.prefix.is_empty() && def.module == model.root && !def.nested
            };
            (0..model.defs.len() as u32)
                .map(DefId)
                .filter(is_next)
                .for_each(|next| finder.call(next, &Variables::new()));
        }
    }
    let is_complete = finder.visited.len() < MOST_VISITS;
    let found = finder.missing.into_iter().filter(|(_, missing)| is_complete && !missing.is_empty());
    found.filter_map(|(span, missing)| problem(model, span, &missing)).collect()
}

fn problem(model: &Model, span: Span, missing: &Variables) -> Option<Problem> {
    let is_generated = model.sources.get(span.file).pluscal.as_ref().is_some_and(|it| it.origin(span).is_some());
    let place = users(&Location::new(&model.sources, span)).filter(|_| !is_generated)?;
    let mut variables: Vec<_> = missing.iter().map(|id| &model.variables[id.index()]).collect();
    variables.sort_by_key(|variable| variable.span);
    let names: Vec<String> = variables.iter().map(|variable| variable.name.clone()).collect();
    let primed: Vec<String> = names.iter().map(|name| format!("`{name}'`")).collect();
    let problem = Problem::new(place, Severity::Warning, format!("this step says nothing of {}", primed.join(", ")));
    Some(Problem {
        hint: Some("a variable does not keep its value by itself; add it to UNCHANGED".to_owned()),
        remedy: Some(Remedy::Unchanged(names)),
        ..problem
    })
}

struct Finder<'m> {
    model: &'m Model,
    /// The variables whose next value a definition mentions, when it is primed and when it is not.
    mentions: HashMap<(DefId, bool), Rc<Variables>>,
    visited: HashSet<(DefId, Variables)>,
    /// What each branch lacks in all the contexts in which it is used.
    missing: BTreeMap<Span, Variables>,
}

impl<'m> Finder<'m> {
    fn body(&self, id: DefId) -> Option<&'m Expr> {
        match &self.model.defs[id.index()].body {
            Body::Expr(body) | Body::Function(body) => Some(body),
            _ => None,
        }
    }

    /// Finds the `[][Next]_vars` among the conjuncts of a specification.
    fn behaviour(&mut self, spec: DefId) {
        let (mut waiting, mut seen, mut actions) = (Vec::from_iter(self.body(spec)), HashSet::new(), Vec::new());
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::Builtin(Builtin::And | Builtin::Always, parts) => waiting.extend(parts),
                ExprKind::Builtin(Builtin::StepOrStutter, parts) => actions.push(&parts[0]),
                ExprKind::Apply(Operator::Def(id), _) if seen.insert(*id) => waiting.extend(self.body(*id)),
                _ => {}
            }
        }
        if let [next] = actions[..] {
            self.branch(next, &Variables::new());
        }
    }

    fn call(&mut self, id: DefId, given: &Variables) {
        if self.visited.len() < MOST_VISITS && self.visited.insert((id, given.clone())) {
            self.body(id).into_iter().for_each(|body| self.branch(body, given));
        }
    }

    /// `given` is what the conjuncts around the branch mention.
    fn branch(&mut self, expr: &'m Expr, given: &Variables) {
        let own = self.mentioned(expr, false);
        // A guard, a `FALSE` or an `Assert` is no step.
        if own.is_empty() {
            return;
        }
        match &expr.kind {
            ExprKind::Builtin(Builtin::Or, arms) => arms.iter().for_each(|arm| self.branch(arm, given)),
            ExprKind::Bind(Binding::Exists, _, body) | ExprKind::Let(_, body) => self.branch(body, given),
            ExprKind::Apply(Operator::Def(id), args)
                if self.body(*id).is_some() && self.in_all(args, false).is_empty() =>
            {
                self.call(*id, given);
            }
            _ => {
                let all = (0..self.model.variables.len() as u32).map(VarId);
                let missing: Variables = all.filter(|id| !own.contains(id) && !given.contains(id)).collect();
                let given = given | &missing;
                self.missing.entry(expr.span).and_modify(|known| *known = &*known & &missing).or_insert(missing);
                self.parts(expr, &given);
            }
        }
    }

    /// Looks for the branches inside an expression that lack what others inside it have.
    fn parts(&mut self, expr: &'m Expr, given: &Variables) {
        match &expr.kind {
            ExprKind::Builtin(Builtin::And, conjuncts) => {
                let each: Vec<_> = conjuncts.iter().map(|conjunct| self.mentioned(conjunct, false)).collect();
                let mut counts: BTreeMap<VarId, usize> = BTreeMap::new();
                each.iter().flatten().chain(given).for_each(|id| *counts.entry(*id).or_default() += 1);
                for (conjunct, own) in conjuncts.iter().zip(&each).filter(|(_, own)| !own.is_empty()) {
                    let others = counts.iter().filter(|(id, count)| **count > usize::from(own.contains(id)));
                    self.branch(conjunct, &others.map(|(id, _)| *id).collect());
                }
            }
            ExprKind::Builtin(Builtin::If, parts) => {
                let given = given | &self.mentioned(&parts[0], false);
                parts[1..].iter().for_each(|arm| self.branch(arm, &given));
            }
            ExprKind::Case(arms, other) => {
                let given = given | &self.in_all(arms.iter().map(|(guard, _)| guard), false);
                arms.iter().map(|(_, arm)| arm).chain(other.as_deref()).for_each(|arm| self.branch(arm, &given));
            }
            _ => {}
        }
    }

    fn in_all(&mut self, parts: impl IntoIterator<Item = &'m Expr>, is_primed: bool) -> Variables {
        parts.into_iter().flat_map(|part| self.mentioned(part, is_primed)).collect()
    }

    /// The variables whose next value an expression may speak of.
    fn mentioned(&mut self, expr: &'m Expr, is_primed: bool) -> Variables {
        let mut children = Vec::new();
        expr.for_each_child(|child| children.push(child));
        match &expr.kind {
            ExprKind::Variable(id) if is_primed => Variables::from([*id]),
            // A primed parameter may stand for any variable.
            ExprKind::Local(_) | ExprKind::Apply(Operator::Param(_), _) if is_primed => self.every_variable(),
            ExprKind::Closed(Closing::Enabled, ..) => Variables::new(),
            ExprKind::Builtin(Builtin::Prime | Builtin::Unchanged, _) => self.in_all(children, true),
            ExprKind::Builtin(Builtin::StepOrStutter | Builtin::ChangingStep, parts) => {
                &self.mentioned(&parts[0], false) | &self.mentioned(&parts[1], true)
            }
            ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) => {
                &*self.in_definition(*id, is_primed) | &self.in_all(children, is_primed)
            }
            _ => self.in_all(children, is_primed),
        }
    }

    fn in_definition(&mut self, id: DefId, is_primed: bool) -> Rc<Variables> {
        if let Some(known) = self.mentions.get(&(id, is_primed)) {
            return known.clone();
        }
        // What a recursive call finds.
        self.mentions.insert((id, is_primed), Rc::default());
        let body = self.body(id);
        let found = Rc::new(stacker::maybe_grow(256 << 10, 8 << 20, || self.in_all(body, is_primed)));
        self.mentions.insert((id, is_primed), found.clone());
        found
    }

    fn every_variable(&self) -> Variables {
        (0..self.model.variables.len() as u32).map(VarId).collect()
    }
}
