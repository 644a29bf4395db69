//! Finds the uses of `IOEnv` that read one variable. Any other use reads them all, which is sound but
//! ties the run to its whole environment.

use tlcrs_model::{Body, Builtin, Expr, ExprKind};

use super::Compiler;
use super::calls::Target;
use super::scope::{Meaning, Name, Piece, Site, find};
use crate::code::Code;
use crate::library::environment::{IS_SET, VARIABLE};

/// How many names may stand between a use and `IOEnv`. Definitions can form a cycle.
const MOST_ALIASES: usize = 16;

impl<'p> Compiler<'p> {
    /// The code of `IOEnv[name]` or `name \in DOMAIN IOEnv`, if this is one of them.
    pub(super) fn environment_lookup(
        &mut self,
        builtin: Builtin,
        args: &'p [Expr],
        expr: &'p Expr,
        site: &Site<'p>,
    ) -> Option<Code<'p>> {
        let (native, record, name) = match (builtin, args) {
            (Builtin::Index, [record, name]) => (VARIABLE, site.piece(record), name),
            (Builtin::In, [name, set]) => {
                let set = self.unaliased(site.piece(set));
                let ExprKind::Builtin(Builtin::Domain, operands) = &set.expr.kind else {
                    return None;
                };
                (IS_SET, set.part(&operands[0]), name)
            }
            _ => return None,
        };
        if !self.is_environment(record) {
            return None;
        }
        let name = self.lower_all(std::slice::from_ref(name), &site.operand());
        Some(self.native(&native, name, expr.span, site))
    }

    fn is_environment(&self, piece: Piece<'p>) -> bool {
        let piece = self.unaliased(piece);
        let ExprKind::Apply(operator, _) = piece.expr.kind else {
            return false;
        };
        let Target::Known(id, _) = self.target(operator, &piece.env) else {
            return false;
        };
        let def = &self.model.defs[id.index()];
        matches!(def.body, Body::Native) && def.module == "IOUtils" && def.name == "IOEnv"
    }

    /// What a definition without parameters, or an inlined argument, stands for.
    fn unaliased(&self, piece: Piece<'p>) -> Piece<'p> {
        let meaning = |piece: &Piece<'p>| match &piece.expr.kind {
            ExprKind::Local(local) => match find(&piece.env, Name::Local(*local))? {
                (_, Meaning::Argument(argument, _)) => Some(argument.clone()),
                _ => None,
            },
            ExprKind::Apply(operator, args) if args.is_empty() => match self.target(*operator, &piece.env) {
                Target::Known(id, env) => match &self.model.defs[id.index()].body {
                    Body::Expr(expr) => Some(Piece { expr, env, caller: None }),
                    _ => None,
                },
                Target::Param(..) => None,
            },
            _ => None,
        };
        std::iter::successors(Some(piece), meaning).take(MOST_ALIASES).last().expect("there is a first")
    }
}
