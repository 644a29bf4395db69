//! Finds the one entry, field or element that keeps a value out of a set, as in a type invariant.

use tlcrs_ir::scope::Piece;
use tlcrs_model::{Builtin, ExprKind};
use tlcrs_value::{Datum, Kind, Value, deeper};

use crate::probe::{Probe, Scene};
use crate::section::Term;

/// A part of the value, and the set that it is not in.
struct Misfit<'p> {
    path: String,
    value: Value<'p>,
    set: Piece<'p>,
}

impl<'p> Probe<'_, 'p> {
    /// For a false `x \in S` or `x \subseteq S`, the part of `x` that is at fault, unless that is all of it.
    pub(crate) fn misfit(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<Term> {
        let ExprKind::Builtin(form @ (Builtin::In | Builtin::SubsetEq), args) = &piece.expr.kind else {
            return None;
        };
        let (subject, set) = (piece.part(&args[0]), piece.part(&args[1]));
        let whole = Misfit { path: self.one_line(&subject, scene.primed), value: self.value(&subject, scene)?, set };
        let mut misfit = match form {
            Builtin::In => self.part_outside(&whole, scene)?,
            _ => self.element_outside(&whole, whole.set.clone(), scene)?,
        };
        while let Some(inner) = deeper(|| self.part_outside(&misfit, scene)) {
            misfit = inner;
        }
        let membership = format!("{} \\in {}", Datum::of(misfit.value), self.one_line(&misfit.set, false));
        let parts = vec![Term::new(membership, Datum::Bool(false))];
        Some(Term { parts, ..Term::new(misfit.path, Datum::of(misfit.value)) })
    }

    fn part_outside(&mut self, whole: &Misfit<'p>, scene: Scene<'p>) -> Option<Misfit<'p>> {
        let set = self.compiler.revealed(&whole.set);
        if let ExprKind::Builtin(Builtin::PowerSet, args) = &set.expr.kind {
            return self.element_outside(whole, set.part(&args[0]), scene);
        }
        let is_sequences = self.compiler.name_of(&set).is_some_and(|name| name == "Seq");
        matches!(whole.value.kind(), Kind::Tuple | Kind::Map).then_some(())?;
        whole.value.entries().enumerate().find_map(|(index, (key, value))| {
            let range = match &set.expr.kind {
                ExprKind::Builtin(Builtin::FunctionSet, args) => &args[1],
                ExprKind::Builtin(Builtin::Product, args) => args.get(index)?,
                ExprKind::RecordSet(fields) => &fields.iter().find(|(name, _)| Some(name.as_str()) == key.as_str())?.1,
                ExprKind::Apply(_, args) if is_sequences => args.first()?,
                _ => return None,
            };
            let path = match (&set.expr.kind, key.as_str()) {
                (ExprKind::RecordSet(_), Some(field)) => format!("{}.{field}", whole.path),
                _ => format!("{}[{}]", whole.path, Datum::of(key)),
            };
            self.outside(Misfit { path, value, set: set.part(range) }, scene)
        })
    }

    fn element_outside(&mut self, whole: &Misfit<'p>, set: Piece<'p>, scene: Scene<'p>) -> Option<Misfit<'p>> {
        (whole.value.kind() == Kind::Set).then_some(())?;
        whole.value.items().iter().find_map(|&value| {
            self.outside(Misfit { path: format!("(an element of {})", whole.path), value, set: set.clone() }, scene)
        })
    }

    fn outside(&mut self, part: Misfit<'p>, scene: Scene<'p>) -> Option<Misfit<'p>> {
        (self.contains(&part.set, part.value, scene) == Some(false)).then_some(part)
    }
}
