//! Finds, in the text of each action, the operators to which it hands its steps.
//!
//! Through `\/`, `\E` and LET an action hands a step on whole, so the operator behind them makes it.
//! Behind a guard or an IF, or beside another conjunct, an operator may be a mere helper such as `Send`.
//! It counts if the action has no name of its own, or if it is one of at least two alternatives that no
//! other definition calls.

use std::fmt::{self, Display, Formatter};

use ahash::{AHashMap, AHashSet};
use tlcrs_eval::{Compiler, Sites, Visit};
use tlcrs_ir::scope::{Key, Meaning, Piece, extend, locals};
use tlcrs_model::{Binding, Builtin, DefId, Expr, ExprKind, Level, Model, Span};
use tlcrs_system::ActionLabel;
use tlcrs_value::deeper;

use crate::syntax::{for_each_part, full_name, mentioned, users_body};

/// So many calls are followed in one action.
const MOST_CALLS: usize = 2_000;
const LONGEST_ARGUMENT: usize = 20;

/// An operator to which an action hands some of its steps.
#[derive(Clone, Debug)]
pub struct Handler {
    /// Its definition.
    pub def: DefId,
    /// The name of that.
    pub name: String,
    /// Its parameters, each with the text of its argument.
    pub parameters: Vec<(String, String)>,
    /// Where it is called.
    pub call: Span,
    /// The body of its definition.
    pub body: Span,
    /// Whether it hands no step on.
    pub is_innermost: bool,
    /// Which arguments are values, and not actions or operators.
    pub(crate) is_value: Vec<bool>,
    site: u32,
    /// The index of the handler that calls it, unless the action itself does.
    caller: Option<usize>,
}

/// `OnVote(m)`, with its arguments as they are written. A long one is given by its parameter.
impl Display for Handler {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let words = self.parameters.iter().map(|(name, text)| if text.len() <= LONGEST_ARGUMENT { text } else { name });
        match &words.cloned().collect::<Vec<_>>().join(", ")[..] {
            "" => f.write_str(&self.name),
            arguments => write!(f, "{}({arguments})", self.name),
        }
    }
}

/// The handlers of one action's text.
#[derive(Default)]
pub(crate) struct Dispatch {
    pub handlers: Vec<Handler>,
    /// The sites of the bodies of the `\E`s on the way to them.
    pub choices: Vec<u32>,
}

impl Dispatch {
    /// The innermost handler on the walker's path, with the visit to it.
    pub fn innermost<'a>(&self, path: &'a [Visit]) -> Option<(usize, &'a Visit)> {
        path.iter().fold(None, |found, visit| {
            let caller = found.map(|(index, _)| index);
            let is_called = |handler: &Handler| handler.site == visit.site && handler.caller == caller;
            self.handlers.iter().position(is_called).map(|index| (index, visit)).or(found)
        })
    }
}

/// The actions of a model, as the search numbers them.
#[derive(Default)]
pub(crate) struct Actions<'p> {
    pub all: Vec<Action<'p>>,
    /// One for each text. The instances of a quantifier share theirs.
    pub dispatches: Vec<Dispatch>,
}

pub(crate) struct Action<'p> {
    pub piece: Piece<'p>,
    pub label: ActionLabel,
    /// The index of its [`Dispatch`].
    pub text: usize,
}

impl<'p> Actions<'p> {
    /// Takes the next-state relation apart, and adds the sites by which its steps are named.
    pub fn new(compiler: &mut Compiler<'p>, sites: &mut Sites) -> Self {
        let mut actions = Self::default();
        let Some((relation, name)) = tlcrs_system::relation(compiler) else { return actions };
        let general_name = compiler.name_of(&relation).unwrap_or_else(|| name.to_owned());
        let (helpers, mut texts) = (helpers(compiler.model, relation.expr), AHashMap::new());
        for (piece, label) in tlcrs_system::disjuncts(compiler, &relation, name) {
            let label = label.owned();
            let text = *texts.entry((std::ptr::from_ref(piece.expr), label.span)).or_insert_with(|| {
                let mut finder = Finder { compiler, helpers: &helpers, open: Vec::new(), calls: 0 };
                let mut dispatch = Dispatch::default();
                let found = finder.inside(&piece, label.name == general_name);
                record(compiler, found, None, &mut dispatch, sites);
                actions.dispatches.push(dispatch);
                actions.dispatches.len() - 1
            });
            actions.all.push(Action { piece, label, text });
        }
        actions
    }
}

