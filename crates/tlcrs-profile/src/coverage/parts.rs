//! Picks the parts of a formula that are worth counting.

use ahash::AHashSet;
use tlcrs_eval::{Context, Tally};
use tlcrs_model::{Binding, Builtin, DefId, Expr, ExprKind, Level};
use tlcrs_value::deeper;

use super::report::{Kind, Part, Purpose};
use crate::steps::dispatch::without_lets;
use crate::syntax::{mentioned, users_body};

/// The parts of a formula that consists of these expressions, with nothing counted yet.
pub(super) fn parts(context: &Context<'_>, purpose: Purpose, roots: &[&Expr]) -> Vec<Part> {
    let mut finder =
        Finder { context, has_guards: purpose == Purpose::Action, entered: AHashSet::new(), found: Vec::new() };
    roots.iter().for_each(|root| finder.part(root, Kind::Body, Place { depth: 0, definition: None }));
    finder.found
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    definition: Option<DefId>,
}

struct Finder<'a, 'p> {
    context: &'a Context<'p>,
    has_guards: bool,
    entered: AHashSet<DefId>,
    found: Vec<Part>,
}

impl Finder<'_, '_> {
    fn part(&mut self, expr: &Expr, kind: Kind, Place { depth, definition }: Place) {
        let expr = without_lets(expr);
        // A bulleted list of one item is that item.
        if let ExprKind::Builtin(Builtin::And | Builtin::Or, items) = &expr.kind
            && let [only] = &items[..]
            && depth > 0
            && kind != Kind::Body
        {
            return self.part(only, kind, Place { depth, definition });
        }
        self.found.push(Part { span: expr.span, kind, depth, definition, tally: Tally::default() });
        deeper(|| self.inside(expr, Place { depth: depth + 1, definition }));
    }

    fn inside(&mut self, expr: &Expr, place: Place) {
        match &expr.kind {
            ExprKind::Builtin(Builtin::And, items) => {
                for item in items {
                    self.part(item, if self.is_guard(item) { Kind::Guard } else { Kind::Conjunct }, place);
                }
            }
            ExprKind::Builtin(Builtin::Or, items) => {
                items.iter().for_each(|item| self.part(item, Kind::Disjunct, place))
            }
            ExprKind::Builtin(Builtin::If, args) => {
                let kinds = [Kind::Condition, Kind::Arm, Kind::Arm];
                args.iter().zip(kinds).for_each(|(arg, kind)| self.part(arg, kind, place));
            }
            ExprKind::Builtin(Builtin::Implies, args) => {
                args.iter().zip([Kind::Premise, Kind::Body]).for_each(|(arg, kind)| self.part(arg, kind, place));
            }
            ExprKind::Case(arms, other) => {
                for (guard, arm) in arms {
                    self.part(guard, Kind::Premise, place);
                    self.part(arm, Kind::Arm, place);
                }
                other.iter().for_each(|other| self.part(other, Kind::Other, place));
            }
            ExprKind::Bind(Binding::Exists | Binding::ForAll, bounds, body) => {
                bounds.iter().flat_map(|bound| &bound.domain).for_each(|domain| self.inside(domain, place));
                self.part(body, Kind::Body, place);
            }
            ExprKind::Builtin(Builtin::Unchanged, _) => {}
            ExprKind::Builtin(Builtin::StepOrStutter | Builtin::ChangingStep, args) => self.inside(&args[0], place),
            _ => {
                expr.for_each_child(|child| deeper(|| self.inside(child, place)));
                mentioned(expr).into_iter().for_each(|id| self.enter(id, place));
            }
        }
    }

    /// `TRUE`, `Assert(…)` and `PrintT(…)` are not there to be false.
    fn is_guard(&self, conjunct: &Expr) -> bool {
        let def = mentioned(conjunct).map(|id| &self.context.run.model.defs[id.index()]);
        self.has_guards
            && self.context.levels.of(conjunct, &|_| Level::Constant) < Level::Action
            && !matches!(conjunct.kind, ExprKind::Bool(true))
            && def.is_none_or(|def| def.module != "TLC")
    }

    fn enter(&mut self, id: DefId, place: Place) {
        let def = &self.context.run.model.defs[id.index()];
        // A constant is evaluated once, before the search.
        let is_constant = !def.nested && def.params.is_empty() && self.context.levels.of_def(id) == Level::Constant;
        if let Some(body) = users_body(def).filter(|_| !is_constant && self.entered.insert(id)) {
            let place = Place { definition: if def.nested { place.definition } else { Some(id) }, ..place };
            match def.origin {
                tlcrs_model::Origin::User => self.part(body, Kind::Body, place),
                _ => self.inside(body, place),
            }
        }
    }
}
