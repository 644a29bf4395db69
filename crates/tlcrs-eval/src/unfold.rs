//! Looks behind the names and quantifiers of a formula, to take a spec apart or to explain a failure.

use tlcrs_ir::Caller;
use tlcrs_ir::scope::{Key, Meaning, Piece, extend};
use tlcrs_library::{HostExt, Res};
use tlcrs_model::{Body, Bound, Expr, ExprKind, Named, Operator};
use tlcrs_value::size_bound;

use crate::compiler::Compiler;
use crate::fault::{Role, Subject};

/// How many definitions may be unfolded inside one another.
const UNFOLDING_LIMIT: usize = 1_000;

impl<'p> Compiler<'p> {
    /// The body of a definition that the config names, and what to call it in a report.
    pub fn named(&self, named: &Named, role: Role) -> (Piece<'p>, Subject) {
        let def = &self.model.defs[named.def.index()];
        let expr = match &def.body {
            Body::Expr(body) if tlcrs_library::find(def).is_none() => body,
            _ => self
                .context
                .store
                .keep(Expr { kind: ExprKind::Apply(Operator::Def(named.def), Default::default()), span: def.span }),
        };
        let name = Some(named.name.clone());
        (Piece::new(expr), Subject { role, listed_as: name.clone(), name, span: expr.span })
    }

    /// The name that a piece applies.
    pub fn name_of(&self, piece: &Piece<'p>) -> Option<String> {
        let ExprKind::Apply(Operator::Def(id), _) = piece.expr.kind else {
            return None;
        };
        let def = &self.model.defs[id.index()];
        Some(format!("{}{}", def.prefix, def.name))
    }

    /// What is behind a name, a call or a LET. Constant arguments become values.
    pub fn unfolded(&mut self, piece: &Piece<'p>) -> Option<Piece<'p>> {
        self.behind(piece, true)
    }

    /// The same with no argument evaluated, for a piece whose bound variables get their values later.
    pub fn unfolded_by_name(&mut self, piece: &Piece<'p>) -> Option<Piece<'p>> {
        self.behind(piece, false)
    }

    fn behind(&mut self, piece: &Piece<'p>, evaluates: bool) -> Option<Piece<'p>> {
        match &piece.expr.kind {
            ExprKind::Local(local) => match piece.meaning(*local)? {
                Meaning::Argument(argument) => Some(argument.clone()),
                _ => None,
            },
            ExprKind::Let(defs, body) => Some(piece.let_body(defs, body)),
            ExprKind::Apply(operator, args) => {
                let (id, env) = piece.definition(*operator)?;
                let (def, depth) = (&self.model.defs[id.index()], piece.origin().callers().count());
                let (Body::Expr(expr), None, ..UNFOLDING_LIMIT) = (&def.body, tlcrs_library::find(def), depth) else {
                    return None;
                };
                let entry = |(&param, arg)| Some((Key::Local(param), self.argument(piece.part(arg), evaluates)?));
                let entries = def.params.iter().zip(args).map(entry).collect::<Option<_>>()?;
                let caller = Some(self.build().alloc(Caller { def: id, origin: piece.origin() }));
                Some(Piece { expr, env: extend(&env, entries), caller })
            }
            _ => None,
        }
    }

    fn argument(&mut self, arg: Piece<'p>, evaluates: bool) -> Option<Meaning<'p>> {
        match arg.expr.kind {
            ExprKind::Operator(operator) => arg.definition(operator).map(|(def, env)| Meaning::Operator(def, env)),
            ExprKind::Lambda(def) => Some(Meaning::Operator(def, arg.env)),
            _ if !evaluates => Some(Meaning::Argument(arg)),
            _ => Some(self.constant_of(&arg).ok().flatten().map_or(Meaning::Argument(arg), Meaning::Const)),
        }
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
        let (heap, mut sets) = (self.context.run.heap, Vec::new());
        for bound in bounds {
            let domain = bound.domain.as_ref().map(|domain| self.constant_of(&piece.part(domain)));
            let Some(set) = domain.transpose()?.flatten().filter(|&set| size_bound(set) <= most as f64) else {
                return Ok(None);
            };
            let listed = self.interpreter.enter(|machine, _| machine.listed(set).map(|listed| heap.intern(listed)))?;
            let Some(listed) = listed else { return Ok(None) };
            sets.push(listed);
        }
        Ok(piece.instances(bounds, &sets, body, most))
    }
}