/// The operators that more than one of the relation's definitions mention.
fn helpers(model: &Model, relation: &Expr) -> AHashSet<DefId> {
    let (mut first_users, mut helpers) = (AHashMap::new(), AHashSet::new());
    let mut waiting = vec![(None, relation)];
    while let Some((user, body)) = waiting.pop() {
        for_each_part(body, &mut |part| {
            let Some(id) = mentioned(part) else { return };
            let first = *first_users.entry(id).or_insert_with(|| {
                waiting.extend(users_body(&model.defs[id.index()]).map(|body| (Some(id), body)));
                user
            });
            helpers.extend((first != user).then_some(id));
        });
    }
    helpers
}

/// What lies inside a part of an action.
#[derive(Default)]
struct Found<'p> {
    calls: Vec<Call<'p>>,
    /// The bodies of `\E`s, with the names that those bind.
    choices: Vec<(Span, Vec<String>)>,
}

struct Call<'p> {
    piece: Piece<'p>,
    def: DefId,
    /// Whether only `\/`, `\E` and LET lie between it and the operator that calls it.
    is_direct: bool,
    inside: Found<'p>,
}

impl<'p> Found<'p> {
    fn merge(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.calls.extend(part.calls);
            all.choices.extend(part.choices);
            all
        })
    }

    fn innermost(&self, defs: &mut AHashSet<DefId>) {
        for call in &self.calls {
            match call.inside.calls.is_empty() {
                true => defs.extend([call.def]),
                false => deeper(|| call.inside.innermost(defs)),
            }
        }
    }

    /// Whether it chooses between at least two operators.
    fn has_alternatives(&self) -> bool {
        let mut defs = AHashSet::new();
        self.innermost(&mut defs);
        defs.len() > 1
    }
}

/// How a part of an action is reached from the operator around it.
#[derive(Clone, Copy)]
struct Way {
    is_direct: bool,
    /// Whether that operator is the next-state relation itself.
    is_nameless: bool,
}

struct Finder<'a, 'p> {
    compiler: &'a Compiler<'p>,
    helpers: &'a AHashSet<DefId>,
    /// The definitions whose bodies are being searched.
    open: Vec<DefId>,
    calls: usize,
}

