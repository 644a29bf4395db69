//! Finds the formulas and the actions of a spec again, and explains one that is false.

use tlcrs_eval::{Role, Subject};
use tlcrs_ir::scope::Piece;
use tlcrs_model::Builtin;
use tlcrs_system::{ActionLabel, Label, Shape, operands};

use crate::probe::{Probe, Scene};
use crate::section::{Section, Topic};

impl<'p> Probe<'_, 'p> {
    /// Explains a formula that is false at the end of the trace, or that has no value there.
    pub(crate) fn formula(&mut self, subject: &Subject, truth: Option<bool>) -> Option<Vec<Section>> {
        let last = self.trace.len().checked_sub(1);
        let (scene, place) = match (subject.role, last) {
            (Role::Assumption, _) => (Scene::default(), String::new()),
            (Role::Invariant | Role::InitialProperty, Some(last)) => {
                (Scene::at(last), format!(" in state {}", last + 1))
            }
            (Role::ActionProperty, Some(last @ 1..)) => {
                (Scene::step(last - 1, last), format!(" on the step from state {last} to state {}", last + 1))
            }
            _ => return None,
        };
        let piece = self.candidates(subject).into_iter().find(|piece| self.truth(piece, scene) == truth)?;
        let name = subject.name.as_ref().or(subject.listed_as.as_ref()).map_or("the assumption", String::as_str);
        let problem = if truth.is_some() { "is false" } else { "has no value" };
        let title = format!("Why {name} {problem}{place}");
        if truth.is_some()
            && subject.role == Role::ActionProperty
            && let Some(sections) = self.refinement(&piece, scene, &title)
        {
            return Some(sections);
        }
        let why = Section::new(Topic::Why, title, vec![self.culprit(&piece, scene, truth, Vec::new())]);
        Some(why.into_iter().chain(self.mapping(&[piece], scene)).collect())
    }

    /// The formulas that a subject may stand for. The instances of one quantifier share a subject.
    pub(crate) fn candidates(&mut self, subject: &Subject) -> Vec<Piece<'p>> {
        let model = self.compiler.model;
        let mut pieces: Vec<_> = model.assumptions.iter().map(Piece::new).collect();
        let is_listed = |named: &&tlcrs_model::Named| subject.listed_as.as_ref() == Some(&named.name);
        for named in model.config.invariants.iter().filter(is_listed) {
            pieces.push(self.compiler.named(named, Role::Invariant).0);
        }
        for named in model.config.properties.iter().filter(is_listed) {
            pieces.extend(self.conjuncts(named).into_iter().map(|(shape, piece)| match shape {
                Shape::Always(predicate) => predicate,
                _ => piece,
            }));
        }
        pieces.retain(|piece| piece.expr.span == subject.span);
        let step = |piece: Piece<'p>| match (subject.role, operands(&piece, Builtin::Always)) {
            (Role::ActionProperty, Some([step])) => piece.part(step),
            _ => piece,
        };
        pieces.into_iter().map(step).collect()
    }

    pub(crate) fn conjuncts(&mut self, named: &tlcrs_model::Named) -> Vec<(Shape<'p>, Piece<'p>)> {
        let (piece, _) = self.compiler.named(named, Role::Setup);
        let mut conjuncts = Vec::new();
        // The run has taken the same formula apart already, so this does not fail.
        let _ = tlcrs_system::conjuncts(&mut self.compiler, &piece, None, &mut conjuncts);
        conjuncts.into_iter().map(|conjunct| (conjunct.shape, conjunct.piece)).collect()
    }

    /// The conjuncts of the SPECIFICATION.
    pub(crate) fn specification(&mut self) -> Vec<(Shape<'p>, Piece<'p>)> {
        let named = self.compiler.model.config.specification.as_ref();
        named.map(|named| self.conjuncts(named)).unwrap_or_default()
    }

    /// The next-state relation, and what its steps are called unless a definition names them.
    pub(crate) fn relation(&mut self) -> Option<(Piece<'p>, &'p str)> {
        tlcrs_system::relation(&mut self.compiler)
    }

    /// The actions of the next-state relation.
    pub(crate) fn actions(&mut self) -> Vec<(Piece<'p>, ActionLabel)> {
        self.relation().map(|(next, name)| self.disjuncts(&next, name)).unwrap_or_default()
    }

    pub(crate) fn disjuncts(&mut self, action: &Piece<'p>, name: &'p str) -> Vec<(Piece<'p>, ActionLabel)> {
        let owned = |(piece, label): (Piece<'p>, Label)| (piece, label.owned());
        let mut parts: Vec<_> =
            tlcrs_system::disjuncts(&mut self.compiler, action, name).into_iter().map(owned).collect();
        // A quantifier over an empty constant set has left none.
        if parts.is_empty() {
            let span = action.expr.span;
            parts.push((
                action.clone(),
                ActionLabel { name: name.to_owned(), arguments: Vec::new(), span, source: span },
            ));
        }
        parts
    }
}
