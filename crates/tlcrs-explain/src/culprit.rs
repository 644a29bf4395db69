//! Finds the smallest part of a formula that accounts for its being false.

use tlcrs_ir::scope::Piece;
use tlcrs_library::Call;
use tlcrs_model::{Binding, Builtin, Expr, ExprKind};

use crate::probe::{Probe, Scene};
use crate::section::{Point, Witnesses};
use crate::terms::Listing;

/// A formula with its truth, which is nothing if evaluating it fails.
struct Suspect<'p> {
    piece: Piece<'p>,
    scene: Scene<'p>,
    truth: Option<bool>,
}

/// The conditions that were passed on the way down.
type Conditions<'p> = Vec<(Piece<'p>, Scene<'p>)>;

impl<'p> Probe<'_, 'p> {
    /// Explains why a formula has this truth, given the witnesses on the way to it.
    pub(crate) fn culprit(
        &mut self,
        piece: &Piece<'p>,
        scene: Scene<'p>,
        truth: Option<bool>,
        mut witnesses: Witnesses,
    ) -> Point {
        let (mut suspect, mut conditions) = (Suspect { piece: piece.clone(), scene, truth }, Vec::new());
        let mut calls = Vec::new();
        self.add_witnesses(piece, &mut witnesses);
        while let Some(inner) = self.narrowed(&suspect, &mut conditions) {
            if let ExprKind::Apply(..) = suspect.piece.expr.kind {
                calls.push(Call { name: self.one_line(&suspect.piece, false), span: suspect.piece.expr.span });
            }
            suspect = inner;
            self.add_witnesses(&suspect.piece, &mut witnesses);
        }
        let Suspect { piece, scene, truth } = suspect;
        let mut listing = Listing::default();
        let terms = match self.misfit(&piece, scene) {
            Some(misfit) => vec![misfit],
            None => self.terms(&piece, scene, &mut listing),
        };
        let conditions = innermost(conditions).into_iter();
        let conditions = conditions.filter_map(|(piece, scene)| self.term(&piece, scene, &mut listing)).collect();
        let verdict = truth.map_or("cannot be evaluated", |truth| if truth { "is true" } else { "is false" });
        let text = format!("{} {verdict}", self.quoted(&piece, scene.primed));
        Point { text, span: Some(piece.expr.span), witnesses, terms, conditions, calls: innermost(calls) }
    }

    /// The one part that decides a formula's truth, if there is such a part.
    fn narrowed(&mut self, suspect: &Suspect<'p>, conditions: &mut Conditions<'p>) -> Option<Suspect<'p>> {
        use Builtin::*;
        let &Suspect { ref piece, scene, truth } = suspect;
        let same = |piece| Some(Suspect { piece, scene, truth });
        // A conjunction stops at its first part that is not true, a disjunction at its first that is not false.
        let decides = |conjunctive: bool| truth != Some(conjunctive);
        match &piece.expr.kind {
            ExprKind::Builtin(junction @ (And | Or), items) if decides(*junction == And) => {
                self.first_with(items.iter().map(|item| piece.part(item)), suspect)
            }
            ExprKind::Bind(form @ (Binding::ForAll | Binding::Exists), bounds, body)
                if decides(*form == Binding::ForAll) =>
            {
                let instances = self.instances(piece, bounds, body, scene)?;
                self.first_with(instances, suspect)
            }
            ExprKind::Builtin(Implies, args)
                if truth.is_none()
                    || (decides(true) && has_structure(self.compiler.revealed(&piece.part(&args[1])).expr)) =>
            {
                let condition = piece.part(&args[0]);
                self.truth(&condition, scene)?;
                conditions.push((condition, scene));
                same(piece.part(&args[1]))
            }
            ExprKind::Builtin(If, _) | ExprKind::Case(..) => {
                let (guards, arm) = self.chosen_arm(piece, scene)?;
                conditions.extend(guards.into_iter().map(|guard| (guard, scene)));
                same(arm)
            }
            ExprKind::Builtin(Not, args) => {
                let operand = Suspect { piece: piece.part(&args[0]), scene, truth: truth.map(|truth| !truth) };
                let inner = self.compiler.revealed(&operand.piece);
                matches!(inner.expr.kind, ExprKind::Bind(Binding::Exists | Binding::ForAll, ..)).then_some(operand)
            }
            ExprKind::Builtin(StepOrStutter, args) if decides(true) => same(piece.part(&args[0])),
            ExprKind::Builtin(Prime, args) => {
                Some(Suspect { piece: piece.part(&args[0]), scene: scene.primed(), truth })
            }
            // A call of a small test says more than the test does, and its terms show the test.
            ExprKind::Apply(_, args) if !args.is_empty() && truth.is_some() => {
                let body = self.unfolded(piece)?;
                has_structure(self.compiler.revealed(&body).expr).then(|| same(body))?
            }
            _ => same(self.unfolded(piece)?),
        }
    }

    fn first_with(&mut self, parts: impl IntoIterator<Item = Piece<'p>>, like: &Suspect<'p>) -> Option<Suspect<'p>> {
        let piece = parts.into_iter().find(|part| self.truth(part, like.scene) == like.truth)?;
        (!self.is_spent()).then_some(Suspect { piece, ..*like })
    }

    /// The guards that an IF or a CASE tests, and the arm that it then takes.
    pub(crate) fn chosen_arm(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<(Vec<Piece<'p>>, Piece<'p>)> {
        let (arms, other): (Vec<_>, _) = match &piece.expr.kind {
            ExprKind::Builtin(Builtin::If, args) => (vec![(&args[0], &args[1])], Some(&args[2])),
            ExprKind::Case(arms, other) => (arms.iter().map(|(guard, arm)| (guard, arm)).collect(), other.as_deref()),
            _ => return None,
        };
        let mut guards = Vec::new();
        for (guard, arm) in arms {
            guards.push(piece.part(guard));
            if self.truth(&piece.part(guard), scene)? {
                return Some((guards, piece.part(arm)));
            }
        }
        Some((guards, piece.part(other?)))
    }
}

/// The last few, since a recursion can pass any number.
fn innermost<T>(mut items: Vec<T>) -> Vec<T> {
    items.split_off(items.len().saturating_sub(5))
}

/// Whether a formula has parts to blame. Otherwise it reads better with what is around it.
fn has_structure(expr: &Expr) -> bool {
    use Builtin::*;
    matches!(
        expr.kind,
        ExprKind::Builtin(And | Implies | If | In | SubsetEq, _)
            | ExprKind::Bind(Binding::ForAll, ..)
            | ExprKind::Let(..)
            | ExprKind::Case(..)
    )
}
