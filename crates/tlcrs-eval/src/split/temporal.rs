//! Flattens a temporal formula into its conjuncts, and sorts those by shape.

use tlcrs_model::{Binding, Builtin, ExprKind, Level};
use tlcrs_value::deeper;

use super::operands;
use crate::lower::Compiler;
use crate::lower::scope::Piece;
use crate::machine::Res;

pub(crate) struct Conjunct<'p> {
    pub shape: Shape<'p>,
    /// The whole conjunct.
    pub piece: Piece<'p>,
    /// The definition whose whole body it is, if there is one.
    pub name: Option<String>,
}

pub(crate) enum Shape<'p> {
    State,
    Action,
    /// `[]P`, with P.
    Always(Piece<'p>),
    /// `[][A]_v`, with `[A]_v`.
    Steps(Piece<'p>),
    Other,
}

impl<'p> Compiler<'p> {
    pub fn conjuncts(&mut self, piece: &Piece<'p>, name: Option<String>, out: &mut Vec<Conjunct<'p>>) -> Res<()> {
        let shape = match self.level(piece) {
            Level::Constant | Level::State => Shape::State,
            Level::Action => Shape::Action,
            Level::Temporal => {
                if let Some(inner) = self.unfolded(piece) {
                    let name = self.name_of(piece).or(name);
                    return deeper(|| self.conjuncts(&inner, name, out));
                }
                if let Some(parts) = self.conjunction(piece)? {
                    return parts.iter().try_for_each(|part| deeper(|| self.conjuncts(part, None, out)));
                }
                self.temporal_shape(piece)
            }
        };
        out.push(Conjunct { shape, piece: piece.clone(), name });
        Ok(())
    }

    /// The name that a piece applies.
    pub fn name_of(&self, piece: &Piece<'p>) -> Option<String> {
        let ExprKind::Apply(tlcrs_model::Operator::Def(id), _) = piece.expr.kind else {
            return None;
        };
        let def = &self.model.defs[id.index()];
        Some(format!("{}{}", def.prefix, def.name))
    }

    fn conjunction(&mut self, piece: &Piece<'p>) -> Res<Option<Vec<Piece<'p>>>> {
        Ok(match &piece.expr.kind {
            ExprKind::Builtin(Builtin::And, items) => Some(items.iter().map(|item| piece.part(item)).collect()),
            ExprKind::Builtin(Builtin::If, args) => {
                let known = self.constant(&piece.part(&args[0]))?.and_then(|condition| condition.as_bool());
                known.map(|holds| vec![piece.part(&args[if holds { 1 } else { 2 }])])
            }
            ExprKind::Bind(Binding::ForAll, bounds, body) => {
                self.instances(piece, bounds, body, self.context.settings.max_set_size)?
            }
            _ => None,
        })
    }

    fn temporal_shape(&mut self, piece: &Piece<'p>) -> Shape<'p> {
        let Some([operand]) = operands(piece, Builtin::Always) else {
            return Shape::Other;
        };
        let operand = piece.part(operand);
        if self.level(&operand) <= Level::State && operands(&operand, Builtin::StepOrStutter).is_none() {
            return Shape::Always(operand);
        }
        let step = self.revealed(&operand);
        if operands(&step, Builtin::StepOrStutter).is_some() { Shape::Steps(step) } else { Shape::Other }
    }
}
