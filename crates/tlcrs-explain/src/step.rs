//! Names a step more exactly than the search does. That splits the next-state relation once, and so
//! stops at `\E m \in msgs : Receive(m)`, where the set depends on the state.

use tlcrs_ir::scope::Piece;
use tlcrs_model::{Binding, Builtin, ExprKind, Level, Operator};
use tlcrs_system::ActionLabel;
use tlcrs_value::Datum;

use crate::probe::{Probe, Scene};
use crate::section::Witnesses;

impl<'p> Probe<'_, 'p> {
    /// The innermost action that takes the trace's first step, and the choices that it makes.
    pub(crate) fn innermost_action(&mut self, label: &ActionLabel) -> Option<(ActionLabel, Witnesses)> {
        let scene = Scene::step(0, 1);
        let (relation, name) = self.relation()?;
        let actions = self.disjuncts(&relation, name);
        let general_name = self.compiler.name_of(&relation).unwrap_or_else(|| name.to_owned());
        // A relation that is one conjunction may have all its actions inside one conjunct.
        let mut is_unsplit = actions.len() == 1;
        // The instances of a quantifier share a label, unless they reach it as arguments.
        let alike: Vec<_> = actions.into_iter().filter(|(_, own)| own == label).collect();
        let is_only = alike.len() == 1;
        let (mut piece, mut label) =
            alike.into_iter().find(|(piece, _)| is_only || self.truth(piece, scene) == Some(true))?;
        let mut choices = Witnesses::new();
        while let Some(parts) = self
            .alternatives(&piece, scene, std::mem::take(&mut is_unsplit))
            .or_else(|| (label.name == general_name).then(|| self.guarded(&piece, scene))?)
        {
            let Some(taken) = parts.into_iter().find(|part| self.truth(part, scene) == Some(true)) else { break };
            match piece.expr.kind {
                ExprKind::Bind(..) => choices.extend(self.own_witnesses(&taken)),
                ExprKind::Apply(..) => label = self.label_of_call(&piece, &taken, scene).unwrap_or(label),
                _ => {}
            }
            piece = taken;
        }
        choices.retain(|(_, value)| label.arguments.iter().all(|(_, argument)| argument != value));
        Some((label, choices))
    }

    /// The parts of an action, one of which takes each of its steps.
    fn alternatives(&mut self, piece: &Piece<'p>, scene: Scene<'p>, is_unsplit: bool) -> Option<Vec<Piece<'p>>> {
        match &piece.expr.kind {
            ExprKind::Builtin(Builtin::Or, items) => Some(items.iter().map(|item| piece.part(item)).collect()),
            ExprKind::Bind(Binding::Exists, bounds, body) => self.instances(piece, bounds, body, scene),
            ExprKind::Builtin(Builtin::And, items) if is_unsplit => {
                let is_choice = |part: &Piece<'p>| {
                    matches!(part.expr.kind, ExprKind::Builtin(Builtin::Or, _) | ExprKind::Bind(Binding::Exists, ..))
                        && self.compiler.level(part) == Level::Action
                };
                let choices: Vec<_> = items.iter().map(|item| piece.part(item)).filter(is_choice).collect();
                (choices.len() == 1).then_some(choices)
            }
            _ => Some(vec![self.unfolded(piece)?]),
        }
    }

    /// The one action behind a guard or an IF. Inside a named action that would be a mere helper.
    fn guarded(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<Vec<Piece<'p>>> {
        let ExprKind::Builtin(Builtin::And, items) = &piece.expr.kind else {
            return Some(vec![self.chosen_arm(piece, scene)?.1]);
        };
        let acts = |part: &Piece<'p>| {
            !matches!(part.expr.kind, ExprKind::Builtin(Builtin::Unchanged, _))
                && self.compiler.level(part) == Level::Action
        };
        let actions: Vec<_> = items.iter().map(|item| piece.part(item)).filter(acts).collect();
        (actions.len() == 1).then_some(actions)
    }

    fn label_of_call(&mut self, call: &Piece<'p>, body: &Piece<'p>, scene: Scene<'p>) -> Option<ActionLabel> {
        let ExprKind::Apply(Operator::Def(id), args) = &call.expr.kind else {
            return None;
        };
        let model = self.compiler.model;
        let def = &model.defs[id.index()];
        let argument = |(param, arg): (&tlcrs_model::LocalId, _)| {
            let local = &model.locals[param.index()];
            let value = (local.arity == 0).then(|| self.value(&call.part(arg), scene))??;
            Some((local.name.clone(), Datum::of(value)))
        };
        let arguments = def.params.iter().zip(args).map(argument).collect::<Option<_>>()?;
        let span = body.expr.span;
        let source = if def.span.file == span.file && def.span.end <= span.start { def.span.to(span) } else { span };
        Some(ActionLabel { name: self.compiler.name_of(call)?, arguments, span, source })
    }
}
