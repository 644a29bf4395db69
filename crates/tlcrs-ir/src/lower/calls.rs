//! Lowers names, calls and the bodies of functions.

use std::rc::Rc;

use tlcrs_model::{self as model, Binding, Body, DefId, ExprKind, Level, Operator};

use super::exprs::{Lowering, unbounded};
use super::functions::{Signature, Source};
use super::summaries;
use crate::expr::{Binary, Expr, Function, List, Op, Origin, Refusal};
use crate::native::{Native, Primitive};
use crate::scope::{Key, Meaning, Piece, extend, find};
use crate::traits::Traits;

/// A longer `a @@ b @@ …` or `a \o b \o …` is joined by halves.
const LONG_CHAIN: usize = 64;

impl<'p> Source<'p> {
    /// Lowers a formula that `make` puts together from pieces, with all the functions that it calls.
    ///
    /// An instance's variable is replaced by its substitute, unless the formula has an ENABLED that
    /// tells the two apart. `make` is then called a second time.
    pub fn lower(&self, make: impl Fn(&mut Lowering<'_, 'p>) -> Expr<'p>) -> Expr<'p> {
        let lower = |keeps_mapped| {
            let root = self.build.lifted(make(&mut Lowering { source: self, keeps_mapped, defs: Default::default() }));
            let mut bodies = Vec::new();
            while let Some((signature, function, captured)) = { self.waiting.borrow_mut().pop() } {
                let mut lowering =
                    Lowering { source: self, keeps_mapped: signature.keeps_mapped, defs: Default::default() };
                bodies.push((function, lowering.function_body(signature, function, captured)));
            }
            summaries::finish(&self.build, &bodies, root)
        };
        Some(lower(false)).filter(|root| !root.reads.traits.contains(Traits::FRESH)).unwrap_or_else(|| lower(true))
    }
}

impl<'p> Lowering<'_, 'p> {
    /// A call of a top-level definition without parameters.
    pub fn reference(&mut self, id: DefId) -> Expr<'p> {
        let signature = Signature { def: id, is_point: false, keeps_mapped: self.keeps_mapped };
        let origin = Origin { span: self.source.model.defs[id.index()].span, caller: None };
        self.node(Op::Call(self.source.function(signature).0, &[]), origin)
    }

    /// What a name that is in scope stands for.
    pub(super) fn named(&mut self, key: Key, user: &Piece<'p>) -> Op<'p> {
        let (scope, meaning) = find(&user.env, key).expect("the name is in scope");
        let (model, place) = (self.source.model, (Rc::as_ptr(scope), key));
        let (text, body) = match (meaning, key) {
            (Meaning::Const(value), _) => return Op::Const(*value),
            (Meaning::Lowered(op), _) => return *op,
            (Meaning::Operator(def, env), _) => return self.closure(*def, &Piece { env: env.clone(), ..user.clone() }),
            _ if let Some((def, _)) = self.defs.get(&place) => return Op::Ref(def),
            (Meaning::Argument(argument), Key::Local(local)) => {
                (&model.locals[local.index()].name, self.lower(argument))
            }
            (&Meaning::Definition(caller), Key::Def(id)) => {
                let home = Piece { expr: user.expr, env: Some(scope.clone()), caller };
                let body = match self.source.is_recursive(id) {
                    true => self.source.build.node(self.call(id, false, &home, &[]), user.origin()),
                    false => self.body(id, &home),
                };
                (&model.defs[id.index()].name, body)
            }
            _ => unreachable!("a piece with an unknown name is not lowered"),
        };
        let def = self.source.build.def(text, body);
        self.defs.insert(place, (def, scope.clone()));
        Op::Ref(def)
    }

    /// The definition that an operator stands for, with a place from which its captures can be seen,
    /// or else the parameter that holds it.
    fn resolve(&self, operator: Operator, user: &Piece<'p>) -> Result<(DefId, Piece<'p>), Op<'p>> {
        match operator {
            Operator::Def(id) => Ok((id, user.clone())),
            Operator::Param(param) => match user.meaning(param) {
                Some(Meaning::Operator(id, env)) => Ok((*id, Piece { env: env.clone(), ..user.clone() })),
                Some(Meaning::Lowered(op)) => Err(*op),
                _ => unreachable!("an operator parameter stands for an operator"),
            },
        }
    }

    pub(super) fn operator(&mut self, operator: Operator, piece: &Piece<'p>) -> Op<'p> {
        self.resolve(operator, piece).map_or_else(|param| param, |(id, home)| self.closure(id, &home))
    }

    pub(super) fn closure(&mut self, id: DefId, home: &Piece<'p>) -> Op<'p> {
        let (function, captured) = self.function(id, false, home);
        Op::Closure(function, self.source.build.slice(&captured))
    }

    fn call(&mut self, id: DefId, is_point: bool, home: &Piece<'p>, args: &[Expr<'p>]) -> Op<'p> {
        let (function, captured) = self.function(id, is_point, home);
        Op::Call(function, self.source.build.slice(&[&captured, args].concat()))
    }

    /// A definition's function, and the arguments for what it captures.
    fn function(&mut self, def: DefId, is_point: bool, home: &Piece<'p>) -> (&'p Function<'p>, Vec<Expr<'p>>) {
        let (function, captured) = self.source.function(Signature { def, is_point, keeps_mapped: self.keeps_mapped });
        let build = &self.source.build;
        (function, captured.iter().map(|&key| build.node(self.named(key, home), home.origin())).collect())
    }

    pub(super) fn apply(&mut self, operator: Operator, args: &'p [model::Expr], piece: &Piece<'p>) -> Op<'p> {
        let (id, home) = match self.resolve(operator, piece) {
            Ok(known) => known,
            Err(Op::Param(name)) => return Op::CallParam(name, self.lower_all(piece, args)),
            Err(_) => unreachable!("only a parameter holds an operator"),
        };
        match (self.source.library.find)(&self.source.model.defs[id.index()]) {
            Some(Primitive::Native(native)) if let Some(operands) = long_chain(id, native, piece.expr) => {
                self.by_halves(native, &operands, piece).op
            }
            Some(primitive @ Primitive::Native(native))
                if let [model::Expr { kind: ExprKind::RecordSet(fields), .. }] = args
                    && native.traits.contains(Traits::RECORD_SET_AS_RECORD) =>
            {
                let record = self.record(List::Function, fields, piece);
                self.primitive(primitive, self.source.build.slice(&[self.node(record, piece.origin())]))
            }
            Some(primitive) => {
                let args = self.lower_all(piece, args);
                self.primitive(primitive, args)
            }
            None if args.is_empty() && find(&home.env, Key::Def(id)).is_some() => self.named(Key::Def(id), &home),
            None => {
                let args = self.lower_all(piece, args);
                self.call(id, false, &home, args)
            }
        }
    }

    fn primitive(&self, primitive: Primitive, args: &'p [Expr<'p>]) -> Op<'p> {
        match primitive {
            Primitive::Arithmetic(operator) => Op::Binary(Binary::Arithmetic(operator), args[0], args[1]),
            Primitive::Comparison(operator) => Op::Binary(Binary::Compare(operator), args[0], args[1]),
            Primitive::Native(native) => Op::List(List::Native(self.source.refined(native, args)), args),
        }
    }

    /// Joined from the left, the results on the way would take quadratic room.
    fn by_halves(&mut self, native: Native, operands: &[&'p model::Expr], whole: &Piece<'p>) -> Expr<'p> {
        let [first, .., last] = operands else {
            return self.lower(&whole.part(operands[0]));
        };
        let (left, right) = operands.split_at(operands.len() / 2);
        let halves = [self.by_halves(native, left, whole), self.by_halves(native, right, whole)];
        let origin = Origin { span: first.span.to(last.span), caller: whole.caller };
        self.node(Op::List(List::Native(native), self.source.build.slice(&halves)), origin)
    }

    /// `function[key]`. A function that is written or defined right there is computed at that point only.
    pub(super) fn index(&mut self, function: &Piece<'p>, key: &Piece<'p>, whole: &Piece<'p>) -> Op<'p> {
        let point = match &function.expr.kind {
            ExprKind::Bind(Binding::Function, ..) => {
                let key = self.lower(key);
                self.point(function, key)
            }
            ExprKind::Apply(operator, args)
                if let Ok((id, home)) = self.resolve(*operator, function)
                    && self.is_applied_pointwise(id) =>
            {
                let args = [self.lower_all(function, args), &[self.lower(key)]].concat();
                self.call(id, true, &home, &args)
            }
            _ => return Op::Binary(Binary::Index, self.lower(function), self.lower(key)),
        };
        // A function whose results are actions can assign.
        match function.level(self.source.model, self.source.levels) {
            Level::Action => point,
            _ => Op::Test(self.node(point, whole.origin())),
        }
    }

    /// Whether a definition is a function that is better computed at one point than built whole.
    /// `LET f == [x \in S |-> e]` is built once, however often it is applied.
    fn is_applied_pointwise(&self, id: DefId) -> bool {
        let def = &self.source.model.defs[id.index()];
        let constructs = |body: &model::Expr| matches!(body.kind, ExprKind::Bind(Binding::Function, ..));
        match &def.body {
            Body::Function(body) => constructs(body),
            Body::Expr(body) => constructs(body) && !(def.nested && def.params.is_empty()),
            Body::Native | Body::Unassigned => false,
        }
    }

    fn point(&mut self, constructor: &Piece<'p>, key: Expr<'p>) -> Op<'p> {
        self.binder(constructor, false).map_or(unbounded(), |binder| Op::ApplyAt(binder, key))
    }

    fn function_body(&mut self, signature: Signature, function: &'p Function<'p>, captured: &[Key]) -> Expr<'p> {
        let (def, build) = (&self.source.model.defs[signature.def.index()], &self.source.build);
        let origin = Origin { span: def.span, caller: None };
        let params: Vec<_> = function.params.iter().map(|name| build.node(Op::Param(name), origin)).collect();
        let (Body::Expr(expr) | Body::Function(expr)) = &def.body else {
            let message =
                || build.text(&format!("tlcrs has no way to evaluate {} of module {}.", def.name, def.module));
            let primitive = (self.source.library.find)(def).map(|it| self.primitive(it, build.slice(&params)));
            return build.node(primitive.unwrap_or_else(|| Op::Fail(Refusal::Unsupported, message())), origin);
        };
        let keys = captured.iter().copied().chain(def.params.iter().copied().map(Key::Local));
        let env = extend(&None, keys.zip(&params).map(|(key, param)| (key, Meaning::Lowered(param.op))).collect());
        let home = Piece { expr, env, caller: None };
        match params.last().filter(|_| signature.is_point) {
            Some(key) => build.node(self.point(&home, key), home.origin()),
            None => self.body(signature.def, &home),
        }
    }

    /// A definition's body, at a place where its parameters have their meanings.
    fn body(&mut self, id: DefId, home: &Piece<'p>) -> Expr<'p> {
        match &self.source.model.defs[id.index()].body {
            Body::Function(body @ model::Expr { kind: ExprKind::Bind(..), .. }) => {
                let op = self.binder(&home.part(body), self.source.is_recursive(id)).map_or(unbounded(), Op::Bind);
                self.node(op, home.part(body).origin())
            }
            Body::Expr(body) | Body::Function(body) => self.lower(&home.part(body)),
            Body::Native | Body::Unassigned => unreachable!("only a top-level definition has no text"),
        }
    }
}

impl Source<'_> {
    /// A native operator with the traits that it has for these arguments.
    pub(crate) fn refined(&self, native: Native, args: &[Expr]) -> Native {
        let first = args.first().and_then(|first| first.constant());
        Native { traits: first.map_or(native.traits, |first| (self.library.traits_given)(native, first)), ..native }
    }
}

/// The operands of `a @@ b @@ …` or `a \o b \o …`, if there are many.
fn long_chain(id: DefId, native: Native, mut expr: &model::Expr) -> Option<Vec<&model::Expr>> {
    let mut operands = Vec::new();
    while let (ExprKind::Apply(Operator::Def(own), args), "@@" | "\\o") = (&expr.kind, native.name)
        && *own == id
    {
        operands.push(&args[1]);
        expr = &args[0];
    }
    (operands.len() >= LONG_CHAIN).then(|| operands.into_iter().chain([expr]).rev().collect())
}
