//! Fairness on an action that is no part of the next-state action.
//!
//! Whether one action implies another cannot be read off the text. So an action is taken to be a part of
//! Next if there is any sign of that, and only a named action with no such sign gets a warning.

use std::collections::BTreeSet;

use tlcrs_model::{Binding, Builtin, DefId, Expr, ExprKind, Level, Operator, Span, VarId, WarningKind};

use super::outline::{Outline, Specification, mentioned};
use crate::Diagnostic;

pub(super) fn warnings(outline: &Outline) -> Vec<Diagnostic> {
    let (sources, mut reported, mut warnings) = (&outline.model.sources, BTreeSet::new(), Vec::new());
    for spec in outline.specs.iter().filter(|spec| !spec.fairness.is_empty()) {
        let next = Next::new(outline, spec);
        let next_name = mentioned(spec.next).map_or("the next-state action".to_owned(), |id| outline.name(id));
        for &[action, _] in &spec.fairness {
            for (id, span) in next.outside(action) {
                if outline.is_users(span) && !outline.is_generated(span) && reported.insert(span) {
                    let name = outline.name(id);
                    let message = format!(
                        "The spec is fair to {name}, which is no part of {next_name}. That step is never taken, and \
                         behaviours in which it stays enabled are left out of the check."
                    );
                    let warning = Diagnostic::warning(WarningKind::FairnessOutsideNext, message, sources, span)
                        .with_related(sources, outline.def(id).span, "defined here")
                        .with_hint(format!("add {name} to {next_name}, or take it out of the fairness condition"));
                    warnings.push(warning);
                }
            }
        }
    }
    warnings
}

/// What a next-state action is made of.
struct Next<'o, 'm> {
    outline: &'o Outline<'m>,
    /// The definitions that it leads to, by their places, which all the instances of a module share.
    defs: BTreeSet<Span>,
    disjuncts: Vec<Disjunct>,
    variables: BTreeSet<VarId>,
    prefixes: BTreeSet<&'m str>,
}

impl<'o, 'm> Next<'o, 'm> {
    fn new(outline: &'o Outline<'m>, spec: &Specification<'m>) -> Self {
        let defs = outline.walk(spec.next, |_| true);
        Self {
            outline,
            disjuncts: leaves(outline, spec.next, |_| true)
                .iter()
                .map(|leaf| Disjunct::new(outline, leaf.expr))
                .collect(),
            variables: primed(outline, spec.next),
            prefixes: defs.iter().map(|&id| outline.def(id).prefix.as_str()).chain([""]).collect(),
            defs: defs.into_iter().map(|id| outline.def(id).span).collect(),
        }
    }

    fn has(&self, id: DefId) -> bool {
        self.defs.contains(&self.outline.def(id).span)
    }

    /// The named disjuncts of a fair action that Next does not have, each with the place of its call.
    fn outside(&self, action: &'m Expr) -> Vec<(DefId, Span)> {
        let mut leaves = leaves(self.outline, action, |id| !self.has(id));
        leaves.retain(|leaf| !self.may_have(leaf.expr));
        // An action of another instance is one of an abstract spec, which Next implements in its own way.
        let is_own = |&(id, _): &(DefId, Span)| self.prefixes.contains(self.outline.def(id).prefix.as_str());
        leaves.into_iter().filter_map(|leaf| leaf.call.or_else(|| self.sole_call(leaf.expr))).filter(is_own).collect()
    }

    /// The action of `guard /\ Action`.
    fn sole_call(&self, expr: &'m Expr) -> Option<(DefId, Span)> {
        let mut actions = conjuncts(expr);
        actions.retain(|conjunct| self.outline.level(conjunct) == Level::Action);
        let [action] = actions[..] else { return None };
        let inner = self.outline.body(mentioned(action)?)?;
        self.outside_wholly(inner).then_some((mentioned(action)?, action.span))
    }

    fn outside_wholly(&self, action: &'m Expr) -> bool {
        leaves(self.outline, action, |id| !self.has(id)).iter().all(|leaf| !self.may_have(leaf.expr))
    }

