//! Finds the constants that a spec's formulas read, since SYMMETRY is sound only for the permutations
//! that leave them all as they are.
//!
//! What counts is each maximal constant expression. In `x \in {{a, b}, {b, c}, {a, c}}` that is the set
//! of sets, which every permutation fixes, and not `a`, which some move.

use std::rc::Rc;

use ahash::AHashMap;
use tlcrs_eval::Compiler;
use tlcrs_ir::scope::{Env, Key, Meaning, Piece, extend, locals};
use tlcrs_model::{Body, DefId, Expr, ExprKind, LocalId, Operator, Span};
use tlcrs_value::{Value, deeper};

/// The work that one constant may take. One that takes more is judged by its parts.
const FUEL: u64 = 5_000_000;

/// The value and the place of each maximal constant expression in these formulas.
pub fn constants_read<'p>(compiler: &mut Compiler<'p>, formulas: &[Piece<'p>]) -> Vec<(Value<'p>, Span)> {
    let mut finder = Finder { compiler, found: Vec::new(), entered: AHashMap::new(), open: Vec::new() };
    formulas.iter().for_each(|formula| finder.visit(formula));
    finder.found
}

struct Finder<'c, 'p> {
    compiler: &'c mut Compiler<'p>,
    found: Vec<(Value<'p>, Span)>,
    /// The definitions that were visited, each with the address of its scope and its constant arguments.
    /// The scope is held, so that no other gets its address.
    entered: AHashMap<(DefId, usize, Vec<Option<Value<'p>>>), Env<'p>>,
    /// The definitions whose bodies are being visited.
    open: Vec<DefId>,
}

/// Stands for a name whose value is known only during the search.
fn unknown<'p>(local: LocalId) -> (Key, Meaning<'p>) {
    (Key::Local(local), Meaning::Unknown)
}

fn with_unknowns<'p>(piece: &Piece<'p>, expr: &'p Expr, locals: impl IntoIterator<Item = LocalId>) -> Piece<'p> {
    piece.part_with(expr, locals.into_iter().map(unknown).collect())
}

impl<'p> Finder<'_, 'p> {
    fn visit(&mut self, piece: &Piece<'p>) {
        if matches!(piece.expr.kind, ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Str(_)) {
            return;
        }
        match self.value(piece) {
            Some(value) => self.found.push((value, piece.expr.span)),
            None => deeper(|| self.visit_parts(piece)),
        }
    }

    fn visit_parts(&mut self, piece: &Piece<'p>) {
        match &piece.expr.kind {
            ExprKind::Local(local) => {
                if let Some(Meaning::Argument(argument)) = piece.meaning(*local) {
                    self.visit(argument);
                }
            }
            ExprKind::Let(defs, body) => self.visit(&piece.let_body(defs, body)),
            ExprKind::Bind(_, bounds, body) => {
                bounds.iter().flat_map(|bound| &bound.domain).for_each(|domain| self.visit(&piece.part(domain)));
                self.visit(&with_unknowns(piece, body, bounds.iter().flat_map(locals).copied()));
            }
            ExprKind::Except(function, updates) => {
                self.visit(&piece.part(function));
                for update in updates {
                    update.path.iter().for_each(|key| self.visit(&piece.part(key)));
                    self.visit(&with_unknowns(piece, &update.value, [update.old]));
                }
            }
            ExprKind::Apply(operator, args) => self.call(*operator, args, piece),
            ExprKind::Operator(operator) => self.call(*operator, &[], piece),
            ExprKind::Lambda(def) => self.enter(*def, &piece.env, &[], piece),
            _ => piece.expr.for_each_child(|child| self.visit(&piece.part(child))),
        }
    }

    fn call(&mut self, operator: Operator, args: &'p [Expr], piece: &Piece<'p>) {
        match piece.definition(operator) {
            Some((def, env)) => self.enter(def, &env, args, piece),
            None => args.iter().for_each(|arg| self.visit(&piece.part(arg))),
        }
    }

    /// Visits a definition's body. A constant argument counts where the body uses it, unless the
    /// definition is native or is calling itself; any other argument is visited where it is written.
    fn enter(&mut self, id: DefId, home: &Env<'p>, args: &'p [Expr], call: &Piece<'p>) {
        let def = &self.compiler.model.defs[id.index()];
        let body = match &def.body {
            Body::Expr(body) | Body::Function(body) => Some(body),
            Body::Native | Body::Unassigned => None,
        };
        let mut values = vec![None; def.params.len()];
        let passes_values = body.is_some() && !self.compiler.is_recursive(id);
        for (value, arg) in values.iter_mut().zip(args) {
            *value = passes_values.then(|| self.value(&call.part(arg))).flatten();
            if value.is_none() {
                self.visit(&call.part(arg));
            }
        }
        let key = (id, home.as_ref().map_or(0, |scope| Rc::as_ptr(scope) as usize), values.clone());
        let is_new = !self.open.contains(&id) && self.entered.insert(key, home.clone()).is_none();
        if let Some(expr) = body.filter(|_| is_new) {
            let entry = |(&param, value): (&LocalId, Option<Value<'p>>)| {
                value.map_or_else(|| unknown(param), |value| (Key::Local(param), Meaning::Const(value)))
            };
            let env = extend(home, def.params.iter().zip(values).map(entry).collect());
            self.open.push(id);
            self.visit(&Piece { expr, env, caller: None });
            self.open.pop();
        }
    }

    /// The value of a constant expression, unless it has effects, fails or cannot be written down.
    fn value(&mut self, piece: &Piece<'p>) -> Option<Value<'p>> {
        let is_operator = matches!(piece.expr.kind, ExprKind::Operator(_) | ExprKind::Lambda(_));
        let may_have_one = !is_operator && self.is_closed(piece, &mut Vec::new());
        may_have_one.then(|| self.compiler.constant_within(piece, FUEL).ok())??
    }

    /// Whether a piece mentions no unknown, not even through the definitions of a LET.
    fn is_closed(&self, piece: &Piece<'p>, seen: &mut Vec<DefId>) -> bool {
        let mut closed = true;
        let mut through = |id: DefId, env: &Env<'p>| match &self.compiler.model.defs[id.index()] {
            def if !def.nested || seen.contains(&id) => true,
            def => {
                seen.push(id);
                let (Body::Expr(expr) | Body::Function(expr)) = &def.body else { return true };
                deeper(|| self.is_closed(&Piece { expr, env: env.clone(), caller: None }, seen))
            }
        };
        match piece.expr.kind {
            ExprKind::Local(local)
            | ExprKind::Apply(Operator::Param(local), _)
            | ExprKind::Operator(Operator::Param(local)) => {
                closed = match piece.meaning(local) {
                    Some(Meaning::Unknown) => false,
                    Some(Meaning::Operator(def, env)) => through(*def, env),
                    _ => true,
                };
            }
            ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) => {
                closed = through(id, &piece.env);
            }
            // A function captures what the definitions in it mention, even those that it does not use.
            ExprKind::Let(ref defs, _) => closed = defs.iter().all(|&id| through(id, &piece.env)),
            _ => {}
        }
        piece.expr.for_each_child(|child| closed = closed && deeper(|| self.is_closed(&piece.part(child), seen)));
        closed
    }
}
