//! The next-state relation as a tree of its calls and choices, with compiled code at the leaves.
//!
//! Unlike the search's split, it goes on below a quantifier whose set depends on the state. A bound
//! variable is a parameter of all the code below its quantifier.

use fixedbitset::FixedBitSet;
use tlcrs_eval::{Compiler, Role, Root, Subject};
use tlcrs_ir::scope::{Key, Meaning, Piece, locals};
use tlcrs_ir::{Name, Op, Position, Traits};
use tlcrs_model::{self as model, Binding, Body, Builtin, DefId, Expr, ExprKind, Level, Origin, Pattern, Span};
use tlcrs_value::deeper;

use crate::split::conjuncts::relation;

/// Past this many calls, the rest of a relation is left whole. Each use of a definition makes a copy.
const MOST_CALLS: usize = 20_000;

/// A definition on the way from the next-state relation to some step.
#[derive(Clone, Debug)]
pub struct Operator {
    /// Its name as the root module knows it, such as `Send` or `Net!Send`.
    pub name: String,
    /// The names of its parameters.
    pub parameters: Vec<String>,
    /// Where its name is written.
    pub span: Span,
    /// Whether it is an action of its own somewhere, and not only a part of one that sets some variables.
    pub is_action: bool,
}

pub(super) struct Relation<'p> {
    pub root: Node<'p>,
    pub operators: Vec<Operator>,
    pub subject: Subject,
}

pub(super) struct Node<'p> {
    pub kind: Kind<'p>,
    /// The operators that it calls.
    pub calls: FixedBitSet,
    /// If it branches and may come after the last assignment: all of it, to be merely tested there.
    pub test: Option<Root<'p>>,
}

pub(super) enum Kind<'p> {
    Leaf(Root<'p>),
    And(Vec<Node<'p>>),
    Or(Vec<Node<'p>>),
    Exists(Choice<'p>, Box<Node<'p>>),
    If(Root<'p>, Box<[Node<'p>; 2]>),
    Call(Call<'p>, Box<Node<'p>>),
}

/// One bound of an `\E`.
pub(super) struct Choice<'p> {
    pub names: Vec<&'p str>,
    pub is_tuple: bool,
    pub set: Root<'p>,
}

pub(super) struct Call<'p> {
    /// Its index in [`Relation::operators`].
    pub operator: usize,
    pub arguments: Vec<Argument<'p>>,
    /// Whether it names the steps that it takes.
    pub is_action: bool,
    /// The definition's body.
    pub span: Span,
}

pub(super) struct Argument<'p> {
    /// Nothing for an operator, or for what evaluating once more would change.
    pub root: Option<Root<'p>>,
    /// Whether it reads the next state, and so has no value before the step is complete.
    pub is_primed: bool,
    /// Its place among the bound variables, if it is just one of those.
    pub bound: Option<usize>,
    pub span: Span,
}

/// Where in the relation a piece stands.
#[derive(Clone, Copy)]
struct Place<'a, 'p> {
    bound: &'a [Name<'p>],
    /// Whether only `\/`, `\E`, LET and calls lie above it, so that a call here is an action.
    is_direct: bool,
    /// Whether every call above it is an action.
    in_action: bool,
    /// Whether a conjunct before it may have assigned something.
    follows: bool,
}

struct Builder<'c, 'p> {
    compiler: &'c mut Compiler<'p>,
    operators: Vec<Operator>,
    calls: usize,
    handlers: &'c [Span],
}

impl<'p> Relation<'p> {
    pub fn new(compiler: &mut Compiler<'p>, handlers: &[Span]) -> Option<Self> {
        let (next, name) = next_state_relation(compiler)?;
        let subject = Subject { role: Role::Next, name: Some(name.clone()), listed_as: None, span: next.expr.span };
        let operators = vec![Operator { name, parameters: Vec::new(), span: next.expr.span, is_action: true }];
        let mut builder = Builder { compiler, operators, calls: 0, handlers };
        let place = Place { bound: &[], is_direct: true, in_action: true, follows: false };
        let body = builder.node(&next, place);
        let root = called(Call { operator: 0, arguments: Vec::new(), is_action: true, span: next.expr.span }, body);
        Some(Self { root, operators: builder.operators, subject })
    }
}

