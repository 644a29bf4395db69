//! Finds the branch of an action that leaves a variable without a value.

use ahash::AHashSet;
use tlcrs_eval::Subject;
use tlcrs_ir::scope::Piece;
use tlcrs_model::{Binding, Body, Builtin, DefId, Expr, ExprKind, Model, Operator};
use tlcrs_value::deeper;

use crate::probe::{Probe, Scene, StepKind};
use crate::section::{Point, Section, Topic};

impl<'p> Probe<'_, 'p> {
    pub(crate) fn unassigned(&mut self, action: &Subject, names: &[String]) -> Option<Section> {
        let state = self.trace.len().checked_sub(2)?;
        let name = names.first()?;
        let variable = self.compiler.model.variables.iter().position(|variable| variable.name == *name)? as u32;
        let mut actions = self.actions().into_iter().filter(|(_, label)| label.span == action.span);
        let (mut piece, label) = actions.find(|(piece, _)| self.omits(&[], piece, state, variable))?;
        let (mut passed, mut witnesses) = (Vec::new(), Vec::new());
        let mut branch = piece.clone();
        while let Some(inner) = self.omitting_part(&piece, &mut passed, state, variable) {
            if matches!(piece.expr.kind, ExprKind::Builtin(Builtin::Or | Builtin::If, _) | ExprKind::Case(..)) {
                branch = inner.clone();
            }
            piece = inner;
        }
        self.add_witnesses(&branch, &mut witnesses);
        let text = format!("This way through {label} says nothing of `{name}'`");
        let point = Point { text, span: Some(branch.expr.span), witnesses, ..Point::default() };
        Section::new(Topic::Why, format!("Why {name} has no value in state {}", state + 2), vec![point])
    }

    fn omits(&mut self, passed: &[Piece<'p>], piece: &Piece<'p>, state: usize, variable: u32) -> bool {
        let conjuncts = [passed, std::slice::from_ref(piece)].concat();
        self.takes(&conjuncts, state, StepKind::Omitting(variable)) == Some(true)
    }

    /// The part to blame, if some other way through the piece would have assigned the variable.
    fn omitting_part(
        &mut self,
        piece: &Piece<'p>,
        passed: &mut Vec<Piece<'p>>,
        state: usize,
        variable: u32,
    ) -> Option<Piece<'p>> {
        let model = self.compiler.model;
        let may_assign = |expr| mentions_next(model, expr, variable, false, &mut AHashSet::new());
        may_assign(piece.expr).then_some(())?;
        let scene = Scene { after: self.action(passed), ..Scene::at(state) };
        let branches = match &piece.expr.kind {
            ExprKind::Builtin(Builtin::And, items) => {
                let at = items.iter().position(may_assign)?;
                passed.extend(items[..at].iter().map(|item| piece.part(item)));
                return Some(piece.part(&items[at]));
            }
            ExprKind::Builtin(Builtin::Or, items) => items.iter().map(|item| piece.part(item)).collect(),
            ExprKind::Bind(Binding::Exists, bounds, body) => self.instances(piece, bounds, body, scene)?,
            ExprKind::Builtin(Builtin::If, _) | ExprKind::Case(..) => vec![self.chosen_arm(piece, scene)?.1],
            _ => vec![self.unfolded(piece)?],
        };
        branches.into_iter().find(|branch| self.omits(passed, branch, state, variable))
    }
}

/// Whether the variable stands under a prime or an UNCHANGED, here or in a definition that is used.
fn mentions_next(model: &Model, expr: &Expr, variable: u32, primed: bool, seen: &mut AHashSet<(DefId, bool)>) -> bool {
    let primed = primed || matches!(expr.kind, ExprKind::Builtin(Builtin::Prime | Builtin::Unchanged, _));
    let mut parts = Vec::new();
    expr.for_each_child(|child| parts.push(child));
    match expr.kind {
        ExprKind::Variable(own) => return primed && own.0 == variable,
        ExprKind::Apply(Operator::Def(id), _) if seen.insert((id, primed)) => {
            if let Body::Expr(body) = &model.defs[id.index()].body {
                parts.push(body);
            }
        }
        _ => {}
    }
    parts.into_iter().any(|part| deeper(|| mentions_next(model, part, variable, primed, seen)))
}