impl<'p> Finder<'_, 'p> {
    /// What lies inside the body of an operator.
    fn inside(&mut self, body: &Piece<'p>, is_nameless: bool) -> Found<'p> {
        let mut found = self.part(body, Way { is_direct: true, is_nameless });
        if !is_nameless && !found.has_alternatives() {
            found.calls.retain(|call| call.is_direct);
        }
        found
    }

    fn parts(&mut self, whole: &Piece<'p>, parts: impl IntoIterator<Item = &'p Expr>, way: Way) -> Found<'p> {
        Found::merge(parts.into_iter().map(|part| self.part(&whole.part(part), way)))
    }

    fn part(&mut self, piece: &Piece<'p>, way: Way) -> Found<'p> {
        if self.compiler.level(piece) != Level::Action {
            return Found::default();
        }
        let indirect = Way { is_direct: false, ..way };
        deeper(|| match &piece.expr.kind {
            ExprKind::Builtin(Builtin::Or, items) => self.parts(piece, items, way),
            ExprKind::Builtin(Builtin::And, items) if items.len() == 1 => self.parts(piece, items, way),
            ExprKind::Builtin(Builtin::And, items) => self.conjunction(piece, items, indirect),
            ExprKind::Builtin(Builtin::If, args) => self.parts(piece, &args[1..], indirect),
            ExprKind::Case(arms, other) => {
                self.parts(piece, arms.iter().map(|(_, arm)| arm).chain(other.as_deref()), indirect)
            }
            ExprKind::Let(defs, body) => self.part(&piece.let_body(defs, body), way),
            ExprKind::Bind(Binding::Exists, bounds, body) => {
                let (bound, model) = (bounds.iter().flat_map(locals), self.compiler.model);
                let unknown = bound.clone().map(|&local| (Key::Local(local), Meaning::Unknown)).collect();
                let mut found = self.part(&piece.part_with(body, unknown), way);
                let names = bound.map(|local| model.locals[local.index()].name.clone()).collect();
                found.choices.push((without_lets(body).span, names));
                found
            }
            ExprKind::Local(local) => match piece.meaning(*local) {
                Some(Meaning::Argument(argument)) => self.part(argument, way),
                _ => Found::default(),
            },
            ExprKind::Apply(..) => Found { calls: Vec::from_iter(self.call(piece, way)), choices: Vec::new() },
            _ => Found::default(),
        })
    }

    /// At most one conjunct makes the step: the only one that acts, or the only one that chooses.
    fn conjunction(&mut self, piece: &Piece<'p>, items: &'p [Expr], way: Way) -> Found<'p> {
        let acts = |item: &&'p Expr| {
            !matches!(item.kind, ExprKind::Builtin(Builtin::Unchanged, _))
                && self.compiler.level(&piece.part(item)) == Level::Action
        };
        let acting: Vec<_> = items.iter().filter(acts).collect();
        let mut found: Vec<_> = acting.iter().map(|&item| (item, self.part(&piece.part(item), way))).collect();
        if found.len() > 1 {
            let branches = |item: &Expr| {
                matches!(item.kind, ExprKind::Builtin(Builtin::Or, _) | ExprKind::Bind(Binding::Exists, ..))
            };
            let any_dispatches = found.iter().any(|(_, inside)| inside.has_alternatives());
            found.retain(|(item, inside)| match any_dispatches {
                true => inside.has_alternatives(),
                false => way.is_nameless && branches(item),
            });
        }
        <[_; 1]>::try_from(found).map_or_else(|_| Found::default(), |[(_, inside)]| inside)
    }

    fn call(&mut self, piece: &Piece<'p>, way: Way) -> Option<Call<'p>> {
        let ExprKind::Apply(operator, args) = &piece.expr.kind else { return None };
        let (id, home) = piece.definition(*operator)?;
        let def = &self.compiler.model.defs[id.index()];
        let is_helper = !way.is_direct && !way.is_nameless && self.helpers.contains(&id);
        let expr = users_body(def).filter(|_| !is_helper && !self.open.contains(&id) && self.calls < MOST_CALLS)?;
        let meaning = |arg: &'p Expr| match arg.kind {
            ExprKind::Operator(operator) => {
                piece.definition(operator).map_or(Meaning::Unknown, |(def, env)| Meaning::Operator(def, env))
            }
            ExprKind::Lambda(def) => Meaning::Operator(def, piece.env.clone()),
            _ => Meaning::Argument(piece.part(arg)),
        };
        let entries = def.params.iter().zip(args).map(|(&param, arg)| (Key::Local(param), meaning(arg))).collect();
        self.calls += 1;
        self.open.push(id);
        let inside = self.inside(&Piece { expr, env: extend(&home, entries), caller: None }, false);
        self.open.pop();
        Some(Call { piece: piece.clone(), def: id, is_direct: way.is_direct, inside })
    }
}

/// A LET has no node of its own in the IR, so the site of one is its body.
pub(crate) fn without_lets(mut expr: &Expr) -> &Expr {
    while let ExprKind::Let(_, body) = &expr.kind {
        expr = body;
    }
    expr
}

fn record<'p>(compiler: &Compiler<'p>, found: Found<'p>, caller: Option<usize>, out: &mut Dispatch, sites: &mut Sites) {
    let model = compiler.model;
    for (span, names) in found.choices {
        let (site, entry) = sites.add(span);
        entry.names = names;
        out.choices.push(site);
    }
    for Call { piece, def: id, inside, .. } in found.calls {
        let (def, mut args) = (&model.defs[id.index()], Vec::new());
        piece.expr.for_each_child(|arg| args.push(arg));
        let (site, entry) = sites.add(piece.expr.span);
        entry.arguments = args.len();
        let parameter = |(param, arg): (&tlcrs_model::LocalId, &&Expr)| {
            let words: Vec<_> = model.sources.snippet(arg.span).split_whitespace().collect();
            (model.locals[param.index()].name.clone(), words.join(" "))
        };
        let is_value = |arg: &&'p Expr| {
            !matches!(arg.kind, ExprKind::Operator(_) | ExprKind::Lambda(_))
                && compiler.level(&piece.part(arg)) < Level::Action
        };
        out.handlers.push(Handler {
            def: id,
            name: full_name(def),
            parameters: def.params.iter().zip(&args).map(parameter).collect(),
            call: piece.expr.span,
            body: users_body(def).map_or(def.span, |body| body.span),
            is_innermost: inside.calls.is_empty(),
            is_value: args.iter().map(is_value).collect(),
            site,
            caller,
        });
        let own = Some(out.handlers.len() - 1);
        deeper(|| record(compiler, inside, own, out, sites));
    }
}