/// The body of the relation, and its name.
fn next_state_relation<'p>(compiler: &mut Compiler<'p>) -> Option<(Piece<'p>, String)> {
    let (next, name) = relation(compiler)?;
    let is_name =
        compiler.model.config.next.is_none() && matches!(&next.expr.kind, ExprKind::Apply(_, args) if args.is_empty());
    let named = is_name.then(|| compiler.unfolded(&next).zip(compiler.name_of(&next))).flatten();
    Some(named.unwrap_or((next, name.to_owned())))
}

fn called<'p>(call: Call<'p>, body: Node<'p>) -> Node<'p> {
    let mut calls = body.calls.clone();
    calls.grow_and_insert(call.operator);
    Node { kind: Kind::Call(call, Box::new(body)), calls, test: None }
}

fn joined<'p>(kind: Kind<'p>) -> Node<'p> {
    let parts = match &kind {
        Kind::Leaf(_) => &[],
        Kind::And(parts) | Kind::Or(parts) => &parts[..],
        Kind::If(_, arms) => &arms[..],
        Kind::Exists(_, body) | Kind::Call(_, body) => std::slice::from_ref(&**body),
    };
    let mut calls = FixedBitSet::new();
    parts.iter().for_each(|part| calls.union_with(&part.calls));
    Node { kind, calls, test: None }
}

