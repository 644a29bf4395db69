//! Lowers names and applications: inlined where that is allowed, or else called.

use std::rc::Rc;

use tlcrs_model::{Body, DefId, Expr, ExprKind, Level, LocalId, Operator, Span};
use tlcrs_value::deeper;

use super::Compiler;
use super::functions::Entry;
use super::scope::{Env, Layout, Lowerings, Meaning, Name, Piece, Position, Scope, Site, Variant, find};
use crate::ErrorKind;
use crate::code::{Callee, Code, Op, Place};
use crate::facts::{Caller, Traits};
use crate::library::{self, Implementation, Native};

/// Inlining and unrolling stop at so many nodes in one formula, and in the whole model.
const ROOT_BUDGET: usize = 30_000;
const MODEL_BUDGET: usize = 1_000_000;
const INLINE_DEPTH: usize = 24;
/// An argument that costs no more than this is repeated at each use, and not cached.
const CHEAP: u32 = 2;
const LONG_CHAIN: usize = 64;

/// What an operator turns out to be.
pub(crate) enum Target<'p> {
    /// A definition, and the scope in which it is written.
    Known(DefId, Env<'p>),
    Param(Rc<Scope<'p>>, u32),
}

impl<'p> Compiler<'p> {
    pub fn target(&self, operator: Operator, env: &Env<'p>) -> Target<'p> {
        match operator {
            Operator::Def(def) => Target::Known(def, find(env, Name::Def(def)).map(|(scope, _)| scope.clone())),
            Operator::Param(param) => match find(env, Name::Local(param)) {
                Some((_, Meaning::Operator(def, env))) => Target::Known(*def, env.clone()),
                Some((scope, Meaning::Param(slot))) => Target::Param(scope.clone(), *slot),
                _ => unreachable!("an operator parameter stands for an operator"),
            },
        }
    }

    fn passed_operator(&self, arg: &Expr, env: &Env<'p>) -> Option<Target<'p>> {
        match arg.kind {
            ExprKind::Operator(operator) => Some(self.target(operator, env)),
            ExprKind::Lambda(def) => Some(Target::Known(def, env.clone())),
            _ => None,
        }
    }

    /// What a parameter stands for when its operator is unfolded. Nothing for an operator that is
    /// known only at run time.
    pub fn by_name(&self, arg: Piece<'p>) -> Option<Meaning<'p>> {
        match self.passed_operator(arg.expr, &arg.env) {
            Some(Target::Known(def, env)) => Some(Meaning::Operator(def, env)),
            Some(Target::Param(..)) => None,
            None => Some(Meaning::Argument(arg, Lowerings::default())),
        }
    }

    pub fn level(&self, piece: &Piece<'p>) -> Level {
        let of_local = |local| match find(&piece.env, Name::Local(local)) {
            Some((_, Meaning::Argument(arg, _))) => deeper(|| self.level(arg)),
            Some((_, Meaning::Operator(def, env))) => match &self.model.defs[def.index()].body {
                Body::Expr(expr) => deeper(|| self.level(&Piece { expr, env: env.clone(), caller: None })),
                _ => self.context.levels.of_def(*def),
            },
            _ => Level::Constant,
        };
        self.context.levels.of(piece.expr, &of_local)
    }

    pub(super) fn layout_of(&self, scope: &Scope) -> Rc<Layout> {
        scope.layout.as_ref().unwrap_or(&self.root.layout).clone()
    }

    fn place_of(&self, scope: &Scope, slot: u32, site: &Site<'p>) -> Place {
        Place { up: site.layout.depth - self.layout_of(scope).depth, slot }
    }

    pub(super) fn local(&mut self, local: LocalId, expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let (scope, meaning) = find(&site.env, Name::Local(local)).expect("a local is in scope");
        let op = match meaning {
            Meaning::Const(value) => Op::Const(*value),
            Meaning::Slot(slot) => match self.place_of(scope, *slot, site) {
                Place { up: 0, slot } => Op::Local(slot),
                // It holds a value, so there is nothing behind it to walk.
                place => return self.node(Op::Param(place), expr.span, &site.operand()),
            },
            Meaning::Param(_) if site.primed => return self.under_prime(expr, site),
            Meaning::Param(slot) => Op::Param(self.place_of(scope, *slot, site)),
            Meaning::Argument(arg, lowerings) => {
                return self.shared(scope, lowerings, expr.span, site, |compiler, home| compiler.piece(arg, home));
            }
            Meaning::Definition(..) | Meaning::Operator(..) => unreachable!("the local takes no arguments"),
        };
        self.node(op, expr.span, site)
    }

    /// A use of an argument or a LET definition, which is lowered once and evaluated once.
    fn shared(
        &mut self,
        scope: &Scope<'p>,
        lowerings: &Lowerings<'p>,
        span: Span,
        site: &Site<'p>,
        lower: impl FnOnce(&mut Self, &Site<'p>) -> Code<'p>,
    ) -> Code<'p> {
        let layout = self.layout_of(scope);
        let variant = Variant { layout: layout.serial, primed: site.primed };
        let known =
            lowerings.codes.borrow().iter().rfind(|(v, p, _)| (*v, *p) == (variant, site.position)).map(|c| c.2);
        let code = known.unwrap_or_else(|| {
            let was_in_progress = lowerings.in_progress.replace(true);
            let code = lower(self, &Site { layout: layout.clone(), ..site.clone() });
            lowerings.in_progress.set(was_in_progress);
            // Facts that wait for a function inside this frame would be out of date at a later use.
            if code.facts.unfinished.is_none_or(|function| function <= layout.serial) {
                lowerings.codes.borrow_mut().push((variant, site.position, code));
            }
            code
        });
        let anywhere = matches!(code.op, Op::Const(_) | Op::Var(_) | Op::Next(_));
        let cheap = code.facts.cost <= CHEAP && code.facts.is_function_of_inputs();
        if self.optimise && (anywhere || cheap && layout.serial == site.layout.serial) {
            return code;
        }
        let cached = lowerings.caches.borrow().iter().rfind(|(v, _)| *v == variant).map(|c| c.1);
        let slot = cached.unwrap_or_else(|| {
            let slot = layout.reserve(2);
            lowerings.caches.borrow_mut().push((variant, slot));
            if scope.layout.is_some() { &scope.caches } else { &layout.caches }.borrow_mut().push(slot);
            slot
        });
        self.node(Op::Lazy(self.place_of(scope, slot, site), code), span, site)
    }

    pub(super) fn apply(&mut self, operator: Operator, args: &'p [Expr], expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let (id, env) = match self.target(operator, &site.env) {
            Target::Known(id, env) => (id, env),
            Target::Param(..) if site.primed => return self.under_prime(expr, site),
            Target::Param(scope, slot) => {
                let args = self.lower_all(args, &site.at(Position::Any));
                let callee = Callee::Param(self.place_of(&scope, slot, site));
                return self.node(Op::Call(callee, args), expr.span, site);
            }
        };
        if let Some(native) = library::find(&self.model.defs[id.index()]) {
            // `TLCGet("level")` and `Trace` look at the prime when they run.
            let is_volatile = native.traits_given(None).contains(Traits::VOLATILE);
            if site.primed && (is_volatile || args.iter().any(|arg| self.passed_operator(arg, &site.env).is_some())) {
                return self.under_prime(expr, site);
            }
            if let Some(operands) = self.long_chain(id, expr) {
                return self.balanced(native, &operands, site);
            }
            let args = self.lower_all(args, &site.operand());
            return self.native(native, args, expr.span, site);
        }
        if let Some(value) = self.constant_definition(id) {
            return self.node(Op::Const(value), expr.span, site);
        }
        if let Some((scope, Meaning::Definition(caller, lowerings))) = find(&env, Name::Def(id))
            && args.is_empty()
            && !lowerings.in_progress.get()
        {
            return self.shared(scope, lowerings, expr.span, site, |compiler, home| {
                compiler.body(id, &Site { env: env.clone(), caller: *caller, ..home.clone() })
            });
        }
        match self.inlined(id, &env, args, expr.span, site) {
            Some(inner) => self.scoped(&inner, |compiler| compiler.body(id, &inner)),
            None if site.primed => self.under_prime(expr, site),
            None => {
                let args = self.lower_all(args, &site.at(Position::Any));
                self.call(id, &env, Entry::Body, args, expr.span, site)
            }
        }
    }

    /// The operands of `a @@ b @@ …` or `a \o b \o …`, if there are many.
    fn long_chain(&self, id: DefId, mut expr: &'p Expr) -> Option<Vec<&'p Expr>> {
        if !matches!(&*self.model.defs[id.index()].name, "@@" | "\\o") {
            return None;
        }
        let mut operands = Vec::new();
        while let ExprKind::Apply(Operator::Def(own), args) = &expr.kind
            && *own == id
        {
            operands.push(&args[1]);
            expr = &args[0];
        }
        operands.push(expr);
        operands.reverse();
        (operands.len() > LONG_CHAIN).then_some(operands)
    }

    /// Joins operands by halves. From the left, the results on the way would take quadratic room.
    fn balanced(&mut self, native: &Native, operands: &[&'p Expr], site: &Site<'p>) -> Code<'p> {
        let [first, .., last] = operands else {
            return self.lower(operands[0], &site.operand());
        };
        let (left, right) = operands.split_at(operands.len() / 2);
        let halves = [self.balanced(native, left, site), self.balanced(native, right, site)];
        self.native(native, self.memory.alloc_slice_copy(&halves), first.span.to(last.span), site)
    }

    pub(super) fn has_room(&self) -> bool {
        self.optimise && self.nodes - self.root.first_node < ROOT_BUDGET && self.nodes < MODEL_BUDGET
    }

    /// The place inside a definition that is to be inlined, if it may be.
    pub(super) fn inlined(
        &mut self,
        id: DefId,
        env: &Env<'p>,
        args: &'p [Expr],
        span: Span,
        site: &Site<'p>,
    ) -> Option<Site<'p>> {
        let mut callers = std::iter::successors(site.caller, |caller| caller.outer);
        let deep = callers.clone().nth(INLINE_DEPTH).is_some();
        if !self.has_room() || deep || callers.any(|caller| caller.def == id) || self.functions.is_open(id) {
            return None;
        }
        let params = self.model.defs[id.index()].params.iter().zip(args);
        let entries = params.map(|(&param, arg)| Some((Name::Local(param), self.by_name(site.piece(arg))?)));
        let entries = entries.collect::<Option<_>>()?;
        let caller = Some(self.caller(id, span, site.caller));
        Some(Site { env: env.clone(), caller, ..site.clone() }.extend(entries))
    }

    pub fn caller(&self, def: DefId, span: Span, outer: Option<&'p Caller<'p>>) -> &'p Caller<'p> {
        self.memory.alloc(Caller { def, span, outer })
    }

    /// Lowers a definition's body, at a place where its parameters have their meanings.
    pub(super) fn body(&mut self, id: DefId, site: &Site<'p>) -> Code<'p> {
        let def = &self.model.defs[id.index()];
        match (library::find(def), &def.body) {
            (Some(native), _) => {
                // Only a function that is passed as an argument gets here with parameters.
                let param = |slot| self.node(Op::Param(Place { up: 0, slot }), def.span, &site.operand());
                let args: Vec<_> = (0..def.params.len() as u32).map(param).collect();
                self.native(native, self.memory.alloc_slice_copy(&args), def.span, site)
            }
            (_, Body::Function(Expr { kind: ExprKind::Bind(form, bounds, body), span })) => {
                let recursive = self.is_recursive(id);
                self.bind(*form, bounds, body, recursive, *span, site)
            }
            (_, Body::Expr(body) | Body::Function(body)) => self.lower(body, site),
            (_, Body::Native | Body::Unassigned) => {
                let message = format!("tlcrs has no way to evaluate {} of module {}.", def.name, def.module);
                let op = self.failure(ErrorKind::Unsupported, &message);
                self.node(op, site.caller.map_or(def.span, |caller| caller.span), site)
            }
        }
    }

    pub(super) fn native(&mut self, native: &Native, args: &'p [Code<'p>], span: Span, site: &Site<'p>) -> Code<'p> {
        let op = match native.implementation {
            Implementation::Strict(function) => Op::Strict(function, args),
            Implementation::Lazy(function) => Op::Special(function, args),
            Implementation::Arithmetic(operator) => Op::Arithmetic(operator, args[0], args[1]),
            Implementation::Comparison(operator) => Op::Compare(operator, args[0], args[1]),
        };
        let traits = native.traits_given(args.first().and_then(|arg| arg.constant()));
        self.node_with(op, None, traits, span, &site.operand())
    }

    pub(super) fn operator_argument(&mut self, arg: &'p Expr, site: &Site<'p>) -> Code<'p> {
        match self.passed_operator(arg, &site.env).expect("the argument is an operator") {
            Target::Param(scope, slot) => self.node(Op::Param(self.place_of(&scope, slot, site)), arg.span, site),
            Target::Known(id, env) => {
                let (function, link, facts) = self.function(id, &env, Entry::Body, site);
                self.node_with(Op::Closure(function, link), Some(facts), Traits::empty(), arg.span, site)
            }
        }
    }
}
