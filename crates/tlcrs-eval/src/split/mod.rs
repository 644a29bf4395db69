//! Takes a spec and its properties apart into Init, actions, fairness and the formulas to check.
//!
//! This needs the values of constants, to expand quantifiers, and so it is not the model's job.

mod actions;
mod liveness;
mod premises;
mod program;
mod symmetric;
mod temporal;

use tlcrs_model::{Body, Bound, Builtin, Expr, ExprKind, Named, Span};

use crate::lower::scope::{Meaning, Name, Piece, Scope, definitions, find};
use crate::lower::{Compiler, Target, instances};
use crate::machine::Res;
use crate::{ErrorKind, EvalError, Fault, Role, Subject, library};

pub(crate) use actions::{Action, Label};
pub(crate) use liveness::{Labelling, Shared, Source};
pub(crate) use premises::{Premise, PremiseKind};
pub(crate) use program::{Check, Invariant, Possible, Program};
pub(crate) use temporal::Shape;

/// How many definitions may be unfolded inside one another while a formula is taken apart.
const UNFOLDING_LIMIT: usize = 1_000;

impl<'p> Compiler<'p> {
    /// The body of a definition that the config names, and what to call it in a report.
    pub fn named(&mut self, named: &Named, role: Role) -> (Piece<'p>, Subject) {
        let def = &self.model.defs[named.def.index()];
        let expr = match &def.body {
            Body::Expr(body) if library::find(def).is_none() => body,
            _ => self.reference(named.def),
        };
        let name = Some(named.name.clone());
        (Piece { expr, env: None, caller: None }, Subject { role, listed_as: name.clone(), name, span: expr.span })
    }

    /// What is behind a name, a call or a LET. Constant arguments become values.
    pub fn unfolded(&mut self, piece: &Piece<'p>) -> Option<Piece<'p>> {
        match &piece.expr.kind {
            ExprKind::Local(local) => match find(&piece.env, Name::Local(*local))? {
                (_, Meaning::Argument(argument, _)) => Some(argument.clone()),
                _ => None,
            },
            ExprKind::Let(defs, body) => {
                let env = Some(Scope::new(piece.env.clone(), None, definitions(defs, piece.caller)));
                Some(Piece { expr: body, env, caller: piece.caller })
            }
            ExprKind::Apply(operator, args) => {
                let Target::Known(id, env) = self.target(*operator, &piece.env) else {
                    return None;
                };
                let def = &self.model.defs[id.index()];
                let depth = std::iter::successors(piece.caller, |caller| caller.outer).count();
                let (Body::Expr(expr), None, ..UNFOLDING_LIMIT) = (&def.body, library::find(def), depth) else {
                    return None;
                };
                let entry = |(&param, arg)| Some((Name::Local(param), self.argument(piece.part(arg))?));
                let entries = def.params.iter().zip(args).map(entry).collect::<Option<_>>()?;
                let caller = Some(self.caller(id, piece.expr.span, piece.caller));
                Some(Piece { expr, env: Some(Scope::new(env, None, entries)), caller })
            }
            _ => None,
        }
    }

    fn argument(&mut self, arg: Piece<'p>) -> Option<Meaning<'p>> {
        let is_operator = matches!(arg.expr.kind, ExprKind::Operator(_) | ExprKind::Lambda(_));
        let value = if is_operator { None } else { self.constant(&arg).ok().flatten() };
        value.map(Meaning::Const).or_else(|| self.by_name(arg))
    }

    /// The piece behind all names, calls and LETs.
    pub fn revealed(&mut self, piece: &Piece<'p>) -> Piece<'p> {
        let mut piece = piece.clone();
        while let Some(inner) = self.unfolded(&piece) {
            piece = inner;
        }
        piece
    }

    /// The body of a quantifier under each binding, if its sets are constant and not too large.
    pub fn instances(
        &mut self,
        piece: &Piece<'p>,
        bounds: &'p [Bound],
        body: &'p Expr,
        most: usize,
    ) -> Res<Option<Vec<Piece<'p>>>> {
        let mut sets = Vec::new();
        for bound in bounds {
            let domain = bound.domain.as_ref().map(|domain| self.constant(&piece.part(domain)));
            let Some(set) = domain.transpose()?.flatten().filter(|&set| crate::machine::size_bound(set) <= most as f64)
            else {
                return Ok(None);
            };
            let listed = self.machine.listed(set)?;
            sets.push(self.permanent(listed));
        }
        let instance = |entries| Piece {
            expr: body,
            env: Some(Scope::new(piece.env.clone(), None, entries)),
            caller: piece.caller,
        };
        Ok(instances(bounds, &sets, most).map(|all| all.into_iter().map(instance).collect()))
    }
}

/// The operands, if the piece applies this operator.
pub(crate) fn operands<'p>(piece: &Piece<'p>, wanted: Builtin) -> Option<&'p [Expr]> {
    match &piece.expr.kind {
        ExprKind::Builtin(builtin, args) if *builtin == wanted => Some(args),
        _ => None,
    }
}

/// A formula that cannot be checked as it is written.
fn refusal(kind: ErrorKind, message: String, span: Span, subject: &Subject) -> Fault {
    Fault::Error(Box::new(EvalError { kind, message, span, calls: Vec::new(), subject: subject.clone() }))
}