    fn may_have(&self, leaf: &'m Expr) -> bool {
        let outline = self.outline;
        if outline.level(leaf) != Level::Action || mentioned(leaf).is_some_and(|id| self.has(id)) {
            return true;
        }
        // One that leaves variables open describes steps, and does not make them.
        if !primed(outline, leaf).is_superset(&self.variables) {
            return true;
        }
        let own = Disjunct::new(outline, leaf);
        let is_whole_action = |id: DefId| {
            self.has(id) && outline.body(id).is_some_and(|body| primed(outline, body).is_superset(&self.variables))
        };
        // An operator of Next that is given its action as an argument says nothing by itself.
        let mut takes_action = false;
        let calls = outline.walk(leaf, |expr| {
            takes_action |= matches!(expr.kind, ExprKind::Apply(Operator::Param(_), _));
            !matches!(expr.kind, ExprKind::Closed(..))
        });
        takes_action || self.disjuncts.iter().any(|next| next.may_cover(&own)) || calls.into_iter().any(is_whole_action)
    }
}

/// What the text of one disjunct shows.
struct Disjunct {
    conjuncts: BTreeSet<String>,
    changed: BTreeSet<VarId>,
    /// Whether it has a conjunct `x' \in S`.
    has_choice: bool,
}

impl Disjunct {
    fn new<'m>(outline: &Outline<'m>, expr: &'m Expr) -> Self {
        let conjuncts = conjuncts(expr);
        let text = |conjunct: &&Expr| outline.model.sources.snippet(conjunct.span).split_whitespace().collect();
        let is_choice = |conjunct: &&Expr| matches!(&conjunct.kind, ExprKind::Builtin(Builtin::In, args) if matches!(args[0].kind, ExprKind::Builtin(Builtin::Prime, _)));
        Self {
            conjuncts: conjuncts.iter().map(text).collect(),
            changed: outline.variables_under(expr, &[Builtin::Prime]),
            has_choice: conjuncts.iter().any(is_choice),
        }
    }

    /// Whether the other repeats it, or one of the two may choose what the other computes.
    fn may_cover(&self, other: &Self) -> bool {
        self.conjuncts.is_subset(&other.conjuncts)
            || (self.has_choice || other.has_choice) && self.changed == other.changed
    }
}

/// A disjunct that is no disjunction, with the definition that it is the whole of and the call of that.
struct Leaf<'m> {
    expr: &'m Expr,
    call: Option<(DefId, Span)>,
}

/// The disjuncts of an action, through `\E` and the definitions that `enter` allows.
fn leaves<'m>(outline: &Outline<'m>, expr: &'m Expr, enter: impl Fn(DefId) -> bool) -> Vec<Leaf<'m>> {
    let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![Leaf { expr, call: None }]);
    while let Some(leaf @ Leaf { expr, call }) = pending.pop() {
        match &expr.kind {
            ExprKind::Builtin(Builtin::Or | Builtin::And, items) if items.len() == 1 => {
                pending.push(Leaf { expr: &items[0], call })
            }
            ExprKind::Builtin(Builtin::Or, items) => pending.extend(items.iter().rev().map(|expr| Leaf { expr, call })),
            ExprKind::Bind(Binding::Exists, _, body) | ExprKind::Let(_, body) => {
                pending.push(Leaf { expr: body, call })
            }
            &ExprKind::Apply(Operator::Def(id), _)
                if enter(id)
                    && let Some(body) = outline.body(id) =>
            {
                pending.extend(seen.insert(id).then_some(Leaf { expr: body, call: Some((id, expr.span)) }));
            }
            _ => found.push(leaf),
        }
    }
    found
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    let (mut found, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Builtin(Builtin::And, items) => pending.extend(items),
            _ => found.push(expr),
        }
    }
    found
}

/// The variables that an action primes or leaves UNCHANGED.
fn primed<'m>(outline: &Outline<'m>, action: &'m Expr) -> BTreeSet<VarId> {
    outline.variables_under(action, &[Builtin::Prime, Builtin::Unchanged])
}
