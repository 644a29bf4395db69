//! Expressions of the model together with what their names stand for.
//!
//! A spec is taken apart into actions and properties, and a failure is explained, by unfolding its
//! definitions in this form. Lowering turns any such piece into an expression of the IR.

use std::rc::Rc;

use tlcrs_model::{Body, Bound, DefId, Expr, Level, Levels, LocalId, Model, Operator, Pattern};
use tlcrs_value::{Kind, Value, deeper};

use crate::expr::{Caller, Op, Origin};

/// An expression of the model, with the meanings of its names.
#[derive(Clone)]
pub struct Piece<'p> {
    /// The expression.
    pub expr: &'p Expr,
    /// The meanings.
    pub env: Env<'p>,
    /// The innermost of the calls that were unfolded on the way to it.
    pub caller: Option<&'p Caller<'p>>,
}

/// A chain of scopes, the innermost first.
pub type Env<'p> = Option<Rc<Scope<'p>>>;

/// Some names with their meanings.
pub type Entries<'p> = Vec<(Key, Meaning<'p>)>;

/// The names of one binder, LET or call.
pub struct Scope<'p> {
    /// The scopes around it.
    pub parent: Env<'p>,
    /// Its names.
    pub entries: Entries<'p>,
}

/// A name of the model that is not top-level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// A bound variable or a parameter.
    Local(LocalId),
    /// A definition of a LET.
    Def(DefId),
}

/// What a name stands for.
pub enum Meaning<'p> {
    /// An interned value.
    Const(Value<'p>),
    /// An argument, in the scope where it was written.
    Argument(Piece<'p>),
    /// An operator argument, and a scope in which its definition is visible.
    Operator(DefId, Env<'p>),
    /// A definition of a LET, with the calls that led to that LET.
    Definition(Option<&'p Caller<'p>>),
    /// A name of the IR, while the code that binds it is being lowered.
    Lowered(Op<'p>),
    /// A value that is not known.
    Unknown,
}

impl<'p> Piece<'p> {
    /// An expression that has no free names.
    pub fn new(expr: &'p Expr) -> Self {
        Self { expr, env: None, caller: None }
    }

    /// A part of it, in the same scope.
    pub fn part(&self, expr: &'p Expr) -> Self {
        Self { expr, ..self.clone() }
    }

    /// A part of it, in a scope with more names.
    pub fn part_with(&self, expr: &'p Expr, entries: Entries<'p>) -> Self {
        Self { expr, env: extend(&self.env, entries), caller: self.caller }
    }

    /// The body of a LET that it is.
    pub fn let_body(&self, defs: &[DefId], body: &'p Expr) -> Self {
        self.part_with(body, defs.iter().map(|&def| (Key::Def(def), Meaning::Definition(self.caller))).collect())
    }

    /// Where it is written.
    pub fn origin(&self) -> Origin<'p> {
        Origin { span: self.expr.span, caller: self.caller }
    }

    /// What a bound variable or a parameter stands for.
    pub fn meaning(&self, local: LocalId) -> Option<&Meaning<'p>> {
        find(&self.env, Key::Local(local)).map(|(_, meaning)| meaning)
    }

    /// The definition that an operator stands for and the scope of that, if they are known.
    pub fn definition(&self, operator: Operator) -> Option<(DefId, Env<'p>)> {
        match operator {
            Operator::Def(def) => Some((def, find(&self.env, Key::Def(def)).map(|(scope, _)| scope.clone()))),
            Operator::Param(param) => match self.meaning(param)? {
                Meaning::Operator(def, env) => Some((*def, env.clone())),
                _ => None,
            },
        }
    }

    /// Its level. A name whose value is not known counts as a constant.
    pub fn level(&self, model: &'p Model, levels: &Levels) -> Level {
        let of_local = |local| match self.meaning(local) {
            Some(Meaning::Argument(arg)) => deeper(|| arg.level(model, levels)),
            Some(Meaning::Operator(def, env)) => match &model.defs[def.index()].body {
                Body::Expr(expr) => deeper(|| Piece { expr, env: env.clone(), caller: None }.level(model, levels)),
                _ => levels.of_def(*def),
            },
            _ => Level::Constant,
        };
        levels.of(self.expr, &of_local)
    }

    /// The body of a binder that it is, under each binding of its variables to elements of these sets.
    /// Nothing if a set is not listed, if there are too many, or if an element does not fit its pattern.
    pub fn instances(&self, bounds: &[Bound], sets: &[Value<'p>], body: &'p Expr, most: usize) -> Option<Vec<Self>> {
        let instance = |elements: Vec<Value<'p>>| {
            let mut entries = Vec::new();
            for (bound, element) in bounds.iter().zip(elements) {
                let values = match bound.pattern {
                    Pattern::Name(_) => &[element],
                    Pattern::Tuple(_) => (element.kind() == Kind::Tuple).then(|| element.items())?,
                };
                let pairs = (locals(bound).len() == values.len()).then(|| locals(bound).iter().zip(values))?;
                entries.extend(pairs.map(|(&local, &value)| (Key::Local(local), Meaning::Const(value))));
            }
            Some(self.part_with(body, entries))
        };
        combinations(sets, most)?.map(instance).collect()
    }
}

/// A scope with more names.
pub fn extend<'p>(env: &Env<'p>, entries: Entries<'p>) -> Env<'p> {
    Some(Rc::new(Scope { parent: env.clone(), entries }))
}

/// The innermost meaning of a name, and the scope that gives it.
pub fn find<'e, 'p>(env: &'e Env<'p>, key: Key) -> Option<(&'e Rc<Scope<'p>>, &'e Meaning<'p>)> {
    std::iter::successors(env.as_ref(), |scope| scope.parent.as_ref()).find_map(|scope| {
        let (_, meaning) = scope.entries.iter().find(|(own, _)| *own == key)?;
        Some((scope, meaning))
    })
}

/// The variables of a bound.
pub fn locals(bound: &Bound) -> &[LocalId] {
    match &bound.pattern {
        Pattern::Name(local) => std::slice::from_ref(local),
        Pattern::Tuple(locals) => locals,
    }
}

/// Each way to take an element from each set, the first varying fastest, unless a set is not listed or
/// there are too many.
pub(crate) fn combinations<'p>(
    sets: &[Value<'p>],
    most: usize,
) -> Option<impl ExactSizeIterator<Item = Vec<Value<'p>>>> {
    let size = |set: &Value| (set.kind() == Kind::Set).then(|| set.items().len());
    let count = sets.iter().try_fold(1usize, |count, set| count.checked_mul(size(set)?))?;
    let combination = |mut number: usize| {
        let pick = |set: &Value<'p>| {
            let element = set.items()[number % set.items().len()];
            number /= set.items().len();
            element
        };
        sets.iter().map(pick).collect()
    };
    (count <= most).then(|| (0..count).map(combination))
}