impl<'p> Builder<'_, 'p> {
    fn node(&mut self, piece: &Piece<'p>, place: Place<'_, 'p>) -> Node<'p> {
        self.structure(piece, place).unwrap_or_else(|| self.leaf(std::slice::from_ref(piece), place))
    }

    /// The conjunction of some pieces, walked as one action.
    fn leaf(&mut self, pieces: &[Piece<'p>], place: Place<'_, 'p>) -> Node<'p> {
        joined(Kind::Leaf(self.compiler.root_taking(place.bound, Position::Action, |lowering| {
            let items = Vec::from_iter(pieces.iter().map(|piece| lowering.lower(piece)));
            lowering.junction(true, &items, pieces[0].origin())
        })))
    }

    fn value(&mut self, piece: &Piece<'p>, place: Place<'_, 'p>) -> Root<'p> {
        self.compiler.root_taking(place.bound, Position::Value, |lowering| lowering.lower(piece))
    }

    fn acts(&self, piece: &Piece<'p>) -> bool {
        self.compiler.level(piece) >= Level::Action
    }

    fn made(&self, piece: &Piece<'p>, kind: ExprKind) -> Piece<'p> {
        piece.part(self.compiler.context.store.keep(Expr { kind, span: piece.expr.span }))
    }

    /// The tree of a piece, unless it has no call and no choice.
    fn structure(&mut self, piece: &Piece<'p>, place: Place<'_, 'p>) -> Option<Node<'p>> {
        if !self.acts(piece) && !place.is_direct {
            return None;
        }
        let unchanged = |subject: &Expr| ExprKind::Builtin(Builtin::Unchanged, vec![subject.clone()]);
        let mut node = deeper(|| match &piece.expr.kind {
            ExprKind::Builtin(Builtin::And, items) => {
                self.conjunction(&Vec::from_iter(items.iter().map(|item| piece.part(item))), place)
            }
            ExprKind::Builtin(Builtin::Or, items) => {
                self.disjunction(&Vec::from_iter(items.iter().map(|item| piece.part(item))), place)
            }
            ExprKind::Builtin(Builtin::StepOrStutter, args) => {
                self.disjunction(&[piece.part(&args[0]), self.made(piece, unchanged(&args[1]))], place)
            }
            ExprKind::Builtin(Builtin::ChangingStep, args) => {
                let same = self.made(piece, unchanged(&args[1])).expr.clone();
                let changes = self.made(piece, ExprKind::Builtin(Builtin::Not, vec![same]));
                let parts = vec![self.structure(&piece.part(&args[0]), place)?, self.leaf(&[changes], place)];
                Some(joined(Kind::And(parts)))
            }
            ExprKind::Builtin(Builtin::If, args) => {
                self.cases(piece, &[(&args[0], &args[1])], &piece.part(&args[2]), place)
            }
            ExprKind::Builtin(Builtin::Implies, args) => {
                self.cases(piece, &[(&args[0], &args[1])], &self.made(piece, ExprKind::Bool(true)), place)
            }
            ExprKind::Case(arms, other) => {
                let no_arm = self.made(piece, ExprKind::Case(Vec::new(), None));
                let arms = Vec::from_iter(arms.iter().map(|(guard, result)| (guard, result)));
                self.cases(piece, &arms, &other.as_deref().map_or(no_arm, |other| piece.part(other)), place)
            }
            ExprKind::Bind(Binding::Exists, bounds, body) => self.choices(piece, bounds, body, place),
            ExprKind::Let(defs, body) => {
                let body = piece.let_body(defs, body);
                let is_shared = defs.iter().any(|&def| self.definition_has_effects(def, &body, place));
                if is_shared { None } else { self.structure(&body, place) }
            }
            ExprKind::Local(_) => self.compiler.unfolded_by_name(piece).and_then(|inner| self.structure(&inner, place)),
            ExprKind::Apply(_, args) => self.call(piece, args, place),
            _ => None,
        })?;
        if place.follows && matches!(node.kind, Kind::Or(_) | Kind::Exists(..)) {
            node.test = Some(self.value(piece, place));
        }
        Some(node)
    }

    /// A definition's value is shared by its uses. Apart, each would draw a random number of its own.
    fn definition_has_effects(&mut self, id: DefId, body: &Piece<'p>, place: Place<'_, 'p>) -> bool {
        let def = &self.compiler.model.defs[id.index()];
        let (Body::Expr(expr), []) = (&def.body, &def.params[..]) else { return false };
        let definition = body.part(expr);
        !self.acts(&definition) && self.value(&definition, place).expr().reads.traits.contains(Traits::IMPURE)
    }

    fn conjunction(&mut self, items: &[Piece<'p>], mut place: Place<'_, 'p>) -> Option<Node<'p>> {
        let (mut parts, mut plain) = (Vec::new(), Vec::new());
        place.is_direct &= items.len() == 1;
        for item in items {
            let acts = self.acts(item);
            match acts.then(|| self.structure(item, place)).flatten() {
                Some(node) => {
                    parts.extend((!plain.is_empty()).then(|| self.leaf(&std::mem::take(&mut plain), place)));
                    parts.push(node);
                }
                None => plain.push(item.clone()),
            }
            place.follows |= acts;
        }
        if parts.is_empty() {
            return None;
        }
        parts.extend((!plain.is_empty()).then(|| self.leaf(&plain, place)));
        Some(joined(Kind::And(parts)))
    }

    fn disjunction(&mut self, items: &[Piece<'p>], place: Place<'_, 'p>) -> Option<Node<'p>> {
        Some(joined(Kind::Or(self.alternatives(items, place)?)))
    }

    /// A node for each, unless all would be leaves.
    fn alternatives(&mut self, items: &[Piece<'p>], place: Place<'_, 'p>) -> Option<Vec<Node<'p>>> {
        let found: Vec<_> = items.iter().map(|item| self.structure(item, place)).collect();
        found.iter().any(Option::is_some).then_some(())?;
        let node = |(node, item): (Option<_>, _)| node.unwrap_or_else(|| self.leaf(std::slice::from_ref(item), place));
        Some(found.into_iter().zip(items).map(node).collect())
    }

    fn cases(
        &mut self,
        piece: &Piece<'p>,
        arms: &[(&'p Expr, &'p Expr)],
        other: &Piece<'p>,
        place: Place<'_, 'p>,
    ) -> Option<Node<'p>> {
        let results: Vec<_> = arms.iter().map(|(_, result)| piece.part(result)).chain([other.clone()]).collect();
        let mut results = self.alternatives(&results, Place { is_direct: false, ..place })?;
        let otherwise = results.pop()?;
        Some(arms.iter().zip(results).rev().fold(otherwise, |otherwise, ((guard, _), result)| {
            joined(Kind::If(self.value(&piece.part(guard), place), Box::new([result, otherwise])))
        }))
    }

    /// The last bound is the outermost loop, since the first variable varies fastest.
    fn choices(
        &mut self,
        piece: &Piece<'p>,
        bounds: &'p [model::Bound],
        body: &'p Expr,
        place: Place<'_, 'p>,
    ) -> Option<Node<'p>> {
        let Some((bound, inner)) = bounds.split_last() else {
            return Some(self.node(&piece.part(body), place));
        };
        let set = self.value(&piece.part(bound.domain.as_ref()?), place);
        let model = self.compiler.model;
        let names: Vec<_> = locals(bound).iter().map(|local| model.locals[local.index()].name.as_str()).collect();
        let own: Vec<_> = names.iter().map(|name| self.compiler.build().name(name)).collect();
        let entry = |(&local, &name)| (Key::Local(local), Meaning::Lowered(Op::Local(name)));
        let piece = piece.part_with(piece.expr, locals(bound).iter().zip(&own).map(entry).collect());
        let body = self.choices(&piece, inner, body, Place { bound: &[place.bound, &own].concat(), ..place })?;
        let choice = Choice { names, is_tuple: matches!(bound.pattern, Pattern::Tuple(_)), set };
        Some(joined(Kind::Exists(choice, Box::new(body))))
    }

    fn call(&mut self, piece: &Piece<'p>, args: &'p [Expr], place: Place<'_, 'p>) -> Option<Node<'p>> {
        let body = self.compiler.unfolded_by_name(piece).filter(|_| self.calls < MOST_CALLS)?;
        let caller = body.caller?;
        let def = &self.compiler.model.defs[caller.def.index()];
        match def.origin {
            Origin::Library => return None,
            _ if caller.origin.callers().any(|outer| outer.def == caller.def) => return None,
            Origin::Substitution => return self.structure(&body, place),
            Origin::User | Origin::Config => self.calls += 1,
        }
        let locals = &self.compiler.model.locals;
        let name = format!("{}{}", def.prefix, def.name);
        let parameters: Vec<_> = def.params.iter().map(|param| locals[param.index()].name.clone()).collect();
        let is_same = |known: &Operator| known.name == name && known.parameters == parameters;
        let operator = self.operators.iter().position(is_same).unwrap_or(self.operators.len());
        if operator == self.operators.len() {
            self.operators.push(Operator { name, parameters, span: def.span, is_action: false });
        }
        let is_action = place.is_direct || place.in_action && self.handlers.contains(&piece.expr.span);
        self.operators[operator].is_action |= is_action;

        let (mut arguments, mut has_effects) = (Vec::new(), false);
        for (arg, param) in args.iter().map(|arg| piece.part(arg)).zip(&def.params) {
            let root = (locals[param.index()].arity == 0).then(|| self.value(&arg, place));
            let is_impure = root.is_some_and(|root| root.expr().reads.traits.contains(Traits::IMPURE));
            let bound = root.and_then(|root| match root.expr().op {
                Op::Local(name) => place.bound.iter().position(|own| *own == name),
                _ => None,
            });
            has_effects |= is_impure;
            let (root, span) = (root.filter(|_| !is_impure), arg.expr.span);
            arguments.push(Argument { root, is_primed: self.acts(&arg), bound, span });
        }
        let inner = Place { in_action: is_action, ..place };
        let node = if has_effects { self.leaf(std::slice::from_ref(piece), place) } else { self.node(&body, inner) };
        Some(called(Call { operator, arguments, is_action, span: body.expr.span }, node))
    }
}
